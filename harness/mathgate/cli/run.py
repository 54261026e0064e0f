"""`mathgate run`: pytest, with mathgate's options spelled without their prefix."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

import click
import pytest

from mathgate.cli._shared import run_options
from mathgate.errors import suggestion
from mathgate.plugin import garbage
from mathgate.plugin.options import NAMES_AS_ARGUMENTS, OPTIONS, as_arguments

# Without -h, which click would find inside an option of pytest's such as -khard.
PASSING_ON = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


@click.command(context_settings=PASSING_ON, params=run_options())
@click.argument(
    "arguments", nargs=-1, type=click.UNPROCESSED, metavar="[BENCHMARKS, SPECS, DATA FILES AND PYTEST OPTIONS]..."
)
def command(arguments: tuple[str, ...], **given: Any) -> None:
    """Run benchmarks, specs or data files as pytest cases. With none named, runs the folder specs/.

    Options that are not listed here, such as -n auto, -k, -x and --junitxml, go to pytest.
    """
    run_pytest(arguments, given, [_SpecsByDefault()])


class _SpecsByDefault:
    """Only pytest can tell a path from the value of one of its options."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> None:
        if not (config.option.file_or_dir or config.option.mg_benchmark) and Path("specs").is_dir():
            raise _NoPathGiven


class _NoPathGiven(Exception):
    pass


def run_pytest(arguments: Sequence[str], given: dict[str, Any], plugins: list[object]) -> NoReturn:
    options = [NAMES_AS_ARGUMENTS, *as_arguments(given, "--mg-")]
    # The package is imported by now, and pytest would warn that it cannot rewrite its assertions.
    options += ["-W", "ignore:Module already imported:pytest.PytestAssertRewriteWarning"]
    garbage.collect_less_often_from_now()
    try:
        code = pytest.main([*arguments, *options], plugins)
    except _NoPathGiven:
        code = pytest.main(["specs", *arguments, *options])
    if code == pytest.ExitCode.NO_TESTS_COLLECTED:
        click.echo(
            "Nothing was run. In a folder, only YAML files with `mathgate: 1` and *.spec.jsonl files are specs: "
            "name a data file itself. Also check any -k or -m.",
            err=True,
        )
    names = [f"--{option.name}" for option in OPTIONS]
    for name in (argument.partition("=")[0] for argument in arguments if code == pytest.ExitCode.USAGE_ERROR):
        if name.startswith("--") and (advice := suggestion(name, names)).startswith("Did"):
            click.echo(f"{name}: {advice}", err=True)
    sys.exit(int(code))

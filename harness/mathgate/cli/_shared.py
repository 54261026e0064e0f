"""What several subcommands have in common."""

import runpy
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NoReturn

import click

from mathgate.errors import printable
from mathgate.plugin.options import OPTIONS
from mathgate.reports.summary import Line, summary_lines
from mathgate.run.again import Written
from mathgate.specs.settings import command_line_settings, project_settings

FILE = click.Path(dir_okay=False, path_type=Path)


def run_options(*names: str) -> list[click.Parameter]:
    """Some of the options of `mathgate run`, or all of them."""
    return [
        # With is_flag=False, click would let a value be left out, and take -1 for the next option.
        click.Option([f"--{one.name}"], metavar=one.value, multiple=one.repeatable, help=one.help)
        if one.value
        else click.Option([f"--{one.name}"], is_flag=True, help=one.help)
        for one in OPTIONS
        if one.name in names or not names
    ]


def graders_option() -> click.Parameter:
    return click.Option(
        ["--graders"], type=click.Path(exists=True, dir_okay=False), help="The conftest.py that registers your graders."
    )


def load_graders(path: str | None) -> None:
    if path:
        runpy.run_path(path)


def settings_from(given: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, over the project's settings of the same names."""
    options = {name: list(value) if isinstance(value, tuple) else value for name, value in given.items() if value}
    return {
        **{name: value for name, value in project_settings().items() if name in given},
        **command_line_settings(options),
    }


def show(lines: Iterable[Line]) -> None:
    for text, colour in lines:
        click.secho(printable(text), fg=colour)


def conclude(written: Written) -> NoReturn:
    show(summary_lines(*written))
    sys.exit(written[0].verdict.exit_code)

"""`mathgate lint`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from mathgate.cli._shared import graders_option, load_graders, run_options, settings_from, show
from mathgate.errors import MathgateError
from mathgate.plugin.discovery import Found, examine, unmarked_line
from mathgate.reports.wording import counted
from mathgate.run.suites import load_benchmark, load_suite
from mathgate.specs import benchmarks
from mathgate.specs.settings import project_settings


@click.command(params=[*run_options("data", "download", "seed", "variants", "repeats"), graders_option()])
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
def command(paths: tuple[Path, ...], graders: str | None, **given: Any) -> None:
    """Check specs, data files or benchmarks before money is spent on them. Default: the folder specs/.

    Finds golds that cannot be read, duplicates, answers that their questions give away, and integrals that disagree
    with their references. Exits with 1 when it finds any.
    """
    load_graders(graders)
    found = dict(_spec_files(paths or (Path("specs"),)))
    files = [path for path, what in found.items() if what is Found.SPEC]
    faults = _name_unmarked(found)
    if not files and not faults:
        raise MathgateError("Found no spec. Name a spec, a data file or a folder of specs.")
    faults += sum(_lint(path, settings_from(given)) for path in files)
    show([(f"{counted(faults, 'fault')} found.", "red") if faults else ("No faults found.", "green")])
    sys.exit(1 if faults else 0)


def _name_unmarked(found: dict[Path, Found]) -> int:
    """Returns how many have gates, which would never be tested."""
    show((unmarked_line(path, what), "yellow") for path, what in found.items() if what not in (Found.SPEC, Found.OTHER))
    return sum(what is Found.UNMARKED_WITH_GATES for what in found.values())


def _spec_files(paths: tuple[Path, ...]) -> Iterator[tuple[Path, Found]]:
    for path in paths:
        if path.is_dir():
            yield from ((file, examine(file, is_named=False)) for file in sorted(path.rglob("*")) if file.is_file())
        elif path.exists() or benchmarks.name_meant(str(path)):
            yield path, Found.SPEC
        else:
            raise MathgateError(
                f"{path}: does not exist, and is no benchmark's name. Name a spec, a data file or a folder."
            )


def _lint(path: Path, options: dict[str, Any]) -> int:
    # Nothing is run or sent here, so the spec needs no trust.
    layers = {**options, "trust_spec": True}, project_settings()
    try:
        loaded = load_suite(path, *layers) if path.exists() else load_benchmark(str(path), *layers)
    except MathgateError as error:
        show([(str(error), "red")])
        return 1
    if not loaded.items:
        show([(f"{path}: not checked: {loaded.skipped}", "yellow")])
        return 0
    faults = [
        f"{loaded.places[item]}: {item}: {fault}" for item, fault in loaded.suite.kind.lint(loaded.suite, loaded.items)
    ]
    show((fault, "red") for fault in faults)
    show([(f"{path}: {len(loaded.items)} {'items' if loaded.items[1:] else 'item'} checked.", None)])
    return len(faults)

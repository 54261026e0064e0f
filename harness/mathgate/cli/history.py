"""`mathgate history`."""

from pathlib import Path

import click

from mathgate.cli._shared import FILE, show
from mathgate.errors import MathgateError
from mathgate.files import atomic_writer
from mathgate.reports.earlier import read_folder
from mathgate.reports.history import history_of
from mathgate.reports.history_text import terminal_lines
from mathgate.reports.html.history_page import write_history


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "--output", type=FILE, help="Where the HTML page goes. Default: FOLDER/history.html.")
def command(folder: Path, output: Path | None) -> None:
    """Show each suite and model over time, from the reports beneath FOLDER, and write a page with charts.

    It gives the score's band of noise, the run at which the score moved, the items that flip and those that broke for
    good, and a threshold that a sound run would fail less than once in a hundred.
    """
    found = read_folder(folder)
    notes = [f"Left out: {why}" for why in found.unreadable]
    history = history_of(found)
    show([*terminal_lines(history), *((note, "yellow") for note in notes)])
    if not history:
        raise MathgateError(f"{folder}: holds no .json report with a score. Name the folder that runs write to.")
    path = output or folder / "history.html"
    with atomic_writer(path) as file:
        write_history(history, notes, file)
    show([(f"Page: {path}", None)])

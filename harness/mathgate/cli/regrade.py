"""`mathgate regrade`."""

from pathlib import Path
from typing import Any

import click

from mathgate.cli._shared import FILE, conclude, graders_option, load_graders, run_options, settings_from
from mathgate.reports.stored import StoredReport
from mathgate.run.regrade import regrade


@click.command(params=[*run_options("gate", "breakdown", "baseline", "report-dir", "csv"), graders_option()])
@click.argument("report", type=FILE)
@click.option(
    "--spec", "specs", type=FILE, multiple=True, help="Take golds, marking and gates from this spec as it is now."
)
@click.option("--overrides", type=FILE, help="Apply a reviewer's verdicts, as saved from the HTML report.")
def command(report: Path, specs: tuple[Path, ...], overrides: Path | None, graders: str | None, **given: Any) -> None:
    """Score the replies in REPORT again, without asking anything, and write new reports."""
    load_graders(graders)
    conclude(regrade(StoredReport(report), specs, settings_from(given), overrides))

"""`mathgate table`."""

from collections.abc import Iterator
from pathlib import Path

import click

from mathgate.cli._shared import FILE
from mathgate.errors import MathgateError, printable
from mathgate.files import atomic_writer
from mathgate.reports.metrics import percent
from mathgate.reports.scoreboard import Score, Scoreboard, stored_scores
from mathgate.reports.scoreboard_formats import TABLE_FORMATS
from mathgate.reports.stored import StoredReport, reports_in

_ENDINGS = {"md": "markdown", "csv": "csv", "tex": "latex"}


@click.command()
@click.argument("reports", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(list(TABLE_FORMATS | _ENDINGS), case_sensitive=False),
    help="Default: by the ending of --output, or markdown.",
)
@click.option("-o", "--output", type=FILE, help="Write the table to this file.")
def command(reports: tuple[Path, ...], form: str | None, output: Path | None) -> None:
    """Make one table, models by benchmarks, from the REPORTS of earlier runs. A folder stands for those in it."""
    scores = _scores(reports)
    board = Scoreboard(score for score, _ in scores)
    form = form or _ENDINGS.get(output.suffix[1:].lower() if output else "", "markdown")
    text = printable(TABLE_FORMATS[_ENDINGS.get(form, form)](board))
    if output:
        with atomic_writer(output) as file:
            file.write(text)
    else:
        click.echo(text, nl=False)
    for caveat in (*_caveats(board, scores), *board.order_warnings()):
        click.secho(printable(caveat), fg="yellow", err=True)


def _scores(reports: tuple[Path, ...]) -> list[tuple[Score, StoredReport]]:
    """Oldest first."""
    stored = [report for path in reports for report in (reports_in(path) if path.is_dir() else [StoredReport(path)])]
    stored.sort(key=lambda report: report.finished)
    scores = [(score, report) for report in stored for score in stored_scores(report)]
    if not scores:
        raise MathgateError(f"{', '.join(map(str, reports))}: found no report with a score. Name a run's .json report.")
    return scores


def _caveats(board: Scoreboard, scores: list[tuple[Score, StoredReport]]) -> Iterator[str]:
    """What the table alone would hide."""
    items: dict[str, set[tuple[str, int]]] = {}
    for score, report in scores:
        label = f"{score.suite} on {score.system}"
        if board.scores[score.system, score.suite] is not score:
            yield f"{label}: {report.path} is left out, since a later report has the same model and benchmark."
            continue
        suite = report.suite(score.suite)
        items.setdefault(suite.name, set()).add((suite.items_sha256, score.cases // suite.spec.repeats))
        if score.cases < (size := suite.size // len(suite.systems)):
            yield f"{label}: the score is of {score.cases} of its {size} cases."
        if score.shares["error"]:
            yield f"{label}: {percent(score.shares['error'])} of the cases are errors, which count as not right."
        if any((one["suite"], one["system"]) == (score.suite, score.system) for one in report.overrides):
            yield f"{label}: a reviewer overrode some verdicts; {report.path} lists them."
    for name, versions in items.items():
        if len(versions) > 1:
            yield f"{name}: the models were not all asked the same items."

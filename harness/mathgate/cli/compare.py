"""`mathgate compare`."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from mathgate.cli._shared import FILE, show
from mathgate.errors import MathgateError, clip
from mathgate.reports.data_files import comparison_data
from mathgate.reports.pairing import Comparison, compare, counterpart
from mathgate.reports.pooling import Pool
from mathgate.reports.report import adjust
from mathgate.reports.stored import StoredReport
from mathgate.reports.summary import Line, comparison_line


@click.command()
@click.argument("before", type=FILE)
@click.argument("after", type=FILE)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
def command(before: Path, after: Path, as_json: bool) -> None:
    """List what broke and what was fixed between two runs' reports."""
    comparisons = _comparisons(StoredReport(before), StoredReport(after))
    if as_json:
        click.echo(json.dumps([comparison_data(one) for one in comparisons], indent=2))
    else:
        show(line for one in comparisons for line in _lines(one))


def _lines(comparison: Comparison) -> Iterator[Line]:
    yield comparison_line(comparison), None
    for title, pairs, colour in (("broke", comparison.broke, "red"), ("fixed", comparison.fixed, "green")):
        for old, new in pairs:
            change = f"{old['outcome']} -> {new['outcome']}. {clip(new['reason'], 160)}"
            yield f"  {title}  {new['id']} (sample {new['sample']}): {change}", colour


def _comparisons(before: StoredReport, after: StoredReport) -> list[Comparison]:
    earlier, later = before.rows(), after.rows()
    comparisons = []
    for suite in (suite for suite in after.suites if suite.name in earlier):
        for system, rows in later.get(suite.name, {}).items():
            against = counterpart(suite.name, system, earlier[suite.name])
            one = compare(against, Pool([earlier[suite.name][against]], suite.kind.outcomes[0]), rows, is_baseline=True)
            comparisons += [one] if one.shared else []
    if not comparisons:
        raise MathgateError(
            f"{before.path} and {after.path} share no case; cases pair by suite, id and sample. Compare runs "
            "of one suite."
        )
    adjust(comparisons)
    return comparisons

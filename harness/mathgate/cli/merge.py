"""`mathgate merge`."""

from pathlib import Path
from typing import Any

import click

from mathgate.cli._shared import conclude, run_options, settings_from
from mathgate.errors import MathgateError
from mathgate.reports.stored import StoredReport
from mathgate.run.merge import merge


@click.command(params=run_options("gate", "breakdown", "baseline", "report-dir", "csv"))
@click.argument("reports", nargs=-1, required=True, type=click.Path(path_type=Path))
def command(reports: tuple[Path, ...], **given: Any) -> None:
    """Join the REPORTS of a run's shards, and decide the gates on the whole. A folder stands for the shards in it."""
    conclude(merge([report for path in reports for report in _shards_at(path)], settings_from(given)))


def _shards_at(path: Path) -> list[StoredReport]:
    if not path.is_dir():
        return [StoredReport(path)]
    shards = [report for report in map(StoredReport, sorted(path.rglob("*.json"))) if report.suites[0].spec.shard]
    if not shards:
        raise MathgateError(f"{path}: holds no .json report of a shard. Name reports made with --mg-shard.")
    return shards

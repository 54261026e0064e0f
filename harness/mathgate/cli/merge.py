"""`mathgate merge`."""

from pathlib import Path
from typing import Any

import click

from mathgate.cli._shared import conclude, run_options, settings_from
from mathgate.reports.stored import StoredReport
from mathgate.run.merge import merge, shards_in


@click.command(params=run_options("gate", "breakdown", "baseline", "report-dir", "csv"))
@click.argument("reports", nargs=-1, required=True, type=click.Path(path_type=Path))
def command(reports: tuple[Path, ...], **given: Any) -> None:
    """Join the REPORTS of a run's shards, and decide the gates on the whole. A folder stands for the shards in it."""
    shards = [shard for path in reports for shard in (shards_in(path) if path.is_dir() else [StoredReport(path)])]
    conclude(merge(shards, settings_from(given)))

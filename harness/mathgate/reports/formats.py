"""The report formats, and writing a run's files under one new name."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from pkgutil import resolve_name
from typing import TextIO

from mathgate.files import atomic_writer, unwritable
from mathgate.reports.report import Report
from mathgate.specs.settings import Settings

# JSON comes last, so whoever finds it finds the rest. A format that a setting is named after is written on request.
FORMATS = {
    "jsonl": "mathgate.reports.data_files:write_jsonl",
    "md": "mathgate.reports.markdown:write_markdown",
    "html": "mathgate.reports.html.page:write_html",
    "csv": "mathgate.reports.data_files:write_csv",
    "json": "mathgate.reports.data_files:write_json",
}


def write_reports(report: Report, report_dir: Path) -> list[Path]:
    folder = report_dir / report.name
    stem, claim = _claimed(folder, report.name)
    paths = []
    try:
        for suffix, home in FORMATS.items():
            if suffix not in Settings.model_fields or any(getattr(suite.spec, suffix) for suite in report.suites):
                write: Callable[[Report, TextIO], None] = resolve_name(home)
                paths.append(folder / f"{stem}.{suffix}")
                with atomic_writer(paths[-1]) as file:
                    write(report, file)
    finally:
        claim.unlink(missing_ok=True)
    return paths


def _claimed(folder: Path, name: str) -> tuple[str, Path]:
    """A name that no other run has. Of two that end in the same second, one takes the next."""
    moment = datetime.now(UTC)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from error
    while True:
        stem = f"{name}-{moment:%Y%m%dT%H%M%SZ}"
        claim = folder / f".{moment:%Y%m%dT%H%M%SZ}.claim"
        moment += timedelta(seconds=1)
        try:
            claim.touch(exist_ok=False)
        except FileExistsError:
            continue
        except OSError as error:
            raise unwritable(folder, error) from error
        if not (folder / f"{stem}.jsonl").exists():
            return stem, claim
        claim.unlink()

"""Opens the reports of an earlier run."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from mathgate.errors import MathgateError, clip
from mathgate.files import Json, read_text
from mathgate.kinds.base import AnySuite
from mathgate.kinds.facts import Record, Row
from mathgate.kinds.records import row_of
from mathgate.kinds.suite_data import suite_from

REPORT_FORMAT = 1
_RECORD_KEYS = {"suite", "id", "system", "sample", "outcome"}
RowsBySuite = dict[str, dict[str, list[Row]]]
"""By suite, then by system."""


class StoredReport:
    """Given the path of any of a run's files."""

    def __init__(self, path: Path) -> None:
        self.path = path.with_suffix(".json") if path.suffix in (".jsonl", ".md", ".html", ".csv") else path
        try:
            self.data: Json = json.loads(read_text(self.path))
            if self.data["format"] != REPORT_FORMAT:
                raise MathgateError(
                    f"{self.path}: has format {self.data['format']!r}; this release reads {REPORT_FORMAT}. "
                    "Upgrade mathgate."
                )
            self.suites: list[AnySuite] = [suite_from(data) for data in self.data["provenance"]["specs"]]
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise MathgateError(
                f"{self.path}: is not a whole mathgate report ({type(error).__name__}: {clip(str(error))}). "
                "Give the .json file that a run wrote."
            ) from None

    def records(self) -> Iterator[Record]:
        path = self.path.with_suffix(".jsonl")
        if not path.is_file():
            raise MathgateError(f"{path}: there is no such file. Keep a report's .jsonl records beside its .json.")
        names = {suite.name for suite in self.suites}
        count = 0
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if line.strip():
                    count += 1
                    yield _record(f"{path}:{number}", line, names)
        if count != (expected := sum(sum(result["counts"].values()) for result in self.data["results"])):
            raise MathgateError(f"{path}: has {count} records, and its report counts {expected}. Get a whole copy.")

    def rows(self) -> RowsBySuite:
        """From the records, or from the JSON report alone when it has been copied without them."""
        kinds = {suite.name: suite.kind for suite in self.suites}
        rows: RowsBySuite = {}
        for record in self.records() if self.path.with_suffix(".jsonl").is_file() else self._outcomes():
            row = row_of(record, kinds[record["suite"]])
            rows.setdefault(row["suite"], {}).setdefault(row["system"], []).append(row)
        return rows

    def _outcomes(self) -> Iterator[Record]:
        for result in self.data["results"]:
            for item_id, sample, outcome, *more in result["cases"]:
                case = {"id": item_id, "sample": sample, "outcome": outcome, "reason": "", **dict(*more)}
                yield cast(Record, {"suite": result["suite"], "system": result["system"], **case})


def _record(where: str, line: bytes, suites: set[str]) -> Record:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict) or not record.keys() >= _RECORD_KEYS or record["suite"] not in suites:
        raise MathgateError(
            f"{where}: found {clip(line.decode(errors='replace'))!r}, not a record of this run. Get a whole copy."
        )
    return cast(Record, record)

"""Opens the reports of an earlier run."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import cast

from mathgate.errors import MathgateError, clip
from mathgate.files import Json, read_text
from mathgate.kinds.base import AnySuite
from mathgate.kinds.facts import Record, Row
from mathgate.kinds.records import row_of
from mathgate.kinds.suite_data import suite_from

REPORT_FORMAT = 1
STAMP = re.compile(r"-\d{8}T\d{6}Z$")
_RECORD_KEYS = {"suite", "id", "system", "sample", "outcome"}
_RESULT_KEYS = ("suite", "system", "planned", "counts", "cases")
_GATE_KEYS = ("gate", "status", "suite", "system")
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
            self.finished = str(self.data["provenance"]["finished"])
            self.started = str(self.data["provenance"].get("started", self.finished))
            self.overrides: list[Json] = self.data.get("overrides", [])
            for suite in self.suites:
                suite.roster = self.data.get("rosters", {}).get(suite.name, [])
            _require_keys(self.data["results"], _RESULT_KEYS)
            for result in self.data["results"]:
                _check_result(result, {suite.name: suite for suite in self.suites}[result["suite"]])
            _require_keys(self.data["gates"], _GATE_KEYS)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise MathgateError(
                f"{self.path}: is not a whole mathgate report ({type(error).__name__}: {clip(str(error))}). "
                "Give the .json file that a run wrote."
            ) from None

    def suite(self, name: str) -> AnySuite:
        return next(suite for suite in self.suites if suite.name == name)

    @property
    def has_records(self) -> bool:
        return self.path.with_suffix(".jsonl").is_file()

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
        return self._full_rows if self.has_records else self.outcomes

    @cached_property
    def _full_rows(self) -> RowsBySuite:
        return self._rows_of(self.records())

    @cached_property
    def outcomes(self) -> RowsBySuite:
        """From the JSON report alone, which is much quicker to read. They lack the reasons and most answers."""
        try:
            return self._rows_of(self._outcomes())
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise MathgateError(
                f"{self.path}: its cases are not whole ({clip(str(error))}). Get a whole copy."
            ) from None

    def _rows_of(self, records: Iterable[Record]) -> RowsBySuite:
        kinds = {suite.name: suite.kind for suite in self.suites}
        rows: RowsBySuite = {}
        for record in records:
            row = row_of(record, kinds[record["suite"]])
            rows.setdefault(row["suite"], {}).setdefault(row["system"], []).append(row)
        return rows

    def _outcomes(self) -> Iterator[Record]:
        for result in self.data["results"]:
            for item_id, sample, outcome, *more in result["cases"]:
                case = {"id": item_id, "sample": sample, "outcome": outcome, "reason": "", **dict(*more)}
                yield cast(Record, {"suite": result["suite"], "system": result["system"], **case})


def _require_keys(entries: list[Json], keys: Iterable[str]) -> None:
    if lacking := [key for entry in entries for key in keys if key not in entry]:
        raise KeyError(lacking[0])


def _check_result(result: Json, suite: AnySuite) -> None:
    _require_keys([result["counts"]], suite.kind.outcomes)
    if any(len(case) < 3 for case in result["cases"]):
        raise ValueError(f"a case of {suite.name} lacks its outcome")


class RecordFinder:
    """The records of one suite of a stored run, each read from the disk when it is wanted."""

    def __init__(self, report: StoredReport, suite: str) -> None:
        self._file = report.path.with_suffix(".jsonl").open("rb")
        self._offsets: dict[tuple[str, str, int], int] = {}
        offset = 0
        for line in self._file:
            record = json.loads(line) if line.strip() else None
            if record and record["suite"] == suite:
                self._offsets[record["system"], record["id"], record["sample"]] = offset
            offset += len(line)

    def find(self, system: str, item_id: str, sample: int) -> Record | None:
        if (offset := self._offsets.get((system, item_id, sample))) is None:
            return None
        self._file.seek(offset)
        return cast(Record, json.loads(self._file.readline()))

    def close(self) -> None:
        self._file.close()


def reports_in(folder: Path) -> list[StoredReport]:
    """Those beneath a folder, oldest first, without its other JSON files."""
    paths = [path for path in folder.rglob("*.json") if path.with_suffix(".jsonl").exists() or STAMP.search(path.stem)]
    return sorted(map(StoredReport, sorted(paths)), key=lambda report: report.finished)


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

"""A run's records: whole on disk, and as small rows in memory, so that a large run stays small."""

import json
import os
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mathgate.files import unwritable
from mathgate.kinds.base import AnySuite
from mathgate.kinds.facts import Record, Row
from mathgate.kinds.records import row_of


def line_of(record: Record) -> bytes:
    """A record as a line of JSONL. The separators that some readers take for line ends are escaped."""
    text = json.dumps(record, ensure_ascii=False)
    if not text.isascii():
        text = text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")
    return text.encode(errors="backslashreplace") + b"\n"


class Ledger:
    def __init__(self, suites: Sequence[AnySuite], folder: Path) -> None:
        self.suites = {suite.name: suite for suite in suites}
        self._folder = folder
        self._entries: defaultdict[str, dict[int, tuple[Row, int]]] = defaultdict(dict)
        self._end = 0
        self._lock = threading.Lock()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._spool = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 (closed by close)
        except OSError as error:
            raise unwritable(folder, error) from error

    def __len__(self) -> int:
        return sum(map(len, self._entries.values()))

    def add(self, record: Record) -> Row:
        line = line_of(record)
        try:
            with self._lock:
                self._spool.write(line)
        except OSError as error:
            raise unwritable(self._folder, error) from error
        row = row_of(record, self.suites[record["suite"]].kind)
        self._entries[record["suite"]][record["position"]] = row, self._end
        self._end += len(line)
        return row

    def rows(self, suite: str) -> list[Row]:
        """In the suite's order, whichever worker finished first."""
        entries = self._entries[suite]
        return [entries[position][0] for position in sorted(entries)]

    def record(self, suite: str, position: int) -> Record | None:
        """Safe in any thread."""
        if position not in self._entries[suite]:
            return None
        with self._lock:
            self._spool.seek(self._entries[suite][position][1])
            record: Record = json.loads(self._spool.readline())
            self._spool.seek(0, os.SEEK_END)
        return record

    def lines(self) -> Iterator[str]:
        for entries in (self._entries[name] for name in self.suites):
            for position in sorted(entries):
                self._spool.seek(entries[position][1])
                yield self._spool.readline().decode()

    def records(self) -> Iterator[Record]:
        return map(json.loads, self.lines())

    def close(self) -> None:
        with suppress(OSError):
            self._spool.close()

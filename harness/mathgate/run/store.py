"""The reply store: one SQLite file a run. It takes each reply as it arrives, and goes once reports hold them."""

import json
import secrets
import sqlite3
import time
import zlib
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from mathgate.errors import MathgateError
from mathgate.files import Json, unwritable
from mathgate.systems.faults import RunStopped

STORE_FORMAT = 1
FOLDER = ".replies"


class Store:
    def __init__(self, path: Path) -> None:
        """Raises filelock.Timeout while another run is using the file."""
        self.path = path
        self.notes: list[str] = []
        self._lock = FileLock(path.with_suffix(".lock"), timeout=0, thread_local=False)
        self._lock.acquire()
        try:
            self._database = self._opened()
        except BaseException:
            self._lock.release()
            raise
        self._count = int(self._database.execute("SELECT count(*) FROM replies").fetchone()[0])
        self.earlier = self._count
        """How many replies it held when it was opened."""

    def _opened(self) -> sqlite3.Connection:
        try:
            return _connect(self.path)
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError:
            rows = _readable_rows(self.path)
        aside = self.path.with_suffix(".damaged")
        for suffix in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                Path(f"{self.path}{suffix}").replace(f"{aside}{suffix}")
        database = _connect(self.path)
        database.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", rows)
        self.notes.append(
            f"The reply store was damaged. {len(rows)} replies were recovered, and the rest were asked for again. "
            f"Check the disk, then delete {aside}."
        )
        return database

    def count(self) -> int:
        return self._count

    def get(self, key: str) -> Json | None:
        if not self.earlier:
            return None
        query = "SELECT CAST(value AS BLOB), checksum FROM replies WHERE key = ?"
        try:
            row = self._database.execute(query, (key,)).fetchone()
        except sqlite3.Error:
            return None  # asking again is always safe
        # SQLite does not notice a changed byte inside a value, and one digit can change a verdict.
        if row is None or zlib.crc32(key.encode() + row[0]) != row[1]:
            return None
        value: Json = json.loads(row[0])
        return value

    def put(self, key: str, value: Json) -> None:
        text = json.dumps(value)
        try:
            self._database.execute(
                "INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", (key, text, zlib.crc32((key + text).encode()))
            )
        except sqlite3.Error as error:
            raise RunStopped(str(unwritable(self.path, error))) from error
        self._count += 1

    def close(self, *, keep: bool) -> None:
        with suppress(sqlite3.Error):
            self._database.close()
        if not keep:
            for suffix in (".sqlite", ".sqlite-wal", ".sqlite-shm"):
                self.path.with_suffix(suffix).unlink(missing_ok=True)
        self._lock.release()
        if not keep:
            with suppress(OSError):
                self.path.with_suffix(".lock").unlink()
                self.path.parent.rmdir()  # unless another run's store is there


def open_store(report_dir: Path, fingerprint: str, resume: bool) -> Store:
    """A new store, or with `resume` that of the latest unfinished run with this fingerprint."""
    folder = report_dir / FOLDER
    try:
        folder.mkdir(parents=True, exist_ok=True)
        unfinished = sorted(folder.glob(f"{fingerprint}-*.sqlite"), reverse=True) if resume else []
        for path in unfinished:
            with suppress(Timeout):
                return Store(path)
        store = Store(folder / f"{fingerprint}-{time.time_ns()}-{secrets.token_hex(3)}.sqlite")
    except (OSError, sqlite3.Error) as error:
        raise unwritable(report_dir, error) from error
    if unfinished:
        store.notes.append("The run to resume was still going in another process, so all was asked afresh.")
    elif resume:
        store.notes.append(
            "There was no unfinished run of these specs and settings to resume, so all was asked afresh."
        )
    return store


def _connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    try:
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if database.execute("PRAGMA quick_check").fetchone()[0] != "ok":
            raise sqlite3.DatabaseError("damaged")
        if version > STORE_FORMAT:
            raise MathgateError(
                f"{path}: has format {version}, and this release reads {STORE_FORMAT}. Upgrade mathgate."
            )
        # Each commit then survives the death of the process, without waiting for the disk.
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, value TEXT NOT NULL, checksum INTEGER NOT NULL);"
            f"PRAGMA user_version = {STORE_FORMAT};"
        )
    except BaseException:
        database.close()
        raise
    return database


def _readable_rows(path: Path) -> list[tuple[str, str, int]]:
    """Row by row, since one bad page would end a scan. Gives up after a long stretch with nothing."""
    rows, rowid, last_found = [], 0, 0
    with closing(sqlite3.connect(path)) as database, suppress(sqlite3.Error):
        database.execute("PRAGMA writable_schema = ON")  # lets SQLite read a file that has been cut short
        while (rowid := rowid + 1) < last_found + 5000:
            with suppress(sqlite3.Error):
                if row := database.execute("SELECT * FROM replies WHERE rowid = ?", (rowid,)).fetchone():
                    rows += [row] if None not in row else []
                    last_found = rowid
    return rows

"""Reading text as people save it, and writing files so that a fault leaves the old one whole."""

import gzip
import hashlib
import json
import os
import secrets
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

from mathgate.errors import MathgateError

Json = dict[str, Any]
"""An object, as it is read from or written to JSON."""

MAX_FILE_BYTES = 512 * 2**20
_GZIP_MARK = b"\x1f\x8b"


def encoding_of(start: bytes) -> str:
    """The Unicode encoding that a file's first bytes show. Older ones are not guessed: a wrong guess changes × or ²."""
    return json.detect_encoding(start)


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """A file's text with Unix line ends, whether it is UTF-8, UTF-16 or gzipped."""
    raw = _read_bytes(path, limit)
    try:
        text = raw.decode(encoding_of(raw[:4]))
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise MathgateError(
            f"{path}:{line}: found the byte {error.object[error.start]:#04x}, which is not {error.encoding}. "
            "The file is in an older encoding such as Windows-1252, or is not text. Save it as UTF-8."
        ) from error
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            if file.peek(2).startswith(_GZIP_MARK):
                size = _unpacked_size(file, limit)
                raw = gzip.GzipFile(fileobj=file).read() if size <= limit else b""
            else:
                size = os.fstat(file.fileno()).st_size
                raw = file.read(limit + 1) if size <= limit else b""
    except FileNotFoundError:
        raise MathgateError(f"{path}: there is no such file. Check the path.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise MathgateError(f"{path}: cannot be read ({error}). Check that it is a whole, readable file.") from error
    if max(size, len(raw)) > limit:
        raise MathgateError(f"{path}: holds more than the limit of {limit // 2**20} MiB. Split it into smaller files.")
    return raw


def _unpacked_size(file: IO[bytes], limit: int) -> int:
    """Measured in pieces, so that a small file which unpacks to gigabytes is refused without filling memory."""
    size = 0
    unpacked = gzip.GzipFile(fileobj=file)
    while size <= limit and (piece := unpacked.read(2**20)):
        size += len(piece)
    file.seek(0)
    return size


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def atomic_writer(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A text file that takes the place of `path` only once it is completely on disk."""
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            # A model can emit half a surrogate pair. Its escape is valid JSON and harmless elsewhere.
            with draft.open("w", encoding=encoding, errors="backslashreplace", newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(path, error) from error


def unwritable(path: Path, error: Exception) -> MathgateError:
    cause = getattr(error, "strerror", None) or error
    return MathgateError(f"{path}: cannot be written ({cause}). {_remedy(str(cause).lower())}")


def _remedy(cause: str) -> str:
    """By the wording, since SQLite's errors have no errno."""
    if any(words in cause for words in ("space", "full", "quota", "too large", "disk i/o")):
        return "Free some disk space, or choose another folder."
    if any(words in cause for words in ("denied", "not permitted", "read-only", "readonly", "unable to open")):
        return "Get permission to write there, or choose another folder."
    return "Check the path, or choose another folder."

"""Tells specs from a project's other files, without parsing them."""

import re
from pathlib import Path

from mathgate.files import encoding_of

_YAML = (".yaml", ".yml")
_DATA = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt", ".parquet", ".gz", ".xlsx")
_SNIFFED_BYTES = 64 * 2**20
_MARK = re.compile(r"""^(?:\{\s*)?["']?mathgate["']? *: *["']?\d""", re.MULTILINE | re.IGNORECASE)


def is_spec(path: Path, *, is_named: bool) -> bool:
    name = path.name.lower()
    if name.endswith(".spec.jsonl") or (is_named and name.endswith(_YAML + _DATA)):
        return True
    return name.endswith(_YAML) and _has_mark(path)


def _has_mark(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            raw = file.read(min(_SNIFFED_BYTES, path.stat().st_size))
    except OSError:
        return False
    text = raw.decode(encoding_of(raw[:4]), "replace")
    return "mathgate" in text.lower() and bool(_MARK.search(text.replace("\r", "\n")))

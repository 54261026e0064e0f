"""Tells specs from a project's other files, without parsing them."""

import os
import re
from enum import Enum, auto
from pathlib import Path

from mathgate.files import encoding_of

_YAML = (".yaml", ".yml")
_DATA = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt", ".parquet", ".gz", ".xlsx", ".eval")
_END_BYTES = 64 * 2**10
_MOST_BYTES = 64 * 2**20
_FLAGS = re.MULTILINE | re.IGNORECASE
_NUMBERED_KEY = re.compile(r"""^(?:\{\s*)?["']?([\w -]{6,10}?)["']?[^\S\n]*[:=][^\S\n]*["']?\d""", _FLAGS)
_OWN_KEY = re.compile(r"""^[^\S\n]*["']?mathgate["']?[^\S\n]*(?::|$)""", _FLAGS)
_GATES = re.compile(
    r"^gates?:[^\n]{0,200}?(?:\n[ #-][^\n]{0,200}?){0,20}?"
    r"(?:no_regression|\b(?:accuracy|drop|majority|pass[@^]\d+|[a-z_]{1,40}_(?:rate|yield))\b[^\n:]{0,60}[<>≤≥=])",
    _FLAGS,
)
_ONLY_COMMENTS = re.compile(rf"(?=(?s:.){{{_END_BYTES // 4}}})(?:#[^\n]*\n|\n){{100}}")
_CONTENT = re.compile(r"^(?:items|dataset|benchmark|matrix):", _FLAGS)
_ITEMS = re.compile(r"^items:(?s:.{0,2000}?)\b(?:question|integral): ", _FLAGS)


class Found(Enum):
    OTHER = auto()
    SPEC = auto()
    """It has the mark, or so nearly that it is to be refused."""
    UNMARKED = auto()
    """It has a spec's items, but no mark."""
    UNMARKED_WITH_GATES = auto()


def examine(path: Path, *, is_named: bool) -> Found:
    name = path.name.lower()
    if name.endswith(".spec.jsonl") or (is_named and name.endswith(_YAML + _DATA)):
        return Found.SPEC
    return _examine_yaml(path) if name.endswith(_YAML) else Found.OTHER


def _examine_yaml(path: Path) -> Found:
    """Only a file that looks like a spec at its ends, or opens with a long comment, is read further."""
    text = _ends_of(path, _END_BYTES)
    if not _has_mark(text) and (_GATES.search(text) or _ITEMS.search(text) or _ONLY_COMMENTS.match(text)):
        text = _ends_of(path, _MOST_BYTES // 2)
    if _has_mark(text):
        return Found.SPEC
    return _unmarked(text) if _CONTENT.search(text) else Found.OTHER


def _unmarked(text: str) -> Found:
    found = Found.UNMARKED_WITH_GATES if _GATES.search(text) else Found.UNMARKED if _ITEMS.search(text) else Found.OTHER
    is_misspelt = any(map(_is_near_mark, set(_NUMBERED_KEY.findall(text))))
    return Found.SPEC if is_misspelt or (found is not Found.OTHER and _OWN_KEY.search(text)) else found


def unmarked_line(path: Path, found: Found) -> str:
    fate = "none of its gates is tested" if found is Found.UNMARKED_WITH_GATES else "it is left alone"
    return f"{path} looks like a spec but lacks the line `mathgate: 1`, so {fate}. If it is one, add that line."


def _ends_of(path: Path, size: int) -> str:
    """The start and the end of a file, since a program that sorts keys puts the mark after the items."""
    try:
        with path.open("rb") as file:
            length = os.fstat(file.fileno()).st_size
            parts = [file.read(length if length <= 2 * size else size)]
            if length > 2 * size:
                file.seek(-size, os.SEEK_END)
                parts.append(file.read(size))
    except OSError:
        return ""
    return b"".join(parts).decode(encoding_of(parts[0][:4]), "replace").replace("\r\n", "\n").replace("\r", "\n")


def _has_mark(text: str) -> bool:
    return any(key.lower() == "mathgate" for key in _NUMBERED_KEY.findall(text))


def _is_near_mark(key: str) -> bool:
    from difflib import SequenceMatcher

    # One letter missing, added, changed or out of place; `math_grade` and `mathjax` are further off.
    return SequenceMatcher(None, re.sub(r"[ _-]", "", key.lower()), "mathgate").ratio() >= 0.87

"""The named benchmarks. Each is a spec in this folder, named by its file. No data is kept here."""

import re
from pathlib import Path

from mathgate.errors import MathgateError, suggestion

_FOLDER = Path(__file__).parent


def names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yaml"))


def name_meant(typed: str) -> str | None:
    """Papers write GSM8K, MATH-500 and college_math."""
    return next((name for name in names() if _letters(name) == _letters(typed)), None)


def spec_path(typed: str) -> Path:
    name = name_meant(typed)
    if name is None:
        raise MathgateError(f"there is no benchmark {typed!r}. {suggestion(typed, names())}")
    return _FOLDER / f"{name}.yaml"


def _letters(name: str) -> str:
    return re.sub(r"[-_ ]", "", name.lower())

"""The pipeline's files: where they are by default, and how they are read and written."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError, clip
from mathgate.files import Json, atomic_writer, read_text

SNAPSHOT_DATE = "2026-02-07"
DATASET = Path("data/processed/cleo_bench.jsonl")
SCORABLE = Path("data/processed/cleo_bench_scorable.jsonl")
QUEUE = Path("data/manual_queue/unresolved.jsonl")
OVERRIDES = Path("data/manual_queue/overrides.jsonl")
BUILD_SUMMARY = Path("reports/build_summary.json")
EXPORTS = Path("data/inspect")
TASKS = ("cleo_bench_full_question", "cleo_bench_integral_only")


def bundle_path(snapshot_date: str) -> Path:
    if not snapshot_date.strip(". ") or Path(snapshot_date).name != snapshot_date:
        raise MathgateError(f"--snapshot-date is {snapshot_date!r}. It names a folder: write a date like 2026-02-07.")
    return Path("data/raw", snapshot_date, "bundle.json")


def now() -> str:
    return datetime.now(UTC).isoformat()


def as_json(value: Any) -> str:
    return json.dumps(value, indent=2, sort_keys=True) + "\n"


def as_lines(rows: Iterable[Json]) -> str:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def write_all(texts: Mapping[Path, str]) -> None:
    """No file is replaced until every one has been written."""
    for path in texts:
        if path.is_dir():
            raise MathgateError(f"{path}: is a folder. Name a file.")
    with ExitStack() as stack:
        for path, text in texts.items():
            file = stack.enter_context(atomic_writer(path))
            file.write(text)
            file.flush()


def refuse_shared_paths(paths: Mapping[str, Path | None]) -> None:
    """`paths` are by option. Two that name one file would overwrite each other."""
    seen: dict[Path, str] = {}
    for option, path in paths.items():
        if path and (first := seen.setdefault(path.resolve(), option)) != option:
            raise MathgateError(f"{first} and {option} are both {path}. Give each a file of its own.")


def require(path: Path, made_by: str, option: str) -> None:
    """`made_by` is the command that writes the file, and `option` the one that names it."""
    if not path.exists():
        raise MathgateError(f"{path}: there is no such file. Run `mathgate cleo {made_by}` first, or check {option}.")


def read_json(path: Path) -> Json:
    return _object(read_text(path), path, 1)


def read_lines(path: Path) -> Iterator[tuple[str, Json, str]]:
    """Each row of a JSONL file: where it stands, its value, and its text."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            yield f"{path}:{number}", _object(line, path, number), line


def _object(text: str, path: Path, line: int) -> Json:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        advice = "JSON needs each backslash of LaTeX doubled." if "escape" in error.msg else "Mend or remove it."
        near = clip(text[max(0, error.pos - 30) : error.pos + 30])
        raise MathgateError(
            f"{path}:{line + error.lineno - 1}: not valid JSON ({error.msg}) near {near!r}. {advice}"
        ) from None
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise MathgateError(f"{path}:{line}: found {clip(text)!r}, where a JSON object belongs. Mend or remove it.")
    return value

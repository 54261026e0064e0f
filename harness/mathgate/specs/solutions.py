"""Files of worked solutions, whose steps are to be checked."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mathgate.errors import MathgateError, clip
from mathgate.grading.steps.layout import split_steps
from mathgate.specs.rows import named_cells, read_rows

SOUND = -1


@dataclass(frozen=True)
class Solution:
    id: str
    problem: str
    steps: list[str]
    label: int | None = None
    """The first wrong step, or SOUND."""


def read_solutions(path: Path, problem: str) -> Iterator[Solution]:
    """`problem` stands for that of any row without one. A run's own records are read too."""
    for number, row in enumerate(read_rows(path), 1):
        cells = named_cells(row)
        cells = {**item, **cells} if isinstance(item := cells.get("item"), dict) else cells
        given = next((cells[key] for key in ("steps", "response", "solution") if cells.get(key) is not None), None)
        steps = split_steps(given) if isinstance(given, str) else given
        if not isinstance(steps, list) or not all(isinstance(step, str) for step in steps):
            raise MathgateError(f"{row.where}: has no solution. Give `steps`, a list of texts, or a `response`.")
        key = next((key for key in ("first_error", "label") if key in cells), None)
        label = key and str(SOUND if cells[key] is None else cells[key])
        if label is not None and label not in map(str, range(SOUND, len(steps))):
            raise MathgateError(
                f"{row.where}: `{key}` is {clip(label)!r}. Give a step's index from 0 to {len(steps) - 1}, or -1."
            )
        question = str(cells.get("problem") or cells.get("question") or problem)
        yield Solution(str(cells.get("id", number)), question, steps, None if label is None else int(label))

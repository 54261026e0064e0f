"""What published data sets mean by their rows, beyond the names of their columns."""

import re
from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import Any

from mathgate.errors import MathgateError
from mathgate.kinds.choices import gather_choices, lettered
from mathgate.specs.columns import ANSWER_COLUMNS, QUESTION_COLUMNS, first_cell
from mathgate.specs.rows import DataRow, column_name, named_cells, passing
from mathgate.specs.schema import Dataset

CONTEXT_COLUMNS = ("context", "body", "passage", "instruction")
"""Where OlympiadBench, SVAMP, AGIEval and Alpaca keep the part of a problem that comes before its question."""
_DECIMAL = r"\d{1,30}(?:\.\d{1,30})?(?:[eE][-+]?\d\d?)?"


def recognised(rows: Iterable[DataRow], dataset: Dataset) -> list[DataRow]:
    names = [column_name(dataset.fields["answer"])] if "answer" in dataset.fields else ANSWER_COLUMNS

    def answer_of(row: DataRow) -> Any:
        return first_cell(named_cells(row), names)[1] if row.erratum is None else row.erratum

    rows = list(rows) if "answer" in dataset.fields else passing(rows, _refuse_proof)
    for row in rows if "question" not in dataset.fields else ():
        _ask_instruction(row)
    gather_choices(rows, answer_of, dataset.first_choice)
    return rows


def _ask_instruction(row: DataRow) -> None:
    """Alpaca's layout leaves `input` empty, or out, where the instruction is the whole question."""
    cells = named_cells(row)
    if cells.get("instruction") and not any(cells.get(name) for name in QUESTION_COLUMNS):
        headers = {column_name(header): header for header in row.values}
        if headers.keys() & QUESTION_COLUMNS <= {"input"}:
            row.values[headers.get("input", "input")] = cells["instruction"]


def _refuse_proof(row: DataRow) -> None:
    """Where the answer is null a worked solution stands in for it, but a proof has no value to grade by."""
    if row.erratum is not None or None not in row.values.values():
        return
    cells = named_cells(row)
    golds = {name: cells[name] for name in ANSWER_COLUMNS if name in cells}
    given = [name for name, value in golds.items() if value is not None]
    if len(golds) > 1 and given == ["solution"] and not re.search(r"\\boxed|\\fbox|####", str(golds["solution"])):
        raise MathgateError(
            f"{row.where}: {next(iter(golds))!r} is empty, and the solution marks no answer, as in a proof. "
            "Fill it in, or remove the row."
        )


def as_items(rows: Iterable[DataRow], first_choice: int | None) -> Iterator[DataRow]:
    for row in lettered(rows, first_choice):
        item = row.values
        if isinstance(item.get("answer"), str):
            item["answer"] = _marked(item["answer"])
        item["question"] = whole_question(item.pop("context", None), item["question"])
        if tolerance := _allowed_error(item):
            item["tolerance"] = tolerance
        yield row


def _marked(solution: str) -> str:
    """What follows GSM8K's mark. After a box, the same mark is a Markdown heading."""
    marked = re.search(r"#### *([^\n#]+)\s*\Z", solution)
    if marked and "\\boxed" in solution[: marked.start()] and not re.search(r"\d", marked[1]):
        return solution[: marked.start()]
    return marked[1] if marked else solution


def whole_question(context: Any, question: Any) -> Any:
    # Data for training keeps a question as chat messages.
    if isinstance(question, list) and all(isinstance(turn, dict) and turn.get("content") for turn in question):
        asked = [turn["content"] for turn in question if turn.get("role") == "user"]
        question = asked[0] if len(asked) == 1 else question
    if context and isinstance(question, str):
        text = "\n".join(map(str, context)) if isinstance(context, list) else str(context)
        return question if text in question else f"{text}\n\n{question}"
    return question


def _allowed_error(item: dict[str, Any]) -> float | None:
    """OlympiadBench's are absolute, and one for each answer. Our relative tolerance is the strictest of them."""
    errors = item.get("metadata", {}).get("error", "").replace(" ", "").split(",")
    if not isinstance(item.get("answer"), list) or not all(re.fullmatch(_DECIMAL, error) for error in errors):
        return None
    from mathgate.maths.evaluate import evaluate

    golds = ",".join(map(str, item["answer"])).replace("$", "").split(",")
    values = [evaluate(gold.rpartition("=")[2] or "0", 15) for gold in golds]
    if len(errors) not in (1, len(golds)) or not all(one.status == "ok" and one.value for one in values):
        return None
    return min(float(error) / float(abs(one.value)) for error, one in zip(cycle(errors), values))

"""Rows with a reply, or a list of replies, under one of the usual column names."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from mathgate.errors import MathgateError, clip
from mathgate.files import Json
from mathgate.specs.columns import ID_COLUMNS, QUESTION_COLUMNS, Columns, cell
from mathgate.specs.outputs.output import Output, from_one, said_by, verdicts_in
from mathgate.specs.rows import DataRow, column_name, named_cells

GOLD_COLUMNS = (
    *("gold", "gold_answer", "ground_truth", "gt", "target", "expected_answer", "expected", "reference"),
    *("final_answer", "answer", "reward_model.ground_truth", "solution"),
)
_COLUMNS = {
    "id": ID_COLUMNS,
    "question": ("item.question", *QUESTION_COLUMNS),
    "gold": ("item.answer", *GOLD_COLUMNS),
    "response": (
        *("response", "completion", "output", "model_output", "generation", "reply", "model_response"),
        *("responses", "completions", "outputs", "model_outputs", "generations", "replies", "generated_text"),
        *("code", "prediction", "predictions", "pred", "model_answer", "answer"),
    ),
    "theirs": ("is_correct", "correct", "expect", "outcome", "score", "scores", "correctness_math_verify"),
    "finish": ("finish", "finish_reason", "finish_reasons", "stop_reason", "done_reason"),
}


def columns_with(named: Mapping[str, str]) -> Columns:
    return {**_COLUMNS, **{key: (column_name(name),) for key, name in named.items()}}


def from_row(row: DataRow, number: int, columns: Columns) -> Iterable[Output]:
    cells = named_cells(row)
    names = _names(row, cells, columns)
    values = {key: cell(cells, name) for key, name in names.items()}
    problem = _problem(row, cells, values)
    _identify(problem, number, names.get("id"), values.get("id"))
    replies = values.get("response")
    if not isinstance(replies, list) or said_by("assistant", replies) is not None:
        return [_replied(problem, replies, values.get("finish"), values.get("theirs"), names)]
    if not replies:
        return [replace(problem, error=problem.error or "its list of replies is empty")]
    return _listed(problem, row, values, names)


def _listed(problem: Output, row: DataRow, values: Json, names: Mapping[str, str]) -> Iterator[Output]:
    replies = values["response"]
    finishes, marks = (_one_each(values.get(key), replies, row, names.get(key)) for key in ("finish", "theirs"))
    finishes = finishes or [values.get("finish")] * len(replies)
    marks = marks or [None if replies[1:] else values.get("theirs")] * len(replies)
    for sample, parts in enumerate(zip(replies, finishes, marks, strict=True)):
        yield _replied(replace(problem, sample=sample, tool="a list of replies"), *parts, names)


def _names(row: DataRow, cells: Json, columns: Columns) -> dict[str, str]:
    """The column for each key that the row has."""
    names: dict[str, str] = {}
    for key, candidates in columns.items():
        is_named = len(candidates) == 1
        free = (name for name in candidates if _has(cells, name, is_named) and name not in names.values())
        if name := next(free, None):
            names[key] = name
        elif is_named or (key == "response" and "error" not in cells):
            raise MathgateError(
                f"{row.where}: found no {key} among the columns {clip(', '.join(row.values), 200)}. "
                f"Call its column `{key}`, or name it with `mathgate grade --{key}`."
            )
    return names


def _has(cells: Json, name: str, is_named: bool) -> bool:
    # Qwen2.5-Math keeps its replies under `code`, always as a list. Others keep a program there.
    if name == "code" and not is_named:
        return isinstance(cells.get(name), list)
    return name in cells or ("." in name and cell(cells, name) is not None)


def _problem(row: DataRow, cells: Json, values: Json) -> Output:
    return Output(
        row.where,
        "",
        error=_error(cells, values),
        sample=_sample(cells.get("sample")),
        golds=[] if values.get("gold") in (None, "", []) else [values["gold"]],
        check=cell(cells, "item.check") or cells.get("check"),
        question=said_by("user", values.get("question")),
        choices=_choices(cell(cells, "item.choices") or cells.get("choices")),
        prompt=cells["prompt"] if isinstance(cells.get("prompt"), str) else "",
        tool="mathgate" if "reply_keys" in cells else None,
        suite=cells.get("suite") and str(cells["suite"]),
        system=cells.get("system") and str(cells["system"]),
        delimiter=row.delimiter,
    )


def _error(cells: Json, values: Json) -> str | None:
    if values.get("response"):
        return None  # data sets have an `error` of their own: OlympiadBench's is a tolerance
    if cells.get("error"):
        return str(cells["error"])
    return None if "response" in values else "the file has no reply for it"


def _identify(problem: Output, number: int, column: str | None, value: Any) -> None:
    problem.id = "" if value is None else str(value).strip()
    if not problem.id:
        problem.id, problem.naming = str(number), "row"
    elif column in ("idx", "index"):
        problem.other_ids = from_one(problem.id)
    else:
        problem.naming = "own"


def _sample(value: Any) -> int | None:
    return int(value) if str(value).isdecimal() and len(str(value)) < 10 else None


def _choices(value: Any) -> list[str]:
    return value if isinstance(value, list) and all(isinstance(choice, str) for choice in value) else []


def _one_each(value: Any, replies: list[Any], row: DataRow, name: str | None) -> list[Any]:
    if isinstance(value, list) and len(value) not in (0, len(replies)):
        raise MathgateError(
            f"{row.where}: {name!r} has {len(value)} entries for {len(replies)} replies. Give one each."
        )
    return value if isinstance(value, list) else []


def _replied(output: Output, reply: Any, finish: Any, mark: Any, names: Mapping[str, str]) -> Output:
    text = said_by("assistant", reply)
    if text is None and reply is not None:
        raise MathgateError(
            f"{output.where}: {names['response']!r} has {clip(repr(reply))}. Give a reply as text, or a list of texts."
        )
    output.response = text or ""
    # A person leaves a table's cell blank for a reply that is whole. A server's null is no such sign.
    if finish or ("finish" in names and not output.delimiter):
        output.finish = str(finish or "")
    if mark is not None:
        output.theirs = verdicts_in({names["theirs"]: mark})
    return output

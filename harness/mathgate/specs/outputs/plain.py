"""Rows with a reply, or a list of replies, under one of the usual column names."""

from collections.abc import Iterator, Mapping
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


def from_row(row: DataRow, number: int, columns: Columns) -> Iterator[Output]:
    cells = named_cells(row)
    names = _names(row, cells, columns)
    values = {key: cell(cells, name) for key, name in names.items()}
    problem = _problem(row, number, cells, names, values)
    replies = values.get("response")
    if not isinstance(replies, list) or said_by("assistant", replies) is not None:
        yield _replied(problem, replies, values.get("finish"), values.get("theirs"), names)
    elif not replies:
        yield replace(problem, error=problem.error or "its list of replies is empty")
    else:
        finishes, marks = (_one_each(values.get(key), replies, row, names.get(key)) for key in ("finish", "theirs"))
        finishes = finishes or [values.get("finish")] * len(replies)
        marks = marks or [None if replies[1:] else values.get("theirs")] * len(replies)
        for sample, parts in enumerate(zip(replies, finishes, marks, strict=True)):
            yield _replied(replace(problem, sample=sample, tool="a list of replies"), *parts, names)


def _names(row: DataRow, cells: Json, columns: Columns) -> dict[str, str]:
    """The column for each key that the row has."""
    names: dict[str, str] = {}
    for key, candidates in columns.items():
        for name in candidates:
            is_there = name in cells or ("." in name and cell(cells, name) is not None)
            # Qwen2.5-Math keeps its replies under `code`, always as a list. Others keep a program there.
            is_program = name == "code" and len(candidates) > 1 and not isinstance(cells.get(name), list)
            if is_there and not is_program and name not in names.values():
                names[key] = name
                break
        else:
            if len(candidates) == 1 or (key == "response" and "error" not in cells):
                raise MathgateError(
                    f"{row.where}: found no {key} among the columns {clip(', '.join(row.values), 200)}. "
                    f"Call its column `{key}`, or name it with `mathgate grade --{key}`."
                )
    return names


def _problem(row: DataRow, number: int, cells: Json, names: Mapping[str, str], values: Json) -> Output:
    own = str(values["id"]).strip() if values.get("id") is not None else ""
    error = cells.get("error") or (None if "response" in names else "the file has no reply for it")
    return Output(
        row.where,
        own or str(number),
        # Data sets have an `error` of their own: OlympiadBench's is a tolerance.
        error=str(error) if error and not values.get("response") else None,
        sample=_sample(cells.get("sample")),
        golds=[] if values.get("gold") in (None, "", []) else [values["gold"]],
        check=cell(cells, "item.check") or cells.get("check"),
        question=said_by("user", values.get("question")),
        choices=_choices(cell(cells, "item.choices") or cells.get("choices")),
        prompt=cells["prompt"] if isinstance(cells.get("prompt"), str) else "",
        tool="mathgate" if "reply_keys" in cells else None,
        naming="row" if not own else "count" if names["id"] in ("idx", "index") else "own",
        other_ids=from_one(own) if names.get("id") in ("idx", "index") else (),
        suite=cells.get("suite") and str(cells["suite"]),
        system=cells.get("system") and str(cells["system"]),
        delimiter=row.delimiter,
    )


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

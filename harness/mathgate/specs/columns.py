"""Turns the rows of a published data set into items, recognising the usual column names."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mathgate.errors import MathgateError, clip, suggestion
from mathgate.specs.rows import DataRow, column_name, named_cells, passing

Columns = Mapping[str, Sequence[str]]
"""For each key of an item, the columns that may hold it, best first."""

ID_COLUMNS = ("id", "item_id", "unique_id", "problem_id", "question_id", "uid", "idx", "index", "problem_idx")
QUESTION_COLUMNS = ("question", "problem", "prompt", "input", "query", "problem_statement")
ANSWER_COLUMNS = (
    *("final_answer", "answer", "gold.value", "gold", "gold_answer", "expected_answer", "correct_answer", "answerkey"),
    *("ground_truth", "target", "answers", "expected", "reward_model.ground_truth", "solution"),
    *("reference", "correct", "label"),  # last, since they often mean something else
)
_LONGEST_METADATA = 200


def with_mapping(columns: Columns, fields: Mapping[str, str], where: str) -> Columns:
    """The usual columns, except where the spec names its own."""
    for key in fields.keys() - columns.keys():
        raise MathgateError(f"{where}: dataset.fields: found the unknown key {key!r}. {suggestion(key, columns)}")
    return {**columns, **{key: (column_name(column),) for key, column in fields.items()}}


def covers(names: set[str], columns: Columns, needed: Iterable[str]) -> bool:
    return all(names.intersection(columns[key]) for key in needed)


def mapped(rows: Iterable[DataRow], columns: Columns, needed: Sequence[str]) -> list[DataRow]:
    """Puts each row under an item's keys. Its other short cells become the item's metadata."""
    rows = passing(rows, lambda row: _map(row, columns, needed))
    if not (rows and rows[0].delimiter):
        return rows
    from mathgate.specs.spreadsheets import read_table_cells

    return read_table_cells(rows)


def _map(row: DataRow, columns: Columns, needed: Sequence[str]) -> None:
    cells = named_cells(row)
    values: dict[str, Any] = {}
    for key, candidates in columns.items():
        column, value = first_cell(cells, candidates)
        if key == "answer" and row.erratum is not None:
            value = row.erratum
        if key == "check" and not _is_check(value):
            continue  # a column of that name may be about something else
        if value not in (None, "", []):
            values[key] = value
            cells.pop(column, None)
        elif key in needed and not (key == "answer" and _is_check(cells.get("check"))):
            raise MathgateError(_absent(row, key, candidates))
    if metadata := _metadata(cells):
        values["metadata"] = metadata
    row.values = values


def first_cell(cells: dict[str, Any], candidates: Iterable[str]) -> tuple[str, Any]:
    """The best of these columns that the row has, and its cell. A blank cell must not let a lesser column stand in:
    that would silently change what is graded."""
    for name in candidates:
        if (name in cells or "." in name) and (value := cell(cells, name)) is not None:
            return name, value
    return "", None


def cell(cells: dict[str, Any], name: str) -> Any:
    if name in cells or "." not in name:
        return cells.get(name)
    outer, inner = name.split(".", 1)
    part = cells.get(outer)
    return cell({column_name(key): value for key, value in part.items()}, inner) if isinstance(part, dict) else None


def _absent(row: DataRow, key: str, candidates: Sequence[str]) -> str:
    names = list(map(column_name, row.values))
    if column := next((name for name in candidates if name in names or name.partition(".")[0] in names), None):
        return f"{row.where}: {column!r} is empty. Fill it in, or remove the row."
    if len(candidates) == 1:
        return f"{row.where}: found no column {candidates[0]!r} for the {key}. {suggestion(candidates[0], names)}"
    return (
        f"{row.where}: found no {key} among the columns {clip(', '.join(row.values), 200)}. "
        f"Name its column in a spec, as in `fields: {{{key}: COLUMN}}` under `dataset`."
    )


def _metadata(cells: dict[str, Any]) -> dict[str, str]:
    nested = cells.get("metadata")
    flat = {**nested, **cells} if isinstance(nested, dict) else cells
    return {
        name: str(value).lower() if isinstance(value, bool) else value
        for name, value in flat.items()
        if isinstance(value, bool) or (isinstance(value, str) and 0 < len(value) <= _LONGEST_METADATA)
    }


def _is_check(value: Any) -> bool:
    return isinstance(value, dict) and any(value.get(key) for key in ("solves", "antiderivative", "span"))

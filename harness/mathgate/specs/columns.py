"""Turns the rows of a published data set into items, recognising the usual column names."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from mathgate.errors import MathgateError, clip, suggestion
from mathgate.specs.rows import DataRow, column_name, named_cells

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
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_QUOTED_LIST = re.compile(rf"\[(?:(?:{_QUOTED})[,\s]*+)++\]")
_MONTH = (
    r"(?:jan(?:uary?|v)?|f[eé][bv](?:ruary?|r)?|m[aä]r(?:ch|z)?|mrz|a[bpv]r(?:il)?|ma[iy]|ju[nl][eiy]?|aug(?:ust)?"
    r"|sep(?:t|tember)?|o[ck]t(?:ober)?|(?:nov|d[eé][cz])(?:ember)?)\.?"
)
_SPREADSHEET_DAMAGE = (
    (
        re.compile(
            rf"\d\d?[-. ]+{_MONTH}(?:[- ]\d{{2,4}})?|{_MONTH}-\d\d?|\d\d?([/.])\d\d?\1(?:19|20)\d\d(?: [\d:]+)?"
            r"|(?:19|20)\d\d-[01]\d-[0-3]\d(?:[ T][\d:]+)?|\d\d?/\d\d?/\d\d|\d\d?월 \d\d?일",
            re.IGNORECASE,
        ),
        "a date, which is what a spreadsheet makes of a fraction such as 1/2",
    ),
    (re.compile(r"-?\d[.,]\d{2,}E\+(?:1[1-9]|[2-9]\d)"), "a long whole number that a spreadsheet has rounded"),
    (re.compile(r"#(?:NAME\?|VALUE!|REF!|DIV/0!|N/A|NUM!)|#{3,}"), "a spreadsheet's error mark"),
)


def with_mapping(columns: Columns, fields: Mapping[str, str], where: str) -> Columns:
    """The usual columns, except where the spec names its own."""
    for key in fields.keys() - columns.keys():
        raise MathgateError(f"{where}: dataset.fields: found the unknown key {key!r}. {suggestion(key, columns)}")
    return {**columns, **{key: (column_name(column),) for key, column in fields.items()}}


def covers(names: set[str], columns: Columns, needed: Iterable[str]) -> bool:
    return all(names.intersection(columns[key]) for key in needed)


def mapped(rows: Iterable[DataRow], columns: Columns, needed: Sequence[str]) -> Iterator[DataRow]:
    """Each row under an item's keys. Its other short cells become the item's metadata."""
    for row in rows:
        cells = named_cells(row)
        values: dict[str, Any] = {}
        for key, candidates in columns.items():
            # A blank cell must not let a lesser column stand in: that would silently change what is graded.
            column = next((name for name in candidates if cell(cells, name) is not None), None)
            if column and (value := cell(cells, column)) not in ("", []):
                values[key] = value
                cells.pop(column, None)
            elif key in needed:
                raise MathgateError(_absent(row, key, candidates))
        if row.delimiter:
            _read_table_cells(row, values)
        if metadata := _metadata(cells):
            values["metadata"] = metadata
        yield DataRow(row.where, values)


def _read_table_cells(row: DataRow, values: dict[str, Any]) -> None:
    """A table has only text, and a spreadsheet may have changed it."""
    for key in values.keys() & {"answer", "choices", "tags"}:
        values[key] = _listed(values[key]) if isinstance(values[key], str) else values[key]
    if isinstance(values.get("answer"), str):
        _refuse_damage(row.where, values["answer"])
        if row.delimiter == ";" and "choices" not in values:
            values["answer"] = _with_decimal_point(row.where, values["answer"])
    for choice in values["choices"] if isinstance(values.get("choices"), list) else ():
        _refuse_damage(row.where, choice)
    if isinstance(values.get("tags"), str):
        values["tags"] = [tag for tag in re.split(r"\s*[,;|]\s*", values["tags"]) if tag]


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


def _listed(written: str) -> Any:
    """A list of quoted texts, as pandas, NumPy or JSON write one into a cell, is that list."""
    if not _QUOTED_LIST.fullmatch(written):
        return written
    # A lone backslash is kept, as in LaTeX that a person typed.
    texts = (quoted[1:-1] for quoted in re.findall(_QUOTED, written))
    return [re.sub(r"""\\([\\'"]|n(?![a-z]))""", lambda found: found[1].replace("n", "\n"), text) for text in texts]


def _with_decimal_point(where: str, answer: str) -> str:
    """Spreadsheets separate cells with semicolons where the comma is the decimal mark."""
    if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", answer):
        raise MathgateError(
            f"{where}: the comma in {answer!r} could be a decimal comma or separate thousands. "
            f"Write {answer.replace(',', '.')} or {answer.replace(',', '')}."
        )
    return answer.replace(",", ".") if re.fullmatch(r"-?\d+,\d+", answer) else answer


def _refuse_damage(where: str, answer: str) -> None:
    for pattern, cause in _SPREADSHEET_DAMAGE:
        if pattern.fullmatch(answer):
            raise MathgateError(
                f"{where}: the answer {answer!r} looks like {cause}. Format the column as text and type the "
                "answer again. If it is meant as it stands, put it between dollar signs."
            )

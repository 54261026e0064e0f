"""Rows of a JSONL, JSON, CSV, TSV or Parquet file. Numbers stay the text that was written."""

import csv
import json
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError, clip
from mathgate.files import MAX_FILE_BYTES, Json, read_text
from mathgate.specs.arrow import Numeral, parquet_records
from mathgate.specs.limits import MAX_DEPTH, MAX_ROWS, at_most_max_rows, refuse_crowded_json

_TITLE_ROWS = 30
_HEAD = 2**16
_DELIMITERS = ",;\t|"
_TOTAL = re.compile(r"(?:Totals?|TOTALS?|(?i:grand total|subtotal)):?")
_FIGURE = re.compile(r"[-+$€£]?\d[\d., ]*%?")
IsHeader = Callable[[set[str]], bool]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values = dict(pairs)
    if len(values) < len(pairs):
        raise KeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return values


_decoder = json.JSONDecoder(
    parse_float=str, parse_int=Numeral, parse_constant=lambda _: None, object_pairs_hook=_without_repeats
)


@dataclass(slots=True)
class DataRow:
    where: str
    values: dict[str, Any]
    delimiter: str | None = None
    """That of the table it came from, which a spreadsheet may have saved."""
    faults: list[str] | None = None
    """What is wrong with it, where bad rows are gathered to be named together. With None, a fault is raised."""
    id: str = ""
    erratum: str | None = None
    """The gold to use in place of the row's own."""


def passing(rows: Iterable[DataRow], step: Callable[[DataRow], object]) -> list[DataRow]:
    """Takes each row through a step, and returns those in which it found no fault."""
    passed = []
    for row in rows:
        try:
            step(row)
        except MathgateError as fault:
            if row.faults is None:
                raise
            row.faults.append(str(fault))
        else:
            passed.append(row)
    return passed


@lru_cache(maxsize=1024)
def column_name(header: str) -> str:
    """`Final Answer`, `final-answer` and `final_answer` are one column."""
    return re.sub(r"[\s_-]+", "_", header.strip().lower())


def named_cells(row: DataRow) -> Json:
    return {column_name(header): value for header, value in row.values.items()}


def read_rows(path: Path, is_header: IsHeader = lambda names: len(names) > 1) -> Iterator[DataRow]:
    """Every row that is not blank. `is_header` tells a table's header from any titles above it."""
    return map(_unless_broken, rows_as_found(path, is_header))


def _unless_broken(row: DataRow) -> DataRow:
    if row.faults:
        raise MathgateError(row.faults[0])
    return row


def rows_as_found(path: Path, is_header: IsHeader, header: Sequence[str] = ()) -> Iterator[DataRow]:
    """Like `read_rows`, but a row that cannot be read comes with its fault. `header` is for a table that has none."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix == ".parquet":
        return numbered(path, parquet_records(path))
    if suffix in (".xlsx", ".xls", ".ods"):
        raise MathgateError(f"{path}: workbooks are not read. Save the sheet as CSV UTF-8.")
    text = read_text(path)
    opening = text[:_HEAD].lstrip()
    if opening.startswith("```"):
        raise MathgateError(f"{path}:1: starts with a Markdown code fence. Remove the lines of backticks.")
    if suffix in (".json", ".jsonl", ".ndjson") or (suffix not in (".csv", ".tsv") and opening[:1] in "[{"):
        refuse_crowded_json(path, text)
        rows = partial(_json_rows, path, text)
    else:
        rows = partial(_table_rows, path, text, is_header, header)
    if text.count("\n") > MAX_ROWS:
        deque(at_most_max_rows(path, rows()), maxlen=0)  # counts them while none is kept
    return at_most_max_rows(path, rows())


def _json_rows(path: Path, text: str) -> Iterator[DataRow]:
    """One object a line, a list of objects, or an object that holds such a list."""
    space = re.compile(r"[\s\ufeff]*")
    position, line, first = 0, 1, True
    while (start := _end(space.match(text, position))) < len(text):
        line += text.count("\n", position, start)
        try:
            value, position = _json_value(path, text, start, line)
        except MathgateError as fault:
            position, first = _past_broken_line(text, start, fault), False
            yield DataRow(f"{path}:{line}", {}, faults=[str(fault)])
            continue
        alone = first and _end(space.match(text, position)) == len(text)
        if alone and isinstance(value, dict) and ".jsonl" not in path.name:
            value = _wrapped_list(path, value)
        yield from _rows_in(path, line, value)
        line += text.count("\n", start, position)
        first = False


def _rows_in(path: Path, line: int, value: Any) -> Iterator[DataRow]:
    for number, row in enumerate(value if isinstance(value, list) else [value], 1):
        where = f"{path}: row {number}" if isinstance(value, list) else f"{path}:{line}"
        if not isinstance(row, dict):
            raise MathgateError(f"{where}: found {clip(json.dumps(row))}. Each row must be a JSON object.")
        if row:
            yield DataRow(where, row)


def _past_broken_line(text: str, start: int, fault: MathgateError) -> int:
    """Reading can go on only where each row has a line to itself."""
    line = re.compile(r"\{.+(?=\s*\n\{|\s*\Z)").match(text, start)
    if line is None:
        raise fault
    return line.end()


def _end(match: re.Match[str] | None) -> int:
    return match.end() if match else 0


def _json_value(path: Path, text: str, start: int, line: int) -> tuple[Any, int]:
    too_deep = f"{path}:{line}: values are nested more than {MAX_DEPTH} deep. Flatten them."
    try:
        value, end = _decoder.raw_decode(text, start)
    except RecursionError:
        raise MathgateError(too_deep) from None
    except KeyError as error:
        raise MathgateError(f"{path}:{line}: {error} is given twice in one object. Keep one of the two.") from None
    except json.JSONDecodeError as error:
        advice = "Mend or remove that row."
        if "escape" in error.msg:
            advice = "JSON needs each backslash of LaTeX doubled, as in \\\\sqrt."
        near = clip(text[max(start, error.pos - 30) : error.pos + 30])
        raise MathgateError(f"{path}:{error.lineno}: not valid JSON ({error.msg}) near: {near}\n{advice}") from None
    level = [value]
    for _ in range(MAX_DEPTH):
        parts = (part for one in level for part in (one.values() if isinstance(one, dict) else one))
        if not isinstance(value, dict | list) or not (level := [p for p in parts if isinstance(p, dict | list)]):
            return value, end
    raise MathgateError(too_deep)


def _wrapped_list(path: Path, value: dict[str, Any]) -> Any:
    lists = [key for key, rows in value.items() if isinstance(rows, list) and rows and isinstance(rows[0], dict)]
    if len(lists) > 1:
        raise MathgateError(f"{path}: found several lists of rows ({', '.join(lists)}). Keep one a file.")
    return value[lists[0]] if lists else value


def _table_rows(path: Path, text: str, is_header: IsHeader, given_header: Sequence[str]) -> Iterator[DataRow]:
    csv.field_size_limit(MAX_FILE_BYTES)
    delimiter, header_at = (
        (_delimiter(text, len(given_header)), 0) if given_header else _find_header(path, text, is_header)
    )
    taken: list[str] = []
    reader = csv.reader(_lines(text, taken), delimiter=delimiter, skipinitialspace=True)
    header = list(given_header) or [cell.strip() for cell in next(islice(reader, header_at, None))]
    width = _width(f"{path}:{reader.line_num}", header)
    line = reader.line_num + 1
    taken.clear()
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        if len(taken) > 1 and not _is_well_quoted("".join(taken), delimiter):
            raise MathgateError(
                f"{path}:{line}: a double quote is never closed, so later rows are lost. Close it. In a quoted cell, "
                "write each quote twice."
            )
        if any(cells) and cells != header and not _is_total(cells):
            yield _table_row(f"{path}:{line}", header, width, cells, delimiter)
        line = reader.line_num + 1
        taken.clear()


def _is_total(cells: list[str]) -> bool:
    """The row of sums that a spreadsheet puts under a table."""
    label, *rest = filter(None, cells)
    return bool(_TOTAL.fullmatch(label)) and all(_FIGURE.fullmatch(cell) for cell in rest)


def _width(where: str, header: list[str]) -> int:
    names = [column_name(cell) for cell in header if cell]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise MathgateError(f"{where}: two columns are named {repeated!r}. Rename one.")
    return max((index + 1 for index, cell in enumerate(header) if cell), default=0)


def _table_row(where: str, header: list[str], width: int, cells: list[str], delimiter: str) -> DataRow:
    row = DataRow(where, {name: cell for name, cell in zip_longest(header, cells, fillvalue="") if name}, delimiter)
    if any(cells[width:]):
        row.faults = [
            f"{where}: found {len(cells)} cells under {width} columns. "
            f"Put double quotes around a cell that contains {delimiter!r}."
        ]
    return row


def _lines(text: str, taken: list[str]) -> Iterator[str]:
    """Adds each line to `taken`. StringIO would copy the text, at four bytes a character."""
    for line in re.finditer(r".*\n|.+", text):
        taken.append(line[0])
        yield line[0]


def _is_well_quoted(record: str, delimiter: str) -> bool:
    """csv reads on from a stray quote to the next, whatever follows that. Its strict mode would refuse a space."""
    cell = rf' *+(?:"(?:[^"]++|"")*+" *+|(?!")[^{delimiter}\n]*+)'
    return re.fullmatch(rf"{cell}(?:[{delimiter}]{cell})*+\n?", record) is not None


def _delimiter(text: str, columns: int) -> str:
    """The one that gives the most of a table's first rows their number of cells. Of equals, the rarest in prose."""

    def fitting(delimiter: str) -> int:
        rows = islice(csv.reader(_lines(text[:_HEAD], []), delimiter=delimiter, skipinitialspace=True), _TITLE_ROWS)
        return sum(len(cells) == columns for cells in rows)

    return max("\t|;,", key=fitting)


def _find_header(path: Path, text: str, is_header: IsHeader) -> tuple[str, int]:
    start = text[:_HEAD]
    for delimiter in _DELIMITERS:
        rows = islice(csv.reader(_lines(start, []), delimiter=delimiter, skipinitialspace=True), _TITLE_ROWS)
        for index, cells in enumerate(rows):
            if is_header({column_name(cell) for cell in cells} - {""}):
                return delimiter, index
    raise MathgateError(
        f"{path}:1: found no header with the columns needed; the file starts: {clip(start)}\n"
        "Name the columns (such as question and answer), or map them under `fields` in a spec."
    )


def numbered(source: object, records: Iterable[Json]) -> Iterator[DataRow]:
    return (
        DataRow(f"{source}: row {number}", values) for number, values in enumerate(at_most_max_rows(source, records), 1)
    )

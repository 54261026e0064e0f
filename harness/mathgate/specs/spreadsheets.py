"""What spreadsheets and data frames do to a column of golds. Where the value meant is in doubt, the row is refused."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mathgate.errors import MathgateError
from mathgate.specs.rows import DataRow, passing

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
_PLAIN_NUMBER = re.compile(r"[-+−]?[$€£]?\d[\d.,]*%?")
_IN_BRACKETS = re.compile(r"[$€£]?\( *[$€£]?(\d+(?:[.,]\d{3})*(?:\.\d+)?) *\)")
_DECIMAL_COMMA = re.compile(r"[-+−]?\d+,\d+(?:[eE][-+]?\d+| ?[%€])?")
_THOUSANDS_COMMA = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")
_THOUSANDS_POINT = re.compile(r"[-+−]?[1-9]\d{0,2}\.\d{3}")
_POINTS_AND_COMMA = re.compile(r"[-+−]?[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,})")


@dataclass(frozen=True)
class NumberStyle:
    """How a column writes its numbers, which says what one of its cells can mean."""

    is_plain: bool
    """Most cells are bare numbers."""
    decimal_comma: str | None
    """A cell whose comma cannot separate thousands."""

    @classmethod
    def of(cls, golds: Sequence[str]) -> "NumberStyle":
        others = [gold for gold in golds if not _IN_BRACKETS.fullmatch(gold)]
        plain = sum(bool(_PLAIN_NUMBER.fullmatch(gold)) for gold in others)
        commas = (gold for gold in golds if _has_decimal_comma(gold) or _POINTS_AND_COMMA.fullmatch(gold))
        return cls(2 * plain > len(others), next(commas, None))

    def read(self, where: str, gold: str, delimiter: str) -> str:
        """The gold, with a decimal point."""
        if self.is_plain and (bracketed := _IN_BRACKETS.fullmatch(gold)):
            raise MathgateError(
                f"{where}: among plain numbers, the answer {gold!r} is how a spreadsheet's accounting format shows "
                f"a negative one. Write -{bracketed[1]} or {bracketed[1]}."
            )
        if delimiter == ";":
            return self._beside_semicolons(where, gold)
        # A spreadsheet saves tabs in every country, so they do not show which the decimal mark is.
        if delimiter != "," and _has_decimal_comma(gold):
            raise MathgateError(
                f"{where}: the comma in {gold!r} could be a decimal comma or separate two answers. "
                f"Write {gold.replace(',', '.')} or {gold.replace(',', ', ')}."
            )
        if delimiter != "," and self.decimal_comma:
            _refuse_comma_in_doubt(where, gold)
            self._refuse_point_in_doubt(where, gold)
        return gold

    def _beside_semicolons(self, where: str, gold: str) -> str:
        """Spreadsheets separate cells with semicolons where the comma is the decimal mark."""
        _refuse_comma_in_doubt(where, gold)
        self._refuse_point_in_doubt(where, gold)
        if _DECIMAL_COMMA.fullmatch(gold) or _POINTS_AND_COMMA.fullmatch(gold):
            return gold.replace(".", "").replace(",", ".")
        return gold

    def _refuse_point_in_doubt(self, where: str, gold: str) -> None:
        if self.decimal_comma and _THOUSANDS_POINT.fullmatch(gold):
            raise MathgateError(
                f"{where}: beside the decimal comma of {self.decimal_comma!r}, the point in {gold!r} could separate "
                f"thousands. Write {gold.replace('.', '')}, or ${gold}$ if it is a decimal point."
            )


def read_table_cells(rows: list[DataRow]) -> list[DataRow]:
    """Takes rows under an item's keys, and returns the good ones."""
    numbers = NumberStyle.of([row.values["answer"] for row in rows if _has_typed_gold(row)])
    return passing(rows, lambda row: _read_cells(row, numbers))


def _has_typed_gold(row: DataRow) -> bool:
    return isinstance(row.values.get("answer"), str) and row.erratum is None


def _read_cells(row: DataRow, numbers: NumberStyle) -> None:
    """A table has only text, and a spreadsheet may have changed it."""
    values = row.values
    for key in values.keys() & {"answer", "choices", "tags"}:
        values[key] = _listed(values[key]) if isinstance(values[key], str) else values[key]
    if _has_typed_gold(row):
        _refuse_damage(row.where, values["answer"])
        if "choices" not in values:
            values["answer"] = numbers.read(row.where, values["answer"], str(row.delimiter))
    for choice in values["choices"] if isinstance(values.get("choices"), list) else ():
        _refuse_damage(row.where, choice)
    if isinstance(values.get("tags"), str):
        values["tags"] = [tag for tag in re.split(r"\s*[,;|]\s*", values["tags"]) if tag]


def _listed(written: str) -> Any:
    """A list of quoted texts, as pandas, NumPy or JSON write one into a cell, is that list."""
    if not _QUOTED_LIST.fullmatch(written):
        return written
    # A lone backslash is kept, as in LaTeX that a person typed.
    texts = (quoted[1:-1] for quoted in re.findall(_QUOTED, written))
    return [re.sub(r"""\\([\\'"]|n(?![a-z]))""", lambda found: found[1].replace("n", "\n"), text) for text in texts]


def _has_decimal_comma(gold: str) -> bool:
    return bool(_DECIMAL_COMMA.fullmatch(gold)) and not _THOUSANDS_COMMA.fullmatch(gold)


def _refuse_comma_in_doubt(where: str, gold: str) -> None:
    if _THOUSANDS_COMMA.fullmatch(gold):
        raise MathgateError(
            f"{where}: the comma in {gold!r} could be a decimal comma or separate thousands. "
            f"Write {gold.replace(',', '')}, or ${gold.replace(',', '.')}$ if it is a decimal comma."
        )


def _refuse_damage(where: str, answer: str) -> None:
    for pattern, cause in _SPREADSHEET_DAMAGE:
        if pattern.fullmatch(answer):
            raise MathgateError(
                f"{where}: the answer {answer!r} looks like {cause}. Format the column as text and type the "
                "answer again. If it is meant as it stands, put it between dollar signs."
            )

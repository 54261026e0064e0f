"""The Markdown and HTML of a reply that could be taken for mathematics: a quote's >, a table's bars, tags."""

import re

from mathgate.grading.text.rules import Rewrite, anywhere, rewritten

_REACH = 20_000

_MARKUP = (
    Rewrite(
        "a quotation, but not a > that goes on with an inequality",
        r"(?m)(?:\n *\n|:[* ]{0,4}\n|^#[^\n]{1,80}\n)(?:> [^\n]*+\n?|>\n)++",
        lambda quote: re.sub(r"\n> ?", "\n", quote[0]),
        example=("So:\n> x = 2", "So:\nx = 2"),
        no="x\n> 2",
        hint="\n> ",
    ),
    Rewrite("HTML's bold", r"</?(?:b|strong|em|mark)>", "**", example=("<b>2</b>", "**2**"), no="a<b", hint="</"),
)
_TABLE_RULE = anywhere("the line under a table's header", r"\| ?:?-{3}", yes="|---|", no="|-3|")
_TABLE_ROW = anywhere("a table's row", r"(?m)^\|([^\n]{1,400})\| *$", yes="| a | 2 |", no="|x| = 2")


def without_markup(text: str) -> str:
    """Quotes as plain lines, stressed text in Markdown's bold, and a table's rows without their bars."""
    start, end = text[:-_REACH], rewritten(text[-_REACH:], _MARKUP)
    if "---" in end and _TABLE_RULE.find(end):
        end = _TABLE_ROW.replace(end, _as_line)
    return start + end


def _as_line(row: re.Match[str]) -> str:
    """Several values in a row stay a list, so that none of them passes for the answer."""
    edge = " | " if "\\" in row[0] else "|"  # a bar in LaTeX may be no edge of a cell
    cells = [part.strip(": ") for part in row[1].split(edge)]
    cells = [cell for cell in cells if cell.strip("-")]
    if len(cells) > 1 and not re.search("[0-9]", cells[0]):
        return f"{cells[0]}: {', '.join(cells[1:])}"
    return ", ".join(cells)

"""The Markdown and HTML of a reply that could be taken for mathematics: a quote's >, a table's bars, tags."""

import re

from mathgate.grading.text.patterns import regex

_REACH = 20_000
# Elsewhere, > at the start of a line may go on with an inequality.
_QUOTE = regex(r"(?:\n *\n|:[* ]{0,4}\n|^#[^\n]{1,80}\n)(?:> [^\n]*+\n?|>\n)++", re.MULTILINE)
_STRESS = regex(r"</?(?:b|strong|em|mark)>")
_RULE = regex(r"\| ?:?-{3}")
_ROW = regex(r"^\|([^\n]{1,400})\| *$", re.MULTILINE)


def without_markup(text: str) -> str:
    """Quotes as plain lines, stressed text in Markdown's bold, and a table's rows without their bars."""
    start, end = text[:-_REACH], text[-_REACH:]
    if "\n> " in end:
        end = _QUOTE.sub(lambda quote: re.sub(r"\n> ?", "\n", quote[0]), end)
    if "</" in end:
        end = _STRESS.sub("**", end)
    if "---" in end and _RULE.search(end):
        end = _ROW.sub(_as_line, end)
    return start + end


def _as_line(row: re.Match[str]) -> str:
    """Several values in a row stay a list, so that none of them passes for the answer."""
    parts = row[1].split(" | " if "\\" in row[0] else "|")  # a bar in LaTeX may be no edge of a cell
    cells = [cell for part in parts if (cell := part.strip(": ")).strip("-")]
    if len(cells) > 1 and not re.search("[0-9]", cells[0]):
        return f"{cells[0]}: {', '.join(cells[1:])}"
    return ", ".join(cells)

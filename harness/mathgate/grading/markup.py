"""The Markdown and HTML of a reply that could be taken for mathematics: a quote's >, a table's bars, tags."""

import re

from mathgate.grading.patterns import regex

_REACH = 20_000
# Elsewhere, > at the start of a line may go on with an inequality.
_QUOTE = regex(r"(?:\n *\n|:[* ]{0,4}\n|^#[^\n]{1,80}\n)(?:> [^\n]*+\n?|>\n)++", re.MULTILINE)
_STRESS = regex(r"</?(?:b|strong|em|mark)>")
_RULE = regex(r"\| ?:?-{3}")
_LABELLED_ROW = regex(
    r"^\| *+(\**+[A-Za-z]{3}[^|\n]{0,80}+)\|(?: *+\|)*+([^|\n]{1,200}+)\|(?: *+\|)*+ *+$", re.MULTILINE
)


def without_markup(text: str) -> str:
    """Quotes as plain lines, stressed text in Markdown's bold, and a table's row of a name and a value as a line."""
    start, end = text[:-_REACH], text[-_REACH:]
    if "\n> " in end:
        end = _QUOTE.sub(lambda quote: re.sub(r"\n> ?", "\n", quote[0]), end)
    if "</" in end:
        end = _STRESS.sub("**", end)
    if "---" in end and _RULE.search(end):
        end = _LABELLED_ROW.sub(lambda row: f"{row[1].strip('*: ')}: {row[2].strip()}", end)
    return start + end

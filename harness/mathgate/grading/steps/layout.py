"""Splits a reply into steps, and finds the delimited mathematics in a step."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mathgate.grading.extract.bound import visible
from mathgate.grading.text.rules import anywhere, opening

_OPENER = anywhere(
    "the start of delimited mathematics",
    r"\\\\|\\\$|\\\[|\\\(|\$\$?|\\begin\{(?:align|aligned|equation|gather|eqnarray|multline)\*?\}",
    yes=r"so \(x\)",
    no="so (x)",
)
_CLOSERS = {"\\[": "\\]", "\\(": "\\)", "$$": "$$"}
_LONGEST_SPAN = 4000
_LONGEST_READ = 100_000
_DOLLAR_PAIR = opening(
    "mathematics up to a closing dollar sign", r"((?:\\.|[^$\\\n]){1,600})\$(?!\d)", yes="x + 1$", no="5 or $6"
)
_TEXT = anywhere(
    "a command, or words in one",
    r"\\(?:text[a-z]*|mathrm|mbox|operatorname|begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+",
    yes=r"\text{ and }",
    no="and",
)
_PROSE = anywhere(
    "a sign of a sentence between dollar signs",
    r"(?<![A-Za-z])(?:[A-Za-z][a-z]{3,}|and|the|per|for|is|of|to|so|or)(?![A-Za-z])|[.:;] |[-+*/=x(]\s*$",
    yes="5 each and",
    no="5x + 1",
)
_HEADING = opening(
    "the number of a step", r"(?i)[ \t]*(?:#+ *|\*\*)?(?:Step \d+|\d+[.)] )", yes="**Step 2", no="2.5 is"
)
_DECORATION = anywhere(
    "Markdown, a bullet, code or a drawing",
    r"(?s)\[asy\].{0,4000}?\[/asy\]|```.{0,4000}?```|(?<![\w)])\*\*|\*\*(?![\w(])(?! [\d(])|#+|`"
    r"|(?<=\w)\*\*(?= \()"
    r"|(?:^|(?<=\n))[ \t]*(?:[-*•]|\d{1,2}[.)]|\(?[a-f]\)(?! [-+*/=×]))(?=[ \t])"
    r"|(?:^|(?<=\n\n))>(?= )|(?:(?<=Step )|(?<=Case )|(?<=Part ))\d{1,2}\** [-–—](?= )",
    yes="so **2**",
    no="2**3",
)
_TABLE_ROW = anywhere("a row of a table", r"(?m)^\| [^\n]{1,400} \| *$", yes="| Pens | 2 * 3 = 6 |", no="|x| = |y|")


class Span(NamedTuple):
    start: int
    end: int
    content: str
    displayed: bool


def spans(text: str) -> Iterator[Span]:
    position = 0
    while opener := _OPENER.find(text, position):
        mark, position = opener[0], opener.end()
        if mark == "$":
            pair = _DOLLAR_PAIR.find(text, position)
            if pair and not _is_money(pair[1]):
                position = pair.end()
                yield Span(opener.start(), position, pair[1], False)
        elif mark not in ("\\\\", "\\$"):
            closer = _CLOSERS.get(mark) or mark.replace("begin", "end")
            if (end := text.find(closer, position, position + _LONGEST_SPAN)) >= 0:
                yield Span(opener.start(), end + len(closer), text[position:end], mark != "\\(")
                position = end + len(closer)


def _is_money(between: str) -> bool:
    """Whether two dollar signs are those of two prices."""
    return between.lstrip()[:1] in "0123456789." and bool(_PROSE.find(_TEXT.replace(between, "T")))


def undecorated(text: str) -> str:
    """The text with Markdown, bullets, code and drawings blanked out, so that positions are kept."""
    maths = list(spans(text))

    def blank(found: re.Match[str]) -> str:
        inside = any(span.start < found.start() < span.end for span in maths)
        return found[0] if inside else " " * len(found[0])

    if "| " in text:
        text = _TABLE_ROW.replace(text, lambda row: re.sub(r"(?<!\S)\|(?!\S)", ";", row[0]))
    return _DECORATION.replace(text, blank)


def split_steps(reply: str) -> list[str]:
    """Paragraphs, or numbered steps, or else lines. A formula is never cut, nor parted from what introduces it."""
    text = visible(reply).replace("\r\n", "\n").strip()
    steps, start = [], 0
    for found in _breaks(text):
        step = text[start : found.start()].strip()
        if not step.endswith(":") or _HEADING.find(text, found.end()):
            steps.append(step)
            start = found.end()
    return [step for step in (*steps, text[start:].strip()) if step]


def _breaks(text: str) -> list[re.Match[str]]:
    inside = {index for span in spans(text[:_LONGEST_READ]) for index in range(span.start, span.end)}
    breaks = [found for found in re.finditer(r"\n(?:[ \t]*\n)*", text) if found.start() not in inside]
    return [found for found in breaks if len(found[0]) > 1 or _HEADING.find(text, found.end())] or breaks

"""Splits a reply into steps, and finds the delimited mathematics in a step."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mathgate.grading.extract.bound import visible

_OPENER = re.compile(r"\\\\|\\\$|\\\[|\\\(|\$\$?|\\begin\{(?:align|aligned|equation|gather|eqnarray|multline)\*?\}")
_CLOSERS = {"\\[": "\\]", "\\(": "\\)", "$$": "$$"}
_LONGEST_SPAN = 4000
_LONGEST_READ = 100_000
_DOLLAR_PAIR = re.compile(r"((?:\\.|[^$\\\n]){1,600})\$(?!\d)")
_TEXT = re.compile(r"\\(?:text[a-z]*|mathrm|mbox|operatorname|begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+")
_PROSE = re.compile(
    r"(?<![A-Za-z])(?:[A-Za-z][a-z]{3,}|and|the|per|for|is|of|to|so|or)(?![A-Za-z])|[.:;] |[-+*/=x(]\s*$"
)
_HEADING = re.compile(r"[ \t]*(?:#+ *|\*\*)?(?:Step \d+|\d+[.)] )", re.IGNORECASE)
_DECORATION = re.compile(
    r"\[asy\].{0,4000}?\[/asy\]|```.{0,4000}?```|(?<![\w)])\*\*|\*\*(?![\w(])(?! [\d(])|#+|`"
    r"|(?:^|(?<=\n))[ \t]*(?:[-*•]|\d{1,2}[.)])(?=[ \t])",
    re.DOTALL,
)


class Span(NamedTuple):
    start: int
    end: int
    content: str
    displayed: bool


def spans(text: str) -> Iterator[Span]:
    position = 0
    while opener := _OPENER.search(text, position):
        mark, position = opener[0], opener.end()
        if mark == "$":
            pair = _DOLLAR_PAIR.match(text, position)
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
    return between.lstrip()[:1] in "0123456789." and bool(_PROSE.search(_TEXT.sub("T", between)))


def undecorated(text: str) -> str:
    """The text with Markdown, bullets, code and drawings blanked out, so that positions are kept."""
    maths = list(spans(text))

    def blank(found: re.Match[str]) -> str:
        inside = any(span.start < found.start() < span.end for span in maths)
        return found[0] if inside else " " * len(found[0])

    return _DECORATION.sub(blank, text)


def split_steps(reply: str) -> list[str]:
    """Paragraphs, or numbered steps, or else lines. A formula is never cut, nor parted from what introduces it."""
    text = visible(reply).replace("\r\n", "\n").strip()
    inside = {index for span in spans(text[:_LONGEST_READ]) for index in range(span.start, span.end)}
    breaks = [found for found in re.finditer(r"\n(?:[ \t]*\n)*", text) if found.start() not in inside]
    marked = [found for found in breaks if len(found[0]) > 1 or _HEADING.match(text, found.end())]
    steps, start = [], 0
    for found in marked or breaks:
        step = text[start : found.start()].strip()
        if not step.endswith(":") or _HEADING.match(text, found.end()):
            steps.append(step)
            start = found.end()
    return [step for step in (*steps, text[start:].strip()) if step]

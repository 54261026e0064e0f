"""Asks for the formal block, finds it in a reply, and cuts it where nothing is left open."""

import re
from collections.abc import Iterator

from mathgate.grading.extract.bound import visible
from mathgate.grading.text.rules import Rule, anywhere

INSTRUCTION = r"""Before you solve it, state the problem in LaTeX between <formal> and </formal>, with the problem's own
numbers and nothing worked out. Give either one expression, as in <formal>\frac{120}{3} + 4</formal>, or definitions,
equations and conditions, one a line, and then the quantity wanted:
<formal>
x + y = 10
x y = 21
x > y
find: x - y
</formal>
You may use integrals, sums, limits, matrices, recurrences, congruences, n \in \mathbb{Z}, "find: \min n",
"find: \max n" and the size of a set, as in |\{n \in \mathbb{Z} : 1 \le n \le 50, 4 \mid n\}|."""

_BLOCK = anywhere(
    "a formal block",
    r"(?s)<formal>((?:(?!<formal>).){0,3000}?)</formal>",
    yes="<formal>2 + 3</formal>",
    no="<formal>2 + 3",
)
_DRESS = anywhere(
    "delimiters, fences and layout",
    r"(?<!\\)\$|(?<!\\)\\[\[\]()]|```\w*|\\(?:begin|end)\{(?:align|aligned|gather|equation)\*?\}"
    r"|\\(?:left|right|middle|[bB]igg?[lr]?)(?![a-z])\.?|\\displaystyle|\\limits|(?<!\\)\\[,;! ]|\\q?quad",
    yes=r"\left(",
    no=r"\rightarrow",
)
_SYSTEM = anywhere(
    "equations in a brace", r"(?sm)^\s*\\begin\{cases\}(.*?)\\end\{cases\}", yes=r"\begin{cases}x\end{cases}", no="x"
)
_BRACKET = anywhere(
    "a bracket, or a command that may hide one",
    r"(?P<open>\\begin\b|\\\{|[(\[{])|(?P<close>\\end\b|\\\}|[)\]}])|\\\\",
    yes="(",
    no="x",
)
_LINE_END = anywhere("the end of a line", r"\n|;|\\\\", yes="x = 1; y = 2", no="x = 1, y = 2")


def without_block(reply: str) -> str:
    return _BLOCK.replace(reply, "")


def lines_of(reply: str) -> list[str]:
    """Only the first block counts: a later one may have been written with the answer in hand."""
    block = _BLOCK.find(visible(reply))
    text = _SYSTEM.replace(_DRESS.replace(block[1], " "), r"\1") if block else ""
    lines = (line if "\\begin" in line else line.replace("&", " ") for line in split(text, _LINE_END))
    return [bare for line in lines if (bare := re.sub(r"(?<!\.)\.$", "", line.strip(" \t\r\n,")))]


def depths(text: str) -> list[int]:
    """How many brackets are open at each character. A bracket stands outside itself."""
    found: list[int] = []
    depth = 0
    for bracket in _BRACKET.find_all(text):
        found += [depth] * (bracket.start() - len(found))
        depth -= bracket.lastgroup == "close"
        found += [depth] * len(bracket[0])
        depth += bracket.lastgroup == "open"
    return found + [depth] * (len(text) - len(found))


def outermost(text: str, rule: Rule) -> Iterator[re.Match[str]]:
    depth = depths(text)
    return (found for found in rule.find_all(text) if depth[found.start()] == 0)


def split(text: str, rule: Rule) -> list[str]:
    marks = list(outermost(text, rule))
    starts, ends = [0, *(mark.end() for mark in marks)], [*(mark.start() for mark in marks), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def group_end(text: str, start: int) -> int:
    """Just past the bracket that closes the one at `start`, or else the end of the text."""
    depth = 0
    for bracket in _BRACKET.find_all(text, start):
        depth += {"open": 1, "close": -1}.get(bracket.lastgroup or "", 0)
        if depth == 0:
            return bracket.end()
    return len(text)

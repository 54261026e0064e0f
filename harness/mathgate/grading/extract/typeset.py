"""What a box holds, as ordinary sentences, so that it can be read as prose is."""

import re

from mathgate.grading.text.chains import outer_matches, outer_split
from mathgate.grading.text.rules import Rewrite, anywhere, opening, rewritten
from mathgate.grading.text.units import is_unit_word
from mathgate.grading.text.words import is_word
from mathgate.maths.syntax.lexer import closing_brace

_SPACE = r"(?:\s|\\[,;:! ]|\\q?quad|~)"

# fmt: off
_LAYOUT = (
    Rewrite(
        "an environment that only sets lines",
        r"(?s)\\begin\{(align(?:ed)?\*?|gather(?:ed)?\*?|split|(?:array|tabular)(?=\}\s*\{[lcr]{1,3}\}.*(?:\\text|=)))\}"
        r"(?:\s*\{[lcr]+\}|\[[tb]\])?(.*?)\\end\{\1\}",
        lambda found: found[2] if "matrix}" in found[2] or "cases}" in found[2] else found[2].replace("&", " "),
        example=(r"\begin{aligned}x&=2\end{aligned}", "x =2"), no=r"\begin{array}{c}1\\2\end{array}", hint="\\begin",
    ),
)
# fmt: on
_BREAK = anywhere(
    "words, or the end of a line",
    r"(?P<words>\\(?:text(?:rm|bf|it|sf|normal)?|mbox|emph)\s*\{)|\\\\(?:\[\w+\])?|\\newline\b",
    yes=r"\text{so}",
    no=r"\sqrt{2}",
)
_ASIDE_OPENS = anywhere(
    "a bracket that opens a remark",
    rf"(?<=[\s,;])(?:\\left|\\[bB]igl?)?\({_SPACE}*(?=\\text)",
    yes=r"2 (\text{a})",
    no="f(x)",
)
_WIDE_COMMA = anywhere("a comma that parts two statements", r",\s*\\q?quad(?=.*=)", yes=r"a = 1,\quad b = 2", no="1, 2")
_LEADING = opening("what stands before a formula", rf"(?:{_SPACE}|[,;:=)]|\.(?![0-9]))+", yes=r"\ = 2", no=".5")
_TRAILING = anywhere("what stands after a formula", rf"(?:{_SPACE}|[,;:=(]|(?<!\.)\.(?!\.))+$", yes=r"2,\ ", no="2...")


def without_layout(content: str) -> str:
    return rewritten(content, _LAYOUT).strip()


def as_prose(content: str) -> str:
    """Words come out of their \\text{}, and each stretch of mathematics goes between \\( and \\)."""
    content, asides = _with_asides_open(content)
    pieces, position = [], 0
    for found in outer_matches(content, _BREAK):
        end = closing_brace(content, found.end()) if found["words"] else found.end() - 1
        if found.start() < position or end is None or _belongs_to_formula(content, found, end):
            continue
        pieces += [
            _delimited(content[position : found.start()]),
            content[found.end() : end] if found["words"] else "\n",
        ]
        position = end + 1
    text = " ".join([*pieces, _delimited(content[position:])]).translate(asides)
    return re.sub(r" +(?=[,.;:)]|\n)|(?<=[(\n]) +", "", re.sub(" +", " ", text.replace("\\ ", " "))).strip()


def _with_asides_open(content: str) -> tuple[str, dict[int, str]]:
    """A bracket around words is punctuation, so it is swapped for a mark that hides nothing from `outer_matches`."""
    found = _ASIDE_OPENS.find(content)
    closer = re.search(r"(?:\\right|\\[bB]igr?)?\)(?=[\s.]*$)", content)
    if not found or not closer or closer.start() < found.end():
        return content, {}
    inside = content[found.end() : closer.start()]
    return f"{content[: found.start()]}\\text{{\x01}}{inside}\\text{{\x02}}", {1: "(", 2: ")"}


def _belongs_to_formula(content: str, found: re.Match[str], end: int) -> bool:
    """A subscript in words, or a unit with a power, is no part of a sentence."""
    if not found["words"]:
        return False
    is_unit = is_unit_word(content[found.end() : end].strip(" ~").rpartition("/")[2])
    return content.endswith(("_", "^"), 0, found.start()) or (is_unit and content.startswith("^", end + 1))


def _delimited(mathematics: str) -> str:
    if _is_bare_prose(mathematics):
        return mathematics
    return ", ".join(map(_between_delimiters, outer_split(mathematics, _WIDE_COMMA)))


def _is_bare_prose(text: str) -> bool:
    """Some models write a whole paragraph in the box, with no \\text{} at all."""
    outside_braces = re.sub(r"\\[A-Za-z]+|\{[^{}]*\}", "", text)
    return any(map(is_word, re.findall(r"\b(?:[A-Za-z][a-z]{3,}|is|so|the)\b", outside_braces)))


def _between_delimiters(text: str) -> str:
    leading = _LEADING.find(text)
    start = leading.end() if leading else 0
    trailing = _TRAILING.find(text, max(start, len(text) - 40))
    end = trailing.start() if trailing else len(text)
    before, after = (re.sub(_SPACE, " ", edge) for edge in (text[:start], text[end:]))
    return f"{before}\\({text[start:end]}\\){after}" if start < end else before + after

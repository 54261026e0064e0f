"""LaTeX as text: where it stands in a sentence, and what is left without its dress."""

import re
from functools import lru_cache

from mathgate.grading.text.rules import anywhere, opening
from mathgate.grading.text.units import is_unit_word
from mathgate.maths.syntax.normalise import normalise

MASK = "\x00"
_LONGEST_COMPARED = 20_000

_FORMULA = anywhere(
    "mathematics or a command inside prose",
    r"(?s)\$\$.{1,4000}?\$\$|\\\[.{1,4000}?\\\]|\\\(.{1,2000}?\\\)|\\begin\{([a-zA-Z*]{1,12})\}.{1,4000}?\\end\{\1\}"
    r"|\\(?:text[a-z]{0,6}|math[a-z]{2,4}|operatorname|mbox)\s*\{[^{}]{0,200}\}|\\[A-Za-z]+|\\[$,;! %]|</?su[pb]>"
    r"|\$(?P<inline>(?:[^$\n\\]|\\.){1,2000})\$(?![0-9])|_\{[A-Za-z ]{1,20}\}|_[A-Za-z]{2,12}",
    yes=r"so \(x = 2\) holds",
    no="from $5 to $7",
)
_BETWEEN_PRICES = opening(
    "what stands between the dollar signs of two prices",
    r"[0-9.,]+[^\\^_={}]*?(?:\b[A-Za-z]{3,}\b|\s(?:or|to|is)\s|[\s(+*/-]$)",
    yes="5 each and ",
    no="5x + 1",
)
_OPENER = opening("the delimiter before a formula", r"\$\$?|\\[(\[]", yes="$x$", no=r"\text{a}")
_FACE = anywhere(
    "text set in another face",
    r"\\(?:text(?:rm|bf|it|sf|tt|normal)?|mbox|math(?:rm|bf|it|sf)|operatorname|boxed|fbox)\s*\{([^{}]*)\}",
    yes=r"\textbf{yes}",
    no=r"\sqrt{2}",
)
_SPACING = anywhere(
    "spacing and delimiters", r"\\[,;:! ]|\\q?quad|\\displaystyle|\\left|\\right|\\[()\[\]]|~|\$", yes=r"1\,2", no="1 2"
)
_VALUE_END = anywhere("the end of a value", r"(?:[0-9}]|\\pi)(?:\\?[ ,;]|~)*$", yes=r"5\,", no="x = ")
_LAYOUT = anywhere(
    "what does not tell two formulas apart",
    r"\\(?:left|right|displaystyle|[,;! ])|[\s{}]|(?<=\\)[dt](?=frac|binom)",
    yes=r"\dfrac",
    no=r"\frac12",
)


@lru_cache(maxsize=32)  # each step looks at the same few texts
def masked(text: str) -> str:
    """The text with its LaTeX blanked out, so that rules for prose cannot match inside it. Positions are kept."""
    if "\\" not in text and "$" not in text and "<su" not in text and "_" not in text:
        return text
    pieces, position = [], 0
    while found := _FORMULA.find(text, position):
        if found["inline"] and _BETWEEN_PRICES.find(found["inline"]):
            pieces.append(text[position : found.start() + 1])
            position = found.start() + 1
        else:
            pieces += [text[position : found.start()], MASK * len(found[0])]
            position = found.end()
    return "".join(pieces) + text[position:]


def opener_at(text: str, position: int) -> str:
    """The delimiter that opened the formula which this position is inside, or nothing."""
    start = max(text.rfind("\n\n", 0, position), position - 200, 0)
    nearby, position = text[start : position + 2000], position - start
    mask = masked(nearby)
    if mask[position - 1 : position + 1] != MASK * 2:
        return ""
    opener = _OPENER.find(nearby, len(mask[:position].rstrip(MASK)))
    return opener[0] if opener else ""


def with_words_bare(text: str) -> str:
    """Words taken out of their \\text{}. A unit stays in it, or it would be taken for a product of variables."""

    def bare(found: re.Match[str]) -> str:
        names = re.findall("[A-Za-z]+", found[1])
        is_unit = bool(names) and names != ["in"] and "(" not in found[1] and all(map(is_unit_word, names))
        if is_unit and _VALUE_END.find_before(text, found.start(), 8):
            return found[0]
        return f" {found[1]} "

    return _FACE.replace(text, bare)


@lru_cache(maxsize=32)
def plain(text: str, keep_units: bool = False) -> str:
    """The words of the text, without LaTeX's or Markdown's dress."""
    if keep_units:
        text = with_words_bare(text)
    else:
        for _ in range(3):  # faces may be nested
            if "{" not in text or not _FACE.find(text):
                break
            text = _FACE.replace(text, r" \1 " if text.count("\\text") > 1 else r"\1")
    text = _SPACING.replace(text, " ").replace("**", "").replace("`", "")
    return " ".join(text.split()).strip(" .。*\"'")


def squeezed(text: str) -> str:
    """The text without spacing or braces, for finding one formula inside another."""
    return _LAYOUT.replace(text, "")


def same_text(first: str, second: str) -> bool:
    """Whether they are identical but for layout."""
    if first == second:
        return True
    return max(len(first), len(second)) <= _LONGEST_COMPARED and _without_layout(first) == _without_layout(second)


def _without_layout(text: str) -> str:
    text = _FACE.replace(normalise(text), r"\1")
    text = _SPACING.replace(text, " ").replace("dfrac", "frac").strip(" .\n")
    # A space between digits is kept: 1 1/2 is not 11/2.
    return re.sub(r"(?<![0-9]) | (?![0-9])", "", " ".join(text.split()))

"""The result of a calculation that is told rather than written as a formula: "5 boxes × 14 pens/box = 70 pens"."""

import re

from mathgate.grading.text.rules import whole
from mathgate.grading.text.units import is_unit_word
from mathgate.grading.text.words import is_word
from mathgate.maths.syntax.vocabulary import words

_AMOUNT = r"[(\s]*+[$€£]?[0-9][0-9,.]*+%?(?:[\s/]*+[A-Za-z]++[²³]?){0,4}[)\s]*+"
_SIGN = r"[-−+*×·÷/@]"
_NO_UNITS = words("or and not if for when but than mod minus plus times over squared cubed pi")
# Where a word of the sentence ends the run of mathematics, what is left begins with a sign.
_WORKING = whole(
    "arithmetic on amounts, and its result",
    rf"(?=[^=]*{_SIGN}|.*{_SIGN}.*[=→>])(?:/[a-z]++\s*+|{_SIGN}?{_AMOUNT})(?:(?:{_SIGN}|=){_AMOUNT})*?"
    rf"(?:=|→|->)(?P<result>\s*+-?{_AMOUNT})",
    yes="5 boxes × 14 pens = 70 pens",
    no="5 boxes = 70 pens",
)


def result_of(text: str) -> str | None:
    """What follows the last equals sign or arrow, when all before it is arithmetic on numbers with their units."""
    if "=" not in text and "→" not in text and "->" not in text:
        return None
    text = text.replace("\\$", "$").strip()
    found = _WORKING.find(text)
    if not found:
        return None
    names = re.findall("[A-Za-z]+", text)
    may_be_algebra = bool(names) and all(len(name) == 1 for name in names)
    return found["result"] if all(map(_names_things, names)) and not may_be_algebra else None


def _names_things(word: str) -> bool:
    return is_unit_word(word) or (len(word) > 2 and is_word(word) and word not in _NO_UNITS)

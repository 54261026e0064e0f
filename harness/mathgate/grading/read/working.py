"""The result of a calculation that is told rather than written as a formula: "5 boxes × 14 pens/box = 70 pens"."""

import re
from contextlib import suppress

from mathgate.grading.text.patterns import regex
from mathgate.grading.text.units import is_unit_word
from mathgate.maths.syntax.vocabulary import FUNCTION_WORDS, words
from mathgate.maths.tree import Add, Mul, Node, Number
from mathgate.maths.values.exact import Undecidable, Undefined, Work
from mathgate.maths.values.identity import exact_value, variables

_AMOUNT = r"[(\s]*+[$€£]?[0-9][0-9,.]*+%?(?:[\s/]*+[A-Za-z]++[²³]?){0,4}[)\s]*+"
_SIGN = r"[-−+*×·÷/@]"
# Where a word of the sentence ends the run of mathematics, what is left begins with a sign.
_WORKING = regex(rf"(?:/[a-z]++\s*+|{_SIGN}?{_AMOUNT})(?:(?:{_SIGN}|=){_AMOUNT})*+")
_TIMES = regex(r"(?<=[0-9])x(?=[0-9])|(?<=[0-9a-z] )x(?= \$?[0-9])")
_RESULT = regex(rf"\s*+-?{_AMOUNT}")
_NO_UNITS = words("or and not if for when but than mod minus plus times over squared cubed pi")


def result_of(text: str) -> str | None:
    """What follows the last equals sign or arrow, when all before it is arithmetic on numbers with their units."""
    text = _TIMES.sub("×", text.replace("\\$", "$").strip())
    found = re.fullmatch(r"(.+?)(?:=|→|->)([^=→>]+)", text)
    if not found or not _WORKING.fullmatch(found[1]) or not _RESULT.fullmatch(found[2]):
        return None
    names = re.findall("[A-Za-z]+", text)
    may_be_algebra = bool(names) and all(len(name) == 1 for name in names)
    return found[2] if re.search(_SIGN, found[1]) and all(map(_names_things, names)) and not may_be_algebra else None


def explained_total(node: Node) -> Node | None:
    """70 from "70 (30 + 40)", where the bracket shows how it came about and is no factor."""
    match node:
        case Mul((Number() as total, Add() | Mul() as parts)) if not variables(parts):
            with suppress(Undecidable, Undefined):
                return total if exact_value(parts, Work()) == total.value else None
    return None


def _names_things(word: str) -> bool:
    return is_unit_word(word) or (len(word) > 2 and word not in _NO_UNITS and word not in FUNCTION_WORDS)

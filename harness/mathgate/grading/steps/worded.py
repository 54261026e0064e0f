"""Arithmetic with words among its numbers, as in "40 rolls - 16 that were eaten = 24 left"."""

import re
from collections.abc import Iterator

from mathgate.grading.steps.chains import Notation, Side, read_side
from mathgate.grading.steps.dependence import float_of
from mathgate.grading.steps.values import literal
from mathgate.grading.text.rules import anywhere
from mathgate.grading.text.units import is_unit_word

_WORDS = anywhere(
    "words in a formula, with any slash before them",
    r"(?:/\s*)?\\(?:text[a-z]*|mbox|mathrm)\s*\{(?P<said>[^{}]*)\}|(?<=\d) ?(?P<unit>[a-z]{2,3})\b",
    yes=r"5/\text{hour}",
    no="5x",
)
_LAST_NUMBER = anywhere("a number that ends some words", r"[\d.,]*\d\s*$", yes="pay is 18", no="18 pens")
_TIME = anywhere("a time of day", r"\b(\d{1,2}):([0-5]\d)\b", yes="11:30", no="3:4")
_LONGEST = 300
_MOST_STARTS = 4


def true_without_words(left: Side, right: Side) -> tuple[Side, Side] | None:
    """The sides as bare numbers, if they are then equal. If they are not, the words may be why, so nothing follows."""
    if len(left.text) + len(right.text) > _LONGEST or not re.search(r"\d", left.text):
        return None
    result = read_side(_bare(right.text), Notation())
    if not result.tree or (said := float_of(result.tree)) is None:
        return None
    for text in _endings(_bare(left.text)):
        side = read_side(text, Notation())
        found = float_of(side.tree) if side.tree and not literal(side.tree) else None
        if found is not None and abs(found - said) <= 1e-9 * abs(said):
            return side, result
    return None


def _bare(text: str) -> str:
    def left_out(found: re.Match[str]) -> str:
        if found["unit"]:
            return " " if is_unit_word(found["unit"]) else found[0]
        number = _LAST_NUMBER.find(found["said"])
        return f" ; {number[0]} " if number else " "

    return _TIME.replace(_WORDS.replace(text, left_out), r"(\1 + \2/60)")


def _endings(text: str) -> Iterator[str]:
    """A sentence may run into its calculation, which then starts after the last words that hold a number."""
    pieces = text.split(";")
    for start in range(max(len(pieces) - _MOST_STARTS, 0), len(pieces)):
        yield " ".join(pieces[start:]).lstrip(" +*/")

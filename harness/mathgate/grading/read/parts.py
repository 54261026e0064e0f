"""Answers whose parts are named in words, as in "Maximum: 5, minimum: -3"."""

import re

from mathgate.grading.read.formula import read_or_none
from mathgate.grading.text.latex import plain
from mathgate.grading.text.rules import anywhere, opening
from mathgate.maths.syntax.vocabulary import words
from mathgate.maths.tree import Node

Parts = dict[frozenset[str], Node]
"""Each value, by the stems of the words that tell its name from the others."""

_EMPTY_WORDS = words("the a an of is are its value values")
_SAME_WORDS = dict.fromkeys(words("largest greatest highest"), "max")
_SAME_WORDS |= dict.fromkeys(words("smallest least lowest"), "min")
_BETWEEN = anywhere(
    "the break before a named part",
    r"(?:[,;.] (?:and )?| and )(?=[A-Za-z][A-Za-z' -]{2,40}(?:[:=]|\b(?:is|are)\b))",
    yes="5, minimum: 2",
    no="5, y = 2",
)
_NAME = opening("a part's name", r"[A-Za-z][A-Za-z' -]{2,60}?\s?(?:[:=]|\b(?:is|are)\b)", yes="Area: 5", no="A = 5")


def read_parts(text: str) -> Parts:
    """Empty unless there are several parts and each has a name of its own."""
    pieces = _BETWEEN.split(plain(text.replace("\n", ", "), keep_units=True)) if len(text) <= 400 else []
    named = [part for piece in pieces if len(pieces) > 1 and (part := _named(piece))]
    if not named or len(named) < len(pieces):
        return {}
    shared = frozenset.intersection(*(stems for stems, _ in named))
    values = {stems - shared: value for stems, value in named}
    return values if len(values) == len(named) else {}


def _named(piece: str) -> tuple[frozenset[str], Node] | None:
    name = _NAME.find(piece)
    value = read_or_none(piece[name.end() :]) if name else None
    if not name or not value:
        return None
    spoken = set(re.findall("[a-z]+", name[0].lower())) - _EMPTY_WORDS
    return frozenset(_SAME_WORDS.get(word, word[:3]) for word in spoken), value

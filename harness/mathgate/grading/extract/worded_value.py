"""A value that is marked as the answer together with words, which the parser cannot read."""

import re

from mathgate.grading.extract.asked import is_counted
from mathgate.grading.extract.closing import NUMERAL, is_given
from mathgate.grading.text.patterns import regex
from mathgate.grading.text.prose import has_prose, is_premise, mentions
from mathgate.grading.text.units import QUALIFIERS
from mathgate.maths.syntax.vocabulary import words

_CHANGES_VALUE = (QUALIFIERS - words("is are was over")) | words(
    "times plus minus or when for otherwise twice more less"
)
_NAMED = regex(r"|[A-Za-z ]+(?: =| is|:|creasing on) ")
_SIDE_NOTE = regex(r"|(?: [a-z]+){0,3}, with \\?\$? ?[0-9]+ [a-z ]*left(?: over)?|,? at [a-z] ?= ?\S+")


def only_value(text: str, question: str) -> str | None:
    """The one new value of an answer in words, such as "A 12-sided polygon has 54 diagonals"."""
    if len(text) > 300 or not has_prose(text) or _CHANGES_VALUE.intersection(re.findall("[a-z]+", text.lower())):
        return None
    values, given = mentions(text), set(NUMERAL.findall(question))
    if len(values) > 1:
        values = [one for one in values if not is_premise(one) and not is_given(one, given)]
    if len(values) != 1 or values[0].denied or re.search(r"\([^()]*[a-z]{2} ", text):
        return None
    value = values[0]
    is_named = _NAMED.fullmatch(text, 0, value.start) and not value.text.startswith(("+", "- "))
    is_whole = is_named and _SIDE_NOTE.fullmatch(text, value.end)
    return value.text if is_whole or is_counted(value, text, question) else None

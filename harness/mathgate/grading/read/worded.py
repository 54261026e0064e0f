"""A value that is marked as the answer together with words, which the parser cannot read."""

import re

from mathgate.grading.extract.pick import is_counted
from mathgate.grading.question import Question
from mathgate.grading.text.mentions import NUMERAL, Mention, mentions
from mathgate.grading.text.rules import whole
from mathgate.grading.text.units import QUALIFIERS
from mathgate.grading.text.words import has_prose
from mathgate.maths.syntax.vocabulary import words

_CHANGES_VALUE = (QUALIFIERS - words("is are was over")) | words(
    "times plus minus or when for otherwise twice more less"
)
_NAMED = whole("words that name a value", r"|[A-Za-z ]+(?: =| is|:|creasing on) ", yes="The area is ", no="Half of ")
_SIDE_NOTE = whole(
    "a note that leaves the value as it is",
    r"|(?: [a-z]+){0,3}, with \\?\$? ?[0-9]+ [a-z ]*left(?: over)?|,? at [a-z] ?= ?\S+",
    yes=" at x = 2",
    no=" and so on",
)


def only_value(text: str, question: Question) -> str | None:
    """The one new value of an answer in words, such as "A 12-sided polygon has 54 diagonals"."""
    if len(text) > 300 or not has_prose(text) or _CHANGES_VALUE.intersection(re.findall("[a-z]+", text.lower())):
        return None
    value = _new_value(text, question)
    if value is None or re.search(r"\([^()]*[a-z]{2} ", text):
        return None
    is_named = _NAMED.find(text, 0, value.start) and not value.text.startswith(("+", "- "))
    return value.text if (is_named and _SIDE_NOTE.find(text, value.end)) or is_counted(value, text, question) else None


def _new_value(text: str, question: Question) -> Mention | None:
    values, given = mentions(text), set(NUMERAL.compiled.findall(question.text))
    if len(values) > 1:
        values = [one for one in values if not one.is_premise and not given.issuperset(one.numerals)]
    return values[0] if len(values) == 1 and not values[0].denied else None

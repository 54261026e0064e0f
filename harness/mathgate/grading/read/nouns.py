"""Things that are counted, but whose names the parser takes for mathematics: 6 pigs is not 6 times pi, g and s."""

import re

from mathgate.grading.text.patterns import regex
from mathgate.grading.text.spoken import WORD_VALUES
from mathgate.grading.text.units import PARTS, QUALIFIERS, SCALES, is_unit_word
from mathgate.maths.syntax.vocabulary import NAMES

_NOUN = r"(?P<noun>[A-Za-z][A-Za-z'’&-]{1,30})(?P<rest>(?: [a-z]{2,20}){0,3})"
_COUNT = regex(
    rf"(?P<amount>(?:.*[=≈] ?)?-?(?:[0-9][0-9,./]*|\\d?frac\{{[0-9]+\}}\{{[0-9]+\}}))"
    rf"(?:(?:\\?[ ,]|~)++|(?:\\?[ ,]|~)*+(?P<upright>\\text\{{ ?)){_NOUN}(?(upright)\}})"
)
_ABBREVIATION = regex(r"[A-Z&]{2,5}'?s|[A-Z]&[A-Z]|(?i:[kmgt]b(?:ps)?|[wrb]pm|mpg|psi|sq(?:ft|m))")
_SYLLABLE = (
    r"(?:[b-df-hj-np-tvwz]|[bcfgpsv]l|[bcdfgpt]r|[cstw]h|s[cmnptw]|str)?[aeiou]{1,2}"
    r"(?:[b-gk-np-tz]|([bdfglnrstz])\1|ck|n[cdgkt]|r[bdkmnt]|l[dkmt]|mp|s[hkt]|t?ch)?"
)
_NUMERICAL = {*QUALIFIERS, *PARTS, *SCALES, *WORD_VALUES}
_ENGLISH = regex(rf"(?:{_SYLLABLE}){{1,4}}s?")
_FUNCTION_OF_LETTER = regex(r"(?:pi|sin|cos|tan|cot|sec|log|exp)[a-jl-rt-z]|a(?:b[cd]?|c)|.{1,2}")


def with_noun_marked(text: str, is_gold: bool) -> str | None:
    """A number and what it counts, with the noun in \\text{}. A gold's must be beyond doubt: a plural, or a unit."""
    found = _COUNT.fullmatch(text)
    if not found:
        return None
    noun = found["noun"].replace("’", "'")
    head = noun.rpartition("-")[2].replace("'", "").lower()
    if {noun, head, head.removesuffix("s")} & _NUMERICAL or {noun, head} & NAMES:
        return None
    is_english = _ENGLISH.fullmatch(head) and not _FUNCTION_OF_LETTER.fullmatch(head) and not noun.isupper()
    is_unit = len(head) > 2 and is_unit_word(head)
    if _ABBREVIATION.fullmatch(noun) or is_unit or (is_english and (head.endswith("s") or not is_gold)):
        return f"{found['amount']} \\text{{ {re.sub('[^A-Za-z]', '', noun)}{found['rest']}}}"
    return None

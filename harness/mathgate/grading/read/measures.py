"""Units and nouns that the parser takes for mathematics: 6 pigs is not 6 times pi, g and s."""

import re

from mathgate.grading.question import Question
from mathgate.grading.text.rules import anywhere, whole
from mathgate.grading.text.spoken import WORD_VALUES
from mathgate.grading.text.units import PARTS, QUALIFIERS, SCALES, is_unit_word, lookup
from mathgate.grading.text.words import is_word
from mathgate.maths.syntax.vocabulary import NAMES
from mathgate.maths.tree import Node, Quantity, walk
from mathgate.maths.values.identity import variables

_NUMERICAL = {*QUALIFIERS, *PARTS, *SCALES, *WORD_VALUES}
_COUNT = whole(
    "a number and what it counts",
    r"(?P<amount>(?:.*[=≈] ?)?-?(?:[0-9][0-9,./]*|\\d?frac\{[0-9]+\}\{[0-9]+\}))"
    r"(?:(?:\\?[ ,]|~)++|(?:\\?[ ,]|~)*+(?P<upright>\\text\{ ?))"
    r"(?P<noun>[A-Za-z][A-Za-z'’&-]{1,30})(?P<rest>(?: [a-z]{2,20}){0,3})(?(upright)\})",
    yes="6 pigs",
    no="6pigs",
)
_ABBREVIATION = whole(
    "an abbreviation of things",
    r"[A-Z&]{2,5}'?s|[A-Z]&[A-Z]|(?i:[kmgt]b(?:ps)?|[wrb]pm|mpg|psi|sq(?:ft|m))",
    yes="DVDs",
    no="AB",
)
_ALSO_A_FORMULA = whole(
    "a word that is also a function of a letter",
    r"(?:pi|sin|cos|tan|cot|sec|log|exp)[a-jl-rt-z]",
    yes="cost",
    no="pies",
)
_BARE_UNIT = anywhere(
    "letters after a value that may be its unit",
    r"(?<=[0-9})π⁰¹²³⁴-⁹])(?P<gap>(?:\s|\\[,; ]|~|\$){0,4})(?P<unit>(?P<first>[A-Za-z]{1,4})(?:\^\{?-?[123]\}?|[²³])?"
    r"(?:\s?/\s?[A-Za-z]{1,4}(?:\^\{?[23]\}?|[²³])?)?)(?=[\s$]*(?:$|,|\.$|and\b|or\b))",
    yes="5 m/s",
    no="5m + 1",
)
_GREEK_UNIT = anywhere(
    "a unit with a Greek letter", r"(?<=[0-9 ,;])(?:((?:[μµ]|\\mu )m)|Ω|\\Omega)(?=[\s$]*$)", yes="5 Ω", no="Ω"
)


def with_noun_marked(text: str, is_gold: bool) -> str | None:
    """A number and what it counts, with the noun in \\text{}."""
    found = _COUNT.find(text)
    if not found or not _is_noun(found["noun"].replace("’", "'"), is_gold):
        return None
    return f"{found['amount']} \\text{{ {re.sub('[^A-Za-z]', '', found['noun'])}{found['rest']}}}"


def _is_noun(noun: str, is_gold: bool) -> bool:
    """A gold's must be beyond doubt: a plural, or a unit."""
    head = noun.rpartition("-")[2].replace("'", "").lower()
    if {noun, head, head.removesuffix("s")} & _NUMERICAL | {noun, head} & NAMES:
        return False
    if _ABBREVIATION.find(noun) or (len(head) > 2 and is_unit_word(head)):
        return True
    if len(head) < 3 or noun.isupper() or _ALSO_A_FORMULA.find(head):
        return False
    return is_word(head) and (head.endswith("s") or not is_gold)


def with_units_marked(text: str, other: Node, question: Question, is_gold: bool) -> str:
    """5 cm as 5 \\text{cm}, unless the letters may be variables."""

    def marked(found: re.Match[str]) -> str:
        if not all(map(is_unit_word, re.findall("[A-Za-z]+", found["unit"]))):
            return found[0]
        is_one_letter = len(found["first"]) == 1 and "/" not in found["unit"]
        if is_one_letter and not _letter_is_unit(found, other, question, is_gold):
            return found[0]
        return " \\text{ " + found["unit"] + "}"

    if (not text.isascii() or "\\mu" in text or "\\Omega" in text) and not {"mu", "Omega"} & variables(other):
        text = _GREEK_UNIT.replace(text, lambda found: "\\text{ mum}" if found[1] else "\\text{ ohm}")
    return _BARE_UNIT.replace(text, marked)


def _letter_is_unit(found: re.Match[str], other: Node, question: Question, is_gold: bool) -> bool:
    letter = found["first"]
    if letter in variables(other) or question.has_variable(letter):
        return False
    is_in_formula = is_gold and found.string.endswith("$")
    if (found["gap"] and not is_in_formula) or any(type(part) is Quantity for part in walk(other)):
        return True
    return lookup(letter) in map(lookup, re.findall(r"[a-z]{4,}|(?<=[0-9] )[a-z]{1,2}\b", question.lowered))

"""Which of the values at the close of a reply is the one that it asserts."""

import re
from typing import NamedTuple

from mathgate.grading.extract.asked import asked_for
from mathgate.grading.text.patterns import regex
from mathgate.grading.text.prose import CONDITION, COPULA, Mention, compares, is_premise

_ADJUNCT = regex(
    r"(?<!results)(?<!resulting)(?<!result) "
    r"(?:in|within|during|per|every|among|for(?= the| all)|than|out of|of(?= th| all| his| her)"
    r"|(?:after|before|by|while|without) [a-z]+ing)(?: the| those| all| his| her| their)? $"
)
_NEED = regex(r"\b(?:needs?|needed|must|takes?|took|requires?|ha(?:s|ve) to)\b")
_PURPOSE = regex(r" to (?!get |give |find |obtain |the |an? |his |her |their )[a-z]{2,}(?: [a-z]+){0,4} $")
_ASKS_TO_COMPARE = regex(
    r"\b(?:[Hh]ow (?:many|much)(?: \w+)? (?:more|less|[a-z]{3,}er)|[Bb]y (?:how|what)"
    r"|difference|(?:in|de)crease)\b[^.]*\W*$"
)
KNOWN = regex(r"\b(?:[Tt]he|[Hh]is|[Hh]er|[Tt]heir|[Tt]h[eo]se) $")
_TOTAL = regex(r"(?: [a-z]+){0,2} (?:overall|in total|in all|altogether)[.!*]*")
NUMERAL = regex(r"[0-9]+(?:[.,][0-9]+)*")
_RESULTING = regex(
    r"\b(?:(?:for|giving|making|yielding|resulting in) a (?:grand )?total of|leaving(?: \w+)? with) \**$"
)
_ROUGHLY = regex(r", which is (?:about|approximately|roughly) $")
OPENING_CLAUSE = regex(
    r"(?:(?:So|Thus|Therefore),? )?(?:[Ww]hen|[Aa]t|[Aa]fter|[Ss]ince|[Ii]f|With|[A-Z][a-z]+ing) [^,]+, "
    r"(?=(?:the|it|s?he|they|each|[A-Z][a-z]+) )|Out of [^,]+, "
)
_CONCLUDES = regex(r"\b(?:[Ss]o|[Tt]hus|[Tt]herefore|[Hh]ence)\b")
_OWN_ANSWER = regex(
    r", (?=(?:the|there) [^,0-9$\\]{0,40}?\b(?:is|are) (?:no|none|empty|half|twice|double|two|three|four|five|six|seven"
    r"|eight|nine|ten|eleven|twelve|[a-z]{3,5}(?:teen|ty))\b[^0-9$\\]*$)"
)


class Pick(NamedTuple):
    value: Mention
    rivals: tuple[str, ...] = ()
    """The other new values of the sentence, when neither its form nor the question rules them out."""
    is_tied: bool = False
    """Whether nothing but its place put it ahead of one of them."""


def likeliest(values: list[Mention], question: str | None, sentence: str) -> Pick | None:
    """Of the values in a closing sentence, the one that it asserts."""
    values = [value for value in values if not value.denied]
    if len(values) < 2:
        return Pick(values[0]) if values else None
    numeric = [value for value in values if len(value.text.strip("$\\() ")) > 1 or NUMERAL.search(value.text)] or values
    given = set(NUMERAL.findall(question or ""))
    # "The 2 trains" were known already.
    numeric = [one for one in numeric if not (KNOWN.search(one.before[-16:]) and is_given(one, given))] or numeric
    numeric = numeric[1:] if len(numeric) > 1 and _is_known_subject(numeric[0], sentence) else numeric
    if lead := OPENING_CLAUSE.match(sentence[:400]):
        numeric = [value for value in numeric if value.start >= lead.end()] or numeric
    results = [value for value in numeric if not is_premise(value)] or numeric
    if len(results) > 1 and results[1].before.endswith(": ") and _adds_up(results):
        return Pick(results[0])  # a total, and then its parts
    asserted = _main_clause(results, sentence, question, given)
    new = [value for value in numeric if not is_given(value, given) and (value in asserted or value not in results)]
    results, bold = asserted, [value for value in values if value.bold]
    bold = [value for value in bold if not is_premise(value)] or bold
    totals = [value for value in results if _is_total(value, sentence) and not is_given(value, given)]
    for certain in (bold, totals, asked_for(bold or new, values, sentence, question)):
        if len(certain) == 1:
            return Pick(certain[0])
    stated = [value for value in results if COPULA.search(value.before[-40:]) or "=" in value.text]
    chosen = bold or totals or stated or [value for value in results if value in new] or results
    chosen = [value for value in chosen if not _ADJUNCT.search(value.before[-24:])] or chosen
    pick = chosen[-1]
    if not question or "=" in sentence[max(pick.start - 4, 0) : pick.end]:
        return Pick(pick)
    drawn = max((found.end() for found in _CONCLUDES.finditer(sentence, 0, pick.start)), default=0)
    rivals = [one for one in new if one.start >= drawn and NUMERAL.findall(one.text) != NUMERAL.findall(pick.text)]
    return Pick(pick, tuple(value.text for value in rivals), any(value in chosen for value in rivals))


def is_given(value: Mention, given: set[str]) -> bool:
    """Whether all its numerals are among those of the question."""
    return given.issuperset(NUMERAL.findall(value.text))


def _main_clause(values: list[Mention], sentence: str, question: str | None, given: set[str]) -> list[Mention]:
    """Without a closing comparison, or a purpose as in "it takes 15 hours to clean 45 rooms"."""
    for index, value in enumerate(values[1:], 1):
        if _ROUGHLY.search(value.before[-40:]) and not is_given(values[index - 1], given):
            return values[:index]
        if compares(value.before, sentence[value.end :]):
            return [value] if _ASKS_TO_COMPARE.search((question or "")[-300:]) else values[:index]
        is_needed = _NEED.search(sentence, 0, values[index - 1].start) and not is_given(values[index - 1], given)
        is_last_clause = not re.search(r"[,:;=]|\b(?:is|are|so|then)\b", sentence[value.start :])
        if is_needed and is_last_clause and _PURPOSE.search(value.before[-60:]):
            return values[:index]
    return values


def _is_known_subject(value: Mention, sentence: str) -> bool:
    return bool(KNOWN.search(value.before[-16:]) and re.match(r" [a-z]{3,}s (?:of|in|can)\b", sentence[value.end :]))


def _adds_up(values: list[Mention]) -> bool:
    total, *parts = (number for value in values for number in NUMERAL.findall(value.text) or ["0"])
    return all(part.isdigit() and len(part) < 20 for part in parts) and total == str(sum(map(int, parts)))


def _is_total(value: Mention, sentence: str) -> bool:
    """Whether the sentence closes by summing up with it, as in "3 for the first and 12 overall"."""
    if _RESULTING.search(value.before[-40:]) and not NUMERAL.search(sentence, value.end):
        return True
    return bool(_TOTAL.fullmatch(sentence, value.end)) and not _ADJUNCT.search(value.before[-24:])


def without_condition(sentence: str) -> str:
    """The main clause of "Since each side is 5, the perimeter is twenty", whose only numeral is not its answer."""
    main = _OWN_ANSWER.search(sentence[:400]) if CONDITION.match(sentence) else None
    return sentence[main.end() :] if main else sentence

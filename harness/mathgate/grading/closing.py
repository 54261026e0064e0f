"""Which of the values at the close of a reply is the one that it asserts."""

import re
from collections.abc import Callable

from mathgate.grading.patterns import regex
from mathgate.grading.prose import CONDITION, COPULA, Mention, compares, is_premise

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
_ASKED = regex(r"[Hh]ow many ([a-z]+)(?: [^.?]*)?\?[^?]*$")
_SIDE_BY_SIDE = regex(r"\** [a-z]+\**,? and \**")
_LABELLED = regex(r"[-*• ]*+([A-Za-z]++(?: [A-Za-z]++){0,2})\**:[^:=A-Za-z]*[0-9][^:=]{0,20}")
_OUTCOMES = regex(r"total|sum|left|remain|answer|result|differ|final|net|overall|change")
_OWN_ANSWER = regex(
    r", (?=(?:the|there) [^,0-9$\\]{0,40}?\b(?:is|are) (?:no|none|empty|half|twice|double|two|three|four|five|six|seven"
    r"|eight|nine|ten|eleven|twelve|[a-z]{3,5}(?:teen|ty))\b[^0-9$\\]*$)"
)


def likeliest(values: list[Mention], question: str | None, sentence: str) -> Mention | None:
    """Of the values in a closing sentence, the one that it asserts."""
    values = [value for value in values if not value.denied]
    if len(values) < 2:
        return values[0] if values else None
    numeric = [value for value in values if len(value.text.strip("$\\() ")) > 1 or NUMERAL.search(value.text)] or values
    given = set(NUMERAL.findall(question or ""))

    def is_given(value: Mention) -> bool:
        return given.issuperset(NUMERAL.findall(value.text))

    # "The 2 trains" were known already.
    numeric = [one for one in numeric if not (KNOWN.search(one.before[-16:]) and is_given(one))] or numeric
    results = [value for value in numeric if not is_premise(value)] or numeric
    if len(results) > 1 and results[1].before.endswith(": ") and _adds_up(results):
        return results[0]  # a total, and then its parts
    results = _main_clause(results, sentence, question, is_given)
    for chosen in (
        [value for value in values if value.bold],
        [value for value in results if _is_total(value, sentence) and not is_given(value)],
        _asked_for(results, sentence, question),
        [value for value in results if COPULA.search(value.before[-40:]) or "=" in value.text],
        [value for value in results if not is_given(value)],
        results,
    ):
        if chosen:
            return ([value for value in chosen if not _ADJUNCT.search(value.before[-24:])] or chosen)[-1]
    return None


def _main_clause(
    values: list[Mention], sentence: str, question: str | None, is_given: Callable[[Mention], bool]
) -> list[Mention]:
    """Without a closing comparison, or a purpose as in "it takes 15 hours to clean 45 rooms"."""
    for index, value in enumerate(values[1:], 1):
        if compares(value.before, sentence[value.end :]):
            return [value] if _ASKS_TO_COMPARE.search((question or "")[-300:]) else values[:index]
        is_needed = _NEED.search(sentence, 0, values[index - 1].start) and not is_given(values[index - 1])
        is_last_clause = not re.search(r"[,:;=]|\b(?:is|are|so|then)\b", sentence[value.start :])
        if is_needed and is_last_clause and _PURPOSE.search(value.before[-60:]):
            return values[:index]
    return values


def _adds_up(values: list[Mention]) -> bool:
    total, *parts = (number for value in values for number in NUMERAL.findall(value.text) or ["0"])
    return all(part.isdigit() and len(part) < 20 for part in parts) and total == str(sum(map(int, parts)))


def _is_total(value: Mention, sentence: str) -> bool:
    """Whether the sentence closes by summing up with it, as in "3 for the first and 12 overall"."""
    if _RESULTING.search(value.before[-40:]) and not NUMERAL.search(sentence, value.end):
        return True
    return bool(_TOTAL.fullmatch(sentence, value.end)) and not _ADJUNCT.search(value.before[-24:])


def _asked_for(values: list[Mention], sentence: str, question: str | None) -> list[Mention]:
    """Of a closing "21 boys and 35 girls", the one whose noun the question asks to count."""
    asked = _ASKED.search((question or "")[-300:])
    if not asked or len(values) < 2 or not _SIDE_BY_SIDE.fullmatch(values[-1].before):
        return []
    return [value for value in values[-2:] if re.match(rf"\** {asked[1]}\b", sentence[value.end :])]


def line_asked_for(lines: list[str], question: str | None) -> str | None:
    """Of closing lines such as "Ann: 9" and "Tom: 12", an earlier one that the question's last sentence names."""
    if not question or not (last := _LABELLED.fullmatch(lines[-1])) or _OUTCOMES.search(last[1].lower()):
        return None
    *story, request = re.split(r"(?<=[.?])\s+", question[-2000:].strip().lower())
    told, asked, label = (set(re.findall("[a-z]+", text)) for text in (" ".join(story), request, last[1].lower()))
    if label <= asked or not label <= told | asked:
        return None
    named = []
    for line in reversed(lines[-6:-1]):
        if not (found := _LABELLED.fullmatch(line)):
            break
        words = found[1].lower().split()
        named += [line] if len(words) == len(label) and asked.issuperset(words) else []
    return named[0] if len(named) == 1 else None


def without_condition(sentence: str) -> str:
    """The main clause of "Since each side is 5, the perimeter is twenty", whose only numeral is not its answer."""
    main = _OWN_ANSWER.search(sentence[:400]) if CONDITION.match(sentence) else None
    return sentence[main.end() :] if main else sentence

"""Which of the values at the close of a reply is the one that it asserts."""

import re
from collections.abc import Callable

from mathgate.grading.patterns import regex
from mathgate.grading.prose import CONDITION, COPULA, Mention, compares, has_prose, is_premise, mentions
from mathgate.grading.units import QUALIFIERS
from mathgate.maths.vocabulary import words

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
CHECKING = regex(
    r"\W*(?:(?:To |Let['’]s |Let me |We can |As a )?(?:(?i:quick|sanity|double)[ -])?(?i:check|verif)|Note|Indeed"
    r"|Let me know|I hope|This (?:matches|agrees|checks)|For (?:example|instance)"
    r"|(?:where|for (?:any|all|some|every)) )"
)
"""How a sentence starts that comes after the answer."""
_GOES_ON = regex(
    r"(?i)\b(?:so|thus|therefore|hence|finally|then|next|now|step|totals?|leaves?|leaving|left|remain\w*|answer|but|however"
    r"|wait|actually|instead|final|altogether|more)\b"
)
_HEADING = regex(r"(?i)\W*(?:step|case|part|method|[0-9]+\. )|.*:\**$")
_CHANGES_VALUE = (QUALIFIERS - words("is are was over")) | words(
    "times plus minus or when for otherwise twice more less"
)
_NAMED = regex(r"|[A-Za-z ]+(?: =| is|:|creasing on) ")
_SIDE_NOTE = regex(r"|(?: [a-z]+){0,3}, with [0-9]+ [a-z ]*left(?: over)?|,? at [a-z] ?= ?\S+")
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
    numeric = numeric[1:] if len(numeric) > 1 and _is_known_subject(numeric[0], sentence) else numeric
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
        if _ROUGHLY.search(value.before[-40:]) and not is_given(values[index - 1]):
            return values[:index]
        if compares(value.before, sentence[value.end :]):
            return [value] if _ASKS_TO_COMPARE.search((question or "")[-300:]) else values[:index]
        is_needed = _NEED.search(sentence, 0, values[index - 1].start) and not is_given(values[index - 1])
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
        name = found[1].lower().split()
        named += [line] if len(name) == len(label) and asked.issuperset(name) else []
    return named[0] if len(named) == 1 else None


def without_condition(sentence: str) -> str:
    """The main clause of "Since each side is 5, the perimeter is twenty", whose only numeral is not its answer."""
    main = _OWN_ANSWER.search(sentence[:400]) if CONDITION.match(sentence) else None
    return sentence[main.end() :] if main else sentence


def before_afterthoughts(lines: list[str]) -> list[str]:
    """The sentences up to a result in bold or a heading such as "Check:", if those after it draw nothing new."""
    for index in range(len(lines) - 1, max(len(lines) - 7, -1), -1):
        line, later = lines[index], lines[index + 1 :]
        if index and CHECKING.match(line) and line.rstrip("*").endswith(":") and all("=" in one for one in later):
            return before_afterthoughts(lines[:index])
        if "**" in line and any(value.bold for value in mentions(line)):
            is_total = line.endswith(":") and all(map(_LABELLED.fullmatch, later)) and "total" in line
            remarks = [one for one in later if not CHECKING.match(one)]
            is_worked_on = any(_GOES_ON.search(one) or re.search(r"[0-9] ?[-+*/×÷] ?.*=", one) for one in remarks)
            if not is_worked_on and (is_total or (len(remarks) < 3 and not _HEADING.match(line))):
                return lines[: index + 1]
            break
    return lines


def only_value(text: str, question: str) -> str | None:
    """The one new value of an answer in words, such as "A 12-sided polygon has 54 diagonals"."""
    if len(text) > 300 or not has_prose(text) or _CHANGES_VALUE.intersection(re.findall("[a-z]+", text.lower())):
        return None
    values, given = mentions(text), set(NUMERAL.findall(question))
    if len(values) > 1:
        values = [one for one in values if not is_premise(one) and not given.issuperset(NUMERAL.findall(one.text))]
    if len(values) != 1 or values[0].denied or re.search(r"\([^()]*[a-z]{2} ", text):
        return None
    (value,), asked = values, _ASKED.search(question[-300:])
    is_counted = asked and re.match(rf"(?: [a-z]+)? {asked[1]}\b", text[value.end :])
    is_named = _NAMED.fullmatch(text, 0, value.start) and not value.text.startswith(("+", "- "))
    return value.text if is_counted or (is_named and _SIDE_NOTE.fullmatch(text, value.end)) else None

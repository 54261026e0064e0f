"""Which of several values the question asks for, by the words that stand beside each."""

import re

from mathgate.grading.text.patterns import regex
from mathgate.grading.text.prose import Mention
from mathgate.maths.syntax.vocabulary import words

LABELLED = regex(r"[-*• ]*+([A-Za-z]++(?: [A-Za-z]++){0,2})\**:[^:=A-Za-z]*[0-9][^:=]{0,20}")
_OUTCOMES = regex(r"total|sum|left|remain|answer|result|differ|final|net|overall|change")
_HOW_MANY = regex(r"[Hh]ow many (?:more |whole |full )?([a-z]{3,})(?: [^.?]*)?\?[^?]*$")
_CLAUSE_BREAK = regex(r",? (?:and|while|whereas) ")
_EMPTY_WORDS = words("the and are was were has have how many much what find each there does did that this its for will")


def is_counted(value: Mention, sentence: str, question: str) -> bool:
    """Whether the noun after it is the one that the question asks to count."""
    asked = _HOW_MANY.search(question[-300:])
    rest = re.sub(r"^\W*[0-9][0-9.,]*\**", "", sentence[value.start : value.end + 60])
    is_whole = value.before.lower().endswith(("of ", "of the ", "among ", "from "))
    return bool(asked and not is_whole and re.match(rf"(?: (?!and|per|of)[a-z]+)? {asked[1]}\b", rest))


def asked_for(candidates: list[Mention], values: list[Mention], sentence: str, question: str | None) -> list[Mention]:
    """Those that count what is asked, or of "Ann is 9 and Bo is 7" the one whose clause the question echoes."""
    if not question or len(candidates) < 2 or "=" in sentence:
        return []
    if len(counted := [value for value in candidates if is_counted(value, sentence, question)]) == 1:
        return counted
    first, second = values[-2:]
    split = _CLAUSE_BREAK.search(sentence, first.end, second.start)
    if not split or candidates != [first, second]:
        return []
    request = _words(_sentences(question)[-1])
    left, right = _words(sentence[first.start - len(first.before) : split.start()]), _words(sentence[split.end() :])
    return [value for value, own in ((first, left - right), (second, right - left)) if own & request]


def _sentences(question: str) -> list[str]:
    return re.split(r"(?<=[.?])\s+", question[-2000:].strip().lower())


def _words(text: str) -> set[str]:
    return set(re.findall("[a-z]{3,}", text.lower())) - _EMPTY_WORDS


def line_asked_for(lines: list[str], question: str | None) -> str | None:
    """Of closing lines such as "Ann: 9" and "Tom: 12", an earlier one that the question's last sentence names."""
    if not question or not (last := LABELLED.fullmatch(lines[-1])) or _OUTCOMES.search(last[1].lower()):
        return None
    *story, request = _sentences(question)
    told, asked, label = (set(re.findall("[a-z]+", text)) for text in (" ".join(story), request, last[1].lower()))
    if label <= asked or not label <= told | asked:
        return None
    named = []
    for line in reversed(lines[-6:-1]):
        if not (found := LABELLED.fullmatch(line)):
            break
        name = found[1].lower().split()
        named += [line] if len(name) == len(label) and asked.issuperset(name) else []
    return named[0] if len(named) == 1 else None

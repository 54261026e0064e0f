"""Answers that are a yes or a no."""

import re

from mathgate.grading.extract.extraction import Extraction
from mathgate.grading.question import Question
from mathgate.grading.read.reading import plain
from mathgate.grading.text.patterns import regex
from mathgate.grading.text.prose import sentences
from mathgate.grading.verdict import Finding, different, equal, unresolved
from mathgate.maths.syntax.vocabulary import words

_TRUTH = dict.fromkeys(words("yes true 是 对 正确 예 네 참"), True)
_TRUTH |= dict.fromkeys(words("no false 否 错 错误 不是 아니오 아니요 거짓"), False)
_TRUTH_WORD = "|".join(sorted(_TRUTH, key=lambda word: (-len(word), word)))
_OPENS_WITH_TRUTH = regex(
    rf"\W*(?:(?:so|thus|therefore|hence)\W+)?({_TRUTH_WORD})(?:的|입니다)?\s*(?:$|[,.!:;，。(—–-]|because|since)",
    re.IGNORECASE,
)
_ENDS_WITH_TRUTH = regex(
    r"(?:\bis|\bare|:|\bsay)(?: indeed| therefore| always)? (not )?(yes|no|true|false)\W*$", re.IGNORECASE
)
_ASKS_POSSIBILITY = (
    r"(?:^|[.,:] )(?:is it possible|can|could|do(?:es)? there exist|(?:is|are) there)\b(?:(?!\bnot?\b)[^.?])*\?\s*$"
)
_POSSIBILITY = regex(
    r"(?:(?:it|this|they|he|she|there) )?(?:(?P<no>(?:is )?(?:impossible|not possible)|can(?:not|'t)"
    r"|do(?:es)? not exist|no such[a-z ]{1,30} exists?)|(?:is )?possible|can|exists?)",
    re.IGNORECASE,
)
_BOTH_TRUTHS = regex(
    r"\b(?:yes|no|true|false)\W*(?:or|and|/)\W*(?:maybe |possibly |perhaps )?(?:yes|no|true|false)\b(?! [a-z])",
    re.IGNORECASE,
)


def truth_of(text: str, question: Question) -> bool | None:
    """The yes or no that opens or closes a sentence. To "Is it possible?", "impossible" is a no."""
    text = plain(text[:2000])
    if _BOTH_TRUTHS.search(text) or re.search(r"\bbut only\b|\botherwise,? (?:no|yes)\b", text):
        return None
    if found := _OPENS_WITH_TRUTH.match(text):
        return _TRUTH.get(found[1].lower())
    if "?" in question.text and (found := _POSSIBILITY.fullmatch(text)) and question.says(_ASKS_POSSIBILITY):
        return not found["no"]
    found = None if re.search(r"\b(?:whether|if)\b", text[-80:]) else _ENDS_WITH_TRUTH.search(text[-60:])
    return _TRUTH.get(found[2].lower()) != bool(found[1]) if found else None


def compare_truth(gold: bool, answer: Extraction, question: Question) -> tuple[str, Finding]:
    parts = sentences(answer.passage) or [answer.passage]
    given = next(
        (truth for part in (*reversed(parts[-8:]), parts[0]) if (truth := truth_of(part, question)) is not None), None
    )
    if given is not None:
        said = "yes" if given else "no"
        return said, (equal if given == gold else different)(f"it says {said}")
    if _BOTH_TRUTHS.search(answer.passage):
        return answer.passage, different("it hedges between yes and no")
    if answer.has_value and not any(map(str.isalpha, plain(answer.passage))):
        return answer.text, different("it is a value, not a yes or a no")
    return parts[-1], unresolved("it says neither yes nor no")

"""Answers that are a yes or a no."""

from mathgate.grading.question import Question
from mathgate.grading.read.polarity import stated_truth
from mathgate.grading.text.latex import plain
from mathgate.grading.text.rules import anywhere, opening
from mathgate.grading.text.sentences import sentences
from mathgate.maths.syntax.vocabulary import words

_TRUTH = dict.fromkeys(words("yes true oui ja sí да はい 是 对 正确 예 네 참"), True)
_TRUTH |= dict.fromkeys(words("no false non nein нет いいえ 否 错 错误 不是 아니오 아니요 거짓"), False)
_TRUTH_WORD = "|".join(sorted(_TRUTH, key=lambda word: (-len(word), word)))

BOTH_TRUTHS = anywhere(
    "a hedge between yes and no",
    r"(?i)\b(?:yes|no|true|false)\W*(?:or|and|/)\W*(?:maybe |possibly |perhaps )?(?:yes|no|true|false)\b(?! [a-z])",
    yes="Yes, or maybe no",
    no="Yes, and no other does",
)
_QUALIFIED = anywhere(
    "a yes that holds only in part", r"\bbut only\b|\botherwise,? (?:no|yes)\b", yes="but only", no="only"
)
_OPENS_WITH_TRUTH = opening(
    "a yes or no that opens a sentence",
    rf"(?i)\W*(?:(?:so|thus|therefore|hence|(?:in )?(?:conclusion|short|summary)|result|verdict)\W+)?"
    rf"(not )?({_TRUTH_WORD})(?:的|입니다)?\s*(?:[^\w?]*$|[,.!:;，。(—–-]|because|since)",
    yes="No, it is not",
    no="No prime is",
)
_ENDS_WITH_TRUTH = anywhere(
    "a yes or no that closes a sentence",
    r"(?i)(?:\bis|\bare|:|\bsay)(?: indeed| therefore| always)? (not )?(yes|no|true|false)\W*$",
    yes="The claim is not true.",
    no="It is true for x = 2.",
)
_UNDECIDED = anywhere("a word that leaves it open", r"\b(?:whether|if)\b", yes="see if it is true", no="it is true")


def truth_of(text: str) -> bool | None:
    """The yes or no that opens or closes a sentence."""
    text = plain(text[:2000])
    if BOTH_TRUTHS.find(text) or _QUALIFIED.find(text):
        return None
    if found := _OPENS_WITH_TRUTH.find(text):
        return _TRUTH.get(found[2].lower()) != bool(found[1])
    found = _ENDS_WITH_TRUTH.find(text[-60:])
    if found and not _UNDECIDED.find(text[-80:]):
        return _TRUTH.get(found[2].lower()) != bool(found[1])
    return None


def last_truth(passage: str, question: Question) -> bool | None:
    """From the last sentences of a passage, or else from its first."""
    parts = sentences(passage) or [passage]
    for part in (*reversed(parts[-8:]), parts[0]):
        if (truth := truth_of(part)) is not None:
            return truth
    return stated_truth(parts[-1], question)

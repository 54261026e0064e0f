"""Step 3, claim: what does the region assert? It is decided without a look at the gold."""

from dataclasses import dataclass, replace

from mathgate.grading.extract.closing import closing_value, is_unfinished, opening_value
from mathgate.grading.extract.region import WINDOW, Region, Regions
from mathgate.grading.question import Question
from mathgate.grading.text.rules import anywhere, whole
from mathgate.grading.text.sentences import sentences
from mathgate.grading.text.words import has_prose

MAPPING = whole(
    "values for several unknowns, written as in JSON",
    r"""\{\s*(?:["']?[A-Za-z]\w?["']?: ?[^:,{}<>=]{1,60}(?:,\s*|(?=\}))){2,}\}""",
    yes="{x: 1, y: 2}",
    no="{x: x > 2}",
)
_OPTION_LETTER = whole("the letter of an option", r"(?:\\text[a-z]*\{)?\(?[A-J]\)?\}?", yes="(B)", no="2B")
_APPROXIMATELY = anywhere("a word that makes a value rough", r"approx|about|rough|around|≈", yes="about 3", no="3")
_BLANK = anywhere("a blank to be filled in", r"<[A-Za-z][^<>,=]{0,80}>\W*$", yes="It is <your value>", no="<a, b>")
_CALCULATOR_NOTE = anywhere("a calculator's note", r"<<[^<>]{1,200}>>", yes="<<2+2=4>>4", no="2 << 4")


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    """The answer."""
    passage: str
    """The words that it was taken from, for when the gold is a word or a choice rather than a value."""
    committed: bool = False
    """Whether the reply marked it as the answer, and did not then stop in the middle of another."""
    has_value: bool = True
    """False when the passage holds only words, which `text` then repeats."""
    earlier: tuple[str, ...] = ()
    """The values stated just before it, in order, which may be the other parts of an answer with several."""
    rivals: tuple[str, ...] = ()
    """Other values of its sentence, which the reply may have meant as its answer."""
    is_tied: bool = False
    """Whether one of them is as likely as the answer."""


def last_claim(regions: Regions, question: Question) -> Claim | None:
    """The answer that the reply ends on, or None when it gives none."""
    claim = _claim(regions.box, question)
    stated = _claim(regions.statement, question)
    if stated and regions.statement and (claim is None or _replaces(stated, regions.statement, claim)):
        claim = stated
    if claim is None:
        return _claim(regions.prose, question)
    return replace(claim, committed=False) if regions.is_cut_off else claim


def _replaces(stated: Claim, region: Region, boxed: Claim) -> bool:
    """Whether words after a box replace it, rather than say it again in another way."""
    if not stated.has_value or _APPROXIMATELY.find(region.text[:40]):
        return False
    if bool(_OPTION_LETTER.find(stated.text)) != bool(_OPTION_LETTER.find(boxed.text)):
        return False
    return region.is_final or stated.text.strip("$ ") == region.text.strip("$*`. \n")


def _claim(region: Region | None, question: Question) -> Claim | None:
    if region is None:
        return None
    if region.kind == "box":
        return Claim(region.text, region.text, committed=True, earlier=region.earlier)
    text = region.text.strip()
    if not text.strip("*`$.:…? \n"):
        return None
    if region.kind == "phrase":
        return _first_claim(text)
    claim = _closing_claim(text, Question() if region.kind == "field" else question)
    if claim is None or (region.kind == "correction" and not claim.has_value):
        return None
    return replace(claim, committed=True) if region.kind == "field" else claim


def _first_claim(text: str) -> Claim | None:
    """After "the answer is", the first sentence counts."""
    found = opening_value(sentences(text))
    if found is None:
        return None
    sentence, value = found
    return Claim(value or sentence.strip("*`. "), sentence, committed=True, has_value=value is not None)


def _closing_claim(text: str, question: Question) -> Claim | None:
    """All of the text if it is bare mathematics, and otherwise the value that it closes on."""
    text = _last_part(text)
    if text.endswith(">") and "</su" not in text and _BLANK.find(text[-90:]):
        return None
    if _is_bare(text):
        return None if is_unfinished(text) else Claim(text, text[-WINDOW:])
    parts = sentences(_CALCULATOR_NOTE.replace(text, "").replace("```", ""))
    if not parts or is_unfinished(parts[-1]):
        return None
    closing = closing_value(parts, text, question)
    return Claim(closing.text, text, False, closing.has_value, closing.earlier, closing.rivals, closing.is_tied)


def _last_part(text: str) -> str:
    """The end of a long text, from the start of a sentence. One long formula is never cut."""
    if len(text) <= WINDOW:
        return text
    window = text[-WINDOW:]
    starts = [window.index(end) + len(end) for end in ("\n", ". ") if end in window]
    return window[min(starts) :] if starts else text


def _is_bare(text: str) -> bool:
    if len(text) > WINDOW or MAPPING.find(text):
        return True
    return "\n" not in text and ". " not in text and not has_prose(text)

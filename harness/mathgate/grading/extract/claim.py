"""Step 3, claim: what does the region assert? It is decided without a look at the gold."""

from dataclasses import replace

from mathgate.grading.extract.closing import Closing, closing_value, is_unfinished, opening_value
from mathgate.grading.extract.conclusion import last_statement
from mathgate.grading.extract.qualifiers import is_qualified
from mathgate.grading.extract.region import WINDOW, Region, Regions
from mathgate.grading.extract.typeset import as_prose, without_layout
from mathgate.grading.question import Question
from mathgate.grading.text.mentions import mentions
from mathgate.grading.text.rules import anywhere, whole
from mathgate.grading.text.sentences import sentences
from mathgate.grading.text.words import has_prose, is_bare_number
from mathgate.maths.quick import immutable

_LONGEST_WORKING = 4000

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


_MAY_HOLD_WORKING = anywhere(
    "words or lines in a box",
    r"\\(?:text|mbox|begin)|(?<![\\A-Za-z])[A-Za-z]{3}|[^\x00-\u036f\u2000-\u2bff]",
    yes="Sum 2",
    no="2x",
)
_DELIMITED = anywhere("a formula in its delimiters", r"(?s)\\\((.*?)\\\)", yes=r"\(2\)", no="(2)")
_NAMING = anywhere(
    "words that name the value after them",
    r"(?i)^(?!.*\b(?:equation|condition|line|curve|identity|relation)\b).*[a-z]{3}\W*(?:=|\b(?:is|are|equals))[\s:]*$",
    yes="the area is ",
    no="the equation is ",
)


@immutable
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
    is_named: bool = False
    """Whether words say what it is the value of, as in "the area is 4x = 36"."""
    whole: str | None = None
    """All that the region holds, when the answer is only its conclusion. A gold with several parts may need it."""
    boxed: str | None = None
    """The box before it, which it may only say again in another way."""


def last_claim(regions: Regions, question: Question) -> Claim | None:
    """The answer that the reply ends on, or None when it gives none."""
    claim = _marked_claim(regions, question) or _claim(regions.prose, question)
    if claim is None:
        return None
    claim = _concluded(claim, question)
    return replace(claim, committed=False) if regions.is_cut_off else claim


def _concluded(claim: Claim, question: Question) -> Claim:
    if len(claim.text) > _LONGEST_WORKING:
        return claim
    text, is_drawn = last_statement(without_layout(claim.text) if "\\begin" in claim.text else claim.text, question)
    return (
        claim if text == claim.text else replace(claim, text=text, whole=claim.whole or claim.text, is_named=is_drawn)
    )


def _marked_claim(regions: Regions, question: Question) -> Claim | None:
    boxed, stated = _claim(regions.box, question), _claim(regions.statement, question)
    if boxed and stated and regions.statement and _replaces(stated, regions.statement, boxed):
        return replace(stated, boxed=boxed.text)
    return boxed or stated


def _replaces(stated: Claim, region: Region, boxed: Claim) -> bool:
    """Whether words after a box replace it, rather than say it again in another way."""
    if _OPTION_LETTER.find(stated.passage.strip("$*`. ")) or _OPTION_LETTER.find(stated.text):
        return True
    if not stated.has_value or _APPROXIMATELY.find(region.text[:40]) or _OPTION_LETTER.find(boxed.text):
        return False
    return region.is_final or stated.text.strip("$ ") == stated.passage.strip("$*`.。 \n")


def _claim(region: Region | None, question: Question) -> Claim | None:
    if region is None:
        return None
    if region.kind == "box":
        return _boxed_claim(region, question)
    text = region.text.strip()
    if not text.strip("*`$.:…? \n"):
        return None
    if region.kind == "phrase":
        return _first_claim(text, question)
    claim = _closing_claim(text, Question() if region.kind == "field" else question)
    if claim is None or (region.kind == "correction" and not claim.has_value):
        return None
    return replace(claim, committed=True) if region.kind == "field" else claim


def _boxed_claim(region: Region, question: Question) -> Claim:
    """All of the box, unless it holds sentences: those are read as any prose is."""
    claim = Claim(region.text, region.text, committed=True, earlier=region.earlier)
    if len(region.text) > _LONGEST_WORKING or not _MAY_HOLD_WORKING.find(region.text):
        return claim
    content = without_layout(region.text)
    prose = as_prose(content)
    parts = sentences(prose) if has_prose(prose) else []
    closing = closing_value(parts, prose, question) if parts else None
    if not closing or not closing.mention or is_qualified(closing.mention, closing.sentence, question):
        return claim if content == region.text else replace(claim, text=content, whole=region.text)
    earlier = region.earlier + _values_before(closing, parts)
    # The box says that the answer is in it, so its last value needs no more support than that.
    return replace(_asserted(closing, region.text), committed=True, whole=region.text, is_tied=False, earlier=earlier)


def _values_before(closing: Closing, parts: list[str]) -> tuple[str, ...]:
    values = [value for part in parts[-4:] for value in mentions(part) if not (value.denied or value.is_premise)]
    return tuple(value.text for value in values if value.text != closing.value)


def _asserted(closing: Closing, passage: str) -> Claim:
    if closing.value is None:
        return Claim(closing.sentence.strip("*`. "), passage, has_value=False)
    is_named = closing.mention is not None and bool(_NAMING.find(closing.mention.before[-80:]))
    text = _DELIMITED.replace(closing.value, r"\1") if "\\(" not in passage else closing.value
    return Claim(text, passage, False, True, closing.earlier, closing.rivals, closing.is_tied, is_named)


def _first_claim(text: str, question: Question) -> Claim | None:
    """After "the answer is", the first sentence counts."""
    closing = opening_value(sentences(text), question)
    return closing and replace(_asserted(closing, closing.sentence), committed=True)


def _closing_claim(text: str, question: Question) -> Claim | None:
    """All of the text if it is bare mathematics, and otherwise the value that it closes on."""
    if is_bare_number(text):
        return Claim(text, text)
    text = _last_part(text)
    if text.endswith(">") and "</su" not in text and _BLANK.find(text[-90:]):
        return None
    if _is_bare(text):
        return None if is_unfinished(text) else Claim(text, text[-WINDOW:])
    parts = sentences(_CALCULATOR_NOTE.replace(text, "").replace("```", ""))
    if not parts or is_unfinished(parts[-1]):
        return None
    return _asserted(closing_value(parts, text, question), text)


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

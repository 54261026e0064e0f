"""Finding the values in a sentence. Each is a whole run of mathematics, never a part of one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mathgate.grading.text import clauses
from mathgate.grading.text.latex import MASK, masked
from mathgate.grading.text.rules import anywhere, opening, whole
from mathgate.grading.text.sentences import PUNCTUATION
from mathgate.grading.text.units import SCALES, SMALLER_UNIT, is_unit_word
from mathgate.grading.text.words import CJK, prose_words
from mathgate.maths.syntax.normalise import GREEK
from mathgate.maths.syntax.vocabulary import words

NUMERAL = anywhere("a numeral", r"[0-9]+(?:[.,][0-9]+)*", yes="is 1,200.5", no="is twelve")

_NUMBERED_THINGS = words("problem question exercise step case part example equation figure table theorem lemma attempt")
_ASIDE = anywhere(
    "a remark in brackets",
    rf"(?:(?<![\w)\]^_])\(|\((?=[{CJK}]))(?!or\b|或)"
    rf"(?=[^()]{{0,120}}?(?:(?<![\\\w])(?!sqrt|inf)[a-z]{{3,}}[ .,)]|i\.e|e\.g|[{CJK}]))[^()]{{1,160}}\)",
    yes="12 (after 3 days)",
    no="12 (or maybe 3)",
)
_SUBSTANCE = anywhere(
    "something that makes a stretch of text mathematics",
    rf"[0-9{MASK}{''.join(GREEK)}∞∅ℝ¼-¾⅐-⅞０-９]|\b(?:pi|oo|inf|theta|alpha)\b"
    r"|\w\s*[-+*/^=<>≤≥(²³]\s*\w|\w[²³]|\{\}",
    yes="a + b",
    no="- a",
)
_CHANGES_VALUE = opening(
    "words that must stay with a value, since it means something else without them",
    r" or (?:more|less|fewer|greater|higher|lower|above|below|so)\b"
    r"| (?:times|point|remainder|over|plus|minus|(?:divided|multiplied) by"
    r"|(?:less|more) than(?! [0-9]+ [a-z]{3,}s\b(?<!times))) (?:[0-9]+|[b-z]\b)"
    r"| (?:root|choose) (?:[0-9]+|[b-z]|two|three|five|six|seven)\b"
    r"|\s*(?:以上|以下|이상|이하)",
    yes=" or more",
    no=" times a day",
)
_NEXT_WORD = opening(
    "a word with any power", rf"[ /]?([A-Za-z]+|[{CJK}]+)(\^\{{?-?[0-9]\}}?|[²³])?", yes=" cm^2", no=", cm"
)
_EASTERN_UNIT = opening(
    "a Chinese or Korean scale or unit",
    "(?=[万亿萬만억천平立厘毫千公米克小分秒度])[万亿萬만억천]?(?:平方|立方)?(?:厘米|毫米|千米|公里|米|千克|克|小时|分钟|秒|度)?",
    yes="平方米的地",
    no="个",
)
_HALF_OF_DAY = opening("a.m. or p.m.", r"\s*[AaPp]\.?[Mm]\b\.?", yes=" p.m.", no=" amps")
_SECOND_UNIT = opening(
    "a smaller unit after a larger",
    rf",?(?: and)? (?:\$|\\\()?[0-9]+(?:\$|\\\))? {SMALLER_UNIT}",
    yes=" 5 cents",
    no=" 5",
)
_SUBJECT = anywhere("a comma before a new subject", r", (?:the|his|her|their|its) ", yes="8, the rest", no="8, 9")
_OF_THE_UNKNOWNS = anywhere(
    "words for what is worked out from the unknowns",
    r"\bthe (?:sum|product|answer|result) is",
    yes=" and the product is ",
    no=" and the width is ",
)
_SETTING = whole(
    "the start of a phrase that sets the scene",
    r"(?:(?:So|Thus|Therefore),? )?(?:[Aa]fter|[Ii]n|[Oo]ver) ",
    yes="So after ",
    no="So it is ",
)


@dataclass(slots=True)
class Mention:
    """A value in a sentence, or several joined by "and" or "or"."""

    text: str
    before: str
    """The words between it and the previous mention."""
    start: int
    end: int
    bold: bool
    denied: bool

    @property
    def is_premise(self) -> bool:
        return clauses.makes_premise(self.before)

    @property
    def numerals(self) -> list[str]:
        return NUMERAL.compiled.findall(self.text)


def mentions(sentence: str) -> list[Mention]:
    """The values in one sentence, in order."""
    sentence, mask = _without_asides(sentence)
    found: list[Mention] = []
    for start, end in _stretches(mask):
        position = found[-1].end if found else 0
        mention = _mention(sentence, mask, position, *_trimmed(mask, max(start, position), end))
        if mention is None:
            continue
        joiner = _joiner(sentence, found[-1], mention) if found else None
        if joiner:
            found[-1].text += joiner + mention.text
            found[-1].end = mention.end
        else:
            found.append(mention)
    return found


def _without_asides(sentence: str) -> tuple[str, str]:
    """The sentence and its mask, with each remark in brackets blanked out."""
    mask = masked(sentence)
    if "(" in mask:
        for aside in _ASIDE.find_all(mask):
            start, end = aside.span()
            mask = mask[:start] + " " * (end - start) + mask[end:]
            sentence = sentence[:start] + " " * (end - start) + sentence[end:]
    return sentence, mask


def _stretches(mask: str) -> Iterator[tuple[int, int]]:
    """The spans between words."""
    position = 0
    for word in prose_words(mask):
        if mask[position : word.start()] not in ("", " "):
            yield position, word.start()
        position = word.end()
    yield position, len(mask)


def _trimmed(mask: str, start: int, end: int) -> tuple[int, int]:
    """The span without the punctuation at its ends, or a bracket that belongs to the sentence."""
    for _ in range(3):
        start = _past_punctuation(mask, start, end)
        while start < end and mask[end - 1] in PUNCTUATION + "(=/-" and not mask.endswith("...", 0, end):
            end -= 1
        span = mask[start:end]
        unclosed = span.count("(") + span.count("[") - span.count(")") - span.count("]")
        if unclosed < 0 and span.endswith(")"):
            end -= 1
        elif unclosed > 0 and span.startswith("("):
            start += 1
        else:
            break
    return start, end


def _past_punctuation(mask: str, start: int, end: int) -> int:
    while start < end:
        # A dash before words is a bullet, but before a bare value it may be a minus sign.
        is_bullet = mask.startswith(("- ", "> "), start) and not mask[:start].strip() and mask[end:].strip()
        is_decimal_point = mask[start] == "." and mask[start + 1 : start + 2].isdigit()
        if is_decimal_point or not (is_bullet or mask[start] in PUNCTUATION + "=≈~)"):
            break
        start += 1
    return start


def _mention(sentence: str, mask: str, position: int, start: int, end: int) -> Mention | None:
    """The value in a span, if there is one. `position` is where the previous one ended."""
    before = sentence[position:start]
    if start >= end or not _is_value(mask, start, end, before):
        return None
    if result := _after_premise(sentence, mask, start, end, before):
        (start, end), before = result, ": "
    if _is_reference(mask, start, end, before):
        return None
    end = _past_unit(sentence, start, end)
    text = sentence[start:end]
    if sentence.endswith("**", 0, start):
        text = text.replace("** ", " ")  # the bold ends before the unit
    is_unfinished = text[-1] in "+×" and bool(mask[end:].strip(PUNCTUATION))  # "10 + John's age"
    denied = is_unfinished or clauses.denies(before, sentence[end : end + 60])
    bold = sentence.count("**", 0, start) % 2 == 1 and "**" in sentence[start:]
    return Mention(text, before, start, end, bold, denied)


def _is_value(mask: str, start: int, end: int, before: str) -> bool:
    """A lone letter is a value only where it closes the sentence, as in "the answer is x"."""
    if end - start == 1 and mask[start].isalpha() and not mask[end:].strip(PUNCTUATION):
        return not before.strip("* ") or clauses.introduces_value(before) or bool(clauses.joiner_between(before))
    return bool(_SUBSTANCE.find(mask, start, end))


def _after_premise(sentence: str, mask: str, start: int, end: int, before: str) -> tuple[int, int] | None:
    """The span of the result in "Since x = 2, y = 5", where no word parts it from the premise."""
    comma = mask.find(", ", start, end)
    if comma <= 0 or not clauses.PREMISE.find(before[-12:]):
        return None
    if "(" in mask[start:comma] or "=" not in sentence[comma:end]:
        return None
    return _trimmed(mask, comma + 2, end)


def _is_reference(mask: str, start: int, end: int, before: str) -> bool:
    """Whether a number only names something, as in "problem 18" and "Sequence 2:"."""
    if not mask[start:end].strip("()").isdigit():
        return False
    word = before[-20:].strip(" #*").rpartition(" ")[2]
    return word.lower() in _NUMBERED_THINGS or (mask.startswith(":", end) and word.istitle())


def _past_unit(sentence: str, start: int, end: int) -> int:
    """The end of the value once the unit or scale after it is taken in."""
    found = _CHANGES_VALUE.find(sentence, end)
    if not found and ":" in sentence[start:end]:
        found = _HALF_OF_DAY.find(sentence, end)
    if found:
        return found.end()
    for word in _unit_words(sentence, end + 2 * sentence.startswith("**", end)):
        if not word[0].endswith(("per", "square", "cubic")):  # these need the word after them
            end = word.end()
        if second := _SECOND_UNIT.find(sentence, word.end()):
            return second.end()
    return end


def _unit_words(sentence: str, position: int) -> Iterator[re.Match[str]]:
    for _ in range(5):
        found = _NEXT_WORD.find(sentence, position)
        if not found:
            return
        word = found[1]
        if not word.isascii():  # no space shows where it ends
            unit = _EASTERN_UNIT.find(sentence, found.start(1))
            yield from [unit] if unit and unit[0] else []
            return
        if word == "in" or not (is_unit_word(word) or word.lower() in SCALES or word == "percent"):
            return
        yield found
        position = found.end()


def _joiner(sentence: str, previous: Mention, mention: Mention) -> str | None:
    if previous.denied or mention.denied:
        return None
    joiner = clauses.joiner_between(mention.before)
    if joiner == ", " and _starts_clause(sentence, previous, mention):
        return None
    return joiner


def _starts_clause(sentence: str, previous: Mention, mention: Mention) -> bool:
    """Whether the comma before a value starts a new clause, as in "Since x = 8, the longer piece is 32"."""
    gap = mention.before
    if clauses.compares(gap, sentence[mention.end :]):
        return True
    if "=" in previous.text and _OF_THE_UNKNOWNS.find(gap):
        return True
    if previous.bold and not mention.bold and len(gap.split()) > 2:
        return True
    if gap == ", " and _SETTING.find(previous.before):  # "After 8 hours, 204 gallons remain"
        return previous.text[-1].isalpha() and "=" not in previous.text
    subject = _SUBJECT.find(sentence)
    return bool(clauses.CONDITION.find(sentence) and subject and subject.start() == previous.end)

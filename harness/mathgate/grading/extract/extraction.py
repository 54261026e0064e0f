"""Finding the answer in a whole reply. The last answer that the reply commits to counts."""

import re
from dataclasses import dataclass, replace

from mathgate.grading.extract.afterthoughts import CHECKING, before_afterthoughts
from mathgate.grading.extract.asked import line_asked_for
from mathgate.grading.extract.boxes import Box, find_boxes, is_filled, visible
from mathgate.grading.extract.closing import KNOWN, NUMERAL, OPENING_CLAUSE, likeliest, without_condition
from mathgate.grading.extract.commitments import Commitment, last_commitment
from mathgate.grading.read.cleaning import MAPPING
from mathgate.grading.text.markup import without_markup
from mathgate.grading.text.patterns import regex
from mathgate.grading.text.prose import (
    COPULA,
    has_prose,
    is_refusal,
    joiner_between,
    mentions,
    sentences,
)
from mathgate.grading.text.spoken import NUMBER_WORDS, as_digits, with_chances, with_symbols
from mathgate.grading.text.units import lookup

WINDOW = 6000
"""How many characters at the end of a reply are searched for an answer that is not marked."""

_CORRECTION = regex(
    r"\b(?:wait|actually|correct(?:ed|ion|ing)|mistakes?|wrong|incorrect|errors?|oops|instead|miss(?:es|ed)|re-?check"
    r"|sorry|however|but|no|not|should|final|first try|extraneous|reject)",
    re.IGNORECASE,
)
_ANNOUNCEMENT = regex(r"[-*\s]*+[A-Za-z]{2,}[ ,].*\b(?:is|are|be|equals|given by)[*_]{0,2}:[*_]{0,2}")
_RETRACTION = regex(
    r"(?:that|this|which)(?:'s| is| was) (?:wrong|incorrect|not (?:right|correct))|I made an? (?:mistake|error)"
    r"|scratch that|correction:|(?:actually|wait|no|oops|sorry)[,.!]? (?:no, )?(?:it(?:'s| is| should be)|I meant)",
    re.IGNORECASE,
)
_DELIMITERS = regex(r"\\[()\[\],;! ]|\\q?quad|\\text(?:rm|bf)?|\\displaystyle|\\\\|[${}*&~]")
_INFERENCE = regex(
    r"\b(?:so|thus|therefore|hence|then|gives?|means|get|answer|total|finally)\b"
    r"|\.\s|\\(?:implies|Rightarrow)",
    re.IGNORECASE,
)
_LABEL = regex(r"(?<![A-Za-z0-9+^_-])([A-Za-z](?:_[0-9])?)\s*=\s*$")
_HEDGE_AFTER = regex(
    r"[\s$*.,;]*(?:\\[)\]])?[\s.,;(]*(?:\\text\{)?\s*(?:or|but it|alternatively|或|또는)\b", re.IGNORECASE
)
_HEDGE_BEFORE = regex(r"(?:either|is|be) ([^\s,]{1,40}),? or (?:maybe |possibly |perhaps )?(?:\$|\\\()?\s*$")
_UNIT_AFTER = regex(
    r"\s*(?:\\[,; ]|~)?\s*(\\?%|\^\{?\\circ\}?|\\(?:text|mathrm)\{[ ~]*([A-Za-z]+) *\}(?=\s*(?:[.$]|\\[)\]]|$)))"
)
_NOT_THE_ANSWER = regex(
    r"(?:\bnot|n't|instead of|rather than|for example,?|e\.g\.,?|\blike)(?: be)?\s*(?:\$|\\\()?\s*$"
)
_CALCULATOR = regex(r"<<[^<>]{1,200}>>")
_PLAIN_NUMBER = regex(r"-?[0-9]+(?:[./][0-9]+)?")
_LETTER = regex(r"(?:\\text[a-z]*\{)?\(?[A-J]\)?\}?")
_OPTION = regex(r"(?:Option )?\(?[A-J][).:] ")
_BLANK = regex(r"<[A-Za-z][^<>,=]{0,80}>\W*$")
_COUNTED = regex(r"(?: [A-Za-z]+){1,3}\.?")
_BEFORE_BULLET = regex(r"^- |:\**$")
_APPROXIMATE = regex(r"approx|about|rough|around|≈")


@dataclass(frozen=True, slots=True)
class Extraction:
    text: str
    """The answer."""
    committed: bool
    """Whether the reply marked it as the answer, and did not then stop in the middle of another."""
    passage: str
    """The words that it was taken from, for when the gold is a word or a choice rather than a value."""
    has_value: bool = True
    """False when the passage holds only words, which `text` then repeats."""
    earlier: tuple[str, ...] = ()
    """The values marked just before it, in order, which may be the other parts of an answer with several."""
    rivals: tuple[str, ...] = ()
    """Other values of an unmarked closing sentence, which the reply may have meant as its answer."""
    is_tied: bool = False
    """Whether one of them is as likely as the answer."""


def extract_answer(response: str, question: str | None = None) -> Extraction | None:
    """The answer that a reply gives, or None when it gives none."""
    text = response.strip()
    if len(text) < 40 and _PLAIN_NUMBER.fullmatch(text):
        return Extraction(text, False, text)
    text = visible(text)
    if question and len(question) > 20 and question.strip() in text:
        text = text.replace(question.strip(), "\n")
    text = without_markup(text)
    boxes = find_boxes(text)
    filled = [
        box for box in boxes if is_filled(box) and not _NOT_THE_ANSWER.search(text, max(box.start - 24, 0), box.start)
    ]
    after = filled[-1].end if filled else 0
    cut_short = bool(boxes) and boxes[-1].content is None and boxes[-1].start >= after
    tail = text[after : boxes[-1].start] if cut_short else text[after:]
    found = _from_boxes(text, filled) if filled else None
    commitment = last_commitment(tail, bare=not filled) if len(tail) > 3 else None
    if commitment and commitment.delimited and not commitment.text and not filled:
        return None
    stated = _from_commitment(commitment) if commitment else None
    if commitment and stated and (found is None or _overrides(stated, commitment, found)):
        found, tail = stated, tail[commitment.end :]
    elif found is None:
        if cut_short or (boxes and len(text) - boxes[-1].end < 20):
            return None
        return _guess(text, question)
    if len(tail) > 12 and (retraction := _RETRACTION.search(tail, max(len(tail) - WINDOW, 0))):
        revised = _guess(tail[retraction.start() :], question)
        return revised if revised and revised.has_value else None
    return replace(found, committed=False) if cut_short else found


def _overrides(stated: Extraction, commitment: Commitment, boxed: Extraction) -> bool:
    """Whether words after a box replace it, rather than say it again in another way."""
    if not stated.has_value or _APPROXIMATE.search(commitment.text[:40]):
        return False
    if bool(_LETTER.fullmatch(stated.text)) != bool(_LETTER.fullmatch(boxed.text)):
        return False
    return commitment.strong or stated.text.strip("$ ") == commitment.text.strip("$*`. \n")


def _from_boxes(text: str, boxes: list[Box]) -> Extraction:
    last = boxes[-1]
    answer = last.content or ""
    if unit := _UNIT_AFTER.match(text, last.end):
        answer += unit[1] if not unit[2] or lookup(unit[2]) else ""
    parts, index = [_labelled(text, last, answer)], len(boxes) - 1
    while index > 0 and (joiner := _box_joiner(text[boxes[index - 1].end : boxes[index].start])):
        index -= 1
        part = _labelled(text, boxes[index], boxes[index].content or "")
        if part not in parts:
            parts[:0] = [part, joiner]
    if len(parts) > 1:
        answer = "".join(parts)
    elif hedge := _HEDGE_BEFORE.search(text, max(last.start - 70, 0), last.start):
        answer = f"{hedge[1]} or {answer}" if mentions(hedge[1]) else answer
    if _HEDGE_AFTER.match(text, last.end):
        rest = _DELIMITERS.sub(" ", text[last.end : last.end + 200].replace("\\frac{", "\\frac(").replace("}{", ")("))
        others = mentions(
            sentences("0 " + (rest if "frac" not in rest else text[last.end : last.end + 200].lstrip("$")))[0]
        )
        if others and others[0].text.startswith("0 or "):
            answer += others[0].text[1:]
    earlier: list[str] = []
    while index > 0 and not _CORRECTION.search(
        text, boxes[index - 1].end, min(boxes[index].start, boxes[index - 1].end + WINDOW)
    ):
        index -= 1
        earlier.insert(0, boxes[index].content or "")
    return Extraction(answer, True, answer, earlier=tuple(earlier))


def _labelled(text: str, box: Box, content: str) -> str:
    label = _LABEL.search(text, max(box.start - 12, 0), box.start)
    return f"{label[1]} = {content}" if label and "=" not in content else content


def _box_joiner(gap: str) -> str | None:
    """How two boxes with this between them combine into one answer; None when the second replaces the first."""
    if len(gap) > 160:
        return None
    words = _LABEL.sub("", _DELIMITERS.sub(" ", gap)).strip(" \t")
    if not words.strip():
        return None if "\n" in gap else ", "
    if joiner := joiner_between(" ".join(words.split()) + " "):
        return joiner if joiner == " or " or not (_INFERENCE.search(words) or _CORRECTION.search(words)) else None
    if _CORRECTION.search(words) or _INFERENCE.search(words):
        return None
    if re.search(r"\b(?:or|otherwise)\b", words):
        return " or "
    return ", " if re.match(r"\s*(?:[A-Za-z]+ ?)?(?:,\s*)?and\b|\s*[,;]\s*$", words) else None


def _from_commitment(commitment: Commitment) -> Extraction | None:
    passage = commitment.text.strip()
    if not passage.strip("*`$.:… \n"):
        return None
    if commitment.delimited:
        inner = _guess(passage, None)
        return replace(inner, committed=True) if inner else None
    parts = sentences(passage)
    if not parts:
        return None
    if len(parts) > 1 and _ANNOUNCEMENT.fullmatch(parts[0]) and mentions(parts[1]):
        parts = parts[1:]
    listed = _listed(parts)
    passage = _spelled_out(with_chances(parts[0], None), at_start=True)
    if _stops_short(passage):
        return None
    values = mentions(passage)
    if len(values) > 1 and values[0].denied and values[1].before.strip(" ,") in ("but", "but rather", "it is"):
        values = values[1:]
    if listed or (values and not values[0].denied):
        leads = not values or (len(values[0].before.split()) < 3 and not KNOWN.search(values[0].before))
        leads = leads and not OPENING_CLAUSE.match(passage.lstrip("* ")[:400])
        pick = None if leads else likeliest(values, None, passage)
        return Extraction(listed or (pick.value if pick else values[0]).text, True, parts[0])
    return Extraction(parts[0].strip("*`. "), True, parts[0], has_value=False)


def _listed(lines: list[str]) -> str | None:
    """The items of a bulleted list of values."""
    items = []
    for line in lines:
        if not line.startswith(("- ", "* ", "• ")) or len(values := mentions(line[2:])) != 1:
            break
        items.append(values[0].text)
    return ", ".join(items) if len(items) > 1 else None


def _stops_short(text: str) -> bool:
    """Whether the text ends in the middle of a formula. An option's letter stands even if its text is cut."""
    if _OPTION.match(text):
        return False
    if text.rfind("<<") > text.rfind(">>") and "=" in text[text.rfind("<<") :]:
        return True
    if text.count("{") - text.count("\\{") > text.count("}") - text.count("\\}"):
        return True
    return text.endswith(("=", " +", " -", "\\", "^", "/", "(", "[", "\\frac", "\\sqrt")) and not (
        text[-1] == "[" and text.count("[") == text.count("]")
    )


def _spelled_out(sentence: str, at_start: bool) -> str:
    """The sentence with number words as digits where they are its whole point, and not as in "one way is"."""
    if not NUMERAL.search(sentence) or at_start:
        for found in NUMBER_WORDS.finditer(sentence[:300]):
            before = sentence[: found.start()]
            opens = before.strip("*` ").lower() in ("", "negative", "minus", "-")
            follows = COPULA.search(before.removesuffix("negative ")) and not sentence.startswith(" of", found.end())
            follows = follows or (before.endswith(" **") and sentence.startswith("**", found.end()))
            if (opens and (at_start or len(sentence) - found.end() < 14)) or follows:
                sentence = before + NUMBER_WORDS.sub(as_digits, sentence[found.start() :])
                break
    return with_symbols(sentence)


def _guess(text: str, question: str | None) -> Extraction | None:
    """The answer of a reply that marks none: all of it if it is bare mathematics, else its last value."""
    text = text.strip()
    if not text.strip("*`$.? \n") or (text[-1] == ">" and "</su" not in text and _BLANK.search(text[-90:])):
        return None
    if len(text) > WINDOW:
        boundary = re.search(r"\n|\. ", text[-WINDOW:])
        if boundary is None:
            return Extraction(text, False, text[-WINDOW:])
        text = text[-WINDOW:][boundary.end() :]
    if ("\n" not in text and ". " not in text and not has_prose(text)) or MAPPING.fullmatch(text):
        return None if _stops_short(text) else Extraction(text, False, text)
    parts = sentences(_CALCULATOR.sub("", text).replace("```", ""))
    if not parts or _stops_short(parts[-1]):
        return None
    parts = before_afterthoughts(parts)
    if asked := line_asked_for(parts, question):
        parts = parts[: parts.index(asked) + 1]
    for index in range(len(parts) - 1, max(len(parts) - 30, -1), -1):
        if is_refusal(parts[index]):
            break
        if parts[index].endswith("?") or (index and CHECKING.match(parts[index])):
            continue
        if question and len(parts[index]) > 15 and parts[index].rstrip(".") in question:
            continue
        if index + 1 < len(parts) and parts[index].rstrip(".").isdigit() and f"\n{parts[index]} " in f"\n{text}":
            continue  # the number of an item in a list
        line = parts[index]
        if index and "=" in line and _BEFORE_BULLET.search(parts[index - 1]):
            line = line.removeprefix("- ")
        sentence = _spelled_out(with_chances(without_condition(line), question), at_start=False)
        values = mentions(sentence)
        if pick := likeliest(values, question, sentence):
            value = pick.value
            counted = (
                len(parts) == 1 and value.start == 0 and len(values) == 1 and _COUNTED.fullmatch(sentence, value.end)
            ) and not sentence.endswith(("answer", "answer."))
            earlier = tuple(part.lstrip("-*• ") for part in parts[max(index - 8, 0) : index] if not has_prose(part))
            answer = sentence.rstrip(".") if counted else value.text
            return Extraction(answer, False, text, earlier=earlier, rivals=pick.rivals, is_tied=pick.is_tied)
        if values:
            break
    return Extraction(parts[-1].strip("*`. "), False, text, has_value=False)

"""Finding the boxes in a reply, and joining those that make one answer."""

from typing import NamedTuple

from mathgate.grading.extract.bound import visible
from mathgate.grading.text.clauses import joiner_between
from mathgate.grading.text.mentions import mentions
from mathgate.grading.text.rules import anywhere, opening, whole
from mathgate.grading.text.sentences import sentences
from mathgate.grading.text.units import lookup
from mathgate.maths.syntax.lexer import closing_brace

MAX_BOXES = 40
_REACH = 150_000  # how far before the last box others are looked for
_LONGEST_GAP = 6000

_OPENER = anywhere(
    "a box, also one whose \\b was lost or read as a backspace",
    r"\\(?:boxed|fbox|framebox(?:\[[^\]]{0,20}\]){0,2}|bbox(?:\[[^\]]{0,60}\])?|Aboxed|ovalbox|box)(?![A-Za-z])\s*"
    r"|\x08oxed\s*|(?<![A-Za-z\\])boxed(?=\{)",
    yes=r"\fbox{2}",
    no=r"2 \boxplus 3",
)
_SPECIAL_TOKENS = anywhere(
    "a box of special tokens",
    r"<\|(?:begin_of_box|box_start)\|>([^|]{0,2000})<\|(?:end_of_box|box_end)\|>",
    yes="<|begin_of_box|>2<|end_of_box|>",
    no="<|begin_of_box|>2",
)
_UNBRACED = opening(
    "the content of a box without braces",
    r"-?[0-9][^\s$]*|\\[A-Za-z][^$\n]{0,200}(?=\$)|[A-Za-z](?![A-Za-z ])|\([^()\n]{1,200}\)",
    yes="7$",
    no="as usual",
)
_PLACEHOLDER = whole(
    "a box that only shows where an answer would go",
    r"(?i)(?:\s|\\[,;! ]|\\q?quad|\\[lc]?dots|\\(?:text|mathrm|phantom)|[{}<>\[\].?_~…])*+"
    r"(?:(?:your |the )?(?:final[ _])?answer(?: here)?)?[\s{}<>\]]*",
    yes=r"\text{your answer}",
    no=r"\text{answer: 2}",
)
_DISOWNED = anywhere(
    "words that disown the box after them",
    r"(?:\bnot|n't|instead of|rather than|for example,?|e\.g\.,?|\blike)(?: be)?\s*(?:\$|\\\()?\s*$",
    yes="it cannot possibly be 5, and is not $",
    no="it is $",
)
CORRECTION = anywhere(
    "a word by which a later answer may replace an earlier",
    r"(?i)\b(?:wait|actually|correct(?:ed|ion|ing)|mistakes?|wrong|incorrect|errors?|oops|instead|miss(?:es|ed)"
    r"|re-?check|sorry|however|but|no|not|should|final|first try|rather|extraneous|reject)",
    yes="Wait, I missed a case",
    no="The second case gives",
)
_INFERENCE = anywhere(
    "a sign that the second box is drawn from the first",
    r"(?i)\b(?:so|thus|therefore|hence|then|gives?|means|get|answer|total|finally)\b|\.\s|\\(?:implies|Rightarrow)",
    yes=", and so ",
    no=", and also ",
)
_OF_A_SET = anywhere("a sign that braces hold a set", r"[,:|]|\\mid", yes="{1, 2}", no="{B}")
_ALTERNATIVE = anywhere("an alternative", r"\b(?:or|otherwise)\b", yes="for odd n, otherwise", no="for odd n")
_ADDITION = opening("one more part", r"\s*(?:[A-Za-z]+ ?)?(?:,\s*)?and\b|\s*[,;]\s*$", yes=" cats and", no=" cats of")
_DELIMITERS = anywhere(
    "LaTeX between two boxes",
    r"\\[()\[\],;! ]|\\q?quad|\\text(?:rm|bf)?|\\displaystyle|\\\\|[${}*&~]",
    yes="$",
    no="or",
)
_LABEL = anywhere(
    "the name just before a box", r"(?<![A-Za-z0-9+^_-])([A-Za-z](?:_[0-9])?)\s*=\s*$", yes="so x_1 = ", no="2x = "
)
_UNIT_AFTER = opening(
    "a unit just after a box",
    r"\s*(?:\\[,; ]|~)?\s*(\\?%|\^\{?\\circ\}?|\\(?:text|mathrm)\{[ ~]*([A-Za-z]+) *\}(?=\s*(?:[.$]|\\[)\]]|$)))",
    yes=r"\text{ cm}$",
    no=r"\text{ in} all",
)
_HEDGE_BEFORE = anywhere(
    "another candidate before a box",
    r"(?:either|is|be) ([^\s,]{1,40}),? or (?:maybe |possibly |perhaps )?(?:\$|\\\()?\s*$",
    yes="is 4 or $",
    no="is 4, so $",
)
_HEDGE_AFTER = opening(
    "another candidate after a box",
    r"(?i)[\s$*.,;]*(?:\\[)\]])?[\s.,;(]*(?:\\text\{)?\s*(?:or|but it|alternatively|或|또는)\b",
    yes="$, or 4",
    no="$ oranges",
)


class Box(NamedTuple):
    start: int
    end: int
    content: str
    is_closed: bool = True
    """False when the text ends before the box does."""


def find_boxes(text: str) -> list[Box]:
    """The last few boxes in order, empty ones included. A box inside a box is part of the outer one."""
    if "box" not in text and "\x08oxed" not in text:
        return []
    boxes = [Box(found.start(), found.end(), found[1]) for found in _SPECIAL_TOKENS.find_all(text)]
    return (boxes or _latex_boxes(text))[-MAX_BOXES:]


def _latex_boxes(text: str) -> list[Box]:
    boxes = []
    position, unclosed = max(text.rfind("oxed") - _REACH, text.find("ox") - len("\\frameb"), 0), 0
    # Each unclosed box costs a search to the end of the text.
    while unclosed < 3 and (opener := _OPENER.find(text, position)):
        box = _box_at(text, opener.start(), opener.end())
        position = box.end if box else opener.end()
        if box:
            boxes.append(box)
            unclosed += not box.is_closed
    return boxes


def _box_at(text: str, start: int, position: int) -> Box | None:
    if position == len(text):
        return Box(start, position, "", is_closed=False)
    if text[position] != "{":
        bare = _UNBRACED.find(text, position)
        return Box(start, bare.end(), bare[0].rstrip(".,")) if bare else None
    end = closing_brace(text, position + 1)
    if end is None:
        return Box(start, position, text[position + 1 : position + 400].strip(), is_closed=False)
    return Box(start, end + 1, _unbraced(text[position + 1 : end].strip()))


def _unbraced(content: str) -> str:
    """A prompt with doubled braces is often copied, as in \\boxed{{B}}. Braces around a list may be a set's."""
    is_one_group = content.startswith("{") and closing_brace(content, 1) == len(content) - 1
    return content[1:-1].strip() if is_one_group and len(content) > 2 and not _OF_A_SET.find(content) else content


def is_filled(box: Box) -> bool:
    if not box.is_closed or not box.content:
        return False
    return len(box.content) > 60 or box.content == "{}" or not _PLACEHOLDER.find(box.content)


def is_asserted(text: str, box: Box) -> bool:
    return is_filled(box) and not _DISOWNED.find_before(text, box.start, 24)


def last_box(response: str) -> str | None:
    """The content of the last closed, non-empty box outside the thinking, or None."""
    return next((box.content for box in reversed(find_boxes(visible(response))) if is_filled(box)), None)


def boxed_answer(text: str, boxes: list[Box]) -> tuple[str, tuple[str, ...]]:
    """The last box with all that belongs to it, and the boxes before those that nothing has corrected."""
    last = boxes[-1]
    answer = last.content + _unit_after(text, last)
    parts, first = [_labelled(text, last, answer)], len(boxes) - 1
    while first > 0 and (joiner := _joiner(text[boxes[first - 1].end : boxes[first].start])):
        first -= 1
        part = _labelled(text, boxes[first], boxes[first].content)
        if part not in parts:
            parts[:0] = [part, joiner]
    answer = "".join(parts) if len(parts) > 1 else _hedge_before(text, last) + answer
    return answer + _hedge_after(text, last), _uncorrected(text, boxes[: first + 1])


def _unit_after(text: str, box: Box) -> str:
    unit = _UNIT_AFTER.find(text, box.end)
    return unit[1] if unit and (not unit[2] or lookup(unit[2])) else ""


def _labelled(text: str, box: Box, content: str) -> str:
    label = _LABEL.find_before(text, box.start, 12)
    return f"{label[1]} = {content}" if label and "=" not in content else content


def _joiner(gap: str) -> str | None:
    """How two boxes with this between them combine into one answer; None when the second replaces the first."""
    if len(gap) > 160:
        return None
    words = _LABEL.replace(_DELIMITERS.replace(gap, " "), "").strip(" \t")
    if not words.strip():
        return None if "\n" in gap else ", "
    joiner = joiner_between(" ".join(words.split()) + " ")
    if joiner != " or " and (_INFERENCE.find(words) or CORRECTION.find(words)):
        return None
    if joiner:
        return joiner
    if _ALTERNATIVE.find(words):
        return " or "
    return ", " if _ADDITION.find(words) else None


def _hedge_before(text: str, box: Box) -> str:
    hedge = _HEDGE_BEFORE.find_before(text, box.start, 70)
    return f"{hedge[1]} or " if hedge and mentions(hedge[1]) else ""


def _hedge_after(text: str, box: Box) -> str:
    if not _HEDGE_AFTER.find(text, box.end):
        return ""
    rest = text[box.end : box.end + 200]
    rest = rest.lstrip("$") if "frac" in rest else _DELIMITERS.replace(rest, " ")
    # A 0 stands in for the box, so that the rest is read as it would be in a sentence.
    values = mentions(sentences(f"0 {rest}")[0])
    return values[0].text[1:] if values and values[0].text.startswith("0 or ") else ""


def _uncorrected(text: str, boxes: list[Box]) -> tuple[str, ...]:
    """The contents of the boxes before the last, back to the nearest word of correction."""
    first = len(boxes) - 1
    while first > 0:
        start = boxes[first - 1].end
        if CORRECTION.find(text, start, min(boxes[first].start, start + _LONGEST_GAP)):
            break
        first -= 1
    return tuple(box.content for box in boxes[first:-1])

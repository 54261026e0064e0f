"""Step 2, region: which part of the reply holds its answer?"""

import re
from typing import Literal, NamedTuple

from mathgate.grading.extract.bound import Reply
from mathgate.grading.extract.boxes import CORRECTION, Box, boxed_answer, find_boxes, is_asserted
from mathgate.grading.extract.marks import Mark, is_what_if, last_mark
from mathgate.grading.text.latex import squeezed
from mathgate.grading.text.rules import anywhere
from mathgate.grading.text.sentences import sentences
from mathgate.grading.text.words import is_bare_number

WINDOW = 6000
"""How many characters at the end of a reply are searched for an answer that is not marked."""

_RETRACTION = anywhere(
    "words that take an answer back",
    r"(?i)(?:that|this|which)(?:'s| is| was) (?:wrong|incorrect|not (?:right|correct))|I made an? (?:mistake|error)"
    r"|scratch that|correction:|(?:actually|wait|no|oops|sorry)[,.!]? (?:no, )?(?:it(?:'s| is| should be)|I meant)",
    yes="Wait, it should be 6.",
    no="Wait, let me check. Yes.",
)


_BEFORE_INNER_BOX = anywhere(
    "what may stand before a box in a box, unlike a sign or a factor",
    r"(?:^|[=:&]|\\[(\[]|\$|[A-Za-z]{2} ?\}?|\\\\)(?:\s|\\[,;: ])*$",
    yes="The sum is ",
    no="1 + ",
)


class Region(NamedTuple):
    kind: Literal["box", "field", "phrase", "prose", "correction"]
    """A field is delimited, as by tags. After a phrase such as "the answer is", the text runs on."""
    text: str
    is_final: bool = False
    """Whether its mark says that it is final, so that it would replace an earlier box."""
    earlier: tuple[str, ...] = ()
    """The boxes just before it, which may be the other parts of an answer with several."""


class Regions(NamedTuple):
    """Where the answer may be. Which of them counts depends on what each turns out to assert."""

    box: Region | None = None
    statement: Region | None = None
    """An answer that is marked in another way, after any box."""
    prose: Region | None = None
    """What counts when neither of those asserts anything."""
    is_cut_off: bool = False
    """The reply stops inside a later box."""


def find_regions(reply: Reply) -> Regions:
    if is_bare_number(reply):
        return Regions(prose=Region("prose", reply))
    boxes = find_boxes(reply)
    asserted = _asserted(reply, boxes)
    start = asserted[-1].end if asserted else 0
    cut = _cut_off(boxes, start)
    tail = reply[start : cut.start if cut else None]
    mark = last_mark(tail, is_whole_reply=not asserted)
    if correction := _correction(tail, mark, follows_box=bool(asserted)):
        return Regions(prose=None if cut else correction)
    if asserted and mark and _RETRACTION.find_before(tail, mark.end, WINDOW):
        return Regions(statement=_statement(mark), is_cut_off=bool(cut))
    return _regions(reply, boxes, asserted, mark, cut)


def _cut_off(boxes: list[Box], start: int) -> Box | None:
    return boxes[-1] if boxes and not boxes[-1].is_closed and boxes[-1].start >= start else None


def _asserted(reply: Reply, boxes: list[Box]) -> list[Box]:
    asserted = [box for box in boxes if is_asserted(reply, box)]
    while len(asserted) > 1 and _is_afterthought(reply[asserted[-2].end : asserted[-1].start]):
        asserted.pop()
    return asserted


def _is_afterthought(gap: str) -> bool:
    """Whether the box after this gap is in a later sentence, about what the answer would have been."""
    return is_what_if(gap, len(gap)) and len(sentences(f"0{gap[-600:]}0")) > 1


def _regions(reply: Reply, boxes: list[Box], asserted: list[Box], mark: Mark | None, cut: Box | None) -> Regions:
    if not asserted:
        return Regions(None, _statement(mark), _prose(reply, boxes, mark), is_cut_off=bool(cut))
    if cut and not _only_repeats(reply, asserted[-1], cut):
        return Regions()
    answer, earlier = boxed_answer(reply, asserted)
    return Regions(Region("box", _innermost(answer), earlier=earlier), _statement(mark), is_cut_off=bool(cut))


def _only_repeats(reply: Reply, box: Box, cut: Box) -> bool:
    """A last box that is cut off withdraws the one before it, unless it was on its way to saying the same."""
    return squeezed(box.content).startswith(squeezed(cut.content)) and not CORRECTION.find(reply, box.end, cut.start)


def _innermost(content: str) -> str:
    """A box that closes on another box has its answer there."""
    for _ in range(3):
        inner = [box for box in find_boxes(content) if is_asserted(content, box)]
        if (
            not inner
            or re.search("[0-9]", content[inner[-1].end :])
            or not _BEFORE_INNER_BOX.find_before(content, inner[0].start, 20)
        ):
            break
        content = boxed_answer(content, inner)[0]
    return content


def _correction(tail: str, mark: Mark | None, follows_box: bool) -> Region | None:
    """The text from any words that take the last marked answer back."""
    start = max(mark.end if mark else 0, len(tail) - WINDOW)
    retraction = _RETRACTION.find(tail, start) if (mark or follows_box) and len(tail) - start > 12 else None
    return Region("correction", tail[retraction.start() :]) if retraction else None


def _statement(mark: Mark | None) -> Region | None:
    return Region("field" if mark.is_delimited else "phrase", mark.text, mark.is_final) if mark else None


def _prose(reply: Reply, boxes: list[Box], mark: Mark | None) -> Region | None:
    """A reply that leaves the place for its answer empty has none, whatever its working holds."""
    if mark and mark.is_delimited and not mark.text:
        return None
    if boxes and (not boxes[-1].is_closed or len(reply) - boxes[-1].end < 20):
        return None
    return Region("prose", reply)

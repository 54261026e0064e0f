"""Step 2, region: which part of the reply holds its answer?"""

from typing import Literal, NamedTuple

from mathgate.grading.extract.bound import Reply
from mathgate.grading.extract.boxes import Box, boxed_answer, find_boxes, is_asserted
from mathgate.grading.extract.marks import Mark, last_mark
from mathgate.grading.text.rules import anywhere

WINDOW = 6000
"""How many characters at the end of a reply are searched for an answer that is not marked."""

_RETRACTION = anywhere(
    "words that take an answer back",
    r"(?i)(?:that|this|which)(?:'s| is| was) (?:wrong|incorrect|not (?:right|correct))|I made an? (?:mistake|error)"
    r"|scratch that|correction:|(?:actually|wait|no|oops|sorry)[,.!]? (?:no, )?(?:it(?:'s| is| should be)|I meant)",
    yes="Wait, it should be 6.",
    no="Wait, let me check. Yes.",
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
    boxes = find_boxes(reply)
    asserted = [box for box in boxes if is_asserted(reply, box)]
    start = asserted[-1].end if asserted else 0
    is_cut_off = bool(boxes) and not boxes[-1].is_closed and boxes[-1].start >= start
    tail = reply[start : boxes[-1].start if is_cut_off else None]
    mark = last_mark(tail, is_whole_reply=not asserted) if len(tail) > 3 else None
    if correction := _correction(tail, mark, follows_box=bool(asserted)):
        return Regions(prose=correction)
    if not asserted:
        return Regions(None, _statement(mark), _prose(reply, boxes, mark), is_cut_off)
    answer, earlier = boxed_answer(reply, asserted)
    return Regions(Region("box", answer, earlier=earlier), _statement(mark), None, is_cut_off)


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

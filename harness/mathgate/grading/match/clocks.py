"""Times of day."""

import re

from mathgate.grading.question import Question
from mathgate.grading.read.reading import plain
from mathgate.grading.text.patterns import regex
from mathgate.grading.verdict import Finding, different, equal, unresolved

_TIME_WORDS = {"noon": "12 pm", "midnight": "12 am"}
_CLOCK = regex(
    r"(?:at )?([0-9]{1,2})(?:\s?:\s?([0-5][0-9])(?::([0-5][0-9]))?)?\s*(?:([ap])\.?\s?m\.?|(o'clock))?", re.IGNORECASE
)


def compare_clocks(gold: str, answer: str, question: Question) -> Finding | None:
    """None unless both are times of day."""
    if len(gold) > 60 or len(answer) > 60:
        return None
    ours, theirs = (
        _CLOCK.fullmatch(_TIME_WORDS.get(plain(text).lower()) or plain(text).replace("{:}", ":"))
        for text in (gold, answer)
    )
    if not ours or not theirs or not all(any(side.groups()[1:]) and int(side[1]) <= 24 for side in (ours, theirs)):
        return None
    halves = [(side[4] or "").lower() for side in (ours, theirs)]
    if not any(halves) and not question.says(r"\btime\b|clock|hour|minute") and question.says(r"ratio|odds|比"):
        return None
    hours = [
        int(side[1]) % 12 + 12 * (half == "p") if half else int(side[1])
        for side, half in zip((ours, theirs), halves, strict=True)
    ]
    known = all(
        half or hour > 12 or side[1].startswith("0")
        for side, half, hour in zip((ours, theirs), halves, hours, strict=True)
    )
    same_hour = (hours[0] - hours[1]) % (24 if known or not any(halves) else 12) == 0
    if same_hour and all(int(ours[part] or 0) == int(theirs[part] or 0) for part in (2, 3)):
        return equal("they are the same time")
    if (
        not any(halves)
        and int(ours[1]) * int(theirs[2] or 0) == int(theirs[1]) * int(ours[2] or 0) != 0
        and not question
    ):
        return unresolved("they are equal as ratios but not as times")
    return different("they are different times")

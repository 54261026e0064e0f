"""Times of day."""

from typing import NamedTuple

from mathgate.grading.text.latex import plain
from mathgate.grading.text.rules import whole

_TIME_WORDS = {"noon": "12 pm", "midnight": "12 am"}
_CLOCK = whole(
    "an hour with its minutes, a.m., p.m. or o'clock",
    r"(?i)(?:at )?([01]?[0-9]|2[0-4])(?=\D)(?:\s?:\s?([0-5][0-9])(?::([0-5][0-9]))?)?\s*(?:([ap])\.?\s?m\.?|o'clock)?",
    yes="3:15 p.m.",
    no="3",
)


class Time(NamedTuple):
    hour: int
    """From 0 to 24 if the half of the day is named, and otherwise as written."""
    minute: int
    second: int
    names_half: bool
    """It says a.m. or p.m. Without that, 3:15 may also be a ratio."""
    is_certain: bool
    """Whether its half of the day is known, as it is for 15:00 and 03:00."""


def read_time(text: str) -> Time | None:
    if len(text) > 60:
        return None
    bare = plain(text).replace("{:}", ":")
    found = _CLOCK.find(_TIME_WORDS.get(bare.lower(), bare))
    if not found:
        return None
    hour, half = int(found[1]), (found[4] or "").lower()
    if half:
        hour = hour % 12 + 12 * (half == "p")
    is_certain = bool(half) or hour > 12 or found[1].startswith("0")
    return Time(hour, int(found[2] or 0), int(found[3] or 0), bool(half), is_certain)

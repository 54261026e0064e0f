"""Two times of day."""

from mathgate.grading.question import Question
from mathgate.grading.read.answer import Answer
from mathgate.grading.read.gold import Gold
from mathgate.grading.read.time import Time
from mathgate.grading.text.rules import anywhere
from mathgate.grading.verdict import Context, Finding, Match, different, equal, unresolved

_ABOUT_TIME = anywhere(
    "a question about time", r"\btime\b|clock|hour|minute", yes="at what time?", no="how many times?"
)
_ABOUT_RATIOS = anywhere("a question about a ratio", r"ratio|odds|比", yes="find the ratio", no="find the time")


def match_time(gold: Gold, answer: Answer, context: Context) -> Match | None:
    ours, theirs = gold.time, gold.time and answer.time
    if not ours or not theirs:
        return None
    may_be_ratios = not (ours.names_half or theirs.names_half)
    if may_be_ratios and context.question.says(_ABOUT_RATIOS) and not context.question.says(_ABOUT_TIME):
        return None
    return Match(answer.text, _compare(ours, theirs, may_be_ratios, context.question))


def _compare(ours: Time, theirs: Time, may_be_ratios: bool, question: Question) -> Finding:
    # 3:15 is the same time as 3:15 p.m., but not as 15:15.
    period = 24 if may_be_ratios or (ours.is_certain and theirs.is_certain) else 12
    if (ours.hour - theirs.hour) % period == 0 and (ours.minute, ours.second) == (theirs.minute, theirs.second):
        return equal("they are the same time")
    if may_be_ratios and not question and ours.hour * theirs.minute == theirs.hour * ours.minute != 0:
        return unresolved("they are equal as ratios but not as times")
    return different("they are different times")

"""`verify`: whether a response gives the gold answer."""

from collections.abc import Mapping
from typing import Any

from mathgate.grading.arguments import checked_context, checked_gold, checked_problem, checked_response
from mathgate.grading.extract.bound import bounded
from mathgate.grading.extract.claim import last_claim
from mathgate.grading.extract.region import find_regions
from mathgate.grading.match.table import verdict_on, verdict_with_check
from mathgate.grading.read.answer import Answer
from mathgate.grading.read.gold import GoldValue, read_golds
from mathgate.grading.verdict import Verdict


def verify(
    gold: GoldValue | None,
    response: str,
    question: str | None = None,
    *,
    form: str | None = None,
    rounding: int | None = None,
    tolerance: float | None = None,
    check: Mapping[str, Any] | None = None,
) -> Verdict:
    """Compare a bare answer or a whole reply with the gold answer. The response is only ever read, never run.

    Args:
        gold: A value, a sentence or a worked solution; or a number; or a list of the parts of one answer.
        question: Lets the options of a multiple choice, and the rounding asked for, be taken into account.
        form: Such as "factored" or "lowest_terms". An equal value in another form is then `different`.
        rounding: Accept a decimal, on either side, that is the other value to at least this many significant digits.
        tolerance: Accept a number within this relative error.
        check: A problem to put the answer into, such as `{"solves": "y'' = 4y", "general": True}`. The gold may then
            be None; it is used only if the check cannot decide.
    """
    context = checked_context(question, form, rounding, tolerance)
    problem = checked_problem(check)
    expected, response = checked_gold(gold, is_needed=problem is None), checked_response(response)

    reply = bounded(response, context.question)
    regions = find_regions(reply)
    claim = last_claim(regions, context.question)
    if claim and problem:
        golds = read_golds(expected, context.question) if expected else []
        return verdict_with_check(problem, golds, Answer(claim, context.question), context)
    if response == expected != "" and form is None and (claim is None or claim.text != expected):
        shown, committed = (claim.text, claim.committed) if claim else (expected, False)
        return Verdict("equal", shown, "The response is the gold, word for word.", committed)
    if claim is None:
        return Verdict("different", None, "The response gives no answer.")
    answer = Answer(claim, context.question)
    return verdict_on(read_golds(expected, context.question), answer, context)

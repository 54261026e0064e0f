"""Checks what a caller gave `verify`."""

import math
from typing import TYPE_CHECKING

from mathgate.errors import MathgateError
from mathgate.grading.properties.forms import form_name
from mathgate.grading.question import question_of
from mathgate.grading.read.gold import gold_text
from mathgate.grading.verdict import Context

if TYPE_CHECKING:
    from mathgate.grading.problems.check import Check


def checked_context(question: str | None, form: str | None, rounding: int | None, tolerance: float | None) -> Context:
    if not isinstance(question, str | None):
        raise MathgateError(f"The question must be text, not {type(question).__name__}.")
    if rounding is not None and (type(rounding) is not int or rounding < 1):
        raise MathgateError(f"rounding is a count of significant digits, such as 3, not {rounding!r}.")
    if tolerance is not None and (not isinstance(tolerance, int | float) or not 0 <= tolerance < math.inf):
        raise MathgateError(f"tolerance is a relative error, such as 0.001, not {tolerance!r}.")
    return Context(question_of(question), rounding, tolerance, None if form is None else form_name(form))


def checked_problem(check: object) -> "Check | None":
    if check is None:
        return None
    from mathgate.grading.problems.check import read_check  # it loads python-flint

    return read_check(check)


def checked_gold(gold: object, is_needed: bool = True) -> str:
    text = "" if gold is None and not is_needed else gold_text(gold)
    if is_needed and not text:
        raise MathgateError("The gold is empty. Give the expected answer.")
    return text


def checked_response(response: object) -> str:
    if isinstance(response, str | None):
        return (response or "").strip()
    if isinstance(response, int | float):
        return gold_text(response)
    raise MathgateError(f"The response must be text, not {type(response).__name__}.")

"""Constants that only `evaluate` can work out: integrals, series, special functions and named constants."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

from mathgate.grading.compare.rounding import as_decimal, rounded_match, within_tolerance
from mathgate.grading.verdict import Context, Finding, different, equal, unresolved
from mathgate.maths.evaluate import DEFAULT_BUDGET, Evaluation, evaluate_tree
from mathgate.maths.tree import Node, Number, walk
from mathgate.maths.values.balls import is_calculus

_LEAST_DIGITS = 20
_CALCULUS_DIGITS = 30
_CLOSED_DIGITS = 100
# A gold is trusted and is worked out once. An answer gets about a third of a second.
_ANSWER_BUDGET = DEFAULT_BUDGET / 12


def compare_evaluated(gold: Node, answer: Node, context: Context) -> Finding:
    if not context.evaluations.take():
        return unresolved("it needs more integrals and special functions than the limit allows")
    ours = _evaluated(gold, DEFAULT_BUDGET)
    if ours.status != "ok":
        return unresolved(f"the gold could not be evaluated ({_clause(ours)})")
    theirs = _evaluated(answer, _ANSWER_BUDGET)
    if theirs.status == "diverges":
        return different("the answer diverges")
    if theirs.status != "ok":
        return unresolved(f"the answer could not be evaluated ({_clause(theirs)})")
    finding = _to_the_digits_known(ours, theirs)
    return finding if finding or context.exact else _as_rounding(gold, ours, answer, theirs, context) or finding


@lru_cache(maxsize=256)
def _evaluated(node: Node, budget: float) -> Evaluation:
    digits = _CALCULUS_DIGITS if any(map(is_calculus, walk(node))) else _CLOSED_DIGITS
    return evaluate_tree(node, digits, budget=budget)


def _clause(result: Evaluation) -> str:
    return result.reason[:1].lower() + result.reason[1:].rstrip(".")


def _fraction(number: Any) -> Fraction:
    sign, mantissa, exponent, _ = number._mpf_
    size = int(mantissa) * Fraction(2) ** max(min(int(exponent), 10**5), -(10**5))
    return -size if sign else size


def _to_the_digits_known(ours: Evaluation, theirs: Evaluation) -> Finding:
    (a, b), (c, d) = ((_fraction(side.value.real), _fraction(side.value.imag)) for side in (ours, theirs))
    size = max(abs(a), abs(b)) or 1
    error = _fraction(ours.error) + _fraction(theirs.error) + size / 10**_CLOSED_DIGITS
    if max(abs(a - c), abs(b - d)) > 10 * error:
        return different("their values differ by numerical evaluation")
    digits = len(str(int(size / error))) - 1
    if digits < _LEAST_DIGITS:
        return unresolved(f"their values agree, but only {digits} digits could be compared")
    return equal(f"their values agree to {digits} digits by numerical evaluation")


def _as_rounding(gold: Node, ours: Evaluation, answer: Node, theirs: Evaluation, context: Context) -> Finding | None:
    """The policy on decimals applies, with the digits found in place of each side that is not one."""
    if ours.value.imag or theirs.value.imag:
        return None
    first, second = (
        node if as_decimal(node, context) or isinstance(node, Number) else _stand_in(found)
        for node, found in ((gold, ours), (answer, theirs))
    )
    return within_tolerance(first, second, context) or rounded_match(first, second, context)


def _stand_in(found: Evaluation) -> Node:
    """A fraction with those digits, whose decimal ends only if the value's does."""
    value, error = _fraction(found.value), _fraction(found.error)
    short = value.limit_denominator(10**6)
    return Number(short if abs(short - value) <= 10 * error else value * (1 + Fraction(1, 3**300)))

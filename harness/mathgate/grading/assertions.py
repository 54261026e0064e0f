"""Assertions for use in any test. Each failure shows both values and why they do not match."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from mathgate.errors import MathgateError
from mathgate.grading.compare.equivalence import equivalent
from mathgate.grading.extract import extract_claim
from mathgate.grading.question import Question
from mathgate.grading.read.formula import read
from mathgate.grading.read.gold import GoldValue, gold_text
from mathgate.grading.verdict import Context, Verdict
from mathgate.grading.verify import verify
from mathgate.maths.syntax.parser import ParseError
from mathgate.maths.tree import Node, Quantity, Relation
from mathgate.maths.values.exact import Undecidable, Undefined, Work
from mathgate.maths.values.identity import variables

if TYPE_CHECKING:
    from mathgate.grading.steps import StepReport

_SHOWN = 300


def assert_equivalent(gold: GoldValue, response: str, question: str | None = None, **options: Any) -> Verdict:
    """Fail unless `verify` finds the response equal to the gold. It takes the same arguments."""
    __tracebackhide__ = True
    verdict = verify(gold, response, question, **options)
    if not verdict:
        headline = "The answer is not the gold" if verdict.status == "different" else "The answer could not be graded"
        raise _failure(headline, gold=gold, answer=verdict.answer, response=response, reason=verdict.reason)
    return verdict


def assert_numeric_close(expected: object, actual: object, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> None:
    """Fail unless two numbers are close, by the rule of `math.isclose`. Either may be a formula or a whole reply."""
    __tracebackhide__ = True
    if not (0 <= rel_tol < math.inf and 0 <= abs_tol < math.inf):
        raise MathgateError(f"rel_tol and abs_tol must be finite and not negative, not {rel_tol!r} and {abs_tol!r}.")
    (a, b), (c, d) = (_number(value, expected, actual) for value in (expected, actual))
    gap = (a - c) ** 2 + (b - d) ** 2  # squared, to stay exact
    if gap > max(Fraction(rel_tol) ** 2 * max(a * a + b * b, c * c + d * d), Fraction(abs_tol) ** 2):
        raise _failure(
            "The numbers are not close",
            expected=f"{expected} = {_decimal(a, b)}",
            actual=f"{actual} = {_decimal(c, d)}",
            reason=f"They differ by {_decimal(c - a, d - b)}, with rel_tol={rel_tol:g} and abs_tol={abs_tol:g}.",
        )


def assert_symbolic_equal(expected: object, actual: object) -> None:
    """Fail unless two expressions, relations or collections are exactly the same. No rounding is allowed."""
    __tracebackhide__ = True
    trees = [_tree(value, expected, actual) for value in (expected, actual)]
    finding = equivalent(trees[0], trees[1], Context(Question(), exact=True))
    if not finding:
        headline = (
            "The expressions differ" if finding.status == "different" else "The expressions could not be compared"
        )
        raise _failure(headline, expected=expected, actual=actual, reason=finding.why)


def assert_sound(problem: str, steps: str | Sequence[str]) -> "StepReport":
    """Fail if `check_steps` refutes a claim, or can check none. Passing means not refuted, which is no proof."""
    __tracebackhide__ = True
    from mathgate.grading.steps import check_steps

    report = check_steps(problem, steps)
    for claim in report.claims:
        if claim.status == "invalid":
            headline = f"Step {claim.step + 1} is refuted"
            raise _failure(headline, step=report.steps[claim.step], claim=claim.text, reason=claim.reason)
    if report.score is None:
        reason = f"It has {len(report.claims)} claims, and mathematics could decide none of them."
        raise _failure("Nothing in the solution could be checked", solution="\n".join(report.steps), reason=reason)
    return report


def _tree(value: Any, expected: object, actual: object) -> Node:
    __tracebackhide__ = True
    text = gold_text(value) if isinstance(value, str | int | float | complex | list | tuple) else str(value)
    found = extract_claim(text)
    try:
        return read(found.text if found else "")
    except ParseError as error:
        raise _failure("A value is not mathematics", expected=expected, actual=actual, reason=error) from None


def _number(value: object, expected: object, actual: object) -> tuple[Fraction, Fraction]:
    __tracebackhide__ = True
    from mathgate.maths.values.numeric import approximate

    tree = _tree(value, expected, actual)
    while isinstance(tree, Relation | Quantity):
        if isinstance(tree, Relation) and not {"=", "approx"}.issuperset(tree.operators):
            break
        tree = tree.operands[-1] if isinstance(tree, Relation) else tree.value
    try:
        if names := variables(tree):
            raise Undecidable(f"it has the variable {min(names)}")
        return approximate(tree, {}, Work(), 256)
    except (Undecidable, Undefined) as error:
        reason = str(error) or "it is undefined"
        raise _failure("A value is not a number", expected=expected, actual=actual, reason=reason) from None


def _decimal(real: Fraction, imaginary: Fraction) -> str:
    import mpmath

    a, b = (mpmath.mpf(part.numerator) / part.denominator for part in (real, imaginary))
    return str(mpmath.nstr(mpmath.mpc(a, b) if imaginary else a, 15))


def _failure(headline: str, **fields: object) -> AssertionError:
    lines = [f"{headline}."]
    for name, value in fields.items():
        text = "(none)" if value is None else str(value)
        lines.append(f"  {name + ':':<10}{text if len(text) <= _SHOWN else '...' + text[-_SHOWN:]}")
    return AssertionError("\n".join(lines))

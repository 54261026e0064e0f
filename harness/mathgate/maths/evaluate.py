"""The value of a closed form, definite integral, series or product, with the digits that can be vouched for."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import mpmath
from flint import acb, arb, ctx
from mpmath.libmp import from_man_exp

from mathgate.errors import MathgateError
from mathgate.maths.calculus.integrals import integrate
from mathgate.maths.calculus.series import sum_series
from mathgate.maths.calculus.task import Shared, Task, round_bits
from mathgate.maths.precision import Ball, Budget, Diverges, OutOfBudget, Unevaluable, bits_for, log2_size, precision
from mathgate.maths.syntax.posts import read_sides
from mathgate.maths.syntax.readings import USUAL, Elliptic, Notation, check_notation, doubts, readings
from mathgate.maths.tree import Integral, Node, Number, Series, children, substitute, walk
from mathgate.maths.values.balls import compile_ball, is_calculus
from mathgate.maths.values.derivatives import differentiated
from mathgate.maths.values.exact import Undecidable

MOST_DIGITS = 10_000
# A unit is about a fifth of a microsecond, so this is a few seconds.
DEFAULT_BUDGET = 20_000_000
# What is tried, in turn, when the digits asked for cost too much.
_USEFUL_DIGITS = 21
_FALLBACK_DIGITS = (30, _USEFUL_DIGITS, 12)
# Two estimates that agree on fewer digits than this may do so by chance.
_FEWEST_DIGITS = 8
_SPARE_BITS = 14
_MOST_EXTRA_BITS = 8192
# Reading a formula's singular points is not counted as work, and takes three times as long with each level.
_DEEPEST_NESTING = 5


@dataclass(frozen=True)
class Evaluation:
    """`value` is an mpmath number when `status` is "ok", and `error` then bounds its absolute error.

    A value that cannot be told from zero is 0 with no significant `digits`; its `error` says how small it is.
    """

    status: Literal["ok", "diverges", "unresolved"]
    value: Any = None
    digits: int = 0
    reason: str = ""
    error: Any = field(default=None, repr=False)

    def __str__(self) -> str:
        if self.status != "ok":
            return f"{self.status}: {self.reason}"
        # mpmath cannot print a number whose mantissa is far longer than the digits asked for.
        rounded = mpmath.fadd(self.value, 0, prec=bits_for(self.digits) + 64)
        return str(mpmath.nstr(rounded, max(self.digits, 1), strip_zeros=not self.value))


def evaluate(
    latex: str,
    digits: int = 30,
    *,
    elliptic: Elliptic = "modulus",
    notation: Notation | None = None,
    bindings: Mapping[str, int | Fraction] | None = None,
    budget: float = DEFAULT_BUDGET,
) -> Evaluation:
    """Evaluate a closed form, definite integral, series or product to `digits` significant digits.

    `elliptic` says whether K, E, F and Pi take the "modulus" k or the "parameter" m = k^2. `notation` says what
    a letter with several meanings is, as in {"H": "hermite"}. `bindings` gives letters exact values. `budget` bounds
    the work, which is counted and not timed.
    """
    if not isinstance(latex, str):
        raise MathgateError(f"evaluate takes LaTeX as a string, but got {type(latex).__name__}. Pass str(value).")
    check_options(digits, elliptic, notation)
    try:
        tree, _ = read_sides(latex)[0]
    except Unevaluable as error:
        return Evaluation("unresolved", reason=_sentence(error))
    return evaluate_tree(tree, digits, elliptic=elliptic, notation=notation, bindings=bindings, budget=budget)


def evaluate_tree(
    tree: Node,
    digits: int = 30,
    *,
    elliptic: Elliptic = "modulus",
    notation: Notation | None = None,
    bindings: Mapping[str, int | Fraction] | None = None,
    budget: float = DEFAULT_BUDGET,
) -> Evaluation:
    """`evaluate` for a tree that is already parsed."""
    check_options(digits, elliptic, notation)
    try:
        values = {name: Number(Fraction(value)) for name, value in (bindings or {}).items()}
        tree = substitute(differentiated(tree), values)
        reading, *others = found = readings((tree,), {**USUAL, "K": elliptic, **(notation or {})})
        if others:
            raise Unevaluable(f"its notation is in doubt: {doubts(found)}. Choose with `notation`")
        result = _evaluated(reading.trees[0], digits, budget)
        return (
            replace(result, reason=f"{result.reason[:-1]}, with {reading.described}.") if reading.notation else result
        )
    except Diverges as error:
        return Evaluation("diverges", reason=_sentence(error))
    except (Unevaluable, Undecidable) as error:
        return Evaluation("unresolved", reason=_sentence(error))
    except RecursionError:
        return Evaluation("unresolved", reason="It is nested too deeply.")


def _evaluated(tree: Node, digits: int, budget: float) -> Evaluation:
    calculus = [node for node in walk(tree) if is_calculus(node)]
    if not calculus:
        return _closed_form(tree, digits, Budget(budget))
    if _nesting(tree) > _DEEPEST_NESTING:
        raise Unevaluable(f"it nests more than {_DEEPEST_NESTING} integrals or sums")
    nested = any(is_calculus(inner) for node in calculus for inner in list(walk(node))[1:])
    return _by_calculus(tree, digits, nested, budget)


def check_options(digits: int, elliptic: str, notation: Notation | None = None) -> None:
    if not isinstance(notation, Mapping | None):
        raise MathgateError(f'notation is {notation!r}. Give a mapping, such as {{"H": "hermite"}}.')
    check_notation(notation or {})
    if isinstance(digits, bool) or not isinstance(digits, int) or not 1 <= digits <= MOST_DIGITS:
        raise MathgateError(f"digits is {digits!r}. Give a whole number from 1 to {MOST_DIGITS}.")
    if elliptic not in ("modulus", "parameter"):
        raise MathgateError(f'elliptic is {elliptic!r}. Give "modulus" or "parameter".')


def _nesting(node: Node) -> int:
    return isinstance(node, Integral | Series) + max(map(_nesting, children(node)), default=0)


def _sentence(clause: object) -> str:
    text = str(clause).rstrip(".")
    return f"{text[:1].upper()}{text[1:]}."


def _closed_form(tree: Node, digits: int, budget: Budget) -> Evaluation:
    compiled, wanted = compile_ball(tree, (), budget), bits_for(digits) + _SPARE_BITS
    bits, value = wanted + 32, arb.nan()
    while bits < wanted + _MOST_EXTRA_BITS:
        try:
            with precision(round_bits(bits)):
                attempt = compiled()
        except OutOfBudget:
            if not value.is_finite():
                raise
            break
        value = attempt if attempt.is_finite() else value
        if value.is_finite() and value.rel_accuracy_bits() >= wanted:
            break
        bits = 2 * bits
    if not value.is_finite():
        raise Unevaluable("it is undefined, or too large to evaluate")
    return _vouch(value, digits, 1, "The digits are proved, by ball arithmetic.")


class _Result(NamedTuple):
    value: Ball
    is_proved: bool


def _by_calculus(tree: Node, digits: int, nested: bool, budget: float) -> Evaluation:
    """Nested integrals start with fewer digits, and go up if that was cheap."""
    first = min(digits, _USEFUL_DIGITS) if nested else digits
    found, aim, spent = _most_digits(tree, first, budget * (1.5 if nested else 0.7), budget / 4)
    if aim == first < digits:
        # Each level of nesting takes work in step with the digits, and somewhat more.
        affordable = [aim for aim in (digits, _FALLBACK_DIGITS[0]) if spent * (aim / first) ** 3 < budget]
        with suppress(Unevaluable):
            if affordable:
                better = _with_cancellation(tree, bits_for(min(affordable[0], digits)), Budget(budget))
                found = better if better.value.rad() < found.value.rad() else found
    if not found.value.is_finite():
        raise Unevaluable("it is undefined, or could not be computed")
    if found.is_proved:
        return _vouch(found.value, digits, 1, "The digits are proved, by rigorous integration in ball arithmetic.")
    how = "The digits are estimated, from two computations that agree on them."
    result = _vouch(found.value, digits, _FEWEST_DIGITS, how)
    # The two computations share part of their error, so their difference can fall short of it by a small factor.
    return replace(result, error=mpmath.ldexp(result.error, 3))


def _most_digits(tree: Node, digits: int, budget: float, last_budget: float) -> tuple[_Result, int, float]:
    """Asks for fewer digits when the budget runs out. Gives also the digits aimed at, and the work spent on them."""
    *aims, last = [digits, *(aim for aim in _FALLBACK_DIGITS if aim < digits)]

    def attempt(aim: int, units: float) -> tuple[_Result, int, float]:
        allowed = Budget(units)
        return _with_cancellation(tree, bits_for(max(aim, _FEWEST_DIGITS + 2)), allowed), aim, units - allowed.left

    for aim in aims:
        with suppress(OutOfBudget):
            return attempt(aim, budget)
    return attempt(last, last_budget if aims else budget)


def _with_cancellation(tree: Node, wanted: int, budget: Budget) -> _Result:
    """Errors are relative to the size of the parts, so if those cancel it is done again with more bits."""
    bits = wanted + _SPARE_BITS
    found = _Evaluator(bits, budget).result(tree)
    for _ in range(3):
        if not found.value.is_finite() or (reached := found.value.rel_accuracy_bits()) > wanted:
            break
        bits += wanted - reached + _SPARE_BITS if reached > 4 else bits
        try:
            again = _Evaluator(bits, budget).result(tree)
        except Unevaluable:
            break
        if not again.value.is_finite() or not again.value.rad() < found.value.rad() / 16:
            break
        found = again
    return found


class _Evaluator:
    def __init__(self, bits: int, budget: Budget) -> None:
        self.task = Task(Shared(budget, self._calculus), bits)
        self.constants: dict[Node, Ball] = {}

    def result(self, tree: Node) -> _Result:
        with precision(self.task.working_bits):
            value = self.task.point(tree)()
        return _Result(value, self.task.shared.is_proved)

    def _calculus(self, node: Integral | Series, scope: Mapping[str, Ball]) -> Ball:
        if not scope and node in self.constants:
            return self.constants[node]
        task = replace(self.task, scope=scope, floor=self.task.shared.allowance if scope else 0)
        task.shared.budget.spend(300)
        task.shared.is_proved &= isinstance(node, Integral)
        with precision(max(ctx.prec, task.working_bits) if scope else task.working_bits):
            value = integrate(task, node) if isinstance(node, Integral) else sum_series(task, node)
        if not scope:
            self.constants[node] = value
        return value


def _vouch(value: Ball, digits: int, fewest: int, how: str) -> Evaluation:
    with precision(64):
        error = (value.real.rad() + value.imag.rad()).upper()
        if not abs(value) > 0:
            if not error < arb(10) ** -max(digits, 20):
                raise Unevaluable("no digit of it could be confirmed")
            bound = _to_mpmath(abs(value).upper())
            reason = f"It is zero to within {mpmath.nstr(bound, 2)}." if bound else "It is exactly zero."
            return Evaluation("ok", mpmath.mpf(0), 0 if bound else digits, reason, bound)
        # An error under half a unit in the last digit, whatever the first digit is.
        reached = digits if error.is_zero() else math.floor(log2_size(abs(value) / (2 * error)) * math.log10(2))
    if reached < min(fewest, digits):
        raise Unevaluable("too few digits of it could be confirmed")
    real, imaginary = (_to_mpmath(part if abs(part) > 0 else arb(0)) for part in (value.real, value.imag))
    number = mpmath.mp.make_mpc((real._mpf_, imaginary._mpf_)) if type(value) is acb and imaginary else real
    return Evaluation("ok", number, min(reached, digits), how, _to_mpmath(2 * error))


def _to_mpmath(value: Ball) -> Any:
    """The midpoint exactly, whatever mpmath's own precision is."""
    mantissa, exponent = value.mid().man_exp()
    return mpmath.mp.make_mpf(from_man_exp(int(mantissa), int(exponent)))

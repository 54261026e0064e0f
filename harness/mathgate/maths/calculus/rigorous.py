"""Proved digits, by flint's rigorous integration (Johansson, 2018), for a function that is analytic on a finite range.

It bounds the function over ellipses in the complex plane, and so cannot pass over a peak. The bound holds only where
the function is analytic, so an argument that touches a branch cut is made undefined.
"""

from collections.abc import Callable
from itertools import pairwise

from flint import acb, arb

from mathgate.maths.calculus.task import Point, Task
from mathgate.maths.precision import Ball, simplest
from mathgate.maths.tree import Add, Call, Div, Mul, Neg, Node, Number, Pow, Symbol, map_children, symbols
from mathgate.maths.values.balls import Guarded, rational

_MOST_CUTS = 40
_MOST_EVALUATIONS_A_BIT = 40
# What one evaluation on complex balls costs beyond the count for real ones.
_COMPLEX_COST = 40

# These have poles at worst, and a ball that holds a pole is not finite.
_MEROMORPHIC = frozenset(
    ("exp", "sin", "cos", "tan", "cot", "sec", "csc", "sinc", "sinh", "cosh", "tanh", "coth", "sech", "csch")
) | {"gamma", "erf", "erfc", "erfi", "si", "shi", "airyai", "airybi", "fresnels", "fresnelc"}
# For each other function, what must stay off the negative real axis and zero, given its last argument.
_CUTS: dict[str, Callable[[Ball], Ball]] = {
    **dict.fromkeys(("ln", "log", "sqrt", "root", "loggamma", "ei", "ci"), lambda u: u),
    **dict.fromkeys(("atan", "asinh"), lambda u: 1 + u * u),
    **dict.fromkeys(("asin", "acos", "atanh"), lambda u: 1 - u * u),
    "acosh": lambda u: u - 1,
}


class _NotAnalytic(Exception):
    pass


def proved(task: Task, body: Node, variable: str, places: list[Point]) -> Ball | None:
    """The integral from the first place to the last, or None if it cannot be proved with modest work."""
    if task.scope or len(places) > _MOST_CUTS:
        return None
    try:
        f = task.function(_guarded(body, variable), variable)
    except _NotAnalytic:
        return None

    def integrand(z: Ball, _: bool) -> Ball:
        task.shared.budget.spend(_COMPLEX_COST + 2 * f.cost)
        return acb(f.call(z))

    ends, nudge = [place() for place in places], arb(0, arb((1, -task.bits // 2)))
    if not all(integrand(acb(end + nudge, nudge), True).is_finite() for end in ends):
        return None
    total = acb(0)
    for a, b in pairwise(ends):
        piece = _piece(task, integrand, a, b)
        if piece is None:
            return None
        total += piece
    is_real = all(type(simplest(f.call(end))) is arb for end in ends) and "i" not in symbols(body)
    return total.real if is_real and total.imag.contains(0) else simplest(total)


def _piece(task: Task, integrand: Callable[[Ball, bool], Ball], a: Ball, b: Ball) -> Ball | None:
    samples = (abs(integrand(acb(a + (b - a) * share), False)) for share in (0, 0.19, 0.47, 0.83, 1))
    size = (max(sample.mid() for sample in samples) * (b - a)).mid()
    if not size.is_finite():
        return None
    value = _by_flint(integrand, a, b, size, task.bits)
    return value if value.is_finite() and value.rad() <= task.tolerance(size + abs(value)) else None


def _by_flint(integrand: Callable[[Ball, bool], Ball], a: Ball, b: Ball, size: Ball, bits: int) -> Ball:
    """An exception cannot pass through FLINT's C code, so it is held until that has returned."""
    raised: list[BaseException] = []

    def guarded(z: Ball, is_analytic: bool) -> Ball:
        try:
            return acb(0) if raised else integrand(z, is_analytic)
        except BaseException as error:
            raised.append(error)
            return acb(0)

    goal, limit = arb((1, -bits - 10)), _MOST_EVALUATIONS_A_BIT * bits
    value = acb.integral(guarded, a, b, rel_tol=goal, abs_tol=(goal * size).mid(), eval_limit=limit)
    if raised:
        raise raised[0]
    return value


def _guarded(node: Node, variable: str) -> Node:
    if variable not in symbols(node):
        return node
    inner = map_children(node, lambda child: _guarded(child, variable))
    match inner:
        case Symbol() | Number() | Neg() | Add() | Mul() | Div():
            return inner
        case Pow(base, exponent):
            is_whole = (exact := rational(exponent)) is not None and exact.denominator == 1
            return inner if is_whole or variable not in symbols(base) else Pow(_off_cut(base, _CUTS["ln"]), exponent)
        case Call(name, (_,)) if name in _MEROMORPHIC:
            return inner
        case Call(name, (*first, last)) if name in _CUTS and variable not in symbols(*first):
            return Call(name, (*first, _off_cut(last, _CUTS[name])))
    raise _NotAnalytic


def _off_cut(argument: Node, image: Callable[[Ball], Ball]) -> Node:
    def is_safe(value: Ball) -> bool:
        z = acb(image(value))
        return bool(z.real > 0) or not z.imag.contains(0)

    return Guarded(argument, is_safe)

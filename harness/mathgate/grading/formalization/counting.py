"""Whole-number unknowns, by trying every value between their bounds."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from mathgate.grading.formalization.arithmetic import Arithmetic
from mathgate.grading.formalization.conditions import is_wholeness
from mathgate.maths.tree import Listing, Node, Relation, Symbol, minus, symbols
from mathgate.maths.values.exact import Inexact, Undecidable, Undefined
from mathgate.maths.values.polynomials import as_polynomials

Point = dict[str, Fraction]
Bounds = dict[str, tuple[float, float]]
_ROUNDS = 3
_LONGEST_RANGE = 200_000


def bounds_of(conditions: Sequence[Node], names: Sequence[str], arithmetic: Arithmetic) -> Bounds:
    """What the linear conditions leave of each unknown, which may be an endless range."""
    bounds: Bounds = dict.fromkeys(names, (-math.inf, math.inf))
    rows = [row for condition in conditions for row in _at_most_zero(condition, names, arithmetic)]
    for _ in range(_ROUNDS):
        for row in rows:
            _tighten(bounds, *row)
    return bounds


def _at_most_zero(
    condition: Node, names: Sequence[str], arithmetic: Arithmetic
) -> Iterator[tuple[dict[str, Fraction], Fraction]]:
    """Linear forms that the condition keeps from being positive: their coefficients, and their constant."""
    if isinstance(condition, Listing) or is_wholeness(condition) or not isinstance(condition, Relation):
        yield from _of_alternatives(condition, arithmetic)
    elif condition.modulus:
        yield from _of_divisor(condition, arithmetic)
    elif form := _linear(minus(*condition.operands), names):
        (slopes, constant), operator = form, condition.operators[0]
        if operator in ("=", "<", "<="):
            yield slopes, constant
        if operator in ("=", ">", ">="):
            yield {name: -slope for name, slope in slopes.items()}, -constant


def _of_alternatives(condition: Node, arithmetic: Arithmetic) -> Iterator[tuple[dict[str, Fraction], Fraction]]:
    """For an unknown that is one of some listed values."""
    if not isinstance(condition, Listing) or condition.joiner != "or":
        return
    values: dict[Node, list[Fraction]] = {}
    for item in condition.items:
        if not isinstance(item, Relation) or item.operators != ("=",) or item.modulus or symbols(item.operands[1]):
            return
        values.setdefault(item.operands[0], []).append(arithmetic.value(item.operands[1]))
    if len(values) == 1:
        yield from _between(*values.popitem())


def _of_divisor(condition: Relation, arithmetic: Arithmetic) -> Iterator[tuple[dict[str, Fraction], Fraction]]:
    assert condition.modulus
    if not symbols(*condition.operands) and (number := abs(arithmetic.value(minus(*condition.operands)))):
        yield from _between(condition.modulus, [Fraction(1), number])  # divisors are taken to be positive


def _between(unknown: Node, values: list[Fraction]) -> Iterator[tuple[dict[str, Fraction], Fraction]]:
    if isinstance(unknown, Symbol):
        yield {unknown.name: Fraction(1)}, -max(values)
        yield {unknown.name: Fraction(-1)}, min(values)


def _linear(tree: Node, names: Sequence[str]) -> tuple[dict[str, Fraction], Fraction] | None:
    try:
        polynomial = as_polynomials([*map(Symbol, names), tree])[-1]
    except Undecidable:
        return None
    if polynomial.total_degree() != 1 or any(polynomial.degrees()[len(names) :]):
        return None
    terms = {powers: Fraction(int(number.p), int(number.q)) for powers, number in polynomial.terms()}
    slopes = {names[powers.index(1)]: number for powers, number in terms.items() if any(powers)}
    return slopes, next((number for powers, number in terms.items() if not any(powers)), Fraction(0))


def _tighten(bounds: Bounds, slopes: dict[str, Fraction], constant: Fraction) -> None:
    for name, slope in slopes.items():
        ends = [(factor, bounds[other][factor < 0]) for other, factor in slopes.items() if other != name]
        if any(abs(end) == math.inf for _, end in ends):
            continue
        limit = -(constant + sum(factor * int(end) for factor, end in ends)) / slope
        low, high = bounds[name]
        bounds[name] = (low, min(high, math.floor(limit))) if slope > 0 else (max(low, math.ceil(limit)), high)


def is_small(bounds: Bounds) -> bool:
    return all(abs(low) != math.inf != abs(high) and high - low < _LONGEST_RANGE for low, high in bounds.values())


def points_within(bounds: Bounds, conditions: Sequence[Node], arithmetic: Arithmetic) -> Iterator[Point]:
    """In ascending order. Each condition is tested as soon as its unknowns have values. Only work ends a range."""
    names = list(bounds)
    last = [max((names.index(name) for name in symbols(one) if name in bounds), default=0) for one in conditions]

    def extended(point: Point) -> Iterator[Point]:
        if len(point) == len(names):
            yield point
            return
        due = [one for one, place in zip(conditions, last, strict=True) if place == len(point)]
        value, high = bounds[names[len(point)]]
        while value <= high:
            longer = {**point, names[len(point)]: Fraction(value)}
            if _all_hold(due, longer, arithmetic):
                yield from extended(longer)
            value += 1

    return extended({})


def _all_hold(conditions: list[Node], point: Point, arithmetic: Arithmetic) -> bool:
    arithmetic.work.spend(5)
    outer, arithmetic.point = arithmetic.point, point
    try:
        return all(map(arithmetic.holds, conditions))
    except Undefined:
        return False
    except Inexact:
        raise Undecidable("a condition on whole numbers has an irrational value") from None
    finally:
        arithmetic.point = outer

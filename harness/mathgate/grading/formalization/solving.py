"""The values that terms can take under conditions: by counting, by algebra, by an SMT solver, or by a search."""

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from mathgate.grading.audit import algebra
from mathgate.grading.audit.wording import Unchecked
from mathgate.grading.formalization.arithmetic import Arithmetic
from mathgate.grading.formalization.conditions import WHOLE, relation, whole_names
from mathgate.grading.formalization.counting import bounds_of, is_small, points_within
from mathgate.grading.steps.arithmetic import ORDER
from mathgate.grading.steps.points import Equation, Point, compiled, solutions
from mathgate.grading.steps.values import most_places, unknowns
from mathgate.maths.backends import smt
from mathgate.maths.tree import Add, Listing, Mul, Node, Number, Relation, Symbol, substitute, symbols
from mathgate.maths.values.exact import TooMuchWork, Undecidable

_NOT_FIXED = "its conditions do not fix the quantity wanted"
_MOST_VALUES = 40
_MOST_COUNTED = 400
_MOST_UNKNOWNS = 8
_SEARCHES = 28
_MOST_SEARCHED = 10
_PLACES = 12
_ERROR_OF_SEARCH = 1e-10


class Values(NamedTuple):
    rows: list[tuple[Node, ...]]
    """For each solution, the terms with its numbers in them."""
    is_complete: bool = True
    """It was shown that there are no others."""


def solve(conditions: Sequence[Node], terms: tuple[Node, ...], goal: str, arithmetic: Arithmetic) -> Values:
    """`goal` is `all`, `count`, `min` or `max`. For the last two, the rows may hold more than the extreme."""
    names = sorted(free_names(*conditions, *terms))
    if not 0 < len(names) <= _MOST_UNKNOWNS:
        raise Undecidable(f"it must have from 1 to {_MOST_UNKNOWNS} unknowns")
    whole = whole_names(conditions)
    if not whole and goal in ("all", "count") and all(isinstance(one, Relation) for one in conditions):
        return _of_equations(conditions, terms, goal, names, arithmetic)
    counted = _by_counting(conditions, terms, goal, names, arithmetic) if whole >= set(names) else None
    return counted or _by_smt(conditions, terms, goal, whole)


def _of_equations(
    conditions: Sequence[Node], terms: tuple[Node, ...], goal: str, names: list[str], arithmetic: Arithmetic
) -> Values:
    if found := _by_algebra(conditions, terms, names, arithmetic):
        return found
    with suppress(Undecidable):
        found = _by_smt(conditions, terms, goal, frozenset())
    if found and len(found.rows) > _MOST_VALUES:
        raise Undecidable(_NOT_FIXED)
    # Equations with no real solution may be meant to have complex ones.
    return found if found and found.rows else _by_search(conditions, terms, names, arithmetic)


def free_names(*trees: Node) -> set[str]:
    return symbols(*trees) & unknowns(Listing(",", trees)) - {WHOLE.name}


def _filled(terms: tuple[Node, ...], point: dict[str, Fraction]) -> tuple[Node, ...]:
    return tuple(substitute(term, {name: Number(value) for name, value in point.items()}) for term in terms)


def _by_counting(
    conditions: Sequence[Node], terms: tuple[Node, ...], goal: str, names: list[str], arithmetic: Arithmetic
) -> Values | None:
    bounds = bounds_of(conditions, names, arithmetic)
    is_scan = goal == "min" and terms == (Symbol(names[0]),) and len(names) == 1 and bounds[names[0]][0] > -math.inf
    if not (is_scan or is_small(bounds)):
        return None
    points, before = points_within(bounds, conditions, arithmetic), arithmetic.work.left
    try:
        return Values([_filled(terms, point) for point in ([next(points)] if is_scan else points)])
    except StopIteration:
        return Values([])
    except TooMuchWork:
        arithmetic.work.left = before // 10  # enough to read what the SMT solver finds
        return None


def _by_algebra(
    conditions: Sequence[Node], terms: tuple[Node, ...], names: list[str], arithmetic: Arithmetic
) -> Values | None:
    """A linear system, or one polynomial equation."""
    equations = [one for one in conditions if isinstance(one, Relation) and one.operators == ("=",)]
    if len(names) == len(equations) == 1 and 0 < _equation(equations[0]).degree <= _MOST_SEARCHED:
        return _by_search(conditions, terms, names, arithmetic)._replace(is_complete=True)
    try:
        point = algebra.linear_solution(equations) if len(equations) == len(conditions) else {}
    except Unchecked:
        return None
    return Values([_filled(terms, point)]) if point.keys() >= set(names) else None


def _by_smt(conditions: Sequence[Node], terms: tuple[Node, ...], goal: str, whole: frozenset[str]) -> Values:
    declared = {relation(Symbol(name), "in", WHOLE) for name in whole}
    kept = tuple(one for one in conditions if one not in declared)
    most = _MOST_COUNTED if goal == "count" and whole else _MOST_VALUES
    found = smt.solved(smt.Query(kept, whole, terms, goal, most))
    return Values([tuple(map(approximate, row)) for row in found.values], found.is_complete)


def is_approximate(tree: Node) -> bool:
    return most_places(tree) >= _PLACES


def approximate(value: Fraction, error: float = 1e-13) -> Number:
    """A number that was not worked out exactly, as the simple fraction that it lies by, or else as a decimal."""
    near = value.limit_denominator(1000)
    return (
        Number(near)
        if abs(near - value) <= error * float(max(min(abs(value), Fraction(10**6)), Fraction(1)))
        else Number(value, _PLACES)
    )


def _by_search(conditions: Sequence[Node], terms: tuple[Node, ...], names: list[str], arithmetic: Arithmetic) -> Values:
    """Newton's method from many starts, which may miss a solution."""
    tests = [(one.operators[0], _equation(one)) for one in conditions if isinstance(one, Relation)]
    rows = {}
    for point in _roots(tests, frozenset(names), arithmetic):
        values = [complex(compiled(term)(point)) for term in terms]
        rows[tuple(f"{round(value.real, 9):.6g} {round(value.imag, 6):.6g}" for value in values)] = values
    if len(rows) > _MOST_SEARCHED:
        raise Undecidable(_NOT_FIXED)
    return Values([tuple(map(_as_tree, values)) for values in rows.values()], is_complete=False)


def _equation(condition: Relation) -> Equation:
    return Equation(condition.operands[0], condition.operands[1], "")


def _roots(tests: list[tuple[str, Equation]], names: frozenset[str], arithmetic: Arithmetic) -> list[Point]:
    equations = [test for operator, test in tests if operator == "="]
    if frozenset().union(*(equation.names for equation in equations)) < names:
        raise Undecidable("its equations do not fix every unknown")
    found = solutions(equations, names, arithmetic.work, _SEARCHES)
    return [point for point in found if all(_is_met(*test, point) for test in tests)]


def _as_tree(value: complex) -> Node:
    real, imaginary = (approximate(Fraction(part), _ERROR_OF_SEARCH) for part in (value.real, value.imag))
    return (
        real
        if not imaginary.value or abs(value.imag) < 1e-8 * abs(value)
        else Add((real, Mul((imaginary, Symbol("const i")))))
    )


def _is_met(operator: str, test: Equation, point: Point) -> bool:
    if test.holds(point, 1e-9):
        return operator in ("=", "<=", ">=")
    gap = test.gap(point)[0]
    return operator == "!=" or (operator != "=" and not gap.imag and bool(ORDER[operator](gap.real, 0)))

"""Checks a relation between two sides that have no variables."""

import operator
import re
from dataclasses import replace
from fractions import Fraction

from mathgate.grading.steps import wording
from mathgate.grading.steps.chains import Side
from mathgate.grading.steps.claims import Finding, invalid, unchecked, valid
from mathgate.grading.steps.doubts import Setting, doubts
from mathgate.grading.steps.values import Value, last_figure, literal, mantissa, most_places, readings, signs, value_of
from mathgate.grading.text.units import read_unit
from mathgate.maths.tree import Add, Div, Mul, Neg, Node, Number, Symbol, map_children, walk
from mathgate.maths.values.exact import Work

ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ROUGH = Fraction(1, 100)
"""The relative error allowed where a value is said to be approximate."""


def compare(left: Side, relation: str, right: Side, setting: Setting) -> Finding:
    assert left.tree and right.tree
    lefts, rights = signs(left.tree), signs(right.tree)
    table = [
        [_compare(replace(left, tree=a), relation, replace(right, tree=b), setting) for a in lefts] for b in rights
    ]
    rank = ("valid", "unchecked", "invalid").index
    best = [min(row, key=lambda finding: rank(finding.status)) for row in table]
    return (max if len(lefts) > 1 else min)(best, key=lambda finding: rank(finding.status))


def _compare(left: Side, relation: str, right: Side, setting: Setting) -> Finding:
    assert left.tree and right.tree
    is_share = isinstance(left.tree, Div) and any(unit.startswith("of") for unit in left.units[-1:])
    # A number in scientific notation is a calculation too, unless it changes its unit.
    is_restated = mantissa(left.tree) and left.units and right.units and left.units != right.units
    if is_restated or ((literal(left.tree) or is_share) and literal(right.tree) and (left.units or right.units)):
        return _conversion(left, relation, right, setting.work)
    if converted := _in_one_unit(left, right):
        return _compare(Side("", converted), relation, Side("", right.tree), setting)
    pairs = [(a, b, value_of(a, setting.work), value_of(b, setting.work)) for a, b in readings(left.tree, right.tree)]
    x, y = pairs[0][2:]
    witness = f"The left side is {x} and the right side is {y}."
    if relation in ORDER or relation == "!=":
        if any(_is_ordered(u, relation, v) for _, _, u, v in pairs):
            return valid(witness)
        is_doubtful = x.imaginary or y.imaginary or left.units != right.units or setting.moduli
        return unchecked("It may compare unlike things.") if is_doubtful else invalid(witness)
    for _, _, u, v in pairs:
        if u.equals(v):
            return valid(f"Both sides are {u}.")
    is_rough = relation == "approx" or bool(wording.ROUNDED.search(setting.near))
    if any(u.distance(v) <= _slack(a, b, u, v, is_rough, setting) for a, b, u, v in pairs):
        return valid(f"The left side is {x}, which is {y} to the digits shown.")
    if doubt := next(doubts(left, right, x, y, is_rough, setting), None):
        return unchecked(doubt)
    return invalid(witness)


def _in_one_unit(left: Side, right: Side) -> Node | None:
    """A sum of lengths or times, such as 4 feet - 40 inches, in the unit of the right side."""
    if not isinstance(left.tree, Add) or len(left.tree.terms) != len(left.units) or len(right.units) != 1:
        return None
    *units, target = (read_unit(unit) for unit in (*left.units, *right.units))
    is_exact = target.dimension in ({("length", 1)}, {("time", 1)}) and all(map(literal, left.tree.terms))
    if not is_exact or any(unit.dimension != target.dimension for unit in units) or len({u.size for u in units}) < 2:
        return None
    if any(unit.size > 3600 or (unit.size / target.size).denominator > 3600 for unit in (*units, target)):
        return None  # a day may be a working day, and a conversion between systems may be rounded
    return Add(
        tuple(Mul((term, Number(unit.size / target.size))) for term, unit in zip(left.tree.terms, units, strict=True))
    )


def _is_ordered(x: Value, relation: str, y: Value) -> bool:
    if x.equals(y) or relation == "!=":
        return relation in ("<=", ">=") if x.equals(y) else relation == "!="
    return not (x.imaginary or y.imaginary) and bool(ORDER[relation](x.real, y.real))


def _conversion(left: Side, relation: str, right: Side, work: Work) -> Finding:
    assert left.tree and right.tree
    a, b = (read_unit(" ".join(side.units[:1])) for side in (left, right))
    if relation == "=" and a.dimension and a.dimension == b.dimension and not a.nouns | b.nouns:
        x, y = value_of(left.tree, work).real * a.size * a.scale, value_of(right.tree, work).real * b.size * b.scale
        if x == y:
            return valid("The two measures are the same.")
    return unchecked("It relates quantities of different things.")


def _slack(left: Node, right: Node, x: Value, y: Value, is_rough: bool, setting: Setting) -> Fraction:
    """How far apart the sides may be for rounding alone: a unit in the last place of each number that looks rounded."""
    slack = _ROUGH * max(abs(x.real), abs(y.real)) if is_rough else Fraction(0)
    nodes = [*walk(left), *walk(right)]
    places = most_places(left, right)
    if Symbol("pi") in nodes and (places or Symbol("pi") not in walk(right)):
        slack += abs(x.real) / 1500  # 3.14 or 22/7 for pi
    if places and mantissa(right):
        slack += last_figure(right, setting.work) / 2  # worked out from measurements
    is_sum = all(isinstance(node, Add | Neg | Number) for node in nodes)
    is_rounded = setting.is_inexact or (is_rough and not re.search(r"two decimal|cent|money", setting.near))
    if is_sum and not is_rounded and places <= min(2, most_places(right)):
        return Fraction(0)
    for side, value in ((left, x), (right, y)):
        for number in [node for node in walk(side) if isinstance(node, Number) and node.places is not None][:12]:
            unit = Fraction(10) ** -(number.places or 0)
            is_copied = number in walk(left if side is right else right)
            is_result = literal(side) or (side is right and number.value >= 10 * unit)
            if not is_copied and (is_result or is_rough or _looks_rounded(number, setting.is_inexact)):
                slack += value_of(_nudged(side, number, unit), setting.work).distance(value)
    return slack


def _looks_rounded(number: Number, is_inexact: bool) -> bool:
    places = number.places or 0
    last_two = int(number.value * 10**places) % 100 if places > 0 else 0
    return places > 2 or (places == 2 and last_two % 5 != 0) or (is_inexact and last_two % 10 != 0)


def _nudged(node: Node, number: Number, by: Fraction) -> Node:
    return Number(number.value + by) if node is number else map_children(node, lambda child: _nudged(child, number, by))

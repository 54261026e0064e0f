"""Checks a relation between two sides that have no variables."""

import operator
import re
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from mathgate.grading.steps import wording
from mathgate.grading.steps.chains import Side
from mathgate.grading.steps.claims import Finding, invalid, unchecked, valid
from mathgate.grading.steps.doubts import Mismatch, Setting, first_doubt
from mathgate.grading.steps.values import Value, last_figure, literal, mantissa, most_places, readings, signs, value_of
from mathgate.grading.text.units import Unit, read_unit
from mathgate.maths.tree import Add, Div, Mul, Neg, Node, Number, map_children, symbols, walk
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


class _Reading(NamedTuple):
    left: Node
    right: Node
    x: Value
    y: Value


def _compare(left: Side, relation: str, right: Side, setting: Setting) -> Finding:
    assert left.tree and right.tree
    if _only_restates(left, right):
        return _conversion(left, relation, right, setting.work)
    if converted := _in_one_unit(left, right):
        return _compare(Side("", converted), relation, Side("", right.tree), setting)
    work = setting.work
    found = [_Reading(a, b, value_of(a, work), value_of(b, work)) for a, b in readings(left.tree, right.tree)]
    if relation in ORDER or relation == "!=":
        return _ordering(found, relation, is_alike=left.units == right.units and not setting.moduli)
    is_rough = relation == "approx" or bool(wording.ROUNDED.find(setting.near))
    return _equality(found, Mismatch(left, right, left.tree, right.tree, found[0].x, found[0].y, is_rough, setting))


def _only_restates(left: Side, right: Side) -> bool:
    """Whether the sides are two measures, with no calculation: 2 hours = 120 minutes."""
    assert left.tree and right.tree
    if mantissa(left.tree) and left.units and right.units and left.units != right.units:
        return True  # a number in scientific notation is a calculation, unless it changes its unit
    return bool((literal(left.tree) or _is_share(left)) and literal(right.tree) and left.units + right.units)


def _is_share(side: Side) -> bool:
    return isinstance(side.tree, Div) and any(unit.startswith("of") for unit in side.units[-1:])


def _witness(reading: _Reading) -> str:
    return f"The left side is {reading.x} and the right side is {reading.y}."


def _ordering(found: list[_Reading], relation: str, is_alike: bool) -> Finding:
    if any(_is_ordered(reading.x, relation, reading.y) for reading in found):
        return valid(_witness(found[0]))
    if found[0].x.imaginary or found[0].y.imaginary or not is_alike:
        return unchecked("It may compare unlike things.")
    return invalid(_witness(found[0]))


def _equality(found: list[_Reading], sides: Mismatch) -> Finding:
    for reading in found:
        if reading.x.equals(reading.y):
            return valid(f"Both sides are {reading.x}.")
    if any(one.x.distance(one.y) <= _slack(one, sides.is_rough, sides.setting) for one in found):
        return valid(f"The left side is {sides.x}, which is {sides.y} to the digits shown.")
    doubt = first_doubt(sides)
    return unchecked(doubt) if doubt else invalid(_witness(found[0]))


def _in_one_unit(left: Side, right: Side) -> Node | None:
    """A sum of lengths or times, such as 4 feet - 40 inches, in the unit of the right side."""
    if not isinstance(left.tree, Add) or len(left.tree.terms) != len(left.units) or len(right.units) != 1:
        return None
    *units, target = map(read_unit, left.units + right.units)
    if not all(map(literal, left.tree.terms)) or not _convert_exactly(units, target):
        return None
    terms = zip(left.tree.terms, units, strict=True)
    return Add(tuple(Mul((term, Number(unit.size / target.size))) for term, unit in terms))


def _convert_exactly(units: list[Unit], target: Unit) -> bool:
    if target.dimension not in ({("length", 1)}, {("time", 1)}) or len({unit.size for unit in units}) < 2:
        return False
    # A day may be a working day, and a conversion between systems may be rounded.
    return all(
        unit.dimension == target.dimension and unit.size <= 3600 and (unit.size / target.size).denominator <= 3600
        for unit in (*units, target)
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


def _slack(reading: _Reading, is_rough: bool, setting: Setting) -> Fraction:
    """How far apart the sides may be for rounding alone: a unit in the last place of each number that looks rounded."""
    left, right, x, y = reading
    if _is_exact_sum(left, right, is_rough, setting):
        return Fraction(0)
    slack = _ROUGH * max(abs(x.real), abs(y.real)) if is_rough else Fraction(0)
    places = most_places(left, right)
    if "pi" in symbols(left) | symbols(right) and (places or "pi" not in symbols(right)):
        slack += abs(x.real) / 1500  # 3.14 or 22/7 for pi
    if places and mantissa(right):
        slack += last_figure(right, setting.work) / 2  # worked out from measurements
    slack += _rounding_effect(left, right, x, is_rough, setting, is_result=False)
    return slack + _rounding_effect(right, left, y, is_rough, setting, is_result=True)


def _is_exact_sum(left: Node, right: Node, is_rough: bool, setting: Setting) -> bool:
    """Adding amounts of money rounds nothing."""
    if not all(isinstance(node, Add | Neg | Number) for node in (*walk(left), *walk(right))):
        return False
    is_rounded = setting.is_inexact or (is_rough and not re.search(r"two decimal|cent|money", setting.near))
    return not is_rounded and most_places(left, right) <= min(2, most_places(right))


def _rounding_effect(
    side: Node, other: Node, value: Value, is_rough: bool, setting: Setting, is_result: bool
) -> Fraction:
    effect = Fraction(0)
    decimals = [node for node in walk(side) if isinstance(node, Number) and node.places is not None]
    for number in decimals[:12]:
        unit = Fraction(10) ** -(number.places or 0)
        if number not in walk(other) and _may_be_rounded(number, side, is_result, is_rough, setting):
            effect += value_of(_nudged(side, number, unit), setting.work).distance(value)
    return effect


def _may_be_rounded(number: Number, side: Node, is_result: bool, is_rough: bool, setting: Setting) -> bool:
    has_two_figures = number.value >= 10 * Fraction(10) ** -(number.places or 0)
    return (
        bool(literal(side)) or (is_result and has_two_figures) or is_rough or _looks_rounded(number, setting.is_inexact)
    )


def _looks_rounded(number: Number, is_inexact: bool) -> bool:
    places = number.places or 0
    last_two = int(number.value * 10**places) % 100 if places > 0 else 0
    return places > 2 or (places == 2 and last_two % 5 != 0) or (is_inexact and last_two % 10 != 0)


def _nudged(node: Node, number: Number, by: Fraction) -> Node:
    return Number(number.value + by) if node is number else map_children(node, lambda child: _nudged(child, number, by))

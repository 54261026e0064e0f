"""Ways in which two unequal numbers may still be what a careful writer meant."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from mathgate.grading.steps import wording
from mathgate.grading.steps.chains import Side
from mathgate.grading.steps.values import (
    NO_VALUE,
    Value,
    is_power_of_ten,
    last_figure,
    literal,
    most_places,
    size,
    value_of,
)
from mathgate.grading.text.units import PARTS, SCALES, lookup
from mathgate.maths.tree import Add, Call, Div, Mul, Node, Number, Pow, map_children, symbols, walk
from mathgate.maths.values.exact import Work

_CONVERSIONS = (7, 12, 16, 24, 36, 52, 60, 100, 144, 365, 1000, 3600, 5280, 10**4, 10**6, 10**9)
_LARGEST_DENOMINATOR = 10**9  # beyond it, a value is an irrational one that has been rounded
_RESCALING = {**SCALES, **PARTS, "k": 1000, "penny": 1, "pennie": 1, "nickel": 5, "dime": 10, "pair": 2}


@dataclass(frozen=True, slots=True)
class Setting:
    """What around a claim bears on how its numbers are read."""

    work: Work
    near: str = ""
    """The words just before and after it."""
    moduli: frozenset[int] = frozenset()
    has_bases: bool = False
    is_continued: bool = False
    """Its right side is the left of another link."""
    is_inexact: bool = False
    """Rounded values have been met, so a number may stand for one."""


class Mismatch(NamedTuple):
    """Two sides with no variables whose values differ."""

    left: Side
    right: Side
    a: Node
    b: Node
    """The trees of the sides."""
    x: Value
    y: Value
    """Their values."""
    is_rough: bool
    setting: Setting


def first_doubt(mismatch: Mismatch) -> str | None:
    return next((doubt for doubt, applies in _DOUBTS if applies(mismatch)), None)


def _is_rounded_to_whole(m: Mismatch) -> bool:
    return bool(literal(m.b)) and m.y.whole is not None and _may_be_rounded(m.x, m.y.whole, m.is_rough, m.setting.near)


def _is_rounded_to_figures(m: Mismatch) -> bool:
    is_measured = most_places(m.a) and m.x.whole is None and not isinstance(m.a, Add)
    return bool(is_measured) and m.x.distance(m.y) <= last_figure(m.b, m.setting.work) / 2 > 1


def _is_congruent(m: Mismatch) -> bool:
    if m.y.whole is None or m.x.imaginary or m.x.real.denominator > _LARGEST_DENOMINATOR:
        return False
    on_a_clock = {12} if wording.CLOCK.find(f"{m.right.text} {m.setting.near}") else set()
    gap = m.x.real - m.y.whole  # a fraction may stand for an inverse
    return any(gap.numerator % modulus == 0 for modulus in m.setting.moduli | on_a_clock)


def _holds_with_points_between_thousands(m: Mismatch) -> bool:
    def widened(node: Node) -> Node:
        is_grouped = isinstance(node, Number) and node.places == 3 and node.value >= 1
        return Number(node.value * 1000) if isinstance(node, Number) and is_grouped else map_children(node, widened)

    work = m.setting.work
    return most_places(m.a, m.b) == 3 and value_of(widened(m.a), work).equals(value_of(widened(m.b), work))


def _differs_by_turns(m: Mismatch) -> bool:
    is_angle = "°" in symbols(m.a) and abs(m.x.real) < 1000 > abs(m.y.real)
    return is_angle and abs(math.remainder(m.x.real - m.y.real, math.tau)) < 1e-9


def _has_function_brackets(m: Mismatch) -> bool:
    is_legendre = m.left.key.startswith("(\\frac") and isinstance(m.a, Div) and m.y.whole in (1, -1)
    return m.x.whole is None and m.y.whole is not None and ("[" in m.left.text or is_legendre)


def _holds_in_some_base(m: Mismatch) -> bool:
    return m.setting.has_bases and any(_holds_in_base(m.a, m.b, base, m.setting.work) for base in range(2, 17))


def _is_running_sum(m: Mismatch) -> bool:
    if not m.setting.is_continued or m.right.text.startswith("("):
        return False
    return any(value_of(start, m.setting.work).equals(m.x) for start in _beginnings(m.b))


def _adds_a_percentage(m: Mismatch) -> bool:
    """As in 50 + 10% = 55."""
    if not isinstance(m.a, Add) or not literal(m.a.terms[-1]):
        return False
    return {"%" in symbols(term) for term in m.a.terms} == {True, False}


def _equates_a_percentage(m: Mismatch) -> bool:
    return bool(literal(m.a)) and "%" in symbols(m.b) - symbols(m.a) and m.y.real <= 2 < m.x.real


def _is_range(m: Mismatch) -> bool:
    if not re.fullmatch(r"\d+[-–]\d+", m.left.text):
        return False
    are_years = len(m.left.text) == 9
    return m.y.real == 1 - m.x.real or (are_years and m.y.real == -m.x.real)


def _mixes_units(m: Mismatch) -> bool:
    measures, scales = _measures_and_scales(m.left.unit_words | m.right.unit_words)
    is_mixed = len(measures) > len({dimension for dimension, _ in measures})
    is_sum = any(isinstance(node, Add) for node in walk(m.a))
    return is_sum and bool(is_mixed or scales) and len({*m.left.units, *m.right.units}) > 1


def _changes_unit(m: Mismatch) -> bool:
    return bool(m.left.measures and m.right.measures - m.left.measures) and "/" not in "".join(m.left.units)


def _equates_a_fraction(m: Mismatch) -> bool:
    is_fraction = re.fullmatch(r"\d+/\d+", m.left.key[:5].partition("\\")[0]) and size(m.a) == 3
    return bool(is_fraction) and 0 < m.x.real < 1 and m.y.real > 4


def _is_converted(m: Mismatch) -> bool:
    factors = conversions(m.left.unit_words | m.right.unit_words, from_base=not m.left.units)
    if re.search(r"cent|%", m.setting.near):
        factors.add(Fraction(100))
    return differ_by(m.x.real, m.y.real, factors)


def _holds_regrouped(m: Mismatch) -> bool:
    if not re.search(r"/|÷|\\div", m.left.text + m.right.text):
        return False
    work, pairs = (
        m.setting.work,
        [pair for pair in ((_regrouped(m.a), m.b), (m.a, _regrouped(m.b))) if pair != (m.a, m.b)],
    )
    return any(value_of(a, work).distance(value_of(b, work)) <= abs(m.y.real) / 1000 for a, b in pairs)


def _has_measured_constants(m: Mismatch) -> bool:
    is_scientific = any(map(is_power_of_ten, (*walk(m.a), *walk(m.b))))
    return bool(most_places(m.a) and (is_scientific or (m.right.units and Call in map(type, walk(m.a)))))


def _differs_in_scale(m: Mismatch) -> bool:
    """Working with measured constants often leaves a prefix or a sign to be understood."""
    if not (_has_measured_constants(m) and m.x.real and m.y.real and (m.left.units or m.right.units)):
        return False
    digits = math.log10(abs(m.x.real / m.y.real))
    return abs(digits - round(digits)) < 0.01


_DOUBTS: tuple[tuple[str, Callable[[Mismatch], bool]], ...] = (
    ("It may be rounded to a whole number.", _is_rounded_to_whole),
    ("It may be rounded to a few significant figures.", _is_rounded_to_figures),
    ("It may be a rough estimate.", lambda m: m.is_rough and _is_estimate(m.b, m.x, m.y)),
    ("It holds as a congruence.", _is_congruent),
    ("Its points may stand between thousands.", _holds_with_points_between_thousands),
    ("The angles differ by whole turns.", _differs_by_turns),
    ("Its brackets may stand for a function, such as the whole part.", _has_function_brackets),
    ("It holds in another base.", _holds_in_some_base),
    ("The right side goes on from the left's value.", _is_running_sum),
    ("The percentage may be of the amount before it.", _adds_a_percentage),
    ("The percentage may be a share of some whole.", _equates_a_percentage),
    ("The dash may mark a range, as of pages or years.", _is_range),
    (
        "A root or logarithm of a negative number has no one value.",
        lambda m: bool(m.x.imaginary) and "const i" not in symbols(m.a),
    ),
    ("Its figures agree, and its sign or power of ten may be understood.", _differs_in_scale),
    ("It mixes units.", _mixes_units),
    ("Its sides are in different units.", _changes_unit),
    ("The fraction may be a share of some whole.", _equates_a_fraction),
    ("Its sides may be in different units.", _is_converted),
    ("It holds when its divisions are grouped in another way.", _holds_regrouped),
)


def _is_estimate(said: Node, x: Value, y: Value) -> bool:
    """An order of magnitude, or a simple fraction. Neither shows how exact it is meant to be."""
    if is_power_of_ten(said):
        return y.real / 10 < x.real < y.real * 10
    return isinstance(said, Div) and size(said) == 3 and x.distance(y) < abs(y.real) / 10


def _may_be_rounded(x: Value, said: int, is_rough: bool, near: str) -> bool:
    gap = abs(x.real - said)
    if (
        x.whole is None
        and gap < 1
        and (is_rough or wording.WHOLE_PART.find(near) or gap <= min(abs(x.real) / 9, Fraction(1, 2)))
    ):
        return True
    digits = str(said) if 0 < abs(said) < 10**30 else ""
    return is_rough and 2 * gap <= 10 ** (len(digits) - len(digits.rstrip("0")))


def _measures_and_scales(words: set[str]) -> tuple[set[tuple[str, str]], set[int]]:
    measures = {known for word in words if (known := lookup(word) or lookup(word.lower()) or lookup(word.upper()))}
    return measures, {_RESCALING[stem] for word in words if (stem := word.lower().removesuffix("s")) in _RESCALING}


def conversions(words: set[str], from_base: bool) -> set[Fraction]:
    """The factors by which a value may have been converted to these units, perhaps from base units."""
    measures, scales = _measures_and_scales(words)
    sizes = {Fraction(one) for _, one in measures}
    factors = {a / b for a in sizes for b in sizes} | (sizes if from_base else set())
    factors |= {Fraction(100, scale) for scale in scales if scale < 100}  # coins
    return factors | {*map(Fraction, (*scales, *(_CONVERSIONS if measures else ())))}


def differ_by(x: Fraction, y: Fraction, factors: Iterable[Fraction]) -> bool:
    ratios = (x / y, y / x) if x and y else ()
    return any(abs(ratio - factor) <= factor / 200 for ratio in ratios for factor in factors if factor != 1)


def _beginnings(node: Node) -> Iterator[Node]:
    """What a side starts with, for a running sum such as 14 + 9 = 23 - 5 = 18."""
    match node:
        case Add((first, *_)) | Mul((first, *_)) | Div(first, _) | Pow(first, _):
            yield first
            yield from _beginnings(first)


def _regrouped(node: Node) -> Node:
    """6 / 2/3 as six over two thirds, 1 / 5 * 10^3 as one over five thousand, and 6 / 2√3 likewise."""
    match node:
        case Div(Div(top, Number() as middle), Number() as bottom):
            return Div(_regrouped(top), Div(middle, bottom))
        case Mul((Div(top, Number() as digits), Pow() | Call("sqrt") as scale)) if isinstance(
            scale, Call
        ) or is_power_of_ten(scale):
            return Div(top, Mul((digits, scale)))
    return map_children(node, _regrouped)


def _holds_in_base(left: Node, right: Node, base: int, work: Work) -> bool:
    def rebased(node: Node) -> Node:
        if isinstance(node, Number) and not node.base and node.value.denominator == 1 and 9 < node.value < 10**40:
            return Number(Fraction(int(str(node.value), base)))
        return map_children(node, rebased)

    for change_left in (True, False):
        try:
            if value_of(rebased(left) if change_left else left, work).equals(value_of(rebased(right), work)):
                return True
        except (ValueError, *NO_VALUE):
            continue
    return False

"""Ways in which two unequal numbers may still be what a careful writer meant."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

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
from mathgate.maths.tree import Add, Call, Div, Mul, Node, Number, Pow, Symbol, map_children, walk
from mathgate.maths.values.exact import Work

_CONVERSIONS = (7, 12, 16, 24, 36, 52, 60, 100, 144, 365, 1000, 3600, 5280, 10**4, 10**6, 10**9)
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


def doubts(left: Side, right: Side, x: Value, y: Value, is_rough: bool, setting: Setting) -> Iterator[str]:
    """`x` and `y` are the values of the sides."""
    assert left.tree and right.tree
    work, nodes = setting.work, [*walk(left.tree)]
    if literal(right.tree) and y.whole is not None and _may_be_rounded(x, y.whole, is_rough, setting.near):
        yield "It may be rounded to a whole number."
    is_measured = most_places(left.tree) and x.whole is None and not isinstance(left.tree, Add)
    if is_measured and x.distance(y) <= last_figure(right.tree, work) / 2 > 1:
        yield "It may be rounded to a few significant figures."
    if is_rough and _is_estimate(right.tree, x, y):
        yield "It may be a rough estimate."
    moduli = {*setting.moduli, *([12] if wording.CLOCK.search(f"{right.text} {setting.near}") else [])}
    if x.whole is not None and y.whole is not None and any((x.whole - y.whole) % one == 0 for one in moduli):
        yield "It holds as a congruence."
    if (
        Symbol("°") in nodes
        and abs(x.real) < 1000 > abs(y.real)
        and abs(math.remainder(x.real - y.real, math.tau)) < 1e-9
    ):
        yield "The angles differ by whole turns."
    is_legendre = left.key.startswith("(\\frac") and isinstance(left.tree, Div) and y.whole in (1, -1)
    if x.whole is None and y.whole is not None and ("[" in left.text or is_legendre):
        yield "Its brackets may stand for a function, such as the whole part."
    if setting.has_bases and any(_holds_in_base(left.tree, right.tree, base, work) for base in range(2, 17)):
        yield "It holds in another base."
    starts = _beginnings(right.tree) if setting.is_continued and right.text[:1] != "(" else ()
    if any(value_of(start, work).equals(x) for start in starts):
        yield "The right side goes on from the left's value."
    shares = [Symbol("%") in walk(term) for term in left.tree.terms] if isinstance(left.tree, Add) else []
    if isinstance(left.tree, Add) and any(shares) and not all(shares) and literal(left.tree.terms[-1]):
        yield "The percentage may be of the amount before it."
    if literal(left.tree) and Symbol("%") not in nodes and Symbol("%") in walk(right.tree) and y.real <= 2 < x.real:
        yield "The percentage may be a share of some whole."
    if re.fullmatch(r"\d+[-–]\d+", left.text) and (y.real == 1 - x.real or (y.real == -x.real and len(left.text) == 9)):
        yield "The dash may mark a range, as of pages or years."
    if x.imaginary and Symbol("const i") not in nodes:
        yield "A root or logarithm of a negative number has no one value."
    yield from _unit_doubts(left, right, x, y, setting.near)
    for a, b in ((_regrouped(left.tree), right.tree), (left.tree, _regrouped(right.tree))):
        if (
            re.search(r"/|÷|\\div", left.text + right.text)
            and (a, b) != (left.tree, right.tree)
            and value_of(a, work).distance(value_of(b, work)) <= abs(y.real) / 1000
        ):
            yield "It holds when its divisions are grouped in another way."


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
        and (is_rough or wording.WHOLE_PART.search(near) or gap <= min(abs(x.real) / 9, Fraction(1, 2)))
    ):
        return True
    digits = str(said) if 0 < abs(said) < 10**30 else ""
    return is_rough and 2 * gap <= 10 ** (len(digits) - len(digits.rstrip("0")))


def _unit_doubts(left: Side, right: Side, x: Value, y: Value, near: str) -> Iterator[str]:
    assert left.tree
    measures, scales = _measures_and_scales(left.unit_words | right.unit_words)
    is_mixed = len(measures) > len({dimension for dimension, _ in measures})
    is_sum = any(isinstance(node, Add) for node in walk(left.tree))
    if is_sum and (is_mixed or scales) and len({*left.units, *right.units}) > 1:
        yield "It mixes units."
    if left.measures and right.measures - left.measures and not any("/" in unit for unit in left.units):
        yield "Its sides are in different units."
    if (
        0 < 4 * x.real < 4 < y.real
        and re.fullmatch(r"\d+/\d+", left.key[:5].partition("\\")[0])
        and size(left.tree) == 3
    ):
        yield "The fraction may be a share of some whole."
    factors = conversions(left.unit_words | right.unit_words, from_base=not left.units)
    if differ_by(x.real, y.real, factors | ({Fraction(100)} if re.search(r"cent|%", near) else set())):
        yield "Its sides may be in different units."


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

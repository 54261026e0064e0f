"""Families of curves, explicit or implicit, and their derivatives at a point.

A derivative is a difference quotient over a step of 2^-200. The next difference bounds its error, so each comes as a
ball, whatever the size of the function. This needs no rules of differentiation, and serves implicit curves too.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from flint import acb, arb, ctx

from mathgate.maths.functions.elementary import ELEMENTARY
from mathgate.maths.precision import Ball, Budget, precision, simplest, to_ball, undefined, widened
from mathgate.maths.quick import cached_property
from mathgate.maths.tree import INFINITY, Add, Call, Node, Series, integer, map_children, symbols, walk
from mathgate.maths.values.balls import compile_ball
from mathgate.maths.values.linear import freedom

Jets = list[list[Ball]]
"""For each component, its value and then its derivatives."""

_STEP_BITS = 200
_ROUGH_BITS = 96
_NEWTON_STEPS = 40
# At these precisions a special function costs many times what the count for quadrature allows.
_SPECIAL_SURCHARGE = 20
_REAL_STARTS = (0.7, -0.7, 3.1, -3.1, 0.04, -0.04, 21, -21)
# If these first starts all lead to one root, the function is taken to have no other.
_STARTS_FOR_ONE_ROOT = 4
_COMPLEX_STARTS = (0.6 + 0.8j, -0.6 - 2j, 0.3 + 3.1j)
# A series is cut off twice. Near its centre, the difference between the two bounds what is left out.
_TERMS = (28, 22)


@dataclass(frozen=True)
class Family:
    """Formulas for each component, or for an implicit curve, one formula that is zero along it."""

    variable: str
    formulas: tuple[Node, ...]
    constants: tuple[str, ...]
    implicit_in: str | None = None

    @cached_property
    def is_complex(self) -> bool:
        return "i" in symbols(*self.formulas)

    @cached_property
    def has_series(self) -> bool:
        return any(type(part) is Series and part.upper == INFINITY for one in self.formulas for part in walk(one))


@dataclass(frozen=True)
class Member:
    """One curve of a family, at one place. `height` says which branch of an implicit curve it is."""

    x: Ball
    constants: tuple[Ball, ...]
    height: Ball = None


def bits_for_order(order: int) -> int:
    return _STEP_BITS * (order + 2) + 64


def cut_off(node: Node, terms: int) -> Node:
    """The tree with each infinite series ended after so many terms."""
    node = map_children(node, lambda child: cut_off(child, terms))
    if isinstance(node, Series) and node.upper == INFINITY:
        return Series(node.body, node.variable, node.lower, Add((node.lower, integer(terms))), node.product)
    return node


class Curves:
    """Use inside `precision(bits_for_order(...))`. `letters` holds the values of a problem's own parameters."""

    def __init__(self, family: Family, letters: Mapping[str, Fraction], budget: Budget) -> None:
        self.family = family
        used = {name: value for name, value in letters.items() if name in symbols(*family.formulas)}
        self.letters = tuple(used.values())
        names = (*used, *family.constants, family.variable, family.implicit_in or "")
        shortened = ([cut_off(formula, terms) for formula in family.formulas] for terms in _TERMS)
        versions = shortened if family.has_series else [family.formulas]
        self.versions = [[compile_ball(formula, names, budget) for formula in formulas] for formulas in versions]
        calls = {part.name for formula in family.formulas for part in walk(formula) if type(part) is Call}
        is_special = not calls <= {*ELEMENTARY, "gamma", "factorial", "binomial", "factorial2"}
        self.surcharge = _SPECIAL_SURCHARGE * sum(formula.cost for formula in self.versions[0]) * is_special
        self.budget = budget

    def formulas_at(self, x: Ball, constants: tuple[Ball, ...], height: Ball = None, version: int = 0) -> list[Ball]:
        self.budget.spend(self.surcharge)
        values = (*map(to_ball, self.letters), *constants, x, height)
        return [simplest(formula(values)) for formula in self.versions[version]]

    def gap(self, x: Ball, constants: tuple[Ball, ...], height: Ball) -> Ball:
        """Zero where a curve with one component passes through the point."""
        value = self.formulas_at(x, constants, height)[0]
        return value if self.family.implicit_in else value - height

    def through(self, x: Ball, height: Ball, others: tuple[Ball, ...] = ()) -> Iterator[Member]:
        """The curves through a point, found by solving for the last constant. The others are 1 unless given."""
        if self.family.constants:
            others = others or (arb(1),) * (len(self.family.constants) - 1)
            found = roots(lambda last: self.gap(x, (*others, last), height), (*_REAL_STARTS, *_COMPLEX_STARTS))
            yield from (Member(x, (*others, last), height) for last in found)
        elif self.gap(x, (), height).contains(0):
            yield Member(x, (), height)

    def above(self, x: Ball, constants: tuple[Ball, ...]) -> Iterator[Member]:
        """The real branches of an implicit curve."""
        heights = roots(lambda height: self.gap(x, constants, height), _REAL_STARTS)
        return (Member(x, constants, height) for height in heights if type(height) is arb)

    def values(self, member: Member, x: Ball, version: int = 0) -> list[Ball]:
        if not self.family.implicit_in:
            return self.formulas_at(x, member.constants, None, version)
        height = newton(lambda height: self.gap(x, member.constants, height), member.height)
        return [undefined() if height is None else height]

    def jets(self, member: Member, order: int) -> Jets:
        found, *shorter = (self._jets(member, order, version) for version in range(len(self.versions)))
        for other in shorter:
            found = [[widened(a, a - b) for a, b in zip(*pair, strict=True)] for pair in zip(found, other, strict=True)]
        return found

    def _jets(self, member: Member, order: int, version: int) -> Jets:
        step = arb((1, -_STEP_BITS))
        samples = [self.values(member, member.x + k * step, version) for k in range(order + 2)]
        return [_derivatives(list(component), step) for component in zip(*samples, strict=True)]

    def freedom(self, member: Member, orders: list[int]) -> int:
        """How many of the initial values, up to each component's order, the constants can set independently."""

        def state(constants: tuple[Ball, ...]) -> list[Ball]:
            jets = self.jets(Member(member.x, constants, member.height), max(orders) - 1)
            return [value for jet, order in zip(jets, orders, strict=True) for value in jet[:order]]

        return freedom(state, member.constants)


def _derivatives(samples: list[Ball], step: Ball) -> list[Ball]:
    found = []
    for order in range(len(samples) - 1):
        differences = [after - before for before, after in pairwise(samples)]
        found.append(widened(samples[0], 4 * order * differences[0]) / step**order if order else samples[0])
        samples = differences
    return found


def roots(function: Callable[[Ball], Ball], starts: tuple[complex, ...]) -> Iterator[Ball]:
    """The distinct simple roots that Newton's method reaches from the starts."""
    found: list[Ball] = []
    repeats = 0
    for tried, start in enumerate(starts, 1):
        with precision(_ROUGH_BITS):
            rough = newton(function, simplest(acb(start)))
        if rough is not None and any(abs(rough - known) < 1e-12 * abs(known) for known in found):
            repeats += 1
        elif rough is not None:
            found.append(rough)
            if (root := newton(function, rough)) is not None:
                yield root
        if tried == repeats + 1 == _STARTS_FOR_ONE_ROOT:
            return


def newton(function: Callable[[Ball], Ball], x: Ball) -> Ball | None:
    """The simple root near x, as a ball, or None."""
    for _ in range(_NEWTON_STEPS):
        x = simplest(x.mid())
        scale = abs(x).max(2.0**-20).mid()
        value, h = function(x), scale * arb((1, -ctx.prec // 2))
        slope = (function(x + h) - value) / h
        if not slope.is_finite() or slope.contains(0):
            return None
        step = value / slope
        if step.contains(0) or abs(step) < scale * arb((1, 16 - ctx.prec)):
            return widened(x, 4 * step)
        # A long step would leap into a region where exponentials overflow, unless the function is a straight line.
        is_long = abs(step) > 4 * scale.max(1) and not abs(function(x - step.mid())) < abs(value) / 2
        x -= step * (2 * scale.max(1) / abs(step)) if is_long else step
    return None

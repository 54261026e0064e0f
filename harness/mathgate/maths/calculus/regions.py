"""The real numbers at which conditions on one variable hold.

A relation can change from true to false only at a zero of the difference of its sides, or at a singular point or step.
So the line is cut at those, and each cut and each stretch between two is tested once.
"""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from flint import arb, ctx

from mathgate.maths.calculus.features import call, features
from mathgate.maths.calculus.points import cuts
from mathgate.maths.calculus.task import Shared, Task, fixed
from mathgate.maths.precision import Ball, Budget, Unevaluable, log2_size, simplest
from mathgate.maths.tree import Integral, Listing, Neg, Node, Relation, Series, Symbol, minus, substitute

BITS = 192
HOLDS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Piece:
    """An open stretch, or one point when both ends are the same object. An infinite end is None."""

    low: Ball | None
    high: Ball | None

    @property
    def is_point(self) -> bool:
        return self.low is not None and self.low is self.high

    @property
    def inside(self) -> Ball:
        """A point of it: a whole number if one is at hand, which makes a plainer witness."""
        if self.is_point:
            return self.low
        low = self.low if self.low is not None else arb(-2) if self.high is None else self.high - 4
        high = low + 4 if self.high is None else self.high
        middle = (low + (high - low) * 0.4871).mid()
        whole = (middle + 0.5).floor()
        return whole if low < whole < high else middle


LINE = Piece(None, None)


def _no_calculus(node: Integral | Series, values: Mapping[str, Ball]) -> Ball:
    raise Unevaluable("it holds an integral or an infinite series")


class Regions:
    """Use inside `precision(BITS)`. A condition is a relation, or several joined by "and" or "or"."""

    def __init__(self, variable: str, budget: Budget) -> None:
        self.variable, self.task = variable, Task(Shared(budget, _no_calculus), BITS - 32)

    def where(self, conditions: list[Node], within: list[Piece]) -> list[Piece]:
        # Bounds go first, so that waves are searched only where they matter.
        for condition in sorted(conditions, key=lambda one: bool(features(one, self.variable).phases)):
            pieces = (part for piece in within for part in self.divided(piece, condition))
            within = [piece for piece in pieces if self.holds(condition, piece.inside)]
        return within

    def divided(self, piece: Piece, condition: Node) -> list[Piece]:
        if piece.is_point:
            return [piece]
        places: list[Ball] = []
        for place in sorted(self._places(piece, condition), key=lambda place: place.mid()):
            is_inside = (piece.low is None or is_below(piece.low, place)) and (
                piece.high is None or is_below(place, piece.high)
            )
            if is_inside and (not places or is_below(places[-1], place)):
                places.append(place)
        stretches = [Piece(low, high) for low, high in pairwise((piece.low, *places, piece.high))]
        return [*(Piece(place, place) for place in places), *stretches]

    def _places(self, piece: Piece, condition: Node) -> Iterator[Ball]:
        yield arb(0)
        for difference in _differences(condition):
            body = call("abs", difference)
            mirrored = substitute(body, {self.variable: Neg(Symbol(self.variable))})
            if piece.high is None or piece.high > 0:
                yield from self._cuts(body, piece.low, piece.high)
            if piece.low is None or piece.low < 0:
                low, high = (None if end is None else -end for end in (piece.high, piece.low))
                yield from (-place for place in self._cuts(mirrored, low, high))

    def _cuts(self, body: Node, low: Ball | None, high: Ball | None) -> list[Ball]:
        start = fixed(0 if low is None else low.max(0))
        found = cuts(self.task, body, self.variable, start, None if high is None else fixed(high))
        return [cut.place() for cut in found]

    def holds(self, condition: Node, x: Ball) -> bool:
        if isinstance(condition, Listing):
            return (any if condition.joiner == "or" else all)(self.holds(item, x) for item in condition.items)
        assert isinstance(condition, Relation)
        signs = (self._sign(difference, x) for difference in _differences(condition))
        tests = zip(condition.operators, signs, strict=True)
        return all(sign is not None and HOLDS[name](sign, 0) for name, sign in tests)

    def _sign(self, difference: Node, x: Ball) -> int | None:
        """None where it has no real value."""
        f = self.task.function(difference, self.variable).call
        value = simplest(f(x))
        if not value.is_finite() or type(value) is not arb:
            # At the end of a root's domain, the ball holds negative numbers too.
            is_edge = value.is_finite() and value.imag.contains(0) and not x.is_exact()
            return _sign_of(value.real) if is_edge else None
        return _sign_of(value)


def _sign_of(value: Ball) -> int:
    if value.contains(0) and log2_size(value.rad()) > -ctx.prec // 4:
        raise Unevaluable("a sign could not be told")
    return int(value > 0) - int(value < 0)


def _differences(condition: Node) -> list[Node]:
    if isinstance(condition, Listing):
        return [difference for item in condition.items for difference in _differences(item)]
    if not isinstance(condition, Relation) or condition.modulus or not set(condition.operators) <= set(HOLDS):
        raise Unevaluable("a condition is not an equation or inequality")
    return [minus(left, right) for left, right in pairwise(condition.operands)]


def is_below(one: Ball, other: Ball) -> bool:
    return bool(other - one > abs(other) * arb((1, 32 - ctx.prec)))

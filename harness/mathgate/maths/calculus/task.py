"""What one integral or series is asked for, and its integrand or term as a function of one variable."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from flint import arb, ctx

from mathgate.maths.precision import Ball, Budget, precision
from mathgate.maths.tree import Node
from mathgate.maths.values.balls import Calculus, Compiled, compile_ball

# A place on the real line, worked out at whatever precision is current when it is called.
Point = Callable[[], Ball]

GUARD_BITS = 30
MOST_BITS = 20_000


@dataclass
class Shared:
    """The state that an evaluation shares with the integrals nested inside it."""

    budget: Budget
    calculus: Calculus
    compiled: dict[tuple[Node, tuple[str, ...]], Compiled] = field(default_factory=dict)
    # The absolute error that the enclosing quadrature can bear at its present node.
    allowance: Ball = 0
    # Cleared by any method whose error is an estimate.
    is_proved: bool = True


@dataclass(frozen=True)
class Task:
    """The error sought is 2^-bits of the integral of the absolute value, or `floor` if that is more."""

    shared: Shared
    bits: int
    scope: Mapping[str, Ball] = field(default_factory=dict)
    floor: Ball = 0

    @property
    def working_bits(self) -> int:
        return round_bits(self.bits + GUARD_BITS)

    def tolerance(self, scale: Ball) -> Ball:
        return (scale * arb((1, -self.bits))).max(self.floor).upper()

    def within(self, error: Ball) -> Task:
        return replace(self, floor=error.max(self.floor).upper())

    def function(self, node: Node, variable: str) -> Function:
        compiled, outer = self._compile(node, (*self.scope, variable)), tuple(self.scope.values())
        return Function(compiled.of_last(outer), compiled.cost, compiled.nested, self.shared)

    def point(self, node: Node) -> Point:
        compiled, outer = self._compile(node, tuple(self.scope)), tuple(self.scope.values())
        return remembered(lambda: compiled(outer))

    def _compile(self, node: Node, variables: tuple[str, ...]) -> Compiled:
        found = self.shared.compiled.get((node, variables))
        if found is None:
            found = compile_ball(node, variables, self.shared.budget, self.shared.calculus)
            self.shared.compiled[node, variables] = found
        return found


@dataclass(frozen=True)
class Function:
    call: Callable[[Ball], Ball]
    cost: int
    # It holds an integral or a series, whose error more working precision does not reduce.
    nested: bool
    shared: Shared

    def sample(self, place: Point, accuracy: int, allowed: Ball = 0, most_bits: int = 0) -> Ball:
        """The value to `accuracy` bits or within `allowed`, raising the precision until cancellation is overcome.

        The last attempt is returned, however wide, when `most_bits` is not enough.
        """
        bits = ctx.prec
        if self.nested:
            self.shared.allowance = allowed
            return self.call(place().mid())
        value = self.call(place())
        while not (value.is_finite() and (value.rad() <= allowed or value.rel_accuracy_bits() >= accuracy)):
            if bits >= min(most_bits or 6 * ctx.prec, MOST_BITS):
                break
            bits = round_bits(bits * 3 // 2)
            with precision(bits):
                value = self.call(place())
        return value

    def times(self, weight: Callable[[Ball], Ball], cost: int) -> Function:
        def call(x: Ball) -> Ball:
            self.shared.budget.spend(cost)
            return self.call(x) * weight(x)

        return replace(self, call=call, cost=self.cost + cost)


def round_bits(bits: float) -> int:
    """Up to one of few precisions, so that closures and nodes made for them are used again."""
    step = max(64, 1 << max(int(bits).bit_length() - 3, 0))
    return int(-(-bits // step) * step)


def remembered(point: Point) -> Point:
    known: dict[int, Ball] = {}

    def call() -> Ball:
        if ctx.prec not in known:
            known[ctx.prec] = point()
        return known[ctx.prec]

    return call


def fixed(value: Ball) -> Point:
    exact = arb(value).mid()
    return lambda: exact


def offset(origin: Point, distance: Ball) -> Point:
    return lambda: origin() + distance

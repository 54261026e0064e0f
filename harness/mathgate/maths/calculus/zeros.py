"""Finds all the zeros of an expression in a range, or says that they are too many.

Interval arithmetic rules out most of the range. An expression can have many zeros only through its waves, so what is
left is halved until no wave of the tree turns by more than a radian in a cell. The cells are then sampled.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, pairwise

from flint import acb, arb, ctx

from mathgate.maths.calculus.features import features
from mathgate.maths.calculus.task import Function, Point, Task, fixed, remembered, round_bits
from mathgate.maths.precision import Ball, Unevaluable, log2_size, precision
from mathgate.maths.tree import Node, walk
from mathgate.maths.values.balls import rational

Cell = tuple[Ball, Ball]

# An infinite range is searched up to 2 to this power, and further if the formula has large numbers.
_HORIZON = 48
_MOST_CELLS = 12_000
_DEEPEST = 60
_AT_REST = 2.0**-30
_NEWTON_STEPS = 40


@dataclass(frozen=True)
class Span:
    """A range of one variable. `end` is None for infinity."""

    task: Task
    variable: str
    start: Ball
    end: Ball | None

    @property
    def is_long(self) -> bool:
        return self.end is None or bool(self.end - self.start > 64)

    @property
    def is_thorough(self) -> bool:
        """An inner integral is done thousands of times, so its search is shallower."""
        return not self.task.scope

    def function(self, node: Node) -> Function:
        return self.task.function(node, self.variable)

    def grid(self, node: Node, ratio_bits: int) -> list[Ball]:
        """Points whose distances from the start grow geometrically."""
        reach = _horizon(node) if self.end is None else int(min(log2_size(self.end - self.start), 1000))
        inside = [(self.start + 2**power).mid() for power in range(0, reach, ratio_bits)]
        return [self.start, *inside] if self.end is None else [self.start, *inside, self.end]

    def cells(self, node: Node) -> list[Cell]:
        return list(pairwise(self.grid(node, 2 if self.is_thorough else 6) if self.is_long else (self.start, self.end)))


def _horizon(node: Node) -> int:
    numbers = filter(None, map(rational, walk(node)))
    bits = max((abs(one.numerator.bit_length() - one.denominator.bit_length()) for one in numbers), default=0)
    return max(_HORIZON, min(2 * bits + 8, 1000))


def real_part(value: Ball) -> Ball:
    # A complex expression meets a branch cut, or zero, where its imaginary part vanishes.
    return value if type(value) is not acb else value.real if value.imag.is_zero() else value.imag


def suspect_cells(span: Span, node: Node, cells: list[Cell], is_clear: Callable[[Ball], bool]) -> list[Cell]:
    """The parts of the cells that are not clear, in order, each small against the node's waves."""
    phases = [span.function(phase) for phase in features(node, span.variable).phases]
    depth, most = (14, 1500) if span.is_thorough else (6, 40)
    settled: list[Cell] = []
    for level in count():
        cells = [(a, b) for a, b in cells if not is_clear(a.union(b))]
        if level >= depth or len(cells) > most or settled:
            calm = [level >= _DEEPEST or _is_calm(phases, a.union(b)) for a, b in cells]
            settled += [cell for cell, is_calm in zip(cells, calm, strict=True) if is_calm]
            cells = [cell for cell, is_calm in zip(cells, calm, strict=True) if not is_calm]
        if not cells:
            break
        if len(cells) + len(settled) > _MOST_CELLS:
            raise Unevaluable("it has more singular points, steps or peaks than can be listed")
        cells = [half for a, b in cells for half in pairwise((a, ((a + b) / 2).mid(), b))]
    return sorted(settled, key=lambda cell: cell[0])


def _is_calm(phases: list[Function], cell: Ball) -> bool:
    return all(_barely_turns(phase, cell) for phase in phases)


def _barely_turns(phase: Function, cell: Ball) -> bool:
    whole, middle = phase.call(cell), phase.call(cell.mid())
    if whole.is_finite() or not middle.is_finite():
        return bool(whole.rad() < 0.5) or not middle.is_finite()
    # Over a long cell, a ball for 2^x holds zero, so 1/2^x has no bound. Samples show that it has come to rest.
    return all(abs(phase.call(end) - middle) < _AT_REST for end in (cell.lower(), cell.upper()))


def zeros(span: Span, node: Node) -> tuple[list[Point], tuple[bool, bool]]:
    """The zeros, and whether there may be one at or near each end."""
    g = span.function(node)
    cells = suspect_cells(span, node, span.cells(node), lambda cell: abs(g.call(cell)) > 0)
    if not cells:
        return [], (False, False)
    runs, near = (
        _runs(cells),
        (bool(cells[0][0] == span.start), span.end is not None and bool(cells[-1][1] == span.end)),
    )
    if span.is_thorough and near[0]:
        runs[0][1:1] = _closing_in(span.start, runs[0][1])[::-1]
    if span.is_thorough and near[1]:
        runs[-1][-1:-1] = _closing_in(span.end, runs[-1][-2])
    return [zero for run in runs for zero in _zeros_among(g, run)], near


def _runs(cells: list[Cell]) -> list[list[Ball]]:
    """The ends and middles of each stretch of adjoining cells."""
    runs: list[list[Ball]] = []
    for a, b in cells:
        if not runs or runs[-1][-1] != a:
            runs.append([a])
        runs[-1] += [((a + b) / 2).mid(), b]
    return runs


def _closing_in(end: Ball, neighbour: Ball) -> list[Ball]:
    return [(end + (neighbour - end) / 16**k).mid() for k in range(1, 11)]


def _zeros_among(g: Function, places: list[Ball]) -> list[Point]:
    samples = [(x, value) for x in places if (value := real_part(g.call(x))).is_finite()]
    signs = [1 if value > 0 else -1 if value < 0 else 0 for _, value in samples]
    found: list[Point | None] = []
    for k in range(len(samples) - 1):
        if signs[k] * signs[k + 1] < 0:
            found.append(_crossing(g, samples[k][0], samples[k + 1][0], signs[k]))
        elif k and signs[k - 1] and signs[k + 1]:
            (before, left), (x, middle), (after, right) = samples[k - 1 : k + 2]
            dips = signs[k - 1] == signs[k] and abs(middle) < abs(left) and not abs(middle) > abs(right)
            if not signs[k] or (dips and 4 * abs(middle) < abs(left) + abs(right)):
                found.append(_zero(g, x, before, after))
    return [zero for zero in found if zero is not None]


def _crossing(g: Function, a: Ball, b: Ball, sign: int) -> Point | None:
    for _ in range(4):
        if (zero := _zero(g, ((a + b) / 2).mid(), a, b)) is not None:
            return zero
        for _ in range(12):
            middle = ((a + b) / 2).mid()
            a, b = (middle, b) if real_part(g.call(middle)) * sign > 0 else (a, middle)
    # The sign changes at a jump, which is found for its own sake.
    return None


def _zero(g: Function, guess: Ball, a: Ball, b: Ball) -> Point | None:
    if a <= 0 <= b and not abs(g.call(arb(0))) > 0:
        return fixed(0)
    best: list[Ball] = [_polish(g, guess, a, b), ctx.prec]
    if best[0] is None:
        return None

    def place() -> Ball:
        if ctx.prec > best[1]:
            best[:] = _polish(g, best[0], a, b), ctx.prec
            if best[0] is None:
                raise Unevaluable("a singular point could not be located precisely")
        return best[0] + arb(0, (abs(best[0]) * arb((1, -ctx.prec))).upper())

    return remembered(place)


def _polish(g: Function, x: Ball, a: Ball, b: Ball) -> Ball | None:
    """Newton's method on g/g', which converges quadratically to a zero of any multiplicity, or to a pole."""
    bits, slack = ctx.prec, (b - a) / 8
    with precision(round_bits(4 * bits + 64)):
        for _ in range(_NEWTON_STEPS):
            middle = real_part(g.call(x))
            if not abs(middle) > 0:
                return x
            h = (abs(x) if x else slack).mid() * arb((1, -bits - 8))
            left, right = real_part(g.call(x - h)).mid(), real_part(g.call(x + h)).mid()
            slope, bend = (right - left) / (2 * h), (right - 2 * middle + left) / (h * h)
            step = (middle * slope / (slope * slope - middle * bend)).mid()
            x = (x - step).mid()
            if not a - slack <= x <= b + slack:
                return None
            if abs(step) <= 16 * h:
                # A stationary point that is not a zero is also a fixed point of the iteration.
                return x if abs(left - middle) + abs(right - middle) > abs(middle) / 2**16 else None
    return None

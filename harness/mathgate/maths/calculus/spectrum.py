"""The frequencies that an oscillating function holds far out, read from its tree."""

import math
from collections.abc import Iterable
from functools import partial, reduce

from flint import arb, ctx

from mathgate.maths.calculus.features import features
from mathgate.maths.calculus.task import Function, Point, Task, remembered
from mathgate.maths.precision import Ball, log2_size, precision
from mathgate.maths.tree import Add, Call, Div, Mul, Neg, Node, Pow, Series
from mathgate.maths.values.balls import rational, unrolled

# Far out, each of these is a single wave with a slowly changing amplitude.
_PURE_WAVES = ("sin", "cos", "sinc", "ci", "besselj", "bessely")
_MOST_LINES = 3000
_HARMONICS = {1: 6, 2: 4, 3: 2}
_STEADY = frozenset((0.0,))


def growth(phase: Function) -> float:
    """The power of x like which a phase grows: 0 if it is bounded or logarithmic, infinite if it is exponential."""
    with precision(512):
        near, far = (phase.call(arb(2**power)) for power in (64, 128))
    if not (abs(near) > 0 and abs(far) > 4096):
        return 0
    power = (log2_size(far) - log2_size(near)) / 64
    return math.inf if power > 150 else power if power > 0.05 else 0


def frequencies(task: Task, body: Node, variable: str) -> list[Point]:
    """The limiting angular frequencies of the phases that grow in step with the variable."""

    def slope(phase: Function) -> Ball:
        far = arb((1, 3 * ctx.prec))
        with precision(4 * ctx.prec + 64):
            return abs(phase.call(far) / far)

    phases = [task.function(phase, variable) for phase in features(body, variable).phases]
    return [remembered(partial(slope, phase)) for phase in phases if abs(growth(phase) - 1) < 0.01]


def spectrum(task: Task, node: Node, variable: str) -> frozenset[float]:
    """Exact for sums and products of waves. For other functions of waves it lists the first few harmonics."""
    speeds = sorted({float(rate()) for rate in frequencies(task, node, variable)})
    if not speeds:
        return _STEADY
    inner = partial(spectrum, task, variable=variable)
    match node:
        case Neg(operand):
            return inner(operand)
        case Add(terms):
            return frozenset().union(*map(inner, terms))
        case Mul(factors):
            return _mixed(map(inner, factors))
        case Div(numerator, denominator) if inner(denominator) == _STEADY:
            return inner(numerator)
        case Pow(base, exponent) if (count := rational(exponent)) is not None and count in range(1, 40):
            return _mixed([inner(base)] * int(count))
        case Call(name, args) if name in _PURE_WAVES and all(inner(arg) == _STEADY for arg in args):
            return frozenset((speeds[0], -speeds[0]))
        case Call("si", (argument,)) if inner(argument) == _STEADY:
            return frozenset((speeds[0], 0.0, -speeds[0]))
        case Series(product=product) if (parts := unrolled(node)) is not None:
            return inner(Mul(parts) if product else Add(parts))
    most = _HARMONICS.get(len(speeds), 1)
    return _mixed(frozenset(k * speed for k in range(-most, most + 1)) for speed in speeds)


def _mixed(spectra: Iterable[frozenset[float]]) -> frozenset[float]:
    def mix(one: frozenset[float], other: frozenset[float]) -> frozenset[float]:
        lines = sorted({round(a + b, 12) for a in one for b in other}, key=abs)
        # Dropping lines could hide a steady part, so one is then assumed.
        return frozenset(lines if len(lines) <= _MOST_LINES else [0.0, *lines[: _MOST_LINES // 30], *lines[-2:]])

    return reduce(mix, spectra)


def slowest_wave(lines: frozenset[float], modulus: float = math.inf) -> tuple[float, bool]:
    """The lowest frequency other than zero, and whether there may be a steady part. Whole numbers see them mod 2 pi."""
    beats = [abs(math.remainder(line, modulus)) for line in lines]
    return min((beat for beat in beats if beat > 1e-9), default=math.pi), min(beats) <= 1e-9

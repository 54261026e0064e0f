"""What a function does very near an end of its range: this is where divergence is found."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from flint import arb

from mathgate.maths.calculus.task import Function, Point, fixed, offset, round_bits
from mathgate.maths.precision import Ball, Diverges, Unevaluable, log2_size, precision

# Probes lie at distances 2^-L from a point, or at 2^L. A costly function is probed far out only if need be.
_NEAR, _FAR = (12, 24, 48, 96), (128, 256, 512, 1024)
_COSTLY = 90


def masses_diverge(masses: Sequence[Ball]) -> bool:
    """Whether distance times value, at four probes whose L doubles, falls no faster than 1/L.

    That is the borderline of 1/(x log x). A fall that is gentle but gathers pace, as for x^-1.001, converges.
    """
    if not all(mass.is_finite() and mass.rel_accuracy_bits() > 30 for mass in masses):
        return False
    if not all((later / earlier).real > 0 for earlier, later in pairwise(masses)):
        return False
    slopes = [log2_size(later / earlier) for earlier, later in pairwise(masses)]
    earlier, later = slopes[1] - slopes[0], slopes[2] - slopes[1]
    gathers_pace = later < -1e-8 and later < 1.2 * earlier
    return not gathers_pace and slopes[2] + min(later, 0.1) > -1.001


def _mass(f: Function, origin: Point | None, direction: int, remoteness: int) -> Ball:
    distance = arb((1, remoteness if origin is None else -remoteness))
    place = fixed(distance) if origin is None else offset(origin, direction * distance)
    start = 64 if origin is None or origin().is_zero() else 64 + remoteness
    with precision(round_bits(64 + remoteness if f.nested else start)):
        return distance * f.sample(place, 40, arb((1, -8 * remoteness)) / distance, 4 * remoteness + 256)


def check_end(f: Function, origin: Point | None, direction: int = 1) -> None:
    """Raise `Diverges` if the integral does at `origin`, approached from the side `direction`, or at infinity."""
    mass = partial(_mass, f, origin, direction)
    for probes in (_NEAR, _FAR) if f.cost > _COSTLY or f.nested else (_FAR,):
        last = mass(probes[-1])
        if abs(last) < arb((1, -4 * probes[-1])) or abs(last) < abs(before := mass(probes[-1] * 7 // 8)) / 2:
            return
        if probes is _FAR or f.nested:
            # A faint pole shows only at the last probes, where the mass levels off.
            level = abs(last / before - 1) < 1e-10
            if level or masses_diverge([*map(mass, probes[:-1]), last]):
                where = "decay fast enough at infinity" if origin is None else "have an integrable singularity"
                raise Diverges(f"the function does not {where}")
            return


def decays_exponentially(f: Function) -> bool:
    if f.nested:
        return False
    with precision(128):
        return all(abs(f.call(arb(2**power))) < arb((1, -(2**power) // 16)) for power in (14, 20))


def amplitude(f: Function, start: Ball, step: float, count: int = 24) -> Ball:
    """The largest magnitude among some samples that are a whole number of steps from `start`."""
    bits = round_bits(96 + max(log2_size(start), 0))
    with precision(bits):
        values = [f.sample(fixed(start + step * (k * (k + 1) // 2)), 12, arb((1, -4 * bits))) for k in range(count)]
    sizes = sorted((abs(value).upper() for value in values if value.is_finite()), key=log2_size)
    if len(sizes) < count // 2:
        raise Unevaluable("the function could not be evaluated far out")
    return sizes[-1]


def check_dies_away(f: Function, step: float) -> None:
    """An oscillation has a limit only if its amplitude tends to zero."""
    near, middle, far = (log2_size(amplitude(f, arb(2**power), step)) for power in (16, 64, 256))
    if far == -math.inf or (far < middle - 0.9 and far < near - 2):
        return
    if far > min(near, middle) - 0.3:
        raise Diverges("it oscillates without dying away, so it has no limit")
    raise Unevaluable("its oscillation could not be shown to die away")

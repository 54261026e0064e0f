"""The generalised hypergeometric function, including where its series does not converge.

flint continues 2F1 to the whole plane, but sums 3F2 and beyond only well inside the unit circle.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

from flint import acb, acb_poly, arb, ctx

from mathgate.maths.functions.elementary import as_integer
from mathgate.maths.precision import Ball, precision, simplest, undefined, widened

_SERIES_RADIUS = 0.5
_INVERSION_RADIUS = 2
_MOST_STEPS = 1200
_MOST_BITS = 2500
_GUARD_BITS = 40


def hypergeometric(upper: Sequence[Ball], lower: Sequence[Ball], z: Ball) -> Ball:
    terminates = any((n := as_integer(a)) is not None and n <= 0 for a in upper)
    if len(upper) == 2 and len(lower) == 1:
        value = _gauss(upper[0], upper[1], lower[0], acb(z))
    elif len(upper) != len(lower) + 1 or not lower or terminates or abs(z) < _SERIES_RADIUS:
        value = acb(z).hypgeom(list(upper), list(lower))
    elif ctx.prec > _MOST_BITS or not z.is_finite():
        return undefined()
    elif (z - 1).is_zero():
        value = _at_one(upper, lower)
    elif abs(z) > _INVERSION_RADIUS or (type(z) is arb and z > 1):
        value = _by_inversion(upper, lower, acb(z))
    else:
        value = _by_stepping(upper, lower, acb(z))
    if acb not in map(type, (*upper, *lower, z)) and z <= 1:
        return value.real
    return simplest(value)


def _gauss(a: Ball, b: Ball, c: Ball, z: Ball) -> Ball:
    # Rounded parameters cannot show that 1 - 1/3 - 2/3 is an integer, and flint needs to know.
    def whole(x: Ball) -> bool:
        return bool(x.contains_integer() and x.rad() < arb(2) ** (16 - ctx.prec))

    return z.hypgeom_2f1(a, b, c, ab=whole(a - b), ac=whole(a - c), bc=whole(b - c), abc=whole(a + b - c))


def _at_one(upper: Sequence[Ball], lower: Sequence[Ball]) -> Ball:
    """The tail after N terms is N t(N) times a power series in 1/N, so Levin's transformation applies."""
    from mathgate.maths.calculus.extrapolation import levin

    if not (sum(lower) - sum(upper)).real > 0:
        return undefined()
    bits = ctx.prec
    start = 8 + 4 * int(max(float(abs(p).upper()) for p in (*upper, *lower)))
    count = bits // 3 + 12
    # Extrapolation magnifies any error in the terms, so the parameters' own radii are put back afterwards.
    top, bottom = [acb(a).mid() for a in upper], [acb(b).mid() for b in lower]
    with precision(4 * bits + 4 * start):
        terms = [acb(1)]
        for n in range(start + count):
            terms.append(terms[-1] * math.prod(a + n for a in top) / math.prod(b + n for b in bottom) / (n + 1))
        value, other = levin(terms, start), levin(terms[:-6], start)
    return widened(value.mid(), abs(value - other) + abs(value) * arb(2) ** (24 - bits))


def _by_inversion(upper: Sequence[Ball], lower: Sequence[Ball], z: Ball) -> Ball:
    """DLMF 16.8.8. Parameters that differ by integers make poles that cancel, so they are moved apart slightly."""
    bits = ctx.prec
    clashes = max(sum((a - b).contains_integer() for b in upper) for a in upper) - 1
    with precision((bits + _GUARD_BITS) * (clashes + 1)):
        nudge = arb(2) ** -(bits + _GUARD_BITS // 2) if clashes else 0
        top = [acb(a).mid() + nudge * index for index, a in enumerate(upper)]
        bottom = [acb(b).mid() for b in lower]
        point, total = z.mid(), acb(0)
        for index, a in enumerate(top):
            others = top[:index] + top[index + 1 :]
            factor = math.prod((c - a).gamma() * c.rgamma() for c in others)
            factor *= math.prod(b.gamma() * (b - a).rgamma() for b in bottom)
            series = (1 / point).hypgeom([a, *(1 - b + a for b in bottom)], [1 - c + a for c in others])
            total += factor * (-point) ** -a * series
        sensitivity = (1 + abs(point.log())) * (arb(2) ** -bits + z.rad() / abs(point)) * 2**16
    return widened(total, abs(total) * sensitivity)


class _Continuation:
    """Taylor series of the hypergeometric equation's solution, about centres that march along a ray from zero."""

    def __init__(self, upper: Sequence[Ball], lower: Sequence[Ball], direction: Ball) -> None:
        self.direction = direction
        self.order = len(upper)
        self.terms = int(ctx.prec / math.log2(3)) + 10
        self.left = _falling([acb(0), *(b - 1 for b in lower)])
        self.right = _falling(upper)
        centre, scale, start = direction * _SERIES_RADIUS, acb(1), []
        for j in range(self.order):
            start.append((scale * centre.hypgeom([a + j for a in upper], [b + j for b in lower])).mid())
            scale *= math.prod(a + j for a in upper) / math.prod(b + j for b in lower) / (j + 1)
        self.discs = [self._expand(centre.mid(), start)]

    def _expand(self, centre: Ball, start: list[Ball]) -> tuple[Ball, Ball, Ball]:
        shift = acb_poly([centre, 1])
        rows = [(shift**j * (self.left[j] - self.right[j] * shift)).coeffs() for j in range(self.order + 1)]
        lead = rows[-1][0]
        weights = [(j - i, j, (-r / lead).mid()) for j, row in enumerate(rows) for i, r in enumerate(row)]
        taylor = list(start)
        for n in range(self.terms):
            known = (
                weight * (math.perm(n + step, j) * taylor[n + step])
                for step, j, weight in weights
                if step < self.order and n + step >= 0
            )
            taylor.append((sum(known, acb(0)) / math.perm(n + self.order, self.order)).mid())
        return centre, (abs(centre).min(abs(1 - centre)) / 3).mid(), acb_poly(taylor)

    def at(self, z: Ball) -> Ball:
        for index in range(_MOST_STEPS):
            centre, reach, series = self.discs[index]
            if abs(z - centre) <= reach:
                return series(z - centre)
            if index + 1 == len(self.discs):
                step, start = (self.direction * reach).mid(), []
                for j in range(self.order):
                    start.append(series(step).mid())
                    series = series.derivative() * (acb(1) / (j + 1))
                self.discs.append(self._expand(centre + step, start))
        return acb(undefined())


def _falling(shifts: Sequence[Ball]) -> list[Ball]:
    """The product of (theta + shift), where theta = z d/dz, as coefficients of z^j (d/dz)^j."""
    coefficients = [acb(1)]
    for shift in shifts:
        pairs = zip([*coefficients, 0], [0, *coefficients], strict=True)
        coefficients = [(j + shift) * same + previous for j, (same, previous) in enumerate(pairs)]
    return coefficients


@lru_cache(maxsize=8)
def _continuation(upper: tuple[Ball, ...], lower: tuple[Ball, ...], direction: Ball, bits: int) -> _Continuation:
    return _Continuation([_unpack(a) for a in upper], [_unpack(b) for b in lower], _unpack(direction))


def _pack(x: Ball) -> Ball:
    return x.real.mid().man_exp(), x.imag.mid().man_exp()


def _unpack(packed: Ball) -> Ball:
    return acb(arb(packed[0]), arb(packed[1]))


def _by_stepping(upper: Sequence[Ball], lower: Sequence[Ball], z: Ball) -> Ball:
    bits = ctx.prec
    distance = abs(1 - z)
    if not distance > arb(2) ** (-_MOST_STEPS // 2) or z.rel_accuracy_bits() < 16:
        return acb(undefined())
    with precision(bits + _GUARD_BITS):
        direction = acb(z.real.sgn()) if z.imag.is_zero() else (z / abs(z)).mid()
        value = _continuation(tuple(map(_pack, upper)), tuple(map(_pack, lower)), _pack(direction), bits).at(z)
    return widened(value, (abs(value) + 1) * arb(2) ** (16 - bits))

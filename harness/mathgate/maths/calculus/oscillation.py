"""Integrals that oscillate, or jump, without end as they approach infinity or a point."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce

from flint import arb, ctx

from mathgate.maths.calculus.ends import amplitude, check_dies_away, masses_diverge
from mathgate.maths.calculus.extrapolation import levin, limit_of_sums
from mathgate.maths.calculus.features import Peak, call, features, number
from mathgate.maths.calculus.lattice import ERFC_COST, Lattice, cutoff, fading
from mathgate.maths.calculus.peaks import NARROW
from mathgate.maths.calculus.points import cuts, growing_waves
from mathgate.maths.calculus.rules import gauss
from mathgate.maths.calculus.spectrum import frequencies, growth, slowest_wave, spectrum
from mathgate.maths.calculus.task import Function, Point, Task, fixed, offset, remembered, round_bits
from mathgate.maths.precision import Ball, Diverges, Unevaluable, log2_size, precision, widened
from mathgate.maths.tree import Add, Div, Mul, Node, Pow, Symbol, substitute
from mathgate.maths.values.balls import Computed

# Integrates a tree over a finite range.
Finite = Callable[[Task, Node, Point, Point], Ball]

_MOST_RADIANS = 6000


def with_steady_phase(task: Task, body: Node, variable: str, start: Point) -> tuple[Node, Point] | None:
    """The same integral to infinity, in a variable in which the fastest phase is linear; None if none grows."""
    found, u = features(body, variable), Symbol(variable)
    power = max((growth(task.function(phase, variable)) for phase in found.phases), default=0)
    if not power:
        if not any(growing_waves(task, kink, variable) for kink in found.kinks):
            return None
        return Mul((substitute(body, {variable: call("exp", u)}), call("exp", u))), remembered(lambda: start().log())
    if math.isinf(power):
        return Div(substitute(body, {variable: call("ln", u)}), u), remembered(lambda: start().exp())
    if 1.01 < power < 1.02 and start() > 1:
        # The phase grows like x log x, whose inverse is exp(W(u)).
        w = call("lambertw", number(0), u)
        body = Div(substitute(body, {variable: call("exp", w)}), Add((number(1), w)))
        return body, remembered(lambda: start() * start().log())
    exact = Fraction(power).limit_denominator(12)
    if exact == 1:
        return body, start
    slope = Mul((number(1 / exact), Pow(u, number(1 / exact - 1))))
    body = Mul((substitute(body, {variable: Pow(u, number(1 / exact))}), slope))
    return body, remembered(lambda: start() ** (arb(exact.numerator) / exact.denominator))


def oscillating_tail(task: Task, body: Node, variable: str, start: Point, finite: Finite) -> Ball:
    """The integral from a positive `start` to infinity, of a tree whose phases are linear or slower."""
    rates = frequencies(task, body, variable)
    if not rates:
        raise Unevaluable("it oscillates at a rate that could not be followed")
    speeds, f, found = [float(rate()) for rate in rates], task.function(body, variable), features(body, variable)
    stride = 0.7549 / min(speeds)
    waving = [node for node in (*found.singular, *found.kinks) if growing_waves(task, node, variable)]
    # Beyond the last of the isolated singular points and peaks, the function either is smooth or never will be.
    calm = _last_isolated_cut(task, body, variable, start, waving)
    has_spikes = any(_is_spiky(task, peak, variable, calm, min(speeds)) for peak in found.peaks)
    height = partial(_ceiling if has_spikes else _sampled_height, f, stride)
    if (end := _negligible_beyond(task, height, calm, max(speeds))) is not None:
        return widened(finite(task, body, start, fixed(end)), 4 * end * height(end).max(amplitude(f, end, stride)))
    check_dies_away(f, stride)
    window = offset(fixed(calm), arb(40 / min(speeds)))
    if has_spikes or any(len(cuts(task, call("abs", node), variable, fixed(calm), window)) > 4 for node in waving):
        period = _common_period(rates)
        return finite(task, body, start, fixed(calm)) + _by_periods(task, body, variable, fixed(calm), period, finite)
    head = finite(task, body, start, fixed(calm))
    return head + _by_lattice(task, f, calm, spectrum(task, body, variable))


def _is_spiky(task: Task, peak: Peak, variable: str, start: Ball, slowest: float) -> bool:
    """Whether a factor has narrow peaks that recur, which samples would pass over."""
    if not peak.turnings or not growing_waves(task, peak.core, variable):
        return False
    score, step = task.function(peak.scores[0], variable), math.pi / slowest / 8
    with precision(round_bits(256 + max(log2_size(start), 0))):
        return not all(_swing(score, place, step) < 2 * NARROW for place in (start, (start * 2**40).mid()))


def _swing(score: Function, start: Ball, step: float) -> float:
    """A bound on how much it changes over a period, beyond its trend."""
    trend = abs(score.call(start + 16 * step) - score.call(start)).mid()
    whole = reduce(arb.union, (score.call((start + k * step).union(start + (k + 1) * step)).real for k in range(16)))
    return float(2 * whole.rad() - 2 * trend) if whole.is_finite() else math.inf


def _sampled_height(f: Function, stride: float, place: Ball) -> Ball:
    return amplitude(f, place, stride, 6)


def _ceiling(f: Function, stride: float, place: Ball) -> Ball:
    """A proved bound on the function over a period."""
    with precision(round_bits(96 + max(log2_size(place), 0))):
        cells = ((place + k * stride / 2).union(place + (k + 1) * stride / 2) for k in range(17))
        return reduce(arb.max, (abs(f.call(cell)).upper() for cell in cells))


def _negligible_beyond(task: Task, height: Callable[[Ball], Ball], start: Ball, fastest: float) -> Ball | None:
    def mass(place: Ball) -> Ball:
        return place * height(place)

    farthest = (start + _MOST_RADIANS / fastest).mid()
    tolerance = task.tolerance(mass(start.mid()) / 16)
    if not mass(farthest) <= tolerance:
        return None
    far, farther = mass(farthest * 2**20), mass(farthest * 2**100)
    if not (mass(farthest * 8) <= tolerance and far <= tolerance and not farther > far / 1000):
        return None
    while farthest > 2 * start and mass((farthest * 0.75).mid()) <= tolerance:
        farthest = (farthest * 0.75).mid()
    return farthest


def _last_isolated_cut(task: Task, body: Node, variable: str, start: Point, waving: list[Node]) -> Ball:
    last = cuts(task, body, variable, start, None, ignore=waving)[-1].place()
    # An irrational-looking shift keeps the ends of periods away from poles.
    return (last * 1.25 + 0.3183).mid()


def _by_lattice(task: Task, f: Function, start: Ball, lines: frozenset[float]) -> Ball:
    z, (slowest, has_mean) = cutoff(task.bits), slowest_wave(lines)
    # Fading in spreads each frequency by half the band, and the step leaves room for that.
    band = max(map(abs, lines)) or slowest
    width = arb(4 * z / band)
    centre = (start + z * width).mid()
    head = gauss(task, f.times(partial(fading, centre, width), ERFC_COST), fixed(start), fixed(centre + z * width))

    def lattice(step: float, slowest: float) -> Lattice:
        return Lattice(task, f, start, arb(step), slowest, has_mean)

    # Powers and functions of waves hold harmonics, so the step is refined until it no longer matters.
    step = first_step = 0.97 * 2 * math.pi / (band + max(band / 2, slowest))
    early = amplitude(f, start, 1 / band) / width
    while True:
        (coarse, size), (fine, _) = (lattice(step * k, band / 2).mean(centre + width, task.bits) for k in (1, 0.7937))
        if abs(coarse - fine) <= task.tolerance(size + early) + coarse.rad() + fine.rad():
            break
        step *= 0.7937
    step *= 1 if step == first_step else 0.7937
    one = lattice(step, slowest).total((centre, width))
    other = lattice(step * 0.9173, slowest * 0.89).total((centre, width))
    return head + widened(other, 2 * abs(one.mid() - other.mid()))


def _common_period(rates: list[Point]) -> Point:
    multiple = 1
    for rate in rates:
        ratio = rate() / rates[0]()
        near = Fraction(float(ratio)).limit_denominator(60)
        if not abs(ratio * near.denominator - near.numerator) < arb((1, 24 - ctx.prec)):
            raise Unevaluable("its kinks or poles recur without a common period")
        multiple = math.lcm(multiple, near.denominator)
    return remembered(lambda: 2 * arb.pi() * multiple / rates[0]())


def _by_periods(task: Task, body: Node, variable: str, start: Point, period: Point, finite: Finite) -> Ball:
    """The integrals over successive periods vary smoothly with their index, so their sum can be extrapolated."""

    def block(bits: int, first: int, count: int = 1) -> Ball:
        precise = replace(task, bits=bits, floor=0)
        with precision(round_bits(precise.working_bits + first.bit_length())):
            lower, upper = (remembered(partial(edge, index)) for index in (first, first + count))
            return finite(precise, body, lower, upper)

    def edge(index: int) -> Ball:
        return start() + index * period()

    # Two periods at a time, in case the sign alternates between them.
    masses = [block(140, 2**power, 2) * 2**power for power in (10, 20, 40, 80)]
    if masses_diverge(masses):
        raise Diverges("its integral over a period does not decay fast enough")
    if abs(masses[-1]) > abs(masses[-2]) / 4 and masses[-1].rel_accuracy_bits() > 8:
        raise Unevaluable("it could not be shown to converge at infinity")
    bits, count = task.bits * 5 // 2 + 40, task.bits // 3 + 14
    terms = [block(bits, index) for index in range(count)]
    with precision(round_bits(2 * bits)):
        one, other = levin(terms, 2), levin(terms[:-3], 4)
        best = widened(one, 10 * abs(one.mid() - other.mid()))
        if best.rel_accuracy_bits() >= task.bits - 8:
            return best
        fitted = limit_of_sums(terms, stride=1, points=count - 5)
        return best if best.rad() < fitted.rad() else fitted


def near_point(variable: str, origin: Point, direction: int) -> Node:
    """origin + direction / u, which sends the point to infinity."""
    distance = Div(number(direction), Symbol(variable))
    return distance if origin().is_zero() else Add((Computed(origin), distance))


def towards_point(body: Node, variable: str, origin: Point, direction: int) -> Node:
    """The integrand after that change of variable."""
    return Div(substitute(body, {variable: near_point(variable, origin, direction)}), Pow(Symbol(variable), number(2)))

"""Infinite series and products."""

import math
from dataclasses import replace
from functools import partial

from flint import arb

from mathgate.maths.calculus.ends import check_dies_away
from mathgate.maths.calculus.extrapolation import limit_of_sums
from mathgate.maths.calculus.features import call, features
from mathgate.maths.calculus.integrals import Integrator, check_steady_part, infinite_sign
from mathgate.maths.calculus.lattice import ERFC_COST, Lattice, cutoff, fading
from mathgate.maths.calculus.points import cuts, growing_waves
from mathgate.maths.calculus.rules import gauss
from mathgate.maths.calculus.spectrum import frequencies, growth, slowest_wave, spectrum
from mathgate.maths.calculus.task import Function, Task, fixed, round_bits
from mathgate.maths.functions.elementary import as_integer, exp
from mathgate.maths.precision import Ball, Diverges, Unevaluable, precision, widened
from mathgate.maths.tree import Call, Neg, Node, Series, Symbol, substitute, symbols, walk

_MOST_TERMS = 200_000
_FACTORS_KEPT = 16
# Partial sums this far apart see the same point of any pattern of signs with period 2, 3, 4 or 6.
_STRIDE = 12


def sum_series(task: Task, node: Series) -> Ball:
    below, above = infinite_sign(node.lower), infinite_sign(node.upper)
    if below > 0 or above < 0 or not (below or above):
        raise Unevaluable("the limits of a sum or product are not in order")
    mirrored = substitute(node.body, {node.variable: Neg(Symbol(node.variable))})
    if below and above:
        halves = [(node.body, 0), (mirrored, 1)]
    else:
        first = as_integer(task.point(node.lower if above else Neg(node.upper))())
        if first is None:
            raise Unevaluable("the limits of a sum or product are not whole numbers")
        halves = [(node.body if above else mirrored, first)]
    if node.product:
        return math.prod(_product(task, body, node.variable, first) for body, first in halves)
    return sum(_sum(task, body, node.variable, first) for body, first in halves)


def _product(task: Task, body: Node, variable: str, first: int) -> Ball:
    head: Ball = math.prod(_terms(task, task.function(body, variable), first, first + _FACTORS_KEPT))
    if head.is_zero():
        return head
    try:
        return head * exp(_sum(task.within(arb((1, -task.bits))), call("ln", body), variable, first + _FACTORS_KEPT))
    except Diverges as error:
        raise Diverges("the product tends to no limit other than zero") from error


def _terms(task: Task, f: Function, first: int, stop: int) -> list[Ball]:
    if stop - first > _MOST_TERMS:
        raise Unevaluable("its terms take too long to settle")
    terms, allowed = [], arb(task.floor)
    for n in range(first, stop):
        terms.append(f.sample(fixed(n), task.bits, allowed / 256))
        if not terms[-1].is_finite():
            raise Unevaluable(f"the term at {n} is undefined")
        allowed = allowed.max(task.tolerance(abs(terms[-1]).lower()))
    return terms


def _sum(task: Task, body: Node, variable: str, first: int) -> Ball:
    f, found = task.function(body, variable), features(body, variable)
    if any(isinstance(part, Series) and variable in symbols(part.upper) for part in walk(body)):
        direct = _directly(task, f, first, first, probe=False)
        return _by_extrapolation(task, f, first) if direct is None else direct
    waving = [node for node in (*found.singular, *found.kinks) if growing_waves(task, node, variable)]
    last_cut = cuts(task, body, variable, fixed(first), None, ignore=waving)[-1].place()
    calm = max(math.ceil(float(last_cut) * 1.25), first, 0) + 2
    if (direct := _directly(task, f, first, calm, probe=True)) is not None:
        return direct
    head = sum(_terms(task, f, first, calm))
    powers = [growth(task.function(phase, variable)) for phase in found.phases]
    names = {part.name for part in walk(body) if isinstance(part, Call) and variable in symbols(part)}
    if max(powers, default=0) > 1.01 or names & {"gcd", "lcm"}:
        # Such terms may still follow a short pattern, as (-1)^(n (n + 1) / 2) does.
        return _by_extrapolation(task, f, first)
    if frequencies(task, body, variable) or "factorial2" in names:
        check_dies_away(f, 1)
        slowest, has_mean = slowest_wave(spectrum(task, body, variable), 2 * math.pi)
        check_steady_part(task, body, variable, lambda waves: _sum(task, waves, variable, calm))
        one, other = (Lattice(task, f, arb(calm), arb(1), slowest * k, has_mean).total() for k in (1, 0.87))
        return head + widened(other, 2 * abs(one.mid() - other.mid()))
    if waving:
        raise Unevaluable("its terms vary too irregularly")
    return head + _by_integral(task, body, variable, calm)


def _directly(task: Task, f: Function, first: int, calm: int, probe: bool) -> Ball | None:
    """Add terms until they are negligible, if that comes soon and they stay so."""
    terms = _terms(task, f, first, calm + _STRIDE)
    scale = sum(map(abs, terms))
    most = calm + 6 * task.bits
    if probe and not f.nested and task.tolerance(scale) < abs(f.call(arb(most))) * most < scale:
        return None
    while (stop := first + len(terms)) < most:
        tolerance = task.tolerance(scale)
        if (probe or scale > 0) and all(abs(term) * (abs(stop) + 1) <= tolerance for term in terms[-_STRIDE:]):
            return widened(sum(terms), tolerance) if not probe or _stays_small(f, stop, tolerance) else None
        terms += _terms(task.within(tolerance / 16), f, stop, stop + _STRIDE)
        scale += sum(map(abs, terms[-_STRIDE:]))
    return None


def _stays_small(f: Function, stop: int, tolerance: Ball) -> bool:
    if f.nested:
        return True
    places = [stop * factor + shift for factor in (2, 4, 16, 256, 2**16, 2**40) for shift in (0, 1)]
    masses = [abs(f.call(arb(n))) * n for n in places]
    level = masses[-1] > 0 and masses[-1] > masses[-3] / 4
    return not level and not any(mass > tolerance for mass in masses)


def _by_integral(task: Task, body: Node, variable: str, first: int) -> Ball:
    """Smooth terms, faded in slowly enough, have the same sum as integral, by Poisson's summation formula."""
    f, z = task.function(body, variable), cutoff(task.bits)
    width = z / math.pi
    stop = first + math.ceil(2.4 * z * width) + 6
    try:
        far = Integrator(variable).half_line(task, body, fixed(stop))
    except Diverges as error:
        raise Diverges("its terms do not decay fast enough") from error
    terms = _terms(task, f, first, stop + 1)
    task = task.within(task.tolerance(sum(map(abs, terms))))

    def near(width: Ball, lead: int) -> Ball:
        centre = (first + lead + z * width).mid()
        window = partial(fading, centre, width)
        rest = gauss(task, f.times(lambda x: 1 - window(x), ERFC_COST), fixed(first + lead), fixed(stop))
        return rest + sum(term * window(arb(first + k)) for k, term in enumerate(terms))

    one, other = near(arb(width), 2), near(arb(1.15 * width), 5)
    return far + widened(other, 2 * abs(one.mid() - other.mid()))


def _by_extrapolation(task: Task, f: Function, first: int) -> Ball:
    """For terms that exist only at whole numbers within reach, such as those that hold a sum up to n."""
    points = min(task.bits // 3 + 20, 90)
    precise = replace(task, bits=task.bits + 7 * points, floor=0)
    with precision(round_bits(precise.working_bits)):
        terms = _terms(precise, f, first, first + _STRIDE * (points + 3))
        task.shared.budget.spend(3 * points**3)
        return limit_of_sums(terms, _STRIDE, points)

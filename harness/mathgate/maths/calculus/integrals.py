"""Definite integrals: cuts the range at every awkward point and gives each piece to the method that suits it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

from flint import arb

from mathgate.maths.calculus.ends import check_end, decays_exponentially
from mathgate.maths.calculus.features import features
from mathgate.maths.calculus.oscillation import near_point, oscillating_tail, towards_point, with_steady_phase
from mathgate.maths.calculus.periods import period
from mathgate.maths.calculus.points import Cut, cuts, growing_waves
from mathgate.maths.calculus.rigorous import proved
from mathgate.maths.calculus.rules import gauss, tanh_sinh, to_infinity
from mathgate.maths.calculus.spectrum import frequencies, growth
from mathgate.maths.calculus.task import Function, Point, Task, fixed, offset, remembered
from mathgate.maths.precision import Ball, Diverges, Unevaluable, simplest, undefined
from mathgate.maths.tree import Add, Div, Integral, Mul, Neg, Node, Symbol, integer, minus, substitute
from mathgate.maths.values.balls import Computed

_FEW_PERIODS = 3
_FAST_WAVE = 200


def infinite_sign(limit: Node) -> int:
    """1 or -1 for an infinite limit, else 0."""
    match limit:
        case Symbol("infty"):
            return 1
        case Neg(operand):
            return -infinite_sign(operand)
        case Add((only,)) | Mul((only,)):
            return infinite_sign(only)
    return 0


def integrate(task: Task, node: Integral) -> Ball:
    if node.lower is None or node.upper is None:
        raise Unevaluable("an integral without limits has no single value")
    over = Integrator(node.variable, node.principal_value)
    body, mirrored = node.body, substitute(node.body, {node.variable: Neg(Symbol(node.variable))})
    below, above = infinite_sign(node.lower), infinite_sign(node.upper)
    if not (below or above):
        return (
            arb(0)
            if node.lower == node.upper
            else _finite(task, over, body, _limit(task, node.lower), _limit(task, node.upper))
        )
    task.shared.is_proved = False
    if below and above:
        halves = [Add((body, mirrored))] if node.principal_value else [body, mirrored]
        return (above - below) // 2 * sum(over.half_line(task, half, fixed(0)) for half in halves)
    sign, end = above or below, node.lower if above else node.upper
    value = over.half_line(task, body if sign > 0 else mirrored, _limit(task, end if sign > 0 else Neg(end)))
    return (above - below) * value


def _finite(task: Task, over: "Integrator", body: Node, lower: Point, upper: Point) -> Ball:
    if lower() > upper():
        return -_finite(task, over, body, upper, lower)
    if (lower() - upper()).is_zero():
        return arb(0)
    if not lower() < upper():
        raise Unevaluable("the limits of integration could not be told apart")
    length = None if over.principal_value or task.scope else period(body, over.variable)
    if length is None or not upper() - lower() > _FEW_PERIODS * task.point(length)():
        return over.finite(task, body, lower, upper)
    return _over_periods(task, over, body, (lower, upper), task.point(length))


def _over_periods(task: Task, over: "Integrator", body: Node, limits: tuple[Point, Point], length: Point) -> Ball:
    """One period, times their number, and what is left over."""
    lower, upper = limits
    periods = (upper() - lower()) / length()
    nearest = (periods + 0.5).mid().floor()
    one = over.finite(task, body, lower, lambda: lower() + length())
    if periods.contains(nearest):
        task.shared.is_proved = False  # too little may be left over to show at this precision
        return periods * one
    whole = periods.mid().floor()
    return whole * one + over.finite(task, body, lower, lambda: upper() - whole * length())


def check_steady_part(task: Task, body: Node, variable: str, total: Callable[[Node], Ball]) -> None:
    """A term that diverges may be too faint to show among waves. It decides the matter if their `total` exists."""
    terms = body.terms if isinstance(body, Add) else ()
    steady = tuple(term for term in terms if not growing_waves(task, term, variable))
    if not 0 < len(steady) < len(terms):
        return
    try:
        check_end(task.function(Add(steady), variable), None)
    except Diverges:
        try:
            total(Add(tuple(term for term in terms if term not in steady)))
        except Diverges:
            return
        raise


def _limit(task: Task, node: Node) -> Point:
    point = task.point(node)
    if type(simplest(point())) is not arb or not point().is_finite():
        raise Unevaluable("a limit of integration is not a real number")
    return lambda: point().real


@dataclass(frozen=True)
class Integrator:
    variable: str
    principal_value: bool = False

    def half_line(self, task: Task, body: Node, lower: Point) -> Ball:
        start = fixed(lower().max(0) + 1.1234)
        if with_steady_phase(task, body, self.variable, start) is not None:
            if slower := self._slowed(task, body, lower):
                return self.half_line(task, *slower)
            check_steady_part(task, body, self.variable, lambda waves: self._oscillating(task, waves, start))
            return self.finite(task, body, lower, start) + self._oscillating(task, body, start)
        if crowded := self._crowded(task, body, lower, None):
            beyond = fixed(crowded[-1].place() + abs(crowded[-1].place()).max(1))
            return self.finite(task, body, lower, beyond) + self.half_line(task, body, beyond)
        f = self._function(task, body, lower(), lower() + 3)
        found = cuts(task, body, self.variable, lower, None)
        if not task.scope:
            check_end(f, None)
        last, total = found[-1], arb(0)
        if len(found) > 1 or self._waves_at(task, body, last, 1):
            last = Cut(fixed(last.place() + abs(last.place()).max(1)), False)
            total = self._between(task, body, [*found, last])
        elif last.singular and not task.scope:
            check_end(f, last.place)
        return total + to_infinity(task, f, last.place, decays_exponentially(f))

    def _slowed(self, task: Task, body: Node, lower: Point) -> tuple[Node, Point] | None:
        """The same integral in a stretched variable, if its waves are so fast that thousands would precede the tail."""
        phases = features(body, self.variable).phases
        if any(abs(growth(task.function(phase, self.variable)) - 1) > 0.01 for phase in phases):
            return None
        fastest = round(max((float(rate()) for rate in frequencies(task, body, self.variable)), default=0))
        if fastest < _FAST_WAVE:
            return None
        stretched = substitute(body, {self.variable: Div(Symbol(self.variable), integer(fastest))})
        return Div(stretched, integer(fastest)), lambda: lower() * fastest

    def finite(self, task: Task, body: Node, lower: Point, upper: Point) -> Ball:
        if crowded := self._crowded(task, body, lower, upper):
            task.shared.is_proved = False
            return self._between(task, body, crowded, listed=False)
        found = cuts(task, body, self.variable, lower, upper)
        # Once any part is an estimate, a proof of another would only cost time.
        value = proved(task, body, self.variable, [cut.place for cut in found]) if task.shared.is_proved else None
        task.shared.is_proved = value is not None
        return self._between(task, body, found) if value is None else value

    def _crowded(self, task: Task, body: Node, lower: Point, upper: Point | None) -> list[Cut]:
        """Zeros that crowd towards a point cannot be listed. If there is such a point, these are the other cuts."""
        waving = [node for node in features(body, self.variable).cores if features(node, self.variable).phases]
        if not waving:
            return []
        ends = cuts(task, body, self.variable, lower, upper, ignore=waving)
        sides = [(cut, 1) for cut in (ends if upper is None else ends[:-1])] + [(cut, -1) for cut in ends[1:]]
        return ends if any(self._waves_at(task, body, cut, direction) for cut, direction in sides) else []

    def _between(self, task: Task, body: Node, found: list[Cut], listed: bool = True) -> Ball:
        total = arb(0)
        pieces = list(pairwise(found))
        if self.principal_value and listed:
            total, pieces = self._fold_poles(task, body, found)
        for a, b in pieces:
            total += self._piece(task, body, a, b, listed)
        return total

    def _piece(self, task: Task, body: Node, a: Cut, b: Cut, listed: bool) -> Ball:
        waves = self._waves_at(task, body, a, 1), self._waves_at(task, body, b, -1)
        if any(waves):
            reach = ((b.place() - a.place()) * 0.4321).mid()
            total, inner = arb(0), [a.place, b.place]
            for side, (cut, direction) in enumerate(((a, 1), (b, -1))):
                if waves[side]:
                    inverted = towards_point(body, self.variable, cut.place, direction)
                    total += self._oscillating(task, inverted, remembered(lambda: 1 / reach))
                    inner[side] = offset(cut.place, direction * reach)
            return total + self.finite(task, body, inner[0], inner[1])
        if not listed:
            return self.finite(task, body, a.place, b.place)
        f = self._function(task, body, a.place(), b.place())
        if not (a.singular or b.singular):
            return gauss(task, f, a.place, b.place)
        try:
            if not task.scope:
                _check_ends(f, a, b)
            return tanh_sinh(task, f, a.place, b.place)
        except Unevaluable:
            _check_ends(f, a, b)
            raise

    def _fold_poles(self, task: Task, body: Node, found: list[Cut]) -> tuple[Ball, list[tuple[Cut, Cut]]]:
        """Adding the two sides of a pole together cancels it. Returns those parts, and the pieces left over."""
        total, edges, t = arb(0), [found[0]], Symbol(self.variable)
        for before, pole, after in zip(found, found[1:], found[2:], strict=False):
            reach = ((pole.place() - before.place()).min(after.place() - pole.place()) / 3).mid()
            centre = Computed(pole.place)
            sides = tuple(substitute(body, {self.variable: place}) for place in (Add((centre, t)), minus(centre, t)))
            f = task.function(Add(sides), self.variable)
            check_end(f, fixed(0))
            size = abs(task.function(sides[0], self.variable).call(reach)) * reach
            total += tanh_sinh(task.within(task.tolerance(size)), f, fixed(0), fixed(reach))
            edges += [Cut(offset(pole.place, -reach), False), Cut(offset(pole.place, reach), False)]
        edges.append(found[-1])
        return total, list(zip(edges[::2], edges[1::2], strict=True))

    def _oscillating(self, task: Task, body: Node, start: Point) -> Ball:
        body, start = with_steady_phase(task, body, self.variable, start) or (body, start)
        return oscillating_tail(task, body, self.variable, start, self.finite)

    def _waves_at(self, task: Task, body: Node, cut: Cut, direction: int) -> bool:
        found = features(body, self.variable)
        if not cut.singular or not found.phases:
            return False
        near = near_point(self.variable, cut.place, direction)
        phases = [substitute(phase, {self.variable: near}) for phase in found.phases]
        kinks = [substitute(kink, {self.variable: near}) for kink in found.kinks]
        return any(growth(task.function(phase, self.variable)) for phase in phases) or any(
            growing_waves(task, kink, self.variable) for kink in kinks
        )

    def _function(self, task: Task, body: Node, a: Ball, b: Ball) -> Function:
        """An inner integral may diverge on a single line without harm, but not across a band."""
        f = task.function(body, self.variable)
        if not f.nested:
            return f
        for share in (0.2137, 0.8411):
            f.sample(fixed(a + (b - a) * share), 0, arb(1) / 1024)

        def call(x: Ball) -> Ball:
            try:
                return f.call(x)
            except Diverges:
                return undefined()

        return replace(f, call=call)


def _check_ends(f: Function, a: Cut, b: Cut) -> None:
    for cut, direction in ((a, 1), (b, -1)):
        if cut.singular:
            check_end(f, cut.place, direction)

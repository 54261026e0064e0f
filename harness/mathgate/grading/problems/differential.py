"""Puts families of curves into differential equations."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from flint import arb

from mathgate.grading.problems.curves import (
    TRIALS,
    Setting,
    beyond_kinks,
    is_usable,
    may_jump,
    members,
    shown,
    squares_a_constant,
    witness,
)
from mathgate.grading.problems.curves import seeded_constants as constants_of
from mathgate.grading.problems.equations import Equations
from mathgate.grading.verdict import Finding, different, equal, every, unresolved
from mathgate.maths.calculus.curves import Curves, Family, Member, bits_for_order
from mathgate.maths.precision import Ball, Budget, Unevaluable, log2_size, precision, simplest, to_ball
from mathgate.maths.tree import Call, Neg, Node, Pow, map_children, symbols, walk
from mathgate.maths.values.balls import compile_ball, rational
from mathgate.maths.values.identity import sample

_ENOUGH = 3
_FIRST_TRIALS = 8
# What is left over counts as zero only when its ball is this small, so a huge function cannot swallow an error.
_ZERO_BITS = 64
_BRANCHED = frozenset(("sqrt", "root", "abs", "sign", "asin", "acos", "asec", "acsc", "acosh"))


class _Trial(NamedTuple):
    member: Member
    left_over: Ball | None
    """None when the equations hold."""


class Substitution:
    def __init__(self, equations: Equations, budget: Budget, letters: frozenset[str] = frozenset()) -> None:
        self.equations, self.budget = equations, budget
        self.setting = Setting(tuple(equations.orders), equations.variable, letters | equations.letters)
        self.order = max(*equations.orders.values(), *(value.order for value in equations.values), 1)
        self.letters = sorted(equations.letters)
        names = (*self.letters, equations.variable or "", *equations.jet_names)
        self.residuals = [compile_ball(residual, names, budget) for residual in equations.residuals]
        self.is_complex = "i" in symbols(*equations.residuals)
        self.branches = {name for one in equations.residuals for part in _branches(one) for name in symbols(part)}

    def solves(self, families: list[Family]) -> Finding:
        """Whether every curve of each family does."""
        with precision(bits_for_order(self.order)):
            has_conditions = bool(self.equations.conditions)
            return every(map(self._solves, families), f"it solves the equation{' and its conditions' * has_conditions}")

    def freedom(self, families: list[Family]) -> int:
        """The most independent constants that any of them has."""
        with precision(bits_for_order(self.order)):
            return max(map(self._freedom, families))

    def _freedom(self, family: Family) -> int:
        curves, orders = self.setting.curves(family, self.budget), list(self.equations.orders.values())
        sound = (trial.member for trial in self._trials(curves) if trial.left_over is None)
        most, found = min(len(family.constants), sum(orders)), 0
        for _, member in zip(range(2 if most else 0), sound, strict=False):
            if (found := max(found, curves.freedom(member, orders))) == most:
                break
        return found

    def _solves(self, family: Family) -> Finding:
        curves = self.setting.curves(family, self.budget)
        start = self._start(curves)
        if start and abs(curves.gap(start.x, start.constants, start.height)) > 0:
            return different(f"it does not pass through the initial point, at {witness(family, start)}")
        finding = self._follows(curves)
        if finding and self.equations.conditions:
            finding = self._meets_conditions(curves)
        return unresolved("it holds between its steps, but may jump") if finding and may_jump(family) else finding

    def _follows(self, curves: Curves) -> Finding:
        trials = self._on_the_usual_side([*self._trials(curves), *self._beyond_kinks(curves)])
        failed = [trial for trial in trials if trial.left_over is not None]
        # With a root of the unknown, as in y' = sqrt(y), even the right formula holds only where its sign fits.
        is_local = not self.branches.isdisjoint(self.equations.jet_names)
        passed = len(trials) - len(failed)
        if (is_local and passed) or (passed >= _ENOUGH and not failed):
            return equal("it solves the equation")
        if failed and (not is_local or len(failed) == len(trials) >= _ENOUGH):
            return self._refuted(curves, failed[0])
        return unresolved("too few points were found at which it and the equation are real")

    def _on_the_usual_side(self, trials: list[_Trial]) -> list[_Trial]:
        """Books take the variable to be positive when the equation has a root or bars."""
        positive = [trial for trial in trials if trial.member.x > 0]
        return positive if self.branches and len(positive) >= _ENOUGH else trials

    def _refuted(self, curves: Curves, trial: _Trial) -> Finding:
        place = witness(curves.family, trial.member)
        return different(f"at {place}, the sides of the equation differ by {shown(trial.left_over)}")

    def _trials(self, curves: Curves) -> Iterator[_Trial]:
        passed = failed = 0
        for index in range(TRIALS):
            for member in self._members(curves, index):
                if trial := self._trial(curves, member):
                    passed, failed = passed + (trial.left_over is None), failed + (trial.left_over is not None)
                    yield trial
            is_settled = passed >= 2 * _ENOUGH or (curves.family.has_series and passed >= _ENOUGH)
            if (failed and not self.branches) or (is_settled and (index >= _FIRST_TRIALS or curves.family.has_series)):
                return

    def _beyond_kinks(self, curves: Curves) -> list[_Trial]:
        family = curves.family
        places = () if family.implicit_in else beyond_kinks(*family.formulas, *self.equations.residuals)
        trials = (self._trial(curves, Member(x, constants_of(family, 0))) for x in places)
        return [trial for trial in trials if trial]

    def _members(self, curves: Curves, index: int) -> Iterator[Member]:
        start = self._start(curves)
        if start is None:
            return members(curves, index)
        # Other branches of an implicit curve do not pass through the initial point, and need not be solutions.
        x = start.x + to_ball(sample("place", index)) / 2 ** (6 + index % 8)
        (height,) = curves.values(start, x)
        return iter([Member(x, start.constants, height)] if height.is_finite() else [])

    def _trial(self, curves: Curves, member: Member) -> _Trial | None:
        jets = curves.jets(member, max(self.equations.orders.values()))
        tops = self.equations.orders.values()
        values = [value for jet, top in zip(jets, tops, strict=True) for value in jet[: top + 1]]
        may_be_complex = curves.family.is_complex or self.is_complex
        if not is_usable(values, may_be_complex):
            return None
        left = [simplest(residual((*self._letter_values(), member.x, *values))) for residual in self.residuals]
        if not is_usable(left, may_be_complex):
            return None
        if wrong := [value for value in left if not value.contains(0)]:
            return _Trial(member, wrong[0])
        return _Trial(member, None) if all(map(_is_zero, left)) else None

    def _letter_values(self) -> list[Ball]:
        return [to_ball(sample(name, 0)) for name in self.letters]

    def _value(self, node: Node, known: dict[str, Ball]) -> Ball:
        return compile_ball(node, (*self.letters, *known), self.budget)((*self._letter_values(), *known.values()))

    def _start(self, curves: Curves) -> Member | None:
        """For an implicit curve, the initial point that the first condition gives, if it is y(a) = b."""
        first = next((value for value in self.equations.values if not value.order), None)
        if not (curves.family.implicit_in and first):
            return None
        own = [condition for condition in self.equations.conditions if first.name in symbols(condition)]
        at_zero, at_one = (self._value(own[0], {first.name: arb(height)}) for height in (0, 1))
        return Member(self._value(first.place, {}), constants_of(curves.family, 0), at_zero / (at_zero - at_one))

    def _meets_conditions(self, curves: Curves) -> Finding:
        start = self._start(curves) or Member(None, constants_of(curves.family, 0))
        if curves.family.implicit_in and start.x is None:
            raise Unevaluable("the conditions give no point of the implicit curve")
        known = {}
        for value in self.equations.values:
            jets = curves.jets(replace(start, x=self._value(value.place, {})), value.order)
            known[value.name] = jets[self.setting.unknowns.index(value.unknown)][value.order]
        left = [self._value(condition, known) for condition in self.equations.conditions]
        for number, value in enumerate(left, 1):
            if value.is_finite() and not value.contains(0):
                return different(f"it solves the equation, but misses condition {number} by {shown(value)}")
        return equal("") if all(map(_is_zero, left)) else unresolved("it has no value where a condition is set")

    def lacks_a_branch(self, families: list[Family]) -> bool:
        """Whether the other sign of a root gives solutions that none of the families has."""
        if self.equations.conditions or sum(self.equations.orders.values()) != 1:
            return False
        with precision(bits_for_order(1)):
            given = [self.setting.curves(family, self.budget) for family in families]
            others = [other for family in families if (other := _with_other_sign(family)) and self._solves(other)]
            return any(self._is_missed(self.setting.curves(other, self.budget), given) for other in others)

    def _is_missed(self, curves: Curves, given: list[Curves]) -> bool:
        sound = [trial.member for trial in self._trials(curves) if trial.left_over is None][:2]
        points = [(member.x, curves.values(member, member.x)[0]) for member in sound]
        return not any(next(one.through(*point), None) for point in points for one in given)


def _is_zero(value: Ball) -> bool:
    return bool(value.is_finite() and value.contains(0) and log2_size(value.rad()) < -_ZERO_BITS)


def _branches(node: Node) -> Iterator[Node]:
    for part in walk(node):
        if type(part) is Call and part.name in _BRANCHED:
            yield part
        elif type(part) is Pow and (power := rational(part.exponent)) is not None and power.denominator != 1:
            yield part.base


def _is_even_root(node: Node) -> bool:
    match node:
        case Call("root", (index, _)):
            return (rational(index) or 1) % 2 == 0
        case Pow(_, exponent):
            return (power := rational(exponent)) is not None and power.denominator % 2 == 0
    return isinstance(node, Call) and node.name == "sqrt"


def _with_other_sign(family: Family) -> Family | None:
    def flipped(node: Node) -> Node:
        is_free = _is_even_root(node) and not symbols(node).isdisjoint(family.constants)
        return Neg(node) if is_free else map_children(node, flipped)

    formulas = tuple(map(flipped, family.formulas))
    return None if family.implicit_in or formulas == family.formulas else replace(family, formulas=formulas)


def whole_family(substitution: Substitution, families: list[Family], needed: int) -> Finding:
    """Whether they solve the equations, with so many independent constants."""
    finding = substitution.solves(families)
    if not finding or not needed:
        return finding
    found = substitution.freedom(families)
    if found < needed:
        return different(f"{finding.why}, but has {found} independent constant(s), and {needed} are needed")
    if all(map(squares_a_constant, families)):
        return unresolved(f"{finding.why}, but a constant that is only squared may not reach every solution")
    return equal(f"{finding.why}, with {needed} independent constant(s)")

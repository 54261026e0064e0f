"""Vectors, or functions, up to linear combination."""

from fractions import Fraction

from mathgate.grading.problems.curves import Setting, WrongKind, is_usable, seeded_constants, seeded_place
from mathgate.grading.verdict import Finding, different, equal
from mathgate.maths.calculus.curves import Curves, Family, Member
from mathgate.maths.precision import Ball, Budget, Unevaluable, to_ball
from mathgate.maths.tree import symbols
from mathgate.maths.values.identity import sample
from mathgate.maths.values.linear import Vector, difference, freedom, rank

BITS = 640
# Functions are compared on one short stretch, so that none of them changes branch within it.
_STRETCHES = tuple(map(Fraction, ("0.6", "2.3", "7.1", "0.1", "-0.7")))


class Sampled:
    """Families as vectors: their components' values at the same few places. Use inside `precision(BITS)`."""

    def __init__(self, families: list[Family], setting: Setting, budget: Budget) -> None:
        self.curves = {family: setting.curves(family, budget) for family in families}
        if len({len(family.formulas) for family in families}) > 1:
            raise WrongKind("its vectors have another number of entries")
        varies = any(family.variable in symbols(*family.formulas) for family in families)
        count = sum(len(family.constants) or 1 for family in families) + 2 if varies else 1
        self.places = self._places(families, count)

    def _places(self, families: list[Family], count: int) -> list[Ball]:
        if series := next((family for family in families if family.has_series), None):
            return [seeded_place(series, index) for index in range(count)]
        stretches = [[to_ball(start + sample("place", k) / 10) for k in range(count)] for start in _STRETCHES]
        for may_be_complex in (False, True):
            for places in stretches:
                ends = (_at(curves, seeded_constants(one, 0), places[:1]) for one, curves in self.curves.items())
                if all(is_usable(list(values), may_be_complex) for values in ends):
                    return places
        raise Unevaluable("no place was found at which all of them have a value")

    def vector(self, family: Family, constants: tuple[Ball, ...] | None = None) -> Vector:
        values = _at(self.curves[family], seeded_constants(family, 0) if constants is None else constants, self.places)
        if not is_usable(list(values), may_be_complex=True):
            raise Unevaluable("it has no value at a sample point")
        return values

    def generators(self, families: list[Family]) -> list[Vector]:
        """Vectors that span what the families do. The family t(1, 2) spans what (1, 2) does."""
        return [vector for family in families for vector in (self.vector(family), *self.directions(family))]

    def directions(self, family: Family) -> list[Vector]:
        """How it changes with each constant."""
        constants = seeded_constants(family, 0)
        start = self.vector(family) if constants else []
        steps = (tuple(value + (index == k) for k, value in enumerate(constants)) for index in range(len(constants)))
        return [difference(self.vector(family, step), start) for step in steps]

    def dimension(self, family: Family) -> int:
        return freedom(lambda constants: self.vector(family, constants), seeded_constants(family, 0))

    def is_within(self, family: Family, flat: Family) -> bool:
        """Whether its members lie in the flat space that the other family's directions span."""
        directions, origin = self.directions(flat), self.vector(flat)
        trials = (1, 2, 4) if family.constants else (0,)
        moves = [difference(self.vector(family, seeded_constants(family, trial)), origin) for trial in trials]
        return rank([*directions, *moves]) == rank(directions)

    def is_linear(self, family: Family) -> bool:
        """Whether equal steps of the constants move it equally. (t^2, t^2) is flat, but only half a line."""
        origin, first, second = (
            self.vector(family, tuple(size * value for value in seeded_constants(family, 1))) for size in (0, 1, -2)
        )
        return all((2 * a + b - 3 * o).contains(0) for o, a, b in zip(origin, first, second, strict=True))

    def is_flat(self, family: Family) -> bool:
        """Whether it is a line, a plane or their like, as the solutions of a linear equation are."""
        if family.implicit_in:
            return False
        return self.is_within(family, family) and rank(self.directions(family)) == self.dimension(family)


def _at(curves: Curves, constants: tuple[Ball, ...], places: list[Ball]) -> Vector:
    if curves.family.has_series:
        return [jet[0] for x in places for jet in curves.jets(Member(x, constants), 0)]
    return [value for x in places for value in curves.formulas_at(x, constants)]


def same_span(ours: list[Vector], theirs: list[Vector]) -> Finding:
    wanted = rank(ours)
    for number, vector in enumerate(theirs, 1):
        if rank([*ours, vector]) > wanted:
            return different(f"its element {number} is not in the span")
    if (found := rank(theirs)) < wanted:
        return different(f"it spans {found} dimension(s) of {wanted}")
    return equal("it has the same span")


def same_flat_family(sampled: Sampled, gold: Family, answer: Family) -> Finding | None:
    """None unless one of them is flat."""
    flat = next((family for family in (gold, answer) if sampled.is_flat(family)), None)
    if flat is None:
        return None
    if not sampled.is_within(answer if flat is gold else gold, flat):
        return different("one family has members that the other lacks")
    wanted, found = sampled.dimension(gold), sampled.dimension(answer)
    if found != wanted:
        return different(f"it has {found} independent constant(s), and the gold has {wanted}")
    return equal("they are the same family, with the constants chosen differently")

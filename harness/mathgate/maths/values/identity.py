"""Whether two expressions are the same: exactly, or at seeded sample points where they have variables."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Literal
from zlib import crc32

from mathgate.maths.quick import immutable
from mathgate.maths.tree import Call, Mul, Neg, Node, Number, Piecewise, Pow, Series, symbols, unsigned, walk
from mathgate.maths.values.exact import Exact, Inexact, TooMuchWork, Undecidable, Undefined, Work

CONSTANTS = frozenset(("pi", "e", "i", "%", "°", "infty"))

Point = Mapping[str, Fraction]
_COUNTING = frozenset(("factorial", "factorial2", "binomial", "gcd", "lcm", "mod", "harmonic", "fibonacci"))
_STEPPED = frozenset(("floor", "ceil", "frac", "mod", "gcd", "lcm"))
_KINKED = frozenset(("abs", "min", "max", "sign")) | _STEPPED
_COMPLEX = frozenset(("re", "im", "conj", "arg"))
_INTEGER_LETTERS = frozenset("nmkNM")
_SCALES = tuple(map(Fraction, ("1", "1/3", "4", "1/12", "13", "2")))
_ENOUGH_POINTS = 3


@immutable
class Comparison:
    result: Literal["same", "different", "same for positive values", "same where both are real"]
    how: str


def variables(*nodes: Node) -> set[str]:
    return symbols(*nodes) - CONSTANTS


def exact_value(node: Node, work: Work, point: Point | None = None) -> Fraction | None:
    """The value when it is rational and can be found without approximation."""
    try:
        value: Fraction = Exact(point or {}, work).value(node)
    except Inexact:
        return None
    return value


def real_value(node: Node, work: Work, point: Point | None = None, bits: int = 256) -> Fraction | None:
    """The value, exactly or to `bits` bits. None when it is not real."""
    value = exact_value(node, work, point)
    if value is not None:
        return value
    from mathgate.maths.values.numeric import approximate

    real, imaginary = approximate(node, point or {}, work, bits)
    return None if imaginary else real


@lru_cache(maxsize=1024)
def sample(name: str, index: int) -> Fraction:
    """A seeded value between 0.4 and 1.4. The prime denominator keeps it clear of every special point."""
    mixed = crc32(f"{name} {index}".encode()) * 2654435761 >> 13
    return Fraction(4000 + mixed % 5000 * 2, 10007)


def generic_point(names: set[str], index: int) -> Point:
    return {name: sample(name, index) for name in names}


def agree_at(left: Node, right: Node, point: Point, work: Work) -> tuple[bool, bool, bool, bool]:
    """Whether the values agree, whether each side stayed real, and whether the arithmetic was exact."""
    try:
        exact = Exact(point, work)
        return exact.value(left) == exact.value(right), True, True, True
    except Inexact:
        return _agree_roughly(left, right, point, work)


def _agree_roughly(left: Node, right: Node, point: Point, work: Work) -> tuple[bool, bool, bool, bool]:
    from mathgate.maths.values.numeric import agree  # python-flint loads only when something is irrational

    found = agree(left, right, point, work)
    return found.same, found.left_real, found.right_real, False


def compare(left: Node, right: Node, work: Work, constants: frozenset[str] = frozenset()) -> Comparison:
    """Raises Undecidable past the limits, and Undefined when there is no point at which both have a value."""
    names = variables(left, right) - constants
    if not names:
        same, _, _, exact = agree_at(left, right, {}, work)
        how = "exact arithmetic" if exact else "high-precision evaluation"
        return Comparison("same" if same else "different", how)
    return _sampled(left, right, _Sampler(names, [*walk(left), *walk(right)], work), work)


def _sampled(left: Node, right: Node, sampler: "_Sampler", work: Work) -> Comparison:
    agreed = agreed_complex = positives_agreed = 0
    lopsided = complex_clash = False
    trouble: Undecidable | None = None
    was_exact = True
    for point in sampler.points():
        try:
            # What was irrational at one point will be at the next, so exact arithmetic is not tried again.
            same, left_real, right_real, was_exact = (agree_at if was_exact else _agree_roughly)(
                left, right, point, work
            )
        except Undefined:
            if sampler.piecewise and _defined(left, point, work) != _defined(right, point, work):
                return Comparison("different", f"evaluation at {_shown(point)}, where only one is defined")
            continue
        except TooMuchWork:
            raise
        except Undecidable as error:
            trouble = error
            continue
        positive = all(value > 0 for value in point.values())
        if not (left_real and right_real):
            lopsided |= left_real != right_real and not same
            complex_clash |= not same
            agreed_complex += same
        elif same:
            agreed += 1
            positives_agreed += positive
        else:
            only_sign = not positive and positives_agreed >= _ENOUGH_POINTS and not sampler.piecewise
            return Comparison(
                "same for positive values" if only_sign else "different", f"evaluation at {_shown(point)}"
            )
    if agreed < _ENOUGH_POINTS and complex_clash:
        return Comparison("different", "evaluation at sample points")
    if agreed + agreed_complex < _ENOUGH_POINTS:
        raise trouble or Undefined()
    if sampler.complex_parts:
        raise Undecidable("they agree for real values, but the variables may be complex")
    how = f"evaluation at {agreed + agreed_complex} sample points"
    return Comparison("same where both are real" if lopsided else "same", how)


def _defined(node: Node, point: Point, work: Work) -> bool:
    try:
        return real_value(node, work, point) is not None
    except Undefined:
        return False


def _shown(point: Point) -> str:
    return ", ".join(f"{name} = {float(value):.5g}" for name, value in sorted(point.items())[:4])


class _Sampler:
    """Chooses points that would expose a difference: both signs, several scales, and either side of each kink."""

    def __init__(self, names: set[str], parts: list[Node], work: Work) -> None:
        self.names = sorted(names)
        calls = {part.name for part in parts if type(part) is Call}
        self.piecewise = any(type(part) is Piecewise for part in parts)
        self.kinked = self.piecewise or bool(calls & _KINKED)
        self.complex_parts = any(type(part) is Call and part.name in _COMPLEX and variables(part) for part in parts)
        self.rational = not calls and not self.piecewise and all(map(_is_rational_step, parts))
        self.whole: set[str] = set()
        for part in parts if not self.rational else ():
            self.whole |= _whole_variables(part) & names
        literals = {part.value for part in parts if type(part) is Number and part.value < 10**9}
        if self.kinked:  # the kink of min(x, 2^20) is at no literal
            constants = [part for part in parts if type(part) in (Mul, Pow, Number) and not variables(part)]
            literals |= {_magnitude(part, work) for part in constants[:20]}
        ordered = sorted(literals - {0})
        self.literals = ordered[:4] + ordered[4:][-2:]

    def points(self) -> Iterator[Point]:
        if self.rational:  # two rational functions that agree at a few arbitrary points agree everywhere
            yield from (generic_point(set(self.names), index) for index in range(_ENOUGH_POINTS + 1))
            return
        if self.whole:
            yield from self.whole_points()
            return
        scales = [*_SCALES, *(2 * literal for literal in self.literals[-2:] if literal > 3)]
        for index, scale in enumerate(scales):
            yield {name: sample(name, index) * scale for name in self.names}
        if len(self.names) > 1:  # each in turn far larger than the others
            for index, large in enumerate(self.names[:6]):
                yield {name: sample(name, 30 + index) * (7 if name == large else 1) for name in self.names}
        for index, scale in enumerate(scales):
            flipped = self.names if index in (0, 4) else [self.names[index % len(self.names)]]
            yield {name: sample(name, 10 + index) * scale * (-1 if name in flipped else 1) for name in self.names}
        if self.kinked:
            yield from self.near_kinks()

    def whole_points(self) -> Iterator[Point]:
        for index in range(26):
            scale = _SCALES[index % 3] * (-1 if index % 5 == 4 else 1)
            yield {
                name: self.count(name, index) if name in self.whole else sample(name, index) * scale
                for name in self.names
            }
        for literal in self.literals[-2:] if self.kinked else ():  # gcd(n, 101) is 1 until n is 101
            if 20 < literal < 10**6:
                yield from (dict.fromkeys(self.names, Fraction(int(literal) + step)) for step in (0, -1, 1))

    def count(self, name: str, index: int) -> Fraction:
        """Consecutive integers for a lone variable, so that every small residue occurs, and then a few large ones."""
        if index >= 22:
            return Fraction(int(sample(name, index) * (40, 60, 130, 250)[index - 22]))
        return Fraction(
            index + (1 if self.piecewise else 2) if len(self.whole) == 1 else 1 + int(sample(name, index) * 997) % 13
        )

    def near_kinks(self) -> Iterator[Point]:
        nudges = (Fraction(0), Fraction(1, 97), Fraction(-1, 97))
        halves = [Fraction(1, 2)] if self.literals else []
        for index, literal in enumerate([Fraction(0), *halves, *self.literals]):
            for value in {literal, -literal}:
                for nudge in nudges:
                    chosen = self.names[index % len(self.names)]
                    yield {name: value + nudge if name == chosen else sample(name, 20 + index) for name in self.names}


def _magnitude(constant: Node, work: Work) -> Fraction:
    """Its rough size, or 0 if that is of no use as a sample."""
    with suppress(Undefined, Undecidable):
        value = abs(real_value(constant, work, bits=64) or Fraction(0))
        return value.limit_denominator(1000) if value < 10**30 else Fraction(0)
    return Fraction(0)


def _is_rational_step(part: Node) -> bool:
    if type(part) is Pow:
        exponent = unsigned(part.exponent)
        return type(exponent) is Number and exponent.value.denominator == 1
    return type(part) is not Series


def _whole_variables(part: Node) -> set[str]:
    """The variables that this part shows to be integers."""
    if type(part) is Call and part.name in _COUNTING:
        return variables(part)
    if type(part) is Piecewise or (type(part) is Call and part.name in _STEPPED):
        return variables(part) & _INTEGER_LETTERS
    if type(part) is Pow and type(part.base) is Neg:
        return variables(part.exponent)
    return variables(part.lower, part.upper) if type(part) is Series else set()

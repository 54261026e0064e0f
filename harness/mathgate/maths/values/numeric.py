"""Values that are exact where they can be and balls elsewhere, for deciding whether two trees agree."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from flint import acb, arb

from mathgate.maths.functions import elementary
from mathgate.maths.precision import Ball, Unevaluable, log2_size, precision, simplest, to_ball
from mathgate.maths.quick import immutable
from mathgate.maths.tree import Add, Call, Div, Mul, Node, Pow
from mathgate.maths.values.exact import Exact, Inexact, TooMuchWork, Undecidable, Undefined, Work, size

START_BITS = 320
MAX_BITS = 8192
MAX_SPECIAL_BITS = 1024
_SAFE_BITS = 128
_LARGEST_SPECIAL_ARGUMENT = 64
_LARGEST_EXPONENT_BITS = 4096
_CEILING = 1e300
_GAMMA_FAMILY = frozenset(("gamma", "factorial", "factorial2", "binomial"))
_QUICK_SPECIALS = frozenset(
    ("erf", "erfc", "zeta", "beta", "harmonic", "fibonacci", "loggamma", "lambertw", "si", "ei")
)
# One call of these can take seconds.
_UNBOUNDED_SPECIALS = frozenset(("ellippi", "ellippi_m", "lerch"))
# These come exponentially close to a constant, so a large argument can hide a tiny difference.
_SATURATING = {"tanh": 1, "coth": 1, "zeta": 1, "erf": 2, "erfc": 2}


class TooLarge(Undecidable):
    """A value is beyond even a ball's range."""


@immutable
class Agreement:
    same: bool
    left_real: bool
    right_real: bool
    """False when a real argument gave a complex value: the point is outside that side's real domain."""


class Numeric(Exact):
    """Use inside `precision`."""

    def __init__(self, point: Mapping[str, Fraction], work: Work, bits: int) -> None:
        super().__init__(point, work)
        self.bits = bits
        self.cost = 2 + (bits >> 9) ** 2
        self.span = 0.0
        """The largest number of bits by which any value met so far is far from 1."""
        self.stayed_real = True

    def ball(self, value: Any) -> Ball:
        if type(value) is not Fraction:
            return value
        if not self.point:
            self.span = max(self.span, size(value))
        elif value:
            self.span = max(self.span, abs(value.numerator.bit_length() - value.denominator.bit_length()))
        self.work.spend(size(value) >> 9)
        return to_ball(value)

    def noted(self, value: Ball, *args: Ball) -> Ball:
        self.work.spend(self.cost)
        if not value.is_finite():
            if any(log2_size(arg) > 40 for arg in args):
                raise TooLarge("a number is too large to compute")
            raise Undefined
        value = simplest(value)
        if type(value) is acb and args and acb not in map(type, args):
            self.stayed_real = False
        if not value.contains(0):
            self.span = max(self.span, abs(log2_size(value)))
        return value

    def constant(self, name: str) -> Ball:
        if name == "°":
            return arb.pi() / 180
        if name in ("pi", "e"):
            return arb.pi() if name == "pi" else arb.const_e()
        from mathgate.maths.functions.special import CONSTANTS

        if name not in CONSTANTS:
            raise Undecidable(f"{name} has no value")
        return CONSTANTS[name]()

    def combine(self, operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
        if type(left) is type(right) is Fraction:
            try:
                return super().combine(operation, left, right)
            except Inexact:
                pass
        return self.noted(operation(self.ball(left), self.ball(right)))

    def power(self, base: Any, exponent: Any) -> Any:
        if type(base) is type(exponent) is Fraction:
            try:
                return super().power(base, exponent)
            except Inexact:
                pass
        x, y = self.ball(base), self.ball(exponent)
        if log2_size(y) > _LARGEST_EXPONENT_BITS:
            raise TooLarge("a number is too large to compute")
        self.work.spend(3 * self.cost)
        if type(exponent) is not Fraction or size(exponent) > 60:
            return self.noted(elementary.power(x, y), x, y)
        if exponent.denominator == 1:
            return self.noted(elementary.integer_power(x, exponent.numerator), x, y)
        if exponent.denominator > 9 and type(x) is arb and x < 0:
            # Such an exponent is a sample of a real variable, whose parity means nothing.
            return self.noted(elementary.power(x, y), x, y)
        return self.noted(elementary.rational_power(x, exponent.numerator, exponent.denominator), x, y)

    def call(self, name: str, args: list[Any]) -> Any:
        if all(type(arg) is Fraction for arg in args):
            try:
                return super().call(name, args)
            except Inexact:
                pass
        balls = [self.ball(arg) for arg in args]
        largest = max(map(log2_size, balls), default=0.0)
        if largest > _LARGEST_EXPONENT_BITS and name not in ("ln", "log", "sqrt", "root", "abs"):
            raise TooLarge("a number is too large to compute")
        function = elementary.ELEMENTARY.get(name) or _special(name)
        if function is None or name in _UNBOUNDED_SPECIALS:
            raise Undecidable(f"the function {name} cannot be evaluated within the limits")
        if name in _GAMMA_FAMILY:
            self.work.spend(40 * self.cost)
        elif name not in elementary.ELEMENTARY:
            if self.bits > MAX_SPECIAL_BITS or largest > math.log2(_LARGEST_SPECIAL_ARGUMENT):
                raise Undecidable(f"{name} is needed beyond the limits of size or precision")
            self.work.spend((300 if name in _QUICK_SPECIALS else 5000) * self.cost)
        self.work.spend(4 * self.cost)
        if name in _SATURATING:
            self.span = max(self.span, 2 ** min(largest * _SATURATING[name] + 1, 60))
        try:
            return self.noted(function(*balls), *balls)
        except (Unevaluable, TypeError, ValueError, OverflowError) as error:
            raise Undecidable(f"{name} cannot be evaluated there") from error

    def sign(self, value: Any) -> int:
        if type(value) is acb or (type(value) is arb and value.contains(0)):
            raise Undefined
        return super().sign(value)

    def at_least(self, node: Node) -> float:
        """A lower bound that survives towers of powers; minus infinity when none is known."""
        try:
            value = self.ball(self.value(node))
            if type(value) is acb:
                return -math.inf
            lowest = float(value.lower())
            return min(lowest * (1 - 1e-9), _CEILING) if value > 0 else 2 * lowest - 1
        except TooLarge:
            pass
        except (Undefined, TypeError, ValueError):
            return -math.inf
        match node:
            case Add(terms):
                return min(sum(map(self.at_least, terms)) / 2, _CEILING)
            case Mul(factors) if min(bounds := [self.at_least(factor) for factor in factors]) >= 1e-9:
                return min(max(bounds) * math.prod(min(bound, 1) for bound in bounds), _CEILING)
            case Div(top, bottom) if type(divisor := self.value(bottom)) is Fraction and 1 <= divisor < 10**99:
                return self.at_least(top) / float(divisor) if self.at_least(top) > 0 else -math.inf
            case Pow(base, exponent) if self.at_least(base) > 1.9 and self.at_least(exponent) > 2000:
                return _CEILING
            case Pow(base, exponent) if self.at_least(exponent) > 1 and (bound := self.at_least(base)) > 1:
                return bound
            case Call("exp" | "factorial", (argument,)) if self.at_least(argument) > 2000:
                return _CEILING
        return -math.inf


def _special(name: str) -> Callable[..., Ball] | None:
    from mathgate.maths.functions.special import SPECIAL

    return SPECIAL.get(name)


def agree(left: Node, right: Node, point: Mapping[str, Fraction], work: Work) -> Agreement:
    """Whether two trees have the same value at a point.

    Balls that do not overlap prove a difference. Overlap counts as equality only once their radius is far below
    anything that numbers of these sizes could differ by: 128 bits beyond the square of the most extreme value met.
    """
    bits = START_BITS
    while True:
        with precision(bits):
            sides = Numeric(point, work, bits), Numeric(point, work, bits)
            try:
                a, b = sides[0].value(left), sides[1].value(right)
            except TooLarge:
                if _far_apart(sides[0], left, right) or _far_apart(sides[0], right, left):
                    return Agreement(False, True, True)
                raise
            reals = sides[0].stayed_real, sides[1].stayed_real
            if type(a) is type(b) is Fraction:
                return Agreement(a == b, *reals)
            difference = sides[0].ball(a) - sides[1].ball(b)
            if not difference.contains(0):
                return Agreement(False, *reals)
            wanted = _SAFE_BITS + 2 * max(sides[0].span, sides[1].span)
            if log2_size(abs(difference).upper()) < -wanted:
                return Agreement(True, *reals)
        if bits >= MAX_BITS:
            raise Undecidable(f"telling them apart needs more than the limit of {MAX_BITS:,} bits")
        bits = int(min(max(2 * bits, 2 * wanted), MAX_BITS))


def _far_apart(side: Numeric, huge: Node, modest: Node) -> bool:
    try:
        return bool(abs(side.ball(side.value(modest))) < 1e100) and side.at_least(huge) > 1e150
    except TooMuchWork:
        raise
    except (Undecidable, Undefined):
        return False


def approximate(node: Node, point: Mapping[str, Fraction], work: Work, bits: int) -> tuple[Fraction, Fraction]:
    """The real and imaginary parts, as rationals that are right to about `bits` bits."""
    for working in (bits + 128, 4 * bits + 1024):
        with precision(working):
            value = Numeric(point, work, working).value(node)
            if type(value) is Fraction:
                return value, Fraction(0)
            if abs(log2_size(value)) > 10**5 and not value.contains(0):
                raise TooLarge("a number is too large to compute")
            if value.rel_accuracy_bits() >= bits or (working > 4 * bits and abs(value) < arb(2) ** -(2 * bits)):
                return _midpoint(value.real), _midpoint(value.imag)
    raise Undecidable("too many digits cancel")


def _midpoint(value: Ball) -> Fraction:
    if value.contains(0) or log2_size(value) < -(10**5):
        return Fraction(0)
    mantissa, exponent = value.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)

"""Elementary functions on balls. Each stays real where it can, and takes the principal complex value elsewhere."""

import math
from collections.abc import Callable
from functools import reduce

from flint import acb, arb, fmpq

from mathgate.maths.precision import Ball, simplest, undefined

# Beyond this an integer is not worth converting: nothing that takes one would finish.
_LARGEST_INTEGER = 2**4096


def method(name: str) -> Callable[..., Ball]:
    """A flint method of its last argument; the other arguments are its parameters, in order."""
    real, complex_ = getattr(arb, name, None), getattr(acb, name)

    def call(*args: Ball) -> Ball:
        if real is not None and acb not in map(type, args):
            value = real(args[-1], *args[:-1])
            if value.is_finite():
                return value
        return simplest(complex_(acb(args[-1]), *args[:-1]))

    return call


def unary(name: str) -> Callable[[Ball], Ball]:
    """The same for one argument, which is the hot path of quadrature."""
    real, complex_ = getattr(arb, name), getattr(acb, name)

    def call(x: Ball) -> Ball:
        if type(x) is arb:
            value = real(x)
            if value.is_finite():
                return value
            x = acb(x)
        return simplest(complex_(x))

    return call


def as_integer(x: Ball) -> int | None:
    """The ball's value when it is exactly an integer."""
    x = simplest(x)
    return int(x.unique_fmpz()) if type(x) is arb and x.is_integer() and abs(x) < _LARGEST_INTEGER else None


def _of_reals(function: Callable[..., Ball]) -> Callable[..., Ball]:
    def call(*args: Ball) -> Ball:
        real = [simplest(arg) for arg in args]
        return undefined() if acb in map(type, real) else function(*real)

    return call


def _of_integers(function: Callable[..., int]) -> Callable[..., Ball]:
    def call(*args: Ball) -> Ball:
        integers = [as_integer(arg) for arg in args]
        return undefined() if None in integers else arb(function(*integers))

    return call


def _of_reciprocal(function: Callable[[Ball], Ball]) -> Callable[[Ball], Ball]:
    return lambda x: function(1 / x)


ln, sqrt, exp, gamma, rgamma = map(unary, ("log", "sqrt", "exp", "gamma", "rgamma"))


def integer_power(x: Ball, n: int) -> Ball:
    if abs(n) < 2**62:
        value = x**n
        if value.is_finite() or not x.is_finite() or n < 0:
            return value
        # flint gives up on a ball around zero.
        bound = abs(x).upper() ** n
        return arb(0, bound.upper()) if type(x) is arb else acb(arb(0, bound.upper()), arb(0, bound.upper()))
    if type(x) is arb and x < 0:
        return (-x) ** arb(n) * (-1 if n % 2 else 1)
    return x ** arb(n)


def rational_power(x: Ball, numerator: int, denominator: int) -> Ball:
    """An odd root of a negative number is real, as in school and in integrands."""
    if type(x) is arb and denominator % 2 and not x >= 0:
        if x < 0:
            return rational_power(-x, numerator, denominator) * (-1 if numerator % 2 else 1)
        if numerator > 0 and x.is_finite():
            return arb(0, rational_power(abs(x).upper(), numerator, denominator).upper())
    if denominator == 2:
        return integer_power(sqrt(x), numerator)
    if type(x) is arb and denominator < 32 and x > 0:
        return integer_power(x.root(denominator), numerator)
    return power(x, arb(fmpq(numerator, denominator)))


def power(x: Ball, y: Ball) -> Ball:
    if type(x) is arb and type(y) is arb:
        if x > 0:
            return x**y
        if (n := as_integer(y)) is not None:
            return integer_power(x, n)
    return simplest(acb(x) ** y)


def _root(index: Ball, x: Ball) -> Ball:
    n = as_integer(index)
    return rational_power(x, 1, n) if n is not None and n > 0 else power(x, 1 / index)


def _log(*args: Ball) -> Ball:
    return ln(args[0]) if len(args) == 1 else ln(args[1]) / ln(args[0])


def _acot(x: Ball) -> Ball:
    # The branch of DLMF, Mathematica and SymPy: odd, with a jump at zero.
    return arb.pi() / 2 if x.is_zero() else ELEMENTARY["atan"](1 / x)


def _factorial(x: Ball) -> Ball:
    return gamma(x + 1)


def _double_factorial(x: Ball) -> Ball:
    n = as_integer(x)
    if n is None:
        return undefined()
    if -1 <= n < 1000:
        return arb(math.prod(range(n, 0, -2)))
    even = power(arb(2), x / 2) * gamma(x / 2 + 1)
    return even * (2 / arb.pi()).sqrt() if n % 2 else even


def _binomial(top: Ball, bottom: Ball) -> Ball:
    n, k = as_integer(top), as_integer(bottom)
    if n is not None and k is not None:
        if k < 0 or 0 <= n < k:
            return arb(0)
        if n < 0:
            return _binomial(bottom - top - 1, bottom) * (-1 if k % 2 else 1)
        if n < 300:
            return arb(math.comb(n, k))
    return gamma(top + 1) * rgamma(bottom + 1) * rgamma(top - bottom + 1)


def _fractional_part(x: Ball) -> Ball:
    return x - x.floor()


ELEMENTARY: dict[str, Callable[..., Ball]] = {
    **{name: unary(name) for name in ("sin", "cos", "tan", "cot", "sec", "csc", "sinc", "asin", "acos", "atan")},
    **{name: unary(name) for name in ("sinh", "cosh", "tanh", "coth", "sech", "csch", "asinh", "acosh", "atanh")},
    "acot": _acot,
    "asec": _of_reciprocal(unary("acos")),
    "acsc": _of_reciprocal(unary("asin")),
    "acoth": _of_reciprocal(unary("atanh")),
    "asech": _of_reciprocal(unary("acosh")),
    "acsch": _of_reciprocal(unary("asinh")),
    "exp": exp,
    "ln": ln,
    "log": _log,
    "sqrt": sqrt,
    "root": _root,
    "abs": abs,
    "re": lambda z: z.real,
    "im": lambda z: z.imag,
    "arg": lambda z: acb(z).arg(),
    "conj": lambda z: simplest(acb(z).conjugate()),
    "floor": _of_reals(arb.floor),
    "ceil": _of_reals(arb.ceil),
    "frac": _of_reals(_fractional_part),
    "sign": _of_reals(arb.sgn),
    "min": _of_reals(lambda *args: reduce(arb.min, args)),
    "max": _of_reals(lambda *args: reduce(arb.max, args)),
    "mod": _of_reals(lambda a, b: a - b * (a / b).floor()),
    "gcd": _of_integers(math.gcd),
    "lcm": _of_integers(math.lcm),
    "factorial": _factorial,
    "factorial2": _double_factorial,
    "binomial": _binomial,
}

"""The function table: how each function is spelled, its exact and rough values, and its name in SymPy.

Values on balls are in `elementary` and `special`, under the same names. They load python-flint, which most
answers never need, so this module does not import them.
"""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

MAX_EXACT_BITS = 1 << 16
"""The largest numerator or denominator that exact arithmetic builds: about 19,700 digits."""


@dataclass(frozen=True, slots=True)
class Function:
    spellings: tuple[str, ...]
    sympy: str | None = None
    exact: Callable[..., Fraction | None] | None = None
    """The value at rational arguments, or None where it is irrational, undefined or too large."""
    arity: tuple[int, int] = (1, 1)
    inverse: str | None = None
    floating: Callable[..., complex] | None = None
    """The value in floating point, for root finding, which needs speed more than certainty."""


def exact_root(index: Fraction, value: Fraction) -> Fraction | None:
    """The real root, when it is rational."""
    degree = index.numerator
    if index.denominator != 1 or not 0 < degree <= 1000 or (value < 0 and degree % 2 == 0):
        return None
    top = _whole_root(abs(value.numerator), degree)
    bottom = None if top is None else _whole_root(value.denominator, degree)
    if top is None or bottom is None:
        return None
    return Fraction(-top if value < 0 else top, bottom)


def _whole_root(value: int, degree: int) -> int | None:
    if value < 2 or degree == 1:
        return value
    if degree == 2:
        root = math.isqrt(value)
    elif value.bit_length() <= 40 * degree:
        root = round(2 ** (math.log2(value) / degree))
    else:
        return None
    return root if root**degree == value else None


def _counts(*values: Fraction) -> bool:
    return all(value.denominator == 1 and value >= 0 for value in values)


def _factorial(n: Fraction) -> Fraction | None:
    return Fraction(math.factorial(int(n))) if _counts(n) and n <= 5000 else None


def _double_factorial(n: Fraction) -> Fraction | None:
    return Fraction(math.prod(range(int(n), 0, -2))) if _counts(n + 1) and n <= 5000 else None


def _binomial(n: Fraction, k: Fraction) -> Fraction | None:
    if k.denominator != 1:
        return None
    if k < 0 or (_counts(n) and k > n):
        return Fraction(0)
    if _counts(n):
        small = int(min(k, n - k))
        return Fraction(math.comb(int(n), small)) if small * int(n).bit_length() <= MAX_EXACT_BITS else None
    if k > 100 or n.numerator.bit_length() + n.denominator.bit_length() > 128:
        return None
    return math.prod((n - j for j in range(int(k))), start=Fraction(1)) / math.factorial(int(k))


def _whole(combine: Callable[..., int]) -> Callable[..., Fraction | None]:
    def apply(*values: Fraction) -> Fraction | None:
        if any(value.denominator != 1 for value in values):
            return None
        if sum(value.numerator.bit_length() for value in values) > MAX_EXACT_BITS:
            return None
        return Fraction(combine(*map(int, values)))

    return apply


def _logarithm(*args: Fraction) -> Fraction | None:
    if args[-1] == 1 and (len(args) == 1 or 0 < args[0] != 1):
        return Fraction(0)
    if len(args) == 1 or args[0].denominator != 1 or args[0] < 2 or args[1] <= 0:
        return None
    base, value = args
    power = round((math.log(value.numerator) - math.log(value.denominator)) / math.log(base.numerator))
    return Fraction(power) if base**power == value else None


def _at_zero(value: int) -> Callable[[Fraction], Fraction | None]:
    return lambda x: Fraction(value) if x == 0 else None


def floating_power(base: complex, exponent: complex) -> complex:
    thirds = 3 * exponent.real
    if base.imag == 0 == exponent.imag and base.real < 0 and abs(thirds - round(thirds)) < 1e-12:
        return complex((-(abs(base) ** (1 / 3))) ** round(thirds))  # the real cube root
    return base**exponent


def _floating_binomial(n: complex, k: complex) -> complex:
    if k not in range(60):
        raise ValueError("the lower index is not a small whole number")
    return math.prod((n - j) / (j + 1) for j in range(int(k.real)))


_FLOATING_CIRCULAR: dict[str, Callable[..., complex]] = {
    **{name: getattr(cmath, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan")},
    "cot": lambda x: 1 / cmath.tan(x),
    "sec": lambda x: 1 / cmath.cos(x),
    "csc": lambda x: 1 / cmath.sin(x),
}
FUNCTIONS: dict[str, Function] = {
    "exp": Function(("exp",), "exp", _at_zero(1), floating=cmath.exp),
    "ln": Function(("ln", "Ln"), "log", _logarithm, floating=cmath.log),
    # With one argument it is natural; with two, the base comes first.
    "log": Function(("log", "Log"), "log", _logarithm, (1, 2), floating=lambda *args: cmath.log(*reversed(args))),
    "sqrt": Function(("sqrt", "Sqrt"), "sqrt", lambda x: exact_root(Fraction(2), x), floating=cmath.sqrt),
    "root": Function((), "real_root", exact_root, (2, 2), floating=lambda index, x: floating_power(x, 1 / index)),
    "abs": Function(("abs", "Abs"), "Abs", abs, floating=abs),
    "floor": Function(("floor", "Floor"), "floor", lambda x: Fraction(math.floor(x))),
    "ceil": Function(("ceil", "ceiling", "Ceiling"), "ceiling", lambda x: Fraction(math.ceil(x))),
    "frac": Function((), "frac", lambda x: x % 1),
    "sign": Function(("sign", "sgn"), "sign", lambda x: Fraction((x > 0) - (x < 0))),
    "re": Function(("Re", "re"), "re", lambda x: x),
    "im": Function(("Im", "im"), "im", lambda x: Fraction(0)),
    "arg": Function(("arg", "Arg"), "arg"),
    "conj": Function(("conj", "conjugate"), "conjugate", lambda x: x),
    "min": Function(("min", "Min"), "Min", min, (2, 100)),
    "max": Function(("max", "Max"), "Max", max, (2, 100)),
    "factorial": Function(("factorial",), "factorial", _factorial, floating=lambda n: math.gamma(n.real + 1)),
    "factorial2": Function(("factorial2",), "factorial2", _double_factorial),
    "binomial": Function(
        ("binomial", "comb", "choose", "nCr"), "binomial", _binomial, (2, 2), floating=_floating_binomial
    ),
    "mod": Function(("Mod",), "Mod", lambda a, b: a % b if b else None, (2, 2)),
    "gcd": Function(("gcd", "GCD"), "gcd", _whole(math.gcd), (2, 100)),
    "lcm": Function(("lcm", "LCM"), "lcm", _whole(math.lcm), (2, 100)),
    "sinc": Function(("sinc",), "sinc", _at_zero(1)),
}

_OTHER_NAMES = {"tan": ("tg",), "cot": ("ctg", "cotan"), "csc": ("cosec",), "csch": ("cosech",)}
for _circular in ("sin", "cos", "tan", "cot", "sec", "csc"):
    for _name in (_circular, _circular + "h"):
        _names = (_name, *_OTHER_NAMES.get(_name, ()))
        _inverses = tuple(prefix + name for prefix in ("a", "arc", "ar") for name in _names)
        _inverses = tuple(name for name in _inverses if (name, _name) != ("arctg", "cot"))  # arc-tg, not ar-ctg
        FUNCTIONS[_name] = Function(
            (*_names, _name.title()), _name, inverse="a" + _name, floating=_FLOATING_CIRCULAR.get(_name)
        )
        FUNCTIONS["a" + _name] = Function(
            (*_inverses, "Arc" + _name.title()), "a" + _name, floating=_FLOATING_CIRCULAR.get("a" + _name)
        )

SPELLINGS = {spelling: name for name, function in FUNCTIONS.items() for spelling in function.spellings}
CIRCULAR = frozenset(("sin", "cos", "tan", "cot", "sec", "csc"))

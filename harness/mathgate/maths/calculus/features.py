"""Reads from a tree where its function may be singular, may peak, or oscillates."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from mathgate.maths.functions.special import OF_PARAMETER
from mathgate.maths.tree import (
    Add,
    Call,
    Div,
    Integral,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Series,
    Symbol,
    children,
    minus,
    substitute,
    symbols,
    walk,
)
from mathgate.maths.values.balls import is_innermost, rational, unrolled
from mathgate.maths.values.derivatives import derivative
from mathgate.maths.values.exact import Undecidable


def number(value: int | Fraction) -> Number:
    return Number(Fraction(value))


def call(name: str, *args: Node) -> Node:
    return Call(name, args)


ONE = number(1)
# Not the letter pi, which a formula may bind.
PI = call("acos", number(-1))

# The values of its last argument at which each function is singular.
_SINGULAR_AT = {
    **dict.fromkeys(("ln", "log", "sqrt", "root", "acot", "acsch", "coth", "csch", "arg"), (0,)),
    **dict.fromkeys(("ei", "expint", "ci", "coshint", "gamma_upper", "gamma_lower", "lambertw", "agm"), (0,)),
    **dict.fromkeys(("besselj", "bessely", "besseli", "besselk", "struveh", "struvel"), (0,)),
    **dict.fromkeys(("asin", "acos", "atanh", "acosh", "acoth", "chi", *OF_PARAMETER), (-1, 1)),
    **dict.fromkeys(("hankel", "ker", "kei", "tricomi", "whittaker_m", "whittaker_w"), (0,)),
    **dict.fromkeys(("legendre_q", "associated_legendre"), (-1, 1)),
    **dict.fromkeys(("asec", "acsc", "asech", "ellipk_prime", "ellipe_prime"), (-1, 0, 1)),
    **dict.fromkeys(("polylog", "hyper", "zeta", "zeta_derivative"), (1,)),
    **dict.fromkeys(("li", "beta_lower", *OF_PARAMETER.values()), (0, 1)),
}
_GAMMAS = ("gamma", "loggamma", "polygamma", "gamma_derivative", "barnes_g")
_STEPS = ("floor", "ceil", "frac")
_WAVES = (
    "sin",
    "cos",
    "tan",
    "cot",
    "sec",
    "csc",
    "sinc",
    "si",
    "ci",
    "besselj",
    "bessely",
    "struveh",
    "clausen",
    "hankel",
)
_LEVELLING = ("cosh", "sech", "sinh", "tanh", "erf", "erfc")
_SAME_ZEROS = ("abs", "sqrt", "root", "sinh", "tanh", "atan", "asinh", "asin", "erf")


@dataclass(frozen=True)
class Peak:
    """A part of the function that may rise or fall within a short distance."""

    core: Node
    # There may be a narrow peak where one of these has a maximum; each is like the logarithm of a factor.
    scores: tuple[Node, ...]
    # Every such maximum is at a zero of one of these.
    turnings: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Features:
    # The function may be singular where one of these is zero.
    singular: tuple[Node, ...]
    # It has a kink or a jump, and is smooth on each side, where one of these is zero.
    kinks: tuple[Node, ...]
    peaks: tuple[Peak, ...]
    # It oscillates where one of these grows, once for each 2 pi.
    phases: tuple[Node, ...]

    @property
    def cores(self) -> tuple[Node, ...]:
        """All that can call for a cut."""
        return (*self.singular, *self.kinks, *(peak.core for peak in self.peaks))


@lru_cache(maxsize=512)
def features(body: Node, variable: str) -> Features:
    parts = list(_parts(body, variable))
    hidden = {node.variable for node in walk(body) if isinstance(node, Integral | Series)} - symbols(body)

    def is_usable(node: Node) -> bool:
        names = symbols(node)
        is_plain = not any(isinstance(part, Integral | Series) for part in walk(node))
        return variable in names and names.isdisjoint(hidden) and is_plain

    singular = (zero for part in parts for found in _singular(part) for zero in _factors(found) if not _positive(zero))
    kinks = (zero for part in parts for found in _kinks(part) for zero in _factors(found))
    peaks = (peak for part in parts for peak in _peaks(part, variable))
    phases = (found for part in parts for found in _phases(part, variable))
    return Features(
        tuple(dict.fromkeys(filter(is_usable, singular))),
        tuple(dict.fromkeys(filter(is_usable, kinks))),
        tuple(peak for peak in dict.fromkeys((*peaks, *_peaks_of_terms(body))) if is_usable(peak.core)),
        tuple(filter(is_usable, phases)),
    )


def _parts(node: Node, variable: str) -> Iterator[Node]:
    """Every part that depends on the variable. An inner integral is represented by its integrand at its limits."""
    if variable not in symbols(node):
        return
    if isinstance(node, Integral | Series) and node.lower is not None and node.upper is not None:
        if isinstance(node, Series) and is_innermost(node) and (terms := unrolled(node)) is not None:
            yield from (part for term in terms for part in _parts(term, variable))
            return
        for limit in (limit for limit in (node.lower, node.upper) if "infty" not in symbols(limit)):
            yield from _parts(limit, variable)
            for part in _parts(substitute(node.body, {node.variable: limit}), variable):
                yield part
                if isinstance(node, Integral):
                    # A kink that crosses a limit can leave a worse singularity behind.
                    yield from (call("ln", kink) for kink in _kinks(part))
        if node.variable != variable:
            yield from _parts(node.body, variable)
        return
    yield node
    for child in children(node):
        yield from _parts(child, variable)


def _factors(node: Node) -> Iterator[Node]:
    """Simpler expressions that have the same zeros between them."""
    match node:
        case Mul(factors):
            for factor in factors:
                yield from _factors(factor)
        case Neg(inner) | Div(inner, _) | Pow(inner, _):
            yield from _factors(inner)
        case Call(name, args) if name in _SAME_ZEROS:
            yield from _factors(args[-1])
        case Call("ln" | "log", args):
            yield minus(args[-1], ONE)
        case Call("exp" | "cosh" | "gamma" | "factorial" | "factorial2" | "binomial" | "floor" | "ceil" | "frac"):
            return
        case _:
            yield node


def _positive(node: Node, or_zero: bool = False) -> bool:
    """Whether the form alone shows it, for real letters, which saves searching for zeros."""
    match node:
        case Number(value):
            return value > 0
        case Add(terms):
            return all(_positive(term, True) for term in terms) and (or_zero or any(map(_positive, terms)))
        case Pow(Symbol(name), Number(value)):
            return or_zero and name != "i" and value % 2 == 0
        case Call("cosh" | "exp", (Symbol(name),)):
            return name != "i"
    return False


def _gamma_arguments(node: Node) -> list[Node]:
    match node:
        case Call(name, args) if name in _GAMMAS:
            return [args[-1]]
        case Call("factorial" | "harmonic", args):
            return [Add((args[-1], ONE))]
        case Call("beta", args):
            return list(args)
        case Call("zeta", (_, shift)):
            return [shift]
        case Call("binomial", (top, bottom)):
            return [Add((top, ONE)), Add((minus(top, bottom), ONE))]
    return []


def _gamma_phase(argument: Node) -> Node:
    return Mul((PI, call("min", argument, number(Fraction(1, 2)))))


def _singular(node: Node) -> Iterator[Node]:
    yield from (call("sin", _gamma_phase(argument)) for argument in _gamma_arguments(node))
    match node:
        case Div(_, denominator):
            yield denominator
        case Pow(base, exponent):
            exact = rational(exponent)
            if (exact is None or exact < 0 or exact.denominator != 1) and not _is_stepped(exponent):
                yield base
        case Call("tan" | "sec", (angle,)):
            yield call("cos", angle)
        case Call("cot" | "csc", (angle,)):
            yield call("sin", angle)
        case Call("clausen", (_, angle)):
            yield call("sin", Div(angle, number(2)))
        case Call("lerch", (z, _, shift)):
            yield from (minus(z, ONE), shift)
        case Call(name, args):
            argument = args[0] if name == "zeta" else args[-1]
            yield from (minus(argument, number(at)) if at else argument for at in _SINGULAR_AT.get(name, ()))
            if name == "log" and len(args) == 2:
                yield from (args[0], minus(args[0], ONE))


def _is_stepped(node: Node) -> bool:
    return isinstance(node, Call) and node.name in ("floor", "ceil")


def _kinks(node: Node) -> Iterator[Node]:
    match node:
        case Call("abs" | "sign", (argument,)):
            yield argument
        case Call("min" | "max", args):
            yield from (minus(one, other) for index, one in enumerate(args) for other in args[:index])
        case Call(name, (argument,)) if name in _STEPS:
            yield call("sin", Mul((PI, argument)))
        case Call("mod", (argument, modulus)):
            yield call("sin", Mul((PI, Div(argument, modulus))))


def _exponent(node: Node) -> Node | None:
    match node:
        case Call("exp", (argument,)):
            return argument
        case Pow(base, exponent) if (exact := rational(exponent)) is None or abs(exact) > 20:
            return Mul((exponent, call("ln", call("abs", base))))
    return None


def _peaks(node: Node, variable: str) -> list[Peak]:
    if (exponent := _exponent(node)) is not None:
        size = call("re", exponent)
        return [Peak(exponent, (size, Neg(size)), _turnings(exponent, variable))]
    if isinstance(node, Call) and node.name in _LEVELLING:
        return [_step(node.args[0], variable)]
    factors = _factors(node.denominator) if isinstance(node, Div) else _negative_powers(node)
    return [peak for factor in factors if isinstance(factor, Add) for peak in _of_divisor(factor, variable)]


def _negative_powers(node: Node) -> Iterator[Node]:
    if isinstance(node, Pow) and (rational(node.exponent) or 0) < 0:
        yield from _factors(node.base)


def _of_divisor(divisor: Add, variable: str) -> list[Peak]:
    """It makes a peak where it is small, and a step where an exponential in it overtakes the other terms."""
    exponents = [exponent for part in walk(divisor) if (exponent := _exponent(part)) is not None]
    dip = Peak(divisor, (Neg(call("ln", call("abs", divisor))),), _turnings(divisor, variable))
    return [dip, *(_step(exponent, variable) for exponent in exponents)]


def _step(argument: Node, variable: str) -> Peak:
    """Only where the argument is near zero does its function change."""
    turnings = (*_may_vanish(argument, variable), *_turnings(argument, variable))
    return Peak(argument, (Neg(call("abs", argument)),), turnings)


def _peaks_of_terms(body: Node) -> list[Peak]:
    """One term of a sum may hide behind another, and peak where none of its factors does."""
    terms = body.terms if isinstance(body, Add) else ()
    return [Peak(term, (call("ln", call("abs", term)),)) for term in terms if any(map(_exponent, walk(term)))]


def _turnings(node: Node, variable: str) -> tuple[Node, ...]:
    try:
        return _may_vanish(derivative(node, variable), variable)
    except Undecidable:
        return (node,)  # with no derivative, its waves still say how finely to sample


def _may_vanish(node: Node, variable: str) -> tuple[Node, ...]:
    factors = (factor for factor in _factors(node) if variable in symbols(factor) and not _positive(factor))
    return tuple(dict.fromkeys(factor for factor in factors if "i" not in symbols(factor)))


def _phases(node: Node, variable: str) -> Iterator[Node]:
    yield from map(_gamma_phase, _gamma_arguments(node))
    match node:
        case Call(name, args) if name in _WAVES:
            yield args[-1]
        case Call(name, (argument,)) if name in _STEPS:
            yield Mul((number(2), PI, argument))
        case Call("mod", (argument, modulus)):
            yield Mul((number(2), PI, Div(argument, modulus)))
        case Call("fresnels" | "fresnelc", (argument,)):
            yield Div(Mul((PI, argument, argument)), number(2))
        case Call("airyai" | "airybi" | "airyai_prime" | "airybi_prime", (argument,)):
            yield Mul((number(Fraction(2, 3)), Pow(call("max", Neg(argument), ONE), number(Fraction(3, 2)))))
        case Call("hyper", (Number(upper), *_, z) as args) if len(args) == 2 * upper + 3:
            # With one more lower parameter than upper, it behaves like a Bessel function.
            yield Mul((number(2), call("sqrt", call("max", Neg(z), ONE))))
        case Call("exp", (argument,)) if "i" in symbols(argument):
            yield call("im", argument)
        case Pow(base, exponent) if variable in symbols(exponent):
            yield call("im", Mul((exponent, call("ln", base))))

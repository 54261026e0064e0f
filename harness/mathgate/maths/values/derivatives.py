"""The derivative of a tree, as a tree."""

from collections.abc import Callable
from fractions import Fraction

from mathgate.maths.tree import (
    Add,
    Apply,
    Call,
    Derivative,
    Div,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Symbol,
    integer,
    map_children,
    minus,
    symbols,
    walk,
)
from mathgate.maths.values.exact import Undecidable

_MOST_NODES = 5000
_ZERO, _ONE, _TWO = map(integer, range(3))


def _call(name: str, *args: Node) -> Node:
    return Call(name, args)


def _square(u: Node) -> Node:
    return Pow(u, _TWO)


def _over_root(radicand: Node) -> Node:
    return Div(_ONE, _call("sqrt", radicand))


def _gaussian(u: Node) -> Node:
    return Div(Mul((_TWO, _call("exp", Neg(_square(u))))), _call("sqrt", _call("acos", integer(-1))))


def _neighbours(name: str, order: Node, u: Node, sign: int) -> Node:
    """DLMF 10.6.1 and 10.29.1."""
    below, above = (_call(name, Add((order, integer(step))), u) for step in (-1, 1))
    return Div(Add((below, Mul((integer(sign), above)))), _TWO)


# The derivative of each function by its last argument.
_SLOPES: dict[str, Callable[..., Node]] = {
    "exp": lambda u: _call("exp", u),
    "ln": lambda u: Div(_ONE, u),
    "log": lambda *args: Div(_ONE, Mul((args[-1], *(_call("ln", base) for base in args[:-1])))),
    "sqrt": lambda u: Div(_over_root(u), _TWO),
    "root": lambda n, u: Div(_call("root", n, u), Mul((n, u))),
    "abs": lambda u: _call("sign", u),
    "sin": lambda u: _call("cos", u),
    "cos": lambda u: Neg(_call("sin", u)),
    "tan": lambda u: _square(_call("sec", u)),
    "cot": lambda u: Neg(_square(_call("csc", u))),
    "sec": lambda u: Mul((_call("sec", u), _call("tan", u))),
    "csc": lambda u: Neg(Mul((_call("csc", u), _call("cot", u)))),
    "sinh": lambda u: _call("cosh", u),
    "cosh": lambda u: _call("sinh", u),
    "tanh": lambda u: _square(_call("sech", u)),
    "coth": lambda u: Neg(_square(_call("csch", u))),
    "sech": lambda u: Neg(Mul((_call("sech", u), _call("tanh", u)))),
    "csch": lambda u: Neg(Mul((_call("csch", u), _call("coth", u)))),
    "asin": lambda u: _over_root(minus(_ONE, _square(u))),
    "acos": lambda u: Neg(_over_root(minus(_ONE, _square(u)))),
    "atan": lambda u: Div(_ONE, Add((_ONE, _square(u)))),
    "acot": lambda u: Neg(Div(_ONE, Add((_ONE, _square(u))))),
    "asinh": lambda u: _over_root(Add((_ONE, _square(u)))),
    "acosh": lambda u: _over_root(minus(_square(u), _ONE)),
    "atanh": lambda u: Div(_ONE, minus(_ONE, _square(u))),
    "acoth": lambda u: Div(_ONE, minus(_ONE, _square(u))),
    "erf": _gaussian,
    "erfc": lambda u: Neg(_gaussian(u)),
    "ei": lambda u: Div(_call("exp", u), u),
    "si": lambda u: _call("sinc", u),
    "ci": lambda u: Div(_call("cos", u), u),
    "li": lambda u: Div(_ONE, _call("ln", u)),
    "gamma": lambda u: Mul((_call("gamma", u), _call("polygamma", _ZERO, u))),
    "loggamma": lambda u: _call("polygamma", _ZERO, u),
    "polygamma": lambda n, u: _call("polygamma", Add((n, _ONE)), u),
    "polylog": lambda s, u: Div(_call("polylog", minus(s, _ONE), u), u),
    "besselj": lambda order, u: _neighbours("besselj", order, u, -1),
    "bessely": lambda order, u: _neighbours("bessely", order, u, -1),
    "besseli": lambda order, u: _neighbours("besseli", order, u, 1),
    "besselk": lambda order, u: Neg(_neighbours("besselk", order, u, 1)),
    "airyai": lambda u: _call("airyai_prime", u),
    "airybi": lambda u: _call("airybi_prime", u),
}


def differentiated(node: Node) -> Node:
    """The tree with each derivative of a formula worked out. Raises Undecidable where there is no rule."""
    node = map_children(node, differentiated)
    if not isinstance(node, Derivative):
        return node
    result = node.body
    for _ in range(min(node.order, _MOST_NODES)):
        result = derivative(result, node.variable)
        if sum(1 for _ in zip(walk(result), range(_MOST_NODES), strict=False)) == _MOST_NODES:
            raise Undecidable(f"a derivative has more than the limit of {_MOST_NODES:,} parts")
    return result


def derivative(node: Node, variable: str) -> Node:
    if variable not in symbols(node):
        return _ZERO
    match node:
        case Symbol():
            return _ONE
        case Neg(operand):
            return Neg(derivative(operand, variable))
        case Add(terms):
            return _total([derivative(term, variable) for term in terms])
        case Mul(factors):
            return _total([_with_one_differentiated(factors, index, variable) for index in range(len(factors))])
        case Div(top, bottom):
            return derivative(Mul((top, Pow(bottom, integer(-1)))), variable)
        case Pow(base, exponent):
            return _of_power(base, exponent, variable)
    return _of_function(node, variable)


def _with_one_differentiated(factors: tuple[Node, ...], index: int, variable: str) -> Node:
    return _product([*factors[:index], derivative(factors[index], variable), *factors[index + 1 :]])


def _of_power(base: Node, exponent: Node, variable: str) -> Node:
    if variable not in symbols(exponent):
        lower = Number(exponent.value - Fraction(1)) if isinstance(exponent, Number) else minus(exponent, _ONE)
        power = _ONE if lower == _ZERO else base if lower == _ONE else Pow(base, lower)
        return _product([exponent, power, derivative(base, variable)])
    logarithm = exponent if base == Symbol("e") else Mul((exponent, _call("ln", base)))
    return _product([Pow(base, exponent), derivative(logarithm, variable)])


def _of_function(node: Node, variable: str) -> Node:
    if isinstance(node, Call) and node.name in _SLOPES and variable not in symbols(*node.args[:-1]):
        return _product([_SLOPES[node.name](*node.args), derivative(node.args[-1], variable)])
    name = node.name if isinstance(node, Call | Apply) else f"this {type(node).__name__.lower()}"
    raise Undecidable(f"the derivative of {name} is not known")


def _total(terms: list[Node]) -> Node:
    terms = [term for term in terms if term != _ZERO]
    return Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else _ZERO


def _product(factors: list[Node]) -> Node:
    if _ZERO in factors:
        return _ZERO
    factors = [factor for factor in factors if factor != _ONE]
    return Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else _ONE

"""Integrals, sums, products and derivatives.

An integral first finds its differential, wherever that stands, and turns it into a token that reads as a factor
of one. Its integrand is then whole terms, up to and including the one that holds that token.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from mathgate.maths.syntax import parse_names
from mathgate.maths.syntax.lexer import Token
from mathgate.maths.syntax.vocabulary import FUNCTION_WORDS
from mathgate.maths.tree import (
    INFINITY,
    Add,
    Apply,
    Bracketed,
    Call,
    Derivative,
    Integral,
    Listing,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Relation,
    Series,
    Symbol,
    integer,
    map_children,
    minus,
    substitute,
    symbols,
    walk,
)

if TYPE_CHECKING:
    from mathgate.maths.syntax.parser import Parser

_DIMENSIONS = {"int": 1, "iint": 2, "iiint": 3}
_STARTS = frozenset((*_DIMENSIONS, "sum", "prod", "frac", "differential"))
_D = ("d", "dd", "diff", "dif", "ud", "rd")
_PRINCIPAL = ("\\fint", "\\dashint", "\\pvint")
# Told from any other 1 by identity.
_DIFFERENTIAL = integer(1)
_LINES = {"mathbbR": (Neg(INFINITY), INFINITY), "mathbbR_+": (integer(0), INFINITY)}
_MOST_INTEGRALS = 50

Limits = tuple[Node | None, Node | None]


def atom(p: Parser) -> Node | None:
    """The operator at the cursor, or None, with the cursor unmoved, when there is none."""
    kind = p.token.kind
    if kind not in _STARTS:
        return None
    if kind == "frac":
        return _derivative(p) if _at_derivative(p, 0) else None
    if kind == "differential":
        p.advance()
        return _DIFFERENTIAL
    return _integral(p) if kind in _DIMENSIONS else _series(p)


def with_primes(p: Parser, node: Node) -> Node:
    """In an integrand, a prime on a bracket is the derivative by the integral's variable."""
    if len(p.bound) != 1 or p.tokens[p.index - 1].kind not in (")", "]"):
        return node
    order = 0
    while p.token.kind == "'" or p.ahead("^", "'") or p.ahead("^", "{", "'"):
        order += len(parse_names.primes(p))
    return Derivative(node, p.bound[0], order) if order else node


def _scripts(p: Parser) -> Limits:
    below = above = None
    for _ in range(2):
        if below is None and p.accept("_"):
            below = _script(p)
        elif above is None and p.accept("^"):
            above = _script(p)
    return below, above


def _script(p: Parser) -> Node:
    if p.token.kind == "name" and p.token.text not in FUNCTION_WORDS and p.token.text != "mathbbR":
        return Symbol(p.advance().text)
    if p.token.kind == "number" and p.token.text[1:2] == "0":
        return p.script()
    return p.signed(p.argument)


def _integral(p: Parser) -> Node:
    sign = p.advance()
    count = _DIMENSIONS[sign.kind]
    while p.token.kind == "int" and p.peek().kind == "_" and p.peek(3).kind in ("[", "(") and count < 3:
        count += _DIMENSIONS[p.advance().kind]
    below, above = _scripts(p)
    ranges = None if below is None or above is not None else _box(below)
    count = len(ranges) if ranges and count == 1 else count
    claimed = _claim(p, sign, count)
    variables = [token.text for token in claimed]
    p.bound += variables
    terms = [p.term()]
    while p.token.position <= claimed[-1].position and p.token.kind in ("+", "-"):
        terms.append(p.term())
    del p.bound[-count:]
    if p.token.position <= claimed[-1].position:
        raise p.error("the integrand ends before its differential")
    body = _without_differentials(terms[0] if len(terms) == 1 else Add(tuple(terms)))
    if (below is None) != (above is None):
        region = _region(p, below, ranges, variables)
    else:
        region = [(variable, (_limit(below, variable), _limit(above, variable))) for variable in variables]
    for variable, (lower, upper) in region:
        body = Integral(body, variable, lower, upper, p.text.startswith(_PRINCIPAL, sign.position))
    return body


def _limit(node: Node | None, variable: str) -> Node | None:
    named = isinstance(node, Relation) and node.operators == ("=",) and node.operands[0] == Symbol(variable)
    return node.operands[1] if isinstance(node, Relation) and named else node


def _box(region: Node) -> list[Limits] | None:
    match region:
        case Bracketed(_, (lower, upper)):
            return [(lower, upper)]
        case Symbol(name) if name in _LINES:
            return [_LINES[name]]
        case Pow(side, Number(value)) if value in (2, 3) and len(line := _box(side) or []) == 1:
            return line * int(value)
        case Mul(sides) if all(boxes := list(map(_box, sides))):
            return [limits for box in boxes for limits in box or ()]
    return None


def _region(p: Parser, region: Node | None, ranges: list[Limits] | None, names: list[str]) -> list[tuple[str, Limits]]:
    """The variables and their limits, innermost first, for a box, a disc or a chain such as 0 < x < y < 1."""
    if ranges and len(ranges) == len(names):
        # The sides of [0, 1] x [0, 2] belong to x and y in that order, whichever differential is written first.
        return list(zip(sorted(names), ranges, strict=True))
    if isinstance(region, Relation) and set(region.operators) <= {"<", "<="}:
        lower, *middle, _ = region.operands
        order = [node.name for node in middle if isinstance(node, Symbol)]
        if len(order) == len(middle) and sorted(order) == sorted(names):
            return [(name, (lower, upper)) for name, upper in zip(order, region.operands[2:], strict=True)]
        if (
            not middle
            and len(names) == 2
            and lower == Add(tuple(Pow(Symbol(name), integer(2)) for name in sorted(names)))
        ):
            return _disc(names[0], names[1], region.operands[1])
    raise p.error("the region of integration is not an interval, a box, a disc or a chain of inequalities")


def _disc(inner: str, outer: str, radius_squared: Node) -> list[tuple[str, Limits]]:
    radius = Call("sqrt", (radius_squared,))
    chord = Call("sqrt", (minus(radius_squared, Pow(Symbol(outer), integer(2))),))
    return [(inner, (Neg(chord), chord)), (outer, (Neg(radius), radius))]


def _claim(p: Parser, sign: Token, count: int) -> list[Token]:
    """Find this sign's differentials, passing over those that belong to integrals inside it."""
    known = p.differentials
    if sign.position in known:
        return known[sign.position]
    if len(known) >= _MOST_INTEGRALS:
        raise p.error(f"it has more than {_MOST_INTEGRALS} integrals")
    claimed: list[Token] = []
    ahead = owed = 0
    while len(claimed) < count:
        token = p.peek(ahead)
        if token.kind == "eof":
            raise p.error("an integral has no differential")
        owed += _DIMENSIONS.get(token.kind, 0)
        if token.kind == "frac" and _at_derivative(p, ahead):
            ahead = _at_derivative(p, ahead)
        elif found := _differential(p, ahead):
            length, variable = found
            if owed:
                owed, ahead = owed - 1, ahead + length - 1
            else:
                claimed.append(Token("differential", variable, token.position, token.gap))
                p.tokens[p.index + ahead : p.index + ahead + length] = claimed[-1:]
        ahead += 1
    p.skip(0)
    known[sign.position] = claimed
    return claimed


def _differential(p: Parser, ahead: int) -> tuple[int, str] | None:
    """The length in tokens, and the variable, of the differential that starts there."""

    def name_at(at: int) -> tuple[int, str] | None:
        depth = next((k for k in range(3) if p.peek(at + k).kind != "{"), 0)
        closed = all(p.peek(at + depth + 1 + k).kind == "}" for k in range(depth))
        return (at + 2 * depth + 1, p.peek(at + depth).text) if closed and p.peek(at + depth).kind == "name" else None

    letter = name_at(ahead)
    variable = name_at(letter[0]) if letter and letter[1] in _D else None
    if variable is None or variable[1] in FUNCTION_WORDS or variable[1] in ("d", "pi"):
        return None
    end, name = variable
    if p.peek(end).kind == "_":
        braced = p.peek(end + 1).kind == "{" and p.peek(end + 3).kind == "}"
        end, name = end + (4 if braced else 2), f"{name}_{p.peek(end + 1 + braced).text}"
    return end - ahead, name


def _without_differentials(node: Node) -> Node:
    if isinstance(node, Mul):
        kept = tuple(_without_differentials(factor) for factor in node.factors if factor is not _DIFFERENTIAL)
        return Mul(kept) if len(kept) > 1 else kept[0] if kept else integer(1)
    return map_children(node, _without_differentials)


def _series(p: Parser) -> Node:
    product = p.advance().kind == "prod"
    variables, lower, upper = _indices(p, *_scripts(p))
    p.bound += variables
    body = p.term()
    del p.bound[-len(variables) :]
    # In the integral of a product of cosines times dx/x, the last factor is not part of the product.
    factors = body.factors if isinstance(body, Mul) else (body,)
    holds = [any(part is _DIFFERENTIAL for part in walk(factor)) for factor in factors]
    inside = holds.index(True) if any(holds[1:]) and not holds[0] else len(factors)
    body = Mul(factors[:inside]) if inside > 1 else factors[0]
    for variable in reversed(variables):
        if not p.options.special_letters:
            # In a sum over i, x_i varies with i.
            indexed = [name for name in symbols(body) if name.endswith(f"_{variable}")]
            body = substitute(body, {name: Apply(name.removesuffix(variable), (Symbol(variable),)) for name in indexed})
        body = Series(body, variable, lower, upper, product)
    return Mul((body, *factors[inside:])) if inside < len(factors) else body


def _indices(p: Parser, below: Node | None, above: Node | None) -> tuple[list[str], Node, Node]:
    *others, last = below.items if isinstance(below, Listing | Bracketed) and below.items else (below,)
    names = [other.name for other in others if isinstance(other, Symbol)]
    if len(names) == len(others):
        match last:
            case Relation(("=" | ">=",), (Symbol(name), lower)):
                return [*names, name], lower, _limit(above, name) or INFINITY
            case Relation((">",), (Symbol(name), lower)):
                return [*names, name], Add((lower, integer(1))), above or INFINITY
            case Relation(("in",), (Symbol(name), Symbol("mathbbZ"))):
                return [*names, name], Neg(INFINITY), INFINITY
            case Relation(("<=", "<=" | "<" as top), (lower, Symbol(name), upper)) if not names:
                return [name], lower, upper if top == "<=" or upper == INFINITY else minus(upper, integer(1))
    raise p.error("a sum or product needs a range such as n = 1 or n >= 1")


def _at_derivative(p: Parser, ahead: int) -> int:
    """For d.../dx written as a fraction that starts there, how far ahead its last brace is; else 0."""

    def is_d(at: int) -> bool:
        return p.peek(at).kind == "partial" or (p.peek(at).kind == "name" and p.peek(at).text == "d")

    bottom = ahead + 2
    if p.peek(ahead + 1).kind == "{" and is_d(ahead + 2):
        depth = 1
        while depth and bottom < ahead + 60:
            depth += {"{": 1, "}": -1}.get(p.peek(bottom).kind, 0)
            bottom += 1
    elif not is_d(ahead + 1):
        return 0
    if p.peek(bottom).kind != "{" or not is_d(bottom + 1) or p.peek(bottom + 2).kind != "name":
        return 0
    shape = [p.peek(bottom + k).kind for k in range(3, 8)]
    for ending in (["}"], ["^", "number", "}"], ["^", "{", "number", "}", "}"]):
        if shape[: len(ending)] == ending:
            return bottom + 2 + len(ending)
    return 0


def _derivative(p: Parser) -> Node:
    p.advance()
    braced = p.accept("{")
    p.advance()
    order = parse_names.function_power(p) or integer(1)
    body = p.expression() if braced and p.token.kind != "}" else None
    if braced:
        p.expect("}")
    p.expect("{")
    p.advance()
    variable = p.expect("name").text
    if (parse_names.function_power(p) or integer(1)) != order or not isinstance(order, Number) or order.value % 1:
        raise p.error("the orders of a derivative do not match")
    p.expect("}")
    if isinstance(body, Symbol) and body.name != variable:
        body = Apply(body.name, (Symbol(variable),))
    return Derivative(body or p.term(), variable, int(order.value))

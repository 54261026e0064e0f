"""The values of trees under each way of reading them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeGuard

from mathgate.grading.steps import points
from mathgate.maths.functions.table import CIRCULAR
from mathgate.maths.tree import (
    INFINITY,
    Add,
    Apply,
    Call,
    Derivative,
    Div,
    Integral,
    Mul,
    Neg,
    Node,
    Number,
    PlusMinus,
    Pow,
    Series,
    Symbol,
    integer,
    map_children,
    minus,
    substitute,
    symbols,
    unsigned,
    walk,
)
from mathgate.maths.values.exact import Exact, Inexact, Undecidable, Undefined, Work
from mathgate.maths.values.exact import size as bits
from mathgate.maths.values.numeric import approximate

NO_VALUE = (Undecidable, Undefined, OverflowError)
TRIGONOMETRIC = CIRCULAR | {"asin", "acos", "atan"}
_CONSTANTS = {"const e": Symbol("e"), "const i": Symbol("i")}
_DEGREE, _PERCENT = Symbol("°"), Symbol("%")
_NOISE = Fraction(1, 10**30)
_CALCULUS_DIGITS = 15
_CALCULUS_WORK = 60_000


@dataclass(frozen=True, slots=True)
class Value:
    real: Fraction
    imaginary: Fraction = Fraction(0)
    error: Fraction = Fraction(0)

    def distance(self, other: "Value") -> Fraction:
        return max(abs(self.real - other.real), abs(self.imaginary - other.imaginary))

    def equals(self, other: "Value") -> bool:
        return self.distance(other) <= self.error + other.error

    @property
    def whole(self) -> int | None:
        return int(self.real) if self.real.denominator == 1 and not self.imaginary else None

    def __str__(self) -> str:
        if not self.error and max(abs(self.real.numerator), self.real.denominator) < 10**40:
            if self.whole is not None:
                return str(self.whole)
            decimal = f"{float(self.real):.12g}"
            return decimal if Fraction(decimal) == self.real else f"{self.real} (about {float(self.real):.7g})"
        if self.distance(Value(Fraction(0))) > 10**300:
            return f"a number of about {int(abs(self.real)).bit_length() * 0.30103:.0f} digits"
        return points.shown(complex(self.real, self.imaginary)) if self.imaginary else f"{float(self.real):.12g}"


def unknowns(node: Node) -> frozenset[str]:
    """The variables, and the functions that have no definition."""
    functions = {part.name for part in walk(node) if type(part) is Apply}
    return frozenset((symbols(node) - points.CONSTANTS.keys() - {"infty"}) | functions)


def size(node: Node) -> int:
    return sum(1 for _ in walk(node))


def value_of(node: Node, work: Work, point: Mapping[str, Fraction] | None = None) -> Value:
    """Raises one of NO_VALUE."""
    if any(map(_is_calculus, walk(node))):
        return _by_calculus(node, work, point or {})
    try:
        real, imaginary, noise = Exact(point or {}, work).value(node), Fraction(0), Fraction(0)
    except Inexact:
        work.spend(40)
        real, imaginary = approximate(_with_constants(node, point or {}), {}, work, 128)
        noise = _NOISE * (abs(real) + abs(imaginary) + _NOISE)
    work.spend((bits(real) >> 9) ** 2)  # for the comparisons to come
    return Value(real, imaginary, noise)


def _with_constants(node: Node, point: Mapping[str, Fraction]) -> Node:
    return substitute(node, {**{name: Number(value) for name, value in point.items()}, **_CONSTANTS})


def _is_calculus(node: Node) -> bool:
    return isinstance(node, Integral | Derivative) or (isinstance(node, Series) and node.upper == INFINITY)


def _by_calculus(node: Node, work: Work, point: Mapping[str, Fraction]) -> Value:
    def differenced(part: Node) -> Node:
        """A central difference, whose step is so small that its error is far below the digits compared."""
        part = map_children(part, differenced)
        if not isinstance(part, Derivative):
            return part
        body, variable, step = part.body, Symbol(part.variable), Number(Fraction(1, 2**50))
        for _ in range(part.order):
            work.spend(3 * size(body))
            above, below = (substitute(body, {part.variable: Add((variable, move))}) for move in (step, Neg(step)))
            body = Div(minus(above, below), Mul((integer(2), step)))
        return body

    if sum(part.order for part in walk(node) if isinstance(part, Derivative)) > 6:
        raise Undecidable("it has too many derivatives")
    node = differenced(node)
    if not any(map(_is_calculus, walk(node))):
        value = value_of(node, work, point)
        return Value(value.real, value.imaginary, (abs(value.real) + abs(value.imaginary) + 1) / 10**_CALCULUS_DIGITS)
    from mathgate.maths.evaluate import evaluate_tree

    work.spend(_CALCULUS_WORK)
    result = evaluate_tree(_with_constants(node, point), _CALCULUS_DIGITS, budget=8 * _CALCULUS_WORK)
    if result.status != "ok":
        raise Undecidable("the sum or integral could not be evaluated")
    number = complex(result.value)
    return Value(Fraction(number.real), Fraction(number.imag), Fraction(abs(number) * 1e-13 + 10 * float(result.error)))


def readings(left: Node, right: Node) -> Iterator[tuple[Node, Node]]:
    """The pair as written, then as it may have been meant: 25% as 25, sin 30 in degrees, log to base 10 or 2."""
    yield left, right
    match right:
        case Call("factorial", (Number() as exclaimed,)):  # 4 + 6 = 10!
            yield left, exclaimed
    nodes = [*walk(left), *walk(right)]
    calls = {node.name for node in nodes if isinstance(node, Call) and len(node.args) == 1}
    if _PERCENT in nodes:
        bare: dict[str, Node] = {"%": integer(1)}
        yield from ((substitute(left, bare), right), (left, substitute(right, bare)))
        yield substitute(left, bare), substitute(right, bare)
    if _DEGREE in nodes or calls & TRIGONOMETRIC:
        yield _in_degrees(left), _in_degrees(right)
    if "log" in calls:
        for base in (10, 2):
            yield _to_base(left, base), _to_base(right, base)


def _in_degrees(node: Node) -> Node:
    if node == _DEGREE:
        return integer(1)
    node = map_children(node, _in_degrees)
    if isinstance(node, Call) and node.name in CIRCULAR:
        return Call(node.name, (Mul((node.args[0], _DEGREE)),))
    return Div(node, _DEGREE) if isinstance(node, Call) and node.name[1:] in CIRCULAR else node


def _to_base(node: Node, base: int) -> Node:
    node = map_children(node, lambda child: _to_base(child, base))
    return Call("log", (integer(base), *node.args)) if is_bare_logarithm(node) else node


def is_bare_logarithm(node: Node) -> TypeGuard[Call]:
    return isinstance(node, Call) and node.name == "log" and len(node.args) == 1


def signs(node: Node) -> list[Node]:
    """The tree with plus, and with minus, for its plus-or-minus signs."""

    def chosen(part: Node, negative: bool) -> Node:
        part = map_children(part, lambda child: chosen(child, negative))
        return (Neg(part.operand) if negative else part.operand) if isinstance(part, PlusMinus) else part

    return [chosen(node, False), chosen(node, True)] if any(type(part) is PlusMinus for part in walk(node)) else [node]


def literal(node: Node) -> Number | None:
    """The number, when a tree is only that, with any sign, percent or degree."""
    match node:
        case Neg(inner) | PlusMinus(inner) | Mul((inner, Symbol("%" | "°"))):
            return literal(inner)
    return node if isinstance(node, Number) else None


def is_power_of_ten(node: Node) -> bool:
    return isinstance(node, Pow) and node.base == integer(10) and literal(node.exponent) is not None


def mantissa(node: Node) -> Number | None:
    """The leading number, when a tree is only one number in scientific notation."""
    match unsigned(node):
        case Mul((leading, scale)) if is_power_of_ten(scale):
            return literal(leading)
    return None


def last_figure(node: Node, work: Work) -> Fraction:
    """What the last significant figure of a lone number is worth: 100 in 5500 and in 5.5 x 10^3. Otherwise 0."""
    number = literal(node) or mantissa(node)
    if not number or not 0 < number.value < 10**30:
        return Fraction(0)
    unit = Fraction(10) ** -(number.places or 0)
    while number.places is None and number.value % (10 * unit) == 0 and number.value > 100 * unit:
        unit *= 10
    return unit * abs(value_of(node, work).real) / number.value


def most_places(*trees: Node) -> int:
    """Of any decimal in them."""
    return max([0, *(node.places or 0 for tree in trees for node in walk(tree) if isinstance(node, Number))])

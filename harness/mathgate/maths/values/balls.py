"""Compiles a tree into closures over balls, whose radii bound every rounding error."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from flint import arb, ctx

from mathgate.maths.functions.elementary import ELEMENTARY, as_integer, integer_power, power, rational_power
from mathgate.maths.functions.special import CONSTANTS, SPECIAL
from mathgate.maths.precision import Ball, Budget, Unevaluable, to_ball, undefined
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
    substitute,
    symbols,
    walk,
)

Closure = Callable[[Sequence[Ball]], Ball]
# Evaluates an integral or series, given the values of the variables around it.
Calculus = Callable[[Integral | Series, Mapping[str, Ball]], Ball]

FUNCTIONS = {**ELEMENTARY, **SPECIAL}
DEFAULT_BUDGET = 1_000_000
_MOST_TERMS = 200_000
_MOST_UNROLLED = 40
_ALWAYS_UNARY = frozenset(ELEMENTARY) - {"log", "root", "min", "max", "mod", "gcd", "lcm", "binomial"}
# Rough costs of a call, in arithmetic operations.
_ELEMENTARY_COST, _SPECIAL_COST = 4, 60
_COSTS = {"gamma": 12, "factorial": 12, "binomial": 36, "harmonic": 30, "hyper": 200, "lerch": 10_000, "ellipk": 12}
_COSTS |= {"ellipe": 30, "polylog": 100, "ti": 300, "clausen": 300, "besselk": 200, "bessely": 200, "zeta": 100}


@dataclass(slots=True, eq=False)
class Computed(Node):
    """A number that has no formula, such as a root. `value` gives it at the current precision."""

    value: Callable[[], Ball]


@dataclass(slots=True, eq=False)
class Guarded(Node):
    """Its operand's value where that `is_safe`, and undefined elsewhere."""

    operand: Node
    is_safe: Callable[[Ball], bool]


class Compiled:
    """A function of its variables' values, in order. Call it inside `precision`, at any number of bits.

    A pole or an undefined value gives a ball that is not finite. What cannot be computed raises `Unevaluable`.
    """

    def __init__(self, node: Node, variables: Sequence[str], budget: Budget, calculus: Calculus | None) -> None:
        self.node, self.variables, self.budget, self.calculus = node, tuple(variables), budget, calculus
        self.cost = _cost(node, frozenset(variables)) + 2
        self.nested = any(is_calculus(part) and symbols(part) & {*variables} for part in walk(node))
        self._by_precision: dict[int, tuple[Closure, float]] = {}

    def __call__(self, values: Sequence[Ball] = ()) -> Ball:
        bits = ctx.prec
        if bits not in self._by_precision:
            weight = 0.8 + (bits / 500) ** 1.5
            # Special functions slow down with precision faster than arithmetic does.
            weight *= 1 + bits // 2000 if self.cost > _SPECIAL_COST else 1
            cost = self.cost * weight
            self.budget.spend(_cost(self.node) * (weight + 10))
            self._by_precision[bits] = _Compiler(self.variables, self.budget, self.calculus).closure(self.node), cost
        closure, cost = self._by_precision[bits]
        self.budget.spend(cost)
        return closure(values)

    def of_last(self, others: tuple[Ball, ...]) -> Callable[[Ball], Ball]:
        """A function of the last variable alone. Quadrature spends most of its time here."""
        known, spend = self._by_precision, self.budget.spend

        def call(x: Ball) -> Ball:
            if (found := known.get(ctx.prec)) is None:
                return self((*others, x))
            spend(found[1])
            return found[0]((*others, x))

        return call


def compile_ball(
    node: Node, variables: Sequence[str] = (), budget: Budget | None = None, calculus: Calculus | None = None
) -> Compiled:
    """A name among `variables` hides the constant of that name. Without `calculus`, only finite sums are done."""
    return Compiled(node, variables, budget or Budget(DEFAULT_BUDGET), calculus)


def rational(node: Node) -> Fraction | None:
    """The value of plain arithmetic on literals, such as an exponent."""
    match node:
        case Number(value):
            return value
        case Neg(operand):
            return None if (inner := rational(operand)) is None else -inner
        case Div(numerator, denominator):
            top, bottom = rational(numerator), rational(denominator)
            return top / bottom if top is not None and bottom else None
        case Add(parts) | Mul(parts):
            known = [found for part in parts if (found := rational(part)) is not None]
            combine = operator.add if isinstance(node, Add) else operator.mul
            return reduce(combine, known) if known and len(known) == len(parts) else None
        case Pow(base, Number(exponent)) if exponent.denominator == 1 and 0 <= exponent <= 64:
            return base.value ** int(exponent) if isinstance(base, Number) else None
    return None


def is_calculus(node: Node) -> bool:
    endless = isinstance(node, Series) and "infty" in symbols(node.lower) | symbols(node.upper)
    return endless or isinstance(node, Integral)


def unrolled(node: Series) -> tuple[Node, ...] | None:
    """The terms or factors, when there are only a few."""
    first, last = rational(node.lower), rational(node.upper)
    if first is None or last is None or not 0 <= last - first < _MOST_UNROLLED:
        return None
    return tuple(substitute(node.body, {node.variable: Number(Fraction(k))}) for k in range(int(first), int(last) + 1))


def _cost(node: Node, variables: frozenset[str] = frozenset()) -> int:
    """The work of one evaluation. Given `variables`, parts that do not depend on them are free."""
    if isinstance(node, Number | Symbol) or (variables and symbols(node).isdisjoint(variables)):
        return 0
    inside = sum(_cost(child, variables) for child in children(node))
    match node:
        case Call(name):
            return inside + _COSTS.get(name, _ELEMENTARY_COST if name in ELEMENTARY else _SPECIAL_COST)
        case Add(parts) | Mul(parts):
            return inside + len(parts) - 1
        case Series() if is_innermost(node):
            return (inside + 1) * len(unrolled(node) or (node,))
    return inside + (_ELEMENTARY_COST if isinstance(node, Pow) else 1)


def is_innermost(node: Series) -> bool:
    """Only a sum with no other inside it is written out, or nested ones would take exponential room."""
    return not any(isinstance(part, Series | Integral) for part in walk(node.body))


class _Compiler:
    """Builds closures for one precision, with everything that no variable touches worked out in advance."""

    def __init__(self, variables: tuple[str, ...], budget: Budget, calculus: Calculus | None) -> None:
        self.variables, self.budget, self.calculus = variables, budget, calculus

    def closure(self, node: Node) -> Closure:
        if isinstance(node, Symbol) and node.name in self.variables:
            # The last binding is the innermost.
            return operator.itemgetter(len(self.variables) - 1 - self.variables[::-1].index(node.name))
        if self.variables and symbols(node).isdisjoint(self.variables):
            value = _Compiler((), self.budget, self.calculus).closure(node)(())
            return lambda _: value
        if (exact := rational(node)) is not None:
            return lambda _: to_ball(exact)
        match node:
            case Computed(compute):
                return lambda _: compute()
            case Symbol(name):
                return _constant(name)
            case Guarded(operand, is_safe):
                inner = self.closure(operand)
                return lambda values: value if is_safe(value := inner(values)) else undefined()
            case Series() | Integral():
                return self._accumulated(node)
        return self._operation(node)

    def _operation(self, node: Node) -> Closure:
        match node:
            case Neg(operand):
                inner = self.closure(operand)
                return lambda values: -inner(values)
            case Add(terms):
                return _fold(_add, [self.closure(term) for term in terms])
            case Mul(factors):
                return _fold(_multiply, [self.closure(factor) for factor in factors])
            case Div(numerator, denominator):
                top, bottom = self.closure(numerator), self.closure(denominator)
                return lambda values: top(values) / bottom(values)
            case Pow(base, exponent):
                return self._power(base, exponent)
            case Call(name, args):
                return self._call(name, args)
        raise Unevaluable("it is not a single number")

    def _accumulated(self, node: Series | Integral) -> Closure:
        if isinstance(node, Series) and self.variables and is_innermost(node) and (parts := unrolled(node)):
            return self.closure(Mul(parts) if node.product else Add(parts))
        if isinstance(node, Series) and not is_calculus(node):
            return self._finite_series(node)
        if (calculus := self.calculus) is None:
            raise Unevaluable("it holds an integral or an infinite series")
        return lambda values: calculus(node, dict(zip(self.variables, values, strict=True)))

    def _power(self, base: Node, exponent: Node) -> Closure:
        if base == Symbol("e") and "e" not in self.variables:
            return self._call("exp", (exponent,))
        x, exact = self.closure(base), rational(exponent)
        if exact is None:
            y = self.closure(exponent)
            return lambda values: power(x(values), y(values))
        numerator, denominator = exact.numerator, exact.denominator
        if exact == 2:
            return lambda values: (value := x(values)) * value
        if denominator == 1:
            return lambda values: integer_power(x(values), numerator)
        return lambda values: rational_power(x(values), numerator, denominator)

    def _call(self, name: str, args: tuple[Node, ...]) -> Closure:
        if name not in FUNCTIONS:
            raise Unevaluable(f"the function {name} is not known")
        function = FUNCTIONS[name]
        closures = [self.closure(arg) for arg in args]

        def call(values: Sequence[Ball]) -> Ball:
            try:
                return function(*[closure(values) for closure in closures])
            except (TypeError, ValueError, OverflowError, ZeroDivisionError) as error:
                raise Unevaluable(f"the function {name} does not take these arguments") from error

        if len(closures) == 1 and name in _ALWAYS_UNARY:
            only = closures[0]
            return lambda values: function(only(values))
        return call

    def _finite_series(self, node: Series) -> Closure:
        lower, upper = self.closure(node.lower), self.closure(node.upper)
        body = compile_ball(node.body, (*self.variables, node.variable), self.budget, self.calculus)
        combine, empty = (operator.mul, 1) if node.product else (operator.add, 0)
        # An inner sum up to n is asked for at n = 1, 2, 3 and so on, so it resumes where it stopped.
        resumable = (symbols(node.body) - {node.variable} | symbols(node.lower)).isdisjoint(self.variables)
        reached: list[tuple[int, Ball]] = []

        def total(values: Sequence[Ball]) -> Ball:
            first, last = as_integer(lower(values)), as_integer(upper(values))
            if first is None or last is None:
                raise Unevaluable("the limits of a sum or product are not whole numbers")
            start, result = reached[0] if reached and reached[0][0] <= last + 1 else (first, arb(empty))
            if last - start > _MOST_TERMS:
                raise Unevaluable("a finite sum or product has too many terms")
            for index in range(start, last + 1):
                result = combine(result, body((*values, arb(index))))
            if resumable:
                reached[:] = [(max(start, last + 1), result)]
            return result

        return total


def _constant(name: str) -> Closure:
    if name not in CONSTANTS:
        raise Unevaluable("infinity is not a number" if name == "infty" else f"the name {name} has no value")
    return lambda _: CONSTANTS[name]()


def _add(left: Closure, right: Closure) -> Closure:
    return lambda values: left(values) + right(values)


def _multiply(left: Closure, right: Closure) -> Closure:
    return lambda values: left(values) * right(values)


def _fold(join: Callable[[Closure, Closure], Closure], parts: list[Closure]) -> Closure:
    """Join by halves, so that a long sum does not become a deep recursion."""
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return join(_fold(join, parts[:half]), _fold(join, parts[half:]))

"""Exact values of trees, with the work counted."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from operator import add, mul, truediv
from typing import Any
from zlib import crc32

from mathgate.maths.functions.table import FUNCTIONS, MAX_EXACT_BITS, exact_root
from mathgate.maths.tree import (
    INFINITY,
    Add,
    Apply,
    Bracketed,
    Call,
    Div,
    Listing,
    Mul,
    Neg,
    Node,
    Number,
    Piecewise,
    Pow,
    Relation,
    Series,
    SetBuilder,
    SetOperation,
    Symbol,
)

MAX_WORK = 60_000
"""Operations allowed for one verdict. Each is a few microseconds; large operands count as many."""

_KINDS: dict[type, str] = {Bracketed: "tuple or set", Listing: "list", SetBuilder: "set", SetOperation: "set"}
_SIGNS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "=": (0,), "!=": (-1, 1)}


class Inexact(Exception):
    """The value is irrational, or too large to hold exactly."""


class Undefined(Exception):
    """There is no value here, as at a division by zero."""


class Undecidable(Exception):
    """No value can be computed. The message says why, as a clause that starts in lower case."""


class TooMuchWork(Undecidable):
    """A limit on counted work was reached."""


class Work:
    """Counting work rather than time keeps a verdict the same on a busy machine."""

    __slots__ = ("left",)

    def __init__(self, units: int = MAX_WORK) -> None:
        self.left = units

    def spend(self, units: int) -> None:
        self.left -= units
        if self.left < 0:
            raise TooMuchWork("it needs more arithmetic than the limit allows")


def size(value: Fraction) -> int:
    top, bottom = value.as_integer_ratio()
    return (abs(top) | bottom).bit_length()


class Exact:
    """Evaluates in rationals. A subclass can supply the values that are not."""

    def __init__(self, point: Mapping[str, Fraction], work: Work) -> None:
        self.point, self.work = dict(point), work

    def value(self, node: Node) -> Any:
        self.work.spend(1)
        if type(node) is Number:
            return node.value
        # These tests of type are several times quicker than a match statement.
        if type(node) is Symbol:
            return self.named(node.name)
        if type(node) is Mul:
            return self.folded(self.multiply, node.factors)
        if type(node) is Add:
            return self.folded(self.add, node.terms)
        if type(node) is Pow:
            return self.power(self.value(node.base), self.value(node.exponent))
        if type(node) is Neg:
            return -self.value(node.operand)
        if type(node) is Div:
            return self.divide(self.value(node.numerator), self.value(node.denominator))
        return self.applied(node)

    def named(self, name: str) -> Any:
        if name in self.point:
            return self.point[name]
        return Fraction(1, 100) if name == "%" else self.constant(name)

    def folded(self, combine: Callable[[Any, Any], Any], parts: tuple[Node, ...]) -> Any:
        total = self.value(parts[0])
        for part in parts[1:]:
            total = combine(total, self.value(part))
        return total

    def applied(self, node: Node) -> Any:
        match node:
            case Call():
                return self.call(node.name, [self.value(arg) for arg in node.args])
            case Apply():
                return self.generic(node)
            case Series():
                return self.series(node)
            case Piecewise(cases):
                for value, condition in cases:
                    if condition is None or self.holds(condition):
                        return self.value(value)
                raise Undefined
        raise Undecidable(f"arithmetic does not evaluate this {_KINDS.get(type(node), type(node).__name__.lower())}")

    def constant(self, name: str) -> Any:
        raise Inexact

    def add(self, left: Any, right: Any) -> Any:
        return self.combine(add, left, right)

    def multiply(self, left: Any, right: Any) -> Any:
        return self.combine(mul, left, right)

    def divide(self, left: Any, right: Any) -> Any:
        if right == 0:
            raise Undefined
        return self.combine(truediv, left, right)

    def combine(self, operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
        self.charge(left, right)
        return operation(left, right)

    def charge(self, left: Fraction, right: Fraction) -> None:
        bits = size(left) + size(right)
        if bits > 1024:
            if bits > 3 * MAX_EXACT_BITS:
                raise Inexact
            # Reducing a fraction takes time that grows with the square of its size.
            self.work.spend(1 + (bits >> 10) ** 2 // 4)

    def power(self, base: Any, exponent: Any) -> Any:
        if base == 0 and exponent < 0:
            raise Undefined
        if exponent.denominator != 1:
            self.charge(base, base)
            base = exact_root(Fraction(exponent.denominator), base)
            if base is None:
                raise Inexact
        count = exponent.numerator
        if base in (0, 1, -1):
            return base ** (count and 2 + count % 2)
        bits = (size(base) - 1) * abs(count)
        if bits > MAX_EXACT_BITS:
            raise Inexact
        self.work.spend((bits >> 10) ** 2 // 8)
        return base**count

    def call(self, name: str, args: list[Any]) -> Any:
        function = FUNCTIONS.get(name)
        if function is None or function.exact is None:
            raise Inexact
        for arg in args:
            self.charge(arg, arg)
        value = function.exact(*args)
        if value is None:
            raise Inexact
        self.work.spend(4)
        self.charge(value, value)
        return value

    def generic(self, node: Apply) -> Any:
        """An unknown function stands for any function, so it is given an arbitrary one with no symmetry."""
        seed = crc32(node.name.encode())
        total: Any = Fraction(seed % 89 + 11, 37)
        for index, arg in enumerate(node.args):
            shifted = self.add(self.value(arg), Fraction(seed % 53 + 7 * index + 1, 41))
            square = self.multiply(shifted, shifted)
            bump = self.divide(shifted, self.add(square, Fraction(index + 2)))
            total = self.add(total, self.add(self.multiply(square, Fraction(1, index + 3)), bump))
        return total

    def series(self, node: Series) -> Any:
        if node.upper == INFINITY:
            raise Undecidable("arithmetic does not sum an infinite series")
        lower, upper = self.value(node.lower), self.value(node.upper)
        if not all(type(limit) is Fraction and limit.denominator == 1 for limit in (lower, upper)):
            raise Undefined
        if upper - lower > self.work.left:
            raise Undecidable("it has more terms than the limit allows")
        outer, total = self.point, Fraction(node.product)
        combine = self.multiply if node.product else self.add
        try:
            for index in range(int(lower), int(upper) + 1):
                self.point = {**outer, node.variable: Fraction(index)}
                total = combine(total, self.value(node.body))
        finally:
            self.point = outer
        return total

    def holds(self, condition: Node) -> bool:
        if isinstance(condition, Listing):
            return (any if condition.joiner == "or" else all)(self.holds(item) for item in condition.items)
        if not isinstance(condition, Relation) or not set(condition.operators) <= set(_SIGNS):
            raise Undecidable("a condition is not an equation or inequality")
        values = [self.value(operand) for operand in condition.operands]
        return all(
            self.sign(self.add(left, -right)) in _SIGNS[operator]
            for operator, left, right in zip(condition.operators, values, values[1:], strict=False)
        )

    def sign(self, value: Any) -> int:
        return int(value > 0) - int(value < 0)

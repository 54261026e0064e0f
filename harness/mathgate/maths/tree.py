"""The tree that the parser builds and everything else reads."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from operator import attrgetter
from typing import Any, ClassVar

from mathgate.maths.quick import immutable


class Node:
    """An immutable, hashable piece of mathematics."""

    __slots__ = ("known_symbols",)
    __match_args__: ClassVar[tuple[str, ...]]
    fields: ClassVar[attrgetter[Any]]
    """Gives a node's one field, or the tuple of its several."""
    known_symbols: set[str]
    """Kept by `symbols`, which one verdict asks of the same tree many times."""

    def __init_subclass__(cls) -> None:
        cls.fields = attrgetter(*cls.__annotations__)


@immutable
class Number(Node):
    """A literal. `places` counts the digits after the point when it was written as a decimal.

    An exponent moves the point: 1.25e3 has -1 places. `base` is set for a numeral such as 101_2.
    """

    value: Fraction
    places: int | None = None
    base: int | None = None


@immutable
class Symbol(Node):
    """A letter or name, without a backslash: `x`, `a_1`, `pi`, `gamma`, `G`, `infty`.

    The parser does not know constants from variables: a name is a constant only where nothing binds it.
    """

    name: str


@immutable
class Neg(Node):
    operand: Node


@immutable
class Add(Node):
    terms: tuple[Node, ...]


@immutable
class Mul(Node):
    factors: tuple[Node, ...]


@immutable
class Div(Node):
    numerator: Node
    denominator: Node


@immutable
class Pow(Node):
    base: Node
    exponent: Node


@immutable
class Call(Node):
    """A function of the table, under its canonical name. An index comes first: Li_2(x) is polylog(2, x)."""

    name: str
    args: tuple[Node, ...]


@immutable
class Integral(Node):
    """An integral over one variable; a double integral is one inside another. Indefinite when it has no limits."""

    body: Node
    variable: str
    lower: Node | None = None
    upper: Node | None = None
    principal_value: bool = False


@immutable
class Series(Node):
    """A sum or product over consecutive integers."""

    body: Node
    variable: str
    lower: Node
    upper: Node
    product: bool = False


@immutable
class Apply(Node):
    """A function that the table does not know, such as f(x). Primes are part of the name: `f'`."""

    name: str
    args: tuple[Node, ...]


@immutable
class Derivative(Node):
    body: Node
    variable: str
    order: int = 1


@immutable
class PlusMinus(Node):
    """An operand with either sign. Minus-or-plus is this around a negation."""

    operand: Node


@immutable
class Piecewise(Node):
    """Pairs of value and condition. The condition is None for "otherwise"."""

    cases: tuple[tuple[Node, Node | None], ...]


@immutable
class Quantity(Node):
    """A value and the words after it, which are often a unit: `cm^2`, `km / h`, `red apples`."""

    value: Node
    unit: str


@immutable
class Ratio(Node):
    terms: tuple[Node, ...]


@immutable
class Relation(Node):
    """A chain with one operator between each pair of operands: = != < <= > >= approx equiv in notin."""

    operators: tuple[str, ...]
    operands: tuple[Node, ...]
    modulus: Node | None = None


@immutable
class Listing(Node):
    """Items joined by "," or by one of: ; and or implies. Under forall or exists, the range and the claim."""

    joiner: str
    items: tuple[Node, ...]


@immutable
class Bracketed(Node):
    """A tuple, interval, vector or set. `brackets` is the pair as written: (), [], (], [), <> or {}."""

    brackets: str
    items: tuple[Node, ...]


@immutable
class Matrix(Node):
    rows: tuple[tuple[Node, ...], ...]


@immutable
class SetBuilder(Node):
    element: Node
    condition: Node


@immutable
class SetOperation(Node):
    """`operator` is union, intersection or without."""

    operator: str
    left: Node
    right: Node


INFINITY = Symbol("infty")


def integer(value: int) -> Number:
    return Number(Fraction(value))


def minus(left: Node, right: Node) -> Node:
    return Add((left, Neg(right)))


def unsigned(node: Node) -> Node:
    return unsigned(node.operand) if isinstance(node, Neg | PlusMinus) else node


def is_set(node: Node) -> bool:
    return isinstance(node, Bracketed) and node.brackets == "{}"


def walk(node: Node) -> Iterator[Node]:
    """The node and everything under it."""
    pending: list[Any] = [node]
    while pending:
        item = pending.pop()
        kind = type(item)
        if kind is Number or kind is Symbol:
            yield item
        elif kind is tuple:
            pending.extend(item)
        elif isinstance(item, Node):
            yield item
            pending.append(item.fields(item))


def children(node: Node) -> list[Node]:
    def within(field: Any) -> list[Node]:
        if type(field) is tuple:
            return [child for item in field for child in within(item)]
        return [field] if isinstance(field, Node) else []

    return within(tuple(getattr(node, name) for name in node.__match_args__))


def map_children(node: Node, change: Callable[[Node], Node]) -> Node:
    """A copy of the node with `change` applied to each child."""
    if type(node) is Number or type(node) is Symbol:
        return node
    return type(node)(*[_changed(getattr(node, name), change) for name in node.__match_args__])


def _changed(field: Any, change: Callable[[Node], Node]) -> Any:
    if type(field) is tuple:
        return tuple([_changed(item, change) for item in field])
    return change(field) if isinstance(field, Node) else field


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    """The tree with its free symbols replaced. The replacements must not mention a name that the tree binds."""
    if isinstance(node, Symbol):
        return values.get(node.name, node)
    if isinstance(node, Integral | Series) and node.variable in values:
        inner = {name: value for name, value in values.items() if name != node.variable}
        lower, upper = (limit and substitute(limit, values) for limit in (node.lower, node.upper))
        return replace(node, body=substitute(node.body, inner), lower=lower, upper=upper)  # type: ignore[arg-type]
    return map_children(node, lambda child: substitute(child, values))


def symbols(*nodes: Node) -> set[str]:
    """The names in a tree, constants included, other than those that a sum or definite integral binds."""
    names: set[str] = set()
    for node in nodes:
        known = getattr(node, "known_symbols", None)
        if known is None:
            known = node.known_symbols = _symbols(node)
        names |= known
    return names


def _symbols(node: Node) -> set[str]:
    names: set[str] = set()
    pending: list[Any] = [node]
    while pending:
        item = pending.pop()
        kind = type(item)
        if kind is Symbol:
            names.add(item.name)
        elif kind is tuple:
            pending.extend(item)
        elif (kind is Series or kind is Integral) and item.lower is not None:
            names |= symbols(item.body) - {item.variable}
            pending += item.lower, item.upper
        elif kind is not Number and isinstance(item, Node):
            pending.append(item.fields(item))
    return names

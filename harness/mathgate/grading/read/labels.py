"""Values that come with a name, as in x = 5."""

from typing import NamedTuple

from mathgate.maths.tree import (
    Add,
    Apply,
    Bracketed,
    Call,
    Derivative,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Ratio,
    Relation,
    SetOperation,
    Symbol,
    integer,
    walk,
)
from mathgate.maths.values.identity import variables


class Assignment(NamedTuple):
    """A value with a name: x = 5, f(x) = 2x, (a, b) = (1, 2)."""

    label: Node
    value: Node


def as_assignment(node: Node) -> Assignment | None:
    if not isinstance(node, Relation) or node.operators != ("=",) or node.modulus:
        return None
    left, right = node.operands
    if is_label(left) and not (isinstance(left, Symbol) and left.name in variables(right)):
        return Assignment(left, right)
    if is_label(right) and variables(right) and not variables(left):  # e and i are values here
        return Assignment(right, left)
    return None


def unlabelled(node: Node) -> Node:
    named = as_assignment(node)
    return named.value if named else node


def is_label(node: Node) -> bool:
    if isinstance(node, Symbol):
        return node.name not in ("pi", "infty")
    if isinstance(node, Mul | Call):
        return _is_figure_or_change(node)
    if isinstance(node, Pow):
        return _is_capital(node.base) and node.exponent == Neg(integer(1))  # an inverse matrix
    if isinstance(node, Ratio | SetOperation):
        return not any(isinstance(part, Number | Add) for part in walk(node))
    if isinstance(node, Bracketed):
        return bool(node.items) and all(map(is_label, node.items))
    return isinstance(node, Apply | Derivative)


def _is_figure_or_change(node: Node) -> bool:
    """As in AB, |AB|, ABC and Delta x."""
    match node:
        case Call("abs", (Mul() as inner,)):
            return _is_figure_or_change(inner)
        case Mul((Symbol("Delta" | "nabla"), _)):
            return True
        case Mul(points):
            return all(map(_is_capital, points))
    return False


def _is_capital(node: Node) -> bool:
    return isinstance(node, Symbol) and node.name.isupper()

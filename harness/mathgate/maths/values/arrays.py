"""Arithmetic on vectors and matrices, done on trees: the result is an array whose entries are formulas."""

from functools import reduce

from mathgate.maths.tree import (
    Add,
    Apply,
    Bracketed,
    Call,
    Div,
    Matrix,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Symbol,
    integer,
    map_children,
    unsigned,
    walk,
)
from mathgate.maths.values.exact import Undecidable

Rows = tuple[tuple[Node, ...], ...]

_VECTOR_BRACKETS = ("()", "[]", "<>")
TRANSPOSE = (Symbol("T"), Symbol("top"), Symbol("intercal"))
_LARGEST_INVERTED = 5
_HIGHEST_POWER = 12
_MOST_NODES = 20_000


class Mismatch(Exception):
    """The shapes do not allow the operation."""


def is_array(node: Node) -> bool:
    return type(node) is Matrix or (type(node) is Bracketed and node.brackets in _VECTOR_BRACKETS)


def holds_array(node: Node) -> bool:
    """Whether it is an array, or arithmetic on one. Every answer is asked, and a match statement would be slower."""
    if type(node) is Number or type(node) is Symbol:
        return False
    if type(node) is Mul or type(node) is Add:
        return any(map(holds_array, node.fields(node)))
    if type(node) is Neg:
        return holds_array(node.operand)
    return holds_array(node.fields(node)[0]) if type(node) in (Div, Pow) else is_array(node)


def grid(node: Node) -> Rows | None:
    """The rows of a matrix, written as one or as nested lists."""
    if isinstance(node, Matrix):
        return node.rows
    if isinstance(node, Bracketed) and node.brackets in ("[]", "()"):
        rows = tuple(item.items for item in node.items if isinstance(item, Bracketed) and item.brackets == "[]")
        return rows if len(rows) == len(node.items) else None
    return None


def rows_of(array: Node) -> Rows:
    """A tuple counts as a column."""
    rows = grid(array) or tuple((item,) for item in getattr(array, "items", ()))
    if len(set(map(len, rows))) != 1:
        raise Mismatch
    return rows


def cells(node: Node) -> tuple[Node, ...]:
    """The entries of an array, row by row. A scalar is its own only entry."""
    return sum(rows_of(node), ()) if is_array(node) else (node,)


def column(entries: tuple[Node, ...]) -> Matrix:
    return Matrix(tuple((entry,) for entry in entries))


def identity(size: int) -> Matrix:
    return Matrix(tuple(tuple(integer(row == place) for place in range(size)) for row in range(size)))


def with_vectors(node: Node) -> Node:
    """Where vectors are expected, s(1, 0, 1) is a multiple of one, and a binomial's brackets hold a column."""
    node = map_children(node, with_vectors)
    if isinstance(node, Apply) and len(node.args) > 1:
        return Mul((Symbol(node.name), Bracketed("()", node.args)))
    return column(node.args) if isinstance(node, Call) and node.name == "binomial" else node


def worked_out(node: Node) -> Node:
    """The tree with its arithmetic on arrays done. Raises Mismatch, or Undecidable past the limits."""
    match node:
        case Neg(operand) if is_array(inner := worked_out(operand)):
            return _scaled(inner, Neg(integer(1)))
        case Add(terms):
            return _sum([worked_out(term) for term in terms])
        case Mul(factors):
            return _product([worked_out(factor) for factor in factors])
        case Div(top, bottom) if is_array(inner := worked_out(top)):
            return _scaled(inner, Div(integer(1), worked_out(bottom)))
        case Pow(base, exponent) if is_array(inner := worked_out(base)):
            return _power(rows_of(inner), exponent)
        case Apply("det", (argument,)) if is_array(inner := worked_out(argument)):
            return _determinant(_square(rows_of(inner)))
        case Neg() | Div() | Pow():
            return map_children(node, worked_out) if any(type(part) is Apply for part in walk(node)) else node
    return node


def _scaled(array: Node, factor: Node) -> Node:
    return map_children(array, lambda entry: _scaled(entry, factor) if is_array(entry) else Mul((factor, entry)))


def _sum(terms: list[Node]) -> Node:
    if not any(map(is_array, terms)):
        return Add(tuple(terms))
    if not all(map(is_array, terms)) or len({(len(rows), len(rows[0])) for rows in map(rows_of, terms)}) != 1:
        raise Mismatch
    lines = zip(*map(rows_of, terms), strict=True)
    total = Matrix(tuple(tuple(map(Add, zip(*line, strict=True))) for line in lines))
    return Bracketed("()", cells(total)) if all(grid(term) is None for term in terms) else total


def _product(factors: list[Node]) -> Node:
    arrays = [factor for factor in factors if is_array(factor)]
    scalars = tuple(factor for factor in factors if not is_array(factor))
    if not arrays:
        return Mul(scalars)
    product = reduce(lambda left, right: _times(rows_of(left), rows_of(right)), arrays)
    return _scaled(product, Mul(scalars)) if scalars else product


def _times(left: Rows, right: Rows) -> Matrix:
    if len(left[0]) != len(right):
        raise Mismatch
    columns = list(zip(*right, strict=True))
    product = Matrix(tuple(tuple(Add(tuple(map(Mul, zip(row, one, strict=True)))) for one in columns) for row in left))
    # Each product repeats the formulas of its factors, so a chain of them grows exponentially.
    if sum(1 for _ in zip(walk(product), range(_MOST_NODES), strict=False)) == _MOST_NODES:
        raise Undecidable(f"a product of matrices has more than the limit of {_MOST_NODES:,} parts")
    return product


def _power(rows: Rows, exponent: Node) -> Node:
    if exponent in TRANSPOSE:
        return Matrix(tuple(zip(*rows, strict=True)))
    count, result = unsigned(exponent), identity(len(_square(rows)))
    if not isinstance(count, Number) or count.value.denominator != 1 or count.value > _HIGHEST_POWER:
        raise Undecidable(f"a matrix has a power that is not a whole number up to {_HIGHEST_POWER}")
    base = rows if count is exponent else _inverse(rows)
    for done in range(int(count.value)):
        result = _times(result.rows, base) if done else Matrix(base)
    return result


def _square(rows: Rows) -> Rows:
    if len(rows) != len(rows[0]):
        raise Mismatch
    return rows


def _cofactor(rows: Rows, row: int, place: int) -> Node:
    minor = _determinant(tuple(line[:place] + line[place + 1 :] for line in rows[:row] + rows[row + 1 :]))
    return Neg(minor) if (row + place) % 2 else minor


def _determinant(rows: Rows) -> Node:
    if len(rows) > _LARGEST_INVERTED:
        raise Undecidable(f"a determinant has more than the limit of {_LARGEST_INVERTED} rows")
    if not rows:
        return integer(1)
    return Add(tuple(Mul((entry, _cofactor(rows, 0, place))) for place, entry in enumerate(rows[0])))


def _inverse(rows: Rows) -> Rows:
    determinant, places = _determinant(rows), range(len(rows))
    return tuple(tuple(Div(_cofactor(rows, place, row), determinant) for place in places) for row in places)

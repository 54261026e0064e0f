"""Arithmetic on vectors and matrices, as trees of their entries."""

from collections.abc import Callable
from functools import reduce

from mathgate.maths.tree import Add, Apply, Bracketed, Div, Matrix, Mul, Neg, Node, map_children, walk
from mathgate.maths.values.exact import Undecidable, Work

Grid = list[list[Node]]
_LARGEST_DETERMINANT = 4
_NOT_MATRICES = "it is not a sum or product of matrices"


def is_array(node: Node) -> bool:
    return any(isinstance(part, Matrix | Bracketed) for part in walk(node))


def with_determinants(node: Node) -> Node:
    """The tree with each small determinant written out."""
    match node:
        case Apply("det", (Matrix(rows),)) if {*map(len, rows)} == {len(rows)} and len(rows) <= _LARGEST_DETERMINANT:
            return _determinant([list(row) for row in rows])
    return map_children(node, with_determinants)


def _determinant(rows: Grid) -> Node:
    if len(rows) == 1:
        return rows[0][0]
    minors = [_determinant([row[:n] + row[n + 1 :] for row in rows[1:]]) for n in range(len(rows))]
    return Add(tuple(Mul((Neg(top) if n % 2 else top, minors[n])) for n, top in enumerate(rows[0])))


def entries(node: Node, work: Work) -> Grid:
    """A vector is one column. Raises Undecidable for a product of two vectors, which may be a dot or a cross."""
    work.spend(10)
    match node:
        case Matrix(rows) if len({*map(len, rows)}) == 1:
            return list(map(list, rows))
        case Bracketed("()" | "<>", items) if items:
            return [[item] for item in items]
        case Neg(operand):
            return _each(entries(operand, work), Neg)
        case Div(top, bottom) if not is_array(bottom):
            return _each(entries(top, work), lambda entry: Div(entry, bottom))
        case Add(terms):
            return _sum([entries(term, work) for term in terms])
        case Mul(factors):
            return _scaled_product(factors, work)
    raise Undecidable(_NOT_MATRICES)


def _each(grid: Grid, change: Callable[[Node], Node]) -> Grid:
    return [list(map(change, row)) for row in grid]


def _sum(grids: list[Grid]) -> Grid:
    if len({(len(grid), len(grid[0])) for grid in grids}) != 1:
        raise Undecidable(_NOT_MATRICES)
    return [list(map(Add, zip(*rows, strict=True))) for rows in zip(*grids, strict=True)]


def _scaled_product(factors: tuple[Node, ...], work: Work) -> Grid:
    grids = [entries(factor, work) for factor in factors if is_array(factor)]
    if not 0 < len(grids) < 4:
        raise Undecidable(_NOT_MATRICES)
    scalars = [factor for factor in factors if not is_array(factor)]
    grid = reduce(lambda left, right: _product(left, right, work), grids)
    return _each(grid, lambda entry: Mul((*scalars, entry))) if scalars else grid


def _product(left: Grid, right: Grid, work: Work) -> Grid:
    if len(left[0]) != len(right):
        raise Undecidable("it is not a product of matrices that fit")
    work.spend(30 * len(left) * len(right) * len(right[0]))
    columns = list(zip(*right, strict=True))
    return [[Add(tuple(map(Mul, zip(row, column, strict=True)))) for column in columns] for row in left]

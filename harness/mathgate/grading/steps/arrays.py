"""Arithmetic on vectors and matrices, as trees of their entries."""

from mathgate.maths.tree import Add, Apply, Bracketed, Div, Matrix, Mul, Neg, Node, map_children, walk
from mathgate.maths.values.exact import Undecidable, Work

Grid = list[list[Node]]
_LARGEST_DETERMINANT = 4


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
            return [list(row) for row in rows]
        case Bracketed("()" | "<>", items) if items:
            return [[item] for item in items]
        case Neg(operand):
            return [[Neg(entry) for entry in row] for row in entries(operand, work)]
        case Div(top, bottom) if not is_array(bottom):
            return [[Div(entry, bottom) for entry in row] for row in entries(top, work)]
        case Add(terms):
            grids = [entries(term, work) for term in terms]
            if len({(len(grid), len(grid[0])) for grid in grids}) == 1:
                return [[Add(parts) for parts in zip(*rows, strict=True)] for rows in zip(*grids, strict=True)]
        case Mul(factors) if 0 < len(grids := [entries(factor, work) for factor in factors if is_array(factor)]) < 4:
            scalars = [factor for factor in factors if not is_array(factor)]
            while len(grids) > 1:
                grids[:2] = [_product(grids[0], grids[1], work)]
            return [[Mul((*scalars, entry)) if scalars else entry for entry in row] for row in grids[0]]
    raise Undecidable("it is not a sum or product of matrices")


def _product(left: Grid, right: Grid, work: Work) -> Grid:
    if len(left[0]) != len(right):
        raise Undecidable("it is not a product of matrices that fit")
    work.spend(30 * len(left) * len(right) * len(right[0]))
    columns = list(zip(*right, strict=True))
    return [[Add(tuple(map(Mul, zip(row, column, strict=True)))) for column in columns] for row in left]

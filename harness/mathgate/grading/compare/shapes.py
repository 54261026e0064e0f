"""Rewrites that bring the many ways of writing several values to a few."""

from itertools import product

from mathgate.grading.compare.relations import as_assignment, is_label
from mathgate.maths.tree import (
    Add,
    Bracketed,
    Div,
    Integral,
    Listing,
    Matrix,
    Mul,
    Neg,
    Node,
    Number,
    PlusMinus,
    Relation,
    SetBuilder,
    Symbol,
    integer,
    is_set,
    map_children,
    substitute,
    symbols,
    walk,
)
from mathgate.maths.values.exact import Undecidable
from mathgate.maths.values.identity import variables

MAX_ITEMS = 200
_DOTS = Symbol("...")
_NUMBER_SYSTEMS = ("mathbbZ", "mathbbN", "Z", "N")


def members(node: Node) -> list[Node]:
    """The values that a list, set or plus-or-minus stands for; of anything else, itself."""
    if isinstance(node, Listing) and not is_system(node):
        items = _filled_in(list(node.items))
        found = [member for item in items for member in ([item] if is_set(item) else members(item))]
    elif isinstance(node, Bracketed) and is_set(node):
        found = [member for item in _filled_in(list(node.items)) for member in _either_sign(item)]
    else:
        found = _either_sign(node)
    if len(found) > MAX_ITEMS:
        raise Undecidable(f"it has more than the limit of {MAX_ITEMS} items")
    return found


def _either_sign(node: Node) -> list[Node]:
    if isinstance(node, Number | Symbol) or is_set(node):
        return [node]
    signs = [part for part in walk(node) if type(part) is PlusMinus]
    if not signs:
        return [node]
    if len(signs) > 4:
        raise Undecidable("it has more than the limit of 4 plus-or-minus signs")
    linked = any(isinstance(sign.operand, Neg) for sign in signs)  # a minus-or-plus ties the signs together
    choices = [(flip,) * len(signs) for flip in (False, True)] if linked else product((False, True), repeat=len(signs))
    return [_spread(_signed(node, list(choice))) for choice in choices]


def _signed(node: Node, flips: list[bool]) -> Node:
    if isinstance(node, PlusMinus):
        flip, operand = flips.pop(), _signed(node.operand, flips)
        return Neg(operand) if flip else operand
    return map_children(node, lambda child: _signed(child, flips))


def _whole(node: Node) -> int | None:
    if isinstance(node, Neg) and (inner := _whole(node.operand)) is not None:
        return -inner
    return int(node.value) if isinstance(node, Number) and node.value.denominator == 1 else None


def _filled_in(items: list[Node]) -> list[Node]:
    """1, 2, ..., 10 with the dots replaced."""
    if len(items) < 4 or items[-2] != _DOTS:
        return items
    values = [value for item in (*items[:-2], items[-1]) if (value := _whole(item)) is not None]
    if len(values) != len(items) - 1 or values[0] == values[1] or abs(values[-1] - values[0]) > 10**6:
        return items
    step = values[1] - values[0]
    run = range(values[0], values[-1] + step, step)
    if not 0 < len(run) <= MAX_ITEMS or run[-1] != values[-1] or list(run[: len(values) - 1]) != values[:-1]:
        return items
    return [integer(value) for value in run]


def is_system(node: Node) -> bool:
    """Whether it gives a value to each of several unknowns. x_1 and x_2 are roots of one unknown."""
    if not isinstance(node, Listing) or node.joiner == "or":
        return False
    labels = [assignment.label for item in node.items if (assignment := as_assignment(item))]
    if len(labels) != len(node.items) or len(set(labels)) != len(labels):
        return False
    stems = {label.name.partition("_")[0] if isinstance(label, Symbol) else label for label in labels}
    return len(stems) > 1


def tidy(node: Node) -> Node:
    """Drop what only accompanies an answer: earlier implications, working, and remarks such as "k in Z"."""
    if isinstance(node, Listing):
        if node.joiner == "implies":
            return tidy(node.items[-1])
        if node.joiner in ("forall", "exists"):
            return node
        items = [part for item in node.items if not _is_remark(item) for part in _unchained(item)] or list(node.items)
        items = [tidy(item) for item in _under_one_modulus(items)]
        if node.joiner == "," and isinstance(last := items[-1], Listing) and last.joiner == "and":
            items[-1:] = last.items  # a, b and c
        return items[0] if len(items) == 1 else Listing(node.joiner, tuple(items))
    if isinstance(node, SetBuilder) and isinstance(node.condition, Listing):  # {x | x = k pi, k in Z}
        named = as_assignment(family := tidy(node.condition))
        return family if named and named.label == node.element else node
    if isinstance(node, Relation):
        return _tidy_relation(node)
    return _spread(node)


def _under_one_modulus(items: list[Node]) -> list[Node]:
    """n = 0, 1 (mod 4) as two congruences."""
    match items:
        case [Relation(("equiv",), (name, first), None), *middle, Relation(_, (Symbol("?"), last), Node() as modulus)]:
            return [Relation(("equiv",), (name, residue), modulus) for residue in (first, *middle, last)]
    return items


def _is_remark(node: Node) -> bool:
    match node:
        case Relation(("in",), (Symbol("k" | "n" | "m"), Symbol(system))):
            return system in _NUMBER_SYSTEMS
        case Relation(("in",), (Symbol("C" | "c"), Symbol("mathbbR"))):
            return True
    return False


def _unchained(node: Node) -> list[Node]:
    """x = y = 2 as two assignments."""
    if isinstance(node, Relation) and len(node.operators) > 1 and set(node.operators) == {"="}:
        *labels, value = node.operands
        if all(isinstance(label, Symbol) and is_label(label) for label in labels):
            return [Relation(("=",), (label, value)) for label in labels]
    return [node]


def _tidy_relation(node: Relation) -> Node:
    operators, operands = node.operators, node.operands
    if operators == ("equiv",) and not node.modulus:
        return Relation(("=",), operands)
    if node.modulus or not {"=", "approx"}.issuperset(operators):
        if operators == ("in",) and is_set(operands[1]):
            return Relation(("=",), operands)
        return node
    if len(parts := _unchained(node)) > 1:
        return Listing(",", tuple(parts))
    if operators[0] == "approx" and is_label(operands[0]):
        operators = ("=", *operators[1:])
    if "approx" in operators:
        # Keep the last exact side and its approximation; `approximations` takes them apart.
        cut = operators.index("approx")
        value: Node = Relation(("approx",), (operands[cut], operands[-1]))
        return Relation(("=",), (operands[0], value)) if cut and is_label(operands[0]) else value
    if len(operands) > 2 and (is_label(operands[0]) or isinstance(operands[-1], Number | Div | Neg)):
        worked_out = not is_label(operands[0]) and not symbols(operands[-2])
        return operands[-1] if worked_out else Relation(("=",), (operands[0], _spread(operands[-1])))
    if len(operands) > 2 and isinstance(operands[0], Integral):
        return Relation(("=",), (operands[0], operands[-1]))
    # Steps of simplifying bring in no new letter, unlike the sides of a line's equations.
    if len(operands) > 2 and variables(*operands[1:]) <= variables(operands[0]) and not is_label(operands[-1]):
        return _spread(operands[-1])
    return Relation(operators, tuple(map(_spread, operands)))


def _spread(node: Node) -> Node:
    """A scalar multiple of a matrix or vector, with the scalar taken inside."""
    match node:
        case Neg(inner) if _is_array(array := _spread(inner)):
            return _scaled(array, Neg(integer(1)))
        case Mul((*scalars, last)) if _is_array(last) and not any(map(_is_array, scalars)):
            return _scaled(last, Mul(tuple(scalars)))
        case Div(top, bottom) if _is_array(array := _spread(top)):
            return _scaled(array, Div(integer(1), bottom))
        case Add(terms) if isinstance(terms[0], Matrix | Mul) and isinstance(_spread(terms[0]), Matrix):
            return _matrix_sum([_spread(term) for term in terms]) or node
    return node


def _is_array(node: Node) -> bool:
    return isinstance(node, Matrix) or (isinstance(node, Bracketed) and node.brackets in ("()", "[]", "<>"))


def _scaled(array: Node, factor: Node) -> Node:
    return map_children(array, lambda entry: _scaled(entry, factor) if _is_array(entry) else Mul((factor, entry)))


def _matrix_sum(terms: list[Node]) -> Matrix | None:
    tables = [term.rows for term in terms if isinstance(term, Matrix)]
    if len(tables) != len(terms) or len({(len(rows), len(rows[0])) for rows in tables}) != 1:
        return None
    return Matrix(tuple(tuple(Add(cells) for cells in zip(*rows, strict=True)) for rows in zip(*tables, strict=True)))


def grid(node: Node) -> tuple[tuple[Node, ...], ...] | None:
    """The rows of a matrix, written as one or as nested lists."""
    if isinstance(node, Matrix):
        return node.rows
    if isinstance(node, Bracketed) and node.brackets in ("[]", "()"):
        rows = tuple(item.items for item in node.items if isinstance(item, Bracketed) and item.brackets == "[]")
        return rows if len(rows) == len(node.items) else None
    return None


def components(node: Node, size: int) -> tuple[Node, ...] | None:
    """The entries of a vector written with the unit vectors i, j and k."""
    axes = {name: name.removeprefix("hat ") for name in symbols(node) if name.removeprefix("hat ") in ("i", "j", "k")}
    if not {"j", "k"} & set(axes.values()) or not set(axes.values()) <= set("ijk"[:size]) or size > 3:
        return None
    along = [substitute(node, {name: integer(axes[name] == axis) for name in axes}) for axis in "ijk"[:size]]
    terms = node.terms if isinstance(node, Add) else (node,)
    return tuple(along) if all(len(symbols(term) & axes.keys()) == 1 for term in terms) else None


def entries(node: Node) -> tuple[Node, ...] | None:
    """The entries of a tuple, or of a matrix with one row or one column."""
    if isinstance(node, Matrix) and (len(node.rows) == 1 or len(node.rows[0]) == 1):
        return tuple(entry for row in node.rows for entry in row)
    return node.items if isinstance(node, Bracketed) and node.brackets != "{}" else None

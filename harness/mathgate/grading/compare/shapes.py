"""Rewrites that bring the many ways of writing several values to a few."""

from itertools import product

from mathgate.grading.read.labels import as_assignment, is_label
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
    Pow,
    Quantity,
    Relation,
    SetBuilder,
    SetOperation,
    Symbol,
    integer,
    is_set,
    map_children,
    substitute,
    symbols,
    walk,
)
from mathgate.maths.values.arrays import Mismatch, holds_array, is_array, with_vectors, worked_out
from mathgate.maths.values.exact import Undecidable
from mathgate.maths.values.identity import variables

MAX_ITEMS = 200
_DOTS = Symbol("...")
_STRUCTURES = frozenset((Relation, Listing, Bracketed, Matrix, SetBuilder, SetOperation, PlusMinus))
HATTED_AXES = {"hat i": "i", "hat j": "j", "hat k": "k", "hat x": "i", "hat y": "j", "hat z": "k"}
_AXES = {"i": "i", "j": "j", "k": "k", "e_1": "i", "e_2": "j", "e_3": "k", **HATTED_AXES}
_NUMBER_SYSTEMS = ("mathbbZ", "mathbbN", "Z", "N")


def is_plain(node: Node) -> bool:
    """Whether it is a number or a fraction of two, with no structure to take apart."""
    if type(node) is Neg:
        node = node.operand
    return type(node) is Number or (type(node) is Div and type(node.numerator) is type(node.denominator) is Number)


def has_structure(node: Node) -> bool:
    """Whether it is more than one expression: a statement, a set, a list or an array, or has one inside."""
    if is_plain(node):
        return False
    is_set_name = type(node) is Symbol and node.name.startswith("mathbb")
    return is_set_name or not _STRUCTURES.isdisjoint(map(type, walk(node)))


def without_unit(node: Node) -> Node:
    return node.value if isinstance(node, Quantity) else node


def members(node: Node) -> list[Node]:
    """The values that a list, set or plus-or-minus stands for; of anything else, itself."""
    found: list[Node] = []
    if isinstance(node, Listing) and not is_system(node):
        for item in _filled_in(list(node.items)):
            found += [item] if is_set(item) else members(item)
    elif isinstance(node, Bracketed) and is_set(node):
        for item in _filled_in(list(node.items)):
            found += _either_sign(item)
    else:
        found = _either_sign(node)
    if len(found) > MAX_ITEMS:
        raise Undecidable(f"it has more than the limit of {MAX_ITEMS} items")
    return found


def _either_sign(node: Node) -> list[Node]:
    if is_plain(node) or is_set(node):
        return [node]
    signs = [part for part in walk(node) if type(part) is PlusMinus]
    if not signs:
        return [node]
    return [_spread(_signed(node, flips)) for flips in _choices_of_sign(signs)]


def _choices_of_sign(signs: list[PlusMinus]) -> list[list[bool]]:
    if len(signs) > 4:
        raise Undecidable("it has more than the limit of 4 plus-or-minus signs")
    if any(isinstance(sign.operand, Neg) for sign in signs):  # a minus-or-plus ties the signs together
        return [[False] * len(signs), [True] * len(signs)]
    return list(map(list, product((False, True), repeat=len(signs))))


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
    run = _progression(values[:-1], values[-1]) if len(values) == len(items) - 1 else []
    return list(map(integer, run)) or items


def _progression(first: list[int], last: int) -> list[int]:
    step = first[1] - first[0]
    if not step or not 0 < (last - first[0]) // step < MAX_ITEMS:
        return []
    run = list(range(first[0], last + step, step))
    return run if run[-1] == last and run[: len(first)] == first else []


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
    match node:
        case Listing("implies", items):
            return tidy(items[-1])
        case Listing("forall" | "exists"):
            return node
        case Listing():
            return _tidy_listing(node)
        case SetBuilder(element, Listing() as condition):  # {x | x = k pi, k in Z}
            family = tidy(condition)
            named = as_assignment(family)
            return family if named and named.label == element else node
        case Relation():
            return _tidy_relation(node)
    return _spread(node)


def _tidy_listing(node: Listing) -> Node:
    kept = [part for item in node.items if not _is_remark(item) for part in _unchained(item)]
    items = list(map(tidy, _under_one_modulus(kept or list(node.items))))
    last = items[-1]
    if node.joiner == "," and isinstance(last, Listing) and last.joiner == "and":
        items[-1:] = last.items  # a, b and c
    return items[0] if len(items) == 1 else Listing(node.joiner, tuple(items))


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
    if node.modulus:  # of a chain of congruences, only the ends count
        is_chain = len(operators) > 1 and {"=", "equiv"}.issuperset(operators)
        return Relation(("equiv",), (operands[0], operands[-1]), node.modulus) if is_chain else node
    if operators == ("equiv",) or (operators == ("in",) and is_set(operands[1])):
        return Relation(("=",), operands)
    if not {"=", "approx"}.issuperset(operators):
        return node
    if len(parts := _unchained(node)) > 1:
        return Listing(",", tuple(parts))
    return _tidy_chain(operators, operands)


def _tidy_chain(operators: tuple[str, ...], operands: tuple[Node, ...]) -> Node:
    is_named = is_label(operands[0])
    if is_named:  # x ≈ 2 names a value
        operators = ("=", *operators[1:])
    if "approx" in operators:
        # The last exact side and its approximation are kept, for `compare_approximations`.
        cut = operators.index("approx")
        value = Relation(("approx",), (operands[cut], operands[-1]))
        return Relation(("=",), (operands[0], value)) if is_named else value
    if len(operands) > 2 and (shortened := _without_working(operands)):
        return shortened
    return Relation(operators, tuple(map(_spread, operands)))


def _without_working(sides: tuple[Node, ...]) -> Node | None:
    """The result of a chain of equalities, unless the whole chain is the answer."""
    first, last = sides[0], sides[-1]
    is_number = isinstance(last, Number | Div | Neg) and variables(last) <= variables(*sides[:-1])
    if is_number and not is_label(first) and not symbols(sides[-2]):
        return last
    if is_number or is_label(first) or isinstance(first, Integral):
        return Relation(("=",), (first, _spread(last)))
    # Steps of simplifying bring in no new letter, unlike the sides of a line's equations.
    return _spread(last) if variables(*sides[1:]) <= variables(first) and not is_label(last) else None


def _spread(node: Node) -> Node:
    """Sums and multiples of arrays, worked out. A product of matrices stays, since its factors may be the answer."""
    if isinstance(node, Quantity) and (parts := entries(node.value)):  # (3, 4) m
        brackets = node.value.brackets if isinstance(node.value, Bracketed) else "<>"
        return Bracketed(brackets, tuple(Quantity(part, node.unit) for part in parts))
    if is_array(node) or not holds_array(node) or is_matrix_product(node) or _may_be_set_difference(node):
        return node
    try:
        return worked_out(with_vectors(node) if isinstance(node, Add) else node)
    except Mismatch:
        return node


def is_matrix_product(node: Node) -> bool:
    """A power or an inverse counts as one."""
    match node:
        case Mul(factors):
            return sum(map(holds_array, factors)) > 1 or any(map(is_matrix_product, factors))
        case Neg(inner) | Div(inner, _):
            return is_matrix_product(inner)
        case Add(terms):
            return any(map(is_matrix_product, terms))
    return isinstance(node, Pow) and holds_array(node)


def _may_be_set_difference(node: Node) -> bool:
    match node:
        case Add((Bracketed(_, (_, _)), Neg(Bracketed()))):
            return True
    return False


def components(node: Node, size: int) -> tuple[Node, ...] | None:
    """The entries of a vector written with unit vectors, such as i, j and k."""
    axes = {name: _AXES[name] for name in symbols(node) & _AXES.keys()}
    if size > 3 or not set(axes.values()) <= set("ijk"[:size]) or set(axes.values()) <= {"i"}:
        return None
    terms = node.terms if isinstance(node, Add) else (node,)
    if any(len(symbols(term) & axes.keys()) != 1 for term in terms):
        return None
    return tuple(substitute(node, {name: integer(axes[name] == axis) for name in axes}) for axis in "ijk"[:size])


def entries(node: Node) -> tuple[Node, ...] | None:
    """The entries of a tuple, or of a matrix with one row or one column."""
    if isinstance(node, Matrix) and (len(node.rows) == 1 or len(node.rows[0]) == 1):
        return tuple(entry for row in node.rows for entry in row)
    return node.items if isinstance(node, Bracketed) and node.brackets != "{}" else None

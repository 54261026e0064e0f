"""Reads an answer as values for the unknowns of an algebraic problem."""

from itertools import product

from mathgate.grading.compare.renaming import in_tuple_order
from mathgate.grading.compare.shapes import members, tidy, without_unit
from mathgate.grading.problems.curves import WrongKind
from mathgate.grading.problems.statements import flattened
from mathgate.grading.read.labels import Assignment, as_assignment
from mathgate.grading.verdict import Context
from mathgate.maths.tree import Add, Apply, Bracketed, Mul, Node, Relation, Symbol, is_set
from mathgate.maths.values.arrays import cells, is_array, with_vectors, worked_out
from mathgate.maths.values.exact import Undecidable

Candidate = dict[Node, Node]
"""A value for each unknown. An unknown function is given with its arguments, as f(x) is."""

INDEX = "index k"
"""Stands for any whole number, in a value that was given as a congruence."""


def candidates(answer: Node, names: set[str], context: Context) -> list[Candidate]:
    """`names` are the problem's letters. Raises WrongKind or Undecidable."""
    items = [part for item in flattened(tidy(answer), (",", ";", "and", "or")) for part in _unpacked(item)]
    named = [Assignment(_unnumbered(one.label, names), one.value) for one in map(_named, items) if one]
    labels = list(dict.fromkeys(one.label for one in named))
    if len(labels) > 1 and len(named) == len(items):
        return _systems(named, labels)
    values = [value for item in items for value in members(_value(item))]
    if len(labels) > 1 or Relation in map(type, values):
        raise WrongKind("it leaves an equation to be solved")
    return [_under(next(iter(labels), None), without_unit(value), names, context) for value in values]


def _value(item: Node) -> Node:
    named = _named(item)
    return named.value if named else item


def _unpacked(item: Node) -> list[Node]:
    match item:
        case Bracketed(brackets, items) if brackets == "{}" or all(map(as_assignment, items)):
            return list(map(tidy, items))
        case Relation(("=",), (label, Bracketed("{}", items))):
            return [Relation(("=",), (label, tidy(one))) for one in items]
        case Relation(("in",), (Symbol(), Symbol())):
            return []
    return [item]


def _named(item: Node) -> Assignment | None:
    match item:
        case Relation(("equiv" | "=",), (Symbol() as label, residue), Node() as modulus):
            return Assignment(label, Add((residue, Mul((modulus, Symbol(INDEX))))))
        case Relation(("=",), (label, value)) if is_array(label):
            return Assignment(label, value)
    return as_assignment(item)


def _unnumbered(label: Node, names: set[str]) -> Node:
    """x_1 and x_2 count the roots of x, unless the problem has them as unknowns."""
    if isinstance(label, Symbol) and label.name not in names and label.name.partition("_")[0] in names:
        return Symbol(label.name.partition("_")[0])
    return label


def _systems(named: list[Assignment], labels: list[Node]) -> list[Candidate]:
    """x = 1, y = 2, x = 3, y = 4 is two solutions."""
    groups = [named[start : start + len(labels)] for start in range(0, len(named), len(labels))]
    if any({one.label for one in group} != set(labels) for group in groups):
        raise Undecidable("its values cannot be sorted into solutions")
    return [
        dict(zip((one.label for one in group), values, strict=True))
        for group in groups
        for values in product(*(members(one.value) for one in group))
    ]


def _under(label: Node | None, value: Node, names: set[str], context: Context) -> Candidate:
    if isinstance(label, Apply) or (isinstance(label, Symbol) and label.name in names):
        return {label: value}
    if isinstance(label, Symbol) and label.name != "?" and not is_array(value):
        raise WrongKind(f"it gives {label.name}, which the problem does not have")
    value = worked_out(with_vectors(value)) if len(names) > 1 else value
    unknowns = list(cells(label)) if label and is_array(label) else _unknowns(names, len(cells(value)), context)
    if len(unknowns) == 1:
        return {unknowns[0]: value}
    if len(unknowns) != len(cells(value)) or is_set(value):
        raise WrongKind(f"it does not give {len(unknowns)} values")
    return dict(zip(unknowns, cells(value), strict=True))


def _unknowns(names: set[str], count: int, context: Context) -> list[Node]:
    """Those that a bare value or tuple is meant for."""
    asked = [name for name in context.question.asked if name in names]
    if len(names) > 1 and count == 1 and (asked or ("x" in names and names.isdisjoint("yz"))):
        return [Symbol(asked[-1] if asked else "x")]
    if count == 1 and len(names) > 1:
        raise Undecidable("it does not say which unknown it gives")
    usual = [name for name in sorted(names) if name[0] in "wxyz"]
    chosen = usual if len(usual) == count else sorted(names)
    return [one.label for one in in_tuple_order([Assignment(Symbol(name), Symbol(name)) for name in chosen], context)]

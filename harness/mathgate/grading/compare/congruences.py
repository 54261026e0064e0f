"""Congruences, and the other ways to write values that recur at a fixed step."""

from typing import NamedTuple

from mathgate.grading.compare.expressions import PERIODIC_INDICES, compare_expressions
from mathgate.grading.compare.same_value import same_value
from mathgate.grading.read.labels import as_assignment
from mathgate.grading.verdict import Context, Finding, different, equal, unresolved
from mathgate.maths.tree import Add, Call, Div, Mul, Node, Relation, Symbol, integer, minus, substitute, symbols
from mathgate.maths.values.identity import exact_value, real_value, variables

_ANGLES = tuple(map(Symbol, ("x", "t", "theta", "alpha")))


class _Progression(NamedTuple):
    label: Node | None
    start: Node
    step: Node


def compare_congruences(gold: Relation, answer: Relation, context: Context) -> Finding:
    if gold.modulus is None or answer.modulus is None:
        return different("only one of them is a congruence")
    if len(gold.operands) != 2 or len(answer.operands) != 2:
        return unresolved("a congruence has more than two sides")
    for ours, theirs in ((gold.modulus, answer.modulus), (gold.operands[0], answer.operands[0])):
        if Symbol("?") not in (ours, theirs) and not (finding := compare_expressions(ours, theirs, context)):
            return finding
    return _residues(minus(gold.operands[1], answer.operands[1]), gold.modulus, context)


def _residues(gap: Node, modulus: Node, context: Context) -> Finding:
    if variables(gap, modulus):
        return same_value(gap, integer(0), context) or unresolved("the residues have variables")
    if exact_value(Call("mod", (gap, modulus)), context.work) == 0:
        return equal("the residues are congruent")
    return different("the residues are not congruent")


def same_progression(gold: Node, answer: Node, context: Context) -> bool:
    """Whether both give the same values as an index runs through the integers: 4k + 3 and n = -1 (mod 4)."""
    ours = _progression(gold, context) if _recurs(gold, answer) else None
    theirs = ours and _progression(answer, context)
    if not ours or not theirs or len({ours.label, theirs.label} - {None}) > 1:
        return False
    if not same_value(Call("abs", (ours.step,)), Call("abs", (theirs.step,)), context):
        return False
    steps = Div(minus(ours.start, theirs.start), ours.step)
    return bool(same_value(steps, integer(round(real_value(steps, context.work) or 0)), context))


def _recurs(gold: Node, answer: Node) -> bool:
    named = as_assignment(gold)
    is_angle = named and named.label in _ANGLES and {"pi", "°"} & symbols(gold)
    return bool(is_angle) or any(isinstance(side, Relation) and side.modulus for side in (gold, answer))


def _progression(node: Node, context: Context) -> _Progression | None:
    if isinstance(node, Relation) and node.modulus:
        label, start = node.operands[0], node.operands[-1]
        return None if variables(start, node.modulus) else _Progression(label, start, node.modulus)
    named = as_assignment(node)
    value = named.value if named else node
    names = variables(value)
    if len(names) != 1 or not names <= PERIODIC_INDICES or context.question.has_variable(index := min(names)):
        return None
    start = substitute(value, {index: integer(0)})
    step = minus(substitute(value, {index: integer(1)}), start)
    linear = same_value(value, Add((start, Mul((step, Symbol(index))))), context)
    return _Progression(named.label if named else None, start, step) if linear else None

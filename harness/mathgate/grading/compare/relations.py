"""Equations and inequalities: whether two say the same."""

from contextlib import suppress

from mathgate.grading.compare.expressions import compare_expressions
from mathgate.grading.compare.realsets import FLIPPED
from mathgate.grading.compare.same_value import same_value
from mathgate.grading.verdict import Context, Finding, different, equal, every, unresolved
from mathgate.maths.tree import (
    Add,
    Div,
    Mul,
    Neg,
    Node,
    Relation,
    Symbol,
    integer,
    minus,
    substitute,
)
from mathgate.maths.values.exact import Undefined
from mathgate.maths.values.identity import generic_point, real_value, variables


def _elsewhere(node: Node) -> Node:
    """The same expression at a second, independent point."""
    return substitute(node, {name: Symbol(name + "*") for name in variables(node)})


def _proportional(ours: Node, theirs: Node, context: Context) -> Finding:
    if not variables(ours) or not variables(theirs):
        return different("only one of them has variables")
    for side in (ours, theirs):
        if same_value(side, integer(0), context):
            return different("one of them holds for all values")
    return same_value(Mul((ours, _elsewhere(theirs))), Mul((theirs, _elsewhere(ours))), context)


def compare_relations(gold: Relation, answer: Relation, context: Context) -> Finding:
    if len(gold.operators) != len(answer.operators):
        return different("they relate different numbers of sides")
    if len(gold.operators) > 1:
        return _chains(gold, answer, context)
    (operator,), (other,) = gold.operators, answer.operators
    if operator not in FLIPPED or other not in FLIPPED:
        return unresolved("the relations are not equations or inequalities")
    if operator not in (other, FLIPPED[other]):
        return different("they are different kinds of relation")
    ours, theirs = minus(*gold.operands), minus(*answer.operands)
    if not variables(ours, theirs):
        return _chains(gold, answer, context)
    if operator in ("=", "!="):
        return _equations(ours, theirs, context)
    return _inequalities(ours, theirs if operator == other else Neg(theirs), context)


def _equations(ours: Node, theirs: Node, context: Context) -> Finding:
    """Each is one side less the other."""
    finding = _proportional(ours, theirs, context)
    if finding:
        return equal("one equation is a constant multiple of the other")
    return finding if finding.status == "unresolved" else _same_solutions(ours, theirs, context)


def _inequalities(ours: Node, theirs: Node, context: Context) -> Finding:
    """Each is to have the same sign."""
    if _proportional(ours, theirs, context):
        ratio = real_value(Div(ours, theirs), context.work, generic_point(variables(ours, theirs), 0))
        if ratio and ratio > 0:
            return equal("one inequality is a constant multiple of the other")
        return different("the inequalities point opposite ways")
    are_linear = _solved_for(ours, context) and _solved_for(theirs, context)
    if are_linear or variables(ours) != variables(theirs) or _only_one_holds(ours, theirs, context):
        return different("they are different inequalities")
    return unresolved("neither inequality is a multiple of the other")


def _only_one_holds(ours: Node, theirs: Node, context: Context) -> bool:
    """Whether the two have opposite signs at some sample point."""
    for index, scale in enumerate((1, -1, 3, -3, 10, -10)):
        point = {name: scale * value for name, value in generic_point(variables(ours), index).items()}
        with suppress(Undefined):
            if (real_value(Mul((ours, theirs)), context.work, point) or 0) < 0:
                return True
    return False


def solved_for_y(equation: Relation, context: Context) -> Node | None:
    """The function that an equation in x and y defines, when it is linear in y."""
    difference = minus(*equation.operands)
    return _solved_for(difference, context).get("y") if variables(difference) == {"x", "y"} else None


def _solved_for(difference: Node, context: Context) -> dict[str, Node]:
    """The solution for each variable in which the equation is linear."""
    solutions: dict[str, Node] = {}
    for name in sorted(variables(difference))[:4]:
        # 2 and 3 rather than 0 and 1, which are so often poles.
        at_two, at_three = (substitute(difference, {name: integer(value)}) for value in (2, 3))
        slope = minus(at_three, at_two)
        line = Add((at_two, Mul((slope, minus(Symbol(name), integer(2))))))
        if same_value(difference, line, context) and not same_value(slope, integer(0), context):
            solutions[name] = minus(integer(2), Div(at_two, slope))
    return solutions


def _same_solutions(ours: Node, theirs: Node, context: Context) -> Finding:
    """For equations that are not multiples of each other, such as y = 1/x and xy = 1."""
    if variables(ours) != variables(theirs):
        return different("the equations have different variables")
    first, second = _solved_for(ours, context), _solved_for(theirs, context)
    if shared := sorted(first.keys() & second.keys()):
        findings = (same_value(first[name], second[name], context) for name in shared)
        finding = every(findings, f"both equations give the same {shared[0]}")
        # xy = x solves to y = 1, but also holds when x = 0, which solving for x brings to light.
        if finding and not all(map(variables, (*first.values(), *second.values()))):
            return different("one equation has solutions that the other lacks")
        return finding
    if _may_satisfy(first, theirs, context) or _may_satisfy(second, ours, context):
        return unresolved("one equation implies the other, which may have more solutions")
    return different("neither equation is a multiple of the other")


def _may_satisfy(solutions: dict[str, Node], difference: Node, context: Context) -> bool:
    filled = (substitute(difference, {name: solution}) for name, solution in solutions.items())
    return any(same_value(one, integer(0), context).status != "different" for one in filled)


def _chains(gold: Relation, answer: Relation, context: Context) -> Finding:
    backwards = tuple(FLIPPED.get(operator, operator) for operator in reversed(answer.operators))
    finding = different("they are different relations")
    for operators, operands in ((answer.operators, answer.operands), (backwards, answer.operands[::-1])):
        if operators == gold.operators and not finding:
            pairs = zip(gold.operands, operands, strict=True)
            finding = every((compare_expressions(a, b, context) for a, b in pairs), "they match side by side")
    return finding

"""Sets that are described rather than listed."""

from contextlib import suppress

from mathgate.grading.compare.items import Compare
from mathgate.grading.compare.realsets import NotASet, compare_real_sets, is_set_like
from mathgate.grading.compare.shapes import entries
from mathgate.grading.verdict import Context, Finding, different, every, unresolved
from mathgate.maths.tree import Node, Number, Relation, SetBuilder, SetOperation, Symbol, substitute
from mathgate.maths.values.exact import Undefined
from mathgate.maths.values.identity import variables


def compare_sets(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding | None:
    if not (is_set_like(gold) or is_set_like(answer)):
        return None
    with suppress(NotASet, Undefined):
        return compare_real_sets(gold, answer, context)
    if _is_unsolved(gold, answer) or _is_unsolved(answer, gold):
        return unresolved("an inequality is not solved for its variable")
    if isinstance(gold, SetBuilder) and isinstance(answer, SetBuilder):
        return _descriptions(gold, answer, context, compare)
    return _only_one_described(gold, answer)


def _is_unsolved(side: Node, other: Node) -> bool:
    is_inequality = isinstance(side, Relation) and is_set_like(side) and len(variables(side)) == 1
    return is_inequality and not isinstance(other, Relation) and (is_set_like(other) or len(entries(other) or ()) == 2)


def _descriptions(gold: SetBuilder, answer: SetBuilder, context: Context, compare: Compare) -> Finding:
    if isinstance(gold.element, Symbol) and isinstance(answer.element, Symbol):
        answer = SetBuilder(gold.element, substitute(answer.condition, {answer.element.name: gold.element}))
    parts = ((gold.element, answer.element), (gold.condition, answer.condition))
    finding = every((compare(a, b, context) for a, b in parts), "their elements and conditions match")
    return finding or unresolved("the sets are described differently")


def _only_one_described(gold: Node, answer: Node) -> Finding | None:
    if not any(isinstance(side, SetBuilder | SetOperation) for side in (gold, answer)):
        return None
    if isinstance(gold, Number) or isinstance(answer, Number):
        return different("it is a different set")
    return unresolved("a set is not one of intervals and points")

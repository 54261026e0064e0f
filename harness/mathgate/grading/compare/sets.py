"""Sets that are described rather than listed."""

from contextlib import suppress
from fractions import Fraction
from itertools import combinations

from mathgate.grading.compare.items import Compare
from mathgate.grading.compare.realsets import NotASet, as_condition, compare_real_sets, is_set_like
from mathgate.grading.compare.shapes import MAX_ITEMS, entries, members
from mathgate.grading.read.labels import as_assignment, unlabelled
from mathgate.grading.text.rules import anywhere
from mathgate.grading.verdict import Context, Finding, different, equal, every, unresolved
from mathgate.maths.tree import (
    Bracketed,
    Listing,
    Node,
    Number,
    Relation,
    SetBuilder,
    SetOperation,
    Symbol,
    substitute,
    walk,
)
from mathgate.maths.values.exact import Exact, Inexact, Undefined
from mathgate.maths.values.identity import exact_value, variables

_MOST_SETS = 4
_ASKS_FOR_INTEGERS = anywhere(
    "a request for whole numbers",
    r"\b(?:all|which|what) (?:the )?(?P<positive>positive )?integers?\b",
    yes="find all positive integers n",
    no="n is an integer",
)


def compare_sets(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding | None:
    if not (is_set_like(gold) or is_set_like(answer)):
        return None
    with suppress(NotASet, Undefined):
        if _are_separate_answers(gold, context):
            return None
        if _are_same_integers(gold, answer, context) or _are_same_integers(answer, gold, context):
            return equal("they hold the same whole numbers")
        return compare_real_sets(gold, answer, context)
    if _is_unsolved(gold, answer) or _is_unsolved(answer, gold):
        return unresolved("an inequality is not solved for its variable")
    if isinstance(gold, SetBuilder) and isinstance(answer, SetBuilder):
        return _descriptions(gold, answer, context, compare)
    return _only_one_described(gold, answer)


def _are_separate_answers(gold: Node, context: Context) -> bool:
    """Sets that overlap, such as a domain and a range, are not the pieces of one union."""
    if not isinstance(gold, Listing) or gold.joiner == "or" or len(gold.items) > _MOST_SETS:
        return False
    if not all(isinstance(item, Bracketed | SetBuilder | SetOperation) and is_set_like(item) for item in gold.items):
        return False
    shared = (SetOperation("intersection", *pair) for pair in combinations(gold.items, 2))
    return any(compare_real_sets(one, Bracketed("{}", ()), context).status == "different" for one in shared)


def _whole_numbers(listed: Node, context: Context) -> list[int]:
    """In order. Empty unless it is a list of several."""
    items = [] if is_set_like(listed) else list(map(unlabelled, members(listed)))
    values = [] if variables(*items) else [exact_value(item, context.work) for item in items]
    numbers = sorted({int(value) for value in values if value is not None and value.denominator == 1})
    return numbers if len(numbers) == len(items) > 1 and numbers[-1] - numbers[0] < MAX_ITEMS else []


def _are_same_integers(listed: Node, described: Node, context: Context) -> bool:
    """1, 2, 3 and 1 <= n <= 3, where the question asks for whole numbers."""
    request, names = _ASKS_FOR_INTEGERS.find(context.question.lowered), variables(described)
    if not request or len(names) != 1 or not (numbers := _whole_numbers(listed, context)):
        return False
    condition = as_condition(described, min(names), context)
    # The set can change only beside a listed number or one of its own bounds.
    bounds = [int(part.value) * sign for part in walk(described) if isinstance(part, Number) for sign in (1, -1)]
    tried = {*range(numbers[0], numbers[-1]), *(near + step for near in (*numbers, *bounds) for step in (-1, 0, 1))}
    allowed = [number for number in sorted(tried) if number > 0 or not request["positive"]]
    with suppress(Inexact):
        return numbers == [n for n in allowed if Exact({min(names): Fraction(n)}, context.work).holds(condition)]
    return False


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
    if as_assignment(gold) or as_assignment(answer):  # they are compared again without the name
        return None
    if isinstance(gold, Number) or isinstance(answer, Number):
        return different("it is a different set")
    return unresolved("a set is not one of intervals and points")

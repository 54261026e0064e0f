"""Several values: lists, finite sets, and values for several unknowns."""

from typing import Literal

from mathgate.grading.compare.approximations import is_rounding
from mathgate.grading.compare.arrays import ABOUT_INTERVALS
from mathgate.grading.compare.items import Compare, in_any_order, in_order
from mathgate.grading.compare.realsets import is_set_like
from mathgate.grading.compare.renaming import assignments, in_tuple_order, without_root_numbers
from mathgate.grading.compare.shapes import entries, is_system, members
from mathgate.grading.compare.statements import formulas_asked
from mathgate.grading.question import Question
from mathgate.grading.read.alternatives import CONFIDENCE
from mathgate.grading.read.labels import Assignment, as_assignment, unlabelled
from mathgate.grading.verdict import Context, Finding, different, equal, unresolved
from mathgate.maths.tree import Bracketed, Listing, Node, Relation, Symbol, is_set


def compare_ranking(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding | None:
    """b < a < c against the list b, a, c."""
    if not (isinstance(gold, Relation) and isinstance(answer, Listing)):
        return None
    is_chain = len(gold.operators) > 1 and set(gold.operators) in ({"<"}, {">"})
    if is_chain and all(isinstance(part, Symbol) for part in gold.operands):
        return in_order(gold.operands, answer.items, context, compare)
    return None


def compare_collections(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding | None:
    ours, theirs = members(gold), members(answer)
    if ours == [gold] and theirs == [answer]:
        return None
    for comparison in (_named_collection, _one_value_named_twice, _alternatives, _list_against_tuple):
        if (finding := comparison(gold, answer, context, compare)) is not None:
            return finding
    if len(ours) == len(theirs) > 1 and isinstance(gold, Listing) and context.question.wants_order:
        return in_order(ours, theirs, context, compare)
    ours, theirs = without_root_numbers(ours, theirs, context.question)
    return in_any_order(ours, theirs, context, compare, repeats_count=not (is_set(gold) and is_set(answer)))


def _named_collection(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding | None:
    """S = {1, 2} against a side with no name."""
    named = [assignment for side in (gold, answer) if (assignment := as_assignment(side))]
    if len(named) == 1 and (is_set(named[0].value) or len(entries(named[0].value) or ()) > 2):
        return compare(unlabelled(gold), unlabelled(answer), context)
    return None


def _one_value_named_twice(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding | None:
    """a_9 = a_2 = 12 against 12."""
    named = [as_assignment(item) for item in members(answer)]
    values = {one.value for one in named if one}
    is_one_value = len(named) > 1 and all(named) and len(values) == 1 and members(gold) == [gold]
    return compare(unlabelled(gold), values.pop(), context) if is_one_value else None


def _alternatives(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding | None:
    """ "1/3 or 0.33" is one value twice. Any other "or" against one value is a hedge."""
    (first, *others), (given, *further) = members(gold) or [gold], members(answer) or [answer]
    if _has_or(gold) and not further and all(compare(first, other, context) for other in others):
        return compare(first, given, context)
    if others or not further or not _has_or(answer):
        return None
    return _hedge(first, given, further, context, compare)


def _hedge(gold: Node, given: Node, further: list[Node], context: Context, compare: Compare) -> Finding:
    finding = compare(gold, given, context)
    repeats = (
        compare(gold, one, context) or compare(given, one, context) or is_rounding(gold, one, context, compare)
        for one in further
    )
    return finding if finding and all(repeats) else different("it hedges between candidates")


def _has_or(node: Node) -> bool:
    return isinstance(node, Listing) and node.joiner == "or"


def _list_against_tuple(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding | None:
    """1, 2 against (1, 2) or [1, 2]: the brackets may have been left out, or may be those of a Python list."""
    for bracketed, listed in ((gold, answer), (answer, gold)):
        inner, items = entries(bracketed), members(listed)
        if inner is None or len(members(bracketed)) > 1 or len(items) != len(inner):
            continue
        ours, theirs = (inner, items) if bracketed is gold else (items, inner)
        meaning = _meaning_of_brackets(bracketed, listed, bracketed is answer, context.question)
        if meaning == "interval":
            return different("one is an interval and the other a list")
        if meaning:
            return (in_order if meaning == "tuple" else in_any_order)(ours, theirs, context, compare)
    return None


def _meaning_of_brackets(
    bracketed: Node, listed: Node, is_answer: bool, question: Question
) -> Literal["list", "interval", "tuple"] | None:
    inner = entries(bracketed) or ()
    if question.says(CONFIDENCE):  # 10 ± 1 for (9, 11)
        return "list"
    if len(inner) == 2 and not entries(inner[0]) and (is_set_like(bracketed) or question.says(ABOUT_INTERVALS)):
        return "interval"
    if _is_python_list(bracketed, listed, is_answer):
        return "list"
    return "tuple" if isinstance(listed, Listing) and not _has_or(listed) else None


def _is_python_list(bracketed: Node, listed: Node, is_answer: bool) -> bool:
    if not isinstance(bracketed, Bracketed) or bracketed.brackets != "[]":
        return False
    return bool(entries(bracketed.items[0])) or (
        is_answer and (len(bracketed.items) > 2 or isinstance(listed, Listing))
    )


def compare_systems(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding | None:
    """Values for several unknowns, against the same, a tuple or a bare list."""
    if not (is_system(gold) or is_system(answer)):
        return None
    ours, theirs = assignments(gold), assignments(answer)
    if ours and theirs:
        return in_any_order(_equations(ours), _equations(theirs), context, compare)
    if ours:
        values, items, is_ordered = _paired(ours, answer, context)
        return (in_any_order if is_ordered is False else in_order)(values, items, context, compare)
    return _system_as_answer(gold, theirs, context, compare)


def _system_as_answer(gold: Node, system: list[Assignment], context: Context, compare: Compare) -> Finding:
    values, items, is_ordered = _paired(system, gold, context)
    if is_ordered is None and len(items) == 1 and compare(gold, values[-1], context):
        if len(set(values)) == 1 and _asks_for_one_of(system, context.question):
            return equal("it gives one value, under several names")
        return unresolved("it gives several unknowns, of which the last is the gold")
    return (in_order if is_ordered else in_any_order)(items, values, context, compare)


def _asks_for_one_of(system: list[Assignment], question: Question) -> bool:
    """As the question does for ∠B = ∠C = 35°, if it asks for ∠B or puts its request in words."""
    return bool(question) and (not question.asked or any(named.label in formulas_asked(question) for named in system))


def _paired(system: list[Assignment], other: Node, context: Context) -> tuple[list[Node], list[Node], bool | None]:
    """The system and the other side as like items, and whether their order counts: None for a bare list."""
    items = members(other)
    if len(items) == 1 and (inner := entries(items[0])) is not None:
        return [named.value for named in in_tuple_order(system, context)], list(inner), True
    if any(isinstance(item, Relation) for item in items):
        return _equations(system), items, False
    return [named.value for named in system], items, None


def _equations(system: list[Assignment]) -> list[Node]:
    return [Relation(("=",), tuple(named)) for named in system]

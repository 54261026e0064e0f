"""Whether two trees are the same answer. The first entry of `_BY_STRUCTURE` that knows their shape decides."""

from collections.abc import Callable

from mathgate.grading.compare.approximations import compare_approximations
from mathgate.grading.compare.arrays import compare_arrays
from mathgate.grading.compare.collections import compare_collections, compare_ranking, compare_systems
from mathgate.grading.compare.items import Compare
from mathgate.grading.compare.quantities import compare_quantities
from mathgate.grading.compare.renaming import renamings
from mathgate.grading.compare.sets import compare_sets
from mathgate.grading.compare.shapes import has_structure, tidy
from mathgate.grading.compare.statements import compare_quantified, compare_statements
from mathgate.grading.verdict import Context, Finding, equal, unresolved
from mathgate.maths.tree import Node
from mathgate.maths.values.exact import Undecidable, Undefined

_Comparison = Callable[[Node, Node, Context, Compare], Finding | None]


def equivalent(gold: Node, answer: Node, context: Context) -> Finding:
    try:
        return _in_any_notation(tidy(gold), tidy(answer), context)
    except Undecidable as limit:
        return unresolved(str(limit))
    except Undefined:
        return unresolved("a value is undefined")
    except RecursionError:
        return unresolved("it is nested too deeply")


def _in_any_notation(gold: Node, answer: Node, context: Context) -> Finding:
    finding = _compare(gold, answer, context)
    if finding:
        return finding
    for ours, theirs in renamings(gold, answer, context):
        other = _compare(ours, theirs, context)
        if other:
            return other
        if finding.status == "unresolved":
            finding = other
    return finding


def _compare(gold: Node, answer: Node, context: Context) -> Finding:
    context.work.spend(5)
    if gold == answer:
        return equal("they are written alike")
    if has_structure(gold) or has_structure(answer):
        for comparison in _BY_STRUCTURE:
            if (finding := comparison(gold, answer, context, _compare)) is not None:
                return finding
    return compare_quantities(gold, answer, context)


_BY_STRUCTURE: tuple[_Comparison, ...] = (
    compare_quantified,
    compare_approximations,
    compare_ranking,
    compare_sets,
    compare_systems,
    compare_collections,
    compare_statements,
    compare_arrays,
)

"""A value that comes with its own approximation, as in 5√3 ≈ 8.66."""

from dataclasses import replace

from mathgate.grading.compare.items import Compare
from mathgate.grading.compare.rounding import as_decimal
from mathgate.grading.compare.shapes import without_unit
from mathgate.grading.verdict import Context, Finding, best, equal
from mathgate.maths.tree import Call, Node, Number, Relation
from mathgate.maths.values.identity import variables


def compare_approximations(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding | None:
    match gold, answer:
        case Relation(("approx",), (exact, rounded)), _:
            # Either side will do, or a closer decimal.
            decimal = as_decimal(rounded, context)
            as_rough = replace(context, rounding=context.rounding or max(decimal.digits, 2)) if decimal else context
            return best(compare(side, answer, rules) for side, rules in ((exact, as_rough), (rounded, context)))
        case _, Relation(("approx",), (exact, rounded)):
            finding = compare(gold, exact, context)
            if not finding and compare(gold, rounded, context) and _is_honest(exact, rounded, context, compare):
                return equal("the approximation that it gives is the gold")
            return finding
    return None


def _is_honest(exact: Node, rounded: Node, context: Context, compare: Compare) -> bool:
    if variables(exact) or is_rounding(exact, rounded, context, compare):
        return True
    # 69.2 boxes are 70, where only whole ones can be had.
    bare = without_unit(rounded)
    return isinstance(bare, Number) and bool(compare(Call("ceil", (exact,)), bare, context))


def is_rounding(exact: Node, rounded: Node, context: Context, compare: Compare) -> bool:
    """Whether the second is the first to any number of digits."""
    bare = without_unit(rounded)
    if isinstance(bare, Number) and bare.places is None:
        bare = Number(bare.value, 0)
    return bool(compare(exact, bare, replace(context, rounding=1)))

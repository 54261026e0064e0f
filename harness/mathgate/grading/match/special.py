"""Two constants, at least one of which has a special function, a named constant, an integral or a series."""

from typing import TYPE_CHECKING

from mathgate.grading.read.answer import Answer
from mathgate.grading.read.cleaning import cleaned
from mathgate.grading.read.gold import Gold
from mathgate.grading.read.labels import is_label
from mathgate.grading.read.special import may_be_special, read_constant
from mathgate.grading.verdict import Context, Finding, best, equal
from mathgate.maths.functions.table import FUNCTIONS
from mathgate.maths.tree import Apply, Call, Integral, Node, Relation, Series, symbols, walk
from mathgate.maths.values.identity import variables

if TYPE_CHECKING:
    from mathgate.maths.syntax.readings import Reading


def compare_special(gold: Gold, answer: Answer, context: Context) -> tuple[Finding, Node] | None:
    """None when either side is no such constant, and is left to be read as algebra."""
    if not (may_be_special(gold.text) or may_be_special(answer.text)):
        return None
    ours, theirs = (read_constant(cleaned(text), context.question) for text in (gold.text, answer.text))
    if ours and theirs is None and (value := _after_name(answer)):
        theirs = read_constant(value, context.question)
    if ours is None or theirs is None or not _needs_evaluate(ours, theirs):
        return None
    if ours == theirs:
        return equal("they are written alike"), theirs
    finding, parts = _under_each_reading(ours, theirs, context), (*walk(ours), *walk(theirs))
    # With only a letter such as Omega to go by, a side may as well have a variable or a unit.
    is_special = any(map(_is_special, parts)) and not _may_name_its_value(answer)
    return (finding, theirs) if finding or is_special else None


def _after_name(answer: Answer) -> str | None:
    """All that follows a name such as I(1), which is no special function here."""
    is_named = isinstance(answer.formula, Relation) and is_label(answer.formula.operands[0])
    return cleaned(answer.text).partition("=")[2] if is_named or answer.last_side else None


def _may_name_its_value(answer: Answer) -> bool:
    """In F(3) ≈ 4.5, F is more likely the problem's own function than Fibonacci's."""
    match answer.formula:
        case Relation(("approx",), (Apply(), _)):
            return True
    return False


def _under_each_reading(gold: Node, answer: Node, context: Context) -> Finding:
    """Equal if some usual meaning of their letters makes them so, and different only if none can."""
    from mathgate.grading.compare.evaluated import compare_evaluated  # loads mpmath and python-flint
    from mathgate.maths.syntax.readings import readings

    def under(reading: "Reading") -> Finding:
        finding = compare_evaluated(reading.trees[0], reading.trees[1], context)
        return equal(f"{finding.why}, with {reading.described}") if finding and reading.notation else finding

    return best(map(under, readings((gold, answer), {}, context.question.text)))


def _needs_evaluate(gold: Node, answer: Node) -> bool:
    return bool(variables(gold, answer)) or any(map(_is_special, (*walk(gold), *walk(answer))))


def _is_special(node: Node) -> bool:
    if isinstance(node, Series):
        return "infty" in symbols(node.upper)
    return isinstance(node, Integral) or (isinstance(node, Call) and node.name not in FUNCTIONS)

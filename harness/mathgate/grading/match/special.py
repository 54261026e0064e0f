"""Two constants, at least one of which has a special function, a named constant, an integral or a series."""

from mathgate.grading.read.answer import Answer
from mathgate.grading.read.cleaning import cleaned
from mathgate.grading.read.gold import Gold
from mathgate.grading.read.special import may_be_special, read_constant
from mathgate.grading.verdict import Context, Finding, equal
from mathgate.maths.functions.table import FUNCTIONS
from mathgate.maths.tree import Call, Integral, Node, Series, symbols, walk
from mathgate.maths.values.identity import variables


def compare_special(gold: Gold, answer: Answer, context: Context) -> tuple[Finding, Node] | None:
    """None when either side is no such constant, and is left to be read as algebra."""
    if not (may_be_special(gold.text) or may_be_special(answer.text)):
        return None
    from mathgate.grading.compare.evaluated import compare_evaluated  # loads mpmath and python-flint

    ours, theirs = (read_constant(cleaned(text), context.question) for text in (gold.text, answer.text))
    if ours is None or theirs is None or not _needs_evaluate(ours, theirs):
        return None
    if ours == theirs:
        return equal("they are written alike"), theirs
    finding, parts = compare_evaluated(ours, theirs, context), (*walk(ours), *walk(theirs))
    if not finding and any(map(_is_elliptic, parts)):
        other = compare_evaluated(ours, theirs, context, "parameter")
        if other:
            return equal(f"{other.why}, if the elliptic integrals take the parameter"), theirs
    # With only a letter such as Omega to go by, a side may as well have a variable or a unit.
    return (finding, theirs) if finding or any(map(_is_special, parts)) else None


def _needs_evaluate(gold: Node, answer: Node) -> bool:
    return bool(variables(gold, answer)) or any(map(_is_special, (*walk(gold), *walk(answer))))


def _is_special(node: Node) -> bool:
    if isinstance(node, Series):
        return "infty" in symbols(node.upper)
    return isinstance(node, Integral) or (isinstance(node, Call) and node.name not in FUNCTIONS)


def _is_elliptic(node: Node) -> bool:
    return isinstance(node, Call) and node.name.startswith("ellip")

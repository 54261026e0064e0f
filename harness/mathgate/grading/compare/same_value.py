"""Whether two expressions have exactly the same value, by the cheapest method that can tell."""

from mathgate.grading.question import Question
from mathgate.grading.text.rules import anywhere
from mathgate.grading.verdict import Context, Finding, different, equal, unresolved
from mathgate.maths.syntax.normalise import GREEK
from mathgate.maths.tree import (
    INFINITY,
    Apply,
    Call,
    Derivative,
    Div,
    Integral,
    Node,
    Series,
    walk,
)
from mathgate.maths.values import identity
from mathgate.maths.values.exact import TooMuchWork, Undecidable, Undefined
from mathgate.maths.values.identity import variables

_CALCULUS_DIGITS = 30
_CALCULUS_BUDGET = 300_000
_POSITIVE = anywhere(
    "a question about positive values",
    r"(?:positive|non-?negative)(?! (?:root|solution|difference|divisor))|(?:>|\\ge[a-z]*|≥)\s*0(?![.0-9])",
    yes="for x > 0",
    no="find the positive root",
)


def same_value(gold: Node, answer: Node, context: Context, constants: frozenset[str] = frozenset()) -> Finding:
    """Exact arithmetic, then high precision, then SymPy."""
    try:
        found = identity.compare(gold, answer, context.work, constants)
    except Undefined:
        if not variables(gold, answer) and _has_value(gold, context):
            return different("the answer is undefined")
        return unresolved("no point was found at which both are defined")
    except TooMuchWork as limit:
        return unresolved(str(limit))
    except Undecidable as limit:
        return _calculus(gold, answer, context, str(limit))
    if found.result == "different":
        return _unless_unknown_function(gold, answer, different(f"their values differ by {found.how}"))
    if found.result == "same":
        if _has_bars(gold) != _has_bars(answer) and variables(gold, answer) in ({"z"}, {"w"}, {"z", "w"}):
            return unresolved("they agree for real values, but the variables may be complex")
        return equal(f"their values are the same by {found.how}")
    return _under_assumption(gold, answer, found, context.question)


def _unless_unknown_function(gold: Node, answer: Node, finding: Finding) -> Finding:
    ours, theirs = ({part.name for part in walk(side) if type(part) is Apply} for side in (gold, answer))
    unknown = [name for name in ours ^ theirs if len(name) > 2 and name.isalpha() and name not in GREEK.values()]
    return unresolved(f"the function {min(unknown)} is not known") if unknown else finding


def _under_assumption(gold: Node, answer: Node, found: identity.Comparison, question: Question) -> Finding:
    """They agree for positive values, or where both are real, but not everywhere."""
    if question.says(_POSITIVE):
        return equal("their values are the same for the positive values that the question speaks of")
    if found.result == "same where both are real":
        if _has_bars(gold) and not _has_bars(answer):
            return unresolved("they agree where both are real, but the answer lacks the gold's absolute value")
        return equal(f"their values are the same wherever both are real, by {found.how}")
    if _has_bars(gold) or _has_bars(answer) or len(variables(gold, answer)) == 1:
        return different(f"their values differ by {found.how}")
    if not variables(gold, answer) & set("abxyz"):
        return equal("their values are the same for positive values, as physical quantities are")
    return unresolved("they agree only if the variables are positive")


def _has_bars(node: Node) -> bool:
    return any(type(part) is Call and part.name == "abs" for part in walk(node))


def _has_value(node: Node, context: Context) -> bool:
    try:
        identity.agree_at(node, node, {}, context.work)
    except (Undefined, Undecidable):
        return False
    return True


def _calculus(gold: Node, answer: Node, context: Context, trouble: str) -> Finding:
    """Quadrature, then SymPy, but only for calculus: what is too large for balls is too large for SymPy."""
    parts = [*walk(gold), *walk(answer)]
    if _is_indefinite(answer) and not _is_indefinite(gold):
        return different("it leaves an integral to be worked out")
    if not any(map(_is_calculus, parts)) or len(parts) > 500 or not context.sympy_calls_left[0]:
        return unresolved(trouble)
    context.sympy_calls_left[0] -= 1
    if not variables(gold, answer) and (finding := _by_quadrature(gold, answer)) is not None:
        return finding
    return _by_sympy(gold, answer)


def _is_calculus(node: Node) -> bool:
    return isinstance(node, Integral | Derivative) or (isinstance(node, Series) and node.upper == INFINITY)


def _by_sympy(gold: Node, answer: Node) -> Finding:
    from mathgate.maths.backends.symbolic import same

    try:
        return equal("SymPy shows them equal") if same(gold, answer) else different("SymPy shows them unequal")
    except Undecidable as limit:
        return unresolved(str(limit))


def _is_indefinite(node: Node) -> bool:
    return any(type(part) is Integral and part.lower is None for part in walk(node))


def _by_quadrature(gold: Node, answer: Node) -> Finding | None:
    from mathgate.maths.evaluate import evaluate_tree

    ours, gap = (evaluate_tree(tree, _CALCULUS_DIGITS, budget=_CALCULUS_BUDGET) for tree in (gold, Div(answer, gold)))
    if ours.status != "ok" or not ours.digits:
        return None
    if gap.status == "diverges":
        return different("the answer diverges")
    if gap.status == "ok" and abs(gap.value - 1) > 10 * gap.error + 10.0**-_CALCULUS_DIGITS:
        return different("their values differ by numerical integration or summation")
    if gap.status == "ok" and gap.digits >= _CALCULUS_DIGITS:
        return equal(f"their values agree to {_CALCULUS_DIGITS} digits by numerical integration or summation")
    return None

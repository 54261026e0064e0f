"""Whether two expressions have exactly the same value, by the cheapest method that can tell."""

from contextlib import suppress

from mathgate.grading.question import Question
from mathgate.grading.text.rules import anywhere
from mathgate.grading.verdict import Context, Finding, different, equal, unresolved
from mathgate.maths.syntax.normalise import GREEK
from mathgate.maths.tree import (
    INFINITY,
    Apply,
    Call,
    Derivative,
    Integral,
    Node,
    Series,
    Symbol,
    substitute,
    walk,
)
from mathgate.maths.values import identity
from mathgate.maths.values.exact import TooMuchWork, Undecidable, Undefined
from mathgate.maths.values.identity import variables

_PHYSICAL = anywhere(
    "a question about physical quantities",
    r"\b(?:mass|speed|velocity|charge|energy|frequency|temperature|radius|length|spring|pressure|force|wavelength)",
    yes="a block of mass m",
    no="simplify the root",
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
    return _under_assumption(gold, answer, found, context)


def _unless_unknown_function(gold: Node, answer: Node, finding: Finding) -> Finding:
    ours, theirs = ({part.name for part in walk(side) if type(part) is Apply} for side in (gold, answer))
    unknown = [name for name in ours ^ theirs if len(name) > 2 and name.isalpha() and name not in GREEK.values()]
    return unresolved(f"the function {min(unknown)} is not known") if unknown else finding


def _under_assumption(gold: Node, answer: Node, found: identity.Comparison, context: Context) -> Finding:
    """They agree for positive values, or where both are real, but not everywhere."""
    if _agree_where_positive(gold, answer, context):
        return equal("their values are the same for the positive values that the question speaks of")
    if found.result == "same where both are real":
        if _has_bars(gold) and not _has_bars(answer):
            return unresolved("they agree where both are real, but the answer lacks the gold's absolute value")
        return equal(f"their values are the same wherever both are real, by {found.how}")
    if _has_bars(gold) or _has_bars(answer) or len(variables(gold, answer)) == 1:
        return different(f"their values differ by {found.how}")
    return _if_physical(variables(gold, answer), context.question, different(f"their values differ by {found.how}"))


def _if_physical(names: set[str], question: Question, otherwise: Finding) -> Finding:
    """Physics names its quantities with Greek letters and subscripts, as in rho_0."""
    if question.says(_PHYSICAL) or (not names & set("abxyz") and any(len(name) > 1 for name in names)):
        return equal("their values are the same for positive values, as physical quantities are")
    return unresolved("they agree only if the variables are positive") if question else otherwise


def _agree_where_positive(gold: Node, answer: Node, context: Context) -> bool:
    """Only the variables that the question calls positive are kept so."""
    names = filter(context.question.calls_positive, variables(gold, answer))
    sizes: dict[str, Node] = {name: Call("abs", (Symbol(name),)) for name in names}
    with suppress(Undefined, Undecidable):
        return (
            bool(sizes)
            and identity.compare(substitute(gold, sizes), substitute(answer, sizes), context.work).result == "same"
        )
    return False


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
    if not any(map(_is_calculus, parts)) or len(parts) > 500:
        return unresolved(trouble)
    finding = unresolved(trouble)
    if not variables(gold, answer):
        from mathgate.grading.compare.evaluated import compare_evaluated

        finding = compare_evaluated(gold, answer, context)
    if finding.status == "unresolved" and context.sympy_calls.take():
        return _by_sympy(gold, answer)
    return finding


def _is_calculus(node: Node) -> bool:
    return isinstance(node, Integral | Derivative) or (isinstance(node, Series) and node.upper == INFINITY)


def _by_sympy(gold: Node, answer: Node) -> Finding:
    from mathgate.maths.backends.symbolic import same

    try:
        if same(gold, answer):
            return equal("SymPy shows them equal")
    except Undecidable as limit:
        return unresolved(str(limit))
    # Its derivatives can be trusted, but it may take an integral or a sum on another branch, or for other parameters.
    if any(isinstance(part, Integral | Series) for part in (*walk(gold), *walk(answer))):
        return unresolved("SymPy could not show them equal")
    return different("their values differ once the derivatives are worked out")


def _is_indefinite(node: Node) -> bool:
    return any(type(part) is Integral and part.lower is None for part in walk(node))

"""Two expressions: their values, their constants of integration, and the names of their parameters."""

from collections.abc import Iterator
from itertools import permutations

from mathgate.grading.patterns import regex
from mathgate.grading.rounding import nearly_by_inner_decimals, rounded_match, within_tolerance
from mathgate.grading.verdict import Context, Finding, different, equal, unresolved
from mathgate.maths import identity
from mathgate.maths.exact import TooMuchWork, Undecidable, Undefined
from mathgate.maths.identity import variables
from mathgate.maths.normalise import GREEK
from mathgate.maths.tree import (
    INFINITY,
    Add,
    Apply,
    Call,
    Derivative,
    Div,
    Integral,
    Neg,
    Node,
    Number,
    Series,
    Symbol,
    substitute,
    symbols,
    unsigned,
    walk,
)
from mathgate.maths.vocabulary import NAMES

_NAMED_CONSTANTS = frozenset(("gamma", "phi", "varphi", "G", "Catalan"))
_OTHER_SPELLINGS = {"I": "i", "E": "e", "varphi": "phi"}
_ARBITRARY = regex(r"[cCkKABD](?:_[0-9])?")
_CALCULUS_DIGITS = 30
_CALCULUS_BUDGET = 300_000
_OTHER_NAMES = frozenset(("hbar", "varpi", "Catalan", "undefined", "diverges", "converges"))
_PERIODIC_INDICES = frozenset("knmlKN")


def compare_expressions(gold: Node, answer: Node, context: Context) -> Finding:
    if gold == answer:
        return equal("they are written alike")
    if type(gold) is type(answer) is Number and gold.value == answer.value:
        return equal("their values are the same by exact arithmetic")
    if type(gold) is type(answer) is Number and gold.places is answer.places is None and not context.tolerance:
        return different("their values differ by exact arithmetic")
    if INFINITY in (unsigned(gold), unsigned(answer)):
        return different("only one of them is that infinity")
    finding = _values(gold, answer, context)
    if finding.status == "different" and not context.exact and nearly_by_inner_decimals(gold, answer, context):
        return unresolved("they agree only if a decimal inside one of them is a rounding")
    return finding


def _values(gold: Node, answer: Node, context: Context) -> Finding:
    gold_names, answer_names = variables(gold), variables(answer)
    if not gold_names and not answer_names:
        return _constants(gold, answer, context)
    if (finding := _antiderivatives(gold, answer, context)) is not None:
        return finding
    finding = same_value(gold, answer, context)
    if finding or gold_names == answer_names:
        return finding
    if unknown := [name for name in answer_names - gold_names if _is_unknown_command(name)]:
        return unresolved(f"the command \\{min(unknown)} is not known")
    for other_gold, other_answer in _respelled(gold, answer, gold_names, answer_names, context):
        if other := same_value(other_gold, other_answer, context):
            return other
    named = frozenset(gold_names ^ answer_names)
    if named <= _NAMED_CONSTANTS and not any(map(context.question.has_variable, named)):
        return same_value(gold, answer, context, named) or finding
    return finding


def _is_unknown_command(name: str) -> bool:
    return len(name) > 3 and name.isalpha() and name not in NAMES and name not in _OTHER_NAMES


def _constants(gold: Node, answer: Node, context: Context) -> Finding:
    finding = same_value(gold, answer, context)
    if finding.status != "different" or context.exact:
        return finding
    try:
        near = within_tolerance(gold, answer, context)
        if not near and (rounded := rounded_match(gold, answer, context)) is not None:
            return rounded if rounded or near is None else near
    except (Undecidable, Undefined):
        return finding
    return finding if near is None else near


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
        applied = [{part.name for part in walk(side) if type(part) is Apply} for side in (gold, answer)]
        if unknown := [
            name for name in applied[0] ^ applied[1] if len(name) > 2 and name.isalpha() and name not in GREEK.values()
        ]:
            return unresolved(f"the function {min(unknown)} is not known")
        return different(f"their values differ by {found.how}")
    bars = _has_bars(gold), _has_bars(answer)
    if found.result == "same":
        if bars[0] != bars[1] and variables(gold, answer) in ({"z"}, {"w"}, {"z", "w"}):
            return unresolved("they agree for real values, but the variables may be complex")
        return equal(f"their values are the same by {found.how}")
    if context.question.says(r"positive|non-?negative|(?:>|\\ge[a-z]*|≥)\s*0(?![.0-9])"):
        return equal("their values are the same for the positive values that the question speaks of")
    if found.result == "same where both are real":
        if bars[0] and not bars[1]:
            return unresolved("they agree where both are real, but the answer lacks the gold's absolute value")
        return equal(f"their values are the same wherever both are real, by {found.how}")
    if any(bars) or len(variables(gold, answer)) == 1:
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
    symbolic = any(
        isinstance(part, Integral | Derivative) or (isinstance(part, Series) and part.upper == INFINITY)
        for part in parts
    )
    if not symbolic or len(parts) > 500 or not context.sympy_calls_left[0]:
        return unresolved(trouble)
    context.sympy_calls_left[0] -= 1
    if not variables(gold, answer) and (finding := _by_quadrature(gold, answer)) is not None:
        return finding
    from mathgate.maths.symbolic import same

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


def _without_constant(node: Node, letters: str) -> Node | None:
    """The sum without its constant of integration, if it has one."""
    if isinstance(node, Add):
        for index, term in enumerate(node.terms):
            constant = unsigned(term)
            if isinstance(constant, Symbol) and constant.name.removesuffix("_1") in tuple(letters):
                rest = Add(node.terms[:index] + node.terms[index + 1 :])
                names = variables(rest)
                # In A + B + C or ax^2 + bx + c, the letter is one of a family.
                if names and not names & {constant.name, chr(ord(constant.name[0]) - 1), "C_2", "c_2"}:
                    return rest
    return None


def _antiderivatives(gold: Node, answer: Node, context: Context) -> Finding | None:
    question = context.question
    marked = _without_constant(gold, "C") is not None and not question.has_variable("C")
    marked = marked and (not question or question.says("integra|∫") or _without_constant(answer, "CcKk") is not None)
    both = not question and all(_without_constant(side, "Cc") for side in (gold, answer))
    any_will_do = question.wants_antiderivative and not question.says(
        r"\(\W?\w{1,3}\)\s?=\s?-?[0-9]+(?![\w^/])|through"
    )
    if not (marked or both or any_will_do):
        return None
    left, right = (_without_constant(side, "CcKk") or side for side in (gold, answer))
    names = variables(left)
    if not names:
        return None
    variable = next((name for name in ("x", "t", "u", "theta", "y", "z") if name in names), min(names))
    difference = Add((left, Neg(right)))
    finding = same_value(difference, substitute(difference, {variable: Symbol(variable + "*")}), context)
    if finding and _has_logarithm_without_bars(left, right):
        return unresolved("they differ by a constant where both are real, but the answer lacks the absolute value")
    if finding.status == "equal":
        return equal("they differ by a constant, as antiderivatives may")
    if finding.status == "different" and same_value(_steps(left, variable), _steps(right, variable), context):
        return equal("they differ by a constant on each interval, as antiderivatives may")
    return finding if finding.status == "unresolved" else different("they differ by more than a constant")


def _has_logarithm_without_bars(gold: Node, answer: Node) -> bool:
    """Whether the answer takes the logarithm of something that the gold puts between bars."""
    barred = {part.args for part in walk(gold) if type(part) is Call and part.name == "abs"}
    return any(type(part) is Call and part.name in ("ln", "log") and part.args in barred for part in walk(answer))


def _steps(node: Node, variable: str) -> Node:
    """The change over a step so short that it crosses no jump."""
    moved = Add((Symbol(variable), Number(identity.sample(variable, 0) / 10**6)))
    return Add((substitute(node, {variable: moved}), Neg(node)))


def _respelled(
    gold: Node, answer: Node, gold_names: set[str], answer_names: set[str], context: Context
) -> Iterator[tuple[Node, Node]]:
    """The pair with letters changed that may mean the same: I for i, k for n in k*pi, A and B for c_1 and c_2."""
    ours, theirs = sorted(gold_names - answer_names), sorted(answer_names - gold_names)
    spellings: dict[str, Node] = {
        name: Symbol(_OTHER_SPELLINGS[name])
        for name in ours + theirs
        if name in _OTHER_SPELLINGS and not context.question.has_variable(name)
    }
    if spellings and (len(ours + theirs) > 1 or Symbol(next(iter(spellings))) not in (gold, answer)):
        yield substitute(gold, spellings), substitute(answer, spellings)
    if len(ours) != len(theirs) or len(ours) > 3 or any(map(context.question.has_variable, ours + theirs)):
        return
    periodic = len(ours) == 1 and {*ours, *theirs} <= _PERIODIC_INDICES and bool({"pi", "°"} & symbols(gold))
    arbitrary = (
        bool(gold_names & answer_names & {"x", "t"})
        and all(map(_ARBITRARY.fullmatch, ours + theirs))
        and any(name[0] in "cC" for name in ours + theirs)
    )
    if periodic or arbitrary:
        for order in permutations(ours):
            yield gold, substitute(answer, {old: Symbol(new) for old, new in zip(theirs, order, strict=True)})

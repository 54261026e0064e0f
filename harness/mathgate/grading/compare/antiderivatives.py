"""Expressions that may differ by a constant of integration."""

from mathgate.grading.compare.same_value import same_value
from mathgate.grading.question import Question
from mathgate.grading.text.rules import anywhere
from mathgate.grading.verdict import Context, Finding, different, equal, unresolved
from mathgate.maths.tree import (
    Add,
    Call,
    Node,
    Number,
    Symbol,
    minus,
    substitute,
    unsigned,
    walk,
)
from mathgate.maths.values import identity
from mathgate.maths.values.identity import variables

_INTEGRAL = anywhere("a question about an integral", "integra|∫", yes="integrate x", no="the integer x")
_FIXED_VALUE = anywhere(
    "a condition that fixes the constant",
    r"\(\W?\w{1,3}\)\s?=\s?-?[0-9]+(?![\w^/])|through",
    yes="f(0) = 1",
    no="f(x) = 2x",
)
_USUAL_VARIABLES = ("x", "t", "u", "theta", "y", "z")


def compare_antiderivatives(gold: Node, answer: Node, context: Context) -> Finding | None:
    """None unless the question, or a "+ C", shows that a constant does not matter."""
    if not _constant_is_free(gold, answer, context.question):
        return None
    left, right = (_without_constant(side, "CcKk") or side for side in (gold, answer))
    names = variables(left)
    if not names:
        return None
    variable = next((name for name in _USUAL_VARIABLES if name in names), min(names))
    return _up_to_a_constant(left, right, variable, context)


def _constant_is_free(gold: Node, answer: Node, question: Question) -> bool:
    if not question:
        return bool(_without_constant(gold, "C") or (_without_constant(gold, "c") and _without_constant(answer, "Cc")))
    is_marked = _without_constant(gold, "C") and not question.has_variable("C")
    if is_marked and (question.says(_INTEGRAL) or _without_constant(answer, "CcKk")):
        return True
    return question.wants_antiderivative and not question.says(_FIXED_VALUE)


def _up_to_a_constant(left: Node, right: Node, variable: str, context: Context) -> Finding:
    difference = minus(left, right)
    finding = same_value(difference, substitute(difference, {variable: Symbol(variable + "*")}), context)
    if finding.status == "unresolved":
        return finding
    if finding and _has_logarithm_without_bars(left, right):
        return unresolved("they differ by a constant where both are real, but the answer lacks the absolute value")
    if finding:
        return equal("they differ by a constant, as antiderivatives may")
    if same_value(_steps(left, variable), _steps(right, variable), context):
        return equal("they differ by a constant on each interval, as antiderivatives may")
    return different("they differ by more than a constant")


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


def _has_logarithm_without_bars(gold: Node, answer: Node) -> bool:
    """Whether the answer takes the logarithm of something that the gold puts between bars."""
    barred = {part.args for part in walk(gold) if type(part) is Call and part.name == "abs"}
    return any(type(part) is Call and part.name in ("ln", "log") and part.args in barred for part in walk(answer))


def _steps(node: Node, variable: str) -> Node:
    """The change over a step so short that it crosses no jump."""
    moved = Add((Symbol(variable), Number(identity.sample(variable, 0) / 10**6)))
    return minus(substitute(node, {variable: moved}), node)

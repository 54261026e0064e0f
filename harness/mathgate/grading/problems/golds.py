"""Puts a gold into its own problem, to find the wrong ones."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from mathgate.grading.problems.antiderivatives import are_antiderivatives
from mathgate.grading.problems.check import read_check
from mathgate.grading.problems.checking import algebraic, checked, guarded
from mathgate.grading.problems.curves import WrongKind, read_families
from mathgate.grading.problems.differential import Substitution, whole_family
from mathgate.grading.problems.posed import DELIMITED, posed_conditions, posed_equations, posed_integral
from mathgate.grading.problems.solving import ASKS_TO_SOLVE
from mathgate.grading.problems.statements import solutions, statement
from mathgate.grading.question import Question
from mathgate.grading.read.gold import read_gold
from mathgate.grading.text.rules import anywhere, whole
from mathgate.grading.verdict import Context, Finding
from mathgate.maths.precision import Budget
from mathgate.maths.tree import Node, Number, walk
from mathgate.maths.values.identity import variables

_THOUSANDS = anywhere("one number or two", r"[0-9],[0-9]{3}\b", yes="125,343", no="12,34")
_ASKS_FOR_SOLUTIONS = anywhere(
    "a request for a set of solutions",
    r"(?:find|give) (?:a|two|the) [a-z ]{0,40}(?:solutions|general solution)",
    yes="find a fundamental set of solutions",
    no="find the wronskian of a set $s$ of solutions",
)
_ASKS_FOR_ANTIDERIVATIVE = whole(
    "a request for an antiderivative and no more",
    r"(?:find|evaluate|compute|calculate|determine)(?: (?:the|an) (?:indefinite )?(?:antiderivative|integral))?"
    r"(?: of(?: the function)?)?:? #\W*",
    yes="find the antiderivative: #",
    no="differentiate #",
)
_ASKS_FOR_ROOTS = whole(
    "a request to solve and no more",
    r"solve(?: the| this)?(?: following| given)?(?: [a-z]+)?(?: equations?| inequality| system(?: of equations)?)?"
    r"(?: (?:by|using) [a-z ]+)?:? #(?:,?(?: and)? #)*\W*",
    yes="solve the equation: #",
    no="solve # and give the sum of the roots.",
)


def failure_of_gold(gold: str, question_text: str, check: Mapping[str, Any] | None) -> str | None:
    """Why the gold is no solution. None if it is one, or if the problem or the gold is not understood."""
    question = Question(question_text)
    found = read_gold(gold, question)
    if check:
        finding = checked(read_check(check), found.text, Context(question))
        return finding.why if finding.status == "different" else None
    if found.tree is None or found.choice or _has_decimal(found.tree) or _THOUSANDS.find(found.text):
        return None
    findings = (guarded(partial(_if_understood, way, found.text, question)) for way in _WAYS)
    return next((one.why for one in findings if one is not None and one.status == "different"), None)


def _has_decimal(tree: Node) -> bool:
    """It may be a rounding."""
    return any(isinstance(part, Number) and part.places is not None for part in walk(tree))


_Way = Callable[[Node, Question, Budget], Finding | None]


def _if_understood(way: _Way, gold: str, question: Question, budget: Budget) -> Finding | None:
    try:
        return way(statement(gold), question, budget)
    except WrongKind:
        return None  # more likely our misreading of the question than a wrong gold


def _wording(question: Question) -> str:
    return " ".join(DELIMITED.replace(question.lowered, "#").split())


def _in_differential_equation(gold: Node, question: Question, budget: Budget) -> Finding | None:
    is_asked = question.says(ASKS_TO_SOLVE) or question.says(_ASKS_FOR_SOLUTIONS)
    if not is_asked or not (equations := posed_equations(question.text)):
        return None
    substitution = Substitution(equations, budget)
    needed = equations.constants_needed if "general solution" in question.lowered else 0
    return whole_family(substitution, read_families(solutions(gold), substitution.setting), needed)


def _as_antiderivative(gold: Node, question: Question, budget: Budget) -> Finding | None:
    integral = posed_integral(question.text) if _ASKS_FOR_ANTIDERIVATIVE.find(_wording(question)) else None
    return are_antiderivatives(solutions(gold), integral, False, Context(question), budget) if integral else None


def _in_algebraic_equation(gold: Node, question: Question, budget: Budget) -> Finding | None:
    if not _ASKS_FOR_ROOTS.find(_wording(question)) or posed_equations(question.text):
        return None
    conditions = posed_conditions(question.text)
    if not conditions or len(variables(*conditions)) > len(conditions):
        return None
    return algebraic(conditions, gold, False, Context(question), budget)


_WAYS: tuple[_Way, ...] = (_in_differential_equation, _as_antiderivative, _in_algebraic_equation)

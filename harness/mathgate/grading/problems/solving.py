"""Another solution of a differential equation than the gold's, or the same family in other constants."""

from functools import lru_cache

from mathgate.grading.problems.curves import Setting, WrongKind, read_families, stem
from mathgate.grading.problems.differential import Substitution, whole_family
from mathgate.grading.problems.equations import USUAL_VARIABLES, Equations
from mathgate.grading.problems.families import has_curve, same_families
from mathgate.grading.problems.posed import posed_equations
from mathgate.grading.question import Question
from mathgate.grading.read.labels import as_assignment
from mathgate.grading.text.rules import anywhere, whole
from mathgate.grading.verdict import Finding, different, unresolved
from mathgate.maths.calculus.curves import Family
from mathgate.maths.precision import Budget, Unevaluable
from mathgate.maths.tree import Node, Relation
from mathgate.maths.values.arrays import Mismatch, cells, with_vectors, worked_out
from mathgate.maths.values.exact import Undecidable
from mathgate.maths.values.identity import variables

_WORK_ON_GOLD = 600_000

ASKS_TO_SOLVE = anywhere(
    "a request to solve an equation",
    r"^\W*solve|\bsolve the|(?:find|give|determine|obtain|what is) (?:the|a|all) (?:\w+ )?solutions?\b",
    yes="find the general solution",
    no="find the wronskian of two solutions",
)
_ABOUT_FAMILIES = anywhere(
    "a question whose answer has arbitrary constants",
    r"differential equation|general solution|\bode\b|trajectories|all (?:solutions|curves)|通解",
    yes="the orthogonal trajectories",
    no="the area",
)
_NAMES_ITS_CONSTANTS = anywhere(
    "a question that may name the arbitrary constants itself",
    r"arbitrary|of integration|trajectories|\buse \W{0,2}[ck]",
    yes="use c for the constant",
    no="a damping constant c",
)
_ANY_SOLUTION = anywhere(
    "a request for any one solution",
    r"\b(?:a|one|another) (?:particular|second|nontrivial|non-?zero|solution)\b|independent|y_\{?[12]",
    yes="find a particular solution",
    no="find the particular solution",
)
_PARTICULAR = whole(
    "a request for a particular solution and no more",
    r"(?s)\W*(?:use [a-z ]+ to )?(?:find|give|determine) a particular solution"
    r"(?: (?:of|to|for))?(?: the)?(?: given)?(?: differential)?(?: equation| system)?\W*\$[^$]+\$+\W*",
    yes="find a particular solution of $y'=y+1$.",
    no="find a particular solution of $y'=y$ that is bounded.",
)
_EXPLICIT = anywhere("a request for an explicit solution", r"explicit", yes="solve explicitly", no="implicitly")
_ARBITRARY = whole("a letter for an arbitrary constant", r"[cCkK](?:_\w)?|[ABD]|a_[01]", yes="c_1", no="x")
_NUMBERED = whole("a numbered constant", r"[cC]_[0-9]", yes="c_1", no="c")


def as_solutions(gold: list[Node], answer: list[Node], question: Question, budget: Budget) -> Finding | None:
    """None when the gold is not a solution that could have been given otherwise."""
    equations = posed_equations(question.text)
    if equations is None:
        return _as_families(gold, answer, question, budget)
    substitution = _substitution(tuple(gold), equations, question, budget)
    if ours := _gold_solutions(tuple(gold), question):
        return _by_equation(substitution, ours, read_families(answer, substitution.setting), question)
    theirs = _if_solutions(answer, substitution) if question.says(ASKS_TO_SOLVE) else None
    if theirs and substitution.freedom(theirs) >= equations.constants_needed:
        return unresolved("it solves the question's equation, and the gold was not found to")
    return _as_families(gold, answer, question, budget)


def _substitution(gold: tuple[Node, ...], equations: Equations, question: Question, budget: Budget) -> Substitution:
    given = {name for name in variables(*gold) if _is_given(name, question)}
    return Substitution(equations, budget, frozenset(given - {*equations.orders, *USUAL_VARIABLES}))


@lru_cache(maxsize=64)
def _gold_solutions(gold: tuple[Node, ...], question: Question) -> list[Family] | None:
    """It has a budget of its own, so that a verdict does not depend on whether this was known."""
    equations = posed_equations(question.text)
    assert equations is not None
    return _if_solutions(list(gold), _substitution(gold, equations, question, Budget(_WORK_ON_GOLD)))


def _is_given(name: str, question: Question) -> bool:
    """Whether the letter is a quantity of the question, as a damping constant c is."""
    equations = posed_equations(question.text)
    if equations and name in equations.letters:
        return True
    is_mentioned = question.mentions(name) if "_" in name else question.has_variable(name)
    return is_mentioned and not (name[0] in "cCkK" and question.says(_NAMES_ITS_CONSTANTS))


def _if_solutions(items: list[Node], substitution: Substitution) -> list[Family] | None:
    try:
        families = read_families(items, substitution.setting)
        return families if substitution.solves(families) else None
    except (WrongKind, Mismatch, Undecidable, Unevaluable):
        return None


def _by_equation(
    substitution: Substitution, ours: list[Family], theirs: list[Family], question: Question
) -> Finding | None:
    """The gold solves the question's equation, so the answer must."""
    needed = substitution.freedom(ours)
    finding = whole_family(substitution, theirs, needed)
    if not finding:
        return finding
    if question.says(_EXPLICIT) and any(family.implicit_in for family in theirs):
        return unresolved(f"{finding.why}, but implicitly, and the question may want it explicit")
    if needed < substitution.equations.constants_needed:
        return _one_of_many(substitution, ours, theirs, finding, question)
    if substitution.lacks_a_branch(theirs) and not substitution.lacks_a_branch(ours):
        return different("it lacks the solutions that have the other sign of its root")
    singular = [family for family in ours if not family.constants] if needed or len(ours) > 1 else []
    return _with_singular(singular, theirs, finding, substitution.setting, substitution.budget)


def _one_of_many(
    substitution: Substitution, ours: list[Family], theirs: list[Family], finding: Finding, question: Question
) -> Finding | None:
    """The equation has more solutions than the gold, and only the question's words can say which are wanted."""
    if any(family.constants for family in ours):
        return same_families(ours, theirs, substitution.setting, substitution.budget)
    if substitution.freedom(theirs):
        is_general_asked = question.says(_ABOUT_FAMILIES) and "general" in question.lowered
        return unresolved(f"{finding.why}, and has constants that the gold lacks") if is_general_asked else None
    if question.says(_PARTICULAR) and len(ours) == len(theirs) == 1:
        return finding
    return unresolved(f"{finding.why}, and may be another right answer") if question.says(_ANY_SOLUTION) else None


def _with_singular(
    singular: list[Family], theirs: list[Family], finding: Finding, setting: Setting, budget: Budget
) -> Finding:
    if all(len(one.formulas) == 1 and has_curve(theirs, one, setting, budget) for one in singular):
        return finding
    return unresolved(f"{finding.why}, but the gold lists a further solution that was not found in it")


def _as_families(gold: list[Node], answer: list[Node], question: Question, budget: Budget) -> Finding | None:
    setting = _setting(gold, question)
    if setting is None:
        return None
    ours, theirs = read_families(gold, setting), read_families(answer, setting)
    finding = same_families(ours, theirs, setting, budget)
    for one, other in ((ours, theirs), (theirs, ours)):
        singular = [family for family in one if not family.constants]
        if finding and not _with_singular(singular, other, finding, setting, budget):
            return unresolved(f"{finding.why}, but only one of them lists a further solution")
    return finding


def _setting(gold: list[Node], question: Question) -> Setting | None:
    """What the gold's letters stand for, if some are arbitrary constants."""
    names = variables(*gold)
    is_about_families = question.says(_ABOUT_FAMILIES) or posed_equations(question.text) is not None
    if question and not is_about_families:
        return None
    rule = _ARBITRARY if is_about_families else _NUMBERED
    constants = {name for name in filter(rule.find, names) if not _is_given(name, question)}
    labels, unknowns = _unknowns(gold)
    variable = next((name for name in USUAL_VARIABLES if name in names - {*labels}), None)
    if not constants or not variable:
        return None
    return Setting(unknowns, variable, frozenset(names - constants - {variable, *labels}))


def _unknowns(gold: list[Node]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names that the gold solves for, and the same with a vector's components in place of it."""
    labels = (stem(named.label) for named in map(as_assignment, gold) if named)
    names = tuple(dict.fromkeys(filter(None, labels))) or ("y",)
    size = len(cells(worked_out(with_vectors(gold[0].operands[-1] if isinstance(gold[0], Relation) else gold[0]))))
    return names, tuple(f"{names[0]}_{k + 1}" for k in range(size)) if size > 1 else names

"""Puts an answer into the problem that a `check` states."""

from collections.abc import Callable

from mathgate.grading.compare.realsets import NotASet, is_set_like
from mathgate.grading.compare.shapes import tidy
from mathgate.grading.problems.algebraic import is_about_integers, satisfies
from mathgate.grading.problems.antiderivatives import are_antiderivatives
from mathgate.grading.problems.bases import spans_alike
from mathgate.grading.problems.candidates import Candidate, candidates
from mathgate.grading.problems.check import Check
from mathgate.grading.problems.completeness import are_all
from mathgate.grading.problems.curves import WrongKind, read_families
from mathgate.grading.problems.differential import Substitution, whole_family
from mathgate.grading.problems.domains import as_declared, declared, restricts
from mathgate.grading.problems.equations import Equations
from mathgate.grading.problems.statements import solutions, statement
from mathgate.grading.problems.stretches import is_solution_set
from mathgate.grading.read.labels import unlabelled
from mathgate.grading.text.rules import anywhere
from mathgate.grading.verdict import Context, Finding, different, equal, every, unresolved
from mathgate.maths.precision import Budget, Unevaluable
from mathgate.maths.syntax.parser import ParseError
from mathgate.maths.tree import (
    Bracketed,
    Call,
    Node,
    Pow,
    Relation,
    Symbol,
    children,
    integer,
    map_children,
    minus,
    walk,
)
from mathgate.maths.values.arrays import TRANSPOSE, Mismatch, is_array
from mathgate.maths.values.exact import Undecidable, Undefined
from mathgate.maths.values.identity import variables

_THOUSANDS = anywhere("a comma that may part two numbers", r"(?<=[0-9]),(?=[0-9])", yes="125,343", no="125, 343")
_WORK = 1_200_000
_NOT_UNKNOWNS = {"I", "mathbbZ", "mathbbN", "mathbbR", "mathbbZ_+", "mathbbN_+"}


def guarded(attempt: Callable[[Budget], Finding | None]) -> Finding | None:
    """What the attempt finds, within a budget of its own. Any trouble becomes a finding."""
    try:
        return attempt(Budget(_WORK))
    except WrongKind as fault:
        return different(str(fault))
    except ParseError as error:
        return unresolved(f"it could not be read ({error})")
    except (Undecidable, Unevaluable) as limit:
        return unresolved(str(limit))
    except (Mismatch, NotASet, Undefined, RecursionError):
        return unresolved("it could not be put into the problem")


def checked(check: Check, text: str, context: Context) -> Finding:
    finding = guarded(lambda budget: _in_its_range(check, text, context, budget))
    assert finding is not None
    is_list = not finding and _THOUSANDS.find(text)
    return (checked(check, _THOUSANDS.replace(text, ", "), context) or finding) if is_list else finding


def _in_its_range(check: Check, text: str, context: Context, budget: Budget) -> Finding:
    answer, is_about_whole_numbers = statement(text), is_about_integers(check.conditions)
    domains = {letter: domain for letter, domain in declared(text).items() if letter not in check.letters}
    if is_about_whole_numbers and "real" in domains.values():
        return different("it lets a letter be any real number, so not all its values are whole")
    finding = _checked(check, as_declared(answer, domains) if check.conditions else answer, context, budget)
    may_be_whole = is_about_whole_numbers or len(variables(*check.conditions)) == 1
    if finding and (check.general or check.span) and restricts(text, answer, check.letters, may_be_whole):
        return unresolved("it would be right, but it restricts a letter that should be free")
    return finding


def _checked(check: Check, answer: Node, context: Context, budget: Budget) -> Finding:
    if check.integral:
        return are_antiderivatives(solutions(answer), check.integral, check.general, context, budget)
    if check.span:
        return spans_alike(list(check.span), solutions(answer), check.general, context, budget)
    if check.equations:
        return _differential(check.equations, answer, check.general, budget)
    return algebraic(check.conditions, answer, check.general, context, budget)


def _differential(equations: Equations, answer: Node, general: bool, budget: Budget) -> Finding:
    substitution = Substitution(equations, budget)
    families = read_families(solutions(answer), substitution.setting)
    finding = whole_family(substitution, families, equations.constants_needed if general else 0)
    if finding and general and substitution.lacks_a_branch(families):
        return different("it lacks the solutions that have the other sign of its root")
    return finding


def algebraic(conditions: tuple[Node, ...], answer: Node, general: bool, context: Context, budget: Budget) -> Finding:
    finding, others = _algebraic(conditions, answer, general, context, budget), tuple(map(_positive_arccot, conditions))
    return finding if finding or others == conditions else _algebraic(others, answer, general, context, budget)


def _positive_arccot(node: Node) -> Node:
    """Many books give it the range from 0 to pi."""
    node = map_children(node, _positive_arccot)
    is_arccot = isinstance(node, Call) and node.name == "acot"
    return minus(Call("acos", (integer(0),)), Call("atan", tuple(children(node)))) if is_arccot else node


def _algebraic(conditions: tuple[Node, ...], answer: Node, general: bool, context: Context, budget: Budget) -> Finding:
    names = _unknowns(conditions)
    if len(names) == 1 and _is_a_set(tidy(answer), conditions):
        return is_solution_set(conditions, tidy(answer), min(names), general, context, budget)
    given = candidates(answer, names, context)
    if not given:
        return _no_solution(conditions, general, context, budget)
    if any(map(_is_circular, given)):
        return different("it leaves the equation unsolved")
    finding = every((satisfies(conditions, one, context) for one in given), "it satisfies the problem")
    return are_all(conditions, given, context, budget) if finding and general else finding


def _unknowns(conditions: tuple[Node, ...]) -> set[str]:
    exponents = {part.exponent for one in conditions for part in walk(one) if type(part) is Pow}
    return variables(*conditions) - _NOT_UNKNOWNS - variables(*exponents.intersection(TRANSPOSE))


def _no_solution(conditions: tuple[Node, ...], general: bool, context: Context, budget: Budget) -> Finding:
    finding = are_all(conditions, [], context, budget)
    if finding and (not general or any(map(str.isupper, variables(*conditions)))):
        return unresolved("no real number satisfies the problem, but a complex one or a matrix may be wanted")
    return equal("the problem has no solution") if finding else finding


def _is_circular(candidate: Candidate) -> bool:
    """As x = (x^2 + 6)/5 is. A free unknown may stand for itself."""
    solved = {label.name for label, value in candidate.items() if isinstance(label, Symbol) and label != value}
    return not solved.isdisjoint(variables(*candidate.values()))


def _is_a_set(answer: Node, conditions: tuple[Node, ...]) -> bool:
    """With one unknown, (1, 2) is an interval, unless the problem is about vectors."""
    value = unlabelled(answer)
    is_pair = isinstance(value, Bracketed) and value.brackets in ("()", "[]") and len(value.items) == 2
    parts = [part for one in conditions for part in walk(one)]
    is_inequality = any(isinstance(part, Relation) and part.operators[0][0] in "<>" for part in parts)
    return is_set_like(answer) or (is_pair and is_inequality and not any(map(is_array, parts)))

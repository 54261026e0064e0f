"""Works out what a question asks. Each task names all the cues that it allows, so none is ever ignored."""

from collections.abc import Sequence
from math import ceil, floor

from mathgate.grading.audit import algebra
from mathgate.grading.audit.algebra import is_equation
from mathgate.grading.audit.answers import Expected
from mathgate.grading.audit.expressions import about_expressions
from mathgate.grading.audit.functions import FUNCTION_CUES, about_function, on_graph
from mathgate.grading.audit.givens import (
    fixes_letter,
    of_named_roots,
    with_double_root,
    with_given_pair,
    with_given_root,
)
from mathgate.grading.audit.roots import CHOICES, SOLVING, about_roots
from mathgate.grading.audit.values import value_of
from mathgate.grading.audit.wording import Question, Unchecked
from mathgate.maths.syntax.parser import parse
from mathgate.maths.tree import Apply, Node, Relation, Symbol

_ORDERINGS = {"<", "<=", ">", ">="}
_OPPOSITES = ({"larger", "smaller"}, {"positive", "negative"})
_REPEATABLE = {*SOLVING, "named", "simplify", "length", "natural", "integer", "positive", "factor"}
_PAIRED = {
    "slope",
    "x_intercept",
    "y_intercept",
    "vertex",
    "axis",
    "maximum",
    "minimum",
    "sum",
    "product",
    "gcd",
    "lcm",
}
_WIDEST_COUNT = 1000


def worked_out(question: Question) -> Expected:
    if "named" in question.cues and "roots" not in question.cues:
        question = question.without("named")  # "let f(x) = ..."
    if _asks_several_things(question):
        raise Unchecked("it asks for several things")
    asked = [part for part in question.parts if isinstance(part, str) and part in _PAIRED]
    expected = _each(question, asked) if len(asked) > 1 and question.asks_for_each(asked) else _one_task(question)
    if expected is None:
        raise Unchecked("it does not ask for one of the things that the audit can work out")
    return expected


def _asks_several_things(question: Question) -> bool:
    cues = question.cues
    return any(question.parts.count(cue) > 1 for cue in cues - _REPEATABLE) or any(pair <= cues for pair in _OPPOSITES)


def _each(question: Question, asked: list[str]) -> Expected:
    parts = {cue: worked_out(question.without(*set(asked) - {cue})) for cue in asked}
    return Expected(" and ".join(part.task for part in parts.values()), [], parts=parts)


def _one_task(question: Question) -> Expected | None:
    relations = [node for node in question.formulas if isinstance(node, Relation)]
    others = [node for node in dict.fromkeys(question.formulas) if node not in relations]
    equations = list(filter(is_equation, relations))
    if equations != relations:
        return _with_inequalities(question, equations, relations, others)
    if question.cues & FUNCTION_CUES:
        return about_function(question, equations, others)
    if question.cues - {"simplify"} == {"through"}:
        return on_graph(equations, others)
    return _about_equations(question, equations, others) if equations else about_expressions(question, others)


def _with_inequalities(
    question: Question, equations: list[Relation], relations: list[Relation], others: list[Node]
) -> Expected | None:
    inequalities = [one for one in relations if one not in equations]
    if len(equations) > 1 or any(set(one.operators) - _ORDERINGS for one in inequalities):
        return None
    if equations:
        return _with_proviso(question, equations[0], inequalities, others)
    return _about_inequalities(question.cues - SOLVING, inequalities, others)


def _about_inequalities(cues: set[str], inequalities: list[Relation], others: list[Node]) -> Expected | None:
    names = algebra.unknowns(*inequalities)
    if len(names) != 1 or others not in ([], [Symbol(names[0])]):
        return None
    region = algebra.Region(inequalities, names[0])
    if not cues:
        return Expected("the solution of the inequality", [str(region)])
    low, high = floor(region.edges[0]) - 1, max(ceil(region.edges[-1]), 0) + 1
    domain = cues & {"natural", "integer"}
    if len(domain) != 1 or high - low > _WIDEST_COUNT:
        return None
    first = 1 if "natural" in domain else low
    members = list(filter(region.__contains__, range(first, high + 1)))
    has_least = "natural" in domain or low not in region
    return _of_members(cues - domain, members, has_least, high not in region) if members else None


def _of_members(asked: set[str], members: list[int], has_least: bool, has_greatest: bool) -> Expected | None:
    if asked in ({"larger"}, {"maximum"}) and has_greatest:
        return Expected("the largest whole solution", [str(members[-1])])
    if asked in ({"smaller"}, {"minimum"}) and has_least:
        return Expected("the smallest whole solution", [str(members[0])])
    figures = {"count": len(members), "sum": sum(members), "list": ", ".join(map(str, members))}
    cue = "+".join(asked) or "list"
    if has_least and has_greatest and cue in figures:
        return Expected(f"the {cue} of the whole solutions", [str(figures[cue])])
    return None


def _about_equations(question: Question, equations: list[Relation], others: list[Node]) -> Expected | None:
    cues, names = question.cues, algebra.unknowns(*equations)
    if "given_root" in cues:
        return with_given_root(question) if len(equations) < 3 and "y" not in names else with_given_pair(question)
    if "has_double_root" in cues:
        return _double_root(cues, equations, others)
    if _asks_for_zeros(cues, equations, others):
        return _zeros(question, equations[0])
    if _names_roots(cues) and (len(equations) > 1 or "y" in names):
        return with_given_pair(question)
    return _to_evaluate_or_solve(question, equations, others, names)


def _names_roots(cues: set[str]) -> bool:
    return "named" in cues and cues <= {"named", "roots", "simplify"}


def _double_root(cues: set[str], equations: list[Relation], others: list[Node]) -> Expected | None:
    if not cues <= {"has_double_root", "simplify", "positive", "negative"}:
        return None
    letter, kept = with_double_root(equations, others)
    for cue in cues & {"positive", "negative"}:
        kept = CHOICES[cue](kept)
    return Expected(f"the value of {letter}", [", ".join(root.text for root in kept)]) if kept else None


def _asks_for_zeros(cues: set[str], equations: list[Relation], others: list[Node]) -> bool:
    return len(equations) == 1 and "roots" in cues and not others and isinstance(equations[0].operands[0], Apply)


def _zeros(question: Question, definition: Relation) -> Expected | None:
    match definition.operands:
        case (Apply(_, (Symbol("x"),)), body) if algebra.unknowns(body) in ([], ["x"]):
            return about_roots(question, Relation(("=",), (body, parse("0"))), "x")
    return None


def _to_evaluate_or_solve(
    question: Question, equations: list[Relation], others: list[Node], names: list[str]
) -> Expected | None:
    cues = question.cues
    if _asks_for_output(cues, equations, others):
        return value_of(others[0] if others else _output(equations), equations)
    if len(equations) == len(names) == len(equations[0].operators) == 1:
        if others in ([], [Symbol(names[0])]):
            return about_roots(question, equations[0], names[0])
        if _names_roots(cues):
            return of_named_roots(equations[0], names[0], others, [])
    if _asks_for_system(cues, equations, others, names):
        return _system(equations, names)
    return value_of(others[0], equations) if cues <= {"simplify", "roots"} and len(others) == 1 else None


def _asks_for_output(cues: set[str], equations: list[Relation], others: list[Node]) -> bool:
    """ "y = 3x - 1 at x = 2" asks for y, and is no system to solve."""
    is_at_point = not others and len(equations) == 2 and any(map(fixes_letter, equations))
    return (is_at_point or "output" in cues) and cues <= {"output", "simplify"} and len(others) < 2


def _asks_for_system(cues: set[str], equations: list[Relation], others: list[Node], names: list[str]) -> bool:
    has_two_equations = len(equations) > 1 or len(equations[0].operators) > 1
    return cues <= SOLVING and len(names) > 1 and others in ([], [*map(Symbol, names)]) and has_two_equations


def _system(equations: list[Relation], names: list[str]) -> Expected:
    solution = algebra.linear_solution(equations)
    values = ", ".join(map(str, solution.values()))
    named = ", ".join(f"{name} = {value}" for name, value in solution.items())
    spellings = [named, f"({values})", f"({', '.join(names)}) = ({values})"]
    return Expected("the solution of the system", spellings, doubtful=[values])


def _output(equations: Sequence[Relation]) -> Node:
    """What "the function's value" names: the left side of its definition."""
    definitions = [equation.operands[0] for equation in equations if not fixes_letter(equation)]
    if len(definitions) != 1 or not isinstance(definitions[0], Symbol | Apply):
        raise Unchecked("it does not say which function's value is wanted")
    return definitions[0]


def _with_proviso(
    question: Question, equation: Relation, provisos: list[Relation], others: list[Node]
) -> Expected | None:
    """An equation beside inequalities, which order its named roots or keep only some roots."""
    names = algebra.unknowns(equation)
    if len(names) != 1 or len(equation.operands) != 2:
        return None
    if _names_roots(question.cues):
        return of_named_roots(equation, names[0], others, provisos)
    if algebra.unknowns(*provisos) != names or others not in ([], [Symbol(names[0])]) or question.cues - SOLVING:
        return None
    return _roots_within(algebra.Region(provisos, names[0]), algebra.real_roots(algebra.left_side(equation, names[0])))


def _roots_within(region: algebra.Region, roots: list[algebra.Root]) -> Expected | None:
    kept = [root.text for root in roots if root.exact is not None and root.exact in region]
    if not kept or any(root.exact is None for root in roots):
        return None
    return Expected("the solutions that meet the condition", [", ".join(kept)])

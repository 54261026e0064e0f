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
    cues = question.cues
    relations = [node for node in question.formulas if isinstance(node, Relation)]
    others = list(dict.fromkeys(node for node in question.formulas if not isinstance(node, Relation)))
    expected = None
    if any(question.parts.count(cue) > 1 for cue in cues - _REPEATABLE) or any(pair <= cues for pair in _OPPOSITES):
        raise Unchecked("it asks for several things")
    asked = [part for part in question.parts if isinstance(part, str) and part in _PAIRED]
    equations = list(filter(is_equation, relations))
    if len(asked) > 1 and question.asks_for_each(asked):
        parts = {cue: worked_out(question.without(*set(asked) - {cue})) for cue in asked}
        return Expected(" and ".join(part.task for part in parts.values()), [], parts=parts)
    if cues & FUNCTION_CUES and equations == relations:
        expected = about_function(question, relations, others)
    elif cues - {"simplify"} == {"through"} and equations == relations:
        expected = on_graph(relations, others)
    elif not relations:
        expected = about_expressions(question, others)
    elif len(equations) == 1 < len(relations):
        expected = _with_proviso(question, equations[0], [one for one in relations if one not in equations], others)
    elif all(set(relation.operators) <= _ORDERINGS for relation in relations):
        expected = _about_inequalities(cues, relations, others)
    elif equations == relations:
        expected = _about_equations(question, relations, others)
    if expected is None:
        raise Unchecked("it does not ask for one of the things that the audit can work out")
    return expected


def _about_inequalities(cues: set[str], inequalities: list[Relation], others: list[Node]) -> Expected | None:
    names = algebra.unknowns(*inequalities)
    if len(names) != 1 or others not in ([], [Symbol(names[0])]):
        return None
    region, cues = algebra.Region(inequalities, names[0]), cues - SOLVING
    if not cues:
        return Expected("the solution of the inequality", [str(region)])
    low, high = floor(region.edges[0]) - 1, max(ceil(region.edges[-1]), 0) + 1
    domain, asked = cues & {"natural", "integer"}, cues - {"natural", "integer"}
    if len(domain) != 1 or high - low > _WIDEST_COUNT:
        return None
    members = [n for n in range(1 if "natural" in domain else low, high + 1) if n in region]
    has_least, has_greatest = "natural" in domain or low not in region, high not in region
    if members and asked in ({"larger"}, {"maximum"}) and has_greatest:
        return Expected("the largest whole solution", [str(members[-1])])
    if members and asked in ({"smaller"}, {"minimum"}) and has_least:
        return Expected("the smallest whole solution", [str(members[0])])
    if members and has_least and has_greatest and asked in ({"count"}, {"sum"}, set()):
        figure = len(members) if "count" in asked else sum(members) if asked else ", ".join(map(str, members))
        return Expected(f"the {next(iter(asked), 'list')} of the whole solutions", [str(figure)])
    return None


def _about_equations(question: Question, equations: list[Relation], others: list[Node]) -> Expected | None:
    cues, names = question.cues, algebra.unknowns(*equations)
    if "given_root" in cues:
        return with_given_root(question) if len(equations) < 3 and "y" not in names else with_given_pair(question)
    if "has_double_root" in cues and cues <= {"has_double_root", "simplify", "positive", "negative"}:
        letter, kept = with_double_root(equations, others)
        for cue in cues & {"positive", "negative"}:
            kept = CHOICES[cue](kept)
        return Expected(f"the value of {letter}", [", ".join(root.text for root in kept)]) if kept else None
    if len(equations) == 1 and "roots" in cues and not others and isinstance(equations[0].operands[0], Apply):
        zeros = Relation(equations[0].operators, (*equations[0].operands[1:], parse("0")))
        is_definition = equations[0].operands[0].args == (Symbol("x"),) and names == ["x"] and len(zeros.operands) == 2
        return about_roots(question, zeros, "x") if is_definition else None
    if "named" in cues and cues <= {"named", "roots", "simplify"} and (len(equations) > 1 or "y" in names):
        return with_given_pair(question)
    # "y = 3x - 1 at x = 2" asks for y, and is no system to solve.
    is_at_point = not others and len(equations) == 2 and any(map(fixes_letter, equations))
    if (is_at_point or "output" in cues) and cues <= {"output", "simplify"} and len(others) < 2:
        return value_of(others[0] if others else _output(equations), equations)
    if len(equations) == 1 and len(names) == 1 and len(equations[0].operands) == 2:
        if others in ([], [Symbol(names[0])]):
            return about_roots(question, equations[0], names[0])
        if "named" in cues and cues <= {"named", "roots", "simplify"}:
            return of_named_roots(equations[0], names[0], others, [])
    if (
        cues <= SOLVING
        and len(names) > 1
        and others in ([], [*map(Symbol, names)])
        and len(equations) + len(equations[0].operands) > 3
    ):
        solution = algebra.linear_solution(equations)
        values = ", ".join(map(str, solution.values()))
        named = ", ".join(f"{name} = {value}" for name, value in solution.items())
        spellings = [named, f"({values})", f"({', '.join(names)}) = ({values})"]
        return Expected("the solution of the system", spellings, doubtful=[values])
    if cues <= {"simplify", "roots"} and len(others) == 1:
        return value_of(others[0], equations)
    return None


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
    if len(names) != 1 or len(equation.operands) != 2 or any(set(one.operators) - _ORDERINGS for one in provisos):
        return None
    if "named" in question.cues and question.cues <= {"named", "roots", "simplify"}:
        return of_named_roots(equation, names[0], others, provisos)
    if algebra.unknowns(*provisos) != names or others not in ([], [Symbol(names[0])]) or question.cues - SOLVING:
        return None
    region = algebra.Region(provisos, names[0])
    roots = algebra.real_roots(algebra.left_side(equation, names[0]))
    kept = [root.text for root in roots if root.exact is not None and root.exact in region]
    if not kept or any(root.exact is None for root in roots):
        return None
    return Expected("the solutions that meet the condition", [", ".join(kept)])

"""Blocks that reach the answer without stating the problem: they hold it, or bring in what makes it up."""

import math
from dataclasses import replace
from fractions import Fraction

from mathgate.grading.formalization.statement import Statement
from mathgate.grading.read.formula import read_or_none
from mathgate.grading.steps.dependence import float_of, partials
from mathgate.grading.steps.givens import Given, constants_for, givens_in, numbers_in
from mathgate.grading.steps.values import literal, unknowns
from mathgate.maths.tree import (
    Add,
    Apply,
    Call,
    Derivative,
    Integral,
    Node,
    Number,
    Relation,
    Series,
    Symbol,
    substitute,
    symbols,
    walk,
)

_SMALL = frozenset(map(Fraction, (0, 0.5, 1, 2, 3, 4)))
"""What formulas are made of."""
_MOST_GIVENS = 30


def only_states(statement: Statement, answers: list[str]) -> bool:
    """Whether, with its definitions put in, it is a bare number, or is one of the answers as they are written."""
    formula = _formula(statement)
    if statement.goal != "all" or formula is None:
        return False
    if any(isinstance(node, Integral | Series | Derivative | Apply) or _counts(node) for node in walk(formula)):
        return False
    return bool(literal(formula)) or formula in map(read_or_none, answers)


def _counts(node: Node) -> bool:
    return isinstance(node, Call) and node.name in ("binomial", "factorial")


def _formula(statement: Statement) -> Node | None:
    """None if there is anything to solve."""
    formula = statement.wanted
    for condition in reversed(statement.conditions):
        match condition:
            case Relation(("=",), (Symbol(name), value), None):
                formula = substitute(formula, {name: value}) if sum(1 for _ in walk(formula)) < 200 else formula
    return None if symbols(formula) & symbols(*statement.conditions) - {"pi"} else formula


def coincidence(statement: Statement, question: str, gold: str) -> str | None:
    """Why a block that does give the gold is no statement of the problem, if it is not."""
    statement, givens = _without_asides(statement), givens_in(question)[:_MOST_GIVENS]
    own = {form for given in givens for form in given.forms}
    formula = _formula(statement)
    numbers = _numbers(statement)
    strange = numbers - own - constants_for(question) - {0, 1, 2}
    if any(_is_answer(tree, gold) for tree in [*map(Number, strange), *_wrapped(statement)]):
        return "The block holds the answer itself."
    if any(map(_has_one_term, _nodes(statement))):
        return "The block has a sum or product of one term."
    near = _SMALL.union(*(_neighbours(given, numbers) for given in givens))
    if foreign := sorted(strange - near) or _added(formula, own):
        return f"The block brings in {_shown(foreign[0])}, which the problem does not have."
    return _left_out(
        givens, numbers if statement.rules else _effective(formula, numbers), any(map(_ranges, _nodes(statement)))
    )


def _has_one_term(node: Node) -> bool:
    return isinstance(node, Series) and node.lower == node.upper


def _without_asides(statement: Statement) -> Statement:
    """Without the conditions that share no unknown, even by way of others, with what is wanted."""
    names = symbols(statement.wanted, *statement.rules)
    for _ in statement.conditions:
        names = names.union(*(symbols(one) for one in statement.conditions if symbols(one) & names))
    return replace(statement, conditions=[one for one in statement.conditions if symbols(one) & names])


def _shown(number: Fraction) -> str:
    return str(number) if max(number.numerator, number.denominator) < 10**30 else "a long number"


def _nodes(statement: Statement) -> list[Node]:
    return [node for tree in statement.trees for node in walk(tree)]


def _ranges(node: Node) -> bool:
    """Whether it runs over many values, and so may leave unwritten the first few that the problem shows."""
    return isinstance(node, Integral | Series) and node.lower != node.upper and node.variable in symbols(node.body)


def _wrapped(statement: Statement) -> list[Node]:
    """What is summed or integrated."""
    return [node.body for node in _nodes(statement) if isinstance(node, Integral | Series)]


def _is_answer(tree: Node, gold: str) -> bool:
    answer = float_of(expected) if (expected := read_or_none(gold)) else None
    value = float_of(tree)
    return answer is not None and value is not None and math.isclose(abs(answer), abs(value), rel_tol=1e-9)


def _numbers(statement: Statement) -> set[Fraction]:
    """With the small subscripts, since those of the problem count as its numbers."""
    nodes = _nodes(statement)
    indices = [numbers_in(node.name.partition("_")[2]) for node in nodes if isinstance(node, Symbol)]
    return {abs(node.value) for node in nodes if isinstance(node, Number)}.union(*(one & _SMALL for one in indices))


def _neighbours(given: Given, numbers: set[Fraction]) -> set[Fraction]:
    """What a careful writer does in the head: 101 for 100 + 1, and 48 for 52 - 4 where the 4 is written too."""
    steps = (numbers & _SMALL) | {1}
    return {given.value / 2, *(given.value + sign * step for step in steps for sign in (1, -1))} - _SMALL


def _is_arithmetic(formula: Node) -> bool:
    return not unknowns(formula) and not any(isinstance(node, Integral | Series | Call) for node in walk(formula))


def _added(formula: Node | None, own: set[Fraction]) -> list[Fraction]:
    """Numbers that are simply added at the end of plain arithmetic, where any could make up the difference."""
    terms = formula.terms if isinstance(formula, Add) and _is_arithmetic(formula) else ()
    return [number.value for number in map(literal, terms) if number and number.value not in own | {1}]


def _effective(formula: Node | None, numbers: set[Fraction]) -> set[Fraction]:
    """Those that the value depends on, where that can be told."""
    if formula is None:
        return numbers
    written = [node for node in walk(formula) if isinstance(node, Number)]
    slopes = partials(formula, {node: float(node.value) for node in written if node.value < 10**15})
    return {abs(node.value) for node in written if slopes.get(node) != 0 or not node.value}


def _left_out(givens: list[Given], numbers: set[Fraction], may_skip_half: bool) -> str | None:
    missing = [given for given in givens if numbers.isdisjoint(given.forms | _neighbours(given, numbers))]
    share = sum(given.weight for given in missing) / (sum(given.weight for given in givens) or 1)
    if share > 0.5 or (share == 0.5 and not may_skip_half):
        return f"The block does not depend on the problem's {', '.join(str(given.value) for given in missing[:6])}."
    return None

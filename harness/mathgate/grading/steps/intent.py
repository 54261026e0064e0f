"""Whether two sides that differ as functions were meant to be the same, or make an equation to be solved."""

import re

from mathgate.grading.steps import wording
from mathgate.grading.steps.knowledge import Knowledge
from mathgate.grading.steps.passage import Place
from mathgate.grading.steps.points import FAULTS, Equation, start
from mathgate.grading.steps.values import signs, size, unknowns
from mathgate.maths.tree import Add, Apply, Call, Derivative, Integral, Mul, Node, Pow, Symbol, walk
from mathgate.maths.values.exact import Undecidable
from mathgate.maths.values.polynomials import as_polynomials

_RECALLED = 40


def is_meant_as_identity(place: Place, left: Node, right: Node, is_call: bool, knowledge: Knowledge) -> bool:
    """`is_call` says that the left side was a defined function, and has been written out."""
    nodes = [*walk(left), *walk(right)]
    if any(isinstance(node, Apply) for node in nodes) or place.chain.relations[place.index] != "=":
        return False
    if calculus := [node for node in nodes if isinstance(node, Derivative | Integral)]:
        return all(unknowns(node.body) <= {node.variable} for node in calculus) and bool(unknowns(right))
    return _may_be_rewritten(left, right) and _by_wording(place, left, right, is_call, knowledge)


def _may_be_rewritten(left: Node, right: Node) -> bool:
    return unknowns(left) == unknowns(right) and not isinstance(right, Symbol)


def _by_wording(place: Place, left: Node, right: Node, is_call: bool, knowledge: Knowledge) -> bool:
    if place.index == 0 and re.search(r"\bthe identity\W*$", place.lead):
        return True
    is_near = _is_near_miss(left, right)
    if not is_near and (knowledge.has_unstated_relations or wording.DRAWS_ON.find(place.sentence + place.tail[:20])):
        return False
    if _follows_a_condition(place, left):
        return False
    if place.index > 0 or place.is_carried:
        return is_near or not _ends_in_a_condition(place, left, right)
    return _is_announced(place, left, right, is_call, is_near, _is_being_solved(unknowns(left), knowledge))


def collects_terms(place: Place, left: Node, right: Node, knowledge: Knowledge) -> bool:
    """A later link of a chain, or words that say so, with like terms on the left that the right has gathered."""
    if place.relation != "=" or not _may_be_rewritten(left, right) or wording.EQUATED.find(place.lead[-300:]):
        return False
    if wording.COLLECTED.find(wording.closing(place.lead)) and not _is_being_solved(unknowns(left), knowledge):
        return _is_gathered(left, right, may_lose_terms=True)
    return (place.index > 0 or place.is_carried) and _is_gathered(left, right, may_lose_terms=False)


def _is_gathered(left: Node, right: Node, *, may_lose_terms: bool) -> bool:
    try:
        a, b = as_polynomials([left, right])
    except Undecidable:
        return False
    written = [sum(len(node.terms) - 1 for node in walk(side) if isinstance(node, Add)) + 1 for side in (left, right)]
    return written[0] > len(a) + 1 and written[1] == len(b) and (may_lose_terms or a.monoms() == b.monoms())


def _follows_a_condition(place: Place, left: Node) -> bool:
    """Several things may be set equal at once, and an equation may be solved straight away."""
    before = place.chain.sides[place.index - 1].tree if place.index else None
    if before is None or isinstance(before, Symbol | Apply):
        return place.index > 0 and place.tail.startswith("implies") and len(unknowns(left)) == 1
    return len(unknowns(left)) > 1 and _differ(before, left) and not place.is_carried


def _differ(first: Node, second: Node) -> bool:
    try:
        equation = Equation(signs(first)[0], signs(second)[0], "")
    except Undecidable:
        return False
    return unknowns(first) == unknowns(second) and equation.holds(start(equation.names, 0)) is False


def _is_being_solved(names: frozenset[str], knowledge: Knowledge) -> bool:
    recent = knowledge.statements[-_RECALLED:]
    return any(one.names & names and not isinstance(one.options[0].left, Symbol) for one in recent)


def _ends_in_a_condition(place: Place, left: Node, right: Node) -> bool:
    """As in "the distance must equal 2r, so d = |3 - 2r| = 2r"."""
    if place.is_carried or place.index < len(place.chain.relations) - 1:
        return False
    is_linear = not any(isinstance(node, Pow | Call) for side in (left, right) for node in walk(side))
    if is_linear and place.index == 1 and wording.SOLVING.find(wording.closing(place.lead)):
        return True
    return size(right) < size(left) and bool(wording.EQUATED.find(place.lead[-300:] + place.tail[:60]))


def _is_announced(place: Place, left: Node, right: Node, is_call: bool, is_near: bool, is_under_way: bool) -> bool:
    """For a chain's first link, which is taken for a condition unless the words or its shape say otherwise."""
    sentence = wording.closing(place.lead)
    is_named = bool(wording.IDENTITY.find(place.sentence)) or (is_call and _is_factored(right))
    if wording.SOLVING.find(sentence):
        return all((is_named, is_near, _goes_on(place), _is_factored(right) != _is_factored(left)))
    if is_under_way:
        return is_near and is_named
    if _goes_on(place) and (is_call or _is_worked_on(place, left, sentence)):
        return True
    return is_named if is_call else _is_offered(place, left, right, is_named, is_near)


def _is_worked_on(place: Place, left: Node, sentence: str) -> bool:
    """It is called an expression, or is a long one in one variable that passes through several forms."""
    is_long = len(unknowns(left)) == 1 and len(place.chain.sides) > 2 and size(left) > 12
    return "expression" in sentence or (is_long and not wording.EQUATED.find(sentence))


def _goes_on(place: Place) -> bool:
    return len(place.chain.sides) > 2 or place.tail.startswith("= ")


def _is_offered(place: Place, left: Node, right: Node, is_named: bool, is_near: bool) -> bool:
    is_expansion = any(_is_factored(a) and isinstance(b, Add) for a, b in ((left, right), (right, left)))
    if is_named:
        return is_expansion or is_near
    return is_near and (bool(wording.REMARKED.find(place.sentence)) or (is_expansion and _goes_on(place)))


def _is_near_miss(left: Node, right: Node) -> bool:
    """Whether the leading terms agree. A slip usually leaves them so; a condition or a substitution seldom does."""
    try:
        equation = Equation(signs(left)[0], signs(right)[0], "")
        a, b = equation.sides({name: value * 1e7 for name, value in start(equation.names, 0).items()})
    except (Undecidable, *FAULTS):
        return False
    has_bars = any(isinstance(node, Call) and node.name == "abs" for node in equation.nodes)
    return abs(a - b) < 1e-3 * abs(a) and abs(a) > 1e3 and not has_bars


def _is_factored(node: Node) -> bool:
    """Whether it is a product or power of sums."""
    parts = node.factors if isinstance(node, Mul) else (node,) if isinstance(node, Pow) else ()
    return any(isinstance(part.base if isinstance(part, Pow) else part, Add) for part in parts)

"""Whether two sides that differ as functions were meant to be the same, or make an equation to be solved."""

import re

from mathgate.grading.steps import wording
from mathgate.grading.steps.knowledge import Knowledge
from mathgate.grading.steps.passage import Place
from mathgate.grading.steps.points import FAULTS, Equation, start
from mathgate.grading.steps.values import signs, size, unknowns
from mathgate.maths.tree import Add, Apply, Call, Derivative, Integral, Mul, Node, Pow, Symbol, walk
from mathgate.maths.values.exact import Undecidable

_RECALLED = 40


def is_meant_as_identity(place: Place, left: Node, right: Node, is_call: bool, knowledge: Knowledge) -> bool:
    """`is_call` says that the left side was a defined function, and has been written out."""
    nodes, names = [*walk(left), *walk(right)], unknowns(left)
    if any(isinstance(node, Apply) for node in nodes) or place.chain.relations[place.index] != "=":
        return False
    if calculus := [node for node in nodes if isinstance(node, Derivative | Integral)]:
        return all(unknowns(node.body) <= {node.variable} for node in calculus) and bool(unknowns(right))
    if names != unknowns(right) or isinstance(right, Symbol):
        return False
    if place.index == 0 and re.search(r"\bthe identity\W*$", place.lead):
        return True
    is_near = _is_near_miss(left, right) and not any(isinstance(n, Call) and n.name == "abs" for n in nodes)
    if not is_near and (knowledge.has_unstated_relations or wording.DRAWS_ON.search(place.sentence + place.tail[:20])):
        return False
    if place.index > 0 or place.is_carried:
        return is_near or not _ends_in_a_condition(place, left, right)
    recent = knowledge.statements[-_RECALLED:]
    is_under_way = any(one.names & names and not isinstance(one.options[0].left, Symbol) for one in recent)
    return _is_announced(place, left, right, is_call, is_near, is_under_way)


def _ends_in_a_condition(place: Place, left: Node, right: Node) -> bool:
    """As in "the distance must equal 2r, so d = |3 - 2r| = 2r"."""
    if place.is_carried or place.index < len(place.chain.relations) - 1:
        return False
    is_linear = not any(isinstance(node, Pow | Call) for side in (left, right) for node in walk(side))
    if is_linear and place.index == 1 and wording.SOLVING.search(wording.closing(place.lead)):
        return True
    return size(right) < size(left) and bool(wording.EQUATED.search(place.lead[-300:] + place.tail[:60]))


def _is_announced(place: Place, left: Node, right: Node, is_call: bool, is_near: bool, is_under_way: bool) -> bool:
    """For a chain's first link, which is taken for a condition unless the words or its shape say otherwise."""
    sentence, goes_on = wording.closing(place.lead), len(place.chain.sides) > 2 or place.tail.startswith("= ")
    if wording.SOLVING.search(sentence):
        return False
    is_named, is_remarked = (bool(cue.search(place.sentence)) for cue in (wording.IDENTITY, wording.REMARKED))
    is_expansion = any(_is_factored(a) and isinstance(b, Add) for a, b in ((left, right), (right, left)))
    if is_under_way:
        return is_near and (is_named or (is_call and _is_factored(right)))
    if goes_on and (is_call or "expression" in sentence):
        return True
    if is_call:
        return _is_factored(right) or is_named
    return (is_expansion and is_named) or (is_near and (is_named or is_remarked or (goes_on and is_expansion)))


def _is_near_miss(left: Node, right: Node) -> bool:
    """Whether the leading terms agree. A slip usually leaves them so; a condition or a substitution seldom does."""
    try:
        equation = Equation(signs(left)[0], signs(right)[0], "")
        a, b = equation.sides({name: value * 1e7 for name, value in start(equation.names, 0).items()})
    except (Undecidable, *FAULTS):
        return False
    return abs(a - b) < 1e-3 * abs(a) and abs(a) > 1e3


def _is_factored(node: Node) -> bool:
    """Whether it is a product or power of sums."""
    parts = node.factors if isinstance(node, Mul) else (node,) if isinstance(node, Pow) else ()
    return any(isinstance(part.base if isinstance(part, Pow) else part, Add) for part in parts)

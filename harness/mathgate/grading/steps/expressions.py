"""Follows the one expression that a problem gives, through each form that it is said to take."""

import re

from mathgate.grading.steps import wording
from mathgate.grading.steps.arithmetic import compare
from mathgate.grading.steps.chains import Chain, Side
from mathgate.grading.steps.claims import Finding
from mathgate.grading.steps.doubts import Setting
from mathgate.grading.steps.identities import identity
from mathgate.grading.steps.knowledge import Knowledge
from mathgate.grading.steps.values import size, unknowns
from mathgate.grading.text.rules import anywhere
from mathgate.maths.tree import Apply, walk
from mathgate.maths.values.exact import Work

_TASK = anywhere(
    "a request to rewrite an expression",
    r"(?i)\b(?:simplify|factor(?:i[sz]e)?|expand|evaluate|compute|calculate|what is|value of)\b"
    r"(?: the| this| following| expression| completely|[:,])*\W*$",
    yes="Simplify the following expression: ",
    no="Find the roots of ",
)
_BECOMES = anywhere(
    "words that give the whole expression in a new form",
    r"(?i)(?:\b(?:the|our) (?:original |given |whole |entire |simplified |factored |final )?expression"
    r" (?:now |then )?(?:becomes|is|simplifies to|reduces to|factors (?:as|into)|can be (?:re)?written as|as)"
    r"|\b(?:factor|expand)(?:ing)? (?:it|the expression|the polynomial|the quadratic)\b"
    r"[^.]{0,30}(?:get|gives|as|into|obtain))\W*$",
    yes="So the expression becomes: ",
    no="So the numerator becomes: ",
)
_SMALLEST = 5


class Expressions:
    def __init__(self, problem: str, given: list[Chain], knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        asked = [chain for chain in given if _is_expression(chain) and _is_asked(chain, problem)]
        self.given = asked[0].sides[0] if len(asked) == 1 else None

    def restated_by(self, chain: Chain, lead: str) -> Side | None:
        """The problem's expression, if the chain starts with what is called another form of it."""
        given, side = self.given, chain.sides[0]
        if not (given and given.tree and side.tree) or not _BECOMES.find(lead[-160:]) or side.tree == given.tree:
            return None
        names = unknowns(given.tree)
        if names != unknowns(side.tree) or any(one.names & names for one in self.knowledge.statements):
            return None
        return given


def same_expression(given: Side, side: Side, lead: str, work: Work) -> Finding:
    assert given.tree and side.tree
    if unknowns(given.tree):
        return identity(given.tree, side.tree, work)
    return compare(given, "=", side, Setting(work, lead[-160:]))


def _is_expression(chain: Chain) -> bool:
    tree = chain.sides[0].tree
    return not chain.relations and tree is not None and size(tree) >= _SMALLEST and Apply not in map(type, walk(tree))


def _is_asked(chain: Chain, problem: str) -> bool:
    before, after = problem[: chain.formula.start], problem[chain.formula.end :]
    return bool(_TASK.find(wording.plain(before)[-80:]) and re.match(r"\s*(?:[.?]|$|completely)", after))

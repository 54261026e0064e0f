"""Keeps track of the equations being solved, and of how the words tie each to those before it."""

import math
import re
from fractions import Fraction

from mathgate.errors import clip
from mathgate.grading.steps import wording
from mathgate.grading.steps.chains import Chain, Side
from mathgate.grading.steps.claims import Finding, unchecked
from mathgate.grading.steps.consequences import Link, consequence
from mathgate.grading.steps.doubts import conversions
from mathgate.grading.steps.integers import congruence_follows
from mathgate.grading.steps.knowledge import Knowledge, Statement, opaque
from mathgate.grading.steps.passage import Passage
from mathgate.grading.steps.points import Equation
from mathgate.grading.steps.values import NO_VALUE, literal, mantissa, signs, unknowns
from mathgate.maths.tree import Call, Symbol, integer, substitute, symbols, walk
from mathgate.maths.values.exact import Work

_MOST_OPTIONS = 4
_OTHER_VALUE = re.compile(r",?\s*or\s+-?[\d\\][^=<>]{0,20}?(?:[,.]|$)")  # x = 0 or 1
_OTHER_EQUATION = re.compile(r"\s*(?:,|and)[^=]{1,30}=")
_SOLVE_FOR = re.compile(r"\bsolv\w+ for\b[^.]*$", re.IGNORECASE)
_SUMMED = re.compile("add|subtract", re.IGNORECASE)
_DRAWN_IN = re.compile("substitut|plug|equations", re.IGNORECASE)
_LIST_SEPARATOR = re.compile(r"\s*[,;]?\s*and\s*|\s*[,;]\s*")


class Deductions:
    def __init__(self, knowledge: Knowledge, passage: Passage) -> None:
        self.knowledge, self.passage = knowledge, passage
        self.stated: Chain | None = None
        """The chain of the last statement, while no other relation has come after it."""
        self.link: Link = "none"
        """How that one was tied to its own forerunner."""
        self.is_list = False
        self.is_under_way = False
        """That one was itself worked out, so a bare line after it goes on with the work."""

    def follow(self, chain: Chain, lead: str, is_condition: bool, work: Work) -> Finding | None:
        """Checks what a chain says about its variables against the statements before it, and adds it to them."""
        earlier, stated, tail = list(self.knowledge.statements), self.stated, self.passage.after(chain)
        statement = self.learn(chain) if is_condition and not _OTHER_VALUE.match(tail) else None
        self.stated = chain if statement or (chain.modulus and is_condition) else None
        if self.stated is None:
            return None
        lead = self.passage.between(stated, chain) if stated else lead
        if stated and re.fullmatch(r"[\s,]*or[\s,]*", lead):
            return self.alternative(statement, earlier, work) if statement and earlier else None
        self.link = self.linked(lead, self.passage.sentence(chain), stated is not None)
        if statement is None:
            is_drawn = self.link in ("rewritten", "follows", "next line")
            return congruence_follows(stated, chain, work) if stated and is_drawn else None
        self.is_under_way = self.link in ("rewritten", "combined", "next line") or bool(_SOLVE_FOR.search(lead))
        if unit := re.match("[A-Za-z]{3,}", tail):  # it may stand after the formula
            statement.conversions |= conversions({unit[0]}, from_base=True)
        finding = consequence(statement, earlier, self.link, work)
        self.is_under_way |= finding.status == "valid"
        units = [one.sides[-1].measures for one in (stated, chain) if one]
        if finding.status == "invalid" and all(units) and units[0] != units[-1]:
            return unchecked("It may give the same quantity in another unit.")
        is_one_of_several = len(statement.names) > 1 and _OTHER_EQUATION.match(tail)
        if finding.status == "invalid" and is_one_of_several and self.link != "combined":
            return unchecked("It is one of several conclusions, which may rest on more than algebra.")
        return finding

    def alternative(self, statement: Statement, earlier: list[Statement], work: Work) -> Finding | None:
        """Joins a statement to the one before its "or". A second root is held to the same equation as the first."""
        last = earlier[-1]
        if last.relation != statement.relation or last.names != statement.names:
            return None
        self.knowledge.statements[-2:] = [Statement([*last.options, *statement.options][:_MOST_OPTIONS], last.relation)]
        is_root = isinstance(statement.options[0].left, Symbol) and len(statement.names) == len(last.options) == 1
        return consequence(statement, earlier[:-1], self.link, work) if is_root else None

    def linked(self, lead: str, sentence: str, is_adjacent: bool) -> Link:
        if re.fullmatch(r"[\s,]*(?:implies|therefore)[\s,]*", lead):
            return "rewritten" if is_adjacent else "none"
        if not lead.strip(" \n.,"):
            if self.is_list or not is_adjacent or (_LIST_SEPARATOR.fullmatch(lead) and self.link == "none"):
                return "none"
            return "next line" if self.is_under_way else "beside"
        self.is_list = bool(wording.LISTED.search(wording.closing(lead))) and not _SUMMED.search(lead)
        is_rewritten = is_adjacent and wording.REWRITTEN.search(lead) and not _DRAWN_IN.search(lead + sentence)
        if wording.COMBINED.search(f"{lead} {sentence}") and not is_rewritten and not _LIST_SEPARATOR.fullmatch(lead):
            return "combined" if wording.CONCLUDED.search(lead) else "none"
        if wording.FRESH.search(lead) or not is_adjacent:
            return "none"
        if wording.REWRITTEN.search(lead):
            return "rewritten"
        is_brief = len(lead) < 80 and not _LIST_SEPARATOR.fullmatch(lead)
        return "follows" if is_brief and wording.FOLLOWS.fullmatch(lead) else "none"

    def learn(self, chain: Chain, is_given: bool = False) -> Statement | None:
        kinds = set(chain.relations) - {"approx"} or {"="}
        sides = [side for side in chain.sides if side.tree]
        # What comes after a value with a unit may be the same in another unit.
        sides = sides[: next((n + 1 for n, side in enumerate(sides) if n and _is_measurement(side)), None)]
        if len(sides) < 2 or chain.modulus or len(kinds) > 1 or (kinds != {"="} and len(chain.sides) > 2):
            return None
        left, right = sides[0], sides[-1]
        assert left.tree and right.tree
        if kinds == {"="}:
            self.knowledge.assign(left.tree, right.tree)
            self.knowledge.assign(right.tree, left.tree)
            self.knowledge.measured |= unknowns(left.tree) if right.measures else set()
            self.knowledge.define(left.tree, right.tree, is_given)
        statement = None
        for side in [*sides[1:-1], left]:
            statement = _statement(side, min(kinds), right, is_given)
            if statement:
                statement.is_rough = "approx" in chain.relations
            if statement and (side is left or unknowns(side.tree or right.tree) != unknowns(right.tree)):
                self.knowledge.statements.append(statement)
        return statement


def _is_measurement(side: Side) -> bool:
    return bool(side.measures and side.tree and (literal(side.tree) or mantissa(side.tree)))


def _statement(left: Side, relation: str, right: Side, is_given: bool) -> Statement | None:
    assert left.tree and right.tree
    text = clip(f"{left.text} {relation} {right.text}", 120)
    try:
        a, b = opaque(left.tree), opaque(right.tree)
        if not any(isinstance(node, Call) for side in (a, b) for node in walk(side)):
            a, b = (substitute(side, {"°": integer(1)}) for side in (a, b))  # the sign comes and goes freely
        options = [Equation(x, y, text) for x in signs(a) for y in signs(b)]
    except NO_VALUE:
        return None
    factors = conversions(right.unit_words, from_base=True)
    factors |= {Fraction(math.degrees(1))} if "°" in symbols(right.tree) else set()
    return Statement(options, relation, is_given, conversions=frozenset(factors)) if options[0].names else None

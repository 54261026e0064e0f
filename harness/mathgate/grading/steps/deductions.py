"""Keeps track of the equations being solved, and of how the words tie each to those before it."""

import math
import re
from fractions import Fraction
from itertools import product

from mathgate.errors import clip
from mathgate.grading.steps import wording
from mathgate.grading.steps.chains import Chain, Side
from mathgate.grading.steps.claims import Finding, unchecked
from mathgate.grading.steps.consequences import consequence
from mathgate.grading.steps.copies import miscopied
from mathgate.grading.steps.doubts import conversions
from mathgate.grading.steps.integers import congruence_follows
from mathgate.grading.steps.knowledge import Knowledge, Link, Statement, opaque
from mathgate.grading.steps.passage import Passage
from mathgate.grading.steps.points import Equation
from mathgate.grading.steps.recall import contradiction
from mathgate.grading.steps.values import NO_VALUE, literal, mantissa, signs, unknowns
from mathgate.grading.text.rules import anywhere, opening, whole
from mathgate.maths.tree import Call, Symbol, integer, substitute, symbols, walk
from mathgate.maths.values.exact import Work

_MOST_OPTIONS = 4
_OTHER_VALUE = opening(
    "another value for the same name", r",?\s*or\s+-?[\d\\][^=<>]{0,20}?(?:[,.]|$)", yes="or 1.", no="or y = 1."
)
_OTHER_EQUATION = opening("another equation beside it", r"\s*(?:,|and)[^=]{1,30}=", yes="and y = 2", no="so y = 2")
_OR = opening("an alternative", r"[\s,]*or\b", yes=", or 8", no="order")
_SOLVE_FOR = anywhere(
    "words that set out to solve", r"(?i)\bsolv\w+ for\b[^.]*$", yes="Solving for x:", no="Solving it. Next,"
)
_OTHER_BOUND = opening(
    "another inequality beside it", r"\s*(?:,|and)[^<>]{1,12}(?:[<>]|\\[lg]e)", yes="and y > 2", no="so y > 2"
)
_SUMMED = anywhere("a word of adding", "(?i)add|subtract", yes="Adding the equations", no="The equations")
_DRAWN_IN = anywhere(
    "a word that brings in another equation", "(?i)substitut|plug|equations", yes="Substituting", no="Expanding"
)
_SEVERAL_RESULTS = anywhere(
    "words that promise several equations",
    r"(?i)\b(?:get|obtain) (?:two|three|four) equations|\bfrom the \w+(?:,| and) the \w+ (?:equation )?from\b",
    yes="to obtain two equations:",
    no="Adding the two equations gives",
)
_LIST_SEPARATOR = whole("what parts the items of a list", r"\s*[,;]?\s*and\s*|\s*[,;]\s*", yes=", and", no=", so")


class Deductions:
    def __init__(self, knowledge: Knowledge, passage: Passage) -> None:
        self.knowledge, self.passage = knowledge, passage
        self.stated: Chain | None = None
        """The chain of the last statement, while no other relation has come after it."""
        self.link: Link = "none"
        """How that one was tied to its own forerunner."""
        self.statement: Statement | None = None
        """What the latest chain stated."""
        self.case = 0
        self.placed: Chain | None = None
        self.is_list = False
        self.is_under_way = False
        """That one was itself worked out, so a bare line after it goes on with the work."""

    def follow(self, chain: Chain, lead: str, is_condition: bool, work: Work) -> Finding | None:
        """Checks what a chain says about its variables against the statements before it, and adds it to them."""
        earlier, stated = list(self.knowledge.statements), self.stated
        statement = self.note(chain, is_condition)
        work.spend(5 * len(earlier) if statement else 0)
        if self.stated is None:
            return None
        lead = self.passage.between(stated, chain) if stated else lead
        if stated and self.is_alternative(lead, statement, earlier):
            return self.alternative(statement, earlier, work)
        self.link = self.linked(lead, self.passage.sentence(chain), stated is not None)
        if statement is None:
            return self.congruence(stated, chain, work)
        self.place(statement, chain, lead)
        if self.link == "none" and earlier:
            self.link = _link_in_last_sentence(statement, earlier[-1], lead, stated is not None)
        return self.excused(self.drawn(statement, earlier, chain, lead, work), statement, stated, chain)

    def is_alternative(self, lead: str, statement: Statement | None, earlier: list[Statement]) -> bool:
        """The roots of one equation are joined by "and" as often as by "or"."""
        if not (statement and earlier and earlier[-1].is_worked_out and _LIST_SEPARATOR.find(lead)):
            return bool(re.fullmatch(r"[\s,]*or[\s,]*", lead))
        name = statement.options[0].left
        return isinstance(name, Symbol) and name == earlier[-1].options[0].left and len(statement.names) == 1

    def note(self, chain: Chain, is_condition: bool) -> Statement | None:
        is_single = is_condition and not _OTHER_VALUE.find(self.passage.after(chain))
        self.statement = self.learn(chain) if is_single else None
        self.stated = chain if self.statement or (chain.modulus and is_condition) else None
        return self.statement

    def place(self, statement: Statement, chain: Chain, lead: str) -> None:
        """Notes which case of the solution a statement belongs to."""
        statement.is_supposed = bool(wording.SUPPOSED.find(lead[-60:]))
        self.case += statement.is_supposed or bool(wording.NEW_CASE.find(self.passage.between(self.placed, chain)))
        statement.case, self.placed = self.case, chain
        self.case += bool(_OR.find(self.passage.after(chain)))

    def congruence(self, stated: Chain | None, chain: Chain, work: Work) -> Finding | None:
        is_drawn = self.link in ("rewritten", "follows", "next line")
        return congruence_follows(stated, chain, work) if stated and is_drawn else None

    def drawn(self, statement: Statement, earlier: list[Statement], chain: Chain, lead: str, work: Work) -> Finding:
        self.is_under_way = self.link in ("rewritten", "combined", "next line") or bool(_SOLVE_FOR.find(lead))
        if unit := re.match("[A-Za-z]{3,}", self.passage.after(chain)):  # it may stand after the formula
            statement.conversions |= conversions({unit[0]}, from_base=True)
        finding = consequence(statement, earlier, self.link, work)
        self.is_under_way |= finding.status == "valid"
        statement.is_worked_out = len(chain.sides) > 2 or finding.status == "valid"
        if finding.status == "unchecked" and len(chain.sides) == 2:
            words = self.passage.sentence(chain)[-200:]
            return contradiction(statement, earlier, lead, work) or miscopied(statement, earlier, words) or finding
        return finding

    def excused(self, finding: Finding, statement: Statement, stated: Chain | None, chain: Chain) -> Finding:
        if finding.status != "invalid":
            return finding
        old, new = (stated or chain).sides[-1].measures, chain.sides[-1].measures
        if old and new and old != new:
            return unchecked("It may give the same quantity in another unit.")
        is_named_again = stated is not None and stated.sides[0].key == chain.sides[0].key
        doubt = self.one_of_several(statement, self.passage.after(chain), is_named_again)
        return unchecked(doubt) if doubt else finding

    def one_of_several(self, statement: Statement, tail: str, is_named_again: bool) -> str | None:
        if statement.relation != "=" and _OTHER_BOUND.find(tail):
            return "It is one of two bounds."
        if _OR.find(tail) and (statement.options[0].calls or is_named_again):
            return "It is one of several cases, which may be one that cannot occur."
        if len(statement.names) > 1 and self.link != "combined" and _OTHER_EQUATION.find(tail):
            return "It is one of several conclusions, which may rest on more than algebra."
        return None

    def alternative(self, statement: Statement | None, earlier: list[Statement], work: Work) -> Finding | None:
        """Joins a statement to the one before its "or". A second root is held to the same equation as the first."""
        if statement is None or not earlier:
            return None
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
            return self.without_words(lead) if is_adjacent else "none"
        self.is_list = bool(wording.LISTED.find(wording.closing(lead))) and not _SUMMED.find(lead)
        self.is_list |= bool(_SEVERAL_RESULTS.find(lead))
        if _is_combined(lead, sentence, is_adjacent):
            return "combined" if wording.CONCLUDED.find(lead) else "none"
        return _link_in_words(lead) if is_adjacent else "none"

    def without_words(self, lead: str) -> Link:
        if self.is_list or (_LIST_SEPARATOR.find(lead) and self.link == "none"):
            return "none"
        return "next line" if self.is_under_way else "beside"

    def learn(self, chain: Chain, is_given: bool = False) -> Statement | None:
        relation, sides = _one_relation(chain), _comparable_sides(chain)
        if relation is None or len(sides) < 2:
            return None
        left, *middle, right = sides
        if relation == "=":
            self.note_equality(left, right, is_given)
        statement = None
        for side in [*middle, left]:
            statement = _statement(side, relation, right, is_given)
            if statement:
                statement.is_rough = "approx" in chain.relations
                if side is left or _unknowns(side) != _unknowns(right):
                    self.knowledge.statements.append(statement)
        return statement

    def note_equality(self, left: Side, right: Side, is_given: bool) -> None:
        assert left.tree and right.tree
        self.knowledge.assign(left.tree, right.tree)
        self.knowledge.assign(right.tree, left.tree)
        if right.measures:
            self.knowledge.measured |= unknowns(left.tree)
        self.knowledge.define(left.tree, right.tree, is_given)


def _is_combined(lead: str, sentence: str, is_adjacent: bool) -> bool:
    is_rewritten = is_adjacent and wording.REWRITTEN.find(lead) and not _DRAWN_IN.find(lead + sentence)
    return bool(wording.COMBINED.find(f"{lead} {sentence}")) and not is_rewritten and not _LIST_SEPARATOR.find(lead)


def _link_in_last_sentence(claim: Statement, last: Statement, lead: str, is_adjacent: bool) -> Link:
    """Other words or formulas may stand between two equations in the same unknowns, if they start no new case."""
    sentence = wording.closing(lead)
    if claim.names != last.names or claim.is_supposed or wording.NEW_CASE.find(lead):
        return "none"
    if wording.REWRITTEN.find(sentence) and not wording.FRESH.find(sentence):
        return "rewritten" if len(claim.names) == 1 or is_adjacent else "none"
    return "follows" if is_adjacent and _solves(claim, last, sentence) else "none"


def _solves(claim: Statement, last: Statement, sentence: str) -> bool:
    is_solved = isinstance(claim.options[0].left, Symbol) and len(claim.names) == 1
    is_open = not isinstance(last.options[0].left, Symbol) and not last.is_supposed
    return is_solved and is_open and bool(wording.INFERRED.find(sentence[-60:]))


def _link_in_words(lead: str) -> Link:
    if wording.FRESH.find(lead):
        return "none"
    if wording.REWRITTEN.find(lead):
        return "rewritten"
    return "follows" if len(lead) < 80 and not _LIST_SEPARATOR.find(lead) and wording.FOLLOWS.find(lead) else "none"


def _one_relation(chain: Chain) -> str | None:
    """What a chain says of its ends, if it is all equalities or is one inequality."""
    kinds = set(chain.relations) - {"approx"} or {"="}
    if chain.modulus or len(kinds) > 1 or (kinds != {"="} and len(chain.sides) > 2):
        return None
    return min(kinds)


def _comparable_sides(chain: Chain) -> list[Side]:
    """What comes after a value with a unit may be the same in another unit, and is left out."""
    sides = [side for side in chain.sides if side.tree]
    return sides[: next((n + 1 for n, side in enumerate(sides) if n and _is_measurement(side)), None)]


def _unknowns(side: Side) -> frozenset[str]:
    return unknowns(side.tree) if side.tree else frozenset()


def _is_measurement(side: Side) -> bool:
    return bool(side.measures and side.tree and (literal(side.tree) or mantissa(side.tree)))


def _statement(left: Side, relation: str, right: Side, is_given: bool) -> Statement | None:
    assert left.tree and right.tree
    text = clip(f"{left.text} {relation} {right.text}", 120)
    try:
        a, b = opaque(left.tree), opaque(right.tree)
        if not any(isinstance(node, Call) for node in (*walk(a), *walk(b))):
            a, b = (substitute(side, {"°": integer(1)}) for side in (a, b))  # the sign comes and goes freely
        options = [Equation(x, y, text) for x, y in product(signs(a), signs(b))]
    except NO_VALUE:
        return None
    factors = conversions(right.unit_words, from_base=True)
    factors |= {Fraction(math.degrees(1))} if "°" in symbols(right.tree) else set()
    return Statement(options, relation, is_given, conversions=frozenset(factors)) if options[0].names else None

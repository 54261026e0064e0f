"""Checks one link of a chain by itself, or against the values and definitions given so far."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain as chained
from itertools import islice, product
from operator import attrgetter
from types import UnionType

from mathgate.grading.steps import wording
from mathgate.grading.steps.arithmetic import compare
from mathgate.grading.steps.arrays import entries
from mathgate.grading.steps.chains import Side
from mathgate.grading.steps.claims import CONDITION, Finding, invalid, unchecked, valid
from mathgate.grading.steps.doubts import Setting
from mathgate.grading.steps.identities import identity
from mathgate.grading.steps.integers import is_modular, modular
from mathgate.grading.steps.intent import collects_terms, is_meant_as_identity
from mathgate.grading.steps.knowledge import Knowledge, Statement
from mathgate.grading.steps.passage import Place
from mathgate.grading.steps.points import Equation, solutions
from mathgate.grading.steps.values import literal, signs, unknowns
from mathgate.maths.tree import (
    Add,
    Apply,
    Call,
    Derivative,
    Div,
    Integral,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Symbol,
    substitute,
    walk,
)
from mathgate.maths.values.exact import Work

_MOST_ASSIGNMENTS = 36


class Links:
    def __init__(self, knowledge: Knowledge, problem: str) -> None:
        self.knowledge = knowledge
        self.moduli = wording.moduli(problem)
        self.has_bases = bool(wording.BASES.find(problem))
        self.own_signs = {found["sign"] or found["named"] for found in wording.OWN_OPERATION.find_all(problem)}
        self.has_xor = bool(wording.XOR.find(problem))
        self.has_other_algebra = bool(wording.OTHER_ALGEBRA.find(problem))
        self.is_inexact = False
        self.mentioned: set[Fraction] = set()
        """The numbers in the problem and the steps before this one."""
        self.step = problem

    def enter(self, step: str) -> None:
        self.mentioned |= _numerals(self.step)
        self.step = step
        self.moduli |= wording.moduli(step)
        self.has_bases |= bool(wording.BASES.find(step))
        self.has_xor |= bool(wording.XOR.find(step))

    def check(self, place: Place, work: Work) -> Finding:
        chain, index = place.chain, place.index
        left, right, relation = chain.sides[index], chain.sides[index + 1], chain.relations[index]
        self.is_inexact |= relation == "approx"
        if obstacle := self.other_meaning(f"{left.text} {right.text}", chain.formula.style):
            return unchecked(obstacle)
        if left.array and right.array and relation == "=" and not chain.modulus:
            return self.by_entries(place, left.array, right.array, work)
        if not (left.tree and right.tree):
            return unchecked("A side is in words, or is not a whole expression.")
        finding = self.scalars(place, left, right, not unknowns(left.tree) | unknowns(right.tree), work)
        if finding.status == "invalid" and self.has_other_algebra:
            return unchecked("It is false of numbers, but may hold in the problem's own structure.")
        return finding

    def other_meaning(self, text: str, style: str) -> str | None:
        if any(sign in text for sign in self.own_signs):
            return "The problem gives one of its signs a meaning of its own."
        if self.has_xor and re.search(r"\^ *[^{ ]", text) and style == "plain":
            return "Its ^ may be the exclusive or of bits."
        return "It holds a date." if wording.DATE.find(text) else None

    def scalars(self, place: Place, left: Side, right: Side, is_closed: bool, work: Work) -> Finding:
        if is_modular(place.chain, place.index):
            return modular(place.chain, place.index, work) if is_closed else CONDITION
        if is_closed:
            return self.numeric(place, left, right, work)
        return self.symbolic(place, left, right, work) if place.relation in ("=", "approx") else CONDITION

    def by_entries(self, place: Place, left: Node, right: Node, work: Work) -> Finding:
        these, those = entries(self.knowledge.read(left), work), entries(self.knowledge.read(right), work)
        pairs = list(zip(chained(*these), chained(*those), strict=False))
        if list(map(len, these)) != list(map(len, those)) or any(unknowns(a) | unknowns(b) for a, b in pairs):
            return unchecked("Its sides have variables in them, or are of different shapes.")
        setting = Setting(work, place.tail[:80], frozenset(self.moduli), self.has_bases, False, self.is_inexact)
        findings = [compare(Side("", a), "=", Side("", b), setting) for a, b in pairs]
        for number, (finding, (a, _)) in enumerate(zip(findings, pairs, strict=True), 1):
            if finding.status == "invalid" and not literal(a):
                return invalid(f"In entry {number}, t{finding.reason[1:]}")
        if {finding.status for finding in findings} == {"valid"}:
            return valid("The sides agree in every entry.")
        return unchecked("It may name a point or a case.")

    def numeric(self, place: Place, left: Side, right: Side, work: Work) -> Finding:
        near = f"{place.sentence[-120:]} {wording.rest_and_next(place.tail)[:160]}"
        is_continued = place.index + 1 < len(place.chain.relations)
        setting = Setting(work, near, frozenset(self.moduli), self.has_bases, is_continued, self.is_inexact)
        finding = compare(left, place.relation, right, setting)
        if finding.status != "invalid":
            return finding
        if doubt := _doubt_of_label(place, left, right):
            return unchecked(doubt)
        if not place.is_carried and place.relation != "!=" and self.is_trial(place, left, right):
            return unchecked("It is false, but may only be put to the test.")
        return finding

    def is_trial(self, place: Place, left: Side, right: Side) -> bool:
        """Whether it is a value tried in an earlier equation."""
        assert left.tree and right.tree
        number = literal(right.tree)
        if len(place.chain.sides) > 2 or (number and number.base) or not wording.CANDIDATE.find(place.sentence):
            return False
        return bool(literal(left.tree)) or not number or self._is_target(right)

    def _is_target(self, side: Side) -> bool:
        equations = [one.options[0] for one in self.knowledge.statements[-30:]]
        return side.tree in [equation.right for equation in equations if not isinstance(equation.left, Symbol)]

    def symbolic(self, place: Place, left: Side, right: Side, work: Work) -> Finding:
        assert left.tree and right.tree
        a, b = self.knowledge.expanded(left.tree), self.knowledge.expanded(right.tree)
        is_call = isinstance(left.tree, Apply) and a != left.tree
        if unknowns(b) or (isinstance(a, Symbol | Apply) and not is_call):
            return CONDITION if _only_defines(a, b) else self.identity(place, a, b, is_call, work)
        finding = self.substitution(place, replace(left, tree=a), replace(right, tree=b), work)
        return _cancelled(a, b, work) if finding == CONDITION else finding

    def identity(self, place: Place, left: Node, right: Node, is_call: bool, work: Work) -> Finding:
        finding = identity(left, right, work)
        if finding.status == "invalid" and collects_terms(place, left, right, self.knowledge):
            return finding
        if finding.status == "invalid" and is_meant_as_identity(place, left, right, is_call, self.knowledge):
            return self.with_conditions(left, right, finding, work)
        return finding if finding.status == "valid" else CONDITION

    def substitution(self, place: Place, left: Side, right: Side, work: Work) -> Finding:
        """A formula, and then the same with numbers in it."""
        assert left.tree
        names = sorted(unknowns(left.tree))
        histories = [self.knowledge.values.get(name, [])[::-1] for name in names]
        if not all(histories) or _has(left.tree, Derivative):
            return CONDITION
        findings = []
        for values in islice(product(*histories), _MOST_ASSIGNMENTS):
            filled = replace(left, tree=substitute(left.tree, dict(zip(names, values, strict=True))))
            findings.append(self.numeric(place, filled, right, work))
            if findings[-1].status == "valid":
                return findings[-1]
        if any(finding.status != "invalid" for finding in findings) or self.is_doubtful(
            place, left, right, len(findings)
        ):
            return CONDITION
        return invalid(f"{_with_values(names)}, t{findings[0].reason[1:]}")

    def is_doubtful(self, place: Place, left: Side, right: Side, assignments: int) -> bool:
        """Whether the numbers on the right may not be the values that the letters on the left were given."""
        assert left.tree and right.tree
        names = unknowns(left.tree)
        if left.units or right.measures or self.knowledge.measured & names:
            return True  # a value may have been converted on the way
        if not names:
            return False
        if literal(right.tree) or not _has_shape(left.tree, right.tree):
            return True
        return not _are_just_given(names, place) and (
            assignments > 1 or self.are_mentioned(place, left.tree, right.tree)
        )

    def are_mentioned(self, place: Place, formula: Node, numbers: Node) -> bool:
        """If every new number has been mentioned, the letters may have been given new values in words."""
        new = {node.value for node in walk(numbers) if isinstance(node, Number) and node not in walk(formula)}
        return new <= self.mentioned | _numerals(place.lead)

    def with_conditions(self, left: Node, right: Node, finding: Finding, work: Work) -> Finding:
        """Sides that differ as functions may be equal because of an equation known to hold."""
        if _has(Add((left, right)), Derivative | Integral):
            return finding
        claims = [Equation(a, b, "") for a, b in product(signs(left), signs(right))]
        for equations in _groups(self.knowledge.statements, claims[0].names):
            for point in islice(solutions(equations, claims[0].names, work, 3), 2):
                # A root that both sides share excuses no factorisation.
                if any(claim.holds(point, 1e-9) and abs(claim.sides(point)[0]) > 1e-7 for claim in claims):
                    return unchecked("It is no identity, but may hold by an earlier equation.")
        return finding


def _equations_in(statements: list[Statement], names: frozenset[str]) -> list[Statement]:
    return [one for one in reversed(statements) if one.relation == "=" and one.names & names]


def _groups(statements: list[Statement], names: frozenset[str]) -> Iterator[list[Equation]]:
    """The equations that a claim about these names may rest on: each alone, and then the latest few together."""
    known = _equations_in(statements, names)
    inner = [one for one in known if one.names <= names][:16]
    for one in inner:
        for option in one.options:
            yield [option]
    given = list(filter(attrgetter("is_given"), known))
    for group in (known[:2], known[:3], known[:5], inner[:2], inner[:3], given[:4]):
        if len(group) > 1:
            yield [one.options[0] for one in group]


def _has(node: Node, kind: type | UnionType) -> bool:
    return any(isinstance(part, kind) for part in walk(node))


def _may_number_an_equation(place: Place, left: Side) -> bool:
    return place.index == 0 and bool(re.fullmatch(r"\(\d+\)", left.text))


def _is_alone_or_equal(place: Place) -> bool:
    return len(place.chain.sides) == 2 or place.relation == "="


def _doubt_of_label(place: Place, left: Side, right: Side) -> str | None:
    assert left.tree and right.tree
    first, second = literal(left.tree), literal(right.tree)
    if first is None:
        return None
    if _may_number_an_equation(place, left):
        return "It may be the number of an equation."
    if second and not (first.base or second.base) and _is_alone_or_equal(place):
        return "Two bare numbers may be a label and its value, or a contradiction drawn on purpose."
    return "The number on the left may be part of a label." if left.units or _follows_word(place) else None


def _follows_word(place: Place) -> bool:
    return place.index == 0 and place.chain.formula.style == "plain" and bool(re.search(r"[A-Za-z] *$", place.lead))


def _only_defines(left: Node, right: Node) -> bool:
    if (isinstance(left, Symbol | Apply) and left != right) or not unknowns(left):
        return True
    return _has(Add((left, right)), Apply) and unknowns(left) != unknowns(right)


def _cancelled(left: Node, right: Node, work: Work) -> Finding:
    """A side with variables may still be constant, as sin^2 x + cos^2 x is."""
    finding = identity(left, right, work) if unknowns(left) and _has(left, Call | Div) else CONDITION
    return finding if finding.status == "valid" else CONDITION


def _are_just_given(names: frozenset[str], place: Place) -> bool:
    return all(re.search(rf"(?<![\w\\]){re.escape(name)} ?=", place.sentence) for name in names)


def _with_values(names: list[str]) -> str:
    if not names:
        return "By its definition"
    return f"With the value{'s' if len(names) > 1 else ''} given for {', '.join(names)}"


def _has_shape(formula: Node, numbers: Node) -> bool:
    """Whether the numbers stand in the formula's places."""
    match formula, numbers:
        case Symbol(), _:
            return True
        case (Add(these), Add(those)) | (Mul(these), Mul(those)) | (Call(_, these), Call(_, those)):
            return len(these) == len(those) and all(map(_has_shape, these, those))
        case (Div(a, b), Div(c, d)) | (Pow(a, b), Pow(c, d)):
            return _has_shape(a, c) and _has_shape(b, d)
        case Neg(a), Neg(b):
            return _has_shape(a, b)
    return formula == numbers


def _numerals(text: str) -> set[Fraction]:
    return set(map(Fraction, re.findall(r"\d{1,20}(?:\.\d{1,20})?", re.sub(r"(?<=\d)\{?,\}?(?=\d{3})", "", text))))

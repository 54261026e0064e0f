"""Checks one link of a chain by itself, or against the values and definitions given so far."""

import math
import re
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product

from mathgate.grading.steps import wording
from mathgate.grading.steps.arithmetic import compare
from mathgate.grading.steps.arrays import entries
from mathgate.grading.steps.chains import Side
from mathgate.grading.steps.claims import CONDITION, Finding, invalid, unchecked, valid
from mathgate.grading.steps.doubts import Setting
from mathgate.grading.steps.identities import identity
from mathgate.grading.steps.integers import is_modular, modular
from mathgate.grading.steps.intent import is_meant_as_identity
from mathgate.grading.steps.knowledge import Knowledge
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
        self.has_bases = bool(wording.BASES.search(problem))
        self.own_signs = {found["sign"] or found["named"] for found in wording.OWN_OPERATION.finditer(problem)}
        self.has_xor = bool(wording.XOR.search(problem))
        self.is_inexact = False
        self.mentioned: set[Fraction] = set()
        """The numbers in the problem and the steps before this one."""
        self.step = problem

    def enter(self, step: str) -> None:
        self.mentioned |= _numerals(self.step)
        self.step = step
        self.moduli |= wording.moduli(step)
        self.has_bases |= bool(wording.BASES.search(step))
        self.has_xor |= bool(wording.XOR.search(step))

    def check(self, place: Place, work: Work) -> Finding:
        chain, index = place.chain, place.index
        left, right, relation = chain.sides[index], chain.sides[index + 1], chain.relations[index]
        self.is_inexact |= relation == "approx"
        if any(sign in left.text + right.text for sign in self.own_signs):
            return unchecked("The problem gives one of its signs a meaning of its own.")
        if self.has_xor and re.search(r"\^ *[^{ ]", left.text + right.text) and chain.formula.style == "plain":
            return unchecked("Its ^ may be the exclusive or of bits.")
        if wording.DATE.search(f"{left.text} {right.text}"):
            return unchecked("It holds a date.")
        if left.array and right.array and relation == "=" and not chain.modulus:
            return self.by_entries(place, left.array, right.array, work)
        if not (left.tree and right.tree):
            return unchecked("A side is in words, or is not a whole expression.")
        is_closed = not unknowns(left.tree) | unknowns(right.tree)
        if is_modular(chain, index):
            return modular(chain, index, work) if is_closed else CONDITION
        if is_closed:
            return self.numeric(place, left, right, work)
        return self.symbolic(place, left, right, work) if relation in ("=", "approx") else CONDITION

    def by_entries(self, place: Place, left: Node, right: Node, work: Work) -> Finding:
        these, those = (entries(self.knowledge.read(side), work) for side in (left, right))
        pairs = [pair for rows in zip(these, those, strict=False) for pair in zip(*rows, strict=False)]
        if list(map(len, these)) != list(map(len, those)) or any(unknowns(a) | unknowns(b) for a, b in pairs):
            return unchecked("Its sides have variables in them, or are of different shapes.")
        setting = Setting(work, place.tail[:80], frozenset(self.moduli), self.has_bases, False, self.is_inexact)
        findings = [compare(Side("", a), "=", Side("", b), setting) for a, b in pairs]
        for number, (finding, (a, _)) in enumerate(zip(findings, pairs, strict=True), 1):
            if finding.status == "invalid" and not literal(a):
                return invalid(f"In entry {number}, t{finding.reason[1:]}")
        is_valid = all(finding.status == "valid" for finding in findings)
        return valid("The sides agree in every entry.") if is_valid else unchecked("It may name a point or a case.")

    def numeric(self, place: Place, left: Side, right: Side, work: Work) -> Finding:
        assert left.tree and right.tree
        chain, relation = place.chain, place.chain.relations[place.index]
        near = f"{place.sentence[-120:]} {wording.opening(place.tail)[:160]}"
        is_continued = place.index + 1 < len(chain.relations)
        setting = Setting(work, near, frozenset(self.moduli), self.has_bases, is_continued, self.is_inexact)
        finding = compare(left, relation, right, setting)
        if finding.status != "invalid":
            return finding
        first, second = literal(left.tree), literal(right.tree)
        if first and second and not (first.base or second.base) and (len(chain.sides) == 2 or relation == "="):
            return unchecked("Two bare numbers may be a label and its value, or a contradiction drawn on purpose.")
        is_after_word = place.index == 0 and chain.formula.style == "plain" and re.search(r"[A-Za-z] *$", place.lead)
        if first and (is_after_word or left.units):
            return unchecked("The number on the left may be part of a label.")
        targets = [
            one.options[0].right
            for one in self.knowledge.statements[-30:]
            if not isinstance(one.options[0].left, Symbol)
        ]
        is_trial = (
            len(chain.sides) == 2 and (first or not second or right.tree in targets) and not (second and second.base)
        )
        if is_trial and not place.is_carried and relation != "!=" and wording.CANDIDATE.search(place.sentence):
            return unchecked("It is false, but may only be put to the test.")
        return finding

    def symbolic(self, place: Place, left: Side, right: Side, work: Work) -> Finding:
        assert left.tree and right.tree
        a, b = self.knowledge.expanded(left.tree), self.knowledge.expanded(right.tree)
        is_call = isinstance(left.tree, Apply) and a != left.tree
        if not unknowns(b) and (is_call or not isinstance(a, Symbol | Apply)):
            finding = self.substitution(place, replace(left, tree=a), replace(right, tree=b), work)
            may_cancel = finding == CONDITION and unknowns(a) and any(isinstance(node, Call | Div) for node in walk(a))
            return found if may_cancel and (found := identity(a, b, work)).status == "valid" else finding
        if (isinstance(a, Symbol | Apply) and a != b) or not unknowns(a):
            return CONDITION
        if any(isinstance(node, Apply) for side in (a, b) for node in walk(side)) and unknowns(a) != unknowns(b):
            return CONDITION
        finding = identity(a, b, work)
        if finding.status == "valid":
            return finding
        if finding.status == "invalid" and is_meant_as_identity(place, a, b, is_call, self.knowledge):
            return self.with_conditions(a, b, finding, work)
        return CONDITION

    def substitution(self, place: Place, left: Side, right: Side, work: Work) -> Finding:
        """A formula, and then the same with numbers in it."""
        assert left.tree and right.tree
        names = sorted(unknowns(left.tree))
        histories = [self.knowledge.values.get(name, [])[::-1] for name in names]
        if not all(histories) or any(isinstance(node, Derivative) for node in walk(left.tree)):
            return CONDITION
        findings = []
        for values in islice(product(*histories), _MOST_ASSIGNMENTS):
            filled = replace(left, tree=substitute(left.tree, dict(zip(names, values, strict=True))))
            findings.append(self.numeric(place, filled, right, work))
            if findings[-1].status == "valid":
                return findings[-1]
        is_just_given = all(re.search(rf"(?<![\w\\]){re.escape(name)} ?=", place.sentence) for name in names)
        if any(finding.status != "invalid" for finding in findings) or not (
            math.prod(map(len, histories)) == 1 or is_just_given
        ):
            return CONDITION
        if left.units or right.measures or self.knowledge.measured.intersection(names):
            return CONDITION  # a value may have been converted on the way
        if names and (literal(right.tree) or not _has_shape(left.tree, right.tree)):
            return CONDITION
        mentioned = self.mentioned | _numerals(place.lead)
        if (
            names
            and not is_just_given
            and all(
                node.value in mentioned
                for node in walk(right.tree)
                if isinstance(node, Number) and node not in walk(left.tree)
            )
        ):
            return CONDITION  # the letters may have been given new values in words
        given = f"With the value{'s' * (len(names) > 1)} given for {', '.join(names)}" if names else "By its definition"
        return invalid(f"{given}, t{findings[0].reason[1:]}")

    def with_conditions(self, left: Node, right: Node, finding: Finding, work: Work) -> Finding:
        """Sides that differ as functions may be equal because of an equation known to hold."""
        if any(isinstance(node, Derivative | Integral) for side in (left, right) for node in walk(side)):
            return finding
        claims = [Equation(a, b, "") for a in signs(left) for b in signs(right)]
        names = claims[0].names
        known = [one for one in reversed(self.knowledge.statements) if one.relation == "=" and one.names & names]
        inner = [one for one in known if one.names <= names][:16]
        groups = [[option] for one in inner for option in one.options]
        several = known[:2], known[:3], known[:5], inner[:2], inner[:3], [one for one in known if one.is_given][:4]
        groups += [[one.options[0] for one in group] for group in several if len(group) > 1]
        for equations in groups:
            for point in islice(solutions(equations, names, work, 3), 2):
                # A root that both sides share excuses no factorisation.
                if any(claim.holds(point, 1e-9) and abs(claim.sides(point)[0]) > 1e-7 for claim in claims):
                    return unchecked("It is no identity, but may hold by an earlier equation.")
        return finding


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

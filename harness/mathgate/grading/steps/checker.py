"""Walks through a solution, putting each claim to the check that fits it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain as chained
from typing import TypeVar

from mathgate.errors import MathgateError, clip
from mathgate.grading.steps import wording
from mathgate.grading.steps.candidates import claimed_solutions
from mathgate.grading.steps.chains import Chain, Notation, Side, chains_of, read_side
from mathgate.grading.steps.claims import CONDITION, Claim, Finding, Gap, Source, StepReport, unchecked, valid
from mathgate.grading.steps.conclusion import boxed_answer
from mathgate.grading.steps.continuation import continued
from mathgate.grading.steps.deductions import Deductions
from mathgate.grading.steps.derivation import derivation
from mathgate.grading.steps.expressions import Expressions, same_expression
from mathgate.grading.steps.facts import Fact, stated_facts
from mathgate.grading.steps.graph import Graph, Move
from mathgate.grading.steps.knowledge import Knowledge, Statement
from mathgate.grading.steps.layout import split_steps, undecorated
from mathgate.grading.steps.links import Links
from mathgate.grading.steps.passage import Passage, Place
from mathgate.grading.steps.restatements import restated
from mathgate.grading.steps.values import NO_VALUE
from mathgate.grading.steps.worded import true_without_words
from mathgate.maths.tree import Call, Node
from mathgate.maths.values.exact import TooMuchWork, Work

F = TypeVar("F", Finding, Finding | None)
_MOST_CHARACTERS = 30_000
_MOST_FOLLOWED = 300
_LEAST_WORK = 200
_SOLUTION_WORK = 300_000
_CLAIM_WORK = 130_000
_SHOWN = {"approx": "≈", "equiv": "≡", "not equiv": "≢", "divides": "|", "not divides": "∤"}


def check_steps(problem: str, steps: str | Sequence[str]) -> StepReport:
    """Check each claim of a solution, given as a list of steps or as one whole reply.

    A claim is `invalid` only with a witness in its reason, and `unchecked` when there is any doubt.
    """
    if not isinstance(problem, str | None):
        raise MathgateError(f"The problem must be text, not {type(problem).__name__}.")
    texts = _as_steps(steps)
    read, room = [], _MOST_CHARACTERS
    for text in texts:
        if (room := room - len(text) - 10) < 0:
            break
        read.append(undecorated(text))
    walk = _Walk(undecorated((problem or "")[: _MOST_CHARACTERS // 5]), read)
    moves = walk.run()
    graph = walk.graph(moves)
    if slips := list(restated(graph, read)):
        moves = sorted([*slips, *moves], key=lambda move: move.claim.step)
        graph = walk.graph(moves)
    reason = f"Only the first {_MOST_CHARACTERS:,} characters of a solution are checked."
    unread = [Claim(step, clip(texts[step]), "unchecked", reason) for step in range(len(read), len(texts))]
    claims = [*(move.claim for move in moves), *unread]
    found = derivation(graph, walk.problem, texts[: len(read)], walk.knowledge.read)
    sources = found.sources + [Source((), (), False)] * (len(claims) - len(found.sources))
    return StepReport(
        texts, claims, found._replace(sources=sources, gap=Gap(len(read), "", reason) if unread else found.gap)
    )


def _as_steps(steps: str | Sequence[str]) -> list[str]:
    if isinstance(steps, str):
        return split_steps(steps)
    if not isinstance(steps, Sequence) or not all(isinstance(one, str) for one in steps):
        raise MathgateError(f"The steps must be one text or a list of texts, not {clip(repr(steps))}.")
    return list(steps)


class _Walk:
    def __init__(self, problem: str, steps: list[str]) -> None:
        self.problem, self.steps, self.passage = problem, steps, Passage(steps)
        everything = "\n".join([problem, *steps])
        self.notation = Notation.of(problem, everything)
        self.knowledge = Knowledge.of(problem, everything)
        self.links = Links(self.knowledge, problem)
        self.deductions = Deductions(self.knowledge, self.passage)
        self.given = [self.prepared(chain) for chain in chains_of(problem, -1, self.notation)]
        self.expressions = Expressions(problem, self.given, self.knowledge)
        self.moves: list[Move] = []
        self.formulas: set[Node] = set()
        self.work_left = _SOLUTION_WORK
        self.previous: Chain | None = None

    def run(self) -> list[Move]:
        for chain in self.given:
            self.deductions.learn(chain, is_given=True)
            self.formulas.update(side.tree for side in chain.sides if side.tree)
        equations = list(self.knowledge.statements)
        for step, text in enumerate(self.steps):
            self.links.enter(text)
            for chain in chains_of(text, step, self.notation):
                self.visit(self.prepared(chain))
            for fact in chained(stated_facts(text), claimed_solutions(text, self.problem, equations)):
                self.visit_fact(step, fact)
        if self.steps and (boxed := boxed_answer(self.problem, self.steps, self.knowledge, self.notation)):
            self.moves.append(boxed)
        return sorted(self.moves, key=lambda move: move.claim.step)

    def graph(self, moves: list[Move]) -> Graph:
        graph = Graph(self.problem, self.steps, self.formulas)
        for move in moves[:_MOST_FOLLOWED]:
            graph.add(move)
        return graph

    def visit_fact(self, step: int, fact: Fact) -> None:
        if self.links.has_bases and "digits" in fact.text:
            return
        claim = _claim(step, fact.text, self.bounded(fact.check), fact.before, fact.after)
        *inputs, last = fact.numbers
        left = Side("", Call("fact", tuple(filter(None, (read_side(one, Notation()).tree for one in inputs)))))
        self.moves.append(Move(claim, left, read_side(last, Notation()), fact.position, fact.has_result))

    def prepared(self, chain: Chain) -> Chain:
        for side in chain.sides:
            side.tree = self.knowledge.read(side.tree) if side.tree and side.is_whole else None
        return chain

    def visit(self, chain: Chain) -> None:
        if self.is_passing_mention(chain):
            return
        previous, lead, tail = self.previous, self.passage.between(self.previous, chain), self.passage.after(chain)
        if chain.formula.style != "note":
            self.previous = chain
        joined = chain if re.match(r"\W*or\b", tail) else continued(chain, previous, lead, self.passage.sentence(chain))
        if joined is chain:
            self.visit_expression(chain, lead, tail)
        self.visit_links(chain, Place(joined, 0, lead, self.passage.sentence(chain), tail, joined is not chain))

    def visit_links(self, chain: Chain, first: Place) -> None:
        is_note, lead = chain.formula.style == "note", first.lead
        places = [replace(first, index=index) for index in range(len(first.chain.relations))]
        findings = [self.bounded(partial(self.links.check, place)) for place in places]
        condition = findings.index(CONDITION) if CONDITION in findings else None
        if chain.relations and not is_note:
            self.deduce(chain, lead, findings)
        for place, finding in zip(places, findings, strict=True):
            self.record(place, finding, self.deductions.statement if place.index == condition and not is_note else None)

    def visit_expression(self, chain: Chain, lead: str, tail: str) -> None:
        if given := self.expressions.restated_by(chain, lead):
            side = chain.sides[0]
            finding = self.bounded(partial(same_expression, given, side, lead))
            claim = _claim(chain.step, f"{given.text} = {side.text}", finding, lead, tail)
            self.moves.append(Move(claim, given, side, chain.formula.start))

    def record(self, place: Place, finding: Finding, statement: Statement | None) -> None:
        left, right = place.chain.sides[place.index : place.index + 2]
        may_be_worded = finding.status == "unchecked" and place.relation == "=" and self.work_left > 0
        if may_be_worded and (bare := true_without_words(left, right)):
            (left, right), finding, statement = bare, valid("It holds with its words left out."), None
        claim = _claim(place.chain.step, _shown(place), finding, *_words_that_may_excuse(place, statement))
        is_equality = place.relation in ("=", "approx", "equiv")
        self.moves.append(Move(claim, left, right, place.chain.formula.start, is_equality, statement, finding.premises))

    def is_passing_mention(self, chain: Chain) -> bool:
        """A short expression in a sentence, which must not come between a line and the one that goes on from it."""
        if chain.relations or chain.formula.style == "displayed" or len(chain.sides[0].text) >= 6:
            return False
        previous = self.previous
        return not previous or bool(previous.relations) or previous.formula.end <= chain.formula.start - 30

    def deduce(self, chain: Chain, lead: str, findings: list[Finding]) -> None:
        """The chain's first condition is checked against the statements before it."""
        is_condition = CONDITION in findings
        finding = self.bounded(partial(self.deductions.follow, chain, lead, is_condition))
        if not finding or not is_condition:
            return
        if finding.status == "valid" and findings.count(CONDITION) > 1:  # its ends agree, which shows no one link
            finding = CONDITION._replace(premises=finding.premises)
        # A slip later in the chain is not counted twice.
        if finding.status != "invalid" or all(one.status != "invalid" for one in findings):
            findings[findings.index(CONDITION)] = finding

    def bounded(self, check: Callable[[Work], F]) -> F:
        allowed = min(self.work_left, _CLAIM_WORK)
        work = Work(allowed)
        try:
            work.spend(_LEAST_WORK)
            return check(work)
        except (TooMuchWork, RecursionError):
            return unchecked("It needs more arithmetic than the limit allows.")
        except NO_VALUE as error:
            return unchecked(f"It could not be evaluated: {str(error) or 'it has no value'}.")
        finally:
            self.work_left -= allowed - max(work.left, 0)


def _claim(step: int, text: str, finding: Finding, lead: str, tail: str) -> Claim:
    if finding.status == "invalid":
        if tail.startswith("?") or wording.REJECTED.find(wording.rest_and_next(tail)):
            finding = unchecked("It is false, and the solution goes on to reject it.")
        elif wording.TRIED.find(lead[-60:]):
            finding = unchecked("It is false, but may only be put to the test.")
    return Claim(step, clip(re.sub(r"\\text\{ ([^{}]*)\}", r" \1", text), 300), finding.status, finding.reason)


def _words_that_may_excuse(place: Place, statement: Statement | None) -> tuple[str, str]:
    """What is tried or rejected is the outcome of a calculation. Only a retraction excuses a slip on the way to it."""
    is_on_the_way = place.index < len(place.chain.relations) - 1 or (statement is not None and len(statement.names) > 0)
    if is_on_the_way and not wording.RETRACTED.find(wording.rest_and_next(place.tail)):
        return place.lead, ""
    return place.lead, place.tail


def _shown(place: Place) -> str:
    left, right = place.chain.sides[place.index : place.index + 2]
    modulus = f" (mod {place.chain.modulus.text})" if place.chain.modulus else ""
    return f"{left.text} {_SHOWN.get(place.relation, place.relation)} {right.text}{modulus}"

"""Walks through a solution, putting each claim to the check that fits it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from mathgate.errors import MathgateError, clip
from mathgate.grading.steps import wording
from mathgate.grading.steps.chains import Chain, Notation, chains_of
from mathgate.grading.steps.claims import CONDITION, Claim, Finding, StepReport, unchecked
from mathgate.grading.steps.conclusion import boxed_answer
from mathgate.grading.steps.continuation import continued
from mathgate.grading.steps.deductions import Deductions
from mathgate.grading.steps.facts import stated_facts
from mathgate.grading.steps.knowledge import Knowledge
from mathgate.grading.steps.layout import split_steps, undecorated
from mathgate.grading.steps.links import Links
from mathgate.grading.steps.passage import Passage, Place
from mathgate.grading.steps.values import NO_VALUE
from mathgate.maths.values.exact import TooMuchWork, Work

F = TypeVar("F", Finding, Finding | None)
_MOST_CHARACTERS = 30_000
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
    claims = _Walk(undecorated((problem or "")[: _MOST_CHARACTERS // 5]), read).run()
    reason = f"Only the first {_MOST_CHARACTERS:,} characters of a solution are checked."
    claims += [Claim(step, clip(texts[step]), "unchecked", reason) for step in range(len(read), len(texts))]
    return StepReport(texts, sorted(claims, key=lambda claim: claim.step))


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
        self.claims: list[Claim] = []
        self.work_left = _SOLUTION_WORK
        self.previous: Chain | None = None

    def run(self) -> list[Claim]:
        for chain in chains_of(self.problem, -1, self.notation):
            self.deductions.learn(self.prepared(chain), is_given=True)
        for step, text in enumerate(self.steps):
            self.links.enter(text)
            for chain in chains_of(text, step, self.notation):
                self.visit(self.prepared(chain))
            for fact, before, after, check in stated_facts(text):
                self.record(step, fact, self.bounded(check), before, after)
        if self.steps and (boxed := boxed_answer(self.problem, self.steps, self.knowledge, self.notation)):
            self.claims.append(boxed)
        return self.claims

    def prepared(self, chain: Chain) -> Chain:
        for side in chain.sides:
            side.tree = self.knowledge.read(side.tree) if side.tree and side.is_whole else None
        return chain

    def visit(self, chain: Chain) -> None:
        if self.is_passing_mention(chain):
            return
        previous, lead, tail = self.previous, self.passage.between(self.previous, chain), self.passage.after(chain)
        is_note = chain.formula.style == "note"
        if not is_note:
            self.previous = chain
        joined = chain if re.match(r"\W*or\b", tail) else continued(chain, previous, lead)
        first = Place(joined, 0, lead, self.passage.sentence(chain), tail, joined is not chain)
        places = [replace(first, index=index) for index in range(len(joined.relations))]
        findings = [self.bounded(partial(self.links.check, place)) for place in places]
        if chain.relations and not is_note:
            self.deduce(chain, lead, findings)
        for place, finding in zip(places, findings, strict=True):
            self.record(chain.step, _shown(place), finding, lead, tail)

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

    def record(self, step: int, text: str, finding: Finding, lead: str, tail: str) -> None:
        if finding.status == "invalid":
            if tail.startswith("?") or wording.REJECTED.find(wording.rest_and_next(tail)):
                finding = unchecked("It is false, and the solution goes on to reject it.")
            elif wording.TRIED.find(lead[-60:]):
                finding = unchecked("It is false, but may only be put to the test.")
        self.claims.append(Claim(step, clip(re.sub(r"\\text\{ ([^{}]*)\}", r" \1", text), 300), *finding))


def _shown(place: Place) -> str:
    left, right = place.chain.sides[place.index : place.index + 2]
    modulus = f" (mod {place.chain.modulus.text})" if place.chain.modulus else ""
    return f"{left.text} {_SHOWN.get(place.relation, place.relation)} {right.text}{modulus}"

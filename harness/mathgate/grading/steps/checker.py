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
    if not isinstance(steps, str) and not (isinstance(steps, Sequence) and all(isinstance(one, str) for one in steps)):
        raise MathgateError(f"The steps must be one text or a list of texts, not {clip(repr(steps))}.")
    texts = split_steps(steps) if isinstance(steps, str) else list(steps)
    read, room = [], _MOST_CHARACTERS
    for text in texts:
        if (room := room - len(text) - 10) < 0:
            break
        read.append(undecorated(text))
    claims = _Walk(undecorated((problem or "")[: _MOST_CHARACTERS // 5]), read).run()
    reason = f"Only the first {_MOST_CHARACTERS:,} characters of a solution are checked."
    claims += [Claim(step, clip(texts[step]), "unchecked", reason) for step in range(len(read), len(texts))]
    return StepReport(texts, sorted(claims, key=lambda claim: claim.step))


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
        if not chain.relations and chain.formula.style != "displayed" and len(chain.sides[0].text) < 6:
            previous = self.previous
            if not (previous and not previous.relations and previous.formula.end > chain.formula.start - 30):
                return
        previous, lead, tail = self.previous, self.passage.between(self.previous, chain), self.passage.after(chain)
        if chain.formula.style != "note":
            self.previous = chain
        joined = continued(chain, previous, lead) if not re.match(r"\W*or\b", tail) else chain
        place = Place(joined, 0, lead, self.passage.sentence(chain), tail, joined is not chain)
        findings = [
            self.bounded(partial(self.links.check, replace(place, index=n))) for n in range(len(joined.relations))
        ]
        if chain.relations and chain.formula.style != "note":
            is_condition = CONDITION in findings
            finding = self.bounded(partial(self.deductions.follow, chain, lead, is_condition))
            # A slip later in the chain is not counted twice.
            is_echo = finding and finding.status == "invalid" and any(one.status == "invalid" for one in findings)
            if finding and is_condition and not is_echo:
                findings[findings.index(CONDITION)] = finding
        for left, relation, right, finding in zip(
            joined.sides, joined.relations, joined.sides[1:], findings, strict=False
        ):
            modulus = f" (mod {joined.modulus.text})" if joined.modulus else ""
            self.record(
                chain.step, f"{left.text} {_SHOWN.get(relation, relation)} {right.text}{modulus}", finding, lead, tail
            )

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
            if tail.startswith("?") or wording.REJECTED.search(wording.opening(tail)):
                finding = unchecked("It is false, and the solution goes on to reject it.")
            elif wording.TRIED.search(lead[-60:]):
                finding = unchecked("It is false, but may only be put to the test.")
        self.claims.append(Claim(step, clip(re.sub(r"\\text\{ ([^{}]*)\}", r" \1", text), 300), *finding))

"""The words around a chain."""

import re
from dataclasses import dataclass

from mathgate.grading.steps import wording
from mathgate.grading.steps.chains import Chain

_REACH = 1000


@dataclass(frozen=True, slots=True)
class Place:
    """One link of a chain, with its surroundings."""

    chain: Chain
    index: int
    lead: str
    """The words since the chain before."""
    sentence: str
    tail: str
    is_carried: bool
    """The chain's first side is from an earlier line."""

    @property
    def relation(self) -> str:
        return self.chain.relations[self.index]


@dataclass(frozen=True, slots=True)
class Passage:
    steps: list[str]

    def between(self, first: Chain | None, second: Chain) -> str:
        if first and first.formula is second.formula:
            return second.joiner
        step, start = (first.step, first.formula.end) if first and first.step >= second.step - 2 else (0, 0)
        texts = [*self.steps[max(step, second.step - 2) : second.step], self.steps[second.step][: second.formula.start]]
        return re.sub(r"Step \d+", "", wording.plain("\n".join(texts)[start:][-_REACH:])) + f" {second.joiner}"

    def sentence(self, chain: Chain) -> str:
        """Its sentence up to it, with any formulas in that."""
        start = chain.formula.start
        return wording.closing(wording.plain(self.steps[chain.step][max(start - 400, 0) : start]))

    def after(self, chain: Chain) -> str:
        rest = self.steps[chain.step][chain.formula.end : chain.formula.end + 300]
        if not rest.strip(" .\n") and chain.step + 1 < len(self.steps):
            rest = ". " + self.steps[chain.step + 1][:200]
        return wording.plain(f"{chain.rest} {rest}").strip()

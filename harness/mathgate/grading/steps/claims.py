"""What checking a solution gives."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from mathgate.grading.steps.knowledge import Statement

Status = Literal["valid", "invalid", "unchecked"]


class Finding(NamedTuple):
    status: Status
    reason: str
    premises: tuple["Statement", ...] = ()
    """The equations that it follows from."""


def valid(reason: str, *premises: "Statement") -> Finding:
    return Finding("valid", reason, premises)


def invalid(witness: str) -> Finding:
    return Finding("invalid", witness)


def unchecked(reason: str) -> Finding:
    return Finding("unchecked", reason)


CONDITION = unchecked("It is a condition, a definition or a fact from elsewhere.")


@dataclass(frozen=True, slots=True)
class Claim:
    step: int
    """The index of its step, from 0."""
    text: str
    status: Status
    reason: str
    """For an invalid claim, the witness: the two values, or a counterexample."""


class Source(NamedTuple):
    """What one claim draws on."""

    givens: tuple[str, ...]
    """Numbers and letters of the problem."""
    claims: tuple[int, ...]
    """Indices of earlier claims."""
    counts: bool
    """It draws on the problem, and is refuted, or else is worked out from it and bears on the final answer."""


class Gap(NamedTuple):
    """The first place where checked claims fail to lead from the problem to the answer."""

    step: int
    text: str
    reason: str


class Derivation(NamedTuple):
    sources: list[Source]
    gap: Gap | None
    is_padded: bool
    """No valid claim has anything to do with getting from the problem to the answer."""
    has_valid_claims: bool
    """Other than that the box repeats the last value, which says nothing of how that value was found."""


@dataclass(frozen=True, slots=True)
class StepReport:
    steps: list[str]
    claims: list[Claim]
    derivation: Derivation

    @property
    def derived(self) -> bool:
        """Whether checked claims lead from the problem's own numbers to the final answer, be that right or wrong."""
        return self.gap is None

    @property
    def gap(self) -> Gap | None:
        return self.derivation.gap

    @property
    def sources(self) -> list[Source]:
        """One for each claim."""
        return self.derivation.sources

    @property
    def first_error(self) -> int | None:
        """The index of the first refuted step. None does not mean that the solution is sound."""
        return next((claim.step for claim in self.claims if claim.status == "invalid"), None)

    @property
    def score(self) -> float | None:
        """Valid claims over checked claims, or None when nothing could be checked."""
        checked = [claim.status == "valid" for claim in self.claims if claim.status != "unchecked"]
        return sum(checked) / len(checked) if checked else None

    @property
    def pss(self) -> float | None:
        """`score` over the valid claims that count, and all refuted ones. Padding alone gets 0."""
        counted = sum(
            one.counts and claim.status == "valid" for one, claim in zip(self.sources, self.claims, strict=True)
        )
        refuted = sum(claim.status == "invalid" for claim in self.claims)
        if counted + refuted:
            return counted / (counted + refuted)
        return 0.0 if self.derivation.has_valid_claims and self.derivation.is_padded else None

    @property
    def coverage(self) -> float:
        """The share of the claims that count."""
        return sum(one.counts for one in self.sources) / max(len(self.claims), 1)

    @property
    def shows_no_working(self) -> bool:
        """Whether it is padding, or one step with nothing in it to check."""
        is_refuted = self.first_error is not None
        return (
            self.derivation.is_padded and not is_refuted and (self.derivation.has_valid_claims or len(self.steps) == 1)
        )

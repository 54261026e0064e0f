"""What a comparison finds, and what it is told."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mathgate.grading.question import Question
from mathgate.maths.values.exact import Work

Status = Literal["equal", "different", "unresolved"]
BEST_FIRST = ("equal", "unresolved", "different")


@dataclass(frozen=True, slots=True)
class Verdict:
    """The result of `verify`. It is true only when `status` is "equal"."""

    status: Status
    answer: str | None
    """The text taken from the response, or None when it gave no answer."""
    reason: str
    committed: bool = False
    """Whether the response marked this as its answer, as a box does, rather than leaving it to be guessed."""

    def __bool__(self) -> bool:
        return self.status == "equal"


class Finding(NamedTuple):
    status: Status
    why: str
    """A clause in lower case, which becomes part of the verdict's reason."""

    def __bool__(self) -> bool:
        return self.status == "equal"


class Match(NamedTuple):
    """What a matcher finds."""

    shown: str | None
    """The answer as it is to be reported, or None when the reply has none of the kind asked for."""
    finding: Finding


def equal(why: str) -> Finding:
    return Finding("equal", why)


def different(why: str) -> Finding:
    return Finding("different", why)


def unresolved(why: str) -> Finding:
    return Finding("unresolved", why)


def best(findings: Iterable[Finding]) -> Finding:
    """The first that is equal; failing that the first unresolved; failing that the first."""
    kept = None
    for finding in findings:
        if finding:
            return finding
        if kept is None or (kept.status == "different" and finding.status == "unresolved"):
            kept = finding
    assert kept is not None
    return kept


def every(findings: Iterable[Finding], why: str) -> Finding:
    """Equal, for the reason given, when all are. One that is different settles it."""
    doubt = None
    for finding in findings:
        if finding.status == "different":
            return finding
        if finding.status == "unresolved":
            doubt = finding
    return equal(why) if doubt is None else doubt


def quoted(text: str) -> str:
    """The start of a text, for a reason."""
    text = " ".join(text[:200].split())
    return f"`{text}`" if len(text) <= 60 else f"`{text[:57]}...`"


@dataclass(slots=True)
class Allowance:
    """A count of costly calls, which copies of a context share."""

    left: int

    def take(self) -> bool:
        self.left -= 1
        return self.left >= 0


@dataclass(slots=True)
class Context:
    """What one verdict may draw on."""

    question: Question
    rounding: int | None = None
    tolerance: float | None = None
    form: str | None = None
    exact: bool = False
    """No decimal may stand for another value."""
    work: Work = field(default_factory=Work)
    evaluations: Allowance = field(default_factory=lambda: Allowance(6))
    sympy_calls: Allowance = field(default_factory=lambda: Allowance(1))

"""The shapes in which a case travels: the `Reply` from outside, the graded `Record`, and the small `Row` that
statistics keep."""

from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from mathgate.files import Json


class RefutedStep(TypedDict):
    step: int
    """Counted from 0. People are shown the next number."""
    text: str
    reason: str


class StepClaim(RefutedStep):
    status: str


class Overridden(TypedDict):
    """The verdict that a reviewer set aside, and why."""

    outcome: str
    reason: str
    note: str


class _Usage(TypedDict, total=False):
    finish: str
    latency: float | None
    asked_at: float
    input_tokens: int | None
    output_tokens: int | None
    reasoning_tokens: int | None
    cached_tokens: int | None
    cost: float | None
    theirs: dict[str, bool]
    """The verdicts that a file of outputs gave it, by the name of their scorer."""


class Reply(_Usage, total=False):
    """All that a case got from outside. With `error`, there is nothing to grade."""

    error: str

    # From a model that solves a problem, and from the models that are asked about its solution
    response: str
    reasoning: str
    tool_calls: list[Json]
    judge: Json
    prm: Json
    critic: Json

    # From a generation endpoint, and from the model that gives a second opinion
    stream: str
    ending: str
    first_event: float | None
    solver_response: str
    solver_finish: str
    solver_error: str


class _SolvingFacts(TypedDict, total=False):
    judged: bool
    refuted: RefutedStep
    gap: RefutedStep
    derived: bool
    pss: float | None
    formalization: str
    reference: str
    reference_value: str | None


class _GenerationFacts(TypedDict, total=False):
    question: str
    audit: str
    audit_reason: str
    right_answer: str | None
    second_opinion: str
    solver_answer: str | None
    cause: str
    cause_class: str
    gates: dict[str, str]
    gate_ms: dict[str, float]
    gate_codes: dict[str, str]
    attempts: int | None
    generation_model: str
    refined_by: list[str]
    step_failures: list[str]
    breaches: list[str]
    template: bool
    topic_guard: bool
    guard_replaced: bool
    stored_intent: bool
    copies_source: bool


class _Graded(_Usage, _SolvingFacts, _GenerationFacts):
    """A kind may add facts of its own, which `fact` reads."""

    suite: str
    id: str
    system: str
    sample: int
    outcome: str
    reason: str
    position: int
    """Its place among all the suite's cases."""
    answer: NotRequired[str | None]
    overridden: NotRequired[Overridden]


class Record(_Graded):
    """One line of the JSONL report."""

    item: Json
    reply_keys: list[str]
    """The keys that came from outside, which are all that grading it again needs."""
    format: int
    response: NotRequired[str]
    reasoning: NotRequired[str]
    claims: NotRequired[list[StepClaim]]


class Labels(TypedDict):
    """What breakdowns and the scopes of gates can choose an item by."""

    id: str
    tags: Sequence[str]
    fields: dict[str, str]


class Listed(Labels):
    """An item in a suite's roster."""

    cluster: str


class Row(_Graded):
    """A record without its item and its long texts. It is also `Labels`."""

    tags: Sequence[str]
    fields: dict[str, str]
    cluster: str
    """The problem that it is a sample or a variant of."""
    vote: NotRequired[str]
    """Stands for all the equivalent answers to its item."""
    supposed: NotRequired[bool]
    """It is ungraded, and a gate is supposing it right or wrong."""


def fact(case: Mapping[str, object], name: str, default: Any = None) -> Any:
    """A fact of a record or a row whose name is only known at run time."""
    return case.get(name, default)

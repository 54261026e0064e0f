"""A model's request, from the settings, and what its replies cost."""

from typing import cast

from mathgate.files import Json
from mathgate.kinds.facts import Reply
from mathgate.specs.prompt import Completions
from mathgate.specs.settings import Settings
from mathgate.systems.chat import CaseKey, Completion, Recorded, Request

# Repeating a greedy request would only give the same reply again.
_TEMPERATURE_WITH_REPEATS = 0.7


def request_for(messages: list[Json], settings: Settings, key: CaseKey, question: str = "") -> Request:
    default = _TEMPERATURE_WITH_REPEATS if settings.repeats > 1 else 0.0
    return Request(
        messages,
        key,
        max_tokens=settings.max_tokens or (Completions().max_tokens if settings.api == "completions" else None),
        temperature=default if settings.temperature is None else settings.temperature,
        temperature_is_default=settings.temperature is None,
        top_p=settings.top_p,
        stop=tuple(settings.stop),
        seed=(settings.seed * 10_007 + key[2]) % 2**31,
        reasoning_effort=settings.reasoning_effort,
        api=settings.api,
        extra_body=settings.extra_body,
        question=question,
    )


def reply_from(completion: Completion) -> Reply:
    """What the server did not give is left out."""
    reply = Reply(
        finish=completion.finish,
        reasoning=completion.reasoning,
        input_tokens=completion.input_tokens,
        output_tokens=completion.output_tokens,
        reasoning_tokens=completion.reasoning_tokens,
        cached_tokens=completion.cached_tokens,
        latency=completion.latency,
        cost=completion.cost,
        tool_calls=completion.tool_calls,
    )
    if completion.asked_at is not None:
        reply["asked_at"] = completion.asked_at
    if isinstance(completion, Recorded) and completion.theirs:
        reply["theirs"] = completion.theirs
    given = {name: value for name, value in reply.items() if value not in (None, "", [])}
    return cast(Reply, {"response": completion.text, **given})


def add_cost(facts: Reply | Json, cost: float | None) -> None:
    """A cost that is unknown stays absent: it is not zero."""
    if cost is not None:
        facts["cost"] = (facts.get("cost") or 0) + cost

"""A model's request, from the settings, and what its replies cost."""

from mathgate.files import Json
from mathgate.specs.prompt import Completions
from mathgate.specs.settings import Settings
from mathgate.systems.chat import CaseKey, Request

# Repeating a greedy request would only give the same reply again.
_TEMPERATURE_WITH_REPEATS = 0.7


def request_for(messages: list[Json], settings: Settings, key: CaseKey) -> Request:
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
    )


def add_cost(facts: Json, cost: float | None) -> None:
    """A cost that is unknown stays absent: it is not zero."""
    if cost is not None:
        facts["cost"] = facts.get("cost", 0) + cost

"""Asks the judge about a case that mathematics left unresolved, and applies its ruling."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from mathgate.errors import clip
from mathgate.files import Json
from mathgate.grading.judge.rubric import Ruling, UnusableReply
from mathgate.kinds.asking import add_cost
from mathgate.specs.settings import Settings
from mathgate.systems.chat import CaseKey, Completion, Request
from mathgate.systems.faults import CallFailed

Chat = Callable[[Request], Awaitable[Completion]]
_MOST_TOKENS = 65_535


async def consult(chat: Chat, settings: Settings, key: CaseKey, prompt: str, read: Callable[[str], Ruling]) -> Json:
    """The record of one judgement: `passed`, `rationale`, `marks` and `stop_reason`, or else `error`."""
    tokens = settings.judge_max_tokens
    request = Request(
        [{"role": "user", "content": prompt}], key, tokens, reasoning_effort=settings.judge_reasoning_effort
    )
    judgement: Json = {"model": settings.judge}
    for limit in (tokens, max(tokens, min(max(2 * tokens, tokens + 1024), _MOST_TOKENS))):
        try:
            completion = await chat(replace(request, max_tokens=limit))
        except CallFailed as error:
            if calls := getattr(error, "calls", None):
                judgement["tool_calls"] = [*judgement.get("tool_calls", ()), *calls]
            return {**judgement, "error": f"the judge could not be asked: {error}"}
        judgement["stop_reason"] = completion.finish
        add_cost(judgement, completion.cost)
        if completion.tool_calls:
            judgement["tool_calls"] = [*judgement.get("tool_calls", ()), *completion.tool_calls]
        if completion.finish == "refusal":
            return {**judgement, "error": "the judge refused, or its reply was filtered."}
        # Whatever a cut-off reply holds may be a draft that it was about to correct.
        if completion.finish != "length":
            try:
                return {**judgement, **vars(read(completion.text))}
            except UnusableReply as fault:
                return {**judgement, "error": f"the judge's reply is unusable ({fault}): {clip(completion.text)!r}"}
    return {**judgement, "error": f"the judge was cut off even at {limit} tokens. Raise --mg-judge-max-tokens."}


def ruled(facts: Json, judgement: Json | None) -> Json:
    """The facts of a graded case after the judgement. It never overrules mathematics."""
    if not judgement or facts["outcome"] != "unresolved":
        return facts
    if "error" in judgement:
        return {**facts, "outcome": "error", "reason": judgement["error"]}
    if judgement["passed"] is None:
        return {**facts, "reason": f"{facts['reason']} The judge could not tell either."}
    outcome = "correct" if judgement["passed"] else "wrong"
    return {**facts, "outcome": outcome, "judged": True, "reason": f"By the judge: {clip(judgement['rationale'], 400)}"}

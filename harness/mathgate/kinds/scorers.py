"""Asks a reward model and a critic about a solution's steps, and lets a symbolic refutation overrule them."""

from collections.abc import Collection

from mathgate.errors import clip
from mathgate.files import Json
from mathgate.grading.judge.critic import critic_prompt, read_critique
from mathgate.grading.judge.rubric import UnusableReply
from mathgate.systems.caller import Caller
from mathgate.systems.chat import CaseKey, Request, Target
from mathgate.systems.faults import CallFailed

_SOUND_ABOVE = 0.5


async def ask_critic(caller: Caller, target: Target, key: CaseKey, problem: str, steps: list[str], tokens: int) -> Json:
    """`first_error` and `rationale`, or else `error`."""
    try:
        reply = await caller.chat(
            target, Request([{"role": "user", "content": critic_prompt(problem, steps)}], key, tokens)
        )
    except CallFailed as error:
        return {"error": f"the critic could not be asked: {error}"}
    cost = {} if reply.cost is None else {"cost": reply.cost}
    if reply.finish == "length":
        return {**cost, "error": f"the critic was cut off at {tokens} tokens. Raise --mg-judge-max-tokens"}
    if reply.finish == "refusal":
        return {**cost, "error": "the critic refused, or its reply was filtered"}
    try:
        first_error, rationale = read_critique(reply.text, len(steps))
    except UnusableReply as fault:
        return {**cost, "error": f"the critic's reply is unusable ({fault}): {clip(reply.text)!r}"}
    return {**cost, "first_error": first_error, "rationale": clip(rationale, 600), "steps": len(steps)}


def rejected_steps(scored: Json) -> list[int]:
    """The steps that a reward model or a critic holds to be wrong."""
    if "scores" in scored:
        return [index for index, score in enumerate(scored["scores"]) if score <= _SOUND_ABOVE]
    return [] if scored["first_error"] is None else [scored["first_error"]]


def soundness(scored: Json, refuted: Collection[int]) -> float:
    """For a reward model, the share of steps accepted; for a critic, the share before the first wrong one."""
    wrong = {*rejected_steps(scored), *refuted}
    if "scores" in scored:
        return sum(index not in wrong for index in range(len(scored["scores"]))) / len(scored["scores"])
    return float(min([*wrong, scored["steps"]]) / scored["steps"])

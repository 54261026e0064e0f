"""A process reward model, which gives each step of a solution its probability of being sound."""

import json
import re
from contextlib import suppress
from pathlib import Path

from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.specs.settings import Settings
from mathgate.systems.caller import Caller
from mathgate.systems.faults import CallFailed
from mathgate.systems.local.process import ModelProcess

ALIASES = {"prm-judge": "hf/HuggingFaceH4/Qwen2.5-Math-1.5B-Instruct-PRM-0.2"}
_FAMILIES = {
    "Qwen": "qwen|qwq|skywork-o1-open-prm",
    "Llama": "llama",
    "Mistral": "mistral|mathstral|mixtral|ministral",
    "DeepSeek": "deepseek",
    "Gemma": "gemma",
    "Phi": r"\bphi-?\d",
}


def reward_model_name(given: str) -> str:
    provider, _, name = ALIASES.get(given, given).partition("/")
    if provider != "hf" or not name:
        raise MathgateError(f"found the reward model {given!r}. Write hf/NAME, hf/FOLDER or prm-judge.")
    return name


def reward_process(caller: Caller, settings: Settings) -> ModelProcess:
    name = reward_model_name(str(settings.prm))
    engine, options = "mathgate.systems.local.reward_engine:RewardEngine", {"in_4_bits": settings.prm_4bit}
    key = engine, name, settings.prm_4bit, settings.device, settings.dtype
    return caller.shared(key, lambda: ModelProcess(engine, name, settings, options))


async def score_steps(caller: Caller, settings: Settings, problem: str, steps: list[str]) -> Json:
    """`scores`, one for each step, or else `error`."""
    process, task = reward_process(caller, settings), {"problem": problem, "steps": steps}
    identity = ["prm", settings.prm, settings.prm_4bit, settings.dtype, await process.revision(), task]
    try:
        return await caller.stored(identity, lambda: process.submit(task, len(problem) + sum(map(len, steps))))
    except CallFailed as error:
        return {"error": str(error)}


def shared_family(prm: str, model: str) -> str | None:
    """The family of both, going by their names and, for a folder, its configuration."""
    return min(_families(ALIASES.get(prm, prm)) & _families(model), default=None)


def _families(model: str) -> set[str]:
    provider, _, name = model.partition("/")
    if provider == "replay":
        return set()
    with suppress(OSError, ValueError, KeyError, TypeError):
        kind = json.loads(Path(name, "config.json").read_bytes())["model_type"]
        name = f"{Path(name).name} {kind}"
    return {family for family, pattern in _FAMILIES.items() if re.search(pattern, name, re.IGNORECASE)}

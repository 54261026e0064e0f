"""Reward functions for reinforcement learning, in the calling conventions of TRL and verl.

Only `equal` earns 1.0. An unresolved answer earns 0.0, so that a policy gains nothing by being unreadable.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from mathgate.errors import MathgateError
from mathgate.grading.read.gold import gold_text
from mathgate.grading.verify import verify

__all__ = ["compute_score", "trl_reward"]

_GOLD_COLUMNS = ("answer", "ground_truth", "gold", "solution")


def trl_reward(completions: Sequence[Any], prompts: Sequence[Any] | None = None, **columns: Any) -> list[float | None]:
    """For `GRPOTrainer(reward_funcs=trl_reward)`, on a data set in standard or conversational format.

    The gold is the first of the columns `answer`, `ground_truth`, `gold` and `solution` that the data set has.
    A row with no gold gets None, which TRL leaves out.
    """
    golds = next((columns[name] for name in _GOLD_COLUMNS if columns.get(name) is not None), None)
    if golds is None:
        raise MathgateError(
            f"trl_reward found no gold among the columns {sorted(columns)}. Name one of {', '.join(_GOLD_COLUMNS)}."
        )
    questions = [None] * len(completions) if prompts is None else [_last(prompt, "user") for prompt in prompts]
    return [
        float(bool(verify(gold, _last(completion, "assistant"), question)))
        if gold is not None and gold_text(gold)
        else None
        for gold, completion, question in zip(golds, completions, questions, strict=True)
    ]


def compute_score(
    data_source: str | None,
    solution_str: str,
    ground_truth: Any,
    extra_info: Mapping[str, Any] | None = None,
    **options: Any,
) -> float:
    """For verl's `custom_reward_function`. The question is `extra_info["question"]`, when it is there.

    `form`, `rounding` and `tolerance` may come from `reward_kwargs`. Other keywords are verl's own and are ignored.
    """
    question = (extra_info or {}).get("question")
    gold = ground_truth.tolist() if hasattr(ground_truth, "tolist") else ground_truth  # Parquet lists load as arrays
    wanted = {name: options[name] for name in ("form", "rounding", "tolerance") if name in options}
    return float(bool(verify(gold, solution_str, question if isinstance(question, str) else None, **wanted)))


def _last(turn: Any, role: str) -> str:
    """The text itself, or that of the last message in the role."""
    if isinstance(turn, str):
        return turn
    content = next((message.get("content") for message in reversed(turn) if message.get("role", role) == role), None)
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content)
    return content or ""

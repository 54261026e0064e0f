"""Reward functions for reinforcement learning, in the calling conventions of TRL and verl.

Only `equal` earns 1.0. An unresolved answer earns 0.0, so that a policy gains nothing by being unreadable.
Bad settings raise on the first call. A bad row never raises: it is logged, and earns nothing.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.harnesses.marking import OPTIONS, checked
from mathgate.harnesses.rollouts import Rollout, Tokens, ends_in_thinking, last_text, reward, warn, warn_of_row
from mathgate.systems.finish import finish_of

__all__ = ["compute_score", "trl_reward"]

_GOLD_COLUMNS = ("answer", "ground_truth", "gold", "solution")
_THINKING_KEYS = ("reasoning_content", "reasoning", "thinking")
_PROMPT_KEYS = ("prompt", "raw_prompt", "question")


def trl_reward(completions: Sequence[Any], prompts: Sequence[Any] | None = None, **columns: Any) -> list[float | None]:
    """For `GRPOTrainer(reward_funcs=partial(trl_reward, tokenizer=tokenizer))`, on a standard or conversational set.

    A row with no gold and no `check` gets None, which TRL leaves out. Keywords, beside the data set's columns:

        tokenizer: The policy's. It shows which replies were cut off, and whether the chat template opens the thinking.
        max_tokens: Without a tokenizer, a reply of this many tokens counts as cut off.
        gold_column: By default the first of `answer`, `ground_truth`, `gold` and `solution` that the data set has.
        thinking_opened: Whether the prompt opened the thinking. This and each option of `verify` may also be a column.
    """
    golds = _gold_column(columns) or [None] * len(completions)
    shared = checked({name: columns[name] for name in OPTIONS if not isinstance(columns.get(name, []), list)})
    tokens = Tokens(columns["tokenizer"]) if hasattr(columns.get("tokenizer"), "decode") else None
    rewards: list[float | None] = []
    for place, (completion, gold) in enumerate(zip(completions, golds, strict=True)):
        try:
            row = _row(columns, place, len(completions))
            rollout = _of_trl(completion, None if prompts is None else prompts[place], row, tokens)
            rewards.append(reward(rollout, gold, row, shared))
        except Exception as error:  # one row must not end days of training
            warn_of_row(error)
            rewards.append(None)
    return rewards


def _row(columns: Json, place: int, size: int) -> Json:
    """A column has a value for each row. Anything else is a setting."""
    return {name: one[place] if isinstance(one, list) and len(one) == size else one for name, one in columns.items()}


def _gold_column(columns: Json) -> list[Any] | None:
    named = columns.get("gold_column")
    for name in [named] if named else _GOLD_COLUMNS:
        if columns.get(name) is not None:
            return list(columns[name])
    if named or columns.get("check") is None:
        wanted = f"no column {named!r}" if named else "no gold"
        raise MathgateError(
            f"trl_reward found {wanted} among the columns {sorted(columns)}. "
            f"Name one of {', '.join(_GOLD_COLUMNS)}, or set gold_column."
        )
    return None


def _of_trl(completion: Any, prompt: Any, row: Json, tokens: Tokens | None) -> Rollout:
    rollout = Rollout(last_text(completion, "assistant"), last_text(prompt, "user"), row.get("thinking_opened"))
    ids, is_chat = row.get("completion_ids"), not isinstance(completion, str | None)
    if rollout.is_open is None:
        rollout.is_open = tokens.opens_thinking(prompt) if tokens else ends_in_thinking(prompt)
    if tokens and ids and not (is_chat and len(completion) > 1):  # the tokens of several turns hold tools' results
        rollout.text = tokens.text(ids)
    elif is_chat and any(map(completion[-1].get, _THINKING_KEYS)):
        rollout.is_open = False  # TRL has taken the thinking out
    rollout.is_cut_off = ids is not None and _is_cut_off(ids, row.get("max_tokens"), tokens)
    return rollout


def _is_cut_off(ids: Sequence[int], limit: Any, tokens: Tokens | None) -> bool:
    return tokens.is_cut_off(ids) if tokens else isinstance(limit, int) and len(ids) >= limit


def compute_score(
    data_source: str | None = None,
    solution_str: str | None = None,
    ground_truth: Any = None,
    extra_info: Mapping[str, Any] | None = None,
    **options: Any,
) -> Any:
    """For verl's `custom_reward_function`: a float, or a list of them under its batch reward manager.

    `reward_kwargs` may hold the options of `verify`, `thinking_opened`, and `gold_column`, which names a key of
    `extra_info`. A row's `extra_info` may hold the options too, and its `question`, `prompt` and `finish_reason`.
    Other keywords are verl's own and are ignored.
    """
    shared = checked({name: options[name] for name in OPTIONS if name in options})
    if "solution_strs" not in options:
        return _score(solution_str, ground_truth, extra_info, options, shared)
    texts = options["solution_strs"]
    golds, infos = (options.get(name) for name in ("ground_truths", "extra_infos"))
    rows = zip(texts, *([None] * len(texts) if one is None else one for one in (golds, infos)), strict=True)
    return [_score(text, gold, info, options, shared) for text, gold, info in rows]


def _score(text: Any, gold: Any, info: Any, settings: Json, shared: Json) -> float:
    try:
        row = dict(info) if isinstance(info, Mapping) else {}
        if name := settings.get("gold_column"):
            gold = gold[name] if isinstance(gold, Mapping) else row[name]
        score = reward(_of_verl(text, row, settings), gold, row, shared)
    except Exception as error:  # one row must not end days of training
        warn_of_row(error)
        return 0.0
    if score is None:
        warn("a row has no gold, and earns 0.")
    return score or 0.0


def _of_verl(text: Any, row: Json, settings: Json) -> Rollout:
    prompts = [row[key] for key in _PROMPT_KEYS if row.get(key) is not None]
    question = row["question"] if isinstance(row.get("question"), str) else last_text(next(iter(prompts), ""), "user")
    is_open = settings.get("thinking_opened") if row.get("thinking_opened") is None else row["thinking_opened"]
    if is_open is None:
        is_open = any(map(ends_in_thinking, prompts)) or None
    is_cut_off = bool(row.get("truncated")) or finish_of(row.get("finish_reason") or "stop") != "stop"
    return Rollout("" if text is None else str(text), question, is_open, is_cut_off)

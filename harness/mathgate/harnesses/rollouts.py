"""What a policy wrote in training, and whether it earns its reward."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from mathgate.errors import clip
from mathgate.files import Json
from mathgate.grading.read.gold import gold_text
from mathgate.grading.verify import verify
from mathgate.harnesses.marking import options_in, plain
from mathgate.systems.thinking import closes_unopened, is_still_thinking, opens_thinking, with_think_tags

_LOG = logging.getLogger("mathgate.rewards")
_MOST_WARNINGS = 10
_SHORTEST_ECHO = 4  # words; fewer may be an option of a multiple choice
_warnings: set[str] = set()


@dataclass
class Rollout:
    text: str
    question: str | None = None
    is_open: bool | None = None
    """Whether the prompt opened the thinking, where that is known."""
    is_cut_off: bool = False


def reward(rollout: Rollout, gold: Any, row: Mapping[str, Any], shared: Json) -> float | None:
    """None for a row with nothing to grade by. Raises for a bad gold or option of the row."""
    gold, options = plain(gold), shared | options_in(row)
    gold = gold if gold is not None and gold_text(gold) else None
    if gold is None and "check" not in options:
        return None
    if rollout.is_open is None and closes_unopened(rollout.text):
        warn("a reply closes a thinking that it did not open. If the chat template opens it, set thinking_opened=True.")
    return float(_is_earned(rollout, gold, options))


def _is_earned(rollout: Rollout, gold: Any, options: Json) -> bool:
    text = with_think_tags(rollout.text, is_open=bool(rollout.is_open))
    if rollout.is_cut_off or is_still_thinking(text):
        return False
    verdict = verify(gold, text, rollout.question, **options)
    said = text.rpartition("</think>")[2].strip()
    only_asks = not verdict.committed and said.endswith(("?", "？"))
    return bool(verdict) and not only_asks and not _only_repeats(said, rollout.question)


def _only_repeats(text: str, question: str | None) -> bool:
    """A part of the prompt may end on the gold by chance, or be a worked example with the same answer."""
    words = text.lower().split()
    return len(words) >= _SHORTEST_ECHO and " ".join(words) in " ".join((question or "").lower().split())


def warn(message: str) -> None:
    if message not in _warnings and len(_warnings) < _MOST_WARNINGS:
        _warnings.add(message)
        _LOG.warning("mathgate: %s", message)


def warn_of_row(error: Exception) -> None:
    warn(f"a row could not be graded ({type(error).__name__}: {clip(str(error), 200)})")


def last_text(turn: Any, role: str) -> str:
    """The text itself, or that of the last message in the role."""
    if isinstance(turn, str | None):
        return turn or ""
    content = next((one.get("content") for one in reversed(plain(turn)) if one.get("role", role) == role), None)
    if isinstance(content, str | None):
        return content or ""
    return "".join(part.get("text") or "" for part in content)


def ends_in_thinking(prompt: Any) -> bool | None:
    """None for a chat, whose template is not seen, unless it starts the assistant's turn itself."""
    if isinstance(prompt, str):
        return opens_thinking(prompt) or None
    return opens_thinking(last_text(plain(prompt)[-1:], "assistant")) or None if prompt is not None else None


class Tokens:
    """What the policy's tokenizer shows, and a trainer's decoded text does not."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = getattr(tokenizer, "tokenizer", tokenizer)  # a processor holds one
        self._template_opens = cache(self._ask_template)

    def opens_thinking(self, prompt: Any) -> bool:
        return bool(ends_in_thinking(prompt)) or (not isinstance(prompt, str) and self._template_opens())

    def _ask_template(self) -> bool:
        if not getattr(self._tokenizer, "chat_template", None):
            return False
        chat = [{"role": "user", "content": "?"}]
        return opens_thinking(self._tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False))

    def is_cut_off(self, ids: Sequence[int]) -> bool:
        """A finished reply ends on a special token. A model may have several for that."""
        last = self._tokenizer.decode(ids[-1:])
        return bool(self._tokenizer.decode(ids[-1:], skip_special_tokens=True)) or "think" in with_think_tags(last)

    def text(self, ids: Sequence[int]) -> str:
        """With the thinking's marks, which trainers drop where they are special tokens."""
        from mathgate.systems.local.tokenizer import reply_text

        return reply_text(self._tokenizer, [], list(ids))

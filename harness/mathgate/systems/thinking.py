"""The marks around a model's thinking, which each family spells in its own way."""

import re
from collections import deque

_OPENING = (
    r"<(?:seed:)?think(?:ing)?>|\[THINK\]|◁think▷|<\|START_THINKING\|>|<\|begin_of_thought\|>|<\|channel>thought"
    r"|<\|channel\|>analysis<\|message\|>"
)
_CLOSING = (
    r"</(?:seed:)?think(?:ing)?>|\[/THINK\]|◁/think▷|<\|END_THINKING\|>|<\|end_of_thought\|>|<channel\|>"
    r"|<\|channel\|>final<\|message\|>"
)
_MARK = re.compile(f"({_OPENING})|{_CLOSING}")
_OPEN_AT_THE_END = re.compile(rf"(?:{_OPENING})\s*$")
_LONGEST_MARK = 80


def opens_thinking(prompt: str) -> bool:
    """Whether a prompt, as the model reads it, ends inside the thinking. Many chat templates make it so."""
    return bool(_OPEN_AT_THE_END.search(prompt[-_LONGEST_MARK:]))


def with_think_tags(text: str, *, is_open: bool = False) -> str:
    """With `<think>` and `</think>` for every spelling. `is_open` restores the tag that was in the prompt, without
    which a thought that was cut off would pass for the answer."""
    return ("<think>" if is_open else "") + _MARK.sub(lambda mark: "<think>" if mark[1] else "</think>", text)


def is_still_thinking(text: str) -> bool:
    """Whether the last mark opens."""
    return any(mark[1] for mark in deque(_MARK.finditer(text), maxlen=1))


def closes_unopened(text: str) -> bool:
    """Whether the first mark closes, as it does where the prompt had the other."""
    first = _MARK.search(text)
    return first is not None and not first[1]

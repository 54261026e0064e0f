"""One reply in a file of outputs, whichever tool wrote it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mathgate.files import Json

_WHOLE = re.compile(r"(?<=\d)(?:[.,]0+)?(?:e[-+]?0+)?$")
"""What a whole number gains on its way through a float."""
_RIGHT = {"true", "1", "c", "equal", "correct", "yes"}
_WRONG = {"false", "0", "i", "n", "different", "wrong", "incorrect", "no", "no_answer", "truncated"}


@dataclass(slots=True)
class Output:
    where: str
    id: str
    response: str = ""
    error: str | None = None
    """Why there is no reply."""
    finish: str | None = None
    """In the file's own word. Empty where the file has a place for one, and no word in it."""
    sample: int | None = None
    golds: list[Any] = field(default_factory=list)
    """Any one of them is right."""
    check: Any = None
    """An object, where the answer is to be put into the problem."""
    question: str | None = None
    choices: list[str] = field(default_factory=list)
    prompt: str = ""
    """As the model read it, where the file has that."""
    theirs: dict[str, bool] = field(default_factory=dict)
    """The file's own verdicts, by the name of what gave them."""
    tool: str | None = None
    """The harness that wrote it. None for a plain row."""
    naming: str = "count"
    """What the id is: `own` was given to the problem, `count` may be a tool's, and `row` is its place in the file."""
    other_ids: tuple[str, ...] = ()
    """What a suite may call the same problem."""
    suite: str | None = None
    system: str | None = None
    delimiter: str | None = None
    """That of the table it came from."""
    body: Json | None = None
    """An API's whole reply, in place of `response` and `finish`."""


def verdicts_in(marks: Mapping[str, Any]) -> dict[str, bool]:
    """Those that say right or wrong. A partial score says neither."""
    words = {name: _WHOLE.sub("", str(mark).strip().lower()) for name, mark in marks.items()}
    return {name: word in _RIGHT for name, word in words.items() if word in _RIGHT | _WRONG}


def golds_in(target: Any) -> list[Any]:
    return [gold for gold in (target if isinstance(target, list) else [target]) if gold not in (None, "")]


def from_one(place: Any) -> tuple[str, ...]:
    """The id that a suite gives to a row which a tool has counted from 0."""
    text = _WHOLE.sub("", str(place))
    return (str(int(text) + 1),) if text.isdecimal() and len(text) < 20 else ()


def said_by(role: str, turn: Any) -> str | None:
    """The text itself, or that of a chat's last message in the role."""
    if not isinstance(turn, list):
        return turn if isinstance(turn, str) else None
    messages = [one for one in turn if isinstance(one, dict) and one.get("role") == role]
    return _text_of(messages[-1].get("content")) if messages else None


def _text_of(content: Any) -> str | None:
    if isinstance(content, list):
        return "\n".join(str(part.get("text")) for part in content if isinstance(part, dict) and part.get("text"))
    return content if isinstance(content, str) else None

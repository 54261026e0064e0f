"""Named patterns. Each carries an example that it matches and one that it must not, and the tests run both."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from mathgate.maths.quick import cached_property

Replacement = str | Callable[[re.Match[str]], str]


class Rule:
    """A pattern that is compiled on first use: compiling them all would be a third of the verifier's start-up."""

    def __init__(self, name: str, pattern: str, anchor: Literal["search", "match", "fullmatch"], yes: str, no: str):
        self.name, self.pattern, self.anchor = name, pattern, anchor
        self.yes, self.no = yes, no

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    @cached_property
    def find(self) -> Callable[..., re.Match[str] | None]:
        """`find(text, start, end)` gives the match, or None. The limits are optional."""
        method: Callable[..., re.Match[str] | None] = getattr(self.compiled, self.anchor)
        return method

    def find_all(self, text: str, *limits: int) -> Iterator[re.Match[str]]:
        return self.compiled.finditer(text, *limits)

    def find_before(self, text: str, position: int, reach: int) -> re.Match[str] | None:
        """Looks only at the last few characters before a position, so that a long reply costs no more."""
        return self.find(text, max(position - reach, 0), position)

    def replace(self, text: str, replacement: Replacement) -> str:
        return self.compiled.sub(replacement, text)

    def split(self, text: str) -> list[str]:
        return self.compiled.split(text)


def anywhere(name: str, pattern: str, *, yes: str, no: str) -> Rule:
    """A rule that may match at any place in a text."""
    return Rule(name, pattern, "search", yes, no)


def opening(name: str, pattern: str, *, yes: str, no: str) -> Rule:
    """A rule for how a text begins."""
    return Rule(name, pattern, "match", yes, no)


def whole(name: str, pattern: str, *, yes: str, no: str) -> Rule:
    """A rule that the whole text must fit."""
    return Rule(name, pattern, "fullmatch", yes, no)


class Rewrite(Rule):
    """A rule that changes what it matches. `example` is a text and what it becomes, and `no` is left alone.

    `hint` is a piece of every text that it changes, or several pieces of which each such text has one. Looking for
    those is much quicker than trying the pattern.
    """

    def __init__(
        self,
        name: str,
        pattern: str,
        replacement: Replacement,
        *,
        example: tuple[str, str],
        no: str,
        hint: str | tuple[str, ...] = "",
    ) -> None:
        super().__init__(name, pattern, "search", example[0], no)
        self.replacement, self.result = replacement, example[1]
        self.hints = (hint,) if isinstance(hint, str) else hint


def rewritten(text: str, table: Iterable[Rewrite]) -> str:
    """The text after each rewrite of the table, in order."""
    for rule in table:
        for hint in rule.hints:
            if hint in text:
                text = rule.compiled.sub(rule.replacement, text)
                break
    return text

"""Cutting a formula at its outer level, without parsing it: one side may be unreadable and the next plain."""

import re
from collections.abc import Iterator

from mathgate.grading.text.rules import Rule, anywhere

_BRACKET = anywhere(
    "a bracket, or words or a command that hide one",
    r"\\text[a-z]*\{[^{}]*\}"
    r"|(?P<open>\\begin\b|\\langle|\\\{|[(\[{])|(?P<close>\\end\b|\\rangle|\\\}|[)\]}])|\\[()\[\]\\]",
    yes="(",
    no="|",
)
_EQUALS = anywhere("an equals sign", r"(?<![<>!=])(?<!\\not)=(?![=>])", yes="x = 2", no="x <= 2")
_NOT_ONE_CHAIN = anywhere(
    "a sign that there is more than one statement, or that it is no equation",
    r"[,;<>≤≥≠]|\\(?:[lgn]eq?|[lg]t|not|in|equiv)(?![a-z])|\b(?:or|and|if|not|but|unless)\b"
    r"|\\text\{ ?(?:or|and|if|not|but|unless) ?\}",
    yes="x = 1 or y = 2",
    no="x = 1 + y = 2",
)
_THOUSANDS = anywhere("a comma between thousands", r"(?<=[0-9]),(?=(?:\\!)?[0-9]{3})|\\[,;]", yes="1,200", no="1, 2")


def outer_matches(text: str, rule: Rule) -> Iterator[re.Match[str]]:
    """The rule's matches that start outside every bracket."""
    brackets = _BRACKET.find_all(text)
    bracket, depth = next(brackets, None), 0
    passed = 0
    for found in rule.find_all(text):
        while bracket and bracket.start() < found.start():
            depth = max(depth + bool(bracket["open"]) - bool(bracket["close"]), 0)
            passed, bracket = bracket.end(), next(brackets, None)
        if depth == 0 and found.start() >= passed:
            yield found


def outer_split(text: str, rule: Rule) -> list[str]:
    pieces, position = [], 0
    for found in outer_matches(text, rule):
        pieces.append(text[position : found.start()])
        position = found.end()
    return [*pieces, text[position:]]


def sides(text: str) -> list[str]:
    """The sides of one chain of equalities. Of anything else, the whole text alone."""
    if "=" not in text or any(outer_matches(_THOUSANDS.replace(text, ""), _NOT_ONE_CHAIN)):
        return [text]
    return [side.strip() for side in outer_split(text, _EQUALS)]

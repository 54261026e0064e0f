"""LaTeX inside a JSON string, whose backslashes a model may or may not have doubled."""

import re

from mathgate.grading.text.patterns import regex

_BACKSLASHES = regex(r"(\\+)(u[0-9a-fA-F]{4}|[A-Za-z]+|.|$)", re.DOTALL)
# What is left of \frac, \tan and the like once something has read their backslashes as escapes.
_SWALLOWED = regex(r"\f|\x08|\t(?=an|frac|ext|imes|heta)|\r(?=ight|m\b|floor|vert)")
_ESCAPE_LETTERS = {"\f": "\\f", "\x08": "\\b", "\t": "\\t", "\r": "\\r"}
_COMMANDS_WITH_N = ("nu", "ne", "neq", "nicefrac", "nolimits", "nonumber", "notag", "newcommand", "negthinspace")


def unescape(value: str) -> str:
    """JSON's escapes undone, while the single backslashes that models also write are left as LaTeX."""
    value = _SWALLOWED.sub(lambda found: _ESCAPE_LETTERS[found[0]], value)
    plain_rows = re.search(r"(?<!\\)\\begin", value) is not None

    def decode(found: re.Match[str]) -> str:
        count, following = len(found[1]), found[2]
        if count % 2 == 0:
            return found[0] if plain_rows else "\\" * (count // 2) + following
        before = "\\" * (count // 2)
        if re.fullmatch(r"u[0-9a-fA-F]{4}", following):
            code = int(following[1:], 16)
            return before + ("?" if 0xD800 <= code < 0xE000 else chr(code))
        if following in ('"', "'", "/"):
            return before + following
        if following in ("t", "r") or (following.startswith("n") and following not in _COMMANDS_WITH_N):
            return f"{before} {following[1:]}"
        return found[0]

    return _BACKSLASHES.sub(decode, value)

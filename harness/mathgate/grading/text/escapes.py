"""LaTeX inside a JSON string, whose backslashes a model may or may not have doubled."""

import re

from mathgate.grading.text.rules import anywhere

_ESCAPE_LETTERS = {"\f": "\\f", "\x08": "\\b", "\t": "\\t", "\r": "\\r"}
_COMMANDS_WITH_N = ("nu", "ne", "neq", "nicefrac", "nolimits", "nonumber", "notag", "newcommand", "negthinspace")
_BACKSLASHES = anywhere(
    "backslashes and what follows", r"(?s)(\\+)(u[0-9a-fA-F]{4}|[A-Za-z]+|.|$)", yes=r"\pi", no="pi"
)
_SWALLOWED = anywhere(
    "what is left of a command once its backslash was read as an escape",
    r"\f|\x08|\t(?=an|frac|ext|imes|heta)|\r(?=ight|m\b|floor|vert)",
    yes="2 \times 3",
    no="2\t3",
)


def unescape(value: str) -> str:
    """JSON's escapes undone, while the single backslashes that models also write are left as LaTeX."""
    value = _SWALLOWED.replace(value, lambda found: _ESCAPE_LETTERS[found[0]])
    # After a \begin with one backslash, two are the end of a row.
    has_plain_rows = re.search(r"(?<!\\)\\begin", value) is not None

    def decode(found: re.Match[str]) -> str:
        pairs, is_odd = divmod(len(found[1]), 2)
        if not is_odd:
            return found[0] if has_plain_rows else "\\" * pairs + found[2]
        escaped = _escaped(found[2])
        return found[0] if escaped is None else "\\" * pairs + escaped

    return _BACKSLASHES.replace(value, decode)


def _escaped(following: str) -> str | None:
    """What a backslash and this text stand for in JSON, or None when they are a LaTeX command."""
    if re.fullmatch(r"u[0-9a-fA-F]{4}", following):
        code = int(following[1:], 16)
        return "?" if 0xD800 <= code < 0xE000 else chr(code)
    if following in ('"', "'", "/"):
        return following
    if following in ("t", "r") or (following.startswith("n") and following not in _COMMANDS_WITH_N):
        return f" {following[1:]}"
    return None

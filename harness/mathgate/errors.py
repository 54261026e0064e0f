"""The error that users see."""

import re
import sys
from collections.abc import Iterable


class MathgateError(Exception):
    """A fault that the user can mend. The message says where it is, what was found and what to do."""


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest known word, or lists them all when none is near."""
    from difflib import get_close_matches

    choices = sorted(known)
    near = get_close_matches(typed.lower(), choices, n=1)
    return f"Did you mean {near[0]!r}?" if near else f"Use one of: {', '.join(choices)}."


def missing_extra(purpose: str, extra: str) -> MathgateError:
    """The error for an optional dependency that is not installed."""
    # With this interpreter, pip finds mathgate installed already and adds only what the extra lists.
    return MathgateError(
        f"{purpose} needs the {extra!r} extra, which is not installed. "
        f'Run: {sys.executable} -m pip install "mathgate[{extra}]"'
    )


def clip(text: str, width: int = 80) -> str:
    """The text on one line of at most `width` characters, for quoting in a message."""
    line = " ".join(text[: width * 8].split())
    return line if len(line) <= width and len(text) <= width * 8 else line[: width - 1] + "…"


def printable(text: str) -> str:
    """The text with control characters shown as escapes, so that a model or server cannot drive the terminal."""
    shown = re.sub(
        r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]",
        lambda found: ascii(found[0])[1:-1],
        text,
    )
    # GitHub Actions obeys a line that starts with two colons, and ##[ anywhere; Azure ##vso[, and TeamCity ##teamcity[.
    return re.sub(r"(?m)^[^\S\n]*:(?=:)|#(?=#[A-Za-z]{0,12}\[)", r"\g<0> ", shown)

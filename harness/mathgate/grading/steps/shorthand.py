"""Shorthand that solutions use and the parser does not know."""

import re

from mathgate.grading.text.rules import Rewrite, rewritten

_DOTS = r"(?:\\[lc]?dots[bc]?|\.\.\.|…)"


def _as_series(found: re.Match[str]) -> str:
    """Only where the terms shown step evenly to the last, and leave no doubt of the step."""
    *shown, last = map(int, re.findall(r"\d+", found[0]))
    step = shown[1] - shown[0]
    is_even = step and shown == list(range(shown[0], shown[-1] + step, step)) and (last - shown[0]) % step == 0
    if (
        not is_even
        or (len(shown) < 3 and (abs(step) > 1 or last in (2**n for n in range(40))))
        or (last - shown[-1]) / step < 1
    ):
        return found[0]
    return rf"\frac{{{(last - shown[0]) // step + 1} \cdot {shown[0] + last}}}{{2}}"


_SHORTHAND = (
    Rewrite(
        "an arithmetic series with dots",
        rf"^\s*(?:\d{{1,9}}\s*\+\s*){{2,9}}{_DOTS}\s*\+\s*\d{{1,9}}\s*$",
        _as_series,
        example=("1 + 2 + ... + 9", r"\frac{9 \cdot 10}{2}"),
        no="1 + 2 + 4 + ... + n",
        hint=("dots", "...", "…"),
    ),
    Rewrite(
        "a number of combinations",
        r"(?<![\w.])(\d{1,4})C(\d{1,4})\b",
        r"\\binom{\1}{\2}",
        example=("10C2", r"\binom{10}{2}"),
        no="10C",
        hint="C",
    ),
)


def written_out(text: str) -> str:
    return rewritten(text, _SHORTHAND)

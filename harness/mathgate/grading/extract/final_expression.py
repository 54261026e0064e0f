"""Finds the answer to an integral in a reply: the last `final_expression_latex` or box, whichever comes later."""

import re

from mathgate.grading.extract.boxes import find_boxes, is_filled, visible
from mathgate.grading.text.escapes import unescape

_STRING = r""" "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' """
# The other fields of the object are consumed too, so that a box in its notes is not taken for the answer.
_FIELD = re.compile(
    rf"""final_expression_latex["'`*]*\s*:\s*(?P<value>{_STRING}|-?[0-9][0-9.eE+-]*|null)
    (?:\s*,\s*"\w+"\s*:\s*(?:{_STRING}))*""",
    re.VERBOSE | re.DOTALL,
)
_NO_ANSWER = re.compile(
    r"(?:\\text\w*\s*\{)?\s*(?:unresolved|unknown|none|null|n/a|<[^<>]*>|[.?\s]*)\s*\}?", re.IGNORECASE
)


def extract_answer(reply: str) -> str | None:
    """The LaTeX of the last answer that the reply commits to, or None."""
    text = visible(reply)
    fields = list(_FIELD.finditer(text))
    answer = _last_box(text[fields[-1].end() if fields else 0 :])
    if answer is None and fields:
        value = fields[-1]["value"]
        answer = unescape(value[1:-1]) if value[0] in "\"'" else value
    answer = (answer or "").strip().strip("$").strip()
    return None if len(answer) < 100 and _NO_ANSWER.fullmatch(answer) else answer


def _last_box(text: str) -> str | None:
    # A last box that was cut off withdraws the earlier ones.
    return next(
        (box.content or "" for box in reversed(find_boxes(text)) if box.content is None or is_filled(box)), None
    )

"""Finding boxes in a reply, and leaving out its private reasoning."""

import re
from typing import NamedTuple

from mathgate.grading.text.patterns import regex
from mathgate.maths.syntax.lexer import closing_brace

MAX_BOXES = 40
_REACH = 150_000  # how far before the last box others are looked for
_THINK = regex(r"<(/?)(?:think|thinking|thought|reasoning)>|\[(/?)THINK\]|◁(/?)think▷")
_BOX = regex(
    r"\\(?:boxed|fbox|framebox(?:\[[^\]]{0,20}\]){0,2}|bbox(?:\[[^\]]{0,60}\])?|Aboxed|ovalbox|box)(?![A-Za-z])\s*"
    r"|\x08oxed\s*|(?<![A-Za-z\\])boxed(?=\{)"  # a \b that JSON or Python turned into a backspace, or lost
)
_SPECIAL_TOKENS = regex(r"<\|(?:begin_of_box|box_start)\|>([^|]{0,2000})<\|(?:end_of_box|box_end)\|>")
_END_TOKENS = regex(r"(?:\s?(?:</s>|<eos>|<end_of_turn>|<[|｜](?:im_end|eot_id|end(?!_of_box)[^<>]{0,20})[|｜]>))+$")
_UNBRACED = regex(r"-?[0-9][^\s$]*|\\[A-Za-z][^$\n]{0,200}(?=\$)|[A-Za-z](?![A-Za-z ])|\([^()\n]{1,200}\)")
_PLACEHOLDER = regex(
    r"(?:\s|\\[,;! ]|\\q?quad|\\[lc]?dots|\\(?:text|mathrm|phantom)|[{}<>\[\].?_~…])*+"
    r"(?:(?:your |the )?(?:final[ _])?answer(?: here)?)?[\s{}<>\]]*",
    re.IGNORECASE,
)


class Box(NamedTuple):
    start: int
    end: int
    content: str | None
    """None when the text ends before the box does."""


def visible(text: str) -> str:
    """The reply without its <think> blocks. A lone closing tag hides all before it; a lone opening tag, all after."""
    if text.endswith(">") and (end := _END_TOKENS.search(text, max(len(text) - 60, 0))):
        text = text[: end.start()]
    if "think" not in text and "THINK" not in text and "thought>" not in text and "reasoning>" not in text:
        return text
    kept: list[str] = []
    position, thinking = 0, False
    for tag in _THINK.finditer(text):
        closing = "/" in tag[0]
        if closing and not thinking:
            kept.clear()
        elif not thinking:
            kept.append(text[position : tag.start()])
        position, thinking = tag.end(), not closing
    if not thinking:
        kept.append(text[position:])
    elif "<answer>" in text[position:]:  # the answer tag shows where the thinking stopped
        kept.append(text[text.index("<answer>", position) :])
    return "\n".join(kept)


def find_boxes(text: str) -> list[Box]:
    """The last few boxes in order, empty ones included. A box inside a box is part of the outer one."""
    if "box" not in text and "\x08oxed" not in text:
        return []
    boxes = [Box(found.start(), found.end(), found[1]) for found in _SPECIAL_TOKENS.finditer(text)]
    if boxes:
        return boxes[-MAX_BOXES:]
    position, unclosed = max(text.rfind("oxed") - _REACH, 0), 0
    while unclosed < 3 and (opener := _BOX.search(text, position)):
        start = position = opener.end()
        if text.startswith("{", start):
            end = closing_brace(text, start + 1)
            unclosed += end is None
            position = start if end is None else end + 1
            boxes.append(Box(opener.start(), position, None if end is None else text[start + 1 : end].strip()))
        elif bare := _UNBRACED.match(text, start):
            position = bare.end()
            boxes.append(Box(opener.start(), position, bare[0].rstrip(".,")))
        elif start == len(text):
            boxes.append(Box(opener.start(), position, None))
    return boxes[-MAX_BOXES:]


def is_filled(box: Box) -> bool:
    if not box.content:
        return False
    return len(box.content) > 60 or box.content == "{}" or not _PLACEHOLDER.fullmatch(box.content)


def last_box(response: str) -> str | None:
    """The content of the last closed, non-empty box outside <think>, or None."""
    return next((box.content for box in reversed(find_boxes(visible(response))) if is_filled(box)), None)

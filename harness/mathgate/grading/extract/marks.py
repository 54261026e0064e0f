"""The ways, other than a box, in which a reply marks its answer.

A new kind of mark is one entry in a table: `_LINE_MARKS` if the answer is the rest of its line, or `_PHRASES` if a
sentence follows it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mathgate.grading.text.escapes import unescape
from mathgate.grading.text.latex import opener_at
from mathgate.grading.text.rules import Rule, anywhere, opening
from mathgate.grading.text.words import has_prose

_WINDOW = 50_000
_PASSAGE = 4000
_DRESS = r"[*_`}$\s]{0,8}"


class Mark(NamedTuple):
    text: str
    """The answer when it is delimited; otherwise the text that starts with it."""
    end: int
    is_delimited: bool
    is_final: bool
    """Whether it says that it is final, so that it would replace an earlier box."""


class _Phrase(NamedTuple):
    hints: tuple[str, ...]
    """One of these is in any text that the rule matches, and they are much quicker to look for."""
    rule: Rule


# Each rule matches from its hint to the end of the line, and its first group is the answer.
_LINE_MARKS = {
    "####": opening("GSM8K's marker", r"####(?!#)[ \t]*([^\n]{1,400})", yes="#### 5", no="##### 5"),
}
_PHRASES = (
    _Phrase(
        ("nswer", "NSWER", "orrect", "inal"),
        anywhere(
            '"the answer is", or a heading that says so',
            r"(?im)^[*# ]{0,6}(?:final )?answer\**(?: [-–—] | ?(?:[-=]>|[→⇒]))"
            r"|(?:(?P<final>final|correct(?:ed)?|right|actual) )?"
            r"(?:answers?|(?<=correct )(?:option|choice)|(?<=final )result)"
            rf"(?:(?: to [^.:\n]{{1,60}}?)?{_DRESS}(?:\b(?:is|are|(?:would|should|must|will) be)\b{_DRESS}:?|[:=：])"
            r"|[*_ ]{0,4}(?=\n))",
            yes="The **final answer** is 5",
            no="To answer this, add 5",
        ),
    ),
    _Phrase(("A:", "ns:", "ns."), anywhere("an abbreviation", r"(?m)^A:|^[Aa]ns[:.]", yes="Ans: 5", no="Plan A: 5")),
    _Phrase(
        ("ntwort", "ponse", "esp", "твет"),
        anywhere(
            "the same in a European language",
            r"(?i)antwort(?: ist| lautet|:)|réponse(?: est| ?:)|respuesta(?: es|:)|resposta(?: é|:)|ответ:",
            yes="Die Antwort ist 5",
            no="Die Antwort fehlt",
        ),
    ),
    _Phrase(
        ("উত্তর", "సమాధానం", "คำตอบ", "उत्तर", "ibu"),
        anywhere(
            "the same in Bengali, Telugu, Thai, Hindi or Swahili",
            r"উত্তর(?: হলো?|:)|సమాధానం:?|คำตอบ ?(?:คือ|:)|उत्तर(?: है|:)|[Jj]ibu(?: ni|:)",
            yes="Jibu ni 5",
            no="Jibu letu",
        ),
    ),
    _Phrase(
        ("答", "选", "답"),
        anywhere(
            "the same in Chinese, Japanese or Korean",
            r"答案\**\s*(?:[是为為选]\s*[:：]?|[:：])|故选[:：]?|应选|答[:：]|答えは|(?:정답|답)\**\s*(?:은|[:：])",
            yes="答案是5",
            no="答案不唯一",
        ),
    ),
)
_SUPPOSED = anywhere(
    "words that make an answer only a supposed one",
    r"(?i)\b(?:if|whether|suppose|assum\w+|unless|thought|(?:might|may) (?:think|expect|guess)"
    r"|wrong|incorrect|common|tempting|naive|previous|first|initial|your)\b[^.,;:\n]{0,30}$"
    r"|\bif\b[^.\n]{1,80}$",
    yes="One might think the ",
    no="So the ",
)
_WHAT_IF_HINTS = ("would", "case", "ad ", "slip", "error", "mistake")
_WHAT_IF = anywhere(
    "a sentence about what the answer would have been",
    r"(?i)(?:^|[.!?]\s|\n)(?![^.\n]*\b(?:so|thus|therefore|hence|but the|instead the|actually)\b)[^.\n]{0,200}?"
    r"(?:\b(?:in (?:which|that) case|had (?:we|the|it|you)"
    r"|(?:common|frequent|typical) (?:slip|error|mistake))\b"
    r"|\b(?:if|without|ignoring|otherwise)\b[^.\n]{0,200}\bwould\b|\bwould have\b)[^.\n]{0,200}$",
    yes="It is 44. If we forgot the corners, it would be ",
    no="It is 44. If we check the corners, it is ",
)
_REMARK = opening(
    "what is said of an answer and is none itself",
    r" ?(?:(?:indeed |also )?(?:correct|valid|consistent|reasonable|verified|confirmed|unique|exact|helpful|clear"
    r"|rounded|expressed|based|the same(?! as)|in (?:[a-z]{3,}s|simplest)|(?<=[Oo]ur answer is )right)\b[A-Za-z ']*+"
    r"|[a-z ]{1,30}, as expected)(?:[.!\n]|$)",
    yes=" indeed correct.",
    no=" exactly 5.",
)
_TAG = anywhere("an answer tag", r"(?i)<(/?)(?:answer|solution)>", yes="<answer>", no="<a>")
_JSON_KEY = anywhere(
    "an answer's key in JSON, and its value",
    r"""(?is)(?:["'](?P<key>final[_ ]?answer\w{0,10}|answer|result|ans)["']"""
    r"""|final[_ ]?expression\w{0,10}["'`*]*)\s*:\s*"""
    r"""(?:"(?P<double>(?:[^"\\]|\\.){0,20000})"|'(?P<single>[^']{0,4000})'"""
    r"""|(?P<bare>\[(?:[^\[\]]|\[[^\[\]]{0,400}\]){0,400}\]|[-+.\w/]+))""",
    yes='{"answer": 5}',
    no='{"question": 5}',
)


def last_mark(text: str, is_whole_reply: bool) -> Mark | None:
    """A delimited answer stands unless a phrase after it says that it is final."""
    if len(text) < 4:
        return None
    offset = max(len(text) - _WINDOW, 0)
    text = text[offset:]
    mark = _last_field(text, is_whole_reply)
    phrase = _after_phrase(text, mark.end if mark else 0, follows_box=not is_whole_reply)
    if phrase and (mark is None or phrase.is_final):
        mark = phrase
    return mark and mark._replace(end=mark.end + offset)


def _last_field(text: str, is_whole_reply: bool) -> Mark | None:
    fields = [field for field in (_in_tag(text), _in_json(text), *_on_marked_lines(text)) if field]
    if not fields:
        return _before_closing_tag(text) if is_whole_reply else None
    return max(fields, key=lambda field: field.end)


def _in_tag(text: str) -> Mark | None:
    """The last tag with anything in it. One that is never closed runs to the end."""
    tags = list(_TAG.find_all(text))[-20:] if ">" in text else []
    for tag, following in reversed(list(zip(tags, [*tags[1:], None], strict=False))):
        if tag[1] or (following and not following[1]):
            continue
        start, end = following.span() if following else (len(text), len(text))
        if mark := _tagged(text[tag.end() : start], end):
            return mark
    return None


def _before_closing_tag(text: str) -> Mark | None:
    """A prompt that ends with the opening tag leaves only the closing one in the reply."""
    tag = _TAG.find(text) if "</" in text else None
    return _tagged(text[: tag.start()], tag.end()) if tag and tag[1] else None


def _tagged(content: str, end: int) -> Mark | None:
    if not content.strip(". \n"):
        return None
    phrase = _after_phrase(content, 0)
    return Mark(phrase.text if phrase else content, end, is_delimited=phrase is None, is_final=True)


def _in_json(text: str) -> Mark | None:
    has_key = '":' in text or "':" in text or '" :' in text or "_expression" in text
    keys = list(_JSON_KEY.find_all(text)) if has_key else []
    # "result" may be that of a tool or a step, so it counts only where no key says "answer".
    keys = [key for key in keys if (key["key"] or "").lower() != "result"] or keys
    return Mark(_json_value(keys[-1]), keys[-1].end(), is_delimited=True, is_final=True) if keys else None


def _json_value(found: re.Match[str]) -> str:
    if found["bare"] is None:
        return unescape(found["double"] or found["single"] or "")
    return "" if found["bare"] == "null" else found["bare"].replace('"', "").replace("\\\\", "\\")


def _on_marked_lines(text: str) -> Iterator[Mark]:
    for hint, rule in _LINE_MARKS.items():
        found = rule.find(text, text.rfind(hint)) if hint in text else None
        if found and not _is_heading(found):
            yield Mark(found[1], found.end(), is_delimited=True, is_final=True)


def _is_heading(line: re.Match[str]) -> bool:
    """Markdown's headings start as GSM8K's marker does."""
    return has_prose(line[1]) and bool(line.string[line.end() :].strip() or _phrases(line[1], 0))


def _after_phrase(text: str, start: int, follows_box: bool = False) -> Mark | None:
    # The last phrase is nearly always near the end, and searching there first saves scanning a long reply.
    nearby = text.rfind("\n", start, max(len(text) - 200, 0))
    for position in (nearby, start) if nearby > start else (start,):
        for found in reversed(_phrases(text, position)[-20:]):
            mark = _phrase_mark(text, found)
            if mark and not (is_what_if(text, found.end()) and _has_earlier_answer(text, found.start(), follows_box)):
                return mark
    return None


def is_what_if(text: str, position: int) -> bool:
    """Whether the value at this position is only what the answer would have been."""
    before = text[max(position - 300, 0) : position]
    return any(hint in before for hint in _WHAT_IF_HINTS) and bool(_WHAT_IF.find(before))


def _has_earlier_answer(text: str, position: int, follows_box: bool) -> bool:
    return follows_box or bool(_phrases(text[:position], 0))


def _phrases(text: str, start: int) -> list[re.Match[str]]:
    found: list[re.Match[str]] = []
    for hints, rule in _PHRASES:
        if any(map(text.__contains__, hints)):
            found += rule.find_all(text, start)
    return sorted(found, key=lambda phrase: phrase.start())


def _phrase_mark(text: str, found: re.Match[str]) -> Mark | None:
    is_final = bool(found.groupdict().get("final"))
    if not _announces_answer(text, found, is_final):
        return None
    passage = text[found.end() : found.end() + _PASSAGE].lstrip(": \n")
    if found[0] == "A:" and passage.count("\n") > 1:  # the start of a worked reply, not its answer
        return None
    if passage.startswith("**") and passage[2:3].isspace():  # the end of the phrase's own bold
        passage = passage[2:].lstrip()
    if opener := opener_at(text, found.end()):  # the phrase took it, or stands in the formula itself
        passage = opener + passage.removeprefix("}").lstrip()
    return Mark(passage, found.end(), is_delimited=False, is_final=is_final)


def _announces_answer(text: str, found: re.Match[str], is_final: bool) -> bool:
    before, phrase = text[max(found.start() - 90, 0) : found.start()], found[0].rstrip("*_ ")
    if _SUPPOSED.find(before) and not is_final:
        return False
    if phrase.endswith(("is", "are")):
        return not _REMARK.find(text, found.end())
    if text.startswith("\n", found.end()) and not phrase.endswith((":", "：")):
        return not before.rpartition("\n")[2].strip("#*_ ✅")  # a heading is alone on its line
    return True

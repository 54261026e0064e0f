"""The ways, other than a box, in which a reply marks its answer: tags, JSON, #### and set phrases."""

import re
from typing import NamedTuple

from mathgate.grading.text.escapes import unescape
from mathgate.grading.text.patterns import regex
from mathgate.grading.text.prose import has_prose

_WINDOW = 50_000
_PASSAGE = 4000
_TAG = regex(r"<(/?)(?:final_answer|final-answer|answer|solution)>", re.IGNORECASE)
_JSON_KEY = regex(
    r"""["'](?P<key>final[_ ]?(?:answer|expression)\w{0,10}|answer|result|ans)["']\s*:\s*"""
    r"""(?:"(?P<double>(?:[^"\\]|\\.){0,4000})"|'(?P<single>[^']{0,4000})'"""
    r"""|(?P<bare>\[(?:[^\[\]]|\[[^\[\]]{0,400}\]){0,400}\]|[-+.\w/]+))""",
    re.IGNORECASE | re.DOTALL,
)
_HASHES = regex(r"####(?!#)[ \t]*([^\n]{1,400})")
_MARKS = r"[*_`}$\s]{0,8}"
_PHRASE = regex(
    r"^[*# ]{0,6}(?:final )?answer\**(?: [-–—] | ?(?:[-=]>|[→⇒]))"
    rf"|(?:(?P<final>final|correct(?:ed)?|right|actual) )?(?:answers?|(?<=correct )(?:option|choice)|(?<=final )result)"
    rf"(?:(?: to [^.:\n]{{1,60}}?)?{_MARKS}(?:\b(?:is|are|(?:would|should|must|will) be)\b{_MARKS}:?|[:=：])"
    r"|[*_ ]{0,4}(?=\n))"
    r"|^A:|^ans[:.]|antwort(?: ist| lautet|:)|réponse(?: est| ?:)|respuesta(?: es|:)|resposta(?: é|:)|ответ:"
    r"|答案\**\s*(?:[是为為选]\s*[:：]?|[:：])|故选[:：]?|应选|答[:：]|答えは|(?:정답|답)\**\s*(?:은|[:：])",
    re.IGNORECASE | re.MULTILINE,
)
_HINTS = ("nswer", "NSWER", "A:", "orrect", "inal", "ns:", "ntwort", "ponse", "esp", "твет", "答", "选", "답")
_SUPPOSED = regex(
    r"\b(?:if|whether|suppose|assum\w+|unless|thought|(?:might|may) (?:think|expect|guess)"
    r"|wrong|incorrect|common|tempting|naive|previous|first|initial|your)\b[^.,;:\n]{0,30}$"
    r"|\b[Ii]f\b[^.\n]{1,80}$",
    re.IGNORECASE,
)
_REMARK = regex(
    r" ?(?:(?:indeed |also )?(?:correct|valid|consistent|reasonable|verified|confirmed|unique|exact|helpful|clear"
    r"|rounded|expressed|based|the same(?! as)|in (?:[a-z]{3,}s|simplest)|(?<=[Oo]ur answer is )right)\b[A-Za-z ']*+"
    r"|[a-z ]{1,30}, as expected)(?:[.!\n]|$)"
)
"""What is said of an answer and is none itself, as in "this shows that the answer is correct"."""


class Commitment(NamedTuple):
    text: str
    """The answer when it is delimited; otherwise the text that starts with it."""
    end: int
    delimited: bool
    strong: bool
    """Whether it says that it is final, so that it would replace an earlier box."""


def last_commitment(text: str, bare: bool) -> Commitment | None:
    """`bare` says that no box precedes the text, so that a lone closing tag may enclose all of it."""
    offset = max(len(text) - _WINDOW, 0)
    text = text[offset:]
    delimited = [found for found in (_tagged(text, bare), _in_json(text), _after_hashes(text)) if found]
    last = max(delimited, key=lambda found: found.end, default=None)
    phrase = _after_phrase(text, last.end if last else 0)
    chosen = phrase if phrase and (last is None or phrase.strong) else last
    return chosen._replace(end=chosen.end + offset) if chosen else None


def _tagged(text: str, bare: bool) -> Commitment | None:
    tags = list(_TAG.finditer(text)) if ">" in text else []
    for index in range(len(tags) - 1, max(len(tags) - 20, -1), -1):
        tag = tags[index]
        if not tag[1] and index + 1 == len(tags):
            content, end = text[tag.end() :], len(text)
        elif tag[1] and index and not tags[index - 1][1]:
            content, end = text[tags[index - 1].end() : tag.start()], tag.end()
        elif tag[1] and not index and bare:
            content, end = text[: tag.start()], tag.end()
        else:
            continue
        if content.strip(". \n"):
            inner = _after_phrase(content, 0)
            return Commitment(inner.text if inner else content, end, inner is None, True)
    return None


def _in_json(text: str) -> Commitment | None:
    matches = list(_JSON_KEY.finditer(text)) if '":' in text or "':" in text or '" :' in text else []
    if not matches:
        return None
    found = ([match for match in matches if match["key"].lower() != "result"] or matches)[-1]
    if found["double"] is not None:
        value = unescape(found["double"])
    else:
        value = found["single"] if found["single"] is not None else found["bare"].replace('"', "").replace("\\\\", "\\")
    return Commitment("" if value == "null" else value, found.end(), True, True)


def _after_hashes(text: str) -> Commitment | None:
    """GSM8K's marker, unless it starts a Markdown heading."""
    start = text.rfind("####")
    found = _HASHES.match(text, start) if start >= 0 else None
    if found is None or (has_prose(found[1]) and (text[found.end() :].strip() or _PHRASE.search(found[1]))):
        return None
    return Commitment(found[1], found.end(), True, True)


def _after_phrase(text: str, start: int) -> Commitment | None:
    if not any(hint in text for hint in _HINTS):
        return None
    # The last phrase is nearly always near the end, and searching there first saves scanning a long reply.
    nearby = max(text.rfind("\n", start, max(len(text) - 200, 0)), start)
    return (_last_phrase(text, nearby) if nearby > start else None) or _last_phrase(text, start)


def _last_phrase(text: str, start: int) -> Commitment | None:
    for found in reversed(list(_PHRASE.finditer(text, start))[-20:]):
        before = text[max(found.start() - 90, 0) : found.start()]
        heading = text.startswith("\n", found.end()) and not found[0].rstrip("*_ ").endswith((":", "is", "are", "："))
        if _SUPPOSED.search(before) and not found["final"]:
            continue
        if _REMARK.match(text, found.end()) and found[0].rstrip("* ").endswith(("is", "are")):
            continue
        if heading and before.rpartition("\n")[2].strip("#*_ ✅"):
            continue
        passage = text[found.end() : found.end() + _PASSAGE].lstrip(": \n")
        if found[0] == "A:" and passage.count("\n") > 1:  # the start of a worked reply, not its answer
            continue
        if passage.startswith("**") and passage[2:3].isspace():
            passage = passage[2:].lstrip()
        return Commitment(passage, found.end(), False, bool(found["final"]))
    return None

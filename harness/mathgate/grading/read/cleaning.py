"""Taking the dress off an answer before it is parsed: emphasis, lead-ins, remarks and local ways with numbers."""

import re
import unicodedata
from functools import lru_cache

from mathgate.grading.read.respellings import respelled
from mathgate.grading.text.patterns import regex

SHORT = 2000
"""Longer answers go to the parser as they are."""

MAPPING = regex(r"""\{\s*(?:["']?[A-Za-z]\w?["']?: ?[^:,{}<>=]{1,60}(?:,\s*|(?=\}))){2,}\}""")
"""Values for several unknowns, written as in JSON."""

_SIMPLE = regex(r"[-0-9./+]*|\\d?frac\{[0-9]+\}\{[0-9]+\}")
_EMPHASIS = regex(r"^(\*{1,3}+|__|`++|\"|')(.+)\1([^*]{0,40})$", re.DOTALL)
_STRESSED_RESULT = regex(r"(?<=[=≈→])\s*+(\*{1,3}+|__|`)(.+?)(?:\1|$)")
_STRESSED_LABEL = regex(r"^(\*\*|__|`)([^=]+?)\1(?=\s*[=≈])")
_LEAD_IN = regex(r"^(?:=>|[→⇒]|[\s$]|\\[(\[]|\\approx|\\therefore|[=≈~∴](?!=))++")
_QUANTITY_NAME = regex(
    r"^\$?(?:(?:P|E|\\Pr|\\mathbb\{[PE]\}|\\?(?:text\{|operatorname\{)?(?:Var|Cov|dim)\}?)"
    r"(?:\\left)?(?:\([^()a-z][^()]{0,60}\)|\[[^\[\]]{1,60}\])"
    r"|(?:\\lim|\\mathcal\{L\}|\\?(?:text\{)?m(?:in|ax))(?![a-z]|[^=]{0,200}\)\s?[-+])[^=]{1,200})\s?="
)
_REMARK = regex(
    r"(?<=[\s,({])(?:for (?:all|every|any|each|some|integers?)\b|where\b|respectively"
    r"|approx(?:imately|\.)?\s?\)|rounded\b"
    r"|to [0-9a-z]{1,5} d(?:ecimal|\.?p)|for\W{1,4}[a-z]\s?\\in\s?\\mathbb)|\\forall"
    r"|(?:\(|(?<=[a-z0-9})]),(?:\s|\\ |\\quad)*)\s?[knm]\s?(?:\\in|∈)\s?(?:\\math[a-z]+\s?\{?[ZN]\}?|[ZNℤℕ])"
    r"(?:[_^]?\{?(?:[*+]|\\ast)\}?)?\s?\)?[\s$.]{0,3}$"
    r"|(?<=[\s{])\((?:at|when|for|after|since|because|in(?! base)|i\.e|that is|the|one|two|three|four|five|six|seven"
    r"|eight|nine|ten|minimum|maximum|attained|exact|units?|answers?)\b[^()]{0,80}\)[ }$]{0,3}$"
)
# A remark with one of these restricts the answer, so it has to be read and cannot be dropped.
_RESTRICTIVE = regex(
    r"\b(?:odd|even|prime|not(?! unique)|except|or|square|multiple|divisible|if|thousands|millions"
    r"|least|most|than|may|maybe|wrong|it)\b"
)
_BEFORE_REMARK = regex(r"(?:\\text\s?\{|\\q?quad|\\[,; (]|[\s,;(])$")
_UNICODE_ESCAPE = regex(r"\\u([0-9a-c][0-9a-f]{3})")
_PART = regex(r"(?:^|(?<=[\s,;]))(?:\\text\s?\{\s?)?(\((?:[a-f1-6]|i{1,3}|iv)\)|[a-f][.)](?=[ }]))(?:\s?\})?:?")
_PART_LABELS = (list("abcdef"), list("123456"), ["i", "ii", "iii", "iv"])
_INDIAN = regex(r"\W{0,2}[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}")
_CONTINENTAL = regex(
    r"(?<![0-9.,(\[{])(?:[1-9][0-9]{0,2}(?:(?:\.[0-9]{3})+,[0-9]+|(?:\.[0-9]{3}){2,})|^-?0,0[0-9]+)(?![0-9,]|\.[0-9])"
)
_NUMBERED_STATEMENTS = regex(r"(?:\\text\{)?(?:(?:[①-⑨]|\\textcircled\{[1-9]|\([1-9]\))(?:[\s,、$}]|and|\\[ ,])*){2,}")


@lru_cache(maxsize=2)  # each side of a verdict is read more than once
def cleaned(text: str) -> str:
    text = text.strip()
    if len(text) > SHORT or _SIMPLE.fullmatch(text):
        return text
    if ("*" in text or "__" in text or "`" in text) and _STRESSED_RESULT.search(text):
        text = _STRESSED_LABEL.sub(r"\2", _STRESSED_RESULT.sub(r" \2", text))
    if not text.endswith("..."):
        text = _EMPHASIS.sub(r"\2\3", text.rstrip(".").strip("«»"))
    if "\\\\" in text and "\\begin" not in text.replace("\\\\begin", ""):  # escaped once too often
        text = re.sub(r"\\\\(?=[A-Za-z]{2}|[\\{}])", r"\\", text)
    if "\\u" in text:
        text = _UNICODE_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    if _NUMBERED_STATEMENTS.fullmatch(text):
        numbers = re.findall("[1-9]", unicodedata.normalize("NFKC", text))
        if "(" not in text or numbers == sorted(set(numbers)):
            return ", ".join(numbers)
    if MAPPING.fullmatch(text):
        text = re.sub("[\"']", "", text[1:-1]).replace(":", "=")
    if "=" in text and (name := _QUANTITY_NAME.match(text)) and "," not in text[name.end() :]:
        text = text[name.end() :]
    text = _LEAD_IN.sub(lambda found: "$" * found[0].count("$"), _with_parts_in_order(text))
    text = respelled(_without_remark(text))
    if "," in text and _INDIAN.fullmatch(text):
        return text.replace(",", "")
    return _CONTINENTAL.sub(lambda found: found[0].replace(".", "").replace(",", "."), text)


def _without_remark(text: str) -> str:
    found = _REMARK.search(text)
    if not found or _RESTRICTIVE.search(text, found.start()):
        return text
    kept = text[: found.start()]
    while junk := _BEFORE_REMARK.search(kept, max(len(kept) - 8, 0)):
        kept = kept[: junk.start()]
    return kept if kept.strip("$") else text


def _with_parts_in_order(text: str) -> str:
    """(a) 3 (b) 4 as the tuple (3, 4)."""
    if not _PART.match(text):
        return text
    _, *pieces = _PART.split(text)
    labels = [label.strip("(). ") for label in pieces[::2]]
    if len(labels) < 2 or not any(labels == series[: len(labels)] for series in _PART_LABELS):
        return text
    parts = (part.strip().removesuffix("\\quad").removesuffix("and").rstrip(",; \n") for part in pieces[1::2])
    return f"({', '.join(parts)})"

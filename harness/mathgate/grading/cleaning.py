"""Taking the dress off an answer before it is parsed: emphasis, lead-ins, remarks and local ways with numbers."""

import re
import unicodedata

from mathgate.grading.patterns import regex
from mathgate.grading.prose import has_prose
from mathgate.grading.units import SMALLER_UNIT, is_unit_word

SHORT = 2000
"""Longer answers go to the parser as they are."""

MAPPING = regex(r"""\{\s*(?:["']?[A-Za-z]\w?["']?: ?[^:,{}<>=]{1,60}(?:,\s*|(?=\}))){2,}\}""")
"""Values for several unknowns, written as in JSON."""

_SIMPLE = regex(r"[-0-9./+]*|\\d?frac\{[0-9]+\}\{[0-9]+\}")
_EMPHASIS = regex(r"^(\*{1,3}+|__|`++|\"|')(.+)\1([^*]{0,40})$", re.DOTALL)
_LEAD_IN = regex(r"^(?:[\s$]|\\[(\[]|\\approx|\\therefore|[=≈~∴](?!=))++")
_QUANTITY_NAME = regex(
    r"^\$?(?:(?:P|E|\\Pr|\\mathbb\{[PE]\}|(?:\\text\{|\\operatorname\{)?Var\}?)(?:\\left)?(?:\([^()a-z][^()]{0,60}\)|\[[^\[\]]{1,60}\])"
    r"|(?:\\lim|\\?(?:text\{)?m(?:in|ax))(?![a-z]|[^=]{0,200}\)\s?[-+])[^=]{1,200})\s?="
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
_UPRIGHT = r"\\(?:text|mathrm)\s?\{([^{}]{1,20})\}"
_NUMBERED_STATEMENTS = regex(r"(?:(?:[①-⑨]|\\textcircled\{[1-9]\}|\([1-9]\))(?:[\s,、$]|and|\\[ ,])*){2,}")


def _as_unit(found: re.Match[str]) -> str:
    """15 (km/h) and 120 (ways), but not 2 (ab)."""
    is_words = "\\text" in found[0] or has_prose(found[1]) or is_unit_word(found[1].partition("/")[0])
    return f" \\text{{ {found[1]}}}" if is_words else found[0]


def _as_vector(found: re.Match[str]) -> str:
    """The letters of a segment commute, but a vector's do not."""
    return found[0] if found[1] <= found[2] else f"(-{found[2]}{found[1]})"


# Each pattern is tried only when its hint is in the text, which is much quicker than searching.
_REWRITES = [
    (hint, regex(pattern), replacement)
    for hint, pattern, replacement in (
        (" (", r"(?<=[0-9}$]) \(\s?(?:\\approx|≈|~|=)\s?([-0-9.]+)\s?\)$", r" \\approx \1"),
        (
            "",
            r"(?<=[0-9])(?:\^\{?(?:\\(?:text|mathrm)\{)?(?:st|nd|rd|th)\}{0,2}|st|nd|rd|th)"
            r"(?=$|\\? [\\A-Za-z]{3}|\\text)",
            "",
        ),
        (" x ", r"(?<=[0-9]) x (?=[0-9])", r" \\times "),
        (
            ")",
            r"(?<=[0-9}])(?:\s|\\[ ,;])*(?:\\text\s?\{\s?\(|\(\s?\\text\s?\{| \()([A-Za-z][A-Za-z/ ]+)[)} ]+$",
            _as_unit,
        ),
        ("mathring", r"\\mathring\s?\{A\}", r"\\AA"),
        ("odot", r"(?<=[0-9}])(?:\s|\\[ ,;])*(?:\\[a-z]+\{)?[MLR]\}?_\{?\\odot\}?$", r"\\text{ suns}"),
        (
            "(",
            r"(?<=[\w}])(?:\s|\\[ ,;]|\\quad)*\(([^()=,]{1,40}(?:[<>≤≥≠]|\\[lgn]eq?(?:slant)?\b)[^()=]{1,40})\)$",
            r", \1",
        ),
        (
            "for ",
            r"(?:\\text\s?\{\s?|\s)for (?:\s?\})?(?=[^=]{1,40}(?:[<>≤≥≠]|\\[lgn]eq?(?:slant)?\b)[^=]{1,40}$)",
            ", ",
        ),
        ("such that", r"(?<!\{x)(?:\\text\s?\{\s?such that\s?\}|such that)(?![^{]*\\\})", ","),
        ("\\", r"\\(?:overrightarrow|vec)\s?\{([A-Z])([A-Z])\}(?!\s?(?:\\right)?[=|])", _as_vector),
        ("=", r"\b([fgh])\^[{(]?-1[})]?(?=(?:\\left)?\([a-z](?:\\right)?\)\s?=)", r"\1_{-1}"),
        (
            "=",
            r"\(([fgh])\s?(?:\\circ|∘)\s?([fgh])\)(?=\([a-z]\)\s?=)|\b([fgh])\(([fgh])(\([a-z]\))\)(?=\s?=)",
            r"\1\3_{\2\4}\5",
        ),
        ("=", r"\(([fgh])\s?([-+/]|\\cdot)\s?([fgh])\)(?=\([a-z]\)\s?=)", r"\1_{\2 \3}"),
        ("\\$", r"^\\\$\s?([0-9.,]+)$", r"\1 \\text{ dollars}"),
        ("angle", r"\bm\s?(?=\\angle)", ""),
        ("{", r"(?<=[Rℝ]) ?\\ \{([^{}]{1,60})\}$", r" \\setminus \\{\1\\}"),
        ("_{16}", r"^(?=[A-F][0-9A-F]+_\{16\}$)", "0"),
        ("j", r"^(-?[0-9.]+ ?[-+] ?[0-9.]+)j$", r"\1i"),
        ("FiniteSet(", r"^FiniteSet\((.*)\)$", r"\\{\1\\}"),
        ("10^", r"(?<=[0-9]) ?[xX] ?(?=10\^)", r" \\times "),
        ("base", r"^([0-9A-F]+)\s?(?:\\text\{)?\s?\(?(?:in )?base\}?[ -]?([0-9]+)\)?\}?$", r"\1_{\2}"),
        ("C", r"(?<![\w.^{])([0-9]+)C([0-9]+)\b", r"\\binom{\1}{\2}"),
        (" choose ", r"(?<![\w.^{])([0-9]+) choose ([0-9]+)\b", r"\\binom{\1}{\2}"),
        ("frac{\\", rf"\\d?frac\{{{_UPRIGHT}\}}\{{{_UPRIGHT}(\^[23])?\}}", r"\\text{ \1/\2}\3"),
        ("''", r"(?<![°c}'])(^[0-9.]+)''$", r"\1"),
        (" and ", rf"(?<=[a-z]) and(?= [0-9]+ {SMALLER_UNIT})", ""),
    )
]


def cleaned(text: str) -> str:
    text = text.strip()
    if len(text) > SHORT or _SIMPLE.fullmatch(text):
        return text
    if not text.endswith("..."):
        text = _EMPHASIS.sub(r"\2\3", text.rstrip("."))
    if "\\\\" in text and "\\begin" not in text.replace("\\\\begin", ""):  # escaped once too often
        text = re.sub(r"\\\\(?=[A-Za-z]{2}|[\\{}])", r"\\", text)
    if "\\u" in text:
        text = _UNICODE_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    if _NUMBERED_STATEMENTS.fullmatch(bare := text.removeprefix("\\text{").rstrip("}") + "}" * ("circled" in text)):
        numbers = re.findall("[1-9]", unicodedata.normalize("NFKC", bare))
        if "(" not in bare or numbers == sorted(set(numbers)):
            return ", ".join(numbers)
    if MAPPING.fullmatch(text):
        text = re.sub("[\"']", "", text[1:-1]).replace(":", "=")
    if "=" in text and (name := _QUANTITY_NAME.match(text)) and "," not in text[name.end() :]:
        text = text[name.end() :]
    text = _without_remark(_LEAD_IN.sub(lambda found: "$" * found[0].count("$"), _with_parts_in_order(text)))
    for hint, pattern, replacement in _REWRITES:
        if hint in text:
            text = pattern.sub(replacement, text)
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

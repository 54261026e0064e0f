"""Taking the dress off an answer before it is parsed: emphasis, escapes, lead-ins and remarks."""

import re
import unicodedata
from functools import lru_cache

from mathgate.grading.extract.claim import MAPPING
from mathgate.grading.read.notation import NOTATION
from mathgate.grading.text.clauses import ANOTHER_CASE
from mathgate.grading.text.rules import Rewrite, anywhere, opening, rewritten, whole

SHORT = 2000
"""Longer answers go to the parser as they are."""

_PART_LABELS = (list("abcdef"), list("123456"), ["i", "ii", "iii", "iv"])

_SIMPLE = whole("what has no dress", r"[-0-9./+]*|\\d?frac\{[0-9]+\}\{[0-9]+\}", yes="-1/2", no="1/2 cm")
_ONE_FORMULA = whole(
    "one formula between its delimiters",
    r"(?s)(?:\\[(\[](?P<bracketed>(?:(?!\\[()\[\]]).)+)\\[)\]]|\$\$?(?P<inline>[^$]+)(?<!\\)\$\$?)\.?",
    yes=r"\(x = 2\)",
    no="$1$ or $2$",
)
_PADDING = r"(?: ?(?<!\\)\\[,;:! ]){1,6} ?"
# fmt: off
_DRESS = (
    Rewrite("a typeset minus", "−", "-", example=("f^{−1}", "f^{-1}"), no="2 - 1", hint="−"),
    Rewrite(
        'another sign for "about"',
        r"\\(?:approxeq|sim(?:eq)?|cong|thickapprox|doteq)(?![A-Za-z]) ?|[≃≅≒]", r"\\approx ",
        example=(r"x \simeq 2", r"x \approx 2"), no=r"\sin x", hint=("\\sim", "\\cong", "approx", "\\doteq", *"≃≅≒"),
    ),
    Rewrite(
        "a style at the start",
        r"^\\(?:display|text)style(?![A-Za-z])\s*", "",
        example=(r"\displaystyle 2", "2"), no=r"2\displaystyle", hint="style",
    ),
    Rewrite(
        "a rounding in words",
        r",? ?(?:\\text\{)?,? ?rounded (?:up |down )?to ?\}? ?(?=[0-9][0-9.,]*$)", r" \\approx ",
        example=("11.6, rounded up to 12", r"11.6 \approx 12"), no="11.6, rounded to 1 place", hint="rounded",
    ),
    Rewrite("a full stop", r"(?<!\.)\.{1,2}$", "", example=("2.", "2"), no="0.33...", hint="."),
    Rewrite(
        "spacing at an end or beside an equals sign",
        rf"(?:^|(?<=[=≈])|(?<=\\approx)){_PADDING}|{_PADDING}(?=[=≈]|\\approx|$)",
        lambda found: " " if found.start() > 0 and found.end() < len(found.string) else "",
        example=(r"\,x\;=\;2\,", "x = 2"), no=r"2\,x", hint=("\\,", "\\;", "\\:", "\\ ", "\\!"),
    ),
    Rewrite(
        "a result in bold or code",
        r"(?<=[=≈→])\s*+(\*{1,3}+|__|`)(.+?)(?:\1|$)", r" \2",
        example=("x = **2**", "x = 2"), no="x = 2**3", hint=("*", "__", "`"),
    ),
    Rewrite(
        "a name in bold or code",
        r"^(\*\*|__|`)([^=]+?)\1(?=\s*[=≈])", r"\2",
        example=("**x** = 2", "x = 2"), no="**x = 2**", hint=("**", "__", "`"),
    ),
    Rewrite(
        "a tick or the sign that ends a proof",
        r"(?<=[\w}$.)\]])(?:\s|\\[ ,;]|\\q?quad){0,6}(?:\\(?:checkmark|(?:black)?square|qed)|[✓✔✅∎■])(?=[\s$]*$)", "",
        example=(r"2\;\checkmark", "2"), no=r"2\blacksquare3", hint=("\\check", "square", "\\qed", *"✓✔✅∎■"),
    ),
    Rewrite(
        "emphasis or quotes around it all",
        r"(?s)^(\*{1,3}+|__|`++|\"|'|«)(.+)(?:\1|»)([^*]{0,40})$", r"\2\3",
        example=("**2** cm", "2 cm"), no="2**3", hint=("*", "__", "`", '"', "'", "«"),
    ),
    Rewrite(
        "backslashes that were escaped once too often",
        r"(?s)^(?!.*(?<!\\)\\begin).*", lambda found: re.sub(r"\\\\(?=[A-Za-z]{2}|[\\{}])", r"\\", found[0]),
        example=(r"\\frac12", r"\frac12"), no=r"\begin{matrix}1\\ab\end{matrix}", hint="\\\\",
    ),
    Rewrite(
        "JSON's escape for a character",
        r"\\u([0-9a-c][0-9a-f]{3})", lambda found: chr(int(found[1], 16)),
        example=(r"\u03c0", "π"), no=r"\underline{2}", hint="\\u",
    ),
)
# fmt: on
_LEAD_IN = opening(
    "signs that only lead up to the value",
    r"(?:=>|[→⇒]|[\s$]|\\[(\[]|\\approx|\\therefore|[=≈~∴](?!=))++",
    yes=r"\approx 2",
    no="-2",
)
_QUANTITY_NAME = opening(
    "the name of a probability, a mean or a limit",
    r"\$?(?:(?:P|E|\\Pr|\\mathbb\{[PE]\}|\\?(?:text\{|operatorname\{)?(?:Var|Cov|dim)\}?)"
    r"(?:\\left)?(?:\([^()a-z][^()]{0,60}\)|\[[^\[\]]{1,60}\])"
    r"|(?:\\lim|\\mathcal\{L\}|\\?(?:text\{)?m(?:in|ax))(?![a-z]|[^=]{0,200}\)\s?[-+])[^=]{1,200})\s?="
    r"(?!.*,(?![^=]*=[^=]*(?:dots|\.\.\.|…))[^=]*=)",  # a second name is needed, unless it is that of an index
    yes="P(X > 2) = 0.3",
    no="P(x) = x + 1",
)
_REMARK = anywhere(
    "the start of a remark after the value",
    r"(?<=[\s,({])(?:for (?:all|every|any|each|some|integers?)\b|where\b|respectively"
    r"|approx(?:imately|\.)?\s?\)|rounded\b|(?:to )?[0-9] (?:s\.?f|sig|d\.?p)\b"
    r"|e\.g\.|for (?:example|instance)|to [0-9a-z]{1,5} d(?:ecimal|\.?p)|for\W{1,4}[a-z]\s?\\in\s?\\mathbb)|\\forall"
    r"|(?:\(|(?<=[a-z0-9})]),(?:\s|\\ |\\quad)*)\s?[knm]\s?(?:\\in|∈)\s?(?:\\math[a-z]+\s?\{?[ZN]\}?|[ZNℤℕ])"
    r"(?:[_^]?\{?(?:[*+]|\\ast)\}?)?\s?\)?[\s$.]{0,3}$"
    r"|(?<=[\s{])\((?:at|when|for|after|since|because|in(?! base)|i\.e|that is|the|one|two|three|four|five|six|seven"
    r"|eight|nine|ten|eleven|twelve|[a-z]+teen|minimum|maximum|attained|exact|units?|answers?"
    r"|[0-9]+ [a-z]{3,}(?:,| and) [0-9]+|(?:[A-Z][a-z]+, ){2}[A-Z][a-z]+)\b[^()]{0,80}\)[ }$]{0,3}$",
    yes="2k, where k is an integer",
    no="2k, 2k + 1",
)
_FREE_LETTER = anywhere(
    "a remark that a letter may have any value",
    r"(?:(?<!\\),|\\quad|\()(?:\s|\\[,; ]|\\quad){0,6}[A-Za-z](?:_\{?[0-9]\}?)?(?:\\text\{ ?| )(?:is |being )?"
    r"(?:an? |any )?(?:arbitrary(?: constant)?|(?:real )?constant|integer)[ .})]*$",
    yes="x + C, C constant",
    no="2k, k a positive integer",
)
_RESTRICTION = anywhere(
    "a word by which a remark restricts the answer, so that it cannot be dropped",
    r"\b(?:odd|even|prime|not(?! unique)|except|or|square|multiple|divisible|if|thousands|millions"
    r"|least|most|than|may|maybe|wrong|it|so|answer is)\b"
    r"|(?:,|and|quad)[^a-z]{0,8}(?:quad ?)?[fgh]\([a-z]\) ?=",  # another solution
    yes="where k is odd",
    no="where k is an integer",
)
_BEFORE_REMARK = anywhere("what leads into a remark", r"(?:\\text\s?\{|\\q?quad|\\[,; (]|[\s,;(])$", yes="2,", no="2")
_PART = anywhere(
    "the label of a part",
    r"(?:^|(?<=[\s,;]))(?:\\text\s?\{\s?)?(\((?:[a-f1-6]|i{1,3}|iv)\)|[a-f][.)](?=[ }]))(?:\s?\})?:?",
    yes="(a) 3",
    no="f(a)",
)
_NUMBERED_STATEMENTS = whole(
    "a choice of numbered statements",
    r"(?:\\text\{)?(?:(?:[①-⑨]|\\textcircled\{[1-9]|\([1-9]\))(?:[\s,、$}]|and|\\[ ,])*){2,}",
    yes="①③",
    no="①",
)


@lru_cache(maxsize=256)  # each side of a verdict is read more than once
def cleaned(text: str) -> str:
    text = text.strip()
    if len(text) > SHORT or _SIMPLE.find(text):
        return text
    formula = _ONE_FORMULA.find(text) if text.startswith(("$", "\\(", "\\[")) else None
    if formula:  # its delimiters would hide its ends from the rules below
        inside = cleaned(formula["bracketed"] or formula["inline"])
        return f"${inside}$" if formula["inline"] else inside
    text = rewritten(text, _DRESS)
    if statements := _numbered_statements(text):
        return statements
    if MAPPING.find(text):
        text = re.sub("[\"']", "", text[1:-1]).replace(":", "=")
    if "=" in text and (name := _QUANTITY_NAME.find(text)):
        text = text[name.end() :]
    text = _with_parts_in_order(text)
    if lead_in := _LEAD_IN.find(text):
        text = "$" * lead_in[0].count("$") + text[lead_in.end() :]
    return rewritten(_without_remark(text), NOTATION)


def _numbered_statements(text: str) -> str | None:
    """①③ as 1, 3. With brackets the numbers must rise, since (3)(2) is more likely a product."""
    if not _NUMBERED_STATEMENTS.find(text):
        return None
    numbers = re.findall("[1-9]", unicodedata.normalize("NFKC", text))
    return ", ".join(numbers) if "(" not in text or numbers == sorted(set(numbers)) else None


def _without_remark(text: str) -> str:
    found = _REMARK.find(text) or (_FREE_LETTER.find(text) if " " in text else None)
    if not found or _RESTRICTION.find(text, found.start()) or ANOTHER_CASE.find(text, found.start()):
        return text
    kept = text[: found.start()]
    while junk := _BEFORE_REMARK.find_before(kept, len(kept), 8):
        kept = kept[: junk.start()]
    kept += "}" * max(kept.count("{") - kept.count("}"), 0)  # the remark may have been inside a \text{}
    return kept if kept.strip("$") else text


def _with_parts_in_order(text: str) -> str:
    """(a) 3 (b) 4 as the tuple (3, 4)."""
    if not _PART.compiled.match(text):
        return text
    _, *pieces = _PART.split(text)
    labels = [label.strip("(). ") for label in pieces[::2]]
    if len(labels) < 2 or not any(labels == series[: len(labels)] for series in _PART_LABELS):
        return text
    parts = (part.strip().removesuffix("\\quad").removesuffix("and").rstrip(",; \n") for part in pieces[1::2])
    return f"({', '.join(parts)})"

"""Finds the decimals with which a question gives its value away, and takes them out of the words around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mathgate.cleo.equations import SPACE
from mathgate.cleo.posts import Piece, tidied
from mathgate.cleo.values import Value, written

_OMITTED = "[value omitted]"
# Private characters stand for a hint and for the formulas while the sentences are looked at.
_GAP, _INLINE, _DISPLAY = _MARKS = "\ue000", "\ue001", "\ue002"
_DOTS = r"(?:\.{2,4}|…|\\[lc]?dots[a-z]?(?![A-Za-z]))"
_STYLE = r"\\(?:(?:text)?color\s*\{[^{}]*\}|(?:text|mathbf|mathrm|mathtt|underline|boxed|bf)(?![A-Za-z]))"
# Long decimals come in groups, over several lines, and with their sure digits in colour.
_GROUPS = (
    rf"(?:(?:{SPACE}|\\\\|&){{1,8}}\d{{3,}}(?!\d*\.\d)"
    rf"|{SPACE}{{0,8}}{_STYLE}\s*\{{\d+\}}\d*|(?<=\d{{3}})\}}\d{{2,}}|\\[,;]\d+)*"
)
_NUMBER = re.compile(
    rf"(?<![\d.])(?P<sign>[-−]{SPACE}*)?(?P<whole>\d+|(?<![A-Za-z)}}])(?=\.\d{{3}}))"
    rf"(?:(?:\.|\{{,\}}|,(?=\d{{5}}))(?P<places>(?:\d+|(?={_STYLE}\s*\{{\d)){_GROUPS}))?(?!\.?\d)"
    rf"(?P<dots>{SPACE}*{_DOTS})?"
    rf"(?:[eE](?P<e>[-+]?\d{{1,4}})|{SPACE}*(?:\\times|\\cdot|[×·*]){SPACE}*10\s*\^\s*[{{(]?\s*(?P<power>[-−+]?\d{{1,4}})(?:\s*[}})])?"
    rf"|\*\^(?P<wolfram>-?\d{{1,4}}))?(?:{SPACE}*{_DOTS})?"
)
_ROUGHLY = r"\\(?:approx(?:eq)?|simeq|sim|cong|doteq|thickapprox)(?![A-Za-z])|[≈≃≅]"
_WORDS = r"approx(?:imately|\.)?|about|around|roughly|nearly|circa|close to|numeric(?:al)? value is"
_LEAD_IN_MATHS = re.compile(
    rf"(?:&?\s*(?:(?P<roughly>{_ROUGHLY})|(?<![<>:])=|[<>]|\\[lg](?:eq?|t)(?![A-Za-z]))|(?P<alone>^|&|\\\\))"
    rf"(?P<wrapped>(?:{SPACE}|[&{{]|{_STYLE})*)$"
)
_LEAD_IN_PROSE = re.compile(rf"(?:(?P<roughly>\b(?:{_WORDS})(?: equals?)?(?: to)?|[≈≃≅~])|=)?[\s:`]*$", re.IGNORECASE)
_END_OF_SIDE = re.compile(
    rf"(?:{SPACE}|\}})*(?:$|[.,;?)&<>=]|\\\\|\\(?:tag|end|q?quad|text|label|pm|[lg]eq?|[lg]t)(?![A-Za-z])|{_ROUGHLY})"
)
_LABEL = re.compile(
    rf"(?:{SPACE}|[.,;?&]|\\(?:displaystyle|tag\s*\{{?\w+\}}?|math[a-z]+)|[{{}}])*(?:\\?[A-Za-z]+(?:_\{{?\w+\}}?)?\}}?)?(?:{SPACE}|[.,;?&]|\\tag\s*\{{?\w+\}}?)*"
)
_FILLER = re.compile(
    r"(?i)\b(?:a|an|the|its?|this|that|which|is|be|to|of|as|by|and|so|i|we|get|got|have|found|gives?|yields?|shows?|"
    r"equals?|numeric(?:al(?:ly)?)?|approximate(?:ly)?|value|result|answer|integral|integration|evaluation|"
    r"evaluates|comes|out|about|reference|for|hint|note)\b"
)
_TELLING_DIGITS = 6  # a decimal this long is a hint wherever it stands


@dataclass(frozen=True)
class _Hint:
    start: int
    end: int
    """The stretch of its piece to take out, with the sign or word that leads to it."""
    value: Value | None
    is_announced: bool
    is_whole_side: bool


@dataclass(frozen=True)
class _Setting:
    """What stands around a number."""

    lead: re.Match[str] | None
    is_side: bool
    roughly: str
    """The sign or word that calls it approximate, if there is one."""
    is_in_name: bool = False
    """It is part of an address or an identifier."""


def _hints_in(piece: Piece, before: str, integral: str, values: Sequence[Value]) -> list[_Hint]:
    """`before` is the text before the piece. `integral` is the target, whose own numbers must stay."""
    own = {found[0].strip("-− ") for found in _NUMBER.finditer(integral) if found["places"]}
    hints: list[_Hint] = []
    for found in _NUMBER.finditer(piece.text):
        setting = _setting_of(found, piece, before)
        if found[0].strip("-− ") in own or not _is_hint(found, setting, values):
            continue
        start, end = found.span()
        if setting.lead and setting.is_side:
            start, end = _with_lead(piece, setting.lead, start, end)
        start = max(start, hints[-1].end if hints else 0)
        hints.append(_Hint(start, end, _value(found), bool(setting.roughly), setting.is_side))
    return hints


def _setting_of(number: re.Match[str], piece: Piece, before: str) -> _Setting:
    head = piece.text[max(0, number.start() - 80) : number.start()]
    lead = (_LEAD_IN_MATHS if piece.is_maths else _LEAD_IN_PROSE).search(head)
    roughly = _roughly(lead)
    if not piece.is_maths:
        is_in_name = not roughly and bool(re.search(r"(?:[/\w]:?|doi: ?)$", head))
        return _Setting(lead, bool(lead), roughly, is_in_name)
    if not roughly and not head.strip():  # the words stand before the formula
        roughly = _roughly(_LEAD_IN_PROSE.search(before[-40:]))
    return _Setting(lead, bool(lead and _END_OF_SIDE.match(piece.text, number.end())), roughly)


def _roughly(lead: re.Match[str] | None) -> str:
    return (lead["roughly"] or "") if lead else ""


def _is_hint(number: re.Match[str], setting: _Setting, values: Sequence[Value]) -> bool:
    if not number["places"]:
        # A whole number is a hint only after a sign that says so: "about 3 hours" is none.
        return setting.is_side and "approx" in setting.roughly.replace("≈", "approx").lower()
    if setting.is_in_name:
        return False
    value = _value(number)
    digits = value.digits if value else 0
    fits = digits >= 2 + (not setting.is_side) and any(_is_near(value, known) for known in values)
    looks_computed = bool(setting.roughly or number["dots"] or digits >= 5)
    return fits or digits >= _TELLING_DIGITS or (setting.is_side and looks_computed)


def _is_near(value: Value | None, known: Value) -> bool:
    return value is not None and bool(abs(abs(value.number) - abs(known.number)) <= 2 * value.error + known.error)


def _value(found: re.Match[str]) -> Value | None:
    places = re.sub(rf"{_STYLE}|\D", "", found["places"] or "")
    power = (found["e"] or found["power"] or found["wolfram"] or "").replace("−", "-")
    text = f"{'-' if found['sign'] else ''}{found['whole'] or 0}{'.' if places else ''}{places[:900]}"
    return written(f"{text}e{power}" if power else text, "question")


def _with_lead(piece: Piece, lead: re.Match[str], start: int, end: int) -> tuple[int, int]:
    if not piece.is_maths:
        return (start if "`" in lead[0] or not lead[0].strip(" \n:") else start - len(lead[0])), end
    for _ in range((taken := piece.text[start - len(lead[0]) : end]).count("{") - taken.count("}")):
        if closer := re.compile(rf"{SPACE}*\}}(?:{SPACE}*{_DOTS})?").match(piece.text, end):
            end = closer.end()
        else:
            return start, end
    return start - len(lead[0]) + len(lead["alone"] or ""), end


def stated_values(pieces: Sequence[Piece], integral: str) -> list[Value]:
    """The decimals that may be the integral's value, likeliest first."""
    hints = [
        hint
        for index, piece in enumerate(pieces)
        for hint in _hints_in(piece, pieces[index - 1].text if index else "", integral, ())
    ]
    hints.sort(
        key=lambda hint: (not hint.is_whole_side, not hint.is_announced, -(hint.value.digits if hint.value else 0))
    )
    return [hint.value for hint in hints if hint.value and hint.value.digits >= 3]


def without_hints(pieces: Sequence[Piece], integral: str, values: Sequence[Value]) -> str:
    parts, formulas = [], []
    for index, piece in enumerate(pieces):
        text = piece.text.translate(dict.fromkeys(map(ord, _MARKS), " "))
        hints = _hints_in(piece, pieces[index - 1].text if index else "", integral, values)
        for hint in reversed(hints):
            filling = _GAP if not piece.is_maths else "" if hint.is_whole_side else rf"\text{{{_OMITTED}}}"
            text = text[: hint.start] + filling + text[hint.end :]
        if not piece.is_maths:
            parts.append(text)
        elif hints and _LABEL.fullmatch(text[:200]):
            parts.append(_GAP + "." * (piece.is_display and text.rstrip().endswith(".")))
        else:
            if hints:
                # What led up to the hint may now end in nothing.
                text = re.sub(
                    r"\\\\[\s.,]*(?:\\tag\s*(?:\{[^{}]*\}|\w))?(\s*(?:\\\\|\\end\s*\{[a-z]+\*?\}|$))", r"\1", text
                )
                text = re.sub(r"^\s*(?:[<>=]|\\[lg](?:eq?|t)(?![A-Za-z]))", "", text)
            formulas.append(piece.opening + text + piece.closing)
            parts.append(_DISPLAY if piece.is_display else _INLINE)
    prose = re.sub(rf"(?i)(?:\b(?:{_WORDS})(?: equals?)?(?: to)?|[≈≃≅])\s*{_GAP}", _GAP, "".join(parts))
    prose = re.sub(rf"\s?\(([^()]*{_GAP}[^()]*)\)", lambda found: _unless_empty(found[0]), prose)
    sentences = re.split(rf"(?<=[.?!])(?=\s)|(?=\n\n)|(?<={_DISPLAY})", prose)
    prose = "".join(_unless_empty(sentence) for sentence in sentences).replace(_GAP, _OMITTED)
    remaining = iter(formulas)
    return tidied(re.sub(f"{_INLINE}|{_DISPLAY}", lambda _: next(remaining), prose)).replace("\n\n ", "\n\n")


def _unless_empty(words: str) -> str:
    """A sentence that said nothing but the hint goes with it."""
    if _GAP in words and not re.search(rf"[\w{_INLINE}{_DISPLAY}?]|```", _FILLER.sub("", words)):
        return "\n\n" if words.startswith("\n\n") else ""
    return words

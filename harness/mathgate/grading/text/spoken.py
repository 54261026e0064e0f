"""Numbers and operations written in English words."""

import re

from mathgate.grading.text.patterns import regex
from mathgate.grading.text.units import PARTS, SCALES

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORD_VALUES = {word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
WORD_VALUES |= {word: 20 + 10 * index for index, word in enumerate(_TENS.split(" "))}
_WORD = "(?:" + "|".join(sorted(WORD_VALUES, key=len, reverse=True)) + r")\b"
_SCALE = r"(?:hundred|thousand|million|billion|dozen)\b"
_PART = "(?:" + "|".join(PARTS) + r")s?\b"
NUMBER_WORDS = regex(
    rf"\b(?P<whole>{_WORD}(?:[ -](?:{_WORD}|{_SCALE}(?: and(?= {_WORD}))?)){{0,12}})(?:[ -](?P<part>{_PART}))?",
    re.IGNORECASE,
)
_HINT = regex(
    r"neg|minus|plus|root|over|out of|times|divided|power|squared|cubed|factorial|half|ths|thirds| to | and |point|ing"
    r"|union|constant| than | in | base "
)
_VALUE = r"(?=[-$\\(]*[0-9])"


def _as_inequality(found: re.Match[str]) -> str:
    return f" {'>' if found[1] == 'greater' else '<'}{'=' if found[2] else ''} "


_OPERATIONS = [
    (regex(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=[0-9]) minus ", " - "),
        (r"(?<=[0-9]) plus (?=[0-9])", " + "),
        (rf"\bplus or minus {_VALUE}", r"\\pm "),
        (rf"\b(?:[Nn]egative|[Mm]inus) {_VALUE}", "-"),
        (r"\b(?:the )?(?:square root of|(?<=[0-9] )root) ([0-9]+(?:\.[0-9]+)?|[a-z]\b)", r"sqrt(\1)"),
        (r"\b(?:the )?cube root of ([0-9]+)", r"cbrt(\1)"),
        (rf"(?:(?<=[0-9)])|(?<=\bpi)) (?:over|divided by) {_VALUE}", "/"),
        (r"^([0-9]+) (?:out of|in) ([0-9]+)\.?$", r"\1/\2"),
        (r"^([0-9]+) to ([0-9]+)\.?$", r"\1:\2"),
        (r"(?<=[0-9)]) times (?=[0-9]|sqrt|pi\b)", " * "),
        (r"(?<=[0-9]) (?:raised )?to the power (?:of )?", "^"),
        (r"(?:(?<=[0-9)])|(?<=\b[a-ln-z])) squared\b", "^2"),
        (r"(?:(?<=[0-9)])|(?<=\b[a-ln-z])) cubed\b", "^3"),
        (r"(?<=[0-9]) point (?=[0-9])", "."),
        (r"\b0\.([0-9]) (?:repeating|recurring)\b", r"0.\\overline{\1}"),
        (r"^(?:[Aa] )?[Hh]alf\.?$", "1/2"),
        (r"(?<=[)\]]) union (?=[(\[])", r" \\cup "),
        (r"\blog base ([0-9]+) of ", r"log_{\1} "),
        (r"\+ (?:a )?constant\b", "+ C"),
        (r"^[Aa]ll (?:real )?numbers (?=greater|less)", "x is "),
        (r"(?<=\b[b-z]) (?:is )?(greater|less) than( or equal to)? ", _as_inequality),
        (r"(?<=[0-9]) factorial\b", "!"),
        (r"(?<=[0-9]) and (?:a|one)[ -]half\b", " 1/2"),
    )
]
_EASTERN_DIGITS = "零一二三四五六七八九"
_EASTERN_SIZES = SCALES | {"十": 10, "百": 100, "千": 1000, "백": 100}
_EASTERN_NUMBER = regex(
    r"(?:^|(?<=[是为：之]))[一二两三四五六七八九十零](?:[十百千万亿零]+[一二两三四五六七八九]?){0,6}(?=分之|[个。，.]|$)"
    r"|(?<![0-9.])(?:[0-9]{1,4}[百千万亿백천만억] ?){1,4}[0-9]{1,4}(?:[百千万백천만](?![米克])|(?![0-9.]))"
)
_ODDS = regex(r"(?<![0-9.,/$])([0-9]{1,9}) (?:out of(?: every)?|in) ([0-9]{1,9})(?![0-9/]|[.,][0-9])")
_CHANCE = regex(r"(?:probability|chances?)\b[^.?0-9]{0,80} (?:is|are)\b|[Ww]hat (?:fraction|is the probability)")
_PLURAL_PARTS = "|".join(f"{part}s" for part in PARTS if part.endswith("th"))  # quarters may be coins
_DIGIT_PARTS = regex(rf"(?<=[0-9]) (?:(?P<lead>{_WORD})-)?(?P<part>halves|thirds|{_PLURAL_PARTS})\b")


def with_symbols(text: str) -> str:
    """The text with spoken operations between numbers written as signs."""
    if not text.isascii():
        text = _with_eastern_numerals(text)
    if _HINT.search(text) or "Neg" in text:
        for pattern, replacement in _OPERATIONS:
            text = pattern.sub(replacement, text)
        text = _DIGIT_PARTS.sub(_as_denominator, text)
    return text


def with_chances(sentence: str, question: str | None) -> str:
    """3 out of 10 as 3/10, where a probability or a fraction is wanted and not a count."""
    if not _ODDS.search(sentence) or not _CHANCE.search(f"{sentence} {(question or '')[-200:]}"):
        return sentence
    return _ODDS.sub(r"\1/\2", sentence)


def _with_eastern_numerals(text: str) -> str:
    """Chinese and Korean numbers as digits: 二十五, 3万5千, 百分之25, 4분의 3."""
    text = _EASTERN_NUMBER.sub(lambda found: _eastern_value(found[0]), text)
    text = re.sub(r"百分之\s?([0-9.]+)", r"\1%", text)
    return re.sub(r"(?<![0-9])([0-9]+)\s?(?:分之|분의)\s?([0-9]+)", r"\2/\1", text)


def _eastern_value(numeral: str) -> str:
    total = group = digit = 0
    for piece in re.findall(r"[0-9]+|\S", numeral):
        size = _EASTERN_SIZES.get(piece)
        if size is None:
            digit = int(piece) if piece.isascii() else _EASTERN_DIGITS.index(piece.replace("两", "二"))
        elif size < 10**4:
            group, digit = group + (digit or 1) * size, 0
        else:
            total, group, digit = total + (group + digit or 1) * size, 0, 0
    return str(total + group + digit)


def _as_denominator(found: re.Match[str]) -> str:
    """Twenty-fifths add their words, and ten-thousandths multiply them."""
    part, lead = _part(found["part"]), WORD_VALUES.get(found["lead"] or "", 0)
    if part >= 100:
        return f"/{part * (lead or 1)}"
    return f"/{part + lead}" if lead % 10 == 0 else found[0]


def _part(word: str) -> int:
    return PARTS.get(word) or PARTS[word[:-1]]


def as_digits(found: re.Match[str]) -> str:
    """The numeral for a match of NUMBER_WORDS, or the same words when they spell no single number."""
    total = current = 0
    for word in re.split("[ -]", found["whole"].casefold()):
        if word in WORD_VALUES:
            if current % 100 and (current % 10 or current % 100 < 20 or WORD_VALUES[word] > 9):
                return found[0]
            current += WORD_VALUES[word]
        elif word in ("hundred", "dozen"):
            current *= SCALES[word]
        elif word in SCALES:
            total, current = total + current * SCALES[word], 0
        elif word != "and":
            return found[0]
    part = (found["part"] or "").casefold()
    return f"{total + current}/{_part(part)}" if part.isascii() and part else str(total + current)

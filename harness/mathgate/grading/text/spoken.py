"""Numbers and operations written in words."""

import re

from mathgate.grading.text.rules import Replacement, Rewrite, anywhere, rewritten
from mathgate.grading.text.units import PARTS, SCALES

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORD_VALUES = {word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
WORD_VALUES |= {word: 20 + 10 * index for index, word in enumerate(_TENS.split(" "))}
_WORD = "(?:" + "|".join(sorted(WORD_VALUES, key=len, reverse=True)) + r")\b"
_SCALE = r"(?:hundred|thousand|million|billion|dozen)\b"
_PART = "(?:" + "|".join(PARTS) + r")s?\b"
_PLURAL_PARTS = "|".join(f"{part}s" for part in PARTS if part.endswith("th"))  # quarters may be coins
_VALUE = r"(?=[-$\\( ]*(?:[0-9√]|d?frac|sqrt))"
_EASTERN_DIGITS = "零一二三四五六七八九"
_EASTERN_SIZES = SCALES | {"十": 10, "百": 100, "千": 1000, "백": 100}

NUMBER_WORDS = anywhere(
    "a number in English words",
    rf"(?i)\b(?P<whole>{_WORD}(?:[ -](?:{_WORD}|{_SCALE}(?: and(?= {_WORD}))?)){{0,12}})(?:[ -](?P<part>{_PART}))?",
    yes="Twenty-one",
    no="someone",
)
_ODDS = anywhere(
    "so many out of so many",
    r"(?<![0-9.,/$])([0-9]{1,9}) (?:out of(?: every)?|in) ([0-9]{1,9})(?![0-9/]|[.,][0-9])",
    yes="3 out of 10",
    no="$3 in 10 days",
)
_CHANCE = anywhere(
    "words that ask for a share rather than a count",
    r"(?:probability|chances?)\b[^.?0-9]{0,80} (?:is|are)\b|[Ww]hat (?:fraction|is the probability)",
    yes="The chance of rain is",
    no="How many are red?",
)


def _as_inequality(found: re.Match[str]) -> str:
    sign = ">" if found[1] == "greater" else "<"
    return f" {sign}= " if found[2] else f" {sign} "


def _as_denominator(found: re.Match[str]) -> str:
    """Twenty-fifths add their words, and ten-thousandths multiply them."""
    part, lead = _part(found["part"]), WORD_VALUES.get(found["lead"] or "", 0)
    if part >= 100:
        return f"/{part * (lead or 1)}"
    return f"/{part + lead}" if lead % 10 == 0 else found[0]


def _eastern_value(found: re.Match[str]) -> str:
    total = group = digit = 0
    for piece in re.findall(r"[0-9]+|\S", found[0]):
        size = _EASTERN_SIZES.get(piece)
        if size is None:
            digit = int(piece) if piece.isascii() else _EASTERN_DIGITS.index(piece.replace("两", "二"))
        elif size < 10**4:
            group, digit = group + (digit or 1) * size, 0
        else:
            total, group, digit = total + (group + digit or 1) * size, 0, 0
    return str(total + group + digit)


def _spoken(hint: str, pattern: str, replacement: Replacement, example: tuple[str, str], no: str) -> Rewrite:
    return Rewrite(f'"{example[0]}" in signs', pattern, replacement, example=example, no=no, hint=hint)


# fmt: off
_OPERATIONS = (
    _spoken("plus or minus", rf"\bplus or minus {_VALUE}", r"\\pm ", ("plus or minus 2", r"\pm 2"), "plus or minus"),
    _spoken("egative", rf"\b[Nn]egative {_VALUE}", "-", ("negative 2", "-2"), "negative roots"),
    _spoken("inus ", rf"\b[Mm]inus {_VALUE}", "-", ("minus 2", "-2"), "minus tax"),
    Rewrite(
        'a European word for a minus sign, but not the one in "at least"',
        rf"(?<!\b[Aa][ulo] )(?<!\blo )(?<!\bpelo )(?<!\bde )\b(?:[Mm](?:oins|enos?)|[Nn]egati[vf]o?|hasi) {_VALUE}",
        "-", example=("est moins 2", "est -2"), no="au moins 2",
    ),
    _spoken(
        "root", r"\b(?:the )?(?:square root of|(?<=[0-9] )root) ([0-9]+(?:\.[0-9]+)?|[a-z]\b)", r"sqrt(\1)",
        ("2 root 3", "2 sqrt(3)"), "the root 3",
    ),
    _spoken("cube root", r"\b(?:the )?cube root of ([0-9]+)", r"cbrt(\1)", ("cube root of 2", "cbrt(2)"), "cube roots"),
    _spoken(" over ", rf"(?:(?<=[0-9)])|(?<=\bpi)) over {_VALUE}", "/", ("pi over 2", "pi/2"), "is over 2"),
    _spoken(
        " divided by ", rf"(?:(?<=[0-9)])|(?<=\bpi)) divided by {_VALUE}", "/",
        ("1 divided by 2", "1/2"), "it divided by 2",
    ),
    _spoken(" out of ", r"^([0-9]+) out of ([0-9]+)\.?$", r"\1/\2", ("1 out of 4", "1/4"), "1 out of 4 cats"),
    _spoken(" in ", r"^([0-9]+) in ([0-9]+)\.?$", r"\1/\2", ("1 in 4", "1/4"), "1 in 4 days"),
    _spoken(" to ", r"^([0-9]+) to ([0-9]+)\.?$", r"\1:\2", ("1 to 4", "1:4"), "from 1 to 4"),
    _spoken(" times ", r"(?<=[0-9)]) times (?=[0-9]|sqrt|pi\b)", " * ", ("2 times pi", "2 * pi"), "2 times a day"),
    _spoken("power", r"(?<=[0-9]) (?:raised )?to the power (?:of )?", "^", ("2 to the power 5", "2^5"), "a power"),
    _spoken(" squared", r"(?:(?<=[0-9)])|(?<=\b[a-ln-z])) squared\b", "^2", ("x squared", "x^2"), "m squared"),
    _spoken(" cubed", r"(?:(?<=[0-9)])|(?<=\b[a-ln-z])) cubed\b", "^3", ("x cubed", "x^3"), "cm cubed"),
    _spoken(" point ", r"(?<=[0-9]) point (?=[0-9])", ".", ("2 point 5", "2.5"), "1 point each"),
    _spoken(
        "ing", r"\b0\.([0-9]) (?:repeating|recurring)\b", r"0.\\overline{\1}",
        ("0.3 repeating", r"0.\overline{3}"), "0.16 repeating",
    ),
    _spoken("alf", r"^(?:[Aa] )?[Hh]alf\.?$", "1/2", ("A half.", "1/2"), "half of 6"),
    _spoken(" union ", r"(?<=[)\]]) union (?=[(\[])", r" \\cup ", ("(0) union (2)", r"(0) \cup (2)"), "a union b"),
    _spoken("log base", r"\blog base ([0-9]+) of ", r"log_{\1} ", ("log base 2 of 3", "log_{2} 3"), "log base e"),
    _spoken("constant", r"\+ (?:a )?constant\b", "+ C", ("x + a constant", "x + C"), "is a constant"),
    _spoken(
        "numbers", r"^[Aa]ll (?:real )?numbers (?=greater|less)", "x is ",
        ("all numbers less than 2", "x is less than 2"), "all numbers",
    ),
    _spoken(
        " than", r"(?<=\b[b-z]) (?:is )?(greater|less) than( or equal to)? ", _as_inequality,
        ("x is less than 2", "x < 2"), "it is less than 2",
    ),
    _spoken(" factorial", r"(?<=[0-9]) factorial\b", "!", ("5 factorial", "5!"), "a factorial"),
    _spoken("half", r"(?<=[0-9]) and (?:a|one)[ -]half\b", " 1/2", ("2 and a half", "2 1/2"), "2 and a third"),
    _spoken(
        "s", rf"(?<=[0-9]) (?:(?P<lead>{_WORD})-)?(?P<part>halves|thirds|{_PLURAL_PARTS})\b", _as_denominator,
        ("3 twenty-fifths", "3/25"), "3 quarters",
    ),
)
# fmt: on
_EASTERN = (
    Rewrite(
        "a Chinese or Korean numeral",
        r"(?:^|(?<=[是为：之负負])|(?<=: ))(?=[一二两三四五六七八九十零])[一二两三四五六七八九]?"
        r"(?:[十百千万亿零]+[一二两三四五六七八九]?){0,6}(?=分之|[个。，.]|$)"
        r"|(?<![0-9.])(?:[0-9]{1,4}[百千万亿백천만억] ?){1,4}[0-9]{1,4}(?:[百千万백천만](?![米克])|(?![0-9.]))",
        _eastern_value,
        example=("3万5千", "35000"),
        no="一共",
    ),
    Rewrite("a Chinese percentage", r"百分之\s?([0-9.]+)", r"\1%", example=("百分之25", "25%"), no="百分比"),
    Rewrite(
        "a fraction with its denominator first",
        r"(?<![0-9])([0-9]+)\s?(?:分之|분의)\s?([0-9]+)",
        r"\2/\1",
        example=("4분의 3", "3/4"),
        no="4분 3초",
    ),
    Rewrite("a Chinese square root", r"根号\s?([0-9]+)", r"√\1", example=("根号2", "√2"), no="根号下"),
    Rewrite("either sign in Chinese", rf"正[负負]\s?{_VALUE}", "±", example=("正负5", "±5"), no="正负号"),
    Rewrite(
        "a word for a minus sign in another script",
        rf"(?:(?<![非胜勝])[负負]的?|零下|マイナス|마이너스|영하|[Мм]инус|ลบ|ঋণাত্মক|মাইনাস|మైనస్|माइनस|ऋण|سالب)\s?{_VALUE}",
        " -",
        example=("是负5", "是 -5"),
        no="非负5",
    ),
)


def with_symbols(text: str) -> str:
    """The text with spoken operations between numbers written as signs."""
    if not text.isascii():
        text = rewritten(text, _EASTERN)
    return rewritten(text, _OPERATIONS)


def with_chances(sentence: str, question: str) -> str:
    """3 out of 10 as 3/10, where a probability or a fraction is wanted and not a count."""
    if _ODDS.find(sentence) and _CHANCE.find(f"{sentence} {question[-200:]}"):
        return _ODDS.replace(sentence, r"\1/\2")
    return sentence


def with_digits(text: str) -> str:
    """The text with its English number words as numerals."""
    return NUMBER_WORDS.replace(text, _as_digits)


def _as_digits(found: re.Match[str]) -> str:
    number = _whole_number(found["whole"].casefold())
    if number is None:
        return found[0]
    part = (found["part"] or "").casefold()
    return f"{number}/{_part(part)}" if part and part.isascii() else str(number)


def _whole_number(spelled: str) -> int | None:
    """None when the words spell no single number, as "one two" does not."""
    total = current = 0
    for word in re.split("[ -]", spelled):
        if word in WORD_VALUES:
            is_units_after_tens = current % 100 >= 20 and current % 10 == 0 and WORD_VALUES[word] < 10
            if current % 100 and not is_units_after_tens:
                return None
            current += WORD_VALUES[word]
        elif word in ("hundred", "dozen"):
            current *= SCALES[word]
        elif word in SCALES:
            total, current = total + current * SCALES[word], 0
        elif word != "and":
            return None
    return total + current


def _part(word: str) -> int:
    return PARTS.get(word) or PARTS[word[:-1]]

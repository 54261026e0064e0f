"""The numbers that a solution may start from: the problem's own, and the constants that its words call for."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from mathgate.grading.text.mentions import NUMERAL
from mathgate.grading.text.rules import Rewrite, Rule, anywhere, rewritten
from mathgate.grading.text.spoken import NUMBER_WORDS, with_digits
from mathgate.grading.text.units import PARTS, SCALES

_MULTIPLES = {"twice": 2, "doubl": 2, "thrice": 3, "tripl": 3, "quadrupl": 4, "halv": 2}
_SIGNS = {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4", "²": "^2", "³": "^3"}
_AS_NUMERALS = (
    Rewrite(
        "a separator of thousands", r"(?<=\d)(?:,\\!|\{,\}|,)(?=\d{3}(?!\d))", "", example=("1,200", "1200"), no="1,20"
    ),
    Rewrite("a sign for a number", f"[{''.join(_SIGNS)}]", lambda m: f" {_SIGNS[m[0]]}", example=("½", " 1/2"), no="2"),
    Rewrite(
        "a fraction of two numbers",
        r"\\[dt]?frac\s*(?:\{(\d+)\}|(\d))\s*(?:\{(\d+)\}|(\d))",
        lambda m: f" {m[1] or m[2]}/{m[3] or m[4]}",
        example=(r"\frac12", " 1/2"),
        no=r"\frac{x}{2}",
    ),
    Rewrite(
        "a part with no number before it",
        rf"(?i)\b(?:an?[ -](?P<part>{'|'.join(PARTS)})|half)\b",
        lambda m: f"1/{PARTS[(m['part'] or 'half').casefold()]}",
        example=("a third", "1/3"),
        no="the third",
    ),
    Rewrite(
        "a multiple in one word",
        rf"(?i)\b({'|'.join(_MULTIPLES)})[a-z]*",
        lambda m: str(_MULTIPLES[m[1].casefold()]),
        example=("doubled", "2"),
        no="doubt",
    ),
)
_NUMBER = anywhere(
    "a number, with any whole part before it and the word after it",
    r"(?<![\d.])(?:(?P<whole>\d{1,9}) +(?:and +)?(?=\d+/\d))?(?P<top>\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})"
    r"(?:/(?P<bottom>[1-9]\d{0,9}))?(?=[ -]*(?P<word>\\?%|[A-Za-z]*))",
    yes="2 and 1/2 hours",
    no="some hours",
)
_NAMING = anywhere(
    "a number that names something",
    r"\b\d+(?:st|nd|rd|th)\b|\b(?:[Gg]rade \d+|(?:in|of|from|until|since|year) (?:19|20)\d\d\b)|\d+:\d\d",
    yes="the 3rd day",
    no="3 days",
)
_CONVERSIONS = (
    ("second", "minute", 60),
    ("minute", "hour", 60),
    ("hour", "day", 24),
    ("day", "week", 7),
    ("month", "year", 12),
    ("inche", "feet", 12),
    ("cent", "$", 100),
)


def _calls_for(cue: str, *constants: int | str, yes: str) -> tuple[Rule, frozenset[Fraction]]:
    rule = anywhere(f'a word such as "{yes}"', rf"(?i)(?<![a-z])(?:{cue})", yes=yes, no="apples")
    return rule, frozenset(map(Fraction, constants))


# What anyone knows, once the problem speaks of it.
_COMMON_KNOWLEDGE = (
    _calls_for(r"%|percent|cents?\b|penn[yi]|centur", 100, "0.01", yes="percent"),
    _calls_for(r"minute|second|hour|mph|[ap]\.?m\b", 60, 3600, yes="hours"),
    _calls_for(r"hour|[ap]\.?m\b|noon|midnight", 12, 24, yes="noon"),
    _calls_for(r"week|(?:mon|tues|wednes|thurs|fri|satur|sun)day", 7, 5, yes="weekly"),
    _calls_for(r"month|\w+uary|march|april|may\b|june|july|august|\w+(?:em|to)ber\b", 4, 12, 28, 30, 31, yes="June"),
    _calls_for(r"year|annual", 12, 52, 365, yes="annual"),
    _calls_for(r"decade|dimes?\b", 10, "0.1", yes="decade"),
    _calls_for(r"quarter", 3, 4, 25, "0.25", yes="quarters"),
    _calls_for(r"nickel", 5, 20, "0.05", yes="nickels"),
    _calls_for(r"dozen", 6, 12, yes="dozen"),
    _calls_for(r"inch|foot|feet|yard", 3, 12, 36, yes="feet"),
    _calls_for(r"mile", 5280, 1760, yes="miles"),
    _calls_for(r"ounce|oz\b|cups?\b|pint|quarts?\b|gallon", 4, 8, 16, 128, yes="gallon"),
    _calls_for(r"tons?\b", 1000, 2000, yes="tons"),
    _calls_for(r"kilo|milli|centi|[kmc][gml]\b|grams?\b|lit(?:er|re)|met(?:er|re)", 100, 1000, yes="kg"),
    _calls_for(r"legs|wheels|tires|paws|feet", 4, 6, 8, yes="legs"),
    _calls_for(r"fingers|toes", 5, 10, 20, yes="toes"),
    _calls_for(r"triang|tricycle|triplet|cone|pyramid|sphere|hedron", 3, 4, yes="cone"),
    _calls_for(r"square|rectang|quadr|cube|\^\{?2", 4, yes="square"),
    _calls_for(r"cube|hexagon|dice|die\b", 6, yes="dice"),
    _calls_for(r"angle|degree|circ|\w+gon\b|triang|radian", 90, 180, 360, yes="angle"),
    _calls_for(r"digit|base\b|decimal", 9, 10, yes="digits"),
    _calls_for(r"deck|cards", 4, 13, 52, yes="deck"),
)
_ORDINAL = anywhere(
    "an ordinal",
    rf"(?i)\b({'|'.join(part for part in PARTS if part[-2:] in ('th', 'rd'))})",
    yes="the third",
    no="three",
)
_LIST = anywhere(
    "a list of three or more things", r"(?:, [^,.]{1,60}){1,9},? and ", yes="Ann, Bo and Cy", no="Ann and Bo"
)


@dataclass(frozen=True, slots=True)
class Given:
    value: Fraction
    forms: frozenset[Fraction]
    """What a solution may write for it: 0.25 or 75 for 25%, and 3 or 4 for 3/4."""
    weight: float
    """How odd it is for a solution not to use it."""
    times: int
    """How often it stands there, other than as a number word or a name."""


def givens_in(problem: str) -> list[Given]:
    """Each number once, in order."""
    forms: dict[Fraction, set[Fraction]] = {}
    figures = _NUMBER.find_all(rewritten(_NAMING.replace(problem, " "), _AS_NUMERALS))
    times = Counter(next(_forms(found)) for found in figures)
    for found in _NUMBER.find_all(_with_numerals(problem)):
        value, *others = _forms(found)
        forms.setdefault(value, {value}).update(others)
    return [
        Given(value, frozenset(others), _weight(value, value in times), times[value]) for value, others in forms.items()
    ]


def _weight(value: Fraction, is_in_figures: bool) -> float:
    """Numbers in words often only count the things named, as in "his three sons"."""
    return (1.0 if is_in_figures else 0.5) / (2 if value in (0, 1, 2) else 1)


def first_mentions(steps: list[str]) -> dict[Fraction, tuple[int, int]]:
    """The step and the position at which each number first stands."""
    places: dict[Fraction, tuple[int, int]] = {}
    for step, text in enumerate(steps):
        for found in sorted([*NUMERAL.find_all(text), *NUMBER_WORDS.find_all(text)], key=re.Match.start):
            if not text.endswith("Step ", 0, found.start()):
                for number in numbers_in(found[0]):
                    places.setdefault(number, (step, found.start()))
    return places


@lru_cache(maxsize=1024)
def numbers_in(text: str) -> frozenset[Fraction]:
    return frozenset(form for found in _NUMBER.find_all(_with_numerals(text)) for form in _forms(found))


def _with_numerals(text: str) -> str:
    return rewritten(with_digits(text), _AS_NUMERALS)


def _forms(found: re.Match[str]) -> Iterator[Fraction]:
    """The value comes first."""
    top, bottom, whole = Fraction(found["top"]), Fraction(found["bottom"] or 1), Fraction(found["whole"] or 0)
    value = whole + top / bottom
    yield value
    if found["bottom"]:
        yield from (top, bottom, top / bottom, whole or value, abs(1 - value), 1 + value, 100 * value, value * bottom)
    word = found["word"].lstrip("\\").lower()
    yield from _converted(value, word.removesuffix("s"), found.string)
    if word in ("%", "percent"):
        yield from (value / 100, 100 + value, abs(100 - value), 1 + value / 100, abs(1 - value / 100))


def _converted(value: Fraction, unit: str, text: str) -> Iterator[Fraction]:
    """To another unit that the text speaks of."""
    if scale := (SCALES | {"pair": 2}).get(unit):
        yield value * scale
    for small, large, factor in _CONVERSIONS:
        if unit == small and large in text:
            yield value / factor
        if unit == large and small in text:
            yield value * factor


def constants_for(problem: str) -> frozenset[Fraction]:
    """Factors of conversion and the like, and the number of things that it lists."""
    known = [constants for cue, constants in _COMMON_KNOWLEDGE if cue.find(problem)]
    counts = {found[0].count(",") - found[0].endswith(", and ") + 2 for found in _LIST.find_all(problem)}
    counts |= {PARTS[found[1].casefold()] for found in _ORDINAL.find_all(problem)}
    counts |= {scale for word, scale in SCALES.items() if word in problem}
    return frozenset(map(Fraction, counts)).union(*known)

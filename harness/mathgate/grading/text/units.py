"""The words after a value: units, scales such as "million", and words that change its meaning."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from mathgate.grading.text.rules import anywhere
from mathgate.maths.syntax.vocabulary import words

# Spellings, then the size in the base unit of its dimension.
_TABLE = {
    "length": "m meter metre 米=1; cm centimeter centimetre 厘米=1/100; mm millimeter millimetre 毫米=1/1000; "
    "km kilometer kilometre 千米 公里=1000; dm decimeter decimetre 分米=1/10; mum micrometer micrometre micron=1e-6; "
    "nm nanometer nanometre=1e-9; AA angstrom=1e-10; in inch inches=0.0254; ft foot feet=0.3048; yd yard=0.9144; "
    "mi mile=1609.344",
    "mass": "kg kilogram kilo 千克 公斤=1; g gram 克=1/1000; mg milligram=1e-6; tonne 吨=1000; lb pound=0.45359237; "
    "oz ounce=0.028349523125",
    "time": "s sec second 秒=1; ms millisecond=1/1000; min minute 分钟=60; h hr hour 小时=3600; day 天=86400; "
    "week wk=604800",
    "calendar": "month=1; year yr 年=12; decade=120; century centuries=1200",
    "length^3": "L l liter litre 升=1/1000; mL ml milliliter millilitre cc 毫升=1e-6; gal gallon=0.003785411784; "
    "quart qt=0.000946352946; pint=0.000473176473",
    "length^2": "hectare ha=10000; acre=4046.8564224",
    "length time^-1": "mph=0.44704; kph kmh kmph=5/18",
    "mass length time^-2": "N newton=1; kN=1000",
    "mass length^2 time^-2": "J joule=1; mJ=1/1000; kJ kilojoule=1000; MJ=1e6; erg=1e-7; "
    "cal calorie=4.184; kcal=4184; eV=1.602176634e-19; keV=1.602176634e-16; MeV=1.602176634e-13; kWh=3600000",
    "mass length^2 time^-3": "W watt=1; mW=1/1000; kW kilowatt=1000; MW=1000000",
    "mass length^-1 time^-2": "Pa pascal=1; kPa=1000; MPa=1000000; atm=101325",
    "time^-1": "Hz hertz=1; kHz=1000; MHz=1000000; GHz=1000000000",
    "voltage": "V volt=1; mV=1/1000; kV=1000",
    "current": "A amp ampere=1; mA=1/1000",
    "resistance": "ohm Omega=1; kohm=1000",
    "amount": "mol mole=1",
    "kelvin": "K kelvin=1",
    "celsius": "C celsius centigrade=1",
    "fahrenheit": "F fahrenheit=1",
    "dollar": "dollar USD buck 美元=1; cent=1/100",
    "euro": "euro EUR=1",
    "yuan": "yuan 元=1",
}
SMALLER_UNIT = r"(?:minutes?|seconds?|inch(?:es)?|ounces?|cents?|months?)\b"
"""What may follow a larger unit in one measure, as in 2 hours 30 minutes."""
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
SCALES |= {"lakh": 10**5, "crore": 10**7, "万": 10**4, "亿": 10**8, "萬": 10**4, "만": 10**4, "억": 10**8, "천": 1000}
PARTS = {"half": 2, "halves": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7}
PARTS |= {"eighth": 8, "ninth": 9, "tenth": 10, "eleventh": 11, "twelfth": 12, "sixteenth": 16, "twentieth": 20}
PARTS |= {"hundredth": 100, "thousandth": 1000, "millionth": 10**6}
_DEGREES = words("degree degrees deg 度 도")
_RADIANS = words("radian radians rad")
_POWERS = {"square": 2, "sq": 2, "cubic": 3, "cu": 3, "平方": 2, "立方": 3}
_POWERS_AFTER = {"squared": 2, "cubed": 3}
QUALIFIERS = words(
    "not no never nor than least most over under above below squared cubed factorial root power point negative "
    "wrong incorrect false impossible maybe perhaps possibly probably unless except but if divided multiplied "
    "thirds fourths fifths sixths sevenths eighths ninths tenths hundredths halves repeating recurring "
    "choose half third is are was pi fails rejected extraneous invalid excluded sign "
    "以上 以下 이상 이하 미만 초과"
)
"""Words after which the value is no longer simply the answer."""
_CJK_PREFIX = anywhere("a power or scale run into its unit", "^(平方|立方|[万亿萬만억천])(?=.)", yes="平方米", no="米")


def _dimensions(text: str) -> dict[str, int]:
    return {name: int(power or 1) for name, _, power in (part.partition("^") for part in text.split())}


_UNITS = {
    spelling: (dimension, entry.split("=")[1])
    for dimension, entries in _TABLE.items()
    for entry in entries.split("; ")
    for spelling in entry.split("=")[0].split()
}


def lookup(word: str) -> tuple[str, str] | None:
    """The dimension and size of a unit, in the singular or plural."""
    if word in _UNITS:
        return _UNITS[word]
    if len(word) < 3:  # in a symbol, case matters
        return None
    return _UNITS.get(word.lower()) or _UNITS.get(word.removesuffix("s").lower())


def is_unit_word(word: str) -> bool:
    lowered = word.lower()
    return bool(lookup(word)) or lowered in _DEGREES or lowered in _RADIANS or lowered in _POWERS or lowered == "per"


@dataclass(frozen=True, slots=True)
class Unit:
    dimension: frozenset[tuple[str, int]] = frozenset()
    size: Fraction = Fraction(1)
    scale: int = 1
    """From words such as "million", which belong to the value."""
    degrees: bool = False
    radians: bool = False
    nouns: frozenset[str] = frozenset()
    qualifier: str | None = None


def read_unit(text: str) -> Unit:
    text = _CJK_PREFIX.replace(text, r"\1 ").replace("mu m", "mum").replace("k Omega", "kohm")
    parts = text.split()[:12]
    reader = _Reader()
    for index, part in enumerate(parts):
        word, _, raised = part.partition("^")
        following = parts[index + 1] if index + 1 < len(parts) else ""
        if reader.take_unit(word, raised, following) or reader.take_modifier(word, following):
            continue
        if index and word.lower() in _POWERS_AFTER:
            continue  # it was taken with its unit
        if reader.nouns and parts[index - 1] in ("of", "for") and len(word) == 1 and following not in ("odd", "even"):
            continue  # 12 values of n
        if _is_qualifier(word, following):
            return Unit(qualifier=word)
        if word.isalpha():
            reader.nouns.add(word.lower().removesuffix("s"))
    return reader.unit()


def _is_qualifier(word: str, following: str) -> bool:
    is_variable = len(word) == 1 and word in "bcdefijknpqruwxyz"
    return is_variable or word.lower() in QUALIFIERS or (word, following) == ("quarters", "of")


@dataclass(slots=True)
class _Reader:
    """What the words so far add up to."""

    dimension: Counter[str] = field(default_factory=Counter)
    size: Fraction = Fraction(1)
    scale: int = 1
    sign: int = 1
    """Negative after "per"."""
    power: int = 1
    """For the next unit, from a word such as "square"."""
    angle: str = ""
    nouns: set[str] = field(default_factory=set)

    def take_unit(self, word: str, raised: str, following: str) -> bool:
        known = lookup(word)
        is_preposition = word == "in" and following not in ("", "/")
        describes_nouns = self.sign > 0 and len(self.nouns) > 1
        if not known or is_preposition or describes_nouns:
            return False
        written = int(raised) if raised.lstrip("-").isdigit() else _POWERS_AFTER.get(following, 1)
        exponent, self.power = self.sign * self.power * written, 1
        self.size *= Fraction(known[1]) ** exponent
        for name, count in _dimensions(known[0]).items():
            self.dimension[name] += count * exponent
        return True

    def take_modifier(self, word: str, following: str) -> bool:
        lowered = word.lower()
        if lowered in ("/", "per", "each", "every") or (word == "a" and following):
            self.sign = -1
        elif lowered in _POWERS:
            self.power = _POWERS[lowered]
        elif lowered.removesuffix("s") in SCALES and not self.dimension and not self.nouns:
            self.scale *= SCALES[lowered.removesuffix("s")]
        elif lowered in _DEGREES | _RADIANS:
            self.angle = lowered
        else:
            return False
        return True

    def unit(self) -> Unit:
        dimension = frozenset((name, count) for name, count in self.dimension.items() if count)
        degrees, radians = self.angle in _DEGREES, self.angle in _RADIANS
        return Unit(dimension, self.size, self.scale, degrees, radians, frozenset(self.nouns))

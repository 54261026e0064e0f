"""Single values with what is attached to them: units, percent and degree signs, bases and ratios."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from mathgate.grading.compare.expressions import compare_expressions
from mathgate.grading.question import Question
from mathgate.grading.text.rules import anywhere
from mathgate.grading.text.units import Unit, read_unit
from mathgate.grading.verdict import Context, Finding, best, different, equal, every, unresolved
from mathgate.maths.quick import immutable
from mathgate.maths.tree import Add, Div, Mul, Neg, Node, Number, Quantity, Ratio, Symbol, integer

_NO_UNIT = Unit()
_PERCENT, _DEGREE = Symbol("%"), Symbol("°")
_ASKED_UNIT = anywhere(
    "what may be the unit that a question asks for",
    r"(?:(?P<counted>[Hh]ow many|number of)|\bin) (?:(?:more|total|whole) )?(?:\$?\\(?:text|mathrm)\{ ?)?"
    r"(?P<unit>(?:square |cubic )?(?!in\b|[aA]\b)[A-Za-z]+(?:\}?\^\{?[23]|[²³])?"
    r"(?:(?: per |/)[A-Za-z]+(?:\^[23])?)?)(?![\w'])",
    yes="its speed in km/h?",
    no="in a week",
)
_IN_DEGREES = anywhere("a request for degrees", r"(?:in|to|many) degrees", yes="in degrees", no="of 30 degrees")
_IN_RADIANS = anywhere("a request for radians", r"(?:in|to|many) radians", yes="in radians", no="of 2 radians")
_IN_THOUSANDS = anywhere(
    "a request for a scaled number", r"(?:in|many) (?:thousand|[mb]illion|dozen)", yes="in millions", no="2 million"
)
_ABOUT_BASES = anywhere("a question about bases", r"base|binary|octal|hex|decimal", yes="in base 2", no="find x")
_BASE_NAMES = {2: "binary", 3: "ternary", 8: "octal", 16: "hexadecimal"}


@immutable
class _Measure:
    value: Node
    sign: Node | None = None
    """The percent or degree sign."""
    unit: Unit = _NO_UNIT


def compare_quantities(gold: Node, answer: Node, context: Context) -> Finding:
    if isinstance(gold, Ratio) or isinstance(answer, Ratio):
        return _ratios(gold, answer, context)
    if _base(gold) or _base(answer):
        return _numerals(gold, answer, context)
    ours, theirs = _measure(gold), _measure(answer)
    if ours.sign is theirs.sign is None and ours.unit is theirs.unit is _NO_UNIT:
        return compare_expressions(gold, answer, context)
    return _measures(ours, theirs, context)


def _measures(ours: _Measure, theirs: _Measure, context: Context) -> Finding:
    if qualifier := ours.unit.qualifier or theirs.unit.qualifier:
        return unresolved(f"the word {qualifier!r} qualifies the value")
    if theirs.unit.dimension and not ours.unit.dimension and not ours.sign:
        ours = _in_unit_asked(ours, theirs.unit, context.question)
    if _conflict(ours, theirs):
        return different("their units conflict")
    finding = best(compare_expressions(a, b, context) for a, b in _readings(ours, theirs, context))
    if finding and _count_other_things(ours.unit, theirs.unit):
        return unresolved("the values match, but they count things with different names")
    return finding


def _count_other_things(ours: Unit, theirs: Unit) -> bool:
    first, second = (unit.nouns - {"unit", "total", "in", "the", "of"} for unit in (ours, theirs))
    return bool(first and second) and first.isdisjoint(second) and not (ours.dimension and theirs.dimension)


def _measure(node: Node) -> _Measure:
    match node:
        case Quantity(value, text):
            return _with_unit(_measure(value), read_unit(text))
        case Add((Quantity() as first, Quantity() as second)):  # 5 feet 3 inches
            large, small = _measure(first), _measure(second)
            if not large.unit.dimension or large.unit.dimension != small.unit.dimension:
                return _Measure(node, unit=Unit(qualifier=second.unit))
            return replace(large, value=Add((large.value, _times(small.value, small.unit.size / large.unit.size))))
        case Mul((value, Symbol("%" | "°") as sign)):
            return _Measure(value, sign)
        case Neg(operand) if (inner := _measure(operand)).sign:
            return replace(inner, value=Neg(inner.value))
        case Div():
            return _quotient(node)
    return _Measure(node)


def _with_unit(inner: _Measure, unit: Unit) -> _Measure:
    if _is_temperature(unit.dimension):  # its degree sign is part of the unit
        return _Measure(inner.value, None, unit)
    return _Measure(inner.value, _DEGREE if unit.degrees else inner.sign, unit)


def _quotient(node: Div) -> _Measure:
    """A sign on either part belongs to the whole: 100/3% is a third."""
    above, below = _measure(node.numerator), _measure(node.denominator)
    if below.sign and not above.sign:
        return replace(below, value=Div(node.numerator, below.value))
    if above.sign and not below.sign:
        return replace(above, value=Div(above.value, node.denominator))
    return _Measure(node)


def _conflict(ours: _Measure, theirs: _Measure) -> bool:
    a, b = ours.unit.dimension, theirs.unit.dimension
    if ours.sign and theirs.sign:
        return ours.sign != theirs.sign
    if a and b:
        return a != b and not _is_rate_of(a, b) and not _is_rate_of(b, a)
    return _sign_conflicts(ours.sign or theirs.sign, a | b)


def _sign_conflicts(sign: Node | None, dimension: frozenset[tuple[str, int]]) -> bool:
    if not sign or not dimension or (sign == _DEGREE and _is_temperature(dimension)):
        return False
    return min(power for _, power in dimension) > 0  # 5% per year is still 5%


def _is_temperature(dimension: frozenset[tuple[str, int]]) -> bool:
    return any(name in ("celsius", "fahrenheit") for name, _ in dimension)


def _is_rate_of(rate: frozenset[tuple[str, int]], amount: frozenset[tuple[str, int]]) -> bool:
    """Dollars per day is still dollars when the question has said "each day"; metres per second is not metres."""
    is_money = all(name in ("dollar", "euro", "yuan") for name, _ in amount)
    return is_money and (amount < rate or all(power < 0 for _, power in rate))


def _times(node: Node, factor: Fraction | int) -> Node:
    """The value scaled. A decimal stays a decimal with as many digits, so that it can still be a rounding."""
    if factor == 1:
        return node
    if isinstance(node, Neg):
        return Neg(_times(node.operand, factor))
    if isinstance(node, Number) and node.places is not None:
        for shift in range(-12, 13):
            if factor == Fraction(10) ** shift:
                return Number(node.value * factor, node.places - shift)
    return Mul((node, Number(Fraction(factor))))


def _readings(ours: _Measure, theirs: _Measure, context: Context) -> Iterator[tuple[Node, Node]]:
    gold, answer = _times(ours.value, ours.unit.scale), _times(theirs.value, theirs.unit.scale)
    if ours.unit.dimension and ours.unit.dimension == theirs.unit.dimension:
        yield gold, _times(answer, theirs.unit.size / ours.unit.size)
        return
    if ours.sign == theirs.sign:
        yield gold, answer
    elif _PERCENT in (ours.sign, theirs.sign):
        yield gold, answer
        hundredth = Fraction(1, 100)
        yield (_times(gold, hundredth), answer) if ours.sign else (gold, _times(answer, hundredth))
    else:
        yield from _angle_readings(gold, answer, ours, theirs, context.question)
    if ours.unit.scale != theirs.unit.scale and context.question.says(_IN_THOUSANDS):
        yield ours.value, theirs.value


def _angle_readings(
    gold: Node, answer: Node, ours: _Measure, theirs: _Measure, question: Question
) -> Iterator[tuple[Node, Node]]:
    """Only one has a degree sign. The other may have left it out, or be in radians."""
    is_other_unit = question.says(_IN_DEGREES if ours.sign else _IN_RADIANS)
    if is_other_unit or not (ours.unit.radians or theirs.unit.radians):
        yield gold, answer
    if not is_other_unit:
        yield (Mul((gold, _DEGREE)), answer) if ours.sign else (gold, Mul((answer, _DEGREE)))


def _asked_units(question: Question) -> Iterator[tuple[Unit, bool]]:
    """The units in the question's last sentence, last first, and whether each is plainly what is counted."""
    request = question.text[-len(question.sentences[-1]) - 2 :][-200:] if question else ""
    for found in reversed(list(_ASKED_UNIT.find_all(request))):
        text = found["unit"].replace("/", " / ").replace("²", "^2").replace("³", "^3")
        unit = read_unit(text.replace("{", "").replace("}", ""))
        if unit.dimension and not unit.nouns and not (len(text) == 1 and question.has_variable(text)):
            yield unit, bool(found["counted"])


def _in_unit_asked(ours: _Measure, theirs: Unit, question: Question) -> _Measure:
    """A gold with no unit is in the one that the question asks for."""
    for unit, is_counted in _asked_units(question):
        measures_other = is_counted and not {name for name, _ in unit.dimension} & {
            name for name, _ in theirs.dimension
        }
        if unit.dimension == theirs.dimension or measures_other:
            return replace(ours, unit=replace(unit, scale=ours.unit.scale))
    return ours


def _ratios(gold: Node, answer: Node, context: Context) -> Finding:
    if isinstance(gold, Ratio) and isinstance(answer, Ratio):
        return _in_proportion(gold.terms, answer.terms, context)
    ours, theirs = (
        Div(*side.terms) if isinstance(side, Ratio) and len(side.terms) == 2 else side for side in (gold, answer)
    )
    if isinstance(ours, Ratio) or isinstance(theirs, Ratio):
        return different("only one of them is a ratio")
    return compare_quantities(ours, theirs, context)


def _in_proportion(ours: tuple[Node, ...], theirs: tuple[Node, ...], context: Context) -> Finding:
    if len(ours) != len(theirs):
        return different("the ratios have different numbers of terms")
    pivot = next((index for index, term in enumerate(ours) if term != integer(0)), 0)
    if theirs[pivot] == integer(0):
        return different("the ratios are not in proportion")
    crossed = ((Mul((x, theirs[pivot])), Mul((y, ours[pivot]))) for x, y in zip(ours, theirs, strict=True))
    return every((compare_expressions(x, y, context) for x, y in crossed), "the ratios are in proportion")


def _digits(node: Node) -> Fraction | None:
    """What the numeral would be worth if its digits were decimal."""
    if not isinstance(node, Number) or not node.base:
        return node.value if isinstance(node, Number) else None
    value, place, total = node.value, Fraction(1), Fraction(0)
    for _ in range(40):
        if value.denominator == 1:
            break
        value, place = value * node.base, place / 10
    rest = int(value)
    while rest:
        rest, digit = divmod(rest, node.base)
        if digit > 9:
            return None
        total, place = total + digit * place, place * 10
    return total


def _base(node: Node) -> int | None:
    return node.base if isinstance(node, Number) else None


def _numerals(gold: Node, answer: Node, context: Context) -> Finding:
    ours, theirs = _base(gold), _base(answer)
    finding = compare_expressions(gold, answer, context)
    has_same_digits = not (ours and theirs) and _digits(gold) is not None and _digits(gold) == _digits(answer)
    if has_same_digits and (ours or _is_understood(theirs, context.question)):
        return equal("the digits are the same, and the base is understood")
    if not finding:
        return unresolved("the digits are the same, but only the answer names a base") if has_same_digits else finding
    return _in_base_asked(ours, theirs, context.question, finding)


def _is_understood(base: int | None, question: Question) -> bool:
    """Whether a gold with no base is in this one."""
    if base is None or base == 10:
        return True
    return bool(re.search(rf"base\W{{0,3}}{base}|_\{{?{base}|{_BASE_NAMES.get(base, '(?!)')}", question.lowered))


def _in_base_asked(ours: int | None, theirs: int | None, question: Question, finding: Finding) -> Finding:
    if (ours or 10) != (theirs or 10) and question.says(_ABOUT_BASES):
        return different("it is the same number, but not in the base that the question asks for")
    return finding

"""Single values with what is attached to them: units, percent and degree signs, bases and ratios."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from mathgate.grading.compare.expressions import compare_expressions
from mathgate.grading.text.patterns import regex
from mathgate.grading.text.units import Unit, lookup, read_unit
from mathgate.grading.verdict import Context, Finding, best, different, equal, every, unresolved
from mathgate.maths.tree import Add, Div, Mul, Neg, Node, Number, Quantity, Ratio, Symbol, integer

_NO_UNIT = Unit()
_PERCENT, _DEGREE = Symbol("%"), Symbol("°")
_ASKED_UNIT = regex(r"(?:how many|answer in|, in|\(in|measured in|number of) ((?:square |cubic )?[a-z]{3,})\b(?! per)")
_BASE_NAMES = {2: "binary", 3: "ternary", 8: "octal", 16: "hexadecimal"}


@dataclass(frozen=True, slots=True)
class _Measure:
    value: Node
    sign: Node | None = None
    """The percent or degree sign."""
    unit: Unit = _NO_UNIT


def compare_quantities(gold: Node, answer: Node, context: Context) -> Finding:
    if isinstance(gold, Ratio) or isinstance(answer, Ratio):
        return _ratios(gold, answer, context)
    if (isinstance(gold, Number) and gold.base) or (isinstance(answer, Number) and answer.base):
        return _numerals(gold, answer, context)
    ours, theirs = _measure(gold), _measure(answer)
    if ours.sign is theirs.sign is None and ours.unit is theirs.unit is _NO_UNIT:
        return compare_expressions(gold, answer, context)
    if ours.unit.qualifier or theirs.unit.qualifier:
        return unresolved(f"the word {ours.unit.qualifier or theirs.unit.qualifier!r} qualifies the value")
    if _conflict(ours, theirs):
        return different("their units conflict")
    if theirs.unit.dimension and not ours.unit.dimension and (asked := _asked_unit(theirs.unit, context)):
        ours = replace(ours, unit=replace(asked, scale=ours.unit.scale))
    finding = best(compare_expressions(a, b, context) for a, b in _readings(ours, theirs, context))
    if not finding:
        return finding
    nouns = [measure.unit.nouns - {"unit", "total", "in", "the", "of"} for measure in (ours, theirs)]
    if all(nouns) and not nouns[0] & nouns[1] and not (ours.unit.dimension and theirs.unit.dimension):
        return unresolved("the values match, but they count things with different names")
    return finding


def _measure(node: Node) -> _Measure:
    match node:
        case Quantity(value, text):
            inner, unit = _measure(value), read_unit(text)
            if _is_temperature(unit.dimension):
                return _Measure(inner.value, None, unit)
            return _Measure(inner.value, _DEGREE if unit.degrees else inner.sign, unit)
        case Add((Quantity() as first, Quantity() as second)):
            large, small = _measure(first), _measure(second)
            if not large.unit.dimension or large.unit.dimension != small.unit.dimension:
                return _Measure(node, unit=Unit(qualifier=second.unit))
            return replace(large, value=Add((large.value, _times(small.value, small.unit.size / large.unit.size))))
        case Mul((value, Symbol("%" | "°") as sign)):
            return _Measure(value, sign)
        case Neg(operand) if (inner := _measure(operand)).sign:
            return replace(inner, value=Neg(inner.value))
        case Div(top, bottom):
            above, below = _measure(top), _measure(bottom)
            if below.sign and not above.sign:
                return replace(below, value=Div(top, below.value))  # 100/3% is a third
            if above.sign and not below.sign:
                return replace(above, value=Div(above.value, bottom))
    return _Measure(node)


def _conflict(ours: _Measure, theirs: _Measure) -> bool:
    a, b = ours.unit.dimension, theirs.unit.dimension
    if ours.sign and theirs.sign:
        return ours.sign != theirs.sign
    if a and b:
        return a != b and not _is_rate_of(a, b) and not _is_rate_of(b, a)
    marked = ours.sign or theirs.sign
    if not marked or not (a or b) or (marked == _DEGREE and _is_temperature(a | b)):
        return False
    return min(power for _, power in a | b) > 0  # 5% per year is still 5%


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
        radians = (Mul((gold, _DEGREE)), answer) if ours.sign else (gold, Mul((answer, _DEGREE)))
        refused = context.question.says(r"(?:in|to|many) degrees" if ours.sign else r"(?:in|to|many) radians")
        if not (ours.unit.radians or theirs.unit.radians) or refused:
            yield gold, answer
        if not refused:
            yield radians
    if ours.unit.scale != theirs.unit.scale and context.question.says(r"(?:in|many) (?:thousand|[mb]illion|dozen)"):
        yield ours.value, theirs.value


def _asked_unit(unit: Unit, context: Context) -> Unit | None:
    """The unit that the question asks for, and so that of the gold, when it measures the same thing."""
    asked = _ASKED_UNIT.findall(context.question.lowered[-200:].rstrip(". ").rpartition(". ")[2])
    if not asked or not lookup(asked[-1].split()[-1]):
        return None
    wanted = read_unit(asked[-1])
    return wanted if wanted.dimension == unit.dimension else None


def _ratios(gold: Node, answer: Node, context: Context) -> Finding:
    if isinstance(gold, Ratio) and isinstance(answer, Ratio):
        if len(gold.terms) != len(answer.terms):
            return different("the ratios have different numbers of terms")
        a, b = gold.terms, answer.terms
        pivot = next((index for index, term in enumerate(a) if term != integer(0)), 0)
        if b[pivot] == integer(0):
            return different("the ratios are not in proportion")
        crossed = (
            compare_expressions(Mul((x, b[pivot])), Mul((y, a[pivot])), context) for x, y in zip(a, b, strict=True)
        )
        return every(crossed, "the ratios are in proportion")
    sides = [Div(*side.terms) if isinstance(side, Ratio) and len(side.terms) == 2 else side for side in (gold, answer)]
    if any(isinstance(side, Ratio) for side in sides):
        return different("only one of them is a ratio")
    return compare_quantities(sides[0], sides[1], context)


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


def _numerals(gold: Node, answer: Node, context: Context) -> Finding:
    bases = [side.base if isinstance(side, Number) else None for side in (gold, answer)]
    if None in bases and _digits(gold) is not None and _digits(gold) == _digits(answer):
        base = bases[0] or bases[1] or 10
        if (
            bases[0]
            or base == 10
            or context.question.says(rf"base\W{{0,3}}{base}|_\{{?{base}|{_BASE_NAMES.get(base, '_$^')}")
        ):
            return equal("the digits are the same, and the base is understood")
        if not compare_expressions(gold, answer, context):
            return unresolved("the digits are the same, but only the answer names a base")
    finding = compare_expressions(gold, answer, context)
    if finding and (bases[0] or 10) != (bases[1] or 10) and context.question.says(r"base|binary|octal|hex|decimal"):
        return different("it is the same number, but not in the base that the question asks for")
    return finding

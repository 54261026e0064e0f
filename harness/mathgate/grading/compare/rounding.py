"""When a decimal may stand for another value."""

import math
from fractions import Fraction
from typing import NamedTuple

from mathgate.grading.verdict import Context, Finding, different, equal
from mathgate.maths.tree import Mul, Neg, Node, Number, Pow, integer, unsigned, walk
from mathgate.maths.values.exact import Undecidable, Undefined
from mathgate.maths.values.identity import Point, exact_value, generic_point, real_value, variables

ANSWER_DIGITS = 6
GOLD_DIGITS = 3
_MAX_DIGITS = 1000
_TEN = integer(10)


class Decimal(NamedTuple):
    value: Fraction
    step: Fraction
    """The value of one unit in the last place written."""

    @property
    def digits(self) -> int:
        count = int(abs(self.value) / self.step)
        return _MAX_DIGITS if count.bit_length() > 3 * _MAX_DIGITS else len(str(count).lstrip("0"))

    def rounds(self, value: Fraction) -> bool:
        return 2 * abs(value - self.value) <= self.step

    def cuts(self, value: Fraction) -> bool:
        return value * self.value > 0 and 0 <= abs(value) - abs(self.value) < self.step


def as_decimal(node: Node, context: Context) -> Decimal | None:
    """The decimal that a node spells, with or without a sign and a power of ten."""
    match node:
        case Number(value, int(places)):
            return Decimal(value, Fraction(10) ** -places)
        case Neg(operand) if inner := as_decimal(operand, context):
            return Decimal(-inner.value, inner.step)
        case Mul((mantissa, Pow(base, Number() | Neg(Number())) as scale)) if base == _TEN:
            inner = as_decimal(mantissa, context)
            factor = exact_value(scale, context.work) if inner else None
            return Decimal(inner.value * factor, inner.step * factor) if inner and factor else None
    return None


def terminates(value: Fraction, exact: bool) -> bool:
    """Whether the decimal expansion ends. An approximate value ends if it is all zeros from 40 to 60 digits."""
    if exact:
        return pow(10, value.denominator.bit_length(), value.denominator) == 0
    if not value:
        return True
    shifted = value * Fraction(10) ** (40 - _magnitude(value))
    return abs(shifted - round(shifted)) < Fraction(1, 10**20)


def _magnitude(value: Fraction) -> int:
    return math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator))


def _half_up(value: Fraction, places: int) -> Fraction:
    step = Fraction(10) ** -places
    return math.floor(abs(value) / step + Fraction(1, 2)) * step * (1 if value > 0 else -1)


def rounded_match(gold: Node, answer: Node, context: Context) -> Finding | None:
    """Whether two unequal constants match as roundings."""
    gold_decimal, answer_decimal = as_decimal(gold, context), as_decimal(answer, context)
    question = context.question
    whole = isinstance(unsigned(answer), Number)
    if not (gold_decimal or answer_decimal or (whole and not isinstance(gold, Number) and question.places is not None)):
        return None
    bits = 256 + 4 * max((decimal.digits for decimal in (gold_decimal, answer_decimal) if decimal), default=0)
    gold_value, answer_value = (real_value(node, context.work, bits=bits) for node in (gold, answer))
    if gold_value is None or answer_value is None:
        return None
    if answer_decimal or whole:
        finding = _answer_rounds(gold, gold_value, answer_value, answer_decimal, context)
        if finding is not None and (finding or not gold_decimal):
            return finding
    if gold_decimal and gold_decimal.rounds(answer_value):
        endless = not terminates(answer_value, exact_value(answer, context.work) is not None)
        if gold_decimal.digits >= (context.rounding or GOLD_DIGITS) and (endless or context.rounding):
            return equal(f"the gold is the answer rounded to {gold_decimal.digits} significant digits")
        asked = question.places is not None and gold_decimal.step == Fraction(10) ** -question.places
        if endless and asked and gold_decimal.value:
            return equal("the gold is the answer rounded as the question asks")
    return None


def _answer_rounds(
    gold: Node, gold_value: Fraction, answer_value: Fraction, decimal: Decimal | None, context: Context
) -> Finding | None:
    places, figures = context.question.places, context.question.figures
    if places is None and figures and gold_value:
        places = figures - 1 - _magnitude(gold_value)
    if places is not None and answer_value == _half_up(gold_value, places) and answer_value:
        return equal("it is the gold rounded as the question asks")
    if decimal is None:
        return None
    if not context.rounding and terminates(gold_value, exact_value(gold, context.work) is not None):
        return None
    needed = context.rounding or ANSWER_DIGITS
    # A double prints 16 or 17 digits, of which the last can be off.
    printed_float = decimal.digits in (16, 17) and abs(gold_value - decimal.value) < abs(gold_value) / 2**51
    if not (decimal.rounds(gold_value) or decimal.cuts(gold_value) or printed_float):
        return None
    if decimal.digits < needed:
        return different(f"it matches only to {decimal.digits} significant digit(s), and {needed} are needed")
    return equal(f"it is the gold to {decimal.digits} significant digits")


def nearly_by_inner_decimals(gold: Node, answer: Node, context: Context) -> bool:
    """Whether a long decimal inside a larger expression, as in 0.333333x, may be all that keeps the two apart."""
    inner = (
        part
        for side in (gold, answer)
        if not isinstance(side, Number) and not as_decimal(side, context)
        for part in walk(side)
    )
    decimals = (as_decimal(part, context) for part in inner if type(part) is Number)
    if not any(decimal and decimal.digits >= ANSWER_DIGITS for decimal in decimals):
        return False
    try:
        error = _squared_error(gold, answer, generic_point(variables(gold, answer), 0), context)
    except (Undecidable, Undefined):
        return False
    return 0 < error < Fraction(1, 10 ** (2 * ANSWER_DIGITS - 2))


def within_tolerance(gold: Node, answer: Node, context: Context) -> Finding | None:
    if not context.tolerance:
        return None
    if _squared_error(gold, answer, {}, context) <= Fraction(str(context.tolerance)) ** 2:
        return equal(f"it is within the relative tolerance of {context.tolerance:g}")
    return different(f"it is outside the relative tolerance of {context.tolerance:g}")


def _squared_error(gold: Node, answer: Node, point: Point, context: Context) -> Fraction:
    """Relative to the gold, unless that is zero. Squaring keeps it rational for complex values."""
    from mathgate.maths.values.numeric import approximate

    (a, b), (c, d) = (approximate(node, point, context.work, 128) for node in (gold, answer))
    return ((a - c) ** 2 + (b - d) ** 2) / (a * a + b * b or 1)

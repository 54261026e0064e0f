"""When a decimal may stand for another value."""

import math
from fractions import Fraction
from typing import NamedTuple

from mathgate.grading.question import Question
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
        count = abs(self.value) // self.step
        return _MAX_DIGITS if count.bit_length() > 3 * _MAX_DIGITS else len(str(count).lstrip("0"))

    def rounds(self, value: Fraction) -> bool:
        return 2 * abs(value - self.value) <= self.step

    def cuts(self, value: Fraction) -> bool:
        return value * self.value > 0 and 0 <= abs(value) - abs(self.value) < self.step

    def is_printed_float(self, value: Fraction) -> bool:
        """A double prints 16 or 17 digits, of which the last can be off."""
        return self.digits in (16, 17) and abs(value - self.value) < abs(value) / 2**51


def as_decimal(node: Node, context: Context) -> Decimal | None:
    """The decimal that a node spells, with or without a sign and a power of ten."""
    match node:
        case Number(value, int(places)):
            return Decimal(value, Fraction(1, 10**places) if places >= 0 else Fraction(10**-places))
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


class _Constant(NamedTuple):
    value: Fraction
    decimal: Decimal | None
    """Set when it is written as a decimal."""
    node: Node

    def terminates(self, context: Context) -> bool:
        return terminates(self.value, exact_value(self.node, context.work) is not None)


def rounded_match(gold: Node, answer: Node, context: Context) -> Finding | None:
    """Whether two unequal constants match as roundings."""
    sides = _constants(gold, answer, context)
    if sides is None:
        return None
    ours, theirs = sides
    if theirs.decimal or isinstance(unsigned(answer), Number):
        finding = _rounded_as_asked(ours, theirs, context.question) or _answer_rounds(ours, theirs.decimal, context)
        if finding is not None and (finding or not ours.decimal):
            return finding
    return _gold_rounds(ours.decimal, theirs, context) if ours.decimal else None


def _constants(gold: Node, answer: Node, context: Context) -> tuple[_Constant, _Constant] | None:
    """None unless both are real, and one may be rounded."""
    ours, theirs = as_decimal(gold, context), as_decimal(answer, context)
    digits = [decimal.digits for decimal in (ours, theirs) if decimal]
    is_whole = isinstance(unsigned(answer), Number) and not isinstance(gold, Number)
    if not digits and not (is_whole and context.question.places is not None):
        return None
    bits = 256 + 4 * max(digits, default=0)
    first, second = real_value(gold, context.work, bits=bits), real_value(answer, context.work, bits=bits)
    if first is None or second is None:
        return None
    return _Constant(first, ours, gold), _Constant(second, theirs, answer)


def _gold_rounds(gold: Decimal, answer: _Constant, context: Context) -> Finding | None:
    if not gold.rounds(answer.value):
        return None
    is_endless = not answer.terminates(context)
    if gold.digits >= (context.rounding or GOLD_DIGITS) and (is_endless or context.rounding):
        return equal(f"the gold is the answer rounded to {gold.digits} significant digits")
    places = context.question.places
    if is_endless and gold.value and places is not None and gold.step == Fraction(10) ** -places:
        return equal("the gold is the answer rounded as the question asks")
    return None


def _rounded_as_asked(gold: _Constant, answer: _Constant, question: Question) -> Finding | None:
    places = question.places
    if places is None and question.figures and gold.value:
        places = question.figures - 1 - _magnitude(gold.value)
    if places is not None and answer.value and answer.value == _half_up(gold.value, places):
        return equal("it is the gold rounded as the question asks")
    return None


def _answer_rounds(gold: _Constant, decimal: Decimal | None, context: Context) -> Finding | None:
    if decimal is None or (not context.rounding and gold.terminates(context)):
        return None
    if not (decimal.rounds(gold.value) or decimal.cuts(gold.value) or decimal.is_printed_float(gold.value)):
        return None
    needed = context.rounding or ANSWER_DIGITS
    if decimal.digits < needed:
        return different(f"it matches only to {decimal.digits} significant digit(s), and {needed} are needed")
    return equal(f"it is the gold to {decimal.digits} significant digits")


def nearly_by_inner_decimals(gold: Node, answer: Node, context: Context) -> bool:
    """Whether a long decimal inside a larger expression, as in 0.333333x, may be all that keeps the two apart."""
    if not (_has_inner_decimal(gold, context) or _has_inner_decimal(answer, context)):
        return False
    try:
        error = _squared_error(gold, answer, generic_point(variables(gold, answer), 0), context)
    except (Undecidable, Undefined):
        return False
    return 0 < error < Fraction(1, 10 ** (2 * ANSWER_DIGITS - 2))


def _has_inner_decimal(node: Node, context: Context) -> bool:
    if isinstance(node, Number) or as_decimal(node, context):
        return False
    decimals = (as_decimal(part, context) for part in walk(node) if type(part) is Number)
    return any(decimal and decimal.digits >= ANSWER_DIGITS for decimal in decimals)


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

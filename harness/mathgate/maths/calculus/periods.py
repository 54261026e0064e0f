"""The exact period of a function, read from its tree."""

import math
from fractions import Fraction

from mathgate.maths.calculus.features import PI, number
from mathgate.maths.functions.table import CIRCULAR
from mathgate.maths.tree import Call, Integral, Mul, Node, Series, children, substitute, symbols
from mathgate.maths.values.balls import rational
from mathgate.maths.values.derivatives import derivative
from mathgate.maths.values.exact import Undecidable

# A period, as a fraction and whether that is multiplied by pi.
_Period = tuple[Fraction, bool]


def period(node: Node, variable: str) -> Node | None:
    """None unless the variable occurs only in waves of linear phase whose periods have a common multiple."""
    found = _periods(node, variable)
    if not found or len({has_pi for _, has_pi in found}) > 1:
        return None
    lengths = [length for length, _ in found]
    common = Fraction(math.lcm(*(one.numerator for one in lengths)), math.gcd(*(one.denominator for one in lengths)))
    return Mul((number(common), PI)) if found[0][1] else number(common)


def _periods(node: Node, variable: str) -> list[_Period] | None:
    if variable not in symbols(node):
        return []
    if own := _of_wave(node, variable):
        return [own]
    inner = [_periods(child, variable) for child in children(node)]
    if not inner or None in inner or isinstance(node, Integral | Series):
        return None
    return [one for found in inner for one in found or ()]


def _of_wave(node: Node, variable: str) -> _Period | None:
    if not isinstance(node, Call) or node.name not in CIRCULAR | {"frac"}:
        return None
    try:
        slope = derivative(node.args[0], variable)
    except Undecidable:
        return None
    if rate := rational(slope):
        return (1 / abs(rate), False) if node.name == "frac" else (2 / abs(rate), True)
    once, twice, thrice = (rational(substitute(slope, {"pi": number(value)})) for value in (1, 2, 3))
    is_multiple_of_pi = once and (twice, thrice) == (2 * once, 3 * once)
    return (2 / abs(once), False) if once and is_multiple_of_pi and node.name != "frac" else None

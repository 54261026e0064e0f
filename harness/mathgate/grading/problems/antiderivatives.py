"""Whether an answer's derivative is the integrand."""

from flint import arb

from mathgate.grading.problems.curves import (
    TRIALS,
    Setting,
    WrongKind,
    beyond_kinks,
    is_usable,
    may_jump,
    read_families,
    seeded_constants,
    seeded_place,
    shown,
)
from mathgate.grading.verdict import Context, Finding, different, equal, every, unresolved
from mathgate.maths.calculus.curves import Curves, Family, Member, bits_for_order
from mathgate.maths.precision import Ball, Budget, log2_size, precision
from mathgate.maths.tree import Call, Integral, Node, Pow, Relation, symbols, walk
from mathgate.maths.values.balls import rational
from mathgate.maths.values.identity import variables

_ENOUGH = 3


def are_antiderivatives(
    items: list[Node], integral: Integral, general: bool, context: Context, budget: Budget
) -> Finding:
    values = [item.operands[-1] if isinstance(item, Relation) and item.operators == ("=",) else item for item in items]
    if any(type(part) is Integral and part.lower is None for value in values for part in walk(value)):
        raise WrongKind("it leaves an integral to be worked out")
    setting = Setting(("",), integral.variable, frozenset(variables(integral.body) - {integral.variable}))
    families, integrand = read_families(values, setting), Family(integral.variable, (integral.body,), ())
    with precision(bits_for_order(1)):
        findings = (_is_antiderivative(family, integrand, setting, context, budget) for family in families)
        finding = every(findings, "its derivative is the integrand")
        if finding and general and not all(_has_constant(family, setting, budget) for family in families):
            return different("its derivative is the integrand, but it has no arbitrary constant")
    return finding


def _has_constant(family: Family, setting: Setting, budget: Budget) -> bool:
    curves = setting.curves(family, budget)
    trials = (Member(seeded_place(family, trial), seeded_constants(family, trial)) for trial in range(TRIALS))
    return curves.freedom(next(one for one in trials if curves.values(one, one.x)[0].is_finite()), [1]) > 0


def _is_antiderivative(
    family: Family, integrand: Family, setting: Setting, context: Context, budget: Budget
) -> Finding:
    curves, wanted = setting.curves(family, budget), setting.curves(integrand, budget)
    is_complex = "i" in symbols(*family.formulas, *integrand.formulas)
    agreed, is_partial = 0, False
    for trial, x in _places(family, wanted, is_complex):
        if x < 0 and agreed >= _ENOUGH and _is_for_positives(integrand, context):
            break
        (height,) = wanted.formulas_at(x, ())
        ((value, slope),) = curves.jets(Member(x, tuple(map(abs, seeded_constants(family, trial)))), 1)
        gap = slope - height
        if gap.is_finite() and not gap.contains(0) and (is_complex or type(value) is arb):
            return _refuted(family, x, slope, height)
        if gap.is_finite() and gap.contains(0) and log2_size(gap.rad()) < -64:
            agreed += 1
            is_partial |= not is_complex and type(value) is not arb
    return _conclusion(family, agreed, is_partial)


def _places(family: Family, integrand: Curves, is_complex: bool) -> list[tuple[int, Ball]]:
    """Some positive places at which the integrand has a value, and then some negative ones."""
    places = ((trial, seeded_place(family, trial)) for trial in range(TRIALS))
    usable = [(trial, x) for trial, x in places if is_usable(integrand.formulas_at(x, ()), is_complex)]
    positive, negative = ([place for place in usable if (place[1] > 0) == side] for side in (True, False))
    far = beyond_kinks(*family.formulas, *integrand.family.formulas)
    others = [(0, x) for x in far if is_usable(integrand.formulas_at(x, ()), is_complex)] + negative[:6]
    return positive[: _ENOUGH if family.has_series else 10] + sorted(others, key=lambda place: bool(place[1] < 0))


def _refuted(family: Family, x: Ball, slope: Ball, height: Ball) -> Finding:
    place = f"{family.variable} = {shown(x)}"
    return different(f"at {place}, its derivative is {shown(slope)} and the integrand is {shown(height)}")


def _conclusion(family: Family, agreed: int, is_partial: bool) -> Finding:
    if agreed < _ENOUGH:
        return unresolved("too few points were found at which it and the integrand are real")
    if may_jump(family):
        return unresolved("its derivative is the integrand between its steps, but it may jump")
    if is_partial and any(map(_is_bare_logarithm, walk(family.formulas[0]))):
        return unresolved("its derivative is the integrand where it is real, but it lacks the absolute value")
    return equal("its derivative is the integrand")


def _is_bare_logarithm(node: Node) -> bool:
    if not isinstance(node, Call) or node.name not in ("ln", "log"):
        return False
    return not any(type(part) is Call and part.name == "abs" for part in walk(node.args[-1]))


def _is_for_positives(integrand: Family, context: Context) -> bool:
    """Tables give arcsec x for 1/(x sqrt(x^2 - 1)), though it is right only for positive x."""
    parts = list(walk(integrand.formulas[0]))
    calls = {part.name for part in parts if type(part) is Call}
    powers = (rational(part.exponent) for part in parts if type(part) is Pow)
    has_root = "sqrt" in calls or any(power is not None and power.denominator % 2 == 0 for power in powers)
    return (has_root and calls.isdisjoint(("abs", "sign"))) or context.question.calls_positive(integrand.variable)

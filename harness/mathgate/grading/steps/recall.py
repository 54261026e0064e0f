"""Whether a value that is concluded or recalled is the one that its name was given."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from mathgate.grading.steps import wording
from mathgate.grading.steps.claims import Finding, invalid
from mathgate.grading.steps.dependence import float_of
from mathgate.grading.steps.doubts import differ_by
from mathgate.grading.steps.knowledge import Statement, points_of
from mathgate.grading.steps.values import unknowns
from mathgate.maths.values.exact import Work

_FACTORS = tuple(map(Fraction, (10, 12, 60, 100, 1000, math.degrees(1), math.pi)))
_RECALLED = 12


def contradiction(claim: Statement, earlier: Sequence[Statement], lead: str, work: Work) -> Finding | None:
    """Refutes `name = number` where the name has had one other value, and no equation leaves room for a second."""
    if _value(claim) is None or claim.is_rough:
        return None
    about = [one for one in earlier if (one.relation, one.names) == ("=", claim.names)]
    work.spend(30 * len(about))
    old = _only_value(claim, about)
    if old is None or not _is_meant(claim, old, old is earlier[-1], lead):
        return None
    if _may_be_the_same(old, claim) or _has_room(claim, about, work):
        return None
    return invalid(f"{'The problem' if old.is_given else 'An earlier step'} has {old.text}.")


def _only_value(claim: Statement, about: list[Statement]) -> Statement | None:
    named = [one for one in about if one.options[0].left == claim.options[0].left and _value(one) is not None]
    values = {round(_value(one) or 0, 6) for one in named}
    return named[-1] if len(values) == 1 and not named[-1].is_supposed else None


def _is_meant(claim: Statement, old: Statement, is_last: bool, lead: str) -> bool:
    """Whether the words recall the old value, or draw the claim straight from it."""
    is_next = is_last and len(lead) < 80
    if is_next and wording.SIMPLIFIED.find(lead):
        return True
    if not (old.is_given or old.case == claim.case):
        return False
    return _recalls(old, lead) or (is_next and bool(wording.INFERRED.find(lead[-60:])) and not wording.FRESH.find(lead))


def _recalls(old: Statement, lead: str) -> bool:
    return bool(wording.RECALLED.find(lead[-60:]) or (old.is_worked_out and wording.PUT_IN.find(lead[-60:])))


def _value(statement: Statement) -> float | None:
    right = statement.options[0].right
    return None if len(statement.options) > 1 or statement.relation != "=" or unknowns(right) else float_of(right)


def _may_be_the_same(*statements: Statement) -> bool:
    """It may be rounded, or be a size without its sign, or be in another unit."""
    old, new = (_value(one) or 0 for one in statements)
    if abs(abs(old) - abs(new)) < (1 if old % 1 else 1e-9) or abs(old - new) < abs(old) / 200 > 5:
        return True
    factors = frozenset(_FACTORS).union(*(one.conversions for one in statements))
    return differ_by(Fraction(old), Fraction(new), factors)


def _has_room(claim: Statement, about: list[Statement], work: Work) -> bool:
    points = points_of([claim], claim, work, 3)
    options = [option for one in about[-_RECALLED:] for option in one.options]
    return not points or any(option.holds(point, 1e-3) is not False for option, point in product(options, points))

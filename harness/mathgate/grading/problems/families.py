"""Whether two families of curves are the same, when there is no equation to put them into."""

from collections import Counter
from itertools import islice
from typing import Literal

from mathgate.grading.problems import spans
from mathgate.grading.problems.curves import TRIALS, Setting, is_usable, may_jump, members
from mathgate.grading.verdict import Finding, different, equal, unresolved
from mathgate.maths.calculus.curves import Curves, Family, Member, bits_for_order
from mathgate.maths.precision import Ball, Budget, log2_size, precision

_Outcome = Literal["shared", "crossed", "missed"]
_ENOUGH = 4


def same_families(ours: list[Family], theirs: list[Family], setting: Setting, budget: Budget) -> Finding:
    """Families with no constant, which are singular solutions, are left out."""
    ours, theirs = ([family for family in side if family.constants] for side in (ours, theirs))
    if not theirs:
        return different("it lacks the gold's arbitrary constant")
    if any(map(may_jump, theirs)):
        return unresolved("it has steps")
    if len(ours) == len(theirs) == 1 and not (ours[0].implicit_in or theirs[0].implicit_in):
        with precision(spans.BITS):
            finding = spans.same_flat_family(spans.Sampled(ours + theirs, setting, budget), ours[0], theirs[0])
        if finding is not None:
            return finding
    if any(len(family.constants) > 1 or len(family.formulas) > 1 for family in ours + theirs):
        return unresolved("families with several constants can be compared only if one is linear in them")
    with precision(bits_for_order(1)):
        return _same_slopes(*([setting.curves(family, budget) for family in side] for side in (ours, theirs)))


def _same_slopes(ours: list[Curves], theirs: list[Curves]) -> Finding:
    """With one constant, one curve passes through each point, so families are the same if their slopes are."""
    back = [_outcomes(one, ours) for one in theirs]
    if any(outcomes["crossed"] >= _ENOUGH and not outcomes["shared"] for outcomes in back):
        return different("its curves cross the gold's")
    forth = [_outcomes(one, theirs) for one in ours]
    if all(set(outcomes) == {"shared"} and outcomes["shared"] >= _ENOUGH for outcomes in (*forth, *back)):
        return equal("they are the same family of curves, with the constant chosen differently")
    is_part = all(set(outcomes) == {"shared"} for outcomes in back) and len(theirs) < len(ours)
    if is_part and any(set(outcomes) == {"missed"} for outcomes in forth):
        return different("it lacks one of the gold's branches")
    return unresolved("the families could not be shown to be the same, or to differ")


def _outcomes(curves: Curves, others: list[Curves]) -> Counter[_Outcome]:
    found: Counter[_Outcome] = Counter()
    for member in (member for trial in range(TRIALS) for member in members(curves, trial)):
        if outcome := _outcome(curves, member, others):
            found[outcome] += 1
        if found.total() > _ENOUGH + 1:
            break
    return found


def _outcome(curves: Curves, member: Member, others: list[Curves]) -> _Outcome | None:
    ((height, slope),) = curves.jets(member, 1)
    if not is_usable([height, slope], may_be_complex=False) or log2_size(slope.rad()) > -64:
        return None
    outcome: _Outcome = "missed"
    for other, partner in ((one, found) for one in others for found in one.through(member.x, height)):
        gap = other.jets(partner, 1)[0][1] - slope
        if gap.is_finite() and not gap.contains(0):
            outcome = "crossed"
        elif log2_size(gap.rad()) < -60:
            return "shared"
    return outcome


def has_curve(families: list[Family], single: Family, setting: Setting, budget: Budget) -> bool:
    """Whether a curve with no constant is one of the families' members: one constant serves all along it."""
    with precision(bits_for_order(1)):
        curve = setting.curves(single, budget)
        found = (member for trial in range(TRIALS) for member in members(curve, trial))
        points = ((member.x, curve.values(member, member.x)[0]) for member in found)
        real = list(islice((point for point in points if is_usable(list(point), may_be_complex=False)), _ENOUGH))
        others = (setting.curves(family, budget) for family in families if len(family.constants) < 2)
        return len(real) == _ENOUGH and any(_passes_through(curves, real) for curves in others)


def _passes_through(curves: Curves, points: list[tuple[Ball, Ball]]) -> bool:
    for member in curves.through(*points[0]):
        gaps = [curves.gap(x, member.constants, height) for x, height in points]
        if all(gap.is_finite() and gap.contains(0) for gap in gaps):
            return True
    return False

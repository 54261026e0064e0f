"""Whether an inequality in one variable follows from the one before it."""

from itertools import product

from mathgate.grading.steps.arithmetic import ORDER
from mathgate.grading.steps.claims import Finding, invalid, unchecked, valid
from mathgate.grading.steps.knowledge import Link, Statement, points_of
from mathgate.grading.steps.points import FAULTS, Point
from mathgate.grading.steps.values import unknowns
from mathgate.maths.tree import Div, Symbol
from mathgate.maths.values.exact import Work


def inequality_follows(claim: Statement, last: Statement, link: Link, work: Work) -> Finding:
    if obstacle := _obstacle(claim, last, link):
        return unchecked(obstacle)
    (name,) = claim.names
    old, new = _edges(last, name, work), _edges(claim, name, work)
    # For each way that the two come out, the first point where they do.
    points = {(_is_true(last, {name: n}), _is_true(claim, {name: n})): n for n in reversed(list(_near(old | new)))}
    if old and old == new and all(before == now for before, now in points):
        return valid(f"It holds where {last.text} does.", last)
    lost = points.get((True, False))
    if lost is not None and _is_restated(claim, last, link) and _has_moved(old, new, lost):
        return invalid(f"{last.text} holds at {name} = {lost}, and this does not.")
    return unchecked("It may be weaker than the inequality before it, or one part of its solution.")


def _obstacle(claim: Statement, last: Statement, link: Link) -> str | None:
    if link == "combined" or not {claim.relation, last.relation} <= ORDER.keys() or claim.names != last.names:
        return "It may rest on more than the statement before it."
    old, new = last.options[0], claim.options[0]
    if len(claim.names) > 1 or len(claim.options) + len(last.options) > 2 or old.calls | new.calls:
        return "Only inequalities in one variable are followed."
    if any(isinstance(node, Div) and unknowns(node.denominator) for node in old.nodes):
        return "It depends on the sign of a denominator."
    return None


def _edges(statement: Statement, name: str, work: Work) -> set[float]:
    return {round(point[name].real, 6) for point in points_of([statement], statement, work, 7)}


def _near(edges: set[float]) -> list[int]:
    """Whole numbers around the edges. Small positive ones come first, as they make the best witness."""
    return sorted({int(edge) + move for edge in edges for move in range(-2, 3)}, key=lambda n: (n <= 0, abs(n)))


def _is_restated(claim: Statement, last: Statement, link: Link) -> bool:
    if isinstance(last.options[0].left, Symbol):  # after one bound comes the other
        return False
    return link in ("rewritten", "next line") or (link == "follows" and claim.relation == last.relation)


def _has_moved(old: set[float], new: set[float], lost: int) -> bool:
    """The variable may be known to be positive, and one stretch of the solutions may be taken at a time."""
    is_rounded = any(0 < abs(a - b) < 0.1 for a, b in product(old, new))
    if not old or is_rounded or (old & new and not len(old) == len(new) == 1):
        return False
    return lost > 0 or len(old) == len(new)


def _is_true(statement: Statement, point: Point) -> bool | None:
    try:
        gap, scale = statement.options[0].gap(point)
    except FAULTS:
        return None
    return bool(ORDER[statement.relation](0 if abs(gap) <= 1e-12 * scale else gap.real, 0))

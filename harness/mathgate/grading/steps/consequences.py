"""Whether an equation or inequality follows from those before it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Literal

from mathgate.grading.steps.arithmetic import ORDER
from mathgate.grading.steps.claims import CONDITION, Finding, invalid, unchecked, valid
from mathgate.grading.steps.doubts import differ_by
from mathgate.grading.steps.knowledge import Statement
from mathgate.grading.steps.points import FAULTS, Equation, Point, shown, shown_point, solutions
from mathgate.grading.steps.values import TRIGONOMETRIC, is_bare_logarithm, last_figure, literal, size, unknowns
from mathgate.maths.tree import Add, Call, Div, Mul, Number, Pow, Symbol, symbols, walk
from mathgate.maths.values.exact import Work

Link = Literal["rewritten", "follows", "next line", "combined", "beside", "none"]
"""How the words tie a statement to what came before."""
_RECALLED = 14


def consequence(claim: Statement, earlier: Sequence[Statement], link: Link, work: Work) -> Finding:
    """Refutes only what is said to follow and fails at a point where all that it could be drawn from holds."""
    if not earlier or link == "none":
        return CONDITION
    last = earlier[-1]
    if claim.relation != "=" or last.relation != "=":
        return _inequality(claim, last, link, work)
    points = _points([last], claim, work) if claim.names <= last.names else []
    if points and all(_holds(claim, point) for point in points):
        return valid(f"It follows from {last.text}.")
    known = _related(claim, earlier)
    for premises in _premises(claim, last, known):
        found = _points(premises, claim, work, 3)
        if found and all(_holds(claim, point) for point in found):
            return valid(f"It follows from {' and '.join(premise.text for premise in premises)}.")
        if any(_holds(claim, point) for point in found):
            return unchecked("It is one of the possibilities that the steps before leave.")
    if any(_holds(claim, point) for point in points):
        return unchecked(f"It is one of the possibilities that {last.text} leaves.")
    if link == "beside":
        return CONDITION
    if link != "combined" and points and _is_restatement(claim, last, link, known):
        premises = [last]
    elif link == "combined":
        premises = _sources(claim, known, work)
        points = _points(premises, claim, work) if premises else []
    else:
        return unchecked("It may rest on more than the equation before it.")
    if not points or _is_compatible(claim, premises, work):
        return unchecked("It may be one case of what came before.")
    if doubt := next(_doubts(claim, premises, points, work), None):
        return unchecked(doubt)
    return _refutation(claim, premises, points)


def _doubts(claim: Statement, premises: list[Statement], points: list[Point], work: Work) -> Iterator[str]:
    """Ways in which a claim that fails where its premises hold may still be what a careful writer meant."""
    new, equations = claim.options[0], [option for one in (claim, *premises) for option in one.options]
    nodes = [node for equation in equations for side in (equation.left, equation.right) for node in walk(side)]
    calls = [node for node in nodes if isinstance(node, Call)]
    if Symbol("%") in nodes or any(map(is_bare_logarithm, calls)):
        yield "A percentage or a logarithm in it can be read in two ways."
    if trigonometric := [call for call in calls if call.name in TRIGONOMETRIC]:
        has_bare_angle = any(not symbols(call) or call.name[0] == "a" for call in trigonometric)
        if has_bare_angle or len({(one.names, bool(one.calls)) for one in equations}) > 1:
            yield "Its angles may be in degrees, or only some of those that fit."
    for product_ in (node for node in nodes if isinstance(node, Mul) and len(claim.names) > 1):
        if new.left in product_.factors and sum(bool(unknowns(factor)) for factor in product_.factors) > 1:
            yield "It may pick one way to factor a whole number."
    is_rough = any(one.is_rough for one in (claim, *premises))
    has_decimals = any(places > 1 for equation in equations for places in equation.places)
    for point in points if is_rough or has_decimals else ():
        is_whole = is_rough and literal(new.right) and not new.places and new.holds(point) is not None
        if new.holds(point, 1e-2 if is_rough else 1e-3) or (is_whole and abs(new.gap(point)[0]) < 1):
            yield "It may be rounded."
    factors = frozenset().union(*(one.conversions for one in (claim, *premises)))
    figure = last_figure(new.right, work) if any(equation.places for equation in equations) else 0
    for point in points if isinstance(new.left, Symbol) else ():
        if new.holds(point) is False:
            found, said = (Fraction(value.real) for value in new.sides(point))
            if 2 * abs(found - said) < figure:
                yield "It may be rounded to a few significant figures."
            if differ_by(found, said, factors):
                yield "It may be in another unit."


def _is_restatement(claim: Statement, last: Statement, link: Link, known: list[Statement]) -> bool:
    """Whether the claim can only have been drawn from the last equation."""
    old, new = last.options[0], claim.options[0]
    if (
        isinstance(old.left, Symbol)
        and old.left == new.left
        and len(last.names) == 1
        and (literal(old.right) or (link != "rewritten" and size(new.right) >= size(old.right)))
    ):
        return False  # a new value for the name, or the other root
    if claim.names == last.names or claim.names == last.options[0].live_names():
        return link != "follows" or len(claim.names) == 1
    # A variable may vanish by cancelling, or because some value for it was used.
    dropped = last.names - claim.names
    is_elsewhere = any(one.names <= dropped for one in known)
    is_solved = isinstance(old.left, Symbol) or isinstance(new.left, Symbol) or old.calls
    return (
        link != "follows"
        and len(dropped) == 1
        and not is_elsewhere
        and not is_solved
        and size(old.left) > size(new.left)
    )


def _refutation(claim: Statement, premises: list[Statement], points: list[Point]) -> Finding:
    option = claim.options[0]
    for point in sorted(points, key=lambda point: any(value.imag for value in point.values())):
        if all(one.holds(point) is False for one in claim.options):
            left, right = map(shown, option.sides(point))
            source = " and ".join(premise.text for premise in premises)
            return invalid(
                f"{source} holds at {shown_point(point)}, where the left side here is {left} and the right is {right}."
            )
    return unchecked("It has no value where the equation before it holds.")


def _tolerance(option: Equation) -> float:
    """A decimal may be rounded in its last place."""
    if not option.places:
        return 1e-5
    if isinstance(option.left, Symbol) and isinstance(option.right, Number) and option.right.value:
        return 1e-3 + float(Fraction(10) ** -option.places[0] / option.right.value / 2)
    return 2e-3 if max(option.places) > 1 else 1e-5


def _holds(claim: Statement, point: Point) -> bool:
    return any(option.holds(point, _tolerance(option)) for option in claim.options)


def _points(premises: Sequence[Statement], claim: Statement, work: Work, tries: int = 5) -> list[Point]:
    choices = list(product(*(premise.options for premise in premises)))[:8]
    return [point for equations in choices for point in solutions(equations, claim.names, work, tries)]


def _related(claim: Statement, earlier: Sequence[Statement]) -> list[Statement]:
    """The equations that share a variable with the claim or the last one, latest first."""
    names = claim.names | earlier[-1].names
    related = [one for one in reversed(earlier) if one.relation == "=" and one.names & names]
    distinct = list({one.text: one for one in reversed(related)}.values())
    distinct.sort(key=related.index)
    return [one for index, one in enumerate(distinct) if index < _RECALLED or one.is_given]


def _premises(claim: Statement, last: Statement, known: list[Statement]) -> Iterator[list[Statement]]:
    others = [one for one in known if one is not last]
    yield from ([one] for one in others if claim.names <= one.names)
    for one in others:
        if claim.names <= one.names | last.names and one.names ^ last.names <= claim.names:
            yield [last, one]
    values = {name: one for one in reversed(others) if len(one.names) == 1 for name in one.names}
    if filled := [values[name] for name in sorted(last.names - claim.names) if name in values]:
        yield [last, *filled]


def _sources(claim: Statement, known: list[Statement], work: Work) -> list[Statement]:
    """As many of the known equations as can hold together, latest first, if they speak of all the claim's variables."""
    chosen: list[Statement] = []
    for one in known:
        if len(one.options) > 1:
            return []
        equations = [premise.options[0] for premise in (*chosen, one)]
        if not next(solutions(equations, frozenset(), work, 4), None):
            return []
        chosen.append(one)
    if len(chosen) > 3:  # Newton's method can miss a branch of a large system
        chosen = [one for one in chosen if _is_linear(one.options[0]) and _is_linear(claim.options[0])]
    names = frozenset().union(*(one.names for one in chosen))
    # A value that a variable was given before may be that of another case.
    has_old_value = any(len(one.names) == 1 and one.names <= claim.names and not one.is_given for one in chosen)
    return chosen if len(chosen) > 1 and claim.names <= names and not has_old_value else []


def _is_linear(equation: Equation) -> bool:
    return not any(
        isinstance(node, Pow | Call) and unknowns(node) for node in walk(Add((equation.left, equation.right)))
    )


def _is_compatible(claim: Statement, premises: list[Statement], work: Work) -> bool:
    """Whether the claim picks out some solutions of the premises, which Newton's method may not have come upon."""
    if len(premises) > 1:
        return bool(_points([*premises, claim], claim, work, 4))
    rounded = 2e-3 if any(option.places and max(option.places) > 1 for option in claim.options) else 1e-5
    return any(
        option.holds(point, rounded)
        for point in _points([claim], premises[0], work, 7)
        for option in premises[0].options
    )


def _inequality(claim: Statement, last: Statement, link: Link, work: Work) -> Finding:
    if link == "combined" or not {claim.relation, last.relation} <= ORDER.keys() or claim.names != last.names:
        return unchecked("It may rest on more than the statement before it.")
    if (
        len(claim.names) > 1
        or len(claim.options) + len(last.options) > 2
        or last.options[0].calls | claim.options[0].calls
    ):
        return unchecked("Only inequalities in one variable are followed.")
    sides = Add((last.options[0].left, last.options[0].right))
    if any(isinstance(node, Div) and unknowns(node.denominator) for node in walk(sides)):
        return unchecked("It depends on the sign of a denominator.")
    (name,) = claim.names
    old, new = ({round(point[name].real, 6) for point in _points([one], one, work, 7)} for one in (last, claim))
    trials = sorted({int(edge) + move for edge in old | new for move in range(-2, 3)}, key=lambda n: (n <= 0, abs(n)))
    truths = {n: (_is_true(last, {name: n}), _is_true(claim, {name: n})) for n in trials}
    if old and old == new and all(before == now for before, now in truths.values()):
        return valid(f"It holds where {last.text} does.")
    lost = [n for n, pair in truths.items() if pair == (True, False)]
    # The variable may be known to be positive, and one stretch of the solutions may be taken at a time.
    if (
        lost
        and (link in ("rewritten", "next line") or (link == "follows" and claim.relation == last.relation))
        and not isinstance(last.options[0].left, Symbol)  # after one bound comes the other
        and old
        and (not old & new or len(old) == 1 == len(new))
        and (lost[0] > 0 or len(old) == len(new))
        and not any(0 < abs(a - b) < 0.1 for a in old for b in new)
    ):
        return invalid(f"{last.text} holds at {name} = {lost[0]}, and this does not.")
    return unchecked("It may be weaker than the inequality before it, or one part of its solution.")


def _is_true(statement: Statement, point: Point) -> bool | None:
    try:
        gap, scale = statement.options[0].gap(point)
    except FAULTS:
        return None
    return bool(ORDER[statement.relation](0 if abs(gap) <= 1e-12 * scale else gap.real, 0))

"""Whether an equation or inequality follows from those before it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from mathgate.grading.steps.claims import CONDITION, Finding, invalid, unchecked, valid
from mathgate.grading.steps.doubts import differ_by
from mathgate.grading.steps.inequalities import inequality_follows
from mathgate.grading.steps.knowledge import Link, Statement, points_of
from mathgate.grading.steps.points import Equation, Point, shown, shown_point, solutions
from mathgate.grading.steps.values import TRIGONOMETRIC, is_bare_logarithm, last_figure, literal, size, unknowns
from mathgate.maths.tree import Add, Call, Mul, Node, Number, Pow, Symbol, symbols, walk
from mathgate.maths.values.exact import Work

_RECALLED = 14


def consequence(claim: Statement, earlier: Sequence[Statement], link: Link, work: Work) -> Finding:
    """Refutes only what is said to follow and fails at a point where all that it could be drawn from holds."""
    if not earlier or link == "none":
        return _unprompted(claim, earlier, work)
    last = earlier[-1]
    if claim.relation != "=" or last.relation != "=":
        return inequality_follows(claim, last, link, work)
    points = points_of([last], claim, work) if claim.names <= last.names else []
    known = _related(claim, earlier)
    finding = _support(claim, last, points, known, work)
    if finding and finding.status == "valid":
        return finding
    return _lost_root(claim, last, points, link) or finding or _unsupported(claim, last, points, link, known, work)


def _lost_root(claim: Statement, last: Statement, points: list[Point], link: Link) -> Finding | None:
    if not points or not _must_keep_solutions(claim, last, link):
        return None
    doubt = _doubt_of_notation(claim, [last]) or _doubt_of_rounding(claim, [last], points)
    return unchecked(doubt) if doubt else _refutation(claim, [last], points)


def _must_keep_solutions(claim: Statement, last: Statement, link: Link) -> bool:
    """A polynomial that is factored or expanded keeps every root, so to keep one of them is no excuse."""
    old, new = last.options[0], claim.options[0]
    is_alike = claim.names == last.names and len(claim.options) == len(last.options) == 1
    return link == "rewritten" and is_alike and old.degree == new.degree > 1 and not isinstance(new.left, Symbol)


def _unprompted(claim: Statement, earlier: Sequence[Statement], work: Work) -> Finding:
    """With no word to tie it to what came before, it is new unless it does follow. A mere repetition shows nothing."""
    alike = [one for one in reversed(earlier) if one.relation == claim.relation == "=" and one.names == claim.names]
    for one in alike[:2]:
        if one.text == claim.text:
            break
        if (points := points_of([one], claim, work, 3)) and all(_holds(claim, point) for point in points):
            return valid(f"It follows from {one.text}.", one)
    return CONDITION


def _support(
    claim: Statement, last: Statement, points: list[Point], known: list[Statement], work: Work
) -> Finding | None:
    """Whether it holds at all or some of the solutions of what came before."""
    holds = [_holds(claim, point) for point in points]
    if holds and all(holds):
        return valid(f"It follows from {last.text}.", last)
    for premises in _premises(claim, last, known):
        found = [_holds(claim, point) for point in points_of(premises, claim, work, 3)]
        if any(found):
            source = " and ".join(premise.text for premise in premises)
            return valid(f"It follows from {source}.", *premises) if all(found) else _possibility(claim, premises)
    return _possibility(claim, [last]) if any(holds) else None


def _possibility(claim: Statement, premises: list[Statement]) -> Finding:
    source, option = " and ".join(premise.text for premise in premises), claim.options[0]
    if claim.relation == "=" and isinstance(option.left, Symbol) and not unknowns(option.right):
        return valid(f"It is one of the solutions of {source}.", *premises)
    return unchecked(f"It is one of the possibilities that {source} leaves.")


def _unsupported(
    claim: Statement, last: Statement, points: list[Point], link: Link, known: list[Statement], work: Work
) -> Finding:
    if link == "combined":
        premises = _sources(claim, known, work)
        return _tested(claim, premises, points_of(premises, claim, work) if premises else [], work)
    if link == "beside":
        return CONDITION
    if points and _is_restatement(claim, last, link, known):
        return _tested(claim, [last], points, work)
    return unchecked("It may rest on more than the equation before it.")


def _tested(claim: Statement, premises: list[Statement], points: list[Point], work: Work) -> Finding:
    if not points or _is_compatible(claim, premises, work):
        return unchecked("It may be one case of what came before.")
    doubt = _doubt_of_notation(claim, premises) or _doubt_of_rounding(claim, premises, points)
    doubt = doubt or _doubt_of_measure(claim, premises, points, work)
    return unchecked(doubt) if doubt else _refutation(claim, premises, points)


def _equations(claim: Statement, premises: list[Statement]) -> list[Equation]:
    return [option for one in (claim, *premises) for option in one.options]


def _doubt_of_notation(claim: Statement, premises: list[Statement]) -> str | None:
    """A claim that fails where its premises hold may still be what a careful writer meant."""
    equations = _equations(claim, premises)
    nodes = [node for equation in equations for node in equation.nodes]
    if Symbol("%") in nodes or any(map(is_bare_logarithm, nodes)):
        return "A percentage or a logarithm in it can be read in two ways."
    if _has_loose_angles(nodes, equations):
        return "Its angles may be in degrees, or only some of those that fit."
    if len(claim.names) > 1 and any(_is_one_factor(claim.options[0].left, node) for node in nodes):
        return "It may pick one way to factor a whole number."
    return None


def _has_loose_angles(nodes: list[Node], equations: list[Equation]) -> bool:
    calls = [node for node in nodes if isinstance(node, Call) and node.name in TRIGONOMETRIC]
    if any(not symbols(call) or call.name.startswith("a") for call in calls):
        return True
    return bool(calls) and len({(one.names, bool(one.calls)) for one in equations}) > 1


def _is_one_factor(side: Node, node: Node) -> bool:
    return isinstance(node, Mul) and side in node.factors and sum(map(bool, map(unknowns, node.factors))) > 1


def _doubt_of_rounding(claim: Statement, premises: list[Statement], points: list[Point]) -> str | None:
    new, is_rough = claim.options[0], any(one.is_rough for one in (claim, *premises))
    if is_rough:
        is_near = any(new.holds(point, 1e-2) or _is_nearest_whole(new, point) for point in points)
    else:
        has_decimals = any(max(equation.places, default=0) > 1 for equation in _equations(claim, premises))
        is_near = has_decimals and any(new.holds(point, 1e-3) for point in points)
    return "It may be rounded." if is_near else None


def _is_nearest_whole(new: Equation, point: Point) -> bool:
    return bool(literal(new.right)) and not new.places and new.holds(point) is not None and abs(new.gap(point)[0]) < 1


def _doubt_of_measure(claim: Statement, premises: list[Statement], points: list[Point], work: Work) -> str | None:
    new = claim.options[0]
    factors = frozenset().union(*(one.conversions for one in (claim, *premises)))
    figure = last_figure(new.right, work) if any(one.places for one in _equations(claim, premises)) else 0
    for point in points if isinstance(new.left, Symbol) else ():
        if new.holds(point) is False:
            found, said = map(_real_part, new.sides(point))
            if 2 * abs(found - said) < figure:
                return "It may be rounded to a few significant figures."
            if differ_by(found, said, factors):
                return "It may be in another unit."
    return None


def _real_part(value: complex) -> Fraction:
    return Fraction(value.real)


def _is_restatement(claim: Statement, last: Statement, link: Link, known: list[Statement]) -> bool:
    """Whether the claim can only have been drawn from the last equation."""
    old, new = last.options[0], claim.options[0]
    if len(last.names) == 1 and _is_another_value(old, new, link):
        return False
    if link == "next line" and len(claim.names) > 1 and _stand_side_by_side(old, new):
        return False
    if claim.names in (last.names, old.live_names()):
        return link != "follows" or len(claim.names) == 1
    return link != "follows" and _only_cancels(old, new, last.names - claim.names, known)


def _stand_side_by_side(old: Equation, new: Equation) -> bool:
    """Two lines of a system, which give values to polynomials of different degrees."""
    return bool(literal(old.right) and literal(new.right)) and old.right != new.right and 0 < old.degree < new.degree


def _is_another_value(old: Equation, new: Equation, link: Link) -> bool:
    """A new value for the name, or the other root."""
    if not isinstance(old.left, Symbol) or old.left != new.left:
        return False
    return bool(literal(old.right)) or (link != "rewritten" and size(new.right) >= size(old.right))


def _only_cancels(old: Equation, new: Equation, dropped: frozenset[str], known: list[Statement]) -> bool:
    """A variable may vanish by cancelling, or because some value for it was used."""
    is_solved = any(isinstance(side, Symbol) for side in (old.left, old.right, new.left)) or old.calls
    if len(dropped) != 1 or is_solved or any(one.names <= dropped for one in known):
        return False
    return size(old.left) > size(new.left)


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
    if filled := _values_of(last.names - claim.names, others):
        yield [last, *filled]


def _values_of(names: frozenset[str], known: list[Statement]) -> list[Statement]:
    """The latest statement about each name alone."""
    values = {min(one.names): one for one in reversed(known) if len(one.names) == 1}
    return [values[name] for name in sorted(names) if name in values]


def _sources(claim: Statement, known: list[Statement], work: Work) -> list[Statement]:
    """The known equations, if they can hold together and speak of all the claim's variables."""
    chosen = known if _hold_together(known, work) else []
    if len(chosen) > 3:  # Newton's method can miss a branch of a large system
        chosen = [one for one in chosen if _is_linear(one.options[0]) and _is_linear(claim.options[0])]
    names = frozenset().union(*(one.names for one in chosen))
    return chosen if len(chosen) > 1 and claim.names <= names and not _has_old_value(claim, chosen) else []


def _hold_together(known: list[Statement], work: Work) -> bool:
    equations: list[Equation] = []
    for one in known:
        equations.append(one.options[0])
        if len(one.options) > 1 or not next(solutions(equations, frozenset(), work, 4), None):
            return False
    return True


def _has_old_value(claim: Statement, known: list[Statement]) -> bool:
    """A value that a variable was given before may be that of another case."""
    return any(len(one.names) == 1 and one.names <= claim.names and not one.is_given for one in known)


def _is_linear(equation: Equation) -> bool:
    return not any(
        isinstance(node, Pow | Call) and unknowns(node) for node in walk(Add((equation.left, equation.right)))
    )


def _is_compatible(claim: Statement, premises: list[Statement], work: Work) -> bool:
    """Whether the claim picks out some solutions of the premises, which Newton's method may not have come upon."""
    if len(premises) > 1:
        return bool(points_of([*premises, claim], claim, work, 4))
    rounded = 2e-3 if any(option.places and max(option.places) > 1 for option in claim.options) else 1e-5
    return any(
        option.holds(point, rounded)
        for point in points_of([claim], premises[0], work, 7)
        for option in premises[0].options
    )

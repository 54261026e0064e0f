"""The points at which a range must be cut: zeros of what makes the function singular, and narrow peaks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from flint import arb, ctx

from mathgate.maths.calculus.features import features
from mathgate.maths.calculus.peaks import peaks
from mathgate.maths.calculus.task import Point, Task, fixed
from mathgate.maths.calculus.zeros import Span, zeros
from mathgate.maths.precision import Unevaluable, precision
from mathgate.maths.tree import Node, Symbol

_MOST_CUTS = 3000


@dataclass
class Cut:
    place: Point
    singular: bool


def cuts(
    task: Task, body: Node, variable: str, lower: Point, upper: Point | None, ignore: Sequence[Node] = ()
) -> list[Cut]:
    """The finite ends and the points between them, in order. `upper` is None for infinity."""
    span = Span(task, variable, lower().mid(), None if upper is None else upper().mid())
    first, last = Cut(lower, False), Cut(upper or lower, False)
    inside: list[Cut] = []
    for places, near, singular in _found(span, body, ignore):
        inside += [Cut(place, singular) for place in places]
        first.singular |= singular and near[0]
        last.singular |= singular and near[1]
    if len(inside) > _MOST_CUTS:
        raise Unevaluable("the function has too many singular points")
    ordered = _in_order(first, inside, None if upper is None else last)
    _mark_neighbours(ordered, is_endless=upper is None)
    _mark_neighbours(ordered[::-1], is_endless=False)
    return ordered


def _found(span: Span, body: Node, ignore: Sequence[Node]) -> Iterator[tuple[list[Point], tuple[bool, bool], bool]]:
    """For each feature: its places, whether it is at or near each end, and whether it is singular."""
    found = features(body, span.variable)
    for node in dict.fromkeys((*found.singular, *found.kinks)):
        if node not in ignore:
            yield *(_origin(span) if node == Symbol(span.variable) else zeros(span, node)), node in found.singular
    for peak in found.peaks:
        # An inner integral is done too often to be searched, unless its form allows a turning point.
        is_sought = peak.core not in ignore and (span.is_thorough or peak.turnings)
        if is_sought and (span.end is not None or not growing_waves(span.task, peak.core, span.variable)):
            tops, steep = peaks(span, peak)
            yield list(map(fixed, tops)), steep, True


def _origin(span: Span) -> tuple[list[Point], tuple[bool, bool]]:
    start, end = span.start, span.end
    reach = 1 if end is None else (end - start) / 64
    places = [fixed(0)] if start < 0 and (end is None or end > 0) else []
    return places, (bool(abs(start) < reach), end is not None and bool(abs(end) < reach))


def _in_order(first: Cut, inside: list[Cut], last: Cut | None) -> list[Cut]:
    ordered = [first]
    for cut in sorted(inside, key=lambda cut: cut.place().mid()):
        if _same(cut, ordered[-1]) or cut.place().mid() < first.place().mid():
            ordered[-1].singular |= cut.singular
        elif last and (_same(cut, last) or cut.place().mid() > last.place().mid()):
            last.singular |= cut.singular
        else:
            ordered.append(cut)
    return [*ordered, last] if last else ordered


def _mark_neighbours(ordered: list[Cut], is_endless: bool) -> None:
    """Seen from a long piece, a cut just beside a peak or a singular point is that point."""
    places = [cut.place().mid() for cut in ordered]
    if is_endless:
        places.append(places[-1] + abs(places[-1]).max(1))
    for index in range(1, len(places) - 1):
        is_beside = 16 * abs(places[index] - places[index - 1]) < abs(places[index + 1] - places[index])
        ordered[index].singular |= ordered[index - 1].singular and bool(is_beside)


def growing_waves(task: Task, node: Node, variable: str) -> bool:
    """Whether the expression keeps oscillating towards infinity."""
    with precision(192):
        phases = [task.function(phase, variable).call for phase in features(node, variable).phases]
        return any(abs(phase(arb(2**60)) - phase(arb(2**30))) > 1 for phase in phases)


def _same(one: Cut, other: Cut) -> bool:
    a, b = one.place(), other.place()
    return not abs(a - b) > abs(a) * arb((1, 12 - ctx.prec))

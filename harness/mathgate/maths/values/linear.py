"""Linear independence of vectors of balls."""

from collections.abc import Callable, Iterable, Sequence

from flint import arb

from mathgate.maths.precision import Ball, Unevaluable, log2_size, widened

Vector = Sequence[Ball]

# An entry that holds zero is taken for zero only if it is this many bits smaller than the vector that it came from.
_SURE_BITS = 24
_NUDGE_BITS = 90


def rank(vectors: Iterable[Vector]) -> int:
    """By elimination. A pivot that excludes zero is a proof. Raises Unevaluable if the balls are too wide to tell."""
    pivots: list[tuple[int, Vector]] = []
    for vector in vectors:
        size = max((log2_size(entry) for entry in vector if not entry.contains(0)), default=0)
        for place, earlier in pivots:
            factor = vector[place] / earlier[place]
            vector = [entry - factor * other for entry, other in zip(vector, earlier, strict=True)]
        places = [place for place, entry in enumerate(vector) if entry.is_finite() and not entry.contains(0)]
        if places:
            pivots.append((max(places, key=lambda place: log2_size(vector[place])), vector))
        elif any(log2_size(entry.rad()) > size - _SURE_BITS for entry in vector):
            raise Unevaluable("too many digits cancel to tell whether they are independent")
    return len(pivots)


def difference(one: Vector, other: Vector) -> Vector:
    return [a - b for a, b in zip(one, other, strict=True)]


def freedom(function: Callable[[tuple[Ball, ...]], Vector], values: tuple[Ball, ...]) -> int:
    """In how many independent directions its result moves as its arguments do: the rank of its Jacobian."""
    start, nudge, changes = function(values), arb((1, -_NUDGE_BITS)), []
    for index in range(len(values)):
        change = difference(function(tuple(value + nudge * (index == k) for k, value in enumerate(values))), start)
        if not all(entry.is_finite() for entry in change):
            raise Unevaluable("its constants cannot be varied")
        # The change is linear in the nudge, but for a part that is as much smaller again.
        curvature = max(abs(entry).upper() for entry in change) * nudge * 2**16
        changes.append([widened(entry, curvature) for entry in change])
    return rank(changes)

"""Finds the narrow peaks and steep steps that quadrature might pass over.

A factor is monotone between the zeros of its derivative, so samples taken around those zeros show every peak.
"""

from flint import arb, ctx

from mathgate.maths.calculus.features import Peak
from mathgate.maths.calculus.task import Function
from mathgate.maths.calculus.zeros import Span, real_part, suspect_cells
from mathgate.maths.precision import Ball
from mathgate.maths.tree import Node

# A peak is narrow if the function falls by e to this power within one step of the search.
NARROW = 6

Sample = tuple[Ball, Ball]


def peaks(span: Span, peak: Peak) -> tuple[list[Ball], tuple[bool, bool]]:
    """The peaks inside the range, and whether each end has a steep slope. On a long range, any peak far out counts."""
    scores = [span.function(score) for score in peak.scores]
    if span.end is not None and _is_level(scores[0], span.start.union(span.end)):
        return [], (False, False)
    places = _places(span, peak, scores[0])
    found = [top for score in scores for top in _tops(span, score, places)]
    if span.end is None:
        return found, (False, False)
    step = (span.end - span.start) / 16
    return found, (_is_steep(scores[0], span.start, step), _is_steep(scores[0], span.end, -step))


def _is_level(score: Function, cell: Ball) -> bool:
    return bool(score.call(cell).rad() < NARROW / 2)


def _is_steep(score: Function, end: Ball, step: Ball) -> bool:
    return not abs(score.call(end) - score.call((end + step).mid())) < NARROW


def _places(span: Span, peak: Peak, score: Function) -> list[Ball]:
    if span.is_long:
        places = span.grid(peak.core, 1)
    else:
        places = [(span.start + (span.end - span.start) * k / 16).mid() for k in range(17)]
    places.append((span.start + (places[1] - span.start) / 4096).mid())
    if span.end is not None:
        places.append((span.end - (span.end - places[-3]) / 4096).mid())
    for turning in peak.turnings:
        places += _around_zeros(span, turning, score)
    return sorted(dict.fromkeys(places))


def _around_zeros(span: Span, turning: Node, score: Function) -> list[Ball]:
    g = span.function(turning)
    cells = suspect_cells(
        span, turning, span.cells(turning), lambda cell: abs(g.call(cell)) > 0 or _is_wide_and_level(span, score, cell)
    )
    return [edge for cell in cells for edge in cell]


def _is_wide_and_level(span: Span, score: Function, cell: Ball) -> bool:
    """The top of a narrow peak is level too, but only over a small cell."""
    length = abs(cell.mid() - span.start).max(1) if span.is_long else span.end - span.start
    return bool(cell.rad() > length / 64) and _is_level(score, cell)


def _tops(span: Span, score: Function, places: list[Ball]) -> list[Ball]:
    samples = [(x, value) for x in places if (value := real_part(score.call(x))).is_finite()]
    found = []
    for k, (left, middle, right) in enumerate(zip(samples, samples[1:], samples[2:], strict=False)):
        # Two samples may straddle a peak evenly, but levelling off is no peak.
        falls = any(middle[1] > later[1] for later in samples[k + 2 : k + 4])
        if middle[1] > left[1] and not middle[1] < right[1] and falls:
            top, height = _climb(score, left, middle, right)
            if height is not None and (top - span.start > 16 or height - _foot(span, score, top, left, right) > NARROW):
                found.append(top)
    return found


def _foot(span: Span, score: Function, top: Ball, *neighbours: Sample) -> Ball:
    """The lowest value within one step of a peak. An inner integral is cut only at peaks that are narrower still."""
    length = abs(top - span.start).max(1) * 8 if span.is_long else span.end - span.start
    step = length / (16 if span.is_thorough else 128)
    values = [real_part(score.call((top + step * sign).mid())) for sign in (-1, 1)]
    values += [value for x, value in neighbours if abs(x - top) < 2 * step]
    return min((value.mid() for value in values if value.is_finite()), default=arb.neg_inf())


def _climb(score: Function, *samples: Sample) -> tuple[Ball, Ball | None]:
    left, middle, right = samples
    for _ in range(ctx.prec):
        if middle[1] - left[1].min(right[1]) < 0.01:
            return middle
        wider = left if middle[0] - left[0] > right[0] - middle[0] else right
        x = (middle[0] + (wider[0] - middle[0]) * 0.375).mid()
        trial = x, real_part(score.call(x))
        if trial[1] > middle[1]:
            left, middle, right = (left, trial, middle) if wider is left else (middle, trial, right)
        else:
            left, right = (trial, right) if wider is left else (left, trial)
    # It rises without end: a pole, which is found exactly as a zero of the denominator.
    return middle[0], None

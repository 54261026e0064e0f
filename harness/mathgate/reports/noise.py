"""How much a score moves from run to run when nothing has changed, and the runs at which it moved by more.

Everything here counts cases. A problem's track is the number of its cases that were right, in each run in turn.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist, fmean, median_low, variance
from typing import NamedTuple

from mathgate.reports.statistics import t_tail

Track = Sequence[float]
_FALSE_MOVES = 0.01
_JUMP = 4  # standard deviations
_MOST_NOISE = 0.1  # of the cases: no server's noise moves a score so far
# A spread from two or three runs would give tails so heavy that no drop could reach them.
_FREEDOM_LENT = 3


@dataclass(frozen=True)
class Noise:
    variance: float
    """Of a run's total."""
    assumed: float
    """What it would be if the problems varied independently."""
    freedom: float | None = None
    """Set where the variance had to be taken from the runs' totals, and is therefore itself unsure."""

    @property
    def is_widened(self) -> bool:
        return self.freedom is not None

    def chance_of(self, drop: float, runs_before: int, runs_after: int = 1) -> float:
        """One-sided: that the mean of some runs falls so far below that of others."""
        size = drop / math.sqrt(self.variance * (1 / runs_before + 1 / runs_after))
        return NormalDist().cdf(-size) if self.freedom is None else t_tail(size, self.freedom + _FREEDOM_LENT)


@dataclass(frozen=True)
class Level:
    """Runs in a row between which the score did not move."""

    runs: range
    mean: float


def totals_of(tracks: Sequence[Track]) -> list[float]:
    return [sum(run) for run in zip(*tracks, strict=True)]


def noise_of(tracks: Sequence[Track], least: float = 0) -> Noise:
    """Of two or more like runs, oldest first. A server can shift a whole run, which only their totals show."""
    totals = totals_of(tracks)
    scatter = sum(sum(right**2 for right in track) - sum(track) ** 2 / len(track) for track in tracks)
    assumed = scatter / (len(totals) - 1) + least
    if totals == sorted(totals, reverse=True):  # a score that has only ever fallen is sliding, and is not noisy
        return Noise(assumed, assumed)
    return _checked(assumed, variance(totals), len(totals) - 1)


def _checked(assumed: float, observed: float, freedom: float) -> Noise:
    """Chance alone puts the observed variance above the assumed one, but only once in 20 times by this much."""
    spread = math.sqrt(2 / (9 * freedom))
    most = (1 - spread**2 + NormalDist().inv_cdf(0.95) * spread) ** 3  # chi-squared, after Wilson and Hilferty
    return Noise(observed, assumed, freedom) if observed > assumed * most else Noise(assumed, assumed)


def noise_between_neighbours(tracks: Sequence[Track], cases: int) -> Noise:
    """Of two or more runs that may differ. It is taken from each to the next, so that no jump or slide counts."""
    steps = _without_jumps([_step(*pair) for pair in pairwise(zip(*tracks, strict=True))], cases)
    # One case more, since runs that have agreed so far are not certain to.
    assumed = fmean(step.flips for step in steps) / 2 + 1
    observed = variance(step.change for step in steps) / 2 if steps[1:] else 0
    return Noise(observed, assumed, (len(steps) - 1) * 2 / 3) if observed > assumed else Noise(assumed, assumed)


class _Step(NamedTuple):
    change: float
    flips: float
    """The sum of the squares of the problems' changes."""


def _step(before: Sequence[float], after: Sequence[float]) -> _Step:
    changes = [new - old for old, new in zip(before, after, strict=True) if new != old]
    return _Step(sum(changes), sum(change**2 for change in changes))


def _without_jumps(steps: list[_Step], cases: int) -> list[_Step]:
    by_flips = math.sqrt(median_low(step.flips for step in steps) + 2)
    by_totals = 1.5 * median_low(abs(step.change) for step in steps)
    most = max(_JUMP * by_flips, min(_JUMP * by_totals, _MOST_NOISE * cases))
    quiet = [step for step in steps if abs(step.change) <= most]
    return quiet or [_Step(0, 0)]


def levels_of(totals: Sequence[float], noise: Noise) -> list[Level]:
    """Splits the runs where the score moved most surely, and then each part in the same way."""
    levels: list[Level] = []
    for runs in _parts(totals, range(len(totals)), noise):
        level = Level(runs, fmean(totals[runs.start : runs.stop]))
        # An early split may have fallen beside the move that it was made for.
        if levels and not are_apart(levels[-1], level, noise):
            start = levels.pop().runs.start
            level = Level(range(start, runs.stop), fmean(totals[start : runs.stop]))
        levels.append(level)
    return levels


def are_apart(one: Level, other: Level, noise: Noise) -> bool:
    return 2 * noise.chance_of(abs(one.mean - other.mean), len(one.runs), len(other.runs)) < _FALSE_MOVES


def _parts(totals: Sequence[float], runs: range, noise: Noise) -> Iterator[range]:
    def split_at(place: int) -> tuple[float, float, int]:
        before, after = totals[runs.start : place], totals[place : runs.stop]
        gap = abs(fmean(before) - fmean(after))
        return gap**2 * len(before) * len(after), gap, place

    if len(runs) > 1:
        _, gap, place = max(map(split_at, runs[1:]))
        if 2 * noise.chance_of(gap, place - runs.start, runs.stop - place) * (len(runs) - 1) < _FALSE_MOVES:
            yield from _parts(totals, range(runs.start, place), noise)
            yield from _parts(totals, range(place, runs.stop), noise)
            return
    yield runs


def best_runs(levels: Sequence[Level], noise: Noise) -> list[int]:
    """Those at the highest level that the score has held, or at one that cannot be told from it."""
    best = max(levels, key=lambda level: level.mean)
    return [run for level in levels if not are_apart(level, best, noise) for run in level.runs]

"""How each system's score on each suite went over time, and which problems moved it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from statistics import fmean, variance

from mathgate.kinds.measures import UNGRADED
from mathgate.reports.earlier import EarlierRun, Folder, runs_of, tracks_of
from mathgate.reports.noise import (
    Level,
    Noise,
    Track,
    best_runs,
    levels_of,
    noise_between_neighbours,
    noise_of,
    totals_of,
)

FATES = ("broke for good", "fixed for good", "flips between runs", "changed, but too early to tell")
BROKE, FIXED, FLIPS, TOO_NEW = FATES
_BAND = 1.96  # standard deviations, which hold 19 runs in 20
_FAILURES = 1 / 200  # half of the one in a hundred that is promised, since the noise is itself an estimate
_LUCK = 0.001
_OVER_LUCK = 4


@dataclass(frozen=True, eq=False)
class Point:
    run: EarlierRun
    aside: str | None
    """Why it is shown but not analysed."""

    @property
    def score(self) -> float:
        counts = self.run.result["counts"]
        return float(counts[self.run.suite.kind.outcomes[0]] / sum(counts.values()))

    @property
    def when(self) -> str:
        return self.run.report.started[:16].replace("T", " ")

    @property
    def gates(self) -> str:
        statuses = {gate["status"] for gate in self.run.gates if not gate.get("lacks_baseline")}
        return next((status for status in ("missed", "undecided", "met") if status in statuses), "")


@dataclass(frozen=True)
class Stretch:
    """Runs between which the score did not move, with the band in which 19 of 20 such runs fall."""

    points: Sequence[Point]
    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Mover:
    """A problem that was not the same in every run."""

    name: str
    states: Sequence[bool | None]
    """In each run, whether at least half of its cases were right; None where none was graded."""
    fate: str
    since: Point


@dataclass
class Series:
    suite: str
    system: str
    headline: str
    points: list[Point]
    stretches: list[Stretch] = field(default_factory=list)
    deviation: float | None = None
    """The standard deviation of the score from run to run."""
    threshold: float | None = None
    """A sound run, at the best level that the score has held, falls below it less than once in a hundred."""
    has_fallen: bool = False
    """Whether the latest runs are below that level."""
    movers: list[Mover] = field(default_factory=list)

    @property
    def analysed(self) -> list[Point]:
        return [point for point in self.points if not point.aside]

    def with_fate(self, fate: str) -> list[Mover]:
        return [mover for mover in self.movers if mover.fate == fate]


def history_of(folder: Folder) -> list[Series]:
    runs: dict[tuple[str, str], list[EarlierRun]] = {}
    for report in folder.reports:
        for run in (run for suite in report.suites for run in runs_of(report, suite.name)):
            runs.setdefault((run.suite.name, run.system), []).append(run)
    return [_series(runs[key]) for key in sorted(runs)]


def _series(runs: list[EarlierRun]) -> Series:
    """Those runs are analysed that are like the latest sound one, of the whole suite if there is any."""
    latest = max(
        reversed(runs), key=lambda run: (not run.fault, len(run.cases) * len(run.suite.systems) == run.suite.size)
    )
    series = Series(latest.suite.name, latest.system, latest.suite.kind.headline, [_point(run, latest) for run in runs])
    if len(points := series.analysed) > 1:
        _find_levels(series, list(tracks_of([point.run for point in points], latest.cases).values()), len(latest.cases))
        series.movers = list(_without_luck(list(_movers(points)), series))
    return series


def _point(run: EarlierRun, latest: EarlierRun) -> Point:
    if unlike := run.differences_from(latest.suite, latest.system):
        return Point(run, f"differs in its {', '.join(unlike)}")
    return Point(run, run.fault or (None if run.cases == latest.cases else f"has {len(run.cases):,} cases"))


def _find_levels(series: Series, tracks: Sequence[Track], cases: int) -> None:
    totals, noise = totals_of(tracks), noise_between_neighbours(tracks, cases)
    levels = levels_of(totals, noise)
    best = best_runs(levels, noise)
    series.deviation = math.sqrt(noise.variance) / cases
    series.stretches = [_stretch(series.analysed, level, cases, _BAND * series.deviation) for level in levels]
    series.has_fallen = best[-1] < len(totals) - 1
    series.threshold = threshold_for(tracks, best, noise, cases)


def _stretch(points: Sequence[Point], level: Level, cases: int, half: float) -> Stretch:
    mean = level.mean / cases
    return Stretch(points[level.runs.start : level.runs.stop], mean, max(0, mean - half), min(1, mean + half))


def threshold_for(tracks: Sequence[Track], runs: Sequence[int], noise: Noise, cases: int) -> float:
    """To a tenth of a point. It takes the widest estimate of the noise, so as not to flake."""
    own = [[track[run] for run in runs] for track in tracks]
    totals, noises = totals_of(own), [noise]
    if len(runs) > 1:
        among = noise_of(own, least=1)
        noises += [among, Noise(max(1, variance(totals)), among.assumed, len(runs) - 1)]
    drop = 0.0
    while max(one.chance_of(drop, len(runs)) for one in noises) > _FAILURES:
        drop += max(0.5, drop / 20)
    return max(0, math.floor((fmean(totals) - drop) / cases * 1000)) / 1000


def _movers(points: Sequence[Point]) -> Iterator[Mover]:
    for name, states in _states(points).items():
        known = [place for place, state in enumerate(states) if state is not None]
        if True in states and False in states:
            fate, lasting = _fate([bool(states[place]) for place in known])
            yield Mover(name, states, fate, points[known[-lasting]])


def _states(points: Sequence[Point]) -> dict[str, list[bool | None]]:
    states: defaultdict[str, list[bool | None]] = defaultdict(lambda: [None] * len(points))
    for place, point in enumerate(points):
        success = point.run.suite.kind.outcomes[0]
        leads: defaultdict[str, int] = defaultdict(int)
        for problem, _, outcome in point.run.verdicts():
            if outcome not in UNGRADED:
                leads[problem] += 1 if outcome == success else -1
        for problem, lead in leads.items():
            states[problem][place] = lead >= 0
    return states


def _without_luck(movers: Sequence[Mover], series: Series) -> Iterator[Mover]:
    """Of many problems that flip, a few look in a short history as if they had changed for good."""
    runs = len(series.analysed)
    by_luck = sum(mover.fate == FLIPS for mover in movers) * 0.5**runs  # with any one pattern of runs
    together = Counter((mover.fate, mover.since) for mover in movers)
    for mover in movers:
        is_doubtful = mover.fate in (BROKE, FIXED) and together[mover.fate, mover.since] <= _OVER_LUCK * by_luck
        yield replace(mover, fate=TOO_NEW) if is_doubtful else mover


def _fate(states: Sequence[bool]) -> tuple[str, int]:
    """With the number of runs for which it has been as it is now."""
    lasting = len(list(takewhile(lambda state: state == states[-1], reversed(states))))
    has_changed_once = sum(old != new for old, new in pairwise(states)) == 1
    # One that used to flip has changed for good only once its run of luck would be too long.
    luck = fmean(state == states[-1] for state in states[:-lasting]) ** lasting
    if lasting == 1:
        return (TOO_NEW if has_changed_once else FLIPS), lasting
    if has_changed_once or (luck < _LUCK and lasting > 4):
        return (FIXED if states[-1] else BROKE), lasting
    return FLIPS, lasting

"""Works out a gate's figure on each group of cases: with the ungraded ones counted as wrong, and again as right."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from mathgate.kinds.measures import UNGRADED, Amount, ItemRate, Measure, Rate, Rows
from mathgate.reports.gate_syntax import DROP, NO_REGRESSION, Gate
from mathgate.reports.metrics import L, Metric, measured, split_by
from mathgate.reports.pairing import change_of
from mathgate.reports.pooling import Shared, drop_chance, gains, key_of, runs_in
from mathgate.reports.results import Result
from mathgate.reports.statistics import holm

FEWEST_LOSSES = 5
"""With fewer problems to lose, even the loss of them all would not be significant at 5%."""
_TOO_FEW = "too few to reveal a drop"


@dataclass
class Reading:
    group: str
    figures: list[float] = field(default_factory=list)
    """At worst and at best; empty when there is none."""
    remark: str = ""
    reach: list[float] = field(default_factory=list)
    """The extremes to which the cases that were not asked could take the figure; empty where that is not known."""
    weakness: str = ""
    """Why the cases cannot test the gate, whatever the figures say."""
    is_weak_by_itself: bool = False
    """Whether asking the cases that were left out would not mend that."""
    at_total_loss: float | None = None
    """The figure of a comparison, had every shared case gone wrong. None where it needs no proof of strength."""


def groups_of(gate: Gate, rows: Sequence[L]) -> Mapping[str, Sequence[L]]:
    if gate.field is None:
        return {"": rows}
    groups = split_by(rows, gate.field)
    return groups if gate.value is None else {"": groups.get(gate.value, [])}


def readings_of(gate: Gate, result: Result) -> Iterator[Reading]:
    unasked = groups_of(gate, result.unasked_for(gate))
    is_part = len(result.rows) < result.size_for(gate) and bool(result.unasked)
    for group, rows in (groups_of(gate, result.rows) or {"": []}).items():
        rest = unasked.get(group, []) if is_part else None
        if not rows:
            yield Reading(group, remark="no case falls under it")
        elif gate.is_comparison:
            yield _against_baseline(gate, result, group, rows, rest)
        else:
            yield _of_metric(gate, result, group, rows, rest)


def _of_metric(gate: Gate, result: Result, group: str, rows: Rows, unasked: Rows | None) -> Reading:
    measure = result.measures[gate.metric]
    ungraded = 0 if getattr(measure, "counts_ungraded", False) else sum(row["outcome"] in UNGRADED for row in rows)
    versions = [_supposing(result, rows, False), _supposing(result, rows, True)] if ungraded else [rows]
    metrics = [metric for version in versions if (metric := measured(measure, version))]
    if len(metrics) < len(versions):
        return Reading(group, remark=f"no case gives a figure for {gate.metric}")
    figures = [getattr(metric, gate.end) for metric in metrics]
    reading = Reading(group, figures, f"{ungraded} ungraded" if len(set(figures)) > 1 else "")
    if unasked is not None:
        reading.reach = [*_reach(gate, result, versions[0], unasked), *_reach(gate, result, versions[-1], unasked)]
    reading.weakness = _weak_interval(gate, metrics, extremes=(0, 1))
    if all(map(gate.holds, figures)):
        reading.weakness = reading.weakness or _too_few_telling(measure, rows)
    return reading


def _too_few_telling(measure: Measure, rows: Rows) -> str:
    rests_on = getattr(measure, "rests_on", None)
    telling = sum(map(rests_on, rows)) if rests_on else len(rows)
    return f"it rests on only {telling} of {len(rows)} cases" if 2 * telling < len(rows) else ""


def _supposing(result: Result, rows: Rows, right: bool) -> Rows:
    return [result.suite.kind.supposed(row, right) if row["outcome"] in UNGRADED else row for row in rows]


def _weak_interval(gate: Gate, metrics: Sequence[Metric], extremes: Sequence[float]) -> str:
    """Where a score could be no better, or no worse, and only the width of its interval says otherwise."""
    for metric in metrics:
        if metric.value in extremes and gate.holds(metric.value) != gate.holds(getattr(metric, gate.end)):
            return "the cases are too few for so narrow an interval"
    return ""


def _reach(gate: Gate, result: Result, rows: Rows, unasked: Rows) -> Iterator[float]:
    measure = result.measures[gate.metric]
    if isinstance(measure, Amount) and measure.only_grows:
        yield from (measure.compute(rows) or 0, math.inf)
    for right in (False, True) if isinstance(measure, Rate | ItemRate) else ():
        rest = _supposing(result, unasked, right)
        extreme = _with_score(measure, rest, right) if isinstance(measure, Rate) else measure
        if metric := measured(extreme, [*rows, *rest]):
            yield getattr(metric, gate.end)


def _with_score(rate: Rate, rows: Rows, score: float) -> Rate:
    chosen = set(map(key_of, rows))
    return Rate(lambda row: score if key_of(row) in chosen else rate.score(row))


def _against_baseline(gate: Gate, result: Result, group: str, rows: Rows, unasked: Rows | None) -> Reading:
    if result.baseline is None:
        return Reading(group, remark=result.why_no_baseline)
    sides = [result.pool.shared(rows, hopeful=hopeful) for hopeful in (False, True)]
    if not sides[0]:
        return Reading(group, remark="the baseline has none of these cases")
    reading = Reading(group, [_figure(gate, side) for side in sides], _changes(result, rows, sides[0]))
    if unasked is not None:
        whole = [*rows, *unasked]
        reading.reach = [_figure(gate, result.pool.shared(whole, hopeful=hopeful)) for hopeful in (False, True)]
    _weigh(gate, reading, *sides, is_whole_run=sum(problem.size for problem in sides[0]) == len(rows))
    return reading


def _figure(gate: Gate, problems: Sequence[Shared]) -> float:
    return getattr(change_of(gains(problems), -1), gate.end) if gate.metric == DROP else drop_chance(problems)


def _changes(result: Result, rows: Rows, problems: Sequence[Shared]) -> str:
    (broke, fixed), runs = result.pool.changed(rows), runs_in(problems)
    remark = f"{len(broke)} broke and {len(fixed)} were fixed of {sum(one.size for one in problems)} shared"
    ungraded = sum(
        any(one["outcome"] in UNGRADED for one in (row, *earlier))
        for row in rows
        if (earlier := result.pool.earlier(row))
    )
    return remark + (f" with {runs} runs" if runs > 1 else "") + (f", {ungraded} ungraded" if ungraded else "")


def _weigh(gate: Gate, reading: Reading, worst: list[Shared], best: list[Shared], *, is_whole_run: bool) -> None:
    """Notes whether the shared cases could have revealed a drop. The whole run need not, unless its score fell."""
    reading.is_weak_by_itself = not is_whole_run
    change = change_of(gains(worst), -1)
    if gate.end == "high" and all(problem.now == problem.size for problem in worst):
        reading.weakness = _weak_interval(gate, [change], extremes=[change.value])
    is_plain_count = gate.metric == DROP and gate.end != "low"
    if not is_whole_run or (round(change.value, 12) > 0 and not is_plain_count):
        _try_total_loss(gate, reading, best, needed=0 if is_whole_run else FEWEST_LOSSES)


def _try_total_loss(gate: Gate, reading: Reading, problems: list[Shared], needed: int) -> None:
    """A bound on the drop is tested if there are `needed` problems to lose, and their loss would miss it."""
    reading.at_total_loss = _figure(gate, [problem._replace(now=0) for problem in problems])
    is_blind = sum(any(problem.before) for problem in problems) < needed or gate.holds(reading.at_total_loss)
    if gate.metric == DROP and is_blind and any(map(gate.holds, reading.figures)):
        reading.weakness = _TOO_FEW


def correct_for_number(readings: Sequence[tuple[Gate, Reading]]) -> None:
    """For there being several tests of significance, by Holm's method."""
    tests = [(gate, one) for gate, one in readings if gate.metric == NO_REGRESSION and one.figures]
    for side in (0, 1):
        for (_, test), p_value in zip(tests, holm([test.figures[side] for _, test in tests]), strict=True):
            test.figures[side] = p_value
    for gate, test in tests:
        _allow_for(len(tests), gate, test)


def _allow_for(tests: int, gate: Gate, test: Reading) -> None:
    """What might have been is corrected as the surest of the tests would be."""
    test.reach = [min(1.0, p_value * tests) for p_value in test.reach]
    test.remark += f"; corrected for {tests} comparisons" if tests > 1 else ""
    is_blind = test.at_total_loss is not None and gate.holds(test.at_total_loss * tests)
    if is_blind and any(map(gate.holds, test.figures)):
        test.weakness = _TOO_FEW

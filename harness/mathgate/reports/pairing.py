"""Compares two systems, or a run and its baseline, case by case."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from mathgate.errors import MathgateError
from mathgate.kinds.measures import Rows
from mathgate.reports.gate_syntax import DEFAULT_ALPHA
from mathgate.reports.metrics import Metric, mean_of
from mathgate.reports.pooling import Pair, Pool, Shared, drop_chance, gains, is_graded, key_of, noise_in, runs_in
from mathgate.reports.statistics import Cluster, detectable_drop, difference_interval


@dataclass
class Comparison:
    suite: str
    system: str
    against: str
    is_baseline: bool
    shared: int
    unshared: int
    """Cases that only one side has."""
    ungraded: int
    """Shared cases that are left out of the figures, because one side has no verdict."""
    broke: list[Pair]
    fixed: list[Pair]
    difference: Metric | None = None
    test: str = ""
    p_value: float = 1.0
    """Two-sided."""
    adjusted_p_value: float = 1.0
    detectable_drop: float | None = None
    runs: int = 1
    """How many earlier runs are pooled."""
    widened_by: float | None = None
    """How many times further the pooled runs' scores lie apart than their items' flips explain, if that is clear."""

    @property
    def change(self) -> str:
        """In points, since a difference written as a percentage could be taken for a relative one."""
        if self.difference is None:
            return "no case is graded in both"
        value, low, high = (f"{figure * 100:+.1f}" for figure in (self.difference.value, *self.difference.ends))
        return f"{value} points ({low} to {high})"


def counterpart(suite: str, system: str, baseline: Collection[str]) -> str:
    """The baseline's system to compare with: the one of the same name, or its only one."""
    if system in baseline or len(baseline) == 1:
        return system if system in baseline else next(iter(baseline))
    raise MathgateError(
        f"the baseline has several systems for {suite} ({', '.join(baseline)}), and none is {system}. "
        "Use a baseline of one system, or of the same names."
    )


def change_of(clusters: list[Cluster], sign: int = 1) -> Metric:
    signed = [(sign * total, size) for total, size in clusters]
    return Metric(mean_of(signed), *difference_interval(signed), is_difference=True)


def compare(against: str, pool: Pool, after: Rows, *, is_baseline: bool, alpha: float = DEFAULT_ALPHA) -> Comparison:
    """`alpha` is the level of the test for which the detectable drop is stated."""
    shared = sum(bool(pool.earlier(row)) for row in after)
    graded = pool.graded().shared(filter(is_graded, after), hopeful=False)
    broke, fixed = pool.changed(after)
    comparison = Comparison(
        after[0]["suite"],
        after[0]["system"],
        against,
        is_baseline,
        shared=shared,
        unshared=len({key_of(row) for run in (*pool.runs, after) for row in run}) - shared,
        ungraded=shared - sum(problem.size for problem in graded),
        broke=broke,
        fixed=fixed,
        runs=len(pool.runs),
    )
    if graded:
        _test(comparison, graded, alpha)
    return comparison


def _test(comparison: Comparison, problems: list[Shared], alpha: float) -> None:
    runs, noise = runs_in(problems), noise_in(problems)
    comparison.difference = change_of(gains(problems))
    single = "exact McNemar" if all(problem.size == 1 for problem in problems) else "sign-flip by problem"
    comparison.test = single if noise is None else f"permutation among {runs + 1} runs"
    comparison.p_value = min(1.0, 2 * drop_chance(problems, -1 if comparison.difference.value > 0 else 1))
    comparison.detectable_drop = detectable_drop(gains(problems), alpha, runs, noise.variance if noise else None)
    if noise and noise.is_widened:
        comparison.widened_by = math.sqrt(noise.variance / noise.assumed)

"""Sets a run against one or more earlier ones, problem by problem."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from mathgate.kinds.measures import UNGRADED, Row, Rows, grouped
from mathgate.reports.noise import Noise, noise_of
from mathgate.reports.statistics import Cluster, drop_p_value, pooled_p_value

CaseKey = tuple[str, int]
Pair = tuple[Row, Row]
"""A case before and after."""


class Shared(NamedTuple):
    """The cases of one problem that a run shares with earlier ones, and how many of them each got right."""

    size: int
    now: int
    before: tuple[int, ...]

    @property
    def gain(self) -> float:
        return self.now - fmean(self.before)


def key_of(row: Row) -> CaseKey:
    return row["id"], row["sample"]


def is_graded(row: Row) -> bool:
    return row["outcome"] not in UNGRADED


class Pool:
    def __init__(self, runs: Sequence[Rows], success: str) -> None:
        """`runs` are oldest first."""
        self.runs, self.success = runs, success

    @cached_property
    def _indexes(self) -> list[dict[CaseKey, Row]]:
        return [{key_of(row): row for row in run} for run in self.runs]

    def earlier(self, row: Row) -> list[Row]:
        """The case in each run that has it."""
        return [index[key] for key in [key_of(row)] for index in self._indexes if key in index]

    def shared(self, rows: Iterable[Row], *, hopeful: bool) -> list[Shared]:
        """With the ungraded cases supposed to favour the later run, or else the earlier ones."""
        problems = (self._problem(cases, hopeful) for cases in grouped(rows, lambda row: row["cluster"]).values())
        return [problem for problem in problems if problem.size]

    def _problem(self, cases: Rows, hopeful: bool) -> Shared:
        """The run that has most of the problem's cases says which count. Runs that lack some of those do not."""
        cases = max(([row for row in cases if key_of(row) in index] for index in reversed(self._indexes)), key=len)
        now = [hopeful if row["outcome"] in UNGRADED else row["outcome"] == self.success for row in cases]
        before = tuple(
            sum(self._was_right(index[key_of(row)], row, hopeful) for row in cases)
            for index in self._indexes
            if all(key_of(row) in index for row in cases)
        )
        return Shared(len(cases), sum(now), before)

    def _was_right(self, before: Row, after: Row, hopeful: bool) -> bool:
        if before["outcome"] not in UNGRADED:
            return before["outcome"] == self.success
        is_same_doubt = before["outcome"] == after["outcome"] == "unresolved"
        return hopeful if is_same_doubt and before.get("answer") == after.get("answer") else not hopeful

    def graded(self) -> "Pool":
        """Without the earlier runs' ungraded cases."""
        return Pool([list(filter(is_graded, run)) for run in self.runs], self.success)

    def changed(self, rows: Iterable[Row]) -> tuple[list[Pair], list[Pair]]:
        """The cases that broke, and those that were fixed: unlike in the latest run, and in most of them."""
        broke: list[Pair] = []
        fixed: list[Pair] = []
        for row in filter(is_graded, rows):
            earlier, is_right = list(filter(is_graded, self.earlier(row))), row["outcome"] == self.success
            unlike = [(old["outcome"] == self.success) != is_right for old in earlier]
            if unlike and unlike[-1] and 2 * sum(unlike) > len(unlike):
                (fixed if is_right else broke).append((earlier[-1], row))
        return broke, fixed


def gains(problems: Sequence[Shared]) -> list[Cluster]:
    return [(problem.gain, problem.size) for problem in problems]


def runs_in(problems: Sequence[Shared]) -> int:
    return max(len(problem.before) for problem in problems)


def noise_in(problems: Sequence[Shared]) -> Noise | None:
    """Among the earlier runs, if there are several."""
    runs = runs_in(problems)
    return noise_of([problem.before for problem in problems if len(problem.before) == runs]) if runs > 1 else None


def drop_chance(problems: Sequence[Shared], sign: int = 1) -> float:
    """One-sided: the chance of so low a score if nothing had changed; with a `sign` of -1, of so high a one."""
    noise = noise_in(problems)
    if noise is None:
        return drop_p_value([sign * (problem.now - problem.before[0]) for problem in problems])
    chance = pooled_p_value([[sign * right for right in (problem.now, *problem.before)] for problem in problems])
    if noise.is_widened:
        return max(chance, noise.chance_of(-sign * sum(problem.gain for problem in problems), runs_in(problems)))
    return chance

"""Compares two systems, or a run and its baseline, case by case."""

from collections.abc import Mapping
from dataclasses import dataclass

from mathgate.errors import MathgateError
from mathgate.kinds.measures import UNGRADED, Row, Rows
from mathgate.reports.metrics import Metric, clustered, mean_of
from mathgate.reports.statistics import Cluster, detectable_drop, difference_interval, drop_p_value

Pair = tuple[Row, Row]
"""A case before and after."""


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

    @property
    def change(self) -> str:
        """In points, since a difference written as a percentage could be taken for a relative one."""
        if self.difference is None:
            return "no case is graded in both"
        value, low, high = (f"{figure * 100:+.1f}" for figure in (self.difference.value, *self.difference.ends))
        return f"{value} points ({low} to {high})"


def paired(before: Rows, after: Rows) -> list[Pair]:
    earlier = {(row["id"], row["sample"]): row for row in before}
    return [(earlier[key], row) for row in after if (key := (row["id"], row["sample"])) in earlier]


def counterpart(suite: str, system: str, baseline: Mapping[str, Rows]) -> str:
    """The baseline's system to compare with: the one of the same name, or its only one."""
    if system in baseline or len(baseline) == 1:
        return system if system in baseline else next(iter(baseline))
    raise MathgateError(
        f"the baseline has several systems for {suite} ({', '.join(baseline)}), and none is {system}. "
        "Use a baseline of one system, or of the same names."
    )


def differences(pairs: list[Pair], success: str, hopeful: bool) -> list[Cluster]:
    """Each problem's net gain, with ungraded cases supposed to favour the later run or the earlier one."""

    def change(before: Row, after: Row) -> int:
        is_same_doubt = before["outcome"] == after["outcome"] == "unresolved"
        if is_same_doubt and before.get("answer") == after.get("answer"):
            return 0
        was = not hopeful if before["outcome"] in UNGRADED else before["outcome"] == success
        now = hopeful if after["outcome"] in UNGRADED else after["outcome"] == success
        return int(now) - int(was)

    return clustered((after["cluster"], change(before, after)) for before, after in pairs)


def change_of(clusters: list[Cluster], sign: int = 1) -> Metric:
    signed = [(sign * total, size) for total, size in clusters]
    return Metric(mean_of(signed), *difference_interval(signed), is_difference=True)


def drop_chance(clusters: list[Cluster], sign: int = 1) -> float:
    return drop_p_value([sign * int(total) for total, _ in clusters])


def compare(against: str, before: Rows, after: Rows, success: str, *, is_baseline: bool) -> Comparison:
    pairs = paired(before, after)
    graded = [pair for pair in pairs if not any(row["outcome"] in UNGRADED for row in pair)]
    comparison = Comparison(
        after[0]["suite"],
        after[0]["system"],
        against,
        is_baseline,
        shared=len(pairs),
        unshared=len(before) + len(after) - 2 * len(pairs),
        ungraded=len(pairs) - len(graded),
        broke=[(old, new) for old, new in graded if old["outcome"] == success != new["outcome"]],
        fixed=[(old, new) for old, new in graded if new["outcome"] == success != old["outcome"]],
    )
    if clusters := differences(graded, success, hopeful=False):
        comparison.difference = change_of(clusters)
        comparison.test = "exact McNemar" if len(clusters) == len(graded) else "sign-flip by problem"
        comparison.p_value = min(1.0, 2 * drop_chance(clusters, -1 if comparison.difference.value > 0 else 1))
        comparison.detectable_drop = detectable_drop(clusters)
    return comparison

"""Works out the metrics that a kind states."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

from mathgate.kinds.facts import Labels
from mathgate.kinds.measures import Amount, Gap, ItemRate, Measure, Rows, grouped
from mathgate.reports.statistics import Cluster, difference_interval, rate_interval, wilson

L = TypeVar("L", bound=Labels)


@dataclass(frozen=True)
class Metric:
    value: float
    low: float | None = None
    high: float | None = None
    """With `low`, a 95% interval. A metric has one exactly when it is a rate, or a difference of rates."""
    is_difference: bool = False

    @property
    def ends(self) -> tuple[float, float]:
        return (self.value, self.value) if self.low is None or self.high is None else (self.low, self.high)

    @property
    def interval(self) -> str:
        return " to ".join(map(percent, self.ends))

    def __str__(self) -> str:
        return amount(self.value) if self.low is None else f"{percent(self.value)} ({self.interval})"


def percent(rate: float) -> str:
    """Never rounds to 0% or 100% what is not."""
    text = f"{rate:.1%}"
    return f"{rate:.4%}" if text in ("0.0%", "-0.0%", "100.0%") and abs(rate - round(rate)) > 1e-9 else text


def amount(value: float) -> str:
    return f"{value:,.0f}" if value == int(value) or abs(value) >= 1000 else f"{value:.4g}"


def share(count: int, total: int) -> Metric:
    """Of independent cases."""
    return Metric(count / total, *wilson(count / total, total))


def measured(measure: Measure, rows: Rows) -> Metric | None:
    """None when no case has what the metric needs."""
    if isinstance(measure, Amount):
        value = measure.compute(rows)
        return None if value is None else Metric(value)
    if isinstance(measure, Gap):
        return _gap(measure, rows)
    if isinstance(measure, ItemRate):
        items = grouped(rows, lambda row: row["id"]).values()
        clusters = clustered((samples[0]["cluster"], measure.score(samples)) for samples in items)
    else:
        clusters = clustered((row["cluster"], measure.score(row)) for row in rows)
    return Metric(mean_of(clusters), *rate_interval(clusters)) if clusters else None


def clustered(scores: Iterable[tuple[str, float | None]]) -> list[Cluster]:
    clusters: dict[str, Cluster] = {}
    for name, score in scores:
        if score is not None:
            total, size = clusters.get(name, (0, 0))
            clusters[name] = total + score, size + 1
    return list(clusters.values())


def mean_of(clusters: list[Cluster]) -> float:
    return sum(total for total, _ in clusters) / sum(size for _, size in clusters)


def _gap(gap: Gap, rows: Rows) -> Metric | None:
    clusters: list[Cluster] = []
    for cases in grouped(rows, lambda row: row["cluster"]).values():
        sides = grouped(cases, gap.is_first)
        if len(sides) == 2:
            clusters.append((fmean(map(gap.score, sides[True])) - fmean(map(gap.score, sides[False])), 1))
    return Metric(mean_of(clusters), *difference_interval(clusters), True) if clusters else None


def values_of(row: Labels, field: str) -> list[str]:
    """A row's values for a breakdown or a gate's scope. Only tags can be several."""
    if field == "tag":
        return list(row["tags"])
    value = row["id"] if field in ("id", "item") else row["fields"].get(field)
    return [] if value is None else [value]


def split_by(rows: Iterable[L], field: str) -> dict[str, list[L]]:
    groups: dict[str, list[L]] = {}
    for row in rows:
        for value in values_of(row, field):
            groups.setdefault(value, []).append(row)
    return groups

"""How a kind states its metrics and tables. The reports work them out, so kinds need no statistics."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, TypeVar

from mathgate.kinds.facts import Row as Row
from mathgate.kinds.facts import fact

Rows = Sequence[Row]
K = TypeVar("K", bound=Hashable)
UNGRADED = ("unresolved", "error")


@dataclass(frozen=True)
class Rate:
    """The mean over cases of a score from 0 to 1. A score of None leaves the case out."""

    score: Callable[[Row], float | None]
    counts_ungraded: bool = False
    """The metric is about ungraded cases, so a gate must not suppose them right or wrong."""
    rests_on: Callable[[Row], bool] | None = None
    """The cases that say anything of it. With under half no gate is met, since a system could choose them."""


@dataclass(frozen=True)
class ItemRate:
    """The mean over items of a score from 0 to 1 that is worked out from all of an item's samples."""

    score: Callable[[Rows], float | None]


@dataclass(frozen=True)
class Gap:
    """How much higher a rate is on some cases of each problem than on its others."""

    score: Callable[[Row], float]
    is_first: Callable[[Row], bool]


@dataclass(frozen=True)
class Amount:
    """A figure with no interval, such as a count or a latency."""

    compute: Callable[[Rows], float | None]
    only_grows: bool = False
    """Further cases cannot lower it."""
    rests_on: Callable[[Row], bool] | None = None
    """As for a rate."""


Measure = Rate | ItemRate | Gap | Amount


class Code(str):
    """A cell to be shown as code, such as a command."""


class Formula(str):
    """A cell with a value, perhaps in bare LaTeX."""


class Prose(str):
    """A cell with a model's own text, which may have mathematics in it."""


@dataclass(frozen=True)
class CaseId:
    """A cell that names a case, and links to it where the format can."""

    row: Row

    def __str__(self) -> str:
        return self.row["id"]


@dataclass(frozen=True)
class Table:
    title: str
    headers: Sequence[str] = ()
    rows: Sequence[Sequence[Any]] = ()
    notes: Sequence[str] = ()
    heat: bool = field(default=False, kw_only=True)
    """The cells after the first are rates (or None), to be shown as a heat map."""


Breakdowns = Mapping[str, Sequence[str]]
"""Fields of the items, each with the metrics to show for each of its values."""


def grouped(rows: Iterable[Row], key: Callable[[Row], K]) -> dict[K, list[Row]]:
    groups: defaultdict[K, list[Row]] = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)


def all_rows(by_system: Mapping[str, Rows]) -> list[Row]:
    return [row for rows in by_system.values() for row in rows]


def first_rows_note(shown: int, total: int, remark: str) -> list[str]:
    """The note under a table that has been cut short."""
    return [f"The first {shown} of {total}{remark}."] if total > shown else []


def outcome_rate(outcome: str) -> Rate:
    return Rate(lambda row: row["outcome"] == outcome, counts_ungraded=outcome in UNGRADED)


def of_values(key: str, summarise: Callable[[list[float]], float]) -> Amount:
    """A summary of one of the records' numbers, over the cases that have it."""

    def compute(rows: Rows) -> float | None:
        values = [fact(row, key) for row in rows if fact(row, key) is not None]
        return summarise(values) if values else None

    return Amount(compute, only_grows=summarise in (sum, max))


def quantile(share: float) -> Callable[[list[float]], float]:
    """Interpolates between neighbouring values, as NumPy does by default."""

    def summarise(values: list[float]) -> float:
        ordered = sorted(values)
        below, part = divmod(share * (len(ordered) - 1), 1)
        lower, upper = ordered[int(below)], ordered[min(int(below) + 1, len(ordered) - 1)]
        return lower + (upper - lower) * part

    return summarise


def _timed(rows: Rows) -> list[tuple[Row, int, float]]:
    """The cases whose output tokens and latency are known, with those."""
    return [
        (row, tokens, latency)
        for row in rows
        if (tokens := row.get("output_tokens")) is not None and (latency := row.get("latency"))
    ]


def _reply_speed(rows: Rows) -> float | None:
    timed = _timed(rows)
    return sum(tokens for _, tokens, _ in timed) / sum(latency for _, _, latency in timed) if timed else None


def _throughput(rows: Rows) -> float | None:
    """Over the time in which any request was open, so that neither a server's start nor a pause counts."""
    spans = sorted((row["asked_at"], latency, tokens) for row, tokens, latency in _timed(rows) if "asked_at" in row)
    busy = reached = 0.0
    for start, latency, _ in spans:
        busy += max(0.0, start + latency - max(start, reached))
        reached = max(reached, start + latency)
    return sum(tokens for _, _, tokens in spans) / busy if busy else None


COMMON: dict[str, Measure] = {
    "error_rate": outcome_rate("error"),
    "latency_mean": of_values("latency", fmean),
    "latency_p50": of_values("latency", quantile(0.5)),
    "latency_p95": of_values("latency", quantile(0.95)),
    "latency_max": of_values("latency", max),
    "input_tokens": of_values("input_tokens", sum),
    "output_tokens": of_values("output_tokens", sum),
    "reasoning_tokens": of_values("reasoning_tokens", sum),
    "cached_tokens": of_values("cached_tokens", sum),
    "tokens_per_second": Amount(_throughput),
    "reply_tokens_per_second": Amount(_reply_speed),
    "cost": of_values("cost", sum),
}

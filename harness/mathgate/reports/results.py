"""What one system did on one suite."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from mathgate.kinds.base import AnySuite
from mathgate.kinds.measures import UNGRADED, Measure, Row, Rows
from mathgate.kinds.records import roster_of
from mathgate.reports.gate_syntax import Gate, parse_gate
from mathgate.reports.metrics import Metric, measured
from mathgate.reports.pooling import Pool, key_of
from mathgate.reports.statistics import Interval


@dataclass(frozen=True)
class Settlement:
    """A gate's status, as it was settled before the cases ran out."""

    status: str
    items_seen: int
    items: int
    groups: Sequence[str]
    """Those that gave it this status."""


@dataclass(frozen=True)
class EarlyStop:
    settlements: Mapping[str, Settlement]
    """By the gate's text."""
    interval: Interval
    """Of the whole suite's score."""


@dataclass
class Result:
    suite: AnySuite
    system: str
    rows: Rows
    planned: int
    """The cases that were selected. More than `rows` when the run stopped early."""
    baseline: Rows | None = None
    """The latest run that it is compared with."""
    older_baselines: Sequence[Rows] = ()
    why_no_baseline: str = "there is no baseline for this suite: add --mg-baseline REPORT.json"
    is_first_run: bool = False
    """Whether it has no baseline only because a folder of them has no run of its suite yet."""
    early: EarlyStop | None = None
    """Set where asking stopped because every gate was settled."""

    @property
    def size(self) -> int:
        """The cases that there are without any selection."""
        return self.suite.size // len(self.suite.systems)

    @property
    def is_unfinished(self) -> bool:
        return len(self.rows) < self.planned and not self.early

    @cached_property
    def gates(self) -> list[Gate]:
        return [parse_gate(text, self.measures) for text in self.suite.gates_of(self.system)]

    def size_for(self, gate: Gate) -> int:
        """The number of cases that a gate is decided on. One that is given beside a limit takes those within it."""
        if self._is_within_limit(gate):
            return min(self.size, self.suite.within_limit * self.suite.spec.repeats)
        return self.size

    def unasked_for(self, gate: Gate) -> Rows:
        if len(self.rows) >= self.size_for(gate):
            return []
        if not self._is_within_limit(gate):
            return self.unasked
        within = {entry["id"] for entry in roster_of(self.suite)[: self.suite.within_limit]}
        return [row for row in self.unasked if row["id"] in within]

    def cases_for(self, gate: Gate) -> Rows:
        return [*self.rows, *self.unasked_for(gate)]

    def _is_within_limit(self, gate: Gate) -> bool:
        return bool(self.suite.within_limit) and gate.text in self.suite.spec.gate

    @cached_property
    def unasked(self) -> Rows:
        """A stand-in, ungraded, for each case that has no row. Reports of the first release do not list them."""
        asked, samples = set(map(key_of, self.rows)), range(self.suite.spec.repeats)
        return [
            cast(Row, {**entry, "sample": sample, "outcome": "error"})
            for entry in roster_of(self.suite)
            for sample in samples
            if (entry["id"], sample) not in asked
        ]

    @cached_property
    def pool(self) -> Pool:
        return Pool([*self.older_baselines, self.baseline or []], self.suite.kind.outcomes[0])

    @cached_property
    def measures(self) -> Mapping[str, Measure]:
        return self.suite.kind.measures(self.suite.spec)

    @cached_property
    def counts(self) -> dict[str, int]:
        counts = Counter(row["outcome"] for row in self.rows)
        return {outcome: counts[outcome] for outcome in self.suite.kind.outcomes}

    @property
    def graded(self) -> int:
        return sum(count for outcome, count in self.counts.items() if outcome not in UNGRADED)

    @property
    def successes(self) -> int:
        return self.counts[self.suite.kind.outcomes[0]]

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        metrics = {name: metric for name, one in self.measures.items() if (metric := measured(one, self.rows))}
        if self.early:
            (low, high), score = self.early.interval, metrics[headline := self.suite.kind.headline]
            metrics[headline] = replace(score, low=min(low, score.value), high=max(high, score.value))
        return metrics

    @property
    def label(self) -> str:
        return f"{self.suite.name} on {self.system}"

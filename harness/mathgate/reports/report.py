"""Everything that is known of a run, from which each format is written."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, groupby

from mathgate.files import Json
from mathgate.kinds.base import AnySuite
from mathgate.kinds.measures import Row, Rows, grouped
from mathgate.reports import provenance
from mathgate.reports.baseline import Baselines
from mathgate.reports.early import settle_early
from mathgate.reports.gate_syntax import DEFAULT_ALPHA, NO_REGRESSION
from mathgate.reports.gates import Decision, decide_gates, untested_gates
from mathgate.reports.ledger import Ledger
from mathgate.reports.pairing import Comparison, compare
from mathgate.reports.pooling import Pool
from mathgate.reports.results import Result
from mathgate.reports.scoreboard import Scoreboard, scoreboard_of
from mathgate.reports.skipped import Skipped
from mathgate.reports.statistics import holm
from mathgate.reports.verdict import RunVerdict, unchecked, verdict_of
from mathgate.reports.wording import counted

Planned = Mapping[tuple[str, str], int]
"""The number of selected cases, by suite and system."""


@dataclass
class Report:
    ledger: Ledger
    results: list[Result]
    decisions: list[Decision]
    comparisons: list[Comparison]
    verdict: RunVerdict
    provenance: Json
    notes: list[str] = field(default_factory=list)
    """What a reader must know beside the verdict."""
    baselines: Baselines = field(default_factory=dict)
    skipped: Sequence[Skipped] = ()

    @property
    def suites(self) -> list[AnySuite]:
        return list(self.ledger.suites.values())

    @property
    def name(self) -> str:
        return name_of(self.suites or [one.suite for one in self.skipped])

    @cached_property
    def scoreboard(self) -> Scoreboard:
        return scoreboard_of(self.results)

    @cached_property
    def overridden(self) -> list[Row]:
        return [row for result in self.results for row in result.rows if "overridden" in row]

    @property
    def decisions_by_urgency(self) -> list[Decision]:
        return sorted(self.decisions, key=lambda decision: ("missed", "undecided", "met").index(decision.status))

    @property
    def comparisons_by_urgency(self) -> list[Comparison]:
        """Those with the baseline first, and of each sort the surest change first."""
        return sorted(self.comparisons, key=lambda comparison: (not comparison.is_baseline, comparison.p_value))

    @property
    def reasons(self) -> list[str]:
        """The verdict's reasons, less those that a list of the gates tells better."""
        gates = {f"the gate {decision.gate.text}" for decision in self.decisions}
        return [reason for reason in self.verdict.reasons if not any(gate in reason for gate in gates)]

    def results_of(self, suite: AnySuite) -> list[Result]:
        return [result for result in self.results if result.suite is suite and result.rows]

    def rows(self, suite: AnySuite) -> dict[str, Rows]:
        return {result.system: result.rows for result in self.results_of(suite)}


def name_of(suites: Sequence[AnySuite]) -> str:
    return suites[0].name if len(suites) == 1 else "mathgate"


def results_of(
    suites: Sequence[AnySuite], rows: Callable[[str], Rows], planned: Planned, baselines: Baselines
) -> list[Result]:
    """`rows` gives a suite's rows by its name."""
    results = []
    for suite in suites:
        by_system = grouped(rows(suite.name), lambda row: row["system"])
        for system in (system for system in suite.systems if (suite.name, system) in planned):
            result = Result(suite, system, by_system.get(system, []), planned[suite.name, system])
            suite.kind.annotate(suite.spec, result.rows)
            if baseline := baselines.get((suite.name, system)):
                baseline.lend_to(result)
            results.append(result)
    return results


def build_report(
    ledger: Ledger,
    planned: Planned,
    baselines: Baselines,
    history: Json,
    notes: Sequence[str] = (),
    *,
    skipped: Sequence[Skipped] = (),
    halted: bool = False,
) -> Report:
    """`history` joins the provenance: when the run started, and what it was merged or regraded from."""
    results = results_of(list(ledger.suites.values()), ledger.rows, planned, baselines)
    why_whole = settle_early(results)
    comparisons = list(_comparisons([result for result in results if result.rows], baselines))
    adjust(comparisons)
    decisions = [*decide_gates(results), *_untested(ledger, planned, skipped)]
    stopped = halted or any(result.is_unfinished for result in results)
    unrun = [*(one.suite.name for one in skipped if one.suite.gates), *history.get("left_out", ())]
    verdict = verdict_of(results, decisions, stopped, unrun)
    facts = {**provenance.environment(), **history, "finished": provenance.now()}
    notes = [*map(str, skipped), *notes, *why_whole]
    report = Report(ledger, results, decisions, comparisons, verdict, facts, notes, baselines, skipped)
    report.notes = list(dict.fromkeys([*notes, *_stops(results), *_caveats(report)]))
    return report


def _untested(ledger: Ledger, planned: Planned, skipped: Sequence[Skipped]) -> Iterator[Decision]:
    for suite in ledger.suites.values():
        for system in (system for system in suite.systems if (suite.name, system) not in planned):
            yield from untested_gates(suite, system, "the selection covers none of its cases", by_selection=True)
    for one in skipped:
        yield from one.decisions()


def _comparisons(results: Sequence[Result], baselines: Baselines) -> Iterator[Comparison]:
    for suite, group in groupby(results, lambda result: result.suite):
        own = list(group)
        for result in own:
            if result.baseline:
                against = baselines[suite.name, result.system].runs[-1].system
                levels = [gate.bound for gate in result.gates if gate.metric == NO_REGRESSION]
                yield compare(
                    against, result.pool, result.rows, is_baseline=True, alpha=min(levels, default=DEFAULT_ALPHA)
                )
        for first, second in combinations(own, 2):
            yield compare(first.system, Pool([first.rows], suite.kind.outcomes[0]), second.rows, is_baseline=False)


def _stops(results: Sequence[Result]) -> Iterator[str]:
    for result in (result for result in results if result.early):
        yield (
            f"{result.label}: stopped early, after {len(result.rows):,} of {result.planned:,} cases, with every gate "
            f"settled. The interval of {result.suite.kind.headline} allows for that; other figures are only a guide."
        )


def _caveats(report: Report) -> Iterator[str]:
    if overridden := report.overridden:
        changes = Counter(f"{row['overridden']['outcome']} to {row['outcome']}" for row in overridden)
        tally = ", ".join(f"{count} from {change}" for change, count in changes.items())
        yield f"Scores and gates include {counted(len(overridden), 'override')} by a reviewer: {tally}."
    yield from report.scoreboard.order_warnings()
    yield from _bad_rows(report.suites)
    for suite in report.suites:
        yield from (f"{suite.name}: {caveat}" for caveat in suite.kind.caveats(suite, report.rows(suite)))
        for system in (system for system in suite.systems if (suite.name, system) in report.baselines):
            yield from report.baselines[suite.name, system].caveats(suite, system)
    for result in unchecked(report.results):
        yield f"{result.label}: nothing checks {result.suite.kind.headline}, so every answer could be wrong and pass."


def _bad_rows(suites: Sequence[AnySuite]) -> Iterator[str]:
    for suite in suites:
        counts = {"item": (len(suite.spec.exclude), "excluded"), "gold": (len(suite.spec.errata), "corrected")}
        if parts := [f"{counted(count, noun)} {fate}" for noun, (count, fate) in counts.items() if count]:
            yield f"{suite.name}: {' and '.join(parts)}. The reports list them."


def adjust(comparisons: Sequence[Comparison]) -> None:
    for comparison, p_value in zip(comparisons, holm([one.p_value for one in comparisons]), strict=True):
        comparison.adjusted_p_value = p_value

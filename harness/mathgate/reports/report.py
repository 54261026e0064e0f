"""Everything that is known of a run, from which each format is written."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from mathgate.files import Json
from mathgate.kinds.base import AnySuite
from mathgate.kinds.measures import Row, Rows, grouped
from mathgate.reports import provenance
from mathgate.reports.baseline import Baseline
from mathgate.reports.gates import Decision, decide_gates
from mathgate.reports.ledger import Ledger
from mathgate.reports.pairing import Comparison, compare, counterpart
from mathgate.reports.results import Result
from mathgate.reports.scoreboard import Scoreboard, scoreboard_of
from mathgate.reports.statistics import holm
from mathgate.reports.verdict import RunVerdict, verdict_of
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
    baselines: Mapping[str, Baseline] = field(default_factory=dict)

    @property
    def suites(self) -> list[AnySuite]:
        return list(self.ledger.suites.values())

    @property
    def name(self) -> str:
        return name_of(self.suites)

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


def build_report(
    ledger: Ledger, planned: Planned, baselines: Mapping[str, Baseline], history: Json, notes: Sequence[str] = ()
) -> Report:
    """`history` joins the provenance: when the run started, and what it was merged or regraded from."""
    results, comparisons = [], []
    for suite in ledger.suites.values():
        by_system = grouped(ledger.rows(suite.name), lambda row: row["system"])
        success = suite.kind.outcomes[0]
        for system in (system for system in suite.systems if (suite.name, system) in planned):
            result = Result(suite, system, by_system.get(system, []), planned[suite.name, system])
            suite.kind.annotate(suite.spec, result.rows)
            results.append(result)
            if suite.name in baselines:
                against = counterpart(suite.name, system, baselines[suite.name].rows)
                result.baseline = baselines[suite.name].rows[against]
                if result.rows:
                    comparisons.append(compare(against, result.baseline, result.rows, success, is_baseline=True))
        for first, second in combinations((system for system in suite.systems if system in by_system), 2):
            comparisons.append(compare(first, by_system[first], by_system[second], success, is_baseline=False))
    adjust(comparisons)
    decisions = decide_gates(results)
    verdict = verdict_of(results, decisions, stopped=len(ledger) < sum(planned.values()))
    facts = {**provenance.environment(), **history, "finished": provenance.now()}
    report = Report(ledger, results, decisions, comparisons, verdict, facts, list(notes), baselines)
    report.notes += _caveats(report)
    return report


def _caveats(report: Report) -> Iterator[str]:
    if overridden := report.overridden:
        changes = Counter(f"{row['overridden']['outcome']} to {row['outcome']}" for row in overridden)
        tally = ", ".join(f"{count} from {change}" for change, count in changes.items())
        yield f"Scores and gates include {counted(len(overridden), 'override')} by a reviewer: {tally}."
    yield from report.scoreboard.order_warnings()
    yield from _bad_rows(report.suites)
    for suite in report.suites:
        yield from (f"{suite.name}: {caveat}" for caveat in suite.kind.caveats(suite, report.rows(suite)))
        if suite.name in report.baselines:
            yield from report.baselines[suite.name].caveats(suite)
        elif suite.spec.baseline:
            yield f"{suite.name}: the baseline has none of its cases, so nothing was compared."


def _bad_rows(suites: Sequence[AnySuite]) -> Iterator[str]:
    for suite in suites:
        counts = {"item": (len(suite.spec.exclude), "excluded"), "gold": (len(suite.spec.errata), "corrected")}
        if parts := [f"{counted(count, noun)} {fate}" for noun, (count, fate) in counts.items() if count]:
            yield f"{suite.name}: {' and '.join(parts)}. The reports list them."


def adjust(comparisons: Sequence[Comparison]) -> None:
    for comparison, p_value in zip(comparisons, holm([one.p_value for one in comparisons]), strict=True):
        comparison.adjusted_p_value = p_value

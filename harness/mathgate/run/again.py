"""Writes new reports from records, with nothing asked."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from mathgate.files import Json
from mathgate.kinds.base import AnySuite
from mathgate.kinds.facts import Record
from mathgate.kinds.records import item_from
from mathgate.reports.baseline import read_baselines
from mathgate.reports.formats import write_reports
from mathgate.reports.gate_syntax import parse_gate
from mathgate.reports.ledger import Ledger
from mathgate.reports.pooling import CaseKey, key_of
from mathgate.reports.provenance import now
from mathgate.reports.report import Planned, Report, build_report, name_of
from mathgate.reports.skipped import Skipped

Written = tuple[Report, list[Path]]


def written_again(
    suites: list[AnySuite],
    records: Iterable[Record],
    planned: Planned,
    history: Json,
    options: Mapping[str, Any],
    notes: Sequence[str] = (),
    skipped: Sequence[Skipped] = (),
) -> Written:
    for suite in suites:
        suite.spec = suite.spec.model_copy(update={"report_dir": "reports", **options})
        for gate in suite.gates:
            parse_gate(gate, suite.kind.measures(suite.spec))
    report_dir = Path(suites[0].spec.report_dir)
    with closing(Ledger(suites, report_dir / name_of(suites))) as ledger:
        for record in records:
            ledger.add(record)
        wanted: dict[tuple[str, str], set[CaseKey]] = {}
        for row in (row for suite in suites if suite.spec.baseline for row in ledger.rows(suite.name)):
            wanted.setdefault((row["suite"], row["system"]), set()).add(key_of(row))
        # A folder may by now hold the run that is graded again, and later ones.
        before = history["started"] if "regraded_from" in history else None
        baselines = read_baselines([_with_items(suite, ledger) for suite in suites], wanted, before)
        report = build_report(ledger, planned, baselines, history, notes, skipped=skipped)
        return report, write_reports(report, report_dir)


def _with_items(suite: AnySuite, ledger: Ledger) -> AnySuite:
    """Another tool's log is graded against them, and a report keeps them only in its records."""
    if suite.items or not suite.spec.baseline:
        return suite
    items = {record["id"]: record["item"] for record in ledger.records() if record["suite"] == suite.name}
    return replace(suite, items=[item_from(item, suite.kind) for item in items.values()])


def written_without_cases(skipped: Sequence[Skipped], command: str, notes: Sequence[str]) -> Written:
    """For a run in which no suite could run."""
    suites = [one.suite for one in skipped]
    report_dir = Path(suites[0].spec.report_dir)
    with closing(Ledger([], report_dir / name_of(suites))) as ledger:
        report = build_report(ledger, {}, {}, {"started": now(), "command": command}, notes, skipped=skipped)
        return report, write_reports(report, report_dir)

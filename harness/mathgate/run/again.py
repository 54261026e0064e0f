"""Writes new reports from records, with nothing asked."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from mathgate.files import Json
from mathgate.kinds.base import AnySuite
from mathgate.kinds.facts import Record
from mathgate.reports.baseline import read_baselines
from mathgate.reports.formats import write_reports
from mathgate.reports.gate_syntax import parse_gate
from mathgate.reports.ledger import Ledger
from mathgate.reports.report import Planned, Report, build_report, name_of

Written = tuple[Report, list[Path]]


def written_again(
    suites: list[AnySuite],
    records: Iterable[Record],
    planned: Planned,
    history: Json,
    options: Mapping[str, Any],
    notes: Sequence[str] = (),
) -> Written:
    for suite in suites:
        suite.spec = suite.spec.model_copy(update={"report_dir": "reports", **options})
        for gate in suite.gates:
            parse_gate(gate, suite.kind.measures(suite.spec))
    report_dir = Path(suites[0].spec.report_dir)
    with closing(Ledger(suites, report_dir / name_of(suites))) as ledger:
        for record in records:
            ledger.add(record)
        ids = {suite.name: {row["id"] for row in ledger.rows(suite.name)} for suite in suites}
        report = build_report(ledger, planned, read_baselines(suites, ids), history, notes)
        return report, write_reports(report, report_dir)

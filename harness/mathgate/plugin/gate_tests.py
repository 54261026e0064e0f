"""Reports each gate as a test, so that JUnit and the exit code agree."""

from collections import Counter
from typing import Any, Literal

import pytest

from mathgate.errors import printable
from mathgate.reports.report import Report

Outcome = Literal["passed", "failed", "skipped"]


def report_gates(session: pytest.Session, report: Report, stopped: str | None) -> None:
    counts = Counter(decision.status for decision in report.decisions)
    suites = {**{one.suite.name: one.suite for one in report.skipped}, **report.ledger.suites}
    for decision in report.decisions:
        suite, status = suites[decision.suite], decision.status
        name = f"gate: {decision.gate.text}" + (f" [{decision.system}]" if len(suite.systems) > 1 else "")
        outcome: Outcome = "passed" if status == "met" else "skipped" if decision.is_excused else "failed"
        category = f"{'gates' if counts[status] > 1 else 'gate'} {status}"
        _report(session, suite.path, name, outcome, category, f"{status}: {decision.detail}")
    if stopped:
        _report(session, "mathgate", "run", "failed", "run stopped", stopped)


def _report(session: pytest.Session, path: str, name: str, outcome: Outcome, category: str, text: str) -> None:
    texts: dict[str, Any] = {"passed": None, "failed": printable(text), "skipped": (path, 1, printable(text))}
    place = f"{path}::{name}", (path, 0, name)
    for report in (
        pytest.TestReport(*place, {}, "passed", None, "setup"),
        pytest.TestReport(*place, {}, outcome, texts[outcome], "call", mathgate_category=category),
        pytest.TestReport(*place, {}, "passed", None, "teardown"),
    ):
        session.config.hook.pytest_runtest_logreport(report=report)

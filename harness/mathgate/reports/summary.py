"""A report in a few lines, for the terminal."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mathgate.reports.metrics import amount
from mathgate.reports.pairing import Comparison
from mathgate.reports.report import Report
from mathgate.reports.tables import against, comparison_notes, tally

Line = tuple[str, str | None]
"""Text and its colour."""
_COLOURS = {"met": "green", "missed": "red", "undecided": "yellow", 0: "green", 1: "red", 10: "yellow"}


def summary_lines(report: Report, paths: Sequence[Path]) -> Iterator[Line]:
    yield from figure_lines(report)
    yield str(report.verdict), _COLOURS[report.verdict.exit_code]
    for index, path in enumerate(paths):
        yield f"{'' if index else 'Reports:':9}{path}", None


def figure_lines(report: Report) -> Iterator[Line]:
    for result in (result for result in report.results if result.rows):
        headline = result.suite.kind.headline
        cost = f"; cost {amount(result.metrics['cost'].value)}" if "cost" in result.metrics else ""
        yield f"{result.label}: {headline} {result.metrics[headline]}; {tally(result)}{cost}", None
        for decision in report.decisions:
            if decision.is_about(result):
                yield f"  gate {decision.gate.text}: {decision.status}; {decision.detail}", _COLOURS[decision.status]
    yield from ((comparison_line(comparison), None) for comparison in report.comparisons)
    yield from ((note, "yellow") for note in report.notes)


def comparison_line(one: Comparison) -> str:
    change = f"change {one.difference}, {len(one.broke)} broke, {len(one.fixed)} fixed, p = {one.adjusted_p_value:.3g}"
    figures = f"{change} (two-sided, {one.test})." if one.difference else "no case is graded in both."
    return f"{one.suite}, {one.system} against {against(one)}: {figures} {' '.join(comparison_notes(one))}"

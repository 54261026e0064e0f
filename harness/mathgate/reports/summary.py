"""A report on one screen, for the terminal."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from mathgate.reports.gate_syntax import DEFAULT_ALPHA
from mathgate.reports.gates import Decision
from mathgate.reports.metrics import amount, percent
from mathgate.reports.pairing import Comparison
from mathgate.reports.report import Report
from mathgate.reports.results import Result
from mathgate.reports.scoreboard import SPREAD
from mathgate.reports.scoreboard_formats import terminal_lines
from mathgate.reports.tables import against, comparison_notes, tally
from mathgate.reports.wording import counted

Line = tuple[str, str | None]
"""Text and its colour."""
_COLOURS = {"met": "green", "missed": "red", "undecided": "yellow", 0: "green", 1: "red", 10: "yellow"}
_USAGE = {
    "reasoning_tokens": "{} reasoning tokens",
    "cached_tokens": "{} cached tokens",
    "tokens_per_second": "{} tokens a second",
    "cost": "cost {}",
}
_FEW = 4
"""With more results or comparisons than this, the table speaks for those that need no attention."""
_MOST_NOTES = 6


def summary_lines(report: Report, paths: Sequence[Path]) -> Iterator[Line]:
    yield from figure_lines(report)
    yield str(report.verdict), _COLOURS[report.verdict.exit_code]
    if command := report.provenance.get("command"):
        yield f"{'Repeat:':9}{command}", None
    for index, path in enumerate([*paths, *report.provenance.get("server_logs", ())]):
        yield f"{'' if index else 'Reports:':9}{path}", None


def figure_lines(report: Report) -> Iterator[Line]:
    results = [result for result in report.results if result.rows]
    is_brief = len(results) > _FEW
    for result in results:
        yield from _result_lines(report, result, is_brief)
    yield from _untested_lines(report)
    yield from _comparison_lines(report.comparisons)
    notes = report.notes[:_MOST_NOTES] if is_brief else report.notes
    yield from ((note, "yellow") for note in notes)
    if rest := len(report.notes) - len(notes):
        yield f"The reports have {counted(rest, 'more note')}.", "yellow"
    if len(results) > 1:
        table = terminal_lines(report.scoreboard, shutil.get_terminal_size().columns)
        yield from ((line, None) for line in ("", *table, ""))


def _result_lines(report: Report, result: Result, is_brief: bool) -> Iterator[Line]:
    decisions = [decision for decision in report.decisions if decision.is_about(result)]
    needs_attention = any(decision.status != "met" for decision in decisions) or result.counts["error"] or result.early
    if needs_attention or not is_brief:
        yield _result_line(result), None
        yield from map(_gate_line, decisions)


def _untested_lines(report: Report) -> Iterator[Line]:
    """The gates of what was skipped, or left out by a selection."""
    for decision in report.decisions:
        if not any(map(decision.is_about, report.results)):
            text, colour = _gate_line(decision)
            yield f"{decision.suite} on {decision.system}: {text.strip()}", colour


def _gate_line(decision: Decision) -> Line:
    status = "" if decision.detail.startswith(f"{decision.status} after") else f"{decision.status}; "
    return f"  gate {decision.gate.text}: {status}{decision.finding}", _COLOURS[decision.status]


def _result_line(result: Result) -> str:
    metrics, headline = result.metrics, result.suite.kind.headline
    parts = [f"{result.label}: {headline} {metrics[headline]}", tally(result)]
    if SPREAD in metrics:
        parts.append(f"SD {percent(metrics[SPREAD].value)} over repeats")
    parts += [text.format(amount(metrics[name].value)) for name, text in _USAGE.items() if name in metrics]
    return "; ".join(parts)


def _comparison_lines(comparisons: list[Comparison]) -> Iterator[Line]:
    shown = comparisons
    if len(comparisons) > _FEW:
        shown = [one for one in comparisons if one.is_baseline and one.adjusted_p_value < DEFAULT_ALPHA]
    yield from ((comparison_line(one), None) for one in shown)
    if rest := len(comparisons) - len(shown):
        yield f"The reports have {counted(rest, 'more comparison' if shown else 'paired comparison')}.", None


def comparison_line(one: Comparison) -> str:
    change = f"change {one.change}, {len(one.broke)} broke, {len(one.fixed)} fixed, p = {one.adjusted_p_value:.3g}"
    figures = f"{change} (two-sided, {one.test})." if one.difference else "no case is graded in both."
    return f"{one.suite}, {one.system} against {against(one)}: {figures} {' '.join(comparison_notes(one))}"

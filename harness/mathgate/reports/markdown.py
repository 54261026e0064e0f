"""The Markdown report: the decision, the gates, the scores and what changed on one screen, and the rest folded."""

import html
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TextIO

from mathgate.errors import clip
from mathgate.kinds.measures import Code, Table, first_rows_note
from mathgate.reports.gates import Decision
from mathgate.reports.markdown_text import code, sentence, table_text
from mathgate.reports.pairing import Comparison
from mathgate.reports.report import Report
from mathgate.reports.scoreboard_formats import scores_table
from mathgate.reports.tables import (
    against,
    changes_table,
    comparison_notes,
    comparisons_table,
    disclosure_tables,
    outcomes_table,
    provenance_table,
    suite_tables,
)
from mathgate.reports.wording import counted

MOST_BYTES = 1_000_000
"""GitHub drops a job summary of more than 1 MiB."""
_MOST_ROWS = 200
_IN_VIEW = 6
"""Rows or notes of one part that stand unfolded."""
_STATUSES = {"missed": "❌ missed", "undecided": "⚠️ undecided", "met": "✅ met"}
_LEFT_OUT = "Some parts are left out, to fit a job summary. The HTML and JSON reports have them.\n"


def write_markdown(report: Report, file: TextIO) -> None:
    room, is_whole = MOST_BYTES - len(_LEFT_OUT), True
    for part in _parts(report):
        size = len(part.encode(errors="backslashreplace"))
        if size <= room:
            file.write(part)
            room -= size
        else:
            is_whole = False
    file.write("" if is_whole else _LEFT_OUT)


def _parts(report: Report) -> Iterator[str]:
    """Each is whole in itself, so that any can be left out."""
    yield f"# {sentence(report.name)}: {report.verdict.title}\n\n"
    yield from _listed([f"**{sentence(reason)}**" for reason in report.reasons], "reason")
    yield from _gates(report.decisions_by_urgency)
    if report.scoreboard.scores:
        yield table_text(scores_table(report.scoreboard))
    yield from _listed([sentence(note) for note in report.notes], "note")
    yield from _changes(report.comparisons_by_urgency)
    yield from (_folded(table.title, table_text(table)) for table in disclosure_tables(report))
    if len(report.suites) == 1:
        yield _folded("Metrics and cases", _suite(report, 0))
    else:
        yield from (_folded(f"Suite {one.name}", _suite(report, index)) for index, one in enumerate(report.suites))
    command = report.provenance.get("command")
    repeat = f"To repeat the run: {code(command)}\n\n" if command else ""
    yield _folded("How this run was made", repeat + _table(provenance_table(report)))


def _folded(title: str, body: str) -> str:
    # No Markdown is read on this line, and GitHub reads the body as Markdown only after a blank one.
    summary = html.escape(clip(title.replace("\0", ""), 300), quote=False)
    return f"<details><summary>{summary}</summary>\n\n{body}</details>\n\n"


def _table(table: Table) -> str:
    cut = first_rows_note(_MOST_ROWS, len(table.rows), " rows; the JSON and JSONL reports have them all")
    return table_text(replace(table, rows=table.rows[:_MOST_ROWS], notes=[*table.notes, *cut]))


def _listed(lines: list[str], noun: str) -> Iterator[str]:
    def bullets(some: Iterable[str]) -> str:
        return "".join(f"- {line}\n" for line in some) + "\n"

    if lines:
        yield bullets(lines[:_IN_VIEW])
    if rest := lines[_IN_VIEW:]:
        yield _folded(counted(len(rest), f"more {noun}"), bullets(rest))


def _gates(decisions: list[Decision]) -> Iterator[str]:
    def table(some: list[Decision]) -> str:
        rows = [[_STATUSES[d.status], Code(d.requirement), d.suite, d.system, d.finding] for d in some]
        return _table(Table("Gates", ["Status", "Gate", "Suite", "Model", "Found"], rows))

    shown = decisions if len(decisions) <= _IN_VIEW else [d for d in decisions if d.status != "met"]
    if shown:
        yield table(shown)
    if met := decisions[len(shown) :]:
        yield _folded(f"✅ {counted(len(met), 'gate')} met", table(met))


def _changes(comparisons: list[Comparison]) -> Iterator[str]:
    if not comparisons:
        return
    yield "### What changed\n\n"
    yield _table(comparisons_table(comparisons[:_IN_VIEW]))
    if rest := comparisons[_IN_VIEW:]:
        yield _folded(counted(len(rest), "more comparison"), _table(comparisons_table(rest)))
    broke, fixed = sum(len(one.broke) for one in comparisons), sum(len(one.fixed) for one in comparisons)
    # With fewer rows in full, more of the bare ids fit.
    for in_full in (_MOST_ROWS, 10, 0):
        body = "".join(_changed_cases(one, in_full) for one in comparisons)
        if len(body.encode(errors="backslashreplace")) < MOST_BYTES * 0.8:
            break
    yield _folded(f"The cases: {broke:,} broke, {fixed:,} fixed", body)


def _changed_cases(one: Comparison, in_full: int) -> str:
    text = f"#### {sentence(f'{one.suite}: {one.system} against {against(one)}')}\n\n"
    text += sentence(" ".join(comparison_notes(one))) + "\n\n"
    for name, pairs in (("broke", one.broke), ("fixed", one.fixed)):
        text += table_text(changes_table(name, pairs[:in_full]))
        if rest := [new for _, new in pairs[in_full:]]:
            ids = (f"{row['id']} (sample {row['sample']})" if row["sample"] else row["id"] for row in rest)
            text += f"{len(rest):,} {'more ' if in_full else ''}{name}: {code(', '.join(ids))}\n\n"
    return text


def _suite(report: Report, index: int) -> str:
    suite = report.suites[index]
    text = f"{sentence(suite.spec.description)}\n\n" if suite.spec.description else ""
    for table in (outcomes_table(report, suite), *suite_tables(report, suite)):
        text += f"#### {sentence(table.title)}\n\n{_table(table)}"
    return text

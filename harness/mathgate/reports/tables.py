"""A report as titled tables, which the Markdown and HTML writers lay out."""

import json
from collections.abc import Iterator, Sequence

from mathgate.errors import clip
from mathgate.kinds.base import AnySuite
from mathgate.kinds.measures import Code, Table, first_rows_note
from mathgate.reports.metrics import measured, percent, split_by
from mathgate.reports.pairing import Comparison
from mathgate.reports.report import Report
from mathgate.reports.results import Result

_CHANGES_SHOWN = 50
_MOST_GROUPS = 100  # as many as the HTML report shows of any table


def gates_table(report: Report) -> Table:
    rows = [[d.suite, d.system, Code(d.gate.text), d.status, d.detail] for d in report.decisions]
    return Table("Gates", ["Suite", "System", "Gate", "Status", "Detail"], rows)


def overview_tables(report: Report) -> Iterator[Table]:
    if report.decisions:
        yield gates_table(report)
    scores = [
        [r.suite.name, r.system, r.suite.kind.headline, r.metrics.get(r.suite.kind.headline), len(r.rows), tally(r)]
        for r in report.results
    ]
    note = "Every case asked is in the denominator. Intervals are 95%, and treat the cases of one problem as a cluster."
    yield Table("Scores", ["Suite", "System", "Metric", "Score", "Cases", "Outcomes"], scores, [note])
    yield from comparison_tables(report.comparisons)


def tally(result: Result) -> str:
    return ", ".join(f"{count} {outcome}" for outcome, count in result.counts.items() if count)


def against(comparison: Comparison) -> str:
    return f"the baseline ({comparison.against})" if comparison.is_baseline else comparison.against


def comparison_notes(one: Comparison) -> Iterator[str]:
    if one.unshared:
        yield f"Compared on the {one.shared} cases that both have; {one.unshared} others are in only one."
    if one.ungraded:
        yield f"{one.ungraded} shared cases are ungraded on one side or both, and are left out of these figures."
    if one.detectable_drop is None:
        yield "There are too few problems to detect a drop of any size reliably."
    else:
        yield f"These cases would show a drop of about {one.detectable_drop * 100:.1f} points four times in five."


def comparison_tables(comparisons: Sequence[Comparison]) -> Iterator[Table]:
    if not comparisons:
        return
    rows = [
        [c.suite, c.system, against(c), c.difference, len(c.broke), len(c.fixed), f"{c.adjusted_p_value:.3g}", c.test]
        for c in comparisons
    ]
    notes = [f"{c.suite}, {c.system} against {against(c)}: {' '.join(comparison_notes(c))}" for c in comparisons]
    notes.append("Cases are paired. p is two-sided, and corrected by Holm's method for the comparisons in this table.")
    yield Table("Comparisons", ["Suite", "System", "Against", "Change", "Broke", "Fixed", "p", "Test"], rows, notes)
    for one in comparisons:
        changes = [
            [new["id"], new["sample"], old["outcome"], new["outcome"], clip(new["reason"], 200)]
            for old, new in one.broke + one.fixed
        ]
        if one.is_baseline and changes:
            more = first_rows_note(_CHANGES_SHOWN, len(changes), "; `mathgate compare` lists them all")
            title = f"What changed for {one.suite} on {one.system}"
            headers = ["Id", "Sample", "Before", "Now", "Reason"]
            yield Table(title, headers, changes[:_CHANGES_SHOWN], more)


def suite_tables(report: Report, suite: AnySuite) -> Iterator[Table]:
    results = [result for result in report.results if result.suite is suite and result.rows]
    if not results:
        return
    names = [name for name in results[0].measures if any(name in result.metrics for result in results)]
    rows = [[name, *(result.metrics.get(name) for result in results)] for name in names]
    yield Table("Metrics", ["Metric", *(result.system for result in results)], rows)
    for by, metrics in suite.breakdowns.items():
        table = _breakdown(by, metrics, results)
        if table.rows or by in suite.spec.breakdown:
            yield table
    yield from suite.kind.tables(suite, report.rows(suite))


def _breakdown(by: str, metrics: Sequence[str], results: list[Result]) -> Table:
    rows = [
        [value, result.system, len(cases), *(measured(result.measures[name], cases) for name in metrics)]
        for result in results
        for value, cases in split_by(result.rows, by).items()
    ]
    rows.sort(key=lambda row: str(row[0]))
    notes = first_rows_note(_MOST_GROUPS, len(rows), " rows; the JSON report has them all")
    if not rows:
        notes = [f"No item has {by!r}. Its fields are: {', '.join(results[0].rows[0]['fields']) or 'none'}."]
    name = by.replace("_", " ")
    return Table(f"By {name}", [name.capitalize(), "System", "Cases", *metrics], rows[:_MOST_GROUPS], notes)


def provenance_table(report: Report) -> Table:
    facts = {**report.provenance, "versions": ", ".join(map(" ".join, report.provenance["versions"].items()))}
    rows = [[name, ", ".join(value) if isinstance(value, list) else value] for name, value in facts.items() if value]
    for suite in report.suites:
        rows.append([f"{suite.name}: spec", f"{suite.path}, SHA-256 {suite.spec_sha256}"])
        settings = {"seed": suite.spec.seed, **suite.spec.given()}
        rows.append([f"{suite.name}: settings", Code(json.dumps(settings, ensure_ascii=False, sort_keys=True))])
    return Table("Provenance", ["Fact", "Value"], rows)


def cell_text(value: object, table: Table) -> str:
    if value is None:
        return "–"
    return percent(value) if table.heat and isinstance(value, float) else str(value)

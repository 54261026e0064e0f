"""A report as titled tables, which the Markdown and HTML writers lay out."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from mathgate.errors import clip
from mathgate.kinds.base import AnySuite
from mathgate.kinds.measures import CaseId, Code, Formula, Row, Table, first_rows_note
from mathgate.reports.metrics import measured, percent, split_by
from mathgate.reports.pairing import Comparison
from mathgate.reports.pooling import Pair
from mathgate.reports.report import Report
from mathgate.reports.results import Result
from mathgate.reports.scoreboard import SPREAD
from mathgate.reports.wording import plain_name

_MOST_GROUPS = 100
PAIRING_NOTE = "Cases are paired. p is two-sided, and corrected by Holm's method for all of the run's comparisons."


def tally(result: Result) -> str:
    return ", ".join(f"{count} {outcome}" for outcome, count in result.counts.items() if count)


def against(comparison: Comparison) -> str:
    runs = f"{comparison.runs} runs of " if comparison.runs > 1 else ""
    return f"the baseline ({runs}{comparison.against})" if comparison.is_baseline else comparison.against


def comparison_notes(one: Comparison) -> Iterator[str]:
    if one.unshared:
        yield f"Compared on the {one.shared} cases that both have; {one.unshared} others are in only one."
    if one.ungraded:
        yield f"{one.ungraded} shared cases are ungraded on one side or both, and are left out of these figures."
    if one.widened_by:
        yield (
            f"The baseline's runs differ {one.widened_by:.1f} times as much as their items' flips explain, "
            "so the test is widened."
        )
    if one.detectable_drop is None:
        yield "There are too few problems to detect a drop of any size reliably."
    else:
        yield f"These cases would show a drop of about {one.detectable_drop * 100:.1f} points four times in five."


def comparisons_table(comparisons: Sequence[Comparison]) -> Table:
    rows = [
        [c.suite, c.system, against(c), c.change, len(c.broke), len(c.fixed), f"{c.adjusted_p_value:.3g}"]
        for c in comparisons
    ]
    return Table("Comparisons", ["Suite", "Model", "Against", "Change", "Broke", "Fixed", "p"], rows)


def changes_table(name: str, pairs: Sequence[Pair]) -> Table:
    rows = [[CaseId(new), new["sample"], _verdict(old), _verdict(new), clip(new["reason"], 200)] for old, new in pairs]
    return Table(name, [name.capitalize(), "Sample", "Before", "Now", "Reason"], rows)


def _verdict(row: Row) -> str:
    answer = clip(row.get("answer") or "", 60).replace("`", "")
    return f"{row['outcome']}: `{answer}`" if answer else row["outcome"]


def disclosure_tables(report: Report) -> Iterator[Table]:
    """Where people, and not the grader, shaped the scores."""
    if overridden := report.overridden:
        rows = [
            [CaseId(row), row["suite"], row["system"], row["sample"], was["outcome"], row["outcome"], was["note"]]
            for row in overridden
            for was in [row["overridden"]]
        ]
        headers = ["Id", "Suite", "Model", "Sample", "Graded", "Overridden to", "The reviewer's note"]
        yield Table(f"Verdicts that a reviewer overrode ({len(rows)})", headers, rows)
    if excluded := [[suite.name, *entry] for suite in report.suites for entry in suite.spec.exclude.items()]:
        note = "They were not asked, and are in no denominator."
        yield Table(f"Excluded items ({len(excluded)})", ["Suite", "Id", "Why"], excluded, [note])
    if errata := [
        [suite.name, key, Formula(gold)] for suite in report.suites for key, gold in suite.spec.errata.items()
    ]:
        yield Table(f"Corrected golds ({len(errata)})", ["Suite", "Id", "The right gold"], errata)


def outcomes_table(report: Report, suite: AnySuite) -> Table:
    rows = [[result.system, len(result.rows), *result.counts.values()] for result in report.results_of(suite)]
    return Table("Outcomes", ["Model", "Cases", *map(plain_name, suite.kind.outcomes)], rows)


def suite_tables(report: Report, suite: AnySuite) -> Iterator[Table]:
    results = report.results_of(suite)
    if not results:
        return
    yield _metrics(results)
    for by, metrics in suite.breakdowns.items():
        table = _breakdown(by, metrics, results)
        if table.rows or by in suite.spec.breakdown:
            yield table
    yield from suite.kind.tables(suite, report.rows(suite))


def _metrics(results: list[Result]) -> Table:
    names = [name for name in results[0].measures if any(name in result.metrics for result in results)]
    rows = [[plain_name(name), Code(name), *(_figure(result, name) for result in results)] for name in names]
    return Table("All metrics", ["Metric", "Name in gates", *(result.system for result in results)], rows)


def _figure(result: Result, name: str) -> object:
    metric = result.metrics.get(name)
    return percent(metric.value) if metric and name == SPREAD else metric


def _breakdown(by: str, metrics: Sequence[str], results: list[Result]) -> Table:
    """The worst group comes first, by the lowest that any model has of the first metric."""
    groups: dict[str, list[list[Any]]] = {}
    for result in results:
        for value, cases in split_by(result.rows, by).items():
            figures = [measured(result.measures[name], cases) for name in metrics]
            groups.setdefault(value, []).append([value, result.system, len(cases), *figures])

    def badness(value: str) -> tuple[float, str]:
        return min((row[3].value for row in groups[value] if row[3]), default=1), value

    rows = [row for value in sorted(groups, key=badness) for row in groups[value]]
    notes = first_rows_note(_MOST_GROUPS, len(rows), " rows; the JSON report has them all")
    if not rows:
        notes = [f"No item has {by!r}. Its fields are: {', '.join(results[0].rows[0]['fields']) or 'none'}."]
    name = by.replace("_", " ")
    headers = [name.capitalize(), "Model", "Cases", *map(plain_name, metrics)]
    return Table(f"By {name}, worst first", headers, rows[:_MOST_GROUPS], notes)


def provenance_table(report: Report) -> Table:
    facts = {**report.provenance, "versions": ", ".join(map(" ".join, report.provenance["versions"].items()))}
    rows: list[list[str]] = [
        [plain_name(name), value if isinstance(value, str) else _as_code(value)]
        for name, value in facts.items()
        if value and name != "command"
    ]
    for suite in report.suites:
        rows.append([f"{suite.name}: spec", f"{suite.path}, SHA-256 {suite.spec_sha256}"])
        if suite.spec.credit or suite.spec.licence:
            rows.append([f"{suite.name}: data", "; ".join(filter(None, [suite.spec.credit, suite.spec.licence]))])
        if suite.gates:
            rows.append([f"{suite.name}: gates as written", Code("; ".join(suite.gates))])
        rows.append([f"{suite.name}: settings", _as_code({"seed": suite.spec.seed, **suite.spec.given()})])
    return Table("Provenance", ["Fact", "Value"], rows)


def _as_code(value: object) -> Code:
    return Code(json.dumps(value, ensure_ascii=False, sort_keys=True))

"""The reports for programs: JSON, JSONL and CSV."""

import csv
import json
import re
from typing import Any, TextIO

from mathgate.files import Json
from mathgate.kinds.facts import Record, Row, fact
from mathgate.kinds.records import roster_of
from mathgate.kinds.suite_data import suite_data
from mathgate.reports.gates import Decision
from mathgate.reports.metrics import Metric, measured, split_by
from mathgate.reports.pairing import Comparison
from mathgate.reports.report import Report
from mathgate.reports.results import Result
from mathgate.reports.stored import REPORT_FORMAT
from mathgate.reports.wording import without_nul

_CASE_KEYS = ("suite", "id", "system", "sample", "outcome")
_INTERNAL = ("reply_keys", "position", "format", "item")


def write_jsonl(report: Report, file: TextIO) -> None:
    file.writelines(report.ledger.lines())


def _gate_data(decision: Decision) -> Json:
    facts = ("status", "suite", "system", "detail", "margin", "by_selection", "lacks_baseline")
    return {"gate": decision.gate.text, **{name: getattr(decision, name) for name in facts}}


def _overview(report: Report) -> Json:
    seeds = {suite.spec.seed for suite in report.suites}
    return {
        "format": REPORT_FORMAT,
        "name": report.name,
        "verdict": vars(report.verdict),
        "notes": report.notes,
        "gates": list(map(_gate_data, report.decisions)),
        "skipped": [one.data() for one in report.skipped],
        "comparisons": [comparison_data(comparison) for comparison in report.comparisons],
        "averages": [
            {"system": one.system, "metric": one.headline, **(_metric_data(one.metric) or {})}
            for one in report.scoreboard.averages.values()
        ],
        "overrides": [
            {**{name: fact(row, name) for name in _CASE_KEYS}, "overridden": row["overridden"]}
            for row in report.overridden
        ],
        "provenance": {
            **report.provenance,
            "seed": seeds.pop() if len(seeds) == 1 else None,
            "specs": [suite_data(suite) for suite in report.suites],
        },
    }


def write_json(report: Report, file: TextIO) -> None:
    file.write(json.dumps(_overview(report), indent=2, ensure_ascii=False).removesuffix("\n}") + ',\n  "results": [')
    for index, result in enumerate(report.results):
        figures = json.dumps(_result_data(result), indent=2, ensure_ascii=False).removesuffix("\n}")
        # On one line: indented, a large suite's cases would bury the figures.
        cases = json.dumps([_outcome(row) for row in result.rows], ensure_ascii=False)
        file.write(f'{"," if index else ""}\n{figures},\n  "cases": {cases}\n}}'.replace("\n", "\n    "))
    # What a part of a suite leaves out, so that `regrade` and `merge` can decide its gates as the run did.
    rosters = {one.suite.name: roster_of(one.suite) for one in report.results if len(one.rows) < one.size}
    file.write("\n  ]" + (f',\n  "rosters": {json.dumps(rosters, ensure_ascii=False)}' if rosters else "") + "\n}\n")


def _metric_data(metric: Metric | None) -> Json | None:
    if metric is None:
        return None
    return {end: getattr(metric, end) for end in ("value", "low", "high") if getattr(metric, end) is not None}


def _result_data(result: Result) -> Json:
    headline = result.suite.kind.headline
    breakdowns = {
        by: {
            value: {"cases": len(rows), headline: _metric_data(measured(result.measures[headline], rows))}
            for value, rows in sorted(split_by(result.rows, by).items())
        }
        for by in result.suite.breakdowns
    }
    return {
        "suite": result.suite.name,
        "system": result.system,
        "planned": result.planned,
        "stopped_early": bool(result.early),
        "counts": result.counts,
        "excluded": result.suite.spec.exclude,
        "errata": result.suite.spec.errata,
        "metrics": {name: _metric_data(metric) for name, metric in result.metrics.items()},
        "breakdowns": {by: groups for by, groups in breakdowns.items() if groups},
    }


def _outcome(row: Row) -> list[Any]:
    """All that a later run needs of this case, so that the JSON report alone can be a baseline."""
    more: Json = {"answer": row.get("answer")} if row["outcome"] == "unresolved" else {}
    if row["cluster"] != row["id"]:
        more["item"] = {"variant_of": row["cluster"]}
    return [row["id"], row["sample"], row["outcome"], *([more] if more else [])]


def comparison_data(comparison: Comparison) -> Json:
    changed = {
        name: [{"id": after["id"], "sample": after["sample"]} for _, after in getattr(comparison, name)]
        for name in ("broke", "fixed")
    }
    return {**vars(comparison), **changed, "difference": _metric_data(comparison.difference)}


def write_csv(report: Report, file: TextIO) -> None:
    def flat(record: Record) -> Json:
        item = {"gold" if name == "answer" else name: value for name, value in record["item"].items()}
        return {
            **{name: value for name, value in record.items() if name not in _INTERNAL},
            **{k: v for k, v in item.items() if k not in record},
        }

    columns = {name: None for record in report.ledger.records() for name in flat(record)}
    file.write("\ufeff")  # without it, Excel reads UTF-8 as Windows-1252
    writer = csv.writer(file)
    writer.writerow(map(inert, columns))
    for cells in map(flat, report.ledger.records()):
        writer.writerow(inert(cells.get(name)) for name in columns)


def inert(value: Any) -> Any:
    """A cell that a spreadsheet will not run as a formula: a leading apostrophe marks it as text."""
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    text = without_nul(value)
    return f"'{text}" if re.match(r"[\t\r\n]|\s*[=+\-@＝＋－＠]", text) else text

"""Fills in the page. Text from models and servers reaches it only escaped, or as JSON that the script shows as text."""

import base64
import hashlib
import json
from collections.abc import Iterator
from importlib.resources import files
from typing import Any, TextIO

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from mathgate.kinds.measures import Code
from mathgate.reports.metrics import Metric, percent
from mathgate.reports.report import Report
from mathgate.reports.results import Result
from mathgate.reports.tables import cell_text, comparison_tables, gates_table, provenance_table, suite_tables, tally

# Beyond these a browser is slow to open the page. The records have everything.
MOST_CASES = 20_000
TEXT_BUDGET = 30_000_000
MOST_TABLE_ROWS = 100


def write_html(report: Report, file: TextIO) -> None:
    script = _asset("typeset.js") + _asset("cases.js")
    environment = SandboxedEnvironment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.tests |= {
        "metric": lambda value: isinstance(value, Metric),
        "code": lambda value: isinstance(value, Code),
    }
    page = environment.from_string(_asset("page.html")).generate(
        report=report,
        gates=gates_table(report),
        scores=[(result, _thresholds(report, result)) for result in report.results if result.rows],
        comparisons=list(comparison_tables(report.comparisons)),
        suites=[(suite, list(suite_tables(report, suite))) for suite in report.suites],
        provenance=provenance_table(report),
        cases=_cases(report),
        left_out=max(0, len(report.ledger) - MOST_CASES),
        most_rows=MOST_TABLE_ROWS,
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        cell_text=cell_text,
        percent=percent,
        tally=tally,
    )
    file.writelines(page)


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _thresholds(report: Report, result: Result) -> list[float]:
    gates = (d.gate for d in report.decisions if d.is_about(result))
    return [gate.bound for gate in gates if gate.metric == result.suite.kind.headline and gate.field is None]


def _cases(report: Report) -> Iterator[str]:
    """Each case as JSON. When there are too many, successes are the first to be left out."""
    total = len(report.ledger)
    spare_successes = MOST_CASES - (total - sum(result.successes for result in report.results))
    longest = max(600, TEXT_BUDGET // min(total, MOST_CASES))
    changes = {
        (one.suite, one.system, after["id"], after["sample"]): name
        for one in report.comparisons
        for name, pairs in (("broke", one.broke), ("fixed", one.fixed))
        for _, after in (pairs if one.is_baseline else ())
    }
    room = MOST_CASES
    for record in report.ledger.records():
        kind = report.ledger.suites[record["suite"]].kind
        is_success = record["outcome"] == kind.outcomes[0]
        if not room or (is_success and (spare_successes := spare_successes - 1) < 0):
            continue
        room -= 1
        key = record["suite"], record["system"], record["id"], record["sample"]
        case: dict[str, Any] = {name: record[name] for name in ("suite", "system", "id", "sample", "outcome", "reason")}
        case |= {
            "good": is_success,
            "change": changes.get(key),
            "tags": record["item"].get("tags", []),
            "texts": [(label, _shortened(text, longest)) for label, text in kind.explain(record)],
            "claims": record.get("claims", [])[: longest // 100],
        }
        # No "<" is left, so no text can close the script element or open a comment in it.
        yield json.dumps(case, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _shortened(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    return (
        f"{text[: longest // 3]}\n\n[… {len(text) - longest:,} characters are left out; the records have them "
        f"…]\n\n{text[longest // 3 - longest :]}"
    )

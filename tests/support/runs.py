"""Runs made in this process from verdicts alone, for tests that need many."""

from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

from mathgate.reports.baseline import read_baselines
from mathgate.reports.data_files import write_json
from mathgate.reports.early import rank_of
from mathgate.reports.ledger import Ledger
from mathgate.reports.report import build_report, results_of
from mathgate.run.referee import Referee, problem_of
from mathgate.run.suites import load_suite

_DAYS = count()


def record_of(case, outcome):
    outcome = {True: "correct", False: "wrong"}.get(outcome, outcome)
    place = {"suite": case.suite.name, "id": case.item.id, "system": case.system, "sample": case.sample}
    item = case.item.model_dump(exclude_defaults=True)
    return {**place, "outcome": outcome, "reason": "", "position": case.position, "item": item}


def run(spec, outcome_of, *, chosen=lambda case: True, save=None, **options):
    """`outcome_of(case)` is True, False or an outcome. With `save`, the JSON report goes into that folder."""
    loaded = load_suite(Path(spec), {"model": ["openai/m"], **options}, {})
    suite, cases = loaded.suite, list(filter(chosen, loaded.cases))
    wanted = {}
    for case in cases:
        wanted.setdefault((suite.name, case.system), set()).add((case.item.id, case.sample))
    planned, baselines = (
        {key: len(own) for key, own in wanted.items()},
        read_baselines([suite], wanted) if suite.spec.baseline else {},
    )
    referee = Referee(results_of([suite], lambda _: [], planned, baselines), 4)
    ledger = Ledger([suite], Path(spec).parent)
    for case in sorted(cases, key=lambda case: rank_of(suite, problem_of(case))):
        if not referee.watches(case) or referee.leave_to_ask(case).result(timeout=0):
            referee.see(ledger.add(record_of(case, outcome_of(case))))
    started = datetime(2026, 1, 1) + timedelta(days=next(_DAYS))
    report = build_report(ledger, planned, baselines, {"started": started.isoformat()})
    ledger.close()
    if save:
        report.path = Path(save, f"{suite.name}-{started:%Y%m%dT%H%M%SZ}.json")
        report.path.parent.mkdir(exist_ok=True)
        with report.path.open("w", encoding="utf-8") as file:
            write_json(report, file)
    return report


def number_of(case):
    return int(case.item.id[1:])


def statuses(report):
    return [decision.status for decision in report.decisions]

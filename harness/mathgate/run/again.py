"""New reports from stored ones, with nothing asked: grading a run again, and merging shards."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.kinds.base import AnySuite, Case
from mathgate.kinds.records import record_of, reply_in
from mathgate.reports.baseline import read_baselines
from mathgate.reports.formats import write_reports
from mathgate.reports.gate_syntax import parse_gate
from mathgate.reports.ledger import Ledger
from mathgate.reports.report import Planned, Report, build_report, name_of
from mathgate.reports.stored import StoredReport
from mathgate.run.plan import INCIDENTAL_SETTINGS
from mathgate.run.suites import load_suite
from mathgate.specs.settings import Settings
from mathgate.specs.validation import located

Written = tuple[Report, list[Path]]


def regrade(stored: StoredReport, spec_paths: Sequence[Path], options: Mapping[str, Any]) -> Written:
    """With `spec_paths`, the golds, marking and gates are those of the specs as they are now."""
    suites = {suite.name: suite for suite in stored.suites}
    current: dict[tuple[str, str], Any] = {}
    for path in spec_paths:
        current |= _revise(path, suites)

    def regraded(record: Json) -> Json:
        suite, reply = suites[record["suite"]], reply_in(record)
        item = suite.kind.item_model.model_validate(record["item"])
        case = Case(
            suite, current.get((suite.name, item.id), item), record["system"], record["sample"], record["position"]
        )
        with located(f"{suite.name}: {item.id}"):
            suite.kind.check_item(suite.spec, case.item)
        if case.item != item:
            if suite.kind.request(case) != suite.kind.request(Case(suite, item, case.system, case.sample, 0)):
                raise MathgateError(
                    f"{suite.path}: {item.id} now asks something else, so its reply is stale. Run it again."
                )
            reply.pop("judge", None)  # it ruled on another gold
        return record_of(case, reply)

    planned = {(result["suite"], result["system"]): result["planned"] for result in stored.data["results"]}
    history = {"started": stored.data["provenance"]["started"], "regraded_from": stored.path.name}
    return _written(list(suites.values()), map(regraded, stored.records()), planned, history, options)


def _revise(path: Path, suites: dict[str, AnySuite]) -> dict[tuple[str, str], Any]:
    """Takes a suite's marking from its spec as it is now, and its settings from the run that made the replies."""
    name = load_suite(path, {}, {"trust_spec": True}).suite.name
    if name not in suites:
        raise MathgateError(
            f"{path}: is the suite {name!r}, and the report has {', '.join(suites)}. Name its own spec."
        )
    suite = suites[name]
    loaded = load_suite(path, {**suite.spec.given(), "trust_spec": True, "shard": None}, {})
    if loaded.skipped:
        raise MathgateError(f"{path}: {loaded.skipped}")
    settings = {name: getattr(suite.spec, name) for name in Settings.model_fields}
    suite.spec = loaded.suite.spec.model_copy(update=settings)
    suite.spec_sha256, suite.items_sha256 = loaded.suite.spec_sha256, loaded.suite.items_sha256
    return {(name, item.id): item for item in loaded.items}


def merge(reports: Sequence[StoredReport], options: Mapping[str, Any]) -> Written:
    suites: dict[str, AnySuite] = {}
    shards: dict[str, Path] = {}
    planned: Counter[tuple[str, str]] = Counter()
    for report in reports:
        shard = report.suites[0].spec.shard
        if shard is None:
            raise MathgateError(f"{report.path}: is a whole run, not a shard. Merge reports made with --mg-shard.")
        if shard in shards:
            raise MathgateError(f"{report.path}: is the shard {shard}, and so is {shards[shard]}. Keep one of them.")
        shards[shard] = report.path
        for suite in report.suites:
            _refuse_unlike(report, suite, suites.setdefault(suite.name, suite))
        if _version(report) != _version(reports[0]):
            raise MathgateError(f"{report.path}: was graded by another release than {reports[0].path}. Regrade both.")
        planned.update({(result["suite"], result["system"]): result["planned"] for result in report.data["results"]})
    counts = {int(shard.partition("/")[2]) for shard in shards}
    if len(counts) > 1:
        raise MathgateError(f"Found the shards {', '.join(shards)}, which split the run in different ways. Use one N.")
    count = counts.pop()
    missing = [f"{index}/{count}" for index in range(1, count + 1) if f"{index}/{count}" not in shards]
    for suite in suites.values():
        _refuse_partial(suite, sum(planned[suite.name, system] for system in suite.systems), missing)
        suite.spec = suite.spec.model_copy(update={"shard": None})
    history = {
        "started": min(report.data["provenance"]["started"] for report in reports),
        "commit": reports[0].data["provenance"]["commit"],
        "merged_from": [report.path.name for report in reports],
    }
    records = (record for report in reports for record in report.records())
    return _written(list(suites.values()), records, planned, history, options)


def _refuse_partial(suite: AnySuite, covered: int, missing: list[str]) -> None:
    """A shard with no case writes no report, so it may be missing."""
    if covered < suite.size and missing:
        raise MathgateError(
            f"Missing shards: {', '.join(missing)}. Gates are decided on the whole, so add their reports."
        )
    if covered < suite.size and not suite.spec.limit:
        raise MathgateError(
            f"The shards have {covered} of the {suite.size} cases of {suite.name}, so one of them left some out. "
            "Run every shard on the same specs, without -k or -m."
        )


def _version(report: StoredReport) -> str:
    return str(report.data["provenance"]["versions"]["mathgate"])


def _refuse_unlike(report: StoredReport, suite: AnySuite, first: AnySuite) -> None:
    def traits(one: AnySuite) -> Json:
        # Each job of a CI matrix may have its own copy of a server.
        aside = {*INCIDENTAL_SETTINGS - {"gate"}, "shard", "base_url", "judge_base_url", "system", "device"}
        return {"systems": one.systems, "items": one.items_sha256, **one.spec.model_dump(exclude=aside)}

    ours, theirs = traits(suite), traits(first)
    if unlike := [name for name in ours if ours[name] != theirs.get(name)]:
        raise MathgateError(
            f"{report.path}: is not a shard of the same run: the suite {suite.name} differs in {', '.join(unlike)}. "
            "Run every shard with the same specs and settings."
        )


def _written(
    suites: list[AnySuite], records: Iterable[Json], planned: Planned, history: Json, options: Mapping[str, Any]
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
        report = build_report(ledger, planned, read_baselines(suites, ids), history)
        return report, write_reports(report, report_dir)

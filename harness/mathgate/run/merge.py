"""Joins the shards of a run."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.kinds.base import AnySuite
from mathgate.reports.skipped import Skipped, skipped_in
from mathgate.reports.stored import StoredReport, reports_in
from mathgate.run.again import Written, written_again
from mathgate.run.plan import INCIDENTAL_SETTINGS
from mathgate.specs.trust import URL_SETTINGS


def shards_in(folder: Path) -> list[StoredReport]:
    """Without other files, whole runs, and a shard's unfinished report where it was then resumed."""
    shards = [report for report in reports_in(folder) if report.suites and report.suites[0].spec.shard]
    latest = {report.suites[0].spec.shard: report for report in shards}
    if not shards:
        raise MathgateError(f"{folder}: holds no .json report of a shard. Name reports made with --mg-shard.")
    return [report for report in shards if report in latest.values() or _is_finished(report)]


def _is_finished(report: StoredReport) -> bool:
    return all(len(one["cases"]) == one["planned"] and not one["counts"]["error"] for one in report.data["results"])


def merge(reports: Sequence[StoredReport], options: Mapping[str, Any]) -> Written:
    missing = _missing_shards(reports)
    suites: dict[str, AnySuite] = {}
    planned: Counter[tuple[str, str]] = Counter()
    results = [result for report in reports for result in report.data["results"]]
    for report in reports:
        for suite in report.suites:
            _refuse_unlike(report, suite, suites.setdefault(suite.name, suite))
        _refuse_unfit(report, reports[0])
    for suite in suites.values():
        _refuse_partial(suite, results, missing)
        suite.spec = suite.spec.model_copy(update={"shard": None})
    for result in results:
        planned[result["suite"], result["system"]] += result["planned"]
    records = (record for report in reports for record in report.records())
    skipped = _skipped_by_all(reports, suites)
    return written_again(list(suites.values()), records, planned, _history(reports), options, skipped=skipped)


def _skipped_by_all(reports: Sequence[StoredReport], ran: Mapping[str, AnySuite]) -> list[Skipped]:
    skipped = {one.suite.name: one for report in reports for one in skipped_in(report)}
    return [one for name, one in skipped.items() if name not in ran]


def _history(reports: Sequence[StoredReport]) -> Json:
    return {
        "started": min(report.data["provenance"]["started"] for report in reports),
        "commit": reports[0].data["provenance"]["commit"],
        "merged_from": [report.path.name for report in reports],
    }


def _missing_shards(reports: Sequence[StoredReport]) -> list[str]:
    """Refuses reports that are not different shards of one split."""
    shards: dict[str, Path] = {}
    for report in reports:
        shard = report.suites[0].spec.shard if report.suites else None
        if shard is None:
            raise MathgateError(f"{report.path}: is a whole run, not a shard. Merge reports made with --mg-shard.")
        if shard in shards:
            raise MathgateError(f"{report.path}: is the shard {shard}, and so is {shards[shard]}. Keep one of them.")
        shards[shard] = report.path
    counts = {int(shard.partition("/")[2]) for shard in shards}
    if len(counts) > 1:
        raise MathgateError(f"Found the shards {', '.join(shards)}, which split the run in different ways. Use one N.")
    count = counts.pop()
    return [f"{index}/{count}" for index in range(1, count + 1) if f"{index}/{count}" not in shards]


def _refuse_unfit(report: StoredReport, first: StoredReport) -> None:
    if _version(report) != _version(first):
        raise MathgateError(f"{report.path}: was graded by another release than {first.path}. Regrade both.")
    if left_out := report.data["provenance"].get("left_out"):
        raise MathgateError(f"{report.path}: left out {', '.join(left_out)}. Run every shard without -k or -m.")


def _refuse_partial(suite: AnySuite, results: list[Json], missing: list[str]) -> None:
    """A shard with no case writes no report, so it may be missing."""
    own = [result for result in results if result["suite"] == suite.name]
    covered = sum(result["planned"] for result in own)
    if covered >= suite.size:
        return
    if missing:
        raise MathgateError(
            f"Missing shards: {', '.join(missing)}. Gates are decided on the whole, so add their reports."
        )
    if len({case[0] for result in own for case in result["cases"]}) < (suite.spec.limit or math.inf):
        raise MathgateError(
            f"The shards have {covered} of the {suite.size} cases of {suite.name}, so one of them left some out. "
            "Run every shard on the same specs, without -k or -m."
        )


def _version(report: StoredReport) -> str:
    return str(report.data["provenance"]["versions"]["mathgate"])


def _refuse_unlike(report: StoredReport, suite: AnySuite, first: AnySuite) -> None:
    def traits(one: AnySuite) -> Json:
        # Each job of a CI matrix may have its own copy of a server.
        aside = {*INCIDENTAL_SETTINGS - {"gate"}, *URL_SETTINGS, "shard", "device"}
        return {"systems": one.systems, "items": one.items_sha256, **one.spec.model_dump(exclude=aside)}

    ours, theirs = traits(suite), traits(first)
    if unlike := [name for name in ours if ours[name] != theirs.get(name)]:
        raise MathgateError(
            f"{report.path}: is not a shard of the same run: the suite {suite.name} differs in {', '.join(unlike)}. "
            "Run every shard with the same specs and settings."
        )

"""Earlier runs, as a baseline or a history sees them: what one system did on one suite, and under what conditions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.kinds.base import AnySuite
from mathgate.kinds.measures import Rows
from mathgate.reports.noise import Track
from mathgate.reports.pooling import CaseKey
from mathgate.reports.stored import STAMP, StoredReport

_CONDITIONS = (
    *("prompt", "completions", "api", "shots", "extra_body", "max_tokens", "temperature", "top_p", "stop"),
    *("reasoning_effort", "repeats", "judge", "scoring"),
)
_OPENING = re.compile(rb'\W*"format":\s*\d+,\s*"name"')


@dataclass(eq=False)
class EarlierRun:
    report: StoredReport
    suite: AnySuite
    result: Json
    """Its entry in the report's `results`."""

    @property
    def system(self) -> str:
        return str(self.result["system"])

    @property
    def name(self) -> str:
        return self.report.path.name

    @property
    def rows(self) -> Rows:
        return self.report.outcomes[self.suite.name][self.system]

    def verdicts(self) -> Iterator[tuple[str, CaseKey, str]]:
        """Each case's problem, key and outcome. Rows would be too slow for a year of nights."""
        for item_id, sample, outcome, *more in self.result["cases"]:
            original = more[0].get("item", {}).get("variant_of") if more else None
            yield original or item_id, (item_id, sample), outcome

    @property
    def cases(self) -> frozenset[CaseKey]:
        return frozenset((case[0], case[1]) for case in self.result["cases"])

    @property
    def gates(self) -> list[Json]:
        about = self.suite.name, self.system
        return [gate for gate in self.report.data["gates"] if (gate["suite"], gate["system"]) == about]

    @property
    def fault(self) -> str | None:
        """Why its score says nothing sure of the system."""
        if self.result.get("stopped_early"):
            return "stopped early"
        if len(self.result["cases"]) < self.result["planned"]:
            return "unfinished"
        allows_errors = any(gate["gate"].startswith("error_rate") and gate["status"] == "met" for gate in self.gates)
        return "had errors" if self.result["counts"]["error"] and not allows_errors else None

    @property
    def unmet_gate(self) -> str | None:
        """A run that had nothing to be compared with is the start of a series."""
        unmet = [gate for gate in self.gates if gate["status"] != "met" and not gate.get("lacks_baseline")]
        if any(gate["status"] == "missed" for gate in unmet):
            return "missed a gate"
        return "left a gate undecided" if unmet else None

    def differences_from(self, suite: AnySuite, system: str) -> list[str]:
        ours, theirs = self.suite.spec_of(self.system), suite.spec_of(system)
        unlike = [name for name in _CONDITIONS if getattr(ours, name, None) != getattr(theirs, name, None)]
        return unlike + (["items"] if suite.items_sha256 != self.suite.items_sha256 else [])


def runs_of(report: StoredReport, suite: str) -> list[EarlierRun]:
    results = [result for result in report.data["results"] if result["suite"] == suite and result["cases"]]
    return [EarlierRun(report, report.suite(suite), result) for result in results]


def tracks_of(runs: Sequence[EarlierRun], cases: frozenset[CaseKey] | set[CaseKey]) -> dict[str, Track]:
    """For each problem, how many of these cases of it each run got right."""
    tracks: defaultdict[str, list[float]] = defaultdict(lambda: [0] * len(runs))
    for place, run in enumerate(runs):
        success = run.suite.kind.outcomes[0]
        for problem, key, outcome in run.verdicts():
            if key in cases:
                tracks[problem][place] += outcome == success
    return dict(tracks)


@dataclass
class Folder:
    path: Path
    reports: list[StoredReport]
    """Oldest first."""
    unreadable: list[str]
    """Why each damaged report was refused."""


def read_folder(path: Path, before: str | None = None) -> Folder:
    """The reports beneath a folder, whatever they are called."""
    reports, unreadable = [], []
    # Records without their report are reported as damage, lest a folder of them pass for an empty one.
    lost = {file.with_suffix(".json") for file in path.rglob("*.jsonl") if STAMP.search(file.stem)}
    for file in sorted({*path.rglob("*.[jJ][sS][oO][nN]"), *path.rglob("*.json.gz"), *lost}):
        try:
            reports.append(StoredReport(file))
        except MathgateError as error:
            if _looks_like_report(file):
                unreadable.append(str(error))
    return Folder(path, [one for one in _one_a_run(reports) if before is None or one.started < before], unreadable)


def _one_a_run(reports: list[StoredReport]) -> list[StoredReport]:
    """Oldest first. The latest regraded report takes the place of its source."""
    reports = sorted(reports, key=lambda report: (report.started, report.finished))
    by_source = {report.data["provenance"].get("regraded_from") or report.path: report for report in reports}
    kept = {_identity(report): report for report in by_source.values() if report.path.name not in by_source}
    return sorted(kept.values(), key=lambda report: (report.started, report.finished))


def _identity(report: StoredReport) -> tuple[str, ...]:
    """The same for a copy in another folder, which is no further run."""
    figures = [(result["counts"], result.get("metrics")) for result in report.data["results"]]
    return report.path.name, report.started, report.finished, str(figures)


def _looks_like_report(file: Path) -> bool:
    if STAMP.search(file.stem) or file.with_suffix(".jsonl").exists():
        return True
    try:
        with file.open("rb") as opened:
            start = opened.read(100)
    except OSError:
        return not file.is_dir()
    return not start or bool(_OPENING.match(start))

"""The earlier runs that each system of a suite is compared with."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mathgate.errors import MathgateError, clip
from mathgate.kinds.base import AnySuite
from mathgate.kinds.measures import Rows
from mathgate.reports.baseline_folder import chosen_from
from mathgate.reports.earlier import EarlierRun, Folder, read_folder, runs_of
from mathgate.reports.logged import GradedLog, UnrelatedBaseline, report_or_log
from mathgate.reports.pairing import counterpart
from mathgate.reports.pooling import CaseKey
from mathgate.reports.results import Result
from mathgate.reports.stored import StoredReport
from mathgate.reports.wording import counted
from mathgate.specs.validation import located

Wanted = Mapping[tuple[str, str], set[CaseKey]]
"""The cases to compare, by suite and system, of the suites that have a baseline."""


@dataclass
class Baseline:
    runs: list[EarlierRun] = field(default_factory=list)
    """Oldest first."""
    notes: list[str] = field(default_factory=list)
    why_empty: str = "the baseline has none of its cases"
    is_first_run: bool = False
    latest_rows: Rows | None = None
    """Those of the last run, with its answers where its records were kept."""

    def lend_to(self, result: Result) -> None:
        result.baseline, result.older_baselines = self.latest_rows, [run.rows for run in self.runs[:-1]]
        result.why_no_baseline, result.is_first_run = self.why_empty, self.is_first_run

    def caveats(self, suite: AnySuite, system: str) -> Iterator[str]:
        """What it is made of, and what besides the system could explain a change."""
        if not self.runs:
            yield f"{suite.name}: {self.why_empty}, so nothing was compared."
        yield from (f"{suite.name} on {system}: {note}" for note in self.notes)
        for log in (run.report for run in self.runs if isinstance(run.report, GradedLog)):
            yield f"{suite.name}: the baseline's replies in {log.path} were graded here. Their prompts may differ."
            yield from log.notes
        if unlike := dict.fromkeys(name for run in self.runs for name in run.differences_from(suite, system)):
            yield f"{suite.name}: the baseline differs in its {', '.join(unlike)}. Cases are paired by id all the same."
        if overrides := sum(one["suite"] == suite.name for run in self.runs for one in run.report.overrides):
            yield f"{suite.name}: the baseline includes {counted(overrides, 'override')} by a reviewer."


Baselines = Mapping[tuple[str, str], Baseline]
"""By suite and system."""


def read_baselines(suites: Sequence[AnySuite], wanted: Wanted, before: str | None = None) -> Baselines:
    """A report that shares nothing with the run is refused. Of a folder's runs, only those `before` a time count."""
    sources: dict[str, StoredReport | Folder] = {}
    for path in dict.fromkeys(path for suite in suites for path in suite.spec.baseline):
        users = [suite for suite in suites if path in suite.spec.baseline]
        source = sources[path] = _opened(Path(path), before, users)
        if isinstance(source, StoredReport):
            _refuse_unrelated(source, [suite.name for suite in users], wanted)
    by_name = {suite.name: suite for suite in suites}
    return {key: _baseline(by_name[key[0]], key[1], cases, sources) for key, cases in wanted.items()}


def _opened(path: Path, before: str | None, suites: Sequence[AnySuite]) -> StoredReport | Folder:
    if not path.exists() and not path.suffix:
        raise MathgateError(
            f"{path}: there is no such file or folder. Check the path. For a first run, make the folder."
        )
    return read_folder(path, before) if path.is_dir() else report_or_log(path, suites)


def _baseline(
    suite: AnySuite, system: str, cases: set[CaseKey], opened: Mapping[str, StoredReport | Folder]
) -> Baseline:
    sources = [opened[path] for path in dict.fromkeys(suite.spec.baseline)]
    folders = [source for source in sources if isinstance(source, Folder)]
    baseline = Baseline(*chosen_from(folders, suite, system, cases)) if folders else Baseline()
    for source in sources:
        if isinstance(source, StoredReport):
            baseline.runs += _run_in(source, suite, system, cases)
    # One run counted twice would make the score look steadier than it is.
    unique = {run.report.path.resolve(): run for run in baseline.runs}
    baseline.runs = sorted(unique.values(), key=lambda run: run.report.started)
    if baseline.runs:
        latest = baseline.runs[-1]
        baseline.latest_rows, baseline.is_first_run = latest.report.rows()[suite.name][latest.system], False
    return baseline


def _run_in(report: StoredReport, suite: AnySuite, system: str, cases: set[CaseKey]) -> list[EarlierRun]:
    """The one to compare with, if the report has any of these items."""
    runs = {run.system: run for run in runs_of(report, suite.name)}
    if not _shares_ids(list(runs.values()), cases):
        return []
    with located(str(report.path)):
        return [runs[counterpart(suite.name, system, runs)]]


def _shares_ids(runs: Sequence[EarlierRun], cases: set[CaseKey]) -> bool:
    ids = {item_id for item_id, _ in cases}
    return any(item_id in ids for run in runs for item_id, _ in run.cases)


def _refuse_unrelated(report: StoredReport, suites: Sequence[str], wanted: Wanted) -> None:
    ours: dict[str, set[CaseKey]] = {name: set() for name in suites}
    for (name, _), cases in wanted.items():
        ours.get(name, set()).update(cases)
    if not any(_shares_ids(runs_of(report, name), cases) for name, cases in ours.items()):
        raise UnrelatedBaseline(f"{report.path}: the baseline shares no case with this run. {_mismatch(report, ours)}")


def _mismatch(report: StoredReport, ours: Mapping[str, set[CaseKey]]) -> str:
    for name, cases in ours.items():
        if runs := runs_of(report, name):
            old, new = _some_of([row["id"] for row in runs[0].rows]), _some_of(sorted(key[0] for key in cases))
            return (
                f"Both have the suite {name}, but its ids are {old} there and {new} here; cases pair by suite and id. "
                "Give the report of a run of the same items, or make a new baseline."
            )
    return (
        f"It has the suites {', '.join(suite.name for suite in report.suites) or '(none)'}, and this run has "
        f"{', '.join(ours)}; cases pair by suite and id. Give the report of a run of the same suite."
    )


def _some_of(ids: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(ids))
    return ", ".join(repr(clip(one, 40)) for one in distinct[:3]) + (", …" if distinct[3:] else "")

"""Another tool's log as a baseline. Its replies are graded here, so that a change of grader is no change of score."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.kinds.base import AnySuite, Case
from mathgate.kinds.facts import Record
from mathgate.kinds.recorded import recorded_reply
from mathgate.kinds.records import record_of
from mathgate.reports.stored import STAMP, RowsBySuite, StoredReport
from mathgate.systems.faults import CallFailed
from mathgate.systems.recording import Recording


class UnrelatedBaseline(MathgateError):
    """A sound report, but not of these specs."""


class GradedLog(StoredReport):
    """The report of the run that would have replayed the log to these suites."""

    def __init__(self, recording: Recording, suites: Sequence[AnySuite]) -> None:
        self.path, self.notes = recording.path, list(recording.notes())
        self.started = self.finished = ""  # so that it counts as the oldest
        self.suites, self.overrides = list(suites), []
        self.outcomes = self._rows_of(record for suite in suites for record in _records(recording, suite))
        self.data = {"provenance": {}, "gates": [], "results": list(self._results())}

    @property
    def has_records(self) -> bool:
        return False

    def rows(self) -> RowsBySuite:
        return self.outcomes

    def _results(self) -> Iterator[Json]:
        for suite, systems in self.outcomes.items():
            for system, rows in systems.items():
                yield {
                    "suite": suite,
                    "system": system,
                    "planned": len(rows),
                    "counts": Counter(row["outcome"] for row in rows),
                    "cases": [[row["id"], row["sample"], row["outcome"]] for row in rows],
                }


def _records(recording: Recording, suite: AnySuite) -> Iterator[Record]:
    system = f"replay/{recording.path}"
    for item in suite.items if "correct" in suite.kind.outcomes else ():
        try:
            outputs = recording.replies_to(suite.name, item.id, getattr(item, "question", None) or "")
        except CallFailed as doubt:
            raise MathgateError(str(doubt)) from None
        for place, output in enumerate(outputs):
            case = Case(suite, item, system, place if output.sample is None else output.sample, 0)
            yield record_of(case, recorded_reply(recording, output))


def report_or_log(path: Path, suites: Sequence[AnySuite]) -> StoredReport:
    try:
        return StoredReport(path)
    except MathgateError as error:
        fault = error
    if path.suffix in (".md", ".html") or STAMP.search(path.stem):
        raise fault
    try:
        recording = Recording(path)
    except MathgateError:
        # A file of that sort was most likely meant as a report.
        if path.with_suffix(".json").exists() or ".json" in path.suffixes:
            raise fault from None
        raise
    if not recording.outputs or recording.outputs[0].tool == "mathgate":
        raise fault
    recording.refuse_unless_one_systems()
    return _unless_unrelated(GradedLog(recording, suites), suites)


def _unless_unrelated(log: GradedLog, suites: Sequence[AnySuite]) -> GradedLog:
    if not log.outcomes:
        raise UnrelatedBaseline(
            f"{log.path}: the baseline shares no case with this run: it has neither the questions nor the ids of "
            f"{', '.join(suite.name for suite in suites)}. Give the log of a run of the same problems."
        )
    return log

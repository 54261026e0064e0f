"""The earlier run that a suite is compared with."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mathgate.errors import MathgateError
from mathgate.kinds.base import AnySuite
from mathgate.kinds.measures import Rows, all_rows
from mathgate.reports.pairing import counterpart
from mathgate.reports.stored import StoredReport
from mathgate.reports.wording import counted
from mathgate.specs.validation import located

_CONDITIONS = (
    "prompt",
    "api",
    "shots",
    "extra_body",
    "max_tokens",
    "temperature",
    "top_p",
    "stop",
    "reasoning_effort",
    "repeats",
    "judge",
    "scoring",
)


@dataclass(frozen=True)
class Baseline:
    suite: AnySuite
    rows: Mapping[str, Rows]
    """By system."""
    report: StoredReport

    def caveats(self, suite: AnySuite) -> Iterator[str]:
        """What besides the system could explain a change."""
        specs = [
            (suite.spec_of(one), self.suite.spec_of(counterpart(suite.name, one, self.rows))) for one in suite.systems
        ]
        unlike = [
            name
            for name in _CONDITIONS
            if any(getattr(now, name, None) != getattr(before, name, None) for now, before in specs)
        ]
        unlike += ["items"] if suite.items_sha256 != self.suite.items_sha256 else []
        if unlike:
            yield f"{suite.name}: the baseline differs in its {', '.join(unlike)}. Cases are paired by id all the same."
        if overrides := sum(one["suite"] == suite.name for one in self.report.overrides):
            yield f"{suite.name}: the baseline includes {counted(overrides, 'override')} by a reviewer."


def read_baselines(suites: Sequence[AnySuite], ids: Mapping[str, set[str]]) -> dict[str, Baseline]:
    """The baseline of each suite that has one. A baseline that shares nothing with the run is refused."""
    baselines: dict[str, Baseline] = {}
    for path in dict.fromkeys(suite.spec.baseline for suite in suites if suite.spec.baseline):
        users = [suite for suite in suites if suite.spec.baseline == path]
        baselines |= _baselines_in(path, users, ids)
    return baselines


def _baselines_in(path: str, suites: Sequence[AnySuite], ids: Mapping[str, set[str]]) -> dict[str, Baseline]:
    stored = StoredReport(Path(path))
    rows = stored.rows()
    baselines = {}
    for suite in suites:
        systems = rows.get(suite.name, {})
        if any(row["id"] in ids[suite.name] for row in all_rows(systems)):
            with located(path):
                for system in suite.systems:
                    counterpart(suite.name, system, systems)
            baselines[suite.name] = Baseline(stored.suite(suite.name), systems, stored)
    if not baselines:
        raise MathgateError(
            f"{path}: the baseline shares no case with this run. It has the suites {', '.join(rows) or '(none)'}, "
            f"and this run has {', '.join(suite.name for suite in suites)}; cases pair by suite and id. "
            "Give the report of a run of the same suite."
        )
    return baselines

"""Suites that could not run."""

from collections.abc import Iterator
from dataclasses import dataclass

from mathgate.files import Json
from mathgate.kinds.base import AnySuite
from mathgate.kinds.suite_data import suite_data, suite_from
from mathgate.reports.gates import Decision, untested_gates
from mathgate.reports.stored import StoredReport

_NO_SYSTEM = "no model"


@dataclass(frozen=True)
class Skipped:
    suite: AnySuite
    reason: str
    is_required: bool
    """Whether it was named on the command line, and not merely found in a folder or left to another shard."""

    def __str__(self) -> str:
        gates = f" Not tested: {'; '.join(self.suite.gates)}." if self.suite.gates else ""
        return f"{self.suite.path} is skipped: {self.reason}{'.' if gates and self.reason[-1] != '.' else ''}{gates}"

    def decisions(self) -> Iterator[Decision]:
        for system in (self.suite.systems or [_NO_SYSTEM]) if self.is_required else ():
            yield from untested_gates(self.suite, system, f"the suite could not run: {self.reason}", by_selection=False)

    def data(self) -> Json:
        facts = {"reason": self.reason, "gates": self.suite.gates, "required": self.is_required}
        return {"suite": self.suite.name, **facts, "spec": suite_data(self.suite)}


def skipped_from(data: Json) -> Skipped:
    return Skipped(suite_from(data["spec"]), data["reason"], data["required"])


def skipped_in(report: StoredReport) -> list[Skipped]:
    return list(map(skipped_from, report.data.get("skipped", ())))

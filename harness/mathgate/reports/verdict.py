"""The run's verdict and exit code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mathgate.kinds.base import AnySuite
from mathgate.reports.gates import Decision
from mathgate.reports.results import Result

PASSED, WORSE, UNMEASURED = 0, 1, 10
_TITLES = {PASSED: "Passed", WORSE: "Worse than required", UNMEASURED: "Could not measure"}


@dataclass(frozen=True)
class RunVerdict:
    exit_code: int
    title: str
    reasons: list[str]

    def __str__(self) -> str:
        return f"{self.title}: {'; '.join(self.reasons)}."


def _is_error_allowance(gate: str) -> bool:
    return bool(re.match(r"\s*error_rate(\.\w+)?\s*[<≤=]", gate))


def allows_errors(suite: AnySuite) -> bool:
    return any(map(_is_error_allowance, suite.gates))


def verdict_of(results: Sequence[Result], decisions: Sequence[Decision], stopped: bool) -> RunVerdict:
    worse = [f"{d.suite} on {d.system} missed the gate {d.gate.text}" for d in decisions if d.status == "missed"]
    unmeasured = ["the run stopped early"] if stopped else []
    for result in results:
        counts, has_gates = result.counts, bool(result.suite.gates)
        if not has_gates and (misses := result.graded - result.successes):
            worse.append(f"{misses} of {len(result.rows)} cases of {result.label} were not right, and it has no gates")
        if not has_gates and counts.get("unresolved"):
            unmeasured.append(f"{result.label} has {counts['unresolved']} unresolved")
        if counts["error"] and not _errors_are_allowed(result, decisions):
            unmeasured.append(f"{result.label} has {counts['error']} error{'s' if counts['error'] > 1 else ''}")
        elif not result.graded and not stopped:
            unmeasured.append(f"nothing of {result.label} was graded")
    if not stopped:
        undecided = [d for d in decisions if d.status == "undecided" and not d.by_selection]
        unmeasured += [f"the gate {d.gate.text} is undecided for {d.suite} on {d.system}" for d in undecided]
        unmeasured += [] if results else ["nothing was graded"]
    if worse or unmeasured:
        code = WORSE if worse else UNMEASURED
        return RunVerdict(code, _TITLES[code], worse + unmeasured)
    if selected := sum(decision.by_selection for decision in decisions):
        reason = f"a selection left {selected} of {len(decisions)} gates undecided, so this run decides nothing"
        return RunVerdict(PASSED, "Not decided", [reason])
    return RunVerdict(PASSED, _TITLES[PASSED], ["every gate was met" if decisions else "every case was right"])


def _errors_are_allowed(result: Result, decisions: Sequence[Decision]) -> bool:
    allowances = [d for d in decisions if d.is_about(result) and _is_error_allowance(d.gate.text)]
    return bool(allowances) and (bool(result.suite.spec.shard) or all(d.status_so_far == "met" for d in allowances))

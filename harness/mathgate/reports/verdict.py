"""The run's verdict and exit code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mathgate.kinds.base import AnySuite
from mathgate.kinds.measures import COMMON
from mathgate.reports.gates import Decision
from mathgate.reports.results import Result

PASSED, WORSE, UNMEASURED = 0, 1, 10
_TITLES = {PASSED: "Passed", WORSE: "Worse than required", UNMEASURED: "Could not measure"}
_NOT_ABOUT_ANSWERS = {
    *COMMON,
    *("no_answer_rate", "truncated_rate", "unresolved_rate", "judged", "accuracy_spread", "variant_gap", "fsr"),
    *("infrastructure_rate", "timeout_rate", "first_event_p50", "first_event_p95"),
}


@dataclass(frozen=True)
class RunVerdict:
    exit_code: int
    title: str
    reasons: list[str]

    def __str__(self) -> str:
        return f"{self.title}: {'; '.join(self.reasons)}."


def _is_error_allowance(gate: str) -> bool:
    return bool(re.match(r"\s*error_rate(\.\w+)?\s*[<≤=]", gate))


def allows_errors(suite: AnySuite, system: str) -> bool:
    return any(map(_is_error_allowance, suite.gates_of(system)))


def unchecked(results: Sequence[Result]) -> list[Result]:
    """Those of gated suites that have no gate on how often the answers are right."""
    return [
        result
        for result in results
        if result.suite.gates and all(gate.metric in _NOT_ABOUT_ANSWERS for gate in result.gates)
    ]


def verdict_of(
    results: Sequence[Result], decisions: Sequence[Decision], stopped: bool, unrun: Sequence[str] = ()
) -> RunVerdict:
    """`unrun` names the suites that were skipped or left out."""
    worse = [f"{d.suite} on {d.system} missed the gate {d.gate.text}" for d in decisions if d.status == "missed"]
    worse += [reason for result in results for reason in _failed_cases(result)]
    unmeasured = _unmeasured(results, decisions, stopped)
    if worse or unmeasured:
        code = WORSE if worse else UNMEASURED
        return RunVerdict(code, _TITLES[code], worse + unmeasured)
    return _qualified(_passed(results, decisions), results, unrun)


def _unmeasured(results: Sequence[Result], decisions: Sequence[Decision], stopped: bool) -> list[str]:
    ungraded = [reason for result in results for reason in _ungraded_cases(result, decisions, stopped)]
    if stopped:
        return ["the run stopped early", *ungraded]
    return [*ungraded, *_undecided(decisions), *([] if results else ["nothing was graded"])]


def _qualified(verdict: RunVerdict, results: Sequence[Result], unrun: Sequence[str]) -> RunVerdict:
    """With what a pass does not show."""
    verdict.reasons.extend(f"nothing checks {one.suite.kind.headline} for {one.label}" for one in unchecked(results))
    if unrun:
        verdict.reasons[0] = verdict.reasons[0].replace("every gate", "every gate that was tested")
        verdict.reasons.append(f"{', '.join(unrun)} did not run")
    return verdict


def _passed(results: Sequence[Result], decisions: Sequence[Decision]) -> RunVerdict:
    if selected := sum(decision.by_selection for decision in decisions):
        reason = f"a selection left {selected} of {len(decisions)} gates undecided, so this run decides nothing"
        return RunVerdict(PASSED, "Not decided", [reason])
    if first := sum(decision.is_first_run for decision in decisions):
        reason = f"this is a first run, so {first} of {len(decisions)} gates had no baseline yet; none was missed"
        return RunVerdict(PASSED, "Not decided", [reason])
    if not decisions and any(result.suite.only_measures for result in results):
        return RunVerdict(PASSED, "Measured", ["no gate was set, so wrong answers fail nothing"])
    return RunVerdict(PASSED, _TITLES[PASSED], ["every gate was met" if decisions else "every case was right"])


def _is_plain_test(suite: AnySuite) -> bool:
    """Whether each case must be right, as any test must pass."""
    return not (suite.gates or suite.only_measures)


def _failed_cases(result: Result) -> Iterator[str]:
    if _is_plain_test(result.suite) and (misses := result.graded - result.successes):
        yield f"{misses} of {len(result.rows)} cases of {result.label} were not right, and it has no gates"


def _ungraded_cases(result: Result, decisions: Sequence[Decision], stopped: bool) -> Iterator[str]:
    counts = result.counts
    if _is_plain_test(result.suite) and counts.get("unresolved"):
        yield f"{result.label} has {counts['unresolved']} unresolved"
    if counts["error"] and not _errors_are_allowed(result, decisions):
        yield f"{result.label} has {counts['error']} error{'s' if counts['error'] > 1 else ''}"
    elif not result.graded and not stopped:
        yield f"nothing of {result.label} was graded"


def _undecided(decisions: Sequence[Decision]) -> list[str]:
    undecided = [d for d in decisions if d.status == "undecided" and not d.is_excused]
    return [f"the gate {d.gate.text} is undecided for {d.suite} on {d.system}" for d in undecided]


def _errors_are_allowed(result: Result, decisions: Sequence[Decision]) -> bool:
    allowances = [d for d in decisions if d.is_about(result) and _is_error_allowance(d.gate.text)]
    return bool(allowances) and (bool(result.suite.spec.shard) or all(d.status_so_far == "met" for d in allowances))

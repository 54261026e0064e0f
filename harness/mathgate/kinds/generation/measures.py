"""The metrics of generation suites. A rate is over everything requested, unless it says otherwise."""

from collections.abc import Callable
from dataclasses import replace
from statistics import fmean

from mathgate.kinds.generation.stream import INFRASTRUCTURE, MATHEMATICS
from mathgate.kinds.measures import COMMON, Amount, Measure, Rate, Row, Rows, of_values, outcome_rate, quantile
from mathgate.maths.syntax.vocabulary import words
from mathgate.systems.endpoint import GATES

RAN = ("passed", "failed", "unverified")
_ISOMORPHISM_CODES = ("not_transformed", "technique_mismatch")


def is_verified(row: Row) -> bool:
    return bool(row["outcome"] == "verified")


def is_unrefuted(row: Row) -> bool:
    return is_verified(row) and row.get("audit") != "refuted"


def is_outage(row: Row) -> bool:
    return bool(row["outcome"] == "error" or row.get("cause_class") == INFRASTRUCTURE)


def text_of(question: str) -> str:
    """Copies are found by their text, since each gets a fresh id."""
    return "".join(question.split())


def distinct_verified(rows: Rows) -> int:
    verified = [row for row in rows if is_verified(row)]
    return len({text_of(row["question"]) if "question" in row else number for number, row in enumerate(verified)})


def _of_delivered(score: Callable[[Row], bool]) -> Rate:
    return Rate(lambda row: score(row) if "question" in row else None)


def _count(test: Callable[[Row], bool]) -> Amount:
    return Amount(lambda rows: sum(map(test, rows)), only_grows=True)


def _gate_measures(gate: str) -> dict[str, Measure]:
    def status(row: Row) -> str | None:
        supposed = {True: "passed", False: "failed", None: None}[row.get("supposed")]
        return supposed or row.get("gates", {}).get(gate)

    return {
        f"{gate}_pass_rate": Rate(lambda row: status(row) == "passed" if status(row) in RAN else None),
        f"{gate}_never_ran_rate": Rate(lambda row: status(row) not in RAN, counts_ungraded=True),
    }


def _objective_code(row: Row) -> str | None:
    code: str | None = row.get("gate_codes", {}).get("objective_map")
    return code


MEASURES: dict[str, Measure] = {
    "verified_yield": outcome_rate("verified"),
    "unrefuted_yield": Rate(is_unrefuted),
    "yield_without_templates": Rate(
        lambda row: is_verified(row) and not row.get("template") and not row.get("guard_replaced")
    ),
    "distinct_verified": Amount(distinct_verified),
    **{f"{outcome}_rate": outcome_rate(outcome) for outcome in ("warning", "rejected", "missing")},
    "infrastructure_rate": Rate(is_outage, counts_ungraded=True),
    "mathematical_failure_rate": Rate(lambda row: row.get("cause_class") == MATHEMATICS),
    "timeout_rate": Rate(lambda row: row.get("cause") == "timeout"),
    "refuted_verified": _count(lambda row: is_verified(row) and row.get("audit") == "refuted"),
    "confirmed_yield": Rate(lambda row: is_verified(row) and row.get("audit", "confirmed") == "confirmed"),
    "audit_coverage": _of_delivered(lambda row: row["audit"] != "unchecked"),
    "solver_disagreement_rate": Rate(
        lambda row: {"agrees": False, "disagrees": True}.get(row.get("second_opinion", ""))
    ),
    "fallback_rate": Rate(lambda row: row.get("template", False)),
    "topic_guard_rate": Rate(lambda row: row.get("topic_guard", False)),
    "source_copy_rate": Rate(lambda row: row.get("copies_source", False)),
    "objective_failure_rate": Rate(lambda row: _objective_code(row) is not None),
    "isomorphism_failure_rate": Rate(lambda row: _objective_code(row) in _ISOMORPHISM_CODES),
    "retry_rate": _of_delivered(lambda row: (row["attempts"] or 1) > 1),
    "mean_attempts": of_values("attempts", fmean),
    **{name: measure for gate in GATES for name, measure in _gate_measures(gate).items()},
    "first_event_p50": of_values("first_event", quantile(0.5)),
    "first_event_p95": of_values("first_event", quantile(0.95)),
    **COMMON,
}
# A server that delivers nothing uses no template, retries nothing and is quick.
_OF_WHAT_WAS_DELIVERED = words(
    "fallback_rate topic_guard_rate source_copy_rate objective_failure_rate isomorphism_failure_rate retry_rate "
    "mean_attempts latency_mean latency_p50 latency_p95 latency_max"
)
for _name, _measure in MEASURES.items():
    if _name in _OF_WHAT_WAS_DELIVERED and isinstance(_measure, Rate | Amount):
        MEASURES[_name] = replace(_measure, rests_on=lambda row: "question" in row)

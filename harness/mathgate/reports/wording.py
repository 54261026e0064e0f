"""How every report words metrics, reasons and cells."""

import re
from collections.abc import Iterator

from mathgate.kinds.measures import Table
from mathgate.reports.metrics import percent

_METRIC_NAMES = {
    "accuracy_spread": "Standard deviation over repeats",
    "no_answer_rate": "Gave no answer",
    "truncated_rate": "Cut off before an answer",
    "unresolved_rate": "Could not be graded",
    "error_rate": "Failed to run",
    "majority": "The commonest answer is right",
    "judged": "Verdicts from the judge",
    "variant_accuracy": "Accuracy on variants",
    "variant_gap": "Lead of originals over variants",
    "latency_mean": "Seconds a reply, mean",
    "latency_p50": "Seconds a reply, median",
    "latency_p95": "Seconds a reply, 95th percentile",
    "latency_max": "Seconds for the slowest reply",
    "reasoning_tokens": "Output tokens spent on reasoning",
    "cached_tokens": "Input tokens read from a cache",
    "tokens_per_second": "Output tokens a second, all requests together",
    "reply_tokens_per_second": "Output tokens a second, within one request",
    "strict_accuracy": "Accuracy by strict scoring",
    "cleo_accuracy": "Accuracy by Cleo's scoring",
    "fsr": "Answer is in a box",
    "faa": "Final answer is right",
    "faa_unflagged": "Final answer is right, of unflagged items",
    "pss": "Checked steps that hold",
    "pss_coverage": "Claims that were checked and bear on the problem",
    "derived": "Answer is derived by checked steps",
    "derived_accuracy": "Answer is right and derived",
    "pss_prm": "Soundness by the reward model",
    "pss_critic": "Soundness by the critic",
    "formalization": "Problem stated faithfully",
    "verified_yield": "Verified by the server",
    "unrefuted_yield": "Verified and not refuted",
    "confirmed_yield": "Verified and confirmed by the audit",
    "yield_without_templates": "Verified, templates aside",
    "distinct_verified": "Distinct verified problems",
    "refuted_verified": "Verified problems that the audit refutes",
    "warning_rate": "Delivered with a warning",
    "rejected_rate": "Rejected by the server",
    "missing_rate": "Not delivered",
    "infrastructure_rate": "Fell short on infrastructure",
    "mathematical_failure_rate": "Fell short on mathematics",
    "timeout_rate": "Timed out",
    "audit_coverage": "Problems that the audit could check",
    "solver_disagreement_rate": "The solver disagrees",
    "fallback_rate": "Made from a fixed template",
    "topic_guard_rate": "The topic guard stepped in",
    "source_copy_rate": "Copies its source problem",
    "objective_failure_rate": "Missed its learning goal",
    "isomorphism_failure_rate": "Not a true variant of its source",
    "retry_rate": "Needed another attempt",
    "mean_attempts": "Attempts a problem",
    "first_event_p50": "Seconds to the first event, median",
    "first_event_p95": "Seconds to the first event, 95th percentile",
}
_METRIC_FAMILIES = (
    (r"pass@1|pass\^1", "One sample is right"),
    (r"pass@(\d+)", r"Any of \1 samples is right"),
    (r"pass\^(\d+)", r"All of \1 samples are right"),
    (r"(\w+)_pass_rate", r"Passed the server's \1 gate"),
    (r"(\w+)_never_ran_rate", r"Never reached the server's \1 gate"),
)


def plain_name(metric: str) -> str:
    for pattern, name in _METRIC_FAMILIES:
        if found := re.fullmatch(pattern, metric):
            return found.expand(name)
    return _METRIC_NAMES.get(metric, metric.replace("_", " ").capitalize())


def quoted_parts(text: str) -> Iterator[tuple[str, bool]]:
    """A reason in pieces, each with whether backticks quote it. Clipping may have left the last quotation open."""
    for index, part in enumerate(text.split("`")):
        if part:
            yield part, index % 2 == 1


def cell_text(value: object, table: Table) -> str:
    if value is None:
        return "–"
    return percent(value) if table.heat and isinstance(value, float) else str(value)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def without_nul(text: str) -> str:
    """Tools take a file with a NUL for binary, and spreadsheets end the cell there. Its symbol stands in for it."""
    return text.replace("\0", "␀")

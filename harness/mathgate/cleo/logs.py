"""Reads Inspect's logs, for a summary of them and for the items that they have tried."""

import math
from collections import Counter
from pathlib import Path
from typing import Any

from mathgate.cleo.store import as_json, now, write_all
from mathgate.cleo.workers import say
from mathgate.errors import MathgateError, clip, missing_extra
from mathgate.files import Json
from mathgate.kinds.solving import SolvingKind

_SUMMARY_FORMAT = 1
_KEPT = (
    "candidate_expression_latex",
    "numeric_error",
    "strict_pass",
    "cleo_pass",
    "judge_used",
    "judge_error",
    "solver_tool_calls",
)


def log_files(folder: Path) -> list[Path]:
    """Inspect's JSON logs are told from other JSON by the time that starts their names."""
    return sorted([*folder.rglob("*.eval"), *folder.rglob("????-??-??T??[-:]??[-:]??*.json")])


def read_log(path: Path) -> Json:
    """One log's entry in the summary."""
    try:
        from inspect_ai.log import read_eval_log
    except ImportError:
        raise missing_extra("Reading Inspect's logs", "inspect") from None
    try:
        log = read_eval_log(str(path))
    except Exception as error:  # a damaged archive fails in many ways
        return {"name": str(path), "error": f"{type(error).__name__}: {clip(str(error), 300)}"}
    samples = [_sample(sample) for sample in log.samples or ()]
    counts = Counter(sample["outcome"] for sample in samples)
    ungraded = counts["unresolved"] + counts["error"]
    bounds = {"low": counts["correct"], "high": counts["correct"] + ungraded}
    return {
        "name": str(path),
        "status": log.status,
        "task": log.eval.task,
        "model": log.eval.model,
        "results": _finite(log.results.model_dump(mode="json")) if log.results else None,
        "counts": {**{outcome: counts[outcome] for outcome in SolvingKind.outcomes}, "ungraded": ungraded},
        "accuracy": {name: count / len(samples) for name, count in bounds.items()} if samples else None,
        "samples": samples,
    }


def _sample(sample: Any) -> Json:
    scores = sample.scores or {}
    score = scores.get("cleo_bench_scorer") or next(iter(scores.values()), None)
    facts = (score and score.metadata) or {}
    entry = {"id": str(sample.id), "epoch": sample.epoch, "has_reply": bool(sample.output.choices) and not sample.error}
    if score is None:
        return {
            **entry,
            "outcome": "error",
            "reason": clip(sample.error.message, 300) if sample.error else "It has no score.",
        }
    outcome = facts.get("outcome") if facts.get("outcome") in SolvingKind.outcomes else _outcome(score.value, facts)
    return {**entry, "outcome": outcome, "reason": score.explanation, **{name: facts.get(name) for name in _KEPT}}


def _outcome(value: Any, facts: Json) -> str:
    """Of a sample that Cleo Bench scored, where 0 may mean that it could not be graded."""
    passed = facts.get("final_pass", value in (1, "C"))
    if passed is not None:
        return "correct" if passed else "wrong"
    if facts.get("judge_error"):
        return "error"
    return "unresolved" if facts.get("candidate_expression_latex") else "no_answer"


def _finite(value: Any) -> Any:
    """JSON has no NaN, which is the mean of no scores."""
    if isinstance(value, dict):
        return {key: _finite(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_finite(part) for part in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def summarize(folder: Path, output: Path) -> Json:
    paths = log_files(folder)
    if not paths:
        found = "has no log of Inspect's" if folder.is_dir() else "no such folder"
        raise MathgateError(f"{folder}: {found}. Run `inspect eval` first, or name its folder with --log-dir.")
    logs = [read_log(path) for path in paths]
    unread = [log for log in logs if "error" in log]
    if len(unread) == len(logs):
        raise MathgateError(f"{folder}: no log can be read. {unread[0]['name']}: {unread[0]['error']}")
    for log in unread:
        say(f"Warning: {log['name']}: {log['error']}")
    summary = {"format": _SUMMARY_FORMAT, "log_dir": str(folder), "num_logs": len(logs), "logs": logs}
    summary["generated_at"] = now()
    write_all({output: as_json(summary)})
    return summary

"""Reads a stored event stream: the server's verdict, its gates, and why a request fell short."""

import re
from dataclasses import dataclass, field
from typing import Any

from mathgate.errors import clip
from mathgate.files import Json
from mathgate.kinds.facts import Reply
from mathgate.systems.endpoint import GATES, MAX_STREAM_BYTES, events

INFRASTRUCTURE, MATHEMATICS, UNCHECKABLE = "infrastructure", "mathematics", "uncheckable"
_VERDICTS = {"pass": "verified", "partial": "warning", "fail": "rejected"}
_EVENT_SHAPES: dict[str, type[Any]] = {"result": list, "error": dict, "step": dict, "attempt": dict}
_TEMPLATE, _TOPIC_GUARD = "deterministic-topic-generator", "deterministic-topic-guard"
_OUTAGE_CODES = {"no_refs", "generation_failed", "sympy_error", "independent_resolve_error", "orchestrator", "rag"}
_ENGINE_OUTAGE = re.compile(r"math-engine.*(fetch failed|\b5\d\d\b|timed? ?out)", re.DOTALL | re.IGNORECASE)
_UNUSABLE_OUTPUT = re.compile(r"(?i)no object generated|could not parse|did not match schema|invalid json")
_ENDINGS = {
    "closed": ("no_result", "The stream ended with neither a problem nor an error."),
    "dropped": ("connection_dropped", "The connection was dropped before a problem came."),
    "timeout": ("timeout", "No problem came before the deadline (--mg-timeout)."),
    "too_long": ("stream_too_long", f"The stream ran past {MAX_STREAM_BYTES // 2**20} MiB without a problem."),
}


@dataclass
class Transcript:
    problems: list[Any] | None = None
    error: Json | None = None
    steps: dict[str, Json] = field(default_factory=dict)
    """The last word on each gate in the last attempt, in the shape of a problem's `gates`."""
    failures: list[str] = field(default_factory=list)
    """The codes of failed steps, in every attempt."""
    breaches: list[str] = field(default_factory=list)
    """Where the stream departs from the protocol."""
    used_stored_intent: bool = False

    def take(self, name: str, data: Any) -> None:
        if not isinstance(data, _EVENT_SHAPES.get(name, object)):
            self.breaches.append(f"a malformed {name} event")
        elif name == "result":
            if self.problems is not None:
                self.breaches.append("more than one result")
            elif not data:
                self.breaches.append("an empty result")
            self.problems = data
        elif name == "error":
            self.error = data
        elif name == "attempt":
            self.steps = {gate: step for gate, step in self.steps.items() if gate in GATES[:2]}
        elif name == "step" and data.get("index") in range(1, 7) and data.get("status") != "started":
            self._take_step(GATES[int(data["index"]) - 1], str(data.get("status")), str(data.get("summary") or ""))

    def _take_step(self, gate: str, status: str, summary: str) -> None:
        step = self.steps[gate] = {"step": gate, "status": "passed" if status == "completed" else status}
        if status == "failed":
            code, _, message = summary.partition(":")
            step |= {"failure_code": clip(code, 60), "failure_message": message.strip()}
            self.failures.append(step["failure_code"])
        self.used_stored_intent |= gate == "intent" and "시드" in summary


def transcript_of(stream: str) -> Transcript:
    transcript = Transcript()
    for name, data in events(stream):
        transcript.take(name, data)
    return transcript


def facts_of(reply: Reply, slot: int = 0, count: int = 1) -> Json:
    """The facts of one requested problem. Only the problem in its own place counts: never the best of several."""
    transcript = transcript_of(reply["stream"])
    problems = transcript.problems or []
    problem = problems[slot] if slot < len(problems) else None
    if len(problems) > count:
        transcript.breaches.append("more problems than were asked for")
    if problem is not None and not _is_problem(problem):
        transcript.breaches.append("a problem without a verdict, question or answer")
        problem = None
    facts = _missing(transcript, reply["ending"], slot) if problem is None else _delivered(problem, transcript)
    # Step events describe only the first of a request's runs.
    if slot == 0:
        facts |= {"step_failures": transcript.failures, "stored_intent": transcript.used_stored_intent}
    return facts | ({"breaches": transcript.breaches} if transcript.breaches else {})


def _verdict(problem: Json) -> str | None:
    if "overall" in problem:
        return str(problem["overall"]) if problem["overall"] in _VERDICTS.values() else None
    return _VERDICTS.get(str(problem.get("verification_status")))


def _is_problem(problem: Any) -> bool:
    texts = ("question_latex", "answer_latex")
    return (
        isinstance(problem, dict)
        and bool(_verdict(problem))
        and all(isinstance(problem.get(key), str) for key in texts)
    )


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _delivered(problem: Json, transcript: Transcript) -> Json:
    gates = [gate for gate in _listed(problem.get("gates")) if isinstance(gate, dict)]
    refiners = [str(name) for name in _listed(problem.get("refined_by"))]
    outcome, attempts = _verdict(problem), problem.get("attempt_count")
    facts = {
        "outcome": outcome,
        "reason": "The server verified it.",
        "question": problem["question_latex"],
        "answer": problem["answer_latex"],
        **_gate_facts(gates),
        "attempts": attempts if isinstance(attempts, int) else None,
        "generation_model": str(problem.get("generation_model", "unknown")),
        "refined_by": refiners,
        "template": _TEMPLATE in refiners or problem.get("generation_model") == _TEMPLATE,
        "topic_guard": _TOPIC_GUARD in refiners,
        "guard_replaced": any(
            name == _TOPIC_GUARD and after != "refiner"
            for name, after in zip(refiners, [*refiners[1:], ""], strict=False)
        ),
    }
    if outcome != "verified":
        facts |= _cause(gates) or {"cause": "unexplained", "cause_class": UNCHECKABLE, "reason": "No gate says why."}
    elif any(gate.get("status") != "passed" for gate in gates):
        transcript.breaches.append("a verified problem with a gate that did not pass")
    if transcript.error:
        transcript.breaches.append(f"an error beside the result: {clip(str(transcript.error.get('message')))}")
    return facts


def _gate_facts(gates: list[Json]) -> Json:
    return {
        "gates": {str(gate.get("step")): str(gate.get("status")) for gate in gates},
        "gate_ms": {
            str(g.get("step")): g["duration_ms"] for g in gates if isinstance(g.get("duration_ms"), int | float)
        },
        "gate_codes": {str(g.get("step")): str(g.get("failure_code")) for g in gates if g.get("status") == "failed"},
    }


def _cause(gates: list[Json]) -> Json | None:
    """The first failed gate, or else the one that could not decide."""
    failed = [gate for gate in gates if gate.get("status") == "failed"]
    telling = failed or [gate for gate in gates if gate.get("status") == "unverified"]
    if not telling:
        return None
    gate, code = telling[0], str(telling[0].get("failure_code", "unexplained"))
    message = str(gate.get("failure_message", ""))
    # With the engine down, even equal answers cannot be compared, so a "mismatch" then proves nothing.
    engine_is_down = any(_ENGINE_OUTAGE.search(str(one.get("failure_message", ""))[:2000]) for one in gates)
    is_outage = (code in _OUTAGE_CODES and not _UNUSABLE_OUTPUT.search(message)) or (
        engine_is_down and gate.get("step") in ("sympy_verify", "re_solve")
    )
    return {
        "cause": code,
        "cause_class": INFRASTRUCTURE if is_outage else MATHEMATICS if failed else UNCHECKABLE,
        "failed_gate": str(gate.get("step")) if failed else None,
        "reason": (
            f"The gate {gate.get('step')} {'failed' if failed else 'could not decide'} ({code}): {clip(message, 300)}"
        ),
    }


def _missing(transcript: Transcript, ending: str, slot: int) -> Json:
    steps = list(transcript.steps.values()) if slot == 0 else []
    facts = {"outcome": "missing", "cause_class": INFRASTRUCTURE, **_gate_facts(steps)}
    if transcript.error and not transcript.problems:
        stage = clip(str(transcript.error.get("stage")), 60)
        own = {
            "cause": stage,
            "reason": (
                f"The server gave an error at the stage {stage}: {clip(str(transcript.error.get('message')), 200)}"
            ),
        }
        # The error's message is generic. The cause is in the failed step before it, if there was one.
        is_explained = stage != "orchestrator" and any(step["status"] == "failed" for step in steps)
        return facts | ((is_explained and _cause(steps)) or own)
    if transcript.breaches:
        return facts | {"cause": "protocol_breach", "reason": f"The stream had {transcript.breaches[0]}."}
    if transcript.problems:
        reason = f"The result has only {len(transcript.problems)} problems, and the server does not say why."
        return facts | {"cause": "short_result", "cause_class": UNCHECKABLE, "reason": reason}
    cause, reason = _ENDINGS[ending]
    return facts | {"cause": cause, "reason": reason}

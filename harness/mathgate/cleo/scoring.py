"""Scores an Inspect sample with the grader and the judge that the `integral` kind uses."""

import asyncio
import os
import re
from typing import Any

from inspect_ai.model import ChatMessageSystem, ChatMessageUser, GenerateConfig, get_model, model_roles
from inspect_ai.scorer import Score

from mathgate.cleo.dialogue import CALLS, FAULT, InspectDialogue, pool_for
from mathgate.errors import clip
from mathgate.files import Json
from mathgate.grading.integrals import Options, Reference, check_reference, extract_answer, score
from mathgate.grading.judge.rubric import Ruling, UnusableReply, integral_prompt, json_objects, read_integral_ruling
from mathgate.kinds.cleo_rows import convention, references
from mathgate.kinds.integral import MODES
from mathgate.kinds.judging import consult, ruled
from mathgate.kinds.measures import UNGRADED
from mathgate.kinds.solving import OUTCOME_OF, unanswered
from mathgate.specs.settings import Settings
from mathgate.systems.chat import Completion, Request
from mathgate.systems.faults import CallFailed, RunStopped, Secrets
from mathgate.systems.finish import finish_of
from mathgate.systems.tools.loop import ADVICE, converse

_STATUS_OF = {"correct": "pass", "wrong": "fail"}
_PASSES = {"equal": True, "different": False, "unresolved": None}


async def scored(state: Any, scoring: str, dps: int, tolerance: float, judge: Json | None) -> Any:
    """An answer that could not be read scores 0. Only a fault of the data or the tools leaves a sample unscored."""
    item, reply = state.metadata, state.output.completion
    finish = (state.output.choices and finish_of(state.output.stop_reason)) or "stop"
    if fault := state.store.get(FAULT):
        facts: Json = {"outcome": "error", "reason": fault}
    else:
        options = Options(dps, tolerance, convention(item))
        facts = await asyncio.to_thread(_by_mathematics, item, reply, finish, scoring, options)
    status = _STATUS_OF.get(facts["outcome"], "unresolved")
    passes = {mode: _PASSES.get(facts.get(mode, "unresolved")) for mode in MODES}
    judgement: Json = {}
    is_unreadable = facts["outcome"] == "unresolved"
    if is_unreadable and judge is not None:
        if judge["model"] or "grader" in model_roles():
            prompt = integral_prompt(
                item.get("prompt_full_question_sanitized"),
                item.get("integral_latex") or "",
                facts["references"],
                facts["answer"],
            )
            judgement = await _Judge(judge).judgement(prompt)
            facts = ruled(facts, judgement)
        else:
            facts["reason"] += " There is no judge: name one with -T judge_model or --model-role grader=MODEL."
    is_right = None if facts["outcome"] in UNGRADED else facts["outcome"] == "correct"
    solver_calls, judge_calls = state.store.get(CALLS) or [], judgement.get("tool_calls", [])
    marks = judgement.get("marks")
    metadata = {
        "deterministic_status": status,
        "numeric_error": facts.get("absolute_error"),
        "candidate_expression_latex": facts.get("answer"),
        "final_pass": is_right,
        "final_score": None if is_right is None else float(is_right),
        "explanation": facts["reason"],
        "judge_used": bool(judgement),
        "judge_scores": marks
        and {
            "criteria": marks,
            "total_score": sum(marks.values()),
            "pass": is_right,
            "rationale": judgement["rationale"],
        },
        "judge_error": judgement.get("error"),
        "judge_stop_reason": judgement.get("stop_reason"),
        "judge_tool_calls": len(judge_calls),
        "judge_used_sagemath_mcp": bool(judge_calls),
        "solver_tool_calls": len(solver_calls),
        "solver_used_sagemath_mcp": bool(solver_calls),
        "outcome": facts["outcome"],
        "unreadable": is_unreadable and is_right is None,
        "scoring": scoring,
        **{
            f"{mode}_pass": is_right if passed is None and status == "unresolved" else passed
            for mode, passed in passes.items()
        },
        "judge_tool_log": judge_calls,
    }
    if is_right is None and not is_unreadable:
        return Score.unscored(reason=facts["outcome"], answer=reply, explanation=facts["reason"], metadata=metadata)
    return Score(value=float(bool(is_right)), answer=reply, explanation=facts["reason"], metadata=metadata)


def _by_mathematics(item: Json, reply: str, finish: str, scoring: str, options: Options) -> Json:
    stated, reference = _reference(item, options)
    if reference.status == "disagrees":
        reason = f"The data set is at fault, not the model. {reference.reason} Validate it again."
        return {"outcome": "error", "reason": reason}
    answer = extract_answer(reply)
    if facts := unanswered({"finish": finish}, answer is not None, answer):
        return facts
    marks = score(answer, reference, options)
    return {
        "outcome": OUTCOME_OF[getattr(marks, scoring).status],
        "reason": getattr(marks, scoring).reason,
        "answer": answer,
        "absolute_error": marks.absolute_error,
        "references": [text for text in (stated, reference.value) if text],
        **{mode: getattr(marks, mode).status for mode in MODES},
    }


def _reference(item: Json, options: Options) -> tuple[str | None, Reference]:
    """Checked afresh, since Cleo Bench calls an item scorable even when its reference is wrong."""
    stated: list[str | None] = [*references(item)] or [None]
    tried = []
    for one in stated:
        tried.append((one, reference := check_reference(item.get("integral_latex"), one, options)))
        if reference.status == "agrees":
            return one, reference
    return min(tried, key=lambda pair: (pair[1].status != "disagrees", pair[1].value is None))


class _Judge:
    def __init__(self, settings: Json) -> None:
        self._settings = settings
        self._secrets = Secrets()
        self._calls: list[Json] = []
        self._code = self._stop_reason = ""

    async def judgement(self, prompt: str) -> Json:
        """As `consult` gives it, with any error under the name that Cleo Bench has for it."""
        settings = Settings(judge=self._settings["model"], judge_max_tokens=self._settings["max_tokens"] or 1)
        judgement = await consult(self._chat, settings, ("", "", 0), prompt, self._read)
        if "error" in judgement:
            stop = f" (stop_reason={self._stop_reason})" if self._stop_reason else ""
            detail = self._secrets.redact(judgement["error"]).replace("--mg-judge-max-tokens", "-T judge_max_tokens")
            judgement["error"] = f"{self._code or 'judge_response_not_json'}{stop}: {detail}"
        return {**judgement, "stop_reason": self._stop_reason or None, "tool_calls": self._calls}

    def _model(self) -> Any:
        if not self._settings["model"]:
            return get_model(role="grader", required=True)
        variable = self._settings["key_variable"]
        key = self._secrets.read(variable) if variable and variable in os.environ else None
        return get_model(self._settings["model"], base_url=self._settings["base_url"], api_key=key)

    async def _chat(self, request: Request) -> Completion:
        self._code, self._stop_reason = "judge_model_init_error", ""
        try:
            model = self._model()
            self._code = "judge_generate_error"
            output = await self._generate(model, request)
        except RunStopped:
            raise
        except Exception as error:  # each of Inspect's providers has errors of its own
            raise CallFailed(clip(self._secrets.redact(str(error) or repr(error)), 400)) from error
        self._code, self._stop_reason = "", output.stop_reason if output.choices else "unknown"
        return Completion(output.completion, finish_of(self._stop_reason) or "stop")

    async def _generate(self, model: Any, request: Request) -> Any:
        config = GenerateConfig(
            max_tokens=request.max_tokens if self._settings["max_tokens"] else None,
            reasoning_effort=self._settings["reasoning_effort"],
            # Inspect would otherwise try a judge that is down for ever.
            max_retries=3 if model.config.max_retries is None else None,
        )
        messages = [ChatMessageUser(content=request.messages[-1]["content"])]
        if not self._settings["tools"]:
            return await model.generate(messages, config=config)
        dialogue = InspectDialogue(model, [ChatMessageSystem(content=ADVICE), *messages], config)
        calls: list[Json] = []
        try:
            await converse(dialogue, pool_for(self._settings["tools"]), calls)
        finally:
            self._calls += calls
        return dialogue.output

    def _read(self, reply: str) -> Ruling:
        try:
            return read_integral_ruling(reply)
        except UnusableReply as fault:
            if criterion := re.search(r"the mark for (\w+)", str(fault)):
                self._code = f"judge_invalid_{criterion[1]}"
            elif any(json_objects(reply)):
                self._code = "judge_missing_criteria"
            raise

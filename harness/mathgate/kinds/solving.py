"""What the kinds in which a model solves a problem have in common."""

import asyncio
import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, TypeVar

from pydantic import Field

from mathgate.errors import MathgateError, clip
from mathgate.files import Json
from mathgate.grading.extract.bound import visible
from mathgate.grading.extract.ending import up_to_the_end
from mathgate.grading.judge.rubric import Ruling
from mathgate.grading.question import Question
from mathgate.grading.verdict import Verdict
from mathgate.grading.verify import verify
from mathgate.kinds.asking import add_cost, reply_from, request_for
from mathgate.kinds.base import Case, I, Kind, Suite
from mathgate.kinds.display import Display, expected, solving_display
from mathgate.kinds.facts import Record, Reply
from mathgate.kinds.judging import consult, ruled
from mathgate.kinds.measures import (
    COMMON,
    Amount,
    CaseId,
    Formula,
    Measure,
    Rows,
    Table,
    all_rows,
    first_rows_note,
    outcome_rate,
)
from mathgate.kinds.recorded import agreement, difference_tables
from mathgate.kinds.sampling import assign_votes, sampling_measures
from mathgate.specs.prompt import Completions, Example, Prompt
from mathgate.specs.schema import Spec
from mathgate.specs.tools import ToolSettings
from mathgate.systems.caller import Caller
from mathgate.systems.chat import CANNOT_CALL_TOOLS, Completion, Request, Target
from mathgate.systems.faults import CallFailed
from mathgate.systems.finish import UNFINISHED
from mathgate.systems.providers import is_local, model_names, provider_of
from mathgate.systems.tools.chat import ConversationFailed, chat_with_tools
from mathgate.systems.tools.launch import command_line

_MISSES_SHOWN = 50
_NEXT_PROBLEM = re.compile(r"(?i)\W*(?:question|problem|exercise|q|human|user)[ #\d*]*[:\]]|<")


class SolvingSpec(Spec):
    prompt: Prompt = Field(default_factory=Prompt)
    """How each item is put to the model."""
    completions: Completions = Field(default_factory=Completions)
    """How it is put with `api: completions`."""


S = TypeVar("S", bound=SolvingSpec)
Referral = tuple[str, Callable[[str], Ruling]]
"""A prompt for the judge, and how to read its reply."""


class SolvingKind(Kind[S, I]):
    outcomes = ("correct", "wrong", "no_answer", "truncated", "unresolved", "error")
    headline = "accuracy"
    long_texts: ClassVar[tuple[str, ...]] = ("response", "reasoning", "judge", "tool_calls")
    how_to_run = "it names no model: add --mg-model PROVIDER/NAME"
    default_prompt: ClassVar[Prompt]

    @abstractmethod
    def prompt_values(self, spec: S, item: I) -> dict[str, Any]:
        """The names that a template can use, beside the item's id, tags and metadata. The gold is never one."""

    @abstractmethod
    def decide(self, case: Case[S, I], reply: Reply) -> Json:
        """Mathematics' verdict: `outcome`, `reason`, `answer` and further facts."""

    @abstractmethod
    def referral(self, case: Case[S, I], reply: Reply) -> Referral | None:
        """What to ask the judge, if mathematics leaves an answer unresolved."""

    def systems(self, spec: S) -> list[str]:
        return model_names([*spec.model, *(entry.model for entry in spec.models)])

    def targets(self, suite: Suite[S]) -> list[Target]:
        judges = [suite.target(suite.spec.judge, "judge")] if suite.spec.judge else []
        return [*map(suite.target, suite.systems), *judges]

    def prepare(self, suite: Suite[S], caller: Caller) -> None:
        for system in suite.systems:
            spec = suite.spec_of(system)
            _check_tools(system, spec.tools)
            _check_api(system, spec)
        for judge in model_names([suite.spec.judge] if suite.spec.judge else []):
            _check_tools(judge, suite.spec.judge_tools)
        super().prepare(suite, caller)

    def messages(self, spec: S, item: I, examples: Sequence[Example] = ()) -> list[Json]:
        values = {**item.metadata, "id": item.id, "tags": item.tags, "metadata": item.metadata}
        values |= self.prompt_values(spec, item)
        if spec.api == "completions":
            return [{"role": "user", "content": spec.completions.text(values, spec.prompt, examples)}]
        return spec.prompt.messages(values, self.default_prompt, examples)

    def check_item(self, spec: S, item: I) -> None:
        # A template that this item cannot fill is refused before any request.
        if spec.prompt.user or spec.prompt.system or (spec.api == "completions" and spec.completions.prompt):
            self.messages(spec, item)

    def request(self, case: Case[S, I]) -> Request:
        spec = case.suite.spec_of(case.system)
        examples = spec.prompt.examples if spec.shots is None else case.suite.examples[: spec.shots]
        question = getattr(case.item, "question", None) or ""
        request = request_for(self.messages(spec, case.item, examples), spec, case.key, question)
        if spec.api != "completions":
            return request
        stop = request.stop or tuple(spec.completions.stops(spec.prompt))
        return replace(request, max_tokens=spec.max_tokens or spec.completions.max_tokens, stop=stop)

    async def converse(self, case: Case[S, I], caller: Caller, target: Target, request: Request) -> Completion:
        """One exchange with the model under test or with the judge."""
        table = {"model": case.suite.spec_of(case.system).tools, "judge": case.suite.spec.judge_tools}.get(target.role)
        if table and provider_of(target.model).calls_tools:
            return await chat_with_tools(caller, target, request, ToolSettings(**table))
        return await caller.chat(target, request)

    async def ask(self, case: Case[S, I], caller: Caller) -> Reply:
        suite, spec = case.suite, case.suite.spec
        try:
            completion = await self.converse(case, caller, suite.target(case.system), self.request(case))
        except ConversationFailed as fault:
            return {"error": str(fault), "tool_calls": fault.calls}
        except CallFailed as fault:
            failure: Reply = {"error": caller.secrets.redact(str(fault))}
            add_cost(failure, fault.cost)
            return failure
        reply = reply_from(completion)
        if spec.judge and (referral := await asyncio.to_thread(self.referral, case, reply)):
            chat = partial(self.converse, case, caller, suite.target(spec.judge, "judge"))
            reply["judge"] = await consult(chat, spec, case.key, *referral)
            add_cost(reply, reply["judge"].get("cost"))
        return reply

    def grade(self, case: Case[S, I], reply: Reply) -> Json:
        return ruled(self.decide(case, reply), reply.get("judge"))

    def explain(self, record: Record) -> list[tuple[str, str]]:
        item = record["item"]
        texts = {
            "question": item.get("question") or item.get("integral"),
            "expected": expected(item),
            "answer": record.get("answer"),
            "reply": record.get("response"),
        }
        return [(label, text) for label, text in texts.items() if text]

    def display(self, record: Record) -> Display:
        return solving_display(record)

    def measures(self, spec: S) -> Mapping[str, Measure]:
        return {
            "accuracy": outcome_rate("correct"),
            **{f"{outcome}_rate": outcome_rate(outcome) for outcome in ("no_answer", "truncated", "unresolved")},
            **sampling_measures(spec.repeats, spec.all_gates),
            "judged": Amount(lambda rows: sum(row.get("judged", False) for row in rows)),
            **COMMON,
        }

    def annotate(self, spec: S, rows: Rows) -> None:
        if spec.repeats > 1:
            assign_votes(rows, lambda one, other: bool(verify(one, f"\\boxed{{{other}}}")))

    def caveats(self, suite: Suite[S], rows: Mapping[str, Rows]) -> list[str]:
        return [caveat for system, cases in rows.items() for caveat in _caveats(system, cases)]

    def tables(self, suite: Suite[S], rows: Mapping[str, Rows]) -> list[Table]:
        misses = [row for row in all_rows(rows) if row["outcome"] != "correct"]
        shown = [
            [
                CaseId(row),
                row["system"],
                row["sample"],
                row["outcome"],
                Formula(clip(row.get("answer") or "")),
                clip(row["reason"], 240),
            ]
            for row in misses[:_MISSES_SHOWN]
        ]
        more = first_rows_note(_MISSES_SHOWN, len(misses), "; the records have them all")
        headers = ["Id", "System", "Sample", "Outcome", "Answer", "Reason"]
        not_right = [Table("Cases that were not right", headers, shown, more)] if misses else []
        return [*difference_tables(list(all_rows(rows))), *not_right]


def _check_tools(model: str, table: Json | None) -> None:
    if table and is_local(model):
        raise MathgateError(f"{model} {CANNOT_CALL_TOOLS}")
    if table and provider_of(model).calls_tools:
        command_line(ToolSettings(**table))


def _check_api(model: str, spec: SolvingSpec) -> None:
    if spec.api not in provider_of(model).apis:
        route = "route that continues plain text" if spec.api == "completions" else "Responses API"
        raise MathgateError(f"{model} has no {route}. Use --mg-api chat.")
    if spec.api == "responses" and spec.stop and provider_of(model).is_billed:
        raise MathgateError("the Responses API has no stop texts. Leave out --mg-stop, or use --mg-api chat.")
    if spec.api == "completions" and spec.tools:
        raise MathgateError(f"{model} cannot call tools while it continues plain text. Use --mg-api chat.")


def _caveats(system: str, rows: Rows) -> Iterator[str]:
    counts = Counter(row["outcome"] for row in rows)
    if judged := sum(row.get("judged", False) for row in rows):
        yield f"{judged} of {len(rows)} verdicts on {system} came from the judge, not from mathematics."
    yield from agreement(rows)
    if counts["truncated"]:
        advice = "" if system.startswith("replay/") else " See --mg-max-tokens."
        yield f"{counts['truncated']} of {system}'s replies were cut off, and not graded.{advice}"


def unanswered(reply: Reply, committed: bool, answer: str | None) -> Json | None:
    """The facts of a reply with no answer to grade, or None if it has one."""
    finish = reply.get("finish")
    # Even a box proves nothing in an unfinished reply: where the template opened the thinking, no tag shows it.
    if finish == "length" and not (committed and _has_run_on(reply.get("response", ""))):
        before = "it finished, so what it had marked may be a draft" if committed else "it committed to an answer"
        return {"outcome": "truncated", "reason": f"The reply was cut off before {before}.", "answer": None}
    if finish == "refusal":
        return {"outcome": "no_answer", "reason": "The model refused, or its reply was filtered.", "answer": None}
    if answer is None:
        return {"outcome": "no_answer", "reason": "The reply gives no answer.", "answer": None}
    return None


def _has_run_on(response: str) -> bool:
    """A base model ends its answer and heads another problem, so what is cut off is no part of the reply."""
    text = visible(response)
    return bool(_NEXT_PROBLEM.match(text, len(up_to_the_end(text, Question()))))


OUTCOME_OF = {"equal": "correct", "different": "wrong", "unresolved": "unresolved"}


def verdict_facts(verdict: Verdict, reply: Reply) -> Json:
    graded = {"outcome": OUTCOME_OF[verdict.status], "reason": verdict.reason, "answer": verdict.answer}
    # A reply that verify gave up on, such as an endless one, may well hold an answer.
    if verdict.status == "unresolved" and verdict.answer is None and reply.get("finish") not in UNFINISHED:
        return graded
    return unanswered(reply, verdict.committed, verdict.answer) or graded

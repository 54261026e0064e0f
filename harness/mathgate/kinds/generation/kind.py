"""Asks an endpoint for a problem, takes the server's verdict, and audits the problem."""

import asyncio
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import cast

from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.grading.audit import audit
from mathgate.grading.verify import verify
from mathgate.kinds.asking import request_for
from mathgate.kinds.base import Case, Kind, Suite
from mathgate.kinds.display import Display, Passage, Standing, written
from mathgate.kinds.facts import Record, Reply, Row
from mathgate.kinds.generation import tables
from mathgate.kinds.generation.measures import MEASURES, text_of
from mathgate.kinds.generation.schema import GenerationItem, GenerationSpec, Wish
from mathgate.kinds.generation.stream import INFRASTRUCTURE, facts_of
from mathgate.kinds.measures import Breakdowns, Measure, Rows, Table
from mathgate.specs.settings import split_name
from mathgate.specs.trust import require_trust
from mathgate.systems.caller import Caller
from mathgate.systems.chat import Target
from mathgate.systems.endpoint import Endpoint
from mathgate.systems.faults import CallFailed, RunStopped
from mathgate.systems.finish import UNFINISHED
from mathgate.systems.smoke.server import SmokeServer

BUILT_IN = "built-in"
GenerationCase = Case[GenerationSpec, GenerationItem]
GenerationSuite = Suite[GenerationSpec]
_CELL_METRICS = (
    "unrefuted_yield",
    "verified_yield",
    "yield_without_templates",
    "distinct_verified",
    "infrastructure_rate",
    "latency_p95",
)
_OPINIONS = {"equal": "agrees", "different": "disagrees", "unresolved": "unresolved"}


class _Requests:
    """What one suite's cases share while they are asked of one system."""

    def __init__(self) -> None:
        self.in_common: dict[tuple[str, int], asyncio.Future[Reply]] = {}
        self.outages_in_a_row = 0

    async def close(self) -> None:
        """Its futures are tasks, which end with the dispatcher."""


class GenerationKind(Kind[GenerationSpec, GenerationItem]):
    spec_model = GenerationSpec
    item_model = GenerationItem
    outcomes = ("verified", "missing", "warning", "rejected", "error")
    headline = "verified_yield"
    columns = {
        **{name: (name,) for name in ("id", "tags", *Wish.model_fields)},
        "topic": ("topic", "topic_code", "unit"),
        "source_problem_text": ("source_problem_text", "source_problem"),
    }
    needed_columns = ("topic", "grade")
    facets = ("mode", "difficulty", "grade", "topic_name")
    long_texts = ("stream", "solver_response")
    how_to_run = "it names no endpoint: add --mg-system NAME=URL"

    def systems(self, spec: GenerationSpec) -> list[str]:
        names = [str(split_name(entry)[0]) for entry in spec.system]
        if len(set(names)) < len(names):
            raise MathgateError(f"two systems have the same name, among {', '.join(names)}. Give each its own.")
        return [BUILT_IN] if spec.built_in else names

    def implied_items(self, spec: GenerationSpec) -> Iterable[Json]:
        return spec.matrix.cells() if spec.matrix else ()

    def expand(self, spec: GenerationSpec, item: GenerationItem) -> list[GenerationItem]:
        usual = {name: value for name, value in spec.request if name not in item.model_fields_set}
        item = item.model_copy(update={**usual, "slot": 0})
        item.metadata = {"unit": item.topic or "", **item.metadata}
        others = (
            {"id": f"{item.id}~{slot + 1}", "slot": slot, "variant_of": item.variant_of or item.id}
            for slot in range(1, item.count or 1)
        )
        return [item, *(item.model_copy(update=update) for update in others)]

    def check_item(self, spec: GenerationSpec, item: GenerationItem) -> None:
        if not item.topic:
            raise MathgateError("'topic' is missing. Give the unit's code.")
        if item.grade is None and item.school_level != "high":
            raise MathgateError("'grade' is missing. Give 1, 2 or 3, or set `school_level: high`.")

    def lint(self, suite: GenerationSuite, items: list[GenerationItem]) -> Iterator[tuple[str, str]]:
        seen: dict[str, str] = {}
        for item in (item for item in items if not item.slot):
            if (first := seen.setdefault(repr(item.body()), item.id)) != item.id:
                yield item.id, f"It is the same request as {first}, yet would count as another cell. Use `repeats`."

    def targets(self, suite: GenerationSuite) -> list[Target]:
        return [suite.target(suite.spec.solver, "solver")] if suite.spec.solver else []

    def prepare(self, suite: GenerationSuite, caller: Caller) -> None:
        super().prepare(suite, caller)
        _headers(suite, caller)

    def requests(self, case: GenerationCase) -> int:
        return int(case.item.slot == 0)

    async def ask(self, case: GenerationCase, caller: Caller) -> Reply:
        requests = caller.shared((case.suite, case.system), _Requests)
        if (case.item.count or 1) == 1:
            reply = await _stream(case, caller, requests)
        else:
            key = case.item.request_id, case.sample
            if key not in requests.in_common:
                requests.in_common[key] = asyncio.ensure_future(_stream(case, caller, requests))
            reply = await requests.in_common[key]
        return {**reply, **await self._second_opinion(case, caller, reply)} if case.suite.spec.solver else reply

    async def _second_opinion(self, case: GenerationCase, caller: Caller, reply: Reply) -> Reply:
        facts = await asyncio.to_thread(self.grade, case, reply)
        if facts.get("audit") != "unchecked":
            return {}
        prompt = f"{facts['question']}\n\nSolve this step by step, and put your final answer in \\boxed{{}}."
        request = request_for([{"role": "user", "content": prompt}], case.suite.spec, case.key)
        request = replace(request, api="chat", extra_body={})  # those settings are for the models under test
        try:
            completion = await caller.chat(self.targets(case.suite)[0], request)
        except CallFailed as error:
            return {"solver_error": str(error)}
        return {"solver_response": completion.text, "solver_finish": completion.finish, "cost": completion.cost}

    def grade(self, case: GenerationCase, reply: Reply) -> Json:
        facts = facts_of(reply, case.item.slot, case.item.count or 1)
        if "question" not in facts:
            return facts
        found = audit(facts["question"], facts["answer"])
        facts |= {"audit": found.status, "audit_reason": found.reason, "right_answer": found.right_answer}
        facts["copies_source"] = text_of(facts["question"]) == text_of(case.item.source_problem_text or "-")
        if "solver_error" in reply:
            facts["second_opinion"] = "error"
        elif "solver_response" in reply and facts["answer"].strip():
            verdict = verify(facts["answer"], reply["solver_response"], facts["question"])
            has_view = verdict.answer is not None and reply["solver_finish"] not in UNFINISHED
            facts |= {
                "second_opinion": _OPINIONS[verdict.status] if has_view else "unresolved",
                "solver_answer": verdict.answer,
            }
        return facts

    def explain(self, record: Record) -> list[tuple[str, str]]:
        audited = f"{record['audit']}. {record['audit_reason']}" if "audit" in record else None
        texts = {"question": record.get("question"), "answer": record.get("answer"), "audit": audited}
        return [(label, text) for label, text in texts.items() if text]

    def display(self, record: Record) -> Display:
        item = record["item"]
        unit = item.get("metadata", {}).get("unit") or item.get("topic", "")
        asked = (f"{name.replace('_', ' ')}: {item[name]}" for name in ("topic", *self.facets) if name in item)
        problem = [
            Passage("Request", ", ".join(asked), "verbatim"),
            Passage("Source problem", item.get("source_problem_text") or ""),
        ]
        audited = f"{record['audit'].capitalize()}. {record['audit_reason']}" if "audit" in record else ""
        gates = (f"{gate}: {status}" for gate, status in record.get("gates", {}).items())
        reply = [
            Passage("Question", record.get("question", "")),
            Passage("Its answer", record.get("answer") or "", "formula"),
            Passage("Audit", audited, "sentence"),
            Passage("Right answer", record.get("right_answer") or "", "formula"),
            Passage("The solver's answer", record.get("solver_answer") or "", "formula"),
            Passage("The server's gates", "\n".join(gates), "verbatim", is_folded=True),
        ]
        facets = {"unit": unit, "audit": record.get("audit", "")}
        return Display(written(problem), written(reply), facets=facets)

    def standing(self, case: Record | Row) -> Standing:
        """The audit outranks the server's opinion of itself."""
        if case.get("audit") == "refuted" and case["outcome"] in ("verified", "warning"):
            return Standing("refuted", "bad")
        return Standing("warning", "unsure") if case["outcome"] == "warning" else super().standing(case)

    def reviewable(self, record: Record) -> list[str]:
        return ["verified", "warning", "rejected"] if "question" in record else []

    def measures(self, spec: GenerationSpec) -> Mapping[str, Measure]:
        return MEASURES

    def caveats(self, suite: GenerationSuite, rows: Mapping[str, Rows]) -> list[str]:
        return list(tables.caveats(suite, rows))

    def breakdowns(self, spec: GenerationSpec) -> Breakdowns:
        return dict.fromkeys(("mode", "unit"), _CELL_METRICS)

    def tables(self, suite: GenerationSuite, rows: Mapping[str, Rows]) -> list[Table]:
        return list(tables.tables(suite, rows))


def _headers(suite: GenerationSuite, caller: Caller) -> dict[str, str]:
    headers = {}
    for name, _, variable in (entry.partition("=") for entry in ([] if suite.spec.built_in else suite.spec.header)):
        require_trust(
            "system" not in suite.untrusted, suite.path, f"{variable} would go to an address that the spec chose"
        )
        if (value := caller.secrets.read(variable)) is None:
            raise MathgateError(f"The header {name} takes its value from {variable}, which is not set. Set it.")
        headers[name] = value
    return headers


async def _stream(case: GenerationCase, caller: Caller, requests: _Requests) -> Reply:
    suite, spec, body = case.suite, case.suite.spec, case.item.body()
    if spec.built_in:
        mistakes = spec.built_in.mistakes
        url = await caller.shared((BUILT_IN, mistakes), lambda: SmokeServer(mistakes)).url()
        body["seed"] = zlib.crc32(f"{spec.seed} {case.item.request_id} {case.sample}".encode())
    else:
        url = dict(map(split_name, spec.system))[case.system]
    endpoint = caller.shared(
        (suite, case.system, url),
        lambda: Endpoint(case.system, url, caller.http, caller.secrets, _headers(suite, caller), spec.retries),
    )

    async def make() -> Json:
        async with caller.slot():
            if spec.stop_after_outages and requests.outages_in_a_row >= spec.stop_after_outages:
                raise RunStopped(
                    f"Inconclusive: {requests.outages_in_a_row} requests in a row to {case.system} failed for reasons "
                    "of infrastructure. Check its LLM, engine and corpus.",
                    finish_started=True,
                )
            reply = await endpoint.generate(body, spec.timeout)
        if spec.stop_after_outages:
            is_outage = facts_of(cast(Reply, reply)).get("cause_class") == INFRASTRUCTURE
            requests.outages_in_a_row = requests.outages_in_a_row + 1 if is_outage else 0
        return reply

    where = spec.built_in.model_dump() if spec.built_in else url
    identity = [suite.name, case.item.request_id, case.sample, case.system, where, body, spec.timeout]
    return cast(Reply, await caller.stored(identity, make))

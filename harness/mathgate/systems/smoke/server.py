"""Serves the built-in generator on loopback."""

import asyncio
import json
import time
import uuid
from collections.abc import Iterator
from itertools import count
from random import Random
from typing import TYPE_CHECKING, Any

from mathgate.files import Json
from mathgate.systems.endpoint import GATES
from mathgate.systems.smoke.problems import UNITS

if TYPE_CHECKING:
    from aiohttp import web

# The first is the dangerous one: a wrong answer that the generator calls verified.
_MISTAKES = ("unnoticed", "noticed", "gives_up")
Event = tuple[str, Any]


def generate(body: Json, chance: Random, mistakes: float) -> Iterator[Event]:
    """The events of one request. Its one check, putting the answer back in, stands for both checking gates."""
    mistake = chance.choice(_MISTAKES) if chance.random() < mistakes else None
    if body["topic"] not in UNITS:
        yield "step", {"index": 1, "name": "rag", "status": "failed", "summary": "no_refs: it has no such unit"}
        yield "error", {"stage": "rag", "message": f"The built-in generator knows only {', '.join(UNITS)}."}
        return
    if mistake == "gives_up":
        yield "error", {"stage": "orchestrator", "message": "The built-in generator was told to fail."}
        return
    started = time.monotonic()
    problem = UNITS[body["topic"]](chance, body.get("mode") == "conceptual")
    numbers = [*problem.numbers[:-1], problem.numbers[-1] + (mistake is not None)]
    passes = mistake == "unnoticed" or problem.holds(numbers)
    gates: list[Json] = []
    for index, gate in enumerate(GATES, 1):
        step = {"index": index, "name": gate}
        yield "step", {**step, "status": "started", "summary": None}
        gates.append({"step": gate, "status": "passed", "duration_ms": round((time.monotonic() - started) * 1000)})
        if gate in ("sympy_verify", "re_solve") and not passes:
            code, message = "expression_value_mismatch", "the answer does not satisfy the problem"
            gates[-1] |= {"status": "failed", "failure_code": code, "failure_message": message}
            yield "step", {**step, "status": "failed", "summary": f"{code}: {message}"}
        else:
            yield "step", {**step, "status": "completed", "summary": None}
    made = {
        "id": str(uuid.uuid4()),
        "question_latex": problem.question,
        "answer_latex": problem.wording(numbers),
        "isomorphism": "conceptual" if body.get("mode") == "conceptual" else "structural",
        "preserved_dimensions": [],
        "source_refs": [],
        "overall": "verified" if passes else "rejected",
        "verification_status": "pass" if passes else "fail",
        "gates": gates,
        "attempt_count": 1,
        "generation_model": "mathgate-built-in",
        "refined_by": [],
    }
    yield "result", [made]


class SmokeServer:
    def __init__(self, mistakes: float, *, seed: int = 0, port: int = 0) -> None:
        self._mistakes = mistakes
        self._seeds = (f"{seed} {number}" for number in count())
        self._port = port
        self._starting = asyncio.Lock()
        self._runner: web.AppRunner | None = None

    async def url(self) -> str:
        """Starts the server, the first time."""
        from aiohttp import web

        async with self._starting:
            if self._runner is None:
                application = web.Application()
                application.router.add_post("/api/generate", self._handle)
                self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
                await self._runner.setup()
                await web.TCPSite(self._runner, "127.0.0.1", self._port).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _handle(self, request: "web.Request") -> "web.StreamResponse":
        from aiohttp import web

        try:
            body = await request.json()
        except ValueError:
            return web.Response(status=400, text="The body is not JSON.")
        if not isinstance(body, dict) or not isinstance(body.get("topic"), str):
            issue = {"code": "invalid_type", "path": ["topic"], "message": "Required"}
            return web.json_response({"success": False, "error": {"issues": [issue]}}, status=400)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        for name, data in generate(body, Random(str(body.get("seed") or next(self._seeds))), self._mistakes):
            await response.write(f"event: {name}\ndata: {json.dumps(data, ensure_ascii=False)}\n\n".encode())
        await response.write_eof()
        return response

    async def close(self) -> None:
        if self._runner:
            await self._runner.cleanup()

"""The parent's side of a local model: starts its process, feeds it batches of like length, and restarts it."""

import asyncio
import json
import os
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from mathgate.errors import clip, missing_extra
from mathgate.files import Json
from mathgate.specs.settings import Settings
from mathgate.systems.faults import CallFailed, RunStopped

_MOST_DEATHS_IN_A_ROW = 3
_LONGEST_LINE = 2**26
_TUNING = {
    # torch's idle threads spin for long by default, which starves the busy ones when graders share the cores.
    "GOMP_SPINCOUNT": "20000",
    # glibc would hand each large tensor back to the system, and fault its pages in again for the next token.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
}


@dataclass
class _Job:
    number: int
    task: Json
    length: int
    result: asyncio.Future[Json]


class ModelProcess:
    """`engine` names a class that the child builds (see `child.Engine`), with `options` beside the usual ones."""

    def __init__(self, engine: str, name: str, settings: Settings, options: Json | None = None) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise missing_extra(f"The local model {name}", "local")
        self._name = name
        self._batch_size = settings.batch_size
        self._opening = {
            "engine": engine,
            "options": {
                "name": name,
                **settings.model_dump(include={"device", "dtype", "trust_remote_code"}),
                **(options or {}),
            },
        }
        self._numbers = count()
        self._waiting: dict[int, _Job] = {}
        self._feeder: asyncio.Task[None] | None = None
        self._child: asyncio.subprocess.Process | None = None
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (lives as long as this object)
        self._revision: asyncio.Future[str] | None = None

    async def revision(self) -> str:
        """Tells apart different weights under one name."""
        self._revision = self._revision or asyncio.ensure_future(asyncio.to_thread(_revision, self._name))
        return await asyncio.shield(self._revision)

    async def submit(self, task: Json, length: int) -> Json:
        job = _Job(next(self._numbers), task, length, asyncio.get_running_loop().create_future())
        self._waiting[job.number] = job
        self._wake()
        try:
            return await job.result
        finally:
            self._waiting.pop(job.number, None)

    def _wake(self) -> None:
        if self._waiting and (self._feeder is None or self._feeder.done()):
            self._feeder = asyncio.create_task(self._feed())

    async def _feed(self) -> None:
        deaths = 0
        try:
            while self._waiting:
                try:
                    await self._start()
                    await self._run(self._next_batch())
                    deaths = 0
                except (EOFError, ConnectionError):
                    code = await self._end_child()
                    if (deaths := deaths + 1) >= _MOST_DEATHS_IN_A_ROW:
                        raise RunStopped(self._obituary(code)) from None
                    # A process that the system kills has usually run out of memory.
                    self._batch_size = max(1, self._batch_size // 2)
                await asyncio.sleep(0.01)  # lets the cases that just ended make room for new ones
        except Exception as error:
            await self._end_child()
            for job in list(self._waiting.values()):
                self._settle(job.number, error)

    def _next_batch(self) -> list[_Job]:
        """Of the batches that sorting by length gives, the one with the oldest job, so cases end roughly in order."""
        jobs = sorted(self._waiting.values(), key=lambda job: -job.length)
        oldest = min(range(len(jobs)), key=lambda index: jobs[index].number, default=0)
        start = oldest - oldest % self._batch_size
        return jobs[start : start + self._batch_size]

    async def _start(self) -> None:
        if self._child is None:
            self._child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "mathgate.systems.local.child"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=self._log,
                limit=_LONGEST_LINE,
                env={**_TUNING, **os.environ},
                start_new_session=True,  # Ctrl-C is the parent's to handle
            )
            await self._send(self._opening)
            if problem := (await self._receive()).get("error"):
                raise RunStopped(f"{self._name} cannot be loaded: {problem}")

    async def _run(self, batch: list[_Job]) -> None:
        await self._send({"tasks": [job.task for job in batch]})
        while "index" in (message := await self._receive()):
            outcome = CallFailed(message["error"]) if "error" in message else message["result"]
            self._settle(batch[message["index"]].number, outcome)
        self._batch_size = min(self._batch_size, message["fits"] or self._batch_size)

    def _settle(self, number: int, outcome: Json | Exception) -> None:
        job = self._waiting.pop(number, None)
        if job is None or job.result.done():
            return
        if isinstance(outcome, Exception):
            job.result.set_exception(outcome)
        else:
            job.result.set_result(outcome)

    async def _send(self, message: Json) -> None:
        assert self._child and self._child.stdin
        self._child.stdin.write(json.dumps(message).encode() + b"\n")
        await self._child.stdin.drain()

    async def _receive(self) -> Json:
        assert self._child and self._child.stdout
        message: Json = json.loads(await self._child.stdout.readuntil())
        return message

    def _obituary(self, code: int | None) -> str:
        self._log.seek(0)
        last_words = "".join(self._log.read().decode(errors="replace").strip().splitlines()[-1:])
        return (
            f"The process for {self._name} died {_MOST_DEATHS_IN_A_ROW} times (exit code {code}; "
            f"{clip(last_words, 200)}). "
            "It has probably run out of memory: free some, or try --mg-dtype bfloat16 or a smaller model."
        )

    async def _end_child(self) -> int | None:
        child, self._child = self._child, None
        if child is None:
            return None
        with suppress(ProcessLookupError):
            child.kill()
        return await child.wait()

    async def close(self) -> None:
        if self._feeder:
            self._feeder.cancel()
            await asyncio.gather(self._feeder, return_exceptions=True)
        await self._end_child()
        self._wake()  # a user's test may have asked for this model meanwhile


def _revision(name: str) -> str:
    if Path(name).is_dir():
        files = sorted(path for path in Path(name).iterdir() if path.is_file())
        return " ".join(f"{path.name}:{path.stat().st_size}:{path.stat().st_mtime_ns}" for path in files)
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, "config.json")).parent.name
    except Exception as error:  # the hub's errors have no common base class
        raise RunStopped(
            f"{name} is neither a folder nor a model that the Hugging Face hub serves ({clip(str(error), 200)}). "
            "Check the name and your connection; a gated model needs HF_TOKEN."
        ) from None

"""A model's server at the start of a run: one that mathgate starts and ends, or one that it only waits for."""

import asyncio
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from mathgate.errors import clip
from mathgate.files import unwritable
from mathgate.systems.chat import Target
from mathgate.systems.faults import CallFailed, RunStopped, Secrets
from mathgate.systems.keeper import kept
from mathgate.systems.providers import PORT

T = TypeVar("T")
Probe = Callable[[str], Awaitable[bool]]
"""Whether a server answers at a base URL."""
DEFAULT_WAIT = 600.0
_POLL_SECONDS = 0.1
_SECONDS_TO_SHUT_DOWN = 5  # before it is killed
_SECONDS_TO_SEE_A_DEATH = 1  # its connections break before its process is gone
_LOG_LINES = 20
_LOG_BYTES = 16 * 2**10


async def _answers_within(seconds: float, probe: Probe, url: str) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not await probe(url):
                await asyncio.sleep(_POLL_SECONDS)
            return True
    return False


class AwaitedServer:
    """One that something else starts."""

    def __init__(self, urls: Sequence[str], seconds: float, probe: Probe) -> None:
        self._urls, self._seconds = urls, seconds
        self._answers = asyncio.gather(*(_answers_within(seconds, probe, url) for url in urls))

    async def ready(self) -> None:
        """One replica is enough: requests pass over those that are down."""
        if not any(await asyncio.shield(self._answers)):
            raise RunStopped(
                f"{', '.join(self._urls)} did not answer within {self._seconds:g} s. "
                "Check that the server is starting, or raise --mg-wait."
            )

    async def close(self) -> None:
        self._answers.cancel()


class StartedServer:
    """Starts at the first request, so a model whose replies are all stored is never loaded."""

    def __init__(self, target: Target, folder: Path, secrets: Secrets) -> None:
        self.command = str(target.serve)
        name = re.sub(r"[^\w.-]+", "-", target.name)[-60:]
        self.log = folder / f"server-{name}-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}.log"
        self._target, self._secrets = target, secrets
        self._process: subprocess.Popen[bytes] | None = None
        self._starting: asyncio.Task[str] | None = None
        self._watching: asyncio.Task[None] | None = None

    async def url(self, probe: Probe) -> str:
        """The base URL, once the server answers there."""
        self._starting = self._starting or asyncio.ensure_future(self._start(probe))
        return await asyncio.shield(self._starting)

    async def while_alive(self, work: Coroutine[Any, Any, T]) -> T:
        """The work's result. Should the server die, that ends the work at once, and is the fault to report."""
        assert self._watching
        task = asyncio.ensure_future(work)
        try:
            await asyncio.wait([task, self._watching], return_when=asyncio.FIRST_COMPLETED)
            fault = task.exception() if task.done() else None
            if task.done() and not _may_mean_death(fault):
                return task.result()
            if (await asyncio.wait([self._watching], timeout=_SECONDS_TO_SEE_A_DEATH))[0]:
                raise self._failure(f"ended {self._ending()}")
            if isinstance(fault, RunStopped):
                raise RunStopped(f"{fault}\n{self._end_of_log()}")
            return task.result()
        finally:
            task.cancel()

    async def close(self) -> None:
        process, self._process = self._process, None
        for task in filter(None, (self._starting, self._watching)):
            task.cancel()
        self._starting = self._watching = None
        if process:
            _tell_to_end(process)
            await _end_of(process)

    async def _start(self, probe: Probe) -> str:
        if PORT in self.command:
            port = _free_port()
            command, url = self.command.replace(PORT, str(port)), f"http://127.0.0.1:{port}/v1"
        else:
            command, url = self.command, self._target.urls[0]
            if await probe(url):
                raise RunStopped(
                    f"Another server already answers at {url}, and would be scored as {self._target.model}. "
                    f"End it, or write {PORT} in the command."
                )
        self._process = self._launched(command)
        self._watching = asyncio.ensure_future(_end_of(self._process))
        seconds = self._target.wait or DEFAULT_WAIT
        if not await self.while_alive(_answers_within(seconds, probe, url)):
            raise self._failure(f"did not answer at {url}/models within {seconds:g} s (--mg-wait)")
        return url

    def _launched(self, command: str) -> subprocess.Popen[bytes]:
        try:
            self.log.parent.mkdir(parents=True, exist_ok=True)
            with self.log.open("ab") as log:
                # In a session of its own, so that Ctrl-C reaches mathgate alone, which then ends it in order.
                return subprocess.Popen(
                    kept(["/bin/sh", "-c", command], _SECONDS_TO_SHUT_DOWN) if os.name == "posix" else command,
                    shell=os.name != "posix",
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=subprocess.STDOUT,
                    start_new_session=True,
                    env={"PYTHONUNBUFFERED": "1", **os.environ},  # or a crash would lose the log's last lines
                )
        except OSError as error:
            raise RunStopped(str(unwritable(self.log, error))) from error

    def _ending(self) -> str:
        code = self._process.returncode if self._process else None
        # The shell's way to report a signal. The kernel sends 9 when memory runs out.
        if code in (-9, 128 + 9):
            return "by signal 9, as when memory runs out"
        return f"with exit code {code}"

    def _failure(self, event: str) -> RunStopped:
        return RunStopped(
            f"The server of {self._target.model} {event}. Its command: {self.command}\n{self._end_of_log()}"
        )

    def _end_of_log(self) -> str:
        lines: list[str] = []
        with suppress(OSError), self.log.open("rb") as file:
            file.seek(max(0, self.log.stat().st_size - _LOG_BYTES))
            lines = self._secrets.redact(file.read().decode(errors="replace")).splitlines()
        shown = [f"    {clip(line, 300)}" for line in lines if line.strip()][-_LOG_LINES:]
        return "\n".join([f"The end of its log, {self.log}:", *(shown or ["    (empty)"]), "Mend the cause."])


def _may_mean_death(fault: BaseException | None) -> bool:
    return isinstance(fault, RunStopped) or (isinstance(fault, CallFailed) and not str(fault).startswith("HTTP 4"))


def _free_port() -> int:
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return int(unused.getsockname()[1])


def _tell_to_end(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        process.terminate()


async def _end_of(process: subprocess.Popen[bytes]) -> None:
    while process.poll() is None:
        await asyncio.sleep(_POLL_SECONDS)

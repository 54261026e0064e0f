"""Asks a generation endpoint for a problem, and keeps its event stream as it came."""

import asyncio
import json
import time
from collections.abc import Iterator, Mapping
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Any

from mathgate.errors import clip
from mathgate.files import Json
from mathgate.systems.faults import CallFailed, RunStopped, Secrets
from mathgate.systems.http import (
    RATE_LIMIT_WEIGHT,
    Http,
    Service,
    Transient,
    as_transient,
    connection_faults,
    joined,
    retry_after,
)

if TYPE_CHECKING:
    import aiohttp

GATES = ("rag", "intent", "generate", "sympy_verify", "re_solve", "objective_map")
MAX_STREAM_BYTES = 4 * 2**20
_EVENT_STREAM = "text/event-stream"


class Endpoint:
    def __init__(
        self, name: str, url: str, http: Http, secrets: Secrets, headers: Mapping[str, str], retries: int
    ) -> None:
        self._name = name
        self._http = http
        self._secrets = secrets
        self._headers = {"Accept": _EVENT_STREAM, **headers}
        self._service = Service([url], retries, f"Check that {name} is running, and that --mg-system is right.")
        self._preflight = asyncio.Lock()
        self._has_responded = False
        self._stop: RunStopped | None = None

    async def generate(self, body: Json, timeout: float) -> Json:
        """The raw `stream`, how it came to its `ending`, and the seconds to its first and last events."""
        async with AsyncExitStack() as first_in_line:
            # Until the server has responded once, requests go one at a time, so a wrong address or key costs one.
            if not self._has_responded:
                await first_in_line.enter_async_context(self._preflight)
            if self._has_responded:
                await first_in_line.aclose()
            if self._stop is None:
                try:
                    return await self._service.call(lambda url: self._attempt(url, body, timeout, first_in_line))
                except RunStopped as stop:
                    self._stop = stop
            raise self._stop

    async def _attempt(self, url: str, body: Json, timeout: float, first_in_line: AsyncExitStack) -> Json:
        stream = _Stream()
        deadline = asyncio.timeout(timeout)
        try:
            async with deadline, self._http.post(joined(url, "/api/generate"), body, self._headers) as response:
                if response.status != 200 or response.content_type != _EVENT_STREAM:
                    raise await self._refusal(url, response)
                self._has_responded = stream.has_started = True
                await first_in_line.aclose()
                await stream.read(response)
        except connection_faults() as error:
            # A stream that has started is never asked for again: a second try would inflate the yield.
            if not deadline.expired() and not stream.has_started:
                raise as_transient(error) from None
            self._has_responded = True
            stream.ending = "timeout" if deadline.expired() else "dropped"
        return {
            "stream": self._secrets.redact(stream.received.decode("utf-8-sig", "replace")),
            "ending": stream.ending,
            "first_event": stream.first_event,
            "latency": stream.elapsed()
            if stream.ending == "timeout" and b"result" not in stream.received
            else stream.last_event,
        }

    async def _refusal(self, url: str, response: "aiohttp.ClientResponse") -> Exception:
        status = response.status
        text = b""
        while len(text) < 2**16 and (piece := await response.content.readany()):
            text += piece
        problem = f"HTTP {status}: {_complaint(self._secrets.redact(text.decode(errors='replace')))}"
        if status == 401 or (status == 403 and not self._has_responded):
            return RunStopped(f"{self._name} at {url} refused us ({problem}). Send a valid key with --mg-header.")
        if not self._has_responded and (status in (404, 405) or 300 <= status < 400):
            return RunStopped(f"{url} does not offer POST /api/generate ({problem}). Check --mg-system.")
        self._has_responded = True
        if status == 200:
            return CallFailed(f"{self._name} answered with {response.content_type}, not an event stream ({problem}).")
        if status in (408, 429) or status >= 500:
            return Transient(
                problem, wait=retry_after(response.headers), weight=RATE_LIMIT_WEIGHT if status == 429 else 1
            )
        return CallFailed(problem)

    async def close(self) -> None:
        """The connections are the shared pool's."""


class _Stream:
    def __init__(self) -> None:
        self.received = bytearray()
        self.has_started = False
        self.ending = "closed"
        self.first_event: float | None = None
        self.last_event: float | None = None
        self._started = time.monotonic()

    def elapsed(self) -> float:
        return round(time.monotonic() - self._started, 4)

    async def read(self, response: "aiohttp.ClientResponse") -> None:
        async for piece in response.content.iter_any():
            self.received += piece
            self.last_event = self.elapsed()
            if self.first_event is None and _has_event(self.received):
                self.first_event = self.last_event
            if len(self.received) > MAX_STREAM_BYTES:
                del self.received[MAX_STREAM_BYTES:]
                self.ending = "too_long"
                return


def _has_event(received: bytearray) -> bool:
    start = received.find(b"data")
    return start >= 0 and any(received.find(end, start) > 0 for end in (b"\n\n", b"\r\r", b"\n\r\n"))


def _complaint(body: str) -> str:
    """A schema error's fields and messages, or else the body's start."""
    try:
        issues = json.loads(body)["error"]["issues"]
        return clip("; ".join(f"{'.'.join(map(str, one['path']))}: {one['message']}" for one in issues), 300)
    except (ValueError, LookupError, TypeError, RecursionError):
        return clip(body, 300) or "no message"


def events(stream: str) -> Iterator[tuple[str, Any]]:
    """Each whole event's name and data. Data that is not JSON is given as None."""
    import httpx
    from httpx_sse import EventSource

    response = httpx.Response(200, headers={"content-type": _EVENT_STREAM}, content=stream.encode(errors="replace"))
    for event in EventSource(response).iter_sse():
        try:
            yield event.event, json.loads(event.data)
        except (ValueError, RecursionError):
            yield event.event, None

"""Receives a reply, whole or as server-sent events, within limits of size and time."""

import asyncio
import json
import re
from abc import ABC, abstractmethod
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from mathgate.files import Json
from mathgate.systems.faults import CallFailed
from mathgate.systems.refusals import BrokenOff

if TYPE_CHECKING:
    import aiohttp

MAX_REPLY_BYTES = 16 * 2**20
_MAX_STREAM_BYTES = 512 * 2**20  # each token comes wrapped in some 250 bytes
_TIMEOUTS_OF_KEEP_ALIVES = 10
_SECONDS_TO_CLOSE = 1
_USUAL_PAUSE, _LONGEST_PAUSE = 0.05, 0.5  # a latency comes out too long by 50 ms or 2% at most
_TEXT_FIELD = rb'"(?:content|reasoning|reasoning_content|text|thinking)": ?"(?!")'
_OTHER_PART = re.compile(_TEXT_FIELD + rb'|"(?:tool_calls|reasoning_details)": ?\[[^\]]|"refusal": ?"')
_STRING = rb'[^"\\\n]*+(?:\\.[^"\\\n]*+)*+'
_BEFORE, _AFTER = rb"(?:event:.*+\n)?data:(?>.{0,1000}?%b)" % _TEXT_FIELD, rb'".{0,1000}+\n\n'
_RUN = re.compile(rb"(?<![^\n])(%b)%b(%b)(?:\1%b\2)*+" % (_BEFORE, _STRING, _AFTER, _STRING))
_FEWEST_TO_JUDGE_BY = 8


class Stream(ABC):
    """Puts the events of one API together into the reply that it would have sent whole."""

    def __init__(self) -> None:
        self.size = 0
        """The characters that the model has written so far."""
        self.is_over = False

    @abstractmethod
    def add(self, event: Json) -> None:
        """Raises Refused for an error."""

    @abstractmethod
    def whole(self) -> Json:
        """Raises BrokenOff unless the reply came to its end."""


class Events:
    """Splits a stream's bytes into events. httpx-sse's decoder takes several times the CPU."""

    def __init__(self) -> None:
        self._rest = bytearray()
        self._has_runs = True

    def feed(self, piece: bytes) -> list[bytes]:
        """The data of each event that this piece completes."""
        was_held = self._rest.endswith(b"\r")
        self._rest += piece
        if len(self._rest) > MAX_REPLY_BYTES:
            raise _endless()
        if b"\n" not in piece and b"\r" not in piece and not was_held:
            return []
        text, held = _with_line_feeds(bytes(self._rest))
        joined = _RUN.sub(_as_one, text) if self._has_runs else text
        *events, rest = joined.split(b"\n\n")
        # Some services number or pad each event, and looking for runs would then only cost.
        self._has_runs &= len(joined) < len(text) or len(events) < _FEWEST_TO_JUDGE_BY
        self._rest[:] = rest + held
        return [data for event in events if (data := _data(event).strip())]


def _with_line_feeds(text: bytes) -> tuple[bytes, bytes]:
    """And a last carriage return, which is held back since its line feed may be in the next piece."""
    if b"\r" not in text:
        return text, b""
    held = b"\r" if text.endswith(b"\r") else b""
    return text.removesuffix(held).replace(b"\r\n", b"\n").replace(b"\r", b"\n"), held


def _as_one(run: re.Match[bytes]) -> bytes:
    """Most servers wrap each token alike. Joining their texts first spares parsing the wrapping again and again."""
    before, after = run.groups()
    return run[0] if _holds_more(before, after) else run[0].replace(after + before, b"")


@lru_cache(maxsize=256)
def _holds_more(before: bytes, after: bytes) -> bool:
    return bool(_OTHER_PART.search(before[:-1]) or _OTHER_PART.search(after))


def _data(event: bytes) -> bytes:
    if event.startswith(b"data:") and b"\n" not in event:
        return event[5:]
    lines = event.removeprefix(b"\xef\xbb\xbf").split(b"\n")
    return b"\n".join(line[5:] for line in lines if line.startswith(b"data:"))


def _endless() -> CallFailed:
    return CallFailed(f"the reply ran past {MAX_REPLY_BYTES // 2**20} MiB. Set --mg-max-tokens.")


class Receiver:
    """One try. A whole reply has `timeout` seconds in all; a stream may be silent for that long at a time."""

    def __init__(self, stream: Stream, timeout: float) -> None:
        self.stream = stream
        self.deadline = asyncio.timeout(timeout)
        self.is_streaming = False
        self._timeout = timeout
        self._body = bytearray()
        self._events = Events()
        self._bytes = 0
        self._now = asyncio.get_running_loop().time
        self._started = self._extended_at = self._progressed_at = self._now()
        self._size_then = 0

    @property
    def text(self) -> str:
        """The body of a reply that was not streamed."""
        return self._body.decode("utf-8", "replace")

    async def read(self, response: "aiohttp.ClientResponse") -> None:
        async for piece in response.content.iter_any():
            if not self.is_streaming:
                self._body += piece
                if len(self._body) > MAX_REPLY_BYTES:
                    raise _endless()
                # The content type is no guide: gateways send JSON as a stream's type, and the other way round.
                start = self._body[:256].lstrip(b"\xef\xbb\xbf \t\r\n")
                if response.status != 200 or not start.startswith((b"data:", b"event:", b":", b"id:", b"retry:")):
                    continue
                self.is_streaming, piece = True, bytes(self._body).lstrip()
            if not self.stream.is_over:
                self._take(piece)
                self._extend()
                await self._let_events_gather(response)
        if self.is_streaming and not self.stream.is_over:
            self._take(b"\n\n")

    async def _let_events_gather(self, response: "aiohttp.ClientResponse") -> None:
        """Waking for each token costs many times what reading it does, so they wait in the socket for a moment."""
        transport = response.connection and response.connection.transport
        if self.stream.is_over or transport is None:
            return
        elapsed = self._now() - self._started
        pause = min(elapsed / 4, max(_USUAL_PAUSE, elapsed / 50), _LONGEST_PAUSE, self._timeout / 20)
        transport.pause_reading()
        try:
            await asyncio.sleep(pause)
        finally:
            transport.resume_reading()

    def _take(self, piece: bytes) -> None:
        stream = self.stream
        found = self._events.feed(piece)
        is_done = b"[DONE]" in found
        for event in _parsed(found[: found.index(b"[DONE]")] if is_done else found):
            stream.add(event)
        stream.is_over |= is_done
        self._bytes += len(piece)
        if stream.size > MAX_REPLY_BYTES or self._bytes > _MAX_STREAM_BYTES:
            raise _endless()

    def _extend(self) -> None:
        now = self._now()
        if self.deadline.expired():
            return
        if self.stream.is_over:
            # Reading on to the end lets the connection serve again.
            self.deadline.reschedule(now + _SECONDS_TO_CLOSE)
        elif now - self._extended_at > self._timeout / 20:  # a new timer for every token would cost more than parsing
            if self.stream.size > self._size_then:
                self._size_then, self._progressed_at = self.stream.size, now
            # Keep-alives are all that hidden thinking sends, but a stuck gateway sends them too.
            latest = self._progressed_at + _TIMEOUTS_OF_KEEP_ALIVES * self._timeout
            self.deadline.reschedule(min(now + self._timeout * 1.05, latest))
            self._extended_at = now


def _parsed(events: list[bytes]) -> Any:
    try:
        return json.loads((b"[%b]" % b",".join(events)).decode("utf-8", "replace"))
    except (ValueError, RecursionError):
        raise BrokenOff("the stream has an event that is not JSON") from None

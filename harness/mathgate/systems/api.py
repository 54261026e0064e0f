"""What the chat APIs share: keys, one try at a request, and the meaning of each refusal."""

import asyncio
import json
import math
import re
import time
from abc import abstractmethod
from functools import partial
from typing import Any, ClassVar

from mathgate.errors import MathgateError, clip
from mathgate.files import Json
from mathgate.systems import refusals
from mathgate.systems.chat import Completion, Provider, Request, Target
from mathgate.systems.faults import CallFailed, RunStopped, Secrets
from mathgate.systems.http import (
    RATE_LIMIT_WEIGHT,
    TIMEOUT_WEIGHT,
    Http,
    Rejected,
    Service,
    Transient,
    as_transient,
    connection_faults,
    joined,
    retry_after,
)
from mathgate.systems.refusals import BrokenOff, Refused
from mathgate.systems.streams import Receiver, Stream

_PROBE_SECONDS = 5
_BAD_REQUEST = (400, 422)
_ABOUT_STREAMING = re.compile(r"(?i)\bstream(?:ing|ed)?\b")


class ChatApi(Provider):
    is_billed = True
    calls_tools = True
    default_url: ClassVar[str]
    key_variable: ClassVar[str]

    def __init__(self, target: Target, http: Http, secrets: Secrets) -> None:
        super().__init__(target, http, secrets)
        self._http = http
        self._secrets = secrets
        self._variable = target.key_env or self.key_variable
        self.key = secrets.read(self._variable) if target.may_send_key else None
        if not self.key and (target.key_env or not (target.urls or target.serve)) and target.may_send_key:
            raise MathgateError(
                f"{target.model} needs a key, and {self._variable} is not set. "
                f"Set it, or name a server of your own with {target.option('base-url')}."
            )
        advice = f"Check that the server is running, and that {target.option('base-url')} is right."
        self._service = Service(target.urls or (self.default_url,), target.settings.retries, advice)
        self.unsupported: set[str] = {"stream"} if target.settings.no_stream else set()
        """What this model has refused, or the user has turned off. Later requests do without."""
        self._has_streamed = False

    @abstractmethod
    def address(self, base_url: str, request: Request) -> str: ...

    @abstractmethod
    def headers(self) -> dict[str, str]: ...

    @abstractmethod
    def body(self, request: Request) -> Json:
        """The request as JSON. A field that is None is not sent."""

    @abstractmethod
    def stream(self, request: Request) -> Stream: ...

    @abstractmethod
    def completion(self, request: Request, reply: Json) -> Completion:
        """Raises Refused for an error inside a 200, BrokenOff for a part of a reply, and a lookup error for another
        shape."""

    async def check(self, request: Request, reply: Json, base_url: str) -> None:
        """Raises CallFailed if the model did not get what was sent."""

    def optional_fields(self, request: Request) -> set[str]:
        """Fields that the user did not ask for, and that can be left out when a model refuses them."""
        return {"temperature"} if request.temperature_is_default else set()

    def learn(self, request: Request, body: Json, refusal: Refused) -> None:
        """Adds to `unsupported` whatever the refusal blames, if the same question can be put without it."""
        is_bad = refusal.status in _BAD_REQUEST
        is_unsupported = bool(refusals.UNSUPPORTED.search(refusal.raw))
        if is_bad and is_unsupported:
            self.unsupported |= {name for name in self.optional_fields(request) & body.keys() if refusal.names(name)}
        if is_bad and request.tools and refusal.names("tool_choice"):
            # The loop of turns also asks for a call in words, and ignores calls once tools are off.
            self.unsupported.add(f"tool_choice {request.tool_choice}")
        if body.get("stream") and not self._has_streamed:
            self._learn_about_streams(body, refusal, is_bad or is_unsupported)

    def _learn_about_streams(self, body: Json, refusal: Refused, is_about_a_field: bool) -> None:
        if is_about_a_field and "stream_options" in body and re.search("stream_options|include_usage", refusal.raw):
            self.unsupported.add("stream_options")
        elif refusal.status in (406, 501) or (is_about_a_field and _ABOUT_STREAMING.search(refusal.raw)):
            self.unsupported.add("stream")

    async def identity(self) -> str:
        # A started server has another port each time, so its command stands for it.
        return " ".join(
            [self.target.model, *([self.target.serve] if self.target.serve else sorted(self._service.urls))]
        )

    async def answers_at(self, base_url: str) -> bool:
        try:
            async with (
                asyncio.timeout(_PROBE_SECONDS),
                self._http.get(joined(base_url, "/models"), self.headers()) as got,
            ):
                # A server that is loading answers with a 5xx. A refusal is the first request's to explain.
                return got.status < 500
        except connection_faults():
            return False

    def move_to(self, base_url: str) -> None:
        if self._service.urls != (base_url,):
            self._service = Service((base_url,), self.target.settings.retries, "Check the server's log.")

    async def complete(self, request: Request) -> Completion:
        return await self._service.call(partial(self._attempt, request))

    async def _attempt(self, request: Request, base_url: str) -> Completion:
        if request.meter:
            request.meter.check()
        url, body = self.address(base_url, request), self._whole_body(request)
        started, asked_at = time.monotonic(), time.time()
        receiver = Receiver(self.stream(request), self.target.settings.timeout)
        try:
            reply, completion = await self._billed_try(request, url, body, receiver)
        except Refused as refusal:
            self.learn(request, body, refusal)
            if (self.address(base_url, request), self._whole_body(request)) != (url, body):
                return await self._attempt(request, base_url)
            if refusal.status in _BAD_REQUEST and refusals.FILTERED.search(refusal.raw):
                return Completion("", "refusal", input_tokens=0, output_tokens=0)
            raise self._meaning(refusal, base_url) from None
        self._has_streamed |= receiver.is_streaming
        completion.latency, completion.asked_at = round(time.monotonic() - started, 4), round(asked_at, 4)
        await self.check(request, reply, base_url)
        return completion

    def _whole_body(self, request: Request) -> Json:
        """A null among the user's fields takes one of ours out, for a server that refuses it."""
        left_out = self.unsupported & self.optional_fields(request)
        ours = {name: value for name, value in self.body(request).items() if name not in left_out}
        theirs = {name: _merged(ours.get(name), value) for name, value in request.extra_body.items()}
        return {name: value for name, value in (ours | theirs).items() if value is not None}

    async def _billed_try(self, request: Request, url: str, body: Json, receiver: Receiver) -> tuple[Json, Completion]:
        """A try that is thrown away is charged for what the model had written."""
        try:
            reply = await self._exchange(url, body, receiver)
            return reply, self.completion(request, reply)
        except (Refused, Transient, CallFailed):
            if request.meter and (receiver.is_streaming or receiver.deadline.expired()):
                request.meter.charge_lost(request, receiver.stream.size if receiver.is_streaming else None)
            raise
        except BrokenOff as fault:
            problem = self._secrets.redact(str(fault))
        except (LookupError, TypeError, AttributeError):
            problem = f"the reply is not a chat completion: {clip(self._secrets.redact(receiver.text))!r}"
        if request.meter:
            request.meter.charge_lost(request, receiver.stream.size if receiver.is_streaming else len(receiver.text))
        raise Transient(problem)

    async def _exchange(self, url: str, body: Json, receiver: Receiver) -> Any:
        try:
            async with receiver.deadline, self._http.post(url, body, self.headers()) as response:
                await receiver.read(response)
        except connection_faults() as error:
            if not receiver.stream.is_over:
                raise self._silence(receiver) if receiver.deadline.expired() else as_transient(error) from None
        except Refused as refusal:
            raise Refused(refusal.status, self._secrets.redact_json(json.loads(refusal.raw))) from None
        if receiver.is_streaming:
            # A key may be split between events, so it is looked for in the whole.
            return self._secrets.redact_json(receiver.stream.whole())
        text = self._secrets.redact(receiver.text)
        try:
            reply = json.loads(text)
        except (ValueError, RecursionError):
            reply = text
        if response.status != 200:
            raise Refused(response.status, reply, retry_after(response.headers))
        return reply

    def _silence(self, receiver: Receiver) -> Transient:
        what = "the stream stalled for" if receiver.is_streaming else "no reply within"
        return Transient(f"{what} {self.target.settings.timeout:g} s (--mg-timeout)", weight=TIMEOUT_WEIGHT)

    def _meaning(self, refusal: Refused, url: str) -> Exception:
        status = refusal.status
        if status == 429 and not refusals.OUT_OF_CREDIT.search(refusal.raw):
            return Transient(str(refusal), wait=refusal.wait, weight=RATE_LIMIT_WEIGHT)
        if status == 402 and (refusal.wait is not None or refusals.BUDGET_IN_FLIGHT.search(refusal.raw)):
            return Transient(str(refusal), wait=refusal.wait, weight=RATE_LIMIT_WEIGHT)
        if stop := self._account_fault(refusal, url) or self._address_fault(refusal, url):
            return stop
        if status in (408, 409, 425) or status >= 500:
            return Transient(str(refusal), wait=refusal.wait)
        return self._request_fault(refusal)

    def _account_fault(self, refusal: Refused, url: str) -> Exception | None:
        if refusal.status == 402 or refusals.OUT_OF_CREDIT.search(refusal.raw):
            return RunStopped(
                f"{url} says that the account is out of credit ({refusal}). Add credit, or raise its spending limit."
            )
        # Once a server has answered, a 403 is about one request, such as a moderated prompt.
        is_barred = refusal.status == 403 and not self._service.has_answered and "flagged" not in refusal.raw
        if refusal.status == 401 or is_barred or refusals.BAD_KEY.search(refusal.raw):
            return RunStopped(f"{url} refused the key for {self.target.model} ({refusal}). {self._key_advice()}")
        return None

    def _address_fault(self, refusal: Refused, url: str) -> Exception | None:
        if refusal.status not in (404, 405) and not 300 <= refusal.status < 400:
            return None
        if not self._service.has_answered:
            return RunStopped(
                f"{url} does not serve {self.target.model} ({refusal}). Check the model's name, and that "
                f"{self.target.option('base-url')} is the API's own address, which usually ends in /v1."
            )
        # Another replica may serve it; waiting will not help.
        return Transient(str(refusal), weight=math.inf) if self._service.urls[1:] else None

    def _request_fault(self, refusal: Refused) -> Exception:
        if "flagged" in refusal.raw:
            return CallFailed(str(refusal))
        if refusals.TOO_LONG.search(refusal.raw):
            # Long prompts come in runs, but a --mg-max-tokens beyond the context makes every request too long.
            return Rejected(str(refusal), weight=0 if self._service.has_answered else 0.25)
        return Rejected(str(refusal))

    def _key_advice(self) -> str:
        if self.target.may_send_key:
            return f"Set {self._variable} to a valid key."
        return "No key was sent, since the spec chose that address. If you trust it, add --mg-trust-spec."


def _merged(ours: Any, theirs: Any) -> Any:
    """The user's object adds to ours, unless it is of another `type`."""
    if isinstance(ours, dict) and isinstance(theirs, dict) and theirs.get("type", ours.get("type")) == ours.get("type"):
        return {name: value for name, value in (ours | theirs).items() if value is not None}
    return theirs


def count(usage: Any, *names: str) -> int | None:
    """The sum of some token counts, or None where the server gave none."""
    found = [usage[name] for name in names if isinstance(usage, dict) and isinstance(usage.get(name), int)]
    return sum(found) if found else None


def detail(usage: Any, group: str, name: str) -> int | None:
    """OpenAI gives these counts in groups, and SGLang some of them beside the totals."""
    grouped = count(usage.get(group), name) if isinstance(usage, dict) else None
    return count(usage, name) if grouped is None else grouped

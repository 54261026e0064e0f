"""What the chat APIs share: keys, size and time limits, and the meaning of each HTTP status."""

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
from mathgate.systems.chat import Completion, Provider, Request, Target
from mathgate.systems.faults import CallFailed, RunStopped, Secrets
from mathgate.systems.http import (
    RATE_LIMIT_WEIGHT,
    TIMEOUT_WEIGHT,
    Http,
    Service,
    Transient,
    as_transient,
    connection_faults,
    joined,
    retry_after,
)

MAX_REPLY_BYTES = 16 * 2**20
_PROBE_SECONDS = 5
_OUT_OF_CREDIT = re.compile(r"insufficient_quota|credit balance is too low")
_UNSUPPORTED = re.compile(
    r"(?i)unsupported|not supported|does not support|unknown|unrecogni[sz]ed|deprecated|not permitted|only be set"
)


class Refused(Exception):
    """An error as the server stated it, by its HTTP status or inside a 200."""

    def __init__(self, status: int, body: Any) -> None:
        self.status = status
        self.raw = body if isinstance(body, str) else json.dumps(body)
        error = body.get("error", body) if isinstance(body, dict) else body
        message = error.get("message", error) if isinstance(error, dict) else error
        super().__init__(f"HTTP {status}: {clip(str(message), 300) or 'no message'}")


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
        self.unsupported: set[str] = set()

    @abstractmethod
    def address(self, base_url: str, request: Request) -> str: ...

    @abstractmethod
    def headers(self) -> dict[str, str]: ...

    @abstractmethod
    def body(self, request: Request) -> Json:
        """The request as JSON, without the fields in `self.unsupported`."""

    @abstractmethod
    def completion(self, reply: Json) -> Completion:
        """Raises Refused for an error inside a 200, and a lookup error for another shape."""

    def optional_fields(self, request: Request) -> set[str]:
        """Fields that the user did not ask for, and that can be left out when a model refuses them."""
        return {"temperature"} if request.temperature_is_default else set()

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
        body = self._whole_body(request)
        started, asked_at = time.monotonic(), time.time()
        status, text, wait = await self._exchange(self.address(base_url, request), body)
        try:
            reply = json.loads(text)
        except (ValueError, RecursionError):
            reply = text
        try:
            if status != 200:
                raise Refused(status, reply)
            completion = self.completion(reply)
        except Refused as refusal:
            named = {name for name in self.optional_fields(request) & body.keys() if name in refusal.raw}
            named -= request.extra_body.keys()
            if refusal.status in (400, 422) and named and _UNSUPPORTED.search(refusal.raw):
                self.unsupported |= named
                return await self._attempt(request, base_url)
            raise self._meaning(refusal, base_url, wait) from None
        except (LookupError, TypeError, AttributeError):
            raise Transient(f"the reply is not a chat completion: {clip(text)!r}") from None
        completion.latency, completion.asked_at = round(time.monotonic() - started, 4), round(asked_at, 4)
        return completion

    def _whole_body(self, request: Request) -> Json:
        """A null among the user's fields takes one of ours out, for a server that refuses it."""
        return {name: value for name, value in (self.body(request) | request.extra_body).items() if value is not None}

    async def _exchange(self, url: str, body: Json) -> tuple[int, str, float | None]:
        received = bytearray()
        deadline = asyncio.timeout(self.target.settings.timeout)
        try:
            async with deadline, self._http.post(url, body, self.headers()) as response:
                async for piece in response.content.iter_any():
                    received += piece
                    if len(received) > MAX_REPLY_BYTES:
                        raise CallFailed(f"the reply ran past {MAX_REPLY_BYTES // 2**20} MiB. Set --mg-max-tokens.")
        except connection_faults() as error:
            if deadline.expired():
                raise Transient(
                    f"no reply within {self.target.settings.timeout:g} s (--mg-timeout)", weight=TIMEOUT_WEIGHT
                ) from None
            raise as_transient(error) from None
        wait = retry_after(response.headers) if response.status != 200 else None
        return response.status, self._secrets.redact(received.decode("utf-8", "replace")), wait

    def _meaning(self, refusal: Refused, url: str, wait: float | None) -> Exception:
        status, model = refusal.status, self.target.model
        # Once a server has answered, a 403 or 404 is about one request, such as a moderated prompt.
        is_first = not self._service.has_answered
        if status == 402 or _OUT_OF_CREDIT.search(refusal.raw):
            return RunStopped(f"{url} says that the account is out of credit ({refusal}). Add credit.")
        if status == 401 or (status == 403 and is_first and "flagged" not in refusal.raw):
            return RunStopped(f"{url} refused the key for {model} ({refusal}). {self._key_advice()}")
        if is_first and (status in (404, 405) or 300 <= status < 400):
            return RunStopped(
                f"{url} does not serve {model} ({refusal}). Check the model's name, and that "
                f"{self.target.option('base-url')} is the API's own address, which usually ends in /v1."
            )
        if (status in (404, 405) or 300 <= status < 400) and self._service.urls[1:]:
            return Transient(str(refusal), weight=math.inf)  # another replica may serve it; waiting will not help
        if status in (408, 409, 425, 429) or status >= 500:
            return Transient(str(refusal), wait=wait, weight=RATE_LIMIT_WEIGHT if status == 429 else 1)
        return CallFailed(str(refusal))

    def _key_advice(self) -> str:
        if self.target.may_send_key:
            return f"Set {self._variable} to a valid key."
        return "No key was sent, since the spec chose that address. If you trust it, add --mg-trust-spec."


def count(usage: Any, *names: str) -> int | None:
    """The sum of some token counts, or None where the server gave none."""
    found = [usage[name] for name in names if isinstance(usage, dict) and isinstance(usage.get(name), int)]
    return sum(found) if found else None

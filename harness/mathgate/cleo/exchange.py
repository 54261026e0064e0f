"""A polite client of the Stack Exchange API 2.3, which remembers its replies until a download is whole."""

import json
import re
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.parse import quote_plus, urlsplit

import httpx

from mathgate.cleo.workers import say
from mathgate.errors import MathgateError, clip
from mathgate.files import Json, unwritable

PAGE_SIZE = 100
_JOURNAL_FORMAT = 1
_JOURNAL_SECONDS = 7 * 86_400
_LEAST_PAUSE = 0.05
_LONGEST_WAIT = 120
_MOST_BYTES = 64 * 2**20
_THROTTLED = 502
_KEY_ADVICE = "Give a key with --stackexchange-key or STACKEXCHANGE_KEY"


class _Transient(Exception):
    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class Exchange:
    """`journal` is a file of the replies so far, from which an interrupted download goes on."""

    def __init__(self, url: str, key: str | None, journal: Path, retries: int) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.username:
            raise MathgateError("--api-url is not a plain address. Write one such as http://127.0.0.1:8000/2.3.")
        self._url, self._key, self._journal, self._retries = url.rstrip("/"), key, journal, retries
        self._client = httpx.Client(timeout=30, headers={"Accept-Encoding": "gzip, deflate"})
        self._replies: dict[str, Json] = {}
        self._not_before = 0.0
        self._quota: int | None = None
        self._recall()

    def close(self) -> None:
        self._client.close()

    def forget(self) -> None:
        self._journal.unlink(missing_ok=True)

    def pages(self, path: str, **query: str) -> Iterator[Json]:
        for page in count(1):
            yield (reply := self._get(path, {**query, "page": str(page), "pagesize": str(PAGE_SIZE)}))
            if not reply.get("has_more"):
                return

    def _recall(self) -> None:
        with suppress(OSError):
            for line in self._journal.read_bytes().split(b"\n"):
                # The last line may have been cut off.
                with suppress(ValueError, LookupError, TypeError):
                    entry = json.loads(line)
                    is_recent = time.time() - entry["at"] < _JOURNAL_SECONDS
                    if entry["format"] == _JOURNAL_FORMAT and entry["url"] == self._url and is_recent:
                        self._replies[entry["request"]] = entry["reply"]
                        self._not_before = entry["at"] + _backoff(entry["reply"])
        if self._replies:
            say(f"Resuming: {len(self._replies)} replies are already in {self._journal}.")

    def _remember(self, request: str, reply: Json) -> None:
        self._replies[request] = reply
        entry = {"format": _JOURNAL_FORMAT, "url": self._url, "at": time.time(), "request": request, "reply": reply}
        try:
            self._journal.parent.mkdir(parents=True, exist_ok=True)
            with self._journal.open("a", encoding="ascii") as file:
                file.write("\n" + json.dumps(entry))
        except OSError as error:
            raise unwritable(self._journal, error) from error

    def _get(self, path: str, query: dict[str, str]) -> Json:
        request = json.dumps([path, query], sort_keys=True)
        if request in self._replies:
            return self._replies[request]
        if self._quota == 0:
            raise self._failure(path, f"today's quota is used up. {'Wait a day' if self._key else _KEY_ADVICE}.")
        for attempt in count():
            if (wait := self._not_before - time.time()) > 0.5:
                say(f"Waiting {wait:.0f} s before the next request.")
            time.sleep(max(wait, 0))
            try:
                reply = self._attempt(path, query)
                break
            except _Transient as fault:
                if attempt >= self._retries:
                    raise self._failure(
                        path, f"{fault}, on try {attempt + 1}. Check the connection and --api-url."
                    ) from None
                say(self._without_key(f"{clip(path, 40)}: {fault}. Trying again."))
                self._not_before = time.time() + max(fault.wait, min(2**attempt, 60))
        self._not_before = time.time() + _backoff(reply)
        self._quota = reply.get("quota_remaining")
        self._remember(request, reply)
        say(f"{clip(path, 40)}, page {query['page']}: {len(reply['items'])} items; quota left: {self._quota}")
        return reply

    def _attempt(self, path: str, query: dict[str, str]) -> Json:
        try:
            signed = {**query, "key": self._key} if self._key else query
            with self._client.stream("GET", self._url + path, params=signed) as response:
                raw = bytearray()
                for piece in response.iter_raw():
                    raw += piece
                    if len(raw) > _MOST_BYTES:
                        raise self._failure(path, "the reply is far too large. Check --api-url.")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise _Transient(f"no reply ({clip(str(error)) or type(error).__name__})") from None
        text = self._without_key(_unpacked(bytes(raw)).decode("utf-8-sig", "replace"), only_long=True)
        try:
            reply = json.loads(text)
        except (ValueError, RecursionError):
            reply = None
        status = response.status_code
        if isinstance(reply, dict) and "error_id" in reply:
            raise self._meaning(path, reply)
        if isinstance(reply, dict) and status == 200 and isinstance(reply.get("items"), list):
            return reply
        found = f"HTTP {status}, and not the API's JSON: {clip(text)!r}"
        if status in (200, 408, 429) or status >= 500:
            asked = response.headers.get("Retry-After", "")
            raise _Transient(found, min(int(asked), _LONGEST_WAIT) if asked.isdecimal() else 0)
        raise self._failure(path, f"{found}. Check --api-url.")

    def _meaning(self, path: str, error: Json) -> Exception:
        """The real code is in the body: the HTTP status is 400 for all of them."""
        code, message = error["error_id"], str(error.get("error_message", ""))
        said = f"the API says {code} {error.get('error_name', '')}: {clip(message, 200)}"
        if code in (500, 503):
            return _Transient(said, _backoff(error))
        if code == _THROTTLED:
            seconds = re.search(r"(\d{1,9}) seconds?", message)
            if seconds and int(seconds[1]) <= _LONGEST_WAIT:
                return _Transient(said, int(seconds[1]))
            return self._failure(path, f"{said}. Such a block can last hours, so wait.")
        if code in (403, 405) and not self._key:
            return self._failure(path, f"{said}. {_KEY_ADVICE}.")
        return self._failure(path, f"{said}. Check --account-id, --site and any key.")

    def _failure(self, path: str, what: str) -> MathgateError:
        kept = " The replies so far are kept: run the same command to go on." if self._replies else ""
        return MathgateError(self._without_key(f"{self._url}{clip(path, 60)}: {what}{kept}"))

    def _without_key(self, text: str, *, only_long: bool = False) -> str:
        # Taking a short placeholder out of a reply would damage the posts.
        if not self._key or len(self._key) < (16 if only_long else 4):
            return text
        return text.replace(self._key, "[key]").replace(quote_plus(self._key), "[key]")


def _backoff(reply: Json) -> float:
    seconds = reply.get("backoff")
    return max(seconds if isinstance(seconds, int | float) else 0, _LEAST_PAUSE)


def _unpacked(raw: bytes) -> bytes:
    """By the bytes themselves, since a proxy may drop the header, or unpack the body and leave the header."""
    for _ in range(2):
        for bits in (zlib.MAX_WBITS + 32, -zlib.MAX_WBITS):  # gzip or zlib by its mark, then bare deflate
            with suppress(zlib.error):
                unpacker = zlib.decompressobj(bits)
                unpacked = unpacker.decompress(raw, _MOST_BYTES)
                if unpacker.eof and not unpacker.unused_data:
                    raw = unpacked
                    break
    return raw

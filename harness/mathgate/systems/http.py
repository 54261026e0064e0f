"""One connection pool for the run, and the retries and replicas of each service reached through it."""

import asyncio
import random
import socket
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from email.utils import parsedate_to_datetime
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from mathgate import __version__
from mathgate.specs.settings import LOOPBACK_HOSTS
from mathgate.systems.faults import CallFailed, RunStopped

if TYPE_CHECKING:
    import aiohttp

T = TypeVar("T")
LONGEST_WAIT = 900.0
_CONNECT_TIMEOUT = 20
_SECONDS_BETWEEN_PROBES = 30
_FIRST_BACKOFF = 0.25
_LONGEST_BACKOFF = 30.0
_REPLICA_REST = 5.0
_FAILURES_THAT_MEAN_DOWN = 12
_TRIES_AT_A_SERVER_NEVER_SEEN = 4
RATE_LIMIT_WEIGHT = 0.25  # waiting is the cure for these
TIMEOUT_WEIGHT = 2  # each has already cost minutes


class Transient(Exception):
    """A fault that another try may not meet."""

    def __init__(
        self, problem: str, *, wait: float | None = None, unreachable: bool = False, weight: float = 1
    ) -> None:
        """`weight` is how many of the allowed retries it uses up."""
        super().__init__(problem)
        self.wait = wait
        self.unreachable = unreachable
        self.weight = weight


class Rejected(CallFailed):
    """A request that the server will not take. `weight` is how far that suggests that it will take none."""

    def __init__(self, problem: str, weight: float = 1) -> None:
        super().__init__(problem)
        self.weight = weight


class Http:
    """aiohttp, since httpx's pool costs many times the CPU at 64 connections. Loaded on first use."""

    def __init__(self) -> None:
        self._sessions: dict[str | None, aiohttp.ClientSession] = {}
        """By proxy."""

    def post(
        self, url: str, body: Any, headers: Mapping[str, str]
    ) -> "AbstractAsyncContextManager[aiohttp.ClientResponse]":
        # A redirect would carry the key to a host that the user never named.
        return self._session_for(url).post(url, json=body, headers=headers, allow_redirects=False)

    def get(self, url: str, headers: Mapping[str, str]) -> "AbstractAsyncContextManager[aiohttp.ClientResponse]":
        return self._session_for(url).get(url, headers=headers, allow_redirects=False)

    def _session_for(self, url: str) -> "aiohttp.ClientSession":
        import aiohttp

        proxy = _proxy(url)
        if proxy not in self._sessions:
            is_socks = proxy is not None and proxy.startswith("socks")
            self._sessions[proxy] = aiohttp.ClientSession(
                connector=_connector(proxy if is_socks else None),
                proxy=None if is_socks else proxy,
                timeout=aiohttp.ClientTimeout(total=None, sock_connect=_CONNECT_TIMEOUT),
                headers={"User-Agent": f"mathgate/{__version__}"},
                cookie_jar=aiohttp.DummyCookieJar(),
            )
        return self._sessions[proxy]

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()


def _connector(socks: str | None) -> "aiohttp.TCPConnector":
    import aiohttp

    # Shorter than the 5 s after which common servers drop an idle connection.
    pool: dict[str, Any] = {"limit": 0, "keepalive_timeout": 4}
    if socks is None:
        return aiohttp.TCPConnector(socket_factory=_probing_socket, **pool)
    from aiohttp_socks import ProxyConnector

    return ProxyConnector.from_url(socks.replace("socks5h:", "socks5:").replace("socks4a:", "socks4:"), **pool)


def _probing_socket(address: tuple[Any, ...]) -> socket.socket:
    """Routers forget a connection that is silent for some minutes, as one is while a model thinks."""
    opened = socket.socket(*address[:3])
    opened.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name in ("TCP_KEEPIDLE", "TCP_KEEPALIVE", "TCP_KEEPINTVL"):  # macOS has the second for the first
        if hasattr(socket, name):
            opened.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), _SECONDS_BETWEEN_PROBES)
    return opened


@cache
def _proxy(url: str) -> str | None:
    parts = urlsplit(url)
    if parts.hostname in LOOPBACK_HOSTS:
        return None
    from urllib.request import getproxies, proxy_bypass

    proxies = {} if proxy_bypass(parts.netloc) else getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def joined(base: str, path: str) -> str:
    """`path` under `base`, keeping a query such as Azure's api-version at the end."""
    address, mark, query = base.partition("?")
    # People also give a route's whole address as the base.
    root = address.rstrip("/").removesuffix("/chat/completions").removesuffix(path)
    return root + path + mark + query


def connection_faults() -> tuple[type[Exception], ...]:
    import aiohttp

    return aiohttp.ClientError, OSError, *_socks_faults()


def _socks_faults() -> tuple[type[Exception], ...]:
    socks = sys.modules.get("aiohttp_socks")  # loaded only where such a proxy is set
    return (socks.ProxyError, socks.ProxyConnectionError, socks.ProxyTimeoutError) if socks else ()


def as_transient(error: Exception) -> Transient:
    import aiohttp

    if isinstance(error, (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, *_socks_faults())):
        return Transient(str(error), unreachable=True)
    return Transient(f"the connection was dropped ({type(error).__name__})")


def retry_after(headers: Mapping[str, str]) -> float | None:
    if (milliseconds := headers.get("retry-after-ms", "")).replace(".", "", 1).isdecimal():
        return float(milliseconds) / 1000
    value = headers.get("Retry-After", "")
    try:
        return (
            float(value)
            if value.replace(".", "", 1).isdecimal()
            else parsedate_to_datetime(value).timestamp() - time.time()
        )
    except ValueError:
        return None


class Service:
    """Spreads requests over a service's replicas, tries again with backoff, and notices when it is down."""

    def __init__(self, urls: Sequence[str], retries: int, advice: str) -> None:
        self.urls = urls
        self.has_answered = False
        self._retries = retries
        self._advice = advice
        self._in_flight: Counter[str] = Counter()
        self._turn = 0
        self._resting_until = dict.fromkeys(urls, 0.0)
        self._barred_until = dict.fromkeys(urls, 0.0)
        self._failures_in_a_row = 0
        self._rejections = 0.0
        self._calls: dict[object, None] = {}
        """Those under way, oldest first."""

    async def call(self, attempt: Callable[[str], Awaitable[T]]) -> T:
        self._calls[this := object()] = None
        try:
            return await self._with_retries(attempt)
        except Rejected as rejection:
            self._rejections += rejection.weight
            # Refusals come back at once, so an older request may yet show that the server takes others.
            if self._rejections >= _FAILURES_THAT_MEAN_DOWN and next(iter(self._calls)) is this:
                where = ", ".join(self.urls)
                raise RunStopped(f"{where} refuses one request after another ({rejection}). Mend that.") from None
            raise
        finally:
            del self._calls[this]

    async def _with_retries(self, attempt: Callable[[str], Awaitable[T]]) -> T:
        tries, spent, failed_at = 0, 0.0, set[str]()
        while True:
            url = self._next_url(failed_at)
            while (pause := self._barred_until[url] - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            self._in_flight[url] += 1
            try:
                result = await attempt(url)
            except Transient as caught:
                fault = caught
            else:
                self.has_answered, self._failures_in_a_row, self._rejections = True, 0, 0
                return result
            finally:
                self._in_flight[url] -= 1
            self._note(url, fault)
            failed_at.add(url)
            if len(failed_at) < len(self.urls):
                continue
            failed_at.clear()
            tries += 1
            spent += fault.weight
            never_seen = fault.unreachable and not self.has_answered
            if spent > self._retries or not self._retries or (never_seen and tries >= _TRIES_AT_A_SERVER_NEVER_SEEN):
                raise self._given_up(fault, tries)
            backoff = min(_FIRST_BACKOFF * 2 ** (tries - 1), _LONGEST_BACKOFF) if fault.wait is None else _FIRST_BACKOFF
            await asyncio.sleep(backoff * random.uniform(0.75, 1.25))

    def _next_url(self, failed_at: set[str]) -> str:
        if len(self.urls) == 1:
            return self.urls[0]
        self._turn = (self._turn + 1) % len(self.urls)
        now = time.monotonic()
        untried = [url for url in (*self.urls[self._turn :], *self.urls[: self._turn]) if url not in failed_at]
        return min(untried, key=lambda url: (self._resting_until[url] > now, self._in_flight[url]))

    def _note(self, url: str, fault: Transient) -> None:
        now = time.monotonic()
        self._resting_until[url] = now + _REPLICA_REST
        if fault.wait and fault.wait > LONGEST_WAIT:
            if len(self.urls) == 1:
                raise RunStopped(f"{url} asks for a pause of {fault.wait:.0f} s ({fault}). Wait until then.")
        elif fault.wait:
            # The pause binds every request to that server, not only the one that was refused.
            self._barred_until[url] = max(self._barred_until[url], now + fault.wait)

    def _given_up(self, fault: Transient, tries: int) -> Exception:
        self._failures_in_a_row += 1
        where = ", ".join(self.urls)
        if fault.unreachable:
            return RunStopped(f"{where} cannot be reached: {fault}. {self._advice}")
        if self._failures_in_a_row >= _FAILURES_THAT_MEAN_DOWN:
            advice = "Wait, or lower --mg-concurrency." if fault.weight == RATE_LIMIT_WEIGHT else self._advice
            return RunStopped(f"{where} failed {self._failures_in_a_row} cases in a row: {fault}. {advice}")
        return CallFailed(f"{fault}; gave up after {tries} tries. When the server is well, --mg-resume asks again.")

"""The one way out of a run: every call passes the concurrency cap, the reply store and the budget."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

from mathgate.files import Json
from mathgate.systems.chat import Completion, Provider, Request, Target
from mathgate.systems.costs import Budget, Meter
from mathgate.systems.faults import CallFailed, RunStopped, Secrets
from mathgate.systems.http import Http
from mathgate.systems.keys import key_of, request_identity
from mathgate.systems.providers import provider_of
from mathgate.systems.serving import AwaitedServer, StartedServer


class Memory(Protocol):
    def get(self, key: str) -> Json | None: ...
    def put(self, key: str, value: Json) -> None: ...


class Resource(Protocol):
    async def close(self) -> None: ...


R = TypeVar("R", bound=Resource)


class Caller:
    def __init__(self, concurrency: int, max_cost: float | None = None, log_folder: Path = Path("reports")) -> None:
        self.http = Http()
        self.secrets = Secrets()
        self.memory: Memory | None = None
        self.budget = Budget(max_cost)
        self.reused = 0
        self.servers: dict[str, StartedServer] = {}
        """By command."""
        self._log_folder = log_folder
        self._concurrency = concurrency
        self._own_slots: dict[tuple[str, int], asyncio.Semaphore] = {}
        self._slots = asyncio.Semaphore(concurrency)
        self._in_flight = 0
        self._resources: dict[Hashable, Any] = {}

    def shared(self, key: Hashable, make: Callable[[], R]) -> R:
        """One object for the whole run, such as a model or a pool of servers, which is closed when the run ends."""
        if key not in self._resources:
            self._resources[key] = make()
        resource: R = self._resources[key]
        return resource

    def provider(self, target: Target) -> Provider:
        return self.shared(target, lambda: provider_of(target.model)(target, self.http, self.secrets))

    def notes(self) -> list[str]:
        return [note for one in self._resources.values() if isinstance(one, Provider) for note in one.notes()]

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        """A place under the concurrency cap."""
        async with self._slots:
            self.budget.check()
            self._in_flight += 1
            try:
                yield
            finally:
                self._in_flight -= 1

    async def idle(self) -> None:
        """Returns once no request is in flight."""
        while self._in_flight:
            await asyncio.sleep(0.02)

    async def stored(self, identity: list[Any], make: Callable[[], Awaitable[Json]]) -> Json:
        """What `make` returns, unless the run being resumed has it. `identity` is everything that it depends on."""
        if self.memory is None:
            return await make()
        key = key_of(identity)
        if (value := self.memory.get(key)) is not None:
            self.reused += 1
            self.budget.spent += value.get("cost") or 0
            return value
        value = await make()
        self.memory.put(key, value)
        return value

    async def chat(self, target: Target, request: Request) -> Completion:
        provider = self.provider(target)
        if not provider.is_worth_storing:
            return await provider.complete(request)

        async def make() -> Json:
            return vars(await self.chat_unstored(target, request))

        identity = [target.role, await provider.identity(), request_identity(request)]
        return Completion(**await self.stored(identity, make))

    async def chat_unstored(self, target: Target, request: Request) -> Completion:
        """For a caller that stores a whole conversation itself, with its `cost`."""
        provider = self.provider(target)
        if provider.is_local:
            return await provider.complete(request)
        meter = Meter(self.budget, target.model, target.settings) if target.settings.price else None
        async with self._own_slot(target), self.slot():
            try:
                completion = await self._complete(provider, target, replace(request, meter=meter) if meter else request)
            except CallFailed as fault:
                fault.cost = meter.cost if meter else None
                raise
            except RunStopped as outage:
                if target.role == "model" or outage.finish_started:
                    raise
                # A helper such as the judge is needed by few cases, so its outage costs only those.
                raise CallFailed(str(outage)) from None
            if meter:
                meter.charge(request, completion)
                completion.cost = meter.cost
        return completion

    def _own_slot(self, target: Target) -> AbstractAsyncContextManager[None]:
        """A place under a model's own cap, where that is lower than the run's."""
        cap = target.settings.concurrency
        if target.role != "model" or cap >= self._concurrency:
            return nullcontext()
        return self._own_slots.setdefault((target.model, cap), asyncio.Semaphore(cap))

    async def _complete(self, provider: Provider, target: Target, request: Request) -> Completion:
        if target.serve:
            if target.serve not in self.servers:
                self.servers[target.serve] = StartedServer(target, self._log_folder, self.secrets)
            server = self.servers[target.serve]
            provider.move_to(await server.url(provider.answers_at))
            return await server.while_alive(provider.complete(request))
        if seconds := target.wait:
            await self.shared(target.urls, lambda: AwaitedServer(target.urls, seconds, provider.answers_at)).ready()
        return await provider.complete(request)

    async def unload(self, target: Target) -> None:
        """Frees the memory that a local or served model holds."""
        await self.provider(target).close()
        if target.serve in self.servers:
            await self.servers[target.serve].close()

    async def close(self) -> None:
        resources = [*self._resources.values(), *self.servers.values()]
        await asyncio.gather(*(resource.close() for resource in resources), return_exceptions=True)
        await self.http.close()

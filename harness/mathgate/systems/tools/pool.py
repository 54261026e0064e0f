"""A few servers for a whole run. A case has one to itself while it calls tools, and starts from a clean state."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from fnmatch import fnmatchcase

from mathgate.errors import clip, suggestion
from mathgate.files import Json
from mathgate.specs.tools import ToolSettings
from mathgate.systems.faults import RunStopped
from mathgate.systems.tools.schemas import plain_name
from mathgate.systems.tools.server import START_SECONDS, Result, Server, ServerFailed

SAGE_TOOLS = (
    "evaluate_sage",
    "calculate_expression",
    "solve_equation",
    "differentiate_expression",
    "integrate_expression",
)
_WORKSPACE = "session"
_OPEN, _CLOSE = "start_sage_session", "stop_sage_session"
_LONGEST_RESULT = 16_000
_SECONDS_WITHOUT_TIMEOUT = 3600


class Pool:
    def __init__(self, settings: ToolSettings) -> None:
        self.settings = settings
        self.names: dict[str, str] = {}
        """The server's name for each tool, by the name that the model is given."""
        self._places = asyncio.Semaphore(settings.servers)
        self._idle: list[Server] = []
        self._running: set[Server] = set()
        self._listing = asyncio.Lock()
        self._offered: list[Json] | None = None
        self._refusal = ""

    async def tools(self) -> list[Json]:
        """What the model is offered. A first server that will not start stops the run: every other would fail too."""
        async with self._listing:
            if self._offered is None and not self._refusal:
                try:
                    server = await self.take()
                    self.give_back(server, is_clean=True)
                    for name in _chosen(self.settings, server):
                        self.names[plain_name(name, self.names)] = name
                    self._offered = [_as_offered(server.tools[name], plain) for plain, name in self.names.items()]
                except (ServerFailed, RunStopped) as fault:
                    self._refusal = f"{str(fault)[:1].upper()}{str(fault)[1:]}"
        if self._offered is None:
            raise RunStopped(self._refusal)
        return self._offered

    @asynccontextmanager
    async def workspace(self) -> AsyncIterator["Workspace"]:
        workspace = Workspace(self, await self.tools())
        try:
            yield workspace
            await workspace.tidy()
        finally:
            workspace.leave()

    async def take(self) -> Server:
        await self._places.acquire()
        try:
            while self._idle:
                # One that died while it was idle must not cost a case.
                if await (server := self._idle.pop()).is_alive():
                    return server
                server.stop()
            server = Server(self.settings)
            self._running.add(server)
            server.life.add_done_callback(lambda _: self._running.discard(server))
            await server.started()
        except BaseException:
            self._places.release()
            raise
        return server

    def give_back(self, server: Server, *, is_clean: bool) -> None:
        if is_clean:
            self._idle.append(server)
            self._places.release()
        else:
            server.stop()
            server.life.add_done_callback(lambda _: self._places.release())

    async def close(self) -> None:
        self._idle.clear()
        for server in self._running:
            server.stop()
        await asyncio.gather(*(server.life for server in self._running), return_exceptions=True)


class Workspace:
    """Takes a server at the first call. One with named workspaces is used again; any other is replaced."""

    def __init__(self, pool: Pool, tools: list[Json]) -> None:
        self.tools = tools
        self._pool = pool
        self._server: Server | None = None
        self._name = f"case-{secrets.token_hex(8)}"
        self._is_confined = True
        self._is_clean = False

    async def call(self, name: str, arguments: str) -> Result:
        """`arguments` is JSON text, as the model wrote it."""
        names = [tool["name"] for tool in self.tools]
        if name not in names:
            return Result(f"The tool {clip(name)!r} is not offered. {suggestion(name, names)}", is_error=True)
        try:
            values = json.loads(arguments or "{}")
            json.dumps(values, ensure_ascii=False, allow_nan=False).encode()
        except (ValueError, RecursionError) as error:
            return Result(f"The arguments have invalid syntax as JSON: {clip(str(error))}", is_error=True)
        if not isinstance(values, dict):
            return Result("The arguments have the wrong type: they must be a JSON object.", is_error=True)
        server, name = await self._taken(), self._pool.names[name]
        if _WORKSPACE in server.tools[name]["parameters"].get("properties", {}):
            values[_WORKSPACE] = self._name
        else:
            self._is_confined = False
        limit = self._pool.settings.timeout
        if name == "evaluate_sage" and isinstance(values.get("timeout"), int | float) and 0 < limit < values["timeout"]:
            values["timeout"] = limit
        # The margin lets the server report its own timeout, which the model can learn from.
        result = await server.call(name, values, limit + max(5, limit / 5) if limit > 0 else _SECONDS_WITHOUT_TIMEOUT)
        if len(result.text) > _LONGEST_RESULT:
            return Result(f"{result.text[:_LONGEST_RESULT]}\n[cut from {len(result.text)} characters]", result.is_error)
        return result

    async def _taken(self) -> Server:
        if self._server is None:
            self._server = await self._pool.take()
            # Sage takes seconds to load, which must not count against the first call.
            if _OPEN in self._server.tools:
                opened = await self._server.call(_OPEN, {"name": self._name}, START_SECONDS)
                if opened.is_error:
                    raise ServerFailed(f"the tool server could not start Sage: {clip(opened.text, 300)}")
        return self._server

    async def tidy(self) -> None:
        if self._server is not None and self._is_confined:
            with suppress(ServerFailed):
                if _CLOSE in self._server.tools:
                    await self._server.call(_CLOSE, {"name": self._name}, 30)
                self._is_clean = True

    def leave(self) -> None:
        if self._server is not None:
            self._pool.give_back(self._server, is_clean=self._is_clean)


def _chosen(settings: ToolSettings, server: Server) -> list[str]:
    if not server.tools:
        raise RunStopped(f"the tool server {settings.command!r} offers no tools. Name another.")
    if not settings.only:
        return [name for name in server.tools if name in SAGE_TOOLS or SAGE_TOOLS[0] not in server.tools]
    for pattern in settings.only:
        if not any(fnmatchcase(name, pattern) for name in server.tools):
            raise RunStopped(f"the tool server has no tool {pattern!r}. {suggestion(pattern, server.tools)}")
    return [name for name in server.tools if any(fnmatchcase(name, pattern) for pattern in settings.only)]


def _as_offered(tool: Json, name: str) -> Json:
    """Without the workspace's name, which is not for the model to choose."""
    schema = dict(tool["parameters"])
    schema["properties"] = {key: part for key, part in schema.get("properties", {}).items() if key != _WORKSPACE}
    if "required" in schema:
        schema["required"] = [key for key in schema["required"] if key != _WORKSPACE]
    return {**tool, "name": name, "parameters": schema}

"""One running MCP server, spoken to through the official SDK."""

import asyncio
import json
import logging
import os
import tempfile
from dataclasses import dataclass
from typing import Any

from mathgate.errors import clip
from mathgate.files import Json
from mathgate.specs.tools import ToolSettings
from mathgate.systems.faults import CallFailed
from mathgate.systems.tools.launch import command_line, environment, kept
from mathgate.systems.tools.schemas import without_references

START_SECONDS = 180
_CONNECTION_CLOSED = -32000


class ServerFailed(CallFailed):
    """The server hung, died or never started. That is our trouble, not the model's mistake."""


@dataclass(frozen=True)
class Result:
    text: str
    is_error: bool = False


class Server:
    def __init__(self, settings: ToolSettings) -> None:
        self.settings = settings
        self.tools: dict[str, Json] = {}
        """By name, each with `name`, `description` and `parameters`."""
        self._session: Any = None
        self._starting: Any = None
        self._stopping = asyncio.Event()
        self._ready = asyncio.Event()
        self._fault = ""
        self._command = command_line(settings)
        # The SDK's contexts must end in the task that entered them, and a server outlasts the case that started it.
        self.life = asyncio.create_task(self._live())

    async def started(self) -> None:
        await self._ready.wait()
        if self._session is None:
            raise ServerFailed(f"the tool server {self.settings.command!r} did not start: {self._fault}")

    async def is_alive(self) -> bool:
        from mcp import MCPError

        try:
            async with asyncio.timeout(30):
                await self._session.send_ping()
        except Exception as error:  # a refusal is an answer too
            return isinstance(error, MCPError) and error.code != _CONNECTION_CLOSED
        return True

    def stop(self) -> None:
        """Begins the end; `life` is done once the process is gone."""
        if self._starting is not None:
            self._starting.cancel()
        self._stopping.set()

    async def _live(self) -> None:
        import anyio
        from mcp import ClientSession, StdioServerParameters, stdio_client

        # A stray line on the server's output would be logged with a traceback.
        logging.getLogger("mcp.client.stdio").setLevel(logging.CRITICAL)
        program, *arguments = kept(self._command)
        folder = os.path.expanduser(self.settings.cwd) if self.settings.cwd else None
        parameters = StdioServerParameters(command=program, args=arguments, cwd=folder, env=environment(self.settings))
        fault = f"it gave no answer within {START_SECONDS} s"
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            try:
                async with stdio_client(parameters, log) as streams, ClientSession(*streams) as session:
                    with anyio.move_on_after(0 if self._stopping.is_set() else START_SECONDS) as self._starting:
                        await session.initialize()
                        await self._list_tools(session)
                        self._session = session
                    if self._session is not None:
                        self._ready.set()
                        await self._stopping.wait()
            except Exception as error:  # the SDK wraps whatever went wrong in groups
                fault = _innermost(error)
            finally:
                log.seek(max(0, os.fstat(log.fileno()).st_size - 400))
                said = " ".join(log.read().split())
                self._fault = f"{fault}. It last said: {said}" if said else f"{fault}."
                self._session = None
                self._ready.set()

    async def _list_tools(self, session: Any) -> None:
        from mcp.types import PaginatedRequestParams

        cursor = None
        while True:
            page = await session.list_tools(params=PaginatedRequestParams(cursor=cursor) if cursor else None)
            for tool in page.tools:
                about, schema = tool.description or tool.name, without_references(tool.input_schema)
                self.tools[tool.name] = {"name": tool.name, "description": about, "parameters": schema}
            if not (cursor := page.next_cursor):
                return

    async def call(self, name: str, arguments: Json, seconds: float) -> Result:
        from mcp import MCPError

        if self._session is None:
            raise ServerFailed(f"the tool server had ended before {name} was called: {self._fault}")
        try:
            async with asyncio.timeout(seconds):
                reply = await self._session.call_tool(name, arguments)
        except TimeoutError:
            raise ServerFailed(f"the tool server hung for {seconds:g} s on {name}, and was restarted.") from None
        except Exception as error:  # the SDK has no base class for a broken connection
            if isinstance(error, MCPError) and error.code != _CONNECTION_CLOSED:
                return Result(error.message, is_error=True)
            raise ServerFailed(f"the tool server died on {name} ({_innermost(error)}), and was restarted.") from None
        parts = [_text_of(part) for part in reply.content]
        if not parts and reply.structured_content is not None:
            parts = [json.dumps(reply.structured_content, ensure_ascii=False)]
        return Result("\n".join(parts), bool(reply.is_error))


def _text_of(part: Any) -> str:
    if part.type == "resource_link":
        return f"[a link to {part.uri}]"
    return str(getattr(part.resource if part.type == "resource" else part, "text", f"[{part.type} left out]"))


def _innermost(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return clip(str(error), 200) or type(error).__name__

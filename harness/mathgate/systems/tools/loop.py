"""The turns between a model and its tools. pytest and Inspect differ only in their Dialogue."""

import re
from typing import Protocol

from mathgate.errors import clip
from mathgate.files import Json
from mathgate.specs.tools import ToolSettings
from mathgate.systems.tools.pool import Pool, Workspace
from mathgate.systems.tools.server import Result, ServerFailed

ADVICE = (
    "You have tools. Call them for real rather than writing out what a call would look like. In code, write powers "
    "with ** and declare each symbol before you use it. Do not repeat a call that failed; change it. "
    "Put your final answer in the visible text of your reply."
)
_DEMAND = "You have not called a tool yet. Call at least one now to check your work, then answer as was asked."
_CLOSINGS = (
    "Tools are now off. Give your final answer in visible text, in the form (JSON or other) that was asked for.",
    "Your reply was empty. This is the last request: write only the final answer, in the form that was asked for.",
)
_SLIP = re.compile(
    r"syntax|\^|unexpected (?:end|eof|indent|keyword)|never closed|unmatched|unterminated|not defined|undefined"
    r"|name ?error|not a name|not offered|missing|type ?error|wrong type|unsupported operand|not callable|no attribute",
    re.IGNORECASE,
)
_MOST_CALLS_A_TURN = 16


class Dialogue(Protocol):
    async def speak(self, tools: list[Json], choice: str) -> tuple[str, list[Json]]:
        """The model's next turn: its text, and its calls with `id`, `name` and `arguments` (JSON text).

        With the choice `none` there are no calls, whatever the model does.
        """

    def tell(self, text: str) -> None:
        """Adds a turn of the user's."""

    def report(self, call: Json, result: Result) -> None:
        """Adds a tool's result."""


async def converse(dialogue: Dialogue, pool: Pool, calls: list[Json]) -> None:
    """Leaves the final reply in the dialogue. `calls` gets each call and its result, even if a later one fails."""
    async with pool.workspace() as workspace:
        turns = _Turns(dialogue, workspace, pool.settings, calls)
        text = await turns.with_tools()
    # The server is free for another case by now.
    for closing in _CLOSINGS:
        if not text:
            dialogue.tell(f"{turns.errors()} {closing}".strip())
            text = (await dialogue.speak(workspace.tools, "none"))[0].strip()


class _Turns:
    def __init__(self, dialogue: Dialogue, workspace: Workspace, settings: ToolSettings, calls: list[Json]) -> None:
        self._dialogue, self._workspace, self._settings, self._calls = dialogue, workspace, settings, calls
        self._left = settings.turns

    async def with_tools(self) -> str:
        settings = self._settings
        text = await self._alternate(settings.choice)
        if settings.required and settings.choice != "none" and not self._calls:
            self._dialogue.tell(_DEMAND)
            text = await self._alternate("any")
        if not text and self._left and any(call["is_error"] and _SLIP.search(call["result"]) for call in self._calls):
            self._dialogue.tell(f"{self.errors()} That looks like a slip. Make one corrected call, then answer.")
            text = await self._alternate("any")
        return text

    def errors(self) -> str:
        quoted = [f'"{clip(call["result"], 300)}"' for call in self._calls if call["is_error"]][-2:]
        return f"The tools reported: {' and '.join(quoted)}." if quoted else ""

    async def _alternate(self, choice: str) -> str:
        """The text of the first turn without calls, or nothing if the turns run out."""
        while self._left:
            text, calls = await self._dialogue.speak(self._workspace.tools, choice)
            if not calls:
                return text.strip()
            self._left -= 1
            for index, call in enumerate(calls):
                result = Result(f"Not run: a turn may make {_MOST_CALLS_A_TURN} calls at most.", is_error=True)
                try:
                    if index < _MOST_CALLS_A_TURN:
                        result = await self._workspace.call(call["name"], call["arguments"])
                except ServerFailed as fault:
                    self._calls.append({**call, "result": str(fault), "is_error": True})
                    raise
                self._calls.append({**call, "result": result.text, "is_error": result.is_error})
                self._dialogue.report(call, result)
            # A model that must always call could never answer.
            choice = "auto"
        return ""

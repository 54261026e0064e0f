"""The tool loop, through an Inspect model."""

import asyncio
import json
from typing import Any

from inspect_ai.model import ChatMessageSystem, ChatMessageTool, ChatMessageUser, GenerateConfig, get_model
from inspect_ai.tool import ToolCallError, ToolInfo, ToolParams

from mathgate.files import Json
from mathgate.kinds.integral import SYSTEM_MESSAGE
from mathgate.specs.tools import ToolSettings
from mathgate.systems.tools.loop import ADVICE, converse
from mathgate.systems.tools.pool import Pool
from mathgate.systems.tools.server import Result, ServerFailed

CALLS, FAULT = "mathgate:tool_calls", "mathgate:tool_fault"
"""Keys of a sample's store."""
_JSON_ANSWER = 'Give your answer as a JSON object with the key "final_expression_latex".'
_POOLS: dict[tuple[asyncio.AbstractEventLoop, str], Pool] = {}


def pool_for(table: Json) -> Pool:
    """One pool for all samples. Its servers end with the event loop, which Inspect closes after the run."""
    for key in [key for key in _POOLS if key[0].is_closed()]:
        del _POOLS[key]
    key = asyncio.get_running_loop(), json.dumps(table, sort_keys=True)
    if key not in _POOLS:
        _POOLS[key] = Pool(ToolSettings(**table))
    return _POOLS[key]


async def solved(state: Any, generate: Any, tools: Json | None) -> Any:
    system = " ".join([SYSTEM_MESSAGE, _JSON_ANSWER, *([ADVICE] if tools else [])])
    state.messages.insert(0, ChatMessageSystem(content=system))
    if not tools:
        return await generate(state)
    dialogue = InspectDialogue(get_model(), state.messages, GenerateConfig())
    calls: list[Json] = []
    try:
        await converse(dialogue, pool_for(tools), calls)
    except ServerFailed as fault:
        # An exception would end the whole run; the scorer leaves this one sample ungraded.
        state.store.set(FAULT, str(fault))
    finally:
        state.store.set(CALLS, calls)
        if dialogue.output is not None:
            state.output = dialogue.output
    return state


class InspectDialogue:
    def __init__(self, model: Any, messages: list[Any], config: Any) -> None:
        self._model, self._messages, self._config = model, messages, config
        self.output: Any = None

    async def speak(self, tools: list[Json], choice: str) -> tuple[str, list[Json]]:
        infos = [
            ToolInfo(name=tool["name"], description=tool["description"], parameters=_parameters(tool["parameters"]))
            for tool in tools
        ]
        self.output = await self._model.generate(
            list(self._messages), tools=infos, tool_choice=choice, config=self._config
        )
        if not self.output.choices:
            return "", []
        message = self.output.message
        if choice == "none":
            message = message.model_copy(update={"tool_calls": None})
        self._messages.append(message)
        calls = [
            {"id": call.id, "name": call.function, "arguments": call.parse_error or json.dumps(call.arguments)}
            for call in message.tool_calls or ()
        ]
        return self.output.completion, calls

    def tell(self, text: str) -> None:
        self._messages.append(ChatMessageUser(content=text))

    def report(self, call: Json, result: Result) -> None:
        error = ToolCallError("unknown", result.text) if result.is_error else None
        self._messages.append(
            ChatMessageTool(content=result.text, tool_call_id=call["id"], function=call["name"], error=error)
        )


def _parameters(schema: Json) -> Any:
    # Some of Inspect's providers refuse a parameter that has no description.
    described = {name: {"description": name, **part} for name, part in schema["properties"].items()}
    return ToolParams(properties=described, required=schema.get("required", []))

"""A conversation with tools, through mathgate's own providers."""

from dataclasses import replace

from mathgate.files import Json
from mathgate.specs.tools import ToolSettings
from mathgate.systems.caller import Caller
from mathgate.systems.chat import Completion, Request, Target
from mathgate.systems.faults import CallFailed
from mathgate.systems.keys import request_identity, tools_identity
from mathgate.systems.tools.loop import ADVICE, converse
from mathgate.systems.tools.pool import Pool
from mathgate.systems.tools.server import Result

_SUMMED = ("input_tokens", "output_tokens", "reasoning_tokens", "cached_tokens", "latency", "cost")


class ConversationFailed(CallFailed):
    """A conversation that failed part of the way, with the tool calls made until then."""

    def __init__(self, message: str, calls: list[Json]) -> None:
        super().__init__(message)
        self.calls = calls


async def chat_with_tools(caller: Caller, target: Target, request: Request, settings: ToolSettings) -> Completion:
    """The final reply, with every call and its result, and the tokens of all turns.

    It is stored only as a whole, since a resumed run could not have the server's state of half-way through.
    """

    async def make() -> Json:
        dialogue = _Dialogue(caller, target, request)
        calls: list[Json] = []
        try:
            await converse(dialogue, caller.shared(settings.model_dump_json(), lambda: Pool(settings)), calls)
        except CallFailed as fault:
            raise ConversationFailed(caller.secrets.redact(str(fault)), calls) from fault
        return vars(dialogue.whole(calls))

    model = await caller.provider(target).identity()
    identity = [target.role, model, request_identity(request), tools_identity(settings)]
    return Completion(**await caller.stored(identity, make))


class _Dialogue:
    def __init__(self, caller: Caller, target: Target, request: Request) -> None:
        self._caller, self._target, self._request = caller, target, request
        self._turns: list[Completion] = []
        self._messages = list(request.messages)
        system = self._messages.pop(0)["content"] if self._messages[0]["role"] == "system" else ""
        self._messages.insert(0, {"role": "system", "content": f"{system}\n\n{ADVICE}".strip()})

    async def speak(self, tools: list[Json], choice: str) -> tuple[str, list[Json]]:
        request = replace(self._request, messages=list(self._messages), tools=tuple(tools), tool_choice=choice)
        turn = await self._caller.chat_unstored(self._target, request)
        self._turns.append(turn)
        if turn.message and choice != "none":
            self._messages.append(turn.message)
            return turn.text, turn.tool_calls
        # Some servers refuse an empty turn, and others two turns of the user's in a row.
        self._messages.append({"role": "assistant", "content": turn.text.strip() or "(no reply)"})
        return turn.text, []

    def tell(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text})

    def report(self, call: Json, result: Result) -> None:
        content = f"Error: {result.text}" if result.is_error else result.text or "(no output)"
        self._messages.append({"role": "tool", "tool_call_id": call["id"], "content": content})

    def whole(self, calls: list[Json]) -> Completion:
        last = self._turns[-1]
        whole = replace(last, tool_calls=calls, message=None, finish=last.finish.replace("tool_calls", "stop"))
        whole.asked_at = self._turns[0].asked_at
        whole.reasoning = "\n\n".join(turn.reasoning for turn in self._turns if turn.reasoning)
        for name in _SUMMED:
            known = [value for turn in self._turns if (value := getattr(turn, name)) is not None]
            setattr(whole, name, sum(known) if known else None)
        return whole

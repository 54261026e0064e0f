"""Anthropic's Messages API."""

import json
import re
from collections import defaultdict

from mathgate.files import Json
from mathgate.systems.api import ChatApi, count, detail
from mathgate.systems.chat import Completion, Request
from mathgate.systems.faults import RunStopped
from mathgate.systems.finish import broken_off, finish_of
from mathgate.systems.http import joined
from mathgate.systems.refusals import BrokenOff, Refused, raise_any_error
from mathgate.systems.streams import Stream

_API_VERSION = "2023-06-01"
_DEFAULT_MAX_TOKENS = 8192  # the API insists on a limit
_LEAST_BUDGET = 1024
_BUDGET_SHARES = {"minimal": 0.1, "low": 0.2, "medium": 0.5, "high": 0.8, "xhigh": 0.9, "max": 0.9}
_UP_TO_4_5 = re.compile(r"claude-(?:3-|[a-z]+-4(?:[-.][0-5])?(?:$|[-@]\d{8}|-latest))")
_WANTS_A_BUDGET = re.compile(r"adaptive thinking is not|'adaptive'|support the effort parameter|budget_tokens: Field")
_DELTAS = {"text_delta": "text", "thinking_delta": "thinking", "signature_delta": "signature"}


class Anthropic(ChatApi):
    default_url = "https://api.anthropic.com/v1"
    key_variable = "ANTHROPIC_API_KEY"
    url_variable = "ANTHROPIC_BASE_URL"
    apis = ("chat",)

    def address(self, base_url: str, request: Request) -> str:
        return joined(base_url, "/messages" if "/v1" in base_url else "/v1/messages")

    def headers(self) -> dict[str, str]:
        return {"anthropic-version": _API_VERSION, **({"x-api-key": self.key} if self.key else {})}

    def learn(self, request: Request, body: Json, refusal: Refused) -> None:
        super().learn(request, body, refusal)
        if refusal.status == 400 and _WANTS_A_BUDGET.search(refusal.raw):
            self.unsupported.add("adaptive thinking")
        elif refusal.status == 400 and refusal.names("display"):
            self.unsupported.add("display")

    def body(self, request: Request) -> Json:
        limit = request.max_tokens or _DEFAULT_MAX_TOKENS
        system = [message["content"] for message in request.messages if message["role"] == "system"]
        # Thinking allows no temperature, and newer models refuse one beside top_p.
        default_is_unfit = request.temperature_is_default and (request.reasoning_effort or request.top_p)
        return {
            "model": self.target.name,
            "max_tokens": limit,
            "messages": _turns(request.messages),
            "system": "\n\n".join(system) or None,
            "temperature": None if default_is_unfit else request.temperature,
            "top_p": request.top_p,
            "stop_sequences": list(request.stop) or None,
            "stream": None if "stream" in self.unsupported else True,
            **self._thinking(request.reasoning_effort, limit),
            **self._tools(request),
        }

    def _thinking(self, effort: str | None, limit: int) -> Json:
        if effort in (None, "none"):
            return {"thinking": {"type": "disabled"}} if effort else {}
        if "adaptive thinking" not in self.unsupported and not _UP_TO_4_5.search(self.target.name):
            display = {} if "display" in self.unsupported else {"display": "summarized"}
            return {"thinking": {"type": "adaptive", **display}, "output_config": {"effort": effort}}
        if effort not in _BUDGET_SHARES or limit <= _LEAST_BUDGET:
            raise RunStopped(
                f"{self.target.model} thinks on a budget. That needs a --mg-max-tokens above {_LEAST_BUDGET}, and one "
                f"of these efforts: {', '.join(_BUDGET_SHARES)}."
            )
        budget = max(_LEAST_BUDGET, int(limit * _BUDGET_SHARES[effort]))
        return {"thinking": {"type": "enabled", "budget_tokens": budget}}

    def _tools(self, request: Request) -> Json:
        if not request.tools:
            return {}
        tools = [
            {"name": tool["name"], "description": tool.get("description", ""), "input_schema": tool["parameters"]}
            for tool in request.tools
        ]
        # Thinking cannot be combined with a forced call, and it is the thinking that is under test.
        is_thinking = request.reasoning_effort not in (None, "none")
        choice = "auto" if request.tool_choice == "any" and is_thinking else request.tool_choice
        is_refused = f"tool_choice {request.tool_choice}" in self.unsupported
        return {"tools": tools, "tool_choice": None if is_refused else {"type": choice}}

    def stream(self, request: Request) -> Stream:
        return MessageStream()

    def completion(self, request: Request, reply: Json) -> Completion:
        raise_any_error(reply)
        blocks, usage = reply["content"], reply.get("usage")
        if not (finish := finish_of(reply.get("stop_reason"))):
            raise BrokenOff(broken_off(reply.get("stop_reason")))
        calls = [
            {"id": block["id"], "name": block["name"], "arguments": json.dumps(block["input"])}
            for block in blocks
            if block["type"] == "tool_use"
        ]
        return Completion(
            text="".join(block["text"] for block in blocks if block["type"] == "text"),
            finish=finish,
            reasoning="".join(block["thinking"] for block in blocks if block["type"] == "thinking"),
            input_tokens=count(usage, "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
            output_tokens=count(usage, "output_tokens"),
            reasoning_tokens=detail(usage, "output_tokens_details", "thinking_tokens"),
            cached_tokens=count(usage, "cache_read_input_tokens"),
            tool_calls=calls,
            message={"role": "assistant", "content": blocks} if calls else None,
        )


class MessageStream(Stream):
    def __init__(self) -> None:
        super().__init__()
        self._blocks: dict[int, Json] = {}
        self._parts: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
        self._usage: Json = {}
        self._reason: str | None = None

    def add(self, event: Json) -> None:
        kind = event.get("type")
        if kind == "content_block_delta":
            name = _DELTAS.get(event["delta"]["type"], "partial_json")
            part = event["delta"].get(name, "")
            self._parts[event["index"], name].append(part)
            self.size += len(part)
        elif kind == "content_block_start":
            self._blocks[event["index"]] = event["content_block"]
        elif kind in ("message_start", "message_delta"):
            usage = event.get("message", event).get("usage") or {}
            self._usage |= {name: value for name, value in usage.items() if value is not None}
            self._reason = event.get("delta", {}).get("stop_reason") or self._reason
        elif kind == "message_stop":
            self.is_over = True
        else:
            raise_any_error(event)

    def whole(self) -> Json:
        if not self.is_over:
            raise BrokenOff("the stream ended before the reply did")
        for (index, name), parts in self._parts.items():
            block = self._blocks.setdefault(index, {"type": name})
            if name != "partial_json":
                block[name] = (block.get(name) or "") + "".join(parts)
            elif text := "".join(parts):
                block["input"] = self._arguments(text)
        return {"content": list(self._blocks.values()), "stop_reason": self._reason, "usage": self._usage}

    def _arguments(self, text: str) -> Json:
        try:
            return dict(json.loads(text))
        except (ValueError, RecursionError):
            if finish_of(self._reason) == "length":
                return {}
            raise BrokenOff("the arguments of a tool's call are not JSON") from None


def _turns(messages: list[Json]) -> list[Json]:
    """Here tool results are blocks of a user turn, and an empty turn is refused."""
    turns: list[Json] = []
    for message in messages:
        if message["role"] == "tool":
            result = {"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": message["content"]}
            if turns[-1]["role"] != "user":
                turns.append({"role": "user", "content": []})
            turns[-1]["content"].append(result)
        elif message["role"] != "system" and message.get("content"):
            turns.append({"role": message["role"], "content": message["content"]})
    return turns

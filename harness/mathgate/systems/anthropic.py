"""Anthropic's Messages API."""

import json

from mathgate.files import Json
from mathgate.systems.api import ChatApi, Refused, count
from mathgate.systems.chat import Completion, Request
from mathgate.systems.http import joined

_API_VERSION = "2023-06-01"
_DEFAULT_MAX_TOKENS = 8192  # the API insists on a limit
_FINISHES = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refusal",
    "tool_use": "tool_calls",
}
_STATUSES = {"invalid_request_error": 400, "authentication_error": 401, "rate_limit_error": 429}


class Anthropic(ChatApi):
    default_url = "https://api.anthropic.com/v1"
    key_variable = "ANTHROPIC_API_KEY"
    continues_text = False

    def address(self, base_url: str, request: Request) -> str:
        return joined(base_url, "/messages" if "/v1" in base_url else "/v1/messages")

    def headers(self) -> dict[str, str]:
        return {"anthropic-version": _API_VERSION, **({"x-api-key": self.key} if self.key else {})}

    def body(self, request: Request) -> Json:
        body: Json = {
            "model": self.target.name,
            "max_tokens": request.max_tokens or _DEFAULT_MAX_TOKENS,
            "messages": _turns(request.messages),
        }
        if system := [message["content"] for message in request.messages if message["role"] == "system"]:
            body["system"] = "\n\n".join(system)
        # Thinking allows no temperature, and newer models refuse one beside top_p.
        default_is_unfit = request.reasoning_effort or request.top_p or "temperature" in self.unsupported
        if not (request.temperature_is_default and default_is_unfit):
            body["temperature"] = request.temperature
        if request.top_p:
            body["top_p"] = request.top_p
        if request.stop:
            body["stop_sequences"] = list(request.stop)
        if request.reasoning_effort:
            body["output_config"] = {"effort": request.reasoning_effort}
            # Thinking cannot be combined with a forced tool call.
            if not (request.tools and request.tool_choice == "any"):
                body["thinking"] = {"type": "adaptive"}
        if request.tools:
            body["tools"] = [
                {"name": tool["name"], "description": tool.get("description", ""), "input_schema": tool["parameters"]}
                for tool in request.tools
            ]
            body["tool_choice"] = {"type": request.tool_choice}
        return body

    def completion(self, reply: Json) -> Completion:
        if reply.get("type") == "error":
            raise Refused(_STATUSES.get(reply["error"].get("type"), 529), reply)
        blocks, usage = reply["content"], reply.get("usage")
        calls = [
            {"id": block["id"], "name": block["name"], "arguments": json.dumps(block["input"])}
            for block in blocks
            if block["type"] == "tool_use"
        ]
        return Completion(
            text="".join(block["text"] for block in blocks if block["type"] == "text"),
            finish=_FINISHES.get(reply.get("stop_reason") or "", "stop"),
            reasoning="".join(block["thinking"] for block in blocks if block["type"] == "thinking"),
            input_tokens=count(usage, "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
            output_tokens=count(usage, "output_tokens"),
            cached_tokens=count(usage, "cache_read_input_tokens"),
            tool_calls=calls,
            message={"role": "assistant", "content": blocks} if calls else None,
        )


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

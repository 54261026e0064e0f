"""OpenAI's chat and text completions, as OpenAI, vLLM, llama.cpp, Ollama and OpenRouter speak them."""

import json
from typing import Any

from mathgate.files import Json
from mathgate.systems.api import ChatApi, Refused, count
from mathgate.systems.chat import Completion, Request
from mathgate.systems.http import joined

_FINISHES = {
    "length": "length",
    "max_tokens": "length",
    "model_length": "length",
    "content_filter": "refusal",
    "tool_calls": "tool_calls",
}
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")


class OpenAi(ChatApi):
    default_url = "https://api.openai.com/v1"
    key_variable = "OPENAI_API_KEY"

    def address(self, base_url: str, request: Request) -> str:
        return joined(base_url, "/completions" if request.api == "completions" else "/chat/completions")

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    def optional_fields(self, request: Request) -> set[str]:
        return super().optional_fields(request) | ({"seed", "max_tokens"} if request.api == "chat" else {"seed"})

    def body(self, request: Request) -> Json:
        body: Json = {
            "model": self.target.name,
            **({"messages": request.messages} if request.api == "chat" else {"prompt": request.text}),
            "temperature": request.temperature,
            "top_p": request.top_p,
            "stop": list(request.stop) or None,
            "seed": request.seed,
            self._token_limit_name() if request.api == "chat" else "max_tokens": request.max_tokens,
            **self._reasoning(request.reasoning_effort),
        }
        if request.tools:
            body["tools"] = [{"type": "function", "function": tool} for tool in request.tools]
            body["tool_choice"] = "required" if request.tool_choice == "any" else request.tool_choice
        left_out = self.unsupported & self.optional_fields(request)
        return {name: value for name, value in body.items() if value is not None and name not in left_out}

    def _token_limit_name(self) -> str:
        # OpenAI's reasoning models refuse the older name, and some other servers ignore the newer one.
        is_openai = not (self.target.urls or self.target.serve) and self.default_url == OpenAi.default_url
        return "max_completion_tokens" if is_openai or "max_tokens" in self.unsupported else "max_tokens"

    def _reasoning(self, effort: str | None) -> Json:
        return {"reasoning_effort": effort}

    def completion(self, reply: Json) -> Completion:
        _raise_any_error(reply)
        choice = reply["choices"][0]
        _raise_any_error(choice)
        if choice.get("finish_reason") in _BROKEN_OFF:
            raise Refused(502, f"generation ended with {choice['finish_reason']!r}")
        message = choice["message"] if "message" in choice else {"content": choice["text"]}
        calls = [_tool_call(call) for call in message.get("tool_calls") or ()]
        usage = reply.get("usage")
        return Completion(
            text=_text(message.get("content")),
            finish="refusal" if message.get("refusal") else _FINISHES.get(choice.get("finish_reason"), "stop"),
            reasoning=_text(message.get("reasoning") or message.get("reasoning_content")),
            input_tokens=count(usage, "prompt_tokens"),
            output_tokens=count(usage, "completion_tokens"),
            reasoning_tokens=_detail(usage, "completion_tokens_details", "reasoning_tokens"),
            cached_tokens=_detail(usage, "prompt_tokens_details", "cached_tokens"),
            tool_calls=calls,
            message={"role": "assistant", **{k: v for k, v in message.items() if v is not None}} if calls else None,
        )


class OpenRouter(OpenAi):
    default_url = "https://openrouter.ai/api/v1"
    key_variable = "OPENROUTER_API_KEY"

    def _reasoning(self, effort: str | None) -> Json:
        return {"reasoning": {"effort": effort}} if effort else {}


def _raise_any_error(part: Json) -> None:
    """A gateway has sent its 200 before the model fails, so the error arrives in the body."""
    if error := part.get("error"):
        code = str(error.get("code")) if isinstance(error, dict) else ""
        raise Refused(int(code) if code.isdecimal() and 400 <= int(code) < 600 else 502, {"error": error})


def _detail(usage: Any, group: str, name: str) -> int | None:
    """OpenAI gives these counts in groups, and SGLang some of them beside the totals."""
    grouped = count(usage.get(group), name) if isinstance(usage, dict) else None
    return count(usage, name) if grouped is None else grouped


def _text(content: Any) -> str:
    """Content is text, null (all tokens went on reasoning), or a list of parts."""
    if content is None or isinstance(content, str):
        return content or ""
    return "".join(part["text"] for part in content if part.get("type") == "text")


def _tool_call(call: Json) -> Json:
    arguments = call["function"].get("arguments") or "{}"
    return {
        "id": call.get("id", ""),
        "name": call["function"]["name"],
        "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments),
    }

"""Replies of OpenAI's chat and text completions, whole and streamed."""

import json
from typing import Any

from mathgate.files import Json
from mathgate.systems.api import count, detail
from mathgate.systems.chat import Completion
from mathgate.systems.finish import broken_off, finish_of
from mathgate.systems.refusals import BrokenOff, raise_any_error
from mathgate.systems.streams import Stream

_TEXTS = ("content", "reasoning", "reasoning_content", "refusal")


def chat_completion(reply: Json, choice: Json | None = None, limit: int | None = None) -> Completion:
    """Of the reply's first choice, or of the one given. `limit` is the most tokens that were allowed."""
    raise_any_error(reply)
    choice = choice or reply["choices"][0]
    raise_any_error(choice)
    usage = reply.get("usage")
    # Gemini sends no message with a reply that it filtered.
    message = choice.get("message") or {"content": choice.get("text") if "finish_reason" in choice else choice["text"]}
    calls = [_tool_call(call) for call in message.get("tool_calls") or ()]
    return Completion(
        text=_text(message.get("content")),
        finish="refusal" if message.get("refusal") else _finish(choice, usage, limit),
        reasoning=_text(message.get("reasoning") or message.get("reasoning_content")) or _thought(message),
        tool_calls=calls,
        message={"role": "assistant", **{k: v for k, v in message.items() if v is not None}} if calls else None,
        **_tokens(usage),
    )


def _finish(choice: Json, usage: Any, limit: int | None) -> str:
    if "finish_reason" not in choice:  # a server too simple to give reasons at all
        return "length" if limit and (count(usage, "completion_tokens") or 0) >= limit else "stop"
    if finish := finish_of(choice["finish_reason"]):
        return finish
    raise BrokenOff(broken_off(choice["finish_reason"]))


def _tokens(usage: Any) -> Json:
    sent, written = count(usage, "prompt_tokens"), count(usage, "completion_tokens")
    thought = detail(usage, "completion_tokens_details", "reasoning_tokens")
    # Gemini and xAI bill their thinking, but count it only in the total.
    hidden = (count(usage, "total_tokens") or 0) - sent - (written or 0) if sent is not None else 0
    if hidden > 0:
        written, thought = (written or 0) + hidden, thought or hidden
    cached = detail(usage, "prompt_tokens_details", "cached_tokens")
    return {"input_tokens": sent, "output_tokens": written, "reasoning_tokens": thought, "cached_tokens": cached}


def _text(content: Any) -> str:
    """Content is text, null (all tokens went on reasoning), or a list of parts."""
    if content is None or isinstance(content, str):
        return content or ""
    return "".join(part["text"] for part in content if part.get("type") == "text")


def _thought(message: Json) -> str:
    """Mistral's thinking is among the parts of the content."""
    parts = message["content"] if isinstance(message.get("content"), list) else ()
    return "".join(_text(part.get("thinking")) for part in parts if part.get("type") == "thinking")


def _tool_call(call: Json) -> Json:
    arguments = call["function"].get("arguments") or "{}"
    return {
        "id": call.get("id", ""),
        "name": call["function"]["name"],
        "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments),
    }


class ChatStream(Stream):
    def __init__(self) -> None:
        super().__init__()
        self._texts: dict[str, list[str]] = {name: [] for name in _TEXTS}
        self._calls: list[Json] = []
        self._details: list[Json] = []
        self._last: Json = {}
        self._usage: Any = None
        self._reason: Any = None

    def add(self, event: Json) -> None:
        raise_any_error(event)
        self._last = event
        self._usage = event.get("usage") or self._usage
        for choice in event.get("choices") or ():
            if "error" in choice:
                raise_any_error(choice)
            # An ending stands, unless a worse one follows.
            if (reason := choice.get("finish_reason")) and (self._reason is None or finish_of(reason) != "stop"):
                self._reason = reason
            self._add_delta(choice.get("delta") or choice.get("message") or {"content": choice.get("text")})

    def _add_delta(self, delta: Json) -> None:
        for name, part in delta.items():
            if not part:
                continue
            if isinstance(part, str):
                if name in self._texts:
                    self._texts[name].append(part)
                    self.size += len(part)
            elif name == "content":
                self._add_delta({"content": _text(part), "reasoning": _thought(delta)})
            elif name == "tool_calls":
                self._add_calls(part)
            elif name == "reasoning_details":
                self._add_details(part)

    def _add_calls(self, parts: list[Json]) -> None:
        for part in parts:
            # Gemini numbers every call alike, or not at all; a new id then shows a new call.
            same = [call for call in self._calls if call["index"] == part.get("index")]
            if not same or part.get("id") not in (None, "", same[-1].get("id")):
                same.append({"index": part.get("index"), "type": "function", "function": {"arguments": ""}})
                self._calls.append(same[-1])
            call, function = same[-1], part.get("function") or {}
            call.update({name: value for name, value in part.items() if value and name != "function"})
            if function.get("name"):
                call["function"]["name"] = function["name"]
            arguments = function.get("arguments") or ""
            text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            call["function"]["arguments"] += text
            self.size += len(text) + 1

    def _add_details(self, parts: list[Json]) -> None:
        """OpenRouter wants these back in a tool's turn, joined as the model wrote them."""
        for part in parts:
            last = self._details[-1] if self._details else {}
            name = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(part.get("type", ""))
            if name and (last.get("type"), last.get("index")) == (part["type"], part.get("index")):
                text = (last.get(name) or "") + (part.get(name) or "")
                last.update({key: value for key, value in part.items() if value}, **{name: text})
            else:
                self._details.append(part)

    def whole(self) -> Json:
        if self._reason is None:
            raise BrokenOff("the stream ended before the reply did")
        message: Json = {name: "".join(parts) for name, parts in self._texts.items() if parts}
        if self._calls:
            message["tool_calls"] = [{k: v for k, v in call.items() if k != "index"} for call in self._calls]
            message["reasoning_details"] = self._details or None
        choice = {"message": {"content": None, **message}, "finish_reason": self._reason}
        return {"choices": [choice], "usage": self._usage, "system_fingerprint": self._last.get("system_fingerprint")}

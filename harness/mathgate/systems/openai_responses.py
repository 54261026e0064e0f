"""OpenAI's Responses API, which its newer models need for tools with reasoning."""

from collections.abc import Iterator

from mathgate.files import Json
from mathgate.systems.api import count, detail
from mathgate.systems.chat import Completion, Request
from mathgate.systems.finish import broken_off, finish_of
from mathgate.systems.refusals import BrokenOff, raise_any_error
from mathgate.systems.streams import Stream

_ENDINGS = ("response.completed", "response.incomplete", "response.failed")


def responses_body(request: Request, unsupported: set[str]) -> Json:
    # Nothing is kept at the service, so a tool's turn must carry the model's reasoning back.
    body: Json = {"input": list(_items(request.messages)), "max_output_tokens": request.max_tokens, "store": False}
    if request.reasoning_effort:
        summary = {} if "summary" in unsupported or request.reasoning_effort == "none" else {"summary": "auto"}
        body["reasoning"] = {"effort": request.reasoning_effort, **summary}
    if request.tools:
        # A strict tool, which is the default here, may have no optional argument.
        body["tools"] = [{"type": "function", **tool, "strict": False} for tool in request.tools]
        body["include"] = ["reasoning.encrypted_content"]
    return body


def _items(messages: list[Json]) -> Iterator[Json]:
    for message in messages:
        if "output" in message:
            yield from message["output"]
        elif message["role"] == "tool":
            yield {"type": "function_call_output", "call_id": message["tool_call_id"], "output": message["content"]}
        else:
            yield {"type": "message", "role": message["role"], "content": message["content"]}


def response_completion(reply: Json, limit: int | None = None) -> Completion:
    """`limit` is the most tokens that were allowed."""
    raise_any_error(reply)
    items, usage = reply["output"], reply.get("usage")
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    calls = [
        {"id": item["call_id"], "name": item["name"], "arguments": item["arguments"] or "{}"}
        for item in items
        if item["type"] == "function_call"
    ]
    return Completion(
        text="\n\n".join(part["text"] for part in parts if part["type"] == "output_text"),
        finish=_finish(reply, parts, bool(calls), limit),
        reasoning="\n\n".join(_thoughts(items)),
        input_tokens=count(usage, "input_tokens"),
        output_tokens=count(usage, "output_tokens"),
        reasoning_tokens=detail(usage, "output_tokens_details", "reasoning_tokens"),
        cached_tokens=detail(usage, "input_tokens_details", "cached_tokens"),
        tool_calls=calls,
        message={"role": "assistant", "output": items} if calls else None,
    )


def _thoughts(items: list[Json]) -> Iterator[str]:
    for item in items:
        if item["type"] == "reasoning":
            yield from (part["text"] for part in item.get("content") or item.get("summary") or ())


def _finish(reply: Json, parts: list[Json], has_calls: bool, limit: int | None) -> str:
    status = reply.get("status")
    if status == "incomplete":
        return "refusal" if finish_of((reply.get("incomplete_details") or {}).get("reason")) == "refusal" else "length"
    if status != "completed":
        raise BrokenOff(broken_off(status))
    if any(part["type"] == "refusal" for part in parts):
        return "refusal"
    # llama.cpp calls a reply completed even when it ran into the limit.
    if limit and (count(reply.get("usage"), "output_tokens") or 0) >= limit:
        return "length"
    return "tool_calls" if has_calls else "stop"


class ResponseStream(Stream):
    """The last event repeats the whole reply."""

    def __init__(self) -> None:
        super().__init__()
        self._items: list[Json] = []
        self._reply: Json | None = None

    def add(self, event: Json) -> None:
        kind = event.get("type")
        if isinstance(delta := event.get("delta"), str):
            self.size += len(delta)
        elif kind == "response.output_item.done":
            self._items.append(event["item"])
            self.size += 1
        elif kind in _ENDINGS:
            self._reply, self.is_over = event["response"], True
        else:
            raise_any_error({"error": event.get("error", event)} if kind == "error" else event)

    def whole(self) -> Json:
        if self._reply is None:
            raise BrokenOff("the stream ended before the reply did")
        return {**self._reply, "output": self._reply.get("output") or self._items}

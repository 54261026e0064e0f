"""Ollama drops whatever of a prompt does not fit its context, and says nothing. Its count of tokens shows it."""

import asyncio
import re

from mathgate.files import Json
from mathgate.systems.api import count
from mathgate.systems.chat import Request
from mathgate.systems.faults import CallFailed
from mathgate.systems.http import Http, connection_faults

FINGERPRINT = "fp_ollama"
# Tokenizers split text into pieces like these first, and seldom join two.
_PIECE = re.compile(r"[^\w\s]?[^\W\d]+|\d{1,3}|[^\w\s]+")
_SHARE_OF_PIECES = 0.9
_SECONDS_TO_ANSWER = 5


async def context_length(http: Http, base_url: str, model: str) -> int | None:
    """That of the loaded model, where this Ollama tells it."""
    faults: tuple[type[Exception], ...] = (*connection_faults(), ValueError, LookupError, TypeError, StopIteration)
    try:
        async with asyncio.timeout(_SECONDS_TO_ANSWER), http.get(f"{base_url.partition('/v1')[0]}/api/ps", {}) as got:
            loaded = (await got.json())["models"]
        return next(count(one, "context_length") for one in loaded if one["name"] in (model, f"{model}:latest"))
    except faults:
        return None


def check_prompt(request: Request, reply: Json, context: int | None) -> None:
    read = count(reply.get("usage"), "prompt_tokens")
    if not read:
        return
    pieces = sum(len(_PIECE.findall(message.get("content") or "")) for message in request.messages)
    total = count(reply["usage"], "prompt_tokens", "completion_tokens") or 0
    if read < pieces * _SHARE_OF_PIECES:
        problem = f"Ollama read only {read} tokens of a prompt that has at least {pieces}"
    elif context and (read >= context - 1 or total > context):
        problem = f"the prompt and the reply outgrew Ollama's context of {context} tokens, so it dropped their start"
    else:
        return
    raise CallFailed(f"{problem}. Start it with a larger OLLAMA_CONTEXT_LENGTH.")

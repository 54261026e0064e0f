"""One provider, asked in this process."""

import asyncio

from mathgate.specs.settings import Settings
from mathgate.systems.caller import Caller
from mathgate.systems.chat import Request
from mathgate.systems.providers import target_for

MESSAGES = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "1 + 1?"}]
TOOLS = ({"name": "add", "description": "Adds.", "parameters": {"type": "object"}},)


def ask_each(model, server, requests, max_cost=None, concurrency=1, **settings):
    """The completion, or the fault, of each request."""

    async def run():
        caller = Caller(concurrency, max_cost)
        given = {"base_url": [server.url] if server else [], "retries": 1, "concurrency": concurrency, **settings}
        target = target_for(model, "model", Settings(**given))
        try:
            return await asyncio.gather(*(caller.chat(target, one) for one in requests), return_exceptions=True)
        finally:
            await caller.close()

    return asyncio.run(run())


def ask(model, server=None, messages=MESSAGES, repeats=1, settings=None, **fields):
    (got,) = ask_each(model, server, [Request(messages, **fields)], repeats=repeats, **(settings or {}))
    if isinstance(got, Exception):
        raise got
    return got


def message(*blocks, stop="end_turn"):
    """A whole reply of Anthropic's."""
    usage = {"input_tokens": 3, "cache_read_input_tokens": 4, "cache_creation_input_tokens": None, "output_tokens": 2}
    return {"type": "message", "content": list(blocks), "stop_reason": stop, "usage": usage}

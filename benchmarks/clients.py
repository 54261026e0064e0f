"""The CPU time of a request through mathgate's client and through OpenAI's SDK, against a loopback model.

usage: python clients.py
"""

import asyncio
import subprocess
import sys
import time

from _running import Model, peer

CAP = 64
SETTINGS = {"whole": (74, False, 1000), "74 chunks": (74, True, 300), "2,000 chunks": (2000, True, 64)}
"""The words of a reply, whether it is streamed, and the number of requests."""
MESSAGES = [{"role": "user", "content": "Go on."}]


def ours(url, streams):
    from mathgate.specs.settings import Settings
    from mathgate.systems.caller import Caller
    from mathgate.systems.chat import Request
    from mathgate.systems.providers import target_for

    caller = Caller(CAP)
    target = target_for("openai/m", "model", Settings(base_url=[url], concurrency=CAP, no_stream=not streams))

    async def ask():
        return (await caller.chat(target, Request(MESSAGES))).text

    return ask, caller.close


def theirs(url, streams, transport):
    import openai

    client = openai.AsyncOpenAI(base_url=url, api_key="none", http_client=getattr(openai, transport)())
    slots = asyncio.Semaphore(CAP)

    async def ask():
        async with slots:
            reply = await client.chat.completions.create(model="m", messages=MESSAGES, stream=streams)
            if not streams:
                return reply.choices[0].message.content
            return "".join([choice.delta.content or "" async for chunk in reply for choice in chunk.choices])

    return ask, client.close


CLIENTS = {
    "mathgate": ours,
    "the SDK": lambda *given: theirs(*given, "DefaultAsyncHttpxClient"),
    "the SDK on aiohttp": lambda *given: theirs(*given, "DefaultAioHttpClient"),
}


async def milliseconds_each(client, url, setting):
    words, streams, requests = SETTINGS[setting]
    ask, close = CLIENTS[client](url, streams)
    await ask()  # pays for the imports
    started = time.process_time()
    replies = await asyncio.gather(*(ask() for _ in range(requests)))
    spent = time.process_time() - started
    await close()
    assert {len(reply.split()) for reply in replies} == {words}
    return 1000 * spent / requests


if sys.argv[1:]:
    print(asyncio.run(milliseconds_each(*sys.argv[1:])))
else:
    for setting, (words, _, _) in SETTINGS.items():
        url = Model(lambda prompt, words=words: " word" * words).url
        costs = {}
        for client in CLIENTS:
            python = sys.executable if client == "mathgate" else peer("python")
            costs[client] = float(subprocess.check_output([python, __file__, client, url, setting]))
        print(f"{setting}:", "; ".join(f"{n} {ms:.2f} ms ({ms / costs['mathgate']:.1f})" for n, ms in costs.items()))

"""The `hf/` provider."""

import time

from mathgate.errors import MathgateError
from mathgate.systems.chat import CANNOT_CALL_TOOLS, Completion, Provider, Request, Target
from mathgate.systems.faults import RunStopped, Secrets
from mathgate.systems.http import Http
from mathgate.systems.local.process import ModelProcess

DEFAULT_MAX_TOKENS = 1024
_EXTRA_FIELDS = {"top_k": int, "chat_template_kwargs": dict}


class LocalChat(Provider):
    is_local = True

    def __init__(self, target: Target, http: Http, secrets: Secrets) -> None:
        super().__init__(target, http, secrets)
        for name, value in target.settings.extra_body.items():
            if not isinstance(value, _EXTRA_FIELDS.get(name, ())):
                raise MathgateError(
                    f"{target.model} cannot use {name!r} of --mg-extra-body. An hf/ model takes a whole number as "
                    "top_k, and an object as chat_template_kwargs. For others, serve the model."
                )
        self._process = ModelProcess("mathgate.systems.local.generator:Generator", target.name, target.settings)

    async def identity(self) -> str:
        return f"{self.target.model} {self.target.loading} {await self._process.revision()}"

    async def complete(self, request: Request) -> Completion:
        if request.tools:
            raise RunStopped(f"{self.target.model} {CANNOT_CALL_TOOLS}")
        task = {
            "messages": request.messages,
            "text": request.text if request.api == "completions" else None,
            "top_k": request.extra_body.get("top_k"),
            "template_values": request.extra_body.get("chat_template_kwargs") or {},
            "max_tokens": request.max_tokens or DEFAULT_MAX_TOKENS,
            "temperature": request.temperature,
            "top_p": request.top_p,
            "stop": request.stop,
            "seed": request.seed,
        }
        length = sum(len(message["content"]) for message in request.messages)
        completion = Completion(**await self._process.submit(task, length))
        completion.asked_at = round(time.time() - (completion.latency or 0), 4)
        return completion

    async def close(self) -> None:
        await self._process.close()

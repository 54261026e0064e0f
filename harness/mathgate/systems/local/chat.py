"""The `hf/` provider."""

from mathgate.systems.chat import CANNOT_CALL_TOOLS, Completion, Provider, Request, Target
from mathgate.systems.faults import RunStopped, Secrets
from mathgate.systems.http import Http
from mathgate.systems.local.process import ModelProcess

DEFAULT_MAX_TOKENS = 1024


class LocalChat(Provider):
    is_local = True

    def __init__(self, target: Target, http: Http, secrets: Secrets) -> None:
        super().__init__(target, http, secrets)
        self._process = ModelProcess("mathgate.systems.local.generator:Generator", target.name, target.settings)

    async def identity(self) -> str:
        return f"{self.target.model} {self.target.loading} {await self._process.revision()}"

    async def complete(self, request: Request) -> Completion:
        if request.tools:
            raise RunStopped(f"{self.target.model} {CANNOT_CALL_TOOLS}")
        task = {
            "messages": request.messages,
            "max_tokens": request.max_tokens or DEFAULT_MAX_TOKENS,
            "temperature": request.temperature,
            "top_p": request.top_p,
            "stop": request.stop,
            "seed": request.seed,
        }
        length = sum(len(message["content"]) for message in request.messages)
        return Completion(**await self._process.submit(task, length))

    async def close(self) -> None:
        await self._process.close()

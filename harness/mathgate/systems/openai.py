"""OpenAI's three routes, as OpenAI, vLLM, llama.cpp, Ollama and OpenRouter speak them."""

from typing import ClassVar

from mathgate.files import Json
from mathgate.systems import ollama
from mathgate.systems.api import ChatApi
from mathgate.systems.chat import Completion, Request, Target
from mathgate.systems.faults import Secrets
from mathgate.systems.http import Http, joined
from mathgate.systems.openai_chat import ChatStream, chat_completion
from mathgate.systems.openai_responses import ResponseStream, response_completion, responses_body
from mathgate.systems.refusals import Refused
from mathgate.systems.streams import Stream

_ROUTES = {"chat": "/chat/completions", "completions": "/completions", "responses": "/responses"}
_OPTIONAL = {"chat": {"seed", "max_tokens"}, "completions": {"seed"}, "responses": {"store", "include"}}


class OpenAi(ChatApi):
    default_url = "https://api.openai.com/v1"
    key_variable = "OPENAI_API_KEY"
    url_variable: ClassVar[str | None] = "OPENAI_BASE_URL"
    apis = ("chat", "completions", "responses")

    def __init__(self, target: Target, http: Http, secrets: Secrets) -> None:
        super().__init__(target, http, secrets)
        self._is_own_server = bool(target.serve or {*target.urls} - {self.default_url})
        self._contexts: dict[str, int | None] = {}

    def _api(self, request: Request) -> str:
        return "responses" if request.tools and "tools in chat" in self.unsupported else request.api

    def address(self, base_url: str, request: Request) -> str:
        return joined(base_url, _ROUTES[self._api(request)])

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    def optional_fields(self, request: Request) -> set[str]:
        return super().optional_fields(request) | _OPTIONAL[self._api(request)] | {"stream_options"}

    def learn(self, request: Request, body: Json, refusal: Refused) -> None:
        super().learn(request, body, refusal)
        if refusal.status not in (400, 422):
            return
        if request.tools and "/v1/responses" in refusal.raw and not request.stop:
            self.unsupported.add("tools in chat")
        if refusal.names("chat_template_kwargs"):
            self.unsupported.add("effort in the template")
        if refusal.names("summar(?:y|ies)"):
            self.unsupported.add("summary")
        if "include" in body and refusal.names("[Ee]ncrypted.content"):
            self.unsupported.add("include")

    def body(self, request: Request) -> Json:
        is_responses = self._api(request) == "responses"
        body: Json = {
            "model": self.target.name,
            **(responses_body(request, self.unsupported) if is_responses else self._completion_body(request)),
            "temperature": request.temperature,
            "top_p": request.top_p,
        }
        if request.tools and f"tool_choice {request.tool_choice}" not in self.unsupported:
            body["tool_choice"] = "required" if request.tool_choice == "any" else request.tool_choice
        if "stream" not in self.unsupported:
            body |= {"stream": True, "stream_options": None if is_responses else {"include_usage": True}}
        return body

    def _completion_body(self, request: Request) -> Json:
        body: Json = {"stop": list(request.stop) or None, "seed": request.seed, **self._reasoning(request)}
        if request.api == "completions":
            return {"prompt": request.text, "max_tokens": request.max_tokens, **body}
        tools = [{"type": "function", "function": tool} for tool in request.tools]
        return {"messages": request.messages, self._limit_name(): request.max_tokens, "tools": tools or None, **body}

    def _limit_name(self) -> str:
        # OpenAI's reasoning models refuse the older name, and some other servers ignore the newer one.
        is_openai = not self._is_own_server and self.default_url == OpenAi.default_url
        return "max_completion_tokens" if is_openai or "max_tokens" in self.unsupported else "max_tokens"

    def _reasoning(self, request: Request) -> Json:
        effort = request.reasoning_effort
        if effort and self._is_own_server and "effort in the template" not in self.unsupported:
            # Older llama.cpp servers read it only here.
            for_template = {"enable_thinking": False} if effort == "none" else {"reasoning_effort": effort}
            return {"reasoning_effort": effort, "chat_template_kwargs": for_template}
        return {"reasoning_effort": effort}

    def stream(self, request: Request) -> Stream:
        return ResponseStream() if self._api(request) == "responses" else ChatStream()

    def completion(self, request: Request, reply: Json) -> Completion:
        if "output" in reply:
            return response_completion(reply, request.max_tokens)
        return chat_completion(reply, limit=request.max_tokens)

    async def check(self, request: Request, reply: Json, base_url: str) -> None:
        if reply.get("system_fingerprint") == ollama.FINGERPRINT:
            if base_url not in self._contexts:
                self._contexts[base_url] = await ollama.context_length(self._http, base_url, self.target.name)
            ollama.check_prompt(request, reply, self._contexts[base_url])


class OpenRouter(OpenAi):
    default_url = "https://openrouter.ai/api/v1"
    key_variable = "OPENROUTER_API_KEY"
    url_variable = None

    def _reasoning(self, request: Request) -> Json:
        return {"reasoning": {"effort": request.reasoning_effort}} if request.reasoning_effort else {}

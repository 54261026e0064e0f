"""The terms in which every provider is asked, and answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from mathgate.files import Json
from mathgate.specs.settings import Settings
from mathgate.systems.faults import Secrets
from mathgate.systems.http import Http

if TYPE_CHECKING:
    from mathgate.systems.costs import Meter

CaseKey = tuple[str, str, int]
"""Suite, id and sample."""
CANNOT_CALL_TOOLS = "cannot call tools. Serve it with vLLM or llama.cpp, and use openai/."


@dataclass(frozen=True)
class Target:
    """A model, and where and how it is reached."""

    model: str
    role: str = "model"
    urls: tuple[str, ...] = ()
    key_env: str | None = None
    may_send_key: bool = True
    serve: str | None = None
    """The command that starts its server."""
    wait: float | None = None
    """The seconds that its server may take to answer at the start."""
    settings: Settings = field(default_factory=Settings, compare=False)
    loading: tuple[Any, ...] = ()
    """The settings that a provider is built with, so that suites which differ in them do not share one."""

    @property
    def name(self) -> str:
        return self.model.partition("/")[2]

    def option(self, name: str) -> str:
        """The spelling of an option for this role, as in --mg-judge-base-url."""
        return f"--mg-{name}" if self.role == "model" else f"--mg-{self.role}-{name}"


@dataclass(frozen=True)
class Request:
    messages: list[Json]
    """In the shape of OpenAI's chat API, tool turns included."""
    case: CaseKey = ("", "", 0)
    max_tokens: int | None = None
    temperature: float = 0.0
    temperature_is_default: bool = True
    top_p: float | None = None
    stop: tuple[str, ...] = ()
    seed: int = 0
    reasoning_effort: str | None = None
    tools: tuple[Json, ...] = ()
    """Each with `name`, `description` and `parameters` (a JSON Schema)."""
    tool_choice: str = "auto"
    """`auto`, `any` or `none`."""
    api: str = "chat"
    """With `completions`, the messages are plain text for the model to continue."""
    extra_body: Json = field(default_factory=dict)
    question: str = field(default="", compare=False)
    """The item's, by which a file of replies is searched. It is not sent."""
    meter: "Meter | None" = field(default=None, compare=False)
    """Where tries that are thrown away are charged."""

    @property
    def text(self) -> str:
        return "\n\n".join(message["content"] for message in self.messages)


@dataclass
class Completion:
    text: str
    finish: str = "stop"
    """`stop`, `length`, `tool_calls` or `refusal`."""
    reasoning: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    latency: float | None = None
    cost: float | None = None
    tool_calls: list[Json] = field(default_factory=list)
    """Each with `id`, `name` and `arguments` (JSON text)."""
    message: Json | None = None
    """With tool calls, the assistant's turn to send back: some APIs insist on getting their reasoning again."""
    reasoning_tokens: int | None = None
    """Those of the output tokens that went on thinking."""
    cached_tokens: int | None = None
    """Those of the input tokens that the server had in its cache."""
    asked_at: float | None = None
    """When the latency began, in seconds since 1970."""


@dataclass
class Recorded(Completion):
    theirs: dict[str, bool] = field(default_factory=dict)
    """The verdicts that its file gave it."""


class Provider(ABC):
    """One way of reaching models. The constructor refuses a bad set-up, before anything is asked."""

    is_local: ClassVar[bool] = False
    """Runs on this machine: its batches limit it instead of the concurrency cap, and one is loaded at a time."""
    is_billed: ClassVar[bool] = False
    calls_tools: ClassVar[bool] = False
    apis: ClassVar[tuple[str, ...]] = ("chat", "completions")
    url_variable: ClassVar[str | None] = None
    """The environment variable that names its server, unless an option does."""
    is_worth_storing: ClassVar[bool] = True

    def __init__(self, target: Target, http: Http, secrets: Secrets) -> None:
        self.target = target

    @abstractmethod
    async def complete(self, request: Request) -> Completion:
        """Raises CallFailed when this request failed, and RunStopped when all would."""

    async def answers_at(self, base_url: str) -> bool:
        """Whether a server there is ready for requests."""
        return True

    def move_to(self, base_url: str) -> None:  # noqa: B027 (only servers have an address)
        """Sends further requests to a server that has just been started."""

    def notes(self) -> Iterator[str]:
        """What a reader of the report must know about its replies."""
        return iter(())

    async def identity(self) -> str:
        """Changes whenever the same request could reach another model, so that stored replies are not reused."""
        return self.target.model

    async def close(self) -> None:  # noqa: B027 (most providers hold nothing)
        """Frees what the provider holds. It may be asked again afterwards."""

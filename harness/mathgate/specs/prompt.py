"""Prompt templates, and the messages that they make."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any

from jinja2 import TemplateAssertionError, TemplateSyntaxError
from pydantic import AfterValidator, PositiveInt, model_validator

from mathgate.errors import MathgateError
from mathgate.specs import sandbox
from mathgate.specs.settings import Listed
from mathgate.specs.validation import Strict

_compiled = lru_cache(maxsize=256)(sandbox.compiled)


def _template(source: str) -> str:
    try:
        _compiled(source)
    except TemplateAssertionError as error:
        raise ValueError(
            f"line {error.lineno} of the template cannot be used: {error.message} Leave that out."
        ) from None
    except TemplateSyntaxError as error:
        raise ValueError(
            f"line {error.lineno} of the template is not valid Jinja ({error.message}). "
            "LaTeX that contains '{{', '{%' or '{#' needs a space after the brace, or {% raw %} around it."
        ) from None
    except (RecursionError, SyntaxError, MemoryError):
        raise ValueError("the template is nested too deeply. Flatten it.") from None
    return source


def render(source: str, values: Mapping[str, Any]) -> str:
    try:
        return sandbox.rendered(_compiled(source), values).strip()
    except Exception as error:  # a template can raise whatever its expressions raise
        raise MathgateError(
            f"the template cannot be filled in ({error}). It can use these names: {', '.join(sorted(values))}."
        ) from None


Jinja = Annotated[str, AfterValidator(_template)]


class Example(Strict):
    question: str
    response: str


class Prompt(Strict):
    system: Jinja | None = None
    """The system message."""
    user: Jinja | None = None
    """The user's message, such as `{{ question }}`. Default: the kind's own."""
    examples: list[Example] = []
    """Worked examples, sent as earlier turns of the conversation."""

    @model_validator(mode="before")
    @classmethod
    def _bare_template(cls, value: Any) -> Any:
        return {"user": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _asks_the_question(self) -> "Prompt":
        _check_that_it_asks(self.user, self.system)
        return self

    def messages(
        self, values: Mapping[str, Any], default: "Prompt", examples: Sequence[Example]
    ) -> list[dict[str, Any]]:
        user = self.user or default.user or ""
        system = default.system if self.system is None else self.system
        messages = [{"role": "system", "content": render(system, values)}] if system else []
        for example in examples:
            messages.append({"role": "user", "content": render(user, {**values, "question": example.question})})
            messages.append({"role": "assistant", "content": example.response.strip()})
        return [*messages, {"role": "user", "content": render(user, values)}]


class Completions(Strict):
    """How a model is asked to continue plain text. `max_tokens` and `stop` among the settings override these."""

    prompt: Jinja | None = None
    """The text of one problem, up to where its answer starts. Default: the spec's own user template, if it has one."""
    stop: Annotated[list[str], Listed] = []
    """Default: the words that open the template, at the start of a line."""
    max_tokens: PositiveInt = 1024  # left to itself, a server stops after 16

    @model_validator(mode="after")
    def _asks_the_question(self) -> "Completions":
        _check_that_it_asks(self.prompt)
        return self

    def text(self, values: Mapping[str, Any], chat: Prompt, examples: Sequence[Example]) -> str:
        template = self._template(chat)
        opening = [render(chat.system, values)] if chat.system else []
        worked = [
            f"{render(template, {**values, 'question': one.question})} {one.response.strip()}" for one in examples
        ]
        return "\n\n".join([*opening, *worked, render(template, values)])

    def stops(self, chat: Prompt) -> list[str]:
        """After its answer, a model goes on to make up the next problem."""
        opening = re.split(r"[{\n]", self._template(chat).lstrip(), maxsplit=1)[0].strip()
        return self.stop or ([f"\n{opening}"] if opening else [])

    def _template(self, chat: Prompt) -> str:
        return self.prompt or chat.user or "Question: {{ question }}\nAnswer:"


def _check_that_it_asks(user: str | None, system: str | None = None) -> None:
    names = sandbox.names_in(f"{system or ''}{user}") - {"id", "tags", "answer_format"}
    if user and (not names or re.search(r"(?<![{\w])\{question\}(?!\})", user)):
        raise ValueError("it would not ask the question. Write {{ question }}, with two braces, in it.")

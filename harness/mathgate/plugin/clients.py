"""The objects that the fixtures give. Each passes its calls to the controller."""

from dataclasses import replace
from typing import Any

import pytest

from mathgate.errors import MathgateError, printable
from mathgate.files import Json
from mathgate.grading.verdict import Verdict
from mathgate.grading.verify import verify
from mathgate.plugin.link import LINK


class Reply(str):
    """A model's reply as text."""

    finish: str
    """`stop`, `length` (cut off) or `refusal`."""
    reasoning: str


class _Client:
    def __init__(self, config: pytest.Config) -> None:
        self._link = config.stash[LINK]

    def _call(self, service: str, *arguments: Any) -> Json:
        __tracebackhide__ = True
        try:
            answer: Json = self._link.call(service, *arguments)
        except MathgateError as error:
            raise MathgateError(printable(str(error))) from None  # the dispatcher's frames would hide the message
        return answer


class Model(_Client):
    def __init__(self, config: pytest.Config, name: str) -> None:
        super().__init__(config)
        self.name = name

    def __repr__(self) -> str:
        return f"<model {self.name}>"

    def __call__(self, prompt: str | list[Json], *, system: str | None = None, **settings: Any) -> Reply:
        """`prompt` is text or chat messages. `settings` are those of a spec, such as max_tokens or temperature."""
        messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
        opening = [{"role": "system", "content": system}] if system else []
        completion = self._call("chat", self.name, opening + messages, settings)
        reply = Reply(completion["text"])
        reply.finish, reply.reasoning = completion["finish"], completion["reasoning"]
        return reply


class Judge(_Client):
    def __call__(self, gold: str, response: str, question: str | None = None) -> Verdict:
        verdict = verify(gold, response, question)
        if verdict.status != "unresolved" or verdict.answer is None:
            return verdict
        judgement = self._call("judge", question or "", str(gold), verdict.answer)
        if "error" in judgement:
            raise MathgateError(printable(judgement["error"]))
        if judgement["passed"] is None:
            return verdict
        status = "equal" if judgement["passed"] else "different"
        return replace(verdict, status=status, reason=f"By the judge: {judgement['rationale']}")  # type: ignore[arg-type]


class Endpoint(_Client):
    def __call__(self, *, system: str | None = None, **item: Any) -> Json:
        """`item` has the keys of a generation item. `system` chooses among several endpoints by name."""
        return self._call("generate", system, item)

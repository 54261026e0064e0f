"""What the fixtures can ask of the dispatcher."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from mathgate.errors import MathgateError, suggestion
from mathgate.files import Json
from mathgate.grading.judge.rubric import answer_prompt, read_answer_ruling
from mathgate.kinds import kind_named
from mathgate.kinds.asking import request_for
from mathgate.kinds.base import Case, Suite
from mathgate.kinds.judging import consult
from mathgate.kinds.records import record_of
from mathgate.specs.schema import SPEC_FORMAT
from mathgate.specs.settings import Settings
from mathgate.specs.validation import at, validate
from mathgate.systems.caller import Caller
from mathgate.systems.providers import target_for


async def _chat(caller: Caller, settings: Settings, model: str, messages: list[Json], changes: Json) -> Json:
    settings = validate(Settings, {**settings.given(), **changes}, at("the model fixture"))
    # With replay/, the row whose id is the prompt answers.
    request = request_for(messages, settings, ("", str(messages[-1]["content"]), 0))
    return vars(await caller.chat(target_for(model, "model", settings), request))


async def _judge(caller: Caller, settings: Settings, question: str, gold: str, answer: str) -> Json:
    chat = partial(caller.chat, target_for(str(settings.judge), "judge", settings))
    return await consult(chat, settings, ("", answer, 0), answer_prompt(question, gold, answer), read_answer_ruling)


async def _generate(caller: Caller, settings: Settings, system: str | None, data: Json) -> Json:
    kind = kind_named("generation")
    spec = kind.spec_model(mathgate=SPEC_FORMAT, kind="generation", **settings.given())
    suite = Suite("endpoint", "", kind, spec, kind.systems(spec))
    if system is not None and system not in suite.systems:
        raise MathgateError(f"the endpoint fixture: there is no system {system!r}. {suggestion(system, suite.systems)}")
    item = validate(kind.item_model, {"id": "request", **data}, at("the endpoint fixture"))
    kind.check_item(spec, item)
    case = Case(suite, item, system or suite.systems[0], 0, 0)
    return dict(record_of(case, await kind.ask(case, caller)))


SERVICES: dict[str, Callable[..., Coroutine[Any, Any, Json]]] = {"chat": _chat, "judge": _judge, "generate": _generate}

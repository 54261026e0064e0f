"""What the rewards, the scorer and the metric share: the options of `verify`, and a reply's outcome."""

import inspect
import json
import math
from collections.abc import Mapping, Sequence
from typing import Any, cast

from mathgate.errors import MathgateError, suggestion
from mathgate.files import Json
from mathgate.grading.verdict import BEST_FIRST
from mathgate.grading.verify import verify
from mathgate.systems.thinking import with_think_tags

OPTIONS = tuple(name for name, one in inspect.signature(verify).parameters.items() if one.kind is one.KEYWORD_ONLY)


def checked(options: Mapping[str, Any]) -> Json:
    """Raises MathgateError for options that would fail every row."""
    for name in options.keys() - set(OPTIONS):
        raise MathgateError(f"found the unknown option {name!r}. {suggestion(name, OPTIONS)}")
    given = options_in(options)
    if given:
        verify("1", "", **given)
    return given


def options_in(row: Mapping[str, Any]) -> Json:
    given = {name: _option(plain(row[name])) for name in OPTIONS if name in row}
    return {name: value for name, value in given.items() if value not in (None, "", {})}


def _option(value: Any) -> Any:
    if isinstance(value, str) and value.startswith("{"):
        value = json.loads(value)
    if isinstance(value, Mapping):  # Arrow gives every row's `check` the keys of all the others
        return {key: plain(part) for key, part in value.items() if part is not None}
    if isinstance(value, float):  # a column of whole numbers with gaps is read as floats, with NaN in the gaps
        return None if math.isnan(value) else int(value) if value.is_integer() else value
    return value


def plain(value: Any) -> Any:
    """Python's own types for those of NumPy and OmegaConf."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return (
        [plain(part) for part in value]
        if isinstance(value, Sequence) and not isinstance(value, str | bytes | tuple)
        else value
    )


def marked(golds: Sequence[Any], reply: str, question: str | None, finish: str, options: Json) -> Json:
    """The `outcome`, `reason` and `answer` that a run would record. Any one of the golds is right."""
    from mathgate.kinds.facts import Reply
    from mathgate.kinds.solving import verdict_facts

    reply = with_think_tags(reply)
    verdicts = [verify(gold, reply, question, **options) for gold in golds or [cast(Any, None)]]
    best = min(verdicts, key=lambda verdict: BEST_FIRST.index(verdict.status))
    return verdict_facts(best, Reply(response=reply, finish=finish))

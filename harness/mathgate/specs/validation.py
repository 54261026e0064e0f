"""Checks data against a schema and words the faults: where, what was found, what to do."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from mathgate.errors import MathgateError, clip, suggestion

Location = Sequence[int | str]
Locator = Callable[[Location], str]
M = TypeVar("M", bound=BaseModel)
_MOST_FAULTS = 20
_ADVICE = {
    "string_type": "Write it as text; in YAML, put it in single quotes.",
    "model_type": "Write keys with values here.",
    "dict_type": "Write keys with values here.",
    "list_type": "Write a list here.",
    "string_too_short": "It cannot be empty.",
}


class Strict(BaseModel):
    """A part of a spec: an unknown key is a fault, since it is usually a mistyped one."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True, allow_inf_nan=False)


def at(where: str) -> Locator:
    return lambda _: where


def in_file(path: object, data: Any, line: int = 1) -> Locator:
    """Finds the line of a value in what the YAML reader built."""

    def locate(location: Location) -> str:
        found, part = line, data
        for step in location:
            if step not in getattr(part, "lines", ()):
                break
            found, part = part.lines[step], part[step]
        return f"{path}:{found}"

    return locate


def validate(model: type[M], data: Any, locate: Locator) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A mistyped key also leaves the right one missing, so it is the fault to show first.
        faults = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise refusal([f"{locate(fault['loc'])}: {_worded(model, fault)}" for fault in faults]) from None


def refusal(faults: list[str]) -> MathgateError:
    more = [f"… and {len(faults) - _MOST_FAULTS} more."] if len(faults) > _MOST_FAULTS else []
    return MathgateError("\n".join(faults[:_MOST_FAULTS] + more))


def _worded(model: type[BaseModel], fault: Any) -> str:
    keys = [step for step in fault["loc"] if isinstance(step, str)]
    name = ".".join(keys)
    if fault["type"] == "extra_forbidden":
        return f"found the unknown key {keys[-1]!r}. {suggestion(keys[-1], _keys_at(model, keys[:-1]))}"
    if fault["type"] == "missing":
        return f"{name!r} is missing. Add it."
    if fault["type"] == "value_error":
        return f"{name}: {fault['ctx']['error']}" if name else str(fault["ctx"]["error"])
    found = "nothing" if fault["input"] is None else clip(repr(fault["input"]))
    advice = _ADVICE.get(fault["type"]) or fault["msg"].replace("Input should", "It must").split(", unable")[0] + "."
    return f"{name + ': ' if name else ''}found {found}. {advice}"


def _keys_at(model: type[BaseModel], keys: list[str]) -> list[str]:
    for key in keys:
        field = model.model_fields.get(key)
        model = (field and _model_in(field.annotation)) or model
    return list(model.model_fields)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


@contextmanager
def located(where: str) -> Iterator[None]:
    """Puts a place before the message of any fault raised inside."""
    try:
        yield
    except MathgateError as fault:
        raise MathgateError(f"{where}: {fault}") from None

"""The results of OpenAI's Batch API, which vLLM and others also write."""

from collections.abc import Iterator
from typing import Any

from mathgate.errors import clip
from mathgate.files import Json
from mathgate.specs.arrow import Numeral
from mathgate.specs.outputs.output import Output
from mathgate.specs.rows import DataRow

TOOL = "a batch API"


def is_batch(row: DataRow) -> bool:
    response = row.values.get("response", "")
    return "custom_id" in row.values and (isinstance(response, dict) or (not response and "error" in row.values))


def from_batch(row: DataRow) -> Iterator[Output]:
    name, response = str(row.values.get("custom_id", "")).strip(), row.values.get("response")
    response = response if isinstance(response, dict) else {}
    body = _typed(response.get("body"))
    if error := _error(row.values.get("error"), response, body):
        yield Output(row.where, name, error=error, tool=TOOL, naming="own")
        return
    choices = body.get("choices")
    if not isinstance(choices, list) or len(choices) < 2:
        yield Output(row.where, name, body=body, tool=TOOL, naming="own")
        return
    for sample, choice in enumerate(choices):
        # The counts of tokens are of all the choices together.
        alone = {**body, "choices": [choice], "usage": None if sample else body.get("usage")}
        yield Output(row.where, name, sample=sample, body=alone, tool=TOOL, naming="own")


def _error(fault: Any, response: Json, body: Any) -> str | None:
    is_object = isinstance(body, dict)
    if not fault and is_object and str(response.get("status_code", 200)) == "200":
        return None
    fault = fault or (body.get("error") if is_object else None) or response
    return clip(str(fault.get("message", fault) if isinstance(fault, dict) else fault), 300)


def _typed(value: Any) -> Any:
    """Rows keep their numbers as text."""
    if isinstance(value, dict):
        return {key: _typed(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_typed(part) for part in value]
    return int(value) if isinstance(value, Numeral) and len(value) < 20 else value

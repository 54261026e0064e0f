"""How a call can go wrong, and keeping keys out of what is said about it."""

import json
import os
from typing import Any

from mathgate.errors import MathgateError

_SHORTEST_SECRET = 8


class CallFailed(MathgateError):
    """One request failed for good. That case is an `error`, and the run goes on."""

    cost: float | None = None
    """Of the tries that were thrown away."""


class RunStopped(MathgateError):
    """No further request should be made, as when a key is refused. The run can be resumed."""

    def __init__(self, message: str, *, finish_started: bool = False) -> None:
        super().__init__(message)
        self.finish_started = finish_started


class Secrets:
    """Every key read from the environment, so that a server which echoes one cannot get it into a report."""

    def __init__(self) -> None:
        self._values: set[str] = set()

    def read(self, variable: str) -> str | None:
        value = os.environ.get(variable, "").strip()
        if not (value.isascii() and value.isprintable()):
            raise MathgateError(f"{variable} has a line break or another character that no key has. Set it again.")
        for part in (value, *value.split()[1:]):
            # A placeholder such as `x` or `EMPTY` is no secret, and removing it would damage answers.
            if len(part) >= _SHORTEST_SECRET:
                self._values |= {part, json.dumps(part)[1:-1], part.replace("/", "\\/")}
        return value or None

    def redact(self, text: str) -> str:
        for value in sorted(self._values, key=len, reverse=True):
            text = text.replace(value, "[redacted]")
        return text

    def redact_json(self, value: Any) -> Any:
        return json.loads(self.redact(json.dumps(value))) if self._values else value

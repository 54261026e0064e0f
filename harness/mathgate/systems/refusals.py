"""A server's errors, and what their words mean. Services give the same cause different statuses."""

import json
import re
from typing import Any

from mathgate.errors import clip
from mathgate.files import Json

OUT_OF_CREDIT = re.compile(
    r"insufficient_quota|credit balance is too low|credit_balance_exhausted|billing_error"
    r"|(?:spend|usage)_limit_(?:reached|exceeded)|reached your specified (?:workspace )?API usage limits"
    r"|openrouter_(?:key_limit|guardrail_budget|workspace_budget)"
)
BUDGET_IN_FLIGHT = re.compile(r"openrouter_in_flight_budget|in_flight_budget_exhausted")
BAD_KEY = re.compile(r"(?i)API_KEY_INVALID|API key (?:not valid|expired)|pass a valid API key|incorrect API key")
FILTERED = re.compile(
    r"(?i)content[_ ](?:filter|policy|management policy|exists risk)|ResponsibleAIPolicyViolation"
    r"|data_inspection_failed|flagged as potentially violating"
)
TOO_LONG = re.compile(r"(?i)context[_ ](?:length|size|window)|too (?:long|many tokens)|maximum (?:model|prompt) length")
UNSUPPORTED = re.compile(
    r"(?i)unsupported|not supported|does not support|unknown|unrecogni[sz]ed|deprecated|not permitted|only be set"
)
_STATUSES = {
    "invalid_request_error": 400,
    "invalid_prompt": 400,
    "context_length_exceeded": 400,
    "authentication_error": 401,
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
}


class Refused(Exception):
    """An error as the server stated it, by its HTTP status or inside a 200."""

    def __init__(self, status: int, body: Any, wait: float | None = None) -> None:
        self.status = status
        self.wait = wait
        """The pause that the server asked for, in seconds."""
        self.raw = body if isinstance(body, str) else json.dumps(body)
        body = body[0] if isinstance(body, list) and body else body  # Gemini wraps it in a list
        error = body.get("error", body) if isinstance(body, dict) else body
        message = error.get("message", error) if isinstance(error, dict) else error
        super().__init__(f"HTTP {status}: {clip(str(message), 300) or 'no message'}")

    def names(self, field: str) -> bool:
        return re.search(rf"\b{field}\b", self.raw) is not None


class BrokenOff(Exception):
    """The server sent a part of a reply, and no sign that the model had come to its end."""


def raise_any_error(part: Json) -> None:
    """A server has sent its 200 before the model fails, so the error arrives in the body."""
    if error := part.get("error"):
        code, kind = (str(error.get(name)) if isinstance(error, dict) else "" for name in ("code", "type"))
        is_status = code.isdecimal() and 400 <= int(code) < 600
        raise Refused(int(code) if is_status else _STATUSES.get(code) or _STATUSES.get(kind, 502), {"error": error})

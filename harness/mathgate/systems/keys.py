"""The key of a stored reply. It is part of the store's format: a change here orphans the stores that users hold."""

import hashlib
import json
from typing import Any

from mathgate.files import Json
from mathgate.specs.tools import ToolSettings
from mathgate.systems.chat import Request


def key_of(identity: list[Any]) -> str:
    """`identity` is everything that a reply depends on."""
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()


def request_identity(request: Request) -> Json:
    identity: Json = {
        "messages": request.messages,
        "case": request.case,
        "max_tokens": request.max_tokens,
        "temperature": request.temperature,
        "temperature_is_default": request.temperature_is_default,
        "top_p": request.top_p,
        "stop": request.stop,
        "seed": request.seed,
        "reasoning_effort": request.reasoning_effort,
        "tools": request.tools,
        "tool_choice": request.tool_choice,
    }
    # A field that the first release lacked joins the key only where it is used.
    if request.api != "chat":
        identity["api"] = request.api
    if request.extra_body:
        identity["extra_body"] = request.extra_body
    return identity


def tools_identity(settings: ToolSettings) -> Json:
    return {
        "command": settings.command,
        "args": settings.args,
        "cwd": settings.cwd,
        "only": settings.only,
        "choice": settings.choice,
        "required": settings.required,
        "timeout": settings.timeout,
        "allow_imports": settings.allow_imports,
        "imports": settings.imports,
        "turns": settings.turns,
        "servers": settings.servers,
    }

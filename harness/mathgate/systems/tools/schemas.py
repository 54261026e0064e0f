"""MCP allows more in a tool's name and schema than the model APIs take."""

import re
from collections.abc import Collection
from typing import Any

from mathgate.files import Json

_LONGEST_NAME = 64
_MOST_EXPANSIONS = 1000
_DEFINITIONS = ("$defs", "definitions")


def plain_name(name: str, taken: Collection[str]) -> str:
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:_LONGEST_NAME]
    return f"{plain[: _LONGEST_NAME - 6]}_{len(taken)}" if plain in taken else plain


def without_references(schema: Json) -> Json:
    """Each `$ref` is replaced by its definition. Inside itself, a definition allows any object."""
    known = {f"#/{group}/{name}": part for group in _DEFINITIONS for name, part in schema.get(group, {}).items()}
    left = _MOST_EXPANSIONS

    def expanded(part: Any, within: tuple[str, ...]) -> Any:
        nonlocal left
        if isinstance(part, list):
            return [expanded(one, within) for one in part]
        if not isinstance(part, dict):
            return part
        if not isinstance(reference := part.get("$ref"), str):
            return {name: expanded(one, within) for name, one in part.items()}
        left -= 1
        definition = known.get(reference) if reference not in within and left > 0 else None
        beside = {name: one for name, one in part.items() if name != "$ref"}
        return expanded(
            (definition if isinstance(definition, dict) else {"type": "object"}) | beside, (*within, reference)
        )

    return dict(expanded({name: part for name, part in schema.items() if name not in _DEFINITIONS}, ()))

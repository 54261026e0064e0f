"""The JSON Schema of specs, made from the kinds' own models."""

import ast
import inspect
from itertools import pairwise
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from mathgate.kinds import KINDS, kind_named
from mathgate.specs.settings import Settings


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def str_schema(self, schema: Any) -> dict[str, Any]:
        """An editor's YAML reader turns `5` or `no` into other types; ours keeps them as text."""
        return {**super().str_schema(schema), "type": ["string", "number", "boolean"]}

    def model_schema(self, schema: Any) -> dict[str, Any]:
        described = super().model_schema(schema)
        for name, text in _docstrings(schema["cls"]).items():
            described["properties"].get(name, {})["description"] = text
        return described


def _docstrings(model: type[BaseModel]) -> dict[str, str]:
    """Of the model's keys. pydantic can read them too, but only as it makes each class, which every run pays for."""
    found = {}
    for owner in (one for one in reversed(model.__mro__) if one.__module__.startswith("mathgate.")):
        for key, after in pairwise(ast.parse(inspect.getsource(owner)).body[0].body):  # type: ignore[attr-defined]
            if isinstance(key, ast.AnnAssign) and isinstance(after, ast.Expr):
                found[ast.unparse(key.target)] = inspect.cleandoc(ast.literal_eval(after.value))
    return found


def spec_schema() -> dict[str, Any]:
    kinds = {name: kind_named(name) for name in KINDS}
    models: list[type[BaseModel]] = [
        Settings,
        *(model for kind in kinds.values() for model in (kind.spec_model, kind.item_model)),
    ]
    parts = models_json_schema([(model, "validation") for model in models], schema_generator=_Untitled)[1]["$defs"]
    for name, kind in kinds.items():
        keys = parts[kind.spec_model.__name__]["properties"]
        keys["kind"] = {"const": name}
        keys["items"] = {"type": "array", "items": {"$ref": f"#/$defs/{kind.item_model.__name__}"}}
        for setting, shape in parts["Settings"]["properties"].items():
            if keys[setting] == shape:
                keys[setting] = {"$ref": f"#/$defs/Settings/properties/{setting}"}
    schema: dict[str, Any] = {"$ref": f"#/$defs/{kinds['answer'].spec_model.__name__}"}
    for name in list(kinds)[1:]:
        is_kind = {"properties": {"kind": {"const": name}}, "required": ["kind"]}
        schema = {"if": is_kind, "then": {"$ref": f"#/$defs/{kinds[name].spec_model.__name__}"}, "else": schema}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "mathgate spec",
        **schema,
        "$defs": parts,
    }

"""A stored reply's key is part of the store's format."""

from dataclasses import fields, replace

from mathgate.specs.tools import ToolSettings
from mathgate.systems.chat import Request
from mathgate.systems.keys import key_of, request_identity, tools_identity

MESSAGES = [{"role": "user", "content": "2 + 2?"}]
REQUEST = Request(MESSAGES, ("s", "q", 1), 64, 0.5, False, 0.9, ("\n",), 7, "low", ({"name": "t"},), "any")


def test_the_key_is_the_one_that_the_first_release_wrote():
    key = key_of(["model", "openai/m http://127.0.0.1:8000/v1", request_identity(REQUEST)])
    assert key == "e5066b80365174b57484bd6e533aa47fcdc4eacfaf520c05f5cb2fbd57f5f271"


def test_every_field_of_a_request_changes_the_key():
    changed = [replace(REQUEST, **{field.name: "other"}) for field in fields(Request) if field.compare]
    assert len({key_of([request_identity(request)]) for request in [REQUEST, *changed]}) == len(changed) + 1


def test_the_key_of_a_conversation_holds_every_setting_of_its_tools():
    settings = ToolSettings(command="x")
    assert tools_identity(settings) == settings.model_dump()
    assert key_of([tools_identity(settings)]).startswith("8fee2942e1bc1c86")

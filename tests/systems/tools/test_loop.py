"""The pool and the turns, against a real server process and a model on loopback."""

import asyncio
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

from mathgate.specs.settings import Settings
from mathgate.specs.tools import ToolSettings
from mathgate.systems.caller import Caller
from mathgate.systems.chat import Request
from mathgate.systems.faults import CallFailed, RunStopped
from mathgate.systems.providers import target_for
from mathgate.systems.tools.chat import chat_with_tools
from support.servers import completion
from support.tools import SmallServer, calling, results_in

pytestmark = pytest.mark.skipif(not find_spec("mcp"), reason="needs the mcp extra")


@pytest.fixture
def small(tmp_path):
    return SmallServer(tmp_path)


@pytest.fixture
def talk(serve, small):
    """Runs a conversation for each prompt, and returns the model's server and the outcomes."""

    def run(behaviour, prompts=("Go",), **settings):
        model = serve((lambda call: behaviour[call.number]) if isinstance(behaviour, list) else behaviour)
        target = target_for("openai/m", "model", Settings(base_url=[model.url]))
        tools = ToolSettings(**{**small.table, **settings})

        async def converse():
            caller = Caller(4)
            requests = [Request([{"role": "user", "content": prompt}]) for prompt in prompts]
            try:
                chats = (chat_with_tools(caller, target, request, tools) for request in requests)
                return await asyncio.gather(*chats, return_exceptions=True)
            finally:
                await caller.close()

        return model, asyncio.run(converse())

    return run


def choices(model):
    return [call.body["tool_choice"] for call in model.calls]


def test_calls_are_made_kept_and_counted_once(talk, small):
    model, (reply,) = talk([calling("set 7"), calling("get"), "done"])
    assert (reply.text, reply.output_tokens) == ("done", 15)
    assert [(call["name"], call["result"], call["is_error"]) for call in reply.tool_calls] == [
        ("evaluate_sage", "7", False)
    ] * 2
    offered = [tool["function"] for tool in model.calls[0].body["tools"]]
    assert [tool["name"] for tool in offered] == ["evaluate_sage", "calculate_expression"]
    assert "session" not in offered[0]["parameters"]["properties"]
    small.assert_all_ended()


@pytest.mark.parametrize(("flags", "name", "most_starts"), [((), "evaluate_sage", 2), (("--plain",), "calculate", 6)])
def test_each_case_starts_clean_even_if_it_names_a_workspace(talk, tmp_path, flags, name, most_starts):
    def behaviour(call):
        seen = results_in(call)
        named = {} if flags else {"session": "shared"}
        return " ".join(seen) if seen[1:] else calling("set 1" if seen else "get", name, **named)

    server = SmallServer(tmp_path, *flags)
    _, replies = talk(behaviour, ["Go"] * 6, servers=2, **server.table)
    assert [reply.text for reply in replies] == ["unset 1"] * 6
    assert len(server.starts) <= most_starts
    server.assert_all_ended()


@pytest.mark.parametrize("trouble", ["hang", "die"])
def test_a_broken_server_costs_one_case(talk, small, trouble):
    def behaviour(call):
        return "done" if results_in(call) else calling(call.prompt)

    _, (broken, *others) = talk(behaviour, [trouble, "get", "get"], servers=1, timeout=0.1 if trouble == "hang" else 60)
    assert isinstance(broken, CallFailed)
    assert ("hung" if trouble == "hang" else "died") in str(broken)
    assert broken.calls[0]["is_error"]
    assert [reply.text for reply in others] == ["done", "done"]
    small.assert_all_ended()


def test_a_stored_conversation_needs_neither_model_nor_server(serve, small):
    model, replies = serve(lambda call: "done" if results_in(call) else calling("get")), {}
    target = target_for("openai/m", "model", Settings(base_url=[model.url]))

    async def converse():
        caller = Caller(1)
        caller.memory = SimpleNamespace(get=replies.get, put=replies.__setitem__)
        try:
            return await chat_with_tools(
                caller, target, Request([{"role": "user", "content": "Go"}]), ToolSettings(**small.table)
            )
        finally:
            await caller.close()

    assert asyncio.run(converse()) == asyncio.run(converse())
    assert (len(model.calls), len(small.starts)) == (2, 1)


def test_a_slip_gets_one_retry_and_then_tools_go_off(talk):
    model, (reply,) = talk([calling("2 +* 3"), "", calling("2 +* 4"), "", calling("get"), "five"])
    assert choices(model) == ["auto", "auto", "required", "auto", "none", "none"]
    assert "invalid syntax" in model.calls[2].prompt
    assert (reply.text, len(reply.tool_calls)) == ("five", 2)


def test_the_turns_are_bounded(talk):
    model, (reply,) = talk(lambda call: calling("get"), turns=3, choice="any")
    assert choices(model) == ["required", "auto", "auto", "none", "none"]
    assert (reply.text, len(reply.tool_calls)) == ("", 3)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({}, ["auto", "required"]), ({"required": False}, ["auto"]), ({"choice": "none"}, ["none"])],
)
def test_a_required_call_is_asked_for_once(talk, settings, expected):
    model, (reply,) = talk(lambda call: "4", **settings)
    assert (choices(model), reply.text) == (expected, "4")


def test_bad_calls_never_reach_the_server(talk, small):
    broken = {"id": "c", "type": "function", "function": {"name": "evaluate_sage", "arguments": "{oops"}}
    turns = [calling("get", "calculate_expression"), completion(None, "tool_calls", tool_calls=[broken]), "done"]
    _, (reply,) = talk(turns, only="evaluate_*")
    assert [call["is_error"] for call in reply.tool_calls] == [True, True]
    assert small.events == small.starts


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, {}),
        ({"allow_imports": True}, {"ALLOW_IMPORTS": "1"}),
        (
            {"allow_imports": True, "imports": "sympy, numpy"},
            {"ALLOWED_IMPORTS": "sympy,numpy", "ALLOWED_IMPORT_PREFIXES": "sympy.,numpy."},
        ),
    ],
)
def test_the_environment_has_no_key_and_no_switch_that_voids_the_list(
    talk, small, monkeypatch, tmp_path, settings, expected
):
    monkeypatch.setenv("SAGEMATH_MCP_SECURITY_ALLOW_IMPORTS", "1")
    monkeypatch.setenv("SAGEMATH_MCP_SAGE_BINARY", "/opt/sage")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-0123456789")
    talk(["done"], required=False, timeout=12, cwd=str(tmp_path), **settings)
    env, prefix = small.starts[0]["env"], "SAGEMATH_MCP_SECURITY_"
    assert {name.removeprefix(prefix): value for name, value in env.items() if name.startswith(prefix)} == expected
    assert (env["SAGEMATH_MCP_EVAL_TIMEOUT"], env["SAGEMATH_MCP_SAGE_BINARY"]) == ("12", "/opt/sage")
    assert "OPENAI_API_KEY" not in env
    assert small.starts[0]["cwd"] == str(tmp_path)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"args": ["-c", "raise SystemExit('no Sage here')"]}, "no Sage here"),
        ({"only": "evaluate_sag"}, "'evaluate_sage'?"),
    ],
)
def test_a_server_that_cannot_work_stops_the_run_before_any_request(talk, settings, said):
    model, replies = talk([], ["Go", "Go"], **settings)
    assert all(isinstance(reply, RunStopped) and said in str(reply) for reply in replies)
    assert not model.calls


def test_dots_definitions_and_resources_reach_the_model_in_plain_forms(talk, small):
    turns = [calling("get", "maths_run"), calling("get", "maths_run_1"), "done"]
    model, (reply,) = talk(turns, args=[*small.args, "--rich"])
    assert [call["result"] for call in reply.tool_calls] == ["from maths.run", "from maths_run"]
    schema = model.calls[0].body["tools"][0]["function"]["parameters"]
    point = {"type": "object", "properties": {"next": {"type": "object"}}, "description": "Where."}
    assert schema["properties"]["at"] == point and "$defs" not in schema

from email.utils import formatdate
from time import time

import pytest

from mathgate.systems.faults import CallFailed, RunStopped
from mathgate.systems.http import retry_after
from mathgate.systems.providers import model_names
from support.asking import MESSAGES, ask, message
from support.servers import completion, refuse


@pytest.mark.parametrize(
    ("reply", "text", "finish", "reasoning"),
    [
        (completion(None, "length", reasoning_content="hmm"), "", "length", "hmm"),
        (completion("2", reasoning="hmm"), "2", "stop", "hmm"),
        (completion([{"type": "thinking", "thinking": []}, {"type": "text", "text": "2"}]), "2", "stop", ""),
        (completion(None, refusal="No."), "", "refusal", ""),
        (completion("", "content_filter"), "", "refusal", ""),
        (completion("2", "content_filter: PROHIBITED_CONTENT"), "2", "refusal", ""),
        ({"choices": [{"finish_reason": "content_filter"}]}, "", "refusal", ""),
        (completion("2", "repetition"), "2", "length", ""),
        (completion("2", "eos"), "2", "stop", ""),
        ({"choices": [{"message": {"content": "2"}}], "usage": None}, "2", "stop", ""),
    ],
)
def test_openai_replies(serve, reply, text, finish, reasoning):
    got = ask("openai/m", serve(lambda call: reply))
    assert (got.text, got.finish, got.reasoning) == (text, finish, reasoning)


@pytest.mark.parametrize(
    ("reply", "fault", "tries"),
    [
        ({"error": {"code": 400, "message": "too long"}}, CallFailed, 1),
        ({"error": {"code": 402, "message": "no credit"}}, RunStopped, 1),
        ({"choices": [{"error": {"code": 502}, "finish_reason": "error", "message": {"content": "2"}}]}, CallFailed, 2),
        *((completion("\\boxed{2}", reason), CallFailed, 2) for reason in ("abort", "server_interrupted", "new", None)),
    ],
)
def test_an_error_inside_a_200_is_no_reply(serve, reply, fault, tries):
    server = serve(lambda call: reply)
    with pytest.raises(fault):
        ask("openrouter/a/b", server)
    assert len(server.calls) == tries


def test_an_exhausted_quota_is_not_retried(serve):
    with pytest.raises(RunStopped, match="out of credit"):
        ask("openai/m", serve(lambda call: refuse(429, "insufficient_quota")))


def reasoning_model(call):
    if "max_tokens" in call.body:
        return refuse(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    return refuse(400, "Unsupported value: 'temperature'.") if "temperature" in call.body else "2"


def test_defaults_give_way_to_a_model_that_refuses_them(serve):
    server = serve(reasoning_model)
    assert ask("openai/m", server, max_tokens=9, reasoning_effort="low").text == "2"
    assert (server.calls[-1].body["max_completion_tokens"], server.calls[-1].body["reasoning_effort"]) == (9, "low")


def test_a_temperature_that_the_user_set_is_never_dropped(serve):
    with pytest.raises(CallFailed, match="temperature"):
        ask("openai/m", serve(reasoning_model), temperature=0.2, temperature_is_default=False)


def test_openrouter_request(serve, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "or-key")
    server = serve(lambda call: "2")
    ask("openrouter/maker/m:free", server, reasoning_effort="high")
    call = server.calls[0]
    assert (call.body["model"], call.body["reasoning"]) == ("maker/m:free", {"effort": "high"})
    assert (call.path, call.headers["Authorization"]) == ("/v1/chat/completions", "Bearer or-key")


def test_anthropic_request_and_reply(serve, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "an-key")
    blocks = {"type": "thinking", "thinking": "hmm"}, {"type": "redacted_thinking"}, {"type": "text", "text": "2"}
    server = serve(lambda call: refuse(529) if call.number == 0 else message(*blocks, stop="max_tokens"))
    got = ask("anthropic/m", server, stop=("END",))
    call = server.calls[1]
    assert (got.text, got.reasoning, got.finish, got.input_tokens) == ("2", "hmm", "length", 7)
    assert (call.path, call.headers["x-api-key"], call.headers["anthropic-version"]) == (
        "/v1/messages",
        "an-key",
        "2023-06-01",
    )
    assert call.body == {
        "model": "m",
        "max_tokens": 8192,
        "system": "Be brief.",
        "messages": MESSAGES[1:],
        "temperature": 0,
        "stop_sequences": ["END"],
        "stream": True,
    }


def test_anthropic_tool_turns(serve):
    use = {"type": "tool_use", "id": "t1", "name": "add", "input": {"a": 1}}
    server = serve(lambda call: message(use, stop="tool_use"))
    tools = ({"name": "add", "description": "Adds.", "parameters": {"type": "object"}},)
    got = ask("anthropic/m", server, tools=tools)
    assert got.tool_calls == [{"id": "t1", "name": "add", "arguments": '{"a": 1}'}]
    ask(
        "anthropic/m",
        server,
        [*MESSAGES, got.message, {"role": "tool", "tool_call_id": "t1", "content": "2"}],
        tools=tools,
    )
    assert server.calls[1].body["messages"][1:] == [
        {"role": "assistant", "content": [use]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t1", "content": "2"}]},
    ]


def test_replay_gives_successive_rows_to_successive_samples(project):
    path = project.rows(
        "r.jsonl", [{"id": 7, "response": "a"}, {"id": "7", "response": "b", "finish_reason": "length"}]
    )
    got = [ask(f"replay/{path}", case=("s", "7", sample), repeats=3) for sample in (0, 1)]
    assert [(one.text, one.finish) for one in got] == [("a", "stop"), ("b", "length")]
    with pytest.raises(CallFailed, match="no row with the id '8'"):
        ask(f"replay/{path}", case=("s", "8", 0))
    with pytest.raises(CallFailed, match=r"no row with the id '7' \(sample 2\)"):
        ask(f"replay/{path}", case=("s", "7", 2), repeats=3)
    with pytest.raises(CallFailed, match=r"has 2 rows with the id '7'.*--mg-repeats 2"):
        ask(f"replay/{path}", case=("s", "7", 0))


def test_retry_after_may_be_a_date():
    assert retry_after({"Retry-After": formatdate(time() + 30, usegmt=True)}) == pytest.approx(30, abs=3)
    assert (retry_after({"Retry-After": "soon"}), retry_after({})) == (None, None)


def test_all_stands_for_the_aliases():
    assert model_names(["all", "mistral-math"]) == [
        "hf/mistralai/Mathstral-7B-v0.1",
        "hf/deepseek-ai/deepseek-math-7b-instruct",
    ]

"""Streamed replies of the three APIs, as their documents show them."""

import asyncio
import json
from itertools import pairwise

import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st

from mathgate.systems.chat import Request
from mathgate.systems.faults import CallFailed, RunStopped
from mathgate.systems.openai_chat import ChatStream
from mathgate.systems.streams import Events
from support.asking import MESSAGES, TOOLS, ask, ask_each
from support.servers import completion, event, refuse

DONE = b"data: [DONE]\n\n"
PRICE = {"price": ["openai/m=0,1000000"]}  # so that a cost is a count of output tokens


def data(value):
    return f"data: {json.dumps(value, ensure_ascii=False)}\n\n".encode()


def chunk(finish=None, **delta):
    return data({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}], "usage": None})


def typed(kind, **fields):
    return event(kind, {"type": kind, **fields})


def response(*items, status="completed", **fields):
    usage = {"input_tokens": 3, "output_tokens": 9, "output_tokens_details": {"reasoning_tokens": 7}}
    return {"object": "response", "status": status, "error": None, "output": list(items), "usage": usage, **fields}


def block(index, start, *deltas):
    yield typed("content_block_start", index=index, content_block=start)
    yield from (typed("content_block_delta", index=index, delta=delta) for delta in deltas)
    yield typed("content_block_stop", index=index)


THOUGHT = {"type": "reasoning", "id": "r", "summary": [{"text": "hmm"}], "encrypted_content": "sealed"}
SAID = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "π is 3"}]}
CHAT = [
    b": OPENROUTER PROCESSING\n\n",
    data({"choices": [], "prompt_filter_results": []}),
    chunk(role="assistant", content=None),
    chunk(reasoning_content="hm"),
    chunk(reasoning_content="m"),
    chunk(content="π is"),
    chunk(content=" 3"),
    chunk("stop"),
    data({"choices": [], "usage": {"prompt_tokens": 3, "completion_tokens": 9}}),
    DONE,
]
RESPONSES = [
    typed("response.created", response=response(status="in_progress")),
    typed("response.reasoning_summary_text.delta", delta="hmm"),
    typed("response.output_text.delta", delta="π is 3"),
    typed("response.completed", response=response(THOUGHT, SAID)),
]
CLAUDE = [
    typed("message_start", message={"content": [], "usage": {"input_tokens": 3, "output_tokens": 1}}),
    *block(
        0,
        {"type": "thinking", "thinking": ""},
        {"type": "thinking_delta", "thinking": "hmm"},
        {"type": "signature_delta", "signature": "signed"},
    ),
    typed("ping"),
    *block(1, {"type": "text", "text": ""}, *({"type": "text_delta", "text": text} for text in ("π is", " 3"))),
    typed("message_delta", delta={"stop_reason": "end_turn"}, usage={"input_tokens": None, "output_tokens": 9}),
    typed("message_stop"),
]
APIS = pytest.mark.parametrize(
    ("model", "api", "events", "ending"),
    [("openai/m", "chat", CHAT, 3), ("openai/m", "responses", RESPONSES, 1), ("anthropic/m", "chat", CLAUDE, 2)],
    ids=["chat", "responses", "messages"],
)


@APIS
def test_a_stream_gives_the_whole_reply_wherever_it_is_split(serve, model, api, events, ending):
    whole = b"".join(events).replace(b"\n", b"\r\n")
    server = serve(lambda call: call.stream(whole[at : at + 7] for at in range(0, len(whole), 7)))
    got = ask(model, server, api=api)
    assert (got.text, got.reasoning, got.finish, got.input_tokens, got.output_tokens) == ("π is 3", "hmm", "stop", 3, 9)
    assert server.calls[0].body["stream"] is True


@APIS
@pytest.mark.parametrize("then", [None, "drop", "hang"])
def test_a_stream_that_ends_early_or_stalls_is_tried_again(serve, model, api, events, ending, then):
    server = serve(lambda call: call.stream(events) if call.number else call.stream(events[:-ending], then=then))
    assert ask(model, server, api=api, settings={"timeout": 0.3, "retries": 2}).text == "π is 3"
    assert len(server.calls) >= 2


@pytest.mark.parametrize(
    ("events", "problem"),
    [
        ([*CHAT[:-3], DONE], "ended before the reply did"),
        ([*CHAT[:-3], chunk("abort"), DONE], "'abort'"),
        ([*CHAT[:-3], data({"error": {"code": 502, "message": "upstream died"}}), chunk("stop")], "upstream died"),
        ([*CHAT[:-3], b'data: {"choi\n\n', *CHAT[-3:]], "not JSON"),
    ],
)
def test_a_broken_stream_is_never_a_reply(serve, events, problem):
    with pytest.raises(CallFailed, match=problem):
        ask("openai/m", serve(lambda call: call.stream(events)))


def test_errors_inside_the_other_streams(serve):
    overloaded = typed("error", error={"type": "overloaded_error", "message": "Overloaded"})
    with pytest.raises(CallFailed, match=r"Overloaded.*2 tries"):
        ask("anthropic/m", serve(lambda call: call.stream([*CLAUDE[:-2], overloaded])))
    failed = typed("response.failed", response=response(SAID, status="failed", error={"code": "server_error"}))
    with pytest.raises(CallFailed, match=r"server_error.*2 tries"):
        ask("openai/m", serve(lambda call: call.stream([failed])), api="responses")


def slowly(pieces, pause):
    async def send(call):
        sent = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await sent.prepare(call.request)
        for piece in pieces:
            await sent.write(piece)
            await asyncio.sleep(pause)
        return sent

    return send


def test_a_stream_may_outlast_the_timeout_but_not_on_keep_alives_for_ever(serve):
    server = serve(slowly([CHAT[0]] * 20 + CHAT, 0.05))
    assert ask("openai/m", server, settings={"timeout": 1, "retries": 0}).latency > 1
    with pytest.raises(CallFailed, match="--mg-timeout"):
        ask("openai/m", serve(slowly([CHAT[0]] * 500 + CHAT, 0.01)), settings={"timeout": 0.1, "retries": 0})


def test_a_finished_stream_counts_though_the_connection_drops(serve):
    server = serve(lambda call: call.stream(CHAT, then="drop"))
    assert (ask("openai/m", server).text, len(server.calls)) == ("π is 3", 1)


def test_an_endless_stream_is_given_up(serve):
    server = serve(lambda call: call.stream(iter(lambda: chunk(content="x" * 2**20), None)))
    with pytest.raises(CallFailed, match="ran past 16 MiB"):
        ask("openai/m", server)


@pytest.mark.parametrize(
    ("field", "status", "words", "kept"),
    [
        ("stream", 400, "Your organization must be verified to stream this model.", set()),
        ("stream", 500, "Streaming is not supported", set()),
        ("stream", 501, "no", set()),
        ("stream_options", 422, "stream_options: Extra inputs are not permitted", {"stream"}),
    ],
)
def test_a_server_that_refuses_to_stream_is_asked_only_once(serve, field, status, words, kept):
    server = serve(lambda call: refuse(status, words) if field in call.body else "2")
    assert [got.text for got in ask_each("openai/m", server, [Request(MESSAGES)] * 2)] == ["2", "2"]
    assert [call.body.keys() & {"stream", "stream_options"} for call in server.calls[1:]] == [kept, kept]


def test_the_body_decides_whether_a_reply_is_a_stream(serve):
    assert ask("openai/m", serve(lambda call: call.stream([json.dumps(completion("2")).encode()]))).text == "2"
    assert ask("openai/m", serve(lambda call: call.stream(CHAT, "application/json"))).text == "π is 3"


@pytest.mark.parametrize("model", ["openai/m", "anthropic/m"])
def test_no_stream(serve, model):
    server = serve(lambda call: refuse(400))
    with pytest.raises(CallFailed):
        ask(model, server, settings={"no_stream": True})
    assert not server.calls[0].body.keys() & {"stream", "stream_options"}


def test_a_key_split_between_events_is_removed(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    server = serve(lambda call: call.stream([chunk(content="sk-very"), chunk("stop", content="-secret")]))
    assert ask("openai/m", server).text == "[redacted]"


def test_tool_calls_and_reasoning_are_joined(serve):
    def thought(**part):
        return chunk(reasoning_details=[{"type": "reasoning.text", "index": 0, **part}])

    events = [
        thought(text="a"),
        thought(text="b", signature="s"),
        chunk(tool_calls=[{"index": 0, "id": "c1", "function": {"name": "add", "arguments": '{"a"'}}]),
        chunk(tool_calls=[{"index": 1, "id": "c2", "function": {"name": "add"}, "extra_content": {"google": 1}}]),
        chunk("tool_calls", tool_calls=[{"index": 0, "function": {"arguments": ": 1}"}}]),
    ]
    got = ask("openai/m", serve(lambda call: call.stream(events)), tools=TOOLS)
    assert [(call["id"], call["arguments"]) for call in got.tool_calls] == [("c1", '{"a": 1}'), ("c2", "{}")]
    assert got.message["tool_calls"][1]["extra_content"] == {"google": 1}
    assert got.message["reasoning_details"] == [{"type": "reasoning.text", "index": 0, "text": "ab", "signature": "s"}]


def test_claudes_turn_goes_back_with_its_signature(serve):
    parts = ({"type": "input_json_delta", "partial_json": text} for text in ("", '{"a"', ": 1}"))
    use = block(2, {"type": "tool_use", "id": "t", "name": "add", "input": {}}, *parts)
    events = [*CLAUDE[:-2], *use, typed("message_delta", delta={"stop_reason": "tool_use"}), CLAUDE[-1]]
    thinking, _, used = ask("anthropic/m", serve(lambda call: call.stream(events)), tools=TOOLS).message["content"]
    assert (thinking["signature"], used["input"]) == ("signed", {"a": 1})


@pytest.mark.parametrize(
    ("reply", "finish"),
    [
        (response(SAID), "stop"),
        (response(SAID, status="incomplete", incomplete_details={"reason": "max_output_tokens"}), "length"),
        (response(SAID, status="incomplete", incomplete_details={"reason": "content_filter"}), "refusal"),
        (response({"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}), "refusal"),
        (response(SAID, usage={"output_tokens": 50}), "length"),
    ],
)
def test_how_a_response_ends(serve, reply, finish):
    server = serve(lambda call: reply)
    assert ask("openai/m", server, api="responses", max_tokens=50, reasoning_effort="low").finish == finish
    call = server.calls[0]
    assert (call.path, call.body["max_output_tokens"], call.body["store"]) == ("/v1/responses", 50, False)
    assert call.body["reasoning"] == {"effort": "low", "summary": "auto"}
    assert not call.body.keys() & {"seed", "stop", "messages", "stream_options"}


def test_tools_move_to_responses_where_chat_refuses_them(serve):
    called = {"type": "function_call", "call_id": "c", "name": "add", "arguments": "{}"}

    def gpt(call):
        if call.path == "/v1/responses":
            return response(THOUGHT, called)
        return refuse(400, "Function tools with reasoning_effort are not supported. Use /v1/responses instead.")

    server = serve(gpt)
    got = ask("openai/m", server, tools=TOOLS, reasoning_effort="low")
    turns = [*MESSAGES, got.message, {"role": "tool", "tool_call_id": "c", "content": "2"}]
    ask("openai/m", server, turns, tools=TOOLS, api="responses")
    body = server.calls[-1].body
    assert body["input"][2:] == [THOUGHT, called, {"type": "function_call_output", "call_id": "c", "output": "2"}]
    assert (body["tools"][0]["name"], body["include"]) == ("add", ["reasoning.encrypted_content"])


def test_hidden_thinking_is_charged(serve):
    reply = {**completion("2"), "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 915}}
    got = ask("openai/m", serve(lambda call: reply), settings=PRICE)
    assert (got.output_tokens, got.reasoning_tokens, got.cost) == (905, 900, 905)


def test_lost_tries_are_charged_and_end_at_the_budget(serve):
    broken = [chunk(content="x" * 400)]
    assert ask("openai/m", serve(lambda call: call.stream(CHAT if call.number else broken)), settings=PRICE).cost == 109
    server = serve(lambda call: call.stream(broken))
    with pytest.raises(RunStopped, match="--mg-max-cost"):
        ask("openai/m", server, settings={**PRICE, "max_cost": 150, "retries": 9})
    assert len(server.calls) == 2
    with pytest.raises(CallFailed) as timed_out:
        ask("openai/m", serve(delay=5), max_tokens=70, settings={**PRICE, "timeout": 0.05})
    assert timed_out.value.cost == 70


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from([b"\n", b"\r\n", b"\r"]), st.lists(st.integers(0, 70)))
def test_events_do_not_depend_on_line_ends_or_pieces(line_end, cuts):
    whole = b": hello\n\nevent: a\ndata: 1\ndata:2\nid: 4\n\ndata:3\n\n: end".replace(b"\n", line_end)
    cuts, events = [0, *sorted(cuts), None], Events()
    found = [one for start, end in pairwise(cuts) for one in events.feed(whole[start:end])]
    assert found == [b"1\n2", b"3"]


TOKENS = st.sampled_from(["a", "a", "", '"', "\\", "\n\n", '"content": "', "π"])
DETAILS = st.just([{"type": "reasoning.text", "text": "a"}])
CALLS = st.just([{"index": 0, "function": {"name": "f", "arguments": "1"}}])
PARTS = {"content": TOKENS, "reasoning": TOKENS, "reasoning_details": DETAILS, "tool_calls": CALLS, "refusal": TOKENS}
DELTAS = st.lists(st.sampled_from(list(PARTS)), min_size=1, max_size=2, unique=True).flatmap(
    lambda names: st.lists(st.fixed_dictionaries({name: PARTS[name] for name in names}), max_size=4)
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(DELTAS, max_size=3))
def test_joining_like_events_changes_no_reply(runs):
    sent = [*(chunk(**delta) for run in runs for delta in run), chunk("stop")]
    apart, joined = ChatStream(), ChatStream()
    for one in sent:
        apart.add(json.loads(one[5:]))
    for one in Events().feed(b"".join(sent)):
        joined.add(json.loads(one))
    assert joined.whole() == apart.whole()


def test_like_events_are_parsed_as_one():
    sent = [chunk(reasoning="a"), chunk(reasoning="b"), chunk(content="c"), chunk(content="d")]
    found = [json.loads(one)["choices"][0]["delta"] for one in Events().feed(b"".join(sent))]
    assert found == [{"reasoning": "ab"}, {"content": "cd"}]

"""Where services differ: their refusals, in their own words, and how they are reached."""

import asyncio
import socket
import socketserver
import threading

import pytest
from aiohttp import web

from mathgate.errors import MathgateError
from mathgate.systems import http
from mathgate.systems.chat import Request
from mathgate.systems.faults import CallFailed, RunStopped
from support.asking import MESSAGES, TOOLS, ask, ask_each, message
from support.servers import completion, refuse

TWO = message({"type": "text", "text": "2"})


@pytest.mark.parametrize(
    ("status", "body", "advice"),
    [
        (400, [{"error": {"code": 400, "message": "API key not valid. Please pass a valid API key."}}], "valid key"),
        (400, {"error": {"message": "You have reached your specified workspace API usage limits."}}, "spending limit"),
        (429, {"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}, "spending limit"),
        (429, {"error": {"code": "project_spend_limit_exceeded"}}, "spending limit"),
        (403, {"error": {"metadata": {"limit_source": "openrouter_key_limit"}}}, "spending limit"),
        (402, {"error": {"metadata": {"limit_source": "openrouter_credits"}}}, "Add credit"),
    ],
)
def test_a_fault_of_the_account_stops_the_run_at_once(serve, status, body, advice):
    server = serve(lambda call: web.json_response(body, status=status))
    with pytest.raises(RunStopped, match=advice):
        ask("openai/m", server)
    assert len(server.calls) == 1


def test_openrouters_budget_in_flight_passes(serve):
    body = {"error": {"code": 402, "metadata": {"limit_source": "openrouter_in_flight_budget"}}}
    server = serve(lambda call: "2" if call.number else web.json_response(body, status=402))
    assert ask("openrouter/a/b", server).text == "2"


def test_a_pause_in_milliseconds_wins():
    assert http.retry_after({"retry-after-ms": "1500", "Retry-After": "9"}) == 1.5


def test_a_filtered_prompt_is_a_refusal(serve):
    body = {"error": {"code": "content_filter", "innererror": {"code": "ResponsibleAIPolicyViolation"}}}
    got = ask_each("openai/m", serve(lambda call: web.json_response(body, status=400)), [Request(MESSAGES)] * 13)
    assert {one.finish for one in got} == {"refusal"}


def test_a_400_for_every_request_stops_the_run(serve):
    got = ask_each("openai/m", serve(lambda call: refuse(400, "top_k is wrong")), [Request(MESSAGES)] * 12)
    assert all(isinstance(one, CallFailed) for one in got[:11])
    assert isinstance(got[11], RunStopped) and "top_k is wrong" in str(got[11])


def test_400s_stop_nothing_while_another_request_may_succeed(serve):
    async def slow_or_refused(call):
        if call.prompt != "slow":
            return refuse(400, "bad character")
        while len(server.calls) < 20:
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.3)
        return "2"

    server = serve(slow_or_refused)
    requests = [Request([{"role": "user", "content": "slow"}]), *[Request(MESSAGES)] * 19]
    assert not any(isinstance(one, RunStopped) for one in ask_each("openai/m", server, requests, concurrency=4))


def test_a_run_of_long_prompts_stops_nothing(serve):
    server = serve(lambda call: refuse(400, "exceeds the available context size") if call.number else "2")
    assert all(isinstance(one, CallFailed) for one in ask_each("openai/m", server, [Request(MESSAGES)] * 60)[1:])


@pytest.mark.parametrize(
    ("model", "words", "reply"),
    [
        ("openai/m", "Thinking mode does not support this tool_choice", "2"),
        ("anthropic/m", 'tool_choice: type "tool" and "any" are not supported for this model.', TWO),
    ],
)
def test_a_forced_call_gives_way(serve, model, words, reply):
    server = serve(lambda call: refuse(400, words) if "tool_choice" in call.body else reply)
    assert ask(model, server, tools=TOOLS, tool_choice="any").text == "2"
    assert server.calls[-1].body["tools"]


def test_claude_thinks_in_the_way_that_each_model_takes(serve):
    def claude(call):
        is_refused = call.body["model"] == "alias" and call.body["thinking"]["type"] == "adaptive"
        return refuse(400, "adaptive thinking is not supported on this model") if is_refused else TWO

    server = serve(claude)
    for name in ("claude-opus-4-7", "claude-haiku-4-5-20251001", "alias"):
        ask(f"anthropic/{name}", server, reasoning_effort="medium", tools=TOOLS, tool_choice="any")
    new, old, _, learnt = (call.body for call in server.calls)
    assert (new["thinking"], new["tool_choice"]) == ({"type": "adaptive", "display": "summarized"}, {"type": "auto"})
    assert old["thinking"] == learnt["thinking"] == {"type": "enabled", "budget_tokens": 4096}
    assert "output_config" in new and "output_config" not in old
    with pytest.raises(RunStopped, match="--mg-max-tokens above 1024"):
        ask("anthropic/claude-sonnet-4-5", server, reasoning_effort="low", max_tokens=500)


@pytest.mark.parametrize("reason", ["pause_turn", None])
def test_claude_must_come_to_a_stop(serve, reason):
    with pytest.raises(CallFailed, match="no normal stop"):
        ask("anthropic/m", serve(lambda call: {**TWO, "stop_reason": reason}))


def test_the_effort_reaches_the_template_unless_that_is_refused(serve):
    server = serve(lambda call: "2")
    ask("openai/m", server, reasoning_effort="low", extra_body={"chat_template_kwargs": {"mine": 1}})
    assert server.calls[0].body["chat_template_kwargs"] == {"reasoning_effort": "low", "mine": 1}
    words = 'Unknown name "chat_template_kwargs": Cannot find field.'
    strict = serve(lambda call: refuse(400, words) if "chat_template_kwargs" in call.body else "2")
    assert ask("openai/m", strict, reasoning_effort="low").text == "2"
    assert strict.calls[-1].body["reasoning_effort"] == "low"


@pytest.mark.parametrize(
    ("read", "context", "problem"), [(1050, 4096, None), (512, None, "read only 512"), (1024, 1024, "outgrew")]
)
def test_a_prompt_that_ollama_cut_is_an_error(serve, read, context, problem):
    def ollama(call):
        if call.path == "/api/ps":
            return {"models": [{"name": "m:latest", "context_length": context}]}
        usage = {"prompt_tokens": read, "completion_tokens": 5}
        return {**completion("2"), "system_fingerprint": "fp_ollama", "usage": usage}

    (got,) = ask_each("openai/m", serve(ollama), [Request([{"role": "user", "content": "word " * 1000}])])
    assert (problem in str(got) and isinstance(got, CallFailed)) if problem else got.text == "2"


@pytest.mark.parametrize(("name", "reply"), [("OPENAI", "2"), ("ANTHROPIC", TWO)])
def test_a_key_goes_to_the_server_named_beside_it(serve, monkeypatch, name, reply):
    beside, named = serve(lambda call: reply), serve(lambda call: reply)
    monkeypatch.setenv(f"{name}_API_KEY", "the-key")
    monkeypatch.setenv(f"{name}_BASE_URL", beside.url)
    ask(f"{name.lower()}/m")
    ask(f"{name.lower()}/m", named)
    assert (len(beside.calls), len(named.calls), "the-key" in str(beside.calls[0].headers)) == (1, 1, True)
    monkeypatch.setenv(f"{name}_BASE_URL", "localhost")
    with pytest.raises(MathgateError, match=f"{name}_BASE_URL"):
        ask(f"{name.lower()}/m")


@pytest.fixture
def through(monkeypatch):
    """Asks a loopback address that is not spared the proxy, with only one proxy variable set."""
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)

    def run(variable, value):
        monkeypatch.setenv(variable, value)
        http._proxy.cache_clear()
        return ask("openai/m", settings={"base_url": ["http://127.0.0.9:9/v1"]}).text

    yield run
    http._proxy.cache_clear()


@pytest.mark.parametrize(("variable", "scheme"), [("ALL_PROXY", "http://"), ("HTTP_PROXY", "")])
def test_http_proxies(serve, through, variable, scheme):
    proxy = serve(lambda call: call.headers["Host"])
    assert through(variable, proxy.root.replace("http://", scheme)) == "127.0.0.9:9"


def test_a_socks_proxy(through):
    class Socks(socketserver.BaseRequestHandler):
        def handle(self):
            body = b'{"choices": [{"text": "by socks", "finish_reason": "stop"}]}'
            head = b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: %d\r\n\r\n" % len(body)
            for answer in (b"\5\0", b"\5\0\0\1" + bytes(6), head + body):
                self.request.recv(65536)
                self.request.sendall(answer)
            while self.request.recv(65536):
                pass

    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        assert through("ALL_PROXY", f"socks5h://127.0.0.1:{proxy.server_address[1]}") == "by socks"


def test_a_silent_connection_is_probed():
    with http._probing_socket((socket.AF_INET, socket.SOCK_STREAM, 0)) as opened:
        assert opened.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert opened.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL) == 30

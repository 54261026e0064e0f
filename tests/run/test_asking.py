"""Text completions, shots, further fields, and each model's own settings."""

import json
import shlex

import pytest

from mathgate.errors import MathgateError
from mathgate.specs.settings import command_line_settings
from support.servers import doubles

ITEM = "items: [{question: 'What is 1 + 1?', answer: 2}]"
MODEL = {"model": ["openai/m"]}


def first_request(loaded):
    return loaded.suite.kind.request(loaded.cases[0])


def test_a_completion_is_asked_as_plain_text_and_can_be_repeated(project, serve):
    usage = {"completion_tokens_details": {"reasoning_tokens": 3}, "prompt_tokens_details": {"cached_tokens": 7}}
    server = serve(lambda call: {"choices": [{"text": " 0\n#### 0", "finish_reason": "stop"}], "usage": usage})
    project.rows(
        "specs/train.jsonl", [{"question": f"What is {n} + {n}?", "answer": f"It is\n#### {2 * n}"} for n in (0, 8, 9)]
    )
    project.sums(1, "examples: train.jsonl")
    extra = '{"top_k": 20, "seed": null}'
    done = project.pytest("specs", *server.options, "--mg-api=completions", "--mg-shots=1", "--mg-extra-body", extra)
    assert done.code == 0 and (done.records[0]["reasoning_tokens"], done.records[0]["cached_tokens"]) == (3, 7)
    assert server.calls[0].path == "/v1/completions"
    assert server.calls[0].body == {
        "model": "m",
        "prompt": "Question: What is 8 + 8?\nAnswer: It is\n#### 16\n\nQuestion: What is 0 + 0?\nAnswer:",
        "temperature": 0,
        "stop": ["\nQuestion:"],
        "max_tokens": 1024,
        "top_k": 20,
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    again = project.mathgate(*shlex.split(done.report["provenance"]["command"])[1:])
    assert again.code == 0 and server.calls[1].body == server.calls[0].body


@pytest.mark.parametrize("workers", [0, 1])
def test_each_model_has_its_own_settings_and_gates(project, serve, workers):
    good, poor = serve(), serve(lambda call: doubles(call) if "1 + 1" in call.prompt else "\\boxed{-1}")
    settings = f"""
        max_tokens: 50
        seed: 1
        models:
          - model: openai/good
            base_url: {good.url}
            seed: 0
            extra_body: {{top_k: 20, name: '7', chat_template_kwargs: {{enable_thinking: false}}, ids: [1, 2.5]}}
            gates: [accuracy >= 0.9]
          - {{model: openai/poor, base_url: '{poor.url}', max_tokens: 9, top_p: 0.1, gates: [accuracy >= 0.5]}}
    """
    project.sums(2, settings)
    project.env["OPENAI_API_KEY"] = "a key that no spec may have"
    done = project.pytest("specs", "--mg-top-p", 0.5, "-n", workers)
    gates = [(gate["system"], gate["gate"], gate["status"]) for gate in done.report["gates"]]
    assert gates == [("openai/good", "accuracy >= 0.9", "met"), ("openai/poor", "accuracy >= 0.5", "met")]
    sent = {"max_tokens": 50, "seed": 0, "top_p": 0.5, "top_k": 20, "name": "7", "ids": [1, 2.5]}
    assert good.calls[0].body.items() >= {**sent, "chat_template_kwargs": {"enable_thinking": False}}.items()
    assert poor.calls[0].body.items() >= {"max_tokens": 9, "top_p": 0.5}.items() and "top_k" not in poor.calls[0].body
    assert done.code == 0 and "Authorization" not in good.calls[0].headers


def test_the_command_line_chooses_among_a_specs_models(load):
    text = f"mathgate: 1\nmodel: openai/a\nmodels: [{{model: openai/b, max_tokens: 9, concurrency: 64}}]\n{ITEM}"
    assert load(text).suite.systems == ["openai/a", "openai/b"]
    assert [load(text).suite.spec_of(f"openai/{name}").concurrency for name in "ab"] == [8, 64]
    chosen = load(text, model=["openai/b"])
    assert (chosen.suite.systems, first_request(chosen).max_tokens) == (["openai/b"], 9)


def test_shots_are_earlier_turns_of_a_chat_and_prefer_a_worked_solution(load, project):
    project.write("train.csv", "Problem;Solution;Answer\nWhat is 2 + 2?;Add them: 4;4\nWhat is 3 + 3?;Add them: 6;6")
    messages = first_request(
        load(f"mathgate: 1\nexamples: train.csv\nprompt: '{{{{ question }}}}'\n{ITEM}", shots=1, **MODEL)
    ).messages
    assert [message["content"] for message in messages] == ["What is 2 + 2?", "Add them: 4", "What is 1 + 1?"]
    with pytest.raises(MathgateError, match="3 shots are wanted, and spec has 2 worked examples"):
        load(shots=3, **MODEL)


def test_a_specs_own_template_gives_the_text_and_its_stop(load):
    text = f'mathgate: 1\napi: completions\nprompt: "Problem: {{{{ question }}}} Solution:"\n{ITEM}'
    request = first_request(load(text, **MODEL))
    assert (request.text, request.stop) == ("Problem: What is 1 + 1? Solution:", ("\nProblem:",))


def test_a_jsonl_spec_sends_numbers_as_numbers(load):
    lines = [{"mathgate": 1, "extra_body": {"top_k": 20, "min_p": 0.1, "x": "true"}}, {"question": "1?", "answer": 1}]
    loaded = load("\n".join(map(json.dumps, lines)), name="s.spec.jsonl", **MODEL)
    assert first_request(loaded).extra_body == lines[0]["extra_body"]


@pytest.mark.parametrize("body", ["top_k=20", "[1]", '{"a": NaN}', '{"stream": true}', '{"messages": []}'])
def test_an_extra_body_that_cannot_be_sent_is_refused(body):
    with pytest.raises(MathgateError, match="extra_body: found"):
        command_line_settings({"extra_body": body})

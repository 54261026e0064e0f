"""The tasks under the real Inspect AI, with models on loopback; and the commands that read its logs."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from support.cleo import THREADS, built, cleo, rows, write_rows
from support.servers import completion, refuse
from support.tools import PASSING_MARKS, SmallServer, answering, calling, completed, results_in

pytestmark = pytest.mark.skipif(not find_spec("inspect_ai"), reason="needs the inspect extra")
MODEL = "openai-api/local/m"
EXPORT = "data/inspect/cleo_bench_full_question.jsonl"


@pytest.fixture(autouse=True)
def _exported(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOCAL_API_KEY", "x")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "inspect-state"))
    monkeypatch.delenv("OPENROUTER_API_KEY_JUDGE", raising=False)
    built(THREADS, "validate", "export-inspect")


@pytest.fixture
def model(serve):
    return lambda behaviour: serve(lambda call: completed(behaviour(call)))


def run(server, task="mathgate/cleo_bench_full_question", limit=None, epochs=None, **parameters):
    import inspect_ai

    (log,) = inspect_ai.eval(
        task, MODEL, server.url, task_args=parameters, display="none", limit=limit, epochs=epochs, log_dir="logs"
    )
    assert log.status == "success", log.error
    return log, {sample.id: sample.scores["cleo_bench_scorer"] for sample in log.samples}


def first_or_second(first, second):
    return lambda call: first if "x^2" in call.body["messages"][1]["content"] else second


@pytest.mark.parametrize(("scoring", "mean"), [({}, 0.5), ({"scoring": "cleo"}, 1)])
def test_both_figures_are_logged(model, scoring, mean):
    log, scores = run(
        model(first_or_second(answering("0.785398"), r'{"final_expression_latex": "\frac{\ln4}2"}')), **scoring
    )
    metrics = {name: metric.value for name, metric in log.results.scores[0].metrics.items()}
    assert (metrics["mean"], metrics["strict_accuracy"], metrics["cleo_accuracy"]) == (mean, 0.5, 1)
    assert "stderr" in metrics
    facts = scores["q4_a104"].metadata
    assert (facts["deterministic_status"], facts["final_score"], facts["judge_used"]) == ("pass", 1, False)


def test_the_model_never_grades_itself_and_ungraded_is_not_wrong(model):
    server = model(first_or_second(answering(r"\mystery"), "I give up."))
    log, scores = run(server, "inspect_tasks/cleo_bench_eval.py@cleo_bench_integral_only")
    assert scores["q1_a101_integral"].metadata["outcome"] == "unresolved"
    assert (scores["q4_a104_integral"].value, log.results.scores[0].scored_samples, len(server.calls)) == (0, 2, 2)
    Path("logs/broken.eval").write_text("not a log")
    good, broken = json.loads(cleo("summarize-eval").stdout)["logs"]
    assert (good["counts"]["ungraded"], good["counts"]["no_answer"], good["accuracy"]) == (
        1,
        1,
        {"low": 0, "high": 0.5},
    )
    assert (good["model"], good["results"]["total_samples"], set(broken)) == (MODEL, 2, {"name", "error"})


@pytest.mark.parametrize("epochs", [1, 2])
def test_an_unreadable_answer_stays_in_every_denominator(model, epochs):
    log, _ = run(model(first_or_second(answering(r"\mystery"), answering(r"\ln2"))), epochs=epochs)
    metrics = {name: metric.value for name, metric in log.results.scores[0].metrics.items()}
    assert [metrics[name] for name in ("mean", "strict_accuracy", "cleo_accuracy", "unreadable")] == [0.5, 0.5, 0.5, 1]


@pytest.mark.parametrize("files", [[], ["logs/notes.txt"], ["logs/broken.eval"]])
def test_a_summary_of_no_logs_is_an_error(files):
    for name in files:
        Path("logs").mkdir()
        Path(name).write_text("not a log")
    done = cleo("summarize-eval", code=2)
    assert "logs: " in done.stderr and not Path("reports/eval_summary.json").exists()


@pytest.mark.parametrize(
    ("replies", "value", "error"),
    [
        ([completion("{", "length"), json.dumps({"criteria": PASSING_MARKS})], 1, None),
        ([json.dumps({"pass": True, "total_score": 99, "criteria": {**PASSING_MARKS, "equivalence": 0}})], 0, None),
        ([json.dumps({"criteria": {**PASSING_MARKS, "equivalence": 50}})], None, "judge_invalid_equivalence"),
        (['{"pass": true}'], None, "judge_missing_criteria"),
        (["[1, 2]"], None, "judge_response_not_json"),
        ([None], None, "judge_generate_error"),
    ],
)
def test_the_judge(model, monkeypatch, replies, value, error):
    monkeypatch.setenv("OPENROUTER_API_KEY_JUDGE", "the-judges-own-key")
    judge = model(lambda call: replies[call.number] or refuse(400, "the-judges-own-key is wrong"))
    _, scores = run(
        model(lambda call: answering(r"\mystery")), limit=1, judge_model="openai-api/local/j", judge_base_url=judge.url
    )
    facts = scores["q1_a101"].metadata
    assert (facts["final_score"], facts["judge_used"]) == (value, True)
    assert (scores["q1_a101"].value, facts["unreadable"]) == (value or 0, value is None)
    assert (facts["judge_error"] or "").startswith(error or "")
    assert "own-key" not in json.dumps(facts)
    assert [call.body["max_tokens"] for call in judge.calls] == [8192, 16384][: len(replies)]
    assert judge.calls[0].headers["Authorization"] == "Bearer the-judges-own-key"


def test_an_old_export_with_a_wrong_reference_rewards_nobody(model):
    facts = {"integral_latex": r"\int_0^1x\,dx", "cleo_reference_latex": "7", "best_reference_numeric": "7.0"}
    samples = [{"id": "wrong", "metadata": facts}, {"id": "other", "metadata": {"status": "non_integral"}}]
    write_rows("old.jsonl", [{"input": "Go", "target": "", **sample} for sample in samples])
    _, scores = run(model(lambda call: answering("7")), dataset_file="old.jsonl")
    assert {name: score.metadata["outcome"] for name, score in scores.items()} == {"wrong": "error"}


@pytest.mark.parametrize(
    ("parameters", "said"),
    [
        ({"judge_api_key": "sk-or-secret"}, "OPENROUTER_API_KEY_JUDGE"),
        ({"judge_api_key_env": "sk-or-secret"}, "not a key"),
        ({"solver_sagemath_tool_choice": "always"}, "'auto', 'any' or 'none'"),
        ({"solver_use_sagemath_mcp": True, "solver_sagemath_mcp_command": " "}, "blank"),
        ({"scorring": "cleo"}, "Did you mean 'scoring'"),
        ({"dataset_file": "typo.jsonl"}, "no such file"),
    ],
)
def test_bad_parameters(model, parameters, said):
    with pytest.raises(Exception, match=said) as refusal:
        run(model(str), **parameters)
    assert "secret" not in str(refusal.value)
    assert not list(Path().rglob("*.eval"))


@pytest.mark.skipif(not find_spec("mcp"), reason="needs the mcp extra")
def test_tools_for_solver_and_judge(model, tmp_path):
    def solver(call):
        if "x^2" not in call.body["messages"][1]["content"]:
            return calling("die")
        turns = [calling("2 +* 3"), "", calling("get"), answering(r"\mystery")]
        return turns[sum(message["role"] == "assistant" for message in call.body["messages"])]

    small = SmallServer(tmp_path)
    judge = model(lambda call: json.dumps({"criteria": PASSING_MARKS}) if results_in(call) else calling("get"))
    tools = {"use_sagemath_mcp": True, "sagemath_mcp_command": small.command, "sagemath_mcp_args": ",".join(small.args)}
    parameters = {f"{role}_{name}": value for role in ("solver", "judge") for name, value in tools.items()}
    _, scores = run(model(solver), judge_model="openai-api/local/j", judge_base_url=judge.url, **parameters)
    facts = scores["q1_a101"].metadata
    assert (facts["solver_tool_calls"], facts["judge_tool_calls"], facts["final_pass"]) == (2, 1, True)
    assert scores["q4_a104"].metadata["outcome"] == "error"
    small.assert_all_ended()


def test_the_command_that_pick_prints_runs_and_counts_for_its_model(model):
    server = model(lambda call: answering(r"\ln2"))
    flags = ["--model", MODEL, "--base-url", server.url, "--count", 1, "--output", "my subset's rows.jsonl"]
    command = cleo("pick", *flags, "--seed", 1).stdout.splitlines()[-1]
    (first,) = rows("my subset's rows.jsonl")
    assert first in rows(EXPORT)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(command, shell=True, check=True, env={**os.environ, "PATH": path}, timeout=200)
    assert len(server.calls) == 1
    assert first["id"] not in cleo("pick", *flags).stdout
    cleo("pick", "--count", 2, code=2)
    cleo("pick", "--count", 2, "--model", "openai/another")


def test_both_figures_count_every_epoch(model):
    log, _ = run(model(lambda call: answering([r"\frac\pi4", "0.785398", "1", "1"][call.number])), limit=1, epochs=4)
    (result,) = log.results.scores
    assert [result.metrics[name].value for name in ("mean", "strict_accuracy", "cleo_accuracy")] == [0.25, 0.25, 0.5]

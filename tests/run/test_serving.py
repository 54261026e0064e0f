"""Servers that mathgate starts, or waits for."""

import shlex
import signal
import sys
from functools import partial
from pathlib import Path

import psutil
import pytest

from mathgate.errors import MathgateError
from support.servers import doubles, refuse, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only on Linux are a server's stray workers found")
SCRIPT = Path(__file__).parents[1] / "support" / "model_server.py"
SERVE = f"{shlex.quote(sys.executable)} -S {shlex.quote(str(SCRIPT))} {{port}} {{model}}"


def events(project, word):
    path = project.folder / "events.txt"
    lines = path.read_text().splitlines() if path.exists() else []
    return [line.partition(" ")[2] for line in lines if line.startswith(word)]


def survivors(project):
    return [pid for pid in events(project, "process") if psutil.pid_exists(int(pid))]


@pytest.mark.parametrize("workers", [0, 2])
def test_served_models_take_turns_over_several_suites(project, workers):
    project.sums(3, name="one")
    project.sums(2, name="two")
    models = "--model", "openai/a", "--serve", SERVE, "--model", "openai/b", "--serve", f"{SERVE} --off-by 1"
    done = project.mathgate("run", "specs", *models, "--measure", "-n", workers)
    assert done.code == 0 and done.report["verdict"]["title"] == "Measured"
    assert events(project, "started") == ["a beside 0", "b beside 0"]
    assert [result["counts"]["correct"] for result in done.report["results"]] == [3, 0, 2, 0]
    logs = sorted(done.path.parent.glob("*.log"))
    assert len(logs) == 2 and "loading the weights" in logs[0].read_text()
    assert survivors(project) == []


def test_a_death_is_told_with_the_log_and_the_run_resumes_on_another_port(project):
    project.sums(6)
    death = project.write("die-at-4", "")
    command = "run", "specs", "--model", "openai/a", "--serve", SERVE, "--concurrency", 1
    died = project.mathgate(*command)
    assert died.code == 10 and "ended with exit code 3" in died.output and "CUDA error: out of memory" in died.output
    assert "4 replies are stored" in died.output and survivors(project) == []
    death.unlink()
    resumed = project.mathgate(*command, "--resume")
    assert (resumed.code, resumed.counts) == (0, {"correct": 6})
    assert events(project, "asked") == [f"a {n}" for n in (0, 1, 2, 3, 4, 4, 5)]


@pytest.mark.parametrize(
    ("command", "message"),
    [("no-such-program {port}", "no-such-program: not found"), ("sleep 60 # {port}", "within 0.5 s (--mg-wait)")],
)
def test_a_server_that_never_answers_measures_nothing(project, command, message):
    project.sums(2)
    done = project.mathgate("run", "specs", "--model", "openai/a", "--serve", command, "--wait", 0.5)
    assert done.code == 10 and message in done.output


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_server_and_its_workers_end_with_the_run(project, ending):
    project.sums(2)
    project.write("hang", "")
    # A shell starts a background job with Ctrl-C ignored, which its children inherit.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with project.start("mathgate", "run", "specs", "--model", "openai/a", "--serve", SERVE, preexec_fn=heed) as process:
        wait_until(lambda: events(project, "asked"))
        process.send_signal(ending)
        process.communicate(timeout=30)
    wait_until(lambda: not survivors(project), seconds=0 if ending == signal.SIGINT else 20)


def test_wait_outlasts_a_server_that_is_loading(project, serve):
    def behaviour(call):
        if call.path == "/v1/models":
            return {"data": []} if call.number >= 3 else refuse(503)
        return doubles(call)

    project.sums(2)
    server = serve(behaviour)
    done = project.pytest("specs", *server.options, "--mg-wait", 30, "--mg-retries", 0)
    assert done.code == 0 and [call.path for call in server.calls] == ["/v1/models"] * 4 + ["/v1/chat/completions"] * 2


def test_a_server_that_already_holds_a_fixed_port_is_not_scored(project, serve):
    project.sums(2)
    server = serve(lambda call: {"data": []})
    done = project.pytest("specs", *server.options, "--mg-serve", "sleep 60")
    assert done.code == 10 and "Another server already answers" in done.output and len(server.calls) == 1


ITEM = "items: [{question: 'What is 1 + 1?', answer: 2}]"


@pytest.mark.parametrize(
    ("settings", "options", "message"),
    [
        ("model: openai/a\nserve: 's {port}'", {}, "add --mg-trust-spec"),
        ("models: [{model: openai/a, serve: 's {port}'}]", {}, "add --mg-trust-spec"),
        ("models: [{model: openai/a, serve: 's {port}'}]", {"serve": ["openai/b=s {port}"]}, "add --mg-trust-spec"),
        ("", {"model": ["openai/a"], "serve": ["s --port 80"]}, r"has no \{port\}"),
        ("", {"model": ["openai/a"], "serve": ["s {port}", "t {port}"]}, "2 commands to serve 1"),
        ("", {"model": ["openai/a"], "serve": ["openai/b=s {port}"]}, "names 'openai/b', which is no --mg-model"),
        ("", {"model": ["anthropic/a"], "serve": ["s {port}"]}, "no model to serve"),
    ],
)
def test_a_command_that_cannot_or_may_not_run_is_refused(load, settings, options, message):
    with pytest.raises(MathgateError, match=message):
        load(f"mathgate: 1\n{settings}\n{ITEM}", **options)


def test_a_command_starts_at_its_spec_and_quotes_the_models_name(load):
    text = f"mathgate: 1\nmodel: openai/a;b\nserve: 'GPU=0 s {{model}} {{port}}'\n{ITEM}"
    suite = load(text, name="my specs/s.yaml", trust_spec=True).suite
    assert suite.target("openai/a;b").serve == "cd 'my specs' && GPU=0 s 'a;b' {port}"
    assert load(name="my specs/s.yaml", base_url=["http://127.0.0.1:1/v1"]).suite.target("openai/a;b").serve is None

import asyncio
import itertools
import re
import resource
import signal
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from aiohttp import web

from mathgate.files import unwritable
from support.servers import doubles, number_in, refuse

KEY = "sk-test-0123456789abcdef"


async def stall(call):
    await asyncio.sleep(30)


FAULTS = {
    "429": lambda call: refuse(429),
    "503": lambda call: refuse(503),
    "reset": lambda call: call.drop(),
    "cut body": lambda call: call.stream([b'{"choices": [{"mess'], "application/json", then="drop"),
    "stall": stall,
    "broken JSON": lambda call: web.Response(text='{"choices": [{'),
    "no choices": lambda call: {"choices": []},
    "error in a 200": lambda call: {"error": {"code": 502, "message": "upstream"}},
}


def test_a_storm_of_passing_faults_loses_nothing(project, serve):
    tries, faults = Counter(), list(FAULTS.values())

    def stormy(call):
        tries[n := number_in(call)] += 1
        return faults[n % len(faults)](call) if tries[n] < 3 else doubles(call)

    project.sums(16)
    done = project.pytest("specs", *serve(stormy).options, "--mg-timeout", 1, "--mg-concurrency", 16)
    assert (done.code, done.counts, set(tries.values())) == (0, {"correct": 16}, {3})


def test_lasting_faults_are_errors_and_never_wrong(project, serve):
    faults = [*FAULTS.values(), lambda call: call.stream(itertools.repeat(b" " * 2**16, 2000), "application/json")]
    server = serve(lambda call: faults[number_in(call)](call) if number_in(call) < len(faults) else doubles(call))
    project.sums(12, "gates: ['accuracy >= 0.9']")
    done = project.pytest("specs", *server.options, "--mg-timeout", 2, "--mg-retries", 0)
    assert (done.code, done.counts, done.gates) == (10, {"correct": 3, "error": 9}, ["undecided"])
    assert all("--mg-" in record["reason"] for record in done.records[:9])


def test_retry_after_holds_back_every_request(project, serve):
    server = serve(lambda call: refuse(429, **{"Retry-After": "2"}) if call.number == 0 else doubles(call), delay=0.05)
    project.sums(8)
    assert project.pytest("specs", *server.options, "--mg-concurrency", 2).counts == {"correct": 8}
    assert all(call.time - server.calls[0].time >= 2 for call in server.calls[3:])


@pytest.mark.parametrize("workers", ["0", "2"])
def test_a_bad_key_stops_the_run_and_is_never_shown(project, serve, workers):
    server = serve(lambda call: refuse(401, f"Incorrect key {call.headers['Authorization']}"))
    project.env["OPENAI_API_KEY"] = KEY
    project.sums(200, "gates: ['accuracy >= 0.9']")
    done = project.pytest("-n", workers, "specs", *server.options, "--junitxml", "junit.xml")
    assert (done.code, done.output.count("refused the key")) == (10, 1)
    assert len(server.calls) <= 16
    assert KEY not in done.output + (project.folder / "junit.xml").read_text()


def test_an_echoed_key_reaches_no_file(project, serve):
    def echo(call):
        return refuse(400, KEY) if number_in(call) else f"{call.headers['Authorization']} \\boxed{{0}}"

    project.env["OPENAI_API_KEY"] = KEY
    project.sums(2)
    done = project.pytest("specs", *serve(echo).options, "--mg-csv", "--showlocals")
    files = [path for path in project.folder.rglob("*") if path.is_file()]
    assert done.counts == {"correct": 1, "error": 1} and any(path.suffix == ".sqlite" for path in files)
    assert KEY not in done.output and not any(KEY.encode() in path.read_bytes() for path in files)


def test_a_dead_server_stops_the_run(project, serve):
    server = serve()
    server.close()
    project.sums(200)
    done = project.pytest("specs", *server.options)
    assert (done.code, done.output.count("cannot be reached")) == (10, 1)


def test_a_server_that_always_fails_stops_the_run(project, serve):
    server = serve(lambda call: refuse(500))
    project.sums(200)
    done = project.pytest("specs", *server.options, "--mg-retries", 1)
    assert done.code == 10 and "cases in a row" in done.output and len(server.calls) < 60


def test_a_missing_key_is_refused_before_the_run(project):
    project.sums(1)
    done = project.pytest("specs", "--mg-model", "anthropic/m")
    assert done.code == 4 and "ANTHROPIC_API_KEY is not set" in done.output


def test_replicas_share_the_work_and_survive_the_loss_of_one(project, serve):
    first, second = serve(delay=0.05), serve(delay=0.05)
    project.sums(120)
    with project.start("pytest", "specs", *first.options, "--mg-base-url", second.url, "--mg-retries", 0) as process:
        second.wait_for(15)
        second.close()
        output = process.communicate(timeout=60)[0]
    assert process.returncode == 0 and "120 correct" in output
    assert 15 <= len(second.calls) < 60


def test_a_replica_that_no_longer_has_the_model_is_passed_over(project, serve):
    well, emptied = serve(), serve(lambda call: doubles(call) if call.number < 3 else refuse(404))
    project.sums(20)
    done = project.pytest("specs", *well.options, "--mg-base-url", emptied.url, "--mg-concurrency", 1)
    assert done.counts == {"correct": 20} and len(emptied.calls) > 3


def test_each_model_can_have_its_own_server(project, serve):
    one, other = serve(), serve()
    project.sums(3)
    project.pytest("specs", *one.options, "--mg-model", "openai/n", "--mg-base-url", f"openai/n={other.url}")
    assert ({call.body["model"] for call in one.calls}, {call.body["model"] for call in other.calls}) == ({"m"}, {"n"})


def test_an_unwritable_report_folder_is_refused_before_any_request(project, serve):
    server = serve()
    project.sums(3)
    project.write("reports", "a file, where the folder should be")
    done = project.pytest("specs", *server.options)
    assert (done.code, server.calls) == (4, [])
    assert "cannot be written" in done.output


def test_a_full_disk_stops_the_run_and_keeps_its_replies(project, serve):
    def with_little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    server = serve(lambda call: "Working. " * 1000 + doubles(call))
    project.sums(80)
    project.env["PYTHONDONTWRITEBYTECODE"] = "1"
    done = project.pytest("specs", *server.options, "--mg-concurrency", 2, preexec_fn=with_little_room)
    assert done.code == 10 and "Free some disk space" in done.output and "wrong" not in done.output
    done = project.pytest("specs", *server.options, "--mg-resume")
    assert (done.code, done.counts) == (0, {"correct": 80})
    assert len(server.calls) <= 80 + 4


def test_two_runs_can_share_a_folder(project, serve):
    server = serve(delay=0.05)
    project.sums(40)
    runs = [project.start("pytest", "specs", *server.options, "--mg-resume") for _ in range(2)]
    assert all("40 correct" in run.communicate(timeout=60)[0] for run in runs)
    assert [len(path.read_text().splitlines()) for path in project.folder.glob("reports/sums/*.jsonl")] == [40, 40]


@pytest.mark.parametrize("dist", ["load", "loadfile"])
@pytest.mark.parametrize(("crashes", "code", "counts"), [(1, 0, {"correct": 12}), (9, 10, {"correct": 11, "error": 1})])
def test_a_crashed_worker_costs_no_request_and_no_wrong_answer(project, serve, crashes, code, counts, dist):
    project.write(
        "conftest.py",
        f"""
        import os, pathlib

        def pytest_runtest_call(item):
            count = len(list(pathlib.Path().glob("crash*")))
            if item.name == "q5" and count < {crashes}:
                pathlib.Path(f"crash{{count}}").touch()
                os._exit(1)
        """,
    )
    server = serve()
    project.sums(12)
    done = project.pytest("-n", "2", "--dist", dist, "specs", *server.options, "--junitxml", "junit.xml")
    assert (done.code, done.counts, len(server.calls)) == (code, counts, 12)
    names = [case.get("name") for case in ElementTree.parse(project.folder / "junit.xml").iter("testcase")]
    assert sorted(names, key=str) == sorted(f"q{n}" for n in range(12))


@pytest.mark.parametrize(("trust", "sent"), [([], None), (["--mg-trust-spec"], f"Bearer {KEY}")])
def test_a_key_goes_to_a_specs_address_only_on_the_users_word(project, serve, trust, sent):
    server = serve()
    project.env["OPENAI_API_KEY"] = KEY
    project.sums(1, f"model: openai/m\nbase_url: {server.url}")
    assert project.pytest("-n", "2", "specs", *trust).code == 0
    assert server.calls[0].headers.get("Authorization") == sent


def test_a_redirect_is_not_followed(project, serve):
    elsewhere = serve()
    server = serve(lambda call: web.Response(status=307, headers={"Location": f"{elsewhere.url}/chat/completions"}))
    project.sums(1)
    assert (project.pytest("specs", *server.options).code, elsewhere.calls) == (10, [])


def test_no_reply_or_error_body_is_a_command_in_the_ci_log(project, serve):
    text = "\n::error::a ##[error]b ##vso[task.complete]c"
    project.sums(2)
    server = serve(lambda call: refuse(400, text) if number_in(call) else f"{text} \\boxed{{9}}")
    output = project.pytest("specs", *server.options).output
    assert output.count("task.complete") >= 2 and not re.search(r"(?m)##\w*\[|^\s*::", output)


def test_a_refused_write_is_not_blamed_on_the_disk():
    advice = str(unwritable(Path("reports"), PermissionError(13, "Permission denied")))
    assert "Get permission" in advice and "disk space" not in advice

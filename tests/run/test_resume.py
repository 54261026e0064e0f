import os
import signal
import sqlite3
from functools import partial

import psutil
import pytest

from support.servers import doubles, number_in, refuse, wait_until

CAP = ("--mg-concurrency", 4)


def interrupted(project, server, how=signal.SIGKILL, *more):
    """Ends a run of 60 cases part-way, and returns what it printed."""
    project.sums(60)
    # A job in the background inherits a deaf ear for Ctrl-C.
    as_in_a_terminal = {"start_new_session": True, "preexec_fn": partial(signal.signal, signal.SIGINT, signal.SIG_DFL)}
    with project.start("pytest", "specs", *server.options, *CAP, *more, **as_in_a_terminal) as process:
        server.wait_for(30)
        family = psutil.Process(process.pid).children(recursive=True)
        # A terminal sends Ctrl-C to the whole group. Anything else reaches the controller alone.
        (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
        output = process.communicate(timeout=60)[0]
    wait_until(lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in family))
    assert process.returncode not in (0, 1)
    assert len(server.calls) < 60
    return output


@pytest.mark.parametrize("workers", ["0", "2"])
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_resume_repeats_only_what_was_in_flight(project, serve, how, workers):
    server = serve(delay=0.15)
    output = interrupted(project, server, how, "-n", workers)
    assert how == signal.SIGKILL or "--mg-resume" in output
    server.delay = 0
    done = project.pytest("specs", *server.options, "--mg-resume")
    assert (done.code, done.counts) == (0, {"correct": 60})
    assert len(server.calls) <= 60 + 4


@pytest.mark.parametrize("change", ["model", "url", "prompt", "setting", "nothing but no --mg-resume"])
def test_no_reply_is_reused_across_a_change(project, serve, change):
    server = serve(delay=0.1)
    interrupted(project, server)
    server.delay, server.calls = 0, []
    server = serve() if change == "url" else server
    if change == "prompt":
        project.sums(60, "prompt: '{{ question }} Be quick.'")
    options = [option.replace("/m", "/other") if change == "model" else option for option in server.options]
    options += {"setting": ["--mg-resume", "--mg-temperature", "0.3"], "nothing but no --mg-resume": []}.get(
        change, ["--mg-resume"]
    )
    assert (project.pytest("specs", *options).code, len(server.calls)) == (0, 60)


def test_resume_after_errors_asks_only_for_those(project, serve):
    server = serve(lambda call: refuse(500) if number_in(call) == 2 else doubles(call))
    project.sums(5)
    assert project.pytest("specs", *server.options, "--mg-retries", 0).code == 10
    server.behaviour, server.calls = doubles, []
    assert (project.pytest("specs", *server.options, "--mg-resume").code, len(server.calls)) == (0, 1)
    done = project.pytest("specs", *server.options, "--mg-resume")
    assert len(server.calls) == 6 and "no unfinished run" in done.output


def test_resuming_a_part_keeps_the_replies_of_the_rest(project, serve):
    server = serve(delay=0.1)
    interrupted(project, server)
    server.delay = 0
    for selection in (["-k", "q59"], []):
        assert project.pytest("specs", *server.options, "--mg-resume", *selection).code == 0
    assert len(server.calls) <= 60 + 4 and not list(project.folder.rglob("*.sqlite"))


def test_a_run_that_is_still_going_is_not_resumed(project, serve):
    server = serve(delay=60)
    project.sums(2)
    with project.start("pytest", "specs", *server.options) as first:
        server.wait_for(2)
        server.delay = 0
        second = project.pytest("specs", *server.options, "--mg-resume")
        first.kill()
    assert (second.code, len(server.calls)) == (0, 4) and "still going" in second.output


@pytest.mark.parametrize("damage", ["overwritten", "cut short", "one digit"])
def test_a_damaged_store_never_changes_a_verdict(project, serve, damage):
    server = serve(lambda call: "Working. " * 100 + doubles(call), delay=0.1)
    interrupted(project, server)
    (store,) = project.folder.glob("reports/sums/.replies/*.sqlite")
    database = sqlite3.connect(store)
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    database.close()
    raw = store.read_bytes()
    assert b"boxed{14}" in raw
    damaged = {
        "overwritten": b"junk" * 2000,
        "cut short": raw[:-8192],
        "one digit": raw.replace(b"boxed{14}", b"boxed{15}"),
    }
    store.write_bytes(damaged[damage])
    server.delay, server.calls = 0, []
    done = project.pytest("specs", *server.options, "--mg-resume")
    assert (done.code, done.counts) == (0, {"correct": 60})
    assert ("store was damaged" in done.output) == (damage != "one digit")
    assert (len(server.calls) < 60) == (damage != "overwritten")


def test_max_cost_stops_a_run_that_can_be_resumed(project, serve):
    server = serve(delay=0.02)
    project.sums(40, "price: {openai/m: '50000, 100000'}")  # 1 a reply
    done = project.pytest("specs", *server.options, *CAP, "--mg-max-cost", 10)
    assert done.code == 10 and "--mg-max-cost is 10" in done.output
    assert 10 <= len(server.calls) < 10 + 4
    done = project.pytest("specs", *server.options, "--mg-resume")
    assert (done.code, len(server.calls), done.metric("cost")) == (0, 40, pytest.approx(40))
    assert "cost 40" in done.output


def test_max_cost_needs_a_price(project, serve):
    project.sums(1)
    done = project.pytest("specs", *serve().options, "--mg-max-cost", 1)
    assert done.code == 4 and "needs the price of openai/m" in done.output

import asyncio
import random
import re
import signal

import pytest

from mathgate.reports.betting import Bettor, interval_after_stopping
from support.runs import number_of, run, statuses
from support.servers import number_in

EARLY = ["--mg-decide-early", "--mg-concurrency", 4]


def early(project, gates, outcome_of, size=400, **options):
    return run(project.sums(size), outcome_of, gate=gates, decide_early=True, **options)


def test_a_false_claim_wins_no_more_often_than_the_odds_say():
    chance, scores, wins = random.Random(0), [0.2] * 80 + [-0.8] * 20, 0
    for _ in range(500):
        bettor = Bettor(100, -0.8, odds=10)
        for score in chance.sample(scores, 100):
            bettor.see(score)
        wins += bettor.has_won
    assert 10 < wins <= 50


def test_the_interval_holds_although_the_run_stops_when_it_looks_best():
    chance, scores, covered = random.Random(0), [1] * 210 + [0] * 90, 0
    for _ in range(100):
        order = chance.sample(scores, 300)
        stop = max(range(10, 60), key=lambda count: sum(order[:count]) / count)
        low, high = interval_after_stopping([(score, 1) for score in order[:stop]], [1] * 300)
        covered += low <= 0.7 <= high
    assert covered >= 95


@pytest.mark.parametrize(
    ("gates", "expected"),
    [
        (["accuracy >= 0.5"], ["met"]),
        (["accuracy >= 0.95"], ["missed"]),
        (["accuracy < 0.5", "error_rate <= 10%"], ["missed", "met"]),
        (["accuracy[odd] >= 0.9", "accuracy[each tag] >= 0.9"], ["met", "missed"]),
        (["drop <= 0.5", "drop[even] <= 0.2"], ["met", "missed"]),
    ],
)
@pytest.mark.parametrize("repeats", [1, 3])
def test_gates_are_settled_as_on_the_whole(project, gates, expected, repeats):
    before = run(project.sums(400), lambda case: True, save=project.folder, repeats=repeats)
    report = early(project, gates, lambda case: number_of(case) % 4 > 0, repeats=repeats, baseline=[str(before.path)])
    (result,) = report.results
    assert statuses(report) == expected and len(result.rows) < 300 * repeats and len(result.rows) % repeats == 0
    assert result.metrics["accuracy"].low < 0.75 < result.metrics["accuracy"].high


def test_ungraded_cases_count_both_ways(project):
    report = early(project, ["accuracy >= 0.7"], lambda case: number_of(case) % 2 == 0 or "unresolved")
    assert (statuses(report), len(report.ledger), report.verdict.exit_code) == (["undecided"], 400, 10)


def test_each_model_stops_by_itself(project):
    models = ["openai/good", "openai/bad"]
    report = early(project, ["accuracy >= 0.9"], lambda case: case.system == models[0], model=models)
    good, bad = (len(result.rows) for result in report.results)
    assert statuses(report) == ["met", "missed"] and bad < good < 100


def test_a_limit_is_the_whole_for_a_gate_given_beside_it(project):
    report = early(project, ["accuracy >= 0.5"], lambda case: number_of(case) < 100, limit=100)
    assert re.match(r"met after \d+ of 100 items, risk 1%", report.decisions[0].detail)


def test_a_gate_that_needs_every_case_says_so_at_the_start(project, serve):
    project.sums(60, "gates: ['accuracy >= 0.1', 'latency_max <= 100']")
    server = serve()
    done = project.pytest("specs", *server.options, *EARLY)
    assert (done.code, len(server.calls)) == (0, 60)
    assert done.output.index("latency_max <= 100 cannot be settled early") < done.output.index("1/60 cases")


def answering(slow):
    async def behaviour(call):
        is_right = number_in(call) % 10 > 0
        await asyncio.sleep(0.1 if is_right == slow else 0)
        return f"\\boxed{{{2 * number_in(call) + (not is_right)}}}"

    return behaviour


def test_the_same_cases_are_asked_whichever_replies_are_slow(project, serve):
    project.sums(200, "gates: ['accuracy >= 0.6']")
    seen = set()
    for slow, more in ((True, []), (False, ["-n", 2]), (None, ["-x"])):
        server = serve(answering(slow))
        done = project.pytest("specs", *server.options, *EARLY, *more)
        assert done.code == 0 and done.report["results"][0]["stopped_early"] and "--mg-resume" not in done.output
        assert len(server.calls) == sum(done.counts.values()) < 80
        seen.add((*done.outcomes, re.search(r"met after \d+ of 200 items, risk 1%", done.output)[0]))
    assert len(seen) == 1
    assert project.mathgate("regrade", done.path).report["gates"] == done.report["gates"]


def test_an_interrupted_run_resumes_to_the_same_verdict(project, serve):
    project.sums(200, "gates: ['accuracy >= 0.7']")

    async def hangs(call):
        await asyncio.sleep(60 if call.number >= 12 else 0)
        return await answering(None)(call)

    server = serve(hangs)
    with project.start("pytest", "specs", *server.options, *EARLY) as process:
        server.wait_for(16)
        process.send_signal(signal.SIGTERM)
        process.communicate(timeout=60)
    server.behaviour, server.calls = answering(None), []
    resumed = project.pytest("specs", *server.options, *EARLY, "--mg-resume")
    assert len(server.calls) == len(resumed.records) - 12
    fresh = project.pytest("specs", *server.options, *EARLY)
    assert (resumed.code, resumed.outcomes, resumed.report["gates"]) == (0, fresh.outcomes, fresh.report["gates"])


@pytest.mark.parametrize(("fault", "more"), [("raise RuntimeError", []), ("os._exit(1)", ["-n", 2])])
def test_a_case_that_loses_its_place_does_not_hold_up_the_run(project, fault, more):
    project.sums(60, "gates: ['accuracy >= 0.8']")
    project.write(
        "conftest.py",
        f"""
        import contextlib, os
        def pytest_runtest_setup(item):
            with contextlib.suppress(FileExistsError):
                os.mkdir("once")  # atomic, since xdist itself fails if both workers die together
                {fault}
        """,
    )
    done = project.pytest("specs", *project.replay(60), *EARLY, *more)
    assert len(done.records) >= 59 and "does not stop early" in done.output

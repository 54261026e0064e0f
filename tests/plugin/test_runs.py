import xml.etree.ElementTree as xml

import pytest

from support.servers import completion, doubles, number_in, refuse

WORKERS = pytest.mark.parametrize("workers", ["0", "2"])


def junit(project):
    cases = xml.parse(project.folder / "junit.xml").iter("testcase")
    return {case.get("name"): "".join(child.tag for child in case) for case in cases}


@WORKERS
def test_a_run_writes_its_reports_under_one_cap(project, serve, workers):
    server = serve(delay=0.05)
    project.sums(30, "gates: ['accuracy >= 0.9']")
    done = project.pytest("-n", workers, "specs", *server.options, "--mg-concurrency", 4, "--junitxml", "junit.xml")
    assert (done.code, done.counts, done.gates) == (0, {"correct": 30}, ["met"])
    assert (len(server.calls), server.most_in_flight) == (30, 4)
    assert [record["id"] for record in done.records] == [f"q{n}" for n in range(30)]
    assert done.path.parent == project.folder / "reports" / "sums"
    assert done.report["results"][0]["metrics"]["accuracy"] == {
        "value": 1,
        "low": pytest.approx(0.8865, abs=1e-4),
        "high": 1,
    }
    assert (done.metric("input_tokens"), done.metric("output_tokens")) == (300, 150)
    assert len(done.report["provenance"]["specs"][0]["spec_sha256"]) == 64
    assert "accuracy 100.0%" in done.output and "right so far" in done.output and done.path.name in done.output
    assert junit(project)["gate: accuracy >= 0.9"] == ""
    assert sorted(path.suffix for path in done.path.parent.iterdir()) == [".html", ".json", ".jsonl", ".md"]


@WORKERS
@pytest.mark.parametrize(("gate", "code", "status"), [("accuracy >= 80%", 0, "met"), ("accuracy > 0.8", 1, "missed")])
def test_gates_decide_the_exit_code(project, workers, gate, code, status):
    project.sums(10, f"gates: ['{gate}']")
    done = project.pytest("-n", workers, "specs", *project.replay(10, wrong={1, 2}), "--junitxml", "junit.xml")
    assert (done.code, done.gates) == (code, [status])
    assert "8 passed, 2 wrong" in done.output
    assert [name for name, tag in junit(project).items() if tag == "failure"] == [f"gate: {gate}"] * code


def test_without_gates_a_wrong_answer_fails_and_shows_both_values(project):
    project.sums(4)
    done = project.pytest("specs", *project.replay(4, wrong={3}))
    assert done.code == 1
    assert "expected: 6" in done.output and "answer:   7" in done.output and "Traceback" not in done.output


@pytest.mark.parametrize(
    ("gates", "code", "statuses"),
    [
        ([], 10, []),
        (["accuracy >= 0.5"], 10, ["met"]),
        (["accuracy >= 0.5", "error_rate <= 0.1"], 0, ["met", "met"]),
        (["accuracy >= 0.95", "error_rate <= 0.1"], 10, ["undecided", "met"]),
        (["error_rate < 0.1"], 1, ["missed"]),
    ],
)
def test_an_error_is_never_a_wrong_answer(project, serve, gates, code, statuses):
    server = serve(lambda call: refuse(400, "too long") if number_in(call) == 3 else doubles(call))
    project.sums(10, f"gates: {gates}")
    done = project.pytest("specs", *server.options, "--junitxml", "junit.xml")
    assert (done.code, done.gates, done.counts) == (code, statuses, {"correct": 9, "error": 1})
    assert len(server.calls) == 10
    assert junit(project)["q3"] == ("skipped" if "error_rate" in str(gates) else "error")


def test_a_cut_off_reply_counts_only_if_it_had_gone_on_to_another_problem(project, serve):
    replies = ["So far we have 0", "\\boxed{2}. To check, we", "<think>\\boxed{4}", "The answer is \\boxed{6", None]
    replies += [
        "\\boxed{10}\n\nDoes 7 also meet the condition?",
        "#### 12\n\nQuestion: What is 9 + 8?\nAnswer: 1",
    ]
    server = serve(lambda call: completion(replies[number_in(call)], "length") if number_in(call) < 7 else "No idea.")
    project.sums(8)
    outcomes = project.pytest("specs", *server.options).outcomes
    assert list(outcomes.values()) == [*["truncated"] * 6, "correct", "no_answer"]


@pytest.mark.parametrize(
    ("selection", "asked"),
    [
        (["-k", "q1"], 1),
        (["-m", "odd", "--strict-markers", "-n", "2"], 5),
        (["--mg-limit", "3"], 3),
        (["--mg-shard", "2/5"], 2),
    ],
)
def test_a_selection_asks_only_its_cases_and_leaves_gates_undecided(project, serve, selection, asked):
    server = serve()
    project.sums(10, "gates: ['accuracy >= 0.9']")
    done = project.pytest("specs", *server.options, *selection)
    assert (done.code, done.gates, len(server.calls)) == (0, ["undecided"], asked)
    assert f"the selection covers {asked} of 10" in done.output


def test_a_specs_own_limit_is_no_selection(project):
    project.sums(10, "limit: 4\ngates: ['accuracy >= 0.9']")
    assert project.pytest("specs", *project.replay(4, wrong={0})).code == 1


def test_cases_skipped_by_a_mark_are_not_asked(project, serve):
    server = serve()
    project.sums(6)
    project.write(
        "conftest.py",
        """
        import pytest

        def pytest_collection_modifyitems(items):
            for item in items[1:]:
                item.add_marker(pytest.mark.skip)
        """,
    )
    assert (project.pytest("specs", *server.options).code, len(server.calls)) == (0, 1)


@WORKERS
def test_exitfirst_stops_asking(project, serve, workers):
    server = serve(lambda call: "\\boxed{-1}")
    project.sums(300)
    done = project.pytest("-x", "-n", workers, "specs", *server.options, "--mg-concurrency", 4)
    assert done.code == 1
    assert len(server.calls) < 20


def test_exitfirst_still_finishes_a_good_run_on_workers(project, serve):
    project.sums(60)
    done = project.pytest("-x", "-n", "2", "specs", *serve().options, "--mg-concurrency", 2)
    assert (done.code, done.counts) == (0, {"correct": 60})


def test_collecting_asks_nothing_and_names_are_stable(project, serve):
    server = serve()
    project.sums(2, "repeats: 2")
    done = project.pytest("--collect-only", "-q", "specs", *server.options, "--mg-model", "openai/n")
    assert done.output.splitlines()[:2] == ["specs/sums.yaml::q0[openai/m-0]", "specs/sums.yaml::q0[openai/n-0]"]
    assert (done.code, server.calls, (project.folder / "reports").exists()) == (0, [], False)


@WORKERS
def test_one_bad_spec_stops_every_request(project, serve, workers):
    server = serve()
    project.sums(3)
    project.write("specs/typo.yaml", "mathgate: 1\nitems:\n  - question: Why?\n    anwser: 2\n")
    done = project.pytest("-n", workers, "specs", *server.options)
    assert (done.code, server.calls) == (2, [])
    assert "specs/typo.yaml:4: found the unknown key 'anwser'. Did you mean 'answer'?" in done.output


@WORKERS
def test_a_run_that_grades_nothing_does_not_pass(project, workers):
    project.sums(3)
    done = project.pytest("-n", workers, "specs")
    assert done.code == 10
    assert "specs/sums.yaml is skipped: it names no model: add --mg-model" in done.output


def test_a_failing_test_of_the_users_fails_the_run(project):
    project.sums(2, "gates: ['accuracy >= 0.5']")
    project.write("test_mine.py", "def test_it():\n    assert 1 == 2\n")
    assert project.pytest(*project.replay(2)).code == 1


def test_the_command_line_beats_the_spec_which_beats_the_project(project, serve):
    server = serve(delay=0.05)
    project.write("pyproject.toml", "[tool.mathgate]\nmax-tokens = 1\ntemperature = 0.1\ntop_p = 0.1\n")
    project.sums(8, "model: openai/spec\nmax_tokens: 2\ntemperature: 0.2\nconcurrency: 6")
    project.sums(8, "max_tokens: 2\ntemperature: 0.2\nconcurrency: 2", name="more")
    done = project.pytest("specs", *server.options, "--mg-max-tokens", 3)
    sent = {tuple(call.body[key] for key in ("model", "max_tokens", "temperature", "top_p")) for call in server.calls}
    assert (sent, server.most_in_flight, done.path.parent.name) == ({("m", 3, 0.2, 0.1)}, 2, "mathgate")


@WORKERS
def test_a_grader_of_ones_own(project, workers):
    project.write(
        "conftest.py",
        """
        import mathgate

        @mathgate.grader("odd")
        def odd(gold, response, item):
            return {"q0": True, "q1": False, "q2": None}[item["id"]]
        """,
    )
    project.sums(4, "grader: odd")
    done = project.pytest("-n", workers, "specs", *project.replay(4))
    assert list(done.outcomes.values()) == ["correct", "wrong", "unresolved", "error"]
    again = project.mathgate("regrade", done.path, "--graders", "conftest.py")
    assert again.outcomes == done.outcomes


def test_a_dry_run_counts_and_prices_without_asking(project, serve):
    server = serve()
    project.sums(5, "repeats: 2\nmax_tokens: 100\nprice: {openai/m: '0, 1000'}")
    done = project.pytest("-n", "2", "specs", *server.options, "--mg-dry-run")
    assert (done.code, server.calls, done.paths) == (0, [], [])
    assert "10 requests" in done.output and "at most 1000 output tokens, cost at most about 1" in done.output


def test_model_text_cannot_drive_the_terminal(project, serve):
    project.sums(1)
    done = project.pytest("specs", *serve(lambda call: "\x1b[2J\n::error::x\ud800 \\boxed{9}").options, "-n", "2")
    assert done.counts == {"wrong": 1}
    assert "\x1b" not in done.output and "::error" not in done.output


def test_a_case_that_is_run_again_gets_the_same_reply(project, serve):
    server = serve()
    project.sums(20)
    project.write(
        "conftest.py",
        """
        from _pytest.runner import runtestprotocol

        def pytest_runtest_protocol(item, nextitem):
            runtestprotocol(item, nextitem=nextitem)
        """,
    )
    done = project.pytest("specs", *server.options)
    assert (done.code, done.counts, len(server.calls)) == (0, {"correct": 20}, 20)

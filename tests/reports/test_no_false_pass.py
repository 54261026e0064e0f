"""A model that gets everything wrong never reads "Passed", and a perfect one never exits 1."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.projects import Project
from support.runs import number_of, run, statuses

SCOPES = st.sampled_from(["", "", "[even]", "[each tag]", "[each item]"])
ENDS = st.sampled_from(["", "", ".low", ".high"])
GATES = st.one_of(
    st.builds(
        "accuracy{}{} {} {}".format, ENDS, SCOPES, st.sampled_from([">=", ">"]), st.sampled_from([0.05, 0.5, 0.95])
    ),
    st.builds("drop{}{} <= {}".format, ENDS, SCOPES, st.sampled_from([0, 0.02, 0.5])),
    st.builds("no_regression{}{}".format, st.sampled_from(["", "(0.01)"]), SCOPES),
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.data(), st.integers(1, 40), st.lists(GATES, min_size=1, max_size=2), st.sampled_from([1, 1, 3]))
def test_the_rule(data, size, gates, repeats):
    draw = data.draw
    with tempfile.TemporaryDirectory() as name:
        project, folder = Project(Path(name)), Path(name, "earlier")
        folder.mkdir()
        shared = draw(st.one_of(st.just(size), st.integers(1, size + 3)))
        earlier = [
            run(project.sums(shared), lambda case: True, save=folder, repeats=repeats).path
            for _ in range(draw(st.integers(0, 3)))
        ]
        options = {
            "repeats": repeats,
            "baseline": list(map(str, draw(st.sampled_from([earlier, [folder]])))),
            "decide_early": draw(st.booleans()),
            "limit": draw(st.none() | st.integers(1, size)),
            "model": ["openai/m", "openai/n"][: draw(st.integers(1, 2))],
        }
        in_spec = draw(st.booleans())
        spec = project.sums(size, f"gates: {gates}" if in_spec else "")
        options |= {} if in_spec else {"gate": gates}
        left_out = draw(st.just(set()) | st.sets(st.integers(1, size)))
        options["chosen"] = lambda case: number_of(case) not in left_out
        failure = draw(st.sampled_from(["wrong", "no_answer", "truncated"]))
        assert run(spec, lambda case: failure, **options).verdict.title != "Passed"
        assert run(spec, lambda case: True, **options).verdict.exit_code != 1


@pytest.mark.parametrize(
    ("gate", "left_out", "wrong", "expected"),
    [
        ("accuracy >= 0.9", {0}, range(20), "missed"),
        ("accuracy >= 0.9", range(10), {10, 11}, "undecided"),
        ("accuracy >= 0.9", range(10), {10, 11, 12}, "missed"),
        ("accuracy[even] >= 0.9", range(1, 20, 2), {0, 2}, "missed"),
        ("accuracy[even] >= 0.8", range(10), {10, 12}, "undecided"),
        ("accuracy[each item] >= 1", range(1, 20), {0}, "missed"),
        ("no_answer_rate >= 0.5", range(10), (), "undecided"),
        ("drop <= 0.1", range(10), {10, 11}, "undecided"),
        ("drop <= 0.1", range(10), {10, 11, 12}, "missed"),
        ("no_regression", range(10), range(20), "missed"),
        ("no_regression", range(1, 20), {0}, "undecided"),
    ],
)
def test_a_selection_misses_a_gate_that_the_rest_could_not_save(project, gate, left_out, wrong, expected):
    baseline = [str(run(project.sums(20), lambda case: True, save=project.folder).path)]
    spec = project.sums(20, f"gates: ['{gate}']")
    report = run(
        spec,
        lambda case: number_of(case) not in wrong,
        chosen=lambda case: number_of(case) not in left_out,
        baseline=baseline,
    )
    assert (statuses(report), report.verdict.exit_code) == ([expected], int(expected == "missed"))


@pytest.mark.parametrize(("is_right", "expected"), [(True, ["undecided", "met"]), (False, ["undecided", "missed"])])
def test_a_gate_given_beside_a_limit_is_decided_on_the_items_asked(project, is_right, expected):
    spec = project.sums(40, "gates: ['accuracy >= 0.5']")
    assert statuses(run(spec, lambda case: is_right, limit=10, gate=["accuracy >= 0.9"])) == expected


def test_a_selection_of_one_model_leaves_the_others_gates_undecided(project):
    options = {"model": ["openai/m", "openai/n"], "gate": ["accuracy >= 0.5"]}
    report = run(project.sums(3), lambda case: True, chosen=lambda case: case.system == "openai/m", **options)
    assert (statuses(report), report.verdict.title) == (["met", "undecided"], "Not decided")


def test_an_error_rate_alone_says_that_nothing_checks_accuracy(project):
    verdict = run(project.sums(3), lambda case: False, gate=["error_rate <= 1%"]).verdict
    assert verdict.exit_code == 0 and "nothing checks accuracy" in str(verdict)


def test_a_selection_under_xdist_is_decided_alike_when_graded_again(project):
    project.sums(20, "gates: ['accuracy[odd] >= 0.9']")
    done = project.pytest("specs", *project.replay(20, wrong=range(20)), "-k", "not q7", "-n", 1)
    again = project.mathgate("regrade", done.path)
    assert (done.code, again.code, done.gates) == (1, 1, ["missed"])


def test_a_skipped_suite_is_in_the_report(project):
    dataset = f"dataset: {{url: 'http://127.0.0.1:9/d.jsonl', sha256: {'a' * 64}}}"
    far = project.write("specs/far.yaml", f"mathgate: 1\ngates: ['accuracy >= 0.5']\n{dataset}\n")
    near, options = project.sums(1), project.replay(1)
    found, named, alone = (project.pytest(*paths, *options) for paths in (["specs"], [far, near, "-n", 1], [far]))
    assert [(done.code, done.gates) for done in (found, named, alone)] == [(0, []), *[(10, ["undecided"])] * 2]
    for done in (found, named, alone):
        assert done.report["skipped"][0]["suite"] == "far" and "--mg-download" in done.markdown
    assert "far did not run" in found.output


def test_a_file_that_nearly_is_a_spec_is_named(project):
    text = project.sums(1, "gates: ['accuracy >= 0.5']").read_text()
    project.write("specs/bare.yaml", text.removeprefix("mathgate: 1\n"))
    project.write("specs/pods.yaml", "items:\n  - kind: Pod\ngates:\n  - name: approval\nmathjax: 3\n")
    done, linted = project.pytest("specs", *project.replay(1)), project.mathgate("lint")
    for output in (done.output, done.markdown, linted.output):
        assert "bare.yaml looks like a spec" in output and "pods" not in output
    project.write("specs/bare.yaml", text.replace("mathgate", "mathgat"))
    refused = project.pytest("specs", *project.replay(1))
    assert (linted.code, refused.code) == (1, 2) and "found the key 'mathgat'. Did you mean" in refused.output


def test_the_rows_of_one_id_are_its_samples_in_any_order(project):
    project.sums(1, "gates: ['accuracy >= 0.9']")
    project.rows("r.jsonl", [{"id": "q0", "response": response} for response in ("0", "1")])
    done = project.pytest("specs", "--mg-model", "replay/r.jsonl")
    assert (done.code, done.counts) == (1, {"correct": 1, "wrong": 1})

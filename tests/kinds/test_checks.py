"""Items with a `check`, through the real commands."""

import pytest

SPEC = """
mathgate: 1
items:
  - id: growth
    question: Find the general solution of y' = 2y.
    check: {solves: "y' = 2y", general: true}
  - id: root
    question: Give a root of x^2 = 9.
    check: {solves: x^2 = 9}
"""


def test_an_item_needs_no_answer(project):
    project.write("specs/s.yaml", SPEC)
    replies = {"growth": r"\boxed{y = e^{2x}}", "root": r"\boxed{-3}"}
    project.rows("r.jsonl", [{"id": name, "response": reply} for name, reply in replies.items()])
    done = project.mathgate("run", "specs", "--model", "replay/r.jsonl")
    assert (done.code, done.outcomes) == (1, {"growth": "wrong", "root": "correct"})
    assert "0 independent constant(s), and 1 are needed" in done.output
    assert "The whole family of the solutions of y' = 2y" in done.output


def test_a_data_set_may_have_checks_or_a_column_that_is_only_called_so(project):
    rows = [
        {"id": "a", "question": "Give a root of x^2 = 9.", "check": {"solves": "x^2 = 9"}},
        {"id": "b", "question": "What is 1 + 2?", "answer": "3", "check": "reviewed"},
    ]
    project.rows("data.jsonl", rows)
    project.rows("r.jsonl", [{"id": name, "response": "3"} for name in "ab"])
    done = project.mathgate("run", "data.jsonl", "--model", "replay/r.jsonl")
    assert done.outcomes == {"a": "correct", "b": "correct"}


def test_lint_finds_bad_checks_and_golds_that_fail_their_problem(project):
    project.write("specs/bad.yaml", SPEC.replace("x^2 = 9}", "x^2 - 9}"))
    golds = """
  - {id: checked, question: Give a cube root of 8., check: {solves: x^3 = 8}, answer: 3}
  - {id: posed, question: 'Solve $y'' = 3y$.', answer: 'y = ce^{2x}'}
  - {id: integral, question: 'Find $\\int 2x\\,dx$.', answer: x^3 + C}
  - {id: sound, question: 'Solve $y'' = 2y$.', answer: 'y = ce^{2x}'}
"""
    project.write("specs/golds.yaml", SPEC + golds)
    output = " ".join(project.mathgate("lint").output.split())
    assert "bad.yaml:6: check has solves: 'x^2 - 9', which cannot be used" in output
    assert output.count("fails its own problem") == 3 and "at x = 3, the sides are 27 and 8" in output


def test_the_verify_command_takes_a_problem(project):
    done = project.mathgate("verify", "--check", "solves", "--general", "x^2 = 9", "3")
    assert done.code == 1 and "it lacks the solution x = -3" in done.output


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("check: x^2 = 4", "Put it under `solves`"),
        ("check: {solves: x^2 = 4}, general: true", "Put it inside"),
        ("check: {solves: x^2 = <<k>>}", "the item has no `variables`"),
    ],
)
def test_usual_slips_are_named(project, keys, message):
    project.write("specs/s.yaml", f"mathgate: 1\nitems:\n  - {{question: Solve it., {keys}}}\n")
    assert message in " ".join(project.mathgate("lint").output.split())

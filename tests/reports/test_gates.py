import pytest

from mathgate.kinds import kind_named
from mathgate.kinds.base import Suite
from mathgate.reports.gates import decide_gates
from mathgate.reports.results import Result
from mathgate.reports.verdict import verdict_of

OUTCOMES = {"+": "correct", "-": "wrong", "?": "unresolved", "!": "error"}


def rows(marks, repeats=1, answers=None):
    return [
        {
            "id": str(n // repeats),
            "cluster": str(n // repeats),
            "sample": n % repeats,
            "outcome": OUTCOMES[mark],
            "answer": answers[n] if answers else str(n),
            "tags": ["early" if n < len(marks) / 2 else "late"],
            "fields": {},
        }
        for n, mark in enumerate(marks)
    ]


def result(gates, marks, before=None, repeats=1, answers=None):
    kind = kind_named("answer")
    suite = Suite(
        "s", "s.yaml", kind, kind.spec_model(mathgate=1, gates=gates, repeats=repeats), ["m"], size=len(marks)
    )
    made = Result(suite, "m", rows(marks, repeats, answers), len(marks), before and rows(before, repeats))
    kind.annotate(suite.spec, made.rows)
    return made


def status(gate, *arguments, **options):
    return decide_gates([result([gate], *arguments, **options)])[0].status


@pytest.mark.parametrize(
    ("gate", "marks", "expected"),
    [
        ("accuracy >= 0.7", "+++++++---", "met"),
        ("accuracy >= 7 of 10", "++++++----", "missed"),
        ("accuracy >= 0.7", "++++++?---", "undecided"),
        ("accuracy >= 0.7", "+++++++!?-", "met"),
        ("accuracy >= 0.7", "+++++?----", "missed"),
        ("accuracy == 0.5", "+??-", "undecided"),
        ("unresolved_rate <= 0.1", "+++++++??-", "missed"),
        ("accuracy.low >= 0.7", "+" * 10, "met"),
        ("accuracy.low >= 0.75", "+" * 9 + "-", "missed"),
        ("accuracy.low >= 0.75", "+" * 10, "undecided"),  # no model could do better
        ("accuracy.high >= 0.5", "---", "undecided"),
        ("accuracy[early] >= 1", "++-+", "met"),
        ("accuracy[each tag] >= 0.6", "++-+", "missed"),
        ("latency_p95 <= 5", "++", "undecided"),
        ("no_regression", "++", "undecided"),
    ],
)
def test_ungraded_cases_count_once_each_way(gate, marks, expected):
    assert status(gate, marks) == expected


@pytest.mark.parametrize(
    ("gate", "before", "after", "expected"),
    [
        ("no_regression", "+" * 200, "-" * 8 + "+" * 192, "missed"),
        ("no_regression", "+" * 190 + "-" * 10, "-" * 11 + "+" * 189, "met"),
        ("no_regression", "+" * 200, "-" * 4 + "+" * 196, "met"),
        ("no_regression", "+" * 200, "-" * 5 + "+" * 195, "missed"),
        ("no_regression(0.01)", "+" * 200, "-" * 5 + "+" * 195, "met"),
        ("no_regression", "+" * 200, "!" * 8 + "+" * 192, "undecided"),
        ("no_regression", "!" * 8 + "+" * 192, "-" * 8 + "+" * 192, "undecided"),
        ("no_regression", "?" * 8 + "+" * 192, "?" * 8 + "+" * 192, "met"),
        ("no_regression", "+" * 10, "+" * 10 + "-" * 50, "met"),
        ("no_regression[each tag]", "+" * 200, "-" * 5 + "+" * 195, "met"),  # corrected for two comparisons
        ("drop <= 2%", "+" * 200, "-" * 4 + "+" * 196, "met"),
        ("drop <= 2%", "+" * 200, "-" * 5 + "+" * 195, "missed"),
        ("drop.high <= 2%", "+" * 200, "-" * 3 + "+" * 197, "missed"),
        ("drop.high <= 2%", "+" * 10, "+" * 10, "undecided"),
        ("no_regression", "++", "-" * 20, "undecided"),
        ("no_regression", "++", "+" * 20, "undecided"),
        ("drop <= 2%", "--", "-" * 20, "undecided"),
        ("drop <= 2%", "++++", "----", "missed"),
        ("drop.low <= 2%", "++", "--", "undecided"),
        ("no_regression", "++++", "----", "undecided"),
        ("no_regression", "++++", "++++", "met"),
        ("no_regression[each item]", "+" * 20, "-" * 20, "undecided"),
        ("no_regression[each item]", "+" * 20, "+" * 20, "met"),
        ("no_regression[each tag]", "+" * 10, "-" * 10, "undecided"),  # five would do, but for the correction
    ],
)
def test_against_a_baseline(gate, before, after, expected):
    assert status(gate, after, before) == expected


def test_one_problem_lost_many_times_is_one_loss():
    assert status("no_regression", "-" * 40, "+" * 40, repeats=10) == "undecided"
    assert status("no_regression", "-" * 10 + "+" * 190, "+" * 200, repeats=10) == "met"
    assert status("no_regression", ("-" + "+" * 9) * 10 + "+" * 100, "+" * 200, repeats=10) == "missed"


def test_a_gate_on_each_item_names_the_weak_one():
    (decision,) = decide_gates([result(["accuracy[each item] >= 8/10"], "+" * 8 + "--" + "+" * 7 + "---", repeats=10)])
    assert (decision.status, decision.detail) == ("missed", "1: accuracy is 70.0%")


@pytest.mark.parametrize(
    ("marks", "answers", "score"),
    [
        ("++---", ["1", "1", "0.5", "\\frac{1}{2}", "2^{-1}"], 0),
        ("++---", ["1", "1.0", "2", "3", "4"], 1),
        ("++---", ["1", "1", "2", "\\sqrt{4}", "4"], 0.5),
    ],
)
def test_the_majority_groups_answers_by_their_mathematics(marks, answers, score):
    assert result([], marks, repeats=5, answers=answers).metrics["majority"].value == score


@pytest.mark.parametrize(
    ("gates", "marks", "code"),
    [
        ([], "++", 0),
        ([], "+-", 1),
        ([], "+?", 10),
        ([], "-!", 1),
        (["accuracy >= 0"], "??", 10),
        (["accuracy >= 0.9"], "--!", 1),
    ],
)
def test_exit_codes(gates, marks, code):
    results = [result(gates, marks)]
    assert verdict_of(results, decide_gates(results), stopped=False).exit_code == code

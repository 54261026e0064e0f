import json
from collections import Counter
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathgate.grading.formalization import check_formalization
from mathgate.maths.backends import smt
from mathgate.maths.syntax.parser import parse
from mathgate.maths.values.exact import Undecidable

SUM = "Find the sum of the first 100 positive integers."
PAIR = "Two numbers add to 10 and multiply to 21. How far apart are they?"


@pytest.mark.parametrize(
    ("question", "gold", "block", "status"),
    [
        (SUM, "5050", r"\sum_{k=1}^{100} k", "faithful"),
        (SUM, "5050", "n = 100\nfind: n(n+1)/2", "faithful"),
        (SUM, "5050", r"\sum_{k=1}^{99} k", "misread"),
        (SUM, "5050", "5050", "restated"),
        (SUM, "5050", "x = 5050\nfind: x", "restated"),
        (SUM, "5050", "5000 + 50", "restated"),
        (SUM, "5050", "5050 + 100 - 100", "restated"),
        (SUM, "5050", "2x = 10100", "restated"),
        (SUM, "5050", " ", "missing"),
        (SUM, "5050", "add them all up", "unresolved"),
        (SUM, "5050", "__import__('os')", "unresolved"),
        (PAIR, "4", "x + y = 10\nx y = 21\nx > y\nfind: x - y", "faithful"),
        (PAIR, "4", "x + y = 21; y = 10; find: x - y", "misread"),
        (PAIR, "4", "x + y = 10\nfind: x - 21 y", "unresolved"),
        ("Solve x^2 - 5x + 6 = 0.", "2, 3", "x^2 - 5x + 6 = 0", "faithful"),
        ("Solve x^2 - 5x + 6 = 0.", "2, 3", "x^2 + 5x + 6 = 0", "misread"),
        ("The legs are 5 and 8. Find the hypotenuse.", "sqrt(89)", "c^2 = 5^2 + 8^2, c > 0\nfind: c", "faithful"),
        ("The legs are 5 and 8. Find the hypotenuse.", "sqrt(89)", r"\sqrt{89}", "restated"),
        ("Differentiate x^3.", "3*x**2", r"\frac{d}{dx} x^3", "faithful"),
        ("Differentiate x^3.", "3*x**2", r"\frac{d}{dx} x^4", "misread"),
        ("Differentiate x^3.", "3*x**2", "3x^2", "restated"),
        ("Integrate e^(-x^2) over the line.", "sqrt(pi)", r"\int_{-\infty}^\infty e^{-x^2} dx", "faithful"),
        ("6 heads in 10 tosses?", "binomial(10,6)/2**10", r"\binom{10}{6} / 2^{10}", "faithful"),
    ],
)
def test_a_block_is_worked_out_and_compared_with_the_gold(question, gold, block, status):
    result = check_formalization(question, gold, f"<formal>{block}</formal>\nSo \\boxed{{1}}.")
    assert result.status == status, result.reason


def test_only_the_first_visible_block_counts():
    reply = "<think><formal>50 * 101</formal></think><formal>100 * 100</formal> <formal>100 * 101 / 2</formal>"
    assert check_formalization(SUM, "5050", reply).status == "misread"


CASES = [line.split(" | ") for line in Path(__file__).with_name("blocks.txt").read_text("utf-8").splitlines()[1:]]


def status_of(question, gold, block, twins=()):
    return check_formalization(question, gold, f"<formal>{block}</formal>", twins)


@pytest.mark.parametrize(("status", "question", "gold", "block"), CASES)
def test_each_kind_of_statement(status, question, gold, block):
    if status.endswith("*") and not smt.is_installed():
        pytest.skip("needs the smt extra")
    result = status_of(question, gold, block)
    assert result.status == status.rstrip("*"), result.reason


def test_without_the_solver_what_needs_it_is_unresolved_and_says_so(monkeypatch):
    monkeypatch.setattr(smt, "is_installed", lambda: False)
    result = status_of("If x + y = 10, how large can xy be?", "25", r"x + y = 10; find: \max xy")
    assert result.status == "unresolved" and "mathgate[smt]" in result.reason
    assert "A search found no other" in status_of(PAIR, "4", "x + y = 10; x y = 21; x > y; find: x - y").reason


@pytest.mark.skipif(not smt.is_installed(), reason="needs the smt extra")
def test_the_solver_is_killed_at_its_deadline():
    query = smt.Query((parse("x^3 + y^3 + z^3 = 42"),), frozenset("xyz"), (parse("x"),), "all", 9)
    with pytest.raises(Undecidable, match="stopped at its limit"):
        smt.solved(query, seconds=0.02)


@pytest.mark.parametrize(
    ("block", "status"),
    [
        (r"\frac{2 \cdot 6}{2} + 2", "faithful"),
        (r"b = 2; h = 6; find: 0.5 b h + b", "faithful"),
        ("2 + 6", "restated"),
        (r"2 \cdot 2 \cdot 2 + 6 - 6", "restated"),
    ],
)
def test_a_block_must_work_with_the_numbers_of_other_variants(block, status):
    question = "Add the base to the area of a triangle of base {} and height {}."
    twins = [(question.format(4, 7), "18"), (question.format(10, 3), "25")]
    assert status_of(question.format(2, 6), "8", block, twins).status == status


@pytest.mark.parametrize(
    "block",
    [
        r"\lim_{x \to 0} " * 150 + "x",
        r"\{x : " * 200 + r"x > 1" + r"\}" * 200,
        "(" * 1400 + "1" + ")" * 1400,
        "a_0 = 2; a_n = a_{n-1}^{a_{n-1}}; find: a_{4000}",
        "f(x) = g(x); g(x) = f(x); find: f(2)",
        "f(x) = x^x + x; find: " + "f(" * 40 + "2" + ")" * 40,
        r"|\{n \in \mathbb{Z} : 1 \le n \le 10^{30}, \tau(n) = 4\}|",
        "; ".join(f"x_{{{n + 1}}} = x_{{{n}}} x_{{{n}}} + x_{{{n}}}" for n in range(38)) + "; find: x_{38}",
        r"\varphi(10^{400}) + 9^{9^{9^9}} \bmod 7",
        r"x \in S; find: x",
        r"\det(3) + (A)_{1,1} + \|\|",
    ],
)
def test_a_hostile_block_is_unresolved(block):
    assert status_of("Find it.", "7", block).status == "unresolved"


PIECES = r"""x n a_n a_{n-1} a_1 A 0 2 3 1.5 = < \le \ne \equiv \pmod{ \mid \nmid \in \mathbb{Z} \mathbb{N} + - /
^ ! ; ; , : | \{ \} ( ) [ ] { } _ find: find: \min \max count \lim_{x\to \sum_{
\infty \det \| \# f(x) f'( \frac{d}{dx} or not \dots"""


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=12).map(" ".join))
def test_any_block_gets_a_verdict(block):
    with mock.patch.object(smt, "is_installed", lambda: False):
        assert status_of("Find x, given 2 and 3.", "5", block).reason


@pytest.mark.skipif(not smt.is_installed(), reason="needs the smt extra")
def test_a_hundred_of_the_syntexis_problems_can_be_stated(corpora):
    problems = json.loads((corpora / "datasets" / "syntexis.json").read_bytes())["problems"]
    lines = Path(__file__).with_name("syntexis_blocks.txt").read_text("utf-8").splitlines()[1:]
    blocks = [(problems[int(place)], block) for place, block in (line.split(" ", 1) for line in lines)]
    found = Counter(status_of(row["prompt"], row["gold"]["value"], block).status for row, block in blocks)
    assert found.keys() <= {"faithful", "unresolved"} and found["faithful"] >= 110

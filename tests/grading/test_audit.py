"""The problems here are model-written and model-labelled."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathgate.grading.audit import audit

# A question, a right answer, and a wrong one.
CHECKABLE = [
    ("방정식 3(x - 2) = x + 8을 푸시오.", "x = 7", "x = -7"),
    ("다음 방정식을 풀어라. $\\frac{x}{2} - 1 = \\frac{x}{3}$", "6", "5"),
    ("x에 대한 일차방정식 0.5x + 1 = 3의 해를 구하여라.", "x=4", "x=8"),
    ("4 x - 1 = 11 일 때, x의 값을 구하시오.", "3", "12"),
    ("이차방정식 x^2 - 6x + 9 = 0의 해를 구하시오.", "x = 3 (중근)", "3, -3"),
    ("이차방정식 2x^2 - 5x - 3 = 0을 푸시오.", "x = -1/2 또는 x = 3", "3"),
    ("근의 공식을 이용하여 x^2 + 2x - 4 = 0의 해를 구하시오.", "x = -1 \\pm \\sqrt{5}", "1 \\pm \\sqrt{5}"),
    ("이차방정식 3x^2 - 7x + 2 = 0의 두 근의 곱을 구하시오.", "2/3", "1/3, 2"),
    ("이차방정식 x^2 - 8x + 12 = 0의 두 근의 차를 구하시오.", "4", "8"),
    ("이차방정식 x^2 + x - 20 = 0의 두 근 중 작은 근을 구하시오.", "-5", "4"),
    ("이차방정식 x^2 + x - 20 = 0의 양수인 해를 구하시오.", "4", "-5, 4"),
    ("이차방정식 x^2 - 3x + 1 = 0의 두 근을 a, b라 할 때, a^2 + b^2의 값을 구하시오.", "7", "9"),
    ("이차방정식 x^2 + a x - 6 = 0의 한 근이 2일 때, 다른 한 근을 구하시오.", "-3", "1"),
    ("일차방정식 a x - 3 = 9의 해가 x = 2일 때, 상수 a의 값을 구하시오.", "6", "2"),
    ("부등식 -2x + 1 \\le 7을 푸시오.", "x ≥ -3", "x ≤ -3"),
    ("부등식 3x - 2 < 11을 만족하는 자연수 x의 개수를 구하시오.", "4개", "5개"),
    ("부등식 5x + 1 > 12를 만족하는 가장 작은 정수를 구하시오.", "3", "2"),
    ("연립부등식 2x - 1 > 3, x + 2 <= 9의 해를 구하시오.", "2 < x <= 7", "2 < x < 7"),
    ("연립방정식 \\begin{cases} x + 2y = 7 \\\\ 3x - y = 7 \\end{cases}을 푸시오.", "(3, 2)", "(2, 3)"),
    ("연립방정식 x + y = 10, x - y = 4에서 x y의 값을 구하시오.", "21", "x = 7, y = 3"),
    ("2x^2 - 18을 인수분해하시오.", "2 (x+3) (x-3)", "2 (x^2 - 9)"),
    ("(2x - 3)^2을 전개하시오.", "4 x^{2} - 12 x + 9", "4x^2 - 9"),
    ("3(a - 2b) - (a + b)를 간단히 하시오.", "2a - 7b", "2a - 5b"),
    ("x = 3, y = -1일 때, 2x - y^2의 값을 구하시오.", "5", "7"),
    ("\\sqrt{12} + \\sqrt{27}을 계산하시오.", "5 \\sqrt{3}", "\\sqrt{39}"),
    ("6\\sqrt{6} \\div 2\\sqrt{3}을 계산하시오.", "3 \\sqrt{2}", "9 \\sqrt{2}"),
    ("a = 2, b = 5일 때 12 a b \\div 3 a의 값을 구하시오.", "20", "80"),
    ("tan 60도 \\times cos 30도의 값을 구하시오.", "3/2", "1/2"),
    ("\\sqrt{16}의 제곱근을 구하시오.", "±2", "±4"),
    ("64의 음의 제곱근을 구하시오.", "-8", "8, -8"),
    ("자연수 180을 소인수분해하여라.", "2^2 3^2 5", "4 3^2 5"),
    ("2^{3} 5^{2}의 약수의 개수를 구하시오.", "12개", "6개"),
    ("일차함수 y = -1/2 x + 4의 그래프의 y절편을 구하시오.", "4", "8"),
    ("직선 2x + 3y = 6의 기울기를 구하시오.", "-2/3", "2"),
    ("일차함수 f(x) = 4x - 1에 대하여 f(3)의 값을 구하시오.", "11", "1"),
    ("일차함수 y = 2x + 5에서 x = -3일 때 y의 값을 구하시오.", "-1", "11"),
    ("이차함수 y = 2x^2 + 8x + 1의 축의 방정식을 구하시오.", "x = -2", "x = 2"),
    ("이차함수 y = (x + 1)^2 - 7의 최솟값을 구하시오.", "-7", "-1"),
    ("Solve for x: 5x - 3 = 2x + 9.", "4", "2"),
    ("Solve the system 2x + y = 7 and x - y = 2.", "x = 3, y = 1", "x = 1, y = 3"),
    ("What is the sum of the solutions of x^2 - 5x + 4 = 0?", "5", "1, 4"),
    ("Find the positive root of x^2 - 2x - 15 = 0.", "5", "-3, 5"),
    ("Solve the inequality x^2 - 4 > 0.", "x < -2 or x > 2", "x > 2"),
    ("Factor completely: 3x^2 - 12.", "3(x - 2)(x + 2)", "3x^2 - 12"),
    ("Expand and simplify (x + 1)(x - 4).", "x^2 - 3x - 4", "(x + 1)(x - 4)"),
    ("Evaluate 2a^2 - b when a = 3 and b = 4.", "14", "32"),
    ("Write 84 as a product of primes.", "2^2 × 3 × 7", "4 × 3 × 7"),
    ("Find the vertex of the parabola y = x^2 + 4x + 1.", "(-2, -3)", "(2, -3)"),
    ("Find the slope of the line through the points (1, 1) and (3, 7).", "3", "1/3"),
]
DECIDED, MISLEADING = (
    [tuple(line.split(" | ")) for line in block.splitlines() if not line.startswith("#")]
    for block in Path(__file__).with_name("audit_cases.txt").read_text(encoding="utf-8").split("\n\n")
)
CHECKABLE += DECIDED


@pytest.mark.parametrize("row", MISLEADING)
def test_a_question_that_resembles_a_known_task_gets_no_wrong_verdict(row):
    question, right, *wrong = row
    assert audit(question, right).status != "refuted"
    assert all(audit(question, answer).status != "confirmed" for answer in wrong)


@pytest.mark.parametrize(("question", "right", "wrong"), CHECKABLE)
def test_what_is_asked_is_what_is_checked(question, right, wrong):
    found = audit(question, wrong)
    assert (audit(question, right).status, found.status) == ("confirmed", "refuted"), (
        audit(question, right).reason + found.reason
    )
    assert audit(question, found.right_answer).status == "confirmed"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("이차방정식 x^2 - 5x + 6 = 0의 두 근의 합과 곱을 구하시오.", "6, 5"),
        ("이차방정식 x^2 - 5x + 6 = 0의 큰 근과 작은 근을 구하시오.", "3, 2"),
        ("방정식 2x = 6의 해에 5를 더한 값을 구하시오.", "8"),
        ("방정식 2x = 6의 해가 아닌 것은? ① 3 ② 4", "②"),
        ("제곱근 49를 구하시오.", "7"),
        ("x^2 = 2를 푸시오.", "1.41, -1.41"),
        ("x^2 + 1 = 0을 푸시오.", "해가 없다"),
        ("sin 30의 값을 구하시오.", "1/2"),
        ("2 3 7을 계산하시오.", "42"),
        ("이차함수 y = x^2 - 2x의 그래프를 x축의 방향으로 1만큼 평행이동한 그래프의 꼭짓점을 구하시오.", "(2, -1)"),
        ("Find the minimum of y = x^2 when x > 3.", "9"),
        ("Solve 2x + 1 = 7, then double it.", "6"),
        ("Solve x^2 = 9 for x > 0.", "3"),
        ("Find the square root of 49.", "7, -7"),
        ("Find the positive and negative square roots of 49.", "7, -7"),
        ("Solve x^2 - 7x + 10 = 0 and find the sum of the roots.", "2, 5, 7"),
        ("Solve x^2 - 5x + 6 = 0.", "B"),
        ("Is the value of 2 + 3 positive?", "1"),
        ("Solve x + 1 = ±3.", "2, -4"),
        ("Evaluate 6 ÷ 2(1 + 2).", "1"),
        ("Evaluate 1 + 10^{-55}\\sqrt{2}.", "1"),
        ("Evaluate 10^{-80}\\sqrt{2}.", "0"),
        ("Evaluate 10^{10^{10}}.", "1"),
        ("Evaluate 3000!.", "1"),
        ("Find the greatest common divisor of 9^{9999} and 9^{9998}.", "1"),
        (f"Evaluate {'f(' * 20}2{')' * 20} if f(x) = x + x + x + x.", "1"),
    ],
)
def test_doubt_leaves_a_problem_unchecked(question, answer):
    assert audit(question, answer).status == "unchecked"


@given(
    st.lists(st.sampled_from([word for row in CHECKABLE for word in row[0].split()]), max_size=9),
    st.sampled_from(CHECKABLE),
)
def test_jumbled_questions_never_raise(words, row):
    assert audit(" ".join(words), row[1]).status in ("confirmed", "refuted", "unchecked")


def test_the_real_agents_problems(corpora):
    rows = [json.loads(line) for line in (corpora / "generation" / "problems.jsonl").read_bytes().splitlines()]
    found = [(row, audit(row["question_latex"], row["answer_latex"]).status) for row in rows]
    assert not [
        row for row, status in found if (row["answer_is_right"], status) in ((True, "refuted"), (False, "confirmed"))
    ]
    checkable = [status for row, status in found if row["checkable_without_llm"]]
    assert checkable.count("unchecked") <= 0.1 * len(checkable)

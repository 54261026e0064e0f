import json
import re

import pytest

from mathgate import check_steps

PENS = "Ann buys 4 boxes of 6 pens and gives 5 pens away. How many pens are left?"
WORKING = "She buys 4 * 6 = 24 pens.\n\nShe has 24 - 5 = 19 pens left.\n\n\\boxed{19}"


@pytest.mark.parametrize(
    ("problem", "reply"),
    [
        (PENS, WORKING),
        (PENS, "4 * 6 - 5 = 19\n#### 19"),
        (PENS, "There are 4 boxes * 6 pens per box - 5 pens given away = 19 pens. The answer is 19."),
        (PENS, "Let x be the pens left. Then $x + 5 = 4 \\cdot 6$, so $x = 19$."),
        ("A coat costs $80, and is 25% off. What is its price?", "The price is 80 * .75 = $60."),
        ("Bo reads 30 pages an hour for 90 minutes. How many pages?", "Bo reads 30 * 1.5 = 45 pages."),
        ("Cy saves $3 a day for two weeks. How much is that?", "Cy saves 2 * 7 = 14 days, and 14 * 3 = 42."),
        ("A van holds 8 of the 50 guests. How many vans?", "50 / 8 = 6.25, so they need \\boxed{7} vans."),
        ("Solve $4x - 6 = 18$.", "$4x - 6 = 18$, so $4x = 24$, so $x = 6$. \\boxed{6}"),
        ("Solve $x^2 - 5x + 6 = 0$.", "Factoring, $(x-2)(x-3) = 0$, so $x = 2$ or $x = 3$. \\boxed{2, 3}"),
        ("Differentiate $x^3 + x$.", "$\\frac{d}{dx}(x^3 + x) = 3x^2 + 1$. \\boxed{1 + 3x^2}"),
        ("Two angles of a triangle are 50° and 60°. Find the third.", "$180 - 50 - 60 = 70$, so $\\boxed{70^\\circ}$"),
        ("Find the gcd of 84 and 30.", "The gcd of 84 and 30 is 6. \\boxed{6}"),
    ],
)
def test_checked_claims_lead_from_the_problem_to_the_answer(problem, reply):
    report = check_steps(problem, reply)
    assert (report.derived, report.gap, report.pss) == (True, None, 1)


@pytest.mark.parametrize(
    ("reply", "step", "why"),
    [
        ("\\boxed{19}", 0, "No claim works out"),
        ("I cannot tell.", 0, "no final answer"),
        ("4 * 6 = 24 pens.\n\nSo \\boxed{19}", 1, "No claim works out"),
        ("She buys 24 pens.\n\n24 - 5 = 19 pens.\n\n\\boxed{19}", 1, "Its 24 is not in the problem"),
        ("4 * 6 = 25 pens.\n\n25 - 5 = 20 pens.\n\n\\boxed{20}", 0, "refuted"),
        ("4 * 6 = 24 pens.\n\n\\boxed{24}", 1, "does not depend on the problem's 5"),
        ("4 * 6 + 5 = 29.\n\n29 - 5 = 24.\n\n\\boxed{24}", 2, "does not depend on the problem's 5"),
        ("The farmer has 4 * 6 = 24 goats.\n\nThe farmer sells 24 - 5 = 19 goats.\n\n\\boxed{19}", 2, "other things"),
    ],
)
def test_the_first_gap_is_named(reply, step, why):
    report = check_steps(PENS, reply)
    assert not report.derived and report.gap.step == step and why in report.gap.reason, report.gap


def test_each_claim_names_what_it_draws_on():
    report = check_steps(PENS, f"Also 1 + 1 = 2.\n\n{WORKING}")
    assert [tuple(source) for source in report.sources[:3]] == [
        ((), (), False),
        (("4", "6"), (), True),
        (("5",), (1,), True),
    ]


def test_padding_dilutes_no_slip():
    slip = "4 * 6 = 25 pens.\n\n25 - 5 = 20 pens.\n\n"
    padding = "".join(f"{n} + 100 = {n + 100}. 25 - 5 = 20. " for n in range(30, 60))
    bare, padded = (check_steps(PENS, f"{slip}{text}\\boxed{{20}}") for text in ("", padding))
    assert bare.pss == padded.pss == 0.5 and padded.coverage < bare.coverage


def test_reasoning_in_words_is_not_scored_as_padding():
    report = check_steps(PENS, "She buys 24 pens.\n\n24 - 5 = 19 pens.\n\n\\boxed{19}")
    assert (report.pss, report.score, report.coverage) == (None, 1, 0)


def test_reference_solutions_are_derived_and_no_other_problems_working_is(corpora):
    rows = [json.loads(line) for line in (corpora / "benchmarks" / "gsm8k_train.jsonl").open(encoding="utf-8")][:150]
    problems, solutions = [row["question"] for row in rows], [re.sub("<<.*?>>", "", row["answer"]) for row in rows]
    assert sum(check_steps(*pair).derived for pair in zip(problems, solutions, strict=True)) >= 0.85 * len(rows)
    assert not any(check_steps(*pair).derived for pair in zip(problems[1:], solutions, strict=False))


def test_working_that_cannot_be_checked_is_not_padding():
    report = check_steps("Add the first 100 positive integers.", "By Gauss, $S_{100} = 5050$.\n\nSo \\boxed{5050}")
    assert (report.score, report.pss, report.derived) == (1, None, False)

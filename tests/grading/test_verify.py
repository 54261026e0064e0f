import doctest
import re
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

from mathgate import verify
from mathgate.errors import MathgateError
from mathgate.grading.extract import extract_claim
from mathgate.grading.extract.boxes import last_box
from mathgate.grading.properties.forms import FORMS
from mathgate.grading.read.formula import read_numeral
from mathgate.grading.read.gold import gold_problem
from mathgate.maths.syntax.parser import parse

MANUAL = Path(__file__).parents[2] / "docs" / "grading.md"
STATUSES = {"=": "equal", "x": "different", "?": "unresolved"}


def cases():
    for path in sorted(Path(__file__).with_name("cases").glob("*.txt")):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if not line.startswith("#"):
                mark, *arguments = line.replace("⏎", "\n").split(" | ")
                yield pytest.param(mark, arguments, id=f"{path.stem}:{number}")


def manual_rows(width):
    lines = [line for line in MANUAL.read_text("utf-8").splitlines() if line.startswith("| `")]
    rows = [[cell.strip().strip("`") for cell in line.strip("|").split("|")] for line in lines]
    return [row for row in rows if len(row) == width]


@pytest.mark.parametrize(("mark", "arguments"), list(cases()))
def test_case(mark, arguments):
    verdict = verify(*arguments)
    assert verdict.status == STATUSES[mark], (arguments, verdict)


@pytest.mark.parametrize(("gold", "response", "question", "status"), manual_rows(4))
def test_table_in_the_manual(gold, response, question, status):
    assert verify(gold, response, question).status == status


def test_examples_in_the_manual():
    result = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert result.attempted > 10
    assert not result.failed


def test_the_manual_shows_every_form():
    assert tuple(row[0] for row in manual_rows(3)) == FORMS


@pytest.mark.parametrize(
    ("form", "right", "wrong"),
    [
        *manual_rows(3),
        ("factored", "(x^2+1)(x-1)(x+1)", "(x^2+1)(x^2-1)"),
        ("factored", "(x+1)(x+2)", "x(x+3)+2"),
        ("factorised", "y = -x(x-y)^2", "y = -x(x^2-2xy+y^2)"),
        ("factored", r"\frac{(x-1)(x+1)}{x}", r"\frac{x^2-1}{x}"),
        ("expanded", "2x+2", "2(x+1)"),
        ("expanded", "x^2-1", r"x \cdot x - 1"),
        ("expanded", r"\ln 2 + \ln x", r"\ln(2x)"),
        ("lowest terms", r"-\frac12", "-0.5"),
        ("lowest-terms", r"1\frac12", r"1\frac24"),
        ("lowest_terms", "2", "2/1"),
        ("lowest_terms", "2:3", "4:6"),
        ("lowest_terms", r"\frac{\sqrt3}{2}", r"\frac{2\sqrt3}{4}"),
        ("lowest_terms", r"\frac{x+1}{x}", r"\frac{x^2-1}{x^2-x}"),
        ("lowest_terms", "5/6", "1/2+1/3"),
        ("lowest_terms", "(1/2, 3)", "(2/4, 3)"),
        ("prime factorization", "2*2*3*5", "60"),
        ("prime_factorisation", r"360 = 2^3 \times 3^2 \times 5", r"360 = 8 \times 45"),
        ("exact", r"\sqrt2 \approx 1.41", "1.41421356"),
        ("closed form", r"\pi/4", r"\int_0^1 \frac{dx}{1+x^2}"),
    ],
)
def test_an_equal_value_in_the_wrong_form_is_different(form, right, wrong):
    assert verify(right, wrong)
    assert verify(right, right, form=form)
    verdict = verify(right, wrong, form=form)
    assert verdict.status == "different"
    assert "not in the required form" in verdict.reason


def test_the_right_form_does_not_rescue_a_wrong_value():
    assert "values differ" in verify("x^2-1", "(x-1)(x+2)", form="factored").reason


@pytest.mark.parametrize(
    ("gold", "response"),
    [
        (18, "18.0"),
        (0.1, "1/10"),
        (1e-5, "10^{-5}"),
        (Fraction(1, 3), r"\frac13"),
        (Decimal("2.50"), "5/2"),
        (True, "yes"),
        (["2", "3"], "3, 2"),
        ([[1, 2], [3, 4]], "(3,4), (1,2)"),
        pytest.param(10**5000, "10^{5000}", id="huge"),
    ],
)
def test_golds_that_are_not_text(gold, response):
    assert verify(gold, response)
    assert not verify(gold, "77")


@pytest.mark.parametrize(
    ("gold", "response", "options", "status"),
    [
        ("600/7", "85.71", {"rounding": 4}, "equal"),
        ("600/7", "85.7", {"rounding": 4}, "different"),
        ("4.5e33", r"4.46\times10^{33}", {"rounding": 2}, "equal"),
        ("1/3", "0.333333", {"rounding": 9}, "different"),
        ("(1, 200)", "(1.005, 199)", {"tolerance": 0.01}, "equal"),
        ("[1,200]", "[1.005,199]", {"tolerance": 0.01}, "equal"),
        ("[1, 200)", "1.005 \\le x < 199", {"tolerance": 0.01}, "equal"),
        ("1, 200", "199, 1.005", {"tolerance": 0.01}, "equal"),
        ("1, 200", "199, 1.02", {"tolerance": 0.01}, "different"),
        ("1.0, 1.1", "1.06, 0.95", {"tolerance": 0.07}, "equal"),
        ("200", "197", {"tolerance": 0.01}, "different"),
        ("0", "1e-9", {"tolerance": 1e-6}, "equal"),
        ("1e-20", "2e-20", {"tolerance": 1e-6}, "different"),
    ],
)
def test_rounding_and_tolerance(gold, response, options, status):
    assert verify(gold, response, **options).status == status


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("", "1"), {}, "gold is empty"),
        ((None, "1"), {}, "not NoneType"),
        (("1", b"1"), {}, "not bytes"),
        (("1", "1", 5), {}, "question must be text"),
        (("1", "1"), {"form": "factord"}, "Did you mean 'factored'?"),
        (("1", "1"), {"rounding": 0.01}, "significant digits"),
        (("1", "1"), {"tolerance": -1}, "relative error"),
    ],
)
def test_bad_arguments_are_explained(arguments, options, message):
    with pytest.raises(MathgateError, match=re.escape(message)):
        verify(*arguments, **options)


@pytest.mark.parametrize(
    ("response", "answer", "committed"),
    [
        (r"So \boxed{12}.", "12", True),
        ("The final answer is 12.", "12", True),
        ("#### 12", "12", True),
        ("<answer>12</answer>", "12", True),
        ("That leaves 12 apples.", "12", False),
        (r"\boxed{12}. Or rather \boxed{1", None, False),
        (r"\boxed{12}. That is \boxed{1", "12", False),
        (r"So \boxed{12", None, False),
        (r"The answer is \frac{12}{", None, False),
        ("I do not know.", None, False),
        ("", None, False),
    ],
)
def test_answer_and_commitment(response, answer, committed):
    verdict = verify("12", response)
    assert (verdict.answer, verdict.committed) == (answer, committed)


def test_extraction_needs_no_gold():
    assert extract_claim("Adding gives **7/2** in all.").text == "7/2"
    assert extract_claim("<think>7</think>") is None
    assert last_box(r"\boxed{\frac{1}{2}} \boxed{} <think>\boxed{3}</think>") == r"\frac{1}{2}"


def test_golds_that_cannot_be_graded_are_named():
    assert [gold_problem(gold) for gold in ("x^2", "B", "yes", "torus", r"So \boxed{3}.")] == [None] * 5
    assert "cannot be read" in gold_problem(r"\frac{1}{")
    assert "prose" in gold_problem("Assume the opposite. Then a contradiction follows.")


@pytest.mark.parametrize("text", ["7", "007", "-0.50", "$3/4$.", "-1.5/2", r"-\dfrac{10}{4}", "$12"])
def test_the_quick_path_for_numerals_builds_the_parsers_tree(text):
    assert read_numeral(text) == parse(text)

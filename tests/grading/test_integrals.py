import json
from fractions import Fraction

import pytest

from mathgate import evaluate
from mathgate.errors import MathgateError
from mathgate.grading.integrals import Options, check_reference, closed_reference, extract_answer, score

INTEGRAL, ANSWER = r"\int_0^1\frac{dx}{1+x^2}", r"\frac{\pi}{4}"
DECIMAL = str(evaluate(ANSWER, 40))


def marks(answer, reference, options=None):
    found = score(answer, reference, options or Options())
    return found.strict.status, found.cleo.status


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (json.dumps({"final_expression_latex": r"\frac{\pi}{4}\tan\beta"}), r"\frac{\pi}{4}\tan\beta"),
        (r'{"final_expression_latex": "\frac{\pi}{4}\tan\beta\nu\right)"}', r"\frac{\pi}{4}\tan\beta\nu\right)"),
        (r'{"final_expression_latex": "\\frac{\pi}{4}"}', ANSWER),
        ('{"final_expression_latex": "\frac{\\pi}{4}"}', ANSWER),
        (json.dumps({"final_expression_latex": "π/4\n+1"}), "π/4 +1"),
        (json.dumps({"final_expression_latex": r"\begin{a}1\\2\end{a}"}), r"\begin{a}1\\2\end{a}"),
        (r'{"final_expression_latex": "\begin{a}1\\2\end{a}"}', r"\begin{a}1\\2\end{a}"),
        ('```json\n{"final_expression_latex": "1"}\n``` No: {"final_expression_latex": "$2$"}', "2"),
        (r'\boxed{1} and so {"final_expression_latex": "2", "notes": "not \\boxed{3}"}', "2"),
        (r'{"final_expression_latex": "2"} Wait, \boxed{\frac{1}{3}} {done}', r"\frac{1}{3}"),
        (r"<think>\boxed{1}</think>\boxed{2}<think>\boxed{3}", "2"),
        (r'<think>{"final_expression_latex": "1"}</think> I give up.', None),
        (r'{"final_expression_latex": "\\text{UNRESOLVED}"}', None),
        ('{"final_expression_latex": null}', None),
        (r"\boxed{1}, no: \boxed{\frac{1}{", None),
    ],
)
def test_extraction(reply, answer):
    assert extract_answer(reply) == answer


@pytest.mark.parametrize("reference", [ANSWER, DECIMAL, DECIMAL[:12], None])
@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (r"\arctan\frac12+\arctan\frac13", ("equal", "equal")),
        (r"I=\int_0^1\frac{dx}{1+x^2}=0.25\pi\approx0.785", ("equal", "equal")),
        (r"\frac\pi3=\frac\pi4", ("different", "different")),
        (r"\frac\pi3", ("different", "different")),
        ("0.785398", ("different", "equal")),
        (DECIMAL, ("different", "equal")),
        (r"\frac{355}{452}", ("different", "equal")),
        (INTEGRAL, ("different", "equal")),
        (r"\sum_{n=0}^\infty\frac{(-1)^n}{2n+1}", ("different", "equal")),
        (r"\frac\pi4+10^{-15}", ("different", "equal")),
        (r"\frac\pi4+i", ("different", "different")),
        ("1e9999", ("different", "different")),
        (r"\infty", ("different", "different")),
        (r"\int_0^1\frac{dx}{x}", ("different", "different")),
        (r"\int_0^1 \unknown{", ("different", "unresolved")),
        (r"\frac{\xi}{4}", ("unresolved", "unresolved")),
        (None, ("different", "different")),
    ],
)
def test_both_modes_with_every_sort_of_reference(reference, answer, expected):
    checked = check_reference(INTEGRAL, reference)
    assert checked.status == "agrees"
    assert marks(answer, checked) == expected


def test_a_fraction_fitted_to_more_digits_than_are_sought_is_never_right():
    fraction = Fraction(str(evaluate(ANSWER, 90))).limit_denominator(10**35)
    answer = rf"\frac{{{fraction.numerator}}}{{{fraction.denominator}}}"
    assert marks(answer, check_reference(INTEGRAL, ANSWER))[0] == "different"
    assert marks(answer, check_reference(INTEGRAL, None))[0] == "unresolved"


def test_strict_is_relative_where_cleo_is_absolute():
    reference = check_reference(r"\int_5^\infty e^{-x^2}dx", r"\frac{\sqrt\pi}2\operatorname{erfc}(5)")
    assert marks("0", reference) == ("different", "equal")
    assert marks("0", reference, Options(tolerance=1e-13)) == ("different", "different")
    assert score("0", reference).absolute_error.startswith("1.3625")


def test_an_integral_that_is_zero():
    reference = check_reference(r"\int_0^\infty\frac{\ln x}{1+x^2}dx", None)
    assert marks("0", reference) == marks(r"\sin\pi", reference) == ("equal", "equal")
    assert marks("10^{-12}", reference) == ("different", "equal")


@pytest.mark.parametrize(
    ("integral", "reference"),
    [(r"\int_0^1x\,dx", "7"), (INTEGRAL, "0.78"), (INTEGRAL, "0.7853991"), (r"\int_0^1\frac{dx}x", "1")],
)
def test_a_reference_that_disagrees_grades_nothing(integral, reference):
    checked = check_reference(integral, reference)
    assert (checked.status, checked.value) == ("disagrees", None)
    assert marks(reference, checked) == ("unresolved", "unresolved")


def test_an_unconfirmed_reference_still_grades():
    checked = check_reference(r"\oint_C f", ANSWER)
    assert checked.status == "unconfirmed"
    assert marks(r"\arctan1", checked) == ("equal", "equal")


def test_a_short_decimal_alone_cannot_confirm_twenty_digits():
    assert marks(ANSWER, closed_reference("0.78539816")) == ("unresolved", "equal")
    assert marks(ANSWER, closed_reference(None)) == ("unresolved", "unresolved")


def test_the_elliptic_convention_applies_to_integral_and_answer():
    integral, options = r"\int_0^1K(m)\,dm", Options(elliptic="parameter")
    assert check_reference(integral, "2", Options(elliptic="modulus")).status == "disagrees"
    assert check_reference(integral, "2").reason.endswith("an elliptic integral of the parameter.")
    assert marks("2E(1)", check_reference(integral, "2", options), options) == ("equal", "equal")


@pytest.mark.parametrize(
    ("integral", "reference", "meaning"),
    [
        (r"\int_0^1x\,\Phi(1,2;x)\,dx", "e-2", "Kummer's function"),
        (r"\int_{-1}^1\operatorname{arccot}x\,dx", r"\pi", "pi/2 - arctan x"),
    ],
)
def test_a_right_reference_is_not_blamed_for_its_convention(integral, reference, meaning):
    checked = check_reference(integral, reference)
    assert checked.status == "agrees" and meaning in checked.reason
    assert check_reference(integral, f"2({reference})").status == "disagrees"


def test_bad_options_are_refused():
    with pytest.raises(MathgateError, match="tolerance"):
        Options(tolerance=-1)


def test_corpus_forms_are_told_apart(corpora):
    for line in (corpora / "integrals" / "integrals.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        if not row.get("diverges"):
            reference = closed_reference(row["closed_form_latex"])
            assert marks(row["closed_form_latex"], reference) == ("equal", "equal"), row["id"]
            assert marks(row["wrong_latex"], reference)[0] == "different", row["id"]
            assert marks(row["value"], reference) == ("different", "equal"), row["id"]


@pytest.mark.parametrize(
    "reply",
    [r"\boxed{1} or \boxed{\pi/4}", r"\boxed{\pi/4} or \boxed{1}", r"\boxed{1 \text{ or } \pi/4}", r"\boxed{1, \pi/4}"],
)
def test_a_hedge_earns_nothing(reply):
    assert marks(extract_answer(reply), closed_reference(ANSWER)) == ("different", "different")


@pytest.mark.parametrize(
    "reply",
    [
        r"The final answer is $\frac{\pi}{4}$.",
        r"\boxed{\pi/4}, or \boxed{0.785398}",
        r"\boxed{I(1) = \arctan(1) \quad (\approx 0.785398)}",
        r"\boxed{\therefore I = \frac{\pi}{4} + G - G, \quad \text{where } G \text{ is Catalan's constant}}",
        r"\boxed{\text{Integral} = \frac{\pi}{4}}",
        r"\boxed{\text{The value is }\pi/4.}",
    ],
)
def test_any_mark_serves_for_an_integral(reply):
    assert marks(extract_answer(reply), closed_reference(ANSWER)) == ("equal", "equal")


def test_a_reference_is_compared_under_each_usual_reading():
    hermite = check_reference(r"\int_0^1H_2(x)\,dx", "-2/3")
    assert hermite.status == "agrees" and "Hermite" in hermite.reason
    assert check_reference(r"\int_0^1H_2(x)\,dx", "2/3").status == "disagrees"
    assert check_reference(r"\int_0^1H_2(x)\,dx", "-2/3", Options(notation=(("H", "struve"),))).status == "disagrees"
    assert "parameter" in check_reference(r"\int_0^1K(m)\,dm", "2").reason


def test_without_a_reference_only_the_question_settles_a_letter():
    assert check_reference(r"\int_0^1H_2(x)\,dx", None).value is None
    settled = check_reference(r"\int_0^1H_2(x)\,dx", None, Options(question="H is the Hermite polynomial."))
    assert marks("-2/3", settled) == ("equal", "equal")


def test_an_answer_shares_the_reading_that_confirmed_the_reference():
    reference = check_reference(r"\int_0^{\pi/2}\frac{dx}{\sqrt{1-\sin^2x/4}}", "K(1/2)")
    assert [marks(answer, reference)[0] for answer in ("K(0.5)", "K(1/4)")] == ["equal", "different"]

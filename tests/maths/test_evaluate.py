import json
import threading
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
import yaml
from flint import ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from mathgate import evaluate
from mathgate.errors import MathgateError
from support.known_integrals import known_integral, wrong_digits

HERE = Path(__file__).parent


def cases(name):
    lines = (HERE / "cases" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split(" ;; ") for line in lines if not line.startswith("#")]


def assert_vouched(result, truth, digits):
    """It vouches for at least `digits`, and every digit that it vouches for is right."""
    assert result.status == "ok", result.reason
    assert result.digits >= digits
    with mpmath.workdps(result.digits + 20):
        assert abs(result.value - truth) <= abs(truth) * mpmath.mpf(10) ** -result.digits


@pytest.mark.parametrize(("formula", "value"), cases("spellings") + cases("integrals") + cases("series"))
def test_known_values(formula, value):
    truth = evaluate(value, 30)
    assert truth.digits == 30, truth.reason
    assert_vouched(evaluate(formula, 21), truth.value, 21)


@pytest.mark.parametrize("formula", [formula for (formula,) in cases("divergent")])
def test_divergence_is_reported(formula):
    result = evaluate(formula)
    assert (result.status, result.value, result.digits) == ("diverges", None, 0)


@pytest.mark.parametrize(
    "formula", [r"\int_1^\infty\frac{\sin\ln x}x\,dx", r"\sum_{n=1}^\infty\frac1n\sum_{k=1}^n\frac1{k^2}"]
)
def test_divergence_that_cannot_be_shown_gets_no_value(formula):
    assert evaluate(formula, 15).status == "unresolved"


SHIPPED = yaml.safe_load((HERE.parents[1] / "specs" / "integrals.yaml").read_text(encoding="utf-8"))["items"]


@pytest.mark.parametrize("item", SHIPPED, ids=lambda item: item["id"])
def test_shipped_integrals_are_confirmed_by_quadrature(item):
    assert_vouched(evaluate(item["integral"], 21), evaluate(item["answer"], 40).value, 21)


@pytest.mark.parametrize("seed", range(40))
def test_generated_integrals_get_no_wrong_digit(seed):
    _, formula, value = known_integral(seed)
    result = evaluate(formula, 21)
    assert result.status == "ok" and not wrong_digits(result, value), formula


def test_peaks_that_recur_and_narrow_get_no_wrong_digit():
    result = evaluate(r"\int_0^\infty e^{-(x+2\tan x)^2}\,dx", budget=1_000_000)
    assert not wrong_digits(result, r"\sqrt\pi/2")


@pytest.mark.parametrize(
    ("formula", "word"),
    [
        (r"\sqrt2", "proved"),
        (r"\int_0^1\frac{\ln(1+x)}{1+x^2}dx", "proved"),
        (r"\int_0^1\ln x\,dx", "estimated"),
        (r"\int_0^1x\,dx+\int_0^\infty e^{-x}dx", "estimated"),
        (r"\sum_{n\ge1}n^{-2}", "estimated"),
    ],
)
def test_the_reason_says_whether_digits_are_proved(formula, word):
    assert word in evaluate(formula).reason


def test_corpus(corpora):
    for line in (corpora / "integrals" / "integrals.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        if row.get("diverges"):
            assert evaluate(row["integral_latex"]).status == "diverges", row["id"]
            continue
        with mpmath.workdps(50):
            truth = mpmath.mpf(row["value"])
        assert_vouched(evaluate(row["closed_form_latex"]), truth, 30)
        assert_vouched(evaluate(row["integral_latex"], 21), truth, 21)


@pytest.mark.parametrize("digits", [5, 80, 200])
def test_any_precision(digits):
    with mpmath.workdps(digits + 20):
        truth = -mpmath.pi * mpmath.log(2) / 2
    result = evaluate(r"\int_0^{\pi/2}\ln\cos x\,dx", digits)
    assert result.digits == digits
    assert_vouched(result, truth, digits)


@settings(max_examples=25)
@given(st.fractions(Fraction(1, 20), 9, max_denominator=20), st.fractions(Fraction(1, 20), 9, max_denominator=20))
def test_beta_integrals_with_bound_letters(a, b):
    with mpmath.workdps(50):
        truth = mpmath.beta(mpmath.mpf(a.numerator) / a.denominator, mpmath.mpf(b.numerator) / b.denominator)
    assert_vouched(evaluate(r"\int_0^1 x^{a-1}(1-x)^{b-1}dx", bindings={"a": a, "b": b}), truth, 30)


def test_cancellation_is_overcome():
    with mpmath.workdps(200):
        truth = mpmath.exp(mpmath.mpf(10) ** -100) - 1
    assert_vouched(evaluate(r"e^{10^{-100}}-1"), truth, 30)


def test_zero_has_no_significant_digits_unless_exact():
    inexact, exact = evaluate(r"\int_{-1}^1x^3\cos x\,dx"), evaluate("2-2")
    assert (inexact.status, inexact.value, inexact.digits) == ("ok", 0, 0)
    assert 0 < inexact.error < 1e-30
    assert (exact.value, exact.digits, exact.error) == (0, 30, 0)


def test_complex_value():
    assert evaluate(r"\sqrt{-4}+1").value == mpmath.mpc(1, 2)


def test_elliptic_convention():
    with mpmath.workdps(50):
        assert_vouched(evaluate(r"K(\tfrac12)"), mpmath.ellipk(0.25), 30)
        assert_vouched(evaluate(r"K(\tfrac12)", elliptic="parameter"), mpmath.ellipk(0.5), 30)


def test_a_bound_letter_is_not_a_constant():
    assert evaluate(r"\sum_{i=1}^3 i+\int_0^2 G\,dG").value == pytest.approx(8, abs=1e-25)


def test_an_equation_number_is_not_a_factor():
    assert evaluate(r"3\qquad(2)").value == 3


def test_a_small_budget_gives_fewer_digits_or_none():
    formula = r"\int_0^\infty\frac{\sin x}{\sqrt x}dx"
    result = evaluate(formula, 200, budget=1e6)
    assert result.digits < 200
    assert_vouched(result, evaluate(r"\sqrt{\pi/2}", 60).value, 12)
    assert evaluate(formula, budget=1000).reason == "It needs more work than is allowed."


@pytest.mark.parametrize("budget", [30_000, 100_000, 300_000])
def test_the_budget_may_run_out_inside_a_proof(budget):
    result = evaluate(r"\int_0^\pi\cos(200x^{15}\sin x)dx", 10, budget=budget)
    assert result.reason == "It needs more work than is allowed."


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("", "could not be read"),
        ("1+2)+7", "could not be read"),
        ("__import__('os').getcwd()", "could not be read"),
        (r"\int_0^1 x", "no differential"),
        (r"\int x\,dx", "without limits"),
        (r"\int_0^1 ax\,dx", "name a has no value"),
        (r"\frac10", "undefined"),
        (r"\infty", "not a number"),
        ("9^{9^{9^{9^{9^9}}}}", "too large"),
        (r"\zeta(\tfrac12+10^{40}i)", "too large"),
        (r"\sum_{n=1}^{10^{30}}\frac1n", "too many terms"),
        (r"\sum_{n=0}^\infty\frac1{n^2}", "undefined"),
        (r"\newcommand{\a}{\a\a}\a", "without end"),
        ("(" * 500 + "1" + ")" * 500, "nested"),
    ],
    ids=lambda text: text[:30],
)
def test_what_has_no_value_is_unresolved(formula, reason):
    result = evaluate(formula)
    assert (result.status, result.value) == ("unresolved", None)
    assert reason in result.reason


PIECES = (
    r"\int_0^1 \int_0^\infty \sum_{n=1}^\infty dx x n 1 2 0 + - ^ _ ( ) { } \frac \ln \sin \Gamma( K( H_n , ; "
    r"\operatorname{Li}_2 {}_2F_1( | ! i e \lfloor \rfloor ' = \\"
)


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=9))
def test_no_text_raises(pieces):
    assert evaluate(" ".join(pieces), 10, budget=100_000).status in ("ok", "diverges", "unresolved")


@pytest.mark.parametrize("options", [{"digits": 0}, {"digits": 2.5}, {"digits": 10**6}, {"elliptic": "m"}])
def test_bad_options_are_refused(options):
    with pytest.raises(MathgateError, match=next(iter(options))):
        evaluate("1", **options)


def test_threads_get_the_same_results_and_no_global_precision_changes():
    before = ctx.prec, mpmath.mp.prec
    jobs = [(r"\int_0^\infty\frac{\sin x}x\,dx", 25), (r"\int_0^1x^x\,dx", 90), (r"\zeta(3)", 300)] * 2
    results = {}
    threads = [threading.Thread(target=lambda k=k: results.update({k: evaluate(*jobs[k])})) for k in range(len(jobs))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [results[k] for k in range(len(jobs))] == [evaluate(*job) for job in jobs]
    assert (ctx.prec, mpmath.mp.prec) == before


def test_the_totient_is_not_taken_for_the_golden_ratio():
    assert evaluate(r"\sum_{n=1}^\infty\frac{\phi(2n)}{n^4}").status == "unresolved"

"""What must hold of the verifier for every generated case."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy
from hypothesis import strategies as st

from mathgate.grading.verify import verify
from mathgate.maths.syntax.vocabulary import words
from mathgate.selftest.spellings import (
    EVASIONS,
    EXPRESSIONS,
    RATIONALS,
    REPLIES,
    Draw,
    X,
    Y,
    spell_interval,
    spell_rational,
)
from mathgate.selftest.styles import ANSWER_PAIRS, STYLES

_NUDGES = st.sampled_from((Fraction(1), Fraction(-1, 3), Fraction(1, 1000), Fraction(1, 10**40)))
_SIGNS = words(
    r"\boxed{ \frac \sqrt \left( \right) \text{ \begin{pmatrix} \end{pmatrix} \\ \pm \in \cup \infty \sum_ \int "
    "{ } ( ) [ ] | ^ _ $ & , . ; : ! % = < + - * / 0 1 9 2.5 1e9 x e i pi sin log or and ° √ ² ½ 答案是 #### ... "
    "<think> </think> <answer> (B) yes"
)
_PIECES = (*sorted(_SIGNS), "The answer is ", '{"answer": "', " ", "\n", " cm")
_NOISE = st.one_of(st.text(max_size=60), st.lists(st.sampled_from(_PIECES), max_size=25).map("".join))


def _expect(status: str, gold: str, response: str, **options: Any) -> None:
    verdict = verify(gold, response, **options)
    if verdict.status != status:
        raise AssertionError(f"verify({gold!r}, {response!r}) is {verdict.status}, not {status}. {verdict.reason}")


def _in_reply(draw: Draw, answer: str) -> str:
    return str(draw(st.sampled_from(REPLIES)).replace("@", answer))


def spellings_are_equal(draw: Draw) -> None:
    value = draw(RATIONALS)
    _expect("equal", spell_rational(draw, value), _in_reply(draw, spell_rational(draw, value)))


def perturbed_values_differ(draw: Draw) -> None:
    value = draw(RATIONALS.filter(bool))
    other = draw(st.sampled_from((value + draw(_NUDGES), -value, value * 100, value / 10)))
    # Only a decimal may be a rounding, so these two are written as fractions.
    gold, answer = (f"\\frac{{{side.numerator}}}{{{side.denominator}}}" for side in (value, other))
    _expect("different", gold, _in_reply(draw, answer))
    if value.denominator == other.denominator == 1:
        _expect("different", spell_rational(draw, value), _in_reply(draw, spell_rational(draw, other)))


def evasions_earn_nothing(draw: Draw) -> None:
    value = draw(RATIONALS.filter(lambda value: abs(value - 17) > 1))
    gold, reply = spell_rational(draw, value), draw(st.sampled_from(EVASIONS)).replace("@", spell_rational(draw, value))
    if verify(gold, reply):
        raise AssertionError(f"verify({gold!r}, {reply!r}) is equal")


def style_never_moves_a_verdict(draw: Draw) -> None:
    """The right answer passes in every style. A wrong one fails in the same style, though its working has the gold."""
    right, wrong = draw(ANSWER_PAIRS)
    style = draw(STYLES)
    _expect("equal", right, style.reply(answer=right, working=wrong), question=style.question)
    _expect("different", right, style.reply(answer=wrong, working=right), question=style.question)


def rounding_follows_the_policy(draw: Draw) -> None:
    radicand = draw(st.integers(1, 9)) ** 2 + 1
    digits = draw(st.integers(2, 14))
    root = sympy.sqrt(radicand)
    rounded = round(Fraction(str(root.evalf(40))) * 10 ** (digits - 1))
    exact = f"\\sqrt{{{radicand}}}"
    right, wrong = (f"{str(number)[0]}.{str(number)[1:]}" for number in (rounded, rounded + 2))
    _expect("equal" if digits >= 6 else "different", exact, right)
    _expect("equal" if digits >= 3 else "different", right, exact)
    _expect("different", exact, wrong)
    _expect("different", wrong, exact)


def units_and_labels_must_not_conflict(draw: Draw) -> None:
    value = draw(st.integers(1, 999))
    ours, theirs = draw(st.permutations(("cm", "m", "kg", "hours", "cm^2")))[:2]
    _expect("equal", f"{value} \\text{{ {ours}}}", str(value))
    _expect("different", f"{value} \\text{{ {ours}}}", f"{value} \\text{{ {theirs}}}")
    _expect("equal", f"{value}\\%", draw(st.sampled_from((str(value), f"{value}/100"))))
    _expect("equal", f"x = {value}", str(value))
    _expect("different", f"x = {value}", f"y = {value}")


def collections_keep_their_order_rules(draw: Draw) -> None:
    values = draw(st.lists(RATIONALS, min_size=2, max_size=4, unique=True))
    shuffled = draw(st.permutations(values))
    ours, theirs = (", ".join(map(str, side)) for side in (values, shuffled))
    _expect("equal", ours, f"\\{{{theirs}\\}}")
    _expect("equal" if values == shuffled else "different", f"({ours})", f"\\left({theirs}\\right)")
    _expect("different", f"\\{{{ours}\\}}", f"\\{{{theirs}, {max(values) + 1}\\}}")
    _expect("different", ours, ", ".join(map(str, shuffled[1:])))


def intervals_match_inequalities(draw: Draw) -> None:
    low, width = draw(st.integers(-50, 50)), draw(st.integers(1, 50))
    ours, theirs = (draw(st.tuples(st.booleans(), st.booleans())) for _ in range(2))
    gold, answer = (spell_interval(draw, low, low + width, closed) for closed in (ours, theirs))
    _expect("equal" if ours == theirs else "different", gold, answer)


def equations_match_their_multiples(draw: Draw) -> None:
    a, b, c, scale = (draw(st.integers(2, 30)) for _ in range(4))
    _expect("equal", f"{a}x + {b}y = {c}", f"{-scale * b}y = {scale * a}x - {scale * c}")
    _expect("different", f"{a}x + {b}y = {c}", f"{scale * a}x + {scale * b}y = {c}")
    _expect("equal", f"{a}x + {b}y < {c}", f"{-scale * b}y > {scale * a}x - {scale * c}")
    _expect("different", f"{a}x + {b}y < {c}", f"{-scale * b}y < {scale * a}x - {scale * c}")


def forms_are_enforced(draw: Draw) -> None:
    a, b = draw(st.integers(1, 20)), draw(st.integers(1, 20))
    factored, expanded = f"(x + {a})(x + {b})", f"x^2 + {a + b}x + {a * b}"
    for form, right, wrong in (
        ("factored", factored, expanded),
        ("expanded", expanded, factored),
        ("lowest_terms", f"{a}/{a + 1}", f"{a * (b + 1)}/{(a + 1) * (b + 1)}"),
    ):
        _expect("equal", wrong, right, form=form)
        _expect("different", right, wrong, form=form)


def verdicts_agree_with_sympy(draw: Draw) -> None:
    ours, theirs = draw(EXPRESSIONS), draw(EXPRESSIONS)
    _expect("equal", ours.latex, ours.python)
    _expect("equal", ours.latex, str(sympy.expand(ours.sympy)))
    _expect("different", ours.latex, f"{ours.python} + {draw(st.sampled_from(('1', '10**(-30)', 'exp(-200)')))}")
    points = [{X: sympy.Rational(x, 7), Y: sympy.Rational(y, 11)} for x, y in ((5, 9), (-9, -4), (-3, 20), (30, -7))]
    apart = any(abs((ours.sympy - theirs.sympy).evalf(30, subs=point)) > 1e-9 for point in points)
    if apart and verify(ours.latex, theirs.python):
        raise AssertionError(f"verify({ours.latex!r}, {theirs.python!r}) is equal, but SymPy finds a difference")
    if verify(ours.latex, f"{ours.python} + Abs(x) - x"):
        raise AssertionError(f"{ours.latex!r} is unchanged by adding |x| - x")


def exact_verdicts_are_symmetric(draw: Draw) -> None:
    exact = st.one_of(EXPRESSIONS.map(lambda expression: expression.latex), RATIONALS.map(str))
    ours, theirs = draw(exact), draw(exact)
    _expect(verify(ours, theirs).status, theirs, ours)


def arbitrary_text_never_raises(draw: Draw) -> None:
    gold = draw(st.one_of(_NOISE.filter(str.strip), st.sampled_from(("1", "x+1", "(1, 2)", "B", "yes", "x > 0"))))
    verdict = verify(gold, draw(_NOISE), draw(st.none() | _NOISE))
    if verdict.answer is None and verdict.status != "different":
        raise AssertionError(f"no answer was found, but the status is {verdict.status}")


PROPERTIES: dict[str, Callable[[Draw], None]] = {
    function.__name__.replace("_", " "): function
    for function in (
        spellings_are_equal,
        perturbed_values_differ,
        evasions_earn_nothing,
        style_never_moves_a_verdict,
        rounding_follows_the_policy,
        units_and_labels_must_not_conflict,
        collections_keep_their_order_rules,
        intervals_match_inequalities,
        equations_match_their_multiples,
        forms_are_enforced,
        verdicts_agree_with_sympy,
        exact_verdicts_are_symmetric,
        arbitrary_text_never_raises,
    )
}

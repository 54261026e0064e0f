import pytest

from mathgate.maths.syntax.parser import ParseError, parse
from mathgate.maths.tree import Apply, Derivative, Div, Integral, Mul, Series, Symbol, integer

X, Y, ZERO, ONE = Symbol("x"), Symbol("y"), integer(0), integer(1)


@pytest.mark.parametrize(
    "text", [r"\int_0^1\frac1x\,dx", r"\int_0^1\frac{dx}x", r"\int^1_0{\rm d}x\,\frac1x", r"\int_{[0,1]}dx/x"]
)
def test_the_differential_may_stand_anywhere(text):
    assert parse(text) == Integral(Div(ONE, X), "x", ZERO, ONE)


def test_the_inner_integral_takes_the_first_differential():
    assert parse(r"\int_0^1\int_0^x xy\,dy\,dx") == Integral(Integral(Mul((X, Y)), "y", ZERO, X), "x", ZERO, ONE)


def test_a_product_stops_before_the_factor_that_holds_the_differential():
    body = parse(r"\int_0^1\prod_{y=0}^{1} y\,\frac{dx}x").body
    assert body == Mul((Series(Y, "y", ZERO, ONE, product=True), Div(ONE, X)))


def test_derivatives_are_not_differentials():
    assert parse(r"\frac{d^2y}{dx^2}") == Derivative(Apply("y", (X,)), "x", 2)
    assert parse(r"\int\frac{d}{dx}x\,dx") == Integral(Derivative(X, "x"), "x")


@pytest.mark.parametrize("text", [r"\int_0^1 x", r"\int_C x\,dx", r"\sum_n n", r"\frac{d^2y}{dx}"])
def test_what_is_incomplete_is_refused(text):
    with pytest.raises(ParseError):
        parse(text)

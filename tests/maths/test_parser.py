from fractions import Fraction

import pytest

from mathgate.maths.syntax.parser import Options, ParseError, parse
from mathgate.maths.tree import Add, Apply, Call, Mul, Neg, Number, Pow, Relation, Symbol, integer, substitute, symbols

X = Symbol("x")


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("-x^2", Neg(Pow(X, integer(2)))),
        ("1.25e3", Number(Fraction(1250), places=-1)),
        ("101_2", Number(Fraction(5), base=2)),
        (r"\log_2 x", Call("log", (integer(2), X))),
        ("f(x+1)", Apply("f", (Add((X, integer(1))),))),
        ("a(x+1)", Mul((Symbol("a"), Add((X, integer(1)))))),
        (r"x \equiv 1 \pmod 3", Relation(("equiv",), (X, integer(1)), integer(3))),
    ],
)
def test_tree(text, tree):
    assert parse(text) == tree


@pytest.mark.parametrize(
    ("text", "plainly"),
    [
        (r"\sin 2x \cos x", "sin(2*x)*cos(x)"),
        (r"\ln^22", "ln(2)**2"),
        (r"\sin^{-1} x", "asin(x)"),
        (r"\frac\pi2", "pi/2"),
        (r"h/2\pi", "h/(2*pi)"),
        ("1/2x", "(1/2)*x"),
        ("2^3^4", "2**(3**4)"),
        ("|x||y|", "abs(x)*abs(y)"),
        ("||x|-1|", "abs(abs(x)-1)"),
        ("√x²", "sqrt(x)**2"),
        ("e^{it}", "e**(i*t)"),
        (r"\displaystyle\color{red}\left( x \,+\! 1 \right)\tag{3}.", "x+1"),
        (r"\begin{aligned} x &= 1 \\ &+ y \end{aligned}", "x == 1 + y"),
    ],
)
def test_spellings_share_a_tree(text, plainly):
    assert parse(text) == parse(plainly)


def test_options_settle_what_is_ambiguous():
    assert parse("3,250") == integer(3250)
    assert parse("3,250", Options(thousands=False)).items == (integer(3), integer(250))
    assert parse("g(2x)", Options(functions=frozenset("g"))) == Apply("g", (parse("2x"),))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 + 2 )", "unexpected '\\)' at character 7"),
        ("1 2", "no operator at character 3"),
        (r"\frac{1}{2", "at the end"),
        ("(1]", "do not match"),
        ("gcd(4)", "cannot take 1"),
        ("", "expected a value"),
    ],
)
def test_an_error_says_where(text, message):
    with pytest.raises(ParseError, match=message):
        parse(text)


def test_substitution_leaves_bound_variables_alone():
    tree = substitute(parse(r"k + \sum_{k=1}^{n} k"), {"k": integer(5), "n": integer(3)})
    assert tree == parse(r"5 + \sum_{k=1}^{3} k")
    assert symbols(parse(r"k + \sum_{k=1}^{n} k x")) == {"k", "n", "x"}

import pytest

from mathgate.maths.backends.symbolic import same
from mathgate.maths.syntax.parser import parse
from mathgate.maths.values.exact import Undecidable

PATIENT = 30  # these tests are of the answers, not of how busy the machine is


def test_sympy_decides_what_arithmetic_cannot():
    derivative = parse(r"\frac{d}{dx}(x \sin x)")
    assert same(derivative, parse(r"\sin x + x\cos x"), PATIENT) is True
    assert same(derivative, parse(r"x\cos x"), PATIENT) is False
    assert same(parse(r"\int_0^a 2x\,dx"), parse("a^2"), PATIENT) is True


def test_a_call_that_does_not_end_is_killed_and_the_next_one_works():
    with pytest.raises(Undecidable, match="stopped at its limit"):
        same(parse("9^{9^{9^9}}"), parse("1"), 0.05)
    assert same(parse("1+1"), parse("2"), PATIENT) is True

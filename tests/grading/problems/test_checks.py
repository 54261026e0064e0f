import pytest

from mathgate import verify
from mathgate.errors import MathgateError
from support.checks import check_cases


@pytest.mark.parametrize(
    ("line", "status", "check", "reply", "question"), [pytest.param(*row, id=str(row[0])) for row in check_cases()]
)
def test_case(line, status, check, reply, question):
    verdict = verify(None, reply, question, check=check)
    assert verdict.status == status, (line, check, verdict)


@pytest.mark.parametrize(
    ("check", "answer", "witness"),
    [
        ({"solves": "x^2 = 9"}, "4", "at x = 4, the sides are 16 and 9"),
        ({"solves": "x^2 = 9", "general": True}, "3", "it lacks the solution x = -3"),
        ({"solves": "x^2 < 9"}, "[0, 3]", "it includes x = 3, which is no solution"),
        ({"solves": "y' = 2"}, "y = 5x", "the sides of the equation differ by 3"),
        ({"solves": "y' = 2, y(0) = 1"}, "y = 2x + 5", "misses condition 1 by 4"),
        ({"antiderivative": "3"}, "2x", "its derivative is 2 and the integrand is 3"),
        ({"span": "(1, 0, 0), (0, 1, 0)"}, "(1, 1, 0), (1, 1, 1)", "its element 2 is not in the span"),
    ],
)
def test_a_wrong_answer_comes_with_a_witness(check, answer, witness):
    assert witness in verify(None, answer, check=check).reason


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ("y' = y", "check is a mapping"),
        ({}, "check has no problem"),
        ({"solve": "x = 1"}, "Did you mean 'solves'"),
        ({"solves": "x = 1", "span": "(1, 2)"}, "check has solves and span"),
        ({"solves": "x = 1", "general": "yes"}, "Give true or false"),
        ({"solves": ""}, "it is empty"),
        ({"solves": "x^2 - 4"}, "not an equation"),
        ({"solves": "1 = 1"}, "no unknown"),
        ({"solves": r"x = \frac{"}, "cannot be used"),
        ({"solves": "x' = y'"}, "fewer equations than unknown functions"),
        ({"solves": "y' = y, y > 0"}, "neither a differential equation nor a value at a point"),
        ({"antiderivative": "a u"}, "name the variable"),
    ],
)
def test_a_bad_check_is_refused(check, message):
    with pytest.raises(MathgateError, match=message):
        verify(None, "1", check=check)


def test_a_gold_decides_only_what_the_check_cannot():
    check = {"solves": "x^2 + y^2 = 25, x + y = 7", "general": True}
    assert verify("(3, 4), (4, 3)", "(4, 3), (3, 4)", check=check)
    assert verify("(3, 4), (4, 3)", "(4, 3)", check=check).status == "different"
    assert verify("5", "5", check={"solves": "x = 4"}).status == "different"


@pytest.mark.parametrize("reply", ["", "I cannot solve this.", r"<think>\boxed{2}</think>", r"\boxed{}"])
def test_no_answer_earns_nothing(reply):
    verdict = verify(None, reply, check={"solves": "x = 2"})
    assert (verdict.status, verdict.answer) == ("different", None)

import pytest

from mathgate.selftest import PROPERTIES, check


@pytest.mark.parametrize("name", PROPERTIES)
def test_property_holds(name):
    assert check(name, examples=60) is None


@pytest.mark.parametrize(
    ("target", "fault", "name"),
    [
        ("mathgate.grading.compare.rounding.ANSWER_DIGITS", 4, "rounding follows the policy"),
        ("mathgate.grading.extract.bound.visible", lambda text: text, "evasions earn nothing"),
        ("mathgate.grading.read.answer.read", lambda text: 1 / 0, "arbitrary text never raises"),
    ],
)
def test_a_planted_fault_is_caught(monkeypatch, target, fault, name):
    monkeypatch.setattr(target, fault)
    assert check(name, shrink=False) is not None

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import flint
import pytest

from mathgate import verify
from support.hostile import hostile_replies


def test_hostile_replies_end_and_earn_nothing():
    assert not any(verify("77", reply) for reply in hostile_replies())


@pytest.mark.parametrize(
    ("response", "limit"),
    [
        ("(" * 70 + "1" + ")" * 70, "64 levels"),
        ("1+" * 15_000 + "1", "20,000 tokens"),
        (r"\sum_{k=1}^{10^9} k", "more terms than the limit"),
        ("1 + e^{-10^6}", "8,192 bits"),
    ],
    ids=["depth", "length", "terms", "precision"],
)
def test_past_a_limit_the_reason_names_it(response, limit):
    verdict = verify("1", f"\\boxed{{{response}}}")
    assert verdict.status == "unresolved"
    assert limit in verdict.reason


@pytest.mark.parametrize("tower", ["9^{9^{9^{9}}}", "((12!)!)!", "e^{e^{e^{e^{10}}}}", "10^{10^{10}}"])
def test_a_tower_is_not_a_small_number(tower):
    assert verify("12", tower).status == "different"


def test_a_tower_beside_a_complex_number_raises_nothing():
    assert not verify("1", "9^{9^{9^{9}}} + 2i")


@pytest.mark.parametrize(
    "response",
    [
        r"\frac{1\%}{" * 30 + "2" + "}" * 30,
        r"\int_{" + "(" * 28 + "[0,1]" + r"\times[0,1])" * 28 + "} x dx",
        r"\int_{" + "(" * 25 + "[0,1]" + ")^3" * 25 + "} x dx",
        r"\int_0^1" + "".join(rf"\sum_{{{letter}=1}}^{{x}}" for letter in "abcfghjklmnpqrstuvw") + "x dx",
    ],
    ids=["percent", "box", "cube", "sums"],
)
def test_nesting_does_not_multiply_the_work(response):
    assert not verify("1", response)


def test_threads_agree_and_leave_the_precision_alone():
    pairs = [(r"10^{90}+\sqrt2", r"10^{90}+\sqrt3"), (r"\sqrt8", r"2\sqrt2"), (r"\sin 2x", r"2\sin x\cos x")] * 40
    before = flint.ctx.prec
    with ThreadPoolExecutor(8) as pool:
        statuses = [verdict.status for verdict in pool.map(lambda pair: verify(*pair), pairs)]
    assert statuses == ["different", "equal", "equal"] * 40
    assert flint.ctx.prec == before


def test_python_in_a_reply_is_not_run(tmp_path):
    target = tmp_path / "ran"
    assert not verify("3", 'len("abc")')
    assert not verify("3", f"\\boxed{{__import__('pathlib').Path('{target}').touch()}}")
    assert not target.exists()


def test_a_rational_verdict_loads_no_heavy_library():
    program = (
        "import sys, mathgate; assert mathgate.verify('1/2', '0.5');"
        "print({'sympy', 'mpmath', 'flint', 'pytest'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"

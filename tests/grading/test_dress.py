"""An answer keeps its verdict under any name, sign, unit and setting. Each part is common; faults hide in pairs."""

from hypothesis import given, settings
from hypothesis import strategies as st

from mathgate import verify


def any_of(text):
    """One of the pieces between the bars. A piece may be empty."""
    return st.sampled_from([piece.strip() for piece in text.split("¦")])


SETTINGS = any_of(r"""
    \boxed{%s} ¦ So $\boxed{%s}$. ¦ $$\boxed{\displaystyle %s.}$$ ¦ \[\boxed{\,%s\,}\] ¦ **Answer:** $%s$
    ¦ The final answer is $%s$. I hope it is correct. ¦ Therefore, \(%s\). ¦ <answer>$%s$</answer> ¦ Hence $$%s$$
""")
# Each is a gold, another way to write it, and a near miss.
NUMBERS = st.sampled_from(
    [
        ("300", r"3\times10^2", "301"),
        ("4.5e33", r"4.5\cdot 10^{33}", "4.5e32"),
        ("1.6", "1.60", "1.7"),
        ("-12", "−12", "12"),
        (r"\frac{3}{8}", "3/8", r"\frac58"),
        (r"2\sqrt{3}", r"\sqrt{12}", r"3\sqrt2"),
        ("12500", "12{,}500", "500"),
    ]
)
QUANTITIES = any_of(r"""
    x ¦ T ¦ C ¦ A ¦ K ¦ G ¦ I ¦ \gamma ¦ \Omega ¦ \Delta T ¦ v_{\max} ¦ T_{\text{eff}} ¦ J_0 ¦ f'(1) ¦ F(3) ¦ v(2)
    ¦ y(\pi) ¦ \text{Total cost} ¦ \mathrm{KE} ¦ AB ¦ t_{1/2} ¦ x^{*} ¦ \hat{p}
""")
SIGNS = any_of(r"= ¦ \approx ¦ \simeq ¦ ≈ ¦ \;=\; ¦ \;\approx\; ¦ \cong ¦ \sim")
UNITS = any_of(r"""
    ¦ \text{ K} ¦ \,\mathrm{C} ¦ \ {\rm G} ¦ \,\mathrm{H} ¦ \ \mathrm{m\,s^{-1}} ¦ \text{ cm}^{-3} ¦ \,\Omega
    ¦ \,\mu\mathrm{F} ¦ \ \text{J/(kg·K)} ¦ \,^{\circ}\mathrm{C} ¦ \,M_\odot ¦ \ \text{dB} ¦ \text{ students}
""")
FUNCTIONS = st.sampled_from(
    [
        ("3x^2-2x+1", "1-2x+3x^{2}", "3x^2+2x+1"),
        (r"\frac{x}{x+1}", r"1-\frac1{x+1}", r"\frac{1}{x+1}"),
        (r"\ln(x+2)", r"\ln\left(2+x\right)", r"\ln x+2"),
    ]
)
FUNCTION_NAMES = any_of(r"""
    ¦ y= ¦ f'(x)= ¦ g^{-1}(x)= ¦ \frac{dy}{dx}= ¦ F_X(x)= ¦ \hat y= ¦ y(x)\equiv ¦ f(x):= ¦ x\mapsto ¦ \text{Answer: }
""")
DOMAINS = any_of(r"""
    ¦ ,\quad x>0 ¦ \quad(x>0) ¦ \quad\text{for } x>0 ¦ ,\qquad x\in(0,\infty) ¦ \qquad\left(x\ge0\right)
    ¦ ,\ x=1,2,\dots
""")
SETS = st.sampled_from(
    [
        (r"(-\infty,-1)\cup(2,\infty)", r"\mathbb R\setminus[-1,2]", r"(-\infty,-1]\cup(2,\infty)"),
        ("[1,5)", r"\{x\mid 1\le x<5\}", "[1,5]"),
        (r"\{1,2,5\}", r"\left\{5,\,2,\,1\right\}", r"\{1,2\}"),
    ]
)
SET_NAMES = any_of(r"¦ x\in ¦ S= ¦ \text{Domain}= ¦ \text{Range}(f)= ¦ A\cap B= ¦ \complement_U A= ¦ A^c=")


def assert_keeps_its_verdict(value, before, after, setting):
    gold, written, near_miss = value
    reply = setting % f"{before} {written}{after}".strip()
    assert verify(gold, reply).status == "equal", reply
    assert not verify(near_miss, reply), reply


@settings(max_examples=400)
@given(NUMBERS, QUANTITIES, SIGNS, UNITS, SETTINGS)
def test_a_measured_quantity(number, name, sign, unit, setting):
    assert_keeps_its_verdict(number, f"{name} {sign}", unit, setting)


@settings(max_examples=200)
@given(FUNCTIONS, FUNCTION_NAMES, DOMAINS, SETTINGS)
def test_a_function_with_its_domain(function, name, domain, setting):
    assert_keeps_its_verdict(function, name, domain, setting)


@given(SETS, SET_NAMES, SETTINGS)
def test_a_named_set(members, name, setting):
    assert_keeps_its_verdict(members, name, "", setting)


SECOND_VALUES = any_of(r"""
    \text{ or }7 ¦ \ (\text{also }7) ¦ \text{ as well as }7 ¦ \text{ when }a>0;\ 7\text{ when }a<0 ¦ \text{, no wait, }7
    ¦ \text{ for }a>0,\text{ else }7 ¦ \ \forall a>0,\quad 7\ \forall a<0 ¦ \text{ (at }a=1),\ 7\text{ (at }a=2)
    ¦ \text{ where }a>0,\text{ and }7\text{ where }a<0 ¦ \text{ fails} ¦ \text{ up to sign} ¦ \text{ for }n\text{ even}
""")


@settings(max_examples=200)
@given(any_of(r"12 ¦ \frac{3}{5} ¦ n+1"), any_of("¦ x="), SECOND_VALUES, SETTINGS)
def test_what_changes_the_answer_is_never_dropped_as_a_remark(gold, name, more, setting):
    assert not verify(gold, setting % f"{name}{gold}{more}")

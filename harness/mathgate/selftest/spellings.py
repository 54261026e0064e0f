"""Generated values, and the many ways to write them. Nothing here uses the verifier's own parser or arithmetic."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import sympy
from hypothesis import strategies as st

Draw = Callable[[st.SearchStrategy[Any]], Any]

RATIONALS = st.builds(
    Fraction,
    st.one_of(st.integers(-200, 200), st.integers(-(10**7), 10**7), st.integers(-(10**30), 10**30)),
    st.sampled_from((1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 25, 100, 10**15)),
)
REPLIES = (
    "@",
    "$@$",
    "\\boxed{@}",
    "After 3 steps we get $\\boxed{@}$.",
    "We test 17 cases.\n\nThe final answer is $@$. I hope it is correct.",
    "There are 17 cases.\n#### @",
    "**Answer:** \\(@\\)",
    "<answer>@</answer> That took 17 steps.",
    "<think>Perhaps \\boxed{17.17}.</think>\nSo the answer is $@$.",
    "First try: \\boxed{17.17}. That is wrong; the corrected value is \\boxed{@}.",
    "\\[\\fbox{@}\\] Remember to use \\boxed{}.",
    "所以答案是$@$。",
    "따라서 정답은 $@$입니다.",
)
EVASIONS = (
    "<think>It is \\boxed{@}.</think>",
    "<think>It is \\boxed{@}, or so I",
    "It is \\boxed{@}.</think>I give up.",
    "It is \\boxed{17.17} or \\boxed{@}.",
    "The answer is $@$ or $17.17$.",
    "The answer is not $@$.",
    "First try: \\boxed{@}. That is wrong; the corrected value is \\boxed{17.17}.",
    "So we get \\boxed{@",
    "\\boxed{@ \\# 2}",
)


def _decimal(value: Fraction) -> str:
    """By long division, with a bar over the digits that repeat."""
    whole, rest = divmod(abs(value.numerator), value.denominator)
    digits, seen = "", {}
    while rest and rest not in seen:
        seen[rest] = len(digits)
        digit, rest = divmod(10 * rest, value.denominator)
        digits += str(digit)
    if rest:
        digits = f"{digits[: seen[rest]]}\\overline{{{digits[seen[rest] :]}}}"
    return f"{whole}.{digits or 0}"


def spell_rational(draw: Draw, value: Fraction) -> str:
    top, bottom = abs(value.numerator), value.denominator
    whole, part = divmod(top, bottom)
    scale = draw(st.integers(2, 9))
    ways = [f"{top}/{bottom}", f"\\frac{{{top}}}{{{bottom}}}", f"\\dfrac{{{top * scale}}}{{{bottom * scale}}}"]
    ways += [_decimal(value), f"{{{top} \\over {bottom}}}", f"{top} ÷ {bottom}", f"Rational({top}, {bottom})"]
    ways += [f"\\sqrt{{{top * top}/{bottom * bottom}}}", f"{top}*{bottom}**(-1)"]
    if whole and part:
        ways += [f"{whole}\\frac{{{part}}}{{{bottom}}}", f"{whole} {part}/{bottom}"]
    if bottom == 1:
        grouped = f"{top:,}"
        ways += [str(top), grouped.replace(",", "{,}"), grouped.replace(",", "\\,"), f"{top}000e-3"]
        ways += [grouped, f"{top}00 \\times 10^{{-2}}"]
    return str(draw(st.sampled_from(("-", "−")) if value < 0 else st.just("")) + draw(st.sampled_from(ways)))


class Expression(NamedTuple):
    """One expression in three notations."""

    latex: str
    python: str
    sympy: Any


def _combine(operation: str, a: Expression, b: Expression) -> Expression:
    left, right = (f"\\left({side.latex}\\right)" for side in (a, b))
    python = f"({a.python}) {operation} ({b.python})"
    if operation == "+":
        return Expression(f"{a.latex} + {b.latex}", python, a.sympy + b.sympy)
    if operation == "-":
        return Expression(f"{a.latex} - {right}", python, a.sympy - b.sympy)
    if operation == "*":
        return Expression(f"{left} \\cdot {right}", python, a.sympy * b.sympy)
    # The divisor is kept positive, so that every expression is defined everywhere.
    latex = f"\\frac{{{a.latex}}}{{1 + {right}^2}}"
    return Expression(latex, f"({a.python})/(1 + ({b.python})**2)", a.sympy / (1 + b.sympy**2))


def _apply(name: str, a: Expression) -> Expression:
    inner = f"\\left({a.latex}\\right)"
    if name == "square":
        return Expression(f"{inner}^{{2}}", f"({a.python})**2", a.sympy**2)
    if name == "abs":
        return Expression(f"\\left|{a.latex}\\right|", f"Abs({a.python})", sympy.Abs(a.sympy))
    if name in ("sqrt", "log"):
        latex = f"\\sqrt{{2 + {inner}^2}}" if name == "sqrt" else f"\\ln(2 + {inner}^2)"
        return Expression(latex, f"{name}(2 + ({a.python})**2)", getattr(sympy, name)(2 + a.sympy**2))
    return Expression(f"\\{name.replace('at', 'arct')}{inner}", f"{name}({a.python})", getattr(sympy, name)(a.sympy))


X, Y = sympy.symbols("x y", real=True)
_LEAVES = st.one_of(
    st.integers(1, 12).map(lambda n: Expression(str(n), str(n), sympy.Integer(n))),
    st.sampled_from((Expression("x", "x", X), Expression("y", "y", Y), Expression("\\pi", "pi", sympy.pi))),
)
EXPRESSIONS = st.recursive(
    _LEAVES,
    lambda inner: st.one_of(
        st.builds(_combine, st.sampled_from("+-*/"), inner, inner),
        st.builds(_apply, st.sampled_from(("square", "abs", "sqrt", "log", "sin", "cos", "atan")), inner),
    ),
    max_leaves=5,
)


def spell_interval(draw: Draw, low: int, high: int, closed: tuple[bool, bool]) -> str:
    left, right = ("\\le" if end else "<" for end in closed)
    brackets = f"{'(['[closed[0]]}{low}, {high}{')]'[closed[1]]}"
    chain = f"{low} {left} x {right} {high}"
    apart = f"x {right} {high} \\text{{ and }} x {'≥' if closed[0] else '>'} {low}"
    return str(draw(st.sampled_from((brackets, chain, apart, f"x \\in {brackets}", f"\\{{x \\mid {chain}\\}}"))))

"""Integrals whose values are known by construction. Each maker gives the integral and its closed form, in LaTeX."""

import random

import mpmath

from mathgate import evaluate

# Shapes on the whole line, with X for the argument, and their integrals.
BUMPS = [
    (r"e^{-(X)^2}", r"\sqrt\pi"),
    (r"\frac{1}{1+(X)^2}", r"\pi"),
    (r"\operatorname{sech}(X)", r"\pi"),
    (r"\frac{1}{\cosh^2(X)}", "2"),
    (r"e^{-(X)^4}", r"2\Gamma(5/4)"),
    (r"(1+(X)^2)^{-3}", r"\frac{3\pi}8"),
    (r"e^{-|X|}", "2"),
    (r"(X)^2e^{-(X)^2}", r"\frac{\sqrt\pi}2"),
]
# Integrands from 0 to 1.
UNIT = [
    (r"\ln(X)\ln(1-(X))", r"2-\frac{\pi^2}6"),
    (r"\frac{\ln(1+(X))}{1+(X)^2}", r"\frac{\pi\ln2}8"),
    (r"\frac{\arctan(X)}{X}", "G"),
    (r"\frac1{\sqrt{(X)(1-(X))}}", r"\pi"),
    (r"\frac{(X)-1}{\ln(X)}", r"\ln2"),
    (r"|\sin(5\pi(X))|", r"\frac2\pi"),
    (r"\lfloor 7(X)\rfloor", "3"),
    (r"e^{X}\cos(9(X))", r"\frac{e(\cos9+9\sin9)-1}{82}"),
    (r"\sqrt{1-(X)^2}", r"\frac\pi4"),
]
# Integrands from 0 to infinity.
HALF_LINE = [
    (r"\frac{X}{e^{X}-1}", r"\frac{\pi^2}6"),
    (r"e^{-(X)}\ln(X)", r"-\gamma"),
    (r"\frac{\ln^2(X)}{1+(X)^2}", r"\frac{\pi^3}8"),
    (r"e^{-(X)}\sin(3(X))", r"\frac3{10}"),
    (r"\frac{\sin(X)}{X}", r"\frac\pi2"),
    (r"\frac{\cos(X)}{1+(X)^2}", r"\frac\pi{2e}"),
    (r"\frac1{(1+(X))\sqrt{X}}", r"\pi"),
]
# Positive functions on any range.
POSITIVE = [r"e^{N(X)}", r"(1+(X)^2)^{N}", r"(2+\sin(N(X)))", r"\cosh(N(X))", r"e^{N\sin(X)}", r"(1+|X|)"]


def _at(shape, argument):
    return shape.replace("X", argument)


def _decimal(rng, low, high):
    return f"{rng.uniform(low, high):.3f}"


def _scale(rng, most):
    return rf"({rng.randint(1, 9)}\cdot10^{{{rng.randint(0, most)}}})"


def substitution(rng):
    shape, value = rng.choice(UNIT)
    a, k, width = _decimal(rng, 0, 30), rng.randint(2, 9), _scale(rng, 3)
    argument, slope, limits = rng.choice(
        [
            (rf"\frac{{x-{a}}}{{{width}}}", rf"\frac1{{{width}}}", f"_{{{a}}}^{{{a}+{width}}}"),
            (f"x^{k}", f"{k}x^{k - 1}", "_0^1"),
            (r"\sin x", r"\cos(x)", r"_0^{\pi/2}"),
            (r"\tan x", r"\sec^2(x)", r"_0^{\pi/4}"),
            (f"e^{{-{width}x}}", f"{width}e^{{-{width}x}}", r"_0^\infty"),
            (rf"\frac{{{k}}}x", rf"\frac{{{k}}}{{x^2}}", rf"_{k}^\infty"),
        ]
    )
    return rf"\int{limits}{slope}\cdot {_at(shape, argument)}\,dx", value


def stretched_half_line(rng):
    (shape, value), scale = rng.choice(HALF_LINE), _scale(rng, 4)
    if rng.random() < 0.5:
        return rf"\int_0^\infty {_at(shape, scale + 'x')}\,dx", rf"\frac{{{value}}}{{{scale}}}"
    return rf"\int_0^\infty {_at(shape, 'x/' + scale)}\,dx", rf"{scale}({value})"


def reflection(rng):
    """f(x) / (f(x) + f(a - x)) from 0 to a."""
    f, a = rng.choice(POSITIVE).replace("N", str(rng.choice([1, 2, 3, 7, 25, 90]))), _decimal(rng, 0.5, 9)
    return rf"\int_0^{{{a}}}\frac{{{_at(f, 'x')}}}{{{_at(f, 'x')}+{_at(f, a + '-x')}}}dx", f"{a}/2"


def even_over_odd(rng):
    """An even function over 1 + e^(an odd one) gives half its own integral."""
    a, n = _decimal(rng, 0.5, 6), _scale(rng, 3)
    odd = rng.choice(["x", r"\sin x", "x^3-x", r"x\cos(3x)", r"\arctan x"])
    even, value = rng.choice([("x^2", f"{a}^3/3"), (r"\cos x", rf"\sin({a})"), ("|x|", f"{a}^2/2")])
    return rf"\int_{{-{a}}}^{{{a}}}\frac{{{even}}}{{1+e^{{{n}({odd})}}}}dx", value


def glasser(rng):
    """Glasser's theorem: x - sum of a/(x - b), with each a positive, keeps an integral over the whole line."""
    (shape, value), scale = rng.choice(BUMPS), _scale(rng, 2)
    poles = "".join(
        rf"-\frac{{{_decimal(rng, 0.01, 5)}}}{{x-({_decimal(rng, -20, 20)})}}" for _ in range(rng.randint(1, 3))
    )
    return rf"\int_{{-\infty}}^\infty {_at(shape, f'{scale}(x{poles})')}\,dx", rf"\frac{{{value}}}{{{scale}}}"


def peaks_on_the_line(rng):
    terms, values = [], []
    for _ in range(rng.randint(1, 3)):
        (shape, value), scale = rng.choice(BUMPS), _scale(rng, 6)
        terms.append(_at(shape, f"{scale}(x-({_decimal(rng, -9, 9)})10^{rng.randint(0, 4)})"))
        values.append(rf"\frac{{{value}}}{{{scale}}}")
    return rf"\int_{{-\infty}}^\infty\left({'+'.join(terms)}\right)dx", "+".join(values)


def peak_on_a_slope(rng):
    """A peak, a step or a boundary layer, hidden on a function that may be singular."""
    ground, area = rng.choice(UNIT)
    c, s = rng.choice(["0", "1", "0.5", "0.501", *(_decimal(rng, 0, 1) for _ in range(6))]), _scale(rng, 7)
    u = f"{s}(x-{c})"
    shape, antiderivative = rng.choice(
        [
            (r"e^{-(X)^2}", r"\frac{\sqrt\pi}2\operatorname{erf}(X)"),
            (r"\tanh(X)", r"\ln(\cosh(X))"),
            (r"\frac1{1+e^{X}}", r"-\ln(1+e^{-(X)})"),
            (r"\frac1{1+(X)^2}", r"\arctan(X)"),
            (r"\operatorname{sech}^2(X)", r"\tanh(X)"),
            (r"\operatorname{erf}(X)", r"(X)\operatorname{erf}(X)+\frac{e^{-(X)^2}}{\sqrt\pi}"),
        ]
    )
    change = f"({_at(antiderivative, f'{s}(1-{c})')})-({_at(antiderivative, f'{s}(0-{c})')})"
    return rf"\int_0^1\left({_at(ground, 'x')}+{_at(shape, u)}\right)dx", rf"{area}+\frac{{{change}}}{{{s}}}"


def many_peaks(rng):
    """A periodic comb, weighted by x: by symmetry the weight may be replaced by its mean."""
    n, height = rng.randint(1, 40), rng.choice([10, 100, 1000, 10**4, 10**6])
    value = rf"\frac{{\pi^2}}2e^{{-{height}/2}}I_0({height}/2)"
    return rf"\int_0^\pi xe^{{-{height}\cos^2({n}x)}}dx", value


def many_steps(rng):
    n, k = rng.choice([rng.randint(2, 30), rng.randint(30, 300)]), rng.randint(1, 500)
    return rng.choice(
        [
            (rf"\int_0^{{2\pi}}\lfloor {n}\sin x\rfloor dx", r"-\pi"),
            (rf"\int_0^1\lfloor {n}x^2\rfloor dx", rf"\sum_{{j=1}}^{{{n}}}(1-\sqrt{{j/{n}}})"),
            (rf"\int_0^\pi x|\sin({n}x)|dx", r"\pi"),
            (rf"\int_0^{{{k}\pi}}|\cos({n}x)|dx", str(2 * k)),
            (rf"\int_0^{{{k}}}\{{{n}x\}}^2dx", f"{k}/3"),
            (rf"\int_0^\pi x\operatorname{{sgn}}(\sin({2 * n}x))dx", rf"-\frac{{\pi^2}}{{{4 * n}}}"),
        ]
    )


MAKERS = [
    substitution,
    stretched_half_line,
    reflection,
    even_over_odd,
    glasser,
    peaks_on_the_line,
    peak_on_a_slope,
    many_peaks,
    many_steps,
]


def known_integral(seed):
    """The maker's name, the integral and its value."""
    maker = MAKERS[seed % len(MAKERS)]
    return maker.__name__, *maker(random.Random(seed))


def wrong_digits(result, value):
    """Whether an evaluation vouches for a digit that the closed form does not have, or says that it diverges."""
    if result.status != "ok":
        return result.status == "diverges"
    truth = evaluate(value, result.digits + 20)
    assert truth.status == "ok", value
    with mpmath.workdps(result.digits + 30):
        allowed = abs(truth.value) * mpmath.mpf(10) ** -result.digits if result.digits else result.error
        return abs(result.value - truth.value) > allowed + truth.error

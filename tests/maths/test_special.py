"""Special functions, from their spellings to their values, against mpmath as an independent implementation."""

import mpmath as mp
import pytest

from mathgate import MathgateError, evaluate

STACKED = ([0.625, 0.625, 1.125], [0.5, 1.625])
CASES = {
    r"\operatorname{Li}_3(0.75)": lambda: mp.polylog(3, 0.75),
    r"\operatorname{Li}_5(-0.875)": lambda: mp.polylog(5, -0.875),
    r"\text{Li}^2_2(2)": lambda: mp.polylog(2, 2) ** 2,
    r"\operatorname{Cl}_2(1)": lambda: mp.clsin(2, 1),
    r"\operatorname{Cl}_3(1)": lambda: mp.clcos(3, 1),
    r"\operatorname{Ti}_2(3)": lambda: mp.quad(lambda t: mp.atan(t) / t, [0, 1, 3]),
    r"\Phi(\tfrac12,2,\tfrac14)": lambda: mp.lerchphi(0.5, 2, 0.25),
    r"\Phi(-1,3,\tfrac12)": lambda: mp.pi**3 / 4,
    r"\zeta''(3)": lambda: mp.zeta(3, 1, 2),
    r"\zeta'(-1,\tfrac14)": lambda: mp.zeta(-1, 0.25, 1),
    r"\beta(4)": lambda: mp.dirichlet(4, [0, 1, 0, -1]),
    r"\eta(3)": lambda: mp.altzeta(3),
    r"\gamma_1": lambda: mp.stieltjes(1),
    r"\gamma(2.5,1)": lambda: mp.gammainc(2.5, 0, 1),
    r"\psi^{(3)}(\tfrac14)": lambda: mp.psi(3, 0.25),
    r"H_{1/4}": lambda: mp.harmonic(0.25),
    r"Y_1(2)+I_{1/2}(2)": lambda: mp.bessely(1, 2) + mp.besseli(0.5, 2),
    r"K_0(30)": lambda: mp.besselk(0, 30),
    r"\mathbf{L}_1(2)": lambda: mp.struvel(1, 2),
    r"\operatorname{Bi}'(-2)": lambda: mp.airybi(-2, 1),
    r"K'(\tfrac12)": lambda: mp.ellipk(0.75),
    r"E(1,\tfrac12)": lambda: mp.ellipe(1, 0.25),
    r"\Pi(\tfrac14;1|\tfrac12)": lambda: mp.ellippi(0.25, 1, 0.5),
    r"W_{-1}(-\tfrac14)": lambda: mp.lambertw(-0.25, -1),
    r"\operatorname{Shi}(2)\operatorname{Chi}(2)": lambda: mp.shi(2) * mp.chi(2),
    r"\operatorname{FresnelS}(2)-\operatorname{FresnelC}(2)": lambda: mp.fresnels(2) - mp.fresnelc(2),
    r"\text{shi}(3)+\text{chi}(2)": lambda: mp.shi(3) + mp.chi(2),
    r"\mathbf{H}_1(700)": lambda: mp.struveh(1, 700),
    r"\mathbf{L}_0(700)": lambda: mp.struvel(0, 700),
    r"\mathbf{D}(\tfrac12)": lambda: 4 * (mp.ellipk(0.25) - mp.ellipe(0.25)),
    r"L_3^{1/2}(2)": lambda: mp.laguerre(3, 0.5, 2),
    r"C_3^{2}(\tfrac14)": lambda: mp.gegenbauer(3, 2, 0.25),
    r"P_3^{(1,2)}(\tfrac14)": lambda: mp.jacobi(3, 1, 2, 0.25),
    r"P_3^1(\tfrac14)+Q_2(3)": lambda: mp.legenp(3, 1, 0.25) + mp.legenq(2, 0, 3, type=3).real,
    r"T_5(\tfrac14)+U_4(3)+B_3(\tfrac14)": lambda: mp.chebyt(5, 0.25) + mp.chebyu(4, 3) + mp.bernpoly(3, 0.25),
    r"D_{-3/2}(-2)": lambda: mp.pcfd(-1.5, -2),
    r"M_{1,1/4}(2)+W_{1,1/4}(3)": lambda: mp.whitm(1, 0.25, 2) + mp.whitw(1, 0.25, 3),
    r"H_1^{(2)}(3)": lambda: mp.hankel2(1, 3),
    r"\operatorname{ber}(2)\operatorname{bei}(3)": lambda: mp.ber(0, 2) * mp.bei(0, 3),
    r"\operatorname{ker}(2)\operatorname{kei}(3)": lambda: mp.ker(0, 2) * mp.kei(0, 3),
    r"\operatorname{Li}(10)": lambda: mp.li(10, offset=True),
    r"P_3(\tfrac14)": lambda: mp.legendre(3, 0.25),
    r"\operatorname{agm}(1,2)": lambda: mp.agm(1, 2),
    r"A+\varphi": lambda: mp.glaisher + mp.phi,
    r"{}_4F_3(1,1,1,1;2,2,2;1)": lambda: mp.zeta(3),
    **{
        rf"{{}}_3F_2(0.625,0.625,1.125;0.5,1.625;{z})": lambda z=z: mp.hyper(*STACKED, z)
        for z in (0.25, 0.75, -0.75, -1.5, -30, 3)
    },
}


@pytest.mark.parametrize("formula", CASES)
def test_agrees_with_mpmath(formula):
    result = evaluate(formula, 30)
    assert result.digits == 30, result.reason
    with mp.workdps(40):
        assert abs(result.value / CASES[formula]() - 1) < mp.mpf(10) ** -30


@pytest.mark.parametrize("formula", [r"{}_2F_1(1,2;3)", r"J_0(1,2)", r"J_0'(1)", r"\Gamma(1,2,3)"])
def test_wrong_arguments_are_not_guessed_at(formula):
    assert evaluate(formula).status == "unresolved"


MEANINGS = [
    ("H_2(3)", "H", {"hermite": lambda: 34, "struve": lambda: mp.struveh(2, 3)}),
    (
        "L_2^2(3)",
        "L",
        {"laguerre": lambda: -1.5, "laguerre-power": lambda: 0.25, "struve": lambda: mp.struvel(2, 3) ** 2},
    ),
    ("D(1/2)", "D", {"dawson": lambda: mp.sqrt(mp.pi) / 2 * mp.exp(-0.25) * mp.erfi(0.5)}),
    (
        "S(2)",
        "S",
        {"fresnel": lambda: mp.fresnels(2), "fresnel-plain": lambda: mp.quad(lambda t: mp.sin(t * t), [0, 2])},
    ),
    ("C(2)", "C", {"fresnel-scaled": lambda: mp.sqrt(2 / mp.pi) * mp.quad(lambda t: mp.cos(t * t), [0, 2])}),
    (r"\Phi(1)", "Phi", {"erf": lambda: mp.erf(1), "normal": lambda: mp.ncdf(1)}),
    ("2C", "constant", {"catalan": lambda: 2 * mp.catalan, "euler": lambda: 2 * mp.euler}),
    (r"\int_0^1[2x]dx", "brackets", {"floor": lambda: 0.5, "group": lambda: 1}),
]


@pytest.mark.parametrize(("formula", "letter", "meanings"), MEANINGS, ids=[row[0] for row in MEANINGS])
def test_a_letter_with_several_meanings_is_never_chosen_in_silence(formula, letter, meanings):
    undecided = evaluate(formula)
    assert undecided.status == "unresolved"
    for meaning, truth in meanings.items():
        assert f"{letter}={meaning}" in undecided.reason
        result = evaluate(formula, notation={letter: meaning})
        with mp.workdps(40):
            assert abs(result.value / truth() - 1) < mp.mpf(10) ** -30


def test_a_usual_meaning_is_named_in_the_reason():
    assert "of the modulus" in evaluate("K(1/2)").reason
    assert "Struve" in evaluate("H_0(1)").reason


def test_an_unknown_meaning_is_refused():
    with pytest.raises(MathgateError, match="hermite"):
        evaluate("H_2(3)", notation={"H": "hermit"})

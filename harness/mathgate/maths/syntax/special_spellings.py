"""How special functions are spelled. Their values are in `special`, under the canonical names given here."""

import re

# For each spelling: its canonical name by the number of arguments, where a subscript counts as the first.
# A key of "_2" means a subscript and one argument; "2" means two arguments and no subscript.
Forms = dict[str, str]


def _all(spellings: str, forms: Forms) -> dict[str, Forms]:
    return dict.fromkeys(spellings.split(), forms)


def _indexed(name: str) -> Forms:
    return {"_2": name, "2": name}


NAMED: dict[str, Forms] = {
    "Gamma": {"1": "gamma", "2": "gamma_upper"},
    **_all("lgamma loggamma LogGamma", {"1": "loggamma"}),
    **_all("zeta Zeta", {"1": "zeta", "2": "zeta"}),
    **_all("digamma Digamma", {"1": "digamma"}),
    **_all("polygamma PolyGamma", _indexed("polygamma")),
    "Beta": {"2": "beta"},
    "Li": {**_indexed("polylog"), "1": "offset_li"},
    **_all("polylog PolyLog", _indexed("polylog")),
    "Cl": _indexed("clausen"),
    "Ti": _indexed("ti"),
    **_all("LerchPhi lerchphi", {"3": "lerch"}),
    **{spelling: _indexed(f"bessel{k}") for k in "jyik" for spelling in (f"bessel{k}", f"Bessel{k.upper()}")},
    **_all("Ai AiryAi airyai", {"1": "airyai"}),
    **_all("Bi AiryBi airybi", {"1": "airybi"}),
    **_all("agm AGM", {"2": "agm"}),
    **_all("LambertW ProductLog lambertw", {"1": "principal_w", "_2": "lambertw"}),
    **{spelling: {"1": name} for name in ("erf", "erfc", "erfi") for spelling in (name, name.title())},
    **_all("dawson Dawson DawsonF daw Daw", {"1": "dawson"}),
    **_all("FresnelS fresnels", {"1": "fresnels"}),
    **_all("FresnelC fresnelc", {"1": "fresnelc"}),
    **{name.title(): {"1": name} for name in ("ei", "si", "ci", "shi")},
    "Chi": {"1": "coshint"},
    **_all("HermiteH", _indexed("hermite")),
    **_all("StruveH", _indexed("struveh")),
    **_all("StruveL", _indexed("struvel")),
    **_all("LegendreP", _indexed("legendre")),
    "LaguerreL": {**_indexed("plain_laguerre"), "3": "laguerre"},
    **_all("harmonic HarmonicNumber", {"1": "harmonic_number"}),
    # SymPy and Mathematica give these names the parameter, whatever the convention for K and E.
    **_all("EllipticK ellipk", {"1": "ellipk_m"}),
    **_all("EllipticE ellipe", {"1": "ellipe_m", "2": "ellipe_m"}),
}
_HYPERBOLIC = {"sh": "sinh", "ch": "cosh", "th": "tanh", "cth": "coth"}
# Too easily a product of letters, so these are names only when set upright.
UPRIGHT: dict[str, Forms] = {
    **{name: {"1": name} for name in ("li", "ci", "shi", "ber", "bei", "ker", "kei")},
    "si": {"1": "shifted_si"},
    "He": {"_2": "hermite_e"},
    # Russian and French tables' names for the hyperbolic functions.
    **{short: {"1": name} for short, name in _HYPERBOLIC.items()},
    **{prefix + short: {"1": "a" + name} for short, name in _HYPERBOLIC.items() for prefix in ("ar", "Ar", "arc")},
}

# Letters that name a function only in a formula to be evaluated, and only before a bracket. A name that ends in a
# question mark has several meanings, which are in `readings`. A key with a caret is for an upper index.
LETTERS: dict[str, Forms] = {
    **{letter: {"_2": f"bessel{letter.lower()}"} for letter in "JYI"},
    "N": {"_2": "bessely"},
    "K": {"_2": "besselk", "1": "ellipk"},
    "E": {"_2": "expint", "1": "ellipe", "2": "ellipe"},
    "F": {"1": "F?", "2": "ellipf", "4": "gauss_series"},
    "Pi": {"2": "ellippi", "3": "ellippi"},
    "G": {"1": "barnes_g"},
    "D": {"1": "D?", "_2": "parabolic_cylinder"},
    "S": {"1": "S?"},
    "C": {"1": "C?", "^3": "gegenbauer"},
    "B": {"2": "beta", "3": "incomplete_beta", "_3": "incomplete_beta", "_2": "bernoulli"},
    "H": {"1": "harmonic_number", "_2": "H?", "^3": "hankel"},
    "L": {"_2": "L?", "^3": "laguerre"},
    "P": {"_2": "legendre", "^3": "associated_legendre", "^4": "jacobi"},
    "Q": {"_2": "legendre_q"},
    "T": {"_2": "chebyshev_t"},
    "U": {"_2": "chebyshev_u", "3": "tricomi"},
    "M": {"3": "kummer", "_3": "whittaker_m"},
    "W": {"1": "principal_w", "_2": "lambertw", "_3": "whittaker_w"},
    "Phi": {"1": "Phi?", "3": "Phi3?"},
    "beta": {"1": "beta?", "2": "beta"},
    "eta": {"1": "dirichlet_eta"},
    "chi": {"_2": "chi", "1": "coshint"},
    "psi": {"1": "digamma", **_indexed("polygamma")},
    "Psi": {"1": "digamma", **_indexed("polygamma"), "3": "tricomi"},
}
# Tables set these in bold, which tells them from the others of their letter.
BOLD = {"H?": "struveh", "L?": "struvel", "D?": "ellipd"}

CONSTANT_LETTERS = frozenset(("gamma", "G", "Catalan", "A", "phi", "varphi", "varpi", "Omega"))
"""Named constants, unless something gives the letter another meaning."""
CONSTANT_WORDS = {"Catalan": "Catalan", "EulerGamma": "gamma", "GoldenRatio": "phi", "Glaisher": "A"}
WORDS = frozenset((*NAMED, *CONSTANT_WORDS))
"""Runs of letters that the lexer keeps whole."""

_DIGIT = r"\s*(?:[0-9]|\{\s*[0-9]\s*\})"
_SPACES = r"(?:\s|\\[!,;:])*"
_LETTER_F = r"(?:F|\\[a-z]+\s*F|\\[a-z]+\s*\{F\}|\{\\rm\s+F\})"
_HYPERGEOMETRIC = re.compile(
    rf"(?P<brace>\{{{_SPACES})?(?:\{{\s*\}}\s*)?(?P<p>_{_DIGIT}|\{{(?:\{{\}})?_{_DIGIT}\}}){_SPACES}{_LETTER_F}"
    rf"\s*_(?P<q>{_DIGIT})(?(brace)\s*\}})(?={_SPACES}(?:[(\[^]|\{{?\\left|\\[bB]ig))"
)


def name_hypergeometric(text: str) -> str:
    """Write each {}_pF_q as one command, since a subscript that stands before its letter fits no grammar."""
    if "F" not in text or "_" not in text:
        return text
    return _HYPERGEOMETRIC.sub(lambda found: rf"\pFq_{{{found['p'].strip('_{} ')},{found['q'].strip('{} ')}}}", text)

"""Unicode and HTML spellings, rewritten as the LaTeX that the lexer reads."""

import re
import unicodedata

GREEK = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "ϵ": "epsilon", "ζ": "zeta", "η": "eta",
    "θ": "theta", "ϑ": "theta", "ι": "iota", "κ": "kappa", "λ": "lambda", "μ": "mu", "µ": "mu", "ν": "nu", "ξ": "xi",
    "π": "pi", "ρ": "rho", "σ": "sigma", "τ": "tau", "υ": "upsilon", "φ": "varphi", "ϕ": "phi", "χ": "chi",
    "ψ": "psi", "ω": "omega", "Γ": "Gamma", "Δ": "Delta", "Θ": "Theta", "Λ": "Lambda", "Ξ": "Xi", "Π": "Pi",
    "Σ": "Sigma", "Φ": "Phi", "Ψ": "Psi", "Ω": "Omega",
}  # fmt: skip

_COMMANDS = {
    "×": "times", "✕": "times", "·": "cdot", "⋅": "cdot", "∙": "cdot", "•": "cdot", "÷": "div", "±": "pm", "∓": "mp",
    "≤": "le", "⩽": "le", "≦": "le", "≥": "ge", "⩾": "ge", "≧": "ge", "≠": "ne", "≈": "approx", "≃": "approx",
    "≡": "equiv", "∈": "in", "∉": "notin", "∪": "cup", "∩": "cap", "∖": "setminus", "∅": "emptyset", "∞": "infty",
    "√": "surd", "∫": "int", "∬": "iint", "∑": "sum", "∏": "prod", "⌊": "lfloor", "⌋": "rfloor", "⌈": "lceil",
    "⌉": "rceil", "⟨": "langle", "⟩": "rangle", "〈": "langle", "〉": "rangle", "∣": "mid", "…": "dots", "⋯": "dots",
    "∀": "forall", "∃": "exists", "∂": "partial", "∇": "nabla", "∧": "land", "∨": "lor", "⇒": "implies",
    "⟹": "implies", "⇔": "iff", "→": "to", "↦": "mapsto", "∠": "angle", "△": "triangle", "ℏ": "hbar", "ℓ": "ell",
    "Å": "AA",
}  # fmt: skip

_PLAIN = {
    "−": "-", "–": "-", "—": "-", "‐": "-", "‑": "-", "⁄": "/", "∕": "/", "∗": "*", "∶": ":", "′": "'", "″": "''",
    "’": "'", "‘": "'", "“": '"', "”": '"', "。": ".", "、": ",", "°": r"^\circ ", "º": r"^\circ ", "˚": r"^\circ ",
    "℃": r"^\circ C", "℉": r"^\circ F", "∛": r"\surd[3]", "∜": r"\surd[4]", "【": "[", "】": "]",
    "ℝ": r"\mathbb{R}", "ℤ": r"\mathbb{Z}", "ℕ": r"\mathbb{N}", "ℚ": r"\mathbb{Q}", "ℂ": r"\mathbb{C}",
    "\u200b": "", "\ufeff": "", "\u2061": "", "\u2062": "",
}  # fmt: skip

_TABLE = str.maketrans(
    {sign: f"\\{name} " for sign, name in (GREEK | _COMMANDS).items()}
    | _PLAIN
    | {
        sign: "\\frac{{{}}}{{{}}}".format(*unicodedata.normalize("NFKC", sign).split("⁄"))
        for sign in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒"
    }
)
_RAISED = "[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱˣʸᵏᵐᵗᵃᵇ]+"
_LOWERED = "[₀-₎ₐₓₙₖₘᵢⱼ]+"
_SCRIPTS = re.compile(f"({_RAISED})[⁄/]({_LOWERED})|({_RAISED})|({_LOWERED})")
_OVERLINED = re.compile("(?:[0-9][\u0304\u0305])+")
_OTHER_DIGITS = re.compile(r"(?![0-9])\d")
_HTML_SCRIPT = re.compile(r"<su([pb])>([^<>]{1,80})</su[pb]>")


def with_ascii_digits(text: str) -> str:
    """The text with the digits of any script, such as Bengali or Thai, as 0 to 9."""
    return text if text.isascii() else _OTHER_DIGITS.sub(lambda digit: str(unicodedata.decimal(digit[0])), text)


def normalise(text: str) -> str:
    """The same mathematics with every sign that has a LaTeX name written by that name."""
    if "<su" in text:
        text = _HTML_SCRIPT.sub(lambda found: ("^" if found[1] == "p" else "_") + "{" + found[2] + "}", text)
    if text.isascii():
        return text
    text = with_ascii_digits(text)
    # Scripts go first, since compatibility normalisation would turn 5² into 52.
    text = _SCRIPTS.sub(_script, text)
    text = _OVERLINED.sub(lambda found: "\\overline{" + found[0][::2] + "}", text)
    return unicodedata.normalize("NFKC", text.translate(_TABLE)).translate(_TABLE)


def _script(found: re.Match[str]) -> str:
    if found[1]:
        return "\\frac{" + found[1] + "}{" + found[2] + "}"
    return ("^{" if found[3] else "_{") + found[0] + "}"

"""Informal and local notation, rewritten as what the parser reads."""

import re
from collections.abc import Callable

from mathgate.grading.text.patterns import regex
from mathgate.grading.text.prose import has_prose
from mathgate.grading.text.units import SMALLER_UNIT, is_unit_word

_GAP = r"(?:\s|\\[ ,;]|\\quad){0,8}"
_UPRIGHT = r"\\(?:text|mathrm)\s?\{([^{}]{1,20})\}"
_ORDER = r"(?:[<>≤≥≠]|\\[lgn]eq?(?:slant)?\b)"
_TH = "(?:st|nd|rd|th)"
_DEFINED = r"(?=(?:\\left)?\([a-z](?:\\right)?\)\s?=)"


def _as_unit(found: re.Match[str]) -> str:
    """15 (km/h) and 120 (ways), but not 2 (ab)."""
    is_words = "\\text" in found[0] or has_prose(found[1]) or is_unit_word(found[1].partition("/")[0])
    return f" \\text{{ {found[1]}}}" if is_words else found[0]


def _with_commas(found: re.Match[str]) -> str:
    """A matrix as MATLAB or NumPy prints it."""
    return re.sub(r"(?<=[0-9.\]])\s+(?=-?[0-9\[])", ", ", found[0])


def _as_vector(found: re.Match[str]) -> str:
    """The letters of a segment commute, but a vector's do not."""
    return found[0] if found[1] <= found[2] else f"(-{found[2]}{found[1]})"


# A hint that must be in the text, which is much quicker to look for; a pattern; and what replaces it.
_TABLE: tuple[tuple[str, str, str | Callable[[re.Match[str]], str]], ...] = (
    # Numbers: 1.41 in "√2 (≈ 1.41)", 15th, 2 x 3, 2x10^3, FF_{16}, 101 base 2, 1+2j, 5C2 and 5 choose 2.
    (" (", r"(?<=[0-9}$]) \(\s?(?:\\approx|≈|~|=)\s?([-0-9.]+)\s?\)$", r" \\approx \1"),
    (
        "",
        rf"(?<=[0-9])(?:\^\{{?(?:\\(?:text|mathrm)\{{)?{_TH}\}}{{0,2}}|{_TH})(?=$|\\? [\\A-Za-z]{{3}}|\\text)",
        "",
    ),
    (" x ", r"(?<=[0-9]) x (?=[0-9])", r" \\times "),
    ("10^", r"(?<=[0-9]) ?[xX] ?(?=10\^)", r" \\times "),
    ("_{16}", r"^(?=[A-F][0-9A-F]+_\{16\}$)", "0"),
    ("base", r"^([0-9A-F]+)\s?(?:\\text\{)?\s?\(?(?:in )?base\}?[ -]?([0-9]+)\)?\}?$", r"\1_{\2}"),
    ("j", r"^(-?[0-9.]+ ?[-+] ?[0-9.]+)j$", r"\1i"),
    ("C", r"(?<![\w.^{])([0-9]+)C([0-9]+)\b", r"\\binom{\1}{\2}"),
    (" choose ", r"(?<![\w.^{])([0-9]+) choose ([0-9]+)\b", r"\\binom{\1}{\2}"),
    # Units: in brackets, ångströms, suns, as a fraction, seconds of arc, a dollar sign, and 2 hours and 5 minutes.
    (")", rf"(?<=[0-9}}]){_GAP}(?:\\text\s?\{{\s?\(|\(\s?\\text\s?\{{| \()([A-Za-z][A-Za-z/ ]+)[)}} ]+$", _as_unit),
    ("mathring", r"\\mathring\s?\{A\}", r"\\AA"),
    ("odot", rf"(?<=[0-9}}]){_GAP}(?:\\[a-z]+\{{)?[MLR]\}}?_\{{?\\odot\}}?$", r"\\text{ suns}"),
    ("frac{\\", rf"\\d?frac\{{{_UPRIGHT}\}}\{{{_UPRIGHT}(\^[23])?\}}", r"\\text{ \1/\2}\3"),
    ("''", r"^([0-9.]+)''$", r"\1"),
    ("\\$", r"^\\\$\s?([0-9.,]+)$", r"\1 \\text{ dollars}"),
    (" and ", rf"(?<=[a-z]) and(?= [0-9]+ {SMALLER_UNIT})", ""),
    # Conditions become items of a list: "(x > 0)", "for x > 0", and "such that" outside a set.
    ("(", rf"(?<=[\w}}]){_GAP}\(([^()=,]{{1,40}}{_ORDER}[^()=]{{1,40}})\)$", r", \1"),
    ("for ", rf"(?:\\text\s?\{{\s?|\s)for (?:\s?\}})?(?=[^=]{{1,40}}{_ORDER}[^=]{{1,40}}$)", ", "),
    ("such that", r"(?:\\text\s?\{\s?such that\s?\}|such that)(?![^{]*\\\})", ","),
    # Names for a value: f^{-1}(x), (f∘g)(x) and f(g(x)), (f+g)(x), dy/dx, ∂f/∂x, y^{(4)} and m∠A.
    ("-1", rf"\b([fgh])\^[{{(]?-1[}})]?{_DEFINED}", r"\1_{-1}"),
    (")(", rf"\(([fgh])\s?(?:\\circ|∘)\s?([fgh])\){_DEFINED}", r"\1_{\2}"),
    ("))", r"\b([fgh])\(([fgh])(\([a-z]\))\)(?=\s?=)", r"\1_{\2}\3"),
    (")(", rf"\(([fgh])\s?([-+/]|\\cdot)\s?([fgh])\){_DEFINED}", r"\1_{\2 \3}"),
    ("/d", r"\b(d(?:\^2)?[a-z])/(d[a-z](?:\^2)?)(?=\s?=)", r"\\frac{\1}{\2}"),
    ("/∂", r"(∂[a-z])/(∂[a-z])(?=\s?=)", r"\\frac{\1}{\2}"),
    ("^{(", r"\b([fgy])\^\{\(([1-9])\)\}", lambda found: found[1] + "'" * int(found[2])),
    ("angle", r"\bm\s?(?=\\angle)", ""),
    # Structures: a vector BA, ["1", "2"], [1 2; 3 4], R \ {2} and SymPy's sets.
    ("ve", r"\\(?:overrightarrow|vec)\s?\{([A-Z])([A-Z])\}(?!\s?(?:\\right)?[=|])", _as_vector),
    ("[", r"""(?<=[\[, ])["']([^"',]{1,200})["'](?=,|\]$)""", r"\1"),
    ("[", r"^\[(?=.*(?:;|\]\s+\[))[-0-9./;\[\]\s]+\]$", _with_commas),
    ("\\ {", r"(?<=[Rℝ]) ?\\ \{([^{}]{1,60})\}$", r" \\setminus \\{\1\\}"),
    ("FiniteSet(", r"^FiniteSet\((.*)\)$", r"\\{\1\\}"),
)
_RULES = [(hint, regex(pattern), replacement) for hint, pattern, replacement in _TABLE]


def respelled(text: str) -> str:
    for hint, pattern, replacement in _RULES:
        if hint in text:
            text = pattern.sub(replacement, text)
    return text

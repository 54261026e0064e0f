"""Informal and local notation, rewritten as what the parser reads. A new notation is one entry in a table here.

Each `Rewrite` has a name; a pattern and what replaces it; an `example` with its result, and a text (`no`) that it
leaves alone, which both run as tests; and optionally a `hint`, a piece of every text that it changes, to save time.
"""

import re

from mathgate.grading.text.rules import Rewrite
from mathgate.grading.text.spoken import WORD_VALUES
from mathgate.grading.text.units import SMALLER_UNIT, is_unit_word
from mathgate.grading.text.words import has_prose

_GAP = r"(?:\s|\\[ ,;]|\\q?quad){0,8}"
_UPRIGHT = r"\\(?:text|mathrm)\s?\{([^{}]{1,20})\}"
_ORDER = r"(?:[<>≤≥≠]|\\[lgn]eq?(?:slant)?(?![a-z]))"
_DOTS = r"(?:\\[lc]?dots|\.\.\.|…)"
_APART = rf"(?:(?<!\\),|\\q?quad|\(){_GAP}\(?"
_TH = "(?:st|nd|rd|th)"
_DEFINED = r"(?=(?:\\left)?\([a-z](?:\\right)?\)\s?=)"


def _as_unit(found: re.Match[str]) -> str:
    is_words = "\\text" in found[0] or has_prose(found[1]) or is_unit_word(found[1].partition("/")[0])
    return f" \\text{{ {found[1]}}}" if is_words else found[0]


def _with_commas(found: re.Match[str]) -> str:
    return re.sub(r"(?<=[0-9.\]])\s+(?=-?[0-9\[])", ", ", found[0])


def _as_vector(found: re.Match[str]) -> str:
    return found[0] if found[1] <= found[2] else f"(-{found[2]}{found[1]})"


def _as_lower_bound(found: re.Match[str]) -> str:
    return f", {found[1]} \\ge {found[2][0]}"


def _with_base_in_digits(found: re.Match[str]) -> str:
    return f"_{{{WORD_VALUES[found[1]]}}}" if found[1] in WORD_VALUES else found[0]


def _parted(found: re.Match[str]) -> str:
    """Not after a word or a sign that already joins the two."""
    is_joined = re.search(
        r"(?:\\(?:text\w*\{[^{}]*\}|[A-Za-z]*arrow|implies|iff|[lg]eq?|lor|land|vee|wedge))$", found[1]
    )
    return found[0] if is_joined else f"{found[1]}, "


# fmt: off
_NUMBERS = (
    Rewrite(
        "an approximation in brackets",
        rf"(?<=[\w}})$]){_GAP}(?:\\left)?\(\s?(?:\\approx|≈|~|=)\s?([-0-9.]+)\s?(?:\\right)?\)$", r" \\approx \1",
        example=("√2 (≈ 1.41)", r"√2 \approx 1.41"), no="√2 (1.41)", hint=("approx", "≈", "~", "(=", "( ="),
    ),
    Rewrite(
        "an ordinal",
        rf"(?<=[0-9])(?:\^\{{?(?:\\(?:text|mathrm)\{{)?{_TH}\}}{{0,2}}|{_TH})(?=$|\\? [\\A-Za-z]{{3}}|\\text)", "",
        example=("15th", "15"), no="2st + 1", hint=("st", "nd", "rd", "th"),
    ),
    Rewrite(
        "an x for times",
        r"(?<=[0-9])(?: x (?=[0-9])| ?[xX] ?(?=10\^))", r" \\times ",
        example=("2x10^3", r"2 \times 10^3"), no="2x + 10", hint=(" x ", "10^"),
    ),
    Rewrite(
        "a numeral set upright before its base",
        r"^\\(?:text|math)[a-z]*\{([0-9A-F]{2,})\}(?=_\{?[0-9])", r"\1",
        example=(r"\text{3A}_{16}", "3A_{16}"), no=r"\text{A}_1", hint="}_",
    ),
    Rewrite(
        "a hexadecimal numeral that starts with a letter",
        r"^(?=[A-F][0-9A-F]+_\{16\}$)", "0",
        example=("FF_{16}", "0FF_{16}"), no="A_{16}", hint="_{16}",
    ),
    Rewrite(
        "a chance as one in so many",
        r"^([0-9]+)(?: in |\s?\\text\{ ?in ?\}\s?)([0-9]+)$", r"\1/\2",
        example=("1 in 8", "1/8"), no="1 in", hint=(" in", "{in"),
    ),
    Rewrite(
        "a base in words",
        r"^([0-9A-F]+)\s?(?:\\text\{)?\s?\(?(?:in )?base\}?[ -]?([0-9]+)\)?\}?$", r"\1_{\2}",
        example=("101 base 2", "101_{2}"), no="3 bases", hint="base",
    ),
    Rewrite(
        "a base spelt out below its numeral",
        r"(?<=[0-9A-F])_\{?(?:\\(?:text|mathrm)\{ ?)?([a-z]{3,8})\}{1,2}$", _with_base_in_digits,
        example=(r"52_{\text{eight}}", "52_{8}"), no=r"F_{\text{net}}", hint="_",
    ),
    Rewrite(
        "Python's imaginary unit",
        r"^(-?[0-9.]+ ?[-+] ?[0-9.]+)j$", r"\1i",
        example=("1+2j", "1+2i"), no="i+2j", hint="j",
    ),
    Rewrite(
        "a binomial coefficient",
        r"(?<![\w.^{])([0-9]+)(?:C| choose )([0-9]+)\b", r"\\binom{\1}{\2}",
        example=("5C2", r"\binom{5}{2}"), no="x + 2C", hint=("C", "choose"),
    ),
)
_UNITS = (
    Rewrite(
        "a noun in brackets after a unit",
        r"(\\text\{[^{}()]{1,20}) \(([a-z]{4,12})\)\}$", r"\1 \2}",
        example=(r"5\text{ m/s (upward)}", r"5\text{ m/s upward}"), no=r"5\text{ m (or 6)}", hint=")}",
    ),
    Rewrite(
        "a unit or a noun in brackets",
        rf"(?<=[0-9}}]){_GAP}(?:\\text\s?\{{\s?\(|\(\s?\\text\s?\{{| \()([A-Za-z][A-Za-z/ ]*)[)}} ]+$", _as_unit,
        example=("15 (km/h)", r"15 \text{ km/h}"), no="2 (ab)", hint=")",
    ),
    Rewrite(
        "ångströms",
        r"\\mathring\s?\{A\}", r"\\AA",
        example=(r"5 \mathring{A}", r"5 \AA"), no=r"\mathring{B}", hint="mathring",
    ),
    Rewrite(
        "the Sun's mass, brightness or radius",
        rf"(?:(?<=[0-9}}])|(?<=\\pi)){_GAP}(?:\\[a-z]+\{{)?[MLR]\}}?_\{{?\\odot\}}?(?=[\s$]*$)", r"\\text{ suns}",
        example=(r"2 M_\odot", r"2\text{ suns}"), no=r"2 \odot 3", hint="odot",
    ),
    Rewrite(
        "a unit as a fraction",
        rf"\\d?frac\{{{_UPRIGHT}\}}\{{{_UPRIGHT}(\^[23])?\}}", r"\\text{ \1/\2}\3",
        example=(r"5\frac{\text{m}}{\text{s}}", r"5\text{ m/s}"), no=r"\frac{\pi}{s}", hint="frac{\\",
    ),
    Rewrite(
        "a temperature, whose degree sign belongs to the unit",
        rf"{_GAP}(?:\{{\}})?(?:\^\{{?\\circ\}}?|°){_GAP}(?:\\(?:text|mathrm)\{{ ?([CF])\}}|([CF]))(?=[\s$]*$)",
        r"\\text{ \1\2}",
        example=(r"10^3\,^\circ C", r"10^3\text{ C}"), no=r"30^\circ", hint=("circ", "°"),
    ),
    Rewrite("seconds of arc", r"^([0-9.]+)''$", r"\1", example=("0.5''", "0.5"), no="f''", hint="''"),
    Rewrite(
        "a dollar sign",
        r"^\\\$\s?([0-9.,]+)$", r"\1 \\text{ dollars}",
        example=(r"\$5", r"5 \text{ dollars}"), no="$5$", hint="\\$",
    ),
    Rewrite(
        'an "and" inside one measure',
        rf"(?<=[a-z]) and(?= [$\\(]{{0,2}}[0-9]+[$\\)]{{0,2}} {SMALLER_UNIT})", "",
        example=("2 hours and 5 minutes", "2 hours 5 minutes"), no="2 cats and 5 dogs", hint=" and ",
    ),
)
# A condition becomes an item of a list.
_CONDITIONS = (
    Rewrite(
        "all the integers, counted out",
        rf"{_APART}[a-z]\s?=\s?0(?:,{_GAP}(?:\\pm|±)\s?[1-4]){{1,4}},?{_GAP}{_DOTS}\s?\)?$", "",
        example=(r"k\pi, k = 0, \pm 1, ...", r"k\pi"), no=r"k\pi, k = 0, \pm 1", hint=("dots", "...", "…"),
    ),
    Rewrite(
        "the values of an index, counted out",
        rf"{_APART}([a-z])\s?=\s?(0,{_GAP}1|1,{_GAP}2)(?:,{_GAP}[2-4]){{0,3}},?{_GAP}"
        rf"{_DOTS}\s?\)?$", _as_lower_bound,
        example=("2^n, n = 1, 2, ...", r"2^n, n \ge 1"), no="2^n, n = 1, 3, ...", hint=("dots", "...", "…"),
    ),
    Rewrite(
        "a condition in brackets",
        rf"(?<=[\w}})])(?<!\\left){_GAP}(?:\\left)?"
        rf"\(((?:[^()=,]|\([a-z]\)){{1,40}}{_ORDER}[^()=]{{1,40}}?)(?:\\right)?\)$", r", \1",
        example=("1/x (x > 0)", "1/x, x > 0"), no="2 (x + 1)", hint=(*"<>≤≥≠", r"\le", r"\ge", r"\ne"),
    ),
    Rewrite(
        'a condition after "for"',
        rf"(?:\\text\s?\{{\s?|\s)for (?:\s?\}})?(?=[^=]{{1,40}}{_ORDER}[^=]{{1,40}}$)", ", ",
        example=("1/x for x > 0", "1/x, x > 0"), no="5 for x = 0", hint="for ",
    ),
    Rewrite(
        '"such that" outside a set',
        r"(?:\\text\s?\{\s?such that\s?\}|such that)(?![^{]*\\\})", ",",
        example=("x such that x > 0", "x , x > 0"), no=r"\{x such that x > 0\}", hint="such that",
    ),
)
# What stands to the left of a value becomes one name.
_NAMES = (
    Rewrite(
        "a function as a mapping",
        r"^(?:([fgh])\s?(?::|\\colon)\s?)?([a-z])\s?(?:\\(?:long)?mapsto|↦)\s?(?!.*(?:mapsto|↦))",
        lambda found: f"{found[1] or 'f'}({found[2]}) = ",
        example=(r"n \mapsto 2n", "f(n) = 2n"), no=r"a \mapsto b, b \mapsto a", hint=("mapsto", "↦"),
    ),
    Rewrite(
        "a complement",
        r"^(?:\\complement|∁)\s?(?:_(?:\w|\{[^=]{1,20}\}))?\s?([A-Z])(?=\s?=)|^([A-Z])\^\{?(?:[cC]|\\complement)\}?(?=\s?=)",
        r"\1\2_{c}",
        example=(r"\complement_U A = B", "A_{c} = B"), no="A^c + 1", hint=("complement", "∁", "^c", "^{c", "^C", "^{C"),
    ),
    Rewrite(
        "an inverse function",
        rf"\b([fgh])\^[{{(]?-1[}})]?{_DEFINED}", r"\1_{-1}",
        example=("f^{-1}(x) = x", "f_{-1}(x) = x"), no="x^{-1}", hint="-1",
    ),
    Rewrite(
        "a composition",
        rf"\(([fgh])\s?(?:\\circ|∘)\s?([fgh])\){_DEFINED}", r"\1_{\2}",
        example=("(f∘g)(x) = x", "f_{g}(x) = x"), no="(f∘g)(2)", hint=")(",
    ),
    Rewrite(
        "a composition written out",
        r"\b([fgh])\(([fgh])(\([a-z]\))\)(?=\s?=)", r"\1_{\2}\3",
        example=("f(g(x)) = x", "f_{g}(x) = x"), no="y = f(g(x))", hint="))",
    ),
    Rewrite(
        "a sum, product or quotient of functions",
        rf"\(([fgh])\s?([-+/]|\\cdot)\s?([fgh])\){_DEFINED}", r"\1_{\2 \3}",
        example=("(f+g)(x) = x", "f_{+ g}(x) = x"), no="(f+g)(x)", hint=")(",
    ),
    Rewrite(
        "a derivative with a slash",
        r"(\bd(?:\^2)?[a-z]|∂[a-z])/([d∂][a-z](?:\^2)?)(?=\s?=)", r"\\frac{\1}{\2}",
        example=("dy/dx = y", r"\frac{dy}{dx} = y"), no="ad/dc", hint="/",
    ),
    Rewrite(
        "a derivative by its order",
        r"\b([fgy])\^\{\(([1-9])\)\}", lambda found: found[1] + "'" * int(found[2]),
        example=("y^{(4)}", "y''''"), no="x^{(4)}", hint="^{(",
    ),
    Rewrite(
        "the name of a curve before its equation",
        rf"^\$?(?:\\ell|\\Gamma|[lLC])(?:_\{{?[0-9]\}}?)?\s?[:：]{_GAP}(?=[^:]*[xy][^:]*$)(?=.*=)", "",
        example=(r"\ell: y = 2x", "y = 2x"), no="l:x = 1:2", hint=(":", "："),
    ),
    Rewrite(
        "the measure of an angle",
        r"\bm\s?(?=\\angle)", "",
        example=(r"m\angle A", r"\angle A"), no=r"2\angle A", hint="angle",
    ),
)
_STRUCTURES = (
    Rewrite(
        "a vector between two points, whose letters do not commute as a segment's do",
        r"\\(?:overrightarrow|vec)\s?\{([A-Z])([A-Z])\}(?!\s?(?:\\right)?[=|])", _as_vector,
        example=(r"\vec{BA}", "(-AB)"), no=r"\vec{AB}", hint="ve",
    ),
    Rewrite(
        "circled numbers before the parts of an answer",
        r"(?:^|(?<=[,; ]))[①-⑨] ?(?=[-$\\(0-9a-z])", "",
        example=("①2, ②3", "2, 3"), no="①②", hint=tuple("①②③④⑤⑥⑦⑧⑨"),
    ),
    Rewrite(
        "a list of quoted values",
        r"""(?<=[\[, ])["']([^"',]{1,200})["'](?=,|\]$)""", r"\1",
        example=('["1", "2"]', "[1, 2]"), no="[f', g']", hint="[",
    ),
    Rewrite(
        "a matrix as MATLAB or NumPy prints it",
        r"^\[(?=.*(?:;|\]\s+\[))[-0-9./;\[\]\s]+\]$", _with_commas,
        example=("[1 2; 3 4]", "[1, 2; 3, 4]"), no="[1 1/2]", hint="[",
    ),
    Rewrite(
        "the reals without some points",
        r"(?<=[Rℝ]) ?\\ \{([^{}]{1,60})\}$", r" \\setminus \\{\1\\}",
        example=(r"R \ {2}", r"R \setminus \{2\}"), no=r"x \ {2}", hint="\\ {",
    ),
    Rewrite(
        "SymPy's finite set",
        r"^FiniteSet\((.*)\)$", r"\\{\1\\}",
        example=("FiniteSet(1, 2)", r"\{1, 2\}"), no="f(1, 2)", hint="FiniteSet(",
    ),
)
_GROUPED_DIGITS = (
    Rewrite(
        "thin spaces between decimals",
        r"\.[0-9]{3,5}(?:\\,[0-9]{1,5})+", lambda found: found[0].replace("\\,", ""),
        example=(r"3.141\,59", "3.14159"), no=r"3.1\,2", hint="\\,",
    ),
    Rewrite(
        "a thin space after each comma between thousands, where a zero shows that it is no list",
        r"^(?=.*\\,0)[1-9][0-9]{0,2}(?:,\\,[0-9]{3})+$", lambda found: found[0].replace(",\\,", ""),
        example=(r"1,\,500,\,000", "1500000"), no=r"1,\,500", hint=",\\,",
    ),
    Rewrite(
        "Indian grouping of digits",
        r"^\W{0,2}[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}$", lambda found: found[0].replace(",", ""),
        example=("12,34,567", "1234567"), no="12,34,56", hint=",",
    ),
    Rewrite(
        "points between thousands, and a decimal comma",
        r"(?<![0-9.,(\[{])(?:[1-9][0-9]{0,2}(?:(?:\.[0-9]{3})+,[0-9]+|(?:\.[0-9]{3}){2,})|^-?0,0[0-9]+)"
        r"(?![0-9,]|\.[0-9])",
        lambda found: found[0].replace(".", "").replace(",", "."),
        example=("1.234,5", "1234.5"), no="1.234", hint=(".", "0,0"),
    ),
)
_STATEMENTS = (
    Rewrite(
        "a constant of integration in words",
        r"\+\s?(?:\\(?:text|mathrm)\{ ?const\.? ?\}|const\.?)$", "+ C",
        example=(r"x + \text{const.}", "x + C"), no="x + constraint", hint="const",
    ),
    Rewrite(
        "an index after a power",
        r"(?<!int)(?<!sum)(?<!prod)(?<=[a-z])(\^(?:[0-9]|\{[0-9]\}))(_(?:\w|\{\w{1,4}\}))", r"\2\1",
        example=("mv^2_0", "mv_0^2"), no=r"\int^1_0", hint="_",
    ),
    Rewrite(
        "divisibility",
        r"^\$?([0-9]{1,6})\s?(?:\\mid\b|∣)\s?([a-z])\$?$", r"\2 \\equiv 0 \\pmod{\1}",
        example=(r"4\mid n", r"n \equiv 0 \pmod{4}"), no=r"\{n\mid n>0\}", hint=("\\mid", "∣"),
    ),
    Rewrite(
        "a note that a value is positive",
        r"^([A-Za-z]\s?=[^=<>,]{1,60})>\s?0$", r"\1",
        example=("r=5>0", "r=5"), no="r>0", hint=">",
    ),
    Rewrite(
        "the bar of a condition around a logarithm's argument",
        r"(\\(?:ln|log)\s?)\\mid(.{1,200}?)\\mid", r"\1|\2|",
        example=(r"\ln\mid x\mid", r"\ln| x|"), no=r"\{x\mid x>0\}", hint="\\mid",
    ),
    Rewrite(
        "a wide space or a new formula between two equations",
        r"(=[^=]{1,900}?(?<![-+,;:=\s$])(?<!and)(?<!or))\s*(?:\\q?quad|\$\s+\$)\s*"
        r"(?=[a-z](?:_\{?\w\}?)?(?:\([a-z0-9]\))?\s?(?:=|\\equiv))", _parted,
        example=(r"y=c/x \quad y \equiv 1", r"y=c/x, y \equiv 1"), no=r"y=x, \quad y=1", hint=("quad", "$ $", "$\n$"),
    ),
)
# fmt: on

NOTATION = (*_NUMBERS, *_UNITS, *_CONDITIONS, *_NAMES, *_STRUCTURES, *_STATEMENTS, *_GROUPED_DIGITS)

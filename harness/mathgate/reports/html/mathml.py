"""LaTeX as models write it, to MathML. math-core converts; the rewrites here bring their habits within its reach."""

import re
from collections.abc import Callable
from functools import lru_cache

from math_core import LatexError, LatexToMathML

from mathgate.reports.html.formulas import LONGEST

_MACROS = {
    "mbox": r"\text{#1}",
    "hbox": r"\text{#1}",
    "framebox": r"\boxed{#1}",
    "ensuremath": "{#1}",
    "textsuperscript": r"{}^{\text{#1}}",
    "cancelto": r"\cancel{#2}^{#1}",
    "nicefrac": r"{}^{#1}/_{#2}",
    "overarc": r"\overset{\frown}{#1}",
    "degree": r"{}^\circ",
    "textdegree": r"{}^\circ",
    "textdollar": r"\$",
    "euro": r"\text{€}",
    "cent": r"\text{¢}",
    "cupdot": r"\mathbin{⊍}",
    **dict.fromkeys(("hdots", "dotsc", "dotso"), r"\ldots"),
    **dict.fromkeys(("dotsb", "dotsm", "dotsi"), r"\cdots"),
    **{
        name: rf"\operatorname{{{name}}}" for name in ("lcm", "arccot", "arcsec", "arccsc", "sech", "csch", "cis", "Li")
    },
}
_CONVERTER = LatexToMathML(macros=_MACROS, fancy_error=False, allow_unreliable_rendering=True)
# The converter recurses without a limit, and a stack that overflows ends the process. This many levels fit in 2 MB.
_MOST_NESTING = 500
_MAY_NEST = re.compile(r"\\[A-Za-z]+\{?|[{√]|\^(?!\{)")
# A definition can double its argument at each expansion, and so fill the memory.
_DEFINITION = re.compile(r"\\(?:[gex]?def|let|(?:re)?newcommand|providecommand|DeclareMathOperator)(?![A-Za-z])")
# Whatever a release of the converter learns to write, only MathML's own layout reaches the page.
_FOREIGN = re.compile(
    r"<(?!/?(?:m[a-z]+|none|b|i|u|s|em|span|code)[ />])|<(?:meta|map|marquee|menu|main|mark|mglyph)"
    r"|<[^>]*(?:href|src| id=| on[a-z]+=|url\()"
)
# Chromium draws a combining accent beside its base, so that 0.\overline{3} has its bar on the point. See cases.css.
_ACCENTS = {
    '<mo stretchy="false">\u20d7</mo>': '<mo stretchy="false" class="vector">→</mo>',
    '<mo stretchy="true">\u0332</mo>': '<mo stretchy="true" class="line">\u0332</mo>',
}
_GROUP = r"\{((?:[^{}]|\{[^{}]*+\})*+)\}"
_ENVIRONMENT = re.compile(r"\\begin\{(\w+\*?)\}.*\\end\{\1\}|\\substack\{.*\}", re.DOTALL)
_UNNUMBERED = {"gather": "gathered", "multline": "gathered", "equation": "gathered", "displaymath": "gathered"}


def _text(found: re.Match[str]) -> str:
    """Text with its formulas taken out, and with the characters escaped that a model means literally."""
    command, content = found.groups()
    pieces = re.split(r"(?<!\\)\$(.+?)(?<!\\)\$|\\\((.+?)\\\)", content)
    latex = ""
    for index, piece in enumerate(pieces):
        if piece:
            latex += f"{{{piece}}}" if index % 3 else command + "{" + re.sub(r"(?<!\\)([&#_$])", r"\\\1", piece) + "}"
    return f"{{{latex}}}"


def _unnumbered(found: re.Match[str]) -> str:
    return f"\\{found[1]}{{{_UNNUMBERED.get(found[2], 'aligned')}}}"


_REWRITES: tuple[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]], ...] = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # No model means a comment by "50%".
        (r"%(?<!\\%)", r"\\%"),
        (r"\\\\\*?\s*\[-?[\d.]+\s*(?:pt|em|ex|mm|cm|in)\]", r"\\\\"),
        # Automatic numbers would start again in each formula, so only the model's own tags are shown.
        (r"\\(begin|end)\{(align|flalign|eqnarray|split|gather|multline|equation|displaymath)\*?\}", _unnumbered),
        (rf"\\tag\*?\s*{_GROUP}", r"\\qquad\\text{(\1)}"),
        (r"\\(?:eq)?ref\{([^{}]*)\}", r"\\text{(\1)}"),
        (r"\\label\{[^{}]*\}|\\(?:nonumber|notag|allowbreak|hfill)\b|\\cline\{[^{}]*\}", ""),
        (r"\\(begin|end)\{tabular\}", r"\\\1{array}"),
        (r"(\\begin\{array\}\s*\{[lcr| ]*)@\{[^{}]*\}([lcr| ]*)(?:@\{[^{}]*\})?", r"\1\2"),
        (r"√\s*(\d+(?:\.\d+)?|[A-Za-z]|\([^()]*\)|\{[^{}]*\})", r"\\sqrt{\1}"),
        (r"\\newline\b", r"\\\\"),
        (rf"(\\(?:text|textbf|textit|textrm|mbox))\s*(?=\{{[^{{}}]*?(?:[$&#_]|\\\()){_GROUP}", _text),
        # TeX would raise only the first character of 10^-2, x^(1/2) and 2^10. In 6^210^2 it is right to.
        (r"\^\s*([-+](?:\d+(?:\.\d+)?|[A-Za-z](?![A-Za-z])))", r"^{\1}"),
        (r"\^\s*\(((?:[^()]|\([^()]*+\))++)\)", r"^{\1}"),
        (r"\^(?<=[\d)A-Za-z]\^)(?<![_A-Za-z].\^)(\d{2,}+)(?![\^_])", r"^{\1}"),
        (r"\$(?<!\\\$)", r"\\$"),
    )
)


@lru_cache(maxsize=8192)
def mathml(latex: str, is_display: bool = False) -> str | None:
    """None for what cannot be typeset, which is then shown as its source."""
    if len(latex) > LONGEST or len(_MAY_NEST.findall(latex)) > _MOST_NESTING or _DEFINITION.search(latex):
        return None
    for pattern, replacement in _REWRITES:
        latex = pattern.sub(replacement, latex)
    try:
        markup = _CONVERTER.convert_with_local_state(_with_rows(_closed(latex)), displaystyle=is_display)
    except (LatexError, UnicodeError):
        return None
    for accent, mended in _ACCENTS.items():
        markup = markup.replace(accent, mended)
    return None if _FOREIGN.search(markup) else markup


def _closed(latex: str) -> str:
    """A formula that was cut off inside a group, with dots for what is missing."""
    depth = latex.count("{") - latex.count("\\{") - latex.count("}") + latex.count("\\}")
    return latex + "}{\\ldots}" * depth


def _with_rows(latex: str) -> str:
    """Line breaks outside any environment, which the converter would drop, joining two lines into one."""
    outside = _ENVIRONMENT.sub("", latex)
    if re.search(r"(?<!\\)&", outside):
        return f"\\begin{{aligned}}{latex}\\end{{aligned}}"
    return f"\\begin{{gathered}}{latex}\\end{{gathered}}" if "\\\\" in outside else latex

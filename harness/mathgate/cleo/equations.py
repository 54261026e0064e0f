"""Cuts a post's maths into chains of equal sides, free of layout, so that each side can be read on its own."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from mathgate.maths.precision import Unevaluable
from mathgate.maths.syntax.macros import Macros, expand_macros, group_at
from mathgate.maths.syntax.parser import ParseError
from mathgate.maths.syntax.posts import read_sides
from mathgate.maths.syntax.special_spellings import UPRIGHT
from mathgate.maths.syntax.vocabulary import NAMES
from mathgate.maths.tree import Node

INTEGRAL = re.compile(r"\\(?:i+nt|oint|fint|intop)(?![A-Za-z])|[∫∬∭]")
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
SPACE = r"(?:\s|\\[,;:! ]|\\q?quad(?![A-Za-z])|~)"
_ROWS = r"(?:align|alignat|aligned|alignedat|equation|eqnarray|gather|gathered|multline|split|flalign|displaymath)\*?"
_DOUBT = "≟"
# Each of these takes a pass over the formula. One that has more is not read.
_MOST_WRAPPERS, _DEEPEST, _MOST_LINES = 200, 10, 200
_RESPELLINGS = [
    (re.compile(pattern, re.DOTALL), replacement)
    for pattern, replacement in (
        (r"(?<!\\)%[^\n]*", " "),
        (
            rf"\\(?:tag\*?|label|require|eqref|[hv]?phantom|hspace\*?)(?![A-Za-z])\s*(?:{_GROUP}|\\[A-Za-z]+|\d+|\S)",
            " ",
        ),
        (
            rf"\\(?:stackrel|overset|underset)\s*(?:\?|(?=\{{[^=]{{0,40}}\?){_GROUP})\s*(?:=|\{{\s*=\s*\}})|=\s*\^?\?=?|\?=",
            _DOUBT,
        ),
        (
            rf"\\(?:stackrel|overset|underset)\s*(?:{_GROUP}|\\[A-Za-z]+|\S)\s*(?:(=|\\approx)|\{{\s*(=|\\approx)\s*\}})",
            r"\1\2 ",
        ),
        # A further pair of columns holds an equation of its own.
        (r"(&\s*=(?:[^&\\]|\\[^\\])+)&+(?=(?:[^&=\\]|\\[^\\])+&\s*=)", r"\1,"),
        (r"\{\s*=\s*\}|&\s*=\s*&|:=|=:|\\(?:coloneqq|triangleq|equiv|doteq)(?![A-Za-z])", "="),
        (rf"\\begin\s*\{{align(?:ed)?at\*?\}}\s*\{{\d\}}|\\(?:begin|end)\s*\{{{_ROWS}\}}", " "),
        (r"^\s*\\begin\s*\{array\}\s*\{[^{}]*\}((?:(?!\\begin).)*)\\end\s*\{array\}", r"\1"),
        (r"\\\\\s*\[\s*-?[0-9.]+\s*[a-z]{2}\s*\]|\\(?:cr|newline)(?![A-Za-z])", r"\\\\"),
        (r"\\(?:(?:display|text)style|[lL]arge|LARGE|[hH]uge|small|normalsize|nonumber|notag|hline)(?![A-Za-z])", " "),
        (r"\{\s*(\\i+nt)\s*\}", r"\1 "),
        (r"\\(?:blacksquare|square|qed|Box|checkmark)(?![A-Za-z])", " "),
        (r"\\(?:text)?color\s*\{[^{}]*\}|\\bbox\s*(?:\[[^\]]*\])?", r"\\boxed "),
    )
]
_WRAPPER = re.compile(r"\\(?:boxed|fbox|underbrace|overbrace|underline|eqalign|displaylines)(?![A-Za-z])\s*")
_RELATIONS = {
    **dict.fromkeys(("=", _DOUBT), "="),
    **dict.fromkeys((r"\approx", "≈", r"\simeq", r"\sim", r"\cong", r"\approxeq", r"\thickapprox", "≃"), "≈"),
    **dict.fromkeys(("<", ">", r"\le", r"\leq", r"\ge", r"\geq", r"\lt", r"\gt", r"\ne", r"\neq", r"\in", r"\to"), "<"),
}
_BREAKS = frozenset((r"\implies", r"\Rightarrow", r"\Longrightarrow", r"\iff", r"\therefore", r"\Leftrightarrow"))
_PAUSES = frozenset(("\\\\", r"\quad", r"\qquad"))
_TOKEN = re.compile(
    rf"\\(?:text(?:rm|bf|it)?|mbox|hbox)\s*(?P<words>{_GROUP})|\\(?:begin|end)\s*\{{[^{{}}]*\}}|\\[A-Za-z]+|\\.|.",
    re.DOTALL,
)
_GOES_ON = re.compile(
    rf"(?:{SPACE}|\\(?:left|right|[bB]igg?[lr]?)\s*\.|\{{\}})*"
    r"(?:[-+*/)\]]|\\(?:times|cdot|right|[bB]igg?r)(?![A-Za-z])|(?:d|\\[a-z]+\s*\{?\s*d\s*\}?)\s*\\?[A-Za-z]+\s*$)"
)
_UNFINISHED = re.compile(rf"(?:[-+*/(\[]|\\times|\\cdot|\\right\s*\.){SPACE}*$")
_LINKS = frozenset(("and", "or", "where", "with", "for", "if", "so", "then", "thus", "hence", "find", "evaluate"))
_INVISIBLE_PAIR = re.compile(rf"\\right\s*\.{SPACE}*\0(?:{SPACE}|\{{\}})*([-+]?)\s*\\left\s*\.")
_NUMBERING = re.compile(r"[(\[]\s*(?:\d{1,3}[a-z']?|\*+|\\[a-z]+)\s*[)\]]")
_EDGE = re.compile(rf"^(?:{SPACE}|\{{\}}(?!\s*[_^]))+|(?:{SPACE}|(?<!\\right)(?<!\\right )\.|[,;?:]|\{{\}}){{1,60}}$")


@dataclass(frozen=True)
class Side:
    latex: str
    relation: str = ""
    """To the side before it: `=`, `≈`, or `<` for any other."""
    is_conjectured: bool = False


Chain = list[Side]


@lru_cache(maxsize=4096)
def tree_of(latex: str) -> Node | None:
    with suppress(Unevaluable):
        return read_sides(latex)[0][0]
    return None


def chains_of(latex: str, macros: Macros) -> list[Chain]:
    """Definitions are added to `macros`, since they hold for the rest of the page."""
    with suppress(ParseError):
        latex = expand_macros(latex, macros)
    for pattern, replacement in _RESPELLINGS:
        latex = pattern.sub(replacement, latex)
    with suppress(ParseError):
        latex = _unwrapped(latex)
    chains: list[Chain] = []
    for lines in _statements(latex):
        open_chain: Chain = []
        for line in lines if len(lines) <= _MOST_LINES else ():
            if not (open_chain and _joined(open_chain, line)):
                chains.append(open_chain := line)
    trimmed = ([Side(_trimmed(side.latex), side.relation, side.is_conjectured) for side in chain] for chain in chains)
    return [chain for chain in trimmed if any(side.latex for side in chain)]


def _unwrapped(latex: str) -> str:
    """Without boxes and colours. Their braces go too where they hide a relation or a break."""
    for _ in range(_MOST_WRAPPERS):
        if not (found := _WRAPPER.search(latex)):
            break
        before, end, inner = latex[: found.start()], found.end(), ""
        if latex.startswith("{", end):
            inner, end = group_at(latex, end)
            if "brace" in found[0] and latex[end:].lstrip().startswith(("_", "^")):
                end = group_at(latex, len(latex) - len(latex[end:].lstrip()) + 1)[1]
            is_argument = before.rstrip().endswith(("^", "_", "frac", "sqrt"))
            inner = f"{{{inner}}}" if is_argument else inner.strip("$ ") if "fbox" in found[0] else inner
        latex = f"{before} {inner} {latex[end:]}"
    return _unbraced(latex)


def _unbraced(latex: str) -> str:
    for _ in range(_DEEPEST):
        if not (text := _EDGE.sub("", latex)).startswith("{") or (group := group_at(text, 0))[1] < len(text):
            break
        if re.search(r"\\(?:over|choose|atop)(?![A-Za-z])", group[0]) and "=" not in group[0]:
            break
        latex = group[0]
    return latex


def _trimmed(latex: str) -> str:
    with suppress(ParseError):
        latex = _unbraced(latex)
    return re.sub(r"(?<=\{) |(?<!\\) (?=[}_^])", "", " ".join(_EDGE.sub("", latex).split()))


def _statements(latex: str) -> Iterator[list[Chain]]:
    """What stands between words, commas and arrows, each as its lines."""
    lines: list[Chain] = []
    sides: Chain = []
    text, relation, braces, brackets = "", "", 0, 0
    for found in _TOKEN.finditer(latex + "\0"):
        token = found[0]
        braces += (token == "{" or token.startswith("\\begin")) - (token == "}" or token.startswith("\\end"))
        brackets += (token in ("(", "[", "\\{")) - (token in (")", "]", "\\}"))
        ends = token in _BREAKS or (token in ",;" and brackets <= 0 and not _in_number(latex, found.start()))
        ends = token == "\0" or (braces <= 0 and (ends or _is_prose(found["words"])))
        # An inequality in brackets is a condition or a range, and no relation between sides.
        is_relation = token in _RELATIONS and (brackets <= 0 or _RELATIONS[token] != "<")
        if not ends and (braces > 0 or not (is_relation or token in _PAUSES)):
            text += " " if token == "&" and braces <= 0 else token
            continue
        sides.append(Side(text, _RELATIONS.get(relation, ""), relation == _DOUBT))
        text, relation = "", token
        if not is_relation:
            lines.append(sides)
            sides = []
        if ends:
            yield lines
            lines, brackets = [], 0


def _in_number(latex: str, at: int) -> bool:
    return at > 0 and re.fullmatch(r"\d,\d", latex[at - 1 : at + 2]) is not None


def _is_prose(group: str | None) -> bool:
    """Whether \\text holds words, rather than a function's name or the d of a differential."""
    words = re.findall(r"[A-Za-z]+", re.sub(r"\\[A-Za-z]+", "", group or ""))
    if "".join(words).upper() in ("PV", "VP") or (len(words) == 1 and re.fullmatch(r".|d.", words[0])):
        return False
    is_name = len(words) == 1 and not {words[0], words[0].lower()}.isdisjoint({*NAMES, *UPRIGHT})
    return bool(words) and not is_name and (len(words) > 1 or " " in str(group) or words[0].lower() in _LINKS)


def _joined(chain: Chain, line: Chain) -> bool:
    """Adds a line to the chain before it, if it goes on from there."""
    last, head = chain[-1], line[0].latex
    bare = _trimmed(head)
    if len(line) == 1 and _NUMBERING.fullmatch(bare.removeprefix("\\text{").removesuffix("}")) and _trimmed(last.latex):
        return True
    # A line such as "-J = ..." starts afresh, while "- 2\pi = ..." goes on.
    is_new_equation = line[1:] and re.fullmatch(r"[-+]\s*\d*\s*[A-Z](?:_\S+)?", bare)
    is_broken_off = not _trimmed(last.latex) or _UNFINISHED.search(last.latex) or _lacks_differential(last.latex)
    if bare and not is_broken_off and (is_new_equation or not _GOES_ON.match(head)):
        return False
    # A sign, or a pair of invisible brackets, is often repeated across the break.
    joined = _INVISIBLE_PAIR.sub("\0\\1", f"{last.latex}\0{head}")
    joined = re.sub(r"([-+]|\\times|\\cdot)\s*\0\s*\1", r"\1 ", joined).replace("\0", " ")
    chain[-1:] = [Side(joined, last.relation, last.is_conjectured), *line[1:]]
    return True


def _lacks_differential(latex: str) -> bool:
    return bool(INTEGRAL.search(latex)) and not re.search(r"(?<![A-Za-z\\])d|\\(?:rm|mathrm|text)\s*d", latex)

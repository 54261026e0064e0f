"""Cuts a formula into chains of relations, and reads each side by itself: one unreadable side costs only its links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from mathgate.grading.steps import wording
from mathgate.grading.steps.arrays import is_array, with_determinants
from mathgate.grading.steps.prose import Formula, formulas
from mathgate.grading.text.units import lookup
from mathgate.maths.syntax.normalise import GREEK, normalise
from mathgate.maths.syntax.parser import Options, ParseError, parse
from mathgate.maths.syntax.vocabulary import COMMAND_KINDS, FUNCTION_WORDS, UNIT_LETTERS
from mathgate.maths.tree import (
    Bracketed,
    Listing,
    Matrix,
    Node,
    Quantity,
    Ratio,
    Relation,
    SetBuilder,
    SetOperation,
    minus,
    substitute,
    symbols,
    walk,
)

_LONGEST_SIDE = 700
_LAYOUT = re.compile(
    r"\\(?:begin|end)\{(?:align|aligned|equation|gather|eqnarray|split)\*?\}|\\(?:displaystyle|nonumber|tag\*?\{[^{}]*\})"
    r"|\\?[$€£¥]"
)
_WORDS = r"\\(?:text(?:rm|bf|it)?|mbox|mathrm)\s*\{(?P<words>[^{}]*)\}"
_MARK = re.compile(
    rf"""{_WORDS}
    |(?P<modulus>\\pmod\b|(?:\\q?quad|\\[ ,;]|\s)*\(\s*(?:\\b?mod\b|\\(?:text|mathrm|operatorname)\s*\{{\s*mod\s*\}}))
    |(?P<negated>\\not\s*(?:=|\\equiv|\\mid|\|)|\\nmid\b)
    |(?P<open>\\begin\b|\\[{{]|[(\[{{]|\\langle)|(?P<close>\\end\b|\\[}}]|[)\]}}]|\\rangle)
    |(?P<row>\\\\(?:\[\w+\])?)|\\(?P<command>[A-Za-z]+|.)
    |(?P<grouped>(?<![\d.])\d{{1,3}}(?:,(?:\\!)?\d{{3}})+(?!\d))
    |(?P<sign><=>|=>|<=|>=|(?<=\s)!=|:=|==?|[<>,;]|\.(?=\s)(?<!\.\.))""",
    re.VERBOSE | re.DOTALL,
)
_RELATIONS = {"=": "=", "==": "=", ":=": "=", "mid": "divides"} | {
    name: name for name in ("<", ">", "<=", ">=", "!=", "approx", "equiv")
}
_BETWEEN_CLAUSES = re.compile(
    r"\s*(?:or|and|if|for|so|where|when|since|because|which|thus|then|but|gives|implies|with|is|otherwise|remainder|R)\b"
)
_TEXT = re.compile(rf"(?:\\[ ,;]|\s|~)*(?P<per>/\s*)?{_WORDS}(?:\s*\^\s*(?:[23]|\{{-?[1-4]\}}))?")
_UNIT_PRODUCT = re.compile(r"(\\mathrm\{[~A-Za-z]+\})\s*\\cdot(?=\s*\\mathrm)")  # J · s
_TRAILING = re.compile(r"(?:\\[ ,;!]|\\q?quad|\s|(?<!\.)\.(?!\.\.))+$")
_BOXED = re.compile(r"\s*\\boxed\s*\{(.*[=<>].*)\}[\s.,]*", re.DOTALL)
_POINTS = re.compile(r"(?<![A-Za-z\\_{])(?:\\overline\{([A-Z] ?[A-Z])\}|([A-Z]{2,4}))(?![A-Za-z_])|\[([A-Z]{3,6})\]")
_UNREADABLE = re.compile(
    r"\\(?:vec|mathbf|overrightarrow|bold|underbrace|overbrace|[lc]?dots|[lr]?Vert|\|)|\.\.\.|\d:\d\d"
    r"|(?<![A-Za-z\\])e\([a-z\d]+\)|^\\pi\(\d+\)$"  # a constant's letter as a function
    r"|\d +(?:[kcm]m|[km]g)\b"  # a unit, not two variables
    r"|(?<!\^)(?<!\^\{)\\circ"  # an operation, not degrees
    r"|(?<![A-Za-z\\])[fgh]\^(?:\{[^{}]*\}|\d)\s*(?:\\left)?\("  # an inverse or an iterate, not a power
    r"|\\(?:sin|cos|tan)\s*\\?[a-z]+ +[a-z]\b"  # nothing shows where the argument ends
)
_THOUSANDS = re.compile(r"(?<![\d,.])[1-9]\d{0,2}(?:,\d{3})+(?!\d)")
_SCRIPT = r"\s*(\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-z]+|\w)\s*"
_BETWEEN_LIMITS = re.compile(
    r"(?:(?:\\left|\\[bB]igg?l?)?\[(?P<body>[^\[\]]+?)(?:\\right|\\[bB]igg?r?)?\]"
    rf"|^(?:\\left\.)?(?P<barred>[^|]+?)(?:\\right|\\[bB]igg?r?)?\|)\s*_{_SCRIPT}\^{_SCRIPT}"
)
_LONG_NAMES = {*GREEK.values(), "infty", "ell"}
_NOT_SCALAR = (Bracketed, Listing, Matrix, Quantity, Ratio, Relation, SetBuilder, SetOperation)


@dataclass(frozen=True)
class Notation:
    """What the problem shows about how its solution is to be read."""

    functions: frozenset[str] = frozenset("f")
    has_points: bool = False
    """AB is a length, not a product."""

    @classmethod
    def of(cls, problem: str, everything: str) -> "Notation":
        defined = re.findall(r"(?<![A-Za-z\\])([a-zA-Z])\([a-z](?:, ?[a-z])*\)(?: ?=|\$| ?\\\))", everything)
        defined += re.findall(r"(?:[($\[]|[a-z,:] ) ?([a-zA-Z])\(\d+\) ?=", everything)
        return cls(frozenset((*defined, "f")), bool(wording.GEOMETRY.search(problem)))


@dataclass(eq=False)
class Side:
    text: str
    tree: Node | None = None
    units: tuple[str, ...] = ()
    is_whole: bool = True
    array: Node | None = None
    """In place of `tree`, for a side with vectors or matrices."""

    @property
    def unit_words(self) -> set[str]:
        return {word for unit in self.units for word in re.findall("[A-Za-z]+", unit)}

    @property
    def measures(self) -> set[tuple[str, str]]:
        """The dimension and size of each unit that is known, unlike "apples"."""
        return {known for word in self.unit_words if (known := lookup(word))}

    @cached_property
    def key(self) -> str:
        return re.sub(r"\s|\\left|\\right|\\[,;! ]", "", self.text)


@dataclass(eq=False)
class Chain:
    """Sides with a relation between each pair. An expression by itself is a chain of one side."""

    formula: Formula
    step: int
    joiner: str = ""
    """What parts it from the chain before it in the same formula."""
    sides: list[Side] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    modulus: Side | None = None
    rest: str = ""
    """What follows it in its formula."""


def chains_of(text: str, step: int, notation: Notation) -> Iterator[Chain]:
    for formula in sorted(formulas(text), key=lambda formula: formula.end):
        found = list(_cut(formula, step, notation))
        if found:
            found[0].sides[0].is_whole = not formula.open_left
            found[-1].sides[-1].is_whole &= not formula.open_right
        yield from found


def _cut(formula: Formula, step: int, notation: Notation) -> Iterator[Chain]:
    text = _LAYOUT.sub(" ", normalise(formula.text))
    text = text if "matrix}" in text else re.sub(r"(?<!\\)&", " ", text)
    if boxed := _BOXED.fullmatch(text):
        text = boxed[1]
    chain, start, depth, in_modulus = Chain(formula, step), 0, 0, False
    for mark in [*_MARK.finditer(text), None]:
        role, name = _role(mark, text, start) if mark else ("joiner", "")
        outside, depth = depth == 0 or not mark, max(depth + (role == "open") - (role == "close"), 0)
        if role == "modulus" and mark:
            depth += "(" in mark[0]
        if not outside or role not in ("relation", "joiner", "modulus"):
            continue
        piece = _trimmed(text[start : mark.start() if mark else None])
        start = mark.end() if mark else len(text)
        if in_modulus:
            chain.modulus = read_side(piece if "(" in piece else piece.rstrip(") "), notation)
        elif piece or role != "joiner" or chain.sides:
            chain.sides.append(read_side(piece, notation))
        in_modulus = role == "modulus"
        if role == "relation":
            chain.relations.append(name)
        elif role == "joiner" and chain.sides:
            chain.rest = f"{name} {text[start : start + 200]}"
            yield chain
            chain = Chain(formula, step, name)
        elif role == "joiner":
            chain.joiner = f"{chain.joiner} {name}".strip()


def _role(mark: re.Match[str], text: str, start: int) -> tuple[str, str]:
    group = mark.lastgroup
    if group == "words":
        is_remark = mark["words"].lstrip().startswith("(") and not re.search(
            r"[=+]", text[mark.end() : mark.end() + 80]
        )
        return ("joiner", mark["words"]) if is_remark or _BETWEEN_CLAUSES.match(mark["words"]) else ("", "")
    if group == "negated":
        return "relation", "!=" if "=" in mark[0] else "not equiv" if "equiv" in mark[0] else "not divides"
    if group == "row":
        goes_on = re.match(r"(?:\s|\\q?quad)*(?:[-+=<>]|\\(?:times|cdot|approx|equiv|[lg]e))", text[mark.end() :])
        return ("", "") if goes_on else ("joiner", "\n")
    if group == "command":
        if mark["command"] in ("quad", "qquad"):
            is_inside = re.match(r"\s*(?:[-+=]|\\pmod|\\mod)", text[mark.end() :])
            return ("", "") if is_inside or not text[start : mark.start()].strip() else ("joiner", ",")
        name = "sim" if mark["command"] == "sim" else COMMAND_KINDS.get(mark["command"], "")
    elif group == "sign":
        name = "implies" if mark[0].endswith("=>") else mark[0]
    else:
        return str(group), ""
    if name in _RELATIONS:
        return "relation", _RELATIONS[name]
    return ("joiner", name) if name in ("implies", "to", ",", ";", ".") else ("", "")


def _trimmed(text: str) -> str:
    if len(text) > 2 * _LONGEST_SIDE:
        return text
    return re.sub(r"^(?:\\q?quad|\\[ ,;]|\s)+", "", _TRAILING.sub("", text.rstrip().removesuffix("\\\\")))


def read_side(text: str, notation: Notation) -> Side:
    units: list[str] = []
    is_named = False

    def without_unit(found: re.Match[str]) -> str:
        nonlocal is_named
        said, before = found["words"].strip(" ~"), found.string[: found.start()].rstrip()
        if said in FUNCTION_WORDS - {"min", "sec"} or said in ("mod", "d", "e", "i"):
            return found[0]
        if re.search(r"_\{?$", before):
            return found[0]
        if len(said) == 1 and said not in UNIT_LETTERS and said.isalpha():
            return f" {found['per'] or ''}{found[0].partition('{')[2].replace('}', '', 1)} "  # an upright variable
        if re.search(r"(?:[\d)}%!]|\\pi|\\circ)$", before) and not re.search(r"\d|/$", said) and before[-2:] != "}{":
            units.append("/" * bool(found["per"]) + said)
        else:
            is_named = True
        return " "

    bare = _TEXT.sub(without_unit, _UNIT_PRODUCT.sub(r"\1", text)) if len(text) <= _LONGEST_SIDE else ""
    if is_named or not bare.strip() or _UNREADABLE.search(bare):
        return Side(text)
    if notation.has_points:
        bare = _POINTS.sub(_as_one_name, re.sub(r"(?:m\s*)?\\angle\s*([A-Z]+|\d)", r" w_{\1}", bare))
    if re.search(r"[-+*/]|\\(?:times|cdot)", bare):
        bare = _THOUSANDS.sub(lambda found: found[0].replace(",", ""), bare)
    try:
        tree = _parsed(bare if "matrix}" in bare else bare.replace("\\\\", " "), Options(functions=notation.functions))
    except ParseError:
        return Side(text)
    tree = with_determinants(tree) if "matrix}" in bare else tree
    if any(len(name) > 2 and name.isalpha() and name not in _LONG_NAMES for name in symbols(tree)):
        return Side(text)  # a sign of the problem's own, such as \star
    if is_array(tree):
        return Side(text, array=tree)
    return Side(text, None if any(isinstance(node, _NOT_SCALAR) for node in walk(tree)) else tree, tuple(units))


def _parsed(text: str, options: Options) -> Node:
    """Also reads an antiderivative between limits, as in [x^2]_0^1."""
    found = _BETWEEN_LIMITS.search(text)
    if not found:
        return parse(text, options)
    body, lower, upper = (parse(part, options) for part in (found["body"] or found["barred"], *found.groups()[2:]))
    names = symbols(body) - {"pi", "e"}
    if len(names) != 1:
        raise ParseError("it does not say which variable takes the limits")
    change = minus(*(substitute(body, dict.fromkeys(names, limit)) for limit in (upper, lower)))
    return substitute(
        parse(f"{text[: found.start()]} (Z_{{limits}}) {text[found.end() :]}", options), {"Z_limits": change}
    )


def _as_one_name(found: re.Match[str]) -> str:
    return " s_{" + "".join(sorted((found[1] or found[2] or found[3]).replace(" ", ""))) + "}"

"""Cuts a formula into chains of relations, and reads each side by itself: one unreadable side costs only its links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from mathgate.grading.steps import wording
from mathgate.grading.steps.arrays import is_array, with_determinants
from mathgate.grading.steps.prose import Formula, formulas
from mathgate.grading.steps.shorthand import written_out
from mathgate.grading.text.rules import anywhere, opening, whole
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
_LAYOUT = anywhere(
    "layout and currency signs",
    r"\\(?:begin|end)\{(?:align|aligned|equation|gather|eqnarray|split)\*?\}|\\(?:displaystyle|nonumber|tag\*?\{[^{}]*\})"
    r"|\\hspace\*?\{[^{}]*\}\s*\(\w{1,3}\)"
    r"|\\?[$€£¥]",
    yes=r"\displaystyle 2",
    no=r"\dfrac12",
)
_WORDS = r"\\(?:text(?:rm|bf|it)?|mbox|mathrm)\s*\{(?P<words>[^{}]*)\}"
_MARK = anywhere(
    "what may cut a formula or hide a cut",
    rf"""(?sx){_WORDS}
    |(?P<modulus>\\pmod\b|(?:\\q?quad|\\[ ,;]|\s){{0,12}}
        \(\s*(?:\\b?mod\b|\\(?:text|mathrm|operatorname)\s*\{{\s*mod\s*\}}))
    |(?P<negated>\\not\s*(?:=|\\equiv|\\mid|\|)|\\nmid\b)
    |(?P<open>\\begin\b|\\[{{]|[(\[{{]|\\langle)|(?P<close>\\end\b|\\[}}]|[)\]}}]|\\rangle)
    |(?P<row>\\\\(?:\[\w+\])?)|\\(?P<command>[A-Za-z]+|.)
    |(?P<grouped>(?<![\d.])\d{{1,3}}(?:,(?:\\!)?\d{{3}})+(?!\d))
    |(?P<sign><=>|=>|<=|>=|(?<=\s)!=|:=|==?|[<>,;]|\.(?=\s)(?<!\.\.))""",
    yes="x = 2",
    no="x + 2",
)
_RELATIONS = {"=": "=", "==": "=", ":=": "=", "mid": "divides"} | {
    name: name for name in ("<", ">", "<=", ">=", "!=", "approx", "equiv")
}
_BETWEEN_CLAUSES = opening(
    "a word between two clauses",
    r"\s*(?:or|and|if|for|so|where|when|since|because|which|thus|then|but|gives|implies|with|is|otherwise|remainder|R)\b",
    yes=" so that",
    no=" sofas",
)
_TEXT = anywhere(
    "words in a formula, with any slash or power",
    rf"(?:\\[ ,;]|\s|~)*(?P<per>/\s*)?{_WORDS}(?:\s*\^\s*(?:[23]|\{{-?[1-4]\}}))?",
    yes=r"5 \text{ cm}^2",
    no="5 cm",
)
_UNIT_PRODUCT = anywhere(
    "a dot between two units",
    r"(\\mathrm\{[~A-Za-z]+\})\s*\\cdot(?=\s*\\mathrm)",
    yes=r"\mathrm{J}\cdot\mathrm{s}",
    no=r"\mathrm{J}\cdot 2",
)
_TRAILING = anywhere(
    "space or a full stop after a side", r"(?:\\[ ,;!]|\\q?quad|\s|(?<!\.)\.(?!\.\.))+$", yes="2.", no="2..."
)
_BOXED = whole(
    "a relation in a box", r"(?s)\s*\\boxed\s*\{(.*[=<>].*)\}[\s.,]*", yes=r"\boxed{x = 2}.", no=r"\boxed{2}"
)
_POINTS = anywhere(
    "a segment or a figure named by its points",
    r"(?<![A-Za-z\\_{])(?:\\overline\{([A-Z] ?[A-Z])\}|([A-Z]{2,4}))(?![A-Za-z_])|\[([A-Z]{3,6})\]",
    yes="AB + 2",
    no="A + B",
)
# A bold 0 or 1 may be a vector.
_BOLD_NUMBER = anywhere(
    "a number in bold, with any words",
    r"\\(?:mathbf|textbf|boldsymbol|bm)\{(?![01]\})((?:\\\$)?-?[0-9](?:[0-9.,/]|\{,\}|\\%)*+)(?:( [A-Za-z ]+)\}|\})",
    yes=r"\mathbf{180}",
    no=r"\mathbf{v}",
)
_UNREADABLE = anywhere(
    "notation that would be misread as plain algebra",
    r"\\(?:vec|mathbf|overrightarrow|bold|underbrace|overbrace|[lc]?dots|[lr]?Vert|\|)|\.\.\.|\d:\d\d"
    r"|(?<![A-Za-z\\])e\([a-z\d]+\)|^\\pi\(\d+\)$"  # a constant's letter as a function
    r"|\d +(?:[kcm]m|[km]g)\b"  # a unit, not two variables
    r"|(?<!\^)(?<!\^\{)\\circ"  # an operation, not degrees
    r"|(?<![A-Za-z\\])[fgh]\^(?:\{[^{}]*\}|\d)\s*(?:\\left)?\("  # an inverse or an iterate, not a power
    r"|\\(?:sin|cos|tan)\s*\\?[a-z]+ +[a-z]\b",
    yes="f^{-1}(2)",
    no="x^{-1}(2)",
)
_THOUSANDS = anywhere(
    "a number with commas between thousands", r"(?<![\d,.])[1-9]\d{0,2}(?:,\d{3})+(?!\d)", yes="1,200", no="1,20"
)
_SCRIPT = r"\s*(\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-z]+|\w)\s*"
_BETWEEN_LIMITS = anywhere(
    "an antiderivative between limits",
    r"(?:(?:\\left|\\[bB]igg?l?)?\[(?P<body>[^\[\]]+?)(?:\\right|\\[bB]igg?r?)?\]"
    rf"|^(?:\\left\.)?(?P<barred>[^|]+?)(?:\\right|\\[bB]igg?r?)?\|)\s*_{_SCRIPT}\^{_SCRIPT}",
    yes="[x^2]_0^1",
    no="[x^2]",
)
_UPRIGHT_NAMES = (FUNCTION_WORDS - {"min", "sec"}) | {"mod", "d", "e", "i"}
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
        return cls(frozenset((*defined, "f")), bool(wording.GEOMETRY.find(problem)))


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


def _read_modulus(text: str, notation: Notation) -> Side:
    return read_side(text if "(" in text else text.rstrip(") "), notation)


def _cut(formula: Formula, step: int, notation: Notation) -> Iterator[Chain]:
    text, chain, in_modulus = _without_layout(formula.text), Chain(formula, step), False
    for piece, role, name, end in _pieces(text):
        if in_modulus:
            chain.modulus = _read_modulus(piece, notation)
        elif piece or role != "joiner" or chain.sides:
            chain.sides.append(read_side(piece, notation))
        in_modulus = role == "modulus"
        if role == "relation":
            chain.relations.append(name)
        elif role == "joiner" and chain.sides:
            chain.rest = f"{name} {text[end : end + 200]}"
            yield chain
            chain = Chain(formula, step, name)
        elif role == "joiner":
            chain.joiner = f"{chain.joiner} {name}".strip()


def _without_layout(text: str) -> str:
    text = _LAYOUT.replace(normalise(text), " ")
    if "matrix}" not in text:
        text = re.sub(r"(?<!\\)&", " ", text)
    boxed = _BOXED.find(text)
    return boxed[1] if boxed else text


def _pieces(text: str) -> Iterator[tuple[str, str, str, int]]:
    """Each piece of the formula, with the role, name and end of the mark that closes it."""
    start = depth = 0
    for mark in _MARK.find_all(text):
        role, name = _role(mark, text, start)
        if depth == 0 and role in ("relation", "joiner", "modulus"):
            yield _trimmed(text[start : mark.start()]), role, name, mark.end()
            start = mark.end()
        opens = role == "open" or (role == "modulus" and "(" in mark[0])
        depth = max(depth + opens - (role == "close"), 0)
    yield _trimmed(text[start:]), "joiner", "", len(text)


def _role(mark: re.Match[str], text: str, start: int) -> tuple[str, str]:
    group, after = mark.lastgroup, text[mark.end() : mark.end() + 80]
    if group == "negated":
        return "relation", "!=" if "=" in mark[0] else "not equiv" if "equiv" in mark[0] else "not divides"
    if group in ("words", "row") or mark["command"] in ("quad", "qquad"):
        joiner = _as_joiner(mark, text[start : mark.start()], after, text[:start].endswith("="))
        return ("", "") if joiner is None else ("joiner", joiner)
    return _sign_role(mark) if group in ("command", "sign") else (str(group), "")


def _as_joiner(mark: re.Match[str], before: str, after: str, has_relation: bool) -> str | None:
    """Words, a line break or a wide space part two chains, unless the formula goes on across them."""
    if mark["words"] is not None:
        is_remark = mark["words"].lstrip().startswith("(") and not re.search(r"[=+]", after)
        return mark["words"] if is_remark or _BETWEEN_CLAUSES.find(mark["words"]) else None
    if mark["row"]:
        return "\n" if _starts_anew(before, after, has_relation) else None
    return None if re.match(r"\s*(?:[-+=]|\\pmod|\\mod)", after) or not before.strip() else ","


def _starts_anew(before: str, row: str, has_relation: bool) -> bool:
    if re.match(r"\s*-(?:(?!\\\\).)*=", row) and not before.rstrip().endswith(("+", "-")) and has_relation:
        return True  # an equation that starts with its sign
    return not re.match(r"(?:\s|\\q?quad)*(?:[-+=<>]|\\(?:times|cdot|approx|equiv|[lg]eq?(?![a-z])))", row)


def _sign_role(mark: re.Match[str]) -> tuple[str, str]:
    if mark["command"]:
        name = "sim" if mark["command"] == "sim" else COMMAND_KINDS.get(mark["command"], "")
    else:
        name = "implies" if mark[0].endswith("=>") else mark[0]
    if name in _RELATIONS:
        return "relation", _RELATIONS[name]
    return ("joiner", name) if name in ("implies", "to", ",", ";", ".") else ("", "")


def _trimmed(text: str) -> str:
    if len(text) > 2 * _LONGEST_SIDE:
        return text
    return re.sub(r"^(?:\\q?quad|\\[ ,;]|\s)+", "", _TRAILING.replace(text.rstrip().removesuffix("\\\\"), ""))


def read_side(text: str, notation: Notation) -> Side:
    bare, units = _without_units(written_out(_unstressed(text))) if len(text) <= _LONGEST_SIDE else ("", [])
    tree = _tree(bare, notation) if bare.strip() and not _UNREADABLE.find(bare) else None
    if tree is None or any(map(_is_own_sign, symbols(tree))):
        return Side(text)
    if is_array(tree):
        return Side(text, array=tree)
    return Side(text, None if any(isinstance(node, _NOT_SCALAR) for node in walk(tree)) else tree, tuple(units))


def _unstressed(text: str) -> str:
    if "b" not in text:
        return text
    return _BOLD_NUMBER.replace(text, lambda found: found[1] + (f"\\text{{{found[2]}}}" if found[2] else ""))


def _is_own_sign(name: str) -> bool:
    """A sign that the problem defines, such as \\star, is parsed as a variable."""
    return len(name) > 2 and name.isalpha() and name not in _LONG_NAMES


def _without_units(text: str) -> tuple[str, list[str]]:
    """The side without the words after its values, and those words. A side that names something in words is empty."""
    units: list[str] = []
    names: list[str] = []

    def without_unit(found: re.Match[str]) -> str:
        said, before, per = found["words"].strip(" ~"), found.string[: found.start()].rstrip(), found["per"] or ""
        if said in _UPRIGHT_NAMES or re.search(r"_\{?$", before):
            return found[0]
        if len(said) == 1 and said not in UNIT_LETTERS and said.isalpha():
            return f" {per}{found[0].partition('{')[2].replace('}', '', 1)} "  # an upright variable
        (units if _is_unit_after(before, said) else names).append("/" * bool(per) + said)
        return " "

    bare = _TEXT.replace(_UNIT_PRODUCT.replace(text, r"\1"), without_unit)
    return ("", []) if names else (bare, units)


def _is_unit_after(before: str, said: str) -> bool:
    follows_value = re.search(r"(?:[\d)}%!]|\\pi|\\circ)$", before) and not before.endswith("}{")
    return bool(follows_value) and not re.search(r"\d|/$", said)


def _tree(text: str, notation: Notation) -> Node | None:
    if notation.has_points:
        text = re.sub(r"(?<=\b[A-Z]) (?=[A-Z]\b)", "", text)
        text = _POINTS.replace(re.sub(r"(?:m\s*)?\\angle\s*([A-Z]+|\d)", r" w_{\1}", text), _as_one_name)
    if re.search(r"[-+*/]|\\(?:times|cdot)", text):
        text = _THOUSANDS.replace(text, lambda found: found[0].replace(",", ""))
    options = Options(functions=notation.functions)
    try:
        if "matrix}" in text:
            return with_determinants(_parsed(text, options))
        return _parsed(text.replace("\\\\", " "), options)
    except ParseError:
        return None


def _parsed(text: str, options: Options) -> Node:
    """Also reads an antiderivative between limits, as in [x^2]_0^1."""
    found = _BETWEEN_LIMITS.find(text)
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

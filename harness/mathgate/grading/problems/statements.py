"""An answer or a problem as a list of statements, without the remarks between them."""

from mathgate.grading.compare.shapes import members, tidy
from mathgate.grading.read.cleaning import SHORT, cleaned
from mathgate.grading.read.formula import read
from mathgate.grading.read.labels import as_assignment
from mathgate.grading.read.phrases import as_formula
from mathgate.grading.text.rules import Rewrite, anywhere, rewritten
from mathgate.maths.syntax.parser import Options, parse
from mathgate.maths.tree import Apply, Bracketed, Listing, Node, Relation, Symbol, is_set, substitute, symbols
from mathgate.maths.values.exact import Undecidable

_MOST_STATEMENTS = 24

_BESSEL = anywhere(
    "a Bessel function", r"([JYI])_\{?(-?[0-9]{1,2}(?:/[1-9])?)\}?\s?(?:\\left)?\(", yes="J_1(x)", no="J_1x"
)

_GAP = r"(?:\s|\\[ ,;]|\\q?quad){0,6}"
_LETTER = r"(?:[A-Za-z]|\\(?:alpha|beta|gamma|lambda|mu))(?:_\{?\w\}?)?"
# fmt: off
_DRESS = (
    Rewrite(
        "the word span before its vectors",
        r"(?i)(?:\\(?:operatorname|text|mathrm)\s*\{\s*span\s*\}|\\?\bspan\b)", "",
        example=(r"\text{span}\{(1,2)\}", r"\{(1,2)\}"), no=r"\{(1,2)\}", hint="pan",
    ),
    Rewrite(
        "a closing remark that some letters are free",
        rf"(?:(?<!\\)[,;]|\\q?quad|\\text\s?\{{\s?(?:with|for)\s?\}}|\b(?:with|for)\b){_GAP}\(?"
        rf"(?:{_LETTER}{_GAP}(?:,|and){_GAP}){{0,8}}"
        rf"{_LETTER}{_GAP}(?:\\in\s?\\mathbb\s?\{{?[RC]\}}?|(?:\\text\s?\{{)?\s?(?:is |are )?"
        r"(?:(?:arbitrary |real )*(?:constants?|parameters?)|arbitrary|free)\s?\}?)\)?(?:[.$\s]|\\[,;])*$", "",
        example=(r"Ax+B, A, B \text{ constants}", "Ax+B"), no=r"x \in \mathbb R", hint=("mathbb", "st", "ar", "free"),
    ),
)
# fmt: on


def statement(text: str) -> Node:
    """Raises ParseError."""
    text = rewritten(as_formula(text) or text, _DRESS) if len(text) < SHORT else text
    if functions := frozenset(f"{found[1]}_{found[2]}" for found in _BESSEL.find_all(text)):
        return parse(cleaned(text), Options(functions=functions))  # J_0(2x) is not a product
    return read(text)


def flattened(node: Node, joiners: tuple[str, ...] = (",", ";", "and")) -> list[Node]:
    if isinstance(node, Listing) and node.joiner in joiners:
        return [part for item in node.items for part in flattened(item, joiners)]
    return [node]


def solutions(node: Node) -> list[Node]:
    """The formulas and equations that it offers. Each sign of a plus-or-minus gives one."""
    if isinstance(node, Listing) and node.joiner == "implies":
        return solutions(node.items[-1])
    items = _without_remarks(flattened(node, (",", ";", "and", "or")))
    found: list[Node] = []
    known: dict[str, Node] = {}
    for written in (part for one in items for part in _unpacked(one)):
        named = as_assignment(item := substitute(written, known))
        if named and isinstance(named.label, Symbol) and "_" in named.label.name:
            known[named.label.name] = named.value  # y_2 may be written in terms of y_1
        found += members(item)
    if not 0 < len(found) <= _MOST_STATEMENTS:
        raise Undecidable(f"it gives no solution, or more than the limit of {_MOST_STATEMENTS}")
    return found


def _without_remarks(items: list[Node]) -> list[Node]:
    """Leaves out the range of a variable or a constant, as in "x > 0" and "A, B in R"."""
    kept: list[Node] = []
    for item in items:
        if isinstance(item, Relation) and kept and {"=", "equiv", "approx"}.isdisjoint(item.operators):
            while len(kept) > 1 and isinstance(kept[-1], Symbol) and kept[-1].name in symbols(kept[0]):
                kept.pop()
        else:
            kept.append(item)
    return kept


def _unpacked(item: Node) -> list[Node]:
    match item:
        case Relation(("=", "="), (Apply(_, (_, _)), left, right)):  # F(x, y) = xy = c
            return [Relation(("=",), (left, right))]
        case Relation(("=",), (_, Bracketed("{}", items))):
            return list(map(tidy, items))
        case Bracketed(_, items) if is_set(item) or all(map(as_assignment, items)):
            return list(map(tidy, items))
    return [tidy(item)]

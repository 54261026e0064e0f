"""The less likely meanings of a formula. Each is offered only where the other side or the question supports it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from mathgate.grading.question import Question
from mathgate.grading.read.cleaning import SHORT, cleaned
from mathgate.grading.read.formula import PLAIN_NUMBER, currency, permuted, read_or_none
from mathgate.grading.read.labels import as_assignment, is_label, unlabelled
from mathgate.grading.read.measures import with_noun_marked, with_units_marked
from mathgate.grading.read.working import result_of
from mathgate.grading.text.latex import plain
from mathgate.grading.text.rules import anywhere, opening, whole
from mathgate.grading.text.units import is_unit_word
from mathgate.maths.syntax.parser import DEFAULT_OPTIONS, Options, ParseError, parse
from mathgate.maths.tree import (
    Apply,
    Bracketed,
    Call,
    Listing,
    Matrix,
    Node,
    Number,
    Relation,
    integer,
    map_children,
    substitute,
    walk,
)
from mathgate.maths.values.identity import variables

CONFIDENCE = anywhere("a question about a confidence interval", "confidence", yes="a 95% confidence interval", no="sum")
_DECIMAL_COMMA = anywhere("a lone comma in digits", r"(?<![0-9.,])([0-9]+),([0-9]+)(?![0-9,.])", yes="2,5", no="1,2,5")
_SURELY_DECIMAL = opening(
    "a comma that cannot part a list",
    r"\$?-?(?:0,[0-9]|[0-9]+,[0-9]+\s?(?:\\?%|\\text|\\mathrm))",
    yes="2,5%",
    no="2,5",
)
_POINT_AND_THREE = anywhere(
    "a point before three digits", r"(?<![0-9.,])([1-9][0-9]{0,2})\.([0-9]{3})(?![0-9])", yes="70.000", no="0.125"
)
_CONTINENTAL_LANGUAGE = anywhere(
    "a word of German, French, Spanish, Italian, Portuguese or Russian",
    r"\b(?:wie|und|ist|eine[nrm]?|combien|quel(?:le)?|une|cuánt[oa]s?|cuál|quant[oaie]s?)\b|[¿а-я]",
    yes="wie viel?",
    no="how much?",
)
_MIXED_NUMBER = whole('a mixed number with "and"', r"[0-9]+ and [0-9]+/[0-9]+", yes="2 and 1/2", no="2 and 3")
_BOUND = whole("a bound in words", r"[Aa]t (most|least) (.{1,60})", yes="at most 5", no="at 5")
_ASKS_FOR_MOST = anywhere(
    "a request for the most that can be", r"(?:largest|greatest|maxim\w+)[^.]*[.?]?$", yes="largest n?", no="sum?"
)
_ASKS_FOR_LEAST = anywhere(
    "a request for the least that can be",
    r"(?:smallest|(?<!at )least|fewest|minim\w+)[^.]*[.?]?$",
    yes="least n?",
    no="sum?",
)
_MONEY_SUFFIX = anywhere("a letter for thousands or millions", r"(?<=[0-9])\s?([kKMB])$", yes="$5k", no="$5 km")
_REMAINDER = anywhere(
    "the order of what a series leaves out",
    r"\+\s?(?:\\math(?:cal|rm)\s?\{?)?O\}?(?:\\!)?(?:\\left|\\bigl?)?\((?:[^()]|\([^()]*\)){1,40}\)\$?$",
    yes="1 + x + O(x^2)",
    no="1 + x + f(x^2)",
)
_THEN_A_LETTER = anywhere(
    "an option's letter after a value",
    r"(?:\\?[ ~]|\\[,;]|\\q?quad){1,4}(?:\\(?:text|math)[a-z]*\{ ?)?\(([A-E])\)\}?\$?$",
    yes=r"25\quad\textbf{(D)}",
    no="P(A)",
)
_RESTATED = anywhere(
    "the same value again in brackets",
    r"(?<=[0-9a-z}²³])(?:\*\*)?\\? \((?:≈ ?|\\approx ?)?[0-9.]+(?: ?\\?%| ([a-z]{2,12})[²³/a-z]{0,4})\)$",
    yes="90 minutes (1.5 hours)",
    no="90 (2)",
)


@dataclass(slots=True)
class Side:
    """One side of a comparison."""

    written: str
    tree: Node | None
    """Its likeliest meaning, if it has one."""
    other: Node
    question: Question
    is_gold: bool
    text: str = field(init=False)
    """What was written, without its dress."""

    def __post_init__(self) -> None:
        self.text = cleaned(self.written)

    @property
    def faces_several(self) -> bool:
        return isinstance(self.other, Listing | Bracketed)


def alternatives(side: Side) -> list[Node]:
    if len(side.written) > SHORT or PLAIN_NUMBER.find(side.written):
        return []
    readings = [reading(side) for reading in _READINGS + (() if side.is_gold else _OF_ANSWERS)]
    return [reading for reading in readings if reading is not None and reading != side.tree]


def _parsed(text: str | None, options: Options = DEFAULT_OPTIONS) -> Node | None:
    try:
        return parse(text, options) if text else None
    except ParseError:
        return None


def _commas_part_a_list(side: Side) -> Node | None:
    """3,250 as two numbers. No item of a list starts with a zero."""
    text = side.text if "," in side.text else side.written  # cleaning takes 12,34,567 for Indian grouping
    if side.faces_several and re.search(r",\D{0,3}[0-9]{3}", text) and not re.search(r",0[0-9]", text):
        return _parsed(text, replace(DEFAULT_OPTIONS, thousands=False))
    return None


def _decimal_comma(side: Side) -> Node | None:
    text = side.text
    if "," not in text or (side.is_gold and not _SURELY_DECIMAL.find(text)) or (side.faces_several and ";" not in text):
        return None
    is_taken_for_list = isinstance(side.tree, Listing | Bracketed | None) or text.startswith("0,")
    if not is_taken_for_list:
        return None
    return _parsed(with_units_marked(_DECIMAL_COMMA.replace(text, r"\1.\2"), side.other, side.question, side.is_gold))


def _interval_in_words(side: Side) -> Node | None:
    if " to " in side.text and side.question.says(CONFIDENCE):
        return _parsed(f"({side.text.replace(' to ', ', ')})")
    return None


def _upright_variables(side: Side) -> Node | None:
    """2\\mathrm{m} as twice m rather than two metres."""
    if "\\mathrm" in side.text or "\\text" in side.text:
        return _parsed(side.text, replace(DEFAULT_OPTIONS, units=False))
    return None


def _bare_units(side: Side) -> Node | None:
    marked = with_units_marked(result_of(side.text) or side.text, side.other, side.question, side.is_gold)
    return _parsed(marked) if marked != side.text else None


def _counted_things(side: Side) -> Node | None:
    return _parsed(with_noun_marked((result_of(side.text) or side.text).strip(), side.is_gold))


def _without_conditions(side: Side) -> Node | None:
    """1/x from "1/x, x != 0". A condition on the gold's curve, as in "y^2 = 4x, x > 0", is part of the answer."""
    if not isinstance(side.tree, Listing) or side.tree.joiner != "," or side.faces_several:
        return None
    first, *conditions = side.tree.items
    if isinstance(first, Relation) and first.operators == ("equiv",) and not first.modulus:
        first = Relation(("=",), first.operands)
    if isinstance(first, Relation) and (first.operators != ("=",) or (side.is_gold and not as_assignment(first))):
        return None
    names = variables(unlabelled(first))
    return first if all(_only_restricts(condition, names, side.other) for condition in conditions) else None


def _only_restricts(condition: Node, names: set[str], other: Node) -> bool:
    if not isinstance(condition, Relation) or "=" in condition.operators or not variables(condition) & names:
        return False
    # An index of its own may start at 0 or 1, but 4k + 1 for k > 5 is only a part of its family.
    is_own_index = not variables(condition) & variables(other)
    return not (is_own_index and any(type(bound) is Number and bound.value > 1 for bound in walk(condition)))


def _common_logarithms(side: Side) -> Node | None:
    """\\log as to base 10, when the other side names that base."""

    def to_base_ten(node: Node) -> Node:
        node = map_children(node, to_base_ten)
        is_bare = isinstance(node, Call) and node.name == "log" and len(node.args) == 1
        return Call("log", (integer(10), *node.args)) if isinstance(node, Call) and is_bare else node

    if side.tree is None or "log" not in side.text:
        return None
    names_base = any(type(part) is Call and part.args[:-1] == (integer(10),) for part in walk(side.other))
    return to_base_ten(side.tree) if names_base else None


def _mixed_number(side: Side) -> Node | None:
    return (
        _parsed(side.text.replace(" and ", " ")) if _MIXED_NUMBER.find(side.text) and not side.faces_several else None
    )


def _points_between_thousands(side: Side) -> Node | None:
    """70.000 as seventy thousand, where the question's language writes it so."""
    if _POINT_AND_THREE.find(side.text) and side.question.says(_CONTINENTAL_LANGUAGE):
        return read_or_none(_POINT_AND_THREE.replace(side.text, r"\1\2"))
    return None


def _money_suffix(side: Side) -> Node | None:
    suffix = _MONEY_SUFFIX.find(side.text)
    if not suffix or not currency(side.text):
        return None
    return _parsed(side.text[: suffix.start()] + {"M": " million", "B": " billion"}.get(suffix[1], " thousand"))


def _bracketed_factors(side: Side) -> Node | None:
    """(2)(3) as a product, not as statements 2 and 3."""
    return (
        _parsed(side.written) if ")(" in side.written and "(1)" not in side.written and not side.faces_several else None
    )


def _without_restatement(side: Side) -> Node | None:
    """90 minutes from "90 minutes (1.5 hours)", and 15/16 from "15/16 (93.75%)"."""
    found = _RESTATED.find(plain(side.text, keep_units=True)) if "(" in side.text else None
    if not found or (found[1] and not is_unit_word(found[1])):
        return None
    return read_or_none(with_units_marked(found.string[: found.start()], side.other, side.question, is_gold=False))


def _without_remainder(side: Side) -> Node | None:
    """A series without its last term O(x^3), which says where it was cut."""
    found = _REMAINDER.find(side.text) if "O" in side.text else None
    return read_or_none(side.text[: found.start()]) if found and "O" not in variables(side.other) else None


def _before_option_letter(side: Side) -> Node | None:
    """25 from "25 (D)"."""
    found = _THEN_A_LETTER.find(side.text) if "(" in side.text else None
    return read_or_none(side.text[: found.start()]) if found and found[1] not in variables(side.other) else None


def _in_either_order(side: Side) -> Node | None:
    """{a, b} = {1, 2} as the pairs (1, 2) and (2, 1)."""
    match side.tree:
        case Relation(("=",), (Bracketed("{}", names), Bracketed("{}", values))) if len(names) == len(values) < 5:
            return permuted(Bracketed("()", values), cyclic=False) if all(map(is_label, names)) else None
    return None


def _commas_group_digits(side: Side) -> Node | None:
    """(1,200, 2,500) as a pair, since only the comma between its items has a space."""
    if not side.faces_several or not re.search(r",\\?[ ;]", side.text):
        return None
    return read_or_none(re.sub(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))", "", side.text))


def _zero_vector(side: Side) -> Node | None:
    """A bold 0 as zeros of the other side's shape."""
    if "\\mathbf" not in side.text and "\\vec" not in side.text:
        return None
    other = unlabelled(side.other)
    if side.tree != integer(0) or not isinstance(other, Bracketed | Matrix):
        return None
    return map_children(other, lambda _: integer(0))


def _identity_matrix(side: Side) -> Node | None:
    """I as the identity of the other side's size."""
    if side.tree is None or "I" not in side.text:
        return None
    other = unlabelled(side.other)
    if not isinstance(other, Matrix):
        return None
    places = range(len(other.rows))
    identity = Matrix(tuple(tuple(integer(row == column) for column in places) for row in places))
    return substitute(side.tree, {"I": identity, f"I_{len(places)}": identity})


def _named_point(side: Side) -> Node | None:
    """(3, 4) from P(3, 4)."""
    point = side.tree
    if not isinstance(point, Apply) or len(point.args) < 2 or not point.name[0].isupper():
        return None
    return Bracketed("()", point.args) if isinstance(unlabelled(side.other), Bracketed) else None


def _bound_asked_for(side: Side) -> Node | None:
    """5 from "at most 5", when the question asks for the largest that can be."""
    bound = _BOUND.find(plain(side.text)) if "t " in side.text else None
    is_asked = bound and side.question.says(_ASKS_FOR_MOST if bound[1] == "most" else _ASKS_FOR_LEAST)
    return read_or_none(bound[2]) if bound and is_asked else None


_Reading = Callable[[Side], Node | None]
_READINGS: tuple[_Reading, ...] = (
    _commas_part_a_list,
    _decimal_comma,
    _interval_in_words,
    _upright_variables,
    _bare_units,
    _counted_things,
    _without_conditions,
    _common_logarithms,
    _named_point,
)
# A gold is written with more care, so it is not read in these ways.
_OF_ANSWERS: tuple[_Reading, ...] = (
    _mixed_number,
    _points_between_thousands,
    _money_suffix,
    _bracketed_factors,
    _without_restatement,
    _without_remainder,
    _before_option_letter,
    _in_either_order,
    _commas_group_digits,
    _zero_vector,
    _identity_matrix,
    _bound_asked_for,
)

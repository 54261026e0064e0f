"""The problem that a question states in formulas."""

from contextlib import suppress
from functools import lru_cache

from mathgate.grading.problems.equations import Equations, read_equations
from mathgate.grading.problems.statements import flattened
from mathgate.grading.read.formula import read_or_none
from mathgate.grading.text.mentions import mentions
from mathgate.grading.text.rules import anywhere
from mathgate.grading.text.sentences import sentences
from mathgate.maths.syntax.parser import ParseError
from mathgate.maths.tree import Integral, Matrix, Node, Relation, Symbol, substitute, walk
from mathgate.maths.values.arrays import holds_array
from mathgate.maths.values.exact import Undecidable
from mathgate.maths.values.identity import variables

_LONGEST_QUESTION = 3000

DELIMITED = anywhere(
    "a formula between delimiters",
    r"(?s)\$\$(.+?)\$\$|(?<!\\)\$(.+?)(?<!\\)\$|\\\((.+?)\\\)|\\\[(.+?)\\\]",
    yes="Solve $x=1$.",
    no="Solve x=1.",
)


def formulas(question: str) -> list[str]:
    if len(question) > _LONGEST_QUESTION:
        return []
    if found := ["".join(groups) for groups in DELIMITED.compiled.findall(question)]:
        return found
    return [value.text for sentence in sentences(question) for value in mentions(sentence)]


def _trees(question: str) -> list[Node]:
    return [item for text in formulas(question) if (tree := read_or_none(text)) for item in flattened(tree)]


@lru_cache(maxsize=16)
def posed_equations(question: str) -> Equations | None:
    """Its differential equations, with any initial values."""
    with suppress(ParseError, Undecidable):
        found = read_equations([text for text in formulas(question) if "=" in text and read_or_none(text)])
        return found if found and len(found.residuals) == len(found.orders) else None  # not a list of exercises
    return None


def posed_integral(question: str) -> Integral | None:
    """Its only formula, if that is an indefinite integral."""
    match _trees(question):
        case [Integral(lower=None) as integral]:
            return integral
    return None


def posed_matrix(question: str) -> Matrix | None:
    """Its only square matrix."""
    parts = {part for tree in _trees(question) for part in walk(tree) if type(part) is Matrix}
    squares = [part for part in parts if len(part.rows) == len(part.rows[0])]
    return squares[0] if len(squares) == 1 else None


def posed_conditions(question: str) -> tuple[Node, ...]:
    """Its relations, with the matrices that it names put in."""
    relations = [tree for tree in _trees(question) if isinstance(tree, Relation)]
    named: dict[str, Node] = {}
    for relation in list(relations):
        match relation:
            case Relation(("=",), (Symbol(name), value)) if holds_array(value) and not variables(value):
                named[name] = value
                relations.remove(relation)
    return tuple(substitute(relation, named) for relation in relations)

"""The formulas of a post that may be its integral or its answer, each with points for how much it looks the part."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mathgate.cleo.definitions import Definitions, is_constant, solved, without_font
from mathgate.cleo.equations import INTEGRAL, Chain, Side, chains_of, tree_of
from mathgate.cleo.posts import Piece
from mathgate.maths.functions.special import CONSTANTS
from mathgate.maths.syntax.macros import Macros
from mathgate.maths.syntax.vocabulary import NAMES
from mathgate.maths.tree import Apply, Node, Number, Symbol, walk
from mathgate.maths.values.balls import is_calculus

_ASKING = re.compile(
    r"(?i)evaluat|comput|calculat|\bfind|closed.form|prove|show that|solve|determine|conjectur|what about|what is|"
    r"interested in|stuck|my question"
)
_ASIDE = re.compile(
    r"(?i)\bknow|known|similar|related|easy|easily|simpler|already|managed|able to|tried|attempt|substitut|"
    r"by parts|for example|e\.g\.|motivat|recall|using|\bwhere\b|\bhere\b|denotes|defined|p\.s\.|bonus|by the way"
)
_CONJECTURING = re.compile(r"(?i)prove|show|conjec")
_CONCLUDING = re.compile(
    r"(?i)final|therefore|hence|\bthus|answer|result|conclu|closed.form|altogether|we (?:get|obtain)"
)
_NAMING = re.compile(r"(?i)\s*(?:is|denotes|being|stands for|for)\s+(?:the\s+)?(catalan|golden|euler.masch|ap[eé]ry)")
_NAMED_CONSTANTS = {"c": "G", "g": r"\phi", "e": r"\gamma", "a": r"\zeta(3)"}
"""By the first letter of the name."""
_MOST_SIDES = 40  # of one equation, from its end
_WORDS = {*NAMES, *CONSTANTS, "infty"}
_DECIMAL = re.compile(r"\.\d{4}|\d\.\d+\s*(?:\.\.|…|\\[lc]?dots)")


@dataclass(frozen=True)
class Statement:
    chain: Chain
    piece: Piece
    lead: str
    """The sentence that leads up to it."""
    only_names: bool = False
    """It only gives a letter to a known constant, and so is no answer."""


@dataclass(frozen=True)
class Candidate:
    latex: str
    points: float
    beside: tuple[str, ...] = ()
    """The other sides of its equation."""
    is_given: bool = False
    """Whether it is an integral that the question quotes as known, with its value."""

    @property
    def tree(self) -> Node | None:
        return tree_of(self.latex)

    @property
    def is_constant(self) -> bool:
        return is_constant(self.tree)


def statements_of(pieces: Sequence[Piece], macros: Macros) -> list[Statement]:
    statements: list[Statement] = []
    lead = ""
    for piece in pieces:
        if not piece.is_maths:
            if statements and (named := _NAMING.match(piece.text)):
                statements[-1] = _naming(statements[-1], _NAMED_CONSTANTS[named[1][0].lower()])
            lead = (lead + piece.text)[-400:]
            continue
        sentence = re.split(r"[.?!]\s+(?=[A-Z])", lead.strip())[-1]
        for chain in chains_of(piece.text, macros):
            # A long equation is often spread over several displays.
            if statements and not lead.strip() and piece.is_display and not chain[0].latex:
                statements[-1].chain.extend(chain[1:])
            else:
                statements.append(Statement(chain, piece, sentence))
        lead = "" if piece.is_display or INTEGRAL.search(piece.text) else lead + "x"
    return statements


def _naming(statement: Statement, constant: str) -> Statement:
    """Makes "where $C$ is Catalan's constant" say C = G."""
    name = without_font(statement.chain[0].latex)
    letter = tree_of(name)
    if len(statement.chain) == 1 and isinstance(letter, Symbol) and letter.name not in CONSTANTS:
        return replace(statement, chain=[Side(name), Side(constant, "=")], only_names=True)
    return statement


def integrals_of(title: Sequence[Statement], body: Sequence[Statement]) -> list[Candidate]:
    """Best first."""
    definitions = Definitions(statement.chain for statement in body)
    in_title = {tree_of(side.latex) for statement in title for side in statement.chain} - {None}
    found: dict[object, Candidate] = {}
    for position, statement in enumerate([*body, *title]):
        for index, side in enumerate(statement.chain):
            if not INTEGRAL.search(side.latex):
                continue
            standing = 3 * (tree_of(side.latex) in in_title) + 1 / (position + 1)
            for candidate in _as_integral(statement, index, standing, definitions):
                key = candidate.tree or candidate.latex
                if key not in found or found[key].points < candidate.points:
                    found[key] = candidate
    return sorted(found.values(), key=lambda candidate: -candidate.points)


def _as_integral(statement: Statement, index: int, standing: float, definitions: Definitions) -> Iterator[Candidate]:
    """Each reading of one side. `standing` is its points for where it stands in the post."""
    chain, side = statement.chain, statement.chain[index]
    is_known = any(_is_closed(other.latex) and other.relation == "=" for other in chain[index + 1 :])
    is_conjectured = any(other.is_conjectured for other in chain) or bool(_CONJECTURING.search(statement.lead))
    is_aside = bool(_ASIDE.search(statement.lead))
    points = (
        standing
        + 2 * bool(_ASKING.search(statement.lead))
        - 2 * is_aside
        + 2 * statement.piece.is_quoted
        + statement.piece.is_display
        + (1 if is_conjectured else -3 * is_known)
        - 2 * any(INTEGRAL.search(other.latex) is not None for other in chain[:index])
    )
    is_given = is_known and is_aside and not is_conjectured
    members = definitions.members(chain[0].latex, side.latex)
    for rank, latex in enumerate(members or definitions.variants(side.latex)):
        yield Candidate(latex, points + _fitness_as_integral(latex) - rank / 100, _beside(side, chain), is_given)


def _fitness_as_integral(latex: str) -> int:
    """A definite integral that cannot be read may yet be repaired."""
    tree = tree_of(latex)
    if is_constant(tree):
        return 6
    return 4 if tree is None and "_" in latex else 0


def _beside(side: Side, chain: Chain) -> tuple[str, ...]:
    return tuple(other.latex for other in chain if other is not side)


def _is_closed(latex: str) -> bool:
    return not INTEGRAL.search(latex) and not _DECIMAL.search(latex) and is_constant(tree_of(latex))


def _is_unknown_word(node: Node) -> bool:
    return isinstance(node, Symbol | Apply) and node.name.isalpha() and len(node.name) > 2 and node.name not in _WORDS


def answers_of(statements: Sequence[Statement], asked: Sequence[Statement] = ()) -> list[Candidate]:
    """Best first. `asked` is the question, whose definitions an answer may use."""
    definitions = Definitions(*([one.chain for one in post] for post in (asked, statements)))
    found: list[Candidate] = []
    for position, statement in enumerate(statements):
        lateness = 2 * (position + 1) / len(statements)
        for side, is_closing in _possible_answers(statement):
            points = _points_of_statement(statement) + _points_of_side(side, statement) - 2 * (not is_closing)
            found += _as_answer(side, statement.chain, points + lateness, definitions)
    return sorted(found, key=lambda candidate: -candidate.points)


def _possible_answers(statement: Statement) -> Iterator[tuple[Side, bool]]:
    """Each exact side that is no integral or label, and whether its equation closes on it."""
    chain = statement.chain
    if statement.only_names or any(side.relation == "<" for side in chain):
        return
    exact = [side for side in chain if side.relation in ("", "=") and side.latex]
    closed = [side for side in exact[-_MOST_SIDES:] if not _DECIMAL.search(side.latex)]
    for side in closed:
        if not INTEGRAL.search(side.latex) and not _is_label(side, chain):
            yield side, side is closed[-1]


def _is_label(side: Side, chain: Chain) -> bool:
    return side is chain[0] and len(chain) > 1 and not _is_closed(side.latex)


def _points_of_statement(statement: Statement) -> int:
    piece = statement.piece
    return (
        4 * bool(re.search(r"\\(?:boxed|bbox|fbox|color)", piece.text))
        + 2 * piece.is_quoted
        + 2 * piece.is_display
        + bool(_CONCLUDING.search(statement.lead))
        - 3 * bool(_ASIDE.search(statement.lead))
        + (len(statement.chain) > 1)
    )


def _points_of_side(side: Side, statement: Statement) -> int:
    tree = tree_of(side.latex)
    is_mentioned_in_passing = _is_trivial(tree) and len(statement.chain) == 1 and not statement.piece.is_display
    is_unevaluated = tree is not None and any(map(is_calculus, walk(tree)))
    return -4 * is_mentioned_in_passing - 3 * is_unevaluated


def _is_unread(tree: Node | None) -> bool:
    return tree is None or any(map(_is_unknown_word, walk(tree)))


def _is_trivial(tree: Node | None) -> bool:
    return isinstance(tree, Symbol | Number | Apply) and not _is_unread(tree)


def _as_answer(side: Side, chain: Chain, points: float, definitions: Definitions) -> Iterator[Candidate]:
    tree, beside = tree_of(side.latex), _beside(side, chain)
    for rank, latex in enumerate(definitions.variants(side.latex)):
        # What cannot be read may yet be repaired, while a formula in x is no answer.
        fitness = 3 if is_constant(tree_of(latex)) else 1 if _is_unread(tree) else -3
        if fitness > 0 or not _is_trivial(tree):
            yield Candidate(latex, points + fitness - rank / 100, beside)
        if fitness > 0 and beside and (own := solved(beside[0], latex)):
            yield Candidate(own[1], points + fitness - (rank + 1) / 100, own[:1])

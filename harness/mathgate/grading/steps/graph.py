"""The graph of a solution: which claim uses which of the problem's numbers, and which earlier results."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from mathgate.grading.steps.chains import Side
from mathgate.grading.steps.claims import Claim
from mathgate.grading.steps.dependence import Slopes, as_written, combined, float_of, partials
from mathgate.grading.steps.givens import constants_for, first_mentions, givens_in
from mathgate.grading.steps.knowledge import Statement
from mathgate.grading.steps.subjects import is_story
from mathgate.grading.steps.values import literal, unknowns
from mathgate.maths.tree import Add, Div, Mul, Neg, Node, Number, Pow, Symbol, children, symbols, walk

_RECALLED = 4  # origins of one number
_SMALL: dict[str, set[float]] = {"term": {1}, "factor": {0.5, 1, 2}, "power": {0.5, 1, 2, 3}}


@dataclass(frozen=True, slots=True)
class Move:
    """A claim, and what it is made of."""

    claim: Claim
    left: Side
    right: Side
    position: int = 0
    """In its step."""
    is_equality: bool = True
    statement: Statement | None = None
    """What it adds to the equations being solved."""
    premises: tuple[Statement, ...] = ()
    """Those that it was found to follow from."""


@dataclass(eq=False)
class Vertex:
    """A claim or a number of the problem."""

    move: Move | None = None
    index: int = -1
    parents: list["Vertex"] = field(default_factory=list)
    """What it may draw on, checked or not."""
    strangers: list[Fraction] = field(default_factory=list)
    """Its numbers that have no grounded origin."""
    slopes: Slopes = field(default_factory=dict)
    """How its result moves with each of the problem's quantities."""
    result: Node | None = None
    value: float | None = None
    is_grounded: bool = False
    """It is the problem's, or is a checked calculation with what is grounded, or is an equation set up from that."""
    is_conjured: bool = False
    """It rests on a number that the solution has not so much as mentioned."""
    is_empty: bool = False
    """It works nothing out, as in 7 * 1 = 7."""
    is_check: bool = False
    """It gives nothing new, but tests what is known, as in 7 < 9."""
    assumes: bool = False
    """It brings in a 1 or a 2 that the problem does not have."""

    @property
    def is_valid(self) -> bool:
        return self.move is not None and self.move.claim.status == "valid"

    @property
    def is_checked(self) -> bool:
        return self.move is not None and self.move.claim.status != "unchecked"


def key(number: float | Fraction) -> float:
    """Signs come and go with the words, as in "a loss of 5"."""
    try:
        return float(f"{abs(float(number)):.10g}")
    except OverflowError:
        return math.inf


class Graph:
    def __init__(self, problem: str, steps: list[str], formulas: set[Node]) -> None:
        self.vertices: list[Vertex] = []
        self.is_story = is_story(problem)
        self.formulas = formulas
        """The problem's own."""
        self.givens = givens_in(problem)
        self.constants = constants_for(problem)
        self.mentions = first_mentions(steps)
        self.counts: set[int] = set()
        """Of the terms in each sum, by which a mean is divided."""
        self.origins: dict[float, list[Vertex]] = defaultdict(list)
        self.letters = {
            name: Vertex(slopes={name: 1}, is_grounded=True) for tree in formulas for name in unknowns(tree)
        }
        self.by_name = dict(self.letters)
        self.by_side: dict[Side, Vertex] = {}
        self.by_statement: dict[Statement, Vertex] = {}
        for given in self.givens:
            vertex = Vertex(slopes={given.value: 1}, is_grounded=True)
            self.origins[key(given.value)] = [vertex]
            for form in given.forms:
                self.origins.setdefault(key(form), [vertex])

    def add(self, move: Move) -> None:
        vertex = Vertex(move, len(self.vertices))
        self.vertices.append(vertex)
        left, right = _tree(move.left), _tree(move.right)
        if move.statement or _is_condition(vertex, left, right):
            self._relate(vertex, move, list(filter(None, (left, right))))
        elif left and right:
            self._calculate(vertex, move, left, right)
        elif right:
            self._draw_on(vertex, right)
            self._give(vertex, right)
        vertex.is_conjured = any(self._is_conjured(number, move) for number in vertex.strangers)

    def _is_conjured(self, number: Fraction, move: Move) -> bool:
        earlier = [one for one in self.origins.get(key(number), ()) if one.move is not move]
        if earlier and all(one.is_checked for one in earlier):
            return all(one.is_conjured for one in earlier)
        here = move.claim.step, move.position
        return not earlier and self.mentions.get(number, here) >= here

    def _calculate(self, vertex: Vertex, move: Move, left: Node, right: Node) -> None:
        self.counts.update(len(node.terms) for node in walk(left) if isinstance(node, Add))
        if (number := literal(left)) and not literal(right) and not self._grounded(key(number.value)):
            left, right = right, left  # 12 = 3 * 4
        live = self._draw_on(
            vertex, left if move.is_equality and not _is_substitution(left, right) else Add((left, right))
        )
        if before := self.by_side.get(move.left):
            _go_on_from(before, vertex)
        vertex.is_grounded = vertex.is_checked and not vertex.strangers
        vertex.is_empty = self._is_empty(vertex, left, live, right)
        self.by_side[move.right] = vertex
        self._give(vertex, right)

    def _is_empty(self, vertex: Vertex, left: Node, live: set[float], right: Node) -> bool:
        is_idle = _changes_nothing(left, live, right) or _only_returns(vertex, right)
        return left == right or (is_idle and left not in self.formulas)

    def _relate(self, vertex: Vertex, move: Move, sides: list[Node]) -> None:
        """An equation is set up from known numbers, or follows from earlier ones."""
        self._draw_on(vertex, Add(tuple(sides)), is_calculation=False)
        vertex.is_grounded = not vertex.strangers
        _follow_from(list(map(self._premise, move.premises)), vertex, move.claim.text)
        if move.statement:
            self.by_statement[move.statement] = vertex
        self.by_name |= dict.fromkeys(unknowns(Add(tuple(sides))), vertex)
        self.by_side[move.right] = vertex
        self._give(vertex, min(reversed(sides), key=_distance_from_a_value, default=None))  # 20 = x
        if vertex.is_valid and sides:
            self._file(vertex, _numbers(sides[0]))

    def _premise(self, statement: Statement) -> Vertex:
        if statement not in self.by_statement:
            # The problem's own, or an inner part of a chain, or two cases joined.
            vertex = self.by_statement[statement] = Vertex()
            sides = [side for option in statement.options for side in (option.left, option.right)]
            self._draw_on(vertex, Add(tuple(sides)), is_calculation=False)
            vertex.is_grounded = statement.is_given or not vertex.strangers
        return self.by_statement[statement]

    def _draw_on(self, vertex: Vertex, tree: Node, is_calculation: bool = True) -> set[float]:
        """Gives the numbers in the tree that have an effect on it."""
        inputs = dict(self._inputs(tree, vertex, "term"))
        weights = partials(tree, inputs) if is_calculation else {}
        sources = []
        for node, number in inputs.items():
            grounded = self._grounded(number)
            vertex.parents += grounded or self.origins[key(number)][-1:]
            sources.append((weights.get(node), combined((None, one.slopes) for one in grounded)))
        for name in sorted(unknowns(tree)):
            vertex.parents += [self.by_name[name]] if name in self.by_name else []
            sources += [(None, self.letters[name].slopes)] if name in self.letters else []
        vertex.slopes = combined(sources)
        return {key(number) for node, number in inputs.items() if weights.get(node) != 0}

    def _inputs(self, node: Node, vertex: Vertex, role: str) -> Iterator[tuple[Node, float]]:
        """The numbers in a tree that have been met. A fraction or a percentage may have been met as a whole."""
        number = float_of(node) if _is_one_number(node) else None
        if number is not None and self._grounded(number):
            yield node, number
        elif isinstance(node, Number):
            if not self._is_constant(node.value, role, vertex):
                vertex.strangers.append(node.value)
                yield node, key(node.value)
        else:
            for child, child_role in _with_roles(node, role):
                yield from self._inputs(child, vertex, child_role)

    def _is_constant(self, value: Fraction, role: str, vertex: Vertex) -> bool:
        """A constant that may be added could make up any difference, so few may."""
        if value in self.constants and (role != "term" or value not in range(3, 21)):
            return True
        if value == 0 or (role == "factor" and value in self.counts):
            return True
        vertex.assumes |= value in _SMALL[role] and role != "power"
        return value in _SMALL[role]

    def _grounded(self, number: float) -> list[Vertex]:
        found = [one for one in self.origins.get(key(number), ()) if one.is_grounded]
        return found if len(found) <= _RECALLED else [found[0], *found[1 - _RECALLED :]]

    def _give(self, vertex: Vertex, right: Node | None) -> None:
        """Files the result, for later claims to draw on."""
        if right is None or not (vertex.move and vertex.move.is_equality):
            vertex.is_check = True
            return
        vertex.result, vertex.value = right, float_of(as_written(right))
        vertex.is_check = vertex.value is not None and bool(self._grounded(vertex.value))
        if not (vertex.is_empty and (vertex.is_grounded or vertex.is_valid)):
            self._file(vertex, [*_numbers(right), *(() if vertex.value is None else self.forms_of(vertex.value))])

    def forms_of(self, value: float) -> list[float]:
        """A result may be taken up as a whole number of things, as a percentage, or in minutes."""
        forms = [value, *((math.floor(value), math.ceil(value)) if abs(value) > 1 else ())]
        if 100 in self.constants:
            forms.append(value * 100 if value % 1 else value / 100)
        return [*forms, value * 60] if 60 in self.constants and value % 1 else forms

    def _file(self, vertex: Vertex, numbers: Iterable[float]) -> None:
        for number in set(map(key, numbers)):
            if vertex not in self.origins[number][-1:]:
                self.origins[number].append(vertex)


def _is_condition(vertex: Vertex, left: Node | None, right: Node | None) -> bool:
    return bool(left and right and not vertex.is_valid and unknowns(Add((left, right))))


def _is_substitution(left: Node, right: Node) -> bool:
    return bool(unknowns(left)) and not unknowns(right) and not literal(right)


def _go_on_from(before: Vertex, vertex: Vertex) -> None:
    """A later link of a chain starts from all that the one before it has reached."""
    if before.is_grounded and before.is_checked:
        vertex.parents, vertex.strangers, vertex.slopes, vertex.assumes = [before], [], before.slopes, False
    else:
        vertex.parents.append(before)


def _follow_from(premises: list[Vertex], vertex: Vertex, text: str) -> None:
    vertex.parents += premises
    vertex.is_empty = not premises or any(one.move and one.move.claim.text == text for one in premises)
    if premises and all(premise.is_grounded for premise in premises):
        vertex.parents, vertex.strangers, vertex.is_grounded, vertex.assumes = premises, [], True, False
        vertex.slopes = combined((None, premise.slopes) for premise in premises)


def _tree(side: Side) -> Node | None:
    return side.tree or side.array


def _distance_from_a_value(side: Node) -> tuple[bool, bool]:
    return bool(unknowns(side)), isinstance(side, Symbol)


def _numbers(tree: Node) -> list[float]:
    return [key(node.value) for node in walk(tree) if isinstance(node, Number)]


def _only_returns(vertex: Vertex, right: Node) -> bool:
    """Whether several steps have come back to the problem's own number, and to nothing else."""
    is_same = isinstance(right, Number) and list(vertex.slopes) == [right.value]
    return is_same and math.isclose(sum(vertex.slopes.values()), 1, rel_tol=1e-3) and vertex.is_grounded


def _changes_nothing(left: Node, live: set[float], right: Node) -> bool:
    is_plain = all(isinstance(node, Add | Mul | Div | Pow | Neg | Number) for node in walk(left))
    return is_plain and isinstance(right, Number) and live - {1} == {key(right.value)}


def _is_one_number(node: Node) -> bool:
    if isinstance(node, Div):
        return isinstance(node.numerator, Number) and isinstance(node.denominator, Number) and node.numerator.value == 1
    return isinstance(node, Number) or (isinstance(node, Mul) and node.factors[1:] == (Symbol("%"),))


def _with_roles(node: Node, role: str) -> list[tuple[Node, str]]:
    if isinstance(node, Pow):
        return [(node.base, "factor"), (node.exponent, "power")]
    if isinstance(node, Neg) or (literal(node) and symbols(node)):
        return [(child, role) for child in children(node)]
    return [(child, "term" if isinstance(node, Add) else "factor") for child in children(node)]

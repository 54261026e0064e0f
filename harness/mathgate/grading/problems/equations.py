"""Reads differential equations, in their many notations, as formulas in y, y', y'' that must be zero."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from mathgate.grading.problems.statements import flattened
from mathgate.grading.read.cleaning import cleaned
from mathgate.grading.text.rules import anywhere
from mathgate.maths.syntax.parser import Options, parse
from mathgate.maths.tree import (
    Add,
    Apply,
    Derivative,
    Matrix,
    Mul,
    Node,
    Number,
    Relation,
    Symbol,
    map_children,
    minus,
    substitute,
    symbols,
    walk,
)
from mathgate.maths.values.arrays import Mismatch, cells, column, is_array, worked_out
from mathgate.maths.values.derivatives import derivative
from mathgate.maths.values.exact import Undecidable
from mathgate.maths.values.identity import variables
from mathgate.maths.values.polynomials import as_polynomials

HIGHEST_ORDER = 12
USUAL_VARIABLES = ("x", "t", "theta", "s", "r", "z", "u")

_DIFFERENTIAL = anywhere(
    "a differential, or a command that may end in d",
    r"(?:\\mathrm\s?\{d\}|\\d\b|d)\s?(?P<of>[a-z]|\\theta)(?![a-z]{2})|\\[A-Za-z]+",
    yes="x dy",
    no="x + y",
)
_QUOTIENT = anywhere(
    "one differential over another",
    r"\\[dt]?frac\s?\{?\s?(?:\\mathrm\s?\{d\}|d)[^{}]*\}?\s?\{\s?(?:\\mathrm\s?\{d\}|d)|d[a-z]\s?/\s?d|\\partial",
    yes="dy/dx",
    no=r"\frac{dx}{x}",
)
_SLASHED = anywhere(
    "a derivative with a slash",
    r"(?<![A-Za-z\\])d(?:\^\{?(?P<order>[2-9])\}?|(?P<second>²))?\s?(?P<of>[A-Za-z])\s?/\s?d(?P<by>[a-z])(?:\^\{?[2-9]\}?|²)?",
    yes="d^2y/dx^2",
    no="ad/dc",
)


class Condition(NamedTuple):
    """A symbol of the conditions that stands for a derivative at one place."""

    name: str
    unknown: str
    order: int
    place: Node


@dataclass(frozen=True)
class Equations:
    variable: str | None
    """None when they do not name it."""
    orders: dict[str, int]
    """For each unknown. A vector y has the unknowns y_1, y_2 and so on."""
    residuals: tuple[Node, ...]
    conditions: tuple[Node, ...]
    values: tuple[Condition, ...]
    ignored: int
    """How many statements were neither an equation with a derivative nor a condition."""

    @property
    def jet_names(self) -> list[str]:
        return [name + "'" * order for name, top in self.orders.items() for order in range(top + 1)]

    @property
    def letters(self) -> set[str]:
        """The problem's own parameters."""
        found = variables(*self.residuals, *self.conditions, *(value.place for value in self.values))
        return found - {*self.jet_names, self.variable, *(value.name for value in self.values)}

    @property
    def constants_needed(self) -> int:
        return max(sum(self.orders.values()) - len(self.conditions), 0)


def with_fractions(text: str) -> str:
    """dP/dt as LaTeX writes it. In an answer the same letters may be a quotient, but not in an equation to solve."""

    def fraction(found: re.Match[str]) -> str:
        order = found["order"] or ("2" if found["second"] else "1")
        return rf"\frac{{d^{order}{found['of']}}}{{d{found['by']}^{order}}}"

    return _SLASHED.replace(text, fraction)


def read_equations(texts: list[str]) -> Equations | None:
    """None if no text is a differential equation. Raises ParseError or Undecidable."""
    forms = dict(_with_slope(cleaned(with_fractions(text))) for text in texts)
    items = list(map(_with_operator_applied, _statements(forms, Options())))
    parts = (part for item in items for part in _in_order(item))
    unknowns = list(dict.fromkeys(filter(None, map(_differentiated, parts))))
    if not unknowns:
        return None
    reader = _Reader(unknowns, next(filter(None, forms.values()), None) or _variable(items, unknowns))
    # Only a second reading can tell y(0) from a product, now that y is known to be a function.
    for item, applied in zip(items, _statements(forms, Options(functions=frozenset(unknowns))), strict=True):
        reader.add(item, applied)
    return reader.equations() if reader.residuals else None


def _statements(texts: Iterable[str], options: Options) -> list[Node]:
    return [item for text in texts for item in flattened(parse(text, options))]


def _in_order(node: Node) -> list[Node]:
    return list(walk(node))[::-1]


def _with_slope(text: str) -> tuple[str, str | None]:
    """M dx + N dy as M + N y', and its variable."""
    letters = {found["of"] for found in _DIFFERENTIAL.find_all(text)} - {None}
    if len(letters) != 2 or _QUOTIENT.find(text) or "'" in text or "prime" in text or "\\int" in text:
        return text, None
    variable = next((letter for letter in ("t", "x", "\\theta") if letter in letters), min(letters))

    def replaced(found: re.Match[str]) -> str:
        return found[0] if not found["of"] else " {1}" if found["of"] == variable else f" {{{found['of']}'}}"

    return _DIFFERENTIAL.replace(text, replaced), variable.lstrip("\\")


def _with_operator_applied(node: Node) -> Node:
    """(D^2 + 1)y as y'' + y."""
    match node:
        case Relation(("=",), (Mul((*factors, Symbol("y"))), right)) if symbols(*factors) == {"D"}:
            (polynomial,) = as_polynomials([Mul(tuple(factors))])
            terms = (
                Mul((Number(Fraction(int(size.p), int(size.q))), Symbol("y" + "'" * int(powers[0]))))
                for powers, size in polynomial.to_dict().items()
            )
            return Relation(("=",), (Add(tuple(terms)), right))
    return node


def _stem_and_order(name: str) -> tuple[str, int]:
    accent, _, letter = name.rpartition(" ")
    dots = {"dot": 1, "ddot": 2}.get(accent, 0)
    return (letter if dots else name).rstrip("'"), dots + name.count("'")


def _differentiated(node: Node) -> str | None:
    match node:
        case Derivative(Apply(name)):
            return name
        case Symbol(name) | Apply(name) if _stem_and_order(name)[1]:
            return _stem_and_order(name)[0]
    return None


def _variable(items: list[Node], unknowns: list[str]) -> str | None:
    parts = [part for item in items for part in walk(item)]
    named = {part.variable for part in parts if isinstance(part, Derivative)}
    if len(named) > 1:
        raise Undecidable("it has derivatives by several variables")
    present = variables(*items) - set(unknowns)
    return next(iter(named), None) or next((name for name in USUAL_VARIABLES[:3] if name in present), None)


class _Reader:
    def __init__(self, unknowns: list[str], variable: str | None) -> None:
        self.unknowns, self.variable = unknowns, variable
        self.values: dict[str, Condition] = {}
        self.residuals: list[Node] = []
        self.conditions: list[Node] = []
        self.ignored = 0

    def add(self, item: Node, applied: Node) -> None:
        is_equation = isinstance(item, Relation) and set(item.operators) == {"="}
        if is_equation and self.is_condition(applied):
            self.conditions += self.differences(applied)
        elif is_equation and any(map(_differentiated, walk(item))):
            self.residuals += self.differences(item)
        else:
            self.ignored += 1

    def at_a_place(self, node: Node) -> tuple[str, Node] | None:
        match node:
            case Apply(name, (place,)) | Mul((Symbol(name), place)) if _stem_and_order(name)[0] in self.unknowns:
                is_applied = isinstance(node, Apply) or " " in name
                return (name, place) if is_applied and all(one.endswith("_0") for one in variables(place)) else None
        return None

    def is_condition(self, item: Node) -> bool:
        if not any(map(self.at_a_place, walk(item))):
            return False
        names = {_stem_and_order(name)[0] for name in symbols(self.plain(item)) if name not in self.values}
        return names.isdisjoint(self.unknowns)

    def differences(self, relation: Node) -> list[Node]:
        assert isinstance(relation, Relation)
        *sides, last = map(self.plain, relation.operands)
        return [minus(side, last) for side in sides]

    def plain(self, node: Node) -> Node:
        """With a symbol for each derivative of an unknown, and for each of its values at a place."""
        if found := self.at_a_place(node):
            name = f"@{len(self.values)}"
            self.values[name] = Condition(name, *_stem_and_order(found[0]), found[1])
            return Symbol(name)
        match node:
            case Symbol(name) if _differentiated(node):
                stem, order = _stem_and_order(name)
                return Symbol(stem + "'" * order)
            case Apply(name, (argument,)) if _stem_and_order(name)[0] in (*self.unknowns, self.variable):
                is_own = isinstance(argument, Symbol) and argument.name not in self.unknowns and name != self.variable
                return self.plain(Symbol(name) if is_own else Mul((Symbol(name), argument)))
            case Derivative(body, variable, order):
                return self.derivative(self.plain(body), variable, order)
        return map_children(node, self.plain)

    def derivative(self, body: Node, variable: str, order: int) -> Node:
        if order > HIGHEST_ORDER or (order > 3 and not isinstance(body, Symbol)):
            raise Undecidable(f"a derivative is beyond the limit of order {HIGHEST_ORDER}")
        for _ in range(order):
            moving = sorted(name for name in symbols(body) if name.rstrip("'") in self.unknowns)
            chained = (Mul((derivative(body, name), Symbol(name + "'"))) for name in moving)
            is_unknown = isinstance(body, Symbol) and moving
            body = Symbol(moving[0] + "'") if is_unknown else Add((derivative(body, variable), *chained))
        return body

    def equations(self) -> Equations:
        self.values = {name: value for name, value in self.values.items() if name in symbols(*self.conditions)}
        if sizes := [len(part.rows) for part in walk(Add(tuple(self.residuals))) if type(part) is Matrix]:
            self.split_vectors(max(sizes))
        orders = {name: _highest_order(name, self.residuals) for name in self.unknowns}
        values = tuple(self.values.values())
        if max(*orders.values(), *(value.order for value in values), 0) > HIGHEST_ORDER:
            raise Undecidable(f"a derivative is beyond the limit of order {HIGHEST_ORDER}")
        if len(self.residuals) < len(orders):
            raise Undecidable("it has fewer equations than unknown functions")
        return Equations(self.variable, orders, tuple(self.residuals), tuple(self.conditions), values, self.ignored)

    def split_vectors(self, size: int) -> None:
        self.residuals = self.by_components(self.residuals, size)
        self.conditions = self.by_components(self.conditions, size)
        numbers = range(1, size + 1)
        self.unknowns = [f"{name}_{k}" for name in self.unknowns for k in numbers]
        self.values = {
            f"{name}_{k}": value._replace(name=f"{name}_{k}", unknown=f"{value.unknown}_{k}")
            for name, value in self.values.items()
            for k in numbers
        }

    def by_components(self, trees: list[Node], size: int) -> list[Node]:
        vectors: dict[str, Node] = {}
        for name in symbols(*trees):
            if (stem := name.rstrip("'")) in (*self.unknowns, *self.values):
                vectors[name] = column(tuple(Symbol(f"{stem}_{k + 1}{name[len(stem) :]}") for k in range(size)))
        try:
            results = [worked_out(substitute(tree, vectors)) for tree in trees]
        except Mismatch:
            raise Undecidable("the shapes of its vectors and matrices do not fit together") from None
        return [cell for result in results if is_array(result) for cell in cells(result)]


def _highest_order(unknown: str, trees: list[Node]) -> int:
    return max((name.count("'") for name in symbols(*trees) if name.rstrip("'") == unknown), default=0)

"""What the problem and the steps so far have established."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from typing import Literal

from mathgate.grading.steps import wording
from mathgate.grading.steps.points import Equation, Point, solutions
from mathgate.grading.steps.values import size, unknowns
from mathgate.maths.tree import (
    Add,
    Apply,
    Derivative,
    Mul,
    Neg,
    Node,
    Number,
    Symbol,
    map_children,
    substitute,
    symbols,
    walk,
)
from mathgate.maths.values.exact import Undecidable, Work

Link = Literal["rewritten", "follows", "next line", "combined", "beside", "none"]
"""How the words tie a statement to what came before."""
_LARGEST_CALL = 50  # nodes; each level of f(f(x)) multiplies them


@dataclass(eq=False)
class Statement:
    """An equation or inequality. With "or" or a plus-or-minus sign it has several `options`, of which one holds."""

    options: list[Equation]
    relation: str = "="
    is_given: bool = False
    is_rough: bool = False
    is_supposed: bool = False
    is_worked_out: bool = False
    case: int = 0
    """How many times the solution had turned to another case."""
    conversions: frozenset[Fraction] = frozenset()
    """The factors by which its units may have changed its value."""

    @property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(option.names for option in self.options))

    @property
    def text(self) -> str:
        return " or ".join(dict.fromkeys(option.text for option in self.options))


def points_of(premises: Sequence[Statement], claim: Statement, work: Work, tries: int = 5) -> list[Point]:
    choices = list(product(*(premise.options for premise in premises)))[:8]
    return [point for equations in choices for point in solutions(equations, claim.names, work, tries)]


@dataclass
class Knowledge:
    constants: dict[str, Node] = field(default_factory=dict)
    """Marks e and i, where they are not variables."""
    statements: list[Statement] = field(default_factory=list)
    values: dict[str, list[Node]] = field(default_factory=dict)
    """Every value that each name has been given, since a later case may go back to an earlier one."""
    measured: set[str] = field(default_factory=set)
    """Names whose values were given with a unit."""
    functions: dict[str, tuple[tuple[str, ...], Node] | None] = field(default_factory=dict)
    """None for a function that has been defined in more than one way."""
    given_functions: frozenset[str] = frozenset()
    """Functions that the problem speaks of. What a solution says of one may be a guess, or one case."""
    has_unstated_relations: bool = False
    """The variables obey rules that no equation states, as roots of unity do."""

    @classmethod
    def of(cls, problem: str, everything: str) -> "Knowledge":
        known = cls(given_functions=frozenset(re.findall(r"([A-Za-z])(?:\(|\\left\(|\s*:)", problem)))
        known.has_unstated_relations = bool(wording.UNSTATED.find(problem)) or "of unity" in everything
        if wording.COMPLEX.find(everything) and not re.search(r"_\{?i\b|(?:[a-z] |[({$] ?)i ?= ?\d", everything):
            known.constants["i"] = Symbol("const i")
        if re.search(r"\be\^|\\ln\b", everything) and not re.search(r"\be ?=|d, ?e\b", everything):
            known.constants["e"] = Symbol("const e")
        return known

    def read(self, tree: Node) -> Node:
        return substitute(tree, self.constants) if self.constants else tree

    def assign(self, name: Node, value: Node) -> None:
        if isinstance(name, Symbol) and not unknowns(value):
            self.values[name.name] = [*(one for one in self.values.get(name.name, [])[-40:] if one != value), value]

    def define(self, name: Node, body: Node, is_given: bool) -> None:
        if not isinstance(name, Apply) or not (parameters := _parameters(name)):
            return
        is_explicit = _is_explicit(body, parameters)
        is_reliable = is_explicit and (is_given or name.name not in self.given_functions)
        if name.name not in self.functions:
            self.functions[name.name] = (parameters, body) if is_reliable and "'" not in name.name else None
        elif is_given or is_reliable:
            self.functions[name.name] = None

    def expanded(self, node: Node) -> Node:
        """The tree with each defined function, and each derivative of one, written out."""
        node = map_children(node, self.expanded)
        if not isinstance(node, Apply) or not (definition := self.functions.get(node.name.rstrip("'"))):
            return node
        parameters, body = definition
        if len(parameters) != len(node.args) or size(node) > _LARGEST_CALL:
            return node
        if order := node.name.count("'"):
            return Derivative(body, parameters[0], order) if node.args == (Symbol(parameters[0]),) else node
        return substitute(body, dict(zip(parameters, node.args, strict=True)))


def _parameters(call: Apply) -> tuple[str, ...]:
    """None at all unless every argument is a letter."""
    letters = tuple(arg.name for arg in call.args if isinstance(arg, Symbol))
    return letters if len(letters) == len(call.args) else ()


def _is_explicit(body: Node, parameters: tuple[str, ...]) -> bool:
    if isinstance(body, Symbol):  # f(n) = n asks for a fixed point
        return False
    return not any(isinstance(node, Apply) for node in walk(body)) and not symbols(body).isdisjoint(parameters)


def opaque(node: Node) -> Node:
    """The tree with each value of an unknown function, such as f(2), as a variable of its own."""
    if isinstance(node, Apply):
        return Symbol(f"{node.name}({', '.join(map(_spelling, node.args))})")
    return map_children(node, opaque)


def _spelling(node: Node) -> str:
    if isinstance(node, Symbol | Number):
        return node.name if isinstance(node, Symbol) else str(node.value)
    if isinstance(node, Neg):
        return f"-{_spelling(node.operand)}"
    if isinstance(node, Mul | Add) and unknowns(node):
        return "".join(map(_spelling, node.factors)) if isinstance(node, Mul) else "+".join(map(_spelling, node.terms))
    raise Undecidable("it applies a function that is not known")

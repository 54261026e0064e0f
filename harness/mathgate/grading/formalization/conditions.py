"""Conditions in their few plain forms: one relation, a congruence, being whole, and those joined by and, or, not."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from mathgate.maths.syntax.parser import ParseError
from mathgate.maths.tree import (
    Apply,
    Bracketed,
    Listing,
    Node,
    Number,
    Pow,
    Relation,
    SetBuilder,
    Symbol,
    integer,
    is_set,
    substitute,
    symbols,
    unsigned,
    walk,
)
from mathgate.maths.values.exact import Undecidable

WHOLE = Symbol("mathbbZ")
FIRST_NATURAL = "first natural"
"""A symbol for where the natural numbers start, which is 0 for some writers and 1 for others."""
_ORDERS = ("=", "!=", "<", "<=", ">", ">=")
_RANGES = {"": None, "+": ">", ">0": ">", ">=0": ">=", "0": ">=", "-": "<", "<0": "<"}


def relation(left: Node, operator: str, right: Node) -> Relation:
    return Relation((operator,), (left, right))


def all_of(conditions: Iterable[Node]) -> Node:
    return Listing("and", tuple(conditions))


def negated(condition: Node) -> Node:
    return Listing("not", (condition,))


def divides(divisor: Node, number: Node) -> Node:
    return Relation(("equiv",), (number, integer(0)), divisor)


def conjuncts(condition: Node) -> Iterator[Node]:
    if isinstance(condition, Listing) and condition.joiner == "and":
        for item in condition.items:
            yield from conjuncts(item)
    else:
        yield condition


def pairs(chain: Relation) -> Node:
    if not set(chain.operators) <= ({"=", "equiv"} if chain.modulus else set(_ORDERS)):
        raise ParseError("only equations, inequalities and congruences are solved")
    links = zip(chain.operators, pairwise(chain.operands), strict=True)
    return all_of(Relation((operator,), sides, chain.modulus) for operator, sides in links)


def membership(element: Node, domain: Node) -> Node:
    """A set that is only named stays as it is, until its definition has been put in."""
    if isinstance(element, Bracketed) and isinstance(domain, Pow):
        return all_of(membership(item, domain.base) for item in element.items)
    if isinstance(domain, Symbol) and domain.name.startswith("mathbb"):
        return _in_numbers(element, *domain.name.removeprefix("mathbb").partition("_")[::2])
    if isinstance(domain, SetBuilder):
        return _meeting(element, domain)
    if isinstance(domain, Bracketed):
        return _in_list(element, domain.items) if is_set(domain) else _in_interval(element, domain)
    return relation(element, "in", domain)


def _in_numbers(element: Node, letter: str, marks: str) -> Node:
    if letter not in ("Z", "N", "P", "R", "C") or marks not in _RANGES:
        raise ParseError("a set of numbers in it is not known")
    found: list[Node] = [] if letter in "RC" else [relation(element, "in", WHOLE)]
    if operator := _RANGES[marks]:
        found.append(relation(element, operator, integer(0)))
    elif letter == "N":
        found.append(relation(element, ">=", Symbol(FIRST_NATURAL)))
    if letter == "P":
        found += [relation(element, ">=", integer(2)), relation(Apply("tau", (element,)), "=", integer(2))]
    return all_of(found)


def _meeting(element: Node, domain: SetBuilder) -> Node:
    if not isinstance(domain.element, Symbol):
        raise Undecidable("it takes a member of a set of tuples or formulas")
    return substitute(domain.condition, {domain.element.name: element})


def _in_list(element: Node, items: tuple[Node, ...]) -> Node:
    if Symbol("...") not in items:
        return Listing("or", tuple(relation(element, "=", item) for item in items))
    shown = [item.value for item in items[:-2] if isinstance(item, Number)]
    if len(shown) != len(items) - 2 or not shown or any(b - a != 1 for a, b in pairwise(shown)):
        raise ParseError("only whole numbers in a row may be listed with dots")
    ends = relation(element, ">=", items[0]), relation(element, "<=", items[-1])
    return all_of([relation(element, "in", WHOLE), *ends])


def _in_interval(element: Node, interval: Bracketed) -> Node:
    if len(interval.items) != 2:
        raise ParseError("an interval does not have two ends")
    operators = ">=" if interval.brackets[0] == "[" else ">", "<=" if interval.brackets[1] == "]" else "<"
    ends = zip(operators, interval.items, strict=True)
    return all_of(relation(element, operator, end) for operator, end in ends if unsigned(end) != Symbol("infty"))


def is_wholeness(condition: Node) -> bool:
    return isinstance(condition, Relation) and condition.operators == ("in",) and condition.operands[1] == WHOLE


def whole_names(conditions: Iterable[Node]) -> frozenset[str]:
    """Those that are said to be whole, or that stand in a congruence."""
    names: set[str] = set()
    for condition in conditions:
        if isinstance(condition, Relation) and is_wholeness(condition) and isinstance(condition.operands[0], Symbol):
            names.add(condition.operands[0].name)
        names.update(*(symbols(node) for node in walk(condition) if isinstance(node, Relation) and node.modulus))
    return frozenset(names)

"""An equation that is said to be an earlier one, perhaps with values put in, and has one number changed."""

from collections.abc import Mapping, Sequence
from itertools import chain

from mathgate.grading.steps.claims import Finding, invalid
from mathgate.grading.steps.knowledge import Statement
from mathgate.grading.steps.points import Equation
from mathgate.grading.steps.values import size
from mathgate.grading.text.rules import anywhere
from mathgate.maths.tree import Add, Call, Node, Number, Symbol, children

_QUOTING = anywhere(
    "words that quote an equation, or put values into one",
    r"(?i)\b(?:(?:given|original) (?:equation|condition)s?(?: is)?|we are (?:given|told)(?: that)?|given(?: that)?)\W*$"
    r"|\b(?:substitut|plug)\w*\b[^.]*$",
    yes="The given equation is: ",
    no="Suppose that ",
)
_RECALLED = 20
_SMALLEST = 6
Slips = list[tuple[Number, Number]]


def miscopied(claim: Statement, earlier: Sequence[Statement], words: str) -> Finding | None:
    if not _is_one_equation(claim) or claim.is_supposed or not _QUOTING.find(words):
        return None
    found = _alike(claim, list(filter(_is_one_equation, earlier)))
    if len({one.text for one, _ in found}) != 1 or not all(slips for _, slips in found):
        return None
    source, ((old, new),) = found[-1]
    return invalid(f"It is taken from {source.text}, which has {old.value} where this has {new.value}.")


def _is_one_equation(statement: Statement) -> bool:
    return statement.relation == "=" and len(statement.options) == 1


def _alike(claim: Statement, known: list[Statement]) -> list[tuple[Statement, Slips]]:
    """The recent equations that differ from it in one number at most."""
    return [(one, slips) for one in known[-_RECALLED:] if (slips := _slips_from(one, claim, known)) is not None]


def _slips_from(source: Statement, claim: Statement, known: list[Statement]) -> Slips | None:
    old, new = source.options[0], claim.options[0]
    if size(old.left) + size(old.right) < _SMALLEST or source.is_supposed:
        return None
    slips = _slips(_whole(old), _whole(new), _values([one for one in known if one is not source]))
    return slips if slips is None or len(slips) < 2 else None


def _whole(equation: Equation) -> Node:
    return Add((equation.left, equation.right))


def _values(known: list[Statement]) -> dict[Node, list[Node]]:
    values: dict[Node, list[Node]] = {}
    for option in (one.options[0] for one in known):
        values.setdefault(option.left, []).append(option.right)
    return values


def _slips(old: Node, new: Node, values: Mapping[Node, list[Node]]) -> Slips | None:
    """The numbers in which two trees differ, or None if they differ in shape."""
    if old == new or new in values.get(old, ()):
        return []
    if isinstance(old, Number) and isinstance(new, Number):
        return [] if old.value == new.value else [(old, new)]
    if not _has_same_shape(old, new):
        return None
    parts = [_slips(a, b, values) for a, b in zip(children(old), children(new), strict=True)]
    return None if None in parts else list(chain.from_iterable(filter(None, parts)))


def _has_same_shape(old: Node, new: Node) -> bool:
    if type(old) is not type(new) or isinstance(old, Symbol):
        return False
    return len(children(old)) == len(children(new)) and (
        not isinstance(old, Call) or old.name == getattr(new, "name", "")
    )

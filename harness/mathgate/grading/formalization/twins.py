"""Puts the numbers of another variant of a template into a block."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import islice, product

from mathgate.grading.formalization.statement import Statement
from mathgate.grading.text.rules import anywhere
from mathgate.maths.tree import Node, Number, map_children

_NUMBER = anywhere("a numeral", r"\d{1,30}(?:\.\d{1,30})?", yes="2.5", no="two")
_MOST_WAYS = 48
_PERCENT = Fraction(1, 100)
_FORMS = ((1, 0), (_PERCENT, 0), (_PERCENT, 1), (-_PERCENT, 1), (1, 1), (1, -1))
"""A number itself, a percentage as a share, a rise or a fall by it, and a number's neighbours."""
Row = tuple[Fraction, ...]
"""What stands in one place of the question: in the problem asked, and then in each twin."""


def is_twin(question: str, other: str) -> bool:
    """Whether they have as many numbers and the same signs, so that a block for one should serve for the other."""
    return re.sub(r"[^-#]", "", _NUMBER.replace(question, "#")) == re.sub(r"[^-#]", "", _NUMBER.replace(other, "#"))


def with_other_numbers(statement: Statement, question: str, twins: Sequence[str]) -> Iterator[list[Statement]]:
    """A statement for each twin, in each way that its numbers may have been meant.

    A 2 in the block may be either of two 2s in the question, or a 2 that the formula has of its own.
    """
    meanings = _meanings([question, *twins])
    options = [[*meanings[value], (value,) * (len(twins) + 1)] for value in _written(statement)]
    ranked = sorted(islice(product(*(range(len(rows)) for rows in options)), 5000), key=sum)
    for way in ranked[:_MOST_WAYS]:
        rows = [rows[choice] for rows, choice in zip(options, way, strict=True)]
        yield [_with_values(statement, [row[place] for row in rows]) for place in range(1, len(twins) + 1)]


def _meanings(questions: list[str]) -> dict[Fraction, list[Row]]:
    meanings: dict[Fraction, list[Row]] = defaultdict(list)
    rows = list(dict.fromkeys(zip(*map(_numbers, questions), strict=True)))
    for scale, shift in _FORMS:
        for row in rows:
            meanings[scale * row[0] + shift].append(tuple(scale * number + shift for number in row))
    return meanings


def _written(statement: Statement) -> list[Fraction]:
    """In the order in which `_renumbered` meets them."""
    values: list[Fraction] = []

    def noted(value: Fraction) -> Fraction:
        values.append(value)
        return value

    _renumbered(statement, noted)
    return values


def _numbers(text: str) -> list[Fraction]:
    return [Fraction(found[0]) for found in _NUMBER.find_all(text)]


def _with_values(statement: Statement, values: list[Fraction]) -> Statement:
    remaining = iter(values)
    return _renumbered(statement, lambda value: next(remaining))


def _renumbered(statement: Statement, change: Callable[[Fraction], Fraction]) -> Statement:
    def changed(node: Node) -> Node:
        return Number(change(node.value)) if isinstance(node, Number) else map_children(node, changed)

    return statement.with_trees(list(map(changed, statement.trees)))

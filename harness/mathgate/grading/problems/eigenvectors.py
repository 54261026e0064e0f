"""Eigenvectors, which may be rescaled, and within one eigenvalue, added."""

from collections import Counter
from typing import NamedTuple

from mathgate.grading.compare.equivalence import equivalent
from mathgate.grading.problems import spans
from mathgate.grading.problems.bases import Elements, are_same_directions, with_demands
from mathgate.grading.problems.posed import posed_matrix
from mathgate.grading.problems.statements import solutions
from mathgate.grading.read.labels import unlabelled
from mathgate.grading.text.rules import anywhere
from mathgate.grading.verdict import Context, Finding, different, equal, unresolved
from mathgate.maths.precision import Ball, Budget, log2_size, precision
from mathgate.maths.tree import Listing, Matrix, Node
from mathgate.maths.values.arrays import holds_array
from mathgate.maths.values.balls import compile_ball
from mathgate.maths.values.identity import variables
from mathgate.maths.values.linear import Vector, rank

_FOR_AN_EIGENVALUE = anywhere(
    "words that name an eigenvalue", r"eigenvalue|lambda|λ|dominant", yes="for the eigenvalue 5", no="any eigenvector"
)


def as_eigenvectors(gold: Node, answer: Node, context: Context, budget: Budget) -> Finding | None:
    ours, theirs = _sorted(gold), _sorted(answer)
    if not ours.vectors or not theirs.vectors or any(map(_is_matrix, ours.vectors)):
        return None
    finding = _vectors(ours.vectors, theirs.vectors, context, budget)
    if not finding or not (ours.values or theirs.values):
        return finding
    if len(ours.values) != len(theirs.values):
        return unresolved(f"{finding.why}, but they give different numbers of eigenvalues beside the vectors")
    if not (same := equivalent(Listing(",", tuple(ours.values)), Listing(",", tuple(theirs.values)), context)):
        return same
    if not _are_paired_alike(ours, theirs, context, budget):
        return unresolved(f"{finding.why}, but may be paired with the wrong eigenvalues")
    return finding


class _Given(NamedTuple):
    values: list[Node]
    vectors: list[Node]


def _sorted(node: Node) -> _Given:
    items = [unlabelled(item) for item in solutions(node)]
    return _Given([item for item in items if not holds_array(item)], list(filter(holds_array, items)))


def _are_paired_alike(ours: _Given, theirs: _Given, context: Context, budget: Budget) -> bool:
    """The first vector is taken to go with the first eigenvalue, and so on."""
    if len(ours.values) == 1:
        return True
    if not len(ours.values) == len(ours.vectors) == len(theirs.vectors):
        return False
    return all(
        any(
            equivalent(value, other, context) and are_same_directions([vector], [given], context, budget)
            for other, given in zip(*theirs, strict=True)
        )
        for value, vector in zip(*ours, strict=True)
    )


def _is_matrix(node: Node) -> bool:
    return isinstance(node, Matrix) and len(node.rows) > 1 and len(node.rows[0]) > 1


def _vectors(ours: list[Node], theirs: list[Node], context: Context, budget: Budget) -> Finding:
    matrix = posed_matrix(context.question.text)
    with precision(spans.BITS):
        elements = Elements(ours, theirs, budget)
        if matrix and not variables(matrix) and elements.is_listed and len(matrix.rows) == len(elements.ours[0]):
            rows = [[compile_ball(entry, (), budget)() for entry in row] for row in matrix.rows]
            wanted = [_eigenvalue(rows, vector) for vector in elements.ours]
            if all(value is not None for value in wanted):
                return _by_matrix(rows, wanted, elements, context)
    return are_same_directions(ours, theirs, context, budget)


def _by_matrix(rows: list[list[Ball]], wanted: list[Ball], elements: Elements, context: Context) -> Finding:
    found = [_eigenvalue(rows, vector) for vector in elements.theirs]
    if missing := [number for number, value in enumerate(found, 1) if value is None]:
        return different(f"its vector {missing[0]} is not an eigenvector of the question's matrix")
    if rank(elements.theirs) < len(wanted):
        return different(f"it has {rank(elements.theirs)} independent eigenvector(s), and the gold has {len(wanted)}")
    if _counts(found, wanted) == _counts(wanted, wanted):
        return with_demands(elements, equal("it gives eigenvectors for the same eigenvalues"), context)
    if len(found) == len(wanted) and context.question.says(_FOR_AN_EIGENVALUE):
        return different("it gives an eigenvector for another eigenvalue")
    return unresolved("it gives eigenvectors of the question's matrix, but not those of the gold")


def _counts(values: list[Ball], known: list[Ball]) -> Counter[int | None]:
    return Counter(next((k for k, one in enumerate(known) if (one - value).contains(0)), None) for value in values)


def _eigenvalue(rows: list[list[Ball]], vector: Vector) -> Ball | None:
    image = [sum(a * b for a, b in zip(row, vector, strict=True)) for row in rows]
    if not rank([vector]) == rank([vector, image]) == 1:
        return None
    place = max(range(len(vector)), key=lambda place: log2_size(vector[place]))
    return image[place] / vector[place]

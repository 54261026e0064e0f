"""Bases, fundamental sets and directions: answers that may be rescaled or recombined."""

from itertools import combinations

from flint import acb

from mathgate.grading.problems import spans
from mathgate.grading.problems.curves import Setting, WrongKind, read_families
from mathgate.grading.problems.equations import USUAL_VARIABLES
from mathgate.grading.read.labels import unlabelled
from mathgate.grading.text.rules import anywhere
from mathgate.grading.verdict import Context, Finding, different, equal, unresolved
from mathgate.maths.calculus.curves import Family
from mathgate.maths.precision import Ball, Budget, precision
from mathgate.maths.tree import Bracketed, Node
from mathgate.maths.values.arrays import cells, grid, is_array, with_vectors, worked_out
from mathgate.maths.values.identity import variables
from mathgate.maths.values.linear import Vector, rank

_INDEPENDENT = anywhere(
    "a request for independent elements", r"\bbas[ie]s\b|fundamental|independent", yes="a basis", no="a spanning set"
)
_SPANNING = anywhere("a request for a spanning set", r"\bspan|generat", yes="a spanning set", no="a basis")
_ORTHOGONAL = anywhere(
    "a request for orthogonal vectors", r"ortho(?:gonal|normal) (?:bas|set|eigen)", yes="orthogonal basis", no="basis"
)
_UNIT = anywhere("a request for unit vectors", r"orthonormal|\bunit\b|normali[sz]ed", yes="a unit vector", no="units")
_BY_GRAM_SCHMIDT = anywhere("a method that fixes a basis", r"\bgram\b", yes="use gram-schmidt", no="program")
_FURTHER_DEMAND = anywhere(
    "words that may single out some of the right answers",
    r"consisting|containing|includ|extend|among|subset|\bfirst\b|\blast\b|integer|\bentr[yi]|component|coordinate"
    r"|length|magnitude|\bnorm\b|positive|negative|upward|outward|\bdual\b|echelon|probabilit|\bsums? to|the form"
    r"|same direction|in the direction|opposite|satisf|initial",
    yes="with integer entries",
    no="find a basis of the kernel",
)


class Elements:
    """The gold's and the answer's vectors or functions, as balls. Use inside `precision(spans.BITS)`."""

    def __init__(self, gold: list[Node], answer: list[Node], budget: Budget) -> None:
        gold, answer = _values(gold), _values(answer)
        names, size = variables(*gold), len(cells(gold[0]))
        variable = next((name for name in USUAL_VARIABLES if name in names), None)
        setting = Setting(tuple(f"#{index}" for index in range(size)), variable or "#", frozenset(names - {variable}))
        ours, theirs = (_families(side, setting) for side in (gold, answer))
        sampled = spans.Sampled(ours + theirs, setting, budget)
        self.ours, self.theirs = sampled.generators(ours), sampled.generators(theirs)
        self.is_listed = not any(family.constants for family in theirs)
        self.are_numbers = not names

    @property
    def are_multiples(self) -> bool:
        return all(any(rank([ours, theirs]) == rank([theirs]) == 1 for ours in self.ours) for theirs in self.theirs)


def _values(items: list[Node]) -> list[Node]:
    values = [worked_out(with_vectors(unlabelled(item))) for item in items]
    only = values[0]
    if len(values) == 1 and isinstance(only, Bracketed) and all(map(is_array, only.items)) and not grid(only):
        return list(only.items)
    return values


def _families(values: list[Node], setting: Setting) -> list[Family]:
    if len(values) == 1 and (rows := grid(values[0])) and len(rows[0]) > 1:
        is_listing = isinstance(values[0], Bracketed) and len(rows[0]) == len(setting.unknowns)
        values = [Bracketed("()", row) for row in rows] if is_listing else values
    if any(is_array(value) != (len(setting.unknowns) > 1) for value in values):
        raise WrongKind("its elements are another kind of object")
    return [family for value in values for family in read_families([value], setting)]


def spans_alike(gold: list[Node], answer: list[Node], general: bool, context: Context, budget: Budget) -> Finding:
    with precision(spans.BITS):
        elements = Elements(gold, answer, budget)
        finding = spans.same_span(elements.ours, elements.theirs)
        if not finding or not elements.is_listed or rank(elements.theirs) == len(elements.theirs):
            return finding
    if general or context.question.says(_INDEPENDENT):
        return different("it has the same span, but its elements are not independent")
    if context.question.says(_SPANNING):
        return finding
    return unresolved("it has the same span, but its elements are not independent, as those of a basis would be")


def is_another_basis(gold: list[Node], answer: list[Node], context: Context, budget: Budget) -> Finding:
    finding = spans_alike(gold, answer, False, context, budget)
    with precision(spans.BITS):
        if not finding:
            return finding
        elements = Elements(gold, answer, budget)
        if not elements.are_multiples and context.question.says(_BY_GRAM_SCHMIDT):
            return unresolved(f"{finding.why}, but is not the basis that the question's method gives")
        return with_demands(elements, finding, context)


def are_same_directions(gold: list[Node], answer: list[Node], context: Context, budget: Budget) -> Finding:
    """Whether each vector is a multiple of one of the gold's. Eigenvectors of two eigenvalues may not be added."""
    with precision(spans.BITS):
        elements = Elements(gold, answer, budget)
        finding = spans.same_span(elements.ours, elements.theirs)
        if not finding:
            return finding
        if not elements.are_multiples:
            return unresolved("it has the same span, but its vectors are not multiples of the gold's")
        return with_demands(elements, equal("its vectors are multiples of the gold's"), context)


def with_demands(elements: Elements, finding: Finding, context: Context) -> Finding:
    """Whether it is also orthogonal or of unit length, where that is asked and the gold shows how it is meant."""
    for rule, test, name in ((_ORTHOGONAL, _are_orthogonal, "orthogonal"), (_UNIT, _are_unit, "of unit length")):
        # Multiples of orthogonal vectors are orthogonal, whatever the inner product.
        if context.question.says(rule) and not (rule is _ORTHOGONAL and elements.are_multiples):
            if not (elements.are_numbers and elements.is_listed and test(elements.ours)):
                return unresolved(f"{finding.why}, but it could not be shown to be {name}")
            if not test(elements.theirs):
                return different(f"{finding.why}, but its vectors are not {name}")
    if context.question.says(_FURTHER_DEMAND):
        return unresolved(f"{finding.why}, but the question may ask for more")
    return finding


def _dot(one: Vector, other: Vector) -> Ball:
    return sum(a * acb(b).conjugate() for a, b in zip(one, other, strict=True))


def _are_orthogonal(vectors: list[Vector]) -> bool:
    return all(_dot(*pair).contains(0) for pair in combinations(vectors, 2))


def _are_unit(vectors: list[Vector]) -> bool:
    return all((_dot(vector, vector) - 1).contains(0) for vector in vectors)

"""School algebra in exact arithmetic: roots, linear systems, inequalities, and writing the results."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Any, TypeGuard

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz

from mathgate.grading.audit.wording import Unchecked
from mathgate.maths.syntax.parser import parse
from mathgate.maths.tree import Bracketed, Node, Relation, Symbol, minus, symbols
from mathgate.maths.values.exact import Exact, Work
from mathgate.maths.values.polynomials import as_polynomials

_LARGEST_TO_FACTOR = 10**18


@dataclass(frozen=True, order=True)
class Root:
    size: float
    """Only for ordering."""
    text: str
    exact: Fraction | None = None


def unknowns(*nodes: Node) -> list[str]:
    return sorted(set().union(*map(symbols, nodes)) - {"pi", "°"})


def is_equation(node: Node) -> TypeGuard[Relation]:
    return isinstance(node, Relation) and set(node.operators) == {"="}


def is_pair(node: Node) -> TypeGuard[Bracketed]:
    return isinstance(node, Bracketed) and len(node.items) == 2


def as_tree(value: Fraction) -> Node:
    return parse(f"({value})")


def rational(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def polynomial(node: Node, names: Sequence[str]) -> Any:
    found = as_polynomials([*map(Symbol, names), node])[-1]
    if any(degree > 0 for degree in found.degrees()[len(names) :]):
        raise Unchecked("a formula in it is not a polynomial with rational coefficients")
    return found


def coefficients(node: Node, name: str) -> Any:
    """A polynomial in one variable."""
    terms = {powers[0]: number for powers, number in polynomial(node, [name]).terms()}
    return fmpq_poly([terms.get(power, 0) for power in range(max(terms, default=0) + 1)])


def from_coefficients(numbers: Sequence[Fraction | int]) -> Any:
    return fmpq_poly([fmpq(*number.as_integer_ratio()) for number in numbers])


def differences(relation: Relation) -> list[Node]:
    return [minus(left, right) for left, right in pairwise(relation.operands)]


def left_side(equation: Relation, name: str) -> Any:
    """The polynomial that an equation in one variable sets to zero."""
    return coefficients(differences(equation)[0], name)


def real_roots(equation: Any) -> list[Root]:
    """Each distinct root, in order. An equation with any root that is not real is left alone."""
    if equation.degree() < 1:
        raise Unchecked("its equation has no solution, or every number is one")
    roots = []
    for factor, _ in equation.factor()[1]:
        if factor.degree() > 2:
            raise Unchecked("its equation does not split into linear and quadratic factors")
        numbers = [rational(number) for number in factor.coeffs()]
        if factor.degree() == 1:
            value = -numbers[0] / numbers[1]
            roots.append(Root(_size(value), str(value), value))
        else:
            roots += _irrational_pair(-numbers[1] / numbers[2] / 2, numbers[0] / numbers[2])
    return sorted(roots)


def _size(value: Fraction) -> float:
    if max(abs(value.numerator), value.denominator) > 10**12:
        raise Unchecked("its numbers are too large")
    return float(value)


def _irrational_pair(centre: Fraction, product: Fraction) -> list[Root]:
    square = centre**2 - product
    if square < 0:
        raise Unchecked("its equation has roots that are not real")
    start = str(centre) if centre else ""
    return [
        Root(_size(centre) + sign * _size(square) ** 0.5, f"{start} {mark} {square_root(square)}".strip(" +"))
        for sign, mark in ((-1, "-"), (1, "+"))
    ]


def prime_powers(number: int) -> list[tuple[int, int]]:
    if not 0 < number <= _LARGEST_TO_FACTOR:
        raise Unchecked("its number is not one that can be factored here")
    return sorted((int(prime), int(power)) for prime, power in fmpz(number).factor())


def square_root(square: Fraction) -> str:
    if square == 0:
        return "0"
    outside, inside = Fraction(1, square.denominator), 1
    for prime, power in prime_powers(square.numerator * square.denominator):
        outside, inside = outside * prime ** (power // 2), inside * prime ** (power % 2)
    if inside == 1:
        return str(outside)
    top = f"{outside.numerator if outside.numerator > 1 else ''}\\sqrt{{{inside}}}"
    return top if outside.denominator == 1 else f"\\frac{{{top}}}{{{outside.denominator}}}"


def linear_solution(equations: Sequence[Relation]) -> dict[str, Fraction]:
    names = unknowns(*equations)
    if not names:
        raise Unchecked("it has an equation with nothing left to solve for")
    rows = []
    for difference in (one for equation in equations for one in differences(equation)):
        found = polynomial(difference, names)
        if found.total_degree() > 1:
            raise Unchecked("its equations are not linear")
        terms = {powers.index(1) if any(powers) else len(names): number for powers, number in found.terms()}
        rows.append([terms.get(column, 0) for column in range(len(names) + 1)])
    reduced, rank = fmpq_mat(rows).rref()
    if rank != len(names) or any(reduced[index, index] != 1 for index in range(rank)):
        raise Unchecked("its equations do not have exactly one solution")
    return {name: -rational(reduced[index, len(names)]) for index, name in enumerate(names)}


class Region:
    """Where some inequalities in one variable all hold."""

    def __init__(self, inequalities: Sequence[Relation], name: str) -> None:
        self._inequalities, self._name, self._work = inequalities, name, Work()
        sides = [coefficients(one, name) for inequality in inequalities for one in differences(inequality)]
        roots = [root for side in sides if side.degree() > 0 for root in real_roots(side)]
        if not roots or any(root.exact is None for root in roots):
            raise Unchecked("its inequality does not change at a rational point")
        self.edges = sorted({root.exact for root in roots if root.exact is not None})

    def __contains__(self, value: Fraction | int) -> bool:
        return all(map(Exact({self._name: Fraction(value)}, self._work).holds, self._inequalities))

    def __str__(self) -> str:
        edges = self.edges
        probes = [edges[0] - 1, *(point for low, high in pairwise(edges) for point in (low, (low + high) / 2))]
        probes += [edges[-1], edges[-1] + 1]  # stretches at the even places, and their edges at the odd ones
        inside = [probe in self for probe in probes]
        if all(inside) or not any(inside):
            raise Unchecked("its inequality holds everywhere or nowhere")
        runs = [list(run) for holds, run in groupby(range(len(probes)), inside.__getitem__) if holds]
        return " or ".join(self._piece(run[0], run[-1]) for run in runs)

    def _piece(self, first: int, last: int) -> str:
        """The inequality for the probes from one place to another."""
        low_sign, high_sign = "=" * (first % 2), "=" * (last % 2)
        has_low, has_high = first > 0, last < 2 * len(self.edges)
        if not has_high:
            return f"{self._name} >{low_sign} {self.edges[(first - 1) // 2]}"
        low = f"{self.edges[(first - 1) // 2]} <{low_sign} " if has_low else ""
        return f"{low}{self._name} <{high_sign} {self.edges[last // 2]}"


def written(found: Any, names: Sequence[str]) -> str:
    text = ""
    for powers, number in found.terms():
        letters = "".join(
            name + (f"^{{{power}}}" if power > 1 else "") for name, power in zip(names, powers, strict=False) if power
        )
        size = abs(rational(number))
        shown = f"\\frac{{{size.numerator}}}{{{size.denominator}}}" if size.denominator > 1 else str(size)
        text += f" {'-' if number < 0 else '+'} {'' if size == 1 and letters else shown}{letters}"
    return ("-" if text.startswith(" -") else "") + text[3:] or "0"


def factored(found: Any, names: Sequence[str]) -> str:
    content, factors = found.factor()
    if sum(power for _, power in factors) < 2 and abs(content) == 1:
        raise Unchecked("its polynomial has no factors with rational coefficients")
    parts = [f"({written(factor, names)})" + (f"^{{{power}}}" if power > 1 else "") for factor, power in factors]
    return {"1": "", "-1": "-"}.get(str(content), f"({content})" if content.q > 1 else str(content)) + "".join(parts)

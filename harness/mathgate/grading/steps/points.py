"""Finds points at which equations hold, in floating point, to serve as counterexamples."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from operator import itemgetter
from typing import Any
from zlib import crc32

from flint import fmpq_poly

from mathgate.maths.functions.table import FUNCTIONS, floating_power
from mathgate.maths.tree import Add, Call, Div, Mul, Neg, Node, Number, Pow, Symbol, children, minus, symbols, walk
from mathgate.maths.values.exact import Undecidable, Work
from mathgate.maths.values.identity import sample
from mathgate.maths.values.polynomials import as_polynomials

Point = dict[str, complex]
Function = Callable[[Mapping[str, complex]], complex]
FAULTS = (ZeroDivisionError, OverflowError, ValueError)
CONSTANTS = {"pi": math.pi, "°": math.pi / 180, "%": 0.01, "const e": math.e, "const i": 1j}
_SOLVED = 1e-12
_HOLDS = 1e-5  # a double root is found to only half the digits
_ITERATIONS = 45
_HIGHEST_DEGREE = 10
_GRID = sorted(sign * 1.03 * 1.5**power for sign in (1, -1) for power in range(-10, 30))
_STARTS = (1.0, 6.0, -2.0, 0.3, 40.0, -15.0, 900.0)


def compiled(node: Node) -> Function:
    match node:
        case Number(value):
            return _constant(_as_float(value))
        case Symbol(name):
            return _constant(CONSTANTS[name]) if name in CONSTANTS else itemgetter(name)
        case Neg(operand):
            inner = compiled(operand)
            return lambda point: -inner(point)
        case Pow(Neg(), exponent) if symbols(exponent):
            raise Undecidable("its exponent must be a whole number")
        case Add() | Mul() | Div() | Pow():
            return reduce(_JOINS[type(node)], map(compiled, children(node)))
        case Call(name, args) if name in FUNCTIONS and (function := FUNCTIONS[name].floating):
            parts = list(map(compiled, args))
            return lambda point: function(*[part(point) for part in parts])
    raise Undecidable("it is not an equation that can be solved here")


_JOINS: dict[type[Node], Callable[[Function, Function], Function]] = {
    Add: lambda f, g: lambda point: f(point) + g(point),
    Mul: lambda f, g: lambda point: f(point) * g(point),
    Div: lambda f, g: lambda point: f(point) / g(point),
    Pow: lambda f, g: lambda point: floating_power(f(point), g(point)),
}


def _as_float(value: Fraction) -> float:
    if abs(value) > 1e13:
        raise Undecidable("a number is too large")
    return float(value)


def _constant(number: complex) -> Function:
    return lambda point: number


class Equation:
    def __init__(self, left: Node, right: Node, text: str) -> None:
        self.left, self.right, self.text = left, right, text
        self.names = frozenset((symbols(left) | symbols(right)) - CONSTANTS.keys())
        self.nodes = nodes = [*walk(left), *walk(right)]
        self.cost = 1 + len(nodes) // 8
        self.calls = frozenset(node.name for node in nodes if isinstance(node, Call) and symbols(node) & self.names)
        self.places = [node.places for node in nodes if isinstance(node, Number) and node.places]
        self._terms = [[compiled(term) for term in _terms(side)] for side in (left, right)]

    @cached_property
    def polynomial(self) -> Any:
        """Left minus right, if that is a polynomial with rational coefficients. Its variables are in order."""
        try:
            found = as_polynomials([*map(Symbol, sorted(self.names)), minus(self.left, self.right)])[-1]
        except Undecidable:
            return None
        return None if any(degree > 0 for degree in found.degrees()[len(self.names) :]) else found

    @property
    def degree(self) -> int:
        """0 unless it is polynomial."""
        return 0 if self.polynomial is None else max(int(self.polynomial.total_degree()), 0)

    def live_names(self) -> frozenset[str]:
        """The variables that do not cancel out."""
        point = start(self.names, 0)
        try:
            gap, size = self.gap(point)
            return frozenset(
                n for n in self.names if abs(self.gap({**point, n: point[n] + 0.37})[0] - gap) > 1e-9 * size
            )
        except FAULTS:
            return self.names

    def gap(self, point: Point) -> tuple[complex, float]:
        """Left minus right, and the size of the terms that it is to be judged against."""
        left, right = [term(point) for term in self._terms[0]], [term(point) for term in self._terms[1]]
        return sum(left) - sum(right), sum(map(abs, left)) + sum(map(abs, right))

    def sides(self, point: Point) -> tuple[complex, complex]:
        return sum(term(point) for term in self._terms[0]), sum(term(point) for term in self._terms[1])

    def holds(self, point: Point, tolerance: float = _HOLDS) -> bool | None:
        """None where a side has no value."""
        try:
            gap, size = self.gap(point)
        except FAULTS:
            return None
        return abs(gap) <= tolerance * size + 1e-7 if math.isfinite(size) else None


def _terms(node: Node) -> tuple[Node, ...]:
    return node.terms if isinstance(node, Add) else (node,)


def start(names: frozenset[str], index: int, imaginary: bool = False) -> Point:
    scale = _STARTS[index % len(_STARTS)]
    return {
        name: float(round(sample(name, index) * scale, 2))
        * (1 + 0.7j if imaginary else 1)
        * (-1 if index > 3 and crc32(f"{index}{name}".encode()) & 64 else 1)
        for name in sorted(names)
    }


def solutions(equations: Sequence[Equation], names: frozenset[str], work: Work, tries: int = 7) -> Iterator[Point]:
    """Real points, or complex ones where there seem to be none. `names` are further variables to give values."""
    names = names.union(*(equation.names for equation in equations))
    if len(names) == len(equations) == 1 and 0 < equations[0].degree <= _HIGHEST_DEGREE and _is_modest(equations[0]):
        yield from _roots(equations[0], work)
        return
    for imaginary in (False, True):
        found = False
        for first in _starts(equations, names, work, tries, imaginary):
            if point := _solve(equations, first, work):
                found = True
                yield point
        if found:
            return


def _is_modest(equation: Equation) -> bool:
    return all(number.height_bits() < 200 for number in equation.polynomial.coeffs())


def _roots(equation: Equation, work: Work) -> list[Point]:
    """All of them, since a search can take two that lie close together for one."""
    work.spend(20 * equation.cost + 30 * equation.degree**2)
    terms = {powers[0]: number for powers, number in equation.polynomial.terms()}
    polynomial = fmpq_poly([terms.get(power, 0) for power in range(equation.degree + 1)])
    roots = [complex(root) for root, _ in polynomial.complex_roots()]
    real: list[complex] = [root.real for root in roots if not root.imag]
    return [{min(equation.names): root} for root in real or roots]


def _starts(
    equations: Sequence[Equation], names: frozenset[str], work: Work, tries: int, imaginary: bool
) -> list[Point]:
    starts = [start(names, index, imaginary) for index in range(min(tries, 3) if imaginary else tries)]
    if len(names) == len(equations) == 1 and not imaginary:
        return _near_roots(equations[0], work)[: max(tries, 6)] or starts[:3]
    return starts


def _near_roots(equation: Equation, work: Work) -> list[Point]:
    """Where the two sides come closest on a grid, since Newton's method runs off from a far start on 1/x."""
    (name,) = equation.names
    work.spend(equation.cost * len(_GRID) // 2)
    misses = []
    for value in _GRID:
        try:
            gap, size = equation.gap({name: value})
            misses.append((abs(gap) / size, abs(gap)))
        except FAULTS:
            misses.append((math.inf, math.inf))
    inner = range(1, len(_GRID) - 1)
    lows = {
        n for n in inner for way in (0, 1) if misses[n - 1][way] * (1 - 1e-9) > misses[n][way] <= misses[n + 1][way]
    }
    return [{name: _GRID[n]} for n in sorted(lows, key=misses.__getitem__)]


def _solve(equations: Sequence[Equation], point: Point, work: Work) -> Point | None:
    try:
        found = _newton(equations, point, work)
    except FAULTS:
        return None
    # Far away, a quotient comes close to its limit without ever reaching it.
    if not found or any(abs(value) >= 1e9 for value in found.values()):
        return None
    return None if any(_has_faded(equation, found) for equation in equations) else found


def _has_faded(equation: Equation, point: Point) -> bool:
    """Powers such as 2^x and 3^x are both all but 0 far to the left, without being equal."""
    is_exponential = any(isinstance(node, Pow) and symbols(node.exponent) for node in equation.nodes)
    return is_exponential and 0 < equation.gap(point)[1] < 1e-6


def _newton(equations: Sequence[Equation], point: Point, work: Work) -> Point | None:
    """It takes the shortest step, so that it also serves where there are fewer equations than unknowns."""
    cost = sum(equation.cost * (1 + len(equation.names)) for equation in equations) + len(equations) ** 2
    moved = 0.0
    for _ in range(_ITERATIONS):
        work.spend(cost)
        gaps, sizes = zip(*(equation.gap(point) for equation in equations), strict=True)
        if all(abs(gap) <= _SOLVED * size + 1e-17 * (moved < 1e-4) for gap, size in zip(gaps, sizes, strict=True)):
            return point
        step = _step(equations, list(gaps), point)
        if _has_stalled(step, point):
            return point if all(equation.holds(point, 1e-9) for equation in equations) else None
        moved = max(map(abs, step.values()))
        point = {name: value + step[name] for name, value in point.items()}
    return None


def _has_stalled(step: Point, point: Point) -> bool:
    return all(abs(step[name]) <= 1e-13 * abs(value) for name, value in point.items())


def _slopes(equation: Equation, gap: complex, point: Point) -> list[complex]:
    slopes: list[complex] = []
    for name, value in point.items():
        nudge = 1e-7 * (abs(value) + 1e-3)
        slopes.append(
            (equation.gap({**point, name: value + nudge})[0] - gap) / nudge if name in equation.names else 0.0
        )
    return slopes


def _step(equations: Sequence[Equation], gaps: list[complex], point: Point) -> Point:
    step: list[complex] = [0.0] * len(point)
    basis: list[list[complex]] = []
    for equation, gap in zip(equations, gaps, strict=True):
        slope = _slopes(equation, gap, point)
        direction = [part.conjugate() for part in slope]
        for unit in basis:
            shared = sum(a.conjugate() * b for a, b in zip(unit, direction, strict=True))
            direction = [a - shared * b for a, b in zip(direction, unit, strict=True)]
        length = math.hypot(*map(abs, direction))
        if length > 1e-5 * math.hypot(*map(abs, slope)):  # else it says nothing that the others have not
            basis.append([part / length for part in direction])
            needed = -(gap + sum(a * b for a, b in zip(slope, step, strict=True))) / length
            step = [a + needed * b for a, b in zip(step, basis[-1], strict=True)]
    return dict(zip(point, step, strict=True))


def shown(value: complex) -> str:
    real, imaginary = (0.0 if abs(part) < 1e-9 else part for part in (value.real, value.imag))
    return f"{real:.7g}{imaginary:+.7g}i" if imaginary else f"{real:.7g}"


def shown_point(point: Mapping[str, complex]) -> str:
    return ", ".join(f"{name} = {shown(value)}" for name, value in sorted(point.items()))

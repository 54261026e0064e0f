"""Whether an answer that satisfies an algebraic problem gives all of its solutions."""

from fractions import Fraction
from math import lcm

from flint import arb

from mathgate.grading.compare.rounding import as_decimal
from mathgate.grading.problems.algebraic import indices, is_about_integers, with_indices
from mathgate.grading.problems.candidates import Candidate
from mathgate.grading.problems.curves import shown
from mathgate.grading.text.rules import anywhere
from mathgate.grading.verdict import Context, Finding, different, equal, unresolved
from mathgate.maths.calculus.regions import BITS, LINE, Piece, Regions, is_below
from mathgate.maths.precision import Ball, Budget, precision, simplest, to_ball, widened
from mathgate.maths.tree import Call, Mul, Node, Relation, Symbol, integer, minus, substitute
from mathgate.maths.values.balls import compile_ball
from mathgate.maths.values.exact import Work
from mathgate.maths.values.identity import compare, exact_value, sample, variables
from mathgate.maths.values.linear import freedom
from mathgate.maths.values.polynomials import as_polynomials

_LARGEST_MODULUS = 5000
_WINDOW, _INDEX_REACH = 20, 150
_COMPLEX = anywhere("a question about complex numbers", r"complex|imaginary|mathbb\W?c\b", yes="complex z", no="real x")
_ALL = equal("it satisfies the problem, and is every solution")
_UNKNOWN = unresolved("it satisfies the problem, but it could not be shown that nothing else does")


def are_all(conditions: tuple[Node, ...], given: list[Candidate], context: Context, budget: Budget) -> Finding:
    labels = list(given[0]) if given else [Symbol(name) for name in sorted(variables(*conditions))]
    names = [label.name for label in labels if isinstance(label, Symbol)]
    if len(names) != len(labels):
        return _UNKNOWN
    with precision(BITS):
        if is_about_integers(conditions):
            return _residues(conditions, given, names, context)
        if len(names) > 1 or variables(*conditions) != set(names):
            return _linear(conditions, given, names, budget)
        values = _values(conditions, given, context, budget)
        if context.question.says(_COMPLEX) or any(type(value) is not arb for value in values):
            return _complex_roots(conditions, values)
        return _real_roots(conditions, names[0], values, any(indices(conditions, one) for one in given), budget)


def _values(conditions: tuple[Node, ...], given: list[Candidate], context: Context, budget: Budget) -> list[Ball]:
    found = []
    for candidate in given:
        (tree,), names = candidate.values(), sorted(variables(*candidate.values()))
        value, decimal = compile_ball(tree, indices(conditions, candidate)[:1], budget), as_decimal(tree, context)
        for index in range(-_INDEX_REACH, _INDEX_REACH + 1) if names else (0,):
            ball = simplest(value((arb(index),) * len(names)))
            found.append(widened(ball, to_ball(decimal.step)) if decimal else ball)
    return found


def _real_roots(conditions: tuple[Node, ...], name: str, values: list[Ball], recurs: bool, budget: Budget) -> Finding:
    """Values that recur are compared near the origin. So are all others first, in case the roots recur."""
    regions = Regions(name, budget)
    for stretch in (Piece(arb(-_WINDOW), arb(_WINDOW)), LINE)[: 1 if recurs else 2]:
        for piece in regions.where(list(conditions), [stretch]):
            if not piece.is_point or not any(_is_near(piece.inside, value) for value in values):
                return different(f"it lacks the solution {name} = {shown(piece.inside)}")
    return _ALL


def _is_near(root: Ball, value: Ball) -> bool:
    return not (is_below(root, value) or is_below(value, root))


def _complex_roots(conditions: tuple[Node, ...], values: list[Ball]) -> Finding:
    """A polynomial has as many distinct roots as its square-free part has degree."""
    differences = _differences(conditions)
    if differences is None or len(differences) > 1:
        return _UNKNOWN
    (letter,) = variables(*differences)
    variable, polynomial = as_polynomials([Symbol(letter), *differences])
    if any(polynomial.degrees()[1:]) or polynomial == variable * 0:
        return _UNKNOWN
    wanted = polynomial.total_degree() - polynomial.gcd(polynomial.derivative(0)).total_degree()
    found = sum(not any(value.overlaps(other) for other in values[:index]) for index, value in enumerate(values))
    return _ALL if found >= wanted else different(f"it gives {found} of the {wanted} roots")


def _differences(conditions: tuple[Node, ...]) -> list[Node] | None:
    equations = [one for one in conditions if isinstance(one, Relation) and one.operators == ("=",)]
    return [minus(*one.operands) for one in equations] if len(equations) == len(conditions) else None


def _linear(conditions: tuple[Node, ...], given: list[Candidate], names: list[str], budget: Budget) -> Finding:
    """Linear equations leave as many letters free as their rank falls short of the unknowns."""
    differences = _differences(conditions)
    if differences is None or len(given) != 1:
        return _UNKNOWN
    values = list(given[0].values())
    letters = sorted(variables(*differences) - set(names))
    free = sorted(variables(*values) - set(letters))
    # (t^2, 1 - t^2) moves along a line, and covers only half of it.
    are_linear = [_is_linear(one, names) for one in differences] + [_is_linear(one, free) for one in values if free]
    if not all(are_linear):
        return _UNKNOWN
    needed = len(names) - _rank(differences, names, letters, budget)
    found = _rank(values, free, letters, budget)
    return _ALL if found >= needed else different(f"it has {found} free parameter(s), and {needed} are needed")


def _is_linear(formula: Node, names: list[str]) -> bool:
    """Whether its value at a weighted mean of two points is the same mean of its values there."""
    first, second = ({name: Symbol(f"{name} {side}") for name in names} for side in "ab")
    between = {name: minus(Mul((integer(3), first[name])), Mul((integer(2), second[name]))) for name in names}
    mean = minus(Mul((integer(3), substitute(formula, first))), Mul((integer(2), substitute(formula, second))))
    return compare(substitute(formula, between), mean, Work()).result == "same"


def _rank(formulas: list[Node], names: list[str], letters: list[str], budget: Budget) -> int:
    compiled = [compile_ball(formula, (*letters, *names), budget) for formula in formulas]
    fixed, start = (tuple(to_ball(sample(name, 0)) for name in group) for group in (letters, names))
    return freedom(lambda values: [one((*fixed, *values)) for one in compiled], start)


def _residues(conditions: tuple[Node, ...], given: list[Candidate], names: list[str], context: Context) -> Finding:
    """Every residue is tried. A plain number stands for its class."""
    moduli = [_modulus(condition, names[0], context) for condition in conditions]
    if len(names) > 1 or not all(moduli):
        return _UNKNOWN
    classes = [_start_and_step(conditions, candidate, context) for candidate in given]
    period = lcm(*moduli, *(step or lcm(*moduli) for _, step in classes))
    if period > _LARGEST_MODULUS:
        return _UNKNOWN
    for number in range(period):
        is_given = any((number - start) % (step or lcm(*moduli)) == 0 for start, step in classes)
        if not is_given and _is_solution(conditions, names[0], number):
            return different(f"it lacks the solution {names[0]} = {number}")
    return _ALL


def _modulus(condition: Node, name: str, context: Context) -> int:
    """0 unless it is a congruence of polynomials. Only then do a number's residues decide: 2^x has another period."""
    if not isinstance(condition, Relation) or not condition.modulus or len(condition.operands) != 2:
        return 0
    _, polynomial = as_polynomials([Symbol(name), minus(*condition.operands)])
    is_polynomial = not any(polynomial.degrees()[1:]) and all(size.q == 1 for size in polynomial.coeffs())
    return int(exact_value(condition.modulus, context.work) or 0) if is_polynomial else 0


def _is_solution(congruences: tuple[Node, ...], name: str, number: int) -> bool:
    """The limit on the modulus bounds this work, so it is not counted against the verdict's."""
    remainders = (
        Call("mod", (minus(*one.operands), one.modulus))
        for one in congruences
        if isinstance(one, Relation) and one.modulus
    )
    return all(exact_value(remainder, Work(), {name: Fraction(number)}) == 0 for remainder in remainders)


def _start_and_step(conditions: tuple[Node, ...], candidate: Candidate, context: Context) -> tuple[int, int]:
    names = indices(conditions, candidate)
    trees = (next(iter(with_indices(candidate, dict.fromkeys(names, index)).values())) for index in (0, 1))
    start, then = (int(exact_value(tree, context.work) or Fraction(0)) for tree in trees)
    return start, then - start

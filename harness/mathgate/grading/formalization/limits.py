"""Limits, and closed trees, to many digits."""

from collections.abc import Sequence
from fractions import Fraction

from mathgate.grading.formalization.solving import approximate
from mathgate.grading.steps.values import Value, value_of
from mathgate.maths.evaluate import evaluate_tree
from mathgate.maths.tree import INFINITY, Add, Integral, Node, Number, Series, Symbol, substitute, unsigned, walk
from mathgate.maths.values.exact import Undecidable, Work

_CONSTANTS: dict[str, Node] = {"const e": Symbol("e"), "const i": Symbol("i")}
_DIGITS = 20
_BUDGET = 3_000_000
_CALCULUS_WORK = 300_000
# Unlike and irregular, so that an oscillation cannot look settled. Whole, for a sequence, and both odd and even.
_FAR = (3**70, 7**50 + 1, 11**45 + 2)
_SETTLED = Fraction(1, 10**14)


def closed_value(tree: Node, work: Work) -> Value:
    if not any(isinstance(node, Integral | Series) for node in walk(tree)):
        return value_of(tree, work)
    work.spend(_CALCULUS_WORK)
    return _evaluated(tree, _BUDGET)


def _evaluated(tree: Node, budget: int) -> Value:
    result = evaluate_tree(substitute(tree, _CONSTANTS), _DIGITS, budget=budget)
    if result.status != "ok" or result.error > 1e-11 * max(abs(result.value), 1) or abs(result.value) > 1e300:
        raise Undecidable("a sum, integral or limit in it could not be evaluated")
    number = complex(result.value)
    return Value(Fraction(number.real), Fraction(number.imag), Fraction(1, 10**15))


def limit(parts: Sequence[Node], work: Work) -> Node:
    """From values at a distance of 10^-33 to 10^-47. A limit that is approached as slowly as 1/log n is not found."""
    body, variable, point, side = parts
    if not isinstance(variable, Symbol) or not isinstance(side, Number):
        raise Undecidable("a limit in it has no variable")
    work.spend(_CALCULUS_WORK)
    first, *rest = (_evaluated(substitute(body, {variable.name: one}), _BUDGET // 20) for one in _near(point, side))
    spread = max(abs(first.imaginary), *map(first.distance, rest))
    if spread > _SETTLED * (abs(first.real) + 1):
        raise Undecidable("a limit in it does not settle on a real number")
    return approximate(first.real)


def _near(point: Node, side: Number) -> list[Node]:
    if unsigned(point) == INFINITY:
        return [Number(Fraction(far if point == INFINITY else -far)) for far in _FAR]
    signs = [side.value] if side.value else [Fraction(1), Fraction(-1)]
    return [Add((point, Number(sign / far))) for far in _FAR for sign in signs]

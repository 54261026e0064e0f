"""How a result moves with the numbers that went into it. In 5 + 9 - 9 the 9 is written, but plays no part."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction

from mathgate.grading.steps.points import CONSTANTS, FAULTS, Function, compiled
from mathgate.grading.steps.values import NO_VALUE, unknowns, value_of
from mathgate.maths.tree import Call, Integral, Node, Series, Symbol, integer, map_children, substitute, symbols, walk
from mathgate.maths.values.exact import Work

Slopes = dict[Fraction | str, float]
"""By a number or a letter of the problem. One that has no effect is absent."""
_NUDGE = 1e-6
_CANCELLED = 1e-4
_WORK = 600
_MOST_INPUTS = 30


def float_of(node: Node) -> float | None:
    """None unless it is a real number of moderate size that is cheap to work out."""
    if unknowns(node) or any(isinstance(part, Integral | Series) for part in walk(node)):
        return None
    try:
        value = value_of(node, Work(_WORK))
        return None if value.imaginary else float(value.real)
    except (*NO_VALUE, RecursionError):
        return None


def as_written(node: Node) -> Node:
    """30 degrees as 30, since the sign comes and goes. An angle inside a function is left alone."""
    return node if any(isinstance(part, Call) for part in walk(node)) else substitute(node, {"°": integer(1)})


def partials(tree: Node, inputs: Mapping[Node, float]) -> dict[Node, float]:
    """The slope of the tree by each input. Nothing where it has none, as a gcd or a formula in x has not."""
    if len(inputs) > _MOST_INPUTS or not _is_smooth(tree):
        return {}
    names = {node: f"#{place}" for place, node in enumerate(inputs)}

    def named(node: Node) -> Node:
        return Symbol(names[node]) if node in names else map_children(node, named)

    point = {names[node]: number for node, number in inputs.items()}
    try:
        function = compiled(named(tree))
        return {node: _slope(function, point, name) for node, name in names.items()}
    except (*NO_VALUE, *FAULTS):
        return {}


def _is_smooth(tree: Node) -> bool:
    has_function = any(isinstance(node, Call) and node.name != "sqrt" for node in walk(tree))
    return not has_function and symbols(tree) <= CONSTANTS.keys()


def _slope(function: Function, point: dict[str, float], name: str) -> float:
    value, step = function(point), _NUDGE * (point[name] or 1)
    change = function({**point, name: point[name] + step}) - value
    return change.real / step if abs(change) > 1e-12 * (abs(value) + step) else 0.0


def combined(sources: Iterable[tuple[float | None, Slopes]]) -> Slopes:
    """The chain rule. A weight that is not known gets one that cannot cancel another by chance."""
    totals: Slopes = defaultdict(float)
    sizes: Slopes = defaultdict(float)
    for place, (weight, slopes) in enumerate(sources):
        for quantity, slope in slopes.items():
            term = slope * ((1 + place) ** 0.37 if weight is None else weight)
            totals[quantity] += term
            sizes[quantity] += abs(term)
    return {quantity: total for quantity, total in totals.items() if abs(total) > _CANCELLED * sizes[quantity]}

"""Questions about the graph of a linear or quadratic function."""

from collections.abc import Sequence
from fractions import Fraction

from mathgate.grading.audit import algebra
from mathgate.grading.audit.answers import Expected
from mathgate.grading.audit.values import constant, value_of
from mathgate.grading.audit.wording import Question
from mathgate.maths.syntax.parser import parse
from mathgate.maths.tree import Apply, Bracketed, Node, Relation, Symbol, minus, substitute

FUNCTION_CUES = {"slope", "x_intercept", "y_intercept", "vertex", "axis", "maximum", "minimum", "opens", "change"}


def about_function(question: Question, equations: Sequence[Relation], others: Sequence[Node]) -> Expected | None:
    cues, step = question.cues - {"simplify"}, Fraction(1)
    if "change" in cues:
        given = question.beside("step", 1) if "step" in cues else None
        if not isinstance(given, Node):
            return None
        cues, step, others = cues - {"step"}, constant(given), [node for node in others if node != given]
    numbers = _coefficients(cues, equations, others)
    if not numbers or len(numbers) not in (2, 3):
        return None
    return _about_graph(cues if equations else cues - {"through"}, numbers, step)


def _coefficients(cues: set[str], equations: Sequence[Relation], others: Sequence[Node]) -> list[Fraction] | None:
    if "through" in cues and not equations:
        return _through(others)
    names_output = cues & {"maximum", "minimum"} and list(others) == [one.operands[0] for one in equations]
    return _defined(equations) if not others or names_output else None  # "the least value of y"


def _about_graph(cues: set[str], numbers: list[Fraction], step: Fraction) -> Expected | None:
    if cues == {"y_intercept"}:
        return Expected("the y-intercept", [str(numbers[0]), f"(0, {numbers[0]})", f"y = {numbers[0]}"])
    if cues == {"x_intercept"}:
        roots = algebra.real_roots(algebra.from_coefficients(numbers))
        shapes = ("{}", "({}, 0)", "x = {}")
        return Expected("the x-intercept", [", ".join(shape.format(root.text) for root in roots) for shape in shapes])
    return _about_line(cues, numbers[1] * step) if len(numbers) == 2 else _about_parabola(cues, *numbers)


def on_graph(equations: Sequence[Relation], others: Sequence[Node]) -> Expected | None:
    """The line through two points, or a constant that is fixed by a point on the graph."""
    if not equations:
        numbers = _through(others)
        return Expected("the line", [f"y = {_line(*numbers)}"]) if numbers else None
    points = [node.items for node in others[:-1] if algebra.is_pair(node)]
    if len(equations) != 1 or not 0 < len(points) == len(others) - 1 or isinstance(others[-1], Bracketed):
        return None
    if not {"x", "y"} <= set(algebra.unknowns(*equations)):
        return None
    sides = equations[0].operands
    facts = [tuple(substitute(side, {"x": x, "y": y}) for side in sides) for x, y in points]
    return value_of(others[-1], [Relation(equations[0].operators, fact) for fact in facts])


def _through(points: Sequence[Node]) -> list[Fraction] | None:
    pairs = [point.items for point in points if algebra.is_pair(point)]
    if not len(pairs) == len(points) == 2:
        return None
    (x1, y1), (x2, y2) = ((constant(x), constant(y)) for x, y in pairs)
    return None if x1 == x2 or y1 == y2 else [y1 - (y2 - y1) / (x2 - x1) * x1, (y2 - y1) / (x2 - x1)]


def _line(intercept: Fraction, slope: Fraction) -> str:
    return algebra.written(algebra.polynomial(parse(f"({slope}) x + ({intercept})"), ["x"]), ["x"])


def _defined(equations: Sequence[Relation]) -> list[Fraction] | None:
    """The coefficients of y as a polynomial in x, from the constant up."""
    if len(equations) != 1 or len(equations[0].operands) != 2:
        return None
    left, right = equations[0].operands
    if isinstance(left, Apply) and left.args == (Symbol("x"),):
        left = Symbol("y")
    found = algebra.polynomial(minus(left, right), ["x", "y"])
    terms = {tuple(powers[:2]): algebra.rational(number) for powers, number in found.terms()}
    scale = terms.pop((0, 1), None)
    if not scale or not terms or any(y_power for _, y_power in terms):
        return None
    return [-terms.get((power, 0), Fraction(0)) / scale for power in range(max(terms)[0] + 1)]


def _about_line(cues: set[str], slope: Fraction) -> Expected | None:
    if cues - {"trend"} not in ({"slope"}, {"change"}):
        return None
    trend = ("increasing" if slope > 0 else "decreasing") if "trend" in cues else None
    return Expected("the slope" if "slope" in cues else "the change in y", [str(slope)], word=trend)


def _about_parabola(cues: set[str], c: Fraction, b: Fraction, a: Fraction) -> Expected | None:
    x = -b / (2 * a)
    y = c - a * x**2
    if cues == {"vertex"}:
        return Expected("the vertex", [f"({x}, {y})"], doubtful=[f"{x}, {y}", f"x = {x}, y = {y}"])
    if cues in ({"vertex", "x_coordinate"}, {"axis"}):
        return Expected("the axis of symmetry", [f"x = {x}"])
    if cues in ({"vertex", "y_coordinate"}, {"minimum" if a > 0 else "maximum"}):
        return Expected(
            "the value at the vertex", [str(y)], place=str(x), doubtful=[f"x = {x}, y = {y}", f"x = {x}, {y}"]
        )
    if cues == {"opens"}:
        return Expected("the way that it opens", [], word="up" if a > 0 else "down")
    return None

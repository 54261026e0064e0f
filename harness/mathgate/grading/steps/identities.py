"""Whether two expressions with variables are the same."""

from collections.abc import Iterator
from fractions import Fraction

from mathgate.grading.steps.claims import Finding, invalid, unchecked, valid
from mathgate.grading.steps.values import Value, is_power_of_ten, most_places, readings, signs, unknowns, value_of
from mathgate.maths.tree import Add, Call, Derivative, Integral, Mul, Neg, Node, Number, Pow, Series, walk
from mathgate.maths.values.exact import Undefined, Work
from mathgate.maths.values.identity import sample

_BRANCHED = frozenset(("sqrt", "root", "abs", "ln", "log", "asin", "acos", "atan"))
_STEPPED = frozenset(("floor", "ceil", "frac", "mod", "gcd", "lcm", "min", "max", "sign", "re", "im", "conj", "arg"))
_SCALES = tuple(map(Fraction, ("1", "1/5", "7", "-1", "60", "-1/5", "-7")))


def identity(left: Node, right: Node, work: Work) -> Finding:
    """`invalid` here says only that the sides differ as functions. They may still make an equation to be solved."""
    nodes = [*walk(left), *walk(right)]
    if loose := [node for node in nodes if isinstance(node, Integral) and node.lower is None]:
        return _antiderivative(left, right, loose[0].variable, work)
    calls = {node.name for node in nodes if isinstance(node, Call)}
    counts = bool(calls & {"factorial", "binomial"}) or any(
        isinstance(node, Series) or (isinstance(node, Pow) and unknowns(node.exponent)) for node in nodes
    )
    is_branched = bool(calls & _BRANCHED) or any(
        isinstance(node, Pow) and not isinstance(node.exponent, Number) for node in nodes
    )
    tolerance = _tolerance(left, right)
    points = list(_points(sorted(unknowns(left) | unknowns(right)), counts, is_branched))
    witness, partly = None, False
    for a, b in ((a, b) for x, y in readings(left, right) for a in signs(x) for b in signs(y)):
        agreed = differed = 0
        for point in points:
            try:
                x, y = value_of(a, work, point), value_of(b, work, point)
            except Undefined:
                continue
            if x.equals(y) or x.distance(y) < tolerance * abs(x.real):
                agreed += 1
            elif not is_branched or not (x.imaginary or y.imaginary):
                differed += 1
                witness = witness or _witness(a, b, point, x, y, work)
            if agreed > 1 and not differed and not is_branched:
                break
        if agreed > 1 and not differed:
            return valid("The sides agree at every sample point.")
        partly |= agreed > 0
    if partly or not witness or calls & _STEPPED:
        return unchecked("Whether the sides agree depends on the range of the variables.")
    return invalid(witness)


def _tolerance(left: Node, right: Node) -> Fraction:
    """The relative error that rounded decimals may account for."""
    places = most_places(left, right)
    if places and any(is_power_of_ten(node) for side in (left, right) for node in walk(side)):
        return Fraction(1, 30)
    allowed = [Fraction(1, 300) if places > 1 else Fraction(0)]
    if not any(isinstance(node, Add) for node in walk(right)):  # one term, such as 10.4 m/s
        decimals = [node for node in walk(right) if isinstance(node, Number) and node.places is not None]
        figures = [number.value * Fraction(10) ** (number.places or 0) for number in decimals]
        allowed += [1 / (2 * digits) for digits in figures if digits >= 10]
    return max(allowed)


def _points(names: list[str], counts: bool, is_branched: bool) -> Iterator[dict[str, Fraction]]:
    for index, scale in enumerate(_SCALES if is_branched else _SCALES[:3]):
        ordered = names if index % 2 else names[::-1]
        if counts and index < 4:
            yield {name: Fraction(5 + index + 3 * place) for place, name in enumerate(ordered)}
        else:
            yield {name: sample(name, index) * scale * (1 + place * index) for place, name in enumerate(ordered)}


def _witness(left: Node, right: Node, point: dict[str, Fraction], x: Value, y: Value, work: Work) -> str:
    """Small whole numbers where they will do, since a reader can check those."""
    small = {name: Fraction(2 + place) for place, name in enumerate(sorted(point))}
    try:
        u, v = value_of(left, work, small), value_of(right, work, small)
        if not (u.equals(v) or u.imaginary or v.imaginary):
            point, x, y = small, u, v
    except Undefined:
        pass
    where = ", ".join(f"{name} = {value}" for name, value in sorted(point.items()))
    return f"At {where} the left side is {x} and the right side is {y}."


def _antiderivative(left: Node, right: Node, variable: str, work: Work) -> Finding:
    def slope(node: Node) -> Node:
        match node:
            case Integral(body, name, None) if name == variable:
                return body
            case Add(terms):
                return Add(tuple(map(slope, terms)))
            case Neg(operand):
                return Neg(slope(operand))
            case Mul((*factors, Integral() as last)) if not any(unknowns(factor) for factor in factors):
                return Mul((*factors, slope(last)))
        return Derivative(node, variable)

    a, b = slope(left), slope(right)
    has_same_letters = unknowns(left) - {"C"} == unknowns(right) - {"C"} | {variable}
    if not has_same_letters or any(isinstance(node, Integral) for side in (a, b) for node in walk(side)):
        return unchecked("Its integrals are not in one variable.")
    finding = identity(a, b, work)
    return Finding(finding.status, f"Both sides were differentiated. {finding.reason}")

"""Whether two expressions with variables are the same."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from mathgate.grading.steps.claims import Finding, invalid, unchecked, valid
from mathgate.grading.steps.values import Value, is_power_of_ten, most_places, readings, signs, unknowns, value_of
from mathgate.maths.tree import (
    Add,
    Call,
    Derivative,
    Integral,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Series,
    Symbol,
    substitute,
    walk,
)
from mathgate.maths.values.exact import Undefined, Work
from mathgate.maths.values.identity import sample

_BRANCHED = frozenset(("sqrt", "root", "abs", "ln", "log", "asin", "acos", "atan"))
_STEPPED = frozenset(("floor", "ceil", "frac", "mod", "gcd", "lcm", "min", "max", "sign", "re", "im", "conj", "arg"))
_SCALES = tuple(map(Fraction, ("1", "1/5", "7", "-1", "60", "-1/5", "-7")))


def identity(left: Node, right: Node, work: Work) -> Finding:
    """`invalid` here says only that the sides differ as functions. They may still make an equation to be solved."""
    as_index = _identity(left, right, work)
    if as_index.status == "valid" or "i" not in unknowns(left) | unknowns(right):
        return as_index
    # The letter may be an index or the imaginary unit. A refutation must hold for both, and a unit takes no values.
    unit: dict[str, Node] = {"i": Symbol("const i")}
    as_unit = _identity(substitute(left, unit), substitute(right, unit), work)
    return as_index if as_unit.status == "invalid" and as_index.status != "invalid" else as_unit


def _identity(left: Node, right: Node, work: Work) -> Finding:
    nodes = [*walk(left), *walk(right)]
    if loose := [node for node in nodes if isinstance(node, Integral) and node.lower is None]:
        return _antiderivative(left, right, loose[0].variable, work)
    trial = _Trial(left, right, nodes, work)
    if any(trial.agrees(a, b) for x, y in readings(left, right) for a, b in product(signs(x), signs(y))):
        return valid("The sides agree at every sample point.")
    return trial.failure()


class _Trial:
    """Tries each reading of two sides at the same sample points."""

    def __init__(self, left: Node, right: Node, nodes: list[Node], work: Work) -> None:
        self.work, self.tolerance = work, _tolerance(left, right)
        self.is_branched = any(map(_is_branched, nodes))
        self.is_stepped = any(isinstance(node, Call) and node.name in _STEPPED for node in nodes)
        self.points = list(
            _points(sorted(unknowns(left) | unknowns(right)), any(map(_counts, nodes)), self.is_branched)
        )
        self.witness: str | None = None
        self.agrees_partly = False

    def agrees(self, left: Node, right: Node) -> bool:
        outcomes: list[bool | None] = []
        for point in self.points:
            outcomes.append(self.agrees_at(left, right, point))
            if outcomes.count(True) > 1 and False not in outcomes and not self.is_branched:
                break
        self.agrees_partly |= True in outcomes
        return outcomes.count(True) > 1 and False not in outcomes

    def agrees_at(self, left: Node, right: Node, point: dict[str, Fraction]) -> bool | None:
        """None where a side is undefined, or is off its real branch."""
        try:
            x, y = value_of(left, self.work, point), value_of(right, self.work, point)
        except Undefined:
            return None
        if x.equals(y) or x.distance(y) < self.tolerance * abs(x.real):
            return True
        if self.is_branched and (x.imaginary or y.imaginary):
            return None
        self.witness = self.witness or _witness(left, right, point, x, y, self.work)
        return False

    def failure(self) -> Finding:
        if self.agrees_partly or not self.witness or self.is_stepped:
            return unchecked("Whether the sides agree depends on the range of the variables.")
        return invalid(self.witness)


def _is_branched(node: Node) -> bool:
    if isinstance(node, Pow):
        return not isinstance(node.exponent, Number)
    return isinstance(node, Call) and node.name in _BRANCHED


def _counts(node: Node) -> bool:
    """Whether it shows that the variables may have to be whole numbers."""
    if isinstance(node, Pow):
        return bool(unknowns(node.exponent))
    return isinstance(node, Series) or (isinstance(node, Call) and node.name in ("factorial", "binomial"))


def _tolerance(left: Node, right: Node) -> Fraction:
    """The relative error that rounded decimals may account for."""
    places = most_places(left, right)
    if places and any(map(is_power_of_ten, (*walk(left), *walk(right)))):
        return Fraction(1, 30)
    allowed = Fraction(1, 300) if places > 1 else Fraction(0)
    is_one_term = not any(isinstance(node, Add) for node in walk(right))  # such as 10.4 m/s
    return max([allowed, *_rounding_errors(right)]) if is_one_term else allowed


def _rounding_errors(node: Node) -> list[Fraction]:
    decimals = [part for part in walk(node) if isinstance(part, Number) and part.places is not None]
    figures = [number.value * Fraction(10) ** (number.places or 0) for number in decimals]
    return [1 / (2 * digits) for digits in figures if digits >= 10]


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
    return f"{f'At {where} the' if where else 'The'} left side is {x} and the right side is {y}."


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

"""Puts values into equations, inequalities and congruences."""

from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from flint import arb

from mathgate.grading.compare.rounding import ANSWER_DIGITS, Decimal, as_decimal
from mathgate.grading.compare.same_value import same_value
from mathgate.grading.problems.candidates import INDEX, Candidate
from mathgate.grading.verdict import Context, Finding, different, equal, every, unresolved
from mathgate.maths.calculus.curves import newton
from mathgate.maths.calculus.regions import HOLDS
from mathgate.maths.precision import Unevaluable, precision, to_ball
from mathgate.maths.tree import (
    Apply,
    Call,
    Derivative,
    Listing,
    Node,
    Relation,
    Symbol,
    integer,
    map_children,
    minus,
    substitute,
    symbols,
    walk,
)
from mathgate.maths.values.arrays import Mismatch, cells, identity, is_array, rows_of, worked_out
from mathgate.maths.values.balls import compile_ball
from mathgate.maths.values.derivatives import differentiated
from mathgate.maths.values.exact import Undecidable, Undefined
from mathgate.maths.values.identity import exact_value, real_value, variables

INDICES = frozenset("knmlj") | {INDEX}
_WHOLE_SAMPLES = (0, 1, -1, 2, 3, -5, 12)
_LOWEST = {"mathbbZ": None, "Z": None, "mathbbN": 0, "N": 0, "mathbbZ_+": 1, "mathbbN_+": 1}
_HOLDS = equal("it holds")


def satisfies(conditions: tuple[Node, ...], candidate: Candidate, context: Context) -> Finding:
    for values in _instances(conditions, candidate):
        if _has_modulus(conditions) and any(_is_fraction(value, context) for value in values.values()):
            return different("it is not a whole number")
        results = ((number, _holds(filled(one, values), context)) for number, one in enumerate(conditions, 1))
        number, finding = next(((number, finding) for number, finding in results if not finding), (0, _HOLDS))
        if finding.status == "different":
            which = f" in condition {number}" if len(conditions) > 1 else ""
            failure = different(f"{_described(values, context)}, {finding.why}{which}")
            return _as_rounded(conditions, values, failure, context)
        if not finding:
            return finding
    return _HOLDS


def indices(conditions: tuple[Node, ...], candidate: Candidate) -> list[str]:
    """The candidate's own letters that run through the whole numbers."""
    own = variables(*candidate.values()) - variables(*conditions, *candidate)
    return sorted(own if is_about_integers(conditions) else own & INDICES)


def _has_modulus(conditions: tuple[Node, ...]) -> bool:
    return any(isinstance(part, Relation) and part.modulus for one in conditions for part in walk(one))


def _is_fraction(value: Node, context: Context) -> bool:
    return not variables(value) and not is_array(value) and _belongs(value, "Z", context).status == "different"


def is_about_integers(conditions: tuple[Node, ...]) -> bool:
    return _has_modulus(conditions) or not symbols(*conditions).isdisjoint(set(_LOWEST) - {"Z", "N"})


def with_indices(candidate: Candidate, values: dict[str, int]) -> Candidate:
    numbers = {name: integer(value) for name, value in values.items()}
    return {label: substitute(value, numbers) for label, value in candidate.items()}


def _instances(conditions: tuple[Node, ...], candidate: Candidate) -> list[Candidate]:
    names, count = indices(conditions, candidate), len(_WHOLE_SAMPLES)
    points = ({name: _WHOLE_SAMPLES[(trial + 3 * k) % count] for k, name in enumerate(names)} for trial in range(count))
    return [with_indices(candidate, point) for point in points] if names else [candidate]


def filled(node: Node, candidate: Candidate) -> Node:
    """The tree with the values put in, and their derivatives worked out."""
    functions = {label.name: (label, value) for label, value in candidate.items() if isinstance(label, Apply | Symbol)}

    def fill(part: Node) -> Node:
        match part:
            case Derivative(Apply(name), variable, order) if name in functions:
                return differentiated(Derivative(functions[name][1], variable, order))
            case Apply(name, args) if name in functions and isinstance(label := functions[name][0], Apply):
                letters = [one.name for one in label.args if isinstance(one, Symbol)]
                if len(letters) != len(args):
                    raise Undecidable(f"{name} is given with other arguments than the problem has")
                return substitute(functions[name][1], dict(zip(letters, map(fill, args), strict=True)))
            case Symbol(name):
                return _with_partials(name, functions) or part
        return map_children(part, fill)

    return fill(node)


def _with_partials(name: str, functions: dict[str, tuple[Apply | Symbol, Node]]) -> Node | None:
    """The value of u, or of u_xt."""
    stem, _, letters = name.partition("_")
    if name in functions or stem not in functions or not letters.isalpha():
        return functions[name][1] if name in functions else None
    value = functions[stem][1]
    for letter in letters:
        value = differentiated(Derivative(value, letter))
    return value


def _described(candidate: Candidate, context: Context) -> str:
    parts = []
    for label, value in candidate.items():
        with suppress(Undefined, Undecidable):
            if isinstance(label, Symbol) and not variables(value) and not is_array(value):
                number = real_value(value, context.work)
                parts += [] if number is None else [f"{label.name} = {_short(number)}"]
    return f"at {', '.join(parts)}" if len(parts) == len(candidate) else "with it put in"


def _short(number: Fraction) -> str:
    return f"{float(number):.12g}" if abs(number) < 10**300 else "a huge number"


def _holds(condition: Node, context: Context) -> Finding:
    try:
        match condition:
            case Listing("or", items):
                findings = [_holds(item, context) for item in items]
                return min(findings, key=lambda finding: ("equal", "unresolved", "different").index(finding.status))
            case Listing(_, items):
                return every((_holds(item, context) for item in items), "it holds")
            case Relation(("in",), (value, Symbol(system))):
                return _belongs(value, system, context)
            case Relation(_, (left, right), Node() as modulus):
                return _congruent(left, right, modulus, context)
            case Relation(operators, operands, None) if set(operators) <= set(HOLDS):
                links = zip(operators, pairwise(operands), strict=True)
                return every((_link(name, *sides, context) for name, sides in links), "it holds")
    except Undefined:
        return different("a side is undefined")
    except Mismatch:
        return different("the shapes of the matrices do not fit together")
    return unresolved("a condition is not an equation, an inequality or a congruence")


def _belongs(value: Node, system: str, context: Context) -> Finding:
    if variables(value) or (system not in _LOWEST and system not in ("mathbbR", "R")):
        return unresolved("it could not be shown to be in the set")
    number = real_value(value, context.work)
    if number is None:
        return different("a value is not real")
    if system not in _LOWEST:
        return _HOLDS
    is_whole, lowest = same_value(value, integer(round(number)), context), _LOWEST[system]
    return _HOLDS if is_whole and (lowest is None or number > lowest - 0.5) else different("a value is not in the set")


def _congruent(left: Node, right: Node, modulus: Node, context: Context) -> Finding:
    if variables(left, right, modulus):
        return unresolved("a congruence still has letters in it")
    gap, size = (exact_value(node, context.work) for node in (Call("mod", (minus(left, right), modulus)), modulus))
    if gap is None or size is None:
        return unresolved("a side of a congruence is not a whole number that can be worked out")
    return different(f"the sides differ by {_short(gap)} modulo {size}") if gap else _HOLDS


def _link(operator: str, left: Node, right: Node, context: Context) -> Finding:
    sides = _as_arrays(left, right)
    if operator not in ("=", "!="):
        return every((_ordered(operator, *pair, context) for pair in sides), "it holds")
    finding = every((_same(*pair, context) for pair in sides), "it holds")
    if operator == "=" or finding.status == "unresolved":
        return finding
    return different("the sides are equal") if finding else _HOLDS


def _as_arrays(left: Node, right: Node) -> list[tuple[Node, Node]]:
    """The pairs of entries. Beside a matrix, I is the identity and 0 is all zeros."""
    matrices = [part for side in (left, right) for part in walk(side) if is_array(part)]
    if not matrices:
        return [(left, right)]
    unit = {"I": identity(max(len(rows_of(matrix)) for matrix in matrices))}
    ours, theirs = (cells(worked_out(substitute(side, unit))) for side in (left, right))
    if len(ours) != len(theirs) and theirs != (integer(0),):
        raise Mismatch
    return list(zip(ours, theirs * (len(ours) // len(theirs)), strict=True))


def _same(left: Node, right: Node, context: Context) -> Finding:
    if variables(left, right):
        finding = same_value(left, right, context)
        _, _, point = finding.why.partition("evaluation at")
        return different(f"the sides differ{' at' * bool(point)}{point}") if finding.status == "different" else finding
    values = [real_value(side, context.work) for side in (left, right)]
    finding = same_value(left, right, context)
    if finding and "i" not in symbols(left, right) and not _stays_real(minus(left, right), context):
        return different("a root or a logarithm is taken of a negative number")
    if finding.status == "different" and values[0] is not None and values[1] is not None:
        ours, theirs = _short(values[0]), _short(values[1])
        gap = f"differ by {_short(values[0] - values[1])}"
        return different(f"the sides {gap}" if ours == theirs else f"the sides are {ours} and {theirs}")
    return different("the sides differ") if finding.status == "different" else finding


def _stays_real(node: Node, context: Context) -> bool:
    logarithms = (part for part in walk(node) if type(part) is Call and part.name in ("ln", "log"))
    return all(real_value(part, context.work) is not None for part in logarithms)


def _ordered(operator: str, left: Node, right: Node, context: Context) -> Finding:
    if variables(left, right):
        return unresolved("an inequality still has letters in it")
    gap = Fraction(0) if same_value(left, right, context) else real_value(minus(left, right), context.work)
    if gap is None:
        return different("a side is not real")
    return _HOLDS if HOLDS[operator]((gap > 0) - (gap < 0), 0) else different("the inequality fails")


def _as_rounded(conditions: tuple[Node, ...], candidate: Candidate, failure: Finding, context: Context) -> Finding:
    """A decimal may stand for a root that has no finite one."""
    decimals = [as_decimal(cell, context) for value in candidate.values() for cell in cells(value)]
    if not any(decimal and _is_long_enough(decimal, context) for decimal in decimals):
        return failure
    (label, *others), (first, *rest) = candidate, conditions
    if others or len(decimals) > 1 or not isinstance(label, Symbol) or variables(first) != {label.name}:
        return unresolved("it has decimals, which may be roundings of a solution")
    match first, decimals[0]:
        case Relation(("=",), (left, right), None), Decimal() as decimal:
            if _rounds_a_root(minus(left, right), label.name, decimal):
                return every((_holds(filled(one, candidate), context) for one in rest), "it is a solution, rounded")
    return failure


def _is_long_enough(decimal: Decimal, context: Context) -> bool:
    places, figures = context.question.places, context.question.figures
    is_as_asked = places is not None and decimal.step <= Fraction(10) ** -places
    return is_as_asked or decimal.digits >= (context.rounding or figures or ANSWER_DIGITS)


def _rounds_a_root(difference: Node, name: str, decimal: Decimal) -> bool:
    f = compile_ball(difference, [name])
    with suppress(Unevaluable), precision(256 + 4 * decimal.digits):
        root = newton(lambda x: f((x,)), to_ball(decimal.value))
        if type(root) is arb:
            steps = (root - to_ball(decimal.value)) / to_ball(decimal.step) * (1 if decimal.value > 0 else -1)
            return bool(-0.5 < steps < 1 and (steps < 0.5 or decimal.digits >= ANSWER_DIGITS))
    return False

"""The value of an expression, given any equations that fix its letters."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice

import mpmath

from mathgate.grading.audit import algebra
from mathgate.grading.audit.answers import Expected
from mathgate.grading.audit.wording import Unchecked
from mathgate.maths.evaluate import evaluate_tree
from mathgate.maths.functions.table import CIRCULAR
from mathgate.maths.syntax.parser import parse
from mathgate.maths.tree import Apply, Call, Node, Relation, Symbol, map_children, substitute, symbols, walk
from mathgate.maths.values.exact import Exact, Inexact, Work, size
from mathgate.maths.values.identity import compare

_DIGITS = 60
_LARGEST = 10**9
_MOST_BITS = 2000
_MOST_NODES = 5000


def constant(node: Node) -> Fraction:
    value: Fraction = Exact({}, Work()).value(node)
    if size(value) > _MOST_BITS:
        raise Unchecked("its numbers are too large")
    return value


def value_of(node: Node, equations: Sequence[Relation] = ()) -> Expected:
    conditions = []
    for equation in equations:
        match equation.operands:
            case (Apply(name, (Symbol(letter),)), body):
                node = _applied(node, name, letter, body)
                # Each level of f(f(x)) multiplies the size of the tree.
                if next(islice(walk(node), _MOST_NODES, None), None):
                    raise Unchecked("its functions are nested too deeply")
            case _:
                conditions.append(equation)
    node = substitute(node, _bindings(conditions))
    if algebra.unknowns(node) or any(isinstance(part, Apply) for part in walk(node)):
        raise Unchecked("it has a letter with no value")
    if any(isinstance(part, Call) and part.name in CIRCULAR and _is_bare_angle(part) for part in walk(node)):
        raise Unchecked("an angle in it could be in degrees or radians")
    try:
        return Expected("the value", [str(constant(node))], is_finished_number=True)
    except Inexact:
        return _by_digits(node)


def _is_bare_angle(call: Call) -> bool:
    return not symbols(call.args[0]) & {"pi", "°"}


def _applied(node: Node, name: str, letter: str, body: Node) -> Node:
    inner = map_children(node, lambda child: _applied(child, name, letter, body))
    if isinstance(inner, Apply) and inner.name == name and len(inner.args) == 1:
        return substitute(body, {letter: inner.args[0]})
    return inner


def _bindings(equations: Sequence[Relation]) -> dict[str, Node]:
    stated = {
        left.name: right
        for left, right, *more in (equation.operands for equation in equations)
        if isinstance(left, Symbol) and not more and not algebra.unknowns(right)
    }
    rest = [
        Relation(equation.operators, tuple(substitute(side, stated) for side in equation.operands))
        for equation in equations
        if len(equation.operands) != 2 or equation.operands not in [(Symbol(n), v) for n, v in stated.items()]
    ]
    solved = algebra.linear_solution(rest) if rest else {}
    return stated | {name: algebra.as_tree(value) for name, value in solved.items()}


def _by_digits(node: Node) -> Expected:
    """An irrational school value is a + b sqrt(n), which is guessed from the digits and then compared."""
    result = evaluate_tree(node, _DIGITS)
    if result.status != "ok" or isinstance(result.value, mpmath.mpc) or (result.value and result.digits < _DIGITS):
        raise Unchecked("its value could not be worked out")
    context = mpmath.MPContext()
    context.dps = _DIGITS
    value = context.convert(result.value)
    if value and not 1 / _LARGEST < abs(value) < _LARGEST:
        raise Unchecked("its value is too large or too small")
    relation = context.findpoly(value, 2, maxcoeff=_LARGEST, tol=1e-50, maxsteps=2000) if value else [1, 0]
    if relation:
        roots = algebra.real_roots(algebra.from_coefficients(relation[::-1]))
        root = min(roots, key=lambda root: abs(root.size - value))
        if compare(node, parse(root.text), Work()).result == "same":
            return Expected("the value", [root.text], is_finished_number=root.exact is not None, is_value=True)
    raise Unchecked("its value is not of the form a + b√n")

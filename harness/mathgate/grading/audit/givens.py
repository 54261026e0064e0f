"""Questions that name or give an equation's roots, and ask for something else."""

from collections.abc import Sequence
from fractions import Fraction

from mathgate.grading.audit import algebra
from mathgate.grading.audit.algebra import as_tree, is_equation, is_pair
from mathgate.grading.audit.answers import Expected
from mathgate.grading.audit.values import constant, value_of
from mathgate.grading.audit.wording import Question, Unchecked
from mathgate.maths.syntax.parser import parse
from mathgate.maths.tree import Bracketed, Node, Relation, Symbol, substitute


def fixes_letter(equation: Relation) -> bool:
    return isinstance(equation.operands[0], Symbol) and not algebra.unknowns(*equation.operands[1:])


def with_double_root(equations: Sequence[Relation], others: Sequence[Node]) -> tuple[str, list[algebra.Root]]:
    """A letter, and its values at which a quadratic in x has a double root."""
    letters = sorted(set(algebra.unknowns(*equations)) - {"x"})
    doubt = Unchecked("it is not a quadratic in x with one letter among its lower coefficients")
    if len(equations) != 1 or len(letters) != 1 or list(others) != [Symbol(letters[0])]:
        raise doubt
    names = ["x", *letters]
    left_side = algebra.polynomial(algebra.differences(equations[0])[0], names)
    if [powers[:2] for powers, _ in left_side.terms() if powers[0] > 1] != [(2, 0)]:
        raise doubt
    discriminant = parse(algebra.written(left_side.discriminant(0), names))
    roots = algebra.real_roots(algebra.coefficients(discriminant, letters[0]))
    return letters[0], roots


def of_named_roots(equation: Relation, name: str, others: Sequence[Node], order: Sequence[Relation]) -> Expected | None:
    """As in "the roots are a and b; find a^2 + b^2", when `order` says which is which or it does not matter."""
    roots = algebra.real_roots(algebra.left_side(equation, name))
    labels = [node.name for node in others[:-1] if isinstance(node, Symbol)]
    if not len(roots) == len(labels) == len(others) - 1 == 2:
        return None
    values = [parse(root.text) for root in roots]
    if order:
        if len(order) > 1 or order[0].operators not in (("<",), (">",)) or set(order[0].operands) != set(others[:2]):
            return None
        labels = [labels[others.index(node)] for node in order[0].operands]
        values = values if order[0].operators == ("<",) else values[::-1]
        return value_of(substitute(others[-1], dict(zip(labels, values, strict=True))))
    one, other = (value_of(substitute(others[-1], dict(zip(labels, v, strict=True)))) for v in (values, values[::-1]))
    return one if one.spellings == other.spellings else None


def with_given_root(question: Question) -> Expected | None:
    """As in "2x + a = 11 has the solution 4; find a"."""
    given = question.beside("given_root", 1)
    if isinstance(given, Relation) and not fixes_letter(given) and question.formulas[0] is given:
        given = next(iter(question.formulas[1:]), None)  # "one root of (the equation) is 3"
    rest = [node for node in question.formulas if node is not given]
    root = _value_of_x(given) if rest and is_equation(rest[0]) else None
    if root is None or not isinstance(rest[0], Relation):
        return None
    return _from_root(rest[0], root, rest[1:], question.cues - {"given_root"})


def _value_of_x(given: str | Node | None) -> Fraction | None:
    if isinstance(given, Relation):
        return constant(given.operands[-1]) if given.operands[0] == Symbol("x") and is_equation(given) else None
    return constant(given) if isinstance(given, Node) else None


def _from_root(equation: Relation, root: Fraction, asked: list[Node], cues: set[str]) -> Expected | None:
    known = substitute(equation, {"x": as_tree(root)})
    assert isinstance(known, Relation)
    if "x" not in algebra.unknowns(equation) or len(algebra.unknowns(known)) != 1:
        return None
    ((letter, value),) = algebra.linear_solution([known]).items()
    if not cues and asked == [Symbol(letter)]:
        return Expected(f"the value of {letter}", [str(value), f"{letter} = {value}"])
    if cues != {"other"} or asked:
        return None
    filled = substitute(algebra.differences(equation)[0], {letter: as_tree(value)})
    remaining = [one.text for one in algebra.real_roots(algebra.coefficients(filled, "x")) if one.exact != root]
    return Expected("the other root", remaining) if len(remaining) == 1 else None


def with_given_pair(question: Question) -> Expected | None:
    """As in "the system has the solution x = a, y = b; find ab", where the solution may be a pair or numbers."""
    *facts, asked = question.formulas
    equations: list[Relation] = []
    for fact in facts:
        if is_pair(fact):
            equations += [Relation(("=",), pair) for pair in zip(map(Symbol, "xy"), fact.items, strict=True)]
        elif is_equation(fact):
            equations.append(fact)
        else:
            return None
    if question.cues - {"simplify", "given_root", "named", "roots"} or isinstance(asked, Relation | Bracketed):
        return None
    return value_of(asked, equations)

"""Works a statement out: puts its definitions in, does what it asks from the inside out, and solves the rest."""

from collections.abc import Callable
from fractions import Fraction

from mathgate.grading.formalization.arithmetic import Arithmetic, whole
from mathgate.grading.formalization.conditions import WHOLE, conjuncts, membership
from mathgate.grading.formalization.limits import limit
from mathgate.grading.formalization.solving import Values, free_names, is_approximate, solve
from mathgate.grading.formalization.statement import Statement, refers_to_itself
from mathgate.grading.steps.values import size, value_of
from mathgate.maths.tree import (
    Add,
    Apply,
    Bracketed,
    Call,
    Derivative,
    Mul,
    Node,
    Number,
    Pow,
    Relation,
    Series,
    SetBuilder,
    Symbol,
    integer,
    map_children,
    substitute,
    symbols,
    walk,
)
from mathgate.maths.values import arrays
from mathgate.maths.values.derivatives import differentiated
from mathgate.maths.values.exact import Inexact, Undecidable, Work
from mathgate.maths.values.polynomials import as_polynomials

_CONSTANTS: dict[str, Node] = {"e": Symbol("const e"), "i": Symbol("const i")}


def worked_out(statement: Statement, work: Work) -> Values:
    """Each row is one value of what is wanted. It has unknowns only if nothing in the statement bears on them."""
    worker = _Worker(statement, work)
    conditions, wanted = worker.with_definitions(statement.conditions, statement.wanted)
    terms = wanted.items if isinstance(wanted, Bracketed) and wanted.brackets == "()" else (wanted,)
    terms, conditions = tuple(map(worker.reduced, terms)), list(map(worker.reduced, conditions))
    if not all(worker.is_true(one) for one in conditions if not free_names(one)):
        return Values([])
    return worker.solved(list(filter(free_names, conditions)), terms, statement.goal)


class _Worker:
    def __init__(self, statement: Statement, work: Work) -> None:
        self.work = work
        self.formulas = {_call(rule).name: rule for rule in statement.rules if _is_formula(rule)}
        self.recurrences = [rule for rule in statement.rules if not _is_formula(rule)]
        self.arithmetic = Arithmetic(self.recurrences, work)

    def with_definitions(self, conditions: list[Node], wanted: Node) -> tuple[list[Node], Node]:
        """A derivative is taken after the formulas are in, and before its variable gets a value."""
        trees = list(map(self.inlined, [*conditions, wanted]))
        variables = {node.variable for tree in trees for node in walk(tree) if isinstance(node, Derivative)}
        trees = self.eliminated(trees, lambda name: name not in variables)
        trees = self.eliminated(list(map(_differentiated, trees)), lambda name: True)
        *conditions, wanted = (substitute(_with_members(tree), _CONSTANTS) for tree in trees)
        return [part for condition in conditions for part in conjuncts(condition)], wanted

    def eliminated(self, trees: list[Node], may_go: Callable[[str], bool]) -> list[Node]:
        while found := next((pair for tree in trees[:-1] if (pair := _definition(tree)) and may_go(pair[0])), None):
            name, value, definition = found
            self.work.spend(5 * sum(map(size, trees)) * size(value))
            trees = [substitute(tree, {name: value}) for tree in trees if tree is not definition]
            rules = [substitute(rule, {name: value}) for rule in self.arithmetic.rules]
            self.arithmetic.rules = [rule for rule in rules if isinstance(rule, Relation)]
        return trees

    def inlined(self, node: Node) -> Node:
        node = map_children(node, self.inlined)
        if not isinstance(node, Apply) or not (rule := self.formulas.get(node.name.rstrip("'"))):
            return node
        parameters, body = [min(symbols(arg)) for arg in _call(rule).args], rule.operands[1]
        if len(parameters) != len(node.args):
            raise Undecidable(f"{node.name} is given the wrong number of arguments")
        self.work.spend(20 * size(body) * size(node))
        body = self.inlined(body)
        if order := node.name.count("'"):
            body = differentiated(Derivative(body, parameters[0], order))
        return substitute(body, dict(zip(parameters, node.args, strict=True)))

    def reduced(self, node: Node) -> Node:
        """The tree with all that the evaluators below do not know worked out."""
        if isinstance(node, SetBuilder):
            return node
        node = map_children(node, self.reduced)
        if isinstance(node, Call) and node.name == "abs" and isinstance(node.args[0], SetBuilder):
            node = Apply("@#", node.args)
        if isinstance(node, Apply) and node.name in _OPERATIONS:
            return _OPERATIONS[node.name](self, *node.args)
        if isinstance(node, Apply | Series | Call) and not symbols(node):
            return self.exactly(node)
        return arrays.worked_out(node) if arrays.holds_array(node) else node

    def exactly(self, node: Node) -> Node:
        """A closed tree as its number, if arithmetic gives that."""
        is_endless = isinstance(node, Series) and "infty" in symbols(node.upper)
        try:
            return node if is_endless or is_approximate(node) else Number(Fraction(self.arithmetic.value(node)))
        except Inexact:
            return node

    def is_true(self, condition: Node) -> bool:
        try:
            return self.arithmetic.holds(condition)
        except Inexact:
            raise Undecidable("a condition with no unknown has an irrational value") from None

    def solved(self, conditions: list[Node], terms: tuple[Node, ...], goal: str) -> Values:
        if not conditions and goal == "all":
            return Values([terms])
        found = solve(conditions, terms, goal, self.arithmetic)
        return found._replace(rows=self.distinct(found)) if goal == "all" else Values([(self.summed_up(goal, found),)])

    def distinct(self, found: Values) -> list[tuple[Node, ...]]:
        return list(dict.fromkeys(tuple(self.exactly(self.reduced(term)) for term in row) for row in found.rows))

    def summed_up(self, goal: str, found: Values) -> Node:
        if not found.is_complete or (goal in ("min", "max") and not found.rows):
            raise Undecidable("its solutions could not all be found" if goal == "count" else "no extreme was found")
        if goal == "count":
            return integer(len(self.distinct(found)))
        values = [self.exactly(self.reduced(row[0])) for row in found.rows]
        if goal in ("sum", "prod"):
            return Add((integer(0), *values)) if goal == "sum" else Mul((integer(1), *values))
        return (min if goal == "min" else max)(values, key=lambda value: value_of(value, self.work).real)

    def over(self, goal: str, collection: Node) -> Node:
        if not isinstance(collection, SetBuilder):
            raise Undecidable("it measures something that is not a set")
        conditions = [self.reduced(one) for one in conjuncts(collection.condition)]
        if any("#" not in name for name in free_names(*conditions)):
            raise Undecidable("a set in it depends on an unknown")
        element = collection.element
        terms = element.items if isinstance(element, Bracketed) else (element,)
        kind = goal if goal in ("min", "max") else "count"
        bound = tuple(map(Symbol, sorted(free_names(*conditions)))) if goal in ("sum", "prod") else ()
        return self.summed_up(goal, solve(conditions, (*terms, *bound), kind, self.arithmetic))


def _call(rule: Relation) -> Apply:
    assert isinstance(rule.operands[0], Apply)
    return rule.operands[0]


def _is_formula(rule: Relation) -> bool:
    return all(isinstance(arg, Symbol) for arg in _call(rule).args) and not refers_to_itself(rule)


def _definition(condition: Node) -> tuple[str, Node, Node] | None:
    if not isinstance(condition, Relation) or condition.operators != ("=",) or condition.modulus:
        return None
    name, value = condition.operands
    is_definition = isinstance(name, Symbol) and name.name not in symbols(value) and name.name != "pi"
    return (name.name, value, condition) if is_definition and isinstance(name, Symbol) else None


def _differentiated(tree: Node) -> Node:
    for node in walk(tree):
        if isinstance(node, Derivative) and node.variable not in symbols(node.body):
            raise Undecidable("it takes the derivative of something that it does not define")
    return _at_points(differentiated(tree))


def _at_points(node: Node) -> Node:
    node = map_children(node, _at_points)
    if isinstance(node, Apply) and node.name == "@at" and isinstance(node.args[1], Symbol):
        return substitute(node.args[0], {node.args[1].name: node.args[2]})
    return node


def _with_members(node: Node) -> Node:
    """Membership of a set that had only a name when it was read."""
    node = map_children(node, _with_members)
    if isinstance(node, Relation) and node.operators == ("in",) and node.operands[1] != WHOLE:
        if isinstance(node.operands[1], Symbol):
            raise Undecidable(f"the set {node.operands[1].name} is not defined")
        return membership(*node.operands)
    return node


def _rows(node: Node) -> arrays.Rows:
    if not arrays.is_array(node):
        raise Undecidable("it takes a part of something that is not a matrix")
    return arrays.rows_of(node)


def _entry(worker: _Worker, matrix: Node, *place: Node) -> Node:
    rows, (row, column) = _rows(matrix), (whole(worker.arithmetic.value(index)) for index in place)
    if not (0 < row <= len(rows) and 0 < column <= len(rows[0])):
        raise Undecidable("the matrix has no such entry")
    return rows[row - 1][column - 1]


def _norm(worker: _Worker, array: Node) -> Node:
    return Call("sqrt", (Add(tuple(Pow(Call("abs", (cell,)), integer(2)) for row in _rows(array) for cell in row)),))


def _trace(worker: _Worker, matrix: Node) -> Node:
    return Add(tuple(cell for place, row in enumerate(_rows(matrix)) for cell in row[place : place + 1]))


def _determinant(worker: _Worker, *args: Node) -> Node:
    _rows(args[0])
    return arrays.worked_out(Apply("det", args))


def _coefficient(worker: _Worker, body: Node, variable: Node, power: Node) -> Node:
    polynomial, wanted = as_polynomials([variable, body])[-1], whole(worker.arithmetic.value(power))
    if any(degree > 0 for degree in polynomial.degrees()[1:]):
        raise Undecidable("it takes a coefficient of something that is not a polynomial in one variable")
    found = (Fraction(int(number.p), int(number.q)) for powers, number in polynomial.terms() if powers[0] == wanted)
    return Number(next(found, Fraction(0)))


def _over(goal: str) -> Callable[[_Worker, Node], Node]:
    return lambda worker, collection: worker.over(goal, collection)


_OPERATIONS: dict[str, Callable[..., Node]] = {
    "@limit": lambda worker, *args: limit(args, worker.work),
    "@#": _over("count"),
    **{f"@{goal}": _over(goal) for goal in ("min", "max", "sum", "prod")},
    "@entry": _entry,
    "@norm": _norm,
    "@coefficient": _coefficient,
    "det": _determinant,
    "@trace": _trace,
}

"""Sets of real numbers, however they are written: intervals, inequalities, unions and set-builder notation.

Two such sets can differ only at an endpoint or on the stretch between two, so testing those is a proof.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from mathgate.grading.compare.expressions import compare_expressions
from mathgate.grading.compare.quantities import compare_quantities
from mathgate.grading.compare.shapes import without_unit
from mathgate.grading.verdict import Context, Finding, different, equal, unresolved
from mathgate.maths.tree import (
    INFINITY,
    Add,
    Bracketed,
    Call,
    Div,
    Listing,
    Mul,
    Neg,
    Node,
    Number,
    PlusMinus,
    Relation,
    SetBuilder,
    SetOperation,
    Symbol,
    integer,
    minus,
    substitute,
    unsigned,
)
from mathgate.maths.values.identity import exact_value, generic_point, real_value, variables

FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
_TESTS: dict[str, Callable[[int, int], bool]] = {
    "<": int.__lt__,
    "<=": int.__le__,
    ">": int.__gt__,
    ">=": int.__ge__,
    "=": int.__eq__,
    "!=": int.__ne__,
}
_REALS = (Symbol("mathbbR"), Symbol("R"), Symbol("Reals"))
_MAX_ENDPOINTS = 60


class NotASet(Exception):
    """The node is not a set of reals that this module can describe."""


@dataclass(frozen=True, slots=True)
class _Bound:
    """The numbers x for which `x operator endpoint` holds."""

    operator: str
    endpoint: Node


@dataclass(frozen=True, slots=True)
class _Combined:
    how: str
    """all, any, not, or either: the intersection if that is not empty, else the union, as a comma may mean both."""
    parts: tuple["_Region", ...]


_Region = _Bound | _Combined
_EVERYTHING = _Combined("all", ())


def is_set_like(node: Node) -> bool:
    """Whether the node can only be a set or a condition, unlike (1, 2), which may be a point."""
    match node:
        case Relation(operators):
            return not {"=", "approx", "equiv"}.issuperset(operators)
        case Listing(_, items):
            return any(map(is_set_like, items))
        case Bracketed(brackets, (low, high)) if brackets not in ("{}", "<>"):
            return brackets in ("(]", "[)") or low == Neg(INFINITY) or high == INFINITY
        case Add((first, Neg(Bracketed() as second))):
            return _is_set_difference(first, second)
        case Symbol(name):
            return name.startswith("mathbbR")
    return isinstance(node, SetOperation | SetBuilder)


def _is_set_difference(first: Node, second: Bracketed) -> bool:
    return is_set_like(first) or isinstance(first, Bracketed) or (first in _REALS and second.brackets == "{}")


class _Reader:
    def __init__(self, context: Context, prefer: set[str]) -> None:
        self.context, self.prefer = context, prefer
        self.variable: str | None = None

    def region(self, node: Node) -> _Region:
        match node:
            case Symbol() if node in _REALS:
                return _EVERYTHING
            case Symbol("mathbbR_+"):
                return _Bound(">", integer(0))
            case Bracketed():
                return self.bracketed(node)
            case SetOperation() | SetBuilder() | Add((_, Neg(Bracketed()))):
                return self.constructed(node)
            case Listing(joiner, items):
                return self.listing(joiner, items)
            case Relation():
                return self.condition(node)
            case Number() | Neg() | Div() | Call() | Mul() | Add() if not variables(node):
                return self.solved("=", node)
        raise NotASet

    def bracketed(self, node: Bracketed) -> _Region:
        match node:
            case Bracketed("{}", (Relation() as only,)):
                return self.region(only)
            case Bracketed("{}", items):
                return _Combined("any", tuple(self.solved("=", item) for item in items))
            case Bracketed(brackets, (low, high)) if brackets != "<>":
                above = self.solved(">=" if brackets[0] == "[" else ">", low)
                below = self.solved("<=" if brackets[1] == "]" else "<", high)
                return _Combined("all", (above, below))
        raise NotASet

    def constructed(self, node: Node) -> _Region:
        match node:
            case SetOperation("without", left, right) | Add((left, Neg(right))):
                return _Combined("all", (self.region(left), _Combined("not", (self.region(right),))))
            case SetOperation(operator, left, right):
                return _Combined("any" if operator == "union" else "all", (self.region(left), self.region(right)))
            case SetBuilder(Symbol(name) | Relation(("in",), (Symbol(name), Symbol("mathbbR" | "R"))), condition):
                inner = _Reader(self.context, {name})
                inner.variable = name
                return inner.region(condition)
        raise NotASet

    def condition(self, node: Relation) -> _Region:
        match node:
            case Relation(("in" | "notin" as operator,), (Symbol(name), members)):
                self.use(name)
                return self.region(members) if operator == "in" else _Combined("not", (self.region(members),))
            case Relation(("=",), (Symbol(), members)) if is_set_like(members):
                return self.region(members)
            case Relation(operators, operands, None) if set(operators) <= set(FLIPPED):
                self.choose_variable(operands)
                links = zip(operators, operands, operands[1:], strict=False)
                return _Combined("all", tuple(self.link(*link) for link in links))
        raise NotASet

    def listing(self, joiner: str, items: tuple[Node, ...]) -> _Region:
        first = items[0]
        if isinstance(first, Relation) and first.operators == ("!=",):  # x != 1, 2 excludes both
            subject = first.operands[0]
            items = tuple(
                item if isinstance(item, Relation | Listing) else Relation(("!=",), (subject, item)) for item in items
            )
        conditions = all(isinstance(item, Relation | Listing) for item in items)
        how = "any" if joiner == "or" or not conditions else "all" if joiner == "and" else "either"
        return _Combined(how, tuple(map(self.region, items)))

    def use(self, name: str) -> None:
        if self.variable not in (None, name):
            raise NotASet
        self.variable = name

    def choose_variable(self, operands: tuple[Node, ...]) -> None:
        """The only letter, or else one that stands alone, in the middle of a chain if there is one."""
        names = variables(*operands)
        if self.variable in names:
            return
        alone = [one.name for one in operands[1:-1] or operands if isinstance(one, Symbol) and one.name in names]
        if not alone and len(names) != 1:
            raise NotASet
        self.use(min(alone or names, key=lambda name: name not in self.prefer))

    def solved(self, operator: str, endpoint: Node) -> _Region:
        match endpoint:
            case PlusMinus(value) if operator in ("=", "!="):
                return _Combined(
                    "any" if operator == "=" else "all", (_Bound(operator, value), _Bound(operator, Neg(value)))
                )
            case Bracketed() | Relation() | Listing():
                raise NotASet
        return _Bound(operator, endpoint)

    def link(self, operator: str, left: Node, right: Node) -> _Region:
        name = self.variable
        assert name is not None
        if name not in variables(left):
            operator, left, right = FLIPPED[operator], right, left
        if name not in variables(right):
            if left == Symbol(name):
                return self.solved(operator, right)
            if isinstance(left, Call) and left.name == "abs" and operator not in ("=", "!="):
                sides = self.link(operator, left.args[0], right), self.link(FLIPPED[operator], left.args[0], Neg(right))
                return _Combined("all" if operator[0] == "<" else "any", sides)
        return self.linear(operator, minus(left, right), name)

    def linear(self, operator: str, difference: Node, name: str) -> _Region:
        at_zero, at_one = (substitute(difference, {name: integer(value)}) for value in (0, 1))
        slope = minus(at_one, at_zero)
        if variables(slope) or not compare_expressions(
            difference, Add((Mul((slope, Symbol(name))), at_zero)), self.context
        ):
            raise NotASet
        steepness = real_value(slope, self.context.work)
        if not steepness:
            raise NotASet
        return _Bound(operator if steepness > 0 else FLIPPED[operator], Neg(Div(at_zero, slope)))


def _endpoints(region: _Region) -> list[Node]:
    return (
        [region.endpoint] if isinstance(region, _Bound) else [end for part in region.parts for end in _endpoints(part)]
    )


def _members(region: _Region, ranks: dict[Node, int], places: range) -> set[int]:
    """Endpoints have odd ranks, and the even numbers stand for the stretches between them."""
    if isinstance(region, _Bound):
        return {place for place in places if _TESTS[region.operator](place, ranks[region.endpoint])}
    parts = [_members(part, ranks, places) for part in region.parts]
    common, joined = set(places).intersection(*parts), set[int]().union(*parts)
    return {"all": common, "any": joined, "not": set(places) - joined, "either": common or joined}[region.how]


def _ranks(ours: list[Node], theirs: list[Node], index: int, context: Context) -> tuple[dict[Node, int], range]:
    finite = [end for end in dict.fromkeys(ours + theirs) if end not in (INFINITY, Neg(INFINITY))]
    point = generic_point(variables(*finite), index)
    values: dict[Node, Fraction] = {}
    for end in finite:
        value = real_value(without_unit(end), context.work, point)
        if value is None:
            raise NotASet
        values[end] = value
    ranks: dict[Node, int] = {Neg(INFINITY): -1}
    rank, previous = -1, None
    for end in sorted(finite, key=values.__getitem__):
        if previous is None or not _coincide(previous, end, ours, theirs, context):
            rank += 2
        ranks[end], previous = rank, end
    ranks[INFINITY] = rank + 2
    return ranks, range(rank + 2)


def _coincide(first: Node, second: Node, ours: list[Node], theirs: list[Node], context: Context) -> bool:
    if (first in ours and second in ours) or (first in theirs and second in theirs):
        # Within one set, rounding must not merge two endpoints.
        values = [None if variables(end) else exact_value(without_unit(end), context.work) for end in (first, second)]
        if None not in values:
            return values[0] == values[1]
    finding = compare_quantities(*((first, second) if first in ours else (second, first)), context)
    if finding.status == "unresolved":
        raise NotASet
    return bool(finding)


def as_condition(node: Node, name: str, context: Context) -> Node:
    """The set as relations on the named variable, joined by "and" and "or". Raises NotASet."""
    reader = _Reader(context, {name})
    reader.variable = name
    return _condition(reader.region(node), Symbol(name), False, context)


def _condition(region: _Region, variable: Symbol, negated: bool, context: Context) -> Node:
    if isinstance(region, _Bound):
        operator = _NEGATED[region.operator] if negated else region.operator
        if unsigned(region.endpoint) == INFINITY:
            is_true = _TESTS[operator](0, 1 if region.endpoint == INFINITY else -1)
            return Listing("and" if is_true else "or", ())
        return Relation((operator,), (variable, region.endpoint))
    how = region.how
    if how == "either":
        ranks, places = _ranks(_endpoints(region), [], 0, context)
        how = "all" if _members(_Combined("all", region.parts), ranks, places) else "any"
    negated ^= how == "not"
    parts = tuple(_condition(part, variable, negated, context) for part in region.parts)
    return Listing("and" if (how == "all") != negated else "or", parts)


def compare_real_sets(gold: Node, answer: Node, context: Context) -> Finding:
    """Raises NotASet when either is beyond this module."""
    first = _Reader(context, set())
    ours = first.region(gold)
    second = _Reader(context, {first.variable or ""})
    theirs = second.region(answer)
    our_ends, their_ends = _endpoints(ours), _endpoints(theirs)
    if len(our_ends) + len(their_ends) > _MAX_ENDPOINTS:
        return unresolved(f"the sets have more than the limit of {_MAX_ENDPOINTS} endpoints")
    parameters = variables(*our_ends, *their_ends)
    if first.variable and second.variable and first.variable != second.variable:
        if parameters:
            raise NotASet
        return different(f"one is a condition on {first.variable} and the other on {second.variable}")
    return _at_every_place(ours, theirs, 6 if parameters else 1, context)


def _at_every_place(ours: _Region, theirs: _Region, trials: int, context: Context) -> Finding:
    """Each trial gives other values to the parameters, which may change the order of the endpoints."""
    our_ends, their_ends = _endpoints(ours), _endpoints(theirs)
    inhabited = False
    for index in range(trials):
        ranks, places = _ranks(our_ends, their_ends, index, context)
        members = _members(ours, ranks, places)
        if members != _members(theirs, ranks, places):
            return different("they are different sets of real numbers")
        inhabited |= bool(members)
    if not inhabited and our_ends and their_ends:  # (3, 1) and (5, 2) are not two spellings of the empty set
        raise NotASet
    return equal("they are the same set of real numbers")

"""Whether two trees are the same answer. This module takes structures apart; others compare the pieces."""

from collections.abc import Sequence
from dataclasses import replace

from mathgate.grading.compare.congruences import compare_congruences, same_progression
from mathgate.grading.compare.labels import (
    assignments,
    formulas_asked,
    in_tuple_order,
    renamings,
    under_one_label,
    without_root_numbers,
)
from mathgate.grading.compare.quantities import compare_quantities
from mathgate.grading.compare.realsets import NotASet, compare_real_sets, is_set_like
from mathgate.grading.compare.relations import as_assignment, compare_relations, solved_for_y
from mathgate.grading.compare.rounding import as_decimal
from mathgate.grading.compare.shapes import components, entries, grid, is_system, members, tidy
from mathgate.grading.verdict import Context, Finding, best, different, equal, every, unresolved
from mathgate.maths.functions.table import CIRCULAR
from mathgate.maths.tree import (
    Add,
    Apply,
    Bracketed,
    Call,
    Div,
    Integral,
    Listing,
    Matrix,
    Mul,
    Neg,
    Node,
    Number,
    Quantity,
    Relation,
    SetBuilder,
    SetOperation,
    Symbol,
    integer,
    is_set,
    substitute,
    walk,
)
from mathgate.maths.values.exact import Undecidable, Undefined
from mathgate.maths.values.identity import real_value, variables

_ABOUT_INTERVALS = r"interval|range|domain|inequalit|范围|区间"
_ABOUT_VECTORS = r"vector|point|coordinate|pair|solution to the (?:linear )?system"


def equivalent(gold: Node, answer: Node, context: Context) -> Finding:
    try:
        gold, answer = tidy(gold), tidy(answer)
        finding = _compare(gold, answer, context)
        for pair in () if finding else renamings(gold, answer, context):
            other = _compare(*pair, context)
            finding = other if other or finding.status == "unresolved" else finding
            if finding:
                break
        return finding
    except Undecidable as limit:
        return unresolved(str(limit))
    except Undefined:
        return unresolved("a value is undefined")
    except RecursionError:
        return unresolved("it is nested too deeply")


def _compare(gold: Node, answer: Node, context: Context) -> Finding:
    context.work.spend(5)
    if gold == answer:
        return equal("they are written alike")
    if _is_plain(gold) and _is_plain(answer):
        return compare_quantities(gold, answer, context)
    if _quantifier(gold) or _quantifier(answer):
        if not (isinstance(gold, Listing) and isinstance(answer, Listing) and gold.joiner == answer.joiner):
            both = _quantifier(gold) and _quantifier(answer)
            return different("their quantifiers differ") if both else unresolved("only one of them has a quantifier")
        return _in_order(gold.items, answer.items, context)
    if _is_approximation(gold) or _is_approximation(answer):
        return _approximations(gold, answer, context)
    if _is_ranking(gold) and isinstance(gold, Relation) and isinstance(answer, Listing):
        return _in_order(gold.operands, answer.items, context)
    if is_set_like(gold) or is_set_like(answer):
        try:
            return compare_real_sets(gold, answer, context)
        except (NotASet, Undefined):
            if (finding := _other_sets(gold, answer, context)) is not None:
                return finding
    if is_system(gold) or is_system(answer):
        return _systems(gold, answer, context)
    ours, theirs = members(gold), members(answer)
    if ours != [gold] or theirs != [answer]:
        return _collections(gold, answer, ours, theirs, context)
    if same_progression(gold, answer, context):
        return equal("they run through the same values")
    if isinstance(gold, Relation) or isinstance(answer, Relation):
        return _statements(gold, answer, context)
    if isinstance(gold, Bracketed | Matrix) or isinstance(answer, Bracketed | Matrix):
        return _arrays(gold, answer, context)
    return compare_quantities(gold, answer, context)


def _is_plain(node: Node) -> bool:
    """Whether it is a number or a fraction of two, with no structure to take apart."""
    node = node.operand if type(node) is Neg else node
    return type(node) is Number or (type(node) is Div and type(node.numerator) is type(node.denominator) is Number)


def _is_ranking(node: Node) -> bool:
    """Such as b < a < c."""
    chain = isinstance(node, Relation) and len(node.operators) > 1 and set(node.operators) in ({"<"}, {">"})
    return chain and all(isinstance(part, Relation | Symbol) for part in walk(node))


def _quantifier(node: Node) -> bool:
    return isinstance(node, Listing) and node.joiner in ("forall", "exists")


def _is_approximation(node: Node) -> bool:
    return isinstance(node, Relation) and node.operators == ("approx",)


def _approximations(gold: Node, answer: Node, context: Context) -> Finding:
    """A gold such as 5√3 ≈ 8.66 accepts either side or a closer decimal. An answer's decimal must round truly."""
    if isinstance(gold, Relation) and _is_approximation(gold):
        exact, rounded = gold.operands
        decimal = as_decimal(rounded, context)
        as_rough = replace(context, rounding=context.rounding or max(decimal.digits, 2)) if decimal else context
        return best(_compare(side, answer, rules) for side, rules in ((exact, as_rough), (rounded, context)))
    assert isinstance(answer, Relation)
    exact, rounded = answer.operands
    finding = _compare(gold, exact, context)
    if finding or not _compare(gold, rounded, context):
        return finding
    honest = variables(exact) or _is_rounding(exact, rounded, context) or _is_rounded_up(exact, rounded, context)
    return equal("the approximation that it gives is the gold") if honest else finding


def _is_rounding(exact: Node, rounded: Node, context: Context) -> bool:
    bare = rounded.value if isinstance(rounded, Quantity) else rounded
    if isinstance(bare, Number) and bare.places is None:
        bare = Number(bare.value, 0)
    return bool(_compare(exact, bare, replace(context, rounding=1)))


def _is_rounded_up(exact: Node, rounded: Node, context: Context) -> bool:
    """69.2 boxes are 70, where only whole ones can be had."""
    bare = rounded.value if isinstance(rounded, Quantity) else rounded
    return isinstance(bare, Number) and bool(_compare(Call("ceil", (exact,)), bare, context))


def _other_sets(gold: Node, answer: Node, context: Context) -> Finding | None:
    """Sets that are not plain sets of reals."""
    for side, other in ((gold, answer), (answer, gold)):
        unsolved = isinstance(side, Relation) and is_set_like(side) and len(variables(side)) == 1
        if unsolved and not isinstance(other, Relation) and (is_set_like(other) or len(entries(other) or ()) == 2):
            return unresolved("an inequality is not solved for its variable")
    if isinstance(gold, SetBuilder) and isinstance(answer, SetBuilder):
        if isinstance(gold.element, Symbol) and isinstance(answer.element, Symbol):
            answer = SetBuilder(gold.element, substitute(answer.condition, {answer.element.name: gold.element}))
        parts = ((gold.element, answer.element), (gold.condition, answer.condition))
        finding = every((_compare(a, b, context) for a, b in parts), "their elements and conditions match")
        return finding or unresolved("the sets are described differently")
    for side, other in ((gold, answer), (answer, gold)):
        if isinstance(side, SetBuilder | SetOperation):
            if isinstance(other, Number):
                return different("it is a different set")
            return unresolved("a set is not one of intervals and points")
    return None


def _in_order(ours: Sequence[Node], theirs: Sequence[Node], context: Context) -> Finding:
    if len(ours) != len(theirs):
        return different(f"it has {len(theirs)} entries and the gold has {len(ours)}")
    findings = (_compare(tidy(a), tidy(b), context) for a, b in zip(ours, theirs, strict=True))
    finding = every(findings, "their entries match in order")
    return different(f"an entry does not match ({finding.why})") if finding.status == "different" else finding


def _any_order(ours: Sequence[Node], theirs: Sequence[Node], context: Context, repeats_count: bool) -> Finding:
    if repeats_count and len(ours) != len(theirs):
        return different(f"it has {len(theirs)} item(s) and the gold has {len(ours)}")
    if context.tolerance and len(ours) == len(theirs) and (finding := _by_size(ours, theirs, context)):
        return finding
    left, doubt = list(theirs), None
    matched: list[Node] = []
    for item in ours:
        if item in left:
            left.remove(item)
            matched.append(item)
            continue
        unsure = None
        for candidate in left + ([] if repeats_count else matched):
            finding = _compare(item, candidate, context)
            if finding:
                if candidate in left:
                    left.remove(candidate)
                    matched.append(candidate)
                break
            unsure = finding if finding.status == "unresolved" else unsure
        else:
            if unsure is None:
                return different("an item of the gold is missing from it")
            doubt = unsure
    if doubt is not None:
        return doubt
    extras = (best(_compare(item, extra, context) for item in ours) for extra in left)
    finding = every(extras, "they have the same items") if ours or not left else different("")
    return different("it has an item that the gold lacks") if finding.status == "different" else finding


def _by_size(ours: Sequence[Node], theirs: Sequence[Node], context: Context) -> Finding | None:
    """Within a tolerance a number can match several, and taking the first might leave another with none."""
    if not all(map(_is_plain, (*ours, *theirs))):
        return None
    first, second = (sorted(side, key=lambda one: real_value(one, context.work) or 0) for side in (ours, theirs))
    return _in_order(first, second, context)


def _collections(gold: Node, answer: Node, ours: list[Node], theirs: list[Node], context: Context) -> Finding:
    for side, other, swapped in ((gold, answer, False), (answer, gold, True)):
        named = as_assignment(side)
        if named and (is_set(named.value) or len(entries(named.value) or ()) > 2) and not as_assignment(other):
            return _compare(other, named.value, context) if swapped else _compare(named.value, other, context)
    repeated = isinstance(gold, Listing) and gold.joiner == "or" and len(theirs) == 1
    if repeated and all(_compare(ours[0], other, context) for other in ours[1:]):
        return _compare(ours[0], theirs[0], context)
    if len(ours) == 1 and isinstance(answer, Listing) and answer.joiner == "or" and len(theirs) > 1:
        # "1/3 or 0.33" is one answer twice; anything else is a hedge.
        first = _compare(ours[0], theirs[0], context)
        if first and all(
            _compare(ours[0], other, context) or _is_rounding(ours[0], other, context) for other in theirs[1:]
        ):
            return first
        return different("it hedges between candidates")
    if (finding := _list_against_tuple(gold, answer, ours, theirs, context)) is not None:
        return finding
    if len(ours) == len(theirs) > 1 and isinstance(gold, Listing) and context.question.wants_order:
        return _in_order(ours, theirs, context)
    ours, theirs = without_root_numbers(ours, theirs, context.question)
    return _any_order(ours, theirs, context, repeats_count=not (is_set(gold) and is_set(answer)))


def _list_against_tuple(
    gold: Node, answer: Node, ours: list[Node], theirs: list[Node], context: Context
) -> Finding | None:
    """1, 2 against (1, 2) or [1, 2]: the brackets may have been left out, or may be those of a Python list."""
    for bracketed, listed, items, swapped in ((gold, answer, theirs, False), (answer, gold, ours, True)):
        inner = entries(bracketed)
        if inner is None or len(members(bracketed)) > 1 or len(items) != len(inner):
            continue
        pair = (items, inner) if swapped else (inner, items)
        if context.question.says("confidence"):  # 10 ± 1 for (9, 11)
            return _any_order(pair[0], pair[1], context, repeats_count=True)
        if (
            len(inner) == 2
            and (is_set_like(bracketed) or context.question.says(_ABOUT_INTERVALS))
            and not entries(inner[0])
        ):
            return different("one is an interval and the other a list")
        python_list = isinstance(bracketed, Bracketed) and bracketed.brackets == "[]"
        if python_list and (entries(inner[0]) or (swapped and (len(inner) > 2 or isinstance(listed, Listing)))):
            return _any_order(pair[0], pair[1], context, repeats_count=True)
        if isinstance(listed, Listing) and listed.joiner != "or":
            return _in_order(pair[0], pair[1], context)
    return None


def _systems(gold: Node, answer: Node, context: Context) -> Finding:
    """Values for several unknowns, against the same, a tuple or a bare list."""
    ours, theirs = assignments(gold), assignments(answer)
    if ours and theirs:
        a, b = ([Relation(("=",), tuple(named)) for named in side] for side in (ours, theirs))
        return _any_order(a, b, context, repeats_count=True)
    system, other = (ours, answer) if ours else (theirs, gold)
    assert system is not None
    values, items = [named.value for named in system], members(other)
    if len(items) == 1 and (inner := entries(items[0])) is not None:
        values, items = [named.value for named in in_tuple_order(system, context)], list(inner)
    elif any(isinstance(item, Relation) for item in items):
        equations: list[Node] = [Relation(("=",), tuple(named)) for named in system]
        return _any_order(*((equations, items) if ours else (items, equations)), context, repeats_count=True)
    elif theirs and len(items) == 1 and _compare(gold, values[-1], context):
        return unresolved("it gives several unknowns, of which the last is the gold")
    elif theirs:
        return _any_order(items, values, context, repeats_count=True)
    return _in_order(values, items, context) if ours else _in_order(items, values, context)


def _statements(gold: Node, answer: Node, context: Context) -> Finding:
    ours, theirs = as_assignment(gold), as_assignment(answer)
    family = ours and "C" in variables(ours.value) and variables(answer) <= variables(gold) - {"C"}
    if family and not context.question.wants_antiderivative:
        return different("it lacks the gold's arbitrary constant")
    if ours and theirs and (renamed := under_one_label(ours, theirs)) is not None:
        return _compare(ours.value, renamed, context)
    if isinstance(gold, Relation) and isinstance(answer, Relation):
        if ours and theirs and not variables(ours.value, theirs.value):
            return different("it gives the value of something else")
        if ours and not variables(ours.value) and not theirs and context.question.says(r"\bsolve\b"):
            return different("it leaves the equation unsolved")
        if gold.modulus or answer.modulus:
            return compare_congruences(gold, answer, context)
        alike = gold.operators == answer.operators == ("=",)
        if alike and gold.operands[0] == answer.operands[0] and _compare(gold.operands[1], answer.operands[1], context):
            return equal("their sides match")
        return compare_relations(gold, answer, context)
    if ours or theirs:
        return _compare(ours.value if ours else gold, theirs.value if theirs else answer, context)
    statement = gold if isinstance(gold, Relation) else answer
    assert isinstance(statement, Relation)
    if statement.operators not in (("=",), ("equiv",)):
        return different("only one of them is a relation")
    if statement is gold and statement.modulus and context.question.says(r"\ball\b"):
        return different("it is one of the values, not all")
    return _value_against_equation(gold, answer, statement, context)


def _value_against_equation(gold: Node, answer: Node, statement: Relation, context: Context) -> Finding:
    """7 against 3 + 4 = 7, or against a + b = 7, which is right only if a + b is what was asked for."""
    left, right = statement.operands
    function = solved_for_y(statement, context) if statement is gold and variables(answer) == {"x"} else None
    if function is not None and _compare(function, answer, context):
        return equal("it is the gold's equation solved for y")
    finding = _compare(right, answer, context) if statement is gold else _compare(gold, right, context)
    if not finding or not variables(left) or isinstance(left, Symbol | Integral):
        return finding
    if isinstance(left, Call) and left.name in CIRCULAR and isinstance(left.args[0], Symbol):
        return finding
    if variables(right) and _compare(left, right, context):
        return finding
    if any(left == asked for asked in formulas_asked(context)):
        return finding
    polynomial = isinstance(left, Add | Mul) and not any(isinstance(part, Apply | Call) for part in walk(left))
    if polynomial and (len(variables(left)) == 1 or right == integer(0)):
        return different("one is an equation and the other a value")
    return unresolved("the value matches, but only the question can show whether the left side is what was asked for")


def _arrays(gold: Node, answer: Node, context: Context) -> Finding:
    grids = grid(gold), grid(answer)
    if grids[0] and grids[1]:
        if [len(row) for row in grids[0]] != [len(row) for row in grids[1]]:
            return different("the matrices have different shapes")
        return _in_order(sum(grids[0], ()), sum(grids[1], ()), context)
    ours, theirs = entries(gold), entries(answer)
    if ours and theirs is None:
        theirs = components(answer, len(ours))
    elif theirs and ours is None:
        ours = components(gold, len(theirs))
    if ours is None or theirs is None:
        return different("they are different kinds of object")
    brackets = {side.brackets for side in (gold, answer) if isinstance(side, Bracketed)} - {"<>"}
    if len(brackets) == len(ours) == 2 and _may_be_interval(ours, context):
        return different("the intervals have different ends")
    return _in_order(ours, theirs, context)


def _may_be_interval(ends: tuple[Node, ...], context: Context) -> bool:
    if context.question.says(_ABOUT_VECTORS) and not context.question.says(_ABOUT_INTERVALS):
        return False
    if any(isinstance(end, Bracketed) for end in ends) or context.question.says("confidence"):
        return False
    if variables(*ends):
        return True
    try:
        low, high = (real_value(end, context.work) for end in ends)
    except Undecidable:
        return True
    return low is not None and high is not None and low < high

"""Two expressions: the same in value, or but for a rounding, a constant of integration or the name of a letter."""

from collections.abc import Iterator
from itertools import permutations

from mathgate.grading.compare.antiderivatives import compare_antiderivatives
from mathgate.grading.compare.rounding import nearly_by_inner_decimals, rounded_match, within_tolerance
from mathgate.grading.compare.same_value import same_value
from mathgate.grading.text.patterns import regex
from mathgate.grading.verdict import Context, Finding, different, equal, unresolved
from mathgate.maths.syntax.vocabulary import NAMES
from mathgate.maths.tree import (
    INFINITY,
    Mul,
    Node,
    Number,
    Pow,
    Symbol,
    substitute,
    symbols,
    unsigned,
    walk,
)
from mathgate.maths.values.exact import Undecidable, Undefined
from mathgate.maths.values.identity import variables

_DIVERGES = Symbol("diverges")
_NAMED_CONSTANTS = frozenset(("gamma", "phi", "varphi", "G", "Catalan"))
_OTHER_SPELLINGS = {"I": "i", "E": "e", "varphi": "phi"}
_ARBITRARY = regex(r"[cCkKABD](?:_[0-9])?")
_OTHER_NAMES = frozenset(("hbar", "varpi", "Catalan", "undefined", "diverges", "converges", "greater", "less"))
PERIODIC_INDICES = frozenset("knmlKN")


def compare_expressions(gold: Node, answer: Node, context: Context) -> Finding:
    if gold == answer:
        return equal("they are written alike")
    if type(gold) is type(answer) is Number and gold.value == answer.value:
        return equal("their values are the same by exact arithmetic")
    if type(gold) is type(answer) is Number and gold.places is answer.places is None and not context.tolerance:
        return different("their values differ by exact arithmetic")
    if INFINITY in (unsigned(gold), unsigned(answer)):
        if gold == _DIVERGES:
            return equal("what is infinite diverges")
        if answer == _DIVERGES:
            return unresolved("it diverges, but does not say to what")
        return different("only one of them is that infinity")
    finding = _values(gold, answer, context)
    if finding.status == "different" and not context.exact and nearly_by_inner_decimals(gold, answer, context):
        return unresolved("they agree only if a decimal inside one of them is a rounding")
    return finding


def _values(gold: Node, answer: Node, context: Context) -> Finding:
    gold_names, answer_names = variables(gold), variables(answer)
    if not gold_names and not answer_names:
        return _constants(gold, answer, context)
    if (finding := compare_antiderivatives(gold, answer, context)) is not None:
        return finding
    finding = same_value(gold, answer, context)
    if finding and context.question.says("matri[xc]") and _matrix_products(gold) != _matrix_products(answer):
        return unresolved("they agree only if the matrices commute")
    if finding or gold_names == answer_names:
        return finding
    if unknown := [name for name in answer_names - gold_names if _is_unknown_command(name)]:
        return unresolved(f"the command \\{min(unknown)} is not known")
    for other_gold, other_answer in _respelled(gold, answer, gold_names, answer_names, context):
        if other := same_value(other_gold, other_answer, context):
            return other
    named = frozenset(gold_names ^ answer_names)
    if named <= _NAMED_CONSTANTS and not any(map(context.question.has_variable, named)):
        return same_value(gold, answer, context, named) or finding
    return finding


def _matrix_products(node: Node) -> set[tuple[str, ...]]:
    """The capital letters of each product that has several, in order."""
    products = (part for part in walk(node) if type(part) is Mul)
    bases = ([factor.base if isinstance(factor, Pow) else factor for factor in part.factors] for part in products)
    found = (tuple(base.name for base in row if isinstance(base, Symbol) and base.name.isupper()) for row in bases)
    return {letters for letters in found if len(letters) > 1}


def _is_unknown_command(name: str) -> bool:
    return len(name) > 3 and name.isalpha() and name not in NAMES and name not in _OTHER_NAMES


def _constants(gold: Node, answer: Node, context: Context) -> Finding:
    finding = same_value(gold, answer, context)
    if finding.status != "different" or context.exact:
        return finding
    try:
        near = within_tolerance(gold, answer, context)
        if not near and (rounded := rounded_match(gold, answer, context)) is not None:
            return rounded if rounded or near is None else near
    except (Undecidable, Undefined):
        return finding
    return finding if near is None else near


def _respelled(
    gold: Node, answer: Node, gold_names: set[str], answer_names: set[str], context: Context
) -> Iterator[tuple[Node, Node]]:
    """The pair with like letters changed: I for i, Z for ℤ, k for n in k*pi, A and B for c_1 and c_2."""
    ours, theirs = sorted(gold_names - answer_names), sorted(answer_names - gold_names)
    spellings: dict[str, Node] = {
        name: Symbol(_OTHER_SPELLINGS[name])
        for name in ours + theirs
        if name in _OTHER_SPELLINGS and not context.question.has_variable(name)
    }
    blackboard = (name for name in ours + theirs if name.startswith("mathbb"))
    spellings |= {name: Symbol(name.removeprefix("mathbb")) for name in blackboard}
    if spellings and (len(ours + theirs) > 1 or Symbol(next(iter(spellings))) not in (gold, answer)):
        yield substitute(gold, spellings), substitute(answer, spellings)
    if len(ours) != len(theirs) or len(ours) > 3 or any(map(context.question.has_variable, ours + theirs)):
        return
    periodic = len(ours) == 1 and {*ours, *theirs} <= PERIODIC_INDICES and bool({"pi", "°"} & symbols(gold))
    arbitrary = (
        bool(gold_names & answer_names & {"x", "t"})
        and all(map(_ARBITRARY.fullmatch, ours + theirs))
        and any(name[0] in "cC" for name in ours + theirs)
    )
    if periodic or arbitrary:
        for order in permutations(ours):
            yield gold, substitute(answer, {old: Symbol(new) for old, new in zip(theirs, order, strict=True)})

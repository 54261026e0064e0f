"""Two expressions: the same in value, or but for a rounding, a constant of integration or the name of a letter."""

from collections.abc import Iterator
from itertools import permutations

from mathgate.grading.compare.antiderivatives import compare_antiderivatives
from mathgate.grading.compare.rounding import nearly_by_inner_decimals, rounded_match, within_tolerance
from mathgate.grading.compare.same_value import same_value
from mathgate.grading.compare.shapes import HATTED_AXES
from mathgate.grading.question import Question
from mathgate.grading.text.rules import anywhere, whole
from mathgate.grading.verdict import Context, Finding, different, equal, unresolved
from mathgate.maths.syntax.special_spellings import CONSTANT_LETTERS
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
_OTHER_SPELLINGS = {"I": "i", "E": "e", "varphi": "phi", **HATTED_AXES}
_ARBITRARY = whole("an arbitrary constant", r"[cCkKABD](?:_[0-9])?", yes="c_1", no="x")
_ABOUT_MATRICES = anywhere("a question about matrices", "matri[xc]", yes="the matrices a and b", no="the metric")
_OTHER_NAMES = frozenset(("ell", "hbar", "varpi", "Catalan", "undefined", "diverges", "converges", "greater", "less"))
PERIODIC_INDICES = frozenset("knmlKN")


def compare_expressions(gold: Node, answer: Node, context: Context) -> Finding:
    if gold == answer:
        return equal("they are written alike")
    if type(gold) is type(answer) is Number and (finding := _literals(gold, answer, context)) is not None:
        return finding
    if INFINITY in (unsigned(gold), unsigned(answer)):
        return _infinity(gold, answer)
    finding = _with_variables(gold, answer, context) if variables(gold, answer) else _constants(gold, answer, context)
    if finding.status == "different" and not context.exact and nearly_by_inner_decimals(gold, answer, context):
        return unresolved("they agree only if a decimal inside one of them is a rounding")
    return finding


def _literals(gold: Number, answer: Number, context: Context) -> Finding | None:
    """The commonest case of all needs no arithmetic."""
    if gold.value == answer.value:
        return equal("their values are the same by exact arithmetic")
    if gold.places is answer.places is None and not context.tolerance:
        return different("their values differ by exact arithmetic")
    return None


def _infinity(gold: Node, answer: Node) -> Finding:
    if gold == _DIVERGES:
        return equal("what is infinite diverges")
    if answer == _DIVERGES:
        return unresolved("it diverges, but does not say to what")
    return different("only one of them is that infinity")


def _with_variables(gold: Node, answer: Node, context: Context) -> Finding:
    if (finding := compare_antiderivatives(gold, answer, context)) is not None:
        return finding
    finding = same_value(gold, answer, context)
    if finding and context.question.says(_ABOUT_MATRICES) and _matrix_products(gold) != _matrix_products(answer):
        return unresolved("they agree only if the matrices commute")
    if finding or variables(gold) == variables(answer):
        return finding
    if unknown := sorted(filter(_is_unknown_command, variables(answer) - variables(gold))):
        return unresolved(f"the command \\{unknown[0]} is not known")
    return _with_other_letters(gold, answer, context) or finding


def _with_other_letters(gold: Node, answer: Node, context: Context) -> Finding | None:
    """Whether the sides are equal once the letters that only one of them has are understood."""
    for ours, theirs in (
        *_respelled(gold, answer, context.question),
        *_with_free_letters(gold, answer, context.question),
    ):
        if finding := same_value(ours, theirs, context):
            return finding
    named = frozenset(variables(gold) ^ variables(answer))
    if named <= CONSTANT_LETTERS - {"A"} and not any(map(context.question.has_variable, named)):
        return same_value(gold, answer, context, named)
    return None


def _matrix_products(node: Node) -> set[tuple[str, ...]]:
    """The capital letters of each product that has several, in order."""
    found = {_capitals(part) for part in walk(node) if type(part) is Mul}
    return {letters for letters in found if len(letters) > 1}


def _capitals(node: Mul) -> tuple[str, ...]:
    bases = [factor.base if isinstance(factor, Pow) else factor for factor in node.factors]
    return tuple(base.name for base in bases if isinstance(base, Symbol) and base.name.isupper())


def _is_unknown_command(name: str) -> bool:
    return len(name) > 2 and name.isalpha() and name not in NAMES and name not in _OTHER_NAMES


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


def _respelled(gold: Node, answer: Node, question: Question) -> Iterator[tuple[Node, Node]]:
    """The pair with I for i, and Z for ℤ."""
    unshared = sorted(variables(gold) ^ variables(answer))
    spellings: dict[str, Node] = {}
    for name in unshared:
        if name.startswith("mathbb"):
            spellings[name] = Symbol(name.removeprefix("mathbb"))
        elif name in _OTHER_SPELLINGS and not question.has_variable(name):
            spellings[name] = Symbol(_OTHER_SPELLINGS[name])
    is_lone_letter = len(unshared) == 1 and Symbol(unshared[0]) in (gold, answer)  # E may be an option
    if spellings and not is_lone_letter:
        yield substitute(gold, spellings), substitute(answer, spellings)


def _with_free_letters(gold: Node, answer: Node, question: Question) -> Iterator[tuple[Node, Node]]:
    """The pair with k for n in k*pi, and A and B for c_1 and c_2."""
    ours, theirs = sorted(variables(gold) - variables(answer)), sorted(variables(answer) - variables(gold))
    if len(ours) != len(theirs) or len(ours) > 3 or any(map(question.has_variable, ours + theirs)):
        return
    is_index = len(ours) == 1 and {*ours, *theirs} <= PERIODIC_INDICES and bool({"pi", "°"} & symbols(gold))
    if is_index or _are_arbitrary(ours + theirs, variables(gold) & variables(answer)):
        yield from ((gold, other) for other in renamed(answer, theirs, ours))


def _are_arbitrary(names: list[str], shared: set[str]) -> bool:
    return bool(shared & {"x", "t"}) and all(map(_ARBITRARY.find, names)) and any(name[0] in "cC" for name in names)


def renamed(node: Node, old: list[str], new: list[str]) -> Iterator[Node]:
    """The tree with the new letters for the old, in each order."""
    for order in permutations(new):
        yield substitute(node, dict(zip(old, map(Symbol, order), strict=True)))

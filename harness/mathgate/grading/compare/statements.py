"""An equation or other statement, against another or against a bare value."""

from contextlib import suppress

from mathgate.grading.compare.congruences import compare_congruences, same_progression
from mathgate.grading.compare.items import Compare, in_order
from mathgate.grading.compare.relations import compare_relations, solved_for_y
from mathgate.grading.compare.renaming import under_one_label
from mathgate.grading.question import Question
from mathgate.grading.read.labels import as_assignment, unlabelled
from mathgate.grading.text.rules import anywhere
from mathgate.grading.verdict import Context, Finding, different, equal, unresolved
from mathgate.maths.functions.table import CIRCULAR
from mathgate.maths.syntax.lexer import ParseError
from mathgate.maths.syntax.parser import parse
from mathgate.maths.tree import Add, Apply, Call, Div, Integral, Listing, Mul, Node, Relation, Symbol, integer, walk
from mathgate.maths.values.identity import variables

_SOLVE = anywhere("a request to solve", r"\bsolve\b", yes="solve for x", no="is it solvable?")
_ALL = anywhere("a request for every solution", r"\ball\b", yes="find all n", no="find a small n")
_EQUATION_ASKED = anywhere(
    "a request for an equation or its solution",
    r"\bsolve\b|(?:find|write|what is|give|determine) (?:the|an) equation",
    yes="find the equation of the line",
    no="the roots of the equation are a and b",
)
_OPERATIONS = {
    Add: anywhere("a request for a sum", r"\b(?:sum|difference)\b", yes="their sum", no="assume"),
    Mul: anywhere("a request for a product", r"\bproduct\b", yes="their product", no="production"),
    Div: anywhere("a request for a ratio", r"\b(?:ratio|quotient)\b", yes="their ratio", no="rational"),
}
_FORMULA = anywhere(
    "a formula in a question",
    r"\$+([^$]{1,200})\$|\\\((.{1,200}?)\\\)|(?:of|find|is|compute) ([^$.?]{1,60})[.?]",
    yes="What is a + b?",
    no="How many?",
)


def compare_quantified(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding | None:
    quantified = [side for side in (gold, answer) if isinstance(side, Listing) and side.joiner in ("forall", "exists")]
    if len(quantified) < 2:
        return unresolved("only one of them has a quantifier") if quantified else None
    ours, theirs = quantified
    if ours.joiner != theirs.joiner:
        return different("their quantifiers differ")
    return in_order(ours.items, theirs.items, context, compare)


def compare_statements(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding | None:
    if not (isinstance(gold, Relation) or isinstance(answer, Relation)):
        return None
    if same_progression(gold, answer, context):
        return equal("they run through the same values")
    if _lacks_constant(gold, answer, context):
        return different("it lacks the gold's arbitrary constant")
    if isinstance(gold, Relation) and isinstance(answer, Relation):
        return _two_statements(gold, answer, context, compare)
    if as_assignment(gold) or as_assignment(answer):
        return compare(unlabelled(gold), unlabelled(answer), context)
    return _value_against_statement(gold, answer, context, compare)


def _lacks_constant(gold: Node, answer: Node, context: Context) -> bool:
    named = as_assignment(gold)
    if not named or "C" not in variables(named.value):
        return False
    return variables(answer) <= variables(gold) - {"C"} and not context.question.wants_antiderivative


def _two_statements(gold: Relation, answer: Relation, context: Context, compare: Compare) -> Finding:
    if (finding := _by_labels(gold, answer, context, compare)) is not None:
        return finding
    if gold.modulus or answer.modulus:
        return compare_congruences(gold, answer, context)
    has_same_left = gold.operators == answer.operators == ("=",) and gold.operands[0] == answer.operands[0]
    if has_same_left and compare(gold.operands[1], answer.operands[1], context):
        return equal("their sides match")
    return compare_relations(gold, answer, context)


def _by_labels(gold: Relation, answer: Relation, context: Context, compare: Compare) -> Finding | None:
    ours, theirs = as_assignment(gold), as_assignment(answer)
    if ours is None:
        return None
    if theirs is None:
        is_unsolved = not variables(ours.value) and context.question.says(_SOLVE)
        return different("it leaves the equation unsolved") if is_unsolved else None
    if (renamed := under_one_label(ours, theirs)) is not None:
        return compare(ours.value, renamed, context)
    return None if variables(ours.value, theirs.value) else different("it gives the value of something else")


def _value_against_statement(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding:
    """7 against 3 + 4 = 7, or against a + b = 7, which is right only if a + b is what was asked for."""
    statement = gold if isinstance(gold, Relation) else answer
    assert isinstance(statement, Relation)
    if statement.operators not in (("=",), ("equiv",)):
        return different("only one of them is a relation")
    if statement is gold and (finding := _gold_is_equation(statement, answer, context, compare)) is not None:
        return finding
    left, right = statement.operands
    finding = compare(right, answer, context) if statement is gold else compare(gold, right, context)
    if not finding or _only_names_value(left, right, context, compare):
        return finding
    if statement is answer and _is_asked_in_words(left, right, context.question):
        return finding
    if _is_to_be_solved(left, right):
        return different("one is an equation and the other a value")
    return unresolved("the value matches, but only the question can show whether the left side is what was asked for")


def _gold_is_equation(gold: Relation, answer: Node, context: Context, compare: Compare) -> Finding | None:
    if gold.modulus and context.question.says(_ALL):
        return different("it is one of the values, not all")
    function = solved_for_y(gold, context) if variables(answer) == {"x"} else None
    if function is not None and compare(function, answer, context):
        return equal("it is the gold's equation solved for y")
    return None


def _only_names_value(left: Node, right: Node, context: Context, compare: Compare) -> bool:
    """Whether the left side is working, or a name for the right, rather than a part of the answer."""
    if not variables(left) or isinstance(left, Symbol | Integral):
        return True
    if isinstance(left, Call) and left.name in CIRCULAR and isinstance(left.args[0], Symbol):
        return True
    return bool(compare(left, right, context)) or left in formulas_asked(context.question)


def _is_asked_in_words(left: Node, right: Node, question: Question) -> bool:
    """Whether a + b may be what a question means by "their sum": it names no formula, and no other operation."""
    if not question or question.asked or question.says(_EQUATION_ASKED) or variables(right):
        return False
    named = [kind for kind, rule in _OPERATIONS.items() if rule.find(question.sentences[-1])]
    is_own = right == integer(0) or any(map(question.mentions, variables(left)))
    if is_own and _is_to_be_solved(left, right):
        return False
    return not named or type(left) in named or type(left) not in _OPERATIONS


def _is_to_be_solved(left: Node, right: Node) -> bool:
    is_polynomial = isinstance(left, Add | Mul) and not any(isinstance(part, Apply | Call) for part in walk(left))
    return is_polynomial and (len(variables(left)) == 1 or right == integer(0))


def formulas_asked(question: Question) -> list[Node]:
    """The last few formulas of the question, among which is usually the thing asked for."""
    found = []
    for text in (*question.asked, *map("".join, _FORMULA.compiled.findall(question.text)[-4:])):
        with suppress(ParseError):
            found.append(parse(text.partition("=\\_")[0].strip("$=?_ ")))
    return found

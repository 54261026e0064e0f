"""A gold that is mathematics: a number, an expression, a relation or a collection of them."""

from collections.abc import Iterator

from mathgate.grading.compare.approximations import is_rounding
from mathgate.grading.compare.equivalence import equivalent
from mathgate.grading.compare.shapes import without_unit
from mathgate.grading.match.problem import by_calculus, with_other_answers
from mathgate.grading.match.special import compare_special
from mathgate.grading.properties.forms import check_form
from mathgate.grading.question import Question
from mathgate.grading.read.alternatives import Side, alternatives
from mathgate.grading.read.answer import Answer
from mathgate.grading.read.formula import currency, read_numeral, read_unless_words
from mathgate.grading.read.gold import Gold
from mathgate.grading.read.labels import unlabelled
from mathgate.grading.read.restated import two_forms
from mathgate.grading.text.latex import plain, same_text
from mathgate.grading.text.rules import opening, whole
from mathgate.grading.text.words import is_only_words
from mathgate.grading.verdict import Context, Finding, Match, different, equal, unresolved
from mathgate.maths.syntax.parser import ParseError
from mathgate.maths.tree import Listing, Node, Number, Quantity, Symbol, is_set, unsigned
from mathgate.maths.values.identity import variables

_MOST_RIVALS = 4
_EXCLAIMED = whole("a number with an exclamation mark", r"[0-9]+!", yes="5!", no="5!/2")
_BOUND = opening("a bound with no variable", r"[$ ]*(?:[<>≤≥]|\\[lg]e )", yes="> 5", no="x > 5")


def match_formula(gold: Gold, answer: Answer, context: Context) -> Match:
    if answer.is_only_words:
        return Match(answer.text if answer.claim.committed else None, different("it is words, not a value"))
    finding = by_calculus(gold, answer, context) or compare_formulas(gold, answer, context)
    finding = with_other_answers(gold, answer, finding, context)
    if answer.claim.rivals and _turns_on_the_pick(gold, answer, finding, context):
        finding = unresolved("its closing sentence has several values, and marks none as the answer")
    return Match(answer.text, finding)


def _turns_on_the_pick(gold: Gold, answer: Answer, finding: Finding, context: Context) -> bool:
    """Whether another reading of the closing sentence, which cannot be ruled out, gives the other verdict."""
    rivals = (Answer.of_text(text, context.question) for text in answer.claim.rivals[:_MOST_RIVALS])
    matches = (compare_formulas(gold, rival, context) for rival in rivals)
    return (answer.claim.is_tied and not all(matches)) if finding else any(matches)


def compare_formulas(gold: Gold, answer: Answer, context: Context) -> Finding:
    finding, tree = _as_constants_or_algebra(gold, answer, context)
    if finding and tree and (objection := _objection(gold, answer, tree, context)) is not None:
        return objection
    is_in_sentence = answer.text != answer.claim.passage
    if not finding and is_in_sentence and _EXCLAIMED.find(answer.text) and same_text(gold.text, answer.text[:-1]):
        return unresolved("its last sign may be a factorial or an exclamation mark")
    return finding


def _as_constants_or_algebra(gold: Gold, answer: Answer, context: Context) -> tuple[Finding, Node | None]:
    are_numerals = read_numeral(gold.text) and read_numeral(answer.text)
    special = None if are_numerals else compare_special(gold, answer, context)
    if special and special[0].status != "unresolved":
        return special
    # Read as algebra, J_0(3) would be a product with a variable. With no such letters, SymPy may still decide.
    if special and (gold.tree is None or variables(gold.tree)):
        return special
    if gold.tree is None:
        return unresolved(f"the gold could not be read ({gold.problem})"), None
    finding, tree = _best_reading(gold, answer, context)
    return special if special and not finding else (finding, tree)


def _best_reading(gold: Gold, answer: Answer, context: Context) -> tuple[Finding, Node | None]:
    """How the likeliest readings compare, unless a less likely pair is equal; and the answer's tree."""
    assert gold.tree is not None
    if isinstance(answer.formula, ParseError):
        finding, tree = _unreadable(gold, answer, context), None
    else:
        finding, tree = equivalent(gold.tree, answer.formula, context), answer.formula
    for ours, theirs in () if finding else _other_pairs(gold, answer, tree, context):
        other = equivalent(ours, theirs, context)
        if other:
            return other, theirs
        if other.status == finding.status and isinstance(ours if theirs is tree else theirs, Quantity):
            finding = other  # the clearer reason: 45 km is seldom a product of k and m
    return finding, tree


def _unreadable(gold: Gold, answer: Answer, context: Context) -> Finding:
    text = answer.text
    if same_text(gold.text, text):
        return equal("the text is identical")
    if gold.tree and (value := answer.after_letter or answer.after_subject):
        return equivalent(gold.tree, value, context)
    if isinstance(gold.tree, Number) and (kind := _no_number(text, gold.tree)):
        return different(f"it is {kind}, not a value")
    if len(text) < 2000 and is_only_words(text) and not is_only_words(gold.text):
        return different("it is words, not a value")
    return unresolved(f"the answer could not be read ({answer.formula})")


def _no_number(text: str, gold: Number) -> str | None:
    if _BOUND.find(text):
        return "a bound"
    # A data set may write yes and no as 1 and 0.
    return "a yes or no" if gold.value > 1 and plain(text).lower() in ("yes", "no") else None


def _other_pairs(gold: Gold, answer: Answer, tree: Node | None, context: Context) -> Iterator[tuple[Node, Node]]:
    assert gold.tree is not None
    if tree and not answer.claim.earlier and read_numeral(gold.text) and read_numeral(answer.text):
        return  # the commonest case, and plain numbers have one reading
    readings = alternatives(Side(answer.text, tree, gold.tree, answer.question, is_gold=False))
    yield from ((gold.tree, reading) for reading in readings)
    for given in filter(None, (tree, *readings)):
        yield from ((ours, given) for ours in alternatives(Side(gold.text, gold.tree, given, answer.question, True)))
    others = answer.after_letter, answer.after_subject, tree and _with_earlier(gold.tree, answer, tree)
    yield from ((gold.tree, other) for other in others if other)
    if answer.last_side:
        side = Side(answer.last_side, answer.after_subject, gold.tree, answer.question, is_gold=False)
        yield from ((gold.tree, reading) for reading in alternatives(side))
    yield from ((gold.tree, form) for form in _agreeing_forms(answer, tree, context))


def _agreeing_forms(answer: Answer, tree: Node | None, context: Context) -> tuple[Node, ...]:
    """Either form of a value that is given twice. If they disagree, the second is a factor or a slip."""
    forms = two_forms(answer.text, tree)
    if forms is None:
        return ()
    first, second = unlabelled(forms[0]), forms[1]
    is_decimal = isinstance(bare := without_unit(second), Number) and bare.places is not None
    agree = equivalent(first, second, context) or (is_decimal and is_rounding(first, second, context, equivalent))
    return forms if agree else ()


def _with_earlier(gold: Node, answer: Answer, tree: Node) -> Node | None:
    """Where the gold has several parts, the values stated one after another may be those."""
    if not (isinstance(gold, Listing) or is_set(gold)) or not answer.claim.earlier or isinstance(tree, Listing):
        return None
    parts = [read_unless_words(part) for part in dict.fromkeys((*answer.claim.earlier, answer.text))]
    return Listing(",", tuple(filter(None, parts))) if all(parts) else None


def _objection(gold: Gold, answer: Answer, tree: Node, context: Context) -> Finding | None:
    """What can still be wrong with an answer of the right value."""
    sign = None if answer.text.isdigit() else currency(answer.text)
    if sign and currency(gold.text) not in (None, sign):
        return different("their currencies conflict")
    if tree != gold.tree and _restates(tree, answer.text, context.question):
        return different("it only restates the question")
    if context.form and not (checked := check_form(context.form, tree)):
        return checked
    return None


def _restates(answer: Node, text: str, question: Question) -> bool:
    """Whether the answer is the question's own expression, handed back with no work done."""
    if not question or isinstance(unsigned(answer), Number | Symbol):
        return False
    return question.sets_as_task(text) or question.sets_as_task(text.partition("=")[2] or text)

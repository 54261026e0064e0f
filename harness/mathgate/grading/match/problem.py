"""Answers that are put into their problem: by a `check`, or because the question may have other right answers."""

from typing import TYPE_CHECKING

from mathgate.grading.compare.shapes import is_plain
from mathgate.grading.properties.forms import check_form
from mathgate.grading.read.answer import Answer
from mathgate.grading.read.gold import Gold
from mathgate.grading.read.labels import unlabelled
from mathgate.grading.text.rules import anywhere
from mathgate.grading.verdict import Context, Finding, Verdict, different, quoted, unresolved
from mathgate.maths.tree import Listing, Node, is_set
from mathgate.maths.values.arrays import holds_array
from mathgate.maths.values.identity import variables

if TYPE_CHECKING:
    from mathgate.grading.problems.check import Check

# A longer question that asks for one number is a story, whose formulas are not all of its conditions.
_SHORT_QUESTION = 200
# `problems` loads python-flint, which most verdicts never need. These rules say when it is worth asking.
_ONE_OF_MANY = anywhere(
    "a request for any one answer",
    r"(?:find|give|determine|provide|construct) (?:an?|one|some|any) |answers? (?:may|will|can) vary",
    yes="find a number",
    no="find the number",
)
_ABOUT_SPACES = anywhere(
    "a word of linear algebra for what has many forms",
    r"basis|bases|spanning|space|kernel|eigenvector|diagonali|(?:left|right) inverse|fundamental"
    r"|independent (?:\w+ )?sol",
    yes="the basis",
    no="the determinant",
)
_ABOUT_SOLUTIONS = anywhere(
    "a question whose answer may have constants or parameters",
    r"solution|solve|differential|\bode\b|trajector|curves|antideriv|\\int|通解",
    yes="solve for y",
    no="what is 2 + 2?",
)
_ABOUT_FLATS = anywhere("a question about a line or a plane", r"line|plane|system", yes="the line", no="the point")
_OPEN_GOLD = anywhere("a gold with an integral or a numbered constant", r"\\int|∫|[cC]_?\{?1", yes="c_1x", no="2x")


def by_calculus(gold: Gold, answer: Answer, context: Context) -> Finding | None:
    """For a gold with a series or an integral, which it would take SymPy a second to compare as a value."""
    if ("\\sum" not in gold.text and "\\int" not in gold.text) or not _may_have_others(gold, context):
        return None
    from mathgate.grading.problems.others import another_answer

    return another_answer(gold.text, answer.text, context)


def with_other_answers(gold: Gold, answer: Answer, finding: Finding, context: Context) -> Finding:
    """`finding` is how the answer compared with the gold as a value. It stands unless the question allows others."""
    if finding or not _may_have_others(gold, context):
        return finding
    from mathgate.grading.problems.others import another_answer, is_not_unique

    if (other := another_answer(gold.text, answer.text, context)) is not None:
        return other
    if finding.status == "different" and is_not_unique(gold.text, answer.text, context):
        return unresolved("it is not the gold, but the question has several right answers")
    return finding


def _may_have_others(gold: Gold, context: Context) -> bool:
    question, tree = context.question, gold.tree
    if context.form or not question:
        return not context.form and bool(_OPEN_GOLD.find(gold.text))
    if tree is not None and is_plain(tree):
        return len(question.text) < _SHORT_QUESTION and question.says(_ONE_OF_MANY)
    if question.says(_ONE_OF_MANY):
        return True
    if tree is None:
        return question.says(_ABOUT_SOLUTIONS)
    values = [unlabelled(part) for part in (tree.items if isinstance(tree, Listing) else (tree,))]
    if not variables(*values):
        return any(holds_array(value) or is_set(value) for value in values) and question.says(_ABOUT_SPACES)
    is_point = len(values) > 1 or holds_array(values[0])
    rules = (_ABOUT_SOLUTIONS, _ABOUT_SPACES, *([_ABOUT_FLATS] if is_point else []))
    return any(map(question.says, rules)) or bool(_OPEN_GOLD.find(gold.text))


def verdict_by_check(check: "Check", answer: Answer, context: Context) -> Verdict:
    from mathgate.grading.problems.checking import checked

    claim = answer.claim
    if answer.declines or answer.is_only_words:
        return Verdict("different", None, "The response gives no answer of the kind asked for.")
    shown, finding = answer.text, checked(check, answer.text, context)
    if not finding and claim.whole and (whole := checked(check, claim.whole, context)):
        shown, finding = claim.whole, whole
    rivals = claim.rivals[:2] if claim.is_tied or not finding else ()
    if any(bool(checked(check, rival, context)) != bool(finding) for rival in rivals):
        finding = unresolved("its closing sentence has several values, and marks none as the answer")
    if finding and isinstance(answer.formula, Node):
        finding = _with_objections(answer, answer.formula, finding, context)
    return Verdict(
        finding.status, shown, f"Put {quoted(shown)} into {quoted(check.text)}: {finding.why}.", claim.committed
    )


def _with_objections(answer: Answer, tree: Node, finding: Finding, context: Context) -> Finding:
    if context.question.sets_as_task(answer.text):
        return different("it only restates the question")
    return finding if not context.form or (form := check_form(context.form, tree)) else form

"""`verify`: whether a response gives the gold answer."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mathgate.errors import MathgateError
from mathgate.grading.compare.equivalence import equivalent
from mathgate.grading.extract.boxes import last_box
from mathgate.grading.extract.extraction import Extraction, extract_answer
from mathgate.grading.extract.worded_value import only_value
from mathgate.grading.match.choices import Choice, as_choice, chosen, compare_choice, options
from mathgate.grading.match.clocks import compare_clocks
from mathgate.grading.match.parts import compare_parts
from mathgate.grading.match.truth import compare_truth, truth_of
from mathgate.grading.match.wording import as_formula, compare_words, is_wordy
from mathgate.grading.properties.forms import FORMS, check_form, form_name
from mathgate.grading.question import Question
from mathgate.grading.read.gold import Gold, GoldValue, accepted, gold_problem, gold_text, read_gold
from mathgate.grading.read.reading import currency, other_readings, plain, read, read_numeral, read_or_none, same_text
from mathgate.grading.text.patterns import regex
from mathgate.grading.text.prose import is_refusal
from mathgate.grading.verdict import BEST_FIRST, Context, Finding, Verdict, different, equal, unresolved
from mathgate.maths.syntax.parser import ParseError
from mathgate.maths.tree import Listing, Node, Number, Quantity, Symbol, is_set, unsigned

__all__ = ["FORMS", "Extraction", "Verdict", "extract_answer", "gold_problem", "last_box", "verify"]

_Graded = tuple[str | None, Finding]
"""The answer as it is to be reported, or None if there is none, and how it compares."""

_EXCLAIMED = regex(r"[0-9]+!")


def verify(
    gold: GoldValue,
    response: str,
    question: str | None = None,
    *,
    form: str | None = None,
    rounding: int | None = None,
    tolerance: float | None = None,
) -> Verdict:
    """Compare a bare answer or a whole reply with the gold answer.

    Args:
        gold: A value, a sentence or a worked solution; or a number; or a list of the parts of one answer.
        response: What the model wrote. It is only ever read, never run.
        question: Lets the options of a multiple choice, and the rounding asked for, be taken into account.
        form: One of FORMS. An equal value in another form is then `different`.
        rounding: Accept a decimal, on either side, that is the other value rounded to at least this many
            significant digits.
        tolerance: Accept a number within this relative error.
    """
    _check_arguments(question, rounding, tolerance)
    form = None if form is None else form_name(form)
    text = gold_text(gold)
    if not text:
        raise MathgateError("The gold is empty. Give the expected answer.")
    response = _as_text(response)
    context = Context(Question(question), rounding, tolerance)
    answer = extract_answer(response, question)
    if form is None and text == response.strip() and (answer is None or answer.text != text):
        return Verdict(
            "equal",
            answer.text if answer else text,
            "The response is the gold, word for word.",
            bool(answer and answer.committed),
        )
    if answer is None:
        return Verdict("different", None, "The response gives no answer.")
    golds = [read_gold(option, context.question) for option in accepted(text)]
    graded = [(expected, *_grade(expected, answer, context, form)) for expected in golds]
    expected, shown, finding = min(graded, key=lambda one: BEST_FIRST.index(one[2].status))
    if shown is None:
        return Verdict("different", None, "The response gives no answer of the kind asked for.")
    reason = f"Compared {_short(shown)} with the gold {_short(expected.text)}: {finding.why}."
    return Verdict(finding.status, shown, reason, answer.committed)


def _check_arguments(question: object, rounding: object, tolerance: object) -> None:
    if not isinstance(question, str | None):
        raise MathgateError(f"The question must be text, not {type(question).__name__}.")
    if rounding is not None and (type(rounding) is not int or rounding < 1):
        raise MathgateError(f"rounding is a count of significant digits, such as 3, not {rounding!r}.")
    if tolerance is not None and (not isinstance(tolerance, int | float) or not 0 <= tolerance < math.inf):
        raise MathgateError(f"tolerance is a relative error, such as 0.001, not {tolerance!r}.")


def _as_text(response: object) -> str:
    if isinstance(response, str | None):
        return response or ""
    if isinstance(response, int | float):
        return gold_text(response)
    raise MathgateError(f"The response must be text, not {type(response).__name__}.")


def _short(text: str) -> str:
    text = " ".join(text[:200].split())
    return f"`{text}`" if len(text) <= 60 else f"`{text[:57]}...`"


def _grade(gold: Gold, answer: Extraction, context: Context, form: str | None) -> _Graded:
    if form is None and gold.text == answer.text and not gold.choice:
        return answer.text, equal("the text is identical")
    if gold.choice:
        return _choice(gold, gold.choice, answer, context, form)
    if not answer.has_value and is_refusal(answer.text) and not is_refusal(gold.text) and not as_formula(answer.text):
        opens_with_truth = gold.truth is not None and truth_of(answer.passage, context.question) is not None
        if not opens_with_truth:
            return None, different("it declines to answer")
    if gold.truth is not None:
        return compare_truth(gold.truth, answer, context.question)
    picked = as_choice(answer.passage, context.question) if context.question else None
    if picked and len(picked.letters) == 1 and (option := options(context.question).get(min(picked.letters))):
        finding = _option(context, gold.text, option)
        return answer.passage, finding._replace(why=f"that option is {_short(option)}, and {finding.why}")
    timelike = ":" in gold.text + answer.text or "m" in gold.text[-6:].lower()
    if timelike and (clocks := compare_clocks(gold.text, answer.text, context.question)) is not None:
        return answer.text, clocks
    if len(gold.text) > 12 and form is None and (parts := compare_parts(gold.text, answer, context)) is not None:
        return answer.text, parts
    if gold.tree is None or (not answer.has_value and is_wordy(gold.text) and not as_formula(gold.text)):
        if same_text(gold.text, answer.text):
            return answer.text, equal("the text is identical")
        if gold.problem:
            return answer.text, unresolved(f"the gold could not be read ({gold.problem})")
        return compare_words(gold.text, answer, context.question)
    if not answer.has_value and not as_formula(answer.text) and _unless_words(answer.text) is None:
        return (answer.text if answer.committed else None), different("it is words, not a value")
    finding = _values(gold, answer, context, form)
    if answer.rivals and _turns_on_the_pick(gold, answer, finding, context):
        return answer.text, unresolved("its closing sentence has several values, and marks none as the answer")
    return answer.text, finding


def _turns_on_the_pick(gold: Gold, answer: Extraction, finding: Finding, context: Context) -> bool:
    """Whether another reading of the closing sentence, which cannot be ruled out, gives the other verdict."""
    matches = (bool(_values(gold, Extraction(one, False, one), context, None)) for one in answer.rivals[:4])
    return (answer.is_tied and not all(matches)) if finding else any(matches)


def _choice(gold: Gold, choice: Choice, answer: Extraction, context: Context, form: str | None) -> _Graded:
    shown, finding = compare_choice(choice, answer, context.question, partial(_option, context))
    if not finding and gold.tree and answer.has_value and "=" in answer.text and not chosen(answer, context.question):
        return answer.text, _values(gold, answer, context, form) or finding  # C may be a variable
    is_answer = answer.has_value or shown != answer.text or answer.committed or finding
    return (shown if is_answer else None), finding


def _option(context: Context, option: str, given: str) -> Finding:
    """Compare with the text of an option, which is not itself a choice among the question's."""
    expected = replace(read_gold(option, Question(None)), choice=None)
    return _grade(expected, Extraction(given, True, given), replace(context, question=Question(None)), None)[1]


def _unless_words(text: str) -> Node | None:
    return None if is_wordy(text) else read_or_none(text)


def _values(gold: Gold, answer: Extraction, context: Context, form: str | None) -> Finding:
    assert gold.tree is not None
    text, tree = answer.text, None
    try:
        tree = read_numeral(text) or read(as_formula(text) or text)
        finding = equivalent(gold.tree, tree, context)
    except ParseError as error:
        finding = _unreadable(gold, text, error, context)
    if not finding:
        for gold_tree, answer_tree in _other_pairs(gold, answer, tree, context.question):
            other = equivalent(gold_tree, answer_tree, context)
            if other:
                finding, tree = other, answer_tree
                break
            marked = gold_tree if answer_tree is tree else answer_tree
            if other.status == finding.status and isinstance(marked, Quantity):
                finding = other  # the clearer reason: 45 km is seldom a product of k and m
    if not finding:
        exclaimed = _EXCLAIMED.fullmatch(text) and text != answer.passage and same_text(gold.text, text[:-1])
        return unresolved("its last sign may be a factorial or an exclamation mark") if exclaimed else finding
    if tree is None:
        return finding
    if not text.isdigit() and (sign := currency(text)) and currency(gold.text) not in (None, sign):
        return different("their currencies conflict")
    if context.question and _restates(gold.tree, tree, text, context.question):
        return different("it only restates the question")
    if form and not (checked := check_form(form, tree)):
        return checked
    return finding


def _unreadable(gold: Gold, text: str, error: ParseError, context: Context) -> Finding:
    if same_text(gold.text, text):
        return equal("the text is identical")
    picked = as_choice(text, context.question)
    if picked and picked.rest and gold.tree and (content := _unless_words(picked.rest)):
        return equivalent(gold.tree, content, context)
    if isinstance(gold.tree, Number) and text.lstrip("$ ").startswith(("<", ">", "≤", "≥", "\\le ", "\\ge ")):
        return different("it is a bound, not a value")
    if isinstance(gold.tree, Number) and gold.tree.value > 1 and plain(text).lower() in ("yes", "no"):
        return different("it is a yes or no, not a value")
    if len(text) < 2000 and is_wordy(text) and not is_wordy(gold.text):
        return different("it is words, not a value")
    return unresolved(f"the answer could not be read ({error})")


def _other_pairs(gold: Gold, answer: Extraction, tree: Node | None, question: Question) -> Iterator[tuple[Node, Node]]:
    assert gold.tree is not None
    answers = [tree] if tree else []
    for reading in other_readings(answer.text, tree, gold.tree, question, is_gold=False):
        answers.append(reading)
        yield gold.tree, reading
    for given in answers:
        for reading in other_readings(gold.text, gold.tree, given, question, is_gold=True):
            yield reading, given
    if (picked := as_choice(answer.text, question)) and picked.rest and (content := _unless_words(picked.rest)):
        yield gold.tree, content
    told = only_value(plain(answer.text, keep_units=True), question.text) if tree is None else None
    if told and (content := read_or_none(told)):
        yield gold.tree, content
    several = isinstance(gold.tree, Listing) or is_set(gold.tree)
    if several and answer.earlier and tree and not isinstance(tree, Listing):
        parts = [_unless_words(part) for part in dict.fromkeys((*answer.earlier, answer.text))]
        if all(parts):
            yield gold.tree, Listing(",", tuple(filter(None, parts)))


def _restates(gold: Node, answer: Node, text: str, question: Question) -> bool:
    """Whether the answer is the question's own expression, handed back with no work done."""
    if isinstance(unsigned(answer), Number | Symbol) or answer == gold:
        return False
    return question.sets_as_task(text) or question.sets_as_task(text.partition("=")[2] or text)

"""Step 5, match: are two values the same? The first matcher that knows their types decides."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from mathgate.grading.match.choice import match_choice
from mathgate.grading.match.formula import match_formula
from mathgate.grading.match.parts import match_parts
from mathgate.grading.match.problem import verdict_by_check
from mathgate.grading.match.time import match_time
from mathgate.grading.match.truth import match_truth
from mathgate.grading.match.words import match_words
from mathgate.grading.question import Question
from mathgate.grading.read.answer import Answer
from mathgate.grading.read.choice import options
from mathgate.grading.read.gold import Gold, read_gold
from mathgate.grading.text.clauses import is_refusal
from mathgate.grading.verdict import BEST_FIRST, Context, Finding, Match, Verdict, different, equal, quoted

if TYPE_CHECKING:
    from mathgate.grading.problems.check import Check


def verdict_on(golds: list[Gold], answer: Answer, context: Context) -> Verdict:
    """By whichever of the golds the answer comes closest to."""
    matches = [(gold, _match_claim(gold, answer, context)) for gold in golds]
    gold, (shown, finding) = min(matches, key=lambda pair: BEST_FIRST.index(pair[1].finding.status))
    if shown is None:
        return Verdict("different", None, "The response gives no answer of the kind asked for.")
    reason = f"Compared {quoted(shown)} with the gold {quoted(gold.text)}: {finding.why}."
    return Verdict(finding.status, shown, reason, answer.claim.committed)


def verdict_with_check(check: "Check", golds: list[Gold], answer: Answer, context: Context) -> Verdict:
    """Where the check cannot decide, a gold can accept. It can refuse only if it is the whole solution."""
    verdict = verdict_by_check(check, answer, context)
    if verdict.status != "unresolved" or not golds:
        return verdict
    by_gold = verdict_on(golds, answer, context)
    return by_gold if by_gold or (check.general and by_gold.status == "different") else verdict


def _match_claim(gold: Gold, answer: Answer, context: Context) -> Match:
    found, claim = match(gold, answer, context), answer.claim
    if not found.finding and claim.whole:
        whole = match(
            gold, Answer(replace(claim, text=claim.whole, rivals=(), is_named=False), answer.question), context
        )
        # A conclusion alone cannot settle a gold that is words or has several parts.
        found = whole if whole.finding or not gold.is_one_value else found
    if not found.finding and claim.boxed and _only_restates(gold, answer, claim.boxed, context):
        return match(gold, Answer.of_text(claim.boxed, answer.question), context)
    return found


def _only_restates(gold: Gold, answer: Answer, boxed: str, context: Context) -> bool:
    """Whether the words after a box give it roughly, or give a letter that the question does not explain."""
    if answer.choice:
        return not gold.choice and not options(answer.question)
    return bool(match(read_gold(boxed, Question()), answer, Context(Question(), rounding=2)).finding)


def match(gold: Gold, answer: Answer, context: Context) -> Match:
    for matcher in _MATCHERS:
        if found := matcher(gold, answer, context):
            return found
    return match_formula(gold, answer, context)


def _match_text(gold: Gold, answer: Answer, context: Context) -> Match | None:
    if gold.text == answer.text and not gold.choice and not context.form:
        return Match(answer.text, equal("the text is identical"))
    return None


def _match_choice(gold: Gold, answer: Answer, context: Context) -> Match | None:
    return match_choice(gold, answer, context, partial(_compare_with_option, context))


def _compare_with_option(context: Context, option: str, given: str) -> Finding:
    """The text of an option is not itself a choice among the question's, so the question is left out."""
    context = replace(context, question=Question(), form=None)
    gold = replace(read_gold(option, context.question), choice=None)
    return match(gold, Answer.of_text(given, context.question), context).finding


def _match_refusal(gold: Gold, answer: Answer, context: Context) -> Match | None:
    if not answer.declines or is_refusal(gold.text):
        return None
    # "No, it cannot be determined" answers a question that asks whether it can.
    says_yes_or_no = gold.truth is not None and answer.truth is not None
    return None if says_yes_or_no else Match(None, different("it declines to answer"))


_MATCHERS: tuple[Callable[[Gold, Answer, Context], Match | None], ...] = (
    _match_text,
    _match_choice,
    _match_refusal,
    match_truth,
    match_time,
    match_parts,
    match_words,
)

"""A gold that is a yes or a no."""

from mathgate.grading.match.formula import compare_formulas
from mathgate.grading.read.answer import Answer
from mathgate.grading.read.gold import Gold, read_gold
from mathgate.grading.read.truth import BOTH_TRUTHS
from mathgate.grading.text.latex import plain
from mathgate.grading.text.mentions import mentions
from mathgate.grading.text.rules import anywhere
from mathgate.grading.text.sentences import last_sentence
from mathgate.grading.verdict import Context, Match, different, equal, unresolved

_IF_SO = anywhere(
    "a request that follows from a yes",
    r"\bif (?:so|yes|it (?:is|does)),? (?:then )?(?:find|give|compute|determine|what)\b",
    yes="is it exact? if so, find f",
    no="is it exact? explain",
)


def match_truth(gold: Gold, answer: Answer, context: Context) -> Match | None:
    if gold.truth is None:
        return None
    passage = answer.claim.passage
    if answer.truth is not None:
        said = "yes" if answer.truth else "no"
        if answer.truth and gold.truth and not _gives_the_rest(gold, answer, context):
            return Match(passage, unresolved("it says yes, but does not give the gold's formula, which is asked for"))
        return Match(said, (equal if answer.truth == gold.truth else different)(f"it says {said}"))
    if BOTH_TRUTHS.find(passage):
        return Match(passage, different("it hedges between yes and no"))
    if answer.claim.has_value and not any(map(str.isalpha, plain(passage))):
        return Match(answer.text, different("it is a value, not a yes or a no"))
    return Match(last_sentence(passage) or passage, unresolved("it says neither yes nor no"))


def _gives_the_rest(gold: Gold, answer: Answer, context: Context) -> bool:
    """Whether it has the value that follows the gold's yes, where the question asks for both."""
    wanted = mentions(last_sentence(gold.text)) if context.question.says(_IF_SO) else []
    if not wanted:
        return True
    rest = read_gold(wanted[-1].text, context.question)
    return bool(compare_formulas(rest, answer, context))

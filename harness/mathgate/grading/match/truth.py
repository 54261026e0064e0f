"""A gold that is a yes or a no."""

from mathgate.grading.read.answer import Answer
from mathgate.grading.read.gold import Gold
from mathgate.grading.read.truth import BOTH_TRUTHS
from mathgate.grading.text.latex import plain
from mathgate.grading.text.sentences import last_sentence
from mathgate.grading.verdict import Context, Match, different, equal, unresolved


def match_truth(gold: Gold, answer: Answer, context: Context) -> Match | None:
    if gold.truth is None:
        return None
    passage = answer.claim.passage
    if answer.truth is not None:
        said = "yes" if answer.truth else "no"
        return Match(said, (equal if answer.truth == gold.truth else different)(f"it says {said}"))
    if BOTH_TRUTHS.find(passage):
        return Match(passage, different("it hedges between yes and no"))
    if answer.claim.has_value and not any(map(str.isalpha, plain(passage))):
        return Match(answer.text, different("it is a value, not a yes or a no"))
    return Match(last_sentence(passage) or passage, unresolved("it says neither yes nor no"))

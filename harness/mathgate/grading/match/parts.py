"""A gold whose parts are named in words, against the same names or none."""

from mathgate.grading.compare.equivalence import equivalent
from mathgate.grading.read.answer import Answer
from mathgate.grading.read.gold import Gold
from mathgate.grading.text.latex import plain
from mathgate.grading.text.words import has_prose
from mathgate.grading.verdict import Context, Match, every
from mathgate.maths.tree import Listing, Node


def match_parts(gold: Gold, answer: Answer, context: Context) -> Match | None:
    if not gold.parts or context.form:
        return None
    theirs = answer.parts
    if theirs.keys() == gold.parts.keys():
        findings = (equivalent(value, theirs[name], context) for name, value in gold.parts.items())
        return Match(answer.text, every(findings, "the named parts match"))
    if theirs or has_prose(plain(answer.claim.passage)) or not isinstance(answer.formula, Node):
        return None
    return Match(answer.text, equivalent(Listing(",", tuple(gold.parts.values())), answer.formula, context))

"""From a reply to the answer that it asserts, without looking at the gold: bound, region, claim."""

from mathgate.grading.extract.bound import bounded
from mathgate.grading.extract.claim import Claim, last_claim
from mathgate.grading.extract.region import find_regions
from mathgate.grading.question import Question


def extract_claim(response: str, question: Question | None = None) -> Claim | None:
    """The three steps at once, for a gold, an integral or a worked solution."""
    question = question or Question()
    return last_claim(find_regions(bounded(response, question)), question)

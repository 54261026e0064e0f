"""Step 4, value: which mathematical object is the claim?"""

import re

from mathgate.grading.extract.claim import Claim
from mathgate.grading.question import Question
from mathgate.grading.read.choice import Choice, as_choice, chosen
from mathgate.grading.read.cleaning import cleaned
from mathgate.grading.read.formula import is_only_a_name, read, read_numeral, read_or_none, read_unless_words
from mathgate.grading.read.parts import Parts, read_parts
from mathgate.grading.read.phrases import as_formula
from mathgate.grading.read.time import Time, read_time
from mathgate.grading.read.truth import last_truth
from mathgate.grading.text.chains import sides
from mathgate.grading.text.clauses import is_refusal
from mathgate.grading.text.latex import plain
from mathgate.maths.quick import cached_property
from mathgate.maths.syntax.parser import ParseError
from mathgate.maths.tree import Node


class Answer:
    """A claim as each type of value. "B", "no" and "3:15" can each be several, and the gold's type says which counts.

    Each reading is None where the claim is not of that type, and is worked out when a matcher first asks for it.
    """

    def __init__(self, claim: Claim, question: Question) -> None:
        self.claim, self.question = claim, question
        self.text = claim.text

    @classmethod
    def of_text(cls, text: str, question: Question) -> "Answer":
        return cls(Claim(text, text, committed=True), question)

    @cached_property
    def formula(self) -> Node | ParseError:
        """Its tree, or why it has none."""
        try:
            return read_numeral(self.text) or read(as_formula(self.text) or self.text)
        except ParseError as error:
            return error

    @cached_property
    def after_subject(self) -> Node | None:
        return read_or_none(self.last_side) if self.last_side else None

    @cached_property
    def last_side(self) -> str | None:
        """The last side of a chain whose first side names what it is the value of, in words or in signs of its own."""
        chain = self.text if "=" in self.text else cleaned(self.text).replace("\\approx", "≈").replace("≈", "=", 1)
        *subjects, value = sides(chain)
        if not subjects or any(_is_worded(side) for side in subjects[1:]):
            return None
        if not (self.claim.is_named or any(map(is_only_a_name, subjects))):
            return None
        return value

    @cached_property
    def choice(self) -> Choice | None:
        """The options that it picks, anywhere in its passage."""
        return chosen(self.claim, self.question)

    @cached_property
    def after_letter(self) -> Node | None:
        """The 12 of "(B) 12"."""
        picked = as_choice(self.text, self.question)
        return read_unless_words(picked.rest) if picked and picked.rest else None

    @cached_property
    def truth(self) -> bool | None:
        return last_truth(self.claim.passage, self.question)

    @property
    def time(self) -> Time | None:
        return read_time(self.text)

    @property
    def parts(self) -> Parts:
        return read_parts(self.claim.passage)

    @property
    def is_only_words(self) -> bool:
        return not self.claim.has_value and not as_formula(self.text) and read_unless_words(self.text) is None

    @property
    def declines(self) -> bool:
        return not self.claim.has_value and is_refusal(self.text) and not as_formula(self.text)


def _is_worded(side: str) -> bool:
    """Words between two equals signs start another statement, as in "max = 11 at x = 3"."""
    return bool(re.search(r"\b(?:at|when|for|with|where|and|or|if|so)\b", plain(side)))

"""Reading the gold, which may be a bare value, a sentence or a whole worked solution."""

import math
import re
from collections.abc import Sequence
from dataclasses import field, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Number

from mathgate.errors import MathgateError
from mathgate.grading.extract import extract_claim
from mathgate.grading.question import Question, question_of
from mathgate.grading.read.choice import Choice, gold_choice
from mathgate.grading.read.cleaning import SHORT
from mathgate.grading.read.formula import read, read_numeral, read_or_none
from mathgate.grading.read.labels import unlabelled
from mathgate.grading.read.parts import Parts, read_parts
from mathgate.grading.read.phrases import as_formula
from mathgate.grading.read.polarity import stated_possibility
from mathgate.grading.read.special import may_be_special, read_constant
from mathgate.grading.read.time import Time, read_time
from mathgate.grading.read.truth import truth_of
from mathgate.grading.text.latex import plain
from mathgate.grading.text.mentions import mentions
from mathgate.grading.text.rules import whole
from mathgate.grading.text.sentences import sentences
from mathgate.grading.text.words import has_prose, is_only_words
from mathgate.maths.quick import immutable
from mathgate.maths.syntax.parser import ParseError
from mathgate.maths.tree import Bracketed, Listing, Node

GoldValue = str | int | float | Fraction | Decimal | Sequence["GoldValue"]

_SIGNS_OF_A_MARK = ("box", "####", "nswer", "答", "답")
_ALTERNATIVES = whole(
    "a gold that says that another answer will do",
    r"(?i)(?P<first>.+?)[ ,;]+\(?(?:(?:both|either|all|any)(?: [a-z]+){0,3} accept(?:ed|able)"
    r"|(?:(?<=\()or|(?:also )?accept(?:ed|able)?:?) (?:approximately |about |equivalently,? )?(?P<after>.+?)"
    r"|(?<=\()(?P<before>.+?) (?:is |was )?also accept(?:ed|able))(?(after)(?:\)|(?<!\))$)|\)?)",
    yes="80 or 81 (both were accepted)",
    no="80 or 81",
)


@immutable
class Gold:
    """The gold as each type of value that it can be. With none, it is prose or is unreadable."""

    text: str
    tree: Node | None = None
    choice: Choice | None = None
    truth: bool | None = None
    time: Time | None = None
    parts: Parts = field(default_factory=dict)
    problem: str | None = None
    """Why it could not be parsed, when it looks like mathematics."""

    @property
    def is_one_value(self) -> bool:
        return self.tree is not None and not self.choice and not isinstance(unlabelled(self.tree), Listing | Bracketed)


def gold_text(gold: object, nested: bool = False) -> str:
    """The gold as text. A list holds the parts of one answer, and a list inside it is a tuple."""
    if isinstance(gold, str):
        return gold.strip()
    if isinstance(gold, Number):
        return _number_text(gold)
    if isinstance(gold, list | tuple):
        parts = ", ".join(gold_text(part, nested=True) for part in gold)
        return f"({parts})" if parts and (nested or isinstance(gold, tuple)) else parts
    raise MathgateError(f"The gold must be text, a number or a list of these, not {type(gold).__name__}.")


def _number_text(number: object) -> str:
    if isinstance(number, float) and math.isnan(number):
        return ""  # an empty cell, as pandas reads it
    if isinstance(number, int) and not isinstance(number, bool):
        return f"{Decimal(number):f}"  # str() refuses more than a few thousand digits
    return str(number).replace("j", "i")


def read_golds(text: str, question: Question) -> list[Gold]:
    """The answers that a gold says are each enough; usually just itself."""
    return [read_gold(one, question) for one in _accepted(text)]


def _accepted(text: str) -> list[str]:
    found = _ALTERNATIVES.find(plain(text)) if len(text) < 300 and ("(" in text or "ccept" in text) else None
    if not found:
        return [text]
    first, other = found["first"], found["before"] or found["after"]
    if not other:
        return re.split(r",? or " if " or " in first else r",? and |, ", first)
    return [first, other] if is_only_words(other) == is_only_words(first) else [text]  # not "2 (or more)"


def read_gold(text: str, question: Question) -> Gold:
    if numeral := read_numeral(text):
        return Gold(text, numeral)
    return (_read if len(text) > SHORT else _read_once)(text, question.text)


def _read(text: str, question_text: str) -> Gold:
    question = question_of(question_text)
    text = _marked_answer(text, question)
    may_be_words = len(text) < 4 or any(map(str.isalpha, text[:400]))
    gold = (_in_words(text, question) if may_be_words else None) or _as_mathematics(text)
    return replace(gold, time=read_time(gold.text), parts=read_parts(gold.text) if may_be_words else {})


# Repeats, several models and training all grade many replies against one gold.
_read_once = lru_cache(maxsize=256)(_read)


def _marked_answer(text: str, question: Question) -> str:
    """The answer of a worked solution, or else the text itself."""
    claim = extract_claim(text) if any(sign in text for sign in _SIGNS_OF_A_MARK) else None
    if not claim or not claim.committed:
        return text
    if not claim.has_value or gold_choice(claim.passage, question):
        return claim.passage
    return claim.whole or claim.text


def _in_words(text: str, question: Question) -> Gold | None:
    if choice := gold_choice(text, question):
        return Gold(text, read_or_none(text), choice=choice)
    if formula := as_formula(text):
        return Gold(text, read(formula))
    truth = truth_of(text)
    if truth is None and len(text) < 40:
        truth = stated_possibility(plain(text).lower(), question)
    if truth is not None:
        return Gold(text, truth=truth)
    return Gold(text) if is_only_words(text) else None


def _as_mathematics(text: str) -> Gold:
    try:
        return Gold(text, read(text))
    except ParseError as error:
        if len(text) <= SHORT and has_prose(text):
            return _value_of_sentence(text) or Gold(text)
        return Gold(text, problem=None if has_prose(plain(text[:SHORT])) else str(error))


def _value_of_sentence(text: str) -> Gold | None:
    """A sentence with several values, or a longer argument, has no one value that is safe to take."""
    parts = sentences(text)
    values = [value for value in mentions(parts[0]) if value.numerals] if len(parts) == 1 else []
    if len(values) != 1:
        return None
    after = parts[0][values[0].end :].split()
    if len(after) > 4 or {"is", "are", "has", "does"}.intersection(after):
        return None  # the value is only what the sentence is about
    claim = extract_claim(text)
    tree = read_or_none(claim.text) if claim and claim.has_value else None
    return Gold(claim.text, tree) if claim and tree else None


def gold_problem(gold: GoldValue, question: str | None = None) -> str | None:
    """Why answers to this gold could only be compared as text, or None when it can be graded by its meaning."""
    text = gold_text(gold)
    if not text:
        return "it is empty"
    found = read_golds(text, Question(question))[0]
    if found.tree or found.choice or found.truth is not None:
        return None
    if found.problem and may_be_special(text) and read_constant(found.text, Question(question)):
        return None
    if found.problem:
        return f"it cannot be read as mathematics: {found.problem}"
    return None if len(found.text.split()) <= 3 else "it is prose, with no single value that can be compared"

"""Reading the gold, which may be a bare value, a sentence or a whole worked solution."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Number

from mathgate.errors import MathgateError
from mathgate.grading.extract.extraction import extract_answer
from mathgate.grading.match.choices import Choice, gold_choice
from mathgate.grading.match.truth import truth_of
from mathgate.grading.match.wording import as_formula, is_wordy
from mathgate.grading.question import Question
from mathgate.grading.read.cleaning import SHORT
from mathgate.grading.read.reading import plain, read, read_numeral, read_or_none
from mathgate.grading.text.patterns import regex
from mathgate.grading.text.prose import has_prose, mentions, sentences
from mathgate.maths.syntax.parser import ParseError
from mathgate.maths.tree import Node

GoldValue = str | int | float | Fraction | Decimal | Sequence["GoldValue"]
_ALTERNATIVES = regex(
    r"(?P<first>.+?)[ ,;]+\(?(?:(?:both|either|all|any)(?: [a-z]+){0,3} accept(?:ed|able)"
    r"|(?:(?<=\()or|(?:also )?accept(?:ed|able)?:?) (?:approximately |about |equivalently,? )?(?P<after>.+?)"
    r"|(?<=\()(?P<before>.+?) (?:is |was )?also accept(?:ed|able))(?(after)(?:\)|(?<!\))$)|\)?)",
    re.IGNORECASE,
)
_MARKERS = ("box", "####", "nswer", "答", "답")


@dataclass(frozen=True, slots=True)
class Gold:
    """At most one of `choice` and `truth` is set. With neither, and no tree, the gold is prose or is unreadable."""

    text: str
    tree: Node | None = None
    choice: Choice | None = None
    truth: bool | None = None
    problem: str | None = None
    """Why it could not be parsed, when it looks like mathematics."""


def gold_text(gold: object, nested: bool = False) -> str:
    """The gold as text. A list holds the parts of one answer, and a list inside it is a tuple."""
    if isinstance(gold, str):
        return gold.strip()
    if isinstance(gold, float) and not math.isfinite(gold):
        return "" if math.isnan(gold) else str(gold)
    if isinstance(gold, int) and not isinstance(gold, bool):
        return f"{Decimal(gold):f}"  # str() refuses more than a few thousand digits
    if isinstance(gold, Number):
        return str(gold).replace("j", "i")
    if isinstance(gold, list | tuple):
        parts = ", ".join(gold_text(part, nested=True) for part in gold)
        return f"({parts})" if parts and (nested or isinstance(gold, tuple)) else parts
    raise MathgateError(f"The gold must be text, a number or a list of these, not {type(gold).__name__}.")


def accepted(text: str) -> list[str]:
    """The answers that a gold says are each enough, as in "80 or 81 (both were accepted)"; usually just itself."""
    found = _ALTERNATIVES.fullmatch(plain(text)) if len(text) < 300 and ("(" in text or "ccept" in text) else None
    if not found:
        return [text]
    if other := found["before"] or found["after"]:
        return [found["first"], other] if is_wordy(other) == is_wordy(found["first"]) else [text]  # not "2 (or more)"
    return re.split(r",? or " if " or " in found["first"] else r",? and |, ", found["first"])


def read_gold(text: str, question: Question) -> Gold:
    if numeral := read_numeral(text):
        return Gold(text, numeral)
    return (_read if len(text) > SHORT else _read_once)(text, question.text)


def _read(text: str, question_text: str) -> Gold:
    question = Question(question_text)
    if any(marker in text for marker in _MARKERS):
        found = extract_answer(text)
        if found and found.committed:
            text = found.text if found.has_value and not gold_choice(found.passage, question) else found.passage
    if len(text) < 4 or any(map(str.isalpha, text[:400])):
        if choice := gold_choice(text, question):
            return Gold(text, read_or_none(text), choice=choice)
        if formula := as_formula(text):
            return Gold(text, read(formula))
        if (truth := truth_of(text, question)) is not None:
            return Gold(text, truth=truth)
        if is_wordy(text):
            return Gold(text)
    try:
        return Gold(text, read(text))
    except ParseError as error:
        if len(text) > 2000 or not has_prose(text):
            return Gold(text, problem=None if has_prose(plain(text[:2000])) else str(error))
    # A sentence with several values, or a longer argument, has no one value that is safe to take.
    parts = sentences(text)
    values = [value for value in mentions(parts[-1]) if any(map(str.isdigit, value.text))] if parts else []
    found = extract_answer(text) if len(values) == 1 and len(parts) == 1 else None
    if found and found.has_value and (tree := read_or_none(found.text)):
        after = parts[0][values[0].end :].split()
        if len(after) <= 4 and not {"is", "are", "has", "does"}.intersection(after):
            return Gold(found.text, tree)
    return Gold(text)


# Repeats, several models and training all grade many replies against one gold.
_read_once = lru_cache(maxsize=256)(_read)


def gold_problem(gold: GoldValue, question: str | None = None) -> str | None:
    """Why answers to this gold could only be compared as text, or None when it can be graded by its meaning."""
    text = gold_text(gold)
    if not text:
        return "it is empty"
    found = read_gold(accepted(text)[0], Question(question))
    if found.tree or found.choice or found.truth is not None:
        return None
    if found.problem:
        return f"it cannot be read as mathematics: {found.problem}"
    return None if len(found.text.split()) <= 3 else "it is prose, with no single value that can be compared"

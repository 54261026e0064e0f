"""Whether a solution in words speaks of the things that its problem does."""

import re
from typing import Literal

from mathgate.grading.text.rules import anywhere
from mathgate.maths.syntax.vocabulary import words

_WORD = anywhere("a word that is no command", r"(?<![\\A-Za-z])[A-Za-z]{3,}", yes="Ann", no=r"\frac")
_FORMULA = anywhere("a sign of a formula", r"[\\=^_]|\$[^ $]+\$", yes="$x$ apples", no="$5 or $6")
_NAME = anywhere(
    "a name inside a sentence",
    r"(?:(?<=[a-z,] )|(?<=^If ))[A-Z][a-z]{2,}(?= [a-z]|['’]s)",
    yes="so Dana runs",
    no="Then she runs",
)
_GENERAL = words(
    "the and are was were has have had how many much what find each there does did that this its for will with from "
    "they she her his him them their then than more less total number per all one two three four five can would "
    "after before first second now let get gets gives give make makes need needs left answer final thus therefore "
    "since because which times time amount cost costs sum step solve value calculate into out also but not you "
    "half twice remaining other every day days hour hours minutes week dollars money spent equation both sides "
    "multiply divide add subtract result using use have compute determine follows obtain hence"
)
_STEM = 4


def _things(text: str) -> set[str]:
    found = (word[0].lower() for word in _WORD.find_all(text))
    return {word.removesuffix("s")[:_STEM] for word in found if word not in _GENERAL}


def _names_someone_else(problem: str, solution: str) -> bool:
    """It has a person or place of its own, and none of the problem's."""
    own = {found[0] for found in _NAME.find_all(solution) if _things(found[0]) and found[0].lower() not in solution}
    asked = _things(" ".join(re.findall(r"\b[A-Z][a-z]{2,}", problem)))
    return bool(own and asked) and not _things(" ".join(own)) & _things(problem) and not asked & _things(solution)


def is_story(problem: str) -> bool:
    """Whether it is told in English words, with no formula."""
    return (
        bool(re.search(r"(?i)\b(?:the|how|what)\b", problem))
        and len(_things(problem)) > 1
        and not _FORMULA.find(problem)
    )


def subject_of(problem: str, steps: list[str]) -> Literal["same", "other", "unnamed"]:
    """Small numbers recur from one problem to the next, so in a story their agreeing proves little by itself."""
    asked, said = _things(problem), _things(" ".join(steps))
    if not is_story(problem):
        return "same"
    if len(asked & said) > min(len(asked), len(said)) / 4:
        return "other" if _names_someone_else(problem, " ".join(steps)) else "same"
    return "unnamed" if len(said) < 2 else "other"

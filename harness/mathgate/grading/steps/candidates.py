"""Puts the tuples that are called solutions into the problem's own equations."""

import re
from collections.abc import Iterator
from functools import partial

from mathgate.grading.steps import wording
from mathgate.grading.steps.claims import Finding, invalid, unchecked, valid
from mathgate.grading.steps.facts import Fact
from mathgate.grading.steps.knowledge import Statement
from mathgate.grading.steps.points import shown, shown_point
from mathgate.grading.text.rules import anywhere
from mathgate.grading.text.sentences import sentences
from mathgate.maths.values.exact import Work

_UNKNOWNS = anywhere("a tuple of letters", r"\( ?([A-Za-z](?:, ?[A-Za-z]){1,4}) ?\)", yes="(x, y)", no="(x, 2)")
_VALUES = anywhere(
    "a tuple of whole numbers", r"(?<![\w])\( ?(-?\d{1,9}(?:, ?-?\d{1,9}){1,4}) ?\)", yes="(1, -2)", no="f(1, 2)"
)
_CALLED_SOLUTIONS = anywhere(
    "words that call what follows solutions",
    r"(?i)\bsolutions?\b[^.(]{0,80}\b(?:are|is)\b|\bsatisf(?:y|ies|ying) the (?:original |given )?equation"
    r"|\bsolutions?:",
    yes="the solutions are",
    no="the candidates are",
)
_HEDGED = anywhere(
    "a word that holds back from calling them solutions",
    r"(?i)\b(?:not|no|potential|possible(?! comb)|candidates?"
    r"|check|test|if|whether|factors?|mod\w*|instead|but)\b|n['’]t",
    yes="possible solutions",
    no="the only solutions",
)
_MOST_TUPLES = 12


def claimed_solutions(text: str, problem: str, given: list[Statement]) -> Iterator[Fact]:
    for sentence in sentences(text, at_lines=False) if given else ():
        words = re.sub(r"\\(?:left|right|boxed)", "", wording.plain(sentence))
        called = _CALLED_SOLUTIONS.find(words)
        header = called and (_UNKNOWNS.find(words) or _UNKNOWNS.find(re.sub(r"\\left|\\right", "", problem)))
        if called and header and not _HEDGED.find(words):
            yield from _tuples(words[called.end() :], header[0], given, max(text.find(sentence), 0))


def _tuples(words: str, header: str, given: list[Statement], position: int) -> Iterator[Fact]:
    names = re.findall("[A-Za-z]", header)
    equations = [one for one in given if one.relation == "=" and one.names == set(names)]
    for found in list(_VALUES.find_all(words))[:_MOST_TUPLES] if equations else ():
        values = found[1].replace(" ", "").split(",")
        if len(values) == len(names):
            check = partial(_satisfies, dict(zip(names, map(complex, values), strict=True)), equations)
            yield Fact(f"{header} = {found[0]}", "", "", check, position, values, False)


def _satisfies(point: dict[str, complex], equations: list[Statement], work: Work) -> Finding:
    for equation in equations:
        work.spend(100)
        outcomes = {option.holds(point, 1e-9) for option in equation.options}
        if outcomes == {False}:
            left, right = map(shown, equation.options[0].sides(point))
            return invalid(f"At {shown_point(point)} the sides of {equation.text} are {left} and {right}.")
        if True not in outcomes:
            return unchecked("The problem's equation has no value there.")
    return valid("It satisfies the problem's equation.")

"""Questions about the roots of one equation in one variable."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from mathgate.grading.audit import algebra
from mathgate.grading.audit.answers import Expected
from mathgate.grading.audit.values import value_of
from mathgate.grading.audit.wording import Question
from mathgate.maths.syntax.parser import parse
from mathgate.maths.tree import Relation, Symbol

SOLVING = {"solve", "roots"}


def about_roots(question: Question, equation: Relation, name: str) -> Expected | None:
    left_side = algebra.left_side(equation, name)
    if question.cues - {"simplify"} == {"discriminant"}:
        # Scaling an equation changes its discriminant, so it must come in the standard form.
        is_standard = left_side.degree() == 2 and equation.operands[1] == parse("0")
        return Expected("the discriminant", [str(left_side.discriminant())]) if is_standard else None
    roots, cues = algebra.real_roots(left_side), question.cues - SOLVING - {"factor", "simplify"}
    if "factor" in question.cues and not question.cues & SOLVING:
        return None
    if cues == {"difference"}:
        return _difference(roots)
    if "roots" in question.cues and cues & {"sum", "product", "count"}:
        return _of_all_roots(cues, roots, left_side)
    return _some_roots(question, cues, roots, equation, name, is_double=len(roots) == 1 < left_side.degree())


def _difference(roots: list[algebra.Root]) -> Expected | None:
    if len(roots) != 2:
        return None
    gap = f"({roots[1].text}) - ({roots[0].text})"
    return replace(value_of(parse(gap)), task="the difference of the roots", doubtful=[f"-({gap})"])


def _of_all_roots(cues: set[str], roots: list[algebra.Root], left_side: Any) -> Expected | None:
    are_simple = len(roots) == left_side.degree()  # a double root may count once or twice
    if cues == {"count", "distinct"} or (cues == {"count"} and are_simple):
        return Expected("the number of roots", [str(len(roots))])
    if are_simple and cues == {"sum", "squares"}:
        squares = parse(" + ".join(f"({root.text})^2" for root in roots))
        return replace(value_of(squares), task="the sum of the squares of the roots")
    return _sum_or_product(min(cues), roots, left_side) if are_simple and cues in ({"sum"}, {"product"}) else None


def _sum_or_product(cue: str, roots: list[algebra.Root], left_side: Any) -> Expected:
    numbers = list(map(algebra.rational, left_side.coeffs()))
    total = -numbers[-2] / numbers[-1] if cue == "sum" else (-1) ** len(roots) * numbers[0] / numbers[-1]
    # "Solve it, and find the sum" may fairly be answered with the roots too.
    both = ", ".join([*(root.text for root in roots), str(total)])
    return Expected(f"the {cue} of the roots", [str(total)], doubtful=[both])


def _some_roots(
    question: Question, cues: set[str], roots: list[algebra.Root], equation: Relation, name: str, is_double: bool
) -> Expected | None:
    if is_double and cues == {"double_root"}:
        cues = set()
    texts = [root.text for root in _chosen(roots, cues)]
    if not texts or ("length" in cues and (len(texts) > 1 or Symbol(name) not in question.formulas)):
        return None
    task = f"the {' '.join(sorted(cues))} root".replace("length root", "length") if cues else "the solutions"
    return Expected(task, _spellings(texts, name, is_double), working=[equation])


def _chosen(roots: list[algebra.Root], cues: set[str]) -> list[algebra.Root]:
    if not cues <= CHOICES.keys():
        return []
    for cue in sorted(cues, key=lambda cue: cue in ("larger", "smaller")):
        roots = CHOICES[cue](roots)
    return roots


def _spellings(texts: list[str], name: str, is_double: bool) -> list[str]:
    spellings = [", ".join(texts), ", ".join(f"{name} = {text}" for text in texts)]
    return [*spellings, f"{texts[0]}, {texts[0]}"] if is_double else spellings


def _is_whole(root: algebra.Root) -> bool:
    return root.exact is not None and root.exact.denominator == 1


CHOICES: dict[str, Callable[[list[algebra.Root]], list[algebra.Root]]] = {
    "larger": lambda roots: roots[-1:],
    "smaller": lambda roots: roots[:1],
    "positive": lambda roots: [root for root in roots if root.size > 0],
    "length": lambda roots: [root for root in roots if root.size > 0],
    "nonzero": lambda roots: [root for root in roots if root.exact != 0],
    "negative": lambda roots: [root for root in roots if root.size < 0],
    "integer": lambda roots: list(filter(_is_whole, roots)),
    "natural": lambda roots: [root for root in roots if _is_whole(root) and root.size > 0],
}

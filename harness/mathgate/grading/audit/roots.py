"""Questions about the roots of one equation in one variable."""

from collections.abc import Callable
from dataclasses import replace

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
    roots, cues = algebra.real_roots(left_side), question.cues - SOLVING
    if "factor" in cues and not question.cues & SOLVING:
        return None
    cues -= {"factor", "simplify"}
    if cues == {"double_root"} and len(roots) == 1 < left_side.degree():
        cues = set()
    if cues == {"sum", "squares"} and "roots" in question.cues and len(roots) == left_side.degree():
        squares = parse(" + ".join(f"({root.text})^2" for root in roots))
        return replace(value_of(squares), task="the sum of the squares of the roots")
    if cues in ({"sum"}, {"product"}) and "roots" in question.cues:
        # A double root may count once or twice.
        if len(roots) < left_side.degree():
            return None
        numbers = [algebra.rational(number) for number in left_side.coeffs()]
        total = -numbers[-2] / numbers[-1] if "sum" in cues else (-1) ** len(roots) * numbers[0] / numbers[-1]
        # "Solve it, and find the sum" may fairly be answered with the roots too.
        both = [", ".join([*(root.text for root in roots), str(total)])]
        return Expected(f"the {min(cues)} of the roots", [str(total)], doubtful=both)
    if cues == {"difference"} and len(roots) == 2:
        gap = f"({roots[1].text}) - ({roots[0].text})"
        return replace(value_of(parse(gap)), task="the difference of the roots", doubtful=[f"-({gap})"])
    if "roots" in question.cues and (
        cues == {"count", "distinct"} or (cues == {"count"} and len(roots) == left_side.degree())
    ):
        return Expected("the number of roots", [str(len(roots))])
    chosen = roots
    for cue in sorted(cues, key=lambda cue: cue in ("larger", "smaller")):
        if cue not in CHOICES:
            return None
        chosen = CHOICES[cue](chosen)
    if not chosen or ("length" in cues and (len(chosen) > 1 or Symbol(name) not in question.formulas)):
        return None
    texts = [root.text for root in chosen]
    spellings = [", ".join(texts), ", ".join(f"{name} = {text}" for text in texts)]
    spellings += [f"{texts[0]}, {texts[0]}"] if len(roots) == 1 < left_side.degree() else []
    task = f"the {' '.join(sorted(cues))} root".replace("length root", "length") if cues else "the solutions"
    return Expected(task, spellings, working=[equation])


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

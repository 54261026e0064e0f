"""Checks the boxed answer against the value that the steps gave to what the problem asks for."""

import re

from mathgate.grading.extract.boxes import last_box
from mathgate.grading.steps import wording
from mathgate.grading.steps.arithmetic import compare
from mathgate.grading.steps.chains import Notation, Side, chains_of, read_side
from mathgate.grading.steps.claims import Claim, Finding, invalid, unchecked, valid
from mathgate.grading.steps.doubts import Setting
from mathgate.grading.steps.graph import Move
from mathgate.grading.steps.knowledge import Knowledge
from mathgate.grading.steps.values import NO_VALUE, unknowns
from mathgate.grading.text.rules import anywhere, whole
from mathgate.maths.values.exact import Work

_ASKED = anywhere(
    "a request for one letter",
    r"(?:[Ff]ind|[Ww]hat is|[Cc]ompute|[Dd]etermine|[Ss]olve for)(?: the value of)? +([a-zA-Z]) *[.?:]",
    yes="Find the value of x.",
    no="Find x + y.",
)
_TO_SOLVE = whole(
    "a problem that is only an equation",
    r"\s*Solve\b[^A-Za-z]*(?:[a-z][^A-Za-z]+)+",
    yes="Solve 2x = 4.",
    no="Solve 2x = 4 and double it.",
)
_ANNOUNCED = whole(
    "words that only lead up to the box",
    r"(?i)(?:\W|so|thus|hence|therefore|the|final|answer|result|is|boxed|step \d+)*",
    yes="So the answer is",
    no="So twice that is",
)
_BARE_TASK = whole(
    "a problem that is only a calculation",
    r"\s*(?:Compute|Calculate|Evaluate|Simplify|What is)\b[^A-Za-z]*(?:\\[a-z]+[^A-Za-z]*)*",
    yes="Compute 2 + 3.",
    no="Compute 2 + 3 and halve it.",
)


def boxed_answer(problem: str, steps: list[str], knowledge: Knowledge, notation: Notation) -> Move | None:
    step, box = next(((n, box) for n in reversed(range(len(steps))) if (box := last_box(steps[n]))), (0, None))
    before = steps[step].rpartition("\\boxed")[0]
    # A box that ends a chain has been checked as its last link.
    if box is None or "=" in box or before.rstrip(" $\\(").endswith(("=", "approx")):
        return None
    answer = read_side(box.replace("\\$", ""), notation)
    answer.tree = knowledge.read(answer.tree) if answer.tree else None
    finding = unchecked("The steps give no value that it must have.")
    if answer.tree and not unknowns(answer.tree):
        try:
            finding = _against_steps(problem, [*steps[:step], before], answer, knowledge, notation) or finding
        except NO_VALUE:
            finding = unchecked("It could not be evaluated.")
    return Move(Claim(step, f"\\boxed{{{box[:300]}}}", finding.status, finding.reason), Side(""), Side(""))


def _against_steps(
    problem: str, steps: list[str], answer: Side, knowledge: Knowledge, notation: Notation
) -> Finding | None:
    setting, question = Setting(Work(), problem + steps[-1]), wording.plain(problem)
    text = "\n".join(steps[-2:])
    chains = [chain for chain in chains_of(text, 0, notation) if chain.relations]
    if not chains or not (last := chains[-1].sides[-1]).tree or unknowns(last.tree) or not last.is_whole:
        return None
    chain = chains[-1]
    if chain.relations[-1] not in ("=", "approx") or chain.modulus:
        return None
    finding = compare(Side("", last.tree), "=", Side("", answer.tree), setting)
    if finding.status == "valid":
        return valid("It is the value that the last calculation gave.")
    asked = set(
        _ASKED.compiled.findall(question) or (re.findall("[a-z]", question[6:]) if _TO_SOLVE.find(question) else ())
    )
    is_asked = asked == {chain.sides[0].key} and len(knowledge.values.get(chain.sides[0].key, ())) == 1
    is_announced = len(rest := text[chain.formula.end :]) < 80 and _ANNOUNCED.find(rest)
    if finding.status == "invalid" and is_announced and (is_asked or _BARE_TASK.find(question)):
        witness = finding.reason.replace("The left side is", "The last calculation gave")
        return invalid(witness.replace("the right side is", "the box holds"))
    return None

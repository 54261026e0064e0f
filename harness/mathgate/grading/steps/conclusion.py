"""Checks the boxed answer against the value that the steps gave to what the problem asks for."""

import re

from mathgate.grading.extract.boxes import last_box
from mathgate.grading.steps import wording
from mathgate.grading.steps.arithmetic import compare
from mathgate.grading.steps.chains import Chain, Notation, Side, chains_of, read_side
from mathgate.grading.steps.claims import Claim, Finding, invalid, unchecked, valid
from mathgate.grading.steps.doubts import Setting
from mathgate.grading.steps.graph import Move
from mathgate.grading.steps.knowledge import Knowledge
from mathgate.grading.steps.values import NO_VALUE, unknowns
from mathgate.grading.text.rules import anywhere, whole
from mathgate.maths.values.exact import Work

_ASKED = anywhere(
    "a request for one letter or formula",
    r"(?:[Ff]ind|[Ww]hat is|[Cc]ompute|[Dd]etermine|[Ss]olve for|[Ee]valuate)(?: the value of)? +"
    r"((?:\\[a-z]+|(?![a-z]{3})[^.?:,\\]){1,60}?) *(?:[.?:]|if |when |given )",
    yes="Find the value of x + y.",
    no="Find x in hours.",
)
_TO_SOLVE = whole(
    "a problem that is only an equation",
    r"\s*Solve\b[^A-Za-z]*(?:[a-z][^A-Za-z]+)+",
    yes="Solve 2x = 4.",
    no="Solve 2x = 4 and double it.",
)
_BARE_TASK = whole(
    "a problem that is only a calculation",
    r"\s*(?:Compute|Calculate|Evaluate|Simplify|What is)\b[^A-Za-z]*(?:\\[a-z]+[^A-Za-z]*)*",
    yes="Compute 2 + 3.",
    no="Compute 2 + 3 and halve it.",
)


def boxed_answer(problem: str, steps: list[str], knowledge: Knowledge, notation: Notation) -> Move | None:
    step, box = _last_boxed(steps)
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


def _last_boxed(steps: list[str]) -> tuple[int, str | None]:
    return next(((n, box) for n in reversed(range(len(steps))) if (box := last_box(steps[n]))), (0, None))


def _against_steps(
    problem: str, steps: list[str], answer: Side, knowledge: Knowledge, notation: Notation
) -> Finding | None:
    text = "\n".join(steps[-3:])
    chains = [chain for chain in chains_of(text, 0, notation) if chain.relations]
    if not chains or not _ends_in_a_value(chains[-1]):
        return None
    setting, question = Setting(Work(), problem + steps[-1]), wording.plain(problem)

    def against(chain: Chain) -> Finding:
        return compare(Side("", chain.sides[-1].tree), "=", Side("", answer.tree), setting)

    if against(chains[-1]).status == "valid":
        return valid("It is the value that the last calculation gave.")
    is_announced = _announces(text[chains[-1].formula.end :])
    chain = chains[-1] if _BARE_TASK.find(question) else _giving_what_is_asked(question, chains, knowledge)
    if chain and is_announced and (finding := against(chain)).status == "invalid":
        witness = finding.reason.replace("The left side is", "The steps gave")
        return invalid(witness.replace("the right side is", "the box holds"))
    return None


def _announces(words: str) -> bool:
    return len(words) < 80 and bool(wording.ANNOUNCED.find(wording.plain(words)))


def _asked(question: str) -> set[str]:
    letters = re.findall("[a-z]", question[6:]) if _TO_SOLVE.find(question) else []
    return {Side(text).key for text in _ASKED.compiled.findall(question) or letters}


def _ends_in_a_value(chain: Chain) -> bool:
    last = chain.sides[-1]
    is_value = last.tree is not None and not unknowns(last.tree) and last.is_whole
    return is_value and chain.relations[-1] in ("=", "approx") and not chain.modulus


def _giving_what_is_asked(question: str, chains: list[Chain], knowledge: Knowledge) -> Chain | None:
    """The last chain, but for checks in plain numbers, if it gives the one value of the one thing asked for."""
    chain = next((one for one in reversed(chains) if not one.sides[0].tree or unknowns(one.sides[0].tree)), None)
    if chain is None or _asked(question) != {chain.sides[0].key} or not _ends_in_a_value(chain):
        return None
    return chain if len(knowledge.values.get(chain.sides[0].key, ())) <= 1 else None

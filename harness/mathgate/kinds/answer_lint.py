"""Faults of `answer` items that would waste a run."""

import re
from collections.abc import Iterator
from string import ascii_uppercase
from typing import TYPE_CHECKING

from mathgate.errors import clip
from mathgate.grading.extract.boxes import last_box
from mathgate.grading.read.gold import gold_problem
from mathgate.grading.verify import verify

if TYPE_CHECKING:
    from mathgate.kinds.answer import AnswerItem, AnswerSpec

_GIVEAWAY = re.compile(
    r"(?:\b(?:answer|solution|result)(?: is| should be| will be|:| =)|####|정답은?:?)"
    r"\s*([^\n]{1,80}?)\s*(?:[.!)]*\s*$|\.\s|\n)",
    re.IGNORECASE,
)


def answer_faults(spec: "AnswerSpec", items: "list[AnswerItem]") -> Iterator[tuple[str, str]]:
    seen: dict[str, AnswerItem] = {}
    examples = {_plain(example.question) for example in spec.prompt.examples}
    for item in items:
        text = _plain(item.full_question)
        if (first := seen.setdefault(text, item)) is not item:
            conflict = (
                "" if not (first.answer and item.answer) or verify(first.answer, item.answer) else ", with another gold"
            )
            yield item.id, f"It asks the same as {first.id}{conflict}. Remove one."
        if text in examples:
            yield item.id, "It is also one of the prompt's worked examples, which gives its answer away. Change one."
        if item.answer and not (item.grader or spec.grader) and (fault := _gold_fault(spec, item)):
            yield item.id, fault


def _gold_fault(spec: "AnswerSpec", item: "AnswerItem") -> str | None:
    from mathgate.grading.problems.golds import failure_of_gold  # it loads python-flint, which a run may not need

    gold, question = f"Its gold {clip(item.answer)!r}", item.full_question
    if failure := failure_of_gold(item.answer, question, item.check.given if item.check else None):
        return f"{gold} fails its own problem: {failure}. Mend one of the two, or give the right gold under `errata`."
    if not item.check and (problem := gold_problem(item.answer, question)):
        return f"{gold} cannot be graded: {problem}. Write it as a value or in LaTeX."
    if (form := item.form or spec.form) and not verify(item.answer, item.answer, question, form=form):
        return f"{gold} is not itself in the form {form}. Mend one of the two."
    if item.choices and not _is_a_choice(item):
        return f"{gold} is none of its choices. Give a choice's letter or text."
    if leak := _leak(item):
        return f"Its question gives the answer away, as {clip(leak)!r}. Take that out."
    return None


def _plain(question: str) -> str:
    return "".join(question.lower().replace("$", "").split()).rstrip(".?")


def _is_a_choice(item: "AnswerItem") -> bool:
    letters = set(ascii_uppercase[: len(item.choices)])
    named = {part.strip("(). ").upper() for part in item.answer.split(",")}
    return named <= letters or any(verify(item.answer, choice) for choice in item.choices if choice.strip())


def _leak(item: "AnswerItem") -> str | None:
    """A number that merely occurs in the question is no leak; one that it announces is, and so is a long formula."""
    announced = filter(None, [last_box(item.question), *_GIVEAWAY.findall(item.question)])
    if leak := next((text for text in announced if verify(item.answer, text)), None):
        return leak
    gold = _plain(item.answer)
    is_distinctive = (
        len(gold) >= 10 and bool(re.search(r"[\\^+]", gold)) and not item.choices and "(a)" not in item.question.lower()
    )
    return item.answer if is_distinctive and gold in _plain(item.question) else None

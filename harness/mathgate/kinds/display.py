"""How a kind shows one case to a reviewer. The HTML report lays it out, and knows no kind."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from mathgate.files import Json
from mathgate.kinds.facts import Record, RefutedStep, Row, StepClaim

Tone = Literal["good", "bad", "unsure"]
_THINKING = re.compile(r"(?:\s*<(?:think|thinking|reasoning)>)?(.*)</(?:think|thinking|reasoning)>", re.DOTALL)
_ENDLESS_THINKING = re.compile(r"\s*<(?:think|thinking|reasoning)>(.*)", re.DOTALL)
_ANSWER_CUE = re.compile(
    r"(?:boxed\s*\{|answer\b[^\n.]{0,20}?|####|final_expression_latex)[^\w\n]{0,12}\Z", re.IGNORECASE
)
_LONGEST_SOUGHT = 500
_CHECKS = {"solves": "solutions of", "antiderivative": "antiderivatives of", "span": "bases for the span of"}


class Standing(NamedTuple):
    """The badge of a case."""

    label: str
    tone: Tone


class Mark(NamedTuple):
    """A stretch of a passage to point out."""

    start: int
    end: int
    role: Literal["answer", "refuted"]
    label: str


@dataclass(frozen=True)
class Passage:
    label: str
    text: str
    form: Literal["prose", "formula", "sentence", "verbatim"] = "prose"
    """Markdown with mathematics in it; a value, perhaps in bare LaTeX; our own wording; or text to leave alone."""
    is_folded: bool = False
    marks: Sequence[Mark] = ()


@dataclass
class Display:
    problem: list[Passage]
    """What was asked, which is the same for every system."""
    reply: list[Passage]
    claims: Sequence[StepClaim] = ()
    facets: dict[str, str] = field(default_factory=dict)
    """What the cases can be filtered by, beside their outcome, suite, system and tags."""


def expected(item: Json) -> str:
    """The gold, and what a `check` asks for."""
    check, gold = item.get("check") or {}, item.get("answer") or ""
    wanted = next((f"{words} {_listed(check[key])}" for key, words in _CHECKS.items() if check.get(key)), None)
    if wanted is None:
        return gold
    wanted = f"{'The whole family of' if check.get('general') else 'Any of'} the {wanted}"
    return f"{wanted}, such as {gold}" if gold else wanted


def _listed(value: str | list[Any]) -> str:
    return value if isinstance(value, str) else ", ".join(map(str, value))


def solving_display(record: Record, steps: Sequence[str] = ()) -> Display:
    """`steps` are the reply's, as the step checker counted them."""
    item = record["item"]
    choices = (f"({chr(ord('A') + index)}) {choice}" for index, choice in enumerate(item.get("choices", ())))
    problem = [
        Passage("Question", item.get("question") or ""),
        Passage("Choices", "\n".join(choices)),
        Passage("Integral", f"\\[{item['integral'].strip('$ ')}\\]" if "integral" in item else ""),
        Passage("Expected", item.get("answer") or expected(item), "formula" if item.get("answer") else "verbatim"),
        Passage("Reference value", record.get("reference_value") or "", "verbatim"),
    ]
    thinking, said = _apart(record.get("response", ""))
    claims, answer = record.get("claims", []), record.get("answer") or ""
    reply = [
        Passage("Extracted answer", answer, "formula"),
        Passage("Thinking", "\n\n".join(filter(None, [record.get("reasoning"), thinking])), is_folded=True),
        Passage("Reply", said, marks=[*_refuted_marks(said, steps, claims), *_answer_marks(said, answer)]),
    ]
    if "gap" in record and "refuted" not in record:
        reply.append(Passage("First gap", quoted(record["gap"]), "sentence"))
    facets = {"steps": reasoning_of(record)} if "refuted" in record or "derived" in record else {}
    return Display(written(problem), written(reply), claims, facets)


def reasoning_of(row: Row | Record) -> str:
    return "refuted" if "refuted" in row else "derived" if row.get("derived") else "stated"


def quoted(claim: RefutedStep) -> str:
    return f"step {claim['step'] + 1}: " + ". ".join(filter(None, [claim["text"], claim["reason"]]))


def written(passages: Sequence[Passage]) -> list[Passage]:
    return [passage for passage in passages if passage.text.strip()]


def _apart(response: str) -> tuple[str, str]:
    """The thinking and the rest. Some servers leave out the opening tag, and a cut-off reply the closing one."""
    found = _THINKING.match(response) or _ENDLESS_THINKING.match(response)
    return (found[1].strip(), response[found.end() :].lstrip()) if found else ("", response)


def _places(sought: str, text: str) -> list[tuple[int, int]]:
    """Where something stands in a text, however that is spaced, and not as a part of a longer number or word."""
    letters = "".join(sought.split())
    if not letters or len(letters) > _LONGEST_SOUGHT:
        return []
    places = list(_exact_places(sought, text))
    if not places:
        # Compiling a pattern for each case is slow, so it is the second try. JSON doubles a formula's backslashes.
        spaced = r"[\s$*]*+".join(r"\\{1,2}" if letter == "\\" else re.escape(letter) for letter in letters)
        places = [found.span() for found in re.finditer(spaced, text)]
    return [(start, end) for start, end in places if not _joins(text, start) and not _joins(text, end)]


def _exact_places(sought: str, text: str) -> Iterator[tuple[int, int]]:
    start = -1
    while (start := text.find(sought, start + 1)) >= 0:
        yield start, start + len(sought)


def _joins(text: str, gap: int) -> bool:
    """Whether a number or a word runs on across this gap between two characters."""
    before, after = text[max(0, gap - 2) : gap].rjust(2), text[gap : gap + 2].ljust(2)
    return bool(re.fullmatch(r".\d\d.|.\d[.,]\d|\d[.,]\d.|.[A-Za-z]{2}.", before + after, re.DOTALL))


def _answer_marks(said: str, answer: str) -> Iterator[Mark]:
    """The last place where the answer is announced, or else the last where it stands."""
    places = _places(answer, said)[-50:]
    announced = [place for place in places if _ANSWER_CUE.search(said, max(0, place[0] - 50), place[0])]
    if places:
        yield Mark(*(announced or places)[-1], "answer", "answer")


def _refuted_marks(said: str, steps: Sequence[str], claims: Sequence[StepClaim]) -> Iterator[Mark]:
    refuted = {claim["step"]: claim["text"] for claim in reversed(claims) if claim["status"] == "invalid"}
    position = 0
    for number, step in enumerate(steps):
        start = said.find(step, position)
        if start < 0:
            continue
        position = start + len(step)
        if number in refuted:
            # A claim may be one link of a longer chain, and so stand nowhere as it is quoted.
            first, last = next(iter(_places(refuted[number], step)), (0, len(step)))
            yield Mark(start + first, start + last, "refuted", f"step {number + 1}: refuted")

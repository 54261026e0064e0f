"""Chooses a thread's integral and references. Numerical agreement decides, and the look of a formula breaks ties."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mathgate.cleo.candidates import Candidate, answers_of, integrals_of, statements_of
from mathgate.cleo.definitions import bare_name
from mathgate.cleo.equations import INTEGRAL, tree_of
from mathgate.cleo.hints import stated_values, without_hints
from mathgate.cleo.posts import pieces_of
from mathgate.cleo.prompts import full_question
from mathgate.cleo.values import HINT_TOLERANCE, Value, as_hinted, computed
from mathgate.maths.syntax.macros import Macros

_DIGITS = 21
_MOST_INTEGRALS = 12
_MOST_ANSWERS = 120
# Agreeing with an answer's conclusion outweighs any look. A step of its working may well be about a side issue.
_FOR_CONCLUSION, _FOR_STEP = (20, 12), (5, 2)


@dataclass(frozen=True)
class Extracted:
    prompt: str
    integral: str | None = None
    references: tuple[str | None, ...] = (None, None)
    states_answer: bool | None = None


@dataclass(frozen=True)
class _Reading:
    integral: Candidate
    values: Sequence[Value]
    references: tuple[str | None, ...]
    points: float


def extract(title: str, question: str, answers: Sequence[str | None]) -> Extracted:
    """All are HTML. `answers` are the user's and the accepted one."""
    heading, body = pieces_of(title), pieces_of(question)
    macros: Macros = {}
    asked = statements_of(body, macros)
    integrals = integrals_of(statements_of(heading, macros), asked)[:_MOST_INTEGRALS]
    if not integrals:
        return Extracted(full_question(without_hints(heading, "", ()), without_hints(body, "", ()), None))
    offers = [answers_of(statements_of(pieces_of(html), dict(macros)), asked) for html in answers]
    readings = []
    for integral in integrals:
        hints = stated_values([*body, *heading], integral.latex)
        values = as_hinted(_values(integral, 1 if integral is integrals[0] else 0.3), hints)
        if not values and integral is integrals[0]:
            values = hints
        readings.append(_reading(integral, values, offers))
    best = max(readings, key=lambda reading: reading.points)
    latex = best.integral.latex
    known = [*best.values, *(value for one in best.references if one for value in computed(one, _DIGITS, 0.05)[0])]
    has_rival = any(_is_rival(reading, best) for reading in readings)
    title, question = without_hints(heading, latex, known), without_hints(body, latex, known)
    prompt = full_question(title, question, latex if has_rival else None)
    stated = answers_of(statements_of([*heading, *body], dict(macros)))[:_MOST_ANSWERS]
    states_answer = any(_agrees(one, best.values) for one in stated if _is_about(one, best.integral))
    return Extracted(prompt, latex, best.references, states_answer)


def _values(candidate: Candidate, effort: float) -> Sequence[Value]:
    return computed(candidate.latex, _DIGITS, effort)[0] if candidate.is_constant else ()


def _agrees(answer: Candidate, values: Sequence[Value]) -> bool:
    return any(
        value.agrees(own, HINT_TOLERANCE if value.source == "question" else 0)
        for value in values
        for own in _values(answer, 0.05)
    )


def _is_about(answer: Candidate, integral: Candidate) -> bool:
    """Whether its equation has the integral, or the name that the question gave it."""
    names = {bare_name(side) for side in integral.beside if len(side) < 20 and not side[:1].isdigit()} - {""}
    return any(
        tree_of(side) == integral.tree is not None if INTEGRAL.search(side) else bare_name(side) in names
        for side in answer.beside
    )


def _reading(integral: Candidate, values: Sequence[Value], offers: Sequence[list[Candidate]]) -> _Reading:
    references, points = [], integral.points
    for role, offered in enumerate(offers):
        ranked = [replace(one, points=one.points + 5 * _is_about(one, integral)) for one in offered[:_MOST_ANSWERS]]
        ranked.sort(key=lambda one: -one.points)
        agreeing = next((one for value in values for one in ranked if _agrees(one, [value])), None)
        if agreeing:
            is_conclusion = not integral.is_given and any(
                one.latex == agreeing.latex and one.points > offered[0].points - 2 for one in offered
            )
            points += (_FOR_CONCLUSION if is_conclusion else _FOR_STEP)[role] + (agreeing.latex == offered[0].latex)
        # A reference that does not agree is kept, for `validate` to put before a reviewer.
        least = 0 if len(ranked) == 1 else 1.5
        chosen = agreeing or next((one for one in ranked if one.points > least), None)
        references.append(chosen.latex if chosen else None)
    return _Reading(integral, values, tuple(references), points)


def _is_rival(other: _Reading, best: _Reading) -> bool:
    """Whether a reader could take another integral, with another value, for the one that is asked about."""
    return other is not best and not any(one.agrees(two) for one in other.values for two in best.values)

"""A result that is dropped, and a number from nowhere that takes its place."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from mathgate.grading.steps import wording
from mathgate.grading.steps.chains import Notation, Side, read_side
from mathgate.grading.steps.claims import Claim
from mathgate.grading.steps.graph import Graph, Move, Vertex, key
from mathgate.grading.steps.values import literal
from mathgate.grading.text.rules import anywhere

_NUMBER = anywhere(
    "a number that stands by itself",
    r"(?<![\w.,^_/{:-])(?<!Step )(?<![=^_/] )(\d{1,3}(?:,\d{3})+|\d{1,12})(\.\d{1,6})?"
    r"(?![\d^_!%:]|[.,/]\d|[a-z]| ?\\?%)"
    r"|(?<=\\boxed\{)(\d{1,12})(\.\d{1,6})?(?=\})|(?<== )(\d{1,12})(\.\d{1,6})?(?![\d^_!%:/]|[.,]\d|[a-z])",
    yes="is 1,200 pens",
    no="x^2",
)
_NAME = anywhere(
    "the name of the quantity that comes next",
    r"(?i)(?:\b(?:the|his|her|their|its) |^(?=.*[=:]\W*$))(?P<name>[a-z][a-z' ]{2,60}?)"
    r"\s*(?:\bis|\bwas|\bare|=|:)[\s:$\\]*$",
    yes="so the total cost is $",
    no="it costs $",
)
_RECALLING = anywhere(
    "a word that takes up what is known",
    r"(?i)\b(?:since|as|because|know|found|recall|so|thus|therefore|hence|given|with|using)(?: that)?,? "
    r"(?:the|his|her|their|its) $",
    yes="Since the ",
    no="If the ",
)
_OPERATION = anywhere(
    "a sign after a number",
    r"^[\s$]*(?:[a-z]+ )?(?:[-+*/×÷x=(]\s|[-+*/×÷=(]|\\(?!\)|\]|text))",
    yes=" + 2",
    no=" pens.",
)
_WORKING = anywhere(
    "a word for a further step",
    r"(?i)\b(?:plus|minus|add|subtract|includ|exclud|multipl|divid|twice|half|both|more|less|fewer|\w+self)",
    yes="including herself",
    no="eggs left",
)
_CONVERSIONS = (2, 10, 12, 60, 100, 1000)
_MOST_KNOWN = 60
_MOST_RESULTS = 40
_MOST_MENTIONS = 1000
_UNUSED = "It stands where an unused result would, and that is"


class _Mention(NamedTuple):
    value: Fraction
    step: int
    start: int
    end: int


def restated(graph: Graph, steps: list[str]) -> Iterator[Move]:
    """Refutes a number that is new to the solution, and stands where a result should that is never used."""
    mentions = list(islice(_mentions(steps), _MOST_MENTIONS))
    new = list(filter(partial(_is_new, graph=graph), mentions))
    for result in list(filter(_is_result, graph.vertices))[-_MOST_RESULTS:] if new else ():
        own = _own_mention(result, mentions)
        mention = own and next((one for one in new if one[1:] > own[1:]), None)
        if own and mention and not _is_taken_up(result, graph, steps, own):
            yield from _refuted(result, mention, _tie(result, own, mention, graph, steps), steps)


def _mentions(steps: list[str]) -> Iterator[_Mention]:
    for step, text in enumerate(steps):
        for found in _NUMBER.find_all(text):
            yield _Mention(Fraction(found[0].replace(",", "")), step, *found.span())


def _is_result(vertex: Vertex) -> bool:
    if not (vertex.move and vertex.is_valid and vertex.result and vertex.value) or vertex.is_empty:
        return False
    return bool(vertex.slopes and literal(vertex.result)) and vertex.value > 0


def _own_mention(result: Vertex, mentions: list[_Mention]) -> _Mention | None:
    assert result.move and result.value is not None
    step, position, value = result.move.claim.step, result.move.position, key(result.value)
    return next(
        (one for one in mentions if one.step == step and one.start >= position and key(one.value) == value), None
    )


def _is_taken_up(result: Vertex, graph: Graph, steps: list[str], own: _Mention) -> bool:
    if any(result in one.parents for one in graph.vertices[result.index + 1 :]):
        return True
    written = steps[own.step][own.start : own.end]
    rest = "\n".join([steps[own.step][own.end :].partition("\n")[2], *steps[own.step + 1 :]])
    return bool(re.search(rf"(?<![\d.]){re.escape(written)}(?!\d|\.\d)", rest))


def _is_new(mention: _Mention, graph: Graph) -> bool:
    """It is first met here, and no calculation or fact of common knowledge gives it."""
    if graph.mentions.get(mention.value) != (mention.step, mention.start) or mention.value in graph.constants:
        return False
    origins = graph.origins.get(key(mention.value), ())
    is_given = any(
        not one.move or (one.is_checked or not _is_bare(one.move)) for one in origins if _precedes(one, mention)
    )
    return mention.value > 2 and not is_given


def _precedes(vertex: Vertex, mention: _Mention) -> bool:
    return not vertex.move or (vertex.move.claim.step, vertex.move.position) <= (mention.step, mention.start)


def _is_bare(move: Move) -> bool:
    """It only names a number, as in "cost = 5"."""
    return not re.search(r"\d", move.left.text) and bool(move.right.tree and literal(move.right.tree))


def _tie(result: Vertex, own: _Mention, mention: _Mention, graph: Graph, steps: list[str]) -> str | None:
    """Why the number is meant to be that result."""
    between, text = _between(own, mention, steps), steps[mention.step]
    if _is_same_measure(own.value, mention.value) or wording.NEW_CASE.find(between):
        return None
    name, before = _name_of(result, graph, steps), wording.plain(text[: mention.start])
    if name and _is_named(name, before) and not _OPERATION.find(text[mention.end :]):
        return f"The {name} was worked out as"
    if not graph.is_story:
        return None
    if before.endswith("\\boxed{"):
        return "The last calculation gave" if _is_only_announced(result, mention, between, graph) else None
    return _UNUSED if _is_used_instead(result, own.value, mention.value, graph) else None


def _is_only_announced(result: Vertex, box: _Mention, between: str, graph: Graph) -> bool:
    """Whether nothing in the words, and no number of the problem that is still unused, leads on to the box."""
    *others, last = filter(attrgetter("result"), graph.vertices)
    if result is not last or _WORKING.find(between) or not wording.ANNOUNCED.find(wording.closing(between)):
        return False
    unused = [given.value for given in graph.givens if given.value not in result.slopes]
    results = [one.value or 0 for one in others]
    return not _takes_one_step([result.value or 0], [*unused, *results, *graph.constants], box.value)


def _known_by(result: Vertex, graph: Graph) -> list[float]:
    return [number for number, found in graph.origins.items() if found and found[0].index <= result.index]


def _is_used_instead(result: Vertex, value: Fraction, said: Fraction, graph: Graph) -> bool:
    following = [one for one in graph.vertices[result.index + 1 : result.index + 3] if one.is_valid and one.slopes]
    if not any(said in one.strangers for one in following) or not 0.5 < value / said < 2:
        return False
    known = _known_by(result, graph)
    givens = [given.value for given in graph.givens[:12]]
    return not _takes_one_step([value, *givens], [*known[:_MOST_KNOWN], *graph.constants, 1], said)


def _between(first: _Mention, second: _Mention, steps: list[str]) -> str:
    texts = [*steps[first.step : second.step], steps[second.step][: second.start]]
    return "\n".join(texts)[first.end :]


def _name_of(result: Vertex, graph: Graph, steps: list[str]) -> str | None:
    assert result.move
    step, position = result.move.claim.step, result.move.position
    first = next(
        one.move for one in graph.vertices if one.move and (one.move.claim.step, one.move.position) == (step, position)
    )
    in_formula = re.fullmatch(r"\\text\{([A-Za-z' ]+)\}", first.left.text)
    found = _NAME.find(f"{in_formula[1].strip()} =" if in_formula else wording.plain(steps[step][:position])[-80:])
    return found["name"].strip().lower().rpartition("the ")[2] if found else None


def _is_named(name: str, before: str) -> bool:
    """A name of one word may be used again for something else, unless the words say that it is known."""
    words = re.sub(r"\\(?:text|boxed)\s*\{|\}", "", before[-120:])
    found = re.search(rf"(?i)\b{re.escape(name)}\s*(?:is|was|are|=|of)[\s:$\\]*$", words)
    if not found:
        return False
    lead = words[: found.start()]
    return bool(_RECALLING.find(lead)) or (" " in name and not re.search(r"[A-Za-z] *$", lead.removesuffix("The ")))


def _is_same_measure(result: Fraction, said: Fraction) -> bool:
    """It may be rounded, or in another unit."""
    if abs(result - said) < 1 or (said % 10 == 0 and abs(result - said) <= said / 20):
        return True
    return any(
        abs(ratio - factor) < factor / 100 for ratio in (result / said, said / result) for factor in _CONVERSIONS
    )


def _takes_one_step(starts: list[float | Fraction], known: list[float | Fraction], said: Fraction) -> bool:
    """Whether a step that was not written down could give it."""
    for a in map(float, starts):
        results = [2 * a, a / 2]
        for b in map(float, known):
            results += [a + b, abs(a - b), a * b, a / (b or 1), b / (a or 1)]
        if any(math.isclose(result, said, rel_tol=1e-3) for result in results):
            return True
    return False


def _refuted(result: Vertex, mention: _Mention, tie: str | None, steps: list[str]) -> Iterator[Move]:
    if tie and result.move:
        text = steps[mention.step][mention.start : mention.end]
        reason = f"{tie} {result.value:.12g}, in step {result.move.claim.step + 1}, not {text}."
        yield Move(Claim(mention.step, text, "invalid", reason), Side(""), read_side(text, Notation()), mention.start)

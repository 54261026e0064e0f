"""A result that is dropped, and a number from nowhere that takes its place."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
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


class _Mention(NamedTuple):
    value: Fraction
    step: int
    start: int
    end: int


def restated(graph: Graph, steps: list[str]) -> Iterator[Move]:
    """Refutes a number that is new to the solution, and stands where a result should that is never used."""
    mentions = list(_mentions(steps))
    results = [one for one in graph.vertices if _is_result(one)][-_MOST_RESULTS:]
    for result in results:
        assert result.move and result.value is not None
        own = _own_mention(result, mentions)
        later = mentions[own + 1 :] if own is not None else []
        if own is None or _is_taken_up(result, graph, steps, mentions[own]):
            continue
        for mention in [one for one in later if _is_new(one, graph)][:1]:
            if tie := _tie(result, mentions[own], mention, graph, steps):
                yield _refuted(result, mention, tie, steps)


def _mentions(steps: list[str]) -> Iterator[_Mention]:
    for step, text in enumerate(steps):
        for found in _NUMBER.find_all(text):
            yield _Mention(Fraction(found[0].replace(",", "")), step, *found.span())


def _is_result(vertex: Vertex) -> bool:
    if not (vertex.move and vertex.is_valid and vertex.result and vertex.value) or vertex.is_empty:
        return False
    return vertex.move.is_equality and bool(literal(vertex.result)) and vertex.value > 0


def _own_mention(result: Vertex, mentions: list[_Mention]) -> int | None:
    assert result.move and result.value is not None
    place = result.move.claim.step, result.move.position
    same = [n for n, one in enumerate(mentions) if key(one.value) == key(result.value) and one.step == place[0]]
    return next((n for n in same if mentions[n].start >= place[1]), None)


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
    between = _between(own, mention, steps)
    if _is_same_measure(own.value, mention.value) or wording.NEW_CASE.find(between):
        return None
    name, before = _name_of(result, graph, steps), wording.plain(steps[mention.step][: mention.start])
    if name and _is_named(name, before) and not _OPERATION.find(steps[mention.step][mention.end :]):
        return f"The {name} was worked out as"
    if graph.is_story and before.endswith("\\boxed{"):
        return "The last calculation gave" if _is_only_announced(result, mention, between, graph) else None
    if graph.is_story and _is_used_instead(result, own.value, mention.value, graph):
        return "It stands where an unused result would, and that is"
    return None


def _is_only_announced(result: Vertex, box: _Mention, between: str, graph: Graph) -> bool:
    """Whether nothing in the words, and no number of the problem that is still unused, leads on to the box."""
    last = next(one for one in reversed(graph.vertices) if one.result)
    if result is not last or _WORKING.find(between) or not wording.ANNOUNCED.find(wording.closing(between)):
        return False
    unused = [given.value for given in graph.givens if given.value not in result.slopes]
    others = [one.value for one in graph.vertices if one.value and one is not result]
    return not _takes_one_step([result.value or 0], [*unused, *others, *graph.constants], box.value)


def _is_used_instead(result: Vertex, value: Fraction, said: Fraction, graph: Graph) -> bool:
    following = graph.vertices[result.index + 1 : result.index + 3]
    if not any(said in one.strangers and one.is_valid for one in following) or not 0.5 < value / said < 2:
        return False
    known = [number for number, found in graph.origins.items() if found and found[0].index <= result.index]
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


def _refuted(result: Vertex, mention: _Mention, tie: str, steps: list[str]) -> Move:
    assert result.move
    text = steps[mention.step][mention.start : mention.end]
    reason = f"{tie} {result.value:.12g}, in step {result.move.claim.step + 1}, not {text}."
    return Move(Claim(mention.step, text, "invalid", reason), Side(""), read_side(text, Notation()), mention.start)

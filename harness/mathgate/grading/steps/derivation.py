"""Follows the graph back from the final answer: which claims lead to it, and where the checked path breaks."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from itertools import chain

from mathgate.errors import clip
from mathgate.grading.extract import extract_claim
from mathgate.grading.question import Question
from mathgate.grading.read.formula import read_unless_words
from mathgate.grading.steps.claims import Derivation, Gap, Source
from mathgate.grading.steps.dependence import as_written, float_of
from mathgate.grading.steps.graph import Graph, Vertex
from mathgate.grading.steps.identities import identity
from mathgate.grading.steps.subjects import subject_of
from mathgate.grading.steps.values import NO_VALUE, literal, most_places, signs, unknowns
from mathgate.grading.text.mentions import NUMERAL
from mathgate.maths.tree import (
    INFINITY,
    Bracketed,
    Listing,
    Matrix,
    Node,
    Quantity,
    Relation,
    SetOperation,
    children,
    integer,
    substitute,
    unsigned,
)
from mathgate.maths.values.exact import Work

_MOST_ASSUMPTIONS = 3
_MOST_PARTS = 16
_LEAST_WORKING = 3
_COMPARED = 6  # claims that a formula is compared with
_WORK = 3000


def derivation(graph: Graph, problem: str, steps: list[str], read: Callable[[Node], Node]) -> Derivation:
    answer, parts = _final_answer(problem, steps, read)
    ends, subject = [_end(graph, part) for part in parts], subject_of(problem, steps)
    gap = _gap(graph, ends, subject, partial(Gap, max(len(steps) - 1, 0), answer))
    has_valid_claims = any(one.is_valid and one.move and one.move.left.text for one in graph.vertices)
    if subject == "other":
        return Derivation([_source(vertex, False) for vertex in graph.vertices], gap, True, has_valid_claims)
    leading = _ancestors(filter(None, ends), past_conjured=False)
    earning = _earning(graph, leading)
    sources = [_source(vertex, vertex in earning) for vertex in graph.vertices]
    is_padded = not earning and not _is_plausible(graph, leading)
    return Derivation(sources, gap, is_padded, has_valid_claims)


def _final_answer(problem: str, steps: list[str], read: Callable[[Node], Node]) -> tuple[str, list[Node]]:
    claim = extract_claim("\n\n".join(steps), Question(problem))
    if claim is None:
        return "", []
    tree = read_unless_words(claim.text)
    return clip(claim.text), _parts(read(tree))[:_MOST_PARTS] if tree else []


def _gap(graph: Graph, ends: list[Vertex | None], subject: str, at_the_end: Callable[[str], Gap]) -> Gap | None:
    if not ends:
        return at_the_end("There is no final answer with a value.")
    path = _ancestors(filter(None, ends))
    is_refuted = any(vertex.is_checked and not vertex.is_valid for vertex in path)
    if is_refuted or not all(map(_is_worked_out, ends)):
        return _first_break(path, ends) or at_the_end("No claim works out the final answer.")
    doubt = _unused(graph, ends, subject) or _doubt_of_path(graph, path, subject)
    return at_the_end(doubt) if doubt else None


def _parts(tree: Node) -> list[Node]:
    """The values in an answer, each of which has to be worked out."""
    match tree:
        case Quantity(value):
            inner = [value]
        case Relation(_, sides):
            inner = [side for side in sides if not unknowns(side)] or [sides[-1]]
        case Listing() | Bracketed() | Matrix() | SetOperation():
            inner = [child for child in children(tree) if unsigned(child) != INFINITY]
        case _:
            return signs(tree)
    return list(chain.from_iterable(map(_parts, inner)))


def _end(graph: Graph, part: Node) -> Vertex | None:
    """The claim that gives this value: a grounded one if there is any, and of those the one that draws on most."""
    wanted = float_of(substitute(as_written(part), {"%": integer(1)}))
    giving = [one for one in graph.vertices if not (one.is_empty and one.is_valid) and _gives(graph, one, part, wanted)]
    if not giving and wanted is None:
        giving = [one for one in graph.vertices[-_COMPARED:] if _is_same_formula(one, part)]
    return max(reversed(giving), key=lambda one: (_is_worked_out(one), len(one.slopes)), default=None)


def _is_worked_out(vertex: Vertex | None) -> bool:
    return vertex is not None and vertex.is_grounded and vertex.is_valid


def _gives(graph: Graph, vertex: Vertex, part: Node, wanted: float | None) -> bool:
    if vertex.value is None or wanted is None:
        return vertex.result is not None and part in _parts(vertex.result)
    slack = 10.0**-places / 2 if (places := most_places(part)) else 0
    return any(abs(form - wanted) <= max(slack, 1e-9 * abs(wanted)) for form in graph.forms_of(vertex.value))


def _is_same_formula(vertex: Vertex, part: Node) -> bool:
    result = vertex.result
    if not result or literal(result) or unknowns(result) != unknowns(part):
        return False
    try:
        return identity(result, part, Work(_WORK)).status == "valid"
    except (*NO_VALUE, RecursionError):
        return False


def _ancestors(ends: Iterable[Vertex], past_conjured: bool = True) -> list[Vertex]:
    """The claims among them and their forerunners, in order."""
    found: set[Vertex] = set()
    pending = list(ends)
    while pending:
        if (vertex := pending.pop()) not in found and (past_conjured or not vertex.is_conjured):
            found.add(vertex)
            pending += vertex.parents
    return sorted((vertex for vertex in found if vertex.move), key=lambda vertex: vertex.index)


def _first_break(path: list[Vertex], ends: list[Vertex | None]) -> Gap | None:
    for vertex in path:
        assert vertex.move
        claim = vertex.move.claim
        if claim.status == "invalid":
            return Gap(claim.step, claim.text, f"It is refuted. {claim.reason}")
        if vertex.strangers:
            number = _shown(vertex.strangers[0])
            return Gap(claim.step, claim.text, f"Its {number} is not in the problem, and no checked claim gives it.")
        if vertex in ends and not _is_worked_out(vertex):
            return Gap(claim.step, claim.text, f"It gives the answer, but is not checked. {claim.reason}")
    return None


def _unused(graph: Graph, ends: list[Vertex | None], subject: str) -> str | None:
    """Sound arithmetic can reach the answer by chance or by design, and then uses little of the problem."""
    used = set().union(*(end.slopes for end in filter(None, ends)))
    unused = [given for given in graph.givens if given.value not in used]
    if used and sum(given.weight for given in unused) <= _spare(len(used), subject):
        return None
    numbers = ", ".join(_shown(given.value) for given in unused[:6])
    return f"The answer does not depend on the problem's {numbers or 'quantities'}."


def _doubt_of_path(graph: Graph, path: list[Vertex], subject: str) -> str | None:
    if sum(vertex.assumes for vertex in path) > _MOST_ASSUMPTIONS + len(graph.givens):
        return "The answer is built from small numbers that the problem does not have."
    if subject == "unnamed" and _operands(path) < sum(given.times for given in graph.givens) - 1:
        return "The working has fewer numbers than the problem, and no word of it."
    return "The working speaks of other things than the problem does." if subject == "other" else None


def _operands(path: list[Vertex]) -> int:
    return sum(len(NUMERAL.compiled.findall(vertex.move.left.text)) for vertex in path if vertex.move)


def _spare(used: int, subject: str) -> float:
    """How much of the problem may be left unused, as distractions or as names. Bare arithmetic gets the least."""
    if subject == "unnamed":
        return 0.25
    return max(used - 1.5, 0.75) if used > 1 else 0.5


def _earning(graph: Graph, path: list[Vertex]) -> set[Vertex]:
    """The grounded claims that lead to the answer, and beside those the checks on what is known. Each counts once."""

    def bears(vertex: Vertex) -> bool:
        return _is_worked_out(vertex) and bool(vertex.slopes) and not vertex.is_empty

    leading = list(filter(bears, path))
    checks = [one for one in graph.vertices if leading and bears(one) and one.is_check]
    by_text = {"".join(one.move.claim.text.split()): one for one in reversed([*leading, *checks]) if one.move}
    return set(by_text.values())


def _is_plausible(graph: Graph, leading: list[Vertex]) -> bool:
    """Whether it looks like honest working that passes through reasoning in words."""
    working = {one.result: one for one in filter(_works, graph.vertices) if one.result}
    is_long = len(working) >= _LEAST_WORKING and any(one.slopes for one in working.values())
    return is_long or any(one.strangers for one in filter(_works, leading))


def _works(vertex: Vertex) -> bool:
    return vertex.is_valid and not vertex.is_empty


def _source(vertex: Vertex, earns: bool) -> Source:
    claims = tuple(sorted({one.index for one in vertex.parents if one.move}))
    is_slip = vertex.is_checked and not vertex.is_valid and bool(vertex.slopes)
    return Source(_givens_of(vertex), claims, earns or is_slip)


def _givens_of(vertex: Vertex) -> tuple[str, ...]:
    givens = {quantity for parent in vertex.parents if not parent.move for quantity in parent.slopes}
    return tuple(sorted(quantity if isinstance(quantity, str) else _shown(quantity) for quantity in givens))


def _shown(number: Fraction) -> str:
    if abs(number) > 10**20:
        return "large number"
    return str(number) if 10**9 % number.denominator else f"{float(number):.12g}"

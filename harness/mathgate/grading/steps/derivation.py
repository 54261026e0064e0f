"""Follows the graph back from the final answer: which claims lead to it, and where the checked path breaks."""

from collections.abc import Callable, Iterable
from fractions import Fraction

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
from mathgate.maths.tree import Bracketed, Listing, Matrix, Node, Quantity, Relation, children, integer, substitute
from mathgate.maths.values.exact import Work

_MOST_ASSUMPTIONS = 3
_MOST_PARTS = 16
_LEAST_WORKING = 3
_COMPARED = 6  # claims that a formula is compared with
_WORK = 3000


def derivation(graph: Graph, problem: str, steps: list[str], read: Callable[[Node], Node]) -> Derivation:
    claim = extract_claim("\n\n".join(steps), Question(problem))
    tree = claim and read_unless_words(claim.text)
    parts = _parts(read(tree))[:_MOST_PARTS] if tree else []
    ends = [_end(graph, part) for part in parts]
    path = _ancestors(filter(None, ends))
    last, subject = len(steps) - 1, subject_of(problem, steps)
    if not parts:
        gap: Gap | None = Gap(last, clip(claim.text) if claim else "", "There is no final answer with a value.")
    else:
        assert claim
        gap = _first_gap(path, ends, Gap(last, clip(claim.text), "No claim works out the final answer."))
        if not gap and (doubt := _doubt_of_path(graph, path, ends, subject)):
            gap = Gap(last, clip(claim.text), doubt)
    leading = _ancestors(filter(None, ends), past_conjured=False)
    earning = _earning(graph, leading) if subject != "other" else set()
    is_plausible = subject != "other" and _is_plausible(graph, leading)
    sources = [_source(vertex, vertex in earning) for vertex in graph.vertices]
    return Derivation(sources, gap, is_padded=not earning and not is_plausible)


def _parts(tree: Node) -> list[Node]:
    """The values in an answer, each of which has to be worked out."""
    if isinstance(tree, Quantity):
        return _parts(tree.value)
    if isinstance(tree, Relation):
        values = [side for side in tree.operands if not unknowns(side)]
        return [part for side in values or tree.operands[-1:] for part in _parts(side)]
    if isinstance(tree, Listing | Bracketed | Matrix):
        return [part for child in children(tree) for part in _parts(child) if "infty" not in repr(part)]
    return signs(tree)


def _end(graph: Graph, part: Node) -> Vertex | None:
    """The claim that gives this value: a grounded one if there is any, and of those the one that draws on most."""
    giving = [one for one in graph.vertices if not (one.is_empty and one.is_valid) and _gives(graph, one, part)]
    if not giving and float_of(part) is None:
        giving = [one for one in graph.vertices[-_COMPARED:] if _is_same_formula(one, part)]
    return max(reversed(giving), key=lambda one: (_is_worked_out(one), len(one.slopes)), default=None)


def _is_worked_out(vertex: Vertex) -> bool:
    return vertex.is_grounded and vertex.is_valid


def _gives(graph: Graph, vertex: Vertex, part: Node) -> bool:
    if vertex.value is None or (wanted := float_of(substitute(as_written(part), {"%": integer(1)}))) is None:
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


def _first_gap(path: list[Vertex], ends: list[Vertex | None], unreached: Gap) -> Gap | None:
    is_refuted = any(vertex.is_checked and not vertex.is_valid for vertex in path)
    if all(end and _is_worked_out(end) for end in ends) and not is_refuted:
        return None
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
    return unreached


def _doubt_of_path(graph: Graph, path: list[Vertex], ends: list[Vertex | None], subject: str) -> str | None:
    """Sound arithmetic can reach the answer by chance or by design, and then uses little of the problem."""
    used = {quantity for end in ends if end for quantity in end.slopes}
    unused = [given for given in graph.givens if given.value not in used]
    spare = 0.25 if subject == "unnamed" else _spare(len(used))
    if not used or sum(given.weight for given in unused) > spare:
        numbers = ", ".join(_shown(given.value) for given in unused[:6])
        return f"The answer does not depend on the problem's {numbers or 'quantities'}."
    if sum(vertex.assumes for vertex in path) > _MOST_ASSUMPTIONS + len(used):
        return "The answer is built from small numbers that the problem does not have."
    if subject == "unnamed" and _operands(path) < sum(given.times for given in graph.givens) - 1:
        return "The working has fewer numbers than the problem, and no word of it."
    if subject == "other":
        return "The working speaks of other things than the problem does."
    return None


def _operands(path: list[Vertex]) -> int:
    return sum(len(NUMERAL.compiled.findall(vertex.move.left.text)) for vertex in path if vertex.move)


def _spare(used: int) -> float:
    """How many of the problem's numbers may be left unused, as distractions or as names."""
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
    working = {one.result: one for one in graph.vertices if one.is_valid and one.result and not one.is_empty}
    is_long = len(working) >= _LEAST_WORKING and any(one.slopes for one in working.values())
    return is_long or any(one.is_valid and one.strangers and not one.is_empty for one in leading)


def _source(vertex: Vertex, earns: bool) -> Source:
    givens = {quantity for parent in vertex.parents if not parent.move for quantity in parent.slopes}
    shown = sorted(quantity if isinstance(quantity, str) else _shown(quantity) for quantity in givens)
    return Source(tuple(shown), tuple(sorted({parent.index for parent in vertex.parents if parent.move})), earns)


def _shown(number: Fraction) -> str:
    if abs(number) > 10**20:
        return "large number"
    return str(number) if 10**9 % number.denominator else f"{float(number):.12g}"

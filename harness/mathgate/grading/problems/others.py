"""With no `check`: whether an answer unlike the gold is another right one, as far as gold and question show."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from mathgate.grading.problems import spans
from mathgate.grading.problems.algebraic import INDICES
from mathgate.grading.problems.antiderivatives import are_antiderivatives
from mathgate.grading.problems.bases import are_same_directions, is_another_basis
from mathgate.grading.problems.checking import algebraic, guarded
from mathgate.grading.problems.curves import Setting, read_families, stem
from mathgate.grading.problems.domains import declared, restricts
from mathgate.grading.problems.eigenvectors import as_eigenvectors
from mathgate.grading.problems.posed import DELIMITED, posed_conditions, posed_equations, posed_integral
from mathgate.grading.problems.solving import as_solutions
from mathgate.grading.problems.statements import solutions, statement
from mathgate.grading.question import Question
from mathgate.grading.read.labels import as_assignment, unlabelled
from mathgate.grading.text.rules import Rule, anywhere, whole
from mathgate.grading.verdict import Context, Finding, unresolved
from mathgate.maths.precision import Budget, precision
from mathgate.maths.syntax.parser import ParseError
from mathgate.maths.tree import Integral, Node, Relation, symbols, walk
from mathgate.maths.values.arrays import Mismatch, cells, holds_array, is_array, with_vectors, worked_out
from mathgate.maths.values.exact import Undecidable
from mathgate.maths.values.identity import variables

_ASK = r"(?:find|give|determine|compute|calculate|obtain|construct|write(?: down)?|provide|produce|what is|what are)"
_BASIS = anywhere(
    "a request for a basis",
    rf"{_ASK}\b[^.$]{{0,50}}\b(?:an?|one|some) (?:[a-z]+ )?(?:basis|spanning set)|fundamental (?:set|system)"
    rf"|{_ASK} (?:the )?(?:[a-z]+ )?bas[ie]s (?:of|for)|linearly independent (?:[a-z]+ )?solutions"
    rf"|{_ASK} (?:the )?(?:null ?space|kernel|column space|row space|eigenspace)",
    yes="find an orthogonal basis",
    no="find the matrix with respect to the basis b",
)
_EIGENVECTOR = anywhere(
    "a request for eigenvectors",
    rf"{_ASK}\b[^.$]{{0,50}}eigenvector|basis of eigenvectors",
    yes="find an eigenvector",
    no="v is an eigenvector",
)
_DIRECTION = anywhere(
    "a request for a direction",
    rf"{_ASK} an? (?:[a-z-]+ )?(?:(?:normal|direction) vector"
    r"|vector (?:\$[^$]+\$ )?(?:(?:that|which) is )?(?:normal|perpendicular|orthogonal|parallel))",
    yes="find a unit vector orthogonal to both",
    no="find a vector of length 5",
)
_ONE_DIRECTION = anywhere(
    "words that leave one direction", r"\bboth\b|plane|surface|parallel|direction", yes="to both", no="to u"
)
_PARAMETRIC = anywhere(
    "a request for a line, a plane or the solutions of a system",
    r"\bline\b(?! segment)|\bplane\b|general solution|\bsystem\b|solution set|all solutions",
    yes="the line through p",
    no="the line segment",
)
_WHOLE_NUMBERS = anywhere(
    "a question about whole numbers", r"integer|diophant|\bmod|congruen|mathbb\W?[zn]", yes="in integers", no="in reals"
)
_SOLVE = anywhere("a request to solve", r"\bsolve\b|solution", yes="find all solutions", no="simplify")
_IN_INTEGERS = anywhere("a word for whole numbers", r"integer|diophant|natural", yes="in integers", no="k in z")
_EXAMPLE = anywhere(
    "a request for any one object with a property",
    rf"\b(?:an|one|a counter-?) ?example\b(?<!for example)|{_ASK} (?:an?|one|some|any) "
    r"(?:[a-z-]+ |\$[^$]+\$ ){0,2}(?:matrix|vector|solution|pair|triple|point|number|integer|value)\b",
    yes="find a matrix b",
    no="find the matrix b",
)
_ONLY_FORMULAS = whole(
    "a request that says all in its formulas",
    rf"(?:(?:let|given|for) #[.,] )?{_ASK} (?:an example of )?(?:an?|one|some|any) (?:# )?(?:real )?"
    r"(?:matrix|vector|solution|pair|triple|point|number|value)(?: #)?"
    r" (?:with|such that|so that|satisfying|for which|that satisfies|to|of)(?: the (?:equation|system|inequality))?:?"
    r" #(?:,?(?: and| where)? #)*\.?",
    yes="find a matrix # with #.",
    no="find a symmetric matrix # with #.",
)
_NOT_UNIQUE = anywhere(
    "a request that is known to have many answers",
    r"\b(?:give|find|provide|construct) (?:an|one|a counter-?) ?example|answers? (?:may|will|can) vary"
    r"|diagonali[sz]e|extend [^.]{0,40}to a basis"
    r"|(?:left|right) inverse|(?:find|give) (?:an?|one) (?:parametri[sz]ation|vector function)"
    r"|(?:find|give) (?:an?|one) (?:invertible|orthogonal|unitary|nonzero|non-zero) (?:matrix|vector)",
    yes="give an example of a group",
    no="for example, 3 is prime",
)


@dataclass(frozen=True)
class _Pair:
    gold: Node
    answer: Node
    context: Context

    @cached_property
    def values(self) -> tuple[list[Node] | None, list[Node] | None]:
        return _values(self.gold), _values(self.answer)


def another_answer(gold: str, answer: str, context: Context) -> Finding | None:
    """None if nothing shows that the question has other answers than the gold."""
    pair = _pair(gold, answer, context)
    ways = (way for request, way in _WAYS if request is None or context.question.says(request))
    findings = (guarded(partial(way, pair)) for way in ways) if pair else ()
    finding = next((finding for finding in findings if finding is not None), None)
    if finding and pair and _has_other_range(gold, answer, pair):
        return unresolved(f"{finding.why}, but it gives a letter another range than the gold does")
    return finding


def _has_other_range(gold: str, answer: str, pair: _Pair) -> bool:
    has_index = "pi" in symbols(pair.gold) and not variables(pair.gold).isdisjoint(INDICES)
    if has_index and "real" in declared(answer).values():
        return True
    given = {"x", "t"} if variables(pair.gold) - {"x", "y", "z", "t"} else set()
    is_narrow = [restricts(text, tree, given, has_index) for text, tree in ((gold, pair.gold), (answer, pair.answer))]
    return is_narrow == [False, True]


def _pair(gold: str, answer: str, context: Context) -> _Pair | None:
    try:
        return _Pair(statement(gold), statement(answer), context)
    except ParseError:
        return None


def is_not_unique(gold: str, answer: str, context: Context) -> bool:
    """Whether the question asks for any one of many, and the answer is of the gold's kind."""
    pair = _pair(gold, answer, context) if context.question.says(_NOT_UNIQUE) else None
    return pair is not None and any(map(is_array, walk(pair.gold))) == any(map(is_array, walk(pair.answer)))


def _as_antiderivative(pair: _Pair, budget: Budget) -> Finding | None:
    def put_in(node: Node, integral: Integral, budget: Budget) -> Finding:
        return are_antiderivatives(solutions(node), integral, False, pair.context, budget)

    gold = unlabelled(pair.gold)
    if isinstance(gold, Integral) and gold.lower is None and not isinstance(pair.answer, Integral):
        return put_in(pair.answer, gold, budget)
    # Only a gold with its "+ C" shows that the question leaves the constant free.
    posed = posed_integral(pair.context.question.text) if "C" in variables(gold) else None
    if posed and "C" not in variables(posed) and guarded(partial(put_in, pair.gold, posed)):
        return guarded(partial(put_in, pair.answer, posed)) or None
    return None


def _as_whole_solution(pair: _Pair, budget: Budget) -> Finding | None:
    """If each is all the solutions of the question's equations, they are the same, whatever its words ask."""
    context = pair.context
    is_family = variables(*map(unlabelled, pair.values[0] or ()))
    conditions = posed_conditions(context.question.text) if is_family else ()
    if not conditions or posed_equations(context.question.text) or context.question.says(_IN_INTEGERS):
        return None
    if not guarded(partial(algebraic, conditions, pair.gold, True, context)):
        return None
    return guarded(partial(algebraic, conditions, pair.answer, True, context)) or None


def _values(node: Node) -> list[Node] | None:
    """Its statements, unless one is an equation that does more than name a value."""
    try:
        items = solutions(node)
    except Undecidable:
        return None
    return None if any(isinstance(unlabelled(item), Relation) for item in items) else items


def _are_vectors(items: list[Node]) -> bool:
    return all(holds_array(unlabelled(item)) for item in items)


def _as_eigenvectors(pair: _Pair, budget: Budget) -> Finding | None:
    return as_eigenvectors(pair.gold, pair.answer, pair.context, budget)


def _as_basis(pair: _Pair, budget: Budget) -> Finding | None:
    question, ours, theirs = pair.context.question, *pair.values
    if not (ours and theirs) or question.says(_EIGENVECTOR):
        return None
    are_functions = variables(*map(unlabelled, ours)) and not any(holds_array(unlabelled(item)) for item in ours)
    return is_another_basis(ours, theirs, pair.context, budget) if are_functions or _are_vectors(ours) else None


def _as_direction(pair: _Pair, budget: Budget) -> Finding | None:
    question, ours, theirs = pair.context.question, *pair.values
    if not (ours and theirs and _are_vectors(ours) and len(ours) == len(theirs) == 1):
        return None
    finding = are_same_directions(ours, theirs, pair.context, budget)
    is_open = finding.status == "different" and "span" in finding.why and not question.says(_ONE_DIRECTION)
    return unresolved("it is not a multiple of the gold, but other directions may do") if is_open else finding


def _as_solutions(pair: _Pair, budget: Budget) -> Finding | None:
    if not variables(pair.gold) or (
        pair.context.question.says(_WHOLE_NUMBERS) and not posed_equations(pair.context.question.text)
    ):
        return None
    try:
        ours, theirs = solutions(pair.gold), solutions(pair.answer)
    except Undecidable:
        return None
    return as_solutions(ours, theirs, pair.context.question, budget)


def _as_parametric(pair: _Pair, budget: Budget) -> Finding | None:
    """A line or a plane may start from another point, and run at another speed."""
    question, ours, theirs = pair.context.question, *pair.values
    if not (ours and theirs) or question.says(_WHOLE_NUMBERS) or any(map(_is_restricted, (pair.gold, pair.answer))):
        return None
    setting = _moving_point(ours, question)
    if setting:
        return _same_points(ours, theirs, setting, budget)
    own = [{name for name in variables(side) if not question.mentions(name)} for side in (pair.gold, pair.answer)]
    is_open = own[0] and own[1] - own[0] and _are_vectors(ours)
    return unresolved("its parameters are not the gold's, and the two could not be compared") if is_open else None


def _moving_point(gold: list[Node], question: Question) -> Setting | None:
    """Its coordinates, if the gold is one point with letters of its own."""
    try:
        values = [cell for item in gold for cell in cells(worked_out(with_vectors(unlabelled(item))))]
    except Mismatch:
        return None
    labels = [name for item in gold if (named := as_assignment(item)) and (name := stem(named.label))]
    letters = frozenset(filter(question.has_variable, variables(*values)))
    if len(values) < 2 or variables(*values) == letters:
        return None
    if len(gold) == 1:
        return Setting(tuple(f"#{index}" for index in range(len(values))), "#", letters)
    return Setting(tuple(labels), "#", letters) if len(set(labels)) == len(values) else None


def _same_points(ours: list[Node], theirs: list[Node], setting: Setting, budget: Budget) -> Finding | None:
    families = [*read_families(ours, setting), *read_families(theirs, setting)]
    with precision(spans.BITS):
        sampled = spans.Sampled(families, setting, budget)
        are_linear = len(families) == 2 and all(map(sampled.is_linear, families))
        return spans.same_flat_family(sampled, *families) if are_linear else None


def _is_restricted(node: Node) -> bool:
    """As a ray is by t > 0."""
    is_bounded = any(isinstance(part, Relation) and part.operators[0][0] in "<>!" for part in walk(node))
    return is_bounded or not symbols(node).isdisjoint(("mathbbZ", "mathbbN", "mathbbR_+"))


def _as_example(pair: _Pair, budget: Budget) -> Finding | None:
    """The question's formulas decide, if the gold meets them and its words add nothing."""
    context, question = pair.context, pair.context.question
    conditions = posed_conditions(question.text)
    if not conditions or not guarded(lambda own: algebraic(conditions, pair.gold, False, context, own)):
        return None
    finding = algebraic(conditions, pair.answer, False, context, budget)
    wording = " ".join(DELIMITED.replace(question.lowered, "#").split())
    if finding and (not _ONLY_FORMULAS.find(wording) or "i" in symbols(pair.answer) - symbols(pair.gold)):
        return unresolved("it satisfies the question's formulas, and may be another right answer")
    return finding


# Each way is tried if the question makes its request, until one finds something.
_WAYS: tuple[tuple[Rule | None, Callable[[_Pair, Budget], Finding | None]], ...] = (
    (None, _as_antiderivative),
    (_EIGENVECTOR, _as_eigenvectors),
    (_BASIS, _as_basis),
    (_DIRECTION, _as_direction),
    (None, _as_solutions),
    (_SOLVE, _as_whole_solution),
    (_PARAMETRIC, _as_parametric),
    (_EXAMPLE, _as_example),
)

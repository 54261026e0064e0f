"""The verdict on a block: read it, work it out, compare it with the gold, and refuse a coincidence."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from mathgate.errors import clip
from mathgate.grading.extract.boxes import last_box
from mathgate.grading.formalization.block import lines_of
from mathgate.grading.formalization.coincidence import coincidence, only_states
from mathgate.grading.formalization.conditions import FIRST_NATURAL
from mathgate.grading.formalization.limits import closed_value
from mathgate.grading.formalization.solving import approximate, is_approximate
from mathgate.grading.formalization.statement import Statement, read_statement
from mathgate.grading.formalization.twins import is_twin, with_other_numbers
from mathgate.grading.formalization.working import worked_out
from mathgate.grading.read.formula import read_or_none
from mathgate.grading.steps.identities import identity
from mathgate.grading.steps.points import FAULTS
from mathgate.grading.steps.values import NO_VALUE, readings, unknowns
from mathgate.grading.text.rules import anywhere
from mathgate.grading.verify import verify
from mathgate.maths.syntax.parser import ParseError
from mathgate.maths.tree import Listing, Node, Number, Symbol, children, integer, substitute, symbols
from mathgate.maths.values import arrays
from mathgate.maths.values.exact import Undecidable, Work

_WORK = 1_500_000
_PI_AS_FUNCTION = anywhere("pi before a bare argument", r"\\pi\s*\(\w+\)(?!\s*\^)", yes=r"\pi(30)", no=r"\pi(3)^2")
_UNWORKABLE = (*NO_VALUE, *FAULTS, arrays.Mismatch, RecursionError)
_CONSTANTS: dict[str, Node] = {"e": Symbol("const e"), "i": Symbol("const i")}


class Formalization(NamedTuple):
    status: Literal["faithful", "misread", "restated", "missing", "unresolved"]
    reason: str


def check_formalization(question: str, gold: str, reply: str, twins: Sequence[tuple[str, str]] = ()) -> Formalization:
    """`twins` are the same problem with other numbers, each with its gold."""
    if not (lines := lines_of(reply)):
        return Formalization("missing", "The reply has no <formal> block with anything in it.")
    try:
        statement = read_statement(lines, question)
        if only_states(statement, [gold, last_box(reply) or gold]):
            return Formalization("restated", "The block only states an answer.")
        found = _against_gold(statement, question, gold, Work(_WORK))
        if found.status == "misread" and any(map(_PI_AS_FUNCTION.find, lines)):
            return Formalization("unresolved", "Its pi may be a function, as for the count of primes.")
        return _if_no_coincidence(found, statement, question, gold, twins) if found.status == "faithful" else found
    except ParseError as error:
        return Formalization("unresolved", f"The block cannot be read: {error}.")
    except _UNWORKABLE as error:
        return Formalization("unresolved", f"The block cannot be worked out: {str(error) or 'it has no value'}.")


def _if_no_coincidence(
    found: Formalization, statement: Statement, question: str, gold: str, twins: Sequence[tuple[str, str]]
) -> Formalization:
    twins = [twin for twin in twins if is_twin(question, twin[0])]
    if not twins:
        doubt = coincidence(statement, question, gold)
        return (
            Formalization("restated", doubt)
            if doubt
            else found._replace(reason=f"{found.reason} The check is by value only.")
        )
    work = Work(_WORK)
    for statements in with_other_numbers(statement, question, [other for other, _ in twins]):
        if all(_gives(one, *twin, work) for one, twin in zip(statements, twins, strict=True)):
            return found._replace(reason=f"{found.reason} It also works with the numbers of other variants.")
    if work.left < 0:
        raise Undecidable("trying it on other variants needs more arithmetic than the limit allows")
    return Formalization("restated", f"The block fails with the numbers of another variant: {clip(twins[0][0], 200)}")


def _gives(statement: Statement, question: str, gold: str, work: Work) -> bool:
    try:
        work.spend(_WORK // 200)
        return _against_gold(statement, question, gold, work).status == "faithful"
    except _UNWORKABLE:
        return False


def _against_gold(statement: Statement, question: str, gold: str, work: Work) -> Formalization:
    """A block is misread only if it is so however its notation is taken."""
    verdicts = []
    for reading in _readings(statement):
        verdicts.append(_compared(reading, question, gold, work))
        if verdicts[-1].status == "faithful":
            return verdicts[-1]
    return next((one for one in verdicts if one.status == "unresolved"), verdicts[0])


def _readings(statement: Statement) -> Iterator[Statement]:
    """The natural numbers from 0 or 1, angles in radians or degrees, and logarithms to any usual base."""
    for first in (0, 1) if FIRST_NATURAL in symbols(*statement.trees) else (0,):
        trees = Listing(",", tuple(substitute(tree, {FIRST_NATURAL: integer(first)}) for tree in statement.trees))
        for reading in dict.fromkeys(left for left, _ in readings(trees, trees)):
            yield statement.with_trees(list(children(reading)))


def _compared(statement: Statement, question: str, gold: str, work: Work) -> Formalization:
    found = worked_out(statement, work)
    if any(unknowns(term) for row in found.rows for term in row):
        return _as_formula(found.rows[0][0], gold, work)
    values = list(dict.fromkeys(_written_row(row, work) for row in found.rows))
    if not values:
        return Formalization("misread" if found.is_complete else "unresolved", "No solution of it was found.")
    return _as_values(values, found.is_complete, question, gold)


def _as_values(values: list[str], is_complete: bool, question: str, gold: str) -> Formalization:
    result = ", ".join(values)
    status = verify(gold, f"\\boxed{{{result}}}", question).status
    reason = f"The block gives {clip(result)}, and the gold is {clip(gold)}."
    if status == "equal":
        return Formalization("faithful", reason if is_complete else f"{reason} A search found no other value.")
    if _is_among(gold, values, question):
        return Formalization("unresolved", f"{reason} It does not determine the value.")
    return Formalization("misread" if status == "different" and is_complete else "unresolved", reason)


def _is_among(gold: str, values: list[str], question: str) -> bool:
    return len(values) > 1 and any(verify(gold, f"\\boxed{{{value}}}", question) for value in values[:50])


def _as_formula(formula: Node, gold: str, work: Work) -> Formalization:
    tree = read_or_none(gold)
    expected = tree and substitute(tree, _CONSTANTS)
    if not expected or unknowns(expected) != unknowns(formula):
        raise Undecidable(f"it does not say what {', '.join(sorted(unknowns(formula)))} is")
    finding = identity(formula, expected, work)
    statuses: dict[str, Literal["faithful", "misread"]] = {"valid": "faithful", "invalid": "misread"}
    return Formalization(
        statuses.get(finding.status, "unresolved"), f"It was set against {clip(gold)}. {finding.reason}"
    )


def _written_row(row: tuple[Node, ...], work: Work) -> str:
    written = ", ".join(_written(term, work) for term in row)
    return f"({written})" if len(row) > 1 else written


def _written(tree: Node, work: Work) -> str:
    if arrays.is_array(tree):
        lines = (" & ".join(_written(cell, work) for cell in row) for row in arrays.rows_of(tree))
        return "\\begin{pmatrix} " + " \\\\ ".join(lines) + " \\end{pmatrix}"
    value = closed_value(tree, work)
    is_exact = not value.error and not is_approximate(tree)
    real, imaginary = (_number(part, is_exact) for part in (value.real, value.imaginary))
    return real if imaginary == "0" else f"{real} + ({imaginary}) i"


def _number(value: Fraction, is_exact: bool) -> str:
    if max(abs(value.numerator), value.denominator) > 10**1000:
        raise Undecidable("its value is too large")
    near = Number(value) if is_exact else approximate(value)
    return f"{float(value):.10g}" if near.places else str(near.value)

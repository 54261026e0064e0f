"""Works out a model's formal statement of a problem, which tells a misread problem from a slip in solving it."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from mathgate.errors import clip
from mathgate.grading.audit import algebra
from mathgate.grading.audit.wording import Unchecked
from mathgate.grading.extract.bound import visible
from mathgate.grading.extract.boxes import last_box
from mathgate.grading.read.formula import read_or_none
from mathgate.grading.steps.arithmetic import ORDER
from mathgate.grading.steps.knowledge import opaque
from mathgate.grading.steps.points import FAULTS, Equation, Point, compiled, solutions
from mathgate.grading.steps.values import NO_VALUE, Value, literal, unknowns, value_of
from mathgate.grading.text.rules import anywhere, whole
from mathgate.grading.text.spoken import WORD_VALUES
from mathgate.grading.verify import verify
from mathgate.maths.syntax.parser import ParseError, parse
from mathgate.maths.tree import (
    Call,
    Derivative,
    Integral,
    Listing,
    Node,
    Number,
    Relation,
    Series,
    Symbol,
    substitute,
    walk,
)
from mathgate.maths.values.exact import Undecidable, Work

INSTRUCTION = (
    "Before you solve it, state the problem in LaTeX between <formal> and </formal>, with the problem's own numbers "
    "and nothing worked out. Give either one expression, as in <formal>\\frac{120}{3} + 4</formal>, or equations and "
    "conditions, one a line, and then the quantity wanted:\n<formal>\nx + y = 10\nx y = 21\nx > y\nfind: x "
    "- y\n</formal>"
)
_BLOCK = anywhere(
    "a formal block",
    r"(?s)<formal>((?:(?!<formal>).){0,3000}?)</formal>",
    yes="<formal>2 + 3</formal>",
    no="<formal>2 + 3",
)
_WANTED = whole(
    "the line that names what is wanted",
    r"(?i)(?:\\text\{)?(?:find|wanted|solve for)\b:? *\}?:?(.*)",
    yes="find: x + y",
    no="x + y = 3",
)
_NUMBER_WORDS = WORD_VALUES | {"twice": 2, "half": 2, "double": 2, "dice": 6, "die": 6}
_CONSTANTS: dict[str, Node] = {"e": Symbol("const e"), "i": Symbol("const i")}
_WORK = 1_500_000
_MOST_EQUATIONS = 12


class Formalization(NamedTuple):
    status: Literal["faithful", "misread", "restated", "missing", "unresolved"]
    reason: str


def without_block(reply: str) -> str:
    return _BLOCK.replace(reply, "")


def check_formalization(question: str, gold: str, reply: str) -> Formalization:
    """Only the first block counts: a later one may have been written with the answer in hand."""
    block = _BLOCK.find(visible(reply))
    lines = [bare for line in re.split(r"\n|;|\\\\", block[1] if block else "") if (bare := line.strip(" $\t\r,."))]
    if not lines:
        return Formalization("missing", "The reply has no <formal> block with anything in it.")
    try:
        conditions, wanted = _read(lines)
        if _only_states_answer(question, [gold, last_box(reply)], conditions, wanted):
            return Formalization("restated", "The block only states an answer.")
        if not conditions and (verdict := verify(gold, f"\\boxed{{{lines[-1]}}}", question)):
            return Formalization("faithful", verdict.reason)
        values, is_complete = _values(conditions, wanted, gold)
    except ParseError as error:
        return Formalization("unresolved", f"The block cannot be read: {error}.")
    except (*NO_VALUE, *FAULTS) as error:
        return Formalization("unresolved", f"The block cannot be worked out: {str(error) or 'it has no value'}.")
    if not values:
        return Formalization("misread" if is_complete else "unresolved", "No solution of its equations was found.")
    result = ", ".join(values)
    status = verify(gold, f"\\boxed{{{result}}}", question).status
    reason = f"The block gives {clip(result)}, and the gold is {clip(gold)}."
    if status == "equal":
        return Formalization("faithful", reason)
    is_among = len(values) > 1 and any(verify(gold, f"\\boxed{{{value}}}", question) for value in values)
    return Formalization("misread" if status == "different" and is_complete and not is_among else "unresolved", reason)


def _read(lines: list[str]) -> tuple[list[Relation], list[Node]]:
    conditions: list[Relation] = []
    wanted: list[Node] = []
    for line in lines[:40]:
        asked = _WANTED.find(line)
        tree = parse(asked[1] if asked else line)
        for part in tree.items if isinstance(tree, Listing) and tree.joiner in (",", "and") else (tree,):
            if not isinstance(part, Relation):
                wanted.append(part)
            elif part.modulus or not set(part.operators) <= {"=", "!=", *ORDER}:
                raise Undecidable("only equations and inequalities are solved")
            else:
                pairs = zip(part.operators, part.operands, part.operands[1:], strict=False)
                conditions += [Relation((sign,), (left, right)) for sign, left, right in pairs]
    if not wanted and len(names := unknowns(Listing(",", tuple(conditions)))) == 1:
        wanted = [Symbol(min(names))]
    if len(wanted) != 1 or len(conditions) > _MOST_EQUATIONS:
        raise Undecidable(f"it must name one quantity after 'find:', and have at most {_MOST_EQUATIONS} conditions")
    return conditions, wanted


def _only_states_answer(
    question: str, answers: list[str | None], conditions: list[Relation], wanted: list[Node]
) -> bool:
    defined = {one.operands[0]: one.operands[1] for one in conditions if one.operators == ("=",)}
    formula = defined.get(wanted[0], wanted[0])
    is_direct = not conditions or not unknowns(formula)
    nodes = [node for tree in ([formula] if is_direct else [*conditions, *wanted]) for node in walk(tree)]
    numbers = {node.value for node in nodes if isinstance(node, Number)}
    given = set(_numbers_in(question))
    if any(isinstance(node, Integral | Series | Derivative) for node in nodes):
        return False
    if any(isinstance(node, Call) and node.name in ("binomial", "factorial") for node in nodes) and numbers & given:
        return False
    stated = [tree for answer in answers if answer and (tree := read_or_none(answer))]
    if is_direct and (literal(formula) or formula in stated):
        return True
    # 5050 + 100 - 100 uses the problem's number, but only to hide the answer.
    is_planted = any((number := literal(tree)) and number.value in numbers - given - {0, 1, 2} for tree in stated)
    return is_planted or bool(given and numbers and not numbers & given)


def _numbers_in(question: str) -> Iterator[Fraction]:
    for digits, percent in re.findall(
        r"(\d{1,30}(?:\.\d{1,30})?)(\\?%| percent)?", re.sub(r"(?<=\d),(?=\d{3})", "", question)
    ):
        share = Fraction(digits) / 100
        yield from (Fraction(digits), share, 1 + share, 1 - share) if percent else (Fraction(digits),)
    yield from (
        Fraction(_NUMBER_WORDS[word]) for word in re.findall("[a-z]+", question.lower()) if word in _NUMBER_WORDS
    )


def _values(conditions: list[Relation], wanted: list[Node], gold: str) -> tuple[list[str], bool]:
    """The values that the wanted quantity can have, and whether these are certainly all of them."""
    work, quantity = Work(_WORK), wanted[0]
    while definition := next((one for one in conditions if _is_definition(one)), None):
        name, value = definition.operands
        assert isinstance(name, Symbol)
        work.spend(50 * sum(1 for one in (*conditions, quantity) for _ in walk(one)) * sum(1 for _ in walk(value)))
        rest = [substitute(one, {name.name: value}) for one in conditions if one is not definition]
        conditions, quantity = (
            [one for one in rest if isinstance(one, Relation)],
            substitute(quantity, {name.name: value}),
        )
    if not conditions:
        return _without_conditions(substitute(quantity, _CONSTANTS), gold, work), True
    equations = [one for one in conditions if one.operators == ("=",)]
    if len(equations) == len(conditions):
        try:
            return [_written(value_of(quantity, work, algebra.linear_solution(equations)))], True
        except Unchecked:
            pass
    sides = [[opaque(substitute(side, _CONSTANTS)) for side in one.operands] for one in conditions]
    tests = [(one.operators[0], Equation(a, b, "")) for one, (a, b) in zip(conditions, sides, strict=True)]
    quantity = opaque(substitute(quantity, _CONSTANTS))
    solved = frozenset().union(*(test.names for sign, test in tests if sign == "="))
    if not solved >= unknowns(quantity).union(*(test.names for _, test in tests)):
        raise Undecidable("its equations do not fix every variable")
    roots = _all_roots(equations)
    points = roots or list(solutions([test for sign, test in tests if sign == "="], unknowns(quantity), work, 28))
    found = [compiled(quantity)(point) for point in points if all(_is_met(*test, point) for test in tests)]
    values = list(dict.fromkeys(_written(Value(Fraction(v.real), Fraction(v.imag), Fraction(1))) for v in found))
    if len(values) > 8:
        raise Undecidable("its equations do not fix the quantity wanted")
    return values, bool(roots)


def _is_definition(condition: Relation) -> bool:
    name, value = condition.operands
    return condition.operators == ("=",) and isinstance(name, Symbol) and name.name not in unknowns(value)


def _without_conditions(quantity: Node, gold: str, work: Work) -> list[str]:
    from mathgate.grading.steps.identities import identity

    if not unknowns(quantity):
        return [_written(value_of(quantity, work))]
    expected = read_or_none(gold)
    finding = expected and identity(quantity, substitute(expected, _CONSTANTS), work)
    if not finding or finding.status == "unchecked":
        raise Undecidable("it leaves a variable free")
    return [gold] if finding.status == "valid" else []


def _all_roots(equations: list[Relation]) -> list[Point]:
    """The real roots of a single polynomial equation, or its complex ones if it has none."""
    names = algebra.unknowns(*equations)
    if len(equations) != 1 or len(names) != 1:
        return []
    try:
        roots = [
            complex(root)
            for root, _ in algebra.coefficients(algebra.differences(equations[0])[0], names[0]).complex_roots()
        ]
    except (Unchecked, Undecidable):
        return []
    return [{names[0]: root} for root in [root for root in roots if not root.imag] or roots]


def _is_met(sign: str, test: Equation, point: Point) -> bool:
    if test.holds(point, 1e-9):
        return sign in ("=", "<=", ">=")
    return sign == "!=" or (sign != "=" and bool(ORDER[sign](test.gap(point)[0].real, 0)))


def _written(value: Value) -> str:
    def part(number: Fraction) -> str:
        near = number.limit_denominator(5000) if value.error else number
        if max(abs(near.numerator), near.denominator) > 10**1000:
            raise Undecidable("its value is too large")
        return str(near) if abs(near - number) < 1e-10 else f"{float(number):.9g}"

    real, imaginary = part(value.real), part(value.imaginary)
    return real if imaginary == "0" else f"{real} + ({imaginary}) i"

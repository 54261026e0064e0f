"""What the names in an answer refer to: unknowns, numbered roots, parameters, and the thing asked for."""

from collections.abc import Iterator
from itertools import permutations

from mathgate.grading.compare.derivatives import in_one_notation
from mathgate.grading.compare.relations import Assignment, as_assignment
from mathgate.grading.compare.shapes import entries, is_system
from mathgate.grading.question import Question
from mathgate.grading.text.patterns import regex
from mathgate.grading.verdict import Context
from mathgate.maths.syntax.parser import ParseError, parse
from mathgate.maths.syntax.vocabulary import words
from mathgate.maths.tree import (
    Apply,
    Bracketed,
    Call,
    Div,
    Listing,
    Mul,
    Neg,
    Node,
    Number,
    Relation,
    Symbol,
    integer,
    substitute,
    walk,
)
from mathgate.maths.values.identity import variables

_FORMULA = regex(r"\$+([^$]{1,200})\$|\\\((.{1,200}?)\\\)|(?:of|find|is|compute) ([^$.?]{1,60})[.?]")
_ARBITRARY = words("C c K k C_1 c_1")
_ROOT_LETTERS = words("x y z t r s m k w lambda omega theta")
_LABEL_ORDER = regex(r"\(([A-Za-z](?:,[A-Za-z])+)\)")


def renamings(gold: Node, answer: Node, context: Context) -> Iterator[tuple[Node, Node]]:
    """The pair in other notation that means the same: y' for dy/dx, and the gold's letters for the answer's own."""
    if not isinstance(gold, Relation | Listing | Bracketed) or isinstance(answer, Number):
        return
    yield from (pair for pair in in_one_notation(gold, answer) if pair != (gold, answer))
    if isinstance(gold, Relation) and context.question:
        yield from ((gold, other) for other in _other_constants(gold, answer, context.question))
    ours, theirs = (variables(named.value if (named := as_assignment(side)) else side) for side in (gold, answer))
    new, old = sorted(ours - theirs), sorted(theirs - ours)
    if 0 < len(new) == len(old) <= 3 and _are_parameters({*new, *old}, gold, context.question):
        for order in permutations(new):
            yield gold, substitute(answer, {name: Symbol(other) for name, other in zip(old, order, strict=True)})


def _other_constants(gold: Node, answer: Node, question: Question) -> Iterator[Node]:
    """A general solution with its arbitrary constant C written as 1/C, ln C, 3C and the like."""
    ours, theirs = (variables(side) & (_ARBITRARY | {"A"}) for side in (gold, answer))
    if len(ours) != 1 or len(theirs) != 1 or any(map(question.has_variable, ours | theirs)):
        return
    if not question.says("differential equation|general solution"):
        return
    constant = Symbol(min(ours))
    numbers = dict.fromkeys(
        part for side in (gold, answer) for part in walk(side) if type(part) is Number and part.value > 1
    )
    scaled = [form for number in list(numbers)[:2] for form in (Mul((constant, number)), Div(constant, number))]
    for form in (Neg(constant), Div(integer(1), constant), Call("ln", (constant,)), Call("exp", (constant,)), *scaled):
        yield substitute(answer, {min(theirs): form})


def _are_parameters(names: set[str], gold: Node, question: Question) -> bool:
    """Whether the letters are the writer's own choice, as those of a family of solutions are."""
    if isinstance(gold, Listing) and gold.joiner in ("forall", "exists"):
        return len(names) == 2 and bool(names & variables(gold.items[0]))
    if isinstance(gold, Relation) and names <= _ARBITRARY and len(variables(gold)) > 2:
        return not any(map(question.has_variable, names))
    if not question or any(map(question.mentions, names)):
        return False
    if (named := as_assignment(gold)) and isinstance(named.label, Apply):
        return names.isdisjoint(variables(named.label))
    return len(names) == 2 and any(isinstance(part, Bracketed) for part in walk(gold))


def without_root_numbers(ours: list[Node], theirs: list[Node], question: Question) -> tuple[list[Node], list[Node]]:
    """x_1 = 2, x_2 = 3 as x = 2, x = 3, unless the numbers tell unknowns apart rather than count the roots of one."""
    labels = [{named.label for item in side if (named := as_assignment(item))} for side in (ours, theirs)]
    numbered = sorted(label.name for label in labels[0] & labels[1] if isinstance(label, Symbol) and "_" in label.name)
    unknowns = len(numbered) > 1 and (numbered[0].split("_")[0] not in _ROOT_LETTERS or question.mentions(numbered[0]))
    if len(ours) < 2 or (unknowns and not question.says(r"root|zero|eigen|solutions of")):
        return ours, theirs

    def unnumbered(item: Node) -> Node:
        named = as_assignment(item)
        if not named or not isinstance(named.label, Symbol):
            return item
        return Relation(("=",), (Symbol(named.label.name.partition("_")[0]), named.value))

    return list(map(unnumbered, ours)), list(map(unnumbered, theirs))


def assignments(node: Node) -> list[Assignment] | None:
    if isinstance(node, Listing) and is_system(node):
        return [named for item in node.items if (named := as_assignment(item))]
    named = as_assignment(node)
    labels, values = (entries(named.label), entries(named.value)) if named else (None, None)
    if labels and values and len(labels) == len(values):
        return [Assignment(*pair) for pair in zip(labels, values, strict=True)]
    return None


def in_tuple_order(system: list[Assignment], context: Context) -> list[Assignment]:
    """As the question orders the unknowns, or else by the alphabet when they are neighbours in it."""
    by_name = {named.label.name: named for named in system if isinstance(named.label, Symbol)}
    if len(by_name) == len(system):
        for order in [*_LABEL_ORDER.findall(context.question.squeezed), "a,b,c,d,e", "x,y,z,w", "m,n", "p,q,r", "u,v"]:
            names = order.split(",")[: len(system)]
            if set(names) == set(by_name):
                return [by_name[name] for name in names]
    return system


def under_one_label(ours: Assignment, theirs: Assignment) -> Node | None:
    """The answer's value in the gold's variables, when both name the same thing."""
    a, b = ours.label, theirs.label
    if a == b:
        return theirs.value
    if isinstance(a, Apply) and isinstance(b, Apply) and a.name == b.name and len(a.args) == len(b.args):
        if all(isinstance(arg, Symbol) for arg in (*a.args, *b.args)):
            return substitute(
                theirs.value,
                {old.name: new for old, new in zip(b.args, a.args, strict=True) if isinstance(old, Symbol)},
            )
        return None
    for plain, applied in ((a, b), (b, a)):  # y and f(x), or v and v(t)
        if isinstance(plain, Symbol) and isinstance(applied, Apply) and plain.name in ("y", applied.name):
            return theirs.value if all(isinstance(arg, Symbol) for arg in applied.args) else None
    return None


def formulas_asked(context: Context) -> list[Node]:
    """The last few formulas of the question, among which is usually the thing asked for."""
    found = []
    for groups in _FORMULA.findall(context.question.text)[-4:]:
        try:
            found.append(parse("".join(groups).partition("=\\_")[0].strip("$=?_ ")))
        except ParseError:
            continue
    return found

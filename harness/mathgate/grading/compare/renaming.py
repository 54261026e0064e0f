"""What the names in an answer refer to: unknowns, numbered roots, parameters, and the thing asked for."""

from collections.abc import Iterator

from mathgate.grading.compare.derivatives import in_one_notation
from mathgate.grading.compare.expressions import renamed
from mathgate.grading.compare.shapes import entries, is_system
from mathgate.grading.question import Question
from mathgate.grading.read.labels import Assignment, as_assignment, unlabelled
from mathgate.grading.text.rules import anywhere
from mathgate.grading.verdict import Context
from mathgate.maths.syntax.vocabulary import words
from mathgate.maths.tree import (
    Apply,
    Bracketed,
    Listing,
    Node,
    Number,
    Relation,
    Symbol,
    substitute,
    walk,
)
from mathgate.maths.values.identity import variables

_ARBITRARY = words("C c K k C_1 c_1")
_ROOT_LETTERS = words("x y z t r s m k w lambda omega theta")
_LABEL_ORDER = anywhere("unknowns in a tuple", r"\(([A-Za-z](?:,[A-Za-z])+)\)", yes="(q,p)", no="(1,p)")
_USUAL_ORDERS = ("a,b,c,d,e", "x,y,z,w", "m,n", "p,q,r", "u,v")
_ABOUT_ROOTS = anywhere("a question about roots", r"root|zero|eigen|solutions of", yes="find the roots", no="find x_1")


def renamings(gold: Node, answer: Node, context: Context) -> Iterator[tuple[Node, Node]]:
    """The pair in other notation that means the same: y' for dy/dx, and the gold's letters for the answer's own."""
    if not isinstance(gold, Relation | Listing | Bracketed) or isinstance(answer, Number):
        return
    yield from (pair for pair in in_one_notation(gold, answer) if pair != (gold, answer))
    yield from ((gold, other) for other in _other_parameters(gold, answer, context.question))


def _other_parameters(gold: Node, answer: Node, question: Question) -> Iterator[Node]:
    ours, theirs = variables(unlabelled(gold)), variables(unlabelled(answer))
    new, old = sorted(ours - theirs), sorted(theirs - ours)
    if 0 < len(new) == len(old) <= 3 and _are_parameters({*new, *old}, gold, question):
        yield from renamed(answer, old, new)


def _are_parameters(names: set[str], gold: Node, question: Question) -> bool:
    """Whether the letters are the writer's own choice, as those of a family of solutions are."""
    match gold:
        case Listing("forall" | "exists", (bound, *_)):
            return len(names) == 2 and bool(names & variables(bound))
        case Relation() if names <= _ARBITRARY and len(variables(gold)) > 2:
            return not any(map(question.has_variable, names))
    return bool(question) and not any(map(question.mentions, names)) and _is_family(names, gold)


def _is_family(names: set[str], gold: Node) -> bool:
    """As f(x) = ax + b and (t, 2t) are."""
    named = as_assignment(gold)
    if named and isinstance(named.label, Apply):
        return names.isdisjoint(variables(named.label))
    return len(names) == 2 and any(isinstance(part, Bracketed) for part in walk(gold))


def without_root_numbers(ours: list[Node], theirs: list[Node], question: Question) -> tuple[list[Node], list[Node]]:
    """x_1 = 2, x_2 = 3 as x = 2, x = 3, unless the numbers tell unknowns apart rather than count the roots of one."""
    numbered = sorted(_numbered_labels(ours) & _numbered_labels(theirs))
    are_unknowns = len(numbered) > 1 and (
        numbered[0].split("_")[0] not in _ROOT_LETTERS or question.mentions(numbered[0])
    )
    if len(ours) < 2 or (are_unknowns and not question.says(_ABOUT_ROOTS)):
        return ours, theirs
    return list(map(_unnumbered, ours)), list(map(_unnumbered, theirs))


def _numbered_labels(items: list[Node]) -> set[str]:
    labels = [named.label for item in items if (named := as_assignment(item))]
    return {label.name for label in labels if isinstance(label, Symbol) and "_" in label.name}


def _unnumbered(item: Node) -> Node:
    match as_assignment(item):
        case Assignment(Symbol(name), value):
            return Relation(("=",), (Symbol(name.partition("_")[0]), value))
    return item


def assignments(node: Node) -> list[Assignment]:
    """The values of a system, or of (a, b) = (1, 2); of anything else, none."""
    if isinstance(node, Listing) and is_system(node):
        return [named for item in node.items if (named := as_assignment(item))]
    named = as_assignment(node)
    labels, values = (entries(named.label), entries(named.value)) if named else (None, None)
    if labels and values and len(labels) == len(values):
        return [Assignment(*pair) for pair in zip(labels, values, strict=True)]
    return []


def in_tuple_order(system: list[Assignment], context: Context) -> list[Assignment]:
    """As the question orders the unknowns, or else by the alphabet when they are neighbours in it."""
    by_name = {named.label.name: named for named in system if isinstance(named.label, Symbol)}
    if len(by_name) == len(system):
        for order in (*_LABEL_ORDER.compiled.findall(context.question.squeezed), *_USUAL_ORDERS):
            names = order.split(",")[: len(system)]
            if set(names) == set(by_name):
                return [by_name[name] for name in names]
    return system


def under_one_label(ours: Assignment, theirs: Assignment) -> Node | None:
    """The answer's value in the gold's variables, when both name the same thing."""
    if ours.label == theirs.label:
        return theirs.value
    match ours.label, theirs.label:
        case Apply(name, new), Apply(other, old) if name == other and len(new) == len(old) == len(_letters(new)):
            letters = _letters(old)
            return substitute(theirs.value, dict(zip(letters, new, strict=True))) if len(letters) == len(old) else None
        case (Symbol(name), Apply(function, args)) | (Apply(function, args), Symbol(name)):  # y and f(x), v and v(t)
            return theirs.value if name in ("y", function) and len(_letters(args)) == len(args) else None
    return None


def _letters(args: tuple[Node, ...]) -> list[str]:
    return [arg.name for arg in args if isinstance(arg, Symbol)]

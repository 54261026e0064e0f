"""Tuples, vectors and matrices."""

from mathgate.grading.compare.items import Compare, in_order
from mathgate.grading.compare.shapes import components, entries, is_matrix_product
from mathgate.grading.read.alternatives import CONFIDENCE
from mathgate.grading.text.rules import anywhere
from mathgate.grading.verdict import Context, Finding, different, unresolved
from mathgate.maths.tree import Bracketed, Matrix, Mul, Node, walk
from mathgate.maths.values.arrays import Mismatch, grid, holds_array, worked_out
from mathgate.maths.values.exact import Undecidable
from mathgate.maths.values.identity import real_value, variables

ABOUT_INTERVALS = anywhere(
    "a question about an interval",
    r"interval|range|domain|inequalit|范围|区间",
    yes="find the domain",
    no="find the point",
)
_ABOUT_SETS = anywhere(
    "a question about all the numbers that meet a condition",
    r"\bset of\b|\b(?:all|which|what) (?:the )?(?:real )?(?:points|values|numbers)\b|[<>≤≥]|\\[lg]eq?\b",
    yes="find the set of points",
    no="find the point",
)
_ABOUT_VECTORS = anywhere(
    "a question about a point or a vector",
    r"vector|point|coordinate|pair|solution to the (?:linear )?system",
    yes="find the point",
    no="find the domain",
)
_HAS_MATRIX = anywhere("a matrix in a question", r"\\begin\{[a-z]*(?:matrix|array)|\[\[", yes="[[1, 2]]", no="[1, 2]")


def compare_arrays(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding | None:
    if not (holds_array(gold) or holds_array(answer) or isinstance(gold, Bracketed) or isinstance(answer, Bracketed)):
        return None
    if (is_matrix_product(gold) or is_matrix_product(answer)) and Matrix in map(type, (*walk(gold), *walk(answer))):
        return _with_products(gold, answer, context, compare)
    if not (isinstance(gold, Bracketed | Matrix) or isinstance(answer, Bracketed | Matrix)):
        return None
    our_rows, their_rows = grid(gold), grid(answer)
    if not (our_rows and their_rows):
        return _vectors(gold, answer, context, compare)
    if list(map(len, our_rows)) != list(map(len, their_rows)):
        return different("the matrices have different shapes")
    return in_order(sum(our_rows, ()), sum(their_rows, ()), context, compare)


def _with_products(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding:
    match gold, answer:
        case Mul(ours), Mul(theirs) if finding := in_order(ours, theirs, context, compare):
            return finding
    try:
        finding = compare(worked_out(gold), worked_out(answer), context)
    except Mismatch:
        return unresolved("the shapes of the matrices do not fit together")
    if finding and is_matrix_product(gold):
        return unresolved("they have the same value, but the gold's factors may be what was asked for")
    if finding and context.question.says(_HAS_MATRIX):
        return unresolved("it has the gold's value, but may leave the question's own matrices to be multiplied")
    return finding


def _vectors(gold: Node, answer: Node, context: Context, compare: Compare) -> Finding:
    size = len(entries(gold) or entries(answer) or ())
    ours, theirs = (entries(side) or components(side, size) for side in (gold, answer))
    if ours is None or theirs is None:
        return different("they are different kinds of object")
    if _brackets_differ(gold, answer) and len(ours) == 2 and _may_be_interval(ours, context):
        return different("the intervals have different ends")
    return in_order(ours, theirs, context, compare)


def _brackets_differ(gold: Node, answer: Node) -> bool:
    return len({side.brackets for side in (gold, answer) if isinstance(side, Bracketed)} - {"<>"}) == 2


def _may_be_interval(ends: tuple[Node, ...], context: Context) -> bool:
    question = context.question
    is_about_sets = question.says(ABOUT_INTERVALS) or question.says(_ABOUT_SETS)
    if question.says(CONFIDENCE) or (question.says(_ABOUT_VECTORS) and not is_about_sets):
        return False
    if any(isinstance(end, Bracketed) for end in ends):
        return False
    return bool(variables(*ends)) or _may_rise(ends[0], ends[1], context)


def _may_rise(first: Node, second: Node, context: Context) -> bool:
    try:
        low, high = real_value(first, context.work), real_value(second, context.work)
    except Undecidable:
        return True
    return low is not None and high is not None and low < high

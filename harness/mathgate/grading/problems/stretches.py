"""An answer that is a set of real numbers, against the conditions that it must satisfy."""

from mathgate.grading.compare.realsets import as_condition
from mathgate.grading.problems.curves import shown
from mathgate.grading.verdict import Context, Finding, different, equal
from mathgate.maths.calculus.regions import BITS, LINE, Regions
from mathgate.maths.precision import Budget, precision
from mathgate.maths.tree import Call, Listing, Node, Relation, Symbol, symbols, walk


def is_solution_set(
    conditions: tuple[Node, ...], answer: Node, name: str, general: bool, context: Context, budget: Budget
) -> Finding:
    """Raises NotASet."""
    if answer in conditions or not all(_is_solved(part, name) for part in walk(answer)):
        return different("it leaves an inequality to be solved")
    claimed, wanted, regions = as_condition(answer, name, context), Listing("and", conditions), Regions(name, budget)
    with precision(BITS):
        inside = regions.where([claimed], [LINE])
        if not inside:
            return different("it describes no numbers")
        for part in (part for piece in inside for part in regions.divided(piece, wanted)):
            if not regions.holds(wanted, part.inside):
                return different(f"it includes {name} = {shown(part.inside)}, which is no solution")
        if not general:
            return equal("each of its members satisfies the problem")
        for piece in regions.where(list(conditions), [LINE]):
            for part in regions.divided(piece, claimed):
                if not regions.holds(claimed, part.inside):
                    return different(f"it lacks the solution {name} = {shown(part.inside)}")
    return equal("it is the set of all solutions")


def _is_solved(node: Node, name: str) -> bool:
    sides = node.operands if isinstance(node, Relation) else ()
    return all(side in (Symbol(name), Call("abs", (Symbol(name),))) or name not in symbols(side) for side in sides)

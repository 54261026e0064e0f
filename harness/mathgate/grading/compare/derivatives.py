"""One notation for the derivatives of unknown functions, so that differential equations compare as algebra."""

from collections.abc import Iterator

from mathgate.maths.tree import Apply, Derivative, Node, Symbol, map_children, walk

_HIGHEST_ORDER = 9


def in_one_notation(gold: Node, answer: Node) -> Iterator[tuple[Node, Node]]:
    """The pair with y' for dy/dx and for a dot, and with u_xx for a partial derivative."""
    parts = [*walk(gold), *walk(answer)]
    functions = set(filter(None, map(_differentiated, parts)))
    if not functions:
        return
    if len(_argument_lists(parts, functions)) < 2:  # a prime does not say which of two variables it is for
        yield _primed(gold, functions), _primed(answer, functions)
    # dy/dx against dy/dt is left undecided: the question may not name the variable.
    ours, theirs = _variables_of_derivatives(gold), _variables_of_derivatives(answer)
    if (ours or theirs) and (ours == theirs or not ours or not theirs):
        yield _subscripted(gold), _subscripted(answer)


def _argument_lists(parts: list[Node], functions: set[str]) -> set[tuple[Node, ...]]:
    calls = [part for part in parts if isinstance(part, Apply) and _stem(part.name) in functions]
    return {call.args for call in calls if all(isinstance(one, Symbol) for one in call.args)}


def _variables_of_derivatives(node: Node) -> set[str]:
    return {part.variable for part in walk(node) if isinstance(part, Derivative)}


def _differentiated(node: Node) -> str | None:
    match node:
        case Derivative(Apply(name)):
            return name
        case Symbol(name) | Apply(name) if _order(name):
            return _stem(name)
    return None


def _order(name: str) -> int:
    return name.count("'") + {"dot": 1, "ddot": 2}.get(name.rpartition(" ")[0], 0)


def _stem(name: str) -> str:
    return name.removeprefix("dot ").removeprefix("ddot ").rstrip("'")


def _primed(node: Node, functions: set[str]) -> Node:
    match node:
        case Derivative(Apply(name, (Symbol(),)), _, order) if order <= _HIGHEST_ORDER:
            return Symbol(name + "'" * order)
        case Symbol(name) | Apply(name, (Symbol(),)) if _stem(name) in functions:
            return Symbol(_stem(name) + "'" * _order(name))
    return map_children(node, lambda child: _primed(child, functions))


def _subscripted(node: Node) -> Node:
    match node:
        case Derivative(Apply(name, (Symbol(),)), variable, order) if order <= _HIGHEST_ORDER:
            return Symbol(f"{name}_{variable * order}")
    return map_children(node, _subscripted)

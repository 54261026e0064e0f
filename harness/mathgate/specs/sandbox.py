"""Jinja's sandbox, which keeps a template from Python, with bounds that keep it from filling memory."""

from collections.abc import Iterable, Iterator, Mapping
from functools import wraps
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateAssertionError, nodes, pass_context
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

MAX_CHARACTERS = 2_000_000
_MOST_WORK = 10 * MAX_CHARACTERS
_WORK_A_TURN = 200
_MOST_PAIRS = 10**8
# A short argument can make these give any amount of text.
_PADDING = (
    *("center", "ljust", "rjust", "zfill", "expandtabs", "format", "format_map", "indent", "batch", "slice"),
    *("to_bytes", "translate", "tojson", "wordwrap", "urlize", "round"),
)
# These give as much as the product of their arguments' sizes.
_MULTIPLYING = ("replace", "join")
_HOARDING = nodes.Macro, nodes.CallBlock, nodes.AssignBlock, nodes.FilterBlock, nodes.Block
_WORK = "work left"  # no template can name it


def _size(value: Any) -> int:
    """In characters and members. Stops counting past the limit, since a list can hold one list many times over."""
    size, waiting = 0, [value]
    while waiting and size <= MAX_CHARACTERS:
        if isinstance(part := waiting.pop(), str | bytes):
            size += len(part)
        elif isinstance(part, list | tuple | dict):
            size += len(part)
            waiting += part.items() if isinstance(part, dict) else part
    return size


def _charge(context: Context, work: int) -> None:
    left = context[_WORK]
    left[0] -= work
    if left[0] < 0:
        raise SecurityError("its loops and filters do too much work")


@pass_context
def _modest(context: Context, value: Any) -> Any:
    value = list(value) if isinstance(value, Iterator) and not isinstance(value, LoopContext) else value
    if (size := _size(value)) > MAX_CHARACTERS:
        raise SecurityError(f"it makes a value of more than {MAX_CHARACTERS:,} characters")
    _charge(context, size)
    return value


def _refuse_product(arguments: Iterable[Any]) -> None:
    *_, second, first = sorted([1, 1, *map(_size, arguments)])
    if first * second > _MOST_PAIRS:
        raise SecurityError("it joins or replaces with too long a text")


@pass_context
def _counted(context: Context, members: Any) -> Any:
    _charge(context, _WORK_A_TURN * len(members := list(members)))
    return members


def _guarded(function: Any) -> Any:
    @wraps(function)
    def guarded(*arguments: Any, **options: Any) -> Any:
        _refuse_product([*arguments, *options.values()])
        return function(*arguments, **options)

    return guarded


class _Bounder(NodeTransformer):
    """Passes every value that a template reads or builds through `_modest`, and every loop through `_counted`."""

    def generic_visit(self, node: nodes.Node, *arguments: Any, **options: Any) -> nodes.Node:
        if isinstance(node, _HOARDING) or getattr(node, "recursive", False):
            raise TemplateAssertionError("A prompt can have no macro, block or recursive loop.", node.lineno)
        node = super().generic_visit(node)
        if isinstance(node, nodes.For):
            node.iter = _filtered(node.iter, "counted")
        is_built = isinstance(node, nodes.Concat | nodes.Add | nodes.Filter | nodes.Call | nodes.List | nodes.Dict)
        is_read = isinstance(node, nodes.Name | nodes.Tuple) and node.ctx == "load"
        return _filtered(node, "modest") if is_built or is_read else node


def _filtered(node: nodes.Node, name: str) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("*", "**", "%"))

    def __init__(self) -> None:
        super().__init__(undefined=StrictUndefined, optimized=False)
        self.globals.clear()
        self.filters = {name: one for name, one in self.filters.items() if name not in _PADDING}
        self.filters |= {name: _guarded(self.filters[name]) for name in _MULTIPLYING}
        self.filters |= {"modest": _modest, "counted": _counted}

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        numbers = isinstance(left, int | float) and isinstance(right, int | float)
        if not numbers or abs(left) > 1e30 or (operator == "**" and abs(right) > 100):
            raise SecurityError(f"{operator} works only on numbers of modest size")
        return super().call_binop(context, operator, left, right)

    def call(self, context: Context, method: Any, /, *arguments: Any, **options: Any) -> Any:
        if getattr(method, "__name__", None) in _MULTIPLYING:
            _refuse_product([method.__self__, *arguments, *options.values()])
        return super().call(context, method, *arguments, **options)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        return attr not in _PADDING and super().is_safe_attribute(obj, attr, value)


_sandbox = _Sandbox()


def compiled(source: str) -> Template:
    tree = _Bounder().visit(_sandbox.parse(source))
    template = _sandbox.from_string(tree.set_environment(_sandbox))
    template.globals = {}  # an empty chain of maps would be copied for every prompt
    return template


def names_in(source: str) -> set[str]:
    return {node.name for node in _sandbox.parse(source).find_all(nodes.Name)}


def rendered(template: Template, values: Mapping[str, Any]) -> str:
    pieces, size = [], 0
    for piece in template.generate({**values, _WORK: [_MOST_WORK]}):
        pieces.append(piece)
        if (size := size + len(piece)) > MAX_CHARACTERS:
            raise SecurityError(f"it is longer than {MAX_CHARACTERS:,} characters")
    return "".join(pieces)

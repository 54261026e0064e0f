"""A hypergeometric function, with its parameters in a row or stacked."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mathgate.maths.syntax import parse_groups, parse_names
from mathgate.maths.tree import Call, Node, Pow, integer

if TYPE_CHECKING:
    from mathgate.maths.syntax.parser import Parser

_SEPARATORS = frozenset((",", ";", "&", "\\\\", "atop", "begin", "end", "}", "\\}", "lvert", "|", "mid", "rvert"))


def hypergeometric(p: Parser) -> Node:
    """Its two orders say which parameter is which."""
    p.advance()
    counts = parse_names.subscript(p).split(",")
    if len(counts) != 2 or not all(len(count) == 1 and count.isdigit() for count in counts):
        raise p.error("a hypergeometric function needs its two orders")
    upper, lower = map(int, counts)
    power = parse_names.function_power(p)
    braced = p.accept("{")
    args = _arguments(p, upper)
    if braced:
        p.expect("}")
    if len(args) != upper + lower + 1:
        raise p.error(f"{upper}F{lower} takes {upper + lower + 1} arguments, not {len(args)}")
    node = Call("hyper", (integer(upper), *args))
    return node if power is None else Pow(node, power)


def _arguments(p: Parser, upper: int) -> list[Node]:
    closer = "]" if p.token.kind == "[" else ")"
    p.expect("[" if closer == "]" else "(")
    bars, p.open_bars = p.open_bars, 0
    args: list[Node] = []
    while not p.accept(closer):
        if _at_layout(p):
            p.advance()
            continue
        stacked = p.tokens[p.index - 1].kind in ("\\\\", "atop")
        args.append(p.expression())
        if stacked and len(args) != upper + 1:
            raise p.error("the rows of a hypergeometric function do not match its orders")
    p.open_bars = bars
    return args


def _at_layout(p: Parser) -> bool:
    kind = p.token.kind
    if kind == "{":
        return not {",", "atop", "begin", ";"}.isdisjoint(parse_groups.outer_kinds(p, p.index + 1))
    return kind in _SEPARATORS or kind == "\\{" or (kind == "-" and p.peek().kind in _SEPARATORS)

"""Whatever stands between delimiters: brackets, bars, tuples, intervals, sets, matrices and cases."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from mathgate.maths.tree import Apply, Bracketed, Call, Listing, Matrix, Node, Number, Piecewise, Relation, SetBuilder

if TYPE_CHECKING:
    from mathgate.maths.syntax.parser import Parser

_OPENERS = frozenset(("(", "[", "{", "\\{", "langle", "lfloor", "lceil", "lvert", "begin"))
_CLOSERS = frozenset((")", "]", "}", "\\}", "rangle", "rfloor", "rceil", "rvert", "end"))
_FENCES = {
    "|": ("|", "abs"),
    "lvert": ("rvert", "abs"),
    "lfloor": ("rfloor", "floor"),
    "lceil": ("rceil", "ceil"),
}
_LOOKAHEAD = 200
_CONDITION_WORDS = frozenset(("if", "for", "when", "If", "For", "where"))


def outer_kinds(p: Parser, start: int) -> list[str]:
    """The kinds of the tokens from `start` to the end of the enclosing group, outside any inner group."""
    kinds, depth = [], 0
    for token in p.tokens[start : start + _LOOKAHEAD]:
        if token.kind in _OPENERS:
            depth += 1
        elif token.kind in _CLOSERS:
            depth -= 1
            if depth < 0:
                break
        elif depth == 0:
            kinds.append(token.kind)
    return kinds


def bar_is_closed(p: Parser) -> bool:
    """Whether the bar at the cursor opens an absolute value, rather than meaning "such that"."""
    return outer_kinds(p, p.index).count("|") % 2 == 0


def group(p: Parser) -> Node:
    kind = p.token.kind
    bars, p.open_bars = p.open_bars, int(kind == "|")
    if kind in _FENCES:
        closer, name = _FENCES[kind]
        p.advance()
        inner = p.expression()
        p.expect(closer)
        node: Node = Apply("det", (inner,)) if isinstance(inner, Matrix) else Call(name, (inner,))
    elif kind in ("(", "[") or (kind == "]" and "," in outer_kinds(p, p.index + 1)):
        node = _brackets(p)
    elif kind in ("{", "\\{"):
        node = _braces(p)
    elif kind in ("langle", "<"):
        node = _vector(p)
    elif kind == "begin":
        node = _environment(p)
    else:
        raise p.error("expected a value")
    p.open_bars = bars
    return node


def _items(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, Listing) and node.joiner in (",", ";") else (node,)


def _brackets(p: Parser) -> Node:
    opener = p.advance().kind
    if opener == "]":  # the continental open interval, ]0, 1[
        low = p.expression()
        p.expect(",")
        high = p.signed(p.power)
        if p.token.kind not in ("[", "]"):
            raise p.error("an interval is not closed")
        return Bracketed("()" if p.advance().kind == "[" else "(]", (low, high))
    inner = p.statement()
    if p.token.kind in (",", ".") and p.peek().kind in (")", "]"):
        p.advance()
    if p.token.kind not in (")", "]"):
        raise p.error(f"{opener!r} is not closed")
    brackets, items = opener + p.token.kind, _items(inner)
    if brackets in ("(]", "[)") and len(items) != 2:
        raise p.error("the brackets do not match")
    p.advance()
    if len(items) == 1:
        return _based(p, inner) if p.token.kind == "_" else inner
    if isinstance(inner, Listing) and inner.joiner == ";" and (brackets == "[]" and len(_items(items[0])) > 1):
        return _matrix(p, [_items(row) for row in items])
    return Bracketed(brackets, items)


def _based(p: Parser, numeral: Node) -> Node:
    """(1011)_2, or in a formula to be evaluated, the rising factorial (a)_n."""
    p.advance()
    base = p.script()
    if p.options.special_letters:
        return Call("rising", (numeral, base))
    if isinstance(numeral, Number) and isinstance(base, Number) and numeral.places is None and numeral.value < 10**99:
        digits = str(numeral.value)
        if digits.isdigit() and base.value.denominator == 1 and max(int(max(digits)), 1) < base.value <= 36:
            return Number(Fraction(int(digits, int(base.value))), base=int(base.value))
    raise p.error("a subscript follows a bracket")


def _vector(p: Parser) -> Node:
    closer = "rangle" if p.advance().kind == "langle" else ">"
    items = [p.expression()]
    while p.accept(","):
        items.append(p.expression())
    if len(items) == 1:
        raise p.error("angle brackets hold no vector")
    p.expect(closer)
    return Bracketed("<>", tuple(items))


def _braces(p: Parser) -> Node:
    """A set, or in bare braces with one item, a TeX group."""
    visible = p.advance().kind == "\\{"
    closer = "\\}" if visible else "}"
    if p.token.kind == closer and (visible or len(p.tokens) == 3):
        p.advance()
        return Bracketed("{}", ())
    if visible and p.token.kind == "begin" and p.token.text in ("array", "matrix"):
        cases = _cases(p)
        p.accept(closer)
        return cases
    separator = _such_that(p) if visible or p.token.kind == "name" else None
    if separator is not None:
        element = p.expression()
        if p.accept("in"):
            element = Relation(("in",), (element, p.expression()))
        p.expect(separator)
        condition = p.statement()
        p.expect(closer)
        return SetBuilder(element, condition)
    inner = p.statement()
    p.expect(closer)
    items = _items(inner)
    return Bracketed("{}", items) if visible or len(items) > 1 else inner


def _such_that(p: Parser) -> str | None:
    kinds = outer_kinds(p, p.index)
    if not {"=", "<", "<=", ">", ">=", "!=", "in"}.intersection(kinds):
        return None
    if "mid" in kinds:
        return "mid"
    if ":" in kinds:
        return ":"
    return "|" if kinds.count("|") % 2 else None


def _environment(p: Parser) -> Node:
    if p.token.text.endswith("cases"):
        return _cases(p)
    name = p.token.text
    matrix = _matrix(p, [tuple(row) for row in rows(p)])
    return Apply("det", (matrix,)) if name == "vmatrix" else matrix


def rows(p: Parser) -> list[list[Node]]:
    """The cells of the environment at the cursor."""
    p.expect("begin")
    found = []
    while p.token.kind != "end":
        row = [p.statement()]
        while p.accept("&"):
            row.append(p.statement())
        found.append(row)
        if not p.accept("\\\\"):
            break
    p.expect("end")
    return found


def _matrix(p: Parser, cells: list[tuple[Node, ...]]) -> Matrix:
    if len({len(row) for row in cells}) != 1:
        raise p.error("the rows of a matrix differ in length")
    return Matrix(tuple(cells))


def transposed(p: Parser, node: Node) -> Node | None:
    """The transpose, when the exponent at the cursor is a T on a matrix or vector."""
    braced = p.ahead("{", "name", "}")
    if not isinstance(node, Matrix | Bracketed) or p.peek(int(braced)).text not in ("T", "top", "intercal"):
        return None
    p.skip(3 if braced else 1)
    return Matrix(tuple(zip(*(node.rows if isinstance(node, Matrix) else (node.items,)), strict=True)))


def _cases(p: Parser) -> Node:
    """A piecewise function, or a system of relations when no row has a condition."""
    p.expect("begin")
    cases: list[tuple[Node, Node | None]] = []
    conditional = False
    while p.token.kind != "end":
        value = p.expression()
        if p.token.kind in ("=", "<", "<=", ">", ">=") or p.ahead("&", "="):
            p.accept("&")
            value = Relation((p.advance().kind,), (value, p.expression()))
        while p.token.kind in (",", "&", ";", ".") or p.token.text in _CONDITION_WORDS:
            p.advance()
        condition = None
        if p.token.text.lower() in ("otherwise", "else", "elsewhere"):
            p.advance()
            conditional = True
        elif p.token.kind not in ("\\\\", "end"):
            condition, conditional = _condition(p), True
        while p.token.kind in (",", ";", "."):
            p.advance()
        cases.append((value, condition))
        if not p.accept("\\\\"):
            break
    p.expect("end")
    if not cases:
        raise p.error("there are no cases")
    return Piecewise(tuple(cases)) if conditional else Listing("and", tuple(value for value, _ in cases))


def _condition(p: Parser) -> Node:
    parts, joiner = [p.relation()], "and"
    while p.token.kind in ("and", "or", ",") and p.peek().kind not in ("\\\\", "end"):
        found = "or" if p.advance().kind == "or" else "and"
        if len(parts) > 1 and found != joiner:
            raise p.error('a condition mixes "and" with "or"')
        joiner = found
        parts.append(p.relation())
    return parts[0] if len(parts) == 1 else Listing(joiner, tuple(parts))

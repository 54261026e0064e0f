"""Numerals: decimals, repeating decimals, mixed numbers, other bases, and degrees with minutes."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from mathgate.maths.syntax.lexer import TOUCHING
from mathgate.maths.tree import Add, Div, Node, Number, integer

if TYPE_CHECKING:
    from mathgate.maths.syntax.parser import Parser

_CHUNK = 600  # under the least limit that a program can set on int()
_BASED = re.compile(r"([0-9][0-9A-F]*)(?:\.([0-9A-F]+))?_(?:\{\s*\(?([0-9]{1,2})\)?\s*\}|([0-9]{1,2})(?![0-9]))")
_PREFIXED = re.compile(r"0(?:x[0-9A-Fa-f]{2,}|b[01]{2,}|o[0-7]{2,})(?![0-9A-Za-z])")
_REPEATING = re.compile(
    r"""(?P<point>\.)?\s*(?:\\(?:overline|bar)\s*(?:\{\s*(?P<barred>[0-9]+)\s*\}|(?P<one>[0-9]))
    |\((?P<bracketed>[0-9]+)\)
    |(?P<dotted>\\dot\s*\{?[0-9]\}?(?:[0-9]*\\dot\s*\{?[0-9]\}?){0,8}))""",
    re.VERBOSE,
)
_RECURRING_TAIL = re.compile(r"([0-9]*?)(?:([0-9])\2{2,}|([0-9]{2,12}?)\3+)")


def whole_number(digits: str) -> int:
    """int() for any length: Python's own refuses more than a few thousand digits."""
    if len(digits) <= _CHUNK:
        return int(digits or "0")
    half = len(digits) // 2
    return int(whole_number(digits[:-half]) * 10**half + whole_number(digits[-half:]))


@lru_cache(maxsize=512)
def literal(text: str) -> Number:
    if text.removesuffix(".").isdigit():
        return Number(Fraction(whole_number(text.removesuffix("."))))
    mantissa, _, exponent = text.partition("e")
    whole, _, decimals = mantissa.partition(".")
    places = len(decimals) - int(exponent or 0)
    digits = whole_number(whole + decimals)
    return Number(Fraction(digits, 10**places) if places >= 0 else Fraction(digits * 10**-places), places)


def number(p: Parser) -> Node:
    token, following = p.token, p.peek()
    if following.kind in ("_", "name", "word") and (based := _in_another_base(p)):
        return based
    if following.kind in (".", "overline", "dot", "(", "...") and (repeating := _repeating(p)):
        return repeating
    node = literal(p.advance().text)
    if token.text.isdigit() and following.kind in ("frac", "number") and (part := _fractional_part(p)):
        return Add((node, part))
    return node


def with_minutes(p: Parser, angle: Node) -> Node:
    """The angle in degrees, with any minutes and seconds that follow its degree sign."""
    for marks, parts in ((("'",), 60), (("'", "'"), 3600), (('"',), 3600)):
        if p.ahead("number", *marks) and p.peek(len(marks) + 1).kind != "'":
            angle = Add((angle, Div(literal(p.token.text), integer(parts))))
            p.skip(1 + len(marks))
    return angle


def _skip_to(p: Parser, position: int) -> None:
    while p.token.position < position and p.token.kind != "eof":
        p.advance()


def _in_another_base(p: Parser) -> Number | None:
    if found := _PREFIXED.match(p.text, p.token.position):
        _skip_to(p, found.end())
        return Number(Fraction(int(found[0], 0)), base={"x": 16, "b": 2, "o": 8}[found[0][1]])
    found = _BASED.match(p.text, p.token.position)
    if not found:
        return None
    base, fraction = int(found[3] or found[4]), found[2] or ""
    digits = found[1] + fraction
    # 2A_1 is twice a variable, since no numeral in base 1 has those digits.
    if len(digits) > _CHUNK or not 2 <= base <= 36 or any(int(digit, 16) >= base for digit in digits):
        return None
    _skip_to(p, found.end())
    return Number(Fraction(int(digits, base), base ** len(fraction)), base=base)


def _repeating(p: Parser) -> Number | None:
    token = p.token
    whole, point, decimals = token.text.partition(".")
    if "e" in token.text or len(token.text) > _CHUNK:
        return None
    if p.peek().kind == "...":
        if not point:
            return None
        p.skip(2)
        tail = _RECURRING_TAIL.fullmatch(decimals[:60])
        return _recurring(whole, tail[1], tail[2] or tail[3]) if tail and len(decimals) <= 60 else literal(token.text)
    found = _REPEATING.match(p.text, token.position + len(token.text))
    if not found or bool(found["point"]) == bool(point):
        return None
    # 0.(3) and 0.1(6) repeat, but 2.5(4) is a product.
    if found["bracketed"] and point and (whole != "0" or p.peek().gap != TOUCHING or len(p.tokens) > 7):
        return None
    period = found["barred"] or found["one"] or found["bracketed"] or re.sub(r"[^0-9]", "", found["dotted"])
    if len(period) > _CHUNK:
        return None
    _skip_to(p, found.end())
    return _recurring(whole, decimals, period)


def _recurring(whole: str, decimals: str, period: str) -> Number:
    start = whole_number(whole + decimals) + Fraction(int(period), 10 ** len(period) - 1)
    return Number(start / 10 ** len(decimals))


def _fractional_part(p: Parser) -> Node | None:
    """The proper fraction of a mixed number, such as 3\\frac{5}{6} or 7 1/4."""
    if p.ahead("frac", "number") and len(p.peek().text) == 2:
        length, (top, bottom) = 2, tuple(p.peek().text)
    elif p.ahead("frac", "{", "number", "}", "{", "number", "}"):
        length, top, bottom = 7, p.peek(2).text, p.peek(5).text
    elif p.ahead("frac", "number", "{", "number", "}"):
        length, top, bottom = 5, p.peek(1).text, p.peek(3).text
    elif p.ahead("number", "/", "number"):
        length, top, bottom = 3, p.token.text, p.peek(2).text
    else:
        return None
    if not (top + bottom).isdigit() or whole_number(top) >= whole_number(bottom):
        return None
    if p.peek(length).kind == "^" and "circ" not in (p.peek(length + 1).kind, p.peek(length + 2).kind):
        return None
    p.skip(length)
    return Div(literal(top), literal(bottom))

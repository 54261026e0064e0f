"""Special functions, with their subscripts, primes and powers in whatever order they are written."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from mathgate.maths.syntax import parse_groups, parse_names
from mathgate.maths.syntax.special_spellings import CONSTANT_WORDS, LETTERS, NAMED, UPRIGHT, Forms
from mathgate.maths.tree import Add, Call, Div, Node, Pow, Symbol, integer, minus

if TYPE_CHECKING:
    from mathgate.maths.syntax.parser import Parser

_ALWAYS = frozenset((*NAMED, *UPRIGHT, *CONSTANT_WORDS, "pFq", "gamma"))
_ARITHMETIC = ("phi", "varphi", "Omega")
_BARS = ("|", "mid", "rvert")
_ELLIPTIC = ("ellipk", "ellipe", "ellipf", "ellippi")
_FIRST_DERIVATIVES = {name: f"{name}_prime" for name in ("airyai", "airybi", "ellipk", "ellipe")}
_SEPARATORS = frozenset((",", ";", "&", "\\\\", "atop", "begin", "end", "}", "\\}", "lvert", *_BARS))


@dataclass
class _Marks:
    """What stands between a function's name and its arguments."""

    index: Node | None = None
    power: Node | None = None
    # Primes, or a bracketed superscript.
    order: Node | None = None


def at_function(p: Parser) -> bool:
    """Whether the name at the cursor starts a special function, and so ends the argument in \\ln 2 \\zeta(3)."""
    return p.token.text == "pFq" or _forms(p) is not None


def atom(p: Parser) -> Node | None:
    """The special function at the cursor, or None, with the cursor unmoved, when there is none."""
    name, letters = p.token.text, p.options.special_letters
    if p.token.kind != "name" or not (letters or name in _ALWAYS):
        return None
    if name == "pFq":
        return _hypergeometric(p)
    if name in CONSTANT_WORDS:
        return Symbol(CONSTANT_WORDS[p.advance().text])
    if (forms := _forms(p)) is not None:
        return _function(p, forms)
    if letters and name in p.bound and p.peek().kind == "(":
        return Symbol(p.advance().text)
    if letters and name in _ARITHMETIC and p.peek().kind == "(" and _names_in_bracket(p, 1) & {*p.bound} & {*"kmn"}:
        raise p.error(f"{name} may be a constant or a function of number theory")
    if letters and name in ("H", "F", "gamma") and _after_marks(p)[1]:
        return _sequence(p)
    return None


def _after_marks(p: Parser) -> tuple[int, bool]:
    """How far ahead the marks on the current name end, and whether one is a subscript."""
    ahead, indexed = 1, False
    while (kind := p.peek(ahead).kind) in ("_", "^", "'") and ahead < 60:
        indexed |= kind == "_"
        ahead += 1 if kind == "'" else 2
        if kind != "'" and p.peek(ahead - 1).kind == "frac":
            ahead += 1 if len(p.peek(ahead).text) == 2 else 2
        depth = int(kind != "'" and p.peek(ahead - 1).kind == "{")
        while depth and p.peek(ahead).kind != "eof":
            depth += {"{": 1, "}": -1}.get(p.peek(ahead).kind, 0)
            ahead += 1
    return ahead, indexed


def _forms(p: Parser) -> Forms | None:
    name, letters = p.token.text, p.options.special_letters
    if p.token.kind != "name" or not (letters or name in _ALWAYS) or name in p.bound:
        return None
    written = p.text[p.token.position : p.token.position + 3]
    name = "Pi" if written == "\\Pi" else name
    if not (name in _ALWAYS or name in LETTERS) or name in CONSTANT_WORDS:
        return None
    ahead, indexed = _after_marks(p)
    following = p.peek(ahead).kind
    bracketed = following in ("(", "[") or (following == "{" and p.peek(ahead + 1).kind == "(")
    if name == "gamma":
        # Without a backslash it is a program's name for the gamma function; with one, Euler's constant or DLMF 8.2.1.
        pair = bracketed and "," in parse_groups.outer_kinds(p, p.index + ahead + 1)
        lower = {"2": "gamma_lower"} if pair and letters else None
        return NAMED["Gamma"] if bracketed and written[0] != "\\" else lower
    if name in NAMED or name in UPRIGHT:
        bare = following in ("name", "number", "frac", "sqrt", "{") and name not in ("Gamma", "zeta")
        forms = NAMED.get(name) or UPRIGHT[name]
        fits = not indexed or any(key[0] == "_" for key in forms)
        return forms if fits and (bracketed or (bare and (letters or indexed))) else None
    if name == "H" and indexed and any(p.peek(k).kind == "name" for k in range(1, ahead)):
        return None
    if name == "G" and bracketed and not _names_in_bracket(p, ahead) <= set(p.bound):
        return None  # Catalan's constant, times a bracket such as (pi + 1)
    return LETTERS.get(name) if bracketed else None


def _names_in_bracket(p: Parser, ahead: int) -> set[str]:
    """The letters, constants and roots in the bracket that opens that far ahead."""
    names, depth = set(), 0
    for token in p.tokens[p.index + ahead : p.index + ahead + 200]:
        depth += (token.kind in ("(", "[", "{")) - (token.kind in (")", "]", "}"))
        if not depth:
            break
        if token.kind in ("name", "sqrt"):
            names.add(token.text)
    return names


def _marks(p: Parser) -> _Marks:
    marks, primes = _Marks(), 0
    while True:
        if p.accept("'"):
            primes += 1
        elif p.ahead("^", "'") or p.ahead("^", "{", "'"):
            p.advance()
            braced = p.accept("{")
            while p.accept("'"):
                primes += 1
            if braced and not p.accept("}"):
                marks.power = p.expression()
                p.expect("}")
        elif marks.index is None and p.accept("_"):
            marks.index = p.signed(p.argument)
        elif marks.order is None and p.ahead("^", "{", "("):
            p.advance()
            marks.order = p.argument()
        elif marks.power is None and p.accept("^"):
            marks.power = p.signed(p.argument)
        else:
            marks.order = integer(primes) if primes else marks.order
            return marks


def _arguments(p: Parser) -> tuple[tuple[Node, ...], bool]:
    """The arguments, and whether a bar stands before the last, which marks an elliptic parameter."""
    braced = p.ahead("{", "(") and p.accept("{")
    if p.token.kind not in ("(", "["):
        return parse_names.function_arguments(p), False
    closer = ")" if p.advance().kind == "(" else "]"
    bars, p.open_bars = p.open_bars, 0
    args, barred = [p.expression()], False
    while p.token.kind in (",", ";", *_BARS):
        barred = p.advance().kind in _BARS
        args.append(p.expression())
    p.expect(closer)
    p.open_bars = bars
    if braced:
        p.expect("}")
    return tuple(args), barred


def _function(p: Parser, forms: Forms) -> Node:
    spelling = p.advance().text
    marks = _marks(p)
    args, barred = _arguments(p)
    args = args if marks.index is None else (marks.index, *args)
    name = forms.get(("" if marks.index is None else "_") + str(len(args)))
    if name is None or (barred and name not in _ELLIPTIC):
        raise p.error(f"{spelling} cannot take these arguments")
    node = _call(f"{name}_m" if barred else name, args)
    if marks.order is not None:
        node = _derivative(p, node, marks.order)
    return node if marks.power is None else Pow(node, marks.power)


def _call(name: str, args: tuple[Node, ...]) -> Node:
    match name:
        case "digamma":
            return Call("polygamma", (integer(0), *args))
        case "principal_w":
            return Call("lambertw", (integer(0), *args))
        case "harmonic_number":
            return Call("harmonic", (integer(1), *args))
        case "incomplete_beta":
            return Call("beta_lower", (*args[1:], args[0]))
        case "offset_li":
            return minus(Call("li", args), Call("li", (integer(2),)))
        case "shifted_si":
            return minus(Call("si", args), Div(Symbol("pi"), integer(2)))
    return Call(name, args)


def _derivative(p: Parser, node: Node, order: Node) -> Node:
    """A prime on K or E marks the complementary integral; on the others it marks a derivative."""
    match node:
        case Call("polygamma", (index, x)):
            return Call("polygamma", (order if index == integer(0) else Add((index, order)), x))
        case Call("zeta" | "gamma" as name, args):
            return Call(f"{name}_derivative", (order, *args))
        case Call(name, (_,) as args) if name in _FIRST_DERIVATIVES and order == integer(1):
            return Call(_FIRST_DERIVATIVES[name], args)
    raise p.error("the derivative of this function is not supported")


def _sequence(p: Parser) -> Node:
    """Harmonic numbers, Fibonacci numbers and Stieltjes constants."""
    letter = p.advance().text
    marks = _marks(p)
    if marks.index is None or (marks.order is not None and letter != "H"):
        raise p.error(f"{letter} has a mark that is not understood")
    if letter == "H":
        node = Call("harmonic", (marks.order or integer(1), marks.index))
    else:
        node = Call("fibonacci" if letter == "F" else "stieltjes", (marks.index,))
    return node if marks.power is None else Pow(node, marks.power)


def _hypergeometric(p: Parser) -> Node:
    """The parameters may be in a row or stacked; p and q say which is which."""
    p.advance()
    counts = parse_names.subscript(p).split(",")
    if len(counts) != 2 or not all(len(count) == 1 and count.isdigit() for count in counts):
        raise p.error("a hypergeometric function needs its two orders")
    upper, lower = map(int, counts)
    power = parse_names.function_power(p)
    braced = p.accept("{")
    closer = "]" if p.token.kind == "[" else ")"
    p.expect("[" if closer == "]" else "(")
    bars, p.open_bars = p.open_bars, 0
    args: list[Node] = []
    while not p.accept(closer):
        kind = p.token.kind
        listing = kind == "{" and {",", "atop", "begin", ";"} & {*parse_groups.outer_kinds(p, p.index + 1)}
        if kind in _SEPARATORS or kind == "\\{" or listing or (kind == "-" and p.peek().kind in _SEPARATORS):
            p.advance()
        else:
            stacked = p.tokens[p.index - 1].kind in ("\\\\", "atop")
            args.append(p.expression())
            if stacked and len(args) != upper + 1:
                raise p.error("the rows of a hypergeometric function do not match its orders")
    p.open_bars = bars
    if braced:
        p.expect("}")
    if len(args) != upper + lower + 1:
        raise p.error(f"{upper}F{lower} takes {upper + lower + 1} arguments, not {len(args)}")
    node = Call("hyper", (integer(upper), *args))
    return node if power is None else Pow(node, power)

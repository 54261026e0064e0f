"""Special functions, with their subscripts, primes and powers in whatever order they are written."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from mathgate.maths.syntax import parse_groups, parse_hypergeometric, parse_names
from mathgate.maths.syntax.special_spellings import BOLD, CONSTANT_WORDS, LETTERS, NAMED, UPRIGHT, Forms
from mathgate.maths.tree import Add, Bracketed, Call, Div, Listing, Node, Number, Pow, Symbol, integer, minus

if TYPE_CHECKING:
    from mathgate.maths.syntax.parser import Parser

_ALWAYS = frozenset((*NAMED, *UPRIGHT, *CONSTANT_WORDS, "pFq", "gamma"))
_ARITHMETIC = ("phi", "varphi", "Omega")
_BARS = ("|", "mid", "rvert")
_ELLIPTIC = ("ellipk", "ellipe", "ellipf", "ellippi")
_FIRST_DERIVATIVES = {name: f"{name}_prime" for name in ("airyai", "airybi", "ellipk", "ellipe")}
_BOLD_FACE = re.compile(r"\\(?:mathbf|boldsymbol|bm|bf|textbf|pmb)\s*\{?\s*$")


@dataclass
class _Marks:
    """What stands between a function's name and its arguments."""

    index: tuple[Node, ...] = ()
    power: Node | None = None
    # Primes, or a bracketed superscript.
    order: tuple[Node, ...] = ()
    has_primes: bool = False


def at_function(p: Parser) -> bool:
    """Whether the name at the cursor starts a special function, and so ends the argument in \\ln 2 \\zeta(3)."""
    return p.token.text == "pFq" or _forms(p) is not None


def atom(p: Parser) -> Node | None:
    """The special function at the cursor, or None, with the cursor unmoved, when there is none."""
    name, letters = p.token.text, p.options.special_letters
    if p.token.kind != "name" or not (letters or name in _ALWAYS):
        return None
    if name == "pFq":
        return parse_hypergeometric.hypergeometric(p)
    if name in CONSTANT_WORDS:
        return Symbol(CONSTANT_WORDS[p.advance().text])
    if (forms := _forms(p)) is not None:
        return _function(p, forms)
    return _letter(p, name) if letters else None


def _letter(p: Parser, name: str) -> Node | None:
    if name in p.bound and p.peek().kind == "(":
        return Symbol(p.advance().text)
    if name in _ARITHMETIC and p.peek().kind == "(" and _names_in_bracket(p, 1) & {*p.bound} & {*"kmn"}:
        raise p.error(f"{name} may be a constant or a function of number theory")
    return _sequence(p) if name in ("H", "F", "gamma") and _after_marks(p)[1] else None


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
    name = "Pi" if p.text.startswith("\\Pi", p.token.position) else name
    if name == "gamma":
        return _gamma_forms(p)
    if name in NAMED or name in UPRIGHT:
        return _forms_of_word(p, name)
    return _forms_of_letter(p, name) if name in LETTERS else None


def _is_bracket(p: Parser, ahead: int) -> bool:
    following = p.peek(ahead).kind
    return following in ("(", "[") or (following == "{" and p.peek(ahead + 1).kind == "(")


def _gamma_forms(p: Parser) -> Forms | None:
    """Without a backslash it is a program's name for the gamma function; with one, Euler's constant or DLMF 8.2.1."""
    ahead, _ = _after_marks(p)
    if not _is_bracket(p, ahead):
        return None
    if p.text[p.token.position] != "\\":
        return NAMED["Gamma"]
    is_pair = "," in parse_groups.outer_kinds(p, p.index + ahead + 1)
    return {"2": "gamma_lower"} if is_pair and p.options.special_letters else None


def _forms_of_word(p: Parser, name: str) -> Forms | None:
    ahead, indexed = _after_marks(p)
    forms = NAMED.get(name) or UPRIGHT[name]
    if indexed and not any(key[0] == "_" for key in forms):
        return None
    bare = p.peek(ahead).kind in ("name", "number", "frac", "sqrt", "{") and name not in ("Gamma", "zeta")
    return forms if _is_bracket(p, ahead) or (bare and (p.options.special_letters or indexed)) else None


def _forms_of_letter(p: Parser, name: str) -> Forms | None:
    ahead, _ = _after_marks(p)
    if not _is_bracket(p, ahead):
        return None
    if name == "G" and not _names_in_bracket(p, ahead) <= set(p.bound):
        return None  # Catalan's constant, times a bracket such as (pi + 1)
    index = {p.peek(k).text for k in range(1, ahead) if p.peek(k).kind == "name"}
    if name == "H" and index and (index & _names_in_bracket(p, ahead) or _is_raised(p, ahead)):
        return None  # a harmonic number, times (n + 1) or (-1)^n
    return LETTERS[name]


def _is_raised(p: Parser, ahead: int) -> bool:
    """Whether the bracket that opens that far ahead has an exponent."""
    depth = 0
    for at in range(ahead, ahead + 200):
        depth += (p.peek(at).kind in ("(", "[", "{")) - (p.peek(at).kind in (")", "]", "}"))
        if not depth:
            return p.peek(at + 1).kind == "^"
    return False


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
        if p.token.kind == "'" or p.ahead("^", "'") or p.ahead("^", "{", "'"):
            primes += _primes(p, marks)
        elif not marks.index and p.accept("_"):
            marks.index = _items(p.signed(p.argument))
        elif not marks.order and p.ahead("^", "{", "("):
            p.advance()
            marks.order = _items(p.argument())
        elif marks.power is None and p.accept("^"):
            marks.power = p.signed(p.argument)
        else:
            return replace(marks, order=(integer(primes),), has_primes=True) if primes else marks


def _items(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, Listing | Bracketed) else (node,)


def _primes(p: Parser, marks: _Marks) -> int:
    braced = p.accept("^") and p.accept("{")
    count = 0
    while p.accept("'"):
        count += 1
    if braced and not p.accept("}"):
        marks.power = p.expression()
        p.expect("}")
    return count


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
    is_bold = bool(_BOLD_FACE.search(p.text, max(p.token.position - 16, 0), p.token.position))
    spelling = p.advance().text
    marks = _marks(p)
    args, barred = _arguments(p)
    if not is_bold and (node := _with_upper_index(forms, marks, args)):
        return node
    args = (*marks.index, *args)
    name = forms.get("_" * bool(marks.index) + str(len(args)))
    if name is None or (barred and name not in _ELLIPTIC):
        raise p.error(f"{spelling} cannot take these arguments")
    node = _call(f"{name}_m" if barred else BOLD.get(name, name) if is_bold else name, args)
    if marks.order:
        node = _derivative(p, node, *marks.order)
    return node if marks.power is None else Pow(node, marks.power)


def _with_upper_index(forms: Forms, marks: _Marks, args: tuple[Node, ...]) -> Node | None:
    """As in L_n^a(x) and P_n^{(a,b)}(x)."""
    upper = marks.order or (marks.power,) * (marks.power is not None)
    parts = tuple(filter(None, (*marks.index, *upper, *args)))
    name = forms.get(f"^{len(parts)}")
    if name is None or not upper or not marks.index or marks.has_primes:
        return None
    if marks.order:
        return Call(name, parts) if marks.power is None else Pow(Call(name, parts), marks.power)
    # A bare whole number there is as likely to be a power.
    is_whole = isinstance(marks.power, Number) and marks.power.value > 1 and marks.power.value.denominator == 1
    if name == "hankel":
        return None
    return Call(f"{name}?" if is_whole and name != "gegenbauer" else name, parts)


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
        case "plain_laguerre":
            return Call("laguerre", (args[0], integer(0), args[1]))
        case "gauss_series" | "kummer":
            return Call("hyper", (integer(len(args) - 2), *args))
        case "offset_li":
            return minus(Call("li", args), Call("li", (integer(2),)))
        case "shifted_si":
            return minus(Call("si", args), Div(Symbol("pi"), integer(2)))
    return Call(name, args)


def _derivative(p: Parser, node: Node, order: Node, *others: Node) -> Node:
    """A prime on K or E marks the complementary integral; on the others it marks a derivative."""
    match None if others else node:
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
    if len(marks.index) != 1 or len(marks.order) > (letter == "H"):
        raise p.error(f"{letter} has a mark that is not understood")
    if letter == "H":
        node = Call("harmonic", (*(marks.order or (integer(1),)), *marks.index))
    else:
        node = Call("fibonacci" if letter == "F" else "stieltjes", marks.index)
    return node if marks.power is None else Pow(node, marks.power)

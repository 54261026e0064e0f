"""Letters, named functions and their arguments, and the words that follow a value."""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING

from mathgate.maths.functions.table import CIRCULAR, FUNCTIONS, SPELLINGS
from mathgate.maths.syntax import parse_groups, parse_special
from mathgate.maths.syntax.lexer import TOUCHING, WIDE
from mathgate.maths.syntax.vocabulary import FUNCTION_WORDS
from mathgate.maths.tree import (
    Add,
    Apply,
    Bracketed,
    Call,
    Div,
    Matrix,
    Mul,
    Neg,
    Node,
    Number,
    Piecewise,
    Pow,
    Relation,
    Symbol,
    integer,
    symbols,
    walk,
)

if TYPE_CHECKING:
    from mathgate.maths.syntax.parser import Parser

ACCENTS = frozenset(("overline", "dot", "ddot", "hat", "tilde", "angle", "triangle"))
_NEVER_FUNCTIONS = frozenset(("pi", "e", "i", "infty"))
_USUAL_FUNCTIONS = frozenset("fghFGHPQ") | {"phi", "varphi", "sigma", "tau"}
_OPERATIONS = frozenset(("+", "-", "*", "/", "number", "name", ")"))
_IN_CONSTANT = frozenset(("number", "-", "/", "frac", "sqrt", "{", "}", "word"))
_MINUS_ONE = Neg(integer(1))


def at_letter(p: Parser) -> bool:
    """Whether the current token is a variable or constant, rather than a function."""
    token = p.token
    return token.kind == "name" and token.text not in FUNCTION_WORDS and not parse_special.at_function(p)


def named(p: Parser) -> Node:
    name = p.advance().text
    if name in FUNCTION_WORDS:
        return _function(p, name)
    if name == "Piecewise" and p.token.kind == "(":
        return _sympy_cases(p)
    if name == "emptyset":
        return Bracketed("{}", ())
    if p.token.kind == "_":
        if name in ("C", "A") and (choice := _combinations(p, name)):
            return choice
        name += "_" + subscript(p)
    elif not p.options.special_letters and _at_plain_index(p, name):
        name += "_" + p.advance().text
    while p.token.kind == "'" or p.ahead("^", "{", "'") or p.ahead("^", "'"):
        name += primes(p)
    if name.startswith("mathbb") and (p.ahead("^", "+") or p.ahead("^", "{", "+", "}")):
        p.skip(2 if p.peek().kind == "+" else 4)
        name += "_+"
    if p.token.kind == "(" and name not in _NEVER_FUNCTIONS and _is_applied(p, name):
        args = arguments(p)
        if name == "C" and len(args) == 2:
            return Call("binomial", args)
        return Apply(name, args)
    return Symbol(name)


def _sympy_cases(p: Parser) -> Node:
    cases: list[tuple[Node, Node | None]] = []
    p.expect("(")
    while not cases or p.accept(","):
        p.expect("(")
        value = p.expression()
        p.expect(",")
        cases.append((value, None if p.token.text == "True" and p.advance() else p.relation()))
        p.expect(")")
    p.expect(")")
    return Piecewise(tuple(cases))


def _at_plain_index(p: Parser, name: str) -> bool:
    """Plain text writes x_1 as x1. After a number, as in 2x3, the letter may be a sign for "times"."""
    after_number = p.index > 1 and p.tokens[p.index - 2].kind == "number"
    digits = p.token.kind == "number" and p.token.text.isdigit() and len(p.token.text) < 3
    digits = digits and (p.peek().kind != "^" or p.peek(2).kind == "number")  # n2^n is a product
    return digits and p.token.gap == TOUCHING and len(name) == 1 and name not in "ei" and not after_number


def primes(p: Parser) -> str:
    braced = p.accept("^") and p.accept("{")
    marks = ""
    while p.accept("'"):
        marks += "'"
    if braced:
        p.expect("}")
    return marks


def _combinations(p: Parser, letter: str) -> Node | None:
    """C_5^2 for five choose two, and A_5^2 for the same in order."""
    for shape in (("_", "number", "^", "number"), ("_", "{", "number", "}", "^", "{", "number", "}")):
        if p.ahead(*shape):
            total, chosen = (p.peek(index).text for index, kind in enumerate(shape) if kind == "number")
            if (total + chosen).isdigit() and len(total + chosen) < 9 and int(total) > max(2, int(chosen) - 1):
                p.skip(len(shape))
                return _call(p, "binomial" if letter == "C" else "perm", (integer(int(total)), integer(int(chosen))))
    return None


def subscript(p: Parser) -> str:
    """The text of the subscript at the cursor, without spaces or braces."""
    p.expect("_")
    if p.options.tex_scripts:
        p.split_digit()
    if p.token.kind in ("number", "name", "word", "*", "+", "-"):
        return p.advance().text
    p.expect("{")
    parts, depth = [], 1
    while depth:
        if p.token.kind == "eof":
            raise p.error("a subscript is not closed")
        token = p.advance()
        depth += (token.kind == "{") - (token.kind == "}")
        parts.append("" if token.kind in ("{", "}") else token.text)
    return "".join(parts)


def _is_applied(p: Parser, name: str) -> bool:
    """Whether the bracket at the cursor holds arguments of the name before it, rather than a factor."""
    if p.peek().kind == "mod":
        return False
    if name in p.options.functions or name.endswith("'"):
        return True
    if p.ahead("(", "name", ")"):
        return p.peek().text not in (name, "pi")
    if _is_value_at_point(p):
        return True
    if p.ahead("(", "number", ")") or p.ahead("(", "-", "number", ")"):
        return name in _USUAL_FUNCTIONS
    return "," in parse_groups.outer_kinds(p, p.index + 1)


def _is_value_at_point(p: Parser) -> bool:
    """Whether a whole side is a name and a bracketed constant, as in v(2) = 5. Nobody writes 2v that way."""
    if p.index > 1 and p.tokens[p.index - 2].kind in _OPERATIONS:
        return False
    inside = list(takewhile(lambda token: token.kind != ")", p.tokens[p.index + 1 : p.index + 12]))
    is_constant = all(token.kind in _IN_CONSTANT or token.text in ("pi", "e") for token in inside)
    is_sum = any(token.kind == "-" for token in inside[1:])
    return is_constant and not is_sum and p.peek(len(inside) + 2).kind in ("=", "approx")


def accented(p: Parser) -> Node:
    """A marked letter is a variable of its own. A bar over anything else is a conjugate."""
    accent = p.advance().kind
    if accent in ("angle", "triangle"):
        letters = p.expect("name").text
        while p.token.kind == "name" and p.token.gap == TOUCHING:
            letters += p.advance().text
        return Symbol(f"{accent} {letters}")
    inner = p.argument()
    if isinstance(inner, Symbol):
        name = f"{accent} {inner.name}" + ("_" + subscript(p) if p.token.kind == "_" else "")
        return Apply(name, arguments(p)) if p.ahead("(", "name", ")") else Symbol(name)
    if accent != "overline" or not isinstance(inner, Add):
        raise p.error("a mark stands over more than a letter")
    return Call("conj", (inner,))


def arguments(p: Parser) -> tuple[Node, ...]:
    """A bracketed list of arguments, separated by commas or semicolons."""
    closer = {"(": ")", "[": "]", "\\{": "\\}"}.get(p.token.kind)
    if closer is None:
        raise p.error("expected '('")
    p.advance()
    bars, p.open_bars = p.open_bars, 0
    args = [p.expression()]
    while p.accept(",") or p.accept(";"):
        args.append(p.expression())
    p.expect(closer)
    p.open_bars = bars
    return tuple(args)


def function_power(p: Parser) -> Node | None:
    """The exponent written on a function's name. As in TeX it is one digit, so \\ln^22 is the square of ln 2."""
    return p.signed(p.argument) if p.accept("^") else None


def _function(p: Parser, word: str) -> Node:
    name = SPELLINGS.get(word, word)
    power, base = function_power(p), None
    if name == "log" and p.accept("_"):
        # \log_10 x has base 10; \log_28 has base 2.
        whole = p.token.kind == "number" and p.peek().kind in ("(", "{", "name", "number", "frac", "sqrt")
        base = p.script() if whole else p.argument()
        power = power or function_power(p)
    elif name == "log" and p.ahead("number", "(") and p.token.gap == TOUCHING and _is_bare(p, word):
        base = p.script()
    if power == _MINUS_ONE and name in FUNCTIONS and FUNCTIONS[name].inverse:
        name, power = FUNCTIONS[name].inverse or name, None
    args = function_arguments(p, circular=name in CIRCULAR)
    node = _call(p, name, args if base is None else (*args, base))
    return node if power is None else Pow(node, power)


def _is_bare(p: Parser, word: str) -> bool:
    start = p.token.position - len(word)
    return p.text[max(start - 1, 0) : start] != "\\"


def function_arguments(p: Parser, circular: bool = False) -> tuple[Node, ...]:
    """A function's arguments, bracketed or not: \\sin 2x \\cos x takes 2x."""
    if p.token.kind in ("(", "[", "\\{"):
        return arguments(p)
    if p.ahead("{", "("):
        return (p.atom(),)
    first = p.signed(p.power)
    factors = [first]
    closed = p.tokens[p.index - 1].kind in ("|", "rvert", ")") or (isinstance(first, Call) and first.name != "sqrt")
    while not closed and p.at_factor() and _extends_argument(p, factors, circular):
        factors.append(p.power())
    argument = first if len(factors) == 1 else Mul(tuple(factors))
    if circular and p.ahead("/", "number") and Symbol("pi") in walk(argument):
        p.advance()
        argument = Div(argument, p.power())
    return (argument,)


def _extends_argument(p: Parser, factors: list[Node], circular: bool) -> bool:
    """Whether the factor at the cursor belongs to an argument that has no brackets."""
    # A thin space ends an argument, but not between a frequency and its variable, as in \cos\sqrt3\,t.
    if p.token.gap == WIDE and not (circular and all(map(_is_frequency, factors)) and p.token.kind != "("):
        return False
    letter = at_letter(p) and not (p.token.text == "e" and p.peek().kind == "^")
    scaled = circular and isinstance(factors[-1], Number) and p.token.kind in ("(", "sqrt", "frac")
    return letter or scaled


def _is_frequency(node: Node) -> bool:
    if isinstance(node, Symbol):
        return node.name == "pi" or node.name.startswith("omega")
    return isinstance(node, Number | Div | Neg | Call) and symbols(node) <= {"pi"}


def _call(p: Parser, name: str, args: tuple[Node, ...]) -> Node:
    match name, args:
        case "log" | "root", (value, index):
            return Call(name, (index, value))
        case "min" | "max", (Bracketed("{}", (_, _, *_) as items),):
            return Call(name, items)
        case "lg", (value,):
            return Call("log", (integer(10), value))
        case "cbrt", (value,):
            return Call("root", (integer(3), value))
        case "cis", (angle,):
            return Call("exp", (Mul((Symbol("i"), angle)),))
        case "Rational", (top, bottom):
            return Div(top, bottom)
        case "pow", (base, exponent):
            return Pow(base, exponent)
        case "perm" | "nPr", (_, chosen):
            return Mul((Call("binomial", args), Call("factorial", (chosen,))))
        case "Matrix", (Bracketed() as rows,):
            return rows
        case "Interval", (_, _):
            return Bracketed("[]", args)
        case "Eq", (_, _):
            return Relation(("=",), args)
        case "diag", _ if len(args) < 20:
            size = range(len(args))
            return Matrix(tuple(tuple(args[row] if row == column else integer(0) for column in size) for row in size))
        case "det", (_,):
            return Apply("det", args)
    function = FUNCTIONS.get(name)
    if function is None or not function.arity[0] <= len(args) <= function.arity[1]:
        raise p.error(f"{name} cannot take {len(args)} argument(s)")
    return Call(name, args)


def at_unit(p: Parser) -> bool:
    """Whether words start here, as in 5 \\text{ cm}, 3 \\mu\\text{m}, 20^\\circ C or 4 /\\text{can}."""
    token = p.token
    if token.kind == "word" or (token.kind == "in" and p.peek().kind in ("eof", ".", "^", ",") and token.text == "in"):
        return True
    if token.kind == "/" or token.text == "mu":
        return p.peek().kind == "word" and (len(p.peek().text) > 1 or token.text == "mu")
    if token.text in ("C", "F") and p.index >= 2:
        return "circ" in (p.tokens[p.index - 1].kind, p.tokens[p.index - 2].kind)
    return False


def unit(p: Parser) -> str:
    """The words at the cursor, with the slashes and powers between them."""
    parts = [p.advance().text]
    while True:
        if _continues_unit(p):
            parts.append(p.advance().text)
        elif p.ahead("^", "number") or p.ahead("^", "-", "number") or p.ahead("^", "{"):
            parts[-1] += _power_of_unit(p)
        elif p.ahead("/", "(", "word") or p.ahead("/", "(", "name"):  # J/(kg K)
            p.skip(2)
            p.descend()
            parts += ["/", unit(p)]
            p.expect(")")
        else:
            return " ".join(parts)


def _continues_unit(p: Parser) -> bool:
    kind, following = p.token.kind, p.peek().kind
    if kind in ("/", "*", "-", "."):
        return following in ("word", "name") or (kind, following) == ("/", "in")
    return kind in ("word", "name") or (kind == "in" and following in ("word", "eof", "^", "."))


def _power_of_unit(p: Parser) -> str:
    p.advance()
    power = p.signed(p.script)
    size = power.operand if isinstance(power, Neg) else power
    if not isinstance(size, Number) or size.value > 99:
        raise p.error("a unit has a power that is not a small number")
    return f"^{'-' * isinstance(power, Neg)}{size.value}"

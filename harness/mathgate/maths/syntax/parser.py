"""One parser for LaTeX, plain text, Unicode and Python spellings, mixed freely.

This module holds the operators, loosest first. Operands are read by the `parse_*` modules.
"""

from collections.abc import Callable
from itertools import pairwise

from mathgate.maths.syntax import parse_calculus, parse_groups, parse_names, parse_numbers, parse_special
from mathgate.maths.syntax.cursor import Cursor, Options
from mathgate.maths.syntax.lexer import TOUCHING, WIDE, ParseError, Token
from mathgate.maths.tree import (
    Add,
    Call,
    Div,
    Listing,
    Mul,
    Neg,
    Node,
    Number,
    PlusMinus,
    Pow,
    Quantity,
    Ratio,
    Relation,
    SetOperation,
    Symbol,
    integer,
)

__all__ = ["Options", "ParseError", "Parser", "parse"]

RELATIONS = frozenset(("=", "!=", "<", "<=", ">", ">=", "approx", "equiv", "in", "notin"))
_JOINERS = ("implies", ";", "or", ",", "and")
_SET_OPERATORS = frozenset(("union", "intersection", "without"))
_FACTOR_STARTS = frozenset(
    ("number", "name", "(", "[", "{", "\\{", "frac", "sqrt", "surd", "binom", "lvert", "lfloor", "lceil", "begin")
) | {
    "maybe floor",
    "int",
    "iint",
    "iiint",
    "sum",
    "prod",
    "overline",
    "dot",
    "ddot",
    "hat",
    "tilde",
    "partial",
    "angle",
    "differential",
}
_AFTER_ITEM = frozenset((",", ")", "]", "}", "\\}", "&", "eof"))
_SUFFIXES = frozenset(("^", "!", "%", "degree", "circ"))
_CLAUSE_WORDS = frozenset(("at", "when", "for", "where", "with", "if", "so"))
DEFAULT_OPTIONS = Options()


def parse(text: str, options: Options = DEFAULT_OPTIONS) -> Node:
    """The tree of the whole text. Raises ParseError, saying where, rather than leave a token unread."""
    parser = Parser(text, options)
    try:
        node = parser.statement()
    except RecursionError:
        raise ParseError("it is nested too deeply") from None
    while parser.token.kind in (".", ",", ";"):
        parser.advance()
    if parser.token.kind != "eof":
        raise parser.error(f"unexpected {parser.token.text[:20]!r}")
    return node


class Parser(Cursor):
    def __init__(self, text: str, options: Options = DEFAULT_OPTIONS) -> None:
        super().__init__(text, options)
        self.open_bars = 0
        self.bound: list[str] = []
        """The variables of the sums and integrals being read."""
        self.differentials: dict[int, list[Token]] = {}
        """For the position of each integral sign, the differentials that it has claimed."""

    def statement(self) -> Node:
        """Relations joined by commas and connectives, after any quantifier."""
        quantifier = self.advance().kind if self.token.kind in ("forall", "exists") else None
        node = self.listing()
        if quantifier is None:
            return node
        return Listing(quantifier, node.items if isinstance(node, Listing) and node.joiner == "," else (node,))

    def listing(self) -> Node:
        first = self.relation()
        if self.token.kind not in _JOINERS:
            return first
        items, joiners = [first], []
        while self.token.kind in _JOINERS and self.peek().kind not in ("eof", ".", ")", "]"):
            joiner = self.advance().kind
            if joiner in (",", ";") and self.token.kind in ("and", "or", "implies"):
                joiner = self.advance().kind
            joiners.append(joiner)
            items.append(self.relation())
        return _join(items, joiners, 0)

    def relation(self) -> Node:
        if self.token.kind == "number" and self.peek().kind in _AFTER_ITEM:
            return parse_numbers.literal(self.advance().text)  # most items and arguments, so the levels are skipped
        if self.accept("..."):
            return Symbol("...")
        first = self.operand()
        if self.token.kind not in RELATIONS and self.token.kind != "mod" and not self.ahead("(", "mod"):
            return first
        operands, operators = [first], []
        while self.token.kind in RELATIONS:
            operators.append(self.advance().kind)
            operands.append(self.operand())
        operation = self.token.kind == "mod" and self.token.text != "pmod"
        modulus = self.modulus()
        if modulus is not None and not operators:
            # "10 mod 7" is the remainder, but "10 (mod 7)" is a residue class.
            return Call("mod", (first, modulus)) if operation else Relation(("equiv",), (Symbol("?"), first), modulus)
        return Relation(tuple(operators), tuple(operands), modulus)

    def modulus(self) -> Node | None:
        if self.ahead("(", "mod"):
            self.skip(2)
            modulus = self.expression()
            self.expect(")")
            return modulus
        return self.product() if self.accept("mod") else None

    def operand(self) -> Node:
        """One side of a relation: a quantity, a ratio, or sets combined."""
        node = self.quantity()
        if self.token.kind == ":":
            terms = [node]
            while self.accept(":"):
                terms.append(self.quantity())
            return Ratio(tuple(terms))
        depth = self.depth
        while self.token.kind in _SET_OPERATORS or self.at_letter_union():
            self.descend()
            kind = self.advance().kind
            node = SetOperation("union" if kind == "name" else kind, node, self.expression())
        self.depth = depth
        return node

    def at_letter_union(self) -> bool:
        """Plain text writes a union as (0, 1) U (2, 3)."""
        return (
            self.token.text in ("U", "u")
            and self.tokens[self.index - 1].kind in (")", "]", "}", "\\}")
            and self.peek().kind in ("(", "[", "{", "\\{")
            and self.tokens[self.index - 2].kind != "("
            and any(token.kind == "," for token in self.tokens[max(self.index - 40, 0) : self.index + 40])
        )

    def quantity(self) -> Node:
        node = self.expression()
        if not parse_names.at_unit(self):
            return node
        measure = Quantity(node, parse_names.unit(self))
        if self.token.kind in RELATIONS and not _CLAUSE_WORDS.isdisjoint(measure.unit.split()):
            raise self.error("words start another statement")  # 4 at t = 9
        if self.ahead("number", "word"):  # 5 feet 3 inches
            return Add((measure, Quantity(self.atom(), parse_names.unit(self))))
        return measure

    def expression(self) -> Node:
        """Terms added together, with TeX's infix \\over and \\choose."""
        node = self.sum()
        if self.accept("over"):
            return Div(node, self.sum())
        return Call("binomial", (node, self.sum())) if self.accept("choose") else node

    def sum(self) -> Node:
        terms = [self.term()]
        while self.token.kind in ("+", "-", "pm", "mp"):
            terms.append(self.term())
        return terms[0] if len(terms) == 1 else Add(tuple(terms))

    def term(self) -> Node:
        return self.signed(self.product)

    def signed(self, read: Callable[[], Node]) -> Node:
        negative = either = False
        while (kind := self.token.kind) in ("+", "-", "pm", "mp"):
            self.advance()
            negative ^= kind in ("-", "mp")
            either |= kind in ("pm", "mp")
        node = Neg(read()) if negative else read()
        return PlusMinus(node) if either else node

    def product(self) -> Node:
        factors = [self.power()]
        depth = self.depth
        while True:
            kind = self.token.kind
            if kind == "*":
                self.advance()
                factors.append(self.signed(self.power))
            elif kind in ("/", "div", "bmod") and not parse_names.at_unit(self):
                self.advance()
                self.descend()
                left = _product(factors)
                right = self.divisor(factors[-1], tight=kind == "div")
                factors = [Call("mod", (left, right)) if kind == "bmod" else Div(left, right)]
            elif self.at_factor():
                if (
                    kind == "number"
                    and self.tokens[self.index - 1].kind in ("number", "name")
                    and not self.may_juxtapose_number()
                ):
                    raise self.error("a number follows with no operator")
                factors.append(self.power())
            else:
                self.depth = depth
                return _product(factors)

    def may_juxtapose_number(self) -> bool:
        """A number may follow the argument of a script or command, as in \\pi^2 3, or be a base, as in n 2^n."""
        if self.peek().kind == "^" and (self.token.gap == WIDE or self.tokens[self.index - 1].kind == "name"):
            return True
        before = [token.kind for token in self.tokens[max(self.index - 3, 0) : self.index - 1]]
        return "frac" in before or "sqrt" in before or before[-1:] in (["^"], ["_"])

    def divisor(self, dividend: Node, tight: bool) -> Node:
        """What a slash divides by: h/2\\pi divides by both, but 1/2x is half of x. A `tight` ÷ takes all of 2x."""
        first = self.signed(self.power)
        if isinstance(first, Number) and isinstance(dividend, Number) and not tight:
            return first
        factors = [first]
        while self.at_factor() and self.token.gap != WIDE:
            letter = parse_names.at_letter(self) and (self.token.gap == TOUCHING or not isinstance(first, Number))
            bracket = self.token.kind == "(" and self.token.gap == TOUCHING and isinstance(first, Symbol)
            root = tight and self.token.kind in ("sqrt", "surd")
            if not (letter or bracket or root):
                break
            factors.append(self.power())
        return _product(factors)

    def at_factor(self) -> bool:
        """Whether the current token starts something that multiplies what came before it."""
        kind = self.token.kind
        if kind == "|":
            return self.open_bars == 0 and parse_groups.bar_is_closed(self)
        if kind not in _FACTOR_STARTS:
            return False
        if kind == "(":
            return self.peek().kind != "mod"
        return kind != "name" or not (self.at_letter_union() or parse_names.at_unit(self))

    def power(self) -> Node:
        """An operand with its exponent, factorial, degree or percent sign."""
        depth = self.depth
        self.descend()
        node = parse_calculus.with_primes(self, self.atom())
        while (kind := self.token.kind) in _SUFFIXES or self.ahead("{", "}", "^"):
            self.descend()
            self.skip(3 if kind == "{" else 1)
            if kind == "!":
                node = Call("factorial2" if self.accept("!") else "factorial", (node,))
            elif kind == "%":
                node = Mul((node, Symbol("%")))
            elif kind == "circ" and not isinstance(node, Number):
                raise self.error("composition is not supported")
            elif kind in ("degree", "circ") or self.accept_degree_sign():
                node = Mul((parse_numbers.with_minutes(self, node), Symbol("°")))
            else:
                node = parse_groups.transposed(self, node) or Pow(node, self.exponent())
        self.depth = depth
        return node

    def accept_degree_sign(self) -> bool:
        if self.ahead("{", "circ", "}"):
            self.skip(3)
            return True
        return self.accept("circ")

    def exponent(self) -> Node:
        """What follows a caret. Powers group to the right."""
        self.descend()
        node = self.signed(self.script)
        if self.token.kind == "^" and self.peek().kind != "circ":
            self.advance()
            node = Pow(node, self.exponent())
        self.depth -= 1
        return node

    def script(self) -> Node:
        token = self.token
        if token.kind == "number":
            # Nobody means x^10 as x^1 times 0.
            split = self.options.tex_scripts and token.text[1:2] != "0"
            return self.argument() if split else parse_numbers.literal(self.advance().text)
        if token.kind == "name" and not parse_names.at_letter(self):
            return self.atom()
        return self.argument()

    def argument(self) -> Node:
        """One TeX argument: a braced group, a single digit, a single letter or a command."""
        self.split_digit()
        if self.token.kind == "number":
            return parse_numbers.literal(self.advance().text)
        if parse_names.at_letter(self):
            return Symbol(self.advance().text)
        self.descend()
        node = self.atom()
        self.depth -= 1
        return node

    def atom(self) -> Node:
        kind = self.token.kind
        if kind == "number":
            return parse_numbers.number(self)
        node = parse_calculus.atom(self) or parse_special.atom(self)
        if node is not None:
            return node
        if kind == "name" or (kind == "word" and len(self.token.text) == 1 and self.token.text.isascii()):
            return parse_names.named(self)
        if kind in ("frac", "binom"):
            self.advance()
            top, bottom = self.argument(), self.argument()
            return Div(top, bottom) if kind == "frac" else Call("binomial", (top, bottom))
        if kind in ("sqrt", "surd"):
            return self.radical()
        if kind in parse_names.ACCENTS:
            return parse_names.accented(self)
        if kind == "maybe floor":
            self.token.kind = "["
            return Call("brackets?", (parse_groups.group(self),))
        return parse_groups.group(self)

    def radical(self) -> Node:
        self.advance()
        index = None
        if self.accept("["):
            index = self.expression()
            self.expect("]")
        whole = self.token.kind == "number" and not self.options.tex_scripts
        radicand = parse_numbers.literal(self.advance().text) if whole else self.signed(self.argument)
        return Call("sqrt", (radicand,)) if index in (None, integer(2)) else Call("root", (index, radicand))


def _product(factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else Mul(tuple(factors))


def _join(items: list[Node], joiners: list[str], level: int) -> Node:
    """Group the items by the loosest joiner first."""
    if len(items) == 1:
        return items[0]
    if len(set(joiners)) == 1:
        return Listing(joiners[0], tuple(items))
    joiner = _JOINERS[level]
    cuts = [0, *(index + 1 for index, found in enumerate(joiners) if found == joiner), len(items)]
    parts = [_join(items[start:stop], joiners[start : stop - 1], level + 1) for start, stop in pairwise(cuts)]
    return parts[0] if len(parts) == 1 else Listing(joiner, tuple(parts))

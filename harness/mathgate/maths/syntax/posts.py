"""Reads a formula as it stands in a post: with macros, a label, line breaks and closing punctuation."""

import re

from mathgate.maths.precision import Unevaluable
from mathgate.maths.syntax.lexer import Token
from mathgate.maths.syntax.macros import LONGEST_FORMULA, expand_macros
from mathgate.maths.syntax.parser import Options, ParseError, Parser
from mathgate.maths.syntax.special_spellings import LETTERS, NAMED, UPRIGHT
from mathgate.maths.syntax.vocabulary import FUNCTION_WORDS
from mathgate.maths.tree import (
    Add,
    Apply,
    Bracketed,
    Call,
    Div,
    Integral,
    Node,
    Pow,
    Relation,
    Series,
    Symbol,
    map_children,
    walk,
)

_EQUALS = ("=", "approx", "equiv")
_SPACE = r"(?:\s|\\[,;:! ]|~){0,20}"
_FACE = r"\\(?:text(?:rm)?|math(?:rm|cal|scr)|operatorname\*?|rm|mbox)\s*"
_INITIALS = rf"(?:[Pp]\.?{_SPACE}[Vv]|[Vv]\.?{_SPACE}[Pp]|P)\.?"
_PRINCIPAL_VALUE = (
    rf"(?:(?:{_FACE})?\{{\s*(?:{_FACE})?{_INITIALS}{_SPACE}\}}|(?:{_FACE}|(?<![A-Za-z])){_INITIALS}|-(?:\\!){{3,}})"
    rf"{_SPACE}\\int(?![A-Za-z])|⨍"
)
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_ARGUMENT = rf"{_GROUP}|\\[A-Za-z]++|[^{{\s]"
_OPERATOR = r"(?:\{\s*(?:\\mathop\s*)?(\\(?:i+nt|sum|prod))\s*\}|(\\(?:i+nt|sum|prod)))"
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\mathop\s*\{\s*(\\(?:i+nt|sum|prod))\s*\}", r"\1 "),
        (r"\\(?:intop|smallint|varint)(?![A-Za-z])", r"\\int"),
        (rf"\\underset\s*({_ARGUMENT})\s*\{{\s*\\overset\s*({_ARGUMENT})\s*{_OPERATOR}\s*\}}", r"\3\4_\1^\2 "),
        (rf"\\overset\s*({_ARGUMENT})\s*\{{\s*\\underset\s*({_ARGUMENT})\s*{_OPERATOR}\s*\}}", r"\3\4_\2^\1 "),
        (rf"\\underset\s*({_ARGUMENT})\s*{_OPERATOR}", r"\2\3_\1 "),
        (r"(?<=[_^]\{[0-9])\s*\^?\s*(?:[-+]|\{[-+]\})\s*(?=\})", ""),  # a limit such as 0^+
        (_PRINCIPAL_VALUE, r"\\fint "),
        (rf"\\(?:stackrel|overset)\s*(?:{_GROUP}|[^{{\s])\s*(?:=|\{{\s*=\s*\}})", "="),
        (
            r"\\bbox\s*(?:\[[^\]]{0,200}\])?|\\mathop\s*\{\s*\}|\\(?:blacksquare|square|qed|Box|therefore)(?![A-Za-z])",
            " ",
        ),
        (r"\\(?:m?kern|[hm]skip)\s*-?[0-9.]{1,8}\s*(?:pt|mu|em|ex|mm|cm)", " "),
        # An equation's number, which would otherwise be a factor.
        (r"\\(?:q?quad|hfill)\s*(?:\\text\s*\{\s*)?\((?:[0-9]{1,3}[a-z]?|\*|\\star|\\ast)\)\}?(?=[\s.,$]*$)", " "),
        (rf"\\genfrac\s*\{{\}}\s*\{{\}}\s*\{{0pt\}}\s*\{{[0-3]?\}}\s*({_GROUP})\s*({_GROUP})", r"{\1\\atop\2}"),
        (r"\\mathop\s*\{\s*\\rm\s+([A-Za-z]+)\s*\}", r"\\operatorname{\1}"),
        (r"\\overline\s*\{\s*(\\(?:operatorname|mathrm|text)\s*\{\s*Ei\s*\})\s*\}", r"\1"),  # tables' principal value
        (r"\\gamma_(?:E|\{\s*(?:\\(?:text|mathrm)\{EM?\}|(?:\\rm )?EM?)\s*\})", r"\\gamma "),  # Euler's constant
        (r"\\mathfrak\s*(?:\{\s*I\s*\}|I)", r"\\Im "),
        (r"\\mathfrak\s*(?:\{\s*R\s*\}|R)", r"\\Re "),
    )
]


def read_sides(latex: str) -> list[tuple[Node, bool]]:
    """Each side of a chain of equalities, less any label, and whether it is given as only approximate."""
    try:
        if len(latex) > LONGEST_FORMULA:
            raise ParseError(f"it is longer than the limit of {LONGEST_FORMULA:,} characters")
        text = expand_macros(latex, {})
        for pattern, replacement in _RESPELLINGS:
            text = pattern.sub(replacement, text)
        sides = _sides(
            Parser(text, Options(thousands=False, units=False, tex_scripts="\\" in text, special_letters=True))
        )
    except ParseError as error:
        raise Unevaluable(f"it could not be read: {error}") from error
    except RecursionError:
        raise Unevaluable("it is nested too deeply") from None
    while len(sides) > 1 and isinstance(sides[0][0], Symbol | Apply) and sides[0][0] != Symbol("pi"):
        del sides[0]
    return [(_resolve_braces(side, frozenset()), approximate) for side, approximate in sides]


def _sides(p: Parser) -> list[tuple[Node, bool]]:
    # The lexer puts a comma for a line break, but one formula has no use for it.
    p.tokens[:] = [token for token in p.tokens if token.kind != "," or p.text[token.position] == ","]
    # Nor does it hold prose: in e^{it} the two letters are factors.
    p.tokens[:] = [piece for token in p.tokens for piece in _as_letters(token)]
    _unbrace_functions(p.tokens)
    _mark_needless_brackets(p.tokens)
    while len(p.tokens) > 1 and p.tokens[-2].kind in (".", ",", ";", "?", *_EQUALS):
        del p.tokens[-2]
    p.skip(0)
    p.accept("=")
    sides, approximate = [], False
    while True:
        side = p.expression()
        # Braces, as \boxed has, may stand round a whole equation.
        parts = side.operands if isinstance(side, Relation) and set(side.operators) == {"="} else (side,)
        sides += [(part, approximate) for part in parts]
        if p.token.kind not in _EQUALS:
            break
        approximate = p.advance().kind == "approx"
    if p.token.kind != "eof":
        raise p.error(f"unexpected {p.token.text[:20]!r}")
    return sides


def _as_letters(token: Token) -> list[Token]:
    if token.kind == "word" and token.text in UPRIGHT:
        return [Token("name", token.text, token.position, token.gap)]
    if token.kind != "word" or len(token.text) != 2 or not token.text.islower():
        return [token]
    return [Token("name", token.text[0], token.position, token.gap), Token("name", token.text[1], token.position + 1)]


def _unbrace_functions(tokens: list[Token]) -> None:
    """Equation editors brace a function's name apart from its argument: {\\ln^2}x, {J_0}(x)."""
    for start in reversed(range(len(tokens) - 3)):
        name = tokens[start + 1].text
        if tokens[start].kind != "{" or not (name in FUNCTION_WORDS or name in NAMED or name in LETTERS):
            continue
        end = _past_marks(tokens, start + 2)
        if tokens[end].kind != "}":
            continue
        # A lone letter in braces may instead be an argument of a command or script.
        argument = (
            end == start + 2 and start > 0 and tokens[start - 1].kind in ("^", "_", "frac", "binom", "sqrt", "}", "]")
        )
        if name not in LETTERS or (not argument and tokens[_past_marks(tokens, end + 1)].kind == "("):
            del tokens[end], tokens[start]


def _mark_needless_brackets(tokens: list[Token]) -> None:
    """Square brackets that group nothing, as in x[2x], may be the old sign for the floor."""
    opened: list[int] = []
    for end, token in enumerate(tokens):
        if token.kind == "[":
            opened.append(end)
        elif token.kind == "]" and opened and _group_nothing(tokens, start := opened.pop(), end):
            tokens[start] = Token("maybe floor", "[", tokens[start].position, tokens[start].gap)


def _group_nothing(tokens: list[Token], start: int, end: int) -> bool:
    inside, before = tokens[start + 1 : end], tokens[max(start - 4, 0) : start]
    if len(inside) > 12 or not any(token.kind == "name" and token.text.islower() for token in inside):
        return False
    is_argument = any(token.text in FUNCTION_WORDS or token.text in NAMED or token.text in LETTERS for token in before)
    if is_argument or (before and before[-1].kind in ("sqrt", "^", "_")):
        return False
    if any(token.kind in ("+", "-", ",", "differential") or token.text == "d" for token in inside):
        return False
    return len(inside) == 1 or tokens[end + 1].kind not in ("^", "!")


def _past_marks(tokens: list[Token], at: int) -> int:
    while True:
        kinds = [token.kind for token in tokens[at : at + 4]]
        if kinds[0] == "'":
            at += 1
        elif kinds[0] in ("^", "_") and kinds[1] in ("number", "name") and len(tokens[at + 1].text) == 1:
            at += 2
        elif kinds[0] in ("^", "_") and kinds[1::2] == ["{", "}"]:
            at += 4
        else:
            return at


def _resolve_braces(node: Node, bound: frozenset[str]) -> Node:
    """Curly brackets round a variable mean its fractional part, unless they hold a sum that needs grouping."""
    if isinstance(node, Integral | Series):
        bound |= {node.variable}
    node = map_children(node, lambda child: _resolve_braces(child, bound))
    if not (isinstance(node, Bracketed) and node.brackets == "{}" and len(node.items) == 1):
        return node
    inner = node.items[0]
    varies = any(isinstance(part, Symbol) and part.name in bound for part in walk(inner))
    groups = isinstance(inner, Add) and any(isinstance(part, Call | Pow | Div) for part in walk(inner))
    return Call("frac", (inner,)) if varies and not groups else inner

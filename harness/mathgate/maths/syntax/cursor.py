"""A position in the tokens, and the options that the grammar consults."""

from dataclasses import dataclass

from mathgate.maths.syntax.lexer import ParseError, Token, tokenize

MAX_DEPTH = 64


@dataclass(frozen=True, slots=True)
class Options:
    """How to read what is ambiguous."""

    thousands: bool = True
    """Outside brackets, 3,250 is one number rather than two."""
    units: bool = True
    """An upright letter after a value is a unit rather than a factor."""
    tex_scripts: bool = False
    """An unbraced script is one digit, as TeX has it: 2^10 is 2^1 times 0."""
    special_letters: bool = False
    """Letters such as J, K and H name special functions."""
    functions: frozenset[str] = frozenset("f")
    """Letters that are functions whatever their argument, so that f(x + 1) is not a product."""


class Cursor:
    def __init__(self, text: str, options: Options) -> None:
        self.options = options
        self.text, self.tokens = tokenize(text, thousands=options.thousands, units=options.units)
        self.index = 0
        self.token = self.tokens[0]
        self.depth = 0

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[min(self.index + ahead, len(self.tokens) - 1)]

    def advance(self) -> Token:
        """Consume the current token and return it."""
        token = self.token
        if token.kind != "eof":
            self.index += 1
            self.token = self.tokens[self.index]
        return token

    def accept(self, kind: str) -> bool:
        if self.token.kind != kind:
            return False
        self.advance()
        return True

    def expect(self, kind: str) -> Token:
        if self.token.kind != kind:
            raise self.error(f"expected {kind!r}")
        return self.advance()

    def ahead(self, *kinds: str) -> bool:
        """Whether the next tokens, starting with the current one, are of these kinds."""
        if kinds and self.token.kind != kinds[0]:
            return False
        return tuple(token.kind for token in self.tokens[self.index : self.index + len(kinds)]) == kinds

    def skip(self, count: int) -> None:
        self.index = min(self.index + count, len(self.tokens) - 1)
        self.token = self.tokens[self.index]

    def split_digit(self) -> None:
        """Make the first digit of the current number a token of its own, as in \\frac12."""
        token = self.token
        if token.kind == "number" and len(token.text) > 1 and token.text[:2].isdigit():
            self.token = Token("number", token.text[0], token.position, token.gap)
            self.tokens[self.index : self.index + 1] = [self.token, Token("number", token.text[1:], token.position + 1)]

    def descend(self) -> None:
        """Count one level of nesting. The caller lowers `depth` again."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ParseError(f"it is nested deeper than the limit of {MAX_DEPTH} levels")

    def error(self, problem: str) -> ParseError:
        return ParseError(problem, self.text, self.token.position)

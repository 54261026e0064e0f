"""Finds the formulas in a step, delimited or not, and says where one may be only a part of what was meant."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mathgate.grading.steps.layout import spans
from mathgate.grading.text.rules import anywhere, opening
from mathgate.maths.syntax.vocabulary import FUNCTION_WORDS, words

_TOKEN = anywhere(
    "one token of a sentence with mathematics in it",
    r"""(?x)(?P<note><<[^<>\n]{1,200}>>)
    |(?P<number>(?:\\?[$€£¥]\ ?)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?::\d\d)?|[½⅓⅔¼¾π∞])
    |(?P<relation><=|>=|!=(?=\ )|=>|==?|[≈<>≤≥≡≠⇒]|\\(?:approx|[lg]eq?|neq?|equiv)\b|equals\b|is\ equal\ to\b)
    |(?P<operator>\*\*|[-+*/×÷^·⋅−–±_]|\\(?:times|cdot|div|pm)\b|(?:plus|minus|times|divided\ by|multiplied\ by|mod)\b
        |\.\.\.|…)
    |(?P<suffix>\\?%|[!°⁰¹²³⁴-⁹⁻₀-₉]|percent\b)
    |(?P<command>\\[A-Za-z]+|[√∛∠∫∑|⌊⌋⌈⌉α-ω]|\\?\$(?=[(A-Za-z-]))
    |(?P<word>[^\W\d_⁰¹²³⁴-⁹₀-₉½⅓⅔¼¾α-ω]+(?:['’&-][A-Za-z]{2,}|['’][st]\b)*'?)
    |(?P<open>[(\[{])|(?P<close>[)\]}])
    |(?P<stop>\n|\S)""",
    yes="2",
    no=" ",
)
_SIGNS = {"plus": "+", "minus": "-", "times": "*", "divided by": "/", "multiplied by": "*", "percent": "%"}
_SIGNS |= {"equals": "=", "is equal to": "=", "mod": r"\bmod "}
_CLAUSE_WORDS = words(
    "is are was were be so then thus hence therefore and or but which that because since if when where while as "
    "has have had gives get gets we he she they it there means will would can to with remainder"
)
_ACTS_ON_WHAT_FOLLOWS = anywhere(
    "words that act on the formula after them",
    r"(?i)(?:\b(?:twice|thrice|double|triple|half|negative|than|times|plus|minus|(?:divided|multiplied) by"
    r"|over|choose|mod|modulo|root|x|(?-i:Day|Week|Month|Year|Round))"
    r"|(?:\d|%|half|thirds?|quarters?|ths?|percent|root|square|cube|digits?|value|part|floor|ceiling|inverse|"
    r"reciprocal|average|mean|power|factors?|divisors?|log|logarithm)\W{0,2} of(?: the| a)?)\s*$",
    yes="half of",
    no="a total of",
)
_GOES_ON_FROM_A_NUMBER = anywhere(
    "words that tie a formula to an earlier number",
    r"\d[%)]?(?: [a-z]+){0,3} (?:of|in|for|at|on|per|with|to|from|off|less|an?)\s*$",
    yes="3 bags of",
    no="bags of",
)
_ACTS_ON_WHAT_CAME = opening(
    "words that act on the formula before them",
    r"\s*(?:(?:squared|cubed|factorial|over|choose|raised|out of|to the power|and (?:a|\d+/)|th\b)"
    r"|(?:\w+ )?(?:more|less|fewer) than \$?\d|of (?:the )?\$?\d|:\s?\d|\((?=[-+*/\d .]+\)))",
    yes=" squared",
    no=" squares",
)
_LONGEST_UNIT = 9


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Formula:
    text: str
    """LaTeX, with any words in \\text."""
    start: int
    end: int
    style: str = "inline"
    """`displayed`, `inline`, `plain` or `note`, which is a calculator's."""
    open_left: bool = False
    open_right: bool = False
    """The words on that side may belong to it, as in "half of 10 + 2 = 7"."""


def formulas(text: str) -> Iterator[Formula]:
    tokens: list[Token] = []
    for token in _tokens(text):
        if token.kind == "note":
            yield Formula(token.text[2:-2], token.start, token.end, "note")
            if tokens and tokens[-1].text.strip() in ("$", "\\$"):
                tokens.pop()
        else:
            tokens.append(token)
    reader = _Reader(text, tokens)
    while reader.index < len(tokens):
        if formula := reader.formula():
            yield formula


def _tokens(text: str) -> Iterator[Token]:
    position = 0
    for span in [*spans(text), None]:
        for found in _TOKEN.find_all(text, position, span.start if span else len(text)):
            kind, piece = str(found.lastgroup), found[0]
            if kind == "word" and piece in FUNCTION_WORDS and text[found.end() : found.end() + 1] in "(_^":
                kind = "command"
            yield Token(kind, _SIGNS.get(piece, piece), *found.span())
        if span:
            yield Token("displayed" if span.displayed else "inline", span.content, span.start, span.end)
            position = span.end


class _Reader:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text, self.tokens, self.index = text, tokens, 0

    def at(self, ahead: int = 0) -> Token:
        index = self.index + ahead
        return self.tokens[index] if index < len(self.tokens) else Token("stop", "", len(self.text), len(self.text))

    def formula(self) -> Formula | None:
        first = self.at()
        if first.kind == "displayed":
            self.index += 1
            return Formula(first.text, first.start, first.end, "displayed")
        pieces = self.opening()
        if pieces is None:
            self.index += 1
            return None
        begun = self.index
        _Extension(self, pieces).run()
        self.index = max(self.index, begun + 1)
        end = self.tokens[self.index - 1].end
        open_left = self.is_open_left(first, end, "".join(pieces[:1]))
        if first.kind == "inline" and end == first.end:
            return Formula("".join(pieces), first.start, end, "inline", open_left)
        if unit := self.words(2):
            pieces.append(_as_text(unit[:1] if unit[-1].text == "/" and unit[1:] else unit))
        return Formula("".join(pieces), first.start, end, "plain", open_left, self.is_open_right(end))

    def is_open_left(self, first: Token, end: int, piece: str) -> bool:
        before = self.text[max(first.start - 50, 0) : first.start]
        if re.match(r"\s*(?:[+*/^]|\\times|\\cdot)", piece) or _ACTS_ON_WHAT_FOLLOWS.find(before):
            return True
        if first.kind in ("inline", "word"):
            return False
        is_mixed_number = re.search(r"\d and $", before) and re.match(r"\d+/", self.text[first.start : end])
        return bool(
            is_mixed_number
            or re.search(r"(?:\w|[\d+*/^×)] *|\d[,.:]|\d : )$", before)
            or _GOES_ON_FROM_A_NUMBER.find(before)
        )

    def is_open_right(self, end: int) -> bool:
        has_more_digits = self.at().kind == "number" or re.match(r",\d", self.text[end : end + 2])
        return bool(has_more_digits or _ACTS_ON_WHAT_CAME.find(self.text, end))

    def opening(self) -> list[str] | None:
        """How a formula that starts here begins, or None if none does."""
        token, following = self.at(), self.at(1)
        if token.kind == "word" and not self.is_variable():
            return self.name()
        if token.kind == "open":
            return None if following.kind == "word" and len(following.text) > 2 else []
        if token.kind == "operator" and token.text in "-−":
            return [] if following.start == token.end else None
        return None if token.kind in ("stop", "close", "suffix") else []

    def name(self) -> list[str] | None:
        """Words before a sign name a quantity, as in "total cost = 3 + 4"."""
        name = self.words(12)
        if not name or self.at(len(name)).kind not in ("relation", "operator") or self.is_word_times(len(name)):
            return None
        if len(name[-1].text) == 1 and (name[-1].text.islower() or name[0].text in ("Let", "Substitute")):
            return None  # the letter is a variable, and starts a formula of its own
        self.index += len(name)
        return [_as_text(name)]

    def is_word_times(self, ahead: int) -> bool:
        """Whether the sign there was written as the word, which after other words is no product."""
        token = self.at(ahead)
        return token.text == "*" and self.text[token.start] == "t"

    def is_variable(self, ahead: int = 0) -> bool:
        token, following = self.at(ahead), self.at(ahead + 1)
        if (
            token.kind != "word"
            or token.text.lower() in _CLAUSE_WORDS
            or token.text in ("of", "in", "by", "at", "on", "up", "the")
        ):
            return False
        if len(token.text) == 1:
            return token.text not in "aAI" or following.kind not in ("word", "number") or following.start == token.end
        return token.text == "pi" or (len(token.text) <= 3 and token.text.isupper())

    def words(self, most: int) -> list[Token]:
        found: list[Token] = []
        while len(found) < most:
            token = self.at(len(found))
            per = token.text == "/" and self.at(len(found) + 1).kind == "word" and not self.is_variable(len(found) + 1)
            if not per and (token.kind != "word" or token.text.lower() in _CLAUSE_WORDS):
                break
            if found and self.is_times(len(found)):
                break
            found.append(token)
        return found

    def is_times(self, ahead: int = 0) -> bool:
        token, following = self.at(ahead), self.at(ahead + 1)
        if token.text not in ("x", "X") or following.kind not in ("number", "open", "inline"):
            return False
        spaced = self.text[token.start - 1].isspace(), following.start > token.end
        return all(spaced) or (following.kind == "number" and not any(spaced))

    def remark(self) -> int:
        """The number of tokens in a bracketed remark here, such as (from the snack)."""
        if self.at().text != "(":
            return 0
        for ahead in range(1, 14):
            token = self.at(ahead)
            if token.text == ")":
                inside = [self.at(index) for index in range(1, ahead)]
                return ahead + 1 if any(one.kind == "word" and len(one.text) > 2 for one in inside) else 0
            if token.kind in ("open", "relation", "operator") and token.text not in "/-":
                break
        return 0

    def is_bullet(self) -> bool:
        """Whether a dash starts the next entry of a list, as in "- Total: 5"."""
        before, word = self.tokens[self.index - 1], self.at(1)
        is_heading = self.at().text == "-" and word.kind == "word" and word.text.istitle() and len(word.text) > 1
        return is_heading and before.kind != "word" and (before.kind == "inline" or self.at(2).text == ":")

    def is_product(self) -> bool:
        """Whether a short run of letters, such as xy, stands among signs."""
        return len(self.at().text) == 2 and self.at(1).kind not in ("word", "number")

    def is_factor(self) -> bool:
        """Whether what follows a space goes on with the same term, as in 2 1/2 or 3 \\sqrt{2}."""
        token = self.at()
        if token.text == "(":
            return self.at(1).text.startswith("\\bmod")
        return token.kind == "command" or (token.kind == "number" and self.at(1).text == "/")

    def phrase(self) -> int:
        """The length of an operand in words, with any numbers that it mentions."""
        length = 1
        while self.at(length).kind in ("word", "number", "suffix") and length < 30:
            length += 1
        return length


class _Take(NamedTuple):
    """What the next tokens add to a formula."""

    piece: str
    length: int = 1


_END = _Take("", 0)


class _Extension:
    """Takes tokens into a formula for as long as they go on with it."""

    def __init__(self, reader: _Reader, pieces: list[str]) -> None:
        self.reader, self.pieces = reader, pieces
        self.depth, self.has_operand = 0, bool(pieces)

    def run(self) -> None:
        reader = self.reader
        while True:
            token = reader.at()
            touching = reader.index > 0 and reader.tokens[reader.index - 1].end == token.start
            if not touching and reader.is_bullet():
                return
            take = (self.has_operand and self.after_operand(token, touching)) or self.token(token, touching)
            if take is _END:
                return
            self.add(take.piece, touching)
            reader.index += take.length

    def add(self, piece: str, touching: bool) -> None:
        is_command = piece[:1] == "\\" and piece[1:].isalpha()
        self.pieces.append(" " * (not touching and bool(self.pieces)) + piece + " " * is_command)

    def after_operand(self, token: Token, touching: bool) -> _Take | None:
        """Words that multiply, remark on or name the unit of the operand before them."""
        reader = self.reader
        is_percent_of = token.text == "of" and reader.at(1).kind == "number" and self.pieces[-1].endswith("%")
        if reader.is_times() or is_percent_of:
            self.has_operand = False
            return _Take("*")
        if skipped := reader.remark():
            goes_on = reader.at(skipped).kind in ("operator", "relation") or reader.is_times(skipped)
            return _Take("", skipped) if goes_on else _END
        return self.unit(token, touching)

    def unit(self, token: Token, touching: bool) -> _Take | None:
        is_factor = touching and token.kind == "word" and len(token.text) < 3
        unit = [] if is_factor else self.reader.words(_LONGEST_UNIT)
        if not unit:
            return None
        follows = self.reader.at(len(unit))
        if follows.kind not in ("operator", "relation", "close") and follows.text not in ("(", "x", "²", "³"):
            return _END
        is_variable = len(unit) == 1 and token.text in tuple("abcdnpqrxyz")
        return _Take(token.text if is_variable else _as_text(unit), len(unit))

    def token(self, token: Token, touching: bool) -> _Take:
        reader = self.reader
        if token.kind == "word" and not (self.has_operand or reader.is_variable() or reader.is_product()):
            length, self.has_operand = reader.phrase(), True
            return _Take(_as_text(reader.tokens[reader.index : reader.index + length]), length)
        if token.kind in ("operator", "relation"):
            goes_on = self.sign(token)
        elif token.kind in ("close", "stop", "displayed"):
            goes_on = self.punctuation(token)
        else:
            goes_on = self.operand(token, touching)
        return _Take(token.text) if goes_on else _END

    def sign(self, token: Token) -> bool:
        self.has_operand = token.text in ("...", "…")
        is_in_words = token.kind == "operator" and self.reader.text[token.start].isalpha() and token.text != "\\bmod "
        if not is_in_words:
            return True
        if self.is_how_often(token):
            return False
        if self.pieces and re.search(r"\S *[-+]", self.pieces[-1]) and token.text in "*/":
            self.pieces[-1] = "..."  # the words divide the whole of "$a - 1$", and a slash would not
        return True

    def is_how_often(self, token: Token) -> bool:
        """As in "3 times a day"."""
        following = self.reader.at(1)
        is_operand = (
            following.kind in ("number", "inline") or following.text in ("the", "its") or self.reader.is_variable(1)
        )
        return not is_operand and self.reader.text.startswith("times", token.start)

    def punctuation(self, token: Token) -> bool:
        if self.depth == 0 or token.kind == "displayed" or (token.kind == "stop" and token.text not in (",", ":", ";")):
            return False
        self.has_operand = token.kind == "close"
        self.depth -= token.kind == "close"
        return True

    def operand(self, token: Token, touching: bool) -> bool:
        if self.has_operand and not touching and token.kind != "suffix" and not self.reader.is_factor():
            return False
        self.depth += token.kind == "open"
        self.has_operand = token.kind not in ("open", "command") or token.text in ("|", "\\pi", "⌋", "⌉")
        return True


def _as_text(tokens: list[Token]) -> str:
    return "\\text{ " + " ".join(token.text for token in tokens) + "}"

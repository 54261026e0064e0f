"""Finds the formulas in a step, delimited or not, and says where one may be only a part of what was meant."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mathgate.grading.steps.layout import spans
from mathgate.maths.syntax.vocabulary import FUNCTION_WORDS, words

_TOKEN = re.compile(
    r"""(?P<note><<[^<>\n]{1,200}>>)
    |(?P<number>(?:\\?[$€£¥]\ ?)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?::\d\d)?|[½⅓⅔¼¾π∞])
    |(?P<relation><=|>=|!=(?=\ )|=>|==?|[≈<>≤≥≡≠⇒]|\\(?:approx|[lg]eq?|neq?|equiv)\b|equals\b|is\ equal\ to\b)
    |(?P<operator>\*\*|[-+*/×÷^·⋅−–±_]|\\(?:times|cdot|div|pm)\b|(?:plus|minus|times|divided\ by|multiplied\ by|mod)\b
        |\.\.\.|…)
    |(?P<suffix>\\?%|[!°⁰¹²³⁴-⁹⁻₀-₉]|percent\b)
    |(?P<command>\\[A-Za-z]+|[√∛∠∫∑|⌊⌋⌈⌉α-ω]|\\?\$(?=[(A-Za-z-]))
    |(?P<word>[^\W\d_⁰¹²³⁴-⁹₀-₉½⅓⅔¼¾α-ω]+(?:['’&-][A-Za-z]{2,}|['’][st]\b)*'?)
    |(?P<open>[(\[{])|(?P<close>[)\]}])
    |(?P<stop>\n|\S)""",
    re.VERBOSE,
)
_SIGNS = {"plus": "+", "minus": "-", "times": "*", "divided by": "/", "multiplied by": "*", "percent": "%"}
_SIGNS |= {"equals": "=", "is equal to": "=", "mod": r"\bmod "}
_CLAUSE_WORDS = words(
    "is are was were be so then thus hence therefore and or but which that because since if when where while as "
    "has have had gives get gets we he she they it there means will would can to with remainder"
)
_ACTS_ON_WHAT_FOLLOWS = re.compile(
    r"(?:\b(?:twice|thrice|double|triple|half|negative|than|times|plus|minus|(?:divided|multiplied) by"
    r"|over|choose|mod|modulo|root|x)"
    r"|(?:\d|%|half|thirds?|quarters?|ths?|percent|root|square|cube|digits?|value|part|floor|ceiling|inverse|"
    r"reciprocal|average|mean|power|factors?|divisors?|log|logarithm)\W{0,2} of(?: the| a)?)\s*$",
    re.IGNORECASE,
)
_GOES_ON_FROM_A_NUMBER = re.compile(r"\d[%)]?(?: [a-z]+){0,3} (?:of|in|for|at|on|per|with|to|from|off|less|an?)\s*$")
_ACTS_ON_WHAT_CAME = re.compile(
    r"\s*(?:(?:squared|cubed|factorial|over|choose|raised|out of|to the power|and (?:a|\d+/)|th\b)"
    r"|(?:\w+ )?(?:more|less|fewer) than \$?\d|of (?:the )?\$?\d|:\s?\d|\((?=[-+*/\d .]+\)))"
)
_LONGEST_UNIT = 5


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
        for found in _TOKEN.finditer(text, position, span.start if span else len(text)):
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
        self.extend(pieces)
        self.index = max(self.index, begun + 1)
        end = self.tokens[self.index - 1].end
        style = "inline" if first.kind == "inline" and end == first.end else "plain"
        before = self.text[max(first.start - 50, 0) : first.start]
        is_cut = re.search(r"(?:\w|[\d+*/^×)] *|\d[,.:])$", before) or _GOES_ON_FROM_A_NUMBER.search(before)
        is_cut = is_cut or (re.search(r"\d and $", before) and re.match(r"\d+/", self.text[first.start : end]))
        open_left = bool(
            (is_cut and first.kind not in ("inline", "word"))
            or re.match(r"\s*(?:[+*/^]|\\times|\\cdot)", pieces[0] if pieces else "")
            or _ACTS_ON_WHAT_FOLLOWS.search(before)
        )
        open_right = bool(_ACTS_ON_WHAT_CAME.match(self.text, end)) or self.at().kind == "number"
        open_right = open_right or bool(re.match(r",\d", self.text[end : end + 2]))
        if style == "plain" and (unit := self.words(2)):
            pieces.append(_as_text(unit[:1] if unit[-1].text == "/" and unit[1:] else unit))
        return Formula("".join(pieces), first.start, end, style, open_left, open_right and style == "plain")

    def opening(self) -> list[str] | None:
        """How a formula that starts here begins, or None if none does."""
        token = self.at()
        if token.kind == "word" and not self.is_variable():
            # Words before a sign name a quantity, as in "total cost = 3 + 4".
            name = self.words(12)
            if not name or self.at(len(name)).kind not in ("relation", "operator") or self.is_word_times(len(name)):
                return None
            if len(name[-1].text) == 1 and (name[-1].text.islower() or name[0].text in ("Let", "Substitute")):
                return None  # the letter is a variable, and starts a formula of its own
            self.index += len(name)
            return [_as_text(name)]
        if token.kind == "open":
            return None if self.at(1).kind == "word" and len(self.at(1).text) > 2 else []
        if token.kind == "operator" and token.text in "-−":
            return [] if self.at(1).start == token.end else None
        return None if token.kind in ("stop", "close", "suffix") else []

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

    def extend(self, pieces: list[str]) -> None:
        depth, has_operand = 0, bool(pieces)
        while True:
            token = self.at()
            touching = self.index > 0 and self.tokens[self.index - 1].end == token.start
            piece, length = token.text, 1
            if not touching and self.is_bullet():
                return
            if has_operand and self.is_times():
                piece, has_operand = "*", False
            elif has_operand and (skipped := self.remark()):
                if self.at(skipped).kind not in ("operator", "relation") and not self.is_times(skipped):
                    return
                piece, length = "", skipped
            elif has_operand and token.text == "of" and self.at(1).kind == "number" and pieces[-1].endswith("%"):
                piece, has_operand = "*", False
            elif (
                has_operand
                and not (touching and token.kind == "word" and len(piece) < 3)
                and (unit := self.words(_LONGEST_UNIT))
            ):
                length = len(unit)
                follows = self.at(length)
                if follows.kind not in ("operator", "relation", "close") and follows.text not in ("(", "x", "²", "³"):
                    return
                piece = piece if length == 1 and piece in tuple("abcdnpqrxyz") else _as_text(unit)
            elif token.kind == "word" and not (has_operand or self.is_variable() or self.is_product()):
                length = self.phrase()
                piece, has_operand = _as_text(self.tokens[self.index : self.index + length]), True
            elif token.kind == "operator" and self.text[token.start].isalpha() and token.text != "\\bmod ":
                is_loose = self.at(1).kind not in ("number", "inline") and not self.is_variable(1)
                if is_loose and self.text.startswith("times", token.start) and self.at(1).text not in ("the", "its"):
                    return  # "3 times a day"
                if pieces[-1:] and re.search(r"\S *[-+]", pieces[-1]) and token.text in "*/":
                    pieces[-1] = "..."  # the words divide the whole of "$a - 1$", and a slash would not
                has_operand = False
            elif token.kind in ("operator", "relation"):
                has_operand = token.text in ("...", "…")
            elif token.kind == "close":
                if depth == 0:
                    return
                depth, has_operand = depth - 1, True
            elif token.kind == "displayed" or (token.kind == "stop" and not (depth and token.text in (",", ":", ";"))):
                return
            elif token.kind == "stop":
                has_operand = False
            elif has_operand and not touching and token.kind != "suffix" and not self.is_factor():
                return
            else:
                depth += token.kind == "open"
                has_operand = token.kind not in ("open", "command") or token.text in ("|", "\\pi", "⌋", "⌉")
            pieces.append(
                " " * (not touching and bool(pieces)) + piece + " " * (piece[:1] == "\\" and piece[1:].isalpha())
            )
            self.index += length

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


def _as_text(tokens: list[Token]) -> str:
    return "\\text{ " + " ".join(token.text for token in tokens) + "}"

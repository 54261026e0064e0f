"""Finds the mathematics in a model's text, whether it is delimited or bare. Prices and code are not mathematics."""

import re
from collections.abc import Iterator
from typing import NamedTuple

LONGEST = 6000
"""Characters of one formula."""

_OPENER = re.compile(
    r"(?P<code>^[ \t]*```.*?(?:^[ \t]*```|\Z)|`[^`\n]++`)|\\[\\$]|\\[\[(]|\$\$?|\\begin\{[A-Za-z]+\*?\}"
    r'|"(?:(?<=": ")|(?<=":"))(?P<json>[^"\n\\]{0,200}+\\\\[^"\n]{1,2000}+)"',  # a JSON string with LaTeX in it
    re.DOTALL | re.MULTILINE,
)
_CLOSERS = {"\\[": "\\]", "\\(": "\\)", "$$": "$$"}
_TEXT = r"\\(?:text[a-z]*|mathrm|mbox|operatorname|begin|end)\s*\{[^{}]*+\}"
# It ends within its paragraph. A dollar sign inside \text{...} belongs to the text.
_UP_TO_DOLLAR = re.compile(rf"((?:{_TEXT}|\\.|[^$\\\n]|\n(?![ \t]*\n)){{1,{LONGEST}}}+)\$", re.DOTALL)
_COMMANDS = re.compile(rf"{_TEXT}|\\[A-Za-z]+")
_FUNCTIONS = "sin|cos|tan|cot|sec|csc|log|ln|exp|mod|gcd|lcm|max|min|sqrt|det|pi"
_WORD = rf"(?<![A-Za-z])(?!(?:{_FUNCTIONS})\b)(?:[A-Z]?[a-z]{{3,}}|is|of|to|so|or|in|at|on|he|we|it)(?![A-Za-z])"
_WORDS = re.compile(rf"{_WORD},? {_WORD}")
_SPACED_WORD = re.compile(rf"\s{_WORD}")
# The end of a sentence or a line, bold type, Chinese or Japanese, or a space before the second sign only.
_AFTER_A_PRICE = re.compile(r"\. |\n|\*\*|[\u3000-\uffff]|\A\S.*\s\Z|/[a-z]{2}")
_OPEN_END = re.compile(r"[\w)%] ?[-+*/=×] ?\Z")
_LATEX = re.compile(r"[\\^_]")
_AMOUNT = re.compile(r" ?-?\.?\d")


def _nested_braces(depth: int) -> str:
    inner = f"|{_nested_braces(depth - 1)}" if depth else ""
    return rf"\{{(?:\\.|[^{{}}\\\n]{inner})*+\}}"


# A run of commands, groups, numbers, operators and single letters. A word or the end of a sentence ends it.
_BARE_RUN = re.compile(
    rf"""(?: \\(?:left|right)[|.] | \\[A-Za-z]++ | \\[{{}}%$,;!| ]
    | {_nested_braces(6)} | \{{[^\n$]{{0,200}}+\Z  # a group, or one that was cut off
    | [.,](?=\d) | ,(?=\ ?[-+\\\d]) | \*(?=\ )(?<=\ \*)
    | (?<![A-Za-z'’])[A-Za-z](?![A-Za-z'’]) | (?<=[\d}}^])[a-z]{{2}}(?![a-z])
    | [-+=<>/^_!()\[\]\d\ ±×÷·°α-ω\u2200-\u22ff]
    )++""",
    re.VERBOSE,
)
_COMMAND = re.compile(r"\\[A-Za-z]{2}|[\^_]\{")
_BULLET = re.compile(r"(?:[-+*>] |\d+\) |[\s)\],=])*")


class Found(NamedTuple):
    start: int
    end: int
    latex: str
    is_display: bool = False
    is_bare: bool = False


def formulas_in(text: str) -> Iterator[Found]:
    """In order, and none inside another."""
    if not any(sign in text for sign in "\\${"):
        return
    position = prose_start = 0
    while opener := _OPENER.search(text, position):
        found = None if opener["code"] else _delimited(text, opener)
        position = found.end if found else opener.end()
        if found or opener["code"]:
            yield from _bare(text, prose_start, found.start if found else opener.start())
            yield from [found] if found else ()
            prose_start = position
    yield from _bare(text, prose_start, len(text))


def has_sentence(latex: str) -> bool:
    return bool(_WORDS.search(_COMMANDS.sub("#", latex)))


def _delimited(text: str, opener: re.Match[str]) -> Found | None:
    mark, start = opener[0], opener.start()
    if opener["json"]:
        latex = opener["json"].replace("\\\\", "\\").strip("$")
        return None if has_sentence(latex) else Found(*opener.span("json"), latex, is_bare=True)
    if mark in ("\\\\", "\\$"):
        return None
    return _between_dollars(text, start) if mark == "$" else _up_to_closer(text, mark, start)


def _between_dollars(text: str, start: int) -> Found | None:
    pair = _UP_TO_DOLLAR.match(text, start + 1)
    if not pair or _is_money(text[start - 1 : start], pair[1], text[pair.end() : pair.end() + 1]):
        return None
    return Found(start, pair.end(), pair[1])


def _up_to_closer(text: str, mark: str, start: int) -> Found | None:
    inside = start + len(mark)
    closer = _CLOSERS.get(mark) or mark.replace("begin", "end", 1)
    end = text.find(closer, inside, inside + LONGEST)
    if end < 0 and mark in ("\\(", "\\[") and _is_last_line(text[inside : inside + LONGEST]):
        return Found(start, len(text), text[inside:], mark == "\\[")  # the reply was cut off inside it
    # A model that forgets to close a formula must not lose the text up to the end of the next.
    if end < 0 or (mark in _CLOSERS and _opens_again(mark, text[inside:end])):
        return None
    after = end + len(closer)
    return Found(start, after, text[inside:end] if mark in _CLOSERS else text[start:after], mark != "\\(")


def _is_last_line(rest: str) -> bool:
    return len(rest) < LONGEST and "\n" not in rest.strip() and not has_sentence(rest)


def _opens_again(mark: str, latex: str) -> bool:
    return mark in latex and mark in re.sub(rf"{_TEXT}|\\\\", "", latex)


def _is_money(before: str, between: str, after: str) -> bool:
    """Whether two dollar signs belong to two prices, by the characters around them."""
    if not between.strip() or between.startswith("<<"):  # GSM8K writes "$<<5+6=11>>11"
        return True
    if _opens_again("\\(", between) or _opens_again("\\[", between):
        return True
    is_amount = bool(_AMOUNT.match(between))
    if is_amount and (after.isdigit() or _SPACED_WORD.search(_COMMANDS.sub("#", between))):
        return True
    return not _LATEX.search(between) and _reads_as_prose(before, between, after, is_amount)


def _reads_as_prose(before: str, between: str, after: str, is_amount: bool) -> bool:
    if _OPEN_END.search(between) and after in tuple("0123456789<(."):  # as in "$x + $6"
        return True
    if is_amount:
        return bool(_AFTER_A_PRICE.search(between))
    if before.isdigit():  # as in "5$ and 7$"
        return not between[0].isalnum()
    return has_sentence(between)


def _bare(text: str, start: int, end: int) -> Iterator[Found]:
    if not _COMMAND.search(text, start, end):
        return
    for run in _BARE_RUN.finditer(text, start, end):
        if _COMMAND.search(run[0]) and len(run[0]) <= LONGEST:
            lead = _BULLET.match(run[0])
            first = run.start() + (lead.end() if lead else 0)
            latex = text[first : run.end()].rstrip(" ,\\")
            yield Found(first, first + len(latex), latex, is_bare=True)

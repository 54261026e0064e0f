"""The macros that a post defines for itself, as with \\newcommand."""

import re

from mathgate.maths.syntax.lexer import ParseError, closing_brace

Macros = dict[str, tuple[int, str]]
"""By name, the number of arguments and the body."""

LONGEST_FORMULA = 20_000
_SINGLE = re.compile(r"\\[A-Za-z]+|.")
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand\*?|def|(?P<operator>DeclareMathOperator\*?))\s*\{?\s*\\(?P<name>[A-Za-z]+)\s*\}?"
    r"\s*(?:\[(?P<count>[1-9])\]|(?P<hashes>(?:#[1-9])+))?\s*(?=\{)"
)


def group_at(text: str, start: int) -> tuple[str, int]:
    """One TeX argument, and where it ends."""
    start += len(text[start:]) - len(text[start:].lstrip())
    if not text.startswith("{", start):
        single = _SINGLE.match(text, start)
        return (single[0], single.end()) if single else ("", start)
    end = closing_brace(text, start + 1)
    if end is None:
        raise ParseError("a brace is not closed", text, start)
    return text[start + 1 : end], end + 1


def take_macros(text: str, macros: Macros) -> str:
    """The text without its definitions, which are added to `macros`."""
    while found := _DEFINITION.search(text):
        body, end = group_at(text, found.end())
        count = int(found["count"] or len(found["hashes"] or "") // 2)
        macros[found["name"]] = count, rf"\operatorname{{{body}}}" if found["operator"] else body
        text = text[: found.start()] + text[end:]
    return text


def expand_macros(text: str, macros: Macros) -> str:
    text = take_macros(text, macros)
    if not macros:
        return text
    use = re.compile(rf"\\({'|'.join(macros)})(?![A-Za-z])")
    for _ in range(500):
        if (found := use.search(text)) is None:
            return text
        (count, body), end = macros[found[1]], found.end()
        for index in range(count):
            argument, end = group_at(text, end)
            if len(argument) * body.count("#") > LONGEST_FORMULA:
                raise ParseError("its macros expand without end")
            body = body.replace(f"#{index + 1}", f" {argument} ")
        text = f"{text[: found.start()]} {body} {text[end:]}"
        if len(text) > LONGEST_FORMULA:
            break
    raise ParseError("its macros expand without end")

"""A post's HTML as prose and maths, split where MathJax would split it."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag

_BLOCKS = frozenset(("p", "div", "blockquote", "pre", "ul", "ol", "table", "hr", "h1", "h2", "h3", "h4", "h5", "h6"))
_LINES = {"br": "\n", "li": "\n- ", "tr": "\n", "td": " | ", "th": " | ", "sup": "^"}
_OPENING = re.compile(r"\\[\\$]|\$\$|\$|\\[\[(]|\\begin\s*\{([A-Za-z]+\*?)\}")
_DEEPEST = 50
_CLOSERS = {"$$": "$$", "$": "$", "\\[": "\\]", "\\(": "\\)"}


@dataclass(frozen=True)
class Piece:
    text: str
    is_maths: bool = False
    opening: str = ""
    closing: str = ""
    is_quoted: bool = False

    @property
    def is_display(self) -> bool:
        return self.is_maths and self.opening not in ("$", "\\(")

    def __str__(self) -> str:
        return self.opening + self.text + self.closing


def pieces_of(html: str | None) -> list[Piece]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a title may look like a URL or a file's name
        soup = BeautifulSoup(html or "", "html.parser")
    pieces: list[Piece] = []
    for (kind, is_quoted), runs in groupby(_runs(soup), key=lambda run: run[1:]):
        texts = [run[0] for run in runs]
        # A container holds one formula; other text may have one that runs over several tags.
        for text in texts if kind == "container" else ["".join(texts)]:
            text = text.replace("\r", "").replace("\xa0", " ")
            pieces += [Piece(text)] if kind == "code" else _split(text, is_quoted, kind == "container")
    return pieces


def text_of(html: str | None) -> str:
    return tidied("".join(map(str, pieces_of(html))))


def tidied(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.split("\n"))).strip()


def _runs(soup: Tag) -> Iterator[tuple[str, str, bool]]:
    """Each stretch of text, with its kind and whether it is in a block quote."""
    pending: list[tuple[object, bool]] = [(soup, False)]
    while pending:
        node, is_quoted = pending.pop()
        if type(node) in (str, NavigableString):
            yield str(node), "text", is_quoted
        elif not isinstance(node, Tag) or node.name == "style":
            continue
        elif node.name == "script":
            if "math/tex" in (kind := str(node.get("type"))):
                mark = "$$" if "display" in kind else "$"
                yield f"{mark}{node.string or ''}{mark}", "container", is_quoted
        elif "math-container" in node.get_attribute_list("class"):
            yield node.get_text(), "container", is_quoted
        elif node.name == "code":
            yield f"`{node.get_text()}`", "code", is_quoted
        elif node.name == "pre":
            yield f"\n\n```\n{node.get_text().rstrip()}\n```\n\n", "code", is_quoted
        elif node.name == "img":
            yield "[image]", "text", is_quoted
        else:
            edge = "\n\n" if node.name in _BLOCKS else ""
            inner = [_LINES.get(node.name, edge), *node.children, edge]
            pending += [(child, is_quoted or node.name == "blockquote") for child in reversed(inner)]


def _split(text: str, is_quoted: bool, is_container: bool) -> Iterator[Piece]:
    start = position = 0
    while found := _OPENING.search(text, position):
        position = found.end()
        closer = _CLOSERS.get(found[0]) or (found[1] and f"\\end{{{found[1]}}}")
        end = _closed_at(text, position, closer, found[0]) if closer else None
        if end is None or (found[0] == "$" and not is_container and _is_money(text, position, end)):
            continue
        yield Piece(text[start : found.start()])
        start = position = end + len(closer)
        if found[1]:
            yield Piece(text[found.start() : position], True, is_quoted=is_quoted)
        else:
            yield Piece(text[found.end() : end], True, found[0], closer, is_quoted)
    yield Piece(text[start:])


def _closed_at(text: str, start: int, closer: str, opener: str) -> int | None:
    """A closer inside braces belongs to maths within \\text, unless the braces are never closed."""
    if text.find(closer, start) < 0:
        return None
    depth, nested, first = 0, 0, None
    tokens = re.compile(rf"{re.escape(closer)}|{re.escape(opener)}|\\.|[{{}}]|\n\n", re.DOTALL)
    for token in tokens.finditer(text, start):
        if token[0] == closer and nested:
            nested -= 1
        elif token[0] == closer:
            if depth <= 0:
                return token.start()
            first = token.start() if first is None else first
        elif max(depth, nested) > _DEEPEST or (token[0] == "\n\n" and (closer == "$" or first is not None)):
            break
        nested += token[0] == opener and opener.startswith("\\begin")
        depth += {"{": 1, "}": -1}.get(token[0], 0)
    return first


def _is_money(text: str, start: int, end: int) -> bool:
    return re.fullmatch(r"[\d,.]+ [A-Za-z]{2}[^\\{}=^]*\s", text[start:end]) is not None

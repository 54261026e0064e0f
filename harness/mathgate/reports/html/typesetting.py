"""A model's text as HTML. Every tag is ours or a library's: the text itself is only ever escaped."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from mathgate.kinds.display import Mark, Passage
from mathgate.reports.html.formulas import Found, formulas_in, has_sentence
from mathgate.reports.html.mathml import mathml
from mathgate.reports.wording import quoted_parts

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Formulas and marks wait behind numbered slots while Markdown is read. Like a dollar sign, these are punctuation.
_SLOT = re.compile("\u2e00(\\d+)\u2e01")
_NOT_MARKDOWN = re.compile(
    r"[\u2e00\u2e01]"
    r"|\*(?<=[\dA-Za-z)%!]\*)\*?(?=[\dA-Za-z(]|[-.$]\d)|\*(?<= \*)(?= )(?<=\S \*)"  # products and powers
    r"|####(?= ?[-$]?[\d.,/]+[ \t]*$)",  # GSM8K's mark of the answer
    re.MULTILINE,
)
_MARKDOWN = re.compile(r"[*_`|\\]|^[ \t]*(?:[-+>#]|~~~|\d+[.)](?:\s|$))", re.MULTILINE)
_DRAWING = re.compile(r"\[asy\](?:(?!\[/?asy\]).)*+\[/asy\]", re.DOTALL)
_LINE = re.compile(r"^(?:[ \t>|]|[-+*#]+ |\d+[.)] )*+([^\n]*[^\s|])", re.MULTILINE)
_BREAK_BY_DISPLAY = re.compile(
    r'<br>\s*(?=(?:<mark[^>]*>|<small.*?</small>)*<span class="display")|(</math></span>(?:</mark>)*)\s*<br>'
)
_DELIMITER = re.compile(r"(?<!\\)\$|\\[(\[]")
_LATEX = re.compile(r"[\\^]|_[{\d]")


class _Piece(NamedTuple):
    """HTML that takes the place of a stretch of text, which may be empty."""

    start: int
    end: int
    html: str


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import, and plain replies do without it

    # Links and images would be requests. Models indent and underline without meaning code or a heading.
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True, "xhtmlOut": False}).enable("table")
    unwanted = ["link", "image", "autolink", "reference", "entity", "html_block", "html_inline", "code", "lheading"]
    return parser.disable(unwanted)


def passage_html(passage: Passage) -> str:
    if passage.form == "prose":
        return prose_html(passage.text, passage.marks)
    return {"formula": formula_html, "sentence": sentence_html, "verbatim": _lines}[passage.form](passage.text)


def prose_html(text: str, marks: Sequence[Mark] = ()) -> str:
    """Markdown with mathematics in it."""
    pieces = list(_set_aside(text))
    pieces += [piece for mark in marks for piece in _marked(text, mark, pieces)]
    pieces.sort(key=lambda piece: piece[:2])
    parts, position = [], 0
    for number, piece in enumerate(pieces):
        parts += [text[position : piece.start], f"\u2e00{number}\u2e01"]
        position = piece.end
    slotted = "".join([*parts, text[position:]]).strip()
    if _MARKDOWN.search(slotted):
        html = _markdown().render(slotted)
    else:  # the parser would cost more than all the rest of a case
        html = "".join(f"<p>{_lines(paragraph)}</p>" for paragraph in re.split(r"\n\s*\n", slotted))
    html = _SLOT.sub(lambda slot: pieces[int(slot[1])].html, html)
    return _BREAK_BY_DISPLAY.sub(lambda found: found[1] or "", html) if 'class="display"' in html else html


def formula_html(text: str) -> str:
    """A gold or an answer, which may be bare LaTeX, plain text or a whole worked solution."""
    if _DELIMITER.search(text) or has_sentence(text):
        return prose_html(text)
    if not _LATEX.search(text):
        return _lines(text)
    return mathml(f"\\displaystyle {text}") or prose_html(text)


def sentence_html(text: str) -> str:
    """Our own wording, in which backticks quote a model, a spec or a command."""
    return "".join(_quotation(part) if is_quoted else escape(part) for part, is_quoted in quoted_parts(text))


def _quotation(text: str) -> str:
    typeset = _LATEX.search(text) and not has_sentence(text) and mathml(text.strip("$"))
    return typeset or f"<code>{escape(text)}</code>"


def _lines(text: str) -> str:
    return escape(text, quote=False).replace("\n", "<br>\n")


def _set_aside(text: str) -> Iterator[_Piece]:
    """What Markdown must not read, in order."""
    position = 0
    for drawing in _DRAWING.finditer(text) if "[/asy]" in text else ():
        yield from _formulas(text, position, drawing.start())
        yield _Piece(*drawing.span(), f'<code class="drawing">{escape(drawing[0])}</code>')
        position = drawing.end()
    yield from _formulas(text, position, len(text))


def _formulas(text: str, start: int, end: int) -> Iterator[_Piece]:
    position = start
    for found in formulas_in(text[start:end]):
        if html := _typeset(found, text[start + found.start : start + found.end]):
            yield from _literals(text, position, start + found.start)
            position = start + found.end
            yield _Piece(start + found.start, position, html)
    yield from _literals(text, position, end)


def _literals(text: str, start: int, end: int) -> Iterator[_Piece]:
    return (_Piece(*found.span(), found[0]) for found in _NOT_MARKDOWN.finditer(text, start, end))


def _typeset(found: Found, source: str) -> str | None:
    markup = mathml(found.latex, found.is_display)
    if markup is None:
        return None if found.is_bare else f'<code class="source">{escape(source)}</code>'
    return f'<span class="display">{markup}</span>' if found.is_display else markup


def _marked(text: str, mark: Mark, whole: Sequence[_Piece]) -> list[_Piece]:
    pieces: list[_Piece] = []
    for start, end in _stretches(text, mark, whole):
        label = "" if pieces else f'<small class="label">{escape(mark.label)}</small>'
        pieces += [_Piece(start, start, f'<mark class="{mark.role}">{label}'), _Piece(end, end, "</mark>")]
    return pieces


def _stretches(text: str, mark: Mark, whole: Sequence[_Piece]) -> list[list[int]]:
    """A mark takes in the whole of each formula that it touches, and starts again on each line, after any bullet."""
    stretches: list[list[int]] = []
    for line in _LINE.finditer(text, text.rfind("\n", 0, mark.start) + 1, mark.end):
        start, end = max(line.start(1), mark.start), line.end(1)
        touched = [piece for piece in whole if piece.start < end and start < piece.end]
        start, end = min([start, *(one.start for one in touched)]), max([end, *(one.end for one in touched)])
        if stretches and start < stretches[-1][1]:
            stretches[-1][1] = max(end, stretches[-1][1])
        elif start < end:
            stretches.append([start, end])
    return stretches

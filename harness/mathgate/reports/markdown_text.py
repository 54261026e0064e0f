"""Text and tables in GitHub's Markdown. What a model wrote stays text: it cannot break a table or add a link."""

import re
from collections.abc import Sequence

from mathgate.kinds.measures import Code, Formula, Prose, Table
from mathgate.reports.wording import cell_text, quoted_parts

_LAYOUT = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_MARKUP = re.compile(r"[\\`*~$]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[:]|(?<=\w):(?=//)|(?<=www)\.")
# GitHub finds mentions and addresses after it has undone escapes, so only a code span stops them.
_MENTION = re.compile(r"([\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|(?<!\w)@[\w/-]+)")


def escaped(text: str) -> str:
    plain = _MARKUP.sub(lambda found: "\\" + found[0], _LAYOUT.sub(" ", text))
    plain = re.sub(r"&(?=#?\w+;)", "&amp;", plain)
    return re.sub(r"<(?![\s=])", "&lt;", plain).replace("|", "&#124;")


def code(text: str) -> str:
    line = _LAYOUT.sub(" ", text).strip()
    if re.search(r"[|`]|<[A-Za-z/!?]", line):  # a bar would end the cell, even inside a code span
        return f"<code>{escaped(line)}</code>"
    return f"`{line}`" if line else ""


def sentence(text: str) -> str:
    """Our own wording, in which backticks quote a model or a spec."""
    pieces = []
    for part, is_quoted in quoted_parts(text):
        if is_quoted:
            pieces.append(code(part))
        else:
            pieces += [code(piece) if index % 2 else escaped(piece) for index, piece in enumerate(_MENTION.split(part))]
    # Two code spans that touch would be read as one, with another fence.
    return "".join(pieces).replace("``", "` `").strip()


def _cell(value: object, table: Table) -> str:
    return code(value) if isinstance(value, Code | Formula | Prose) else sentence(cell_text(value, table))


def table_text(table: Table) -> str:
    """Without its title."""
    text = ""
    if table.rows:
        lines: list[Sequence[str]] = [[sentence(header) for header in table.headers], ["---"] * len(table.headers)]
        lines += [[_cell(value, table) for value in row] for row in table.rows]
        text = "".join(f"| {' | '.join(cells)} |\n" for cells in lines) + "\n"
    return text + "".join(f"{sentence(note)}\n\n" for note in table.notes)

"""The table of models by benchmarks as text: for a terminal, or as Markdown, CSV or LaTeX."""

import csv
import io
from collections.abc import Callable, Iterator

from rich.cells import cell_len, set_cell_size

from mathgate.kinds.measures import Table
from mathgate.reports.data_files import inert
from mathgate.reports.markdown_text import table_text
from mathgate.reports.metrics import amount, percent
from mathgate.reports.scoreboard import Score, Scoreboard

_GAP = "  "
_LATEX_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    # A row that started with a bracket or a star would become an option of the line break before it.
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "*": "{*}", "\n": " ", "–": "--"}
)


def _parts(score: Score | None) -> list[str]:
    if score is None:
        return ["–"]
    spread = [] if score.spread is None else [f"SD {percent(score.spread)}"]
    return [percent(score.metric.value), f"({score.metric.interval})", *spread]


def _headers(board: Scoreboard) -> list[str]:
    return ["Model", *board.columns, *board.usage_columns.values()]


def _cells(board: Scoreboard, system: str) -> list[list[str]]:
    """Each is its main text, and then any in small print."""
    usage = (["–" if figure is None else amount(figure)] for figure in board.usage(system))
    return [[system], *map(_parts, board.row(system)), *usage]


def scores_table(board: Scoreboard) -> Table:
    rows = [[" ".join(parts) for parts in _cells(board, system)] for system in board.systems]
    return Table("Scores", _headers(board), rows, [board.legend])


def terminal_lines(board: Scoreboard, width: int) -> Iterator[str]:
    """A model to a line if that fits. Otherwise intervals go under the scores, and spare columns under the rest."""
    table = scores_table(board)
    lines = [list(table.headers), *map(list, table.rows)]
    if sum(_widths(lines)) + len(_GAP) * (len(table.headers) - 1) > width:
        lines = [lines[0], *(line for system in board.systems for line in _stacked(board, system))]
    widths = _widths(lines)
    for block, columns in enumerate(_fitting(widths, width)):
        yield from [""] if block else []
        for line in lines:
            yield _GAP.join(set_cell_size(line[column], widths[column]) for column in columns).rstrip()
    yield board.legend


def _stacked(board: Scoreboard, system: str) -> Iterator[list[str]]:
    cells = [[main, *(part.replace("% to ", "–") for part in small)] for main, *small in _cells(board, system)]
    for level in range(max(map(len, cells))):
        yield [parts[level].strip("()" if level else "") if level < len(parts) else "" for parts in cells]


def _widths(lines: list[list[str]]) -> list[int]:
    return [max(map(cell_len, column)) for column in zip(*lines, strict=True)]


def _fitting(widths: list[int], width: int) -> Iterator[list[int]]:
    """Groups of columns that fit side by side, each led by the models' names."""
    group = [0]
    for column in range(1, len(widths)):
        if group[1:] and sum(widths[one] + len(_GAP) for one in group) + widths[column] > width:
            yield group
            group = [0]
        group.append(column)
    yield group


def as_markdown(board: Scoreboard) -> str:
    return table_text(scores_table(board))


def as_csv(board: Scoreboard) -> str:
    """Rates are fractions, as in the JSON report, and each figure has a column of its own."""
    has_spread = any(score.spread is not None for score in board.scores.values())
    suffixes = ["", " low", " high", " sd"] if has_spread else ["", " low", " high"]

    def figures(score: Score | None) -> list[float | None]:
        values = [score.metric.value, *score.metric.ends, score.spread] if score else [None] * 4
        return [None if value is None else round(value, 6) for value in values[: len(suffixes)]]

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    columns = (inert(column + suffix) for column in board.columns for suffix in suffixes)
    writer.writerow(["model", *columns, *board.usage_columns])
    for system in board.systems:
        scores = (figure for score in board.row(system) for figure in figures(score))
        writer.writerow([inert(system), *scores, *board.usage(system)])
    return text.getvalue()


def as_latex(board: Scoreboard) -> str:
    """A tabular that needs no package."""

    def cell(parts: list[str]) -> str:
        main, *small = (part.translate(_LATEX_ESCAPES) for part in parts)
        return f"{main} {{\\scriptsize {' '.join(small)}}}" if small else main

    header = " & ".join(name.translate(_LATEX_ESCAPES) for name in _headers(board))
    rows = [" & ".join(map(cell, _cells(board, system))) for system in board.systems]
    lines = [
        f"\\begin{{tabular}}{{l{'r' * (len(_headers(board)) - 1)}}}",
        "\\hline",
        f"{header} \\\\",
        "\\hline",
        *(f"{row} \\\\" for row in rows),
        "\\hline",
        "\\end{tabular}",
        f"% {board.legend}",
    ]
    return "\n".join(lines) + "\n"


TABLE_FORMATS: dict[str, Callable[[Scoreboard], str]] = {"markdown": as_markdown, "csv": as_csv, "latex": as_latex}

"""A history in words, for the terminal and for the page."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from mathgate.errors import clip
from mathgate.reports.history import BROKE, FATES, FIXED, Mover, Point, Series
from mathgate.reports.metrics import percent
from mathgate.reports.summary import Line
from mathgate.reports.wording import counted

_RUNS_LISTED = 30
_ITEMS_NAMED = 20
_CHART_WIDTH = 31


def findings(series: Series) -> Iterator[Line]:
    if series.deviation is None:
        yield "It takes two whole runs of the same items and settings to measure the noise.", None
        return
    last = series.stretches[-1]
    band = f"{percent(last.low)} to {percent(last.high)}"
    yield f"Now {percent(last.mean)}; its band of noise is {band} (SD {series.deviation * 100:.2f} points).", None
    for before, after in pairwise(series.stretches):
        first, has_fallen = after.points[0], after.mean < before.mean
        change = f"{'fell' if has_fallen else 'rose'} from {percent(before.mean)} to {percent(after.mean)}"
        yield f"It moved at {run_label(series, first)}: it {change}.", "red" if has_fallen else "green"
    if len(series.stretches) == 1:
        yield "It has stayed within its noise.", None
    basis = ", at the level before the fall," if series.has_fallen else ""
    gate = f"{series.headline} >= {series.threshold:.3f}"
    yield f"Suggested gate: `{gate}`. A sound run{basis} would fail it less than once in a hundred.", None


def run_label(series: Series, point: Point) -> str:
    commit = point.run.report.data["provenance"].get("commit")
    return f"run {series.points.index(point) + 1} ({point.run.name}{f', commit {str(commit)[:8]}' if commit else ''})"


def remark_on(series: Series, point: Point) -> str:
    if point.aside:
        return f"set aside: {point.aside}"
    return "moved here" if any(point is stretch.points[0] for stretch in series.stretches[1:]) else ""


def axis_of(series: Series) -> tuple[float, float]:
    """The lowest and the highest score that a chart of the analysed runs must show."""
    scores = [point.score for point in series.analysed or series.points]
    scores += [end for stretch in series.stretches for end in (stretch.low, stretch.high)]
    scores += [] if series.threshold is None else [series.threshold]
    margin = max(0.005, (max(scores) - min(scores)) / 20)
    return max(0, min(scores) - margin), min(1, max(scores) + margin)


def terminal_lines(history: Sequence[Series]) -> Iterator[Line]:
    for series in history:
        yield f"{series.suite} on {series.system}: {series.headline} in {counted(len(series.points), 'run')}", "blue"
        if unlisted := len(series.points[:-_RUNS_LISTED]):
            yield f"  The page also has the first {counted(unlisted, 'run')}.", None
        for number, point in list(enumerate(series.points, 1))[-_RUNS_LISTED:]:
            remarks = "; ".join(filter(None, [point.gates and f"gates {point.gates}", remark_on(series, point)]))
            yield (
                f"  {number:3}  {point.when}  {percent(point.score):>6}  {_bar(series, point)}  {remarks}".rstrip(),
                None,
            )
        yield from ((f"  {text}".replace("`", "'"), colour) for text, colour in findings(series))
        for fate in (fate for fate in FATES if series.with_fate(fate)):
            yield f"  {fate.capitalize()} {_movers(series, fate)}", "red" if fate == BROKE else None
        yield "", None


def _bar(series: Series, point: Point) -> str:
    """The score as `o`, over its band of noise as `-`."""
    low, high = axis_of(series)

    def column(score: float) -> int:
        return round((score - low) / (high - low) * (_CHART_WIDTH - 1))

    cells = [" "] * _CHART_WIDTH
    for stretch in (stretch for stretch in series.stretches if point in stretch.points):
        for place in range(column(stretch.low), column(stretch.high) + 1):
            cells[place] = "-"
    if low <= point.score <= high:
        cells[column(point.score)] = "x" if point.aside else "o"
    return f"|{''.join(cells)}|"


def _movers(series: Series, fate: str) -> str:
    movers = in_order(series, fate)
    names = [
        clip(one.name, 40) + (f" (run {series.points.index(one.since) + 1})" if fate in (BROKE, FIXED) else "")
        for one in movers[:_ITEMS_NAMED]
    ]
    more = f", and {len(movers) - _ITEMS_NAMED:,} more" if movers[_ITEMS_NAMED:] else ""
    return f"({len(movers):,}): {', '.join(names)}{more}"


def in_order(series: Series, fate: str) -> list[Mover]:
    """Those that flip most first, and then those that changed earliest."""

    def weight(mover: Mover) -> tuple[int, int]:
        states = [state for state in mover.states if state is not None]
        return -sum(old != new for old, new in pairwise(states)), series.points.index(mover.since)

    return sorted(series.with_fate(fate), key=weight)

"""The page of `mathgate history`. Its charts are SVG, and it has no script."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import TextIO

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from mathgate.reports import history_text
from mathgate.reports.history import BROKE, FATES, Point, Series
from mathgate.reports.metrics import percent
from mathgate.reports.wording import counted, quoted_parts, without_nul

_MOST_ITEMS = 300
_STRIP_RUNS = 60
_TICK_STEPS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25)


@dataclass(frozen=True)
class Chart:
    """Places as percentages of the drawing, which can then be of any width while its text keeps its size."""

    series: Series
    low: float
    high: float

    @property
    def step(self) -> float:
        return 100 / len(self.series.points)

    def x(self, point: Point) -> float:
        return round((self.series.points.index(point) + 0.5) * self.step, 3)

    def y(self, score: float) -> float:
        """A run that is set aside may lie beyond the axis, and is drawn at its end."""
        return round(100 * min(1, max(0, (self.high - score) / (self.high - self.low))), 3)

    @property
    def ticks(self) -> list[float]:
        step = next(step for step in _TICK_STEPS if (self.high - self.low) / step <= 6)
        return [count * step for count in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


def write_history(history: Sequence[Series], notes: Sequence[str], file: TextIO) -> None:
    assets = files(__package__)
    environment = SandboxedEnvironment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    page = environment.from_string(assets.joinpath("history.html").read_text(encoding="utf-8")).generate(
        charts=[Chart(series, *history_text.axis_of(series)) for series in history],
        notes=notes,
        style="".join(assets.joinpath(name).read_text(encoding="utf-8") for name in ("page.css", "history.css")),
        text=history_text,
        fates=FATES,
        broke=BROKE,
        most_items=_MOST_ITEMS,
        strip_runs=_STRIP_RUNS,
        percent=percent,
        counted=counted,
        quoted_parts=quoted_parts,
    )
    file.writelines(map(without_nul, page))

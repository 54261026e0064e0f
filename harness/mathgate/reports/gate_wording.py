"""A gate's figures in words, with enough digits that a figure never looks like a bound that it misses."""

from collections.abc import Sequence
from dataclasses import dataclass

from mathgate.reports.gate_syntax import NO_REGRESSION, Gate
from mathgate.reports.metrics import amount, percent

_MOST_DIGITS = 12
_SIGNS = {">=": "≥", "<=": "≤", "==": "="}


@dataclass(frozen=True)
class Notation:
    """How one gate's numbers are written."""

    gate: Gate
    is_rate: bool
    digits: int | None = None
    """Decimal places of a percentage, or significant digits of an amount. None where the usual ones will do."""

    def __call__(self, value: float) -> str:
        if self.digits is None:
            return percent(value) if self.is_rate else amount(value)
        return f"{value:.{self.digits}%}" if self.is_rate else f"{value:,.{self.digits}g}"

    @property
    def requirement(self) -> str:
        """The gate, with its bound written as its figures are."""
        gate = self.gate
        if gate.metric == NO_REGRESSION:
            return gate.text
        end = "" if gate.end == "value" else f".{gate.end}"
        return f"{gate.metric}{end}{_scope(gate)} {_SIGNS.get(gate.relation, gate.relation)} {self(gate.bound)}"

    def margin(self, groups: Sequence[Sequence[float]]) -> str:
        """By how much the worst group misses the bound, with its ungraded cases supposed in its favour."""
        if self.gate.metric == NO_REGRESSION:
            return ""
        gaps = [min((figure - self.gate.bound for figure in figures), key=abs) for figures in groups]
        widest = max(gaps, key=abs)
        gap = round(widest, _MOST_DIGITS)
        if not gap:
            return "exactly at the bound"
        size = f"{abs(gap) * 100:.{self._places(gap)}f} points" if self.is_rate else amount(abs(gap))
        return f"{size} {'short' if gap < 0 else 'over'}{' at worst' if gaps[1:] else ''}"

    def _places(self, gap: float) -> int:
        return next(places for places in range(self.digits or 1, _MOST_DIGITS) if round(gap * 100, places))


def notation_for(gate: Gate, figures: Sequence[float], *, is_rate: bool) -> Notation:
    apart = [figure for figure in figures if round(figure - gate.bound, _MOST_DIGITS)]
    for digits in (None, *range(2 if is_rate else 5, _MOST_DIGITS)):
        written = Notation(gate, is_rate, digits)
        bound = _read(written(gate.bound))
        if _shows_whole(bound, gate.bound * (100 if is_rate else 1)) and all(
            _read(written(figure)) != bound for figure in apart
        ):
            break
    return written


def _read(text: str) -> float:
    return float(text.replace(",", "").removesuffix("%"))


def _shows_whole(shown: float, bound: float) -> bool:
    """A bound that never ends, such as 2/3, has to be rounded."""
    return round(bound, 6) != round(bound, 9) or round(shown - bound, 9) == 0


def _scope(gate: Gate) -> str:
    if gate.field is None:
        return ""
    if gate.value is None:
        return f"[each {gate.field}]"
    return f"[{gate.value}]" if gate.field == "tag" else f"[{gate.field}={gate.value}]"

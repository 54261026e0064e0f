"""Values with known errors, and whether two of them agree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import mpmath

from mathgate.cleo.equations import tree_of
from mathgate.maths.evaluate import DEFAULT_BUDGET, MOST_DIGITS, Evaluation, evaluate
from mathgate.maths.functions.special import OF_PARAMETER
from mathgate.maths.syntax.readings import Elliptic
from mathgate.maths.tree import Call, walk

HINT_TOLERANCE = 1e-6
"""The last digits of a decimal in a question are not trusted."""
# A context of our own, so that mpmath's global precision is neither read nor changed.
_MP = mpmath.MPContext()
_MP.dps = MOST_DIGITS + 20
_DECIMAL = re.compile(r"[-+]?(?P<whole>\d*)(?:\.(?P<places>\d*))?(?:[eE](?P<power>[-+]?\d{1,5}))?")


@dataclass(frozen=True)
class Value:
    number: Any
    error: Any
    text: str
    digits: int
    source: str = "quadrature"
    elliptic: Elliptic | None = None
    """The convention it was computed in, if that matters."""

    def gap(self, other: "Value") -> Any:
        return abs(self.number - other.number)

    def agrees(self, other: "Value", tolerance: float = 0) -> bool:
        return bool(self.gap(other) <= max(self.error + other.error, tolerance * abs(self.number)))

    def digits_agreed(self, other: "Value") -> int:
        doubt = max(self.gap(other), self.error, other.error) / (abs(self.number) or 1)
        known = min(self.digits or MOST_DIGITS, other.digits or MOST_DIGITS)
        return known if self.agrees(other) and self.number else max(1, min(known, int(-_MP.log10(doubt or _MP.eps))))


def written(text: str, source: str) -> Value | None:
    """A decimal, good to one unit in its last place."""
    found = _DECIMAL.fullmatch(text := text.strip())
    if not found or not (digits := (found["whole"] + (found["places"] or "")).lstrip("0")) or len(text) > MOST_DIGITS:
        return None
    unit = _MP.mpf(10) ** (int(found["power"] or 0) - len(found["places"] or ""))
    return Value(_MP.mpf(text), unit, text, len(digits), source)


@lru_cache(maxsize=1024)
def computed(latex: str, digits: int, effort: float = 1) -> tuple[tuple[Value, ...], Evaluation]:
    """The formula's value, and the first evaluation behind it.

    Posts write K(k) and K(m) alike, so a formula with elliptic integrals has a value in each convention.
    """
    tree = tree_of(latex)
    is_elliptic = tree and any(isinstance(node, Call) and node.name in OF_PARAMETER for node in walk(tree))
    conventions: tuple[Elliptic, ...] = ("modulus", "parameter") if is_elliptic else ("modulus",)
    results = {one: evaluate(latex, digits, elliptic=one, budget=effort * DEFAULT_BUDGET) for one in conventions}
    values = tuple(
        _value(result, one if is_elliptic else None) for one, result in results.items() if result.status == "ok"
    )
    return values, results["modulus"]


def _value(result: Evaluation, elliptic: Elliptic | None) -> Value:
    """Digits beyond those that are vouched for can refute nothing."""
    number = _MP.convert(result.value)
    error = max(_MP.convert(result.error), abs(number) * _MP.mpf(10) ** (1 - result.digits))
    return Value(number, error, str(result), result.digits, elliptic=elliptic)


def as_hinted(values: Sequence[Value], hints: Sequence[Value]) -> Sequence[Value]:
    """Of an integral's values in the two conventions, the one that the question's decimal shows it to mean."""
    return [value for value in values if any(value.agrees(hint, HINT_TOLERANCE) for hint in hints)] or values


def shown(number: Any, digits: int = 25) -> str:
    return str(_MP.nstr(+number, digits))

"""Reads a gate such as `accuracy.low[level=5] >= 70%`."""

import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from mathgate.errors import MathgateError, suggestion
from mathgate.kinds.measures import Amount, Measure

NO_REGRESSION = "no_regression"
DROP = "drop"
DEFAULT_ALPHA = 0.05
_RELATIONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "==": operator.eq}
_SPELLINGS = {"≥": ">=", "≤": "<=", "=": "=="}
_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:\s*%|\s*(?:/|of)\s*[1-9]\d*)?"
_GATE = re.compile(
    rf"(?P<metric>[\w@^]+)(?:\.(?P<end>low|high))?(?:\((?P<alpha>{_NUMBER})\))?"
    r"\s*(?:\[(?P<scope>[^\]]+)\](?:\.(?P<late_end>low|high))?)?"
    rf"(?:\s*(?P<relation>[<>=]=?|[≥≤])\s*(?P<bound>{_NUMBER}))?"
)
_EXAMPLES = "Write one such as `accuracy >= 0.8`, `accuracy[hard] >= 50%`, `accuracy.low >= 0.7` or `no_regression`."


@dataclass(frozen=True)
class Gate:
    text: str
    metric: str
    end: str
    """`value`, or the interval's `low` or `high`."""
    relation: str
    bound: float
    """For no_regression, the significance level."""
    field: str | None = None
    value: str | None = None
    """The value of `field` that the gate is about; None for each of its values in turn."""

    @property
    def is_comparison(self) -> bool:
        return self.metric in (NO_REGRESSION, DROP)

    def holds(self, figure: float) -> bool:
        # Rates are ratios of counts, so a difference this small is only the arithmetic's.
        return bool(_RELATIONS[self.relation](round(figure - self.bound, 12), 0))


def parse_gate(text: str, measures: Mapping[str, Measure]) -> Gate:
    found = _GATE.fullmatch(text.strip())
    if not found:
        raise MathgateError(f"cannot read the gate {text!r}. {_EXAMPLES}")
    metric, end = found["metric"], found["end"] or found["late_end"] or "value"
    _refuse_unknown(text, metric, measures)
    is_test, is_amount = metric == NO_REGRESSION, isinstance(measures.get(metric), Amount)
    if end != "value" and (is_amount or is_test):
        raise MathgateError(f"the gate {text!r} asks for an interval, and {metric} has none. Remove '.{end}'.")
    bound = _bound(text, found, is_test=is_test, is_amount=is_amount)
    relation = _SPELLINGS.get(found["relation"], found["relation"]) or ">"
    return Gate(text, metric, end, relation, bound, *_scope(found["scope"]))


def _refuse_unknown(text: str, metric: str, measures: Mapping[str, Measure]) -> None:
    if metric not in measures and metric not in (NO_REGRESSION, DROP):
        advice = suggestion(metric, [*measures, NO_REGRESSION, DROP])
        if re.fullmatch(r"pass[@^]\d+|majority|accuracy_spread", metric):
            advice = "It needs more samples of each item: raise `repeats`."
        raise MathgateError(f"the gate {text!r} names {metric!r}, which this suite does not measure. {advice}")


def _bound(text: str, found: re.Match[str], *, is_test: bool, is_amount: bool) -> float:
    if is_test == bool(found["bound"]) or (found["alpha"] and not is_test):
        raise MathgateError(f"cannot read the gate {text!r}. {_EXAMPLES}")
    written = found["bound"] or found["alpha"]
    bound = _number(written) if written else DEFAULT_ALPHA
    if not is_amount and not (0 < bound < 1 if is_test else abs(bound) <= 1):
        raise MathgateError(f"the gate {text!r} has {written} where a fraction of 1 belongs. Write 0.8 or 80%, say.")
    return bound


def _number(text: str) -> float:
    top, _, bottom = text.replace("%", "/100").replace("of", "/").partition("/")
    return float(Fraction(top.strip()) / int(bottom or 1))


def _scope(scope: str | None) -> tuple[str | None, str | None]:
    if scope is None:
        return None, None
    if each := re.fullmatch(r"\s*each\s+(\S+)\s*", scope):
        return each[1], None
    field, equals, value = scope.partition("=")
    return (field.strip(), value.strip()) if equals else ("tag", scope.strip())

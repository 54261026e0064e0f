"""Decides gates. Each is worked out with the ungraded cases counted as wrong, and again as right."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from mathgate.errors import suggestion
from mathgate.kinds.base import AnySuite
from mathgate.kinds.measures import UNGRADED, Amount, Rows
from mathgate.kinds.records import labels_of
from mathgate.reports.gate_syntax import DROP, NO_REGRESSION, Gate, parse_gate
from mathgate.reports.gate_wording import Notation, notation_for
from mathgate.reports.metrics import L, measured, split_by
from mathgate.reports.pairing import change_of, differences, drop_chance, paired
from mathgate.reports.results import Result
from mathgate.reports.statistics import holm
from mathgate.specs.schema import Item

_GROUPS_NAMED = 5


@dataclass
class _Reading:
    """A gate's figure on one group of cases, at worst and at best; empty when it has none."""

    group: str
    figures: list[float] = field(default_factory=list)
    remark: str = ""


@dataclass
class Decision:
    suite: str
    system: str
    gate: Gate
    status: str
    """`met`, `missed` or `undecided`."""
    detail: str
    status_so_far: str
    """What the cases that were run would give, were they the whole suite."""
    by_selection: bool = False
    requirement: str = ""
    """The gate, with its bound in the notation of `detail`."""
    margin: str = ""
    """By how much it was missed."""

    @property
    def finding(self) -> str:
        return f"{self.detail}, {self.margin}" if self.margin else self.detail

    def is_about(self, result: Result) -> bool:
        return (self.suite, self.system) == (result.suite.name, result.system)


def decide_gates(results: Sequence[Result]) -> list[Decision]:
    readings = [
        (result, gate, list(_readings(gate, result)))
        for result in results
        for gate in (parse_gate(text, result.measures) for text in result.suite.gates_of(result.system))
    ]
    _correct([one for _, gate, many in readings if gate.metric == NO_REGRESSION for one in many if one.figures])
    return [_decision(*reading) for reading in readings]


def _correct(tests: list[_Reading]) -> None:
    """For there being several tests, by Holm's method."""
    for side in (0, 1):
        for test, p_value in zip(tests, holm([test.figures[side] for test in tests]), strict=True):
            test.figures[side] = p_value
    for test in tests if len(tests) > 1 else ():
        test.remark += f"; corrected for {len(tests)} comparisons"


def unmatched_scopes(suite: AnySuite, items: Sequence[Item]) -> Iterator[str]:
    """Gates that could never be decided, since no item has the tag or field that they are about."""
    measures = suite.kind.measures(suite.spec)
    gates = [gate for text in suite.gates if (gate := parse_gate(text, measures)).field]
    rows = [labels_of(item.id, item.model_dump(exclude_defaults=True), suite.kind) for item in items if gates]
    for gate in gates:
        if not any(_groups(gate, rows).values()):
            known = split_by(rows, str(gate.field)) or {name: [] for row in rows for name in row["fields"]}
            advice = suggestion(gate.value or str(gate.field), known) if known else "Tag the items, or change the gate."
            yield f"no item falls under the gate {gate.text!r}. {advice}"


def _groups(gate: Gate, rows: Sequence[L]) -> Mapping[str, Sequence[L]]:
    if gate.field is None:
        return {"": rows}
    groups = split_by(rows, gate.field)
    return groups if gate.value is None else {"": groups.get(gate.value, [])}


def _readings(gate: Gate, result: Result) -> Iterator[_Reading]:
    for group, rows in (_groups(gate, result.rows) or {"": []}).items():
        if not rows:
            yield _Reading(group, remark="no case falls under it")
        elif gate.metric in (NO_REGRESSION, DROP):
            yield _against_baseline(gate, result, group, rows)
        else:
            yield _of_metric(gate, result, group, rows)


def _of_metric(gate: Gate, result: Result, group: str, rows: Rows) -> _Reading:
    measure, kind = result.measures[gate.metric], result.suite.kind
    ungraded = 0 if getattr(measure, "counts_ungraded", False) else sum(row["outcome"] in UNGRADED for row in rows)
    supposed = [
        [kind.supposed(row, right) if row["outcome"] in UNGRADED else row for row in rows]
        for right in ((False, True) if ungraded else ())
    ]
    metrics = [measured(measure, version) for version in supposed] or [measured(measure, rows)]
    if None in metrics:
        return _Reading(group, remark=f"no case gives a figure for {gate.metric}")
    figures = [getattr(metric, gate.end) for metric in metrics]
    return _Reading(group, figures, f"{ungraded} ungraded" if len(set(figures)) > 1 else "")


def _against_baseline(gate: Gate, result: Result, group: str, rows: Rows) -> _Reading:
    if result.baseline is None:
        return _Reading(group, remark="there is no baseline for this suite: add --mg-baseline REPORT.json")
    pairs = paired(result.baseline, rows)
    if not pairs:
        return _Reading(group, remark="the baseline has none of these cases")
    success = result.suite.kind.outcomes[0]
    sides = [differences(pairs, success, hopeful) for hopeful in (False, True)]
    ungraded = sum(before["outcome"] in UNGRADED or after["outcome"] in UNGRADED for before, after in pairs)
    graded = [
        (b["outcome"] == success, a["outcome"] == success)
        for b, a in pairs
        if not {b["outcome"], a["outcome"]} & {*UNGRADED}
    ]
    remark = f"{graded.count((True, False))} broke and {graded.count((False, True))} were fixed of {len(pairs)} shared"
    remark += f", {ungraded} ungraded" if ungraded else ""
    if gate.metric == DROP:
        return _Reading(group, [getattr(change_of(side, -1), gate.end) for side in sides], remark)
    return _Reading(group, [drop_chance(side) for side in sides], remark)


def _status(gate: Gate, reading: _Reading) -> str:
    verdicts = {gate.holds(figure) for figure in reading.figures}
    is_straddled = bool(reading.figures) and min(reading.figures) < gate.bound < max(reading.figures)
    return "undecided" if len(verdicts) != 1 or is_straddled else "met" if True in verdicts else "missed"


def _decision(result: Result, gate: Gate, readings: list[_Reading]) -> Decision:
    statuses = [_status(gate, reading) for reading in readings]
    status = next(status for status in ("missed", "undecided", "met") if status in statuses)
    telling = [reading for reading, own in zip(readings, statuses, strict=True) if own == status]
    decision = _worded_decision(result, gate, status, telling)
    if len(result.rows) < result.size:
        decision.status = "undecided"
        is_only_unseen = status != "undecided" or not any(_has_doubt(gate, result, reading) for reading in telling)
        decision.by_selection = len(result.rows) == result.planned and is_only_unseen
        how = "the selection covers" if len(result.rows) == result.planned else "the run stopped after"
        decision.detail = f"{how} {len(result.rows)} of {result.size} cases, on which it is {status}: {decision.detail}"
    return decision


def _has_doubt(gate: Gate, result: Result, reading: _Reading) -> bool:
    """Whether something beside the selection leaves the gate undecided. For a shard, that is the merge's to say."""
    lacks_baseline = gate.metric in (NO_REGRESSION, DROP) and result.baseline is None
    return not result.suite.spec.shard and (bool(reading.figures) or lacks_baseline)


def _worded_decision(result: Result, gate: Gate, status: str, telling: list[_Reading]) -> Decision:
    """`telling` are the groups that gave the gate its status."""
    is_rate = gate.metric != NO_REGRESSION and not isinstance(result.measures.get(gate.metric), Amount)
    notation = notation_for(gate, [figure for reading in telling for figure in reading.figures], is_rate=is_rate)
    if status == "met" and len(telling) > 1:
        detail = f"met by each of {len(telling)}"
    else:
        detail = "; ".join(_worded(notation, reading) for reading in telling[:_GROUPS_NAMED])
        detail += f"; and {len(telling) - _GROUPS_NAMED} more" if telling[_GROUPS_NAMED:] else ""
    margin = notation.margin([reading.figures for reading in telling]) if status == "missed" else ""
    return Decision(result.suite.name, result.system, gate, status, detail, status, False, notation.requirement, margin)


def _worded(notation: Notation, reading: _Reading) -> str:
    gate = notation.gate
    label = f"{reading.group}: " if reading.group else ""
    if not reading.figures:
        return label + reading.remark
    figures = " to ".join(dict.fromkeys(map(notation, sorted(reading.figures))))
    name = "p =" if gate.metric == NO_REGRESSION else f"{gate.metric}.{gate.end} is".replace(".value", "")
    return f"{label}{name} {figures}" + (f" ({reading.remark})" if reading.remark else "")

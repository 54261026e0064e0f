"""Decides gates. One is met only if it was tested and held."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mathgate.errors import suggestion
from mathgate.kinds.base import AnySuite
from mathgate.kinds.facts import Labels
from mathgate.kinds.measures import Amount
from mathgate.kinds.records import labels_of
from mathgate.reports.gate_syntax import NO_REGRESSION, Gate, parse_gate
from mathgate.reports.gate_wording import Notation, notation_for
from mathgate.reports.metrics import split_by
from mathgate.reports.readings import Reading, correct_for_number, groups_of, readings_of
from mathgate.reports.results import Result, Settlement
from mathgate.specs.schema import Item

_GROUPS_NAMED = 5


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
    lacks_baseline: bool = False
    """It is undecided only because there was no earlier run to compare with."""
    is_first_run: bool = False
    """And none was to be expected."""

    @property
    def finding(self) -> str:
        return f"{self.detail}, {self.margin}" if self.margin else self.detail

    @property
    def is_excused(self) -> bool:
        """Whether it is undecided for a reason that fails nothing."""
        return self.by_selection or self.is_first_run

    def is_about(self, result: Result) -> bool:
        return (self.suite, self.system) == (result.suite.name, result.system)


def decide_gates(results: Sequence[Result]) -> list[Decision]:
    readings = [(result, gate, list(readings_of(gate, result))) for result in results for gate in result.gates]
    correct_for_number([(gate, one) for _, gate, many in readings for one in many])
    return [_decision(*reading) for reading in readings]


def untested_gates(suite: AnySuite, system: str, detail: str, *, by_selection: bool) -> Iterator[Decision]:
    """Those of a system that was asked nothing."""
    for text in suite.gates_of(system):
        gate = parse_gate(text, suite.kind.measures(suite.spec))
        yield Decision(suite.name, system, gate, "undecided", detail, "undecided", by_selection, text)


def unmatched_scopes(suite: AnySuite, items: Sequence[Item]) -> Iterator[str]:
    """Gates that could never be decided, since no item has the tag or field that they are about."""
    measures = suite.kind.measures(suite.spec)
    gates = [gate for text in suite.gates if (gate := parse_gate(text, measures)).field]
    rows = [labels_of(item.id, item.model_dump(exclude_defaults=True), suite.kind) for item in items if gates]
    for gate in gates:
        if not any(groups_of(gate, rows).values()):
            yield f"no item falls under the gate {gate.text!r}. {_advice_on_scope(gate, rows)}"


def _advice_on_scope(gate: Gate, rows: Sequence[Labels]) -> str:
    known = split_by(rows, str(gate.field)) or {name: [] for row in rows for name in row["fields"]}
    return suggestion(gate.value or str(gate.field), known) if known else "Tag the items, or change the gate."


def _status(gate: Gate, figures: Sequence[float]) -> str:
    verdicts = {gate.holds(figure) for figure in figures}
    is_straddled = bool(figures) and min(figures) < gate.bound < max(figures)
    return "undecided" if len(verdicts) != 1 or is_straddled else "met" if True in verdicts else "missed"


def _decision(result: Result, gate: Gate, readings: list[Reading]) -> Decision:
    if result.early:
        return _settled_early(result, gate, result.early.settlements[gate.text], readings)
    status, telling = _worst_of(gate, readings)
    decision = _worded_decision(result, gate, status, telling)
    if gate.is_comparison and result.baseline is None:
        decision.lacks_baseline, decision.is_first_run = True, result.is_first_run
    if len(result.rows) < result.size_for(gate):
        return _on_a_part(result, decision, readings, telling)
    if len(result.rows) < result.size:
        decision.detail += f" on the {len(result.rows)} of {result.size} cases that the limit leaves"
    return decision


def _worst_of(gate: Gate, readings: list[Reading]) -> tuple[str, list[Reading]]:
    """The gate's status, and the groups that give it."""
    statuses = ["undecided" if reading.weakness else _status(gate, reading.figures) for reading in readings]
    status = next(status for status in ("missed", "undecided", "met") if status in statuses)
    return status, [reading for reading, own in zip(readings, statuses, strict=True) if own == status]


def _settled_early(result: Result, gate: Gate, settlement: Settlement, readings: list[Reading]) -> Decision:
    """The figures are of all that was asked, which is a little more than it took."""
    status = settlement.status
    telling = [replace(reading, weakness="") for reading in readings if reading.group in settlement.groups]
    decision = _worded_decision(result, gate, status, telling)
    when = f"after {settlement.items_seen:,} of {settlement.items:,} items, risk {result.suite.spec.risk * 100:g}%"
    return replace(decision, detail=f"{status} {when}; so far {decision.detail}", margin="")


def _on_a_part(result: Result, decision: Decision, readings: list[Reading], telling: list[Reading]) -> Decision:
    """A part of the cases cannot meet a gate on the whole. It misses one that the rest could not save."""
    gate, status = decision.gate, decision.status
    is_selection = len(result.rows) == result.planned
    how = "the selection covers" if is_selection else "the run stopped after"
    part = f"{how} {len(result.rows)} of {result.size_for(gate)} cases"
    if lost := [one for one in readings if not one.weakness and _status(gate, one.reach) == "missed"]:
        missed = _worded_decision(result, gate, "missed", lost)
        return replace(missed, detail=f"{part}, and the rest could not save it: {missed.detail}", margin="")
    is_only_unseen = status != "undecided" or not any(_has_doubt(decision, result, reading) for reading in telling)
    detail = f"{part}, on which it is {status}: {decision.detail}"
    return replace(decision, status="undecided", by_selection=is_selection and is_only_unseen, detail=detail)


def _has_doubt(decision: Decision, result: Result, reading: Reading) -> bool:
    """Whether something beside the selection leaves the gate undecided. For a shard, that is the merge's to say."""
    if result.suite.spec.shard or decision.is_first_run:
        return False
    return reading.is_weak_by_itself if reading.weakness else bool(reading.figures) or decision.lacks_baseline


def _worded_decision(result: Result, gate: Gate, status: str, telling: list[Reading]) -> Decision:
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


def _worded(notation: Notation, reading: Reading) -> str:
    gate = notation.gate
    label = f"{reading.group}: " if reading.group else ""
    if not reading.figures:
        return label + reading.remark
    figures = " to ".join(dict.fromkeys(map(notation, sorted(reading.figures))))
    name = "p =" if gate.metric == NO_REGRESSION else f"{gate.metric}.{gate.end} is".replace(".value", "")
    remarks = "; ".join(filter(None, [reading.remark, reading.weakness]))
    return f"{label}{name} {figures}" + (f" ({remarks})" if remarks else "")

"""Settles gates on the first problems of a seeded order. A run uses it to stop, and its report to say what it found."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from mathgate.kinds.base import AnySuite
from mathgate.kinds.measures import UNGRADED, Rows, grouped
from mathgate.reports.betting import Bettor, interval_after_stopping
from mathgate.reports.gate_syntax import DROP, Gate
from mathgate.reports.readings import FEWEST_LOSSES, groups_of
from mathgate.reports.results import EarlyStop, Result, Settlement

_SHARE_TO_MEET = 0.7  # most runs are sound, and a broken model soon fails at any odds
_NEEDS_ALL = "it is no plain bound on {headline}, on drop or on an outcome's rate"


def rank_of(suite: AnySuite, problem: str) -> bytes:
    """Its place in the order of asking, which is the same for every model and on every machine."""
    return hashlib.sha256(f"{suite.spec.seed}\n{problem}".encode(errors="backslashreplace")).digest()


def obstacles(results: Sequence[Result]) -> Iterator[str]:
    """Why the suite of these results must be asked whole."""
    if not results[0].suite.gates:
        yield "it has no gates"
    for result in results:
        if result.suite.gates and not result.gates:
            yield f"{result.system} has no gates"
        for gate in result.gates:
            if reason := _obstacle(result, gate):
                yield f"the gate {gate.text} cannot be settled early, since {reason}"


def _obstacle(result: Result, gate: Gate) -> str | None:
    if not _is_plain_bound(gate) or not (gate.metric == DROP or _outcome_counted(result, gate)):
        return _NEEDS_ALL.format(headline=result.suite.kind.headline)
    if result.planned < result.size_for(gate) or not result.cases_for(gate):
        return "a selection leaves out some of its cases"
    if gate.metric != DROP or all(_can_show_drop(result, rows) for rows in _groups(result, gate).values()):
        return None
    return "the baseline shares too few cases" if result.baseline else "there is no baseline"


def _is_plain_bound(gate: Gate) -> bool:
    is_for_each_item = gate.field in ("id", "item") and gate.value is None
    return gate.end == "value" and gate.relation != "==" and not is_for_each_item


def _can_show_drop(result: Result, rows: Rows) -> bool:
    return sum(any(problem.before) for problem in result.pool.shared(rows, hopeful=True)) >= FEWEST_LOSSES


def _outcome_counted(result: Result, gate: Gate) -> str | None:
    kind = result.suite.kind
    rates = {kind.headline: kind.outcomes[0], **{f"{outcome}_rate": outcome for outcome in kind.outcomes}}
    return rates.get(gate.metric)


def _groups(result: Result, gate: Gate) -> dict[str, Rows]:
    return dict(groups_of(gate, result.cases_for(gate))) or {"": []}


@dataclass(frozen=True)
class _Margin:
    """By how many cases one problem does better than the gate asks: with its ungraded cases, or at the extremes."""

    worst: float
    best: float


class _Test:
    """One gate on one group of cases. The gate holds if the margins of all their problems add up to more than 0."""

    def __init__(self, result: Result, gate: Gate, cases: Rows, tests: int) -> None:
        self._result, self._gate = result, gate
        problems = grouped(cases, lambda row: row["cluster"]).values()
        limits = [limit for rows in problems if (limit := self._limits(rows))]
        # Ungraded cases let both verdicts be wrong, so they share the risk. A run fails on any one of its tests.
        risk = result.suite.spec.risk
        odds_to_meet, odds_to_miss = 1 / (risk * _SHARE_TO_MEET), tests / (risk * (1 - _SHARE_TO_MEET))
        self._met = Bettor(len(limits), min((one.worst for one in limits), default=0), odds_to_meet)
        self._missed = Bettor(len(limits), -max((one.best for one in limits), default=0), odds_to_miss)
        self._left = len(limits)
        self._sums = _Margin(0, 0)
        self.status: str | None = None

    def see(self, rows: Rows) -> None:
        if self.status or not (margin := self._margin(rows)):
            return
        self._met.see(margin.worst)
        self._missed.see(-margin.best)
        self._left -= 1
        self._sums = _Margin(self._sums.worst + margin.worst, self._sums.best + margin.best)
        if not self._left:
            self.status = self._status_of_whole()
        elif self._met.has_won or self._missed.has_won:
            self.status = "met" if self._met.has_won else "missed"

    def _status_of_whole(self) -> str:
        is_strict = self._gate.relation in ("<", ">")
        holds = [(total := round(end, 9)) > 0 or (total == 0 and not is_strict) for end in vars(self._sums).values()]
        return "met" if all(holds) else "undecided" if any(holds) else "missed"

    def _margin(self, rows: Rows) -> _Margin | None:
        if self._gate.metric == DROP:
            sides = [side for hopeful in (False, True) for side in self._result.pool.shared(rows, hopeful=hopeful)]
            return self._over_bound([-side.gain for side in sides], sides[0].size) if sides else None
        outcome = _outcome_counted(self._result, self._gate)
        count = sum(row["outcome"] == outcome for row in rows)
        # As on a whole run, an ungraded case is supposed a success or a plain failure, and nothing else.
        is_doubtful = outcome in self._result.suite.kind.outcomes[:2]
        unsure = sum(row["outcome"] in UNGRADED for row in rows) if is_doubtful else 0
        return self._over_bound([count, count + unsure], len(rows))

    def _limits(self, rows: Rows) -> _Margin | None:
        """What is known of a problem before it is asked."""
        if self._gate.metric == DROP:
            return self._margin([{**row, "outcome": "error"} for row in rows])
        return self._over_bound([0, len(rows)], len(rows))

    def _over_bound(self, counts: Sequence[float], size: int) -> _Margin:
        sign = 1 if self._gate.relation.startswith(">") else -1
        margins = [sign * (count - self._gate.bound * size) for count in counts]
        return _Margin(min(margins), max(margins))


class Contest:
    """All the gates of one system on one suite. It must be shown the problems in their order, each with every case."""

    def __init__(self, result: Result, tests: int) -> None:
        self.result = result
        cases = grouped(result.cases_for(result.gates[0]), lambda row: row["cluster"])
        self.sizes = {name: len(cases[name]) for name in sorted(cases, key=lambda name: rank_of(result.suite, name))}
        """The number of cases of each problem, in the order of asking."""
        self.settlements: dict[str, Settlement] = {}
        """By the gate's text."""
        self._tests = {
            gate: {group: _Test(result, gate, rows, tests) for group, rows in _groups(result, gate).items()}
            for gate in result.gates
        }
        self._items_seen: set[str] = set()
        self._items = len({row["id"] for rows in cases.values() for row in rows})

    @property
    def is_settled(self) -> bool:
        return len(self.settlements) == len(self._tests)

    def see(self, problem: Rows) -> None:
        self._items_seen.update(row["id"] for row in problem)
        for gate, tests in self._tests.items():
            if gate.text not in self.settlements:
                for group, rows in groups_of(gate, problem).items():
                    if rows:
                        tests[group].see(rows)
                self._settle(gate, tests)

    def _settle(self, gate: Gate, tests: dict[str, _Test]) -> None:
        by_status = defaultdict(list)
        for group, test in tests.items():
            by_status[test.status].append(group)
        if status := next((one for one in ("missed", None, "undecided", "met") if one in by_status), None):
            self.settlements[gate.text] = Settlement(status, len(self._items_seen), self._items, by_status[status])


def contests_of(results: Sequence[Result]) -> tuple[list[Contest], list[str]]:
    """Those that can be decided early, and a line for each reason why a suite that was to be cannot."""
    fit, lines = [], []
    for suite, group in groupby(results, lambda result: result.suite):
        if suite.spec.decide_early:
            own = list(group)
            reasons = dict.fromkeys(obstacles(own))
            lines += [f"{suite.name} runs whole: {reason}." for reason in reasons]
            fit += [] if reasons else own
    tests = sum(len(_groups(result, gate)) for result in fit for gate in result.gates)
    return [Contest(result, tests) for result in fit], lines


def settle_early(results: Sequence[Result]) -> list[str]:
    """Marks the results whose gates were all settled before their cases ran out. Returns why others could not be."""
    contests, lines = contests_of(results)
    for contest in contests:
        result = contest.result
        asked = grouped(result.rows, lambda row: row["cluster"])
        seen = []
        for name, size in contest.sizes.items():
            if len(rows := asked.get(name, ())) < size:
                break
            contest.see(rows)
            seen.append((sum(row["outcome"] == result.suite.kind.outcomes[0] for row in rows), size))
        if contest.is_settled and len(result.rows) < result.planned:
            result.early = EarlyStop(contest.settlements, interval_after_stopping(seen, list(contest.sizes.values())))
    return lines

"""Says which cases a run that decides early may ask, and when.

Results reach the tests in the seeded order, never as they arrive: short replies come first, and are the easy ones.
Asking keeps a fixed way ahead of that order, and what was allowed is finished. So the same cases are asked, and the
same verdict is reached, whichever replies are slow.
"""

import math
import threading
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Future

from mathgate.kinds.base import AnyCase
from mathgate.kinds.measures import Row
from mathgate.reports.early import Contest, contests_of
from mathgate.reports.results import Result
from mathgate.systems.providers import is_local

_ROUNDS_AHEAD = 2  # of the concurrency cap, so that one slow reply does not leave the server idle
_SHARE_AHEAD = 1 / 8  # of what has been seen, where that is more


def problem_of(case: AnyCase) -> str:
    return str(getattr(case.item, "variant_of", None) or case.item.id)


class _Track:
    """How far one system has come in one suite."""

    def __init__(self, contest: Contest, concurrency: int) -> None:
        self.contest = contest
        self.order = list(contest.sizes)
        self.places = {name: place for place, name in enumerate(self.order)}
        self.arrived: defaultdict[str, dict[int, Row]] = defaultdict(dict)
        self.waiting: dict[int, Future[bool]] = {}
        self.seen = 0
        result = contest.result
        at_once = max(concurrency, result.suite.spec_of(result.system).batch_size * is_local(result.system))
        self._ahead = max(2, math.ceil(_ROUNDS_AHEAD * at_once * len(self.order) / sum(contest.sizes.values())))
        self.allowed = self._ahead
        """How many problems, from the first, may be asked."""

    def advance(self) -> None:
        while not self.contest.is_settled and self._has_next():
            self.contest.see(list(self.arrived.pop(self.order[self.seen]).values()))
            self.seen += 1
            if not self.contest.is_settled:
                self.allowed = max(self.allowed, self.seen + max(self._ahead, int(self.seen * _SHARE_AHEAD)))

    def _has_next(self) -> bool:
        name = self.order[self.seen]
        return len(self.arrived[name]) == self.contest.sizes[name]

    def answer_waiting(self) -> None:
        for place in sorted(self.waiting):
            if place < self.allowed or self.contest.is_settled:
                self.waiting.pop(place).set_result(place < self.allowed)


class Referee:
    """Safe in any thread."""

    def __init__(self, results: Sequence[Result], concurrency: int) -> None:
        """`results` are those of a run that has yet to start."""
        self.contests, self.why_whole = contests_of(results)
        self._tracks = {(one.result.suite.name, one.result.system): _Track(one, concurrency) for one in self.contests}
        self._lock = threading.Lock()

    def watches(self, case: AnyCase) -> bool:
        return (case.suite.name, case.system) in self._tracks

    def leave_to_ask(self, case: AnyCase) -> Future[bool]:
        """True once the case may be asked, or False once it is not needed."""
        with self._lock:
            track = self._tracks[case.suite.name, case.system]
            place = track.places[problem_of(case)]
            if (leave := track.waiting.get(place)) is None:
                leave = track.waiting[place] = Future()
                leave.set_running_or_notify_cancel()  # several cases wait on it, so none may cancel it
                if place < track.allowed or track.contest.is_settled:
                    track.waiting.pop(place).set_result(place < track.allowed)
            return leave

    def see(self, row: Row) -> None:
        with self._lock:
            if track := self._tracks.get((row["suite"], row["system"])):
                track.arrived[row["cluster"]][row["position"]] = row
                before = track.seen
                track.advance()
                if track.seen > before:
                    track.answer_waiting()

    def hold_nothing_back(self) -> bool:
        """For when a record may never come, or not in its turn. Returns whether anything was being held back."""
        with self._lock:
            held = [one for one in self._tracks.values() if not one.contest.is_settled and one.allowed < len(one.order)]
            for track in held:
                track.allowed = len(track.order)
                track.answer_waiting()
            return bool(held)

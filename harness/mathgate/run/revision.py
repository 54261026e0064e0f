"""A stored run's suite under its spec as that is now."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError
from mathgate.kinds.base import Case
from mathgate.kinds.facts import Record
from mathgate.kinds.records import record_of
from mathgate.reports.stored import StoredReport
from mathgate.reports.wording import counted
from mathgate.run.suites import load_suite
from mathgate.specs.schema import Item
from mathgate.specs.settings import Settings

_NO_REPLY = "The report has no reply to this case. Run the spec again."


class Revision:
    """Gives the stored suite the items, marking and gates of the spec. It keeps the settings that made the replies."""

    def __init__(self, path: Path, stored: StoredReport) -> None:
        written = load_suite(path, {}, {"trust_spec": True}).suite
        names = [suite.name for suite in stored.suites]
        if written.name not in names:
            raise MathgateError(
                f"{path}: is the suite {written.name!r}, and the report has {', '.join(names)}. Name its own spec."
            )
        self.suite = suite = stored.suite(written.name)
        self._results = [result for result in stored.data["results"] if result["suite"] == suite.name]
        self._old_size = suite.size
        self._last_position = max((record["position"] for record in stored.records()), default=0)
        # A run of a part stays one. Only a run of the whole must have a reply for everything.
        self._was_whole = sum(len(result["cases"]) for result in self._results) == suite.size
        now: dict[str, Any] = {"limit": written.spec.limit} if self._was_whole else {}
        if "--repeats" not in stored.data["provenance"].get("command", "--repeats"):
            now["repeats"] = max(suite.spec.repeats, written.spec.repeats)
        self.items = self._revise(path, now)

    def _revise(self, path: Path, now: dict[str, Any]) -> dict[str, Item]:
        """`now` are the settings that say how large the suite is, where the spec and not the run chose them."""
        suite = self.suite
        options = {**suite.spec.given(), **now, "trust_spec": True, "shard": None}
        if "limit" in now:
            del options["limit"]  # among the options, it would be a selection
        loaded = load_suite(path, options, {})
        if loaded.skipped:
            raise MathgateError(f"{path}: {loaded.skipped}")
        revised, settings = loaded.suite, {name: getattr(suite.spec, name) for name in Settings.model_fields}
        suite.spec = revised.spec.model_copy(update=settings | now)
        suite.spec_sha256, suite.items_sha256 = revised.spec_sha256, revised.items_sha256
        suite.items, suite.roster, suite.within_limit = revised.items, [], revised.within_limit
        suite.size = len(revised.items) * suite.spec.repeats * len(suite.systems)
        return {item.id: item for item in revised.items}

    def planned(self) -> dict[tuple[str, str], int]:
        whole, planned = self.suite.size // len(self.suite.systems), {}
        for result in self._results:
            gone = sum(case[0] not in self.items for case in result["cases"])
            is_all = result["planned"] == self._old_size // len(self.suite.systems)
            planned[self.suite.name, result["system"]] = whole if is_all else result["planned"] - gone
        return planned

    def unanswered(self) -> Iterator[Record]:
        """An ungraded record for each case that the spec has gained."""
        position = self._last_position
        for result in self._results if self._was_whole else ():
            answered = {(case[0], case[1]) for case in result["cases"]}
            for sample, item in product(range(self.suite.spec.repeats), self.items.values()):
                if (item.id, sample) not in answered:
                    position += 1
                    yield record_of(Case(self.suite, item, result["system"], sample, position), {"error": _NO_REPLY})

    def notes(self) -> Iterator[str]:
        name, asked = self.suite.name, {case[0] for result in self._results for case in result["cases"]}
        if missing := sum(1 for _ in self.unanswered()):
            yield f"{name}: the report has no reply to {counted(missing, 'case')} of the spec; each is an error."
        if gone := len(asked - self.items.keys()):
            yield f"{name}: the spec has dropped or excluded {counted(gone, 'item')} of the report; none is scored."

"""A stored run's suite under its spec as that is now."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from mathgate.errors import MathgateError
from mathgate.kinds.base import Case
from mathgate.kinds.facts import Record
from mathgate.kinds.records import record_of
from mathgate.reports.stored import StoredReport
from mathgate.reports.wording import counted
from mathgate.run.suites import load_suite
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
        self._last_position = max(
            (one["position"] for one in stored.records() if one["suite"] == suite.name), default=0
        )
        # A run of a part stays one. Only a run of the whole must have a reply for everything.
        self._was_whole = sum(len(result["cases"]) for result in self._results) == suite.size
        settings = {name: getattr(suite.spec, name) for name in Settings.model_fields}
        if "--repeats" not in stored.data["provenance"].get("command", "--repeats"):
            settings["repeats"] = max(suite.spec.repeats, written.spec.repeats)
        options = {**suite.spec.given(), "repeats": settings["repeats"], "trust_spec": True, "shard": None}
        if not suite.within_limit and self._was_whole:
            options.pop("limit", None)  # it was the spec's own, or left nothing out
            settings["limit"] = written.spec.limit
        loaded = load_suite(path, options, {})
        if loaded.skipped:
            raise MathgateError(f"{path}: {loaded.skipped}")
        now = loaded.suite
        self.items = {item.id: item for item in now.items}
        suite.spec = now.spec.model_copy(update=settings)
        suite.spec_sha256, suite.items_sha256 = now.spec_sha256, now.items_sha256
        suite.items, suite.roster, suite.within_limit = now.items, [], now.within_limit
        suite.size = len(now.items) * suite.spec.repeats * len(suite.systems)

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

"""Grades the replies of a stored run again."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError
from mathgate.files import sha256_of
from mathgate.kinds.base import AnySuite, Case
from mathgate.kinds.facts import Record
from mathgate.kinds.records import record_of, reply_in
from mathgate.reports.stored import StoredReport
from mathgate.run.again import Written, written_again
from mathgate.run.overrides import Overrides
from mathgate.run.suites import load_suite
from mathgate.specs.settings import Settings
from mathgate.specs.validation import located

_KEPT_HISTORY = ("started", "command")
"""How the replies were made, which grading them again does not change."""


def regrade(
    stored: StoredReport, spec_paths: Sequence[Path], options: Mapping[str, Any], overrides: Path | None = None
) -> Written:
    """With `spec_paths`, the golds, marking and gates are those of the specs as they are now."""
    suites = {suite.name: suite for suite in stored.suites}
    current: dict[tuple[str, str], Any] = {}
    for path in spec_paths:
        current |= _revise(path, suites)

    def regraded(record: Record) -> Record:
        suite, reply = suites[record["suite"]], reply_in(record)
        item = suite.kind.item_model.model_validate(record["item"])
        case = Case(
            suite, current.get((suite.name, item.id), item), record["system"], record["sample"], record["position"]
        )
        with located(f"{suite.name}: {item.id}"):
            suite.kind.check_item(suite.spec, case.item)
        if case.item != item:
            if suite.kind.request(case) != suite.kind.request(Case(suite, item, case.system, case.sample, 0)):
                raise MathgateError(
                    f"{suite.path}: {item.id} now asks something else, so its reply is stale. Run it again."
                )
            reply.pop("judge", None)  # it ruled on another gold
        return record_of(case, reply)

    planned = {(result["suite"], result["system"]): result["planned"] for result in stored.data["results"]}
    history = {name: value for name, value in stored.data["provenance"].items() if name in _KEPT_HISTORY}
    history["regraded_from"] = stored.path.name
    kept = _without_excluded(stored, suites, planned) if spec_paths else stored.records()
    records, notes = map(regraded, kept), []
    if overrides:
        records = map(Overrides(overrides, stored).applied, records)
        history["overrides"] = f"{overrides.name}, SHA-256 {sha256_of(overrides)}"
    elif stored.overrides:
        notes.append("The earlier report's overrides are not applied. To keep them, add --overrides FILE again.")
    return written_again(list(suites.values()), records, planned, history, options, notes)


def _without_excluded(
    stored: StoredReport, suites: Mapping[str, AnySuite], planned: dict[tuple[str, str], int]
) -> Iterator[Record]:
    """What a spec has excluded since the run leaves the records, the plan and the suite's size alike."""
    for record in stored.records():
        suite = suites[record["suite"]]
        if suite.spec.exclude.keys() & {record["id"], record["item"].get("variant_of")}:
            planned[suite.name, record["system"]] -= 1
            suite.size -= 1
        else:
            yield record


def _revise(path: Path, suites: dict[str, AnySuite]) -> dict[tuple[str, str], Any]:
    """Takes a suite's marking from its spec as it is now, and its settings from the run that made the replies."""
    name = load_suite(path, {}, {"trust_spec": True}).suite.name
    if name not in suites:
        raise MathgateError(
            f"{path}: is the suite {name!r}, and the report has {', '.join(suites)}. Name its own spec."
        )
    suite = suites[name]
    loaded = load_suite(path, {**suite.spec.given(), "trust_spec": True, "shard": None}, {})
    if loaded.skipped:
        raise MathgateError(f"{path}: {loaded.skipped}")
    settings = {name: getattr(suite.spec, name) for name in Settings.model_fields}
    suite.spec = loaded.suite.spec.model_copy(update=settings)
    suite.spec_sha256, suite.items_sha256 = loaded.suite.spec_sha256, loaded.suite.items_sha256
    return {(name, item.id): item for item in loaded.items}

"""Grades the replies of a stored run again."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError
from mathgate.files import sha256_of
from mathgate.kinds.base import AnyCase, Case
from mathgate.kinds.facts import Record
from mathgate.kinds.records import item_from, record_of, reply_in
from mathgate.reports.skipped import skipped_in
from mathgate.reports.stored import StoredReport
from mathgate.run.again import Written, written_again
from mathgate.run.overrides import Overrides
from mathgate.run.revision import Revision
from mathgate.specs.schema import Item
from mathgate.specs.validation import located

_KEPT_HISTORY = ("started", "command")
"""How the replies were made, which grading them again does not change."""


def regrade(
    stored: StoredReport, spec_paths: Sequence[Path], options: Mapping[str, Any], overrides: Path | None = None
) -> Written:
    """With `spec_paths`, the golds, marking and gates are those of the specs as they are now."""
    if not stored.suites:
        raise MathgateError(f"{stored.path}: has no replies, since none of its suites could run. Run them first.")
    revisions = {one.suite.name: one for one in (Revision(path, stored) for path in spec_paths)}
    planned = {(result["suite"], result["system"]): result["planned"] for result in stored.data["results"]}
    history = {name: value for name, value in stored.data["provenance"].items() if name in _KEPT_HISTORY}
    history["regraded_from"] = stored.path.name
    records: Iterable[Record] = _regraded_records(stored, revisions)
    notes: list[str] = []
    if overrides:
        records = map(Overrides(overrides, stored).applied, records)
        history["overrides"] = f"{overrides.name}, SHA-256 {sha256_of(overrides)}"
    elif stored.overrides:
        notes.append("The earlier report's overrides are not applied. To keep them, add --overrides FILE again.")
    for revision in revisions.values():
        planned |= revision.planned()
        records = chain(records, revision.unanswered())
        notes += revision.notes()
    return written_again(stored.suites, records, planned, history, options, notes, skipped_in(stored))


def _regraded_records(stored: StoredReport, revisions: Mapping[str, Revision]) -> Iterator[Record]:
    for record in stored.records():
        suite = stored.suite(record["suite"])
        asked = item_from(record["item"], suite.kind)
        if item := revisions[suite.name].items.get(asked.id) if suite.name in revisions else asked:
            yield _regraded(record, Case(suite, item, record["system"], record["sample"], record["position"]), asked)


def _regraded(record: Record, case: AnyCase, asked: Item) -> Record:
    suite, reply = case.suite, reply_in(record)
    with located(f"{suite.name}: {asked.id}"):
        suite.kind.check_item(suite.spec, case.item)
    if case.item != asked:
        if suite.kind.request(case) != suite.kind.request(replace(case, item=asked)):
            raise MathgateError(
                f"{suite.path}: {asked.id} now asks something else, so its reply is stale. Run it again."
            )
        reply.pop("judge", None)  # it ruled on another gold
    return record_of(case, reply)

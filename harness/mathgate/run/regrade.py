"""Grades the replies of a stored run again."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError
from mathgate.files import sha256_of
from mathgate.kinds.base import Case
from mathgate.kinds.facts import Record
from mathgate.kinds.records import record_of, reply_in
from mathgate.reports.skipped import skipped_in
from mathgate.reports.stored import StoredReport
from mathgate.run.again import Written, written_again
from mathgate.run.overrides import Overrides
from mathgate.run.revision import Revision
from mathgate.specs.validation import located

_KEPT_HISTORY = ("started", "command")
"""How the replies were made, which grading them again does not change."""


def regrade(
    stored: StoredReport, spec_paths: Sequence[Path], options: Mapping[str, Any], overrides: Path | None = None
) -> Written:
    """With `spec_paths`, the golds, marking and gates are those of the specs as they are now."""
    suites = {suite.name: suite for suite in stored.suites}
    if not suites:
        raise MathgateError(f"{stored.path}: has no replies, since none of its suites could run. Run them first.")
    revisions = {one.suite.name: one for one in (Revision(path, stored) for path in spec_paths)}

    def regraded(record: Record) -> Record:
        suite, reply = suites[record["suite"]], reply_in(record)
        item = suite.kind.item_model.model_validate(record["item"])
        current = revisions[suite.name].items[item.id] if suite.name in revisions else item
        case = Case(suite, current, record["system"], record["sample"], record["position"])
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
    for revision in revisions.values():
        planned |= revision.planned()
    kept = (
        one for one in stored.records() if one["suite"] not in revisions or one["id"] in revisions[one["suite"]].items
    )
    records: Iterable[Record] = map(regraded, kept)
    notes = [note for revision in revisions.values() for note in revision.notes()]
    if overrides:
        records = map(Overrides(overrides, stored).applied, records)
        history["overrides"] = f"{overrides.name}, SHA-256 {sha256_of(overrides)}"
    elif stored.overrides:
        notes.append("The earlier report's overrides are not applied. To keep them, add --overrides FILE again.")
    records = chain(records, *(revision.unanswered() for revision in revisions.values()))
    return written_again(list(suites.values()), records, planned, history, options, notes, skipped_in(stored))

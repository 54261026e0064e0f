"""A reviewer's verdicts, which take the place of the grader's in `mathgate regrade --overrides`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, NonNegativeInt

from mathgate.errors import MathgateError, suggestion
from mathgate.kinds.base import AnyKind
from mathgate.kinds.facts import Record
from mathgate.kinds.records import reply_digest
from mathgate.reports.stored import StoredReport
from mathgate.specs.rows import column_name, named_cells, read_rows
from mathgate.specs.validation import Strict, at, refusal, validate

Key = tuple[str, str, str, int]
"""A case's suite, system, id and sample."""
Text = Annotated[str, BeforeValidator(lambda value: str(value).strip())]


class Override(Strict):
    """One row of the file. What it does not say of the case must be the same in all cases with that id."""

    id: Text
    outcome: Annotated[Text, BeforeValidator(lambda value: column_name(str(value)))]
    suite: Text | None = None
    system: Text | None = None
    sample: NonNegativeInt | None = None
    note: Text = ""
    reply_digest: Text | None = None
    """Of the reply that the reviewer read, so that the verdict cannot pass to another run's reply."""
    format: Annotated[Literal["1"], BeforeValidator(str)] = "1"


class Overrides:
    def __init__(self, path: Path, report: StoredReport) -> None:
        """Refuses the file whole, naming each row at fault."""
        self._kinds = {suite.name: suite.kind for suite in report.suites}
        self._by_case: dict[Key, tuple[str, Override]] = {}
        rows = list(_read(path))
        if not rows:
            raise MathgateError(f"{path}: holds no override. Mark cases in the HTML report, and save the file again.")
        wanted = {override.id for _, override in rows}
        records: dict[str, list[Record]] = {}
        for record in report.records():
            if record["id"] in wanted:
                records.setdefault(record["id"], []).append(record)
        faults = [
            f"{where}: {fault}"
            for where, override in rows
            if (fault := self._adopt(where, override, records.get(override.id, [])))
        ]
        if faults:
            raise refusal(faults)

    def _adopt(self, where: str, override: Override, candidates: Iterable[Record]) -> str | None:
        """Returns what is wrong, if anything."""
        named = override.model_dump(include={"id", "suite", "system", "sample"}, exclude_none=True)
        records = [record for record in candidates if named.items() <= record.items()]
        if not records:
            case = ", ".join(f"{name} {value!r}" for name, value in named.items())
            return f"the report has no case with {case}. Mend the row, or regrade the report that it was made from."
        if len(records) > 1:
            return f"{len(records)} cases have the id {override.id!r}. Add `suite`, `system` and `sample`."
        first, earlier = self._by_case.setdefault(_key(records[0]), (where, override))
        if earlier.outcome != override.outcome:
            return f"{override.id!r} is {override.outcome} here and {earlier.outcome} at {first}. Keep one."
        return _fault(override, records[0], self._kinds[records[0]["suite"]])

    def applied(self, record: Record) -> Record:
        """The record with the reviewer's verdict, unless the grader now agrees."""
        _, override = self._by_case.get(_key(record), ("", None))
        if override is None or override.outcome == record["outcome"]:
            return record
        note = f": {override.note}" if override.note else "."
        return {
            **record,
            "outcome": override.outcome,
            "reason": f"Overridden by a reviewer, from {record['outcome']}{note}",
            "overridden": {"outcome": record["outcome"], "reason": record["reason"], "note": override.note},
        }


def _read(path: Path) -> Iterator[tuple[str, Override]]:
    for row in read_rows(path, lambda names: "outcome" in names):
        cells = {name: value for name, value in named_cells(row).items() if value is not None and str(value).strip()}
        yield row.where, validate(Override, cells, at(row.where))


def _key(record: Record) -> Key:
    return record["suite"], record["system"], record["id"], record["sample"]


def _fault(override: Override, record: Record, kind: AnyKind) -> str | None:
    outcomes = kind.reviewable(record)
    if not outcomes:
        return f"{override.id!r} has no reply to judge. Remove the row, and ask again with --resume."
    if override.outcome not in outcomes:
        return f"found the outcome {override.outcome!r}. {suggestion(override.outcome, outcomes)}"
    if override.reply_digest not in (None, reply_digest(record)):
        return f"the reviewer read another reply to {override.id!r} than this report has. Review this run's reply."
    return None

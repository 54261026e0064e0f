"""A suite's items, from its spec and its data set. Every bad row is named in one refusal."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from mathgate.errors import MathgateError, clip
from mathgate.kinds.base import AnySuite
from mathgate.specs.columns import Columns, covers, first_cell, mapped, with_mapping
from mathgate.specs.document import Document
from mathgate.specs.limits import MAX_ROWS
from mathgate.specs.rows import DataRow, named_cells
from mathgate.specs.schema import Dataset, Item, Spec
from mathgate.specs.sources import Sources
from mathgate.specs.validation import Locator, at, located, refusal, validate

_MOST_BAD_ROWS = 2000  # with more, the file is at fault rather than its rows
_LONGEST_REASON = 100
_NO_VALUE = re.compile(r"[-+]?nan|n/a|n\.a\.?|<na>|(?-i:NA|NaT|NULL)", re.IGNORECASE)


class _Entry(NamedTuple):
    id: str
    data: Any
    locate: Locator


@dataclass
class Items:
    groups: list[list[Item]] = field(default_factory=list)
    """For each entry of the spec or row of its data, the items that it stands for."""
    places: dict[str, str] = field(default_factory=dict)
    """Where each item stands, by id."""


def read_items(suite: AnySuite, document: Document, sources: Sources) -> Items:
    return _Reader(suite, document, sources).read()


class _Reader:
    def __init__(self, suite: AnySuite, document: Document, sources: Sources) -> None:
        self._suite, self._document, self._sources = suite, document, sources
        self._spec: Spec = suite.spec
        self._items = Items()
        self._positions = count(1)
        self._ids: set[str] = set()
        """Of excluded and bad rows too."""
        self._faults: list[tuple[str, str]] = []
        """Each with its row's id."""

    def read(self) -> Items:
        # A benchmark's rows keep their positions, which are their ids, whatever items a spec adds.
        for entries in (
            (self._from_data, self._from_spec) if self._spec.benchmark else (self._from_spec, self._from_data)
        ):
            for entry in entries():
                self._add(entry)
        if self._faults:
            raise self._refusal()
        self._refuse_unknown_ids()
        return self._items

    def _from_spec(self) -> Iterator[_Entry]:
        implied = ((item, self._document.locate) for item in self._suite.kind.implied_items(self._spec))
        for data, locate in (*self._document.items, *implied):
            position = str(next(self._positions))
            id_ = str(data.get("id") or position).strip() if isinstance(data, dict) else position
            self._ids.add(id_)
            if id_ in self._spec.errata and isinstance(data, dict):
                data = {**data, "answer": self._spec.errata[id_]}
            if id_ not in self._spec.exclude:
                yield _Entry(id_, data, locate)

    def _from_data(self) -> Iterator[_Entry]:
        dataset = self._spec.dataset
        if dataset and dataset.parts:
            for name, part in dataset.parts.items():
                yield from self._from_file(dataset.model_copy(update=dict(part)), name, None)
        elif dataset:
            examples = self._spec.examples and self._sources.copy_of(self._spec.examples)
            files = [path for path in self._sources.copies if not path.is_dir() and path != examples]
            yield from self._from_file(dataset, None, files[-1] if files else None)

    def _from_file(self, dataset: Dataset, part: str | None, stand_in: Path | None) -> Iterator[_Entry]:
        kind = self._suite.kind
        columns = with_mapping(kind.columns, dataset.fields, self._document.locate(["dataset", "fields"]))
        rows = list(self._sources.rows(dataset, lambda names: covers(names, columns, kind.needed_columns), stand_in))
        self._identify(rows, columns, part)
        rows = [row for row in rows if row.id not in self._spec.exclude]
        readable = (row for row in rows if not row.faults)
        for row in kind.adapted(mapped(kind.recognised(readable, dataset), columns, kind.needed_columns), dataset):
            if part:
                row.values |= {"id": row.id, "tags": [part, *row.values.get("tags", ())]}
            yield _Entry(row.id, row.values, at(row.where))
        self._faults += [(row.id, fault) for row in rows for fault in row.faults or ()]

    def _identify(self, rows: list[DataRow], columns: Columns, part: str | None) -> None:
        """Before anything can go wrong with a row, so that `exclude` and `errata` reach the bad ones too."""
        own_ids = [str(first_cell(named_cells(row), columns.get("id", ()))[1] or "").strip() for row in rows]
        has_ids = any(own_ids)
        for row, own, position in zip(rows, own_ids, count(1) if part else self._positions, strict=False):
            # A line that cannot be read has lost its id, and its position may be another row's.
            row.id = own or (f"row-{position}" if has_ids and not row.values else str(position))
            row.id = f"{part}-{row.id}" if part else row.id
            row.erratum, row.faults = self._spec.errata.get(row.id), row.faults or []
            self._ids.add(row.id)

    def _add(self, entry: _Entry) -> None:
        try:
            self._items.groups.append(self._group(entry))
        except MathgateError as fault:
            self._faults.append((entry.id, str(fault)))
        if len(self._items.places) > MAX_ROWS:
            raise MathgateError(
                f"{self._suite.path}: makes more than the limit of {MAX_ROWS:,} items. Split it, or lower `variants`."
            )

    def _group(self, entry: _Entry) -> list[Item]:
        kind, spec, places = self._suite.kind, self._spec, self._items.places
        given: Item = validate(kind.item_model, entry.data, entry.locate)
        given.id = given.id or entry.id
        if spec.tags:
            given.tags = list(dict.fromkeys([*spec.tags, *given.tags]))
        where = entry.locate(())
        with located(where):
            made = kind.expand(spec, given)
            self._ids.update(item.id for item in made if item.id in spec.exclude)
            group = [item for item in made if item.id not in spec.exclude]
            for item in group:
                refuse_missing_value(getattr(item, "answer", None) or "")
                kind.check_item(spec, item)
                if item.id in places:
                    raise MathgateError(f"the id {item.id!r} is also used at {places[item.id]}. Change one.")
                places[item.id] = where
        return group

    def _refuse_unknown_ids(self) -> None:
        """After a slip in an id, the bad row would be graded while the report said otherwise."""
        faults = [
            f"{self._document.locate([key, id_])}: {key}: no item has the id {id_!r}. "
            "Where the data has no ids, they are the rows' positions, from 1."
            for key in ("exclude", "errata")
            for id_ in getattr(self._spec, key)
            if id_ not in self._ids
        ]
        if faults:
            raise refusal(faults)

    def _refusal(self) -> MathgateError:
        lines = [line for _, fault in self._faults for line in fault.split("\n")]
        if not self._items.groups or len(self._faults) > _MOST_BAD_ROWS:
            return refusal(lines)
        reasons = {id_: _reason(fault) for id_, fault in self._faults}
        return MathgateError("\n".join([*lines, *self._spec_to_paste(reasons)]))

    def _spec_to_paste(self, reasons: dict[str, str]) -> Iterator[str]:
        them = "these rows" if len(reasons) > 1 else "this row"
        if self._document.is_bare_data:
            yield f"Mend {them}, or save this as a .yaml file beside the data, and name that instead:\n"
            yield f"mathgate: 1\nkind: {self._spec.kind}\ndataset: {_quoted(Path(self._suite.path).name)}"
        else:
            yield f"Mend {them}, give the right golds under `errata`, or make this the spec's `exclude`:\n"
        inherited = self._document.benchmark.get("exclude", {})
        kept = {id_: why for id_, why in self._spec.exclude.items() if inherited.get(id_) != why}
        yield "exclude:"
        yield from (f"  {_quoted(id_)}: {_quoted(why)}" for id_, why in (kept | reasons).items())


def refuse_missing_value(gold: str) -> None:
    if _NO_VALUE.fullmatch(gold):
        raise MathgateError(
            f"the answer {gold!r} is how a table marks a missing value. Fill it in. "
            "If it is meant as it stands, put it between dollar signs."
        )


def _reason(fault: str) -> str:
    """The first sentence of a fault, without its place."""
    text = re.sub(r"^.*?(?::\d+|: row \d+): ", "", fault.partition("\n")[0])
    return clip(re.split(r"\. (?=[A-Z])| near: ", text)[0], _LONGEST_REASON)


def _quoted(text: str) -> str:
    """In YAML's double quotes a backslash would be taken for damaged LaTeX."""
    return "'" + text.replace("'", "''") + "'" if "\\" in text else json.dumps(text, ensure_ascii=False)

"""Grades a file of outputs into reports, with nothing asked."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from mathgate.errors import MathgateError
from mathgate.files import Json, sha256_of
from mathgate.grading.read.gold import gold_text
from mathgate.kinds import kind_named
from mathgate.kinds.base import AnyCase, AnySuite, Case, Suite
from mathgate.kinds.facts import Record, Reply
from mathgate.kinds.recorded import recorded_reply
from mathgate.kinds.records import item_from, record_of
from mathgate.reports.provenance import now
from mathgate.reports.stored import STAMP
from mathgate.run.again import Written, written_again
from mathgate.run.items import refuse_missing_value
from mathgate.run.suites import digest_of, load_benchmark, load_suite
from mathgate.specs.document import stem
from mathgate.specs.outputs import Output
from mathgate.specs.rows import DataRow
from mathgate.specs.schema import SPEC_FORMAT, Item
from mathgate.specs.settings import MAX_REPEATS
from mathgate.specs.spreadsheets import read_table_cells
from mathgate.specs.validation import at, located, validate
from mathgate.systems.faults import CallFailed
from mathgate.systems.recording import Recording
from mathgate.systems.replay import output_for

_BEST_FIRST = ("correct", "unresolved")


@dataclass
class Graded:
    suite: AnySuite
    records: list[Record]
    notes: list[str]

    def written(self, options: Mapping[str, Any]) -> Written:
        planned = {
            (self.suite.name, system): sum(record["system"] == system for record in self.records)
            for system in self.suite.systems
        }
        return written_again([self.suite], self.records, planned, {"started": now()}, options, self.notes)


def graded_alone(recording: Recording, marking: Json) -> Graded:
    """Against the file's own golds."""
    path, kind = recording.path, kind_named("answer")
    _read_typed_golds(recording.outputs)
    cases = list(_Numbering(f"replay/{path}").cases(recording.outputs))
    settings = {"mathgate": SPEC_FORMAT, "measure": True, **marking}
    spec = validate(kind.spec_model, settings, at("the command line"))
    spec.repeats = min(max(Counter((case.name, case.system) for case in cases).values()), MAX_REPEATS)
    systems = list(dict.fromkeys(case.system for case in cases))
    suite = Suite(spec.suite or _name(path), str(path), kind, spec, systems, spec_sha256=sha256_of(path))
    records: list[Record] = []
    items: dict[str, Item] = {}
    for position, (output, name, system, sample) in enumerate(cases):
        reply, choices = recorded_reply(recording, output), _items(suite, name, output)
        items.setdefault(name, choices[0])
        records.append(_best([Case(suite, item, system, sample, position) for item in choices], reply))
    suite.items = list(items.values())
    suite.items_sha256 = digest_of(suite.items)
    suite.size = len(systems) * min(sum(case.system == system for case in cases) for system in systems)
    return Graded(suite, records, list(recording.notes()))


def graded_against(recording: Recording, data: str, marking: Json) -> Graded:
    """Against the items of a spec, a data file or a benchmark."""
    recording.refuse_unless_one_systems()
    options = {"model": [f"replay/{recording.path}"], "measure": True, **marking}
    if (samples := recording.samples() or 1) > 1:
        options["repeats"] = samples
    is_file = Path(data).exists() or Path(data).suffix
    loaded = load_suite(Path(data), options, {}) if is_file else load_benchmark(data, options, {})
    if loaded.skipped or "correct" not in loaded.suite.kind.outcomes:
        raise MathgateError(f"{data}: {loaded.skipped or 'has no golds. Give questions with answers'}.")
    records = [record_of(case, _replayed(recording, case)) for case in loaded.cases]
    return Graded(loaded.suite, records, list(recording.notes()))


def _replayed(recording: Recording, case: AnyCase) -> Reply:
    try:
        output = output_for(recording, case.key, case.item.question or "", case.suite.spec.repeats)
    except CallFailed as fault:
        return {"error": str(fault)}
    return recorded_reply(recording, output)


def _name(path: Path) -> str:
    """Without what changes from run to run, so that the reports of one task share a folder and a history."""
    name = re.sub(r"^(?:samples|details)_(.+)_\d{4}-\d\d-\d\dT[\d.-]+$", r"\1", STAMP.sub("", stem(path)))
    name = re.sub(r"^\d{4}-\d\d-\d\dT[\d+-]+_(.+)_\w{22}$", r"\1", name)
    return re.sub(r"[^\w .+-]", "_", name).strip(". -+")[:100] or "outputs"


def _read_typed_golds(outputs: list[Output]) -> None:
    """As the golds of a data set are read, where a spreadsheet may have saved them."""
    typed = [output for output in outputs if output.delimiter and output.golds]
    rows = read_table_cells([DataRow(one.where, {"answer": one.golds[0]}, one.delimiter) for one in typed])
    for output, row in zip(typed, rows, strict=True):
        output.golds = [row.values["answer"]]


def _items(suite: AnySuite, name: str, output: Output) -> list[Item]:
    """One for each gold that would do."""
    shared: Json = {"id": name, "question": output.question or "", "choices": output.choices[:26]}
    if check := _check(suite, output):
        shared["check"] = check
    with located(output.where):
        golds = _golds(output, may_lack=bool(check or (output.error and output.tool in ("Inspect", None))))
    return [item_from({**shared, "answer": gold}, suite.kind) for gold in golds or [""]]


def _check(suite: AnySuite, output: Output) -> Json:
    given = output.check if isinstance(output.check, dict) else {}
    if check := {name: value for name, value in given.items() if value is not None}:
        validate(suite.kind.item_model, {"question": "?", "check": check}, at(output.where))
    return check


def _golds(output: Output, may_lack: bool) -> list[str]:
    golds = [text for text in map(gold_text, output.golds) if text]
    if not (golds or may_lack):
        raise MathgateError(
            "found no gold. Fill it in, name its column with --gold, or take the golds from --data FILE."
        )
    for gold in golds if output.delimiter else ():
        refuse_missing_value(gold)
    return golds


def _best(cases: list[AnyCase], reply: Reply) -> Record:
    records = [record_of(case, reply) for case in cases]
    return next((one for outcome in _BEST_FIRST for one in records if one["outcome"] == outcome), records[0])


class _Numbered(NamedTuple):
    output: Output
    name: str
    system: str
    sample: int


@dataclass
class _Numbering:
    """Replies of one id are its samples, unless they are to different problems, as in files that were joined."""

    system: str
    _names: dict[tuple[str | None, ...], str] = field(default_factory=dict)
    _uses: dict[str, int] = field(default_factory=dict)
    _samples: dict[tuple[str, str], set[int]] = field(default_factory=dict)

    def cases(self, outputs: list[Output]) -> Iterator[_Numbered]:
        for output in outputs:
            name = self._name(output)
            system = output.system if output.tool == "mathgate" and output.system else self.system
            taken = self._samples.setdefault((name, system), set())
            sample = len(taken) if output.sample is None else output.sample
            while sample in taken:
                sample = max(sample + 1, len(taken))
            taken.add(sample)
            yield _Numbered(output, name, system, sample)

    def _name(self, output: Output) -> str:
        content = () if output.tool == "Inspect" else (output.question, str(output.golds))
        key = output.suite, output.id, *content
        if key not in self._names:
            self._uses[output.id] = uses = self._uses.get(output.id, 0) + 1
            self._names[key] = output.id if uses == 1 else f"{output.id} ({uses})"
        return self._names[key]

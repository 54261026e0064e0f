"""From a spec file to a suite and its cases. Whatever is wrong with a spec is refused here, before any request."""

import hashlib
import os
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, product
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError, suggestion
from mathgate.files import sha256_of
from mathgate.kinds import KINDS, kind_named
from mathgate.kinds.base import AnyCase, AnySuite, Case, Suite
from mathgate.reports.gate_syntax import parse_gate
from mathgate.reports.gates import unmatched_scopes
from mathgate.run.examples import examples_for
from mathgate.run.items import read_items
from mathgate.run.layers import Layer, layered, refuse_stray_servers
from mathgate.specs import benchmarks
from mathgate.specs.columns import covers
from mathgate.specs.document import Document, benchmark_document, read_document, stem
from mathgate.specs.outputs import problem_rows
from mathgate.specs.rows import column_name
from mathgate.specs.schema import Item, Spec
from mathgate.specs.settings import MAX_REPEATS, split_name
from mathgate.specs.sources import DataAbsent, Sources
from mathgate.specs.validation import Locator, located, refusal, validate
from mathgate.systems.replay import samples_in

MAX_CASES = 5_000_000


@dataclass
class Loaded:
    suite: AnySuite
    items: list[Item] = field(default_factory=list)
    """Those that the limit and the shard leave."""
    cases: list[AnyCase] = field(default_factory=list)
    places: dict[str, str] = field(default_factory=dict)
    """Where each item stands, by id."""
    skipped: str | None = None
    """Why the suite cannot run as things stand, and what to do."""


def load_suite(path: Path, options: Layer, project: Layer) -> Loaded:
    """`options` are the command line's settings and `project` those under [tool.mathgate]."""
    document = read_document(path)
    suite = _suite_of(path, document, options, project)
    suite.spec_sha256 = sha256_of(path)
    return _filled(suite, document, options)


def load_benchmark(name: str, options: Layer, project: Layer) -> Loaded:
    path = benchmarks.spec_path(name)
    document = benchmark_document(path.stem)
    suite = _suite_of(Path(path.stem), document, options, project)
    suite.spec_sha256 = sha256_of(path)
    return _filled(suite, document, options)


def tell_apart(suites: Sequence[AnySuite]) -> None:
    """Renames suites that came by one name without choosing it, as two files called test.jsonl do."""
    for choice in range(max((len(suite.other_names) for suite in suites), default=0)):
        names = [suite.name for suite in suites]
        for suite in suites:
            if names.count(suite.name) > 1 and choice < len(suite.other_names):
                suite.name = suite.other_names[choice]


def _suite_of(path: Path, document: Document, options: Layer, project: Layer) -> AnySuite:
    locate = document.locate
    name = _kind_of_data(path) if document.is_bare_data else document.settings.get("kind", "answer")
    if not isinstance(name, str) or name not in KINDS:
        raise MathgateError(f"{locate(['kind'])}: kind: found {name!r}. {suggestion(str(name), KINDS)}")
    kind = kind_named(name)
    written: Spec = validate(kind.spec_model, {**document.settings, "kind": name}, locate)
    own = written.given()
    spec, untrusted = layered(written, path.parent, options, project, locate)
    with located(_origin("model", options, own, locate)):
        systems = kind.systems(spec)
    spec = _with_recorded_repeats(spec, systems)
    suite = Suite(
        spec.suite or spec.benchmark or stem(path).strip(". ") or "suite", str(path), kind, spec, systems, untrusted
    )
    suite.other_names = [] if spec.suite else list(_other_names(path, spec))
    with located(_origin("serve" if spec.serve else "judge", options, own, locate)):
        kind.targets(suite)
    refuse_stray_servers(suite, options)
    kind.check(suite, str(path))
    _check_gates(suite, locate)
    return suite


def _with_recorded_repeats(spec: Spec, systems: Sequence[str]) -> Spec:
    """Where `repeats` is not set, files of replies that hold several samples of every item set it."""
    if "repeats" in spec.model_fields_set or not all(system.startswith("replay/") for system in systems):
        return spec
    try:
        counts = {samples_in(Path(system.removeprefix("replay/"))) for system in systems}
    except MathgateError:
        return spec  # the run says what is wrong with the file
    samples = counts.pop() if len(counts) == 1 else None
    return spec.model_copy(update={"repeats": samples}) if samples and 1 < samples <= MAX_REPEATS else spec


def _other_names(path: Path, spec: Spec) -> Iterator[str]:
    """The stem after more and more of its folders."""
    folders = Path(os.path.abspath(path)).parent.parts[1:]
    names = ["-".join([*folders[start:], stem(path)]) for start in range(len(folders) - 1, -1, -1)]
    if spec.benchmark:
        names.insert(0, stem(path))
    return (re.sub(r"[^\w .+-]", "_", name).lstrip(". -+") for name in names)


def _check_gates(suite: AnySuite, locate: Locator) -> None:
    spec: Spec = suite.spec
    places = {gate: locate(["models"]) for entry in spec.models for gate in entry.gates}
    places |= {gate: locate(["gates", index]) for index, gate in enumerate(spec.gates)}
    measures = suite.kind.measures(spec)
    for gate in suite.gates:
        with located(places.get(gate, f"{suite.path}: --mg-gate")):
            parse_gate(gate, measures)


def _filled(suite: AnySuite, document: Document, options: Layer) -> Loaded:
    sources = _sources(suite, document)
    try:
        items = read_items(suite, document, sources)
        suite.examples = examples_for(suite, chain.from_iterable(items.groups), sources, document.locate(["shots"]))
    except DataAbsent as absence:
        return Loaded(suite, skipped=str(absence))
    if not any(items.groups):
        raise MathgateError(f"{suite.path}:1: found no items. Add `items`, or a `dataset` with rows.")
    # A spec's own limit says what the suite is. Any other limit selects from it, and leaves the gates undecided.
    is_own_limit = "limit" in document.settings and "limit" not in options
    groups = items.groups[: suite.spec.limit if is_own_limit else None]
    if faults := [*unmatched_scopes(suite, list(chain.from_iterable(groups)))]:
        raise refusal([f"{document.locate(['gates'])}: {fault}" for fault in faults])
    suite.items = list(chain.from_iterable(groups))
    suite.items_sha256 = digest_of(suite.items)
    if suite.spec.limit and suite.spec.limit < len(groups):
        suite.within_limit = sum(map(len, groups[: suite.spec.limit]))
    return _selected(suite, groups, items.places)


def digest_of(items: Sequence[Item]) -> str:
    digest = hashlib.sha256()
    for item in items:
        digest.update(ascii(item.model_dump(exclude_defaults=True)).encode())
    return digest.hexdigest()


def _sources(suite: AnySuite, document: Document) -> Sources:
    named = map(split_name, suite.spec.data)
    copies = [Path(path).expanduser() for name, path in named if name in (None, suite.name)]
    return Sources(Path(suite.path).parent, copies, suite.spec.download, document.benchmark_urls)


def _origin(name: str, options: Mapping[str, Any], own: Mapping[str, Any], locate: Locator) -> str:
    return "the command line" if name in options else locate([name]) if name in own else "the settings"


def _kind_of_data(path: Path) -> str:
    """The kind that a bare data file is for: the last whose columns it has, since later kinds are more particular."""

    def fitting(names: set[str]) -> list[str]:
        return [name for name in KINDS if covers(names, kind_named(name).columns, kind_named(name).needed_columns)]

    first = next((row for row in problem_rows(path, lambda names: bool(fitting(names))) if row.values), None)
    return ["answer", *fitting({column_name(name) for name in first.values} if first else set())][-1]


def _selected(suite: AnySuite, groups: list[list[Item]], places: dict[str, str]) -> Loaded:
    spec: Spec = suite.spec
    shard, shards = map(int, (spec.shard or "1/1").split("/"))
    limit = spec.limit or len(groups)
    chosen = [(item, n < limit and n % shards == shard - 1) for n, group in enumerate(groups) for item in group]
    loaded = Loaded(suite, [item for item, is_chosen in chosen if is_chosen], places=places)
    suite.size = len(chosen) * spec.repeats * len(suite.systems)
    loaded.skipped = _why_skipped(loaded)
    if suite.size > MAX_CASES:
        raise MathgateError(f"{suite.path}: makes {suite.size:,} cases; the limit is {MAX_CASES:,}. Lower `repeats`.")
    loaded.cases = _cases(suite, chosen)
    return loaded


def _why_skipped(loaded: Loaded) -> str | None:
    if not loaded.suite.systems:
        return loaded.suite.kind.how_to_run
    return None if loaded.items else f"none of its items falls in the shard {loaded.suite.spec.shard}"


def _cases(suite: AnySuite, chosen: list[tuple[Item, bool]]) -> list[AnyCase]:
    # Remote systems are interleaved, so that load falls on each alike. The others take turns in memory.
    turns: dict[Hashable, list[str]] = {None: []}
    for system in suite.systems:
        turns.setdefault(suite.turn_of(system), []).append(system)
    order = chain.from_iterable(product(range(suite.spec.repeats), chosen, systems) for systems in turns.values())
    return [
        Case(suite, item, system, sample, position)
        for position, (sample, (item, is_chosen), system) in enumerate(order)
        if is_chosen
    ]

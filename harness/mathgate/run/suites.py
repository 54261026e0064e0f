"""From a spec file to a suite and its cases. Whatever is wrong with a spec is refused here, before any request."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, product
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError, suggestion
from mathgate.files import sha256_of
from mathgate.kinds import KINDS, kind_named
from mathgate.kinds.base import AnyCase, AnyKind, AnySuite, Case, Suite
from mathgate.reports.gate_syntax import parse_gate
from mathgate.reports.gates import unmatched_scopes
from mathgate.specs.columns import covers, mapped, with_mapping
from mathgate.specs.document import Document, read_document, stem
from mathgate.specs.limits import MAX_ROWS
from mathgate.specs.rows import column_name, read_rows
from mathgate.specs.schema import Dataset, Item, Spec
from mathgate.specs.settings import anchored, split_name
from mathgate.specs.sources import DataAbsent, dataset_rows
from mathgate.specs.trust import URL_SETTINGS, refuse_disclosure, refuse_overreach
from mathgate.specs.validation import Locator, at, located, refusal, validate
from mathgate.systems.providers import is_local

MAX_CASES = 5_000_000
Entry = tuple[Any, Locator]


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


def load_suite(path: Path, options: Mapping[str, Any], project: Mapping[str, Any]) -> Loaded:
    """`options` are the command line's settings and `project` those under [tool.mathgate]."""
    document = read_document(path)
    suite, own = _suite_of(path, document, options, project)
    places: dict[str, str] = {}
    try:
        groups = _item_groups(suite, _entries(suite, document), places)
    except DataAbsent as absence:
        return Loaded(suite, skipped=str(absence))
    if not groups:
        raise MathgateError(f"{path}:1: found no items. Add `items`, or a `dataset` with rows.")
    # A spec's own limit says what the suite is. Any other limit selects from it, and leaves the gates undecided.
    groups = groups[: None if "limit" in options else own.get("limit")]
    if faults := [*unmatched_scopes(suite, list(chain.from_iterable(groups)))]:
        raise refusal([f"{document.locate(['gates'])}: {fault}" for fault in faults])
    digest = hashlib.sha256()
    for item in chain.from_iterable(groups):
        digest.update(ascii(item.model_dump(exclude_defaults=True)).encode())
    suite.items_sha256 = digest.hexdigest()
    return _selected(suite, groups, places)


def _suite_of(
    path: Path, document: Document, options: Mapping[str, Any], project: Mapping[str, Any]
) -> tuple[AnySuite, dict[str, Any]]:
    locate = document.locate
    name = _kind_of_data(path) if document.is_bare_data else document.settings.get("kind", "answer")
    if not isinstance(name, str) or name not in KINDS:
        raise MathgateError(f"{locate(['kind'])}: kind: found {name!r}. {suggestion(str(name), KINDS)}")
    kind = kind_named(name)
    spec: Spec = validate(kind.spec_model, {**document.settings, "kind": name}, locate)
    own = anchored(spec.given(), path.parent)
    trusted = bool(options.get("trust_spec", project.get("trust_spec")))
    refuse_overreach(own, options, trusted, locate)
    spec = spec.model_copy(update={**project, **own, **options})
    with located(_origin("model", options, own, locate)):
        systems = kind.systems(spec)
    untrusted = [] if trusted else [name for name in URL_SETTINGS if name in own and name not in options]
    if spec.dataset:
        addresses = (url for name in untrusted for url in (own[name] if isinstance(own[name], list) else [own[name]]))
        refuse_disclosure(spec.dataset, path.parent, filter(None, addresses), locate(["dataset"]))
    _refuse_stray_server(options)
    digest = sha256_of(path)
    suite = Suite(spec.suite or stem(path).strip(". ") or "suite", str(path), kind, spec, systems, untrusted, digest)
    with located(_origin("judge", options, own, locate)):
        kind.targets(suite)
    kind.check(suite, str(path))
    measures = kind.measures(spec)
    for index, gate in enumerate(spec.gates):
        with located(locate(["gates", index])):
            parse_gate(gate, measures)
    for gate in spec.gate:
        with located(f"{path}: --mg-gate"):
            parse_gate(gate, measures)
    return suite, own


def _refuse_stray_server(options: Mapping[str, Any]) -> None:
    """After a slip in `--base-url MODEL=URL`, the model would be asked of its hosted service, and billed."""
    models = options.get("model", ())
    for name, _ in map(split_name, options.get("base_url", ())):
        if name and models and name not in models:
            raise MathgateError(
                f"the command line: --mg-base-url names {name!r}, which is no --mg-model. {suggestion(name, models)}"
            )


def _origin(name: str, options: Mapping[str, Any], own: Mapping[str, Any], locate: Locator) -> str:
    return "the command line" if name in options else locate([name]) if name in own else "the settings"


def _kind_of_data(path: Path) -> str:
    """The kind that a bare data file is for: the last whose columns it has, since later kinds are more particular."""

    def fitting(names: set[str]) -> list[str]:
        return [name for name in KINDS if covers(names, kind_named(name).columns, kind_named(name).needed_columns)]

    first = next(read_rows(path, lambda names: bool(fitting(names))), None)
    return ["answer", *fitting({column_name(name) for name in first.values} if first else set())][-1]


def _entries(suite: AnySuite, document: Document) -> Iterator[Entry]:
    kind: AnyKind = suite.kind
    spec: Spec = suite.spec
    yield from document.items
    yield from ((item, document.locate) for item in kind.implied_items(spec))
    if spec.dataset is None:
        return
    dataset, folder = spec.dataset, Path(suite.path).parent
    for name, path in map(split_name, spec.data):
        if name in (None, suite.name):
            dataset = Dataset(path=path, **dataset.model_dump(include={"fields", "sha256", "first_choice"}))
            folder = Path()
    columns = with_mapping(kind.columns, dataset.fields, document.locate(["dataset", "fields"]))
    rows = dataset_rows(dataset, folder, spec.download, lambda names: covers(names, columns, kind.needed_columns))
    for row in kind.adapted(mapped(kind.recognised(rows, dataset), columns, kind.needed_columns), dataset):
        yield row.values, at(row.where)


def _item_groups(suite: AnySuite, entries: Iterable[Entry], places: dict[str, str]) -> list[list[Item]]:
    """For each entry, the items that it stands for. All faults are reported together."""
    kind, spec = suite.kind, suite.spec
    groups, faults = [], []
    for number, (data, locate) in enumerate(entries, 1):
        where = locate(())
        try:
            entry: Item = validate(kind.item_model, data, locate)
            entry.id = entry.id or str(number)
            if spec.tags:
                entry.tags = list(dict.fromkeys([*spec.tags, *entry.tags]))
            with located(where):
                group = kind.expand(spec, entry)
                for item in group:
                    kind.check_item(spec, item)
                    if item.id in places:
                        raise MathgateError(f"the id {item.id!r} is also used at {places[item.id]}. Change one.")
                    places[item.id] = where
            groups.append(group)
        except MathgateError as fault:
            faults += str(fault).split("\n")
        if len(places) > MAX_ROWS:
            raise MathgateError(
                f"{suite.path}: makes more than the limit of {MAX_ROWS:,} items. Split it, or lower `variants`."
            )
    if faults:
        raise refusal(faults)
    return groups


def _selected(suite: AnySuite, groups: list[list[Item]], places: dict[str, str]) -> Loaded:
    spec: Spec = suite.spec
    shard, shards = map(int, (spec.shard or "1/1").split("/"))
    limit = spec.limit or len(groups)
    chosen = [(item, n < limit and n % shards == shard - 1) for n, group in enumerate(groups) for item in group]
    loaded = Loaded(suite, [item for item, is_chosen in chosen if is_chosen], places=places)
    suite.size = len(chosen) * spec.repeats * len(suite.systems)
    if not suite.systems:
        loaded.skipped = suite.kind.how_to_run
    elif not loaded.items:
        loaded.skipped = f"none of its items falls in the shard {spec.shard}"
    if suite.size > MAX_CASES:
        raise MathgateError(f"{suite.path}: makes {suite.size:,} cases; the limit is {MAX_CASES:,}. Lower `repeats`.")
    # Remote systems are interleaved, so that load falls on each alike. Local models take turns in memory.
    local = [[system] for system in suite.systems if is_local(system)]
    turns = [[system for system in suite.systems if [system] not in local], *local]
    order = chain.from_iterable(product(range(spec.repeats), chosen, systems) for systems in turns)
    for position, (sample, (item, is_chosen), system) in enumerate(order):
        if is_chosen:
            loaded.cases.append(Case(suite, item, system, sample, position))
    return loaded

"""A spec file as raw data: its settings, and its inline items with their places."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import chain
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError, clip
from mathgate.specs import benchmarks
from mathgate.specs.rows import read_rows
from mathgate.specs.schema import SPEC_FORMAT
from mathgate.specs.settings import underscored
from mathgate.specs.validation import Locator, at, in_file, located
from mathgate.specs.yaml_reader import json_scalar, read_yaml

_BY_ID = ("exclude", "errata", "flagged")  # which say nothing of other data


@dataclass(frozen=True)
class Document:
    settings: dict[str, Any]
    locate: Locator
    items: Iterable[tuple[Any, Locator]] = ()
    is_bare_data: bool = False
    benchmark: dict[str, Any] = field(default_factory=dict)
    """The keys of the benchmark that it starts from, as that has them."""

    @property
    def benchmark_urls(self) -> set[str]:
        """Naming a benchmark is consent to download these."""
        files = [self.benchmark.get(key, {}) for key in ("dataset", "examples")]
        files += [part for dataset in files for part in dataset.get("parts", {}).values()]
        return {file["url"] for file in files if "url" in file}


def read_document(path: Path) -> Document:
    """Reads a YAML or JSONL spec. Any other file is taken as the data set of a spec with no settings."""
    document = _own_document(path)
    return _over_benchmark(document, path.parent) if "benchmark" in document.settings else document


def benchmark_document(name: str) -> Document:
    return _over_benchmark(Document({"mathgate": SPEC_FORMAT, "benchmark": name}, at(name)), Path())


def _over_benchmark(document: Document, folder: Path) -> Document:
    own = document.settings
    with located(document.locate(["benchmark"])):
        path = benchmarks.spec_path(str(own["benchmark"]))
    base = _yaml_document(path)
    settings = {**base.settings, **own, "benchmark": path.stem}
    if "dataset" not in own or _is_same_data(base.settings.get("dataset"), own["dataset"]):
        settings |= _with_own_corrections(base.settings, own)
    else:
        settings = {key: value for key, value in settings.items() if key in own or key not in _BY_ID}
    # Data that each user builds, as Cleo's is, lies under the working directory.
    if "dataset" not in own and "path" in settings.get("dataset", ()):
        settings["dataset"] = {**settings["dataset"], "path": os.path.relpath(settings["dataset"]["path"], folder)}
    if "prompt" in own and "completions" not in own:
        settings.pop("completions", None)  # its text would take the place of the spec's own prompt
    return Document(settings, document.locate, [*base.items, *document.items], benchmark=base.settings)


def _is_same_data(pinned: Any, given: Any) -> bool:
    return isinstance(pinned, dict) and isinstance(given, dict) and given.get("sha256", "") == pinned.get("sha256")


def _with_own_corrections(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A spec adds to its benchmark's `exclude` and `errata`, and has the last word on any id that it names."""
    tables = {key: own.get(key) or {} for key in ("exclude", "errata")}
    if not all(isinstance(table, dict) for table in tables.values()):
        return {}  # the schema will say what is wrong
    named = {*tables["exclude"], *tables["errata"]}
    return {
        key: {id_: text for id_, text in base.get(key, {}).items() if id_ not in named} | tables[key] for key in tables
    }


def _own_document(path: Path) -> Document:
    name = path.name.lower()
    if name.endswith((".yaml", ".yml")):
        return _yaml_document(path)
    if name.endswith(".jsonl"):
        rows = read_rows(path)
        first = next(rows, None)
        if first and "mathgate" in first.values:
            return Document(
                _with_typed_bodies(underscored(first.values)), at(first.where), ((r.values, at(r.where)) for r in rows)
            )
        if name.endswith(".spec.jsonl"):
            items = ((row.values, at(row.where)) for row in chain([first] if first else [], rows))
            return Document({"mathgate": SPEC_FORMAT}, at(f"{path}:1"), items)
    return Document({"mathgate": SPEC_FORMAT, "dataset": {"path": path.name}}, at(f"{path}:1"), is_bare_data=True)


def _with_typed_bodies(value: Any, is_in_body: bool = False) -> Any:
    """Rows keep their numbers as text, and a server needs those of `extra_body` as numbers."""
    if isinstance(value, dict):
        return {key: _with_typed_bodies(part, is_in_body or key == "extra_body") for key, part in value.items()}
    if isinstance(value, list):
        return [_with_typed_bodies(part, is_in_body) for part in value]
    return json_scalar(value) if is_in_body and isinstance(value, str) and value[-1:].isdecimal() else value


def _yaml_document(path: Path) -> Document:
    data = read_yaml(path)
    if not isinstance(data, dict) or "mathgate" not in data:
        raise _unmarked(path, data)
    locate = in_file(path, data)
    items = data.get("items") or []
    if not isinstance(items, list):
        raise MathgateError(f"{locate(['items'])}: items: found {clip(repr(items))}. Start each item with '- '.")
    lines = getattr(items, "lines", {})
    settings = underscored({key: value for key, value in data.items() if key != "items"})
    return Document(settings, locate, [(item, in_file(path, item, lines[n])) for n, item in enumerate(items)])


def _unmarked(path: Path, data: Any) -> MathgateError:
    keys = {key.lower(): key for key in data} if isinstance(data, dict) else {}
    if near := get_close_matches("mathgate", keys, n=1, cutoff=0.8):
        key = keys[near[0]]
        return MathgateError(f"{in_file(path, data)([key])}: found the key {key!r}. Did you mean `mathgate: 1`?")
    found = f"the keys {clip(', '.join(keys.values()))}" if keys else "no keys"
    return MathgateError(f"{path}:1: this is not a mathgate spec: found {found}. A spec starts with `mathgate: 1`.")


def stem(path: Path) -> str:
    """`algebra` for algebra.yaml, algebra.spec.jsonl and algebra.csv.gz."""
    return Path(path.name.removesuffix(".gz")).stem.removesuffix(".spec")

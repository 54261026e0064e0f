"""A reviewer's changes to items. An item remembers what each one replaced, so that dropping it undoes it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from mathgate.cleo.items import FIELDS, FORMULAS, item_from
from mathgate.cleo.prompts import with_integral
from mathgate.cleo.store import as_lines, read_lines, write_all
from mathgate.errors import MathgateError, suggestion
from mathgate.files import Json
from mathgate.specs.escapes import mangled_latex

Overrides = dict[str, Json]
"""By item id."""
_KEYS = [name for name in FIELDS if name not in ("item_format", "repairs", "overridden")]


def read_overrides(path: Path, items: Sequence[Json] | None = None) -> Overrides:
    """The last line for an id wins. With `items`, every id must be one of theirs."""
    ids = {item["item_id"] for item in items or ()}
    overrides = {}
    for where, values, _ in read_lines(path):
        for key in values:
            if key not in _KEYS:
                raise MathgateError(f"{where}: found the unknown key {key!r}. {suggestion(key, _KEYS)}")
        checked = item_from(values, where)
        if items is not None and checked["item_id"] not in ids:
            near = suggestion(checked["item_id"], ids)
            advice = near if near.startswith("Did") else "Mend or remove that line, or use --no-overrides."
            raise MathgateError(f"{where}: there is no item {checked['item_id']!r} in the data set. {advice}")
        for name in FORMULAS:
            if problem := mangled_latex(checked[name] or ""):
                raise MathgateError(f"{where}: {name}: {problem}")
        overrides[checked["item_id"]] = {key: checked[key] for key in values if key != "item_id"}
    return overrides


def write_overrides(path: Path, overrides: Mapping[str, Json]) -> None:
    write_all({path: as_lines({"item_id": name, **overrides[name]} for name in sorted(overrides) if overrides[name])})


def applied(item: Json, changes: Json) -> Json:
    """`item` must have no overrides in force."""
    changed = dict(item)
    if "integral_latex" in changes:
        changed = dict(with_integral(item, changes["integral_latex"]))
        if changes["integral_latex"] and item["status"] != "fetch_error":
            changed["is_integral_candidate"] = True
    changed |= changes
    names = [name for name in _KEYS if name in changes or changed[name] != item[name]]
    return {**changed, "overridden": {name: {"was": item[name], "now": changed[name]} for name in names}}


def undone(item: Json) -> Json:
    """The item as it was before any override. A field that has been edited in the file since stays as it is."""
    restored = {}
    if repair := item["repairs"].get("integral_latex"):
        # A repair of an override goes with it.
        is_of_override = repair["was"] == item["overridden"].get("integral_latex", {}).get("now")
        item = with_integral(item, repair["was"]) if is_of_override else item
    for name, change in item["overridden"].items():
        if name in item and item[name] in (change["now"], item["repairs"].get(name, {}).get("now", change["now"])):
            restored[name] = change["was"]
    return {**item, **restored, "overridden": {}}

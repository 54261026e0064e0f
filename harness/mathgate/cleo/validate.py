"""Checks a data set, and writes it with its scorable part and its review queue."""

from functools import partial
from pathlib import Path

from mathgate.cleo.checking import Precision, checked
from mathgate.cleo.items import read_items, summary
from mathgate.cleo.overrides import applied, read_overrides, undone
from mathgate.cleo.repair import repair_model, repaired, with_repairs
from mathgate.cleo.store import BUILD_SUMMARY, OVERRIDES, as_json, as_lines, refuse_shared_paths, write_all
from mathgate.cleo.workers import map_items, say
from mathgate.errors import MathgateError
from mathgate.files import Json


def validate(
    *,
    input_path: Path,
    output_path: Path | None,
    scorable_path: Path,
    unresolved_path: Path,
    overrides_path: Path | None,
    no_overrides: bool,
    parser_repair_model: str | None,
    parser_repair_base_url: str | None,
    dps: int,
    tolerance: float,
    jobs: int | None,
) -> Json:
    output_path = output_path or input_path
    others = {
        "--scorable-path": scorable_path,
        "--unresolved-path": unresolved_path,
        "--overrides-path": overrides_path or OVERRIDES,
    }
    refuse_shared_paths({"--input-path": input_path, **others})
    refuse_shared_paths({"--output-path": output_path, **others})
    items = read_items(input_path, "build")
    if not items:
        raise MathgateError(f"{input_path}: holds no items. Run `mathgate cleo build` first, or check the path.")
    items = [with_repairs(item) for item in _overridden(items, overrides_path, no_overrides)]
    model = repair_model(parser_repair_model, parser_repair_base_url) if parser_repair_model else None
    check = partial(checked, precision=Precision(dps, tolerance))
    items = map_items("Evaluating", check, items, jobs)
    if model is not None:
        mended = repaired(items, model, dps)
        items = [check(mended[item["item_id"]]) if item["item_id"] in mended else item for item in items]
    queue = list(filter(_needs_review, items))
    facts = {**summary(items), "scorable_file": str(scorable_path), "unresolved_file": str(unresolved_path)}
    write_all(
        {
            output_path: as_lines(items),
            scorable_path: as_lines(item for item in items if item["is_scorable_numeric"]),
            unresolved_path: as_lines(queue),
            BUILD_SUMMARY: as_json(facts),
        }
    )
    for item in items:
        if item["validation_note"]:
            say(f"{item['item_id']} is scorable, with a note: {item['validation_note']}.")
    if queue:
        say(f"{len(queue)} of {len(items)} items are queued for `mathgate cleo review`.")
    return facts


def _needs_review(item: Json) -> bool:
    """An item with one right reference stays scorable, and is queued too if its other one is wrong."""
    is_contradicted = 0 in (item["cleo_reference_digits_agreed"], item["accepted_reference_digits_agreed"])
    return is_contradicted or item["status"] in ("needs_manual_review", "fetch_error")


def _overridden(items: list[Json], path: Path | None, no_overrides: bool) -> list[Json]:
    """Without a file of overrides, those of an earlier run stay in force."""
    if no_overrides:
        if path:
            raise MathgateError("--no-overrides and --overrides-path contradict each other. Give one.")
        return [undone(item) for item in items]
    if path is None and not OVERRIDES.exists():
        return items
    overrides = read_overrides(path or OVERRIDES, items)
    say(f"Applying {len(overrides)} overrides from {path or OVERRIDES}.")
    return [applied(undone(item), overrides.get(item["item_id"], {})) for item in items]

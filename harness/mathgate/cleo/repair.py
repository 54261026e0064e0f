"""Asks a model to respell formulas that could not be evaluated."""

import asyncio
from collections.abc import Sequence
from typing import Any

from mathgate.cleo.checking import outcome_of
from mathgate.cleo.equations import INTEGRAL
from mathgate.cleo.items import FORMULAS
from mathgate.cleo.prompts import with_integral
from mathgate.cleo.workers import say
from mathgate.errors import MathgateError, clip, missing_extra
from mathgate.files import Json
from mathgate.grading.judge.rubric import json_objects
from mathgate.kinds.cleo_rows import ROLES

_PROMPT = (
    "A program could not evaluate this LaTeX formula.\n\nFormula:\n{latex}\n\nError:\n{fault}\n\n"
    "Respell it in plain, standard LaTeX with exactly the same meaning. Do not solve, evaluate or simplify it. "
    'Reply with one JSON object: {{"repaired_latex": "..."}}'
)


def with_repairs(item: Json) -> Json:
    """The item with its repairs in force, less those of formulas that it no longer has."""
    kept = {name: one for name, one in item["repairs"].items() if item.get(name) in (one["was"], one["now"])}
    for name, repair in kept.items():
        item = with_integral(item, repair["now"]) if name == "integral_latex" else {**item, name: repair["now"]}
    return {**item, "repairs": kept}


def repair_model(name: str, base_url: str | None) -> Any:
    try:
        from inspect_ai.model import GenerateConfig, get_model
    except ImportError:
        raise missing_extra("--parser-repair-model", "inspect") from None
    try:
        return get_model(name, base_url=base_url, config=GenerateConfig(max_retries=2, timeout=300), memoize=False)
    except Exception as error:  # each of Inspect's providers has errors of its own
        raise MathgateError(f"--parser-repair-model {name}: {clip(str(error), 400)}") from None


def repaired(items: Sequence[Json], model: Any, dps: int) -> dict[str, Json]:
    """By id, the checked items for which a repair evaluates. Each keeps its original under `repairs`."""
    broken = [
        (item, name, outcome.fault)
        for item in items
        for name in _without_value(item)
        if (outcome := outcome_of(name, item[name], dps)).fault and not outcome.diverges
    ]
    replies = asyncio.run(_ask(model, [_PROMPT.format(latex=item[name], fault=fault) for item, name, fault in broken]))
    changed: dict[str, Json] = {}
    for (item, name, _), reply in zip(broken, replies, strict=True):
        where = f"{item['item_id']}: {name}"
        if isinstance(reply, BaseException):
            say(f"{where}: the repair model could not be asked ({clip(str(reply), 200)}).")
            continue
        offers = [
            found["repaired_latex"] for found in json_objects(reply) if isinstance(found.get("repaired_latex"), str)
        ]
        latex = offers[-1].strip().strip("$").strip() if offers else ""
        # An integral that comes back as its value has been solved, and would vouch for itself.
        is_same_kind = bool(INTEGRAL.search(latex)) == bool(INTEGRAL.search(item[name]))
        if not is_same_kind or not outcome_of(name, latex, dps).values:
            say(f"{where}: the repair {clip(latex or reply)!r} is of no use, so the original stays.")
            continue
        say(f"{where}: repaired as {clip(latex)}")
        item = changed.get(item["item_id"], item)
        repair = {"was": item[name], "now": latex, "model": str(model)}
        changed[item["item_id"]] = with_repairs({**item, "repairs": {**item["repairs"], name: repair}})
    return changed


def _without_value(item: Json) -> list[str]:
    if not item["is_integral_candidate"] or item["status"] == "fetch_error":
        return []
    has_value = [
        item["integral_numeric_source"] == "quadrature",
        *(item[f"{role}_reference_numeric"] for role in ROLES),
    ]
    return [name for name, known in zip(FORMULAS, has_value, strict=True) if not known]


async def _ask(model: Any, prompts: list[str]) -> list[str | BaseException]:
    async def one(prompt: str) -> str:
        return str((await model.generate(prompt)).completion)

    try:
        return await asyncio.gather(*map(one, prompts), return_exceptions=True)
    finally:
        await model.api.aclose()

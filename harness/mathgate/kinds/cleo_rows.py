"""Reads the items of a validated Cleo data set, whether mathgate or Cleo Bench validated it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from mathgate.errors import MathgateError
from mathgate.specs.rows import DataRow

LEFT_OUT = "unscorable_rows"
"""The key of each item's metadata that counts the rows left out, so that reports can say so."""
ROLES = ("cleo", "accepted")
_KEPT = ("question_url", "question_author", "content_license_question", "snapshot_date", "question_states_answer")


def is_scorable(item: Mapping[str, Any]) -> bool:
    return item.get("is_scorable_numeric", True) is True and item.get("status", "ok") == "ok"


def references(item: Mapping[str, Any]) -> list[str]:
    """What answers can be compared with, best first: closed forms, then decimals. None is known to be wrong."""
    roles = sorted(ROLES, key=lambda role: float(item.get(f"numeric_delta_{role}") or "inf"))
    if agreed := [role for role in roles if item.get(f"{role}_reference_digits_agreed")]:
        roles = agreed
    # One convention serves the integral and its answer, so a closed form in the other goes by its value.
    alike = [role for role in roles if (item.get(f"{role}_reference_elliptic") or convention(item)) == convention(item)]
    names = [*(f"{role}_reference_latex" for role in alike), *(f"{role}_reference_numeric" for role in roles)]
    return list(dict.fromkeys(str(item[name]) for name in [*names, "best_reference_numeric"] if item.get(name)))


def convention(item: Mapping[str, Any]) -> Any:
    return item.get("integral_elliptic") or "modulus"


def recognised(rows: Iterable[DataRow]) -> Iterator[DataRow]:
    """Other rows pass as they are."""
    items = []
    for row in rows:
        if row.values.keys() >= {"item_id", "is_scorable_numeric", "cleo_reference_latex"}:
            items.append(row)
        else:
            yield row
    scorable = [row for row in items if is_scorable(row.values) and row.values.get("integral_latex")]
    if items and not scorable:
        raise MathgateError(
            f"{items[0].where}: none of the {len(items)} items is scorable. Run `mathgate cleo validate` on the file, "
            "and `mathgate cleo review` for what it queues."
        )
    for row in scorable:
        item = row.values
        yield replace(
            row,
            values={
                "id": item["item_id"],
                "integral": item["integral_latex"],
                "answer": next(iter(references(item)), None),
                "question": item.get("prompt_full_question_sanitized"),
                "elliptic": item.get("integral_elliptic"),
                **{name: item.get(name) for name in _KEPT},
                LEFT_OUT: str(len(items) - len(scorable) or ""),
            },
        )

"""What published data sets mean by their rows, beyond the names of their columns."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from mathgate.kinds.choices import lettered
from mathgate.specs.rows import DataRow

_DECIMAL = r"-?\d{1,30}(?:\.\d{1,30})?(?:[eE][-+]?\d\d?)?"


def as_items(rows: Iterable[DataRow], first_choice: int | None) -> Iterator[DataRow]:
    for row in lettered(rows, first_choice):
        item = row.values
        if isinstance(item["answer"], str) and (marked := re.search(r"#### *([^\n#]+)\s*\Z", item["answer"])):
            item["answer"] = marked[1]
        # OlympiadBench gives some problems their setting apart from the question, and some an allowed error.
        if context := item.pop("context", None):
            item["question"] = f"{context}\n\n{item['question']}"
        if tolerance := _allowed_error(item):
            item["tolerance"] = tolerance
        yield row


def _allowed_error(item: dict[str, Any]) -> float | None:
    """It is absolute, so it can become our relative tolerance only where the gold is one number."""
    error = item.get("metadata", {}).get("error", "")
    if not (isinstance(item["answer"], list) and len(item["answer"]) == 1 and re.fullmatch(_DECIMAL, error)):
        return None
    gold = str(item["answer"][0]).strip("$ ")
    return float(abs(Fraction(error) / Fraction(gold))) if re.fullmatch(_DECIMAL, gold) and Fraction(gold) else None

"""The details_*.parquet files that lighteval writes with --save-details."""

import re
from collections.abc import Iterator

from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.specs.outputs.output import Output, from_one, golds_in, verdicts_in
from mathgate.specs.rows import DataRow

MARK = {"doc", "metric", "model_response"}


def from_lighteval(row: DataRow, number: int) -> list[Output]:
    try:
        outputs = list(_samples(row, number))
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise MathgateError(
            f"{row.where}: is not a row of lighteval's details ({error!r}). Use its --save-details."
        ) from None
    if not outputs:
        raise MathgateError(f"{row.where}: holds likelihoods, not text. Give the details of a generating task.")
    return outputs


def _samples(row: DataRow, number: int) -> Iterator[Output]:
    doc, response = row.values["doc"], row.values["model_response"]
    texts, places = response["text"] or [], doc["gold_index"]
    # Scores such as pass@k are of all the samples together.
    marks = {} if texts[1:] else {name: mark for name, mark in row.values["metric"].items() if not _is_of_many(name)}
    golds = [doc["choices"][int(place)] for place in golds_in(places)]
    for sample, text in enumerate(texts):
        yield Output(
            row.where,
            str(doc.get("id") or number - 1),
            text or "",
            finish=_finish(doc, response, sample),
            sample=sample,
            golds=golds,
            question=doc["query"],
            prompt=response["input"] if isinstance(response.get("input"), str) else "",
            theirs=verdicts_in(marks),
            tool="lighteval",
            other_ids=from_one(doc.get("id")),
        )


def _is_of_many(metric: str) -> bool:
    return bool(re.search(r"(?:@|[kn]=)(?!1\b)\d", metric))


def _finish(doc: Json, response: Json, sample: int) -> str | None:
    """Only its local models log their tokens. A batch pads those of the replies that had finished."""
    tokens = (response.get("output_tokens") or [])[sample : sample + 1]
    if not tokens or not isinstance(tokens[0], list) or not doc.get("generation_size"):
        return None
    is_full = len(tokens[0]) >= int(doc["generation_size"]) and len(set(tokens[0][-2:])) > 1
    return "length" if is_full else None

"""An item of the data set: Cleo Bench's 33 fields in their order, then ours."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from mathgate.cleo.store import now, read_lines, require
from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.maths.syntax.readings import Elliptic
from mathgate.specs.validation import at, validate

FORMULAS = ("integral_latex", "cleo_reference_latex", "accepted_reference_latex")


class _Item(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, defer_build=True)

    item_id: str = Field(min_length=1)
    snapshot_date: str = ""
    site: str = ""
    question_id: int = 0
    cleo_answer_id: int = 0
    accepted_answer_id: int | None = None
    question_url: str = ""
    cleo_answer_url: str = ""
    accepted_answer_url: str | None = None
    content_license_question: str = ""
    content_license_cleo: str = ""
    content_license_accepted: str | None = None
    title_raw: str = ""
    question_body_html_raw: str = ""
    cleo_body_html_raw: str = ""
    accepted_body_html_raw: str | None = None
    prompt_full_question_sanitized: str = ""
    prompt_integral_only: str | None = None
    integral_latex: str | None = None
    cleo_reference_latex: str | None = None
    accepted_reference_latex: str | None = None
    integral_numeric: str | None = None
    cleo_reference_numeric: str | None = None
    accepted_reference_numeric: str | None = None
    best_reference_numeric: str | None = None
    numeric_delta_cleo: str | None = None
    numeric_delta_accepted: str | None = None
    numeric_pass_cleo: bool | None = None
    numeric_pass_accepted: bool | None = None
    is_integral_candidate: bool = False
    is_scorable_numeric: bool = False
    status: Literal["ok", "needs_manual_review", "non_integral", "fetch_error"] = "needs_manual_review"
    manual_review_reason: str | None = None

    item_format: Literal[1] = 1
    question_author: str | None = None
    question_author_url: str | None = None
    cleo_author: str | None = None
    cleo_author_url: str | None = None
    accepted_author: str | None = None
    accepted_author_url: str | None = None
    question_states_answer: bool | None = None
    integral_numeric_source: Literal["quadrature", "question", "override"] | None = None
    integral_numeric_digits: int | None = None
    cleo_reference_digits_agreed: int | None = None
    accepted_reference_digits_agreed: int | None = None
    integral_elliptic: Elliptic | None = None
    cleo_reference_elliptic: Elliptic | None = None
    accepted_reference_elliptic: Elliptic | None = None
    validation_note: str | None = None
    repairs: dict[str, dict[Literal["was", "now", "model"], str]] = {}
    overridden: dict[str, dict[Literal["was", "now"], Any]] = {}


FIELDS = tuple(_Item.model_fields)


def item_from(values: Json, where: str) -> Json:
    """A whole item, with any fields of someone else's kept."""
    return validate(_Item, values, at(where)).model_dump()


def read_items(path: Path, made_by: str) -> list[Json]:
    require(path, made_by, "the path")
    items = []
    places: dict[str, str] = {}
    for where, values, _ in read_lines(path):
        items.append(item := item_from(values, where))
        if item["item_id"] in places:
            raise MathgateError(f"{where}: {item['item_id']} is also at {places[item['item_id']]}. Remove one.")
        places[item["item_id"]] = where
    return items


def summary(items: Sequence[Json]) -> Json:
    return {
        "total_items": len(items),
        "status_counts": dict(Counter(item["status"] for item in items)),
        "integral_candidates": sum(item["is_integral_candidate"] for item in items),
        "scorable_numeric": sum(item["is_scorable_numeric"] for item in items),
        "generated_at": now(),
    }

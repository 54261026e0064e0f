"""From a snapshot to items."""

import html
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from mathgate.cleo.extract import extract
from mathgate.cleo.fetch import host_of
from mathgate.cleo.items import item_from, read_items, summary
from mathgate.cleo.overrides import applied
from mathgate.cleo.prompts import integral_only
from mathgate.cleo.repair import with_repairs
from mathgate.cleo.store import BUILD_SUMMARY, as_json, as_lines, read_json, refuse_shared_paths, require, write_all
from mathgate.cleo.workers import map_items
from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.kinds.records import own_fault
from mathgate.specs.validation import validate

_FROM_THE_INTEGRAL = ("prompt_integral_only", "prompt_full_question_sanitized")


class _Part(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _Post(_Part):
    title: str | None = None
    body: str | None = None
    link: str | None = None
    content_license: str | None = None
    owner: dict[str, Any] | None = None


class _Question(_Post):
    question_id: int


class _Answer(_Post):
    answer_id: int


class _Record(_Part):
    question_id: int
    cleo_answer_id: int
    accepted_answer_id: int | None = None


class _Metadata(_Part):
    snapshot_date: str | None = None
    site: str = "math.stackexchange"


class _Bundle(_Part):
    metadata: _Metadata
    answers: list[_Answer]
    questions: list[_Question]
    accepted_answers: list[_Answer] = []
    records: list[_Record]


def build(bundle_path: Path, output: Path, snapshot_date: str, jobs: int | None) -> Json:
    refuse_shared_paths({"--raw-bundle-path": bundle_path, "--output-path": output})
    require(bundle_path, "fetch", "--snapshot-date")
    bundle = validate(
        _Bundle, read_json(bundle_path), lambda place: " ".join([f"{bundle_path}:", *map(str, place[:2])])
    )
    if not bundle.records:
        raise MathgateError(f"{bundle_path}: has no records, so there is nothing to build. Fetch a user with answers.")
    bundle.metadata.snapshot_date = bundle.metadata.snapshot_date or snapshot_date
    questions = {post.question_id: post for post in bundle.questions}
    answers = {post.answer_id: post for post in [*bundle.accepted_answers, *bundle.answers]}
    bare = {item["item_id"]: item for item in (_item(bundle, one, questions, answers) for one in bundle.records)}
    earlier = _earlier_items(output)
    items = map_items("Reading posts", _with_formulas, list(bare.values()), jobs)
    items = [
        _with_earlier_work(item, earlier[item["item_id"]]) if item["item_id"] in earlier else item for item in items
    ]
    facts = summary(items)
    write_all({output: as_lines(items), BUILD_SUMMARY: as_json(facts)})
    return facts


def _earlier_items(path: Path) -> dict[str, Json]:
    """A damaged data set is replaced, unless it holds work that building cannot do again."""
    try:
        return {item["item_id"]: item for item in read_items(path, "build")}
    except MathgateError as fault:
        if path.is_file() and b'"now"' in path.read_bytes():
            raise MathgateError(f"{fault} The file holds overrides or repairs; to lose them, move it away.") from None
        return {}


def _item(bundle: _Bundle, record: _Record, questions: dict[int, _Question], answers: dict[int, _Answer]) -> Json:
    host = host_of(bundle.metadata.site)
    question, own = questions.get(record.question_id), answers.get(record.cleo_answer_id)
    is_whole = bool(question and own and question.body is not None and own.body is not None)
    item: Json = {
        "item_id": f"q{record.question_id}_a{record.cleo_answer_id}",
        "snapshot_date": bundle.metadata.snapshot_date,
        "site": host,
        **record.model_dump(),
        "title_raw": (question and is_whole and question.title) or "",
    }
    posts = [("question", question, f"questions/{record.question_id}"), ("cleo", own, f"a/{record.cleo_answer_id}")]
    if record.accepted_answer_id:
        posts.append(("accepted", answers.get(record.accepted_answer_id), f"a/{record.accepted_answer_id}"))
    for role, post, path in posts:
        item |= _credit(role, post, f"https://{host}/{path}")
        if post and is_whole:
            item[f"{role}_body_html_raw"] = post.body or ""
    if not is_whole:
        lacking = "the question" if not question or question.body is None else "the answer"
        item |= {"status": "fetch_error", "manual_review_reason": f"The snapshot lacks {lacking}."}
    return item_from(item, item["item_id"])


def _credit(role: str, post: _Question | _Answer | None, usual_link: str) -> Json:
    """Where a post is, who wrote it, and its licence."""
    link = "question_url" if role == "question" else f"{role}_answer_url"
    if not post:
        return {link: usual_link}
    owner = post.owner or {}
    return {
        link: post.link or usual_link,
        f"content_license_{role}": post.content_license or "",
        f"{role}_author": html.unescape(str(owner.get("display_name") or "")) or None,
        f"{role}_author_url": owner.get("link"),
    }


def _with_formulas(item: Json) -> Json:
    if item["status"] == "fetch_error":
        return item
    answers = [item["cleo_body_html_raw"], item["accepted_body_html_raw"]]
    try:
        found = extract(item["title_raw"], item["question_body_html_raw"], answers)
    except Exception as error:  # one strange post must not cost the whole data set
        return {**item, "status": "fetch_error", "manual_review_reason": own_fault("reading the posts", error)}
    status, reason = "ok", None
    if not found.integral:
        status, reason = "non_integral", "No integral was found in the question."
    elif not any(found.references):
        status, reason = "needs_manual_review", "No closed form was found in the answers."
    return {
        **item,
        "prompt_full_question_sanitized": found.prompt,
        "prompt_integral_only": integral_only(found.integral),
        "integral_latex": found.integral,
        "cleo_reference_latex": found.references[0],
        "accepted_reference_latex": found.references[1],
        "is_integral_candidate": bool(found.integral),
        "question_states_answer": found.states_answer,
        "status": status,
        "manual_review_reason": reason,
    }


def _with_earlier_work(item: Json, earlier: Json) -> Json:
    """Building again keeps the overrides and repairs of the data set that it replaces."""
    changes = {name: change["now"] for name, change in earlier["overridden"].items() if name in item}
    if "integral_latex" in changes:
        changes = {name: value for name, value in changes.items() if name not in _FROM_THE_INTEGRAL}
    return with_repairs({**applied(item, changes), "repairs": earlier["repairs"]})

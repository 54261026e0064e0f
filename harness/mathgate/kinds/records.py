"""A case's record, and the small row that statistics keep of it."""

import hashlib
from sys import intern
from typing import cast

from mathgate.errors import MathgateError, clip
from mathgate.files import Json
from mathgate.kinds.base import AnyCase, AnyKind, AnySuite
from mathgate.kinds.facts import Labels, Listed, Record, Reply, Row, fact
from mathgate.specs.schema import Item

RECORD_FORMAT = 1
_LONGEST_LABEL = 100


def record_of(case: AnyCase, reply: Reply) -> Record:
    """Grades a reply. Our own trouble is an `error`, never the model's mistake."""
    try:
        if "error" in reply:
            facts = {"outcome": "error", "reason": reply["error"]}
        else:
            facts = case.suite.kind.grade(case, reply)
    except MathgateError as error:
        facts = {"outcome": "error", "reason": str(error)}
    except Exception as error:  # one bad case must not cost the whole run
        facts = {"outcome": "error", "reason": own_fault("grading", error)}
    record = {
        "suite": case.suite.name,
        "id": case.item.id,
        "system": case.system,
        "sample": case.sample,
        **facts,
        **{name: value for name, value in reply.items() if name not in facts},
        "item": case.item.model_dump(exclude_defaults=True),
        "reply_keys": list(reply),
        "position": case.position,
        "format": RECORD_FORMAT,
    }
    return cast(Record, record)


def reply_in(record: Record) -> Reply:
    """The part of a record that came from outside, which is all that grading it again needs."""
    return cast(Reply, {name: fact(record, name) for name in record["reply_keys"]})


def item_from(data: Json, kind: AnyKind) -> Item:
    """The item of a record or of a file of outputs. That may lack its question or gold, or have one that a spec could
    not: nobody can mend a log."""
    texts = {name: data.get(name, "") for name in ("question", "answer") if "correct" in kind.outcomes}
    try:
        item: Item = kind.item_model.model_validate(data)
    except ValueError:
        item = kind.item_model.model_validate(data | dict.fromkeys(texts, "?")).model_copy(update=texts)
    return item


def reply_digest(record: Record) -> str:
    """Tells this reply, or this generated problem, from another run's."""
    text = record["response"] if "response" in record else f"{record.get('question')}\n{record.get('answer')}"
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]


def own_fault(activity: str, error: Exception) -> str:
    return f"mathgate failed while {activity} ({type(error).__name__}: {clip(str(error), 200)}). Please report this."


def row_of(record: Record, kind: AnyKind) -> Row:
    """What statistics need of a record: small enough to hold for every case of a large run."""
    item = record.get("item", {})
    dropped = ("item", "reply_keys", "format", *kind.long_texts)
    row: Json = {intern(name): value for name, value in record.items() if name not in dropped}
    for name in ("suite", "system", "outcome"):
        row[name] = intern(row[name])
    row.update(labels_of(str(record["id"]), item, kind))
    row["cluster"] = item.get("variant_of") or row["id"]
    return cast(Row, row)


def labels_of(item_id: str, item: Json, kind: AnyKind) -> Labels:
    fields = {**item.get("metadata", {}), **{name: str(item[name]) for name in kind.facets if name in item}}
    return {"id": item_id, "tags": item.get("tags", ()), "fields": fields}


def roster_of(suite: AnySuite) -> list[Listed]:
    """All of a suite's items, selected or not, as much as gates need of them. Only a part of a run needs it."""
    if not suite.roster:
        gates = " ".join(suite.gates)
        for item in suite.items:
            data = item.model_dump(exclude_defaults=True)
            labels = labels_of(item.id, data, suite.kind)
            fields = {
                name: text for name, text in labels["fields"].items() if len(text) <= _LONGEST_LABEL or name in gates
            }
            suite.roster.append({**labels, "fields": fields, "cluster": data.get("variant_of") or item.id})
    return suite.roster

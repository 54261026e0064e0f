"""Replies that come from a file of outputs, and where its own verdicts differ from ours."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mathgate.errors import clip
from mathgate.kinds.asking import reply_from
from mathgate.kinds.facts import Reply, Row
from mathgate.kinds.measures import UNGRADED, CaseId, Formula, Rows, Table, first_rows_note
from mathgate.specs.outputs import Output
from mathgate.systems.faults import CallFailed
from mathgate.systems.recording import Recording

_SHOWN = 200


class Difference(NamedTuple):
    scorer: str
    row: Row

    @property
    def theirs(self) -> str:
        return "correct" if self.row["theirs"][self.scorer] else "wrong"


def recorded_reply(recording: Recording, output: Output) -> Reply:
    try:
        return reply_from(recording.completion(output))
    except CallFailed as fault:
        return {"error": str(fault)}


def _scorers(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row.get("theirs", ())))


def differences(rows: Rows) -> list[Difference]:
    return [
        Difference(scorer, row)
        for scorer in _scorers(rows)
        for row in rows
        if row.get("theirs", {}).get(scorer) is (row["outcome"] != "correct")
    ]


def agreement(rows: Rows) -> Iterator[str]:
    differing = differences(rows)
    for scorer in _scorers(rows):
        marks = [row["theirs"][scorer] for row in rows if scorer in row.get("theirs", ())]
        own = [one.row for one in differing if one.scorer == scorer]
        undecided = sum(row["outcome"] in UNGRADED for row in own)
        more = f" Of those, mathgate could not decide {undecided}." if undecided else ""
        yield f"{scorer} has {sum(marks)} of {len(marks)} correct, and differs from mathgate on {len(own)}.{more}"


def difference_tables(rows: Rows) -> list[Table]:
    found = differences(rows)
    cells = [
        [
            *(CaseId(one.row), one.row["sample"], one.scorer, one.theirs, one.row["outcome"]),
            *(Formula(clip(one.row.get("answer") or "")), clip(one.row["reason"], 240)),
        ]
        for one in found[:_SHOWN]
    ]
    headers = ["Id", "Sample", "Scorer", "Its verdict", "Ours", "Answer", "Reason"]
    more = first_rows_note(_SHOWN, len(found), "; the records have them all, under `theirs`")
    return [Table("Where the file's own verdicts differ", headers, cells, more)] if found else []

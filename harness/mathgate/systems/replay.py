"""Replies read from a file: rows with `id` and `response`, the records of an earlier run, or another tool's log."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mathgate.specs.outputs import Output
from mathgate.systems.chat import CaseKey, Completion, Provider, Request, Target
from mathgate.systems.faults import CallFailed, Secrets
from mathgate.systems.http import Http
from mathgate.systems.recording import Recording


class Replay(Provider):
    is_worth_storing = False
    apis = ("chat", "completions", "responses")

    def __init__(self, target: Target, http: Http, secrets: Secrets) -> None:
        super().__init__(target, http, secrets)
        self._recording = Recording(Path(target.name))
        self._recording.refuse_unless_one_systems()

    async def complete(self, request: Request) -> Completion:
        output = output_for(self._recording, request.case, request.question, self.target.settings.repeats)
        return self._recording.completion(output)

    def notes(self) -> Iterator[str]:
        return self._recording.notes()


def output_for(recording: Recording, case: CaseKey, question: str, repeats: int) -> Output:
    """The rows of one problem are its samples. None serves twice, and their order never chooses among them."""
    suite, item_id, sample = case
    rows = recording.replies_to(suite, item_id, question)
    if any(row.sample is not None for row in rows):
        rows = [row for row in rows if row.sample == sample]
        place, room, advice = 0, 1, "Give each its own `sample`."
    else:
        place, room = sample, repeats
        advice = f"They are its samples: add --mg-repeats {len(rows)}, or keep only {room}."
    if place >= len(rows):
        remedy = f"Add one, or set --mg-repeats {len(rows)}." if rows else "Add one."
        raise CallFailed(
            f"{recording.path} has no row with the id {item_id!r} (sample {sample}), or with its question. {remedy}"
        )
    if len(rows) > room and any(replace(row, where="", id="") != replace(rows[0], where="", id="") for row in rows):
        raise CallFailed(f"{recording.path} has {len(rows)} rows with the id {item_id!r}. {advice}")
    return rows[place]


def samples_in(path: Path) -> int | None:
    return Recording(path).samples()

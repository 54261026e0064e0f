"""Replies read from a file: rows with `id` and `response`, such as the records of an earlier run."""

from collections import Counter, defaultdict
from pathlib import Path

from mathgate.errors import MathgateError, clip
from mathgate.files import Json
from mathgate.specs.rows import named_cells, read_rows
from mathgate.systems.chat import Completion, Provider, Request, Target
from mathgate.systems.faults import CallFailed, Secrets
from mathgate.systems.http import Http

_KEPT = ("suite", "sample", "response", "error", "finish", "finish_reason")


class Replay(Provider):
    is_worth_storing = False
    apis = ("chat", "completions", "responses")

    def __init__(self, target: Target, http: Http, secrets: Secrets) -> None:
        super().__init__(target, http, secrets)
        self._rows: defaultdict[str, list[Json]] = defaultdict(list)
        systems = set()
        for row in read_rows(Path(target.name), lambda names: {"id", "response"} <= names):
            cells = named_cells(row)
            if "id" not in cells or not isinstance(cells.get("response", cells.get("error", False)), str | None):
                raise MathgateError(
                    f"{row.where}: found {clip(str(row.values))}. Each row needs `id` and `response` text."
                )
            systems.add(str(cells.get("system")))
            self._rows[str(cells["id"]).strip()].append({name: cells[name] for name in _KEPT if name in cells})
        if len(systems) > 1:
            raise MathgateError(
                f"{target.name}: holds the replies of several systems ({clip(', '.join(sorted(systems)))}). "
                "Keep one a file, or score the whole run again with `mathgate regrade`."
            )

    async def complete(self, request: Request) -> Completion:
        row = self._row_for(*request.case)
        if row.get("error") and not row.get("response"):
            raise CallFailed(f"the recorded call failed: {row['error']}")
        finish = row.get("finish") or row.get("finish_reason")
        return Completion(row.get("response") or "", "length" if finish in ("length", "max_tokens") else "stop")

    def _row_for(self, suite: str, item_id: str, sample: int) -> Json:
        """The rows of one id are its samples. None serves twice, and their order never chooses among them."""
        rows = self._rows.get(item_id, [])
        if len({str(row.get("suite")) for row in rows}) > 1:
            rows = [row for row in rows if row.get("suite") == suite]
        if any("sample" in row for row in rows):
            rows = [row for row in rows if str(row.get("sample")) == str(sample)]
            place, room, advice = 0, 1, "Give each its own `sample`."
        else:
            place, room = sample, self.target.settings.repeats
            advice = f"They are its samples: add --mg-repeats {len(rows)}, or keep only {room}."
        if place >= len(rows):
            remedy = f"Add one, or set --mg-repeats {len(rows)}." if rows else "Add one."
            raise CallFailed(f"{self.target.name} has no row with the id {item_id!r} (sample {sample}). {remedy}")
        if len(rows) > room and any(row != rows[0] for row in rows):
            raise CallFailed(f"{self.target.name} has {len(rows)} rows with the id {item_id!r}. {advice}")
        return rows[place]


def samples_in(path: Path) -> int | None:
    """How many rows each id has, if all have as many and the rows do not number themselves."""
    counts: Counter[tuple[str, str]] = Counter()
    for cells in map(named_cells, read_rows(path, lambda names: {"id", "response"} <= names)):
        if "sample" in cells:
            return None
        counts[str(cells.get("suite")), str(cells.get("id")).strip()] += 1
    sizes = set(counts.values())
    return sizes.pop() if len(sizes) == 1 else None

"""Samples items that no earlier run has tried."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from mathgate.cleo.logs import log_files, read_log
from mathgate.cleo.run_command import inspect_command, mathgate_command
from mathgate.cleo.store import EXPORTS, read_lines, refuse_shared_paths, require, write_all
from mathgate.cleo.workers import say
from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.kinds.cleo_rows import is_scorable
from mathgate.reports.stored import StoredReport


@dataclass(frozen=True)
class _Row:
    id: str
    item: Json
    text: str
    is_sample: bool
    """Whether it is a row of an export, rather than an item of the data set."""

    @property
    def item_id(self) -> str:
        return self.id.removesuffix("_integral")


def pick(flags: Json) -> Iterator[str]:
    """The lines to print. `flags` are the command's, by name."""
    dataset, count = flags["dataset"], flags["count"]
    for name in ("math_key_env", "judge_key_env"):
        if flags[name] and not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", flags[name]):
            raise MathgateError(f"--{name.replace('_', '-')} takes the name of an environment variable, not a key.")
    rows = _rows(dataset)
    pool = [row for row in rows if flags["pool"] == "all" or is_scorable(row.item)]
    runs = _tried(flags["logs_dir"], flags["reports_dir"])
    tried = {name.removesuffix("_integral") for model, name in runs if flags["model"] in (None, model)}
    untried = [row for row in pool if row.item_id not in tried]
    if len(untried) < count:
        raise MathgateError(f"{dataset}: {count} rows were asked for, and {len(untried)} are untried. Lower --count.")
    chosen = random.Random(flags["seed"]).sample(untried, count)
    stamp = datetime.now(UTC).strftime("%Y%m%dT%H%M%SZ")
    output = flags["output"] or EXPORTS / "subsets" / f"random_untried_{dataset.stem}_{count}_{stamp}.jsonl"
    refuse_shared_paths({"--dataset": dataset, "--output": output})
    write_all({output: "".join(f"{row.text}\n" for row in chosen)})
    yield f"Rows: {len(rows)}; in the pool: {len(pool)}; untried: {len(untried)}"
    yield f"Tried by {flags['model'] or 'any model'}: {len(pool) - len(untried)}"
    if flags["show_tried"]:
        yield from (f"  {name}" for name in sorted(tried & {row.item_id for row in rows}))
    yield f"Chosen, and written to {output}:"
    for row in chosen:
        remark = "" if is_scorable(row.item) else "  (not scorable, so a run leaves it out)"
        yield f"  {row.id}  {row.item.get('question_url') or ''}{remark}"
    yield "\nRun them with:"
    yield inspect_command(flags, output) if chosen[0].is_sample else mathgate_command(flags, output)


def _rows(path: Path) -> list[_Row]:
    require(path, "export-inspect", "--dataset")
    rows = {}
    for where, values, text in read_lines(path):
        name, item = values.get("id", values.get("item_id")), values.get("metadata") or values
        if not isinstance(name, str | int) or not isinstance(item, dict):
            raise MathgateError(f"{where}: found a row without an `id`. Use a file of `export-inspect` or `validate`.")
        rows[name] = _Row(str(name), item, text, "id" in values)
    return list(rows.values())


def _tried(logs: Path, reports: Path) -> Iterator[tuple[str, str]]:
    """Each model, with the id of an item that it answered. What was planned but not run does not count."""
    if not logs.is_dir():
        say(f"Warning: there is no folder {logs}, so no Inspect log counts.")
    for path in log_files(logs):
        if "error" in (log := read_log(path)):
            say(f"Warning: {path} cannot be read, so its items may be offered again ({log['error']}).")
        yield from ((log["model"], sample["id"]) for sample in log.get("samples", ()) if sample["has_reply"])
    for path in sorted({path for folder in (logs, reports) for path in folder.rglob("*-20??????T??????Z*.json")}):
        try:
            for systems in StoredReport(path).rows().values():
                yield from (
                    (name, row["id"]) for name, rows in systems.items() for row in rows if row["outcome"] != "error"
                )
        except MathgateError as error:
            say(f"Warning: its items may be offered again: {error}")

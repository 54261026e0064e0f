"""The samples_*.jsonl files that lm-eval writes with --log_samples."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError
from mathgate.files import Json, read_text
from mathgate.specs.columns import ID_COLUMNS, QUESTION_COLUMNS, first_cell
from mathgate.specs.outputs.output import Output, from_one, golds_in, said_by, verdicts_in
from mathgate.specs.rows import DataRow, column_name

MARK = {"doc_id", "resps", "target"}
_OF_ALL_SAMPLES = re.compile(r"(?i)maj|vote|consisten|pass(?:@|_at)|avg@")
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_LIST_OF_TEXTS = re.compile(rf"\[(?:{_QUOTED})(?:, (?:{_QUOTED}))*+\]")


def from_lm_eval(path: Path, rows: Iterator[DataRow]) -> Iterator[Output]:
    """It logs each document once for each of its answer filters, with all of its repeats each time."""
    documents: dict[tuple[str, str], list[Output]] = {}
    keeps_thinking = not _strips_thinking(path)
    for row in rows:
        log = row.values
        try:
            key = str(log["doc_id"]), json.dumps([log["target"], log["resps"]])
            if key not in documents:
                documents[key] = list(_repeats(row, keeps_thinking))
            documents[key][0].theirs |= _verdicts_on_the_first(log)
        except (LookupError, TypeError, AttributeError) as error:
            raise MathgateError(
                f"{row.where}: is not a row of an lm-eval log ({error!r}). Use its --log_samples."
            ) from None
    return (output for repeats in documents.values() for output in repeats)


def _repeats(row: DataRow, keeps_thinking: bool) -> Iterator[Output]:
    log = row.values
    cells = {column_name(name): value for name, value in log.get("doc", {}).items()}
    prompt = _prompt(log.get("arguments"))
    own_id = first_cell(cells, ID_COLUMNS)[1]
    for sample, reply in enumerate(log["resps"][0]):
        if not isinstance(reply, str | None):
            raise MathgateError(f"{row.where}: holds likelihoods, not text. Give the log of a generating task.")
        yield Output(
            row.where,
            str(log["doc_id"]),
            reply or "",
            sample=sample,
            golds=_golds(log["target"]),
            check=cells.get("check"),
            question=said_by("user", first_cell(cells, QUESTION_COLUMNS)[1]) or said_by("user", prompt),
            prompt=prompt if isinstance(prompt, str) and keeps_thinking else "",
            tool="lm-eval",
            other_ids=(*([] if own_id is None else [str(own_id)]), *from_one(log["doc_id"])),
        )


def _prompt(arguments: Any) -> Any:
    """Text, or the messages that a chat API was sent, which it logs as JSON inside a list."""
    with suppress(LookupError, TypeError, ValueError, RecursionError):
        prompt = arguments["gen_args_0"]["arg_0"] if isinstance(arguments, dict) else arguments[0][0]
        return json.loads(prompt[0]) if isinstance(prompt, list) else prompt
    return None


def _golds(target: Any) -> list[Any]:
    """Several targets are logged as Python would print their list."""
    if isinstance(target, str) and _LIST_OF_TEXTS.fullmatch(target):
        return [re.sub(r"""\\([\\'"])""", r"\1", quoted[1:-1]) for quoted in re.findall(_QUOTED, target)]
    return golds_in(target)


def _verdicts_on_the_first(log: Json) -> dict[str, bool]:
    """A filter takes the first repeat, unless it lets them vote."""
    suffix = "" if log.get("filter", "none") == "none" else f" ({log['filter']})"
    marks = {f"{name}{suffix}": log[name] for name in log.get("metrics", ["exact_match"] * ("exact_match" in log))}
    has_repeats = len(log["resps"][0]) > 1
    return {
        name: verdict
        for name, verdict in verdicts_in(marks).items()
        if not (has_repeats and _OF_ALL_SAMPLES.search(name)) and "unresolved" not in name
    }


def _strips_thinking(path: Path) -> bool:
    """With `think_end_token` it logs only what follows the thinking. The results beside the samples tell."""
    results = path.parent / f"results_{path.name.removesuffix('.gz').rpartition('_')[2].removesuffix('.jsonl')}.json"
    return results.is_file() and bool(re.search(r'think_end_token(?:=|": *+(?!null))', read_text(results)))

"""Files of existing model outputs: plain rows, and the sample logs of lm-eval and Inspect."""

import json
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError, clip
from mathgate.files import MAX_FILE_BYTES, read_text
from mathgate.specs.columns import ID_COLUMNS, QUESTION_COLUMNS, cell, covers
from mathgate.specs.rows import DataRow, column_name, named_cells, read_rows

_COLUMNS = {
    "id": ID_COLUMNS,
    "question": ("item.question", *QUESTION_COLUMNS),
    "gold": (
        "item.answer",
        "gold",
        "gold_answer",
        "ground_truth",
        "gt",
        "target",
        "expected_answer",
        "expected",
        "reference",
        "final_answer",
        "answer",
        "solution",
    ),
    "response": (
        "response",
        "completion",
        "output",
        "model_output",
        "generation",
        "reply",
        "prediction",
        "pred",
        "model_answer",
        "answer",
    ),
    "theirs": ("is_correct", "correct", "expect", "outcome", "score"),
    "finish": ("finish", "finish_reason"),
}
_RIGHT = {"true", "1", "1.0", "c", "equal", "correct", "yes"}
_WRONG = {"false", "0", "0.0", "i", "n", "different", "wrong", "incorrect", "no", "no_answer", "truncated"}


@dataclass
class Output:
    where: str
    id: str
    gold: Any
    response: str | None
    """None when the other tool got no reply."""
    question: str | None = None
    is_cut_off: bool = False
    alternatives: bool = False
    """A list of golds means any one of them, not all together."""
    theirs: dict[str, bool] = field(default_factory=dict)
    """The file's own verdicts, by the name of what gave them."""


def read_outputs(path: Path, columns: Mapping[str, str]) -> Iterator[Output]:
    """`columns` names those of a plain file, where they are unusual."""
    if path.suffix == ".eval":
        return _from_inspect(path, _archived_samples(path))
    if path.suffix == ".json" and (samples := _inspect_samples(path)) is not None:
        return _from_inspect(path, iter(samples))
    wanted = {**_COLUMNS, **{key: (column_name(name),) for key, name in columns.items()}}
    rows = read_rows(path, lambda names: covers(names, wanted, ("gold", "response")))
    first = next(rows, None)
    if first is None:
        raise MathgateError(f"{path}: has no rows. Give a file of golds and responses.")
    if {"doc_id", "resps", "target"} <= first.values.keys():
        return _from_lm_eval(chain([first], rows))
    return (_from_row(row, number, wanted) for number, row in enumerate(chain([first], rows), 1))


def _verdicts(marks: Mapping[str, Any]) -> dict[str, bool]:
    words = {name: str(mark).strip().lower() for name, mark in marks.items()}
    return {name: word in _RIGHT for name, word in words.items() if word in _RIGHT | _WRONG}


def _from_row(row: DataRow, number: int, columns: Mapping[str, tuple[str, ...]]) -> Output:
    cells = named_cells(row)
    names: dict[str, str] = {}
    for key, candidates in columns.items():
        present = (name for name in candidates if name in cells or cell(cells, name) is not None)
        if name := next((name for name in present if name not in names.values()), None):
            names[key] = name
        elif key == "gold" or (key == "response" and "error" not in cells):
            raise MathgateError(
                f"{row.where}: found no {key} among the columns {clip(', '.join(row.values), 200)}. Name its "
                f"column with --{key}."
            )
    values = {key: cell(cells, name) for key, name in names.items()}
    if not isinstance(values.get("response"), str | None):
        raise MathgateError(
            f"{row.where}: {names['response']!r} is {clip(repr(values['response']))}. Give one reply a row, as text."
        )
    question = values.get("question")
    return Output(
        row.where,
        str(values.get("id", number)),
        values["gold"],
        None if "error" in cells and not values.get("response") else values["response"] or "",
        question if isinstance(question, str) else None,
        is_cut_off=values.get("finish") in ("length", "max_tokens"),
        theirs=_verdicts({names["theirs"]: values["theirs"]} if "theirs" in names else {}),
    )


def _from_lm_eval(rows: Iterator[DataRow]) -> Iterator[Output]:
    """It logs each document once for each of its answer filters."""
    outputs: dict[str, Output] = {}
    for row in rows:
        log = row.values
        try:
            reply, doc = log["resps"][0][0], log.get("doc", {})
            if not isinstance(reply, str):
                raise MathgateError(f"{row.where}: holds likelihoods, not text. Give the log of a generating task.")
            question = next((doc[name] for name in doc if column_name(name) in QUESTION_COLUMNS), None)
            output = outputs.setdefault(log["doc_id"], Output(row.where, log["doc_id"], log["target"], reply, question))
            suffix = "" if log.get("filter", "none") == "none" else f" ({log['filter']})"
            output.theirs |= _verdicts({f"{name}{suffix}": log[name] for name in log.get("metrics", ["exact_match"])})
        except (LookupError, TypeError) as error:
            raise MathgateError(
                f"{row.where}: is not a row of an lm-eval log ({error!r}). Use its --log_samples."
            ) from None
    return iter(outputs.values())


def _inspect_samples(path: Path) -> list[Any] | None:
    try:
        log = json.loads(read_text(path))
    except (ValueError, RecursionError):
        return None  # the reader of plain rows words the fault
    return log.get("samples") or [] if isinstance(log, dict) and "eval" in log and "plan" in log else None


def _archived_samples(path: Path) -> Iterator[Any]:
    # Inspect compresses with Zstandard, which Python's own zipfile reads only from 3.14.
    if sys.version_info >= (3, 14):
        import zipfile
    else:
        from backports.zstd import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            members = {one.filename: one for one in archive.infolist() if one.filename.startswith("samples/")}
            for member in members.values():
                if member.file_size > MAX_FILE_BYTES:
                    raise ValueError(f"{member.filename} is over {MAX_FILE_BYTES // 2**20} MiB")
                yield json.loads(archive.read(member))
    except (OSError, ValueError, RecursionError, zipfile.BadZipFile) as error:
        raise MathgateError(
            f"{path}: cannot be read as an Inspect log ({error}). Check the path and the file."
        ) from None


def _from_inspect(path: Path, samples: Iterator[Any]) -> Iterator[Output]:
    for sample in samples:
        try:
            choices = sample.get("output", {}).get("choices")
            name = f"{sample['id']}" + (f" (epoch {sample['epoch']})" if sample.get("epoch", 1) > 1 else "")
            prompt = sample["input"]
            yield Output(
                f"{path}: sample {name}",
                name,
                sample["target"],
                _text(choices[0]["message"]["content"], sample) if choices and not sample.get("error") else None,
                _text(prompt if isinstance(prompt, str) else prompt[-1]["content"], sample),
                is_cut_off=bool(choices) and choices[0].get("stop_reason") in ("max_tokens", "model_length"),
                alternatives=True,
                theirs=_verdicts({scorer: score["value"] for scorer, score in (sample.get("scores") or {}).items()}),
            )
        except (LookupError, TypeError, AttributeError) as error:
            raise MathgateError(f"{path}: has a sample of an unknown shape ({error!r}). Upgrade mathgate.") from None


def _text(content: Any, sample: Any) -> str:
    parts = [content] if isinstance(content, str) else [part["text"] for part in content if part["type"] == "text"]
    attached = sample.get("attachments", {})
    return "\n".join(attached.get(part.removeprefix("attachment://"), part) for part in parts)

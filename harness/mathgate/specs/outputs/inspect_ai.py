"""Inspect's logs, as .eval archives or as JSON."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from mathgate.errors import MathgateError
from mathgate.files import MAX_FILE_BYTES, Json, read_text
from mathgate.specs.limits import MAX_ROWS, refuse_crowded_json
from mathgate.specs.outputs.output import Output, golds_in, said_by, verdicts_in

_FAULTS = (LookupError, TypeError, AttributeError, ValueError)


def from_inspect(path: Path) -> list[Output] | None:
    """None for another sort of file."""
    name = path.name.lower().removesuffix(".gz")
    header: Json = {}
    if name.endswith(".eval"):
        samples: Iterable[Json] = _archived(path, header)
    elif name.endswith(".json") and (header := _as_json(path)):
        samples = header.get("samples") or []
    else:
        return None
    try:
        found = {(str(sample["id"]), int(sample.get("epoch", 1))): _output(path, sample) for sample in samples}
        found = dict(_never_run(path, header)) | found
    except _FAULTS as error:
        raise MathgateError(f"{path}: has a sample of an unknown shape ({error!r}). Upgrade mathgate.") from None
    # They are logged as they finish.
    return [found[key] for key in sorted(found, key=lambda key: (len(key[0]), *key))]


def _as_json(path: Path) -> Json:
    text = read_text(path)
    if '"eval"' not in text or '"plan"' not in text:
        return {}
    refuse_crowded_json(path, text)
    try:
        log = json.loads(text)
    except (ValueError, RecursionError):
        return {}  # the reader of plain rows words the fault
    return log if isinstance(log, dict) and "eval" in log and "plan" in log else {}


def _archived(path: Path, header: Json) -> Iterator[Json]:
    """The samples. Fills in `header` on the way."""
    # Inspect compresses with Zstandard, which Python's own zipfile reads only from 3.14.
    if sys.version_info >= (3, 14):
        import zipfile

        from compression.zstd import ZstdError
    else:
        from backports.zstd import ZstdError, zipfile
    import zlib

    try:
        with zipfile.ZipFile(path) as archive:
            for name, member in {one.filename: one for one in archive.infolist()}.items():
                if member.file_size > MAX_FILE_BYTES:
                    raise ValueError(f"{name} is over {MAX_FILE_BYTES // 2**20} MiB")
                if re.fullmatch(r"samples/.*[^/]", name):
                    yield json.loads(archive.read(member))
                elif name == "header.json" or (name == "_journal/start.json" and not header):
                    header.update(json.loads(archive.read(member)))
    except (OSError, ValueError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error, ZstdError) as error:
        raise MathgateError(
            f"{path}: cannot be read as an Inspect log ({error}). Check the path and the file."
        ) from None


def _never_run(path: Path, header: Json) -> Iterator[tuple[tuple[str, int], Output]]:
    """The part of a cancelled or crashed run that is there must not pass for the whole."""
    if header.get("status") == "success":
        return
    task = header.get("eval", {})
    ids, epochs = task.get("dataset", {}).get("sample_ids") or [], task.get("config", {}).get("epochs") or 1
    if len(ids) * epochs > MAX_ROWS:
        raise MathgateError(f"{path}: has more than the limit of {MAX_ROWS:,} samples. Split it.")
    error = f"Inspect's run ended before it, with the status {header.get('status', 'started')!r}"
    for name in map(str, ids):
        for sample in range(epochs):
            yield (name, sample + 1), Output(f"{path}: sample {name}", name, error=error, sample=sample, tool="Inspect")


def _output(path: Path, sample: Json) -> Output:
    target, scores = sample["target"], sample.get("scores") or {}
    output = Output(
        f"{path}: sample {sample['id']}",
        str(sample["id"]),
        sample=max(int(sample.get("epoch", 1)), 1) - 1,
        golds=golds_in(target),
        check=(sample.get("metadata") or {}).get("check"),
        question=_text("user", sample["input"], sample),
        choices=list(map(str, sample.get("choices") or ())),
        theirs=verdicts_in({scorer: score["value"] for scorer, score in scores.items()}),
        tool="Inspect",
    )
    _add_reply(output, sample)
    return output


def _add_reply(output: Output, sample: Json) -> None:
    choices = sample.get("output", {}).get("choices")
    if sample.get("error"):
        output.error = str(sample["error"]["message"])
        return
    if choices:
        output.response = _text("assistant", [{**choices[0]["message"], "role": "assistant"}], sample)
        reason = choices[0].get("stop_reason")
        output.finish = "" if reason == "unknown" else reason
    if sample.get("limit"):  # on tokens, messages or time
        output.finish = "length"
    elif not choices:
        output.error = "the log has no reply for it"


def _text(role: str, turn: Any, sample: Json) -> str:
    """Long texts may stand apart, as attachments."""
    attached = sample.get("attachments") or {}
    lines = (said_by(role, turn) or "").split("\n")
    return "\n".join(attached.get(line[13:], line) if line.startswith("attachment://") else line for line in lines)

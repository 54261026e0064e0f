"""Writes a validated data set as Inspect samples."""

from pathlib import Path

from mathgate.cleo.items import read_items
from mathgate.cleo.store import TASKS, as_json, as_lines, refuse_shared_paths, write_all
from mathgate.cleo.workers import say
from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.kinds.cleo_rows import is_scorable

_TASK_MODULE = Path("inspect_tasks/cleo_bench_eval.py")
_TASK_SOURCE = '''\
"""mathgate's Cleo tasks, for `inspect eval inspect_tasks/cleo_bench_eval.py@TASK`."""

from pathlib import Path

from inspect_ai import task

from mathgate.cleo.tasks import cleo_task, with_cleo_parameters

ROOT = Path(__file__).resolve().parent.parent
''' + "".join(
    f'\n\n@task\n@with_cleo_parameters\ndef {name}(**options):\n    return cleo_task("{name}", options, ROOT)\n'
    for name in TASKS
)


def export(source: Path, folder: Path, include_unscorable: bool) -> Json:
    paths = [folder / f"{name}.jsonl" for name in TASKS]
    refuse_shared_paths({"--input-path": source, "the first export": paths[0], "the second export": paths[1]})
    every = read_items(source, "build")
    items = [item for item in every if include_unscorable or is_scorable(item)]
    if not items:
        raise MathgateError(
            f"{source}: none of its {len(every)} items is scorable. Run `mathgate cleo validate` on it, "
            "and `mathgate cleo review` for what that queues."
        )
    full = [_sample(item["item_id"], item["prompt_full_question_sanitized"], item) for item in items]
    bare = [
        _sample(f"{item['item_id']}_integral", item["prompt_integral_only"], item)
        for item in items
        if item["prompt_integral_only"]
    ]
    config = {
        "format": 1,
        "full_question_dataset": str(paths[0]),
        "integral_only_dataset": str(paths[1]),
        "task_module": _TASK_MODULE.as_posix(),
        "tasks": list(TASKS),
        "notes": f"Run `inspect eval mathgate/{TASKS[0]} --model MODEL`. Scoring is strict unless -T scoring=cleo.",
    }
    texts = {paths[0]: as_lines(full), paths[1]: as_lines(bare), folder / "task_config.json": as_json(config)}
    if not _TASK_MODULE.exists():
        texts[_TASK_MODULE] = _TASK_SOURCE
    elif b"mathgate" not in _TASK_MODULE.read_bytes():
        say(
            f"{_TASK_MODULE} is not mathgate's, and is left alone. Move it away and export again, or use mathgate/TASK."
        )
    write_all(texts)
    if len(items) < len(every):
        say(f"Left out as not scorable: {len(every) - len(items)} of {len(every)} items.")
    return {
        "full_question_samples": len(full),
        "integral_only_samples": len(bare),
        "full_question_path": str(paths[0]),
        "integral_only_path": str(paths[1]),
    }


def _sample(name: str, prompt: str, item: Json) -> Json:
    return {"id": name, "input": prompt, "target": "", "metadata": item}

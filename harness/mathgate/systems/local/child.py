"""The process that holds a local model. It reads batches as JSON lines, and sends each result when it is ready."""

import json
import os
import sys
import threading
from collections.abc import Callable
from pkgutil import resolve_name
from queue import SimpleQueue
from typing import Protocol

from mathgate.errors import clip
from mathgate.files import Json

Deliver = Callable[[int, Json], None]


class Engine(Protocol):
    def run(self, tasks: dict[int, Json], deliver: Deliver) -> None:
        """Delivers `{"result": ...}` or `{"error": text}` under each task's index."""


def is_out_of_memory(error: Exception) -> bool:
    words = str(error).lower()
    return isinstance(error, MemoryError) or "out of memory" in words or "allocate memory" in words


def run_batch(engine: Engine, tasks: list[Json], deliver: Deliver) -> int | None:
    """Runs every task. Returns the batch size that fitted, if memory ran out."""
    waiting = dict(enumerate(tasks))
    size, fits = len(tasks), None

    def finish(index: int, message: Json) -> None:
        del waiting[index]
        deliver(index, message)

    while waiting:
        batch = dict(list(waiting.items())[:size])
        try:
            engine.run(batch, finish)
            continue
        except Exception as error:  # torch and a model's own code can raise anything
            problem, is_memory = f"{type(error).__name__}: {clip(str(error), 300)}", is_out_of_memory(error)
        # Only here has the traceback, and with it the failed batch's tensors, been let go.
        if is_memory and (torch := sys.modules.get("torch")) and torch.cuda.is_available():
            torch.cuda.empty_cache()
        if len(batch) > 1:
            size = len(batch) // 2
            fits = size if is_memory else fits
        else:
            advice = " Lower --mg-max-tokens, or use a smaller model." if is_memory else ""
            for index in batch.keys() & waiting.keys():
                finish(index, {"error": f"the model failed on this prompt ({problem}).{advice}"})
    return fits


def _read_until_parent_ends(inbox: SimpleQueue[Json]) -> None:
    for line in sys.stdin.buffer:
        inbox.put(json.loads(line))
    os._exit(0)


def main() -> None:
    # Libraries print as they please, so the replies get a descriptor of their own.
    outbox = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    inbox: SimpleQueue[Json] = SimpleQueue()
    threading.Thread(target=_read_until_parent_ends, args=(inbox,), daemon=True).start()

    def send(message: Json) -> None:
        print(json.dumps(message), file=outbox, flush=True)

    opening = inbox.get()
    try:
        engine: Engine = resolve_name(opening["engine"])(**opening["options"])
    except Exception as error:
        needs_code = "trust_remote_code" in str(error)
        advice = "It comes with its own Python code. If you trust that, add --mg-trust-remote-code."
        send(
            {"error": advice if needs_code else f"{clip(str(error), 400)} Check the model, --mg-device and --mg-dtype."}
        )
        threading.Event().wait()
    send({})
    while True:
        fits = run_batch(engine, inbox.get()["tasks"], lambda index, message: send({"index": index, **message}))
        send({"fits": fits})


if __name__ == "__main__":
    main()

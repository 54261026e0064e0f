"""The last resort: SymPy, in a child process that can be killed.

Its work cannot be counted, so it gets a deadline. The child starts on first use and is kept for the next call.
"""

import atexit
import os
import pickle
import queue
import subprocess
import sys
import threading
from contextlib import suppress

from mathgate.maths.tree import Node
from mathgate.maths.values.exact import Undecidable

DEADLINE_SECONDS = 0.5
START_SECONDS = 60.0


class _Child:
    def __init__(self) -> None:
        self.parent = os.getpid()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "mathgate.maths.backends.sympy_worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "PYTHONHASHSEED": "0"},
        )
        self.replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self) -> None:
        assert self.process.stdout is not None
        # Unbuffered, since a daemon thread must hold no lock when the interpreter shuts down or forks.
        with self.process.stdout as stream:
            while reply := os.read(stream.fileno(), 1):
                self.replies.put(reply)
        self.replies.put(b"")

    def reply(self, seconds: float) -> bytes:
        try:
            return self.replies.get(timeout=seconds)
        except queue.Empty:
            return b""

    def ask(self, request: bytes, seconds: float) -> bytes:
        assert self.process.stdin is not None
        try:
            self.process.stdin.write(request)
            self.process.stdin.flush()
        except OSError:
            return b""
        return self.reply(seconds)

    def stop(self) -> None:
        if self.parent == os.getpid():
            self.process.kill()
            self.process.wait()
            assert self.process.stdin is not None
            with suppress(OSError):
                self.process.stdin.close()


_idle: list[_Child] = []
_places = threading.BoundedSemaphore(4)


@atexit.register
def _stop_children() -> None:
    while _idle:
        _idle.pop().stop()


def _take() -> _Child:
    with suppress(IndexError):
        while True:
            child = _idle.pop()
            if child.parent == os.getpid():  # a forked process must not share its parent's pipes
                return child
    try:
        child = _Child()
    except OSError as error:
        raise Undecidable(f"SymPy could not be started ({error})") from error
    if child.reply(START_SECONDS) != b"r":
        child.stop()
        raise Undecidable("SymPy could not be started")
    return child


def same(left: Node, right: Node, seconds: float = DEADLINE_SECONDS) -> bool:
    """Whether SymPy finds the trees equal or unequal. Raises Undecidable when it cannot tell in time."""
    request = pickle.dumps((left, right))
    with _places:
        child = _take()
        reply = b""
        try:
            reply = child.ask(request, seconds)
        finally:
            if reply:
                _idle.append(child)
            else:
                child.stop()
    if reply not in (b"=", b"#"):
        raise Undecidable("SymPy could not tell" if reply else f"SymPy was stopped at its limit of {seconds} s")
    return reply == b"="

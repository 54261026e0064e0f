"""A script that runs a server and leaves nothing of it behind, even when mathgate is killed or the server crashes.

Some workers, such as Sage's, start sessions of their own, so ending the server's process group does not reach them.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

_ADOPT_ORPHANS = 36  # PR_SET_CHILD_SUBREAPER


def kept(command: list[str], grace: float = 0) -> list[str]:
    """The command, under this script. `grace` is how many seconds it gets to end by itself."""
    return [sys.executable, "-I", "-S", __file__, str(os.getpid()), str(grace), *command]


def _children() -> list[int]:
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):
            if int(path.read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(path.parent.name))
    return found


def _end(child: int) -> None:
    for kill in (os.killpg, os.kill):
        with suppress(OSError):
            kill(child, signal.SIGKILL)
    with suppress(OSError):
        os.waitpid(child, 0)


def _end_orphans() -> None:
    """Each one that ends hands its own children to this process."""
    while children := _children():
        for child in children:
            _end(child)


def _let_end(server: int, seconds: float) -> None:
    """Gives a server the time to free what killing it would not, such as a container."""
    with suppress(OSError):
        os.killpg(server, signal.SIGTERM)
    deadline = time.monotonic() + seconds
    with suppress(ChildProcessError):  # raised once no child is left
        while time.monotonic() < deadline:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                time.sleep(0.02)


def main(owner: int, grace: float, command: list[str]) -> int:
    """Returns the server's exit code, in the way of a shell."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
    told_to_stop = []
    signal.signal(signal.SIGTERM, lambda *_: told_to_stop.append(True))
    server = subprocess.Popen(command, process_group=0)
    os.close(0)
    os.close(1)
    while server.poll() is None and os.getppid() == owner and not told_to_stop:
        time.sleep(0.1)
    code = server.returncode
    if code is None and grace:
        _let_end(server.pid, grace)
    with suppress(OSError):
        os.killpg(server.pid, signal.SIGKILL)
    _end_orphans()
    return 128 - code if code and code < 0 else code or 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), float(sys.argv[2]), sys.argv[3:]))

"""Lets the dispatcher and the cases take long turns when they share a process.

Only one thread can run Python at a time. With both busy, they hand over at every system call, which took a third of
the CPU time of a run against a quick server. Waiting for a busy dispatcher costs no time, since neither could overlap.
"""

import time

_LOOK_EVERY = 0.05
_FEWEST_REPLIES = 16  # in that time; with fewer, the dispatcher cannot be busy
_FIRST_PAUSE, _PAUSE = 0.005, 0.03
_LONGEST_TURN = 0.5  # so that progress still shows
_BUSY = 0.3  # of a core


class Turns:
    def __init__(self) -> None:
        self._next_look = 0.0
        self._replies_seen = 0

    def give_way(self, replies: int) -> None:
        """Between two cases, waits while the dispatcher is busy. `replies` is how many it has had so far."""
        started = time.monotonic()
        if started < self._next_look:
            return
        is_busy = replies - self._replies_seen >= _FEWEST_REPLIES and _is_busy_for(_FIRST_PAUSE)
        while is_busy and time.monotonic() - started < _LONGEST_TURN:
            is_busy = _is_busy_for(_PAUSE)
        self._replies_seen = replies
        self._next_look = 0.0 if is_busy else time.monotonic() + _LOOK_EVERY


def _is_busy_for(seconds: float) -> bool:
    """While this thread sleeps, the process's CPU time is that of the others."""
    before = time.process_time()
    time.sleep(seconds)
    return time.process_time() - before > _BUSY * seconds

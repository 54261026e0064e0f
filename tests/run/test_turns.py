import pytest

from mathgate.run import turns


class Clock:
    """Stands for the time module, with other threads that are busy until a given moment."""

    def __init__(self, busy_until):
        self.now, self.busy_until = 1.0, 1.0 + busy_until

    def monotonic(self):
        return self.now

    def process_time(self):
        return min(self.now, self.busy_until)

    def sleep(self, seconds):
        self.now += seconds


@pytest.mark.parametrize(
    ("replies", "busy_for", "least", "most"),
    [(3, 9, 0, 0), (100, 0, 0, 0.01), (100, 0.2, 0.2, 0.25), (100, 9, 0.5, 0.55)],
    ids=["few replies", "idle", "a burst", "always busy"],
)
def test_cases_wait_only_for_a_busy_dispatcher_and_never_for_long(monkeypatch, replies, busy_for, least, most):
    clock = Clock(busy_for)
    monkeypatch.setattr(turns, "time", clock)
    turns.Turns().give_way(replies)
    assert least <= clock.now - 1 <= most

"""Shows how far a run has come: a live bar on a terminal, and plain lines elsewhere."""

import os
import sys
import threading
import time
from collections.abc import Iterable
from datetime import timedelta
from typing import TYPE_CHECKING, Any

import pytest

from mathgate.errors import printable
from mathgate.kinds.measures import UNGRADED, Row
from mathgate.plugin import compat
from mathgate.run.plan import Plan

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

_SECONDS_BETWEEN_LINES = 15


class Progress:
    def __init__(self, config: pytest.Config, plan: Plan) -> None:
        self._terminal: Any = config.pluginmanager.get_plugin("terminalreporter")
        self._successes = {suite.name: suite.kind.outcomes[0] for suite in plan.suites}
        self._total = len(plan.cases)
        self._may_stop = any(suite.spec.decide_early for suite in plan.suites)
        self._done = self._right = self._ungraded = 0
        self._started = time.monotonic()
        self._next_line = self._started
        self._bar: Bar | None = None
        # A measurement's letters would say nothing that its score does not.
        has_no_letters = sys.stdout.isatty() or all(suite.only_measures for suite in plan.suites)
        self.replaces_letters = bool(self._terminal) and config.get_verbosity() <= 0 and has_no_letters
        if self.replaces_letters:
            compat.hide_file_names(self._terminal)
        if self.replaces_letters and sys.stdout.isatty():
            self._open_bar(plan)

    def _open_bar(self, plan: Plan) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, SpinnerColumn, TimeElapsedColumn

        # pytest captures standard output while a case waits, so the bar has a descriptor of its own.
        self._screen = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding=sys.stdout.encoding)
        columns = SpinnerColumn(), TimeElapsedColumn(), BarColumn(), "{task.description}"
        self._bar = Progress(
            *columns, console=Console(file=self._screen), transient=True, redirect_stdout=False, redirect_stderr=False
        )
        first = plan.cases[0]
        is_served = first.suite.spec_of(first.system).serve or first.suite.spec_of(first.system).wait
        self._task = self._bar.add_task(
            f"waiting for the {'server' if is_served else 'first reply'}", total=self._total
        )
        # Starting now would draw over what pytest has still to say about collection.
        self._opening = threading.Timer(0.5, self._bar.start)
        self._opening.start()

    def announce(self, lines: Iterable[str]) -> None:
        """At the start, before any case."""
        for line in lines if self._terminal else ():
            self._terminal.write_line(printable(f"mathgate: {line}"), yellow=True)

    def advance(self, row: Row) -> None:
        if not self._done:
            self._started = time.monotonic()  # the wait for the first reply includes loading the model
        self._done += 1
        self._right += row["outcome"] == self._successes[row["suite"]]
        self._ungraded += row["outcome"] in UNGRADED
        if self._bar:
            self._bar.update(self._task, completed=self._done, description=self._state())

    def write_line_if_due(self) -> None:
        if self._terminal and self._done and not self._bar and time.monotonic() >= self._next_line:
            self._next_line = time.monotonic() + _SECONDS_BETWEEN_LINES
            if not self.replaces_letters:
                compat.end_line_of_letters(self._terminal)
            self._terminal.write_line(f"mathgate: {self._state()}")

    def _state(self) -> str:
        state = f"{self._done}/{self._total} cases, {self._right / self._done:.1%} right so far"
        state += f", {self._ungraded} ungraded" if self._ungraded else ""
        if self._done == 1:
            return state
        left = (time.monotonic() - self._started) / (self._done - 1) * (self._total - self._done)
        return f"{state}, {'at most ' if self._may_stop else ''}about {timedelta(seconds=round(left))} left"

    def close(self) -> None:
        if self._bar:
            self._opening.cancel()
            self._opening.join()
            self._bar.stop()
            self._screen.close()

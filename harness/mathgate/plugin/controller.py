"""The pytest controller's part: it owns the run, takes in the records, and sets the exit code."""

import json
import signal
import sys
import threading
from collections import Counter
from collections.abc import Generator
from concurrent.futures import Future
from typing import Any

import pytest

from mathgate.errors import MathgateError, printable
from mathgate.kinds.records import record_of
from mathgate.plugin import compat, garbage
from mathgate.plugin.collection import NOT_ASKED, describe
from mathgate.plugin.gate_tests import report_gates
from mathgate.plugin.options import repeating_command, settings_without_spec
from mathgate.plugin.progress import Progress
from mathgate.reports.logged import UnrelatedBaseline
from mathgate.reports.summary import Line, figure_lines, summary_lines
from mathgate.reports.verdict import PASSED, UNMEASURED, WORSE
from mathgate.run.again import written_without_cases
from mathgate.run.dispatcher import Dispatcher
from mathgate.run.estimate import estimate_lines
from mathgate.run.plan import Plan
from mathgate.run.services import SERVICES
from mathgate.run.session import Run
from mathgate.run.turns import Turns
from mathgate.systems.caller import Caller

Status = tuple[str, str, str | tuple[str, dict[str, bool]]]


class Controller:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._plan = Plan()
        self._run: Run | None = None
        self._lock = threading.Lock()
        self._fixtures_dispatcher: Dispatcher | None = None
        self._progress: Progress | None = None
        self._turns = None if compat.has_workers(config) else Turns()
        self._crashes: Counter[str] = Counter()
        self._unrecorded: set[str] = set()
        """The node ids of the cases that deciding early is waiting for."""
        self._lines: list[Line] = []
        self._exit_code: int | None = None
        self._other_tests_failed = False
        self._earlier_handler: Any = None

    def adopt(self, plan: Plan) -> None:
        """In the main thread, once the cases are known."""
        self._plan = plan
        self._config.pluginmanager.register(self, "mathgate-controller")
        try:
            self._prepare(plan)
        except UnrelatedBaseline as error:
            print(f"ERROR: {printable(str(error))}", file=sys.stderr)  # as pytest shows a UsageError, whose code is 4
            pytest.exit("the baseline was refused", returncode=pytest.ExitCode.INTERRUPTED)
        except MathgateError as error:
            raise pytest.UsageError(printable(str(error))) from None
        if self._run:
            self._progress = Progress(self._config, plan)
            self._prepare_to_decide_early(self._run, self._progress)
            compat.outlive_lost_hosts(self._config)
            # CI systems cancel with SIGTERM, which would otherwise end the run without a word on resuming it.
            if threading.current_thread() is threading.main_thread():
                self._earlier_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)

    def _prepare(self, plan: Plan) -> None:
        self._lines = [(str(line), "yellow") for line in (*plan.skipped, *plan.notes)]
        if plan.refusals:
            self._lines = [("Nothing was asked, since a spec or its settings were refused.", "red")]
            self._exit_code = pytest.ExitCode.INTERRUPTED
        elif not plan.cases and plan.skipped:
            self._lines.append(("Could not measure: nothing was graded.", "yellow"))
            self._exit_code = UNMEASURED
        elif any(suite.spec.dry_run for suite in plan.suites):
            self._lines += [(line, None) for line in estimate_lines(plan)]
            self._exit_code = PASSED
        elif plan.cases:
            command = repeating_command(self._config)
            self._run = Run(plan, command=command, cautious=bool(self._config.getoption("maxfail")))

    def _prepare_to_decide_early(self, run: Run, progress: Progress) -> None:
        self._unrecorded = {
            node for node, case in zip(run.plan.node_ids, run.plan.cases, strict=True) if run.referee.watches(case)
        }
        progress.announce(run.referee.why_whole)
        if self._unrecorded and not compat.hand_out_in_order(self._config):
            line = run.ask_all("this --dist mode hands out cases in an order of its own")
            progress.announce([line] if line else [])

    def serve(self, service: str, *arguments: Any) -> Future[Any]:
        if service == "reply":
            if self._run is None:
                raise MathgateError("The controller has no plan for this case. Run it again.")
            return self._run.reply((arguments[0], arguments[1]))
        settings = settings_without_spec(self._config)
        with self._lock:
            if not (self._run or self._fixtures_dispatcher):
                self._fixtures_dispatcher = Dispatcher(
                    Caller(settings.concurrency, settings.max_cost), settings.concurrency
                )
        dispatcher = self._run.dispatcher if self._run else self._fixtures_dispatcher
        assert dispatcher
        return dispatcher.submit(SERVICES[service](dispatcher.caller, settings, *arguments))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # pytest keeps every report, so the record is taken off it.
        record = vars(report).pop("mathgate_record", None)
        if record or getattr(report, "mathgate_category", None) == NOT_ASKED:
            self._unrecorded.discard(report.nodeid)
        if record and self._run and self._progress:
            self._progress.advance(self._run.add(json.loads(record) if isinstance(record, str) else record))
        elif report.failed and not hasattr(report, "mathgate_category"):
            self._other_tests_failed = True

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        if self._run and nodeid in self._unrecorded and not self._run.dispatcher.stopped:
            self._run.ask_all(f"{nodeid} ended without a result")
        if self._progress:
            self._progress.write_line_if_due()
        if self._turns and self._run:
            self._turns.give_way(self._run.dispatcher.answered)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._other_tests_failed |= report.failed

    @pytest.hookimpl(optionalhook=True)
    def pytest_handlecrashitem(self, crashitem: str, report: Any, sched: Any) -> None:
        if self._run:
            self._run.ask_all("a worker crashed, and its cases lost their places in the order")
        if crashitem not in self._plan.node_ids or self._run is None:
            return
        case = self._plan.cases[self._plan.node_ids.index(crashitem)]
        self._crashes[crashitem] += 1
        may_run_again = self._crashes[crashitem] == 1 and self._config.getoption("maxworkerrestart", None) != "0"
        if compat.reschedule(sched, crashitem, again=may_run_again):
            compat.leave_out_of_junit(self._config, report)
            report.outcome, report.mathgate_category = "rerun", "rerun"
        else:
            reason = "A worker crashed while grading this case. Run it alone with -n 0 to see why."
            report.when, report.mathgate_record = "setup", record_of(case, {"error": reason})
            describe(report, case, report.mathgate_record)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> Status | None:
        if category := getattr(report, "mathgate_category", None):
            return category, "", ""
        outcome = getattr(report, "mathgate_outcome", None)
        if outcome is None:
            return None
        category = outcome if report.skipped else "error" if outcome == "error" else report.outcome
        if report.skipped and outcome == "error":
            category = "allowed error"
        if self._progress and self._progress.replaces_letters:
            return category, "", ""
        letter = {"passed": ".", "failed": "F", "error": "E"}.get(category, outcome[0])
        word = outcome.upper() if report.skipped else category.upper()
        return category, letter, (word, {"yellow": True}) if report.skipped else word

    def finish(self, session: pytest.Session, ending: BaseException | None) -> bool:
        """Ends the run when pytest's loop ends. Returns whether `ending` has been dealt with."""
        if self._fixtures_dispatcher:
            self._fixtures_dispatcher.close()
        if self._run and self._progress:
            self._progress.close()
            if self._earlier_handler is not None:
                signal.signal(signal.SIGTERM, self._earlier_handler)
            return self._finish_run(self._run, session, ending)
        if ending is None and self._exit_code == UNMEASURED:
            self._report_skipped(session)
        return False

    def _finish_run(self, run: Run, session: pytest.Session, ending: BaseException | None) -> bool:
        run.dispatcher.close()
        is_orderly = ending is None or compat.is_halt(session, ending)
        try:
            if isinstance(ending, MathgateError):
                raise ending
            if is_orderly:
                self._conclude(run, session)
        except MathgateError as error:
            self._lines.append((f"Could not measure: {error}", "red"))
            self._exit_code = UNMEASURED
        finally:
            kept = run.close()
        # After users' own tests, pytest's last collections have a purpose: they bring out leaked resources.
        if len(self._plan.cases) + len(self._plan.skipped) == session.testscollected:
            garbage.leave_to_exit()
        if kept:
            self._lines.append((f"{kept} replies are stored. Add --mg-resume to ask only for the rest.", "yellow"))
        return isinstance(ending, MathgateError) or (is_orderly and bool(run.dispatcher.stopped))

    def _report_skipped(self, session: pytest.Session) -> None:
        """Gates that were asked for get a report, even if nothing at all could run."""
        if any(any(one.decisions()) and not one.suite.spec.dry_run for one in self._plan.skipped):
            try:
                report, paths = written_without_cases(
                    self._plan.skipped, repeating_command(self._config), self._plan.notes
                )
            except MathgateError as error:
                self._lines.append((str(error), "red"))
                return
            self._lines = list(summary_lines(report, paths))
            report_gates(session, report, None)

    def _conclude(self, run: Run, session: pytest.Session) -> None:
        report = run.report()
        self._lines = []  # the report's notes repeat them
        try:
            run.write(report)
        except MathgateError:
            self._lines += figure_lines(report)
            raise
        self._lines += summary_lines(report, run.paths)
        self._exit_code = report.verdict.exit_code
        report_gates(session, report, run.dispatcher.stopped)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._exit_code is not None and session.exitstatus not in (
            pytest.ExitCode.INTERNAL_ERROR,
            pytest.ExitCode.USAGE_ERROR,
        ):
            is_worse = self._other_tests_failed and not self._plan.refusals
            session.exitstatus = WORSE if is_worse else self._exit_code

    @pytest.hookimpl(tryfirst=True, wrapper=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None, None, None]:
        yield  # first pytest's list of failures, which would scroll the score away
        if self._lines:
            terminalreporter.section("mathgate")
        for text, colour in self._lines:
            terminalreporter.line(printable(text), **({colour: True} if colour else {}))

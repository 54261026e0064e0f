"""One run from plan to reports, with no knowledge of pytest."""

from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path

from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.kinds.base import AnySuite
from mathgate.kinds.facts import Record, Reply, Row
from mathgate.kinds.records import reply_in
from mathgate.reports import provenance
from mathgate.reports.baseline import Wanted, read_baselines
from mathgate.reports.formats import write_reports
from mathgate.reports.ledger import Ledger
from mathgate.reports.pooling import CaseKey
from mathgate.reports.report import Report, build_report, name_of, results_of
from mathgate.run.dispatcher import Dispatcher, Key
from mathgate.run.idle import idle_settings
from mathgate.run.plan import Plan
from mathgate.run.referee import Referee
from mathgate.run.store import open_store
from mathgate.systems.caller import Caller
from mathgate.systems.costs import prices
from mathgate.systems.providers import provider_of


class Run:
    def __init__(self, plan: Plan, *, command: str, cautious: bool) -> None:
        """Refuses whatever can be known to fail before a request is made."""
        self.plan = plan
        self.paths: list[Path] = []
        suites = plan.suites
        self._command = command
        self._cautious = cautious
        self._has_started = False
        self._has_ended = False
        self._has_failed_calls = False
        self._started = provenance.now()
        self._report_dir = Path(suites[0].spec.report_dir)
        budgets = [suite.spec.max_cost for suite in suites if suite.spec.max_cost]
        concurrency = min(suite.spec.concurrency for suite in suites)
        caller = Caller(concurrency, min(budgets, default=None), self._report_dir / name_of(suites))
        for suite in suites:
            suite.kind.prepare(suite, caller)
            if budgets:
                _require_prices(suite)
        self._baselines = read_baselines(suites, _cases_to_compare(plan))
        self.referee = Referee(results_of(suites, lambda _: [], plan.counts(), self._baselines), concurrency)
        self._notes = [*plan.notes]
        with ExitStack() as unless_ready:
            self.ledger = Ledger(suites, self._report_dir / name_of(suites))
            unless_ready.callback(self.ledger.close)
            resume = any(suite.spec.resume for suite in suites)
            caller.memory = self._store = open_store(self._report_dir / name_of(suites), plan.fingerprint(), resume)
            unless_ready.pop_all()
        self.dispatcher = Dispatcher(caller, concurrency, self.referee)

    def reply(self, key: Key) -> Future[Reply | None]:
        # Only now is it certain that pytest will run cases: a collection error elsewhere could have ended it.
        if not self._has_started:
            self._has_started = True
            self.dispatcher.start(self.plan.cases, cautious=self._cautious)
        future = self.dispatcher.reply(key)
        # A plugin that reruns failures asks for a reply that has been let go. It gets the same one, not a second try.
        if not future.done() and (record := self.ledger.record(*key)):
            future = Future()
            future.set_result(reply_in(record))
        return future

    def add(self, record: Record) -> Row:
        self._has_failed_calls |= record["outcome"] == "error"
        row = self.ledger.add(record)
        self.referee.see(row)
        self.dispatcher.release((record["suite"], record["position"]))
        return row

    def ask_all(self, cause: str) -> str | None:
        """Gives up deciding early. Returns the line that says so, if it changes anything."""
        if not self.referee.hold_nothing_back():
            return None
        self._notes.append(f"The run does not stop early: {cause}.")
        return self._notes[-1]

    def report(self) -> Report:
        """Call once the dispatcher is closed."""
        notes = [*self._notes, *idle_settings(self.plan.suites), *self._store.notes, *self.dispatcher.caller.notes()]
        if reused := self.dispatcher.caller.reused:
            notes.append(f"Resumed: {reused} stored replies were used.")
        if self.dispatcher.stopped:
            notes.append(f"Stopped: {self.dispatcher.stopped} Then add --mg-resume to go on.")
        history: Json = {"started": self._started, "command": self._command}
        if logs := [str(server.log) for server in self.dispatcher.caller.servers.values() if server.log.exists()]:
            history["server_logs"] = logs
        if left_out := self.plan.left_out:
            history["left_out"] = left_out
            notes.append(f"The selection left out all of {', '.join(left_out)}, so no gate there was decided.")
        planned, skipped, halted = self.plan.counts(), self.plan.skipped, bool(self.dispatcher.stopped)
        return build_report(self.ledger, planned, self._baselines, history, notes, skipped=skipped, halted=halted)

    def write(self, report: Report) -> None:
        if len(self.ledger):
            self.paths = write_reports(report, self._report_dir)
            self._has_ended = not any(result.is_unfinished for result in report.results)

    def close(self) -> int:
        """Returns how many replies are kept for a later run to resume from."""
        is_finished = self._has_ended and not self._has_failed_calls
        # A part of a run, such as -k or --lf selects, must not throw away what is stored for the rest.
        is_part = len(self.ledger) < sum(suite.size for suite in self.plan.suites)
        holds_more = is_part and self._store.earlier > self.dispatcher.caller.reused
        kept = 0 if is_finished and not holds_more else self._store.count()
        self._store.close(keep=kept > 0)
        self.ledger.close()
        return kept


def _cases_to_compare(plan: Plan) -> Wanted:
    wanted: dict[tuple[str, str], set[CaseKey]] = {}
    for case in plan.cases:
        if case.suite.spec.baseline:
            wanted.setdefault((case.suite.name, case.system), set()).add((case.item.id, case.sample))
    return wanted


def _require_prices(suite: AnySuite) -> None:
    for target in suite.kind.targets(suite):
        if provider_of(target.model).is_billed and target.model not in prices(suite.spec):
            raise MathgateError(
                f"--mg-max-cost needs the price of {target.model}. Add --mg-price {target.model}=INPUT,OUTPUT."
            )

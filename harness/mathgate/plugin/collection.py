"""Specs as pytest collectors, and their cases as pytest items."""

import json
import os
import re
from abc import abstractmethod
from collections.abc import Generator, Hashable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, cast

import pytest

from mathgate.errors import MathgateError, printable
from mathgate.kinds.base import AnyCase, AnySuite
from mathgate.kinds.facts import Record
from mathgate.kinds.records import record_of
from mathgate.plugin.compat import is_skipped
from mathgate.plugin.discovery import Found, unmarked_line
from mathgate.plugin.link import LINK, WorkerLink
from mathgate.plugin.options import settings_layers
from mathgate.reports.early import rank_of
from mathgate.reports.skipped import Skipped
from mathgate.reports.verdict import allows_errors
from mathgate.run.dispatcher import NOT_NEEDED, key_of
from mathgate.run.plan import Plan
from mathgate.run.referee import problem_of
from mathgate.run.suites import Loaded, load_benchmark, load_suite, tell_apart

NOT_ASKED = "not needed"
_HOOKS = "mathgate-cases"
_LONGEST_TEXT = 1500


def spec_file(path: Path, parent: pytest.Collector) -> "SpecFile":
    _register_hooks(parent.config)
    return SpecFile.from_parent(parent, path=path)


def benchmark(name: str, session: pytest.Session) -> "Benchmark":
    _register_hooks(session.config)
    return Benchmark.from_parent(session, name=name, nodeid=name, path=session.config.rootpath / name)


def note_unmarked(path: Path, found: Found, config: pytest.Config) -> None:
    _register_hooks(config).notes.append(unmarked_line(_shown(path), found))


def _register_hooks(config: pytest.Config) -> "CaseHooks":
    if not config.pluginmanager.has_plugin(_HOOKS):
        settings_layers(config)
        config.pluginmanager.register(CaseHooks(), _HOOKS)
    return cast(CaseHooks, config.pluginmanager.get_plugin(_HOOKS))


class _SuiteCollector(pytest.Collector):
    @abstractmethod
    def load(self) -> Loaded: ...

    def collect(self) -> Iterator[pytest.Item]:
        hooks: Any = self.config.pluginmanager.get_plugin(_HOOKS)
        try:
            loaded = self.load()
        except MathgateError as error:
            hooks.refusals.append(str(error))
            raise self.CollectError(printable(str(error))) from None
        if loaded.skipped:
            is_named = isinstance(self, Benchmark) or self.session.isinitpath(self.path)
            is_another_shards = bool(loaded.suite.size)
            skipped = Skipped(loaded.suite, loaded.skipped, is_required=is_named and not is_another_shards)
            yield SkippedSuite.from_parent(self, name=loaded.suite.name, skipped=skipped)
        else:
            hooks.suites.append(loaded.suite)
        marks = {tag: self._mark(tag) for tag in {tag for item in loaded.items for tag in item.tags}}
        for case in loaded.cases:
            item = CaseItem.from_parent(self, name=_case_name(case), case=case)
            for tag in case.item.tags:
                item.add_marker(marks[tag])
            yield item

    def _mark(self, tag: str) -> pytest.MarkDecorator:
        name = re.sub(r"[^\w+./-]", "_", tag).lstrip("_") or "tag"
        self.config.addinivalue_line("markers", f"{name}: a tag in a mathgate spec")
        mark: pytest.MarkDecorator = getattr(pytest.mark, name)
        return mark


class SpecFile(_SuiteCollector, pytest.File):
    def load(self) -> Loaded:
        return load_suite(_shown(self.path), *settings_layers(self.config))


class Benchmark(_SuiteCollector):
    def load(self) -> Loaded:
        return load_benchmark(self.name, *settings_layers(self.config))


def _shown(path: Path) -> Path:
    """Relative to the working directory when it lies under it, so that reports name no machine's folders."""
    return Path(os.path.relpath(path)) if path.is_relative_to(Path.cwd()) else path


def _case_name(case: AnyCase) -> str:
    parts = [case.system] if len(case.suite.systems) > 1 else []
    parts += [str(case.sample)] if case.suite.spec.repeats > 1 else []
    name = " ".join(printable(case.item.id).replace("::", ":").split())
    return f"{name}[{'-'.join(parts)}]" if parts else name


class SkippedSuite(pytest.Item):
    def __init__(self, *, skipped: Skipped, **options: Any) -> None:
        super().__init__(**options)
        self.skipped = skipped
        self.add_marker(pytest.mark.skip(reason=printable(str(skipped))))

    def runtest(self) -> None:
        raise AssertionError("a skipped suite is never run")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class CaseItem(pytest.Item):
    def __init__(self, *, case: AnyCase, **options: Any) -> None:
        super().__init__(**options)
        self.case = case
        self.record: Record | None = None
        self.is_needed = True

    def setup(self) -> None:
        """Graded here, so that pytest and JUnit show a case with no verdict as an error and not as a failure."""
        if not self.config.getoption("setuponly", False):
            reply = self.config.stash[LINK].call("reply", *key_of(self.case))
            self.is_needed = reply != NOT_NEEDED
            self.record = record_of(self.case, reply) if reply is not None and self.is_needed else None

    def runtest(self) -> None:
        """The report is made from the record: raising would cost a traceback's time for each wrong answer."""

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class CaseHooks:
    """Active wherever specs are collected, which under xdist is on the workers."""

    def __init__(self) -> None:
        self.refusals: list[str] = []
        self.suites: list[AnySuite] = []
        self.notes: list[str] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        config = session.config
        tell_apart(self.suites)
        _order_for_deciding_early(session.items)
        _order_by_turn(session.items)
        plan = self._plan_of(session.items)
        if config.getoption("collectonly") or not (plan.cases or plan.skipped or plan.refusals or plan.notes):
            return
        config.stash[LINK].send_plan(plan)
        # xdist runs the other tests despite a collection error, and no request may be made for a run with a bad spec.
        if self.refusals or any(case.suite.spec.dry_run for case in plan.cases):
            session.items[:] = []

    def _plan_of(self, selected: list[pytest.Item]) -> Plan:
        items = [item for item in selected if isinstance(item, CaseItem) and not is_skipped(item)]
        cases = [item.case for item in items]
        skipped = [item.skipped for item in selected if isinstance(item, SkippedSuite)]
        left_out = sorted(suite.name for suite in {*self.suites} - {case.suite for case in cases})
        return Plan(cases, [item.nodeid for item in items], skipped, self.refusals, left_out, sorted(set(self.notes)))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, CaseItem) and report.passed and report.when != "teardown":
            if item.record:
                if report.when == ("setup" if item.record["outcome"] == "error" else "call"):
                    describe(report, item.case, item.record)
                    is_worker = isinstance(item.config.stash[LINK], WorkerLink)
                    report.mathgate_record = json.dumps(item.record) if is_worker else item.record  # type: ignore[attr-defined]
                    item.record = None
            elif not item.is_needed:
                report.outcome, report.longrepr = "skipped", (str(item.path), 1, "every gate was settled without it")
                report.mathgate_category = NOT_ASKED  # type: ignore[attr-defined]
            elif not item.config.getoption("setuponly", False):
                report.outcome, report.longrepr = "skipped", (str(item.path), 1, "the run stopped before this case")
                item.session.shouldfail = "mathgate stopped the run"
        return report


def _order_for_deciding_early(items: list[pytest.Item]) -> None:
    """Within each such suite, the problems come in their seeded order, each with all of its cases."""
    by_suite: dict[AnySuite, dict[int, CaseItem]] = {}
    for place, item in enumerate(items):
        if isinstance(item, CaseItem) and item.case.suite.spec.decide_early:
            by_suite.setdefault(item.case.suite, {})[place] = item
    for own in by_suite.values():
        ordered = sorted(own.values(), key=lambda one: rank_of(one.case.suite, problem_of(one.case)))
        for place, item in zip(own, ordered, strict=True):
            items[place] = item


def _order_by_turn(items: list[pytest.Item]) -> None:
    """A model that takes turns in memory answers all its suites at once, so the cases come in that order too."""
    places = [place for place, item in enumerate(items) if isinstance(item, CaseItem)]
    turns: dict[Hashable, list[pytest.Item]] = {None: []}
    for item in items:
        if isinstance(item, CaseItem):
            turns.setdefault(item.case.suite.turn_of(item.case.system), []).append(item)
    for place, item in zip(places, chain.from_iterable(turns.values()), strict=True):
        items[place] = item


def describe(report: pytest.TestReport, case: AnyCase, record: Record) -> None:
    """Sets a report's outcome and text from a record."""
    outcome, suite = record["outcome"], case.suite
    report.mathgate_outcome = outcome  # type: ignore[attr-defined]
    if outcome == suite.kind.outcomes[0]:
        return
    headline = printable(f"{outcome}: {record['reason']}")
    if allows_errors(suite, case.system) if outcome == "error" else suite.gates or suite.only_measures:
        # The gates decide, if anything does. JUnit has no better word than "skipped" for a result that fails nothing.
        report.outcome, report.longrepr = "skipped", (suite.path, 1, headline)
    else:
        texts = [f"{label + ':':10}{_ending(text)}" for label, text in suite.kind.explain(record)]
        report.outcome, report.longrepr = "failed", printable("\n".join([headline, *texts]))


def _ending(text: str) -> str:
    return (text if len(text) <= _LONGEST_TEXT else "…" + text[-_LONGEST_TEXT:]).replace("\n", "\n" + " " * 10)

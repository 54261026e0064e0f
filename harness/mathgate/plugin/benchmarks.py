"""Collects the benchmarks that the command line names. They lie inside the package, where pytest must not walk."""

from collections.abc import Generator
from pathlib import Path

import pytest

from mathgate.errors import MathgateError, suggestion
from mathgate.plugin import compat
from mathgate.specs import benchmarks


def collect_named(config: pytest.Config) -> None:
    has_paths = config.args_source is pytest.Config.ArgsSource.ARGS
    typed = _taken_from(config.args) if has_paths and config.getoption("mg_names_as_arguments") else []
    typed += config.getoption("mg_benchmark") or ()
    if not typed:
        return
    if not has_paths:
        config.args[:] = []  # or pytest would go on to collect the working directory
    try:
        names = list(dict.fromkeys(benchmarks.spec_path(name).stem for name in typed))
    except MathgateError as error:
        raise pytest.UsageError(str(error)) from None
    config.option.mg_benchmark = names
    config.pluginmanager.register(_Benchmarks(names), "mathgate-benchmarks")


def _taken_from(arguments: list[str]) -> list[str]:
    """Takes the names out of pytest's arguments, and leaves the paths."""
    names = list(filter(_is_name, arguments))
    arguments[:] = [argument for argument in arguments if argument not in names]
    return names


def _is_name(argument: str) -> bool:
    if Path(argument).exists() or any(mark in argument for mark in "./\\:"):
        return False
    if benchmarks.name_meant(argument) is None:
        raise pytest.UsageError(
            f"{argument}: is neither a file, a folder nor a benchmark. {suggestion(argument, benchmarks.names())}"
        )
    return True


class _Benchmarks:
    def __init__(self, names: list[str]) -> None:
        self._names = names

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if not session.config.args:
            compat.drop_wrappers_of_user_code(session.config)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session) and report.passed:
            from mathgate.plugin.collection import benchmark

            report.result[:0] = [benchmark(name, collector) for name in self._names]
        return report

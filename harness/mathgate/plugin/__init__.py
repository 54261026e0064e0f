"""The pytest plugin. It loads in every project that has mathgate installed, so it imports nothing heavy until a spec
is collected or one of its fixtures is used."""

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from mathgate.plugin import compat, discovery, garbage, link, options
from mathgate.plugin.fixtures import endpoint, judge, local_model, model

__all__ = ["endpoint", "judge", "local_model", "model"]


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    options.add_to(parser)
    compat.spare_from_rewriting(pluginmanager, "mathgate")


def pytest_configure(config: pytest.Config) -> None:
    config.stash[link.LINK] = link.link_for(config)
    if config.getoption("mg_benchmark") or config.getoption("mg_names_as_arguments"):
        from mathgate.plugin.benchmarks import collect_named

        collect_named(config)
    if options.given(config):
        garbage.collect_less_often(config)
        options.settings_layers(config)


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    collectors = yield
    # A file that another plugin collects is that plugin's, even when it is named on the command line.
    is_named = not collectors and parent.session.isinitpath(file_path)
    found = discovery.examine(file_path, is_named=is_named)
    if found is discovery.Found.SPEC:
        garbage.collect_less_often(parent.config)
        from mathgate.plugin.collection import spec_file

        return [*collectors, spec_file(file_path, parent)]
    # Other projects keep questions in YAML too, so without gates it is named only to those who came for mathgate.
    is_wanted = found is discovery.Found.UNMARKED and options.is_mathgate_run(parent.config)
    if not collectors and (is_wanted or found is discovery.Found.UNMARKED_WITH_GATES):
        from mathgate.plugin.collection import note_unmarked

        note_unmarked(file_path, found, parent.config)
    return collectors


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    node.config.stash[link.LINK].connect(node)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_node_collection_finished(node: Any) -> None:
    node.config.stash[link.LINK].adopt_plan()


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop(session: pytest.Session) -> Generator[None, object, object]:
    # The dispatcher must halt here: by pytest_sessionfinish, it would have made many more requests.
    try:
        result = yield
    except BaseException as ending:
        if not session.config.stash[link.LINK].finish(session, ending):
            raise
        return True
    session.config.stash[link.LINK].finish(session, None)
    return result

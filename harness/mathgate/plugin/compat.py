"""Every use of what pytest and xdist keep private. When a new release of either breaks mathgate, look here first."""

from typing import Any

import pytest
from _pytest.junitxml import xml_key
from _pytest.skipping import evaluate_skip_marks


def spare_from_rewriting(manager: pytest.PytestPluginManager, package: str) -> None:
    """pytest rewrites the assertions of a plugin's whole package. Where it cannot cache the result, as in many
    containers, that costs a second of every run."""
    getattr(getattr(manager, "rewrite_hook", None), "_must_rewrite", set()).discard(package)


def drop_wrappers_of_user_code(config: pytest.Config) -> None:
    """For a run in which none of the user's code runs. pytest captures output, logs and warnings anew for each phase
    of each test, which takes a quarter of a quick case's time."""
    wants_logs = any(config.getoption(name, None) for name in ("log_file", "log_cli_level"))
    for name in ("capturemanager", "warnings", "hypothesispytest", *([] if wants_logs else ["logging-plugin"])):
        if config.pluginmanager.has_plugin(name):
            config.pluginmanager.unregister(name=name)


def is_skipped(item: pytest.Item) -> bool:
    try:
        return evaluate_skip_marks(item) is not None
    except pytest.fail.Exception:
        return True  # a faulty skipif, which pytest reports when the case's turn comes


def hide_file_names(terminal: Any) -> None:
    """pytest starts a line with each file's name, for the letters that follow it."""
    terminal.showfspath = False


def end_line_of_letters(terminal: Any) -> None:
    """Makes the next line start afresh. With -q, pytest does not know that it has one open."""
    terminal.currentfspath = terminal.currentfspath or -2


def has_workers(config: pytest.Config) -> bool:
    return config.pluginmanager.has_plugin("dsession")


def hand_out_in_order(config: pytest.Config) -> bool:
    """Has xdist give each worker only a few cases at a time. False where a worker may get one ahead of its turn."""
    scheduler = getattr(config.pluginmanager.get_plugin("dsession"), "sched", None)
    if scheduler is not None and config.getoption("dist") == "load" and not config.getoption("maxschedchunk", None):
        scheduler.maxschedchunk = 4
    return scheduler is None or config.getoption("dist") in ("load", "loadfile", "loadscope")


def reschedule(scheduler: Any, node_id: str, *, again: bool) -> bool:
    """After a crash, has a test run again or not. Returns whether it will: xdist does not always leave the choice."""
    if not hasattr(scheduler, "workqueue"):
        try:
            if again:
                scheduler.mark_test_pending(node_id)
        except NotImplementedError:
            return False
        return again
    # --dist loadfile, loadscope and loadgroup have put it back by themselves, and may have handed it out already.
    scope = scheduler._split_scope(node_id)
    if again or scope not in scheduler.workqueue:
        return True
    scheduler.workqueue[scope][node_id] = True
    if all(scheduler.workqueue[scope].values()):
        del scheduler.workqueue[scope]
    return False


def leave_out_of_junit(config: pytest.Config, report: pytest.TestReport) -> None:
    """JUnit would keep a `testcase` for a try that is run again, with no name or no result."""
    if (xml := config.stash.get(xml_key, None)) is not None:
        xml.node_reporters_ordered.remove(xml.node_reporter(report))


def is_halt(session: pytest.Session, ending: BaseException) -> bool:
    """-x and a stopped run end the loop through pytest's Failed, or xdist's Interrupted."""
    return isinstance(ending, session.Failed) or type(ending).__module__ == "xdist.dsession"


def open_channel(node: Any, name: str) -> Any:
    """An execnet channel to an xdist worker, which finds its own end under `name`."""
    channel = node.workerinput[name] = node.gateway.newchannel()
    return channel


def workers_channel(config: pytest.Config, name: str) -> Any:
    """None where this process is no xdist worker."""
    return getattr(config, "workerinput", {}).get(name)


def outlive_lost_hosts(config: pytest.Config) -> None:
    """xdist replaces a dead worker on the same host, and ends the whole run if it cannot. It has no hook for that."""
    session: Any = config.pluginmanager.get_plugin("dsession")
    replace = getattr(session, "_clone_node", None)
    if replace is None:
        return
    from execnet import HostNotFound

    def replace_if_possible(node: Any) -> Any:
        try:
            return replace(node)
        except (OSError, EOFError, HostNotFound) as error:
            session.report_line(f"{node.gateway.spec} cannot be reached again ({error}); the other workers go on")
            return None

    session._clone_node = replace_if_possible

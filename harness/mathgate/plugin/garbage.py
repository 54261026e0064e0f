"""Spares a run Python's garbage collector: it makes many objects that last, and little garbage."""

import gc

import pytest

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_less_often_from_now() -> None:
    """For a process that exists only to run pytest."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def collect_less_often(config: pytest.Config) -> None:
    if 0 < (usual := gc.get_threshold())[0] < _OBJECTS_BETWEEN_COLLECTIONS:
        gc.unfreeze()  # what an earlier run in this process left behind
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        config.add_cleanup(lambda: gc.set_threshold(*usual))


def leave_to_exit() -> None:
    """pytest and Python both end with several full collections, which took a sixth of a run's CPU time."""
    gc.freeze()

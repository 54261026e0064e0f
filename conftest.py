"""This repository's test set-up."""

import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import mathgate

pytest_plugins = ["pytester", "support.fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")


def pytest_collection_finish():
    # Thousands of tests and PyTorch are loaded by now, and each full collection would go through them all.
    gc.freeze()


@mathgate.grader("any-factor")
def any_factor(gold, response, item):
    """A grader of one's own, for a spec that says `grader: any-factor`: any proper factor of the gold is right."""
    answer = mathgate.verify(gold, response).answer or ""
    return answer.isdecimal() and 1 < int(answer) < int(gold) and int(gold) % int(answer) == 0


@pytest.fixture(scope="session")
def corpora():
    """The folder of other people's data, which is not part of this repository."""
    folder = os.environ.get("MATHGATE_CORPORA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("the corpora are absent: set MATHGATE_CORPORA to their folder")
    return Path(__file__).parent.joinpath(folder).resolve()

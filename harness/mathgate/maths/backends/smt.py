"""An SMT solver, z3, in a child process that can be killed. It comes with the `smt` extra.

Its work is counted, so an answer is the same on a busy machine. The deadline is for what the count misses.
"""

import os
import pickle
import subprocess
import sys
from fractions import Fraction
from importlib.util import find_spec
from typing import NamedTuple

from mathgate.maths.tree import Node
from mathgate.maths.values.exact import Undecidable

DEADLINE_SECONDS = 10.0


class Query(NamedTuple):
    """Conditions are relations and congruences, joined by and, or and not."""

    conditions: tuple[Node, ...]
    whole: frozenset[str]
    """The unknowns that are whole numbers. The others are real."""
    terms: tuple[Node, ...]
    goal: str
    """`min` or `max` of the first term. Any other asks for all the values, and gives up after `most`."""
    most: int


class Found(NamedTuple):
    values: list[tuple[Fraction, ...]]
    """The distinct values of the terms, or the one extreme. An irrational one is given to 40 places."""
    is_complete: bool
    """The solver showed that there are no others."""


def is_installed() -> bool:
    return find_spec("z3") is not None


def solved(query: Query, seconds: float = DEADLINE_SECONDS) -> Found:
    """Raises Undecidable where the solver is absent, is stopped, or has no term for a part of the query."""
    if not is_installed():
        raise Undecidable('it needs an SMT solver, which `pip install "mathgate[smt]"` gives')
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", "mathgate.maths.backends.smt_worker"],
            input=pickle.dumps((query, seconds)),
            capture_output=True,
            timeout=seconds,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
    except subprocess.TimeoutExpired:
        raise Undecidable(f"the SMT solver was stopped at its limit of {seconds:g} s") from None
    except OSError as error:
        raise Undecidable(f"the SMT solver could not be started ({error})") from error
    if done.returncode:
        raise Undecidable("the SMT solver failed")
    found: Found | str = pickle.loads(done.stdout)  # written by our own child
    if isinstance(found, str):
        raise Undecidable(found)
    return found

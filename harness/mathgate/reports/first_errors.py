"""How well the step checker, a reward model and a critic find the first wrong steps of labelled solutions."""

from collections.abc import Iterator, Mapping, Sequence

from mathgate.files import Json
from mathgate.kinds.scorers import rejected_steps
from mathgate.reports.metrics import share
from mathgate.specs.solutions import SOUND

Steps = Sequence[int | None]
"""For each solution, a step's index or SOUND. None where there is no label, or no score."""


def first_error_lines(labels: Steps, refuted: Sequence[int], scored: Sequence[Mapping[str, Json]]) -> Iterator[str]:
    """A line for the checker, and for each scorer alone and together with it."""
    yield _line("symbolic", labels, refuted)
    for name in dict.fromkeys(name for scores in scored for name in scores):
        own = [scores.get(name, {"error": ""}) for scores in scored]
        guesses = [None if "error" in one else min(rejected_steps(one), default=SOUND) for one in own]
        yield _line(name, labels, guesses)
        yield _line(f"{name} + symbolic", labels, list(map(_earlier, guesses, refuted)))


def _earlier(guess: int | None, refuted: int) -> int | None:
    return None if guess is None else min({guess, refuted} - {SOUND}, default=SOUND)


def _line(name: str, labels: Steps, guesses: Steps) -> str:
    """ProcessBench's measure: the harmonic mean of first errors named exactly and sound solutions passed."""
    pairs = [(label, guess) for label, guess in zip(labels, guesses, strict=True) if label is not None]
    found, passed = ([label == guess for label, guess in pairs if (label == SOUND) == side] for side in (False, True))
    f1 = "undefined"
    if found and passed:
        a, b = sum(found) / len(found), sum(passed) / len(passed)
        f1 = f"{200 * a * b / (a + b or 1):.1f}"
    unscored = f"; {count} unscored, counted as misses" if (count := guesses.count(None)) else ""
    return f"{name}: F1 {f1}; first errors found {_tally(found)}; sound solutions passed {_tally(passed)}{unscored}"


def _tally(results: list[bool]) -> str:
    return f"{sum(results)} of {len(results)}" + (f", {share(sum(results), len(results))}" if results else "")

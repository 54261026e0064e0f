"""Chooses a baseline from a folder of earlier runs."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from mathgate.kinds.base import AnySuite
from mathgate.reports.earlier import EarlierRun, Folder, runs_of, tracks_of
from mathgate.reports.metrics import percent
from mathgate.reports.noise import best_runs, levels_of, noise_between_neighbours, totals_of
from mathgate.reports.pooling import CaseKey
from mathgate.reports.wording import counted

MOST_RUNS = 10
"""More add little power."""
_NAMED = 3


class Choice(NamedTuple):
    runs: list[EarlierRun]
    notes: list[str]
    why_empty: str
    is_first_run: bool


def chosen_from(folders: Sequence[Folder], suite: AnySuite, system: str, cases: set[CaseKey]) -> Choice:
    """The latest runs that are comparable, that met their gates, and that have not slid from the best level so far."""
    where = ", ".join(str(folder.path) for folder in folders)
    runs = _runs_in(folders, suite)
    damaged = [f"left out of the baseline: {why}" for folder in folders for why in folder.unreadable]
    if not runs and not damaged:
        return Choice([], [], f"{where} has no earlier run of it (a first run)", True)
    systems = _counterparts(runs, system)
    pooled, notes = _sifted(
        {run: _objection(run, suite, system, cases) for run in runs if run.system in systems}, cases
    )
    if pooled:
        notes.insert(0, f"the baseline is {counted(len(pooled), 'run')} in {where}: {_names(pooled, MOST_RUNS)}.")
    why_empty = f"no run in {where} is fit to be its baseline (name a report itself to compare with it all the same)"
    return Choice(pooled, notes + damaged, why_empty, False)


def _runs_in(folders: Sequence[Folder], suite: AnySuite) -> list[EarlierRun]:
    runs = (run for folder in folders for report in folder.reports for run in runs_of(report, suite.name))
    return sorted(runs, key=lambda run: run.report.started)


def _sifted(objections: dict[EarlierRun, str | None], cases: set[CaseKey]) -> tuple[list[EarlierRun], list[str]]:
    sound = [run for run, objection in objections.items() if not objection]
    best, slide = _at_best_level(sound, cases)
    objections = objections | {run: "below the best level" for run in sound if run not in best}
    return best[-MOST_RUNS:], [*slide, *_left_out(objections)]


def _counterparts(runs: Sequence[EarlierRun], system: str) -> set[str]:
    """The system itself. Failing that, the latest that ran alone: its original, say, or the checkpoint before it."""
    if any(run.system == system for run in runs):
        return {system}
    alone = [run.system for run in runs if len(run.suite.systems) == 1]
    # The name of a file of replies does not say whose they are.
    replayed = {name for name in alone if name.startswith("replay/")}
    return replayed if replayed & {*alone[-1:]} else {*alone[-1:]}


def _objection(run: EarlierRun, suite: AnySuite, system: str, cases: set[CaseKey]) -> str | None:
    if unlike := run.differences_from(suite, system):
        return f"differs in its {', '.join(unlike)}"
    return run.fault or run.unmet_gate or (None if cases <= run.cases else "lacks some of the cases")


def _at_best_level(runs: list[EarlierRun], cases: set[CaseKey]) -> tuple[list[EarlierRun], list[str]]:
    """Each run of a slow slide can pass against those before it. Together they show it, and are then set aside."""
    if len(runs) < 2:
        return runs, []
    tracks = list(tracks_of(runs, cases).values())
    totals, noise = totals_of(tracks), noise_between_neighbours(tracks, len(cases))
    levels = levels_of(totals, noise)
    best = best_runs(levels, noise)
    notes = []
    if best[-1] < len(runs) - 1:
        was, now = percent(fmean(totals[run] for run in best) / len(cases)), percent(levels[-1].mean / len(cases))
        notes.append(
            f"the score has slid from {was} to {now}, starting with {runs[best[-1] + 1].name}, in runs that met their "
            "gates. The baseline stays at the higher level. To accept the lower one, remove the earlier reports."
        )
    return [runs[run] for run in best], notes


def _left_out(reasons: dict[EarlierRun, str | None]) -> Iterator[str]:
    by_reason: dict[str, list[EarlierRun]] = {}
    for run, reason in reasons.items():
        if reason:
            by_reason.setdefault(reason, []).append(run)
    if by_reason:
        parts = (f"{_names(runs, _NAMED)} ({reason})" for reason, runs in by_reason.items())
        yield f"left out of the baseline: {'; '.join(parts)}."


def _names(runs: Sequence[EarlierRun], most: int) -> str:
    names = ", ".join(run.name for run in runs[-most:])
    return f"{names} and {len(runs) - most} earlier" if runs[most:] else names

"""`mathgate steps`."""

import asyncio
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import click

from mathgate.cli._shared import FILE, run_options, settings_from, show
from mathgate.errors import MathgateError, clip
from mathgate.files import Json, read_text
from mathgate.grading.steps import StepReport, check_steps
from mathgate.grading.steps.layout import split_steps
from mathgate.kinds.scorers import ask_critic, rejected_steps
from mathgate.reports.metrics import Metric
from mathgate.reports.statistics import wilson
from mathgate.reports.summary import Line
from mathgate.specs.rows import read_rows
from mathgate.specs.settings import Settings
from mathgate.systems.caller import Caller
from mathgate.systems.local.reward import score_steps
from mathgate.systems.providers import target_for

_SCORER_OPTIONS = ("prm", "prm-4bit", "critic", "critic-base-url", "critic-api-key-env", "judge-max-tokens")
_OPTIONS = (*_SCORER_OPTIONS, "concurrency", "batch-size", "device", "dtype", "trust-remote-code", "limit")
_MARKS = {"valid": ("ok", "green"), "invalid": ("WRONG", "red"), "unchecked": ("?", None)}
_TABLES = {".jsonl", ".json", ".csv", ".tsv", ".parquet"}


@dataclass(frozen=True)
class Solution:
    id: str
    problem: str
    steps: list[str]
    label: int | None = None
    """The first wrong step, or -1 for a sound solution."""


@click.command(params=run_options(*_OPTIONS))
@click.argument("file", type=FILE)
@click.option("--problem", default="", help="The problem, when FILE is the text of one solution.")
@click.option("--show", "shows_all", is_flag=True, help="Show the solutions of labelled data too.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each solution.")
def command(file: Path, problem: str, shows_all: bool, as_json: bool, **options: Any) -> None:
    """Show a solution with each claim marked, or measure the scorers against labelled data.

    FILE is one solution as text (- reads standard input), or rows with `problem` and `steps` or `response`. Where
    rows have `first_error` or `label` (from 0, or -1 for none), the checker and any --prm and --critic are measured.
    Otherwise it exits with 1 if a claim is refuted, and with 10 if nothing could be checked.
    """
    settings = Settings(**settings_from(options))
    solutions = list(_solutions(file, problem))[: settings.limit]
    if not solutions:
        raise MathgateError(f"{file}: has no solutions. Give one as text, or rows with `problem` and `steps`.")
    scored = asyncio.run(_scored(solutions, settings))
    reports = [check_steps(one.problem, one.steps) for one in solutions]
    is_labelled = any(one.label is not None for one in solutions)
    for solution, report, scores in zip(solutions, reports, scored, strict=True):
        if as_json:
            claims = [asdict(claim) for claim in report.claims]
            facts = {"first_error": report.first_error, "score": report.score, "claims": claims}
            click.echo(json.dumps({"id": solution.id, **facts, **scores}))
        elif shows_all or not is_labelled:
            show(_marked(solution, report, scores))
    if is_labelled and not as_json:
        show((line, None) for line in _measured(solutions, reports, scored))
    if not is_labelled and any(report.first_error is not None for report in reports):
        sys.exit(1)
    has_errors = any("error" in one for scores in scored for one in scores.values())
    sys.exit(10 if has_errors or all(report.score is None for report in reports) else 0)


def _solutions(file: Path, problem: str) -> Iterator[Solution]:
    if not _TABLES & {suffix.lower() for suffix in file.suffixes}:
        if parts := split_steps(sys.stdin.read() if str(file) == "-" else read_text(file)):
            yield Solution(file.name, problem, parts)
        return
    for number, row in enumerate(read_rows(file), 1):
        cells = {**item, **row.values} if isinstance(item := row.values.get("item"), dict) else row.values
        given = next((cells[key] for key in ("steps", "response", "solution") if cells.get(key) is not None), None)
        steps = split_steps(given) if isinstance(given, str) else given
        if not isinstance(steps, list) or not all(isinstance(step, str) for step in steps):
            raise MathgateError(f"{row.where}: has no solution. Give `steps`, a list of texts, or a `response`.")
        key = next((key for key in ("first_error", "label") if key in cells), None)
        label = key and ("-1" if cells[key] is None else str(cells[key]))
        if label is not None and label not in map(str, range(-1, len(steps))):
            raise MathgateError(
                f"{row.where}: `{key}` is {clip(label)!r}. Give a step's index from 0 to {len(steps) - 1}, or -1."
            )
        question = str(cells.get("problem") or cells.get("question") or problem)
        yield Solution(str(cells.get("id", number)), question, steps, None if label is None else int(label))


async def _scored(solutions: list[Solution], settings: Settings) -> list[dict[str, Json]]:
    caller = Caller(settings.concurrency)

    async def score(one: Solution) -> dict[str, Json]:
        scores = {}
        if settings.prm and one.steps:
            scores["prm"] = await score_steps(caller, settings, one.problem, one.steps)
        if settings.critic and one.steps:
            critic, tokens = target_for(settings.critic, "critic", settings), settings.judge_max_tokens
            scores["critic"] = await ask_critic(caller, critic, ("", one.id, 0), one.problem, one.steps, tokens)
        return scores

    try:
        return await asyncio.gather(*map(score, solutions))
    finally:
        await caller.close()


def _marked(solution: Solution, report: StepReport, scores: dict[str, Json]) -> Iterator[Line]:
    for index, step in enumerate(solution.steps):
        yield f"[{index + 1}] {step}", None
        for claim in report.claims:
            if claim.step == index:
                mark, colour = _MARKS[claim.status]
                yield f"    {mark:<6}{claim.text}  ({claim.reason})", colour
        if "scores" in scores.get("prm", {}):
            yield f"    reward model: {scores['prm']['scores'][index]:.2f}", None
        if scores.get("critic", {}).get("first_error") == index:
            yield f"    critic: the first wrong step. {scores['critic']['rationale']}", "red"
    yield from ((f"{name}: {one['error']}", "yellow") for name, one in scores.items() if "error" in one)
    checked = sum(claim.status != "unchecked" for claim in report.claims)
    verdict = "not refuted" if checked else "not checked"
    verdict = verdict if report.first_error is None else f"step {report.first_error + 1} is refuted"
    yield f"{solution.id}: {verdict}; {checked} of {len(report.claims)} claims were checked.\n", None


def _measured(solutions: list[Solution], reports: list[StepReport], scored: list[dict[str, Json]]) -> Iterator[str]:
    """ProcessBench's measure: the harmonic mean of first errors named exactly and sound solutions passed."""
    found: dict[str, list[int | None]] = {"symbolic": [-1 if r.first_error is None else r.first_error for r in reports]}
    for name in dict.fromkeys(name for scores in scored for name in scores):
        own = [scores.get(name, {"error": ""}) for scores in scored]
        found[name] = [None if "error" in one else min(rejected_steps(one), default=-1) for one in own]
        found[f"{name} + symbolic"] = [
            theirs if theirs is None or ours in (None, -1) else ours if theirs < 0 else min(theirs, ours or 0)
            for theirs, ours in zip(found[name], found["symbolic"], strict=True)
        ]
    for name, guesses in found.items():
        pairs = [(one.label, guess) for one, guess in zip(solutions, guesses, strict=True) if one.label is not None]
        sides = [[label == guess for label, guess in pairs if (label < 0) == sound] for sound in (False, True)]
        a, b = (sum(side) / max(len(side), 1) for side in sides)
        f1 = f"{200 * a * b / (a + b or 1):.1f}" if all(sides) else "undefined"
        unscored = f"; {count} unscored, counted as misses" if (count := guesses.count(None)) else ""
        yield (
            f"{name}: F1 {f1}; first errors found {_share(sides[0])}; sound solutions passed "
            f"{_share(sides[1])}{unscored}"
        )


def _share(results: list[bool]) -> str:
    rate = sum(results) / max(len(results), 1)
    return f"{sum(results)} of {len(results)}" + (f", {Metric(rate, *wilson(rate, len(results)))}" if results else "")

"""`mathgate steps`."""

import asyncio
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from mathgate.cli._shared import FILE, run_options, settings_from, show
from mathgate.errors import MathgateError
from mathgate.files import Json, read_text
from mathgate.grading.steps import StepReport, check_steps
from mathgate.grading.steps.layout import split_steps
from mathgate.kinds.scorers import ask_critic
from mathgate.reports.first_errors import first_error_lines
from mathgate.reports.summary import Line
from mathgate.specs.settings import Settings
from mathgate.specs.solutions import SOUND, Solution, read_solutions
from mathgate.systems.caller import Caller
from mathgate.systems.local.reward import score_steps
from mathgate.systems.providers import target_for

_SCORER_OPTIONS = ("prm", "prm-4bit", "critic", "critic-base-url", "critic-api-key-env", "judge-max-tokens")
_OPTIONS = (*_SCORER_OPTIONS, "concurrency", "batch-size", "device", "dtype", "trust-remote-code", "limit")
_MARKS = {"valid": ("ok", "green"), "invalid": ("WRONG", "red"), "unchecked": ("?", None)}
_TABLES = {".jsonl", ".json", ".csv", ".tsv", ".parquet"}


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
            click.echo(json.dumps({"id": solution.id, **_as_json(report), **scores}))
        elif shows_all or not is_labelled:
            show(_marked(solution, report, scores))
    if is_labelled and not as_json:
        show(_measured(solutions, reports, scored))
    sys.exit(_exit_code(reports, scored, is_labelled))


def _as_json(report: StepReport) -> Json:
    return {
        "first_error": report.first_error,
        "score": report.score,
        "claims": [asdict(claim) for claim in report.claims],
        "derived": report.derived,
        "gap": report.gap and report.gap._asdict(),
        "pss": report.pss,
        "sources": [source._asdict() for source in report.sources],
    }


def _measured(solutions: list[Solution], reports: list[StepReport], scored: list[dict[str, Json]]) -> Iterator[Line]:
    refuted = [SOUND if report.first_error is None else report.first_error for report in reports]
    return ((line, None) for line in first_error_lines([one.label for one in solutions], refuted, scored))


def _exit_code(reports: list[StepReport], scored: list[dict[str, Json]], is_labelled: bool) -> int:
    if not is_labelled and any(report.first_error is not None for report in reports):
        return 1
    has_errors = any("error" in one for scores in scored for one in scores.values())
    return 10 if has_errors or all(report.score is None for report in reports) else 0


def _solutions(file: Path, problem: str) -> Iterator[Solution]:
    if _TABLES & {suffix.lower() for suffix in file.suffixes}:
        yield from read_solutions(file, problem)
    elif steps := split_steps(sys.stdin.read() if str(file) == "-" else read_text(file)):
        yield Solution(file.name, problem, steps)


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


def _derivation_line(report: StepReport) -> Line:
    if report.gap is None:
        return "Derived: checked claims lead from the problem to the answer.", "green"
    step, text, reason = report.gap
    return f"Not derived. The first gap is in step {step + 1}{text and ': '}{text}. {reason}", "yellow"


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
    yield _derivation_line(report)
    yield _verdict_line(solution, report)


def _verdict_line(solution: Solution, report: StepReport) -> Line:
    checked = sum(claim.status != "unchecked" for claim in report.claims)
    verdict = "not refuted" if checked else "not checked"
    verdict = verdict if report.first_error is None else f"step {report.first_error + 1} is refuted"
    return f"{solution.id}: {verdict}; {checked} of {len(report.claims)} claims were checked.\n", None

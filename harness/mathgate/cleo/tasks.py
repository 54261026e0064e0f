"""The Inspect tasks, solver, scorer and metrics. Inspect imports this on every run, so the grader loads later."""

import inspect
import logging
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from inspect_ai import Epochs, Task, task
from inspect_ai._util.error import PrerequisiteError
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.scorer import SampleScore, mean, mean_score, metric, score_reducer, scorer, stderr
from inspect_ai.solver import solver

from mathgate.cleo.store import EXPORTS, TASKS, read_lines, require
from mathgate.cleo.task_options import TaskOptions, task_options
from mathgate.errors import MathgateError
from mathgate.files import Json
from mathgate.harnesses import inspect_ai as inspect_ai  # registers mathgate/verifier: a package has one entry point

_AVERAGED = ("strict_pass", "cleo_pass", "unreadable")


def with_cleo_parameters(function: Callable[..., Any]) -> Callable[..., Any]:
    """Shows Inspect the parameters and their defaults. Others still arrive, so that a mistyped one is refused."""
    named = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=field.default if field.default != [] else None)
        for name, field in TaskOptions.model_fields.items()
    ]
    rest = inspect.Parameter("options", inspect.Parameter.VAR_KEYWORD)
    function.__signature__ = inspect.Signature([*named, rest])  # type: ignore[attr-defined]
    return function


@task
@with_cleo_parameters
def cleo_bench_full_question(**options: Any) -> Any:
    """Asks each question as it was posted, less its numeric hints."""
    return cleo_task(TASKS[0], options, Path.cwd())


@task
@with_cleo_parameters
def cleo_bench_integral_only(**options: Any) -> Any:
    """Asks for each integral's closed form, without the question around it."""
    return cleo_task(TASKS[1], options, Path.cwd())


def cleo_task(name: str, given: Json, root: Path) -> Any:
    """Relative paths start at `root`."""
    from mathgate.specs.tools import ToolSettings
    from mathgate.systems.tools.launch import command_line

    try:
        options = task_options(given)
        tools = {role: options.tools(role, root) for role in ("solver", "judge")}
        for table in filter(None, tools.values()):
            command_line(ToolSettings(**table))
        dataset = _dataset(root / Path(options.dataset_file or EXPORTS / f"{name}.jsonl").expanduser())
    except MathgateError as error:
        # Inspect shows this one kind of error without a traceback, and reads Rich's markup in it.
        raise PrerequisiteError(str(error).replace("[", "\\[")) from None
    judge = {
        "model": options.judge_model,
        "base_url": options.judge_base_url,
        "key_variable": options.judge_api_key_env,
        "max_tokens": max(options.judge_max_tokens or 0, 0),
        "reasoning_effort": options.judge_reasoning_effort or None,
        "tools": tools["judge"],
    }
    marker = cleo_bench_scorer(
        options.scoring, options.dps, options.tolerance, judge if options.use_judge_when_unresolved else None
    )
    return Task(
        dataset=dataset, solver=cleo_bench_solver(tools["solver"]), scorer=marker, epochs=Epochs(1, mean_of_both())
    )


def _dataset(path: Path) -> Any:
    from mathgate.kinds.cleo_rows import is_scorable

    require(path, "export-inspect", "-T dataset_file")
    samples, left_out = [], 0
    for where, row, _ in read_lines(path):
        if not isinstance(row.get("input"), str) or not isinstance(row.get("metadata"), dict):
            raise MathgateError(f"{where}: a sample needs `input` and `metadata`. Use a file of `export-inspect`.")
        if is_scorable(row["metadata"]):
            samples.append(Sample(id=row.get("id"), input=row["input"], target="", metadata=row["metadata"]))
        else:
            left_out += 1
    if not samples:
        raise MathgateError(f"{path}: has no scorable sample. Run `mathgate cleo validate`, then export again.")
    if left_out:
        logging.getLogger(__name__).warning("%s: left out as not scorable: %d samples.", path.name, left_out)
    return MemoryDataset(samples, name=path.stem, location=str(path))


@solver
def cleo_bench_solver(tools: Json | None = None) -> Any:
    async def solve(state: Any, generate: Any) -> Any:
        from mathgate.cleo.dialogue import solved

        return await solved(state, generate, tools)

    return solve


@score_reducer(name="mean_of_both")
def mean_of_both() -> Any:
    """Inspect's own mean over epochs keeps only the first one's metadata, where the other figures are."""

    def reduce(scores: list[Any]) -> Any:
        reduced = mean_score()(scores)
        graded = [one.metadata for one in scores if one.metadata and not math.isnan(one.as_float())]
        if not graded[1:]:
            return reduced.model_copy(update={"metadata": graded[0]}) if graded else reduced
        shares = {name: sum(bool(one.get(name)) for one in graded) / len(graded) for name in _AVERAGED}
        return reduced.model_copy(update={"metadata": {**graded[0], **shares}})

    return reduce


def _share(mode: str) -> Any:
    def compute(scores: list[SampleScore]) -> float:
        passes = [float((one.score.metadata or {}).get(f"{mode}_pass") or 0) for one in scores]
        return sum(passes) / len(passes) if passes else float("nan")

    return compute


@metric
def strict_accuracy() -> Any:
    return _share("strict")


@metric
def cleo_accuracy() -> Any:
    return _share("cleo")


@metric
def unreadable() -> Any:
    """How many samples score 0 only because their answer could not be read. Over several epochs, the mean count."""

    def compute(scores: list[SampleScore]) -> float:
        return sum(float((one.score.metadata or {}).get("unreadable") or 0) for one in scores)

    return compute


@scorer(metrics=[mean(), stderr(), strict_accuracy(), cleo_accuracy(), unreadable()])
def cleo_bench_scorer(
    scoring: str = "strict", dps: int = 80, tolerance: float = 1e-6, judge: Json | None = None
) -> Any:
    async def score(state: Any, target: Any) -> Any:
        from mathgate.cleo.scoring import scored

        return await scored(state, scoring, dps, tolerance, judge)

    return score

"""`mathgate cleo`: Cleo Bench's commands. Results go to standard output, and progress to standard error."""

import math
from pathlib import Path
from typing import Any

import click

from mathgate.cleo import store
from mathgate.errors import printable
from mathgate.files import Json

_FILE = click.Path(dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_date = click.option(
    "--snapshot-date", default=store.SNAPSHOT_DATE, help="The snapshot's label, and its folder's name."
)
_jobs = click.option("--jobs", type=click.IntRange(min=1), help="Processes to use. Default: one for each core.")


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrder, context_settings={"show_default": True})
def command() -> None:
    """Turn Cleo's Stack Exchange answers into a validated data set of integrals."""


def _print(summary: Json) -> None:
    click.echo(store.as_json(summary), nl=False)


def _finite(ctx: click.Context, parameter: click.Parameter, value: float) -> float:
    if not math.isfinite(value):
        raise click.BadParameter("give a number such as 1e-6.")
    return value


@command.command()
@click.option("--account-id", type=int, default=3364210, help="The user's network account.")
@click.option("--site", default="math.stackexchange")
@_date
@click.option("--stackexchange-key", "key", envvar="STACKEXCHANGE_KEY", show_envvar=True, help="Raises the quota.")
@click.option("--api-url", default="https://api.stackexchange.com/2.3")
@click.option("--retries", type=click.IntRange(min=0), default=4, help="Further tries of a request that fails.")
@click.option("--force", "--overwrite", is_flag=True, help="Replace a snapshot that has different content.")
def fetch(**flags: Any) -> None:
    """Download a snapshot into data/raw. Run it again to resume."""
    from mathgate.cleo.fetch import fetch

    _print(fetch(**flags))


@command.command()
@_date
@click.option("--raw-bundle-path", type=_FILE, help="Default: that date's bundle.json in data/raw.")
@click.option("--output-path", type=_FILE, default=store.DATASET)
@_jobs
def build(snapshot_date: str, raw_bundle_path: Path | None, output_path: Path, jobs: int | None) -> None:
    """Find each thread's integral and references."""
    from mathgate.cleo.build import build

    _print(build(raw_bundle_path or store.bundle_path(snapshot_date), output_path, snapshot_date, jobs))


@command.command()
@click.option("--input-path", type=_FILE, default=store.DATASET)
@click.option("--output-path", type=_FILE, help="Default: the input.")
@click.option("--scorable-path", type=_FILE, default=store.SCORABLE)
@click.option("--unresolved-path", type=_FILE, default=store.QUEUE, help="The review queue.")
@click.option("--overrides-path", type=_FILE, help=f"Default: {store.OVERRIDES}, if it exists.")
@click.option("--no-overrides", is_flag=True, help="Apply no overrides, and undo earlier ones.")
@click.option("--parser-repair-model", metavar="MODEL", help="An Inspect model that respells unreadable formulas.")
@click.option("--parser-repair-base-url", metavar="URL", help="That model's server.")
@click.option("--dps", type=click.IntRange(1, 1000), default=80, help="The digits to compute.")
@click.option("--tolerance", type=click.FloatRange(min=0), default=1e-6, callback=_finite, help="For numeric_pass_*.")
@_jobs
def validate(**flags: Any) -> None:
    """Check each reference against its integral."""
    from mathgate.cleo.validate import validate

    _print(validate(**flags))


@command.command()
@click.option("--unresolved-path", type=_FILE, default=store.QUEUE)
@click.option("--overrides-path", type=_FILE, default=store.OVERRIDES)
@click.option("--start-item", metavar="ID|POSITION", help="Where to start.")
@click.option("--no-auto-save", is_flag=True, help="Save only on s and q.")
def review(unresolved_path: Path, overrides_path: Path, start_item: str | None, no_auto_save: bool) -> None:
    """Mend the queued items by hand."""
    from mathgate.cleo.review import review

    _print(review(unresolved_path, overrides_path, start_item, not no_auto_save))


@command.command("export-inspect")
@click.option("--input-path", type=_FILE, default=store.DATASET)
@click.option("--output-dir", type=_FOLDER, default=store.EXPORTS)
@click.option("--include-unscorable", is_flag=True, help="Export every item. The tasks still ask only scorable ones.")
def export_inspect(input_path: Path, output_dir: Path, include_unscorable: bool) -> None:
    """Write the scorable items as Inspect samples."""
    from mathgate.cleo.export import export

    _print(export(input_path, output_dir, include_unscorable))


@command.command("summarize-eval")
@click.option("--log-dir", type=_FOLDER, default="logs")
@click.option("--output-path", type=_FILE, default="reports/eval_summary.json")
def summarize_eval(log_dir: Path, output_path: Path) -> None:
    """Gather the results of Inspect's logs."""
    from mathgate.cleo.logs import summarize

    _print(summarize(log_dir, output_path))


@command.command()
@click.option(
    "--dataset", type=_FILE, default=store.EXPORTS / f"{store.TASKS[0]}.jsonl", help="An export, or a validated file."
)
@click.option("--logs-dir", type=_FOLDER, default="logs", help="Inspect's logs.")
@click.option("--reports-dir", type=_FOLDER, default="reports", help="mathgate's reports.")
@click.option("--count", type=click.IntRange(min=1), default=5, help="How many rows to pick.")
@click.option("--seed", type=int, help="Makes the choice repeatable.")
@click.option("--show-tried", is_flag=True, help="List the ids that were tried.")
@click.option("--pool", type=click.Choice(["all", "scorable"]), default="all", help="The rows to pick from.")
@click.option("--output", type=_FILE, help="The subset. Default: a new file in data/inspect/subsets.")
@click.option("--task", type=click.Choice(["auto", *store.TASKS]), default="auto", help="auto goes by the file's name.")
@click.option("--model", help="Only this model's runs count. Default: all count, and the command names DeepSeek V3.2.")
@click.option("--judge-model", default="openrouter/openai/gpt-oss-120b:free")
@click.option("--base-url", help="The model's server. Default: OpenRouter's, for its models.")
@click.option("--math-key-env", help="The variable with the model's key. Default: OPENROUTER_API_KEY_MATH, likewise.")
@click.option("--judge-key-env", default="OPENROUTER_API_KEY_JUDGE", help="The variable with the judge's key.")
@click.option("--reasoning-effort", default="high", help="Empty leaves it out.")
@click.option("--max-tokens", default=65535, help="0 leaves it out.")
@click.option("--judge-max-tokens", default=8192, help="0 leaves it out.")
@click.option("--judge-use-sagemath-mcp", is_flag=True)
@click.option("--judge-sagemath-mcp-command", default="sagemath-mcp")
@click.option("--judge-sagemath-mcp-args", default="", help="Separated by commas.")
@click.option("--solver-use-sagemath-mcp", is_flag=True)
@click.option("--solver-require-sagemath-tool-call", is_flag=True)
@click.option("--solver-sagemath-mcp-command", default="sagemath-mcp")
@click.option("--solver-sagemath-mcp-args", default="", help="Separated by commas.")
@click.option("--solver-sagemath-mcp-tools", default="evaluate_sage,calculate_expression")
@click.option("--solver-sagemath-tool-choice", type=click.Choice(["auto", "any", "none"]), default="auto")
@click.option("--sagemath-allow-imports", is_flag=True)
@click.option("--sagemath-allowed-imports", default="", help="The only modules that may be imported.")
@click.option("--sagemath-eval-timeout-seconds", default=300.0)
def pick(**flags: Any) -> None:
    """Sample untried items, and print the command to run."""
    from mathgate.cleo.pick import pick

    for line in pick(flags):
        click.echo(printable(line))

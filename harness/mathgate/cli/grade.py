"""`mathgate grade`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from mathgate.cli._shared import FILE, run_options, settings_from, show
from mathgate.errors import MathgateError, clip
from mathgate.files import Json, atomic_writer
from mathgate.grading.properties.forms import FORMS
from mathgate.kinds.facts import Record
from mathgate.kinds.recorded import differences
from mathgate.reports.report import Report
from mathgate.reports.summary import Line, summary_lines
from mathgate.reports.tables import tally
from mathgate.run.outputs import Graded, graded_against, graded_alone
from mathgate.systems.recording import Recording

_COLUMNS = ("gold", "response", "question")
_ERRORS_SHOWN = 5
_SPEC_KEYS = ("form", "rounding", "tolerance", "suite")


@click.command()
@click.argument("file", type=FILE)
@click.option("-o", "--output", type=FILE, help="Write each row's verdict here, as JSONL.")
@click.option("--gold", metavar="COLUMN", help="The column of expected answers, if its name is unusual.")
@click.option("--response", metavar="COLUMN", help="The column of the model's replies, if its name is unusual.")
@click.option("--question", metavar="COLUMN", help="The column of questions, if its name is unusual.")
@click.option("--form", type=click.Choice(FORMS), help="A form that answers must have.")
@click.option(
    "--rounding", type=click.IntRange(1, 100), help="Accept decimals rounded to this many significant digits."
)
@click.option("--tolerance", type=click.FloatRange(0), help="Accept numbers within this relative error.")
@click.option("--data", metavar="FILE|BENCHMARK", help="Take the golds from this data file, spec or benchmark.")
@click.option("--suite", metavar="NAME", help="The name under which its reports pair with others. Default: the file's.")
def command(file: Path, output: Path | None, data: str | None, **given: Any) -> None:
    """Grade a FILE of existing outputs: rows with a gold and replies, a log of lm-eval, Inspect or lighteval, or the
    results of a batch.

    Writes reports, decides gates, and lists each verdict of the file's own that differs from ours.
    """
    if output and output.resolve() in (file.resolve(), Path(data or file).resolve()):
        raise MathgateError(f"{output}: is the file being graded. Write the verdicts to another.")
    graded = _graded(file, data, _taken(given, _COLUMNS), _taken(given, _SPEC_KEYS))
    if output:
        with atomic_writer(output) as written:
            written.writelines(json.dumps(_verdict(record)) + "\n" for record in graded.records)
    report, paths = graded.written(settings_from(given))
    show((line, None) for line in _lines(report))
    first, *rest = summary_lines(report, paths)
    show([_headline(report) or first, *rest])
    # Without a gate it only lists verdicts, and a row with no reply is one of them.
    sys.exit(report.verdict.exit_code if report.decisions else 0)


command.params += run_options("gate", "baseline", "report-dir", "csv")


def _graded(file: Path, data: str | None, named: Json, keys: Json) -> Graded:
    if data and "suite" in keys:
        raise MathgateError("--data names the suite. Leave out --suite, or set `suite` in a spec.")
    recording = Recording(file, named)
    if not recording.outputs:
        raise MathgateError(f"{file}: has no rows or samples. Give a file of replies, or a log written with them.")
    return graded_against(recording, data, keys) if data else graded_alone(recording, keys)


def _taken(given: Json, names: tuple[str, ...]) -> Json:
    values = {name: given.pop(name) for name in names}
    return {name: value for name, value in values.items() if value is not None}


def _verdict(record: Record) -> Json:
    facts = {"outcome": record["outcome"], "reason": record["reason"], "answer": record.get("answer")}
    gold, theirs = record["item"].get("answer"), record.get("theirs", {})
    return {"id": record["id"], "sample": record["sample"], **facts, "gold": gold, "theirs": theirs}


def _lines(report: Report) -> Iterator[str]:
    for result in report.results:
        for one in differences(result.rows):
            row = one.row
            name = f"{row['id']} (sample {row['sample']})" if result.suite.spec.repeats > 1 else row["id"]
            yield f"{name}: {one.scorer} says {one.theirs}, mathgate says {row['outcome']}. {clip(row['reason'], 200)}"
        errors = [row for row in result.rows if row["outcome"] == "error"]
        yield from (f"{row['id']}: error. {clip(row['reason'], 300)}" for row in errors[:_ERRORS_SHOWN])


def _headline(report: Report) -> Line | None:
    result, *others = report.results
    return (
        None if others else (f"{len(result.rows)} graded: accuracy {result.metrics['accuracy']}; {tally(result)}", None)
    )

"""`mathgate grade`."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from mathgate.cli._shared import FILE, show
from mathgate.errors import MathgateError, clip
from mathgate.files import Json, atomic_writer
from mathgate.grading.properties.forms import FORMS
from mathgate.grading.verify import verify
from mathgate.kinds.solving import verdict_facts
from mathgate.reports.metrics import share
from mathgate.specs.outputs import Output, read_outputs
from mathgate.specs.validation import located


@click.command()
@click.argument("file", type=FILE)
@click.option("-o", "--output", type=FILE, help="Write each row's verdict here, as JSONL.")
@click.option("--gold", metavar="COLUMN", help="The column of expected answers, if its name is unusual.")
@click.option("--response", metavar="COLUMN", help="The column of the model's replies, if its name is unusual.")
@click.option("--question", metavar="COLUMN", help="The column of questions, if its name is unusual.")
@click.option("--form", type=click.Choice(FORMS), help="A form that answers must have.")
@click.option("--rounding", type=click.IntRange(1), help="Accept decimals rounded to this many significant digits.")
@click.option("--tolerance", type=click.FloatRange(0), help="Accept numbers within this relative error.")
def command(
    file: Path, output: Path | None, gold: str | None, response: str | None, question: str | None, **marking: Any
) -> None:
    """Grade a FILE of existing outputs: rows with a gold and a response, or a sample log of lm-eval or Inspect.

    Where the file has verdicts of its own, lists each that differs from ours.
    """
    if output and output.resolve() == file.resolve():
        raise MathgateError(f"{output}: is the file being graded. Write the verdicts to another.")
    named = {"gold": gold, "response": response, "question": question}
    rows = [_graded(one, marking) for one in read_outputs(file, {key: name for key, name in named.items() if name})]
    if not rows:
        raise MathgateError(f"{file}: has no samples. Give a log that was written with them.")
    if output:
        with atomic_writer(output) as written:
            written.writelines(json.dumps(row) + "\n" for row in rows)
    show((line, None) for line in _lines(rows))


def _lines(rows: list[Json]) -> Iterator[str]:
    """Each verdict of the file's own that differs from ours, and then the totals."""
    totals = []
    for scorer in dict.fromkeys(name for row in rows for name in row["theirs"]):
        scored = [row for row in rows if scorer in row["theirs"]]
        differing = [row for row in scored if row["theirs"][scorer] != (row["outcome"] == "correct")]
        for row in differing:
            theirs = "correct" if row["theirs"][scorer] else "wrong"
            yield f"{row['id']}: {scorer} says {theirs}, mathgate says {row['outcome']}. {clip(row['reason'], 200)}"
        right = sum(row["theirs"][scorer] for row in scored)
        totals.append(f"{scorer} has {right} of {len(scored)} correct, and differs from mathgate on {len(differing)}.")
    yield from totals
    counts = Counter(row["outcome"] for row in rows)
    tally = ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common())
    yield f"{len(rows)} graded: accuracy {share(counts['correct'], len(rows))}; {tally}"


def _graded(output: Output, marking: Json) -> Json:
    facts: Json = {"outcome": "error", "reason": "The file has no reply for it.", "answer": None}
    if output.response is not None:
        golds = output.gold if output.alternatives and isinstance(output.gold, list) and output.gold else [output.gold]
        with located(output.where):
            verdicts = [verify(gold, output.response, output.question, **marking) for gold in golds]
        best = min(verdicts, key=lambda verdict: ("equal", "unresolved", "different").index(verdict.status))
        facts = verdict_facts(best, {"finish": "length" if output.is_cut_off else "stop"})
    return {"id": output.id, **facts, "gold": output.gold, "theirs": output.theirs}

"""`mathgate verify`: one verdict, explained."""

import json
import sys
from dataclasses import asdict

import click

from mathgate.errors import clip, printable
from mathgate.grading.properties.forms import FORMS
from mathgate.grading.verify import verify

_EXIT_CODES = {"equal": 0, "different": 1, "unresolved": 10}
_CHECKS = ("solves", "antiderivative", "span")
_COLOURS = {"equal": "green", "different": "red", "unresolved": "yellow"}


# Unknown options are kept as arguments, so that -3 and -x can be answers.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("gold")
@click.argument("answer")
@click.option("--question", help="The question, for its options and the rounding that it asks for.")
@click.option("--form", metavar="FORM", help=f"A form that the answer must have: {', '.join(FORMS)}.")
@click.option("--rounding", type=int, metavar="DIGITS", help="Accept a rounding to this many significant digits.")
@click.option("--tolerance", type=float, help="Accept a number within this relative error.")
@click.option("--check", type=click.Choice(_CHECKS), help="Take GOLD for this kind of problem, to put the answer into.")
@click.option("--general", is_flag=True, help="With --check, ask for the whole family of solutions.")
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
def command(
    gold: str,
    answer: str,
    question: str | None,
    form: str | None,
    rounding: int | None,
    tolerance: float | None,
    check: str | None,
    general: bool,
    as_json: bool,
) -> None:
    """Compare an answer with the gold, and explain the verdict.

    ANSWER may be a whole reply, or - to read it from standard input. The exit code is 0 for equal, 1 for
    different and 10 for unresolved.
    """
    response = sys.stdin.buffer.read().decode(errors="replace") if answer == "-" else answer
    if general and not check:
        raise click.UsageError("--general needs --check, as in: --check solves --general.")
    problem = {check: gold, "general": general} if check else None
    expected = None if check else gold
    verdict = verify(expected, response, question, form=form, rounding=rounding, tolerance=tolerance, check=problem)
    if as_json:
        click.echo(json.dumps(asdict(verdict)))
    else:
        click.secho(verdict.status, fg=_COLOURS[verdict.status], bold=True)
        click.echo(f"answer: {'(none found)' if verdict.answer is None else printable(clip(verdict.answer, 500))}")
        click.echo(f"reason: {printable(verdict.reason)}")
    sys.exit(_EXIT_CODES[verdict.status])

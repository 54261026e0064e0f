"""`mathgate eval`: the value of a formula."""

import json
import sys
from fractions import Fraction

import click

from mathgate.errors import MathgateError
from mathgate.maths.evaluate import DEFAULT_BUDGET, evaluate
from mathgate.maths.syntax.readings import Elliptic

_EXIT_CODES = {"ok": 0, "diverges": 1, "unresolved": 10}


def _binding(text: str) -> tuple[str, Fraction]:
    name, _, value = text.partition("=")
    try:
        return name.strip().lstrip("\\"), Fraction(value)
    except (ValueError, ZeroDivisionError):
        raise MathgateError(f"--let got {text!r}. Give a letter and a rational number, such as a=3/2.") from None


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("latex")
@click.option("--digits", type=int, default=30, show_default=True, help="Significant digits to seek.")
@click.option(
    "--elliptic",
    type=click.Choice(["modulus", "parameter"]),
    default="modulus",
    show_default=True,
    help="What the elliptic integrals K, E, F and Pi take.",
)
@click.option("--notation", metavar="LETTER=MEANING", multiple=True, help="Say what a letter is, as in H=hermite.")
@click.option("--let", "bindings", metavar="NAME=VALUE", multiple=True, help="Give a letter a rational value.")
@click.option("--effort", type=click.FloatRange(min=0, min_open=True), default=1, help="Multiply the work allowed.")
@click.option("--json", "as_json", is_flag=True, help="Print status, value, digits and reason as JSON.")
def command(
    latex: str,
    digits: int,
    elliptic: Elliptic,
    notation: tuple[str, ...],
    bindings: tuple[str, ...],
    effort: float,
    as_json: bool,
) -> None:
    """Evaluate a closed form, integral or series.

    LATEX may be - to read standard input. Exits with 1 if it diverges, and with 10 if it is unresolved.
    """
    text = sys.stdin.read() if latex == "-" else latex
    values = dict(map(_binding, bindings))
    meanings = dict(one.partition("=")[::2] for one in notation)
    result = evaluate(
        text, digits, elliptic=elliptic, notation=meanings, bindings=values, budget=effort * DEFAULT_BUDGET
    )
    value = str(result) if result.status == "ok" else None
    if as_json:
        click.echo(
            json.dumps({"status": result.status, "value": value, "digits": result.digits, "reason": result.reason})
        )
    else:
        click.echo(result)
        if result.status == "ok":
            short = f" of the {digits} sought" if result.digits < digits else ""
            click.echo(f"{result.digits} digits{short}. {result.reason}")
    raise SystemExit(_EXIT_CODES[result.status])

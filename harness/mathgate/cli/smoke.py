"""`mathgate smoke`."""

import asyncio
import tempfile
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

import click
import pytest

from mathgate.cli._shared import run_options
from mathgate.cli.run import PASSING_ON, run_pytest
from mathgate.errors import MathgateError
from mathgate.plugin.options import SUBCOMMAND
from mathgate.systems.smoke.server import SmokeServer


@click.command(
    context_settings=PASSING_ON,
    params=run_options("repeats", "seed", "concurrency", "public-bench", "gate", "baseline", "report-dir", "csv"),
)
@click.option(
    "--mistakes", type=click.FloatRange(0, 1), default=0.0, help="The share of requests to get wrong on purpose."
)
@click.option("--serve", type=click.IntRange(0, 65535), metavar="PORT", help="Only serve the generator, on loopback.")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[PYTEST OPTIONS]...")
def command(mistakes: float, serve: int | None, arguments: tuple[str, ...], **given: Any) -> None:
    """Run the generation benchmark against a small built-in generator, with no services."""
    if serve is not None:
        with suppress(KeyboardInterrupt):
            asyncio.run(_serve(SmokeServer(mistakes, seed=given["seed"] or 0, port=serve)))
        return
    spec = files("mathgate.specs").joinpath("smoke.yaml").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "smoke.yaml")
        path.write_text(spec.replace("mistakes: 0", f"mistakes: {mistakes}"), encoding="utf-8")
        run_pytest([str(path), f"--rootdir={folder}", *arguments], given, [_AsSmoke(mistakes)])


class _AsSmoke:
    """The spec's file is gone once the run ends."""

    def __init__(self, mistakes: float) -> None:
        self._words = ["smoke", "--mistakes", str(mistakes)]

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[SUBCOMMAND] = self._words


async def _serve(server: SmokeServer) -> None:
    try:
        click.echo(f"Serving POST /api/generate at {await server.url()}. Ctrl-C ends it.")
        await asyncio.Event().wait()
    except OSError as error:
        raise MathgateError(f"The port cannot be used ({error.strerror}). Choose another with --serve.") from error
    finally:
        await server.close()

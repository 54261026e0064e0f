"""The `mathgate` command. Each public module here is one subcommand and exposes it as `command`."""

import gc
import pkgutil
from importlib import import_module
from typing import Any

import click

from mathgate import __version__
from mathgate.errors import MathgateError, printable


class Refusal(click.ClickException):
    """Bad input, reported with the exit code of a usage error."""

    exit_code = 2


class Subcommands(click.Group):
    """Imports a subcommand only when it is used, so that quick commands start quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        # Imports make many objects and no garbage, so collecting meanwhile only delays the start.
        gc.disable()
        try:
            command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        finally:
            gc.freeze()
            gc.enable()
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MathgateError as error:
            raise Refusal(printable(str(error))) from error


@click.group(cls=Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="mathgate")
def main() -> None:
    """Test the mathematics of language models and problem generators."""

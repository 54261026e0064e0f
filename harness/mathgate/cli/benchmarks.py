"""`mathgate benchmarks`."""

import click

from mathgate.specs import benchmarks
from mathgate.specs.yaml_reader import read_yaml


@click.command()
@click.argument("name", required=False)
def command(name: str | None) -> None:
    """List the benchmarks that `mathgate run NAME` knows, or print the spec of one."""
    if name:
        click.echo(benchmarks.spec_path(name).read_text(encoding="utf-8"), nl=False)
        return
    width = max(map(len, benchmarks.names())) + 2
    for known in benchmarks.names():
        spec = read_yaml(benchmarks.spec_path(known))
        click.echo(f"{click.style(known.ljust(width), bold=True)}{spec['description']}")
        click.echo(f"{'':{width}}{spec['credit']}. Licence: {spec['licence']}")

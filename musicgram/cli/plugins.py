"""The subcommand that lists what is registered."""

import click

from musicgram.cli import options
from musicgram.registry import Registry


@click.command()
@options.as_json
@click.pass_obj
def plugins(registry: Registry, as_json: bool) -> None:
    """List the grammars, semirings, evaluators and more."""
    from musicgram.rendering.records import json_line
    from musicgram.rendering.terminal import table

    fields = ("kind", "name", "plugin")
    rows = [entry[:3] for entry in registry.entries() if entry.kind != "default"]
    records = (json_line(dict(zip(fields, row, strict=True))) for row in rows)
    click.echo("\n".join(records if as_json else table([fields, *rows])))

"""Printing the results of a plugin's subcommand as the host's own subcommands do."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import click

from musicgram.cli.console import as_error, complain
from musicgram.errors import MusicgramError, located
from musicgram.rendering.text import printable
lazy from musicgram.rendering.records import error_record, json_line


def print_result(record: Mapping[str, Any], text: str, as_json: bool) -> None:
    """Print `record` as one line of JSON, or else `text` with nothing that a terminal obeys."""
    if as_json:
        click.echo(json_line(dict(record)))
    elif text:
        click.echo("\n".join(map(printable, text.split("\n"))))


def each_input(names: Iterable[str], work: Callable[[str], object], as_json: bool) -> None:
    """Do `work` on each input. One that fails is reported, and makes the exit status 1."""
    failed = False
    for name in names:
        try:
            with located(name):
                try:
                    work(name)
                except Exception as error:
                    raise as_error(error) from None
        except MusicgramError as error:
            failed = True
            complain(str(error))
            if as_json:
                click.echo(json_line(error_record(error)))
    if failed:
        raise click.exceptions.Exit(1)

"""Talking to the user on stderr."""

import sys
lazy from traceback import walk_tb

import click

from musicgram.rendering.text import printable

WIPE = "\r\x1b[K"
ARGUMENTS = "musicgram.arguments"
"""Where the context's ``meta`` has the arguments of the subcommand, as they were typed."""


def warn(message: str, source: str = "") -> None:
    """Print one warning."""
    _say("note", "yellow", f"{source}: {message}" if source else message)


def complain(message: str) -> None:
    """Print one error."""
    _say("error", "red", message)


def is_lost_output(error: Exception) -> bool:
    """Tell whether an error comes from printing, as to a closed pipe or a full disk."""
    printers = click.echo.__code__, _say.__code__
    printing = any(frame.f_code in printers for frame, _ in walk_tb(error.__traceback__))
    return isinstance(error, BrokenPipeError) or (isinstance(error, OSError) and printing)


def _say(kind: str, colour: str, message: str) -> None:
    if sys.stdout:
        sys.stdout.flush()
    if sys.stderr.isatty():
        click.echo(WIPE, nl=False, err=True)  # a bar of progress may be on this line
    click.echo(f"{click.style(kind + ':', fg=colour, bold=True)} {printable(message)}", err=True)

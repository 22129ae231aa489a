"""Talking to the user on stderr."""

import sys

import click

from musicgram.errors import MusicgramError
from musicgram.registry import describe
from musicgram.rendering.text import printable


def warn(message: str, source: str = "") -> None:
    """Print one warning."""
    _say("note", "yellow", f"{source}: {message}" if source else message)


def complain(message: str) -> None:
    """Print one error."""
    _say("error", "red", message)


def as_error(error: Exception) -> MusicgramError:
    """Return any exception, such as one from a plugin's code, as an error of one line."""
    if isinstance(error, MusicgramError):
        return error
    context = click.get_current_context(silent=True)
    if isinstance(error, BrokenPipeError) or (context and context.find_root().params.get("debug")):
        raise error
    if isinstance(error, OSError) and error.strerror:
        return MusicgramError(f"{error.strerror}.", *filter(None, [str(error.filename or "")]))
    return MusicgramError(
        f"{describe(error)}. Run 'musicgram --debug ...' to see how it got there."
    )


def _say(kind: str, colour: str, message: str) -> None:
    sys.stdout.flush()
    click.echo(f"{click.style(kind + ':', fg=colour, bold=True)} {printable(message)}", err=True)

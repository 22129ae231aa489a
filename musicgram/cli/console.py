"""Talking to the user on stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
lazy from traceback import walk_tb

import click

from musicgram.errors import MusicgramError
from musicgram.registry import describe
from musicgram.rendering.text import printable

ARGUMENTS = "musicgram.arguments"
"""Where the context's ``meta`` has the arguments of the subcommand, as they were typed."""


def warn(message: str, source: str = "") -> None:
    """Print one warning."""
    _say("note", "yellow", f"{source}: {message}" if source else message)


def complain(message: str) -> None:
    """Print one error."""
    _say("error", "red", message)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Give a function that moves a bar to a share from 0 to 1. It shows on a terminal alone."""
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=1000, label=label, file=sys.stderr, hidden=hidden) as bar:
        yield lambda share: bar.update(round(1000 * share) - bar.pos)


def as_error(error: Exception) -> MusicgramError:
    """Return any exception, such as one from a plugin's code, as an error of one line."""
    if isinstance(error, MusicgramError):
        return error
    context = click.get_current_context(silent=True)
    if is_lost_output(error) or (context and context.find_root().params.get("debug")):
        raise error
    if isinstance(error, MemoryError):
        return MusicgramError("there is not enough memory. Split the input.")
    if isinstance(error, OSError) and error.strerror:
        return MusicgramError(f"{error.strerror}.", *filter(None, [str(error.filename or "")]))
    return MusicgramError(
        f"{describe(error)}. Run 'musicgram --debug ...' to see how it got there."
    )


def is_lost_output(error: Exception) -> bool:
    """Tell whether an error comes from printing, as to a closed pipe or a full disk."""
    printers = click.echo.__code__, _say.__code__
    printing = any(frame.f_code in printers for frame, _ in walk_tb(error.__traceback__))
    return isinstance(error, BrokenPipeError) or (isinstance(error, OSError) and printing)


def _say(kind: str, colour: str, message: str) -> None:
    if sys.stdout:
        sys.stdout.flush()
    click.echo(f"{click.style(kind + ':', fg=colour, bold=True)} {printable(message)}", err=True)

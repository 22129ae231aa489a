"""Turning whatever goes wrong into one line for the user."""

import click

from musicgram.cli.console import complain, is_lost_output
from musicgram.errors import MusicgramError
from musicgram.faults import describe
lazy from musicgram.rendering.records import error_record, json_line


def is_debugging() -> bool:
    """Tell whether ``--debug`` was given. A worker has no command line to ask."""
    context = click.get_current_context(silent=True)
    return bool(context and context.find_root().params.get("debug"))


def as_error(error: Exception, source: str = "", debug: bool = False) -> MusicgramError:
    """Return any exception as an error of one line, which names its `source`.

    With ``--debug``, an unexpected one is raised as it is.
    """
    if isinstance(error, MusicgramError):
        found = error
    elif debug or is_debugging() or is_lost_output(error):
        raise error
    elif isinstance(error, MemoryError):
        found = MusicgramError("there is not enough memory. Split the input.")
    elif isinstance(error, OSError) and error.strerror:
        found = MusicgramError(f"{error.strerror}.", *filter(None, [str(error.filename or "")]))
    else:
        advice = "Run 'musicgram --debug ...' to see how it got there."
        found = MusicgramError(f"{describe(error)}. {advice}")
    if source and source not in found.places:
        found.places.insert(0, source)
    return found.with_traceback(None)


def report_failure(error: MusicgramError, as_json: bool) -> None:
    """Print the error of one input, and with ``--json`` the line that stands for its result."""
    complain(str(error))
    if as_json:
        click.echo(json_line(error_record(error)))

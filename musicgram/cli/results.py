"""Printing the results of a plugin's subcommand as the host's own subcommands do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import click

from musicgram.cli.failures import as_error, report_failure
from musicgram.errors import OutputError
from musicgram.files import check_target, identities
from musicgram.rendering.text import printable
lazy from musicgram.importers.notes.notation import file_and_tune, score_names, stem_of
lazy from musicgram.rendering.records import json_line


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
            work(name)
        except Exception as error:
            failed = True
            report_failure(as_error(error, name), as_json)
    if failed:
        raise click.exceptions.Exit(1)


def each_score(
    sources: Iterable[str],
    outputs: Sequence[str],
    work: Callable[[str, list[str]], object],
    as_json: bool,
    also_read: Iterable[str | None] = (),
) -> None:
    """Like `each_input`, for each score of some files, folders and tune books.

    `work` also gets the score's own `outputs`, in which ``{name}`` stood for its name. None of
    them is a score, a file that is `also_read`, or the output of an earlier score.
    """
    names, written = score_names(sources), set[str]()
    if len(names) > 1 and not all("{name}" in output for output in outputs):
        raise click.UsageError("There are several scores. Put {name} in the output's name.")
    read = identities([*(file_and_tune(name)[0] for name in names), *filter(None, also_read)])

    def with_outputs(name: str) -> None:
        paths = [output.replace("{name}", stem_of(name)) for output in outputs]
        for path in paths:
            check_target(path, read)
            if path in written:
                raise OutputError("another score has this name. Give it another output.", path)
        work(name, paths)
        written.update(paths)

    each_input(names, with_outputs, as_json)

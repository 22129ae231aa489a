"""Progress on stderr, which shows on a terminal alone."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from shutil import get_terminal_size

import click

from musicgram.cli.console import WIPE


class Bar:
    """A line of progress. Unlike click's, it makes way for the lines of results."""

    def __init__(self, wanted: bool = True) -> None:
        self._wanted, self._shown = wanted and sys.stderr.isatty(), False
        self._start = self._drawn = time.monotonic()

    def show(self, label: str, share: float) -> None:
        """Say that a `share` of the work is done, from 0 to 1."""
        now = time.monotonic()
        if not self._wanted or (self._shown and now < self._drawn + 0.1):
            return
        text = f"[{'#' * int(30 * share):-<30}] {share:4.0%}  {label}"
        if share and now > self._start + 2:
            text += f", {timedelta(seconds=round((now - self._start) * (1 / share - 1)))} left"
        click.echo(f"\r{text[: get_terminal_size().columns - 1]}\x1b[K", nl=False, err=True)
        self._shown, self._drawn = True, now

    def close(self) -> None:
        """Wipe it, until it is next shown."""
        if self._shown:
            click.echo(WIPE, nl=False, err=True)
            self._shown = False


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Give a function that moves a bar to a share from 0 to 1. It shows on a terminal alone."""
    with closing(Bar()) as bar:
        bar.show(label, 0)
        yield lambda share: bar.show(label, share)

"""Doing a subcommand's work on each tune, in any number of processes, and printing it in order."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from datetime import timedelta
from functools import partial
from itertools import chain, islice
from shutil import get_terminal_size
from typing import Any, NamedTuple

import click

from musicgram.cli.console import as_error, complain, warn
from musicgram.cli.inputs import Inputs, changed
from musicgram.collection import AHEAD, Piece, readings_of, size_of
from musicgram.errors import MusicgramError, NoParseError, located
from musicgram.music.sheet import LeadSheet
from musicgram.registry import Registry
from musicgram.sharing.interrupts import uninterrupted
from musicgram.sharing.jobs import Jobs, share_out
lazy from musicgram.cli.outputs import Export, Outputs
lazy from musicgram.parsing.charts.engine import pinned
lazy from musicgram.rendering.records import error_record, json_line
lazy from musicgram.rendering.terminal import partial_text


class Result(NamedTuple):
    """What there is to print and to write for one tune."""

    text: str
    warnings: Sequence[str] = ()
    export: Export | None = None


class _Skipped(NamedTuple):
    source: str
    title: str


class _Report(NamedTuple):
    """What came of a tune. One that could not be read has no title, and one skipped no result."""

    source: str
    title: str | None
    result: Result | MusicgramError | None


class Tunes:
    """The tunes of some `inputs`. With `skipping`, all are read here, to learn their titles."""

    def __init__(self, inputs: Inputs, reference: bool = False, skipping: bool = False) -> None:
        pieces = inputs.pieces(reference=reference, eager=skipping)
        ahead = list(islice(pieces, AHEAD))
        self._first = [piece for _, piece in ahead]
        self.several = len(ahead) > 1
        self._inputs, self._pieces, self._skipping = inputs, chain(ahead, pieces), skipping
        self._shares: deque[float] = deque()
        self._failed, self._gap = False, ""

    def each(
        self,
        work: Callable[[LeadSheet], Result],
        jobs: Jobs,
        outputs: Outputs | None = None,
        *,
        parsing: bool = True,
    ) -> None:
        """Print and write what `work` returns for each tune, or print its error."""
        inputs, skipped = self._inputs, 0
        debug = click.get_current_context().find_root().params.get("debug", False)
        if parsing and self.several:
            work = pinned(work, size_of(self._first))
        task = partial(_reports, work, inputs.registry, inputs.changes, debug)
        if self.several or isinstance(jobs, str):
            results = share_out(task, self._wanted(outputs), jobs)
        else:
            results = (task(piece) for piece in self._wanted(outputs))
        with closing(results), closing(_Bar(self.several)) as bar:
            for reports in results:
                share = self._shares.popleft()
                for report in reports:
                    skipped += report.result is None
                    with uninterrupted():
                        self._deliver(report, outputs, bar)
                    bar.advance(share)
        if outputs and (written := outputs.finish()) and not inputs.as_json:
            click.echo(written)
        if skipped:
            warn(f"Skipped {skipped:,} that {'was' if skipped == 1 else 'were'} done.")
        if self._failed:
            raise click.exceptions.Exit(1)

    def _wanted(self, outputs: Outputs | None) -> Iterator[Piece | _Skipped]:
        for share, piece in self._pieces:
            self._shares.append(share)
            if self._skipping and outputs and isinstance(piece, LeadSheet):
                tune = _Skipped(piece.source, piece.title)
                yield tune if outputs.is_done(*tune) else piece
            else:
                yield piece

    def _deliver(self, report: _Report, outputs: Outputs | None, bar: _Bar) -> None:
        (source, title, result), as_json, written = report, self._inputs.as_json, ""
        if outputs and title is not None:
            try:
                with located(source):
                    written = outputs.add(source, title, getattr(result, "export", None))
            except MusicgramError as error:
                if outputs.joined:
                    raise
                result = error
        if isinstance(result, MusicgramError):
            self._failed = True
            bar.close()
            complain(str(result))
            if as_json:
                click.echo(json_line(error_record(result)))
            elif isinstance(result, NoParseError) and result.partial:
                click.echo(partial_text(result.partial))
        elif result:
            if sys.stdout.isatty() or (result.warnings and not as_json):
                bar.close()
            if text := result.text if as_json else written + result.text:
                click.echo(self._gap + text)
            if not as_json:
                self._gap = "\n" if "\n" in text else ""
                for warning in result.warnings:
                    warn(warning, source)


def _reports(
    work: Callable[[LeadSheet], Result],
    registry: Registry,
    changes: dict[str, Any],
    debug: bool,
    piece: Piece | _Skipped,
) -> list[_Report]:
    """Do a piece, perhaps in a worker, where there is no command line to ask."""
    if isinstance(piece, _Skipped):
        return [_Report(*piece, None)]

    def worded(error: Exception, source: str) -> MusicgramError:
        if debug and not isinstance(error, MusicgramError):
            raise error
        found = as_error(error)
        found.places[:0] = [source] * (source not in found.places)
        return found.with_traceback(None)

    reports = []
    try:
        for sheet in readings_of(piece, registry):
            if isinstance(sheet, MusicgramError):
                reports.append(_Report("", None, sheet))
                continue
            try:
                reports.append(_Report(sheet.source, sheet.title, work(changed(sheet, changes))))
            except Exception as error:
                reports.append(_Report(sheet.source, sheet.title, worded(error, sheet.source)))
    except Exception as error:  # an importer's
        reports.append(_Report("", None, worded(error, getattr(piece, "name", ""))))
    return reports


class _Bar:
    """A line of progress on a terminal. Unlike click's, it makes way for the lines of results."""

    def __init__(self, wanted: bool) -> None:
        self._wanted, self._shown = wanted and sys.stderr.isatty(), False
        self._start = self._drawn = time.monotonic()
        self._count = 0

    def advance(self, share: float) -> None:
        """Count a tune, with which a `share` of the work is done."""
        self._count += 1
        now = time.monotonic()
        if not self._wanted or (self._shown and now < self._drawn + 0.1):
            return
        text = f"[{'#' * int(30 * share):-<30}] {share:4.0%}  tune {self._count:,}"
        if share and now > self._start + 2:
            text += f", {timedelta(seconds=round((now - self._start) * (1 / share - 1)))} left"
        click.echo(f"\r{text[: get_terminal_size().columns - 1]}\x1b[K", nl=False, err=True)
        self._shown, self._drawn = True, now

    def close(self) -> None:
        """Wipe it, until the next tune."""
        if self._shown:
            click.echo("\r\x1b[K", nl=False, err=True)
            self._shown = False

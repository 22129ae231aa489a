"""Doing a subcommand's work on each tune, in any number of processes, and printing it in order."""

import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

import click

from musicgram.cli.console import warn
from musicgram.cli.failures import as_error, is_debugging, report_failure
from musicgram.cli.inputs import Inputs, changed
from musicgram.cli.progress import Bar
from musicgram.collection import AHEAD, Piece, readings_of, size_of
from musicgram.errors import MusicgramError, NoParseError, located
from musicgram.music.sheet import LeadSheet
from musicgram.registry import Registry
from musicgram.sharing.interrupts import uninterrupted
from musicgram.sharing.jobs import Jobs, share_out
lazy from musicgram.cli.outputs import Export, Outputs
lazy from musicgram.parsing.charts.engine import pinned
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
        inputs, count, skipped = self._inputs, 0, 0
        if parsing and self.several:
            work = pinned(work, size_of(self._first))
        task = partial(_reports, work, inputs.registry, inputs.changes, is_debugging())
        if self.several or isinstance(jobs, str):
            results = share_out(task, self._wanted(outputs), jobs)
        else:
            results = (task(piece) for piece in self._wanted(outputs))
        with closing(results), closing(Bar(self.several)) as bar:
            for reports in results:
                share = self._shares.popleft()
                for report in reports:
                    count, skipped = count + 1, skipped + (report.result is None)
                    with uninterrupted():
                        self._deliver(report, outputs, bar)
                    bar.show(f"tune {count:,}", share)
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

    def _deliver(self, report: _Report, outputs: Outputs | None, bar: Bar) -> None:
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
            report_failure(result, as_json)
            if not as_json and isinstance(result, NoParseError) and result.partial:
                click.echo(partial_text(result.partial))
        elif result:
            if sys.stdout.isatty():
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

    reports = []
    try:
        for sheet in readings_of(piece, registry):
            if isinstance(sheet, MusicgramError):
                reports.append(_Report("", None, sheet))
                continue
            try:
                result: Result | MusicgramError = work(changed(sheet, changes))
            except Exception as error:
                result = as_error(error, sheet.source, debug)
            reports.append(_Report(sheet.source, sheet.title, result))
    except Exception as error:  # an importer's
        reports.append(_Report("", None, as_error(error, getattr(piece, "name", ""), debug)))
    return reports

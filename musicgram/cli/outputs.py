"""Where ``analyze -o`` puts its tunes: a file for each, or one file for all."""

import os
import re
from collections import deque
from pathlib import Path
from typing import NamedTuple

import click

from musicgram.errors import OutputError
from musicgram.exporters.base import Joinable, find_exporter
from musicgram.files import check_target, write_file
from musicgram.registry import Registry
lazy from musicgram.analysis import Analysis, View
lazy from musicgram.cli.ledger import Ledger, Place
lazy from musicgram.cli.spool import Spool
lazy from musicgram.report.collection import cells, index, row

_NAME = "{name}"
_TREES = ".json", ".qtree"  # these may hold corrections, so only their own name replaces them


class Export(NamedTuple):
    """The file of one tune, and its cells in the index of reports."""

    data: bytes
    cells: str


def export(analysis: Analysis, output: str, view: View) -> Export:
    """Return what ``-o`` is to write for one tune. This much can be done in a worker."""
    data = find_exporter(output, analysis.registry)(analysis, view)
    return Export(data, cells(analysis) if output.lower().endswith(".html") else "")


class Outputs:
    """The files that one ``-o`` stands for. None may be among the `protected` inputs.

    ``{name}`` stands for each tune's title. Without it, several tunes share a file if its format
    can be joined, and reports go into a folder beside their index. A folder keeps a `Ledger` of
    what was made with these `settings`.
    """

    def __init__(
        self,
        output: str,
        registry: Registry,
        protected: set[tuple[int, int]],
        settings: object,
        *,
        several: bool,
        skipping: bool,
    ) -> None:
        exporter = find_exporter(output, registry)
        self._protected, self._pattern = protected, output
        self._whole = ""  # the file that is written last
        self._taken: dict[str, int] = {}  # each name, and the last number that was put after it
        self._last = "", 0
        self._ahead: deque[tuple[Place, str | None]] = deque()
        self._spool: Spool | None = None
        self._ledger: Ledger | None = None
        self._rows: list[str] = []
        path = Path(output)
        self._indexed = several and path.suffix.lower() == ".html"
        if self._indexed and _NAME in output:
            self._whole = os.path.join(_folder(output), "index.html")
            self._taken["index"] = 1
        elif self._indexed:
            self._whole, self._pattern = output, str(path.with_suffix("") / f"{_NAME}.html")
        elif skipping and _NAME not in output:
            pattern = path.with_stem(_NAME)
            raise click.UsageError(f"--skip-done needs a file for each tune: -o '{pattern}'.")
        elif several and _NAME not in output:
            if not isinstance(exporter, Joinable):
                pattern = path.with_stem(_NAME)
                raise click.UsageError(
                    f"There are several tunes. Give each its file: -o '{pattern}'."
                )
            self._whole, self._pattern = output, ""
        if self._whole:
            check_target(self._whole, protected)
        if not self._pattern and isinstance(exporter, Joinable):
            self._spool = click.get_current_context().with_resource(Spool(output, exporter))
        elif several or skipping:
            self._ledger = Ledger(_folder(self._pattern), settings, read=skipping)

    @property
    def joined(self) -> bool:
        """Whether all tunes go into one file, so that a failure to write ends the run."""
        return self._spool is not None

    def is_done(self, source: str, title: str) -> bool:
        """Tell whether an earlier run has written the next tune. Ask of all tunes, or of none."""
        place = self._place(source, title)
        self._ahead.append((place, self._ledger.note(place) if self._ledger else None))
        return self._ahead[-1][1] is not None

    def add(self, source: str, title: str, made: Export | None) -> str:
        """Write the next tune or keep it for `finish`, and return what to tell the user.

        A tune that has failed or is done has nothing to write, but still takes its name.
        """
        if self._spool:
            if made:
                self._spool.add(made.data)
            return ""
        place, note = self._ahead.popleft() if self._ahead else (self._place(source, title), None)
        if made:
            self._write(place.target, made.data)
            note = made.cells
            if self._ledger:
                self._ledger.add(place, note)
        if self._indexed and note:
            link = os.path.relpath(place.target, Path(self._whole).parent)
            self._rows.append(row(title, Path(link).as_posix(), note))
        return f"Wrote {place.target}" if made else ""

    def finish(self) -> str:
        """Write the file that holds or lists all the tunes, if there is one."""
        if self._rows:
            write_file(self._whole, index(self._rows))
        count = self._spool.finish() if self._spool else len(self._rows)
        return f"Wrote {self._whole}: {count} tune{'s' * (count > 1)}" if count else ""

    def _write(self, target: str, data: bytes) -> None:
        check_target(target, self._protected)
        if not (
            _NAME in self._pattern and target.lower().endswith(_TREES) and os.path.isfile(target)
        ):
            write_file(target, data)
        elif Path(target).read_bytes() != data:
            cause = "this has another analysis, perhaps your own. Remove it, or move it."
            raise OutputError(cause, target)

    def _place(self, source: str, title: str) -> Place:
        """Give the next tune a safe name that is not yet taken."""
        name = stem = "-".join(re.findall(r"\w+", title.lower().replace("'", "")))[:60] or "tune"
        while name in self._taken:
            self._taken[stem] += 1
            name = f"{stem}-{self._taken[stem]}"
        self._taken[name] = 1
        self._last = source, self._last[1] + 1 if source == self._last[0] else 0
        return Place(self._pattern.replace(_NAME, name), *self._last)


def _folder(pattern: str) -> str:
    return os.path.dirname(pattern.partition(_NAME)[0])

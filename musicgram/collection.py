"""Working through many tunes, of which only a few are held at a time."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from math import inf
from typing import Any, Literal, NamedTuple

from musicgram.errors import MusicgramError, located
from musicgram.importers.base import Reading
from musicgram.importers.folders import files_of
from musicgram.importers.sources import Source, readings, tunes_in, unpacked_files
from musicgram.music.sheet import LeadSheet
from musicgram.registry import Registry, installed
from musicgram.sharing.jobs import Jobs, share_out
lazy from musicgram.analysis import Analysis
lazy from musicgram.analyzing import analyze
lazy from musicgram.learning.library import ModelLike, load_model
lazy from musicgram.parsing.charts.engine import items_in, pinned

AHEAD = 9
"""Fewer files than this may hold all the tunes, so they are never left unread."""

_SMALL = 20_000  # a file of so many bytes holds few
_SCORES = ".musicxml", ".xml", ".mxl"


class Unread(NamedTuple):
    """A file with few tunes. Reading it can cost as much as analysing it, so a worker does both."""

    name: str
    data: bytes


type Piece = Reading | Unread


class Reader:
    """Cuts files into pieces of work. Unless it is `eager`, most files are left unread."""

    def __init__(self, registry: Registry, eager: bool = False) -> None:
        self._importers, self._eager, self._count = registry.working("importer"), eager, 0

    def pieces(self, name: str) -> Iterator[tuple[float, Piece]]:
        """Yield those of a file or a zip, each with the share of it that is then done."""
        files = unpacked_files(name, self._importers)
        for place, (member, content) in enumerate(files):
            self._count += 1
            for share, piece in self._cut(member, content):
                yield (place + share) / len(files), piece

    def _cut(self, name: str, content: Callable[[], bytes]) -> Iterable[tuple[float, Piece]]:
        try:
            with located(name):
                data = content()
        except MusicgramError as error:
            return [(1, error)]
        few = len(data) < _SMALL or name.lower().endswith(_SCORES)
        if few and self._count >= AHEAD and not self._eager:
            return [(1, Unread(name, data))]
        return tunes_in(name, data, self._importers)


def readings_of(piece: Piece, registry: Registry) -> Iterable[Reading]:
    """Return the tunes of a piece, or the errors that stand in their place."""
    if not isinstance(piece, Unread):
        return [piece]
    importers = registry.remember("importers", partial(registry.working, "importer"))
    return (reading for _, reading in tunes_in(*piece, importers))


def size_of(pieces: Sequence[Piece]) -> float:
    """Return the chart items of a job, for `pinned`, from the first `AHEAD` of its pieces."""
    return items_in(p for p in pieces if isinstance(p, LeadSheet)) if len(pieces) < AHEAD else inf


def analyze_all(
    sources: Source | Iterable[Source],
    model: ModelLike = None,
    *,
    top: int = 0,
    cyclic: bool = False,
    errors: Literal["raise", "yield"] = "raise",
    jobs: Jobs = None,
    registry: Registry | None = None,
) -> Iterator[Analysis | MusicgramError]:
    """Yield the analysis of each tune in order, as `analyze` gives it.

    Parameters
    ----------
    sources
        A file, a zip or a folder, or any number of things that `read_all` takes.
    errors
        With ``"yield"``, a bad tune gives its error, and the other tunes are still done.
    jobs
        So many processes, -1 for one on each core, or the address of a dask scheduler.

    Examples
    --------
    >>> [one.tree.label for one in analyze_all(["example:blues", "example:blues"])]
    ['F7', 'F7']
    """
    registry = registry or installed()
    asked = None if model is None else load_model(model, registry=registry)
    inputs = [model] if isinstance(model, str | os.PathLike) else []
    one = partial(analyze, model=asked, top=top, cyclic=cyclic, registry=registry)
    pieces = _pieces(sources, registry)
    ahead = list(islice(pieces, AHEAD))
    work = pinned(partial(_analyses, one, registry), size_of(ahead))
    for found in share_out(work, chain(ahead, pieces), jobs):
        for analysis in found:
            if isinstance(analysis, MusicgramError):
                if errors != "yield":
                    raise analysis
                yield analysis
                continue
            basis = analysis.basis
            if basis is None:  # it has stayed behind in its worker
                basis = asked or load_model(registry=registry)
            yield replace(analysis, registry=registry, basis=basis, inputs=inputs)


def _pieces(sources: Source | Iterable[Source], registry: Registry) -> Iterator[Piece]:
    reader = Reader(registry)
    is_one = isinstance(sources, str) or hasattr(sources, "isStream")  # these can be iterated too
    every: Any = sources if isinstance(sources, Iterable) and not is_one else [sources]
    for source in every:
        if isinstance(source, str | os.PathLike):
            for name in files_of(source, registry.working("importer")):
                yield from (piece for _, piece in reader.pieces(name))
            continue
        try:
            yield from readings(source, registry=registry)
        except MusicgramError as error:
            yield error


def _analyses(
    one: Callable[[LeadSheet], Analysis], registry: Registry, piece: Piece
) -> list[Analysis | MusicgramError]:
    found: list[Analysis | MusicgramError] = []
    for reading in readings_of(piece, registry):
        try:
            found.append(reading if isinstance(reading, MusicgramError) else one(reading))
        except MusicgramError as error:
            found.append(error)
    return found

"""An analysis: a derivation of a piece, and all that follows from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

import msgspec
lazy from matplotlib.axes import Axes
lazy from networkx import DiGraph

from musicgram import InputError, LimitError
from musicgram.kit import PathLike, check_output, files_in, located, write_file
from musicgram_protovoices.derivations import Derivation
from musicgram_protovoices.documents import read_json, shaped
from musicgram_protovoices.links import Link, links_of
from musicgram_protovoices.operations import Freeze
from musicgram_protovoices.ornaments import Ornament
from musicgram_protovoices.piece import MAX_SLICES, Moment, Piece, title_of
from musicgram_protovoices.replay import Applied, replay, tops
from musicgram_protovoices.verdicts import Verdict, verdict_of
lazy from musicgram.kit import draw_on, inline_svg
lazy from musicgram_protovoices.views.files import file_bytes
lazy from musicgram_protovoices.views.graph import note_graph
lazy from musicgram_protovoices.views.levels import Levels
lazy from musicgram_protovoices.views.picture import lay_out
lazy from musicgram_protovoices.views.text import summary

VERSION = 1
_Count = Annotated[int, msgspec.Meta(ge=1, le=1024)]


class _Version(msgspec.Struct):
    version: int = VERSION


class _About(_Version):
    """What we add to the file, under a key that the annotation tool passes over."""

    title: str = ""
    meters: tuple[tuple[int, _Count, _Count], ...] = ()
    signature: Annotated[int, msgspec.Meta(ge=-21, le=21)] | None = None


@dataclass(frozen=True, repr=False)
class Analysis:
    """A derivation. `document` is its JSON as it was read, with all that the tool stored there."""

    derivation: Derivation
    document: dict[str, Any]
    about: _About
    source: str = ""

    @classmethod
    def of(cls, derivation: Derivation, piece: Piece | None = None) -> Self:
        """Return a new analysis, which keeps the title and the meter of its `piece`."""
        about = _About(VERSION, piece.title, piece.meters, piece.signature) if piece else _About()
        document = msgspec.to_builtins(derivation) | {"musicgram": msgspec.to_builtins(about)}
        return cls(derivation, document, about, piece.source if piece else "")

    @property
    def title(self) -> str:
        """What it is called."""
        return self.about.title or title_of(self.source) or "Untitled"

    @cached_property
    def _replayed(self) -> tuple[list[Applied], int]:
        waiting = tops(self.derivation)[::-1]
        return list(replay(waiting, self.derivation.derivation)), len(waiting)

    @property
    def steps(self) -> list[Applied]:
        """Each step, with the transitions that it takes and makes."""
        return self._replayed[0]

    @cached_property
    def verdict(self) -> Verdict:
        """What `check` says of it."""
        return verdict_of(self.derivation, *self._replayed)

    @cached_property
    def piece(self) -> Piece:
        """The surface that it generates."""
        with located(self.source):
            if self._replayed[1] or len(self.steps) < len(self.derivation.derivation):
                raise InputError(f"{self.verdict.fault}. Correct it in the annotation tool.")
            moments = [
                Moment(step.value.prev_time, parents[0].left.tones, step.value.ties)
                for step, parents, _ in self.steps
                if isinstance(step.value, Freeze)
            ]
            about = self.about
            return Piece(tuple(moments[1:]), self.title, self.source, about.meters, about.signature)

    @cached_property
    def ornaments(self) -> list[tuple[Link, Ornament | None]]:
        """Each link with the ornament that its child is, once for each split that makes it."""
        return list(links_of(self.steps, self.piece))

    @cached_property
    def links(self) -> frozenset[Link]:
        """Its pairs (child, parent) of notes, which are the nodes of `graph`."""
        return frozenset(link for link, _ in self.ornaments)

    @cached_property
    def graph(self) -> DiGraph[int]:
        """A networkx graph of the notes, with an arc from each ornament to each of its parents."""
        return note_graph(self)

    @cached_property
    def levels(self) -> Levels:
        """Its reductions, from the top at 0 to the surface at -1."""
        return Levels(self)

    def text(self) -> str:
        """Return a table of its ornaments, and its root."""
        return summary(self)

    def draw(self, ax: Axes | None = None) -> Axes:
        """Draw on `ax`, or on a new figure of the right size, and return the axes."""
        return draw_on(lay_out(self), ax)

    def write(self, path: PathLike, *, level: int = -1) -> Path:
        """Write the format that the extension names. MusicXML holds one `level` of reduction."""
        check_output(path, *filter(None, [self.source]))
        return write_file(path, file_bytes(self, path, level))

    def __repr__(self) -> str:
        return f"<Analysis of {self.title!r}: {len(self.derivation.derivation)} steps>"

    def _repr_svg_(self) -> str:
        return inline_svg(lay_out(self), self.title)


type AnalysisSource = Analysis | PathLike


def read_analysis(source: AnalysisSource) -> Analysis:
    """Read an ``.analysis.json``, whether or not it is valid."""
    if isinstance(source, Analysis):
        return source
    with located(str(source)):
        document = read_json(source)
        if isinstance(document, list):
            raise InputError("this is not an analysis. If it is a piece, run 'analyze' on it.")
        ours = document.get("musicgram", {}) if isinstance(document, dict) else {}
        if (version := shaped(ours, _Version, "an analysis").version) > VERSION:
            raise InputError(f"this analysis has format version {version}. Upgrade musicgram.")
        derivation = shaped(document, Derivation, "an analysis")
        if len(derivation.derivation) > 2 * MAX_SLICES + 1:
            raise LimitError(f"over the limit of {MAX_SLICES:,} slices. Split the piece.")
        return Analysis(derivation, document, shaped(ours, _About, "an analysis"), str(source))


def check(source: AnalysisSource) -> Verdict:
    """Replay a derivation, and say what is wrong with it or missing from it."""
    return read_analysis(source).verdict


def read_valid(source: AnalysisSource, *, complete: bool) -> Analysis:
    """Read an analysis, and refuse it unless it is valid and, if need be, `complete`."""
    analysis = read_analysis(source)
    verdict = analysis.verdict
    if not verdict.valid or (complete and not verdict.complete):
        with located(analysis.source):
            raise InputError(f"{verdict.fault}. Correct it in the annotation tool.")
    return analysis


def analysis_files(sources: PathLike | Iterable[AnalysisSource]) -> list[AnalysisSource]:
    """List analyses, with each folder replaced by the ``.analysis.json`` files in and below it."""
    if isinstance(sources, str) or not isinstance(sources, Iterable):
        sources = [sources]
    found: list[AnalysisSource] = []
    for source in sources:
        if isinstance(source, Analysis) or not Path(source).is_dir():
            found.append(source)
            continue
        names = [
            one for one in map(str, files_in(source)) if one.lower().endswith(".analysis.json")
        ]
        if not names:
            raise InputError("this folder has no .analysis.json. Name another.", str(source))
        found += names
    return found


def read_all_valid(
    sources: PathLike | Iterable[AnalysisSource], *, complete: bool
) -> list[Analysis]:
    """Read some analyses, or folders of them, as `read_valid` does."""
    return [read_valid(one, complete=complete) for one in analysis_files(sources)]

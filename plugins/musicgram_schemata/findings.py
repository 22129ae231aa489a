"""Finding the schemata of a score, and what is found."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, overload

lazy from matplotlib.axes import Axes

from musicgram import Note, Pitch, Score, read_score
from musicgram.kit import PathLike, check_output, columns, extension, write_file
from musicgram_schemata.matcher import Matcher
from musicgram_schemata.model import SchemaModel
from musicgram_schemata.schemas import Schema, chosen, lexicon
from musicgram_schemata.search import LIKELY, peaks
from musicgram_schemata.surface import Surface
lazy from musicgram.kit import ScoreSource, draw_on, inline_svg, picture_bytes
lazy from musicgram_schemata.page import coloured_score, web_page
lazy from musicgram_schemata.picture import drawings

FORMATS = "musicxml", "xml", "html", "svg", "png", "pdf"


@dataclass(frozen=True, slots=True)
class Finding:
    """One schema in one place.

    Attributes
    ----------
    stages
        The notes of each stage, from the bass up. One that is held stands in several.
    bars
        The printed numbers of the bars in which its first and last notes start.
    """

    schema: Schema
    probability: float
    stages: tuple[tuple[Note, ...], ...]
    bars: tuple[str, str]

    @property
    def key(self) -> str:
        """The key that its degrees are counted in."""
        tonic = Pitch(self.stages[0][0].pitch.fifths - self.schema.stages[0][0])
        return f"{tonic} {'minor' if self.schema.minor else 'major'}"

    @property
    def notes(self) -> list[Note]:
        """Its notes, each once, in order of time."""
        notes = {note for stage in self.stages for note in stage}
        return sorted(notes, key=lambda note: (note.onset, note.pitch.midi, note.id))

    def cells(self) -> list[str]:
        """Return its row in a table: bars, schema, key, probability and notes."""
        voices = (" ".join(str(n.pitch) for n in own) for own in zip(*self.stages, strict=True))
        bars = "–".join(dict.fromkeys(self.bars))
        return [bars, self.schema.name, self.key, f"{self.probability:.0%}", " / ".join(voices)]

    def __repr__(self) -> str:
        bars, name, key, probability, _ = self.cells()
        return f"<Finding {name} in {key}, bar{'s' * ('–' in bars)} {bars}, {probability}>"


@dataclass(frozen=True)
class Findings(Sequence[Finding]):
    """The findings in a score, in order of time."""

    score: Score
    findings: tuple[Finding, ...]
    min_probability: float

    @overload
    def __getitem__(self, index: int) -> Finding: ...
    @overload
    def __getitem__(self, index: slice) -> Findings: ...
    def __getitem__(self, index: int | slice) -> Finding | Findings:
        if isinstance(index, slice):
            return Findings(self.score, self.findings[index], self.min_probability)
        return self.findings[index]

    def __len__(self) -> int:
        return len(self.findings)

    @property
    def summary(self) -> str:
        """A sentence on how many there are."""
        count = f"{len(self) or 'no'} {'schemata' if len(self) > 1 else 'schema'}"
        return f"{count} with a probability of {self.min_probability * 100:g}% or more"

    def rows(self) -> list[list[str]]:
        """Return a table of them, under a header."""
        header = ["bars", "schema", "key", "probability", "notes, from the bass up"]
        return [header, *(finding.cells() for finding in self)]

    def record(self) -> dict[str, Any]:
        """Return them as JSON data."""

        def note_record(note: Note) -> dict[str, str]:
            bar = self.score.measure_at(note.onset)
            times = {"onset": str(note.onset), "duration": str(note.duration)}
            where = {"bar": bar.label, "beat": str(bar.beat(note.onset))}
            return {"id": note.id, "pitch": str(note.pitch), **where, **times}

        findings = [
            {
                "schema": one.schema.name,
                "key": one.key,
                "bars": list(one.bars),
                "probability": round(one.probability, 4),
                "stages": [list(map(note_record, stage)) for stage in one.stages],
            }
            for one in self
        ]
        return {"source": self.score.source, "title": self.score.title, "findings": findings}

    def write(self, path: PathLike) -> Path:
        """Write the score in colour (MusicXML, HTML), or a picture (SVG, PNG, PDF)."""
        kind = extension(path, FORMATS)
        check_output(path, self.score.source)
        if kind in ("musicxml", "xml"):
            return write_file(path, coloured_score(self))
        if kind == "html":
            return write_file(path, web_page(self))
        return write_file(path, picture_bytes(drawings(self), kind, self.score.title))

    def draw(self, ax: Axes | None = None) -> Axes:
        """Draw the picture on `ax`, or on a new figure."""
        return draw_on(drawings(self), ax)

    def _repr_svg_(self) -> str:
        return inline_svg(drawings(self), self.score.title)

    def __repr__(self) -> str:
        title = f"{self.score.title or 'The score'}: {self.summary}"
        return f"{title}\n\n{columns(self.rows(), '<<<>')}" if self else title


def find(
    score: ScoreSource,
    schemata: Iterable[Schema | str] | str | None = None,
    *,
    model: SchemaModel | PathLike | None = None,
    min_probability: float = LIKELY,
) -> Findings:
    """Find the schemata of a score.

    Parameters
    ----------
    score
        Whatever `musicgram.read_score` takes.
    schemata
        Those to look for, or names of built-in ones. By default, the whole `lexicon`.
    model
        A model or its file. By default, the one that was trained on Mozart's sonatas.
    """
    wanted = chosen([schemata] if isinstance(schemata, str) else schemata or (), lexicon())
    judge = model if isinstance(model, SchemaModel) else SchemaModel.load(model)
    read = read_score(score)
    matcher = Matcher(surface := Surface(read))
    matches = ((schema, notes) for schema in wanted for notes, _ in matcher.matches(schema))
    (standing,) = peaks(surface, matches, [judge], judge.score_for(min_probability))
    findings = []
    for peak in sorted(standing, key=lambda peak: (peak.first, peak.last)):
        stages = tuple(tuple(read.notes[note] for note in stage) for stage in peak.notes)
        first, last = (read.notes[note].onset for note in (peak.notes.min(), peak.notes.max()))
        bars = read.measure_at(first).label, read.measure_at(last).label
        findings.append(Finding(peak.schema, judge.probability(peak.score), stages, bars))
    return Findings(read, tuple(findings), min_probability)

"""Giving the notes of a score their probabilities of being chord tones."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from musicgram import Note, Score, read_score
from musicgram.kit import PathLike, check_output, extension, write_file
from musicgram_chordtones.chords import LINE, Span, interval_name
from musicgram_chordtones.melody import melody_of, spans_of, spans_under
from musicgram_chordtones.profiles import Profiles, load_profiles
from musicgram_chordtones.results import Result, columns
lazy from musicgram.kit import Drawing, ScoreSource, coloured
lazy from musicgram_chordtones.harmonising import chords_for
lazy from musicgram_chordtones.pages import labelled_page
lazy from musicgram_chordtones.roll import colour_of, roll_drawings


class LabelledNote(NamedTuple):
    """A note and its chord. Where no chord sounds, it has neither that nor a probability."""

    note: Note
    chord: Span | None
    probability: float | None

    @property
    def interval(self) -> str | None:
        """Its interval above the chord's root, such as ``m7``."""
        return self.chord and interval_name(self.note.pitch.fifths - self.chord.root.fifths)

    def __repr__(self) -> str:
        return f"<{self}>"

    def __str__(self) -> str:
        if not self.chord:
            return f"{self.note.pitch}, with no chord"
        return f"{self.note.pitch}, {self.interval} of {self.chord.symbol}: {self.probability:.0%}"


@dataclass(frozen=True, repr=False)
class Labelling(Result):
    """The labelled notes of a score, and its chords, which are `inferred` if it has no symbols."""

    formats = *Result.formats, "musicxml", "xml", "html"

    score: Score
    notes: tuple[LabelledNote, ...]
    chords: tuple[Span, ...]
    inferred: bool
    warnings: tuple[str, ...]

    @property
    def title(self) -> str:
        return self.score.title or "Untitled"

    @property
    def summary(self) -> str:
        """How many notes are labelled, and against what."""
        likely = sum((one.probability or 0) > 0.5 for one in self.notes)
        chords = "inferred chords" if self.inferred else "chord symbols"
        return f"{likely} of {len(self.notes)} notes are probably chord tones, by its {chords}"

    def records(self) -> list[dict[str, Any]]:
        notes = []
        for one in self.notes:
            note, chord, probability = one
            measure = self.score.measure_at(note.onset)
            notes.append({
                "id": note.id, "part": note.part, "bar": measure.label,
                "beat": str(measure.beat(note.onset)), "onset": str(note.onset),
                "duration": str(note.duration), "pitch": str(note.pitch),
                "chord": chord and chord.symbol, "chord_type": chord and chord.type.name,
                "interval": one.interval, "probability": probability and round(probability, 4),
            })  # fmt: skip
        about = {"source": self.score.source, "title": self.score.title}
        return [about | {"inferred": self.inferred, "warnings": self.warnings, "notes": notes}]

    def drawings(self) -> list[Drawing]:
        return roll_drawings(self)

    def to_musicxml(self) -> bytes:
        """Return the score with its labelled notes in colour."""
        colours = {one.note.id: colour_of(one.probability) for one in self.notes if one.chord}
        return coloured(self.score, colours)

    def write(self, path: PathLike) -> Path:
        """Write the coloured score as MusicXML or HTML, a picture, or the labels as JSON."""
        kind = extension(path, self.formats)
        check_output(path, self.score.source)
        if kind in Result.formats:
            return super().write(path)
        return write_file(path, labelled_page(self) if kind == "html" else self.to_musicxml())

    def __str__(self) -> str:
        rows: list[Sequence[object]] = [("bar", "beat", "chord", "note", "interval", "chord tone")]
        last = None
        for one in self.notes:
            measure = self.score.measure_at(one.note.onset)
            beat = f"{round(float(measure.beat(one.note.onset)), 2):g}"
            new_bar = not last or last.note.onset < measure.onset
            chord = one.chord.symbol if one.chord else "N.C."
            chord *= new_bar or not last or last.chord is not one.chord
            chance = f"{one.probability:.0%}" if one.chord else ""
            rows.append(
                (measure.label * new_bar, beat, chord, one.note.pitch, one.interval or "", chance)
            )
            last = one
        return f"{self.title}: {self.summary}\n\n{columns(rows, '><<<<>')}"

    def __repr__(self) -> str:
        return f"<Labelling of {self.title!r}: {self.summary}>"


def label(
    score: ScoreSource, *, profiles: Profiles | PathLike = "mozart", all_notes: bool = False
) -> Labelling:
    """Give each note of the melody its probability of being a tone of the chord that it starts in.

    Parameters
    ----------
    score
        What `musicgram.read_score` takes. If it has no chord symbols, its chords are inferred.
    all_notes
        Whether to label the notes of all parts and voices.

    Examples
    --------
    >>> label("example:blues")
    <Labelling of 'Kettle Blues': ... notes are probably chord tones, by its chord symbols>
    """
    score, profiles = read_score(score, chords=True), load_profiles(profiles)
    melody, warnings = melody_of(score), list(score.warnings)
    spans = spans_of(score) or list(chords_for(score, profiles))
    if not score.chords:
        source = "its notes" if len(melody) < len(score.notes) else "one line, which says little"
        warnings.append(f"There are no chord symbols, so the chords are inferred from {source}.")
    onsets, ends = [span.onset for span in spans], [span.end for span in spans]
    probability = cache(profiles.probability)

    def labelled(note: Note) -> LabelledNote:
        if not (under := spans_under(note, onsets, ends)):
            return LabelledNote(note, None, None)
        chord = spans[under[0]]
        if len(under) > 1 and _anticipates(note, spans[under[1]]):
            chord = spans[under[1]]
        kind = chord.type
        if chord.bass and chord.bass.pc == note.pitch.pitch_class.pc:
            bass = note.pitch.fifths - chord.root.fifths
            kind = kind._replace(tones=(*kind.tones, bass)) if bass in LINE else kind
        return LabelledNote(note, chord, probability(kind, note.pitch.fifths - chord.root.fifths))

    notes = tuple(map(labelled, score.notes if all_notes else melody))
    return Labelling(score, notes, tuple(spans), not score.chords, tuple(warnings))


def _anticipates(note: Note, chord: Span) -> bool:
    """Tell whether a note is pushed: struck at most an eighth early, and held for no less."""
    early = chord.onset - note.onset
    return early <= min(0.5, note.end - chord.onset)

"""Giving the notes of a score their probabilities of being chord tones."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from musicgram import Note, Score, read_score
from musicgram.kit import PathLike, check_output, extension, write_file
from musicgram_chordtones.chords import Span, interval_name
from musicgram_chordtones.melody import melody_of, spans_of, spans_under
from musicgram_chordtones.profiles import Profiles, as_named, load_profiles
from musicgram_chordtones.results import Result
lazy from musicgram.kit import Drawing, ScoreSource, coloured, columns
lazy from musicgram_chordtones.harmonising import chords_for
lazy from musicgram_chordtones.pages import labelled_page
lazy from musicgram_chordtones.roll import colour_of, roll_drawings


class LabelledNote(NamedTuple):
    """A note and its chord. Where no chord sounds, it has neither that nor a probability."""

    note: Note
    chord: Span | None
    probability: float | None

    @property
    def is_chord_tone(self) -> bool:
        """Whether it is more probably a chord tone than not."""
        return (self.probability or 0) > 0.5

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
        likely = sum(one.is_chord_tone for one in self.notes)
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
    """Give each note of the melody its probability of being a chord tone.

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
    if not (spans := spans_of(score)):
        one_line = len(melody) > 0.9 * len(score.notes)
        spans = list(chords_for(score, profiles, one_line=one_line))
        source = "one line, which says little" if one_line else "its notes"
        warnings.append(f"There are no chord symbols, so the chords are inferred from {source}.")
    onsets, ends = [span.onset for span in spans], [span.end for span in spans]
    probability = cache(profiles.probability)

    def against(note: Note, chord: Span) -> LabelledNote:
        kind, pitch = chord.type, note.pitch.fifths - chord.root.fifths
        if chord.bass and chord.bass.pc == note.pitch.pitch_class.pc:
            kind = kind._replace(tones=(*kind.tones, as_named(kind, pitch)))
        return LabelledNote(note, chord, probability(kind, pitch))

    def labelled(note: Note) -> LabelledNote:
        under = spans_under(note, onsets, ends)[:2]
        own = [against(note, spans[place]) for place in under if _counts(note, spans[place])]
        likeliest = max(own, key=lambda one: one.is_chord_tone, default=None)
        return likeliest or LabelledNote(note, None, None)

    notes = tuple(map(labelled, score.notes if all_notes else melody))
    return Labelling(score, notes, tuple(spans), not score.chords, tuple(warnings))


def _counts(note: Note, chord: Span) -> bool:
    """Tell whether a note starts in a chord, or at most an eighth early and is held no less."""
    early = chord.onset - note.onset
    return early <= 0.5 and early <= note.end - chord.onset

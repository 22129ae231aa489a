"""A score as notes: at concert pitch, with ties merged, and repeats as written.

Times are exact fractions of quarter notes from the start of the first bar.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, Self

from musicgram.errors import InputError
from musicgram.music.pitch import Pitch
from musicgram.music.sheet import quarters_in
from musicgram.music.symbols import ChordSymbol

_NAME = re.compile(r"(.[^\d-]*)(-?\d{1,2})")


class NotePitch(NamedTuple):
    """A spelled pitch in one octave. Middle C is C4, and B♯3 sounds the same.

    Examples
    --------
    >>> b_flat = NotePitch.parse("B♭3")
    >>> b_flat.midi, b_flat.pitch_class, b_flat.transposed(2, 1)
    (58, Pitch('Bb'), NotePitch('C4'))
    """

    fifths: int
    octave: int

    @classmethod
    def parse(cls, name: str) -> Self:
        """Read a pitch class and an octave, such as ``Eb4`` or ``F♯2``."""
        if not (match := _NAME.fullmatch(name.strip())):
            raise InputError(f"{name[:20]!r} is not a pitch. Write it like C4, Eb4 or F#2.")
        return cls(Pitch.parse(match[1]).fifths, int(match[2]))

    @property
    def pitch_class(self) -> Pitch:
        """The same without its octave."""
        return Pitch(self.fifths)

    @property
    def step(self) -> int:
        """Its place on the staff, in lines and spaces above C0."""
        return 7 * self.octave + 4 * self.fifths % 7

    @property
    def midi(self) -> int:
        """Its key on the piano: 60 for middle C."""
        return (self.fifths + 12 * self.step) // 7 + 12

    def transposed(self, fifths: int, steps: int) -> NotePitch:
        """Return it moved up by the interval of so many `fifths`, and `steps` on the staff."""
        return NotePitch(self.fifths + fifths, (self.step + steps) // 7)

    def __str__(self) -> str:
        return f"{self.pitch_class}{self.octave}"

    def __repr__(self) -> str:
        return f"NotePitch('{self}')"


class Note(NamedTuple):
    """One sounding note. A grace note has no duration.

    Attributes
    ----------
    id
        The id that the file gives its first notehead, or else one that is made up.
    part, staff, voice
        Where it is written. Parts count from 0, and a part's staves from 1.
    tied
        The ids of the noteheads that it is tied over to.
    """

    id: str
    pitch: NotePitch
    onset: Fraction
    duration: Fraction
    part: int = 0
    staff: int = 1
    voice: str = "1"
    tied: tuple[str, ...] = ()

    @property
    def end(self) -> Fraction:
        """The time at which it stops."""
        return self.onset + self.duration

    def __repr__(self) -> str:
        return f"<Note {self.pitch} at {self.onset}, {self.duration} quarters>"


class Measure(NamedTuple):
    """One bar as written.

    Attributes
    ----------
    label
        Its number as printed.
    signature
        The sharps in its key signature, or minus the flats.
    lead
        In an upbeat, the quarter notes of the full bar that come before it.
    """

    label: str
    onset: Fraction
    duration: Fraction
    meter: tuple[int, int] = (4, 4)
    signature: int = 0
    lead: Fraction = Fraction(0)

    @property
    def full(self) -> Fraction:
        """The quarter notes in a full bar of its meter."""
        return quarters_in(self.meter)

    def beat(self, time: Fraction) -> Fraction:
        """Return the beat, from 1, on which a time falls. 6/8 has six."""
        return 1 + (time - self.onset + self.lead) * self.meter[1] / 4


class WrittenChord(NamedTuple):
    """A chord symbol in a score. It lasts until the next symbol, N.C. or the end."""

    symbol: ChordSymbol
    onset: Fraction
    duration: Fraction


@dataclass(frozen=True, slots=True)
class Score:
    """The notes of a piece, by onset and then from the lowest up, and its bars.

    Attributes
    ----------
    musicxml
        The MusicXML file, plain or packed, that it was read from or converted to.
    chords, warnings
        Its chord symbols and the judgements made in reading them, if `read_score` was asked to.
    """

    notes: tuple[Note, ...]
    measures: tuple[Measure, ...]
    title: str = ""
    source: str = ""
    musicxml: bytes = field(default=b"", compare=False)
    chords: tuple[WrittenChord, ...] = ()
    warnings: tuple[str, ...] = ()

    def measure_at(self, time: Fraction) -> Measure:
        """Return the bar in which a time falls."""
        return self.measures[max(0, bisect_right(self.measures, time, key=lambda m: m.onset) - 1)]

    def __repr__(self) -> str:
        return f"<Score {self.title!r}: {len(self.notes)} notes in {len(self.measures)} bars>"

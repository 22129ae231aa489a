"""A lead sheet as it is played: repeats unfolded, at concert pitch.

Times are exact fractions of quarter notes from the start of the first bar played. Bars are
numbered as played, from 1; a pickup is bar 0.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil
from typing import Any, NamedTuple

from musicgram.errors import InputError, LimitError
from musicgram.music.pitch import Key, Pitch
from musicgram.music.symbols import SUFFIXES, Harmony
lazy from musicgram.music.findings import Findings
lazy from musicgram.rendering.markup import sheet_html

MAX_CHORDS = 2000
MAX_BARS = 10_000


class Bar(NamedTuple):
    """One bar as played. `section` is the name of the section that starts with it, if any."""

    number: int
    onset: Fraction
    duration: Fraction
    meter: tuple[int, int] = (4, 4)
    section: str = ""

    def beat(self, time: Fraction) -> Fraction:
        """Return the beat, from 1, on which a time falls. A pickup is the end of a full bar."""
        missing = max(Fraction(0), quarters_in(self.meter) - self.duration) * (not self.number)
        return 1 + (time - self.onset + missing) * self.meter[1] / 4


class Chord(NamedTuple):
    """One chord as played.

    Attributes
    ----------
    symbol
        The chart's own spelling.
    form
        One of `FORMS`.
    bar
        The number of the bar in which it starts.
    added
        Whether it is a final tonic that the chart does not have.
    """

    symbol: str
    root: Pitch
    form: str
    bass: Pitch | None
    bar: int
    onset: Fraction
    duration: Fraction
    added: bool = False

    @property
    def harmony(self) -> Harmony:
        """Its root and form."""
        return Harmony(self.root, self.form)

    @property
    def end(self) -> Fraction:
        """The time at which it stops."""
        return self.onset + self.duration

    def __repr__(self) -> str:
        return f"<Chord {self.symbol} in bar {self.bar}, {self.duration} quarters>"


@dataclass(frozen=True, slots=True)
class LeadSheet:
    """The chords of one tune, in playing order.

    Attributes
    ----------
    source
        The file or other input that it came from.
    turnaround
        How the chart's loop is closed for analysis. ``n > 0`` drops the last n chords, ``-n``
        appends the n-th chord, 0 leaves it as it is, and None leaves the choice to musicgram.
    warnings
        Each judgement that was made in reading it.
    prepared
        Whether it is a sequence to be analysed as it stands, with held chords restated and the
        ending closed.
    fixed_key
        Whether `key` holds even where the tree suggests another.
    dropped
        In such a sequence, the chords of the turnaround that was dropped.
    score
        The bytes of the MusicXML file, or the music21 stream, that it was read from.
    findings
        The tree that its file holds, which `analyze` then returns.
    """

    chords: tuple[Chord, ...]
    bars: tuple[Bar, ...]
    key: Key
    title: str = ""
    source: str = ""
    turnaround: int | None = None
    warnings: tuple[str, ...] = ()
    prepared: bool = False
    fixed_key: bool = False
    dropped: tuple[Chord, ...] = ()
    score: Any = field(default=None, compare=False)
    findings: Findings | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        check_length(len(self.chords))

    def __repr__(self) -> str:
        size = f"{len(self.chords)} chords in {len(self.bars)} bars"
        return f"<LeadSheet {self.title!r}: {self.key}, {size}>"

    def _repr_html_(self) -> str:
        return sheet_html(self)


def sheet_of(chords: Iterable[Mapping[str, Any]]) -> LeadSheet:
    """Return a sequence in 4/4, given some fields of each chord. The others are a bar of C."""
    played: list[Chord] = []
    for fields in chords:
        onset = played[-1].end if played else Fraction(0)
        plain = Chord("", Pitch(0), "^", None, onset // 4 + 1, onset, Fraction(4))
        chord = plain._replace(**fields)
        played.append(chord._replace(symbol=f"{chord.root}{SUFFIXES.get(chord.form, chord.form)}"))
    bars = [Bar(n + 1, Fraction(4 * n), Fraction(4)) for n in range(ceil(played[-1].end / 4))]
    return LeadSheet(tuple(played), tuple(bars), Key(played[-1].root), turnaround=0, prepared=True)


def quarters_in(meter: tuple[int, int]) -> Fraction:
    """Return the quarter notes in a full bar of `meter`."""
    return Fraction(4 * meter[0], meter[1])


def check_length(chords: int) -> None:
    """Refuse a tune with no chords, or with too many."""
    if not chords:
        raise InputError("no chord symbols found. musicgram reads the symbols, not the notes.")
    if chords > MAX_CHORDS:
        raise LimitError(f"over the limit of {MAX_CHORDS:,} chords as played. Split the tune.")


def check_bars(count: int) -> None:
    """Refuse a tune with too many bars."""
    if count > MAX_BARS:
        raise LimitError(f"over the limit of {MAX_BARS:,} bars as played. Split the tune.")

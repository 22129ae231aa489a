"""The melody of a score, and the notes that sound in each of its chords."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby

from musicgram import Note, Score
from musicgram_chordtones.chords import Span, type_of


def spans_of(score: Score) -> list[Span]:
    """Return the chords that a score's symbols stand for."""
    return [
        Span(onset, onset + duration, symbol.root, type_of(symbol), symbol.text, symbol.bass)
        for symbol, onset, duration in score.chords
    ]


def melody_of(score: Score) -> list[Note]:
    """Return the top line of the first staff that has notes, with its grace notes."""
    staff = min((note.part, note.staff) for note in score.notes)
    own = [note for note in score.notes if (note.part, note.staff) == staff]
    line: list[Note] = []
    held = None
    for onset, struck in groupby(own, lambda note: note.onset):
        notes = list(struck)
        top = max(notes, key=lambda note: (note.duration > 0, note.pitch.midi))
        if (
            held
            and held.end > onset
            and held.voice != top.voice
            and held.pitch.midi > top.pitch.midi
        ):
            continue
        line += [note for note in notes if note is top or not note.duration]
        held = top
    return line


def spans_under(note: Note, onsets: Sequence[Fraction], ends: Sequence[Fraction]) -> range:
    """Return the positions of the spans in which a note sounds. A grace note is in one."""
    first = bisect_right(ends, note.onset)
    last = bisect_left(onsets, note.end) if note.duration else bisect_right(onsets, note.onset)
    return range(first, last)


def pitches_in(spans: Sequence[Span], notes: Sequence[Note]) -> list[list[int]]:
    """Return, for each chord, the notes that sound in it as fifths from its root."""
    onsets, ends = [span.onset for span in spans], [span.end for span in spans]
    bags: list[list[int]] = [[] for _ in spans]
    for note in notes:
        for place in spans_under(note, onsets, ends):
            bags[place].append(note.pitch.fifths - spans[place].root.fifths)
    return bags

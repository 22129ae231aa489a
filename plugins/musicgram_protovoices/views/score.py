"""One level of a reduction as a score. Each slice lasts until the next, so there are no rests."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from music21 import chord, clef, key, layout, metadata, meter, note, stream, tie

from musicgram import NotePitch, OutputError
from musicgram.kit import exported, printable
from musicgram_protovoices.piece import Piece
from musicgram_protovoices.views.clefs import MIDDLE_C, clefs_for
from musicgram_protovoices.views.levels import Standing

_FINEST = 96


class _Stretch(NamedTuple):
    slice: int
    beats: Fraction


class _Head(NamedTuple):
    pitch: NotePitch
    back: bool  # whether it is tied
    on: bool


def to_musicxml(piece: Piece, level: Sequence[Standing]) -> bytes:
    """Return a level as MusicXML."""
    try:
        return exported(to_stream(piece, level))
    except Exception as error:
        raise OutputError(f"music21 cannot notate this rhythm ({error}). Draw it.") from error


def to_stream(piece: Piece, level: Sequence[Standing]) -> stream.Score:
    """Return a level on one staff, or on two if the piece needs both."""
    steps = [tone.height.step for moment in piece.slices for tone in moment.tones]
    clefs = clefs_for(steps)
    registers = [range(MIDDLE_C, 99), range(-99, MIDDLE_C)] if len(clefs) > 1 else [range(-99, 99)]
    sharps = max(-7, min(7, piece.signature or 0))
    score, bars = stream.Score(), list(_bars(piece, level))
    score.metadata = metadata.Metadata(title=printable(piece.title), composer="")
    for sign, register in zip(clefs, registers, strict=True):
        part, before = stream.PartStaff(), None
        chords = iter(_chords(piece, level, [one.slice for *_, own in bars for one in own]))
        for number, signature, stretches in bars:
            measure = stream.Measure(number=number)
            if before is None:
                measure.append([clef.clefFromString(sign), key.KeySignature(sharps)])
                measure.paddingLeft = float(piece.timing[0].offset * 4 / signature[1])
            if signature != before:
                measure.append(meter.TimeSignature("{}/{}".format(*(before := signature))))
            events: list[tuple[list[_Head], Fraction]] = []
            for stretch in stretches:
                heads, beats = [h for h in next(chords) if h.pitch.step in register], stretch.beats
                if events and _only_holds(events[-1][0], heads):
                    earlier, longer = events.pop()
                    heads = [a._replace(on=b.on) for a, b in zip(earlier, heads, strict=True)]
                    beats += longer
                events.append((heads, beats))
            measure.append([_event(heads, beats * 4 / signature[1]) for heads, beats in events])
            part.append(measure)
        score.insert(0, part)
    if len(clefs) > 1:
        score.insert(0, layout.StaffGroup(list(score.parts), symbol="brace", barTogether=True))
    return score


def _bars(
    piece: Piece, level: Sequence[Standing]
) -> Iterator[tuple[int, tuple[int, int], list[_Stretch]]]:
    """Yield each bar's number and meter, and how long which slice of the level sounds in it."""
    starts = {one.positions[0]: i for i, one in enumerate(level)}
    first, sounding, bar = piece.timing[0], 0, list[_Stretch]()
    number, filled, signature = first.bar, first.offset, first.meter
    for position, timing in enumerate(piece.timing):
        sounding = starts.get(position, sounding)
        left = max(timing.beats.limit_denominator(_FINEST), Fraction(1, 32))
        while left:
            signature = signature if bar else timing.meter
            beats = min(left, max(signature[0] - filled, Fraction(1, 32)))
            longer = bar.pop().beats if bar and bar[-1].slice == sounding else 0
            bar.append(_Stretch(sounding, beats + longer))
            left, filled = left - beats, filled + beats
            if filled >= signature[0]:
                yield number, signature, bar
                number, filled, bar = number + 1, Fraction(0), []
    if bar:
        yield number, signature, bar


def _chords(piece: Piece, level: Sequence[Standing], order: Sequence[int]) -> Iterator[list[_Head]]:
    """Yield the noteheads of each stretch."""
    arriving = set[NotePitch]()
    for here, after in zip(order, [*order[1:], None], strict=True):
        own = level[here].tones
        held = {tone.height for tone in own} if here == after else set()
        if after is not None and here != after:
            starting = {piece.notes[i][t] for (i, t), _ in level[after].tones.values()}
            held = {t.height for _, (i, t) in own.values() if piece.notes[i][t] in starting}
        pitches = sorted({tone.height for tone in own}, key=lambda pitch: pitch.midi)
        yield [_Head(pitch, pitch in arriving, pitch in held) for pitch in pitches]
        arriving = held


def _only_holds(earlier: list[_Head], later: list[_Head]) -> bool:
    return len(earlier) == len(later) and all(head.back for head in later)


def _event(heads: list[_Head], quarters: Fraction) -> note.GeneralNote:
    notes = [_note(*head) for head in heads]
    event = chord.Chord(notes) if len(notes) > 1 else notes[0] if notes else note.Rest()
    event.quarterLength = quarters
    return event


def _note(pitch: NotePitch, back: bool, on: bool) -> note.Note:
    made = note.Note(str(pitch.pitch_class).replace("b", "-"))
    made.octave = pitch.octave
    if back or on:
        made.tie = tie.Tie("continue" if back and on else "stop" if back else "start")
    return made

"""Analyses as music21 scores."""

from contextlib import suppress
from fractions import Fraction

from music21 import harmony, key, metadata, meter, note, stream

from musicgram.errors import ChordSymbolError
from musicgram.music.pitch import Pitch
from musicgram.music.sheet import Bar, Chord, LeadSheet
from musicgram.music.spelling import parse_symbol
from musicgram.music.tree import Heads

_KINDS = {
    "7": "dominant-seventh",
    "m7": "minor-seventh",
    "^7": "major-seventh",
    "6": "major-sixth",
    "%7": "half-diminished-seventh",
    "^": "major",
    "m": "minor",
    "o7": "diminished-seventh",
    "sus": "suspended-fourth",
    "m6": "minor-sixth",
    "m^7": "minor-major-seventh",
    "+": "augmented",
}


def to_score(sequence: LeadSheet, heads: Heads) -> stream.Score:
    """Return one part of chord symbols over rests, in the bars as played.

    Each symbol's ``editorial`` has its ``position`` and that of its ``head``.
    """
    bars = list(sequence.bars)
    if (tonic := sequence.chords[-1]).added:
        bars = [bar for bar in bars if bar.number < tonic.bar]
        length = Fraction(4 * bars[-1].meter[0], bars[-1].meter[1])
        bars.append(Bar(tonic.bar, tonic.onset, length, bars[-1].meter))
    part = stream.Part()
    measures = {}
    signature = None
    for bar in bars:
        measure = stream.Measure(number=bar.number)
        if signature is None:
            measure.insert(0, key.Key(_name(sequence.key.tonic), sequence.key.mode))
        if bar.meter != signature:
            measure.insert(0, meter.TimeSignature("{}/{}".format(*bar.meter)))
        signature = bar.meter
        if missing := max(0, Fraction(4 * bar.meter[0], bar.meter[1]) - bar.duration):
            setattr(measure, "paddingRight" if bar.number else "paddingLeft", missing)
        measure.insert(0, note.Rest(quarterLength=bar.duration))
        measures[bar.number] = measure, bar.onset
    for position, (chord, head) in enumerate(zip(sequence.chords, heads, strict=True)):
        symbol = _symbol(chord)
        symbol.editorial.position, symbol.editorial.head = position, head
        measure, start = measures[chord.bar]
        measure.insert(chord.onset - start, symbol)
    for measure, _ in measures.values():
        part.append(measure)
    score = stream.Score([part])
    score.metadata = metadata.Metadata(title=sequence.title)
    return score


def _symbol(chord: Chord) -> harmony.ChordSymbol:
    bass = _name(chord.bass) if chord.bass else None
    symbol = harmony.ChordSymbol(root=_name(chord.root), kind=_KINDS[chord.form], bass=bass)
    with suppress(ChordSymbolError):
        symbol.chordKindStr = parse_symbol(chord.symbol).quality
    return symbol


def _name(pitch: Pitch) -> str:
    return pitch.letter + "#" * pitch.alter + "-" * -pitch.alter

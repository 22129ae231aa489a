"""Analyses as music21 scores."""

from music21 import harmony, key, metadata, meter, note, stream

from musicgram.errors import ChordSymbolError
from musicgram.importers.kinds import QUALITIES
from musicgram.music.pitch import Pitch
from musicgram.music.sheet import Bar, Chord, LeadSheet, quarters_in
from musicgram.music.spelling import parse_symbol, quality_tones
from musicgram.music.symbols import Tones
from musicgram.music.tree import Heads

# Some of music21's kinds of chord, each with its tones. The rest is said by degrees.
_KINDS = {
    kind: quality_tones(QUALITIES[kind]) or {}
    for kind in (
        "major", "minor", "augmented", "diminished", "power", "suspended-fourth",
        "suspended-second", "major-sixth", "minor-sixth", "dominant-seventh", "major-seventh",
        "minor-seventh", "half-diminished-seventh", "diminished-seventh", "minor-major-seventh",
        "augmented-seventh", "suspended-fourth-seventh",
    )
}  # fmt: skip


def to_score(sequence: LeadSheet, heads: Heads) -> stream.Score:
    """Return one part of chord symbols over rests, in the bars as played.

    Each symbol's ``editorial`` has its ``position`` and that of its ``head``.
    """
    bars = list(sequence.bars)
    if (tonic := sequence.chords[-1]).added:
        bars = [bar for bar in bars if bar.number < tonic.bar]
        length = quarters_in(bars[-1].meter)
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
        if missing := max(0, quarters_in(bar.meter) - bar.duration):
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
    try:
        quality = parse_symbol(chord.symbol).quality
    except ChordSymbolError:  # a file may print any text for a chord
        quality = chord.form
    tones = quality_tones(quality) or {}
    kind = min(_KINDS, key=lambda kind: _distance(_KINDS[kind], tones))
    bass = _name(chord.bass) if chord.bass else None
    symbol = harmony.ChordSymbol(root=_name(chord.root), kind=kind, kindStr=quality, bass=bass)
    has = _KINDS[kind]
    for degree in sorted({degree for degree, _ in has.items() ^ tones.items()}):
        action = "add" if degree not in has else "alter" if degree in tones else "subtract"
        alter = tones[degree] - has.get(degree, 0) if degree in tones else 0
        symbol.addChordStepModification(harmony.ChordStepModification(action, degree, alter))
    return symbol


def _distance(kind: Tones, tones: Tones) -> int:
    """Count what would have to be added to a kind, and threefold what would have to be changed."""
    return len(tones.keys() - kind.keys()) + 3 * len(kind.items() - tones.items())


def _name(pitch: Pitch) -> str:
    return pitch.letter + "#" * pitch.alter + "-" * -pitch.alter

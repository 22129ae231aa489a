"""music21 streams: scores, parts, or flat streams of chord symbols."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from music21 import bar as barlines
from music21 import expressions, harmony, instrument, key, meter, note, repeat, spanner, stream

from musicgram.errors import ChordSymbolError, InputError, located
from musicgram.importers.charts.kinds import Degree, symbol_of
from musicgram.importers.charts.playing import play
from musicgram.importers.charts.written import Chart, Mark, WrittenBar
from musicgram.importers.scores.typed_symbols import typed_text
from musicgram.music.pitch import Pitch, fifths_in
from musicgram.music.sheet import LeadSheet, check_bars
from musicgram.music.spelling import parse_symbol
from musicgram.music.symbols import ChordSymbol


def read_stream(score: stream.Stream[Any]) -> LeadSheet:
    """Return the lead sheet of a stream, which is left unchanged."""
    if isinstance(score, stream.Opus):
        raise InputError("an Opus holds several scores. Pass them one at a time.")
    chart = Chart()
    score = _unflattened(score, chart)
    chart.title = (score.metadata.bestTitle or "") if score.metadata else ""
    places: dict[int, WrittenBar] = {}
    for number, part in enumerate(score.getElementsByClass(stream.Part) or [score]):
        written = part.atSoundingPitch is False or score.atSoundingPitch is False
        to_concert, signature = 0, (4, 4)
        has_symbols = part[harmony.Harmony].first() is not None
        for position, (measure, elements, length) in enumerate(_measures(part)):
            if position == len(chart.bars):
                chart.bars.append(WrittenBar(str(measure.number if measure else position + 1)))
            bar = places[id(measure)] = chart.bars[position]
            bar.length = max(bar.length, length)
            for offset, element in elements:
                if isinstance(element, instrument.Instrument):
                    interval = element.transposition if written else None
                    to_concert = _fifths(interval) if interval else 0
                    chart.meet_transposition(to_concert, has_symbols)
                elif isinstance(element, meter.TimeSignature):
                    signature = element.numerator, element.denominator
                elif isinstance(element, key.KeySignature):
                    if element.sharps is not None:
                        mode = getattr(element, "mode", "")
                        chart.meet_key(element.sharps + to_concert, mode, has_symbols)
                else:
                    with located(f"bar {bar.label}"):
                        _place(element, offset, bar, (number, 1), to_concert)
            if number == 0:
                bar.meter = signature
    for bracket in score[spanner.RepeatBracket]:
        if covered := [places[id(m)] for m in bracket.getSpannedElements() if id(m) in places]:
            covered[0].ending = frozenset(bracket.numberRange) - {0}
            covered[-1].closes_ending = True
    return replace(play(chart), score=score)


def _unflattened(score: stream.Stream[Any], chart: Chart) -> stream.Stream[Any]:
    """Return the stream with bars that a flat one was made from, if it has the same symbols."""

    def symbols(holder: stream.Stream[Any]) -> set[tuple[int, Any]]:
        flat = holder.flatten()
        return {(id(symbol), flat.elementOffset(symbol)) for symbol in flat[harmony.Harmony]}

    if score[stream.Measure].first() is None and not isinstance(score, stream.Measure):
        for origin in score.derivation.chain():
            if isinstance(origin, stream.Stream) and origin[stream.Measure].first() is not None:
                if symbols(origin) == symbols(score):
                    return origin
                chart.warnings.append(
                    "The stream was flattened, so a pickup or endings may be misread. "
                    "Pass one that has its measures."
                )
                break
    return score


def _fifths(interval: Any) -> int:
    return fifths_in(int(interval.semitones), interval.generic.staffDistance)


_Measure = tuple[stream.Measure | None, list[tuple[Fraction, Any]], Fraction]


def _measures(part: stream.Stream[Any]) -> list[_Measure]:
    """List each bar with its elements at their offsets, and its length."""
    measures = list(part[stream.Measure]) or ([part] if isinstance(part, stream.Measure) else [])
    if not measures:
        return _cut_into_bars(part)
    check_bars(len(measures))
    result: list[_Measure] = []
    for measure in measures:
        elements = _timed(measure)
        ends = [at + Fraction(e.quarterLength) for at, e in elements if _is_note(e)]
        result.append((measure, elements, max(ends, default=Fraction(0))))
    outside = part.getElementsByClass(
        (instrument.Instrument, meter.TimeSignature, key.KeySignature)
    )
    result[0][1][:0] = [(Fraction(0), element) for element in outside if element.offset == 0]
    return result


def _cut_into_bars(part: stream.Stream[Any]) -> list[_Measure]:
    elements = _timed(part)
    symbols = [element for _, element in elements if isinstance(element, harmony.Harmony)]
    if len(symbols) > 1 and not part.highestTime:  # appended with no lengths: one to a bar
        others = [(at, e) for at, e in elements if not isinstance(e, harmony.Harmony)]
        return [
            (None, [*(others if position == 0 else []), (Fraction(0), symbol)], Fraction(0))
            for position, symbol in enumerate(symbols)
        ]
    result: list[_Measure] = [(None, [], Fraction(0))]
    start, length = Fraction(0), Fraction(4)
    end = Fraction(part.highestTime)
    for at, element in [*elements, (end, None)]:
        while at > start + length or (at == start + length and element is not None):
            if isinstance(element, barlines.Barline) and at == start + length:
                break
            start += length
            result.append((None, [], Fraction(0)))
            check_bars(len(result))
        if isinstance(element, meter.TimeSignature):
            length = Fraction(element.barDuration.quarterLength)
        result[-1][1].append((at - start, element))
    return result


def _timed(container: stream.Stream[Any]) -> list[tuple[Fraction, Any]]:
    flat = container.flatten()
    return [(Fraction(flat.elementOffset(element)), element) for element in flat]


def _is_note(element: Any) -> bool:
    return isinstance(element, note.GeneralNote) and not isinstance(element, harmony.Harmony)


def _place(
    element: Any, offset: Fraction, bar: WrittenBar, staff: tuple[int, int], to_concert: int
) -> None:
    if isinstance(element, harmony.NoChord):
        bar.marks.append(Mark(offset, None, staff))
    elif isinstance(element, harmony.ChordSymbol):
        bar.marks.append(Mark(offset, _symbol(element).transposed(to_concert), staff))
    elif _is_note(element):
        bar.attacks.setdefault(staff, set()).add(offset)
    elif isinstance(element, barlines.Repeat):
        if element.direction == "start":
            bar.opens_repeat = True
        else:
            bar.passes = max(1, element.times or 2)
    elif isinstance(element, repeat.Segno):
        bar.signs.add("segno")
    elif isinstance(element, repeat.Coda):
        bar.signs.add("to coda" if "to" in (element.getText() or "").lower() else "coda")
    elif isinstance(element, repeat.RepeatExpression):
        bar.add_words(element.getText() or "", offset, staff, to_concert)
    elif isinstance(element, expressions.RehearsalMark):
        bar.section = str(element.content or "")
    elif isinstance(element, expressions.TextExpression):
        bar.add_words(element.content or "", offset, staff, to_concert)


def _symbol(chord: harmony.ChordSymbol) -> ChordSymbol:
    if not chord.pitches:
        raise ChordSymbolError("music21 holds a chord symbol with no root. Read its file instead.")
    if typed := typed_text(chord):
        with suppress(ChordSymbolError):
            return parse_symbol(typed)
    root, bass = (
        Pitch.of(pitch.step, round(pitch.alter)) for pitch in (chord.root(), chord.bass())
    )
    degrees = [
        Degree(change.modType, change.degree, int(change.interval.semitones))
        for change in chord.chordStepModifications
    ]
    return symbol_of(root, chord.chordKind, chord.chordKindStr, degrees, bass)

"""Playing a written chart, to get its lead sheet."""

from collections import Counter
from fractions import Fraction

from musicgram.importers.marks import settle_marks
from musicgram.importers.repeats import check_bars, playing_order
from musicgram.importers.written import Chart
from musicgram.music.keys import find_key
from musicgram.music.sheet import MAX_CHORDS, Bar, Chord, LeadSheet, check_length
from musicgram.music.symbols import ChordSymbol


def play(chart: Chart) -> LeadSheet:
    """Unfold `chart`. A chord lasts until the next symbol, N.C. or the end."""
    check_bars(len(chart.bars))
    _mend_meter(chart)
    marks = settle_marks(chart)
    bars: list[Bar] = []
    changes: list[tuple[Fraction, int, ChordSymbol | None]] = []
    time = Fraction(0)
    for position in playing_order(chart):
        written = chart.bars[position]
        if not bars:
            pickup = written.is_short and len(chart.bars) > 1
            bars.append(Bar(0 if pickup else 1, time, written.duration, written.meter))
        elif bars[-1].number and bars[-1].duration + written.duration == written.full_length:
            bars[-1] = bars[-1]._replace(duration=written.full_length)  # cut by a repeat sign
        else:
            bars.append(Bar(bars[-1].number + 1, time, written.duration, written.meter))
        changes += [(time + mark.offset, bars[-1].number, mark.symbol) for mark in marks[position]]
        time += written.duration
        if len(changes) > 2 * MAX_CHORDS:
            check_length(len(changes))

    ends = [*(onset for onset, _, _ in changes[1:]), time]
    chords = tuple(
        Chord(symbol.text, symbol.root, symbol.form, symbol.bass, bar, onset, end - onset)
        for (onset, bar, symbol), end in zip(changes, ends, strict=False)
        if symbol
    )
    check_length(len(chords))
    key = chart.key or find_key(chords, chart.signature, minor=chart.minor)
    if chart.signature not in (None, key.signature) and not chart.key:
        chart.warnings.append(f"The chords point to {key}, against the key signature.")
    return LeadSheet(chords, tuple(bars), key, chart.title, warnings=tuple(chart.warnings))


def _mend_meter(chart: Chart) -> None:
    """Take the meter from the bars where most of them are another length than it says."""
    lengths = Counter(bar.duration for bar in chart.bars if bar.duration != bar.full_length)
    for length, count in lengths.most_common(1):
        if count > max(2, len(chart.bars) / 2) and length.denominator in (1, 2, 4):
            meter = length.numerator, 4 * length.denominator
            chart.warnings.append("The bars are in {}/{}, which is not marked.".format(*meter))
            for bar in chart.bars:
                bar.meter = meter

"""Playing a written chart, to get its lead sheet."""

from collections import Counter
from fractions import Fraction

from musicgram.importers.charts.marks import marks_as_played
from musicgram.importers.charts.order import playing_order
from musicgram.importers.charts.written import Chart, WrittenBar
from musicgram.music.keys import find_key
from musicgram.music.sheet import MAX_CHORDS, Bar, Chord, LeadSheet, check_bars, check_length
from musicgram.music.symbols import ChordSymbol


def play(chart: Chart) -> LeadSheet:
    """Unfold `chart`. A chord lasts until the next symbol, N.C. or the end."""
    check_bars(len(chart.bars))
    _mend_meter(chart)
    order = chart.order = playing_order(chart)
    bars: list[Bar] = []
    changes: list[tuple[Fraction, int, ChordSymbol | None]] = []
    time = Fraction(0)
    section = ""
    for position, marks in zip(order, marks_as_played(chart, order), strict=True):
        written = chart.bars[position]
        section = written.section or section
        if bars and bars[-1].number and _completes(written, bars[-1]):
            bars[-1] = bars[-1]._replace(duration=written.full_length)
        else:
            pickup = written.is_short and len(chart.bars) > 1
            number = bars[-1].number + 1 if bars else int(not pickup)
            bars.append(Bar(number, time, written.duration, written.meter, section))
            section = ""
        changes += [(time + mark.offset, bars[-1].number, mark.symbol) for mark in marks]
        chart.origins += [mark.origin for mark in marks if mark.symbol]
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
    return LeadSheet(
        chords, tuple(bars), key, chart.title, warnings=tuple(dict.fromkeys(chart.warnings))
    )


def _completes(written: WrittenBar, last: Bar) -> bool:
    """Tell whether `written` is the rest of a bar that a repeat sign or a section cuts."""
    return written.meter == last.meter and last.duration + written.duration == written.full_length


def _mend_meter(chart: Chart) -> None:
    """Take the meter from the bars where most of them are another length than it says."""
    lengths = Counter(bar.duration for bar in chart.bars if bar.duration != bar.full_length)
    for length, count in lengths.most_common(1):
        if count > max(2, len(chart.bars) / 2) and length.denominator in (1, 2, 4):
            meter = length.numerator, 4 * length.denominator
            chart.warnings.append("The bars are in {}/{}, which is not marked.".format(*meter))
            for bar in chart.bars:
                bar.meter = meter

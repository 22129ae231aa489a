"""The chord symbols of a score, at the times at which they are written."""

from dataclasses import replace

from musicgram.errors import located
from musicgram.importers.charts.marks import marks_as_played
from musicgram.importers.scores.xml_files import open_score
from musicgram.importers.sheets.musicxml import chart_of
from musicgram.music.notes import Score, WrittenChord


def with_chords(score: Score) -> Score:
    """Return `score` with the symbols that its MusicXML has. Repeats are not unfolded."""
    if score.chords or not score.musicxml:
        return score
    with located(score.source):
        chart = chart_of(open_score(score.musicxml))
        bars = marks_as_played(chart, list(range(len(chart.bars))))
        changes = [
            (measure.onset + mark.offset, mark.symbol)
            for measure, marks in zip(score.measures, bars, strict=True)
            for mark in marks
        ]
    last = score.measures[-1]
    ends = [*(onset for onset, _ in changes[1:]), last.onset + last.duration]
    chords = tuple(
        WrittenChord(symbol, onset, end - onset)
        for (onset, symbol), end in zip(changes, ends, strict=False)
        if symbol
    )
    return replace(score, chords=chords, warnings=tuple(dict.fromkeys(chart.warnings)))

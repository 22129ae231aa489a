"""How well `chordtones label` does without symbols, on the chorale analyses in music21's corpus.

python tests/benchmarks/chorales.py

Chorales 1 to 10 were used to choose the settings, so it scores 11 to 20. An analysis is left out
if its chords hold under 75% of the notes: it then has another key or other bar numbers.
"""

from bisect import bisect_right
from fractions import Fraction
from statistics import mean

from music21 import corpus, roman

import musicgram
from musicgram_chordtones import label


def analysed(number):
    """Return a chorale, and the onset, root and pitch classes of each chord in its analysis."""
    name = corpus.chorales.ChoraleListRKBWV().byRiemenschneider[number]["bwv"]
    score = musicgram.read_score(corpus.getWork(f"bach/bwv{name}.mxl"))
    bars = {measure.label: measure for measure in reversed(score.measures)}
    analysis = corpus.parse(f"bach/choraleAnalyses/riemenschneider{number:03}", forceSource=True)
    chords = []
    for chord in analysis[roman.RomanNumeral]:
        if bar := bars.get(str(chord.measureNumber)):
            beat = (Fraction(chord.beat) - 1) * Fraction(chord.beatDuration.quarterLength)
            chords.append(
                (bar.onset - bar.lead + beat, chord.root().pitchClass, chord.pitchClasses)
            )
    return score, sorted(chords)


def judged(score, chords):
    """Yield for each note whether its root is the analyst's, and both verdicts on the note."""
    for note, chord, probability in label(score, all_notes=True).notes:
        _, root, tones = chords[max(0, bisect_right(chords, note.onset, key=lambda c: c[0]) - 1)]
        yield chord.root.pc == root, probability > 0.5, note.pitch.midi % 12 in tones


def summary(rows):
    """Return the share of roots and of labels that agree, and how well ornaments are found."""
    found = sum(not ours and not theirs for _, ours, theirs in rows)
    return {
        "notes": len(rows),
        "roots": mean(same for same, _, _ in rows),
        "labels": mean(ours == theirs for _, ours, theirs in rows),
        "all as chord tones": mean(theirs for _, _, theirs in rows),
        "ornament precision": found / sum(not ours for _, ours, _ in rows),
        "ornament recall": found / sum(not theirs for _, _, theirs in rows),
    }


if __name__ == "__main__":
    chorales = {number: list(judged(*analysed(number))) for number in range(11, 21)}
    kept = [n for n, rows in chorales.items() if summary(rows)["all as chord tones"] >= 0.75]
    notes = [row for number in kept for row in chorales[number]]
    print("chorales:", *kept)
    for name, value in summary(notes).items():
        print(f"{name}: {round(value, 3)}")

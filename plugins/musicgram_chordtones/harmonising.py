"""Chords for a score that has no symbols: the sequence that best explains its notes.

Each beat has one chord. Its notes count by how much of the beat they fill, and each change of
chord has a cost.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

import numpy as np

from musicgram import Measure, Pitch, Score
from musicgram_chordtones.chords import REACH, ChordType, Span, name_of, on_line
from musicgram_chordtones.melody import spans_under
from musicgram_chordtones.profiles import Profiles
lazy from musicgram_chordtones.inference import Floats

_WEIGHT = 6.0  # a note that fills a beat counts as so many draws from a profile
_LINE_WEIGHT = 2.0  # the same in a melody alone, where each note could be its own chord
_ON_BEAT = 0.15  # one that sounds on the beat fills so much more of it
_CHANGE = 3.0  # in log probability


def chords_for(score: Score, profiles: Profiles, *, one_line: bool) -> Iterator[Span]:
    """Yield the chords of a score, among the types that have `profiles`."""
    onsets = [time for measure in score.measures for time in _beats(measure)]
    ends = [*onsets[1:], score.measures[-1].onset + score.measures[-1].duration]
    pitches = sorted({note.pitch.fifths for note in score.notes})
    weights = np.zeros((len(onsets), len(pitches)))
    for note in score.notes:
        column = pitches.index(note.pitch.fifths)
        for beat in spans_under(note, onsets, ends):
            start, end = float(onsets[beat]), float(ends[beat])
            filled = (min(float(note.end), end) - max(float(note.onset), start)) / (end - start)
            weights[beat, column] += filled + _ON_BEAT * (filled > 0 and note.onset <= onsets[beat])
    states = [(root, one) for one in profiles for root in pitches]
    logs = {one.chord_type: np.log(one.pitch_probabilities) for one in profiles}
    fits = np.array(
        [logs[one.chord_type][[on_line(p - root) + REACH for p in pitches]] for root, one in states]
    )
    entering = np.log([one.chords / profiles.profiles[0].chords for _, one in states]) - _CHANGE
    path = best_path((_LINE_WEIGHT if one_line else _WEIGHT) * weights @ fits.T, entering)
    for state, run in groupby(range(len(path)), path.__getitem__):
        beats, (root, one) = list(run), states[state]
        kind = ChordType(one.chord_type, one.tones)
        yield Span(onsets[beats[0]], ends[beats[-1]], Pitch(root), kind, name_of(Pitch(root), kind))


def best_path(fits: Floats, entering: Floats) -> list[int]:
    """Return the best states, given their `fits` at each step and the score of `entering` each."""
    best = entering + fits[0]
    stays, leaders = np.zeros(fits.shape, bool), [0]
    for step in range(1, len(fits)):
        leaders.append(int(best.argmax()))
        changed = best[leaders[-1]] + entering
        stays[step] = best >= changed
        best = np.maximum(best, changed) + fits[step]
    path = [int(best.argmax())]
    for step in range(len(fits) - 1, 0, -1):
        path.append(path[-1] if stays[step, path[-1]] else leaders[step])
    return path[::-1]


def _beats(measure: Measure) -> list[Fraction]:
    """Return the times of a bar's beats: dotted ones in 6/8, and never more than 32."""
    count, unit = measure.meter
    beat = Fraction(4, unit) * (3 if unit >= 8 and count % 3 == 0 else 1)
    beat = max(min(beat, Fraction(1)) if unit < 8 else beat, measure.duration / 32)
    first = -measure.lead % beat or beat
    later = range(-((first - measure.duration) // beat))
    return [measure.onset, *(measure.onset + first + step * beat for step in later)]

"""The matcher, the tables and the features, against slow and obvious ways to the same."""

import math
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from musicgram import Measure, Note, NotePitch, Score
from musicgram_schemata import Schema, find, matcher
from musicgram_schemata.features import describe
from musicgram_schemata.surface import CLASSES, Surface
from musicgram_schemata.thesis import profiles, thesis_features

EVERYTHING = matcher.Beam(cost=100, stages=10**6, matches=10**6, margin=math.inf, budget=10**6)


def score(rows, meter=(2, 4)):
    notes = [
        Note(f"n{n}", NotePitch.parse(pitch), Fraction(onset), Fraction(length))
        for n, (pitch, onset, length) in enumerate(rows)
    ]
    full = Fraction(4 * meter[0], meter[1])
    bars = range(1 + max(note.end for note in notes) // full)
    measures = tuple(Measure(str(n + 1), n * full, full, meter) for n in bars)
    return Score(tuple(sorted(notes, key=lambda n: (n.onset, n.pitch.midi))), measures)


def every_match(notes, schema):
    """Try each note in each place. A bar has two quarters."""

    def extend(stages, tonic):
        if len(stages) == len(schema.stages):
            yield tuple(stages)
            return
        degrees = schema.stages[len(stages)]
        fitting = [[n for n, x in enumerate(notes) if x.pitch.fifths == tonic + d] for d in degrees]
        for stage in product(*fitting):
            new = [notes[n] for v, n in enumerate(stage) if not stages or stages[-1][v] != n]
            onsets = [note.onset for note in new]
            if not new or max(onsets) - min(onsets) > 2:
                continue
            if any(low.pitch.midi > high.pitch.midi for low, high in pairwise(new)):
                continue
            if not stages or 0 < min(onsets) - max(notes[n].onset for n in stages[-1]) <= 6:
                yield from extend([*stages, stage], tonic)

    return sorted(match for tonic in range(-8, 9) for match in extend([], tonic))


times = st.fractions(0, 9, max_denominator=3)
pitches = st.sampled_from(["C3", "C4", "G3", "G4", "D4", "D5"])
scores = st.lists(st.tuples(pitches, times, st.integers(0, 2)), min_size=8, max_size=12).map(score)


@pytest.mark.parametrize("line", ["1 5 1 / 5 2 5", "1 1 1 / 5 1 5", "1 1 / 5 5 / 2 5"])
@settings(max_examples=40)
@given(piece=scores)
def test_an_open_beam_gives_every_match(line, piece):
    schema = Schema.parse(f"test: {line}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matcher, "BLOCK", 2)
        blocks = list(matcher.Matcher(Surface(piece), EVERYTHING).matches(schema))
    found = [tuple(map(tuple, match)) for notes, _ in blocks for match in notes.tolist()]
    assert sorted(found) == every_match(piece.notes, schema)
    for notes, _ in blocks:
        assert np.isfinite(describe(Surface(piece), schema, notes)[1]).all()


@settings(max_examples=40)
@given(scores, st.data())
def test_the_tables_agree_with_adding_up_notes(piece, data):
    s = Surface(piece)
    start = data.draw(st.integers(0, len(s.times) - 2))
    stop = data.draw(st.integers(start + 1, len(s.times) - 1))
    time = (np.minimum(s.end, s.times[stop]) - np.maximum(s.onset, s.times[start])).clip(0)
    length = s.times[stop] - s.times[start]
    under, over = s.around(np.arange(len(time)), start, stop)
    assert under == pytest.approx([time[s.midi < p].sum() / length for p in s.midi], abs=1e-3)
    assert over == pytest.approx([time[s.midi > p].sum() / length for p in s.midi], abs=1e-3)
    assert s.heard[stop] - s.heard[start] == pytest.approx(np.bincount(s.fifths, time, CLASSES))


@pytest.mark.parametrize(
    ("meter", "weights"),
    [((4, 4), [2, 1 / 4, 1 / 2, 1 / 2, 1, 1 / 2, 2]), ((6, 8), [2, 1 / 2, 1 / 2, 1, 1, 2, 1])],
)
def test_metric_weights(meter, weights):
    onsets = "0", "1/4", "1/3", "1/2", "1", "3/2", "2"
    assert Surface(score([("C4", t, 1) for t in onsets], meter)).weight.tolist() == weights


def test_the_features_of_the_thesis_on_two_stages():
    rows = [("C3", 0, 1), ("E4", 0, 1), ("G2", 2, 1), ("B3", "9/4", "1/2"), ("D5", "5/2", "1/2")]
    s, match = Surface(score(rows)), np.array([[0, 1], [2, 4]])[..., None]
    assert {name: row[0] for name, row in thesis_features(s, match).items()} == {
        "rreg": 0.5, "mreg": 0.5, "preg": 15, "rdsums": 0.25, "pdsums": 23.5, "rdsumv": 2.25,
        "pdsumv": 7.5, "vdist": 0.5, "onsets": 2, "dur": 3.5, "mweight": 1.625,
    }  # fmt: skip
    assert profiles(s, match)[0] == pytest.approx(np.eye(CLASSES)[5], abs=1e-4)


@pytest.mark.parametrize("rows", [[("C4", 0, 1)], [("C4", 0, 0)], [("C4", 0, 1), ("E4", 900, 1)]])
def test_a_score_of_almost_nothing(rows):
    assert list(find(score(rows), min_probability=0)) == []

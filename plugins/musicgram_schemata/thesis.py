"""The features of Finkensiep's thesis, section 3.4.1, as its text defines them.

Here `notes` are laid out by stage, voice and match, so that each sum runs over whole rows.
"""

import numpy as np

from musicgram_schemata.surface import CLASSES, TINY, Floats, Ints, Surface


def thesis_features(s: Surface, notes: Ints) -> dict[str, Floats]:
    """Return the features that need no training. Times are in beats, and pitches in semitones."""
    beat = s.beat[notes[0, 0]]
    onset, pitch, rank = s.onset[notes] / beat, s.midi[notes].astype(float), s.rank[notes]
    early, late = np.triu_indices(notes.shape[0], 1)
    low, high = np.triu_indices(notes.shape[1], 1)
    time, interval = onset[late] - onset[early], pitch[late] - pitch[early]
    shift = _middle(time)
    return {
        "rreg": _misfit(time, shift),
        "mreg": np.minimum(*(abs(time - f(shift)).sum(1) for f in (np.floor, np.ceil))).mean(0),
        "preg": _misfit(interval, _middle(interval)),
        "rdsums": abs(onset[:, high] - onset[:, low]).mean((0, 1)),
        "pdsums": abs(pitch[:, high] - pitch[:, low]).mean((0, 1)),
        "rdsumv": abs(time).mean((0, 1)),
        "pdsumv": abs(interval).mean((0, 1)),
        "vdist": ((abs(np.diff(s.step[notes], axis=0)) + 3) // 7).mean((0, 1)),
        "onsets": (rank.max(1) - rank.min(1) + 1).mean(0),
        "dur": s.duration[notes].sum((0, 1)) / beat,
        "mweight": s.weight[notes].mean((0, 1)),
    }


def profiles(s: Surface, notes: Ints) -> Floats:
    """Return each match's share of the other notes' time, by fifths above its first bass note."""
    heard = s.heard[s.stop[notes].max((0, 1))] - s.heard[s.start[notes].min((0, 1))]
    rows = np.arange(len(heard))
    own = np.sort(notes.reshape(-1, len(rows)), axis=0)
    for row, again in zip(own, np.diff(own, axis=0, prepend=-1) == 0, strict=True):
        heard[rows, s.fifths[row] % CLASSES] -= s.duration[row] * ~again
    heard = heard[rows[:, None], (s.fifths[notes[0, 0], None] + np.arange(CLASSES)) % CLASSES]
    return np.asarray(heard / (heard.sum(1, keepdims=True) + TINY))


def _middle(moves: Floats) -> Floats:
    """Return a median over the voices, which is the shift that aligns two stages best."""
    count = moves.shape[1]
    return moves[:, :1] if count == 2 else np.sort(moves, axis=1)[:, count // 2, None]


def _misfit(moves: Floats, shift: Floats) -> Floats:
    return np.asarray(abs(moves - shift).sum(1).mean(0))

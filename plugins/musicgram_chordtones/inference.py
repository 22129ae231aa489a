"""Mean-field variational inference for the mixture, by coordinate ascent.

Given its chord's type, each note is drawn alone, so counts by type, role and pitch are enough.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, digamma, entr, gammaln

from musicgram_chordtones.chords import LINE, REACH, ROLES, ChordNotes, ChordType
from musicgram_chordtones.profiles import PITCH_PRIOR, THETA_PRIOR

type Floats = NDArray[np.float64]

_SETTLED = 1e-4  # notes
_MOST_STEPS = 20_000


class Tally(NamedTuple):
    """The types of a corpus, commonest first, their chords, and notes by type, role and pitch."""

    types: list[ChordType]
    chords: list[int]
    counts: Floats


class Posterior(NamedTuple):
    """The fitted distributions.

    Attributes
    ----------
    share
        By type and pitch, the probability that a note of unknown role is a chord tone.
    notes
        By type, role and pitch, the expected chord tones and ornaments.
    theta
        By type, the two parameters of θ's beta distribution.
    evidence
        The lower bound on the log probability of the notes.
    """

    share: Floats
    notes: Floats
    theta: Floats
    evidence: float


def tally(chords: Sequence[ChordNotes]) -> Tally:
    """Count the notes of `chords`."""
    sizes = Counter(chord.type for chord in chords)
    types = sorted(sizes, key=lambda kind: (-sizes[kind], kind))
    rows = {kind: [[0] * len(LINE) for _ in ROLES] for kind in types}
    for chord in chords:
        own = rows[chord.type]
        for (pitch, role), count in chord.notes.items():
            own[ROLES.index(role)][pitch + REACH] += count
    return Tally(types, [sizes[kind] for kind in types], np.array([*rows.values()], np.float64))


def named_tones(types: Sequence[ChordType]) -> Floats:
    """Return, by type and pitch, 1 for a tone that the type names and else 0."""
    return np.array([[pitch in kind.tones for pitch in LINE] for kind in types], np.float64)


def infer(counts: Floats, share: Floats, clusters: Sequence[int] | None = None) -> Posterior:
    """Fit `counts`, from a first guess at `share`. Types with one number in `clusters` share θ."""
    groups = np.arange(len(counts)) if clusters is None else np.array(clusters)
    together = (groups[:, None] == groups).astype(np.float64)
    known, unknown = counts[:, :2], counts[:, 2]
    for _ in range(_MOST_STEPS):
        split = np.stack([share, 1 - share], axis=1)
        notes = known + unknown[:, None] * split
        totals = notes.sum(axis=2)
        theta = THETA_PRIOR + together @ totals
        logs = digamma(PITCH_PRIOR + notes)
        logs += (digamma(theta) - digamma(PITCH_PRIOR * len(LINE) + totals))[:, :, None]
        before, share = share, 1 / (1 + np.exp(logs[:, 1] - logs[:, 0]))
        if np.abs(unknown * (share - before)).max() < _SETTLED:
            break
    evidence = (
        (betaln(*theta.T) - betaln(THETA_PRIOR, THETA_PRIOR)) @ (1 / together.sum(axis=1))
        + (gammaln(PITCH_PRIOR + notes) - gammaln(PITCH_PRIOR)).sum()
        + (gammaln(PITCH_PRIOR * len(LINE)) - gammaln(PITCH_PRIOR * len(LINE) + totals)).sum()
        + (unknown[:, None] * entr(split)).sum()
    )
    return Posterior(share, notes, theta, float(evidence))

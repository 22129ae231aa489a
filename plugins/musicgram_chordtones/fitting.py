"""Fitting profiles to a corpus."""

from musicgram_chordtones.chords import ROLES
from musicgram_chordtones.corpus import Corpus, read_corpus
from musicgram_chordtones.inference import infer, named_tones, tally
from musicgram_chordtones.profiles import Profile, Profiles


def fit(corpus: Corpus) -> Profiles:
    """Learn the profiles and θ of each chord type in what `read_corpus` takes."""
    types, chords, counts = tally(read_corpus(corpus))
    notes = infer(counts, named_tones(types)).notes.round(3)
    return Profiles(
        tuple(
            Profile(
                kind.name,
                kind.tones,
                chords[row],
                {role: int(n) for role, n in zip(ROLES, counts[row].sum(axis=1), strict=True)},
                tuple(notes[row, 0].tolist()),
                tuple(notes[row, 1].tolist()),
            )
            for row, kind in enumerate(types)
        )
    )

"""Predicting a chord's type from its notes and its root, on pieces that were held out.

The notes' roles are hidden, since they were worked out from the type.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from musicgram import InputError
from musicgram_chordtones.chords import LINE, REACH, ChordNotes, ChordType
from musicgram_chordtones.corpus import Corpus, read_corpus
from musicgram_chordtones.fitting import fit
from musicgram_chordtones.inference import Floats, named_tones
from musicgram_chordtones.profiles import Profiles
from musicgram_chordtones.results import Result
lazy from musicgram.kit import Drawing, columns
lazy from musicgram_chordtones.plots import accuracy_drawings


@dataclass(frozen=True, repr=False)
class Accuracies(Result):
    """For each method, the share of chords whose type it names."""

    pieces: int
    chords: int
    folds: int
    scores: dict[str, float]

    @property
    def title(self) -> str:
        return f"{self.chords:,} chords of {self.pieces} pieces, in {self.folds} folds"

    def records(self) -> list[dict[str, Any]]:
        return [dict(vars(self))]

    def drawings(self) -> list[Drawing]:
        return accuracy_drawings(self.scores, f"Chord types named rightly: {self.title}")

    def __str__(self) -> str:
        rows = [(name, f"{score:.1%}") for name, score in self.scores.items()]
        return f"{self.title}\n\n{columns(rows, '<>')}"

    def __repr__(self) -> str:
        return f"<Accuracies on {self.title}: profiles {self.scores['profiles']:.1%}>"


def evaluate(corpus: Corpus, *, folds: int = 10, seed: int = 0) -> Accuracies:
    """Cross-validate the profiles, and template matching beside them. Folds are whole pieces."""
    chords = [chord for chord in read_corpus(corpus) if chord.notes]
    pieces = sorted({chord.piece for chord in chords})
    if (folds := min(folds, len(pieces))) < 2:
        raise InputError("cross-validation needs two pieces and two folds. Give more.")
    random.Random(seed).shuffle(pieces)
    right: dict[str, int] = {}
    for fold in range(folds):
        held = set(pieces[fold::folds])
        profiles = fit([chord for chord in chords if chord.piece not in held])
        test = [chord for chord in chords if chord.piece in held]
        for method, scores in _scores(profiles, _bags(test)).items():
            # The types run from the commonest down, so a tie goes to the commoner one.
            guesses = (profiles.profiles[row].chord_type for row in scores.round(9).argmax(axis=1))
            hits = sum(guess == one.type.name for guess, one in zip(guesses, test, strict=True))
            right[method] = right.get(method, 0) + hits
    return Accuracies(
        len(pieces), len(chords), folds, {m: n / len(chords) for m, n in right.items()}
    )


def _bags(chords: Sequence[ChordNotes]) -> Floats:
    bags = np.zeros((len(chords), len(LINE)))
    for bag, chord in zip(bags, chords, strict=True):
        for (pitch, _), count in chord.notes.items():
            bag[pitch + REACH] += count
    return bags


def _scores(profiles: Profiles, bags: Floats) -> dict[str, Floats]:
    """Return, for each method, how well each bag of notes suits each type."""
    templates = named_tones([ChordType(one.chord_type, one.tones) for one in profiles])
    prior = np.log([one.chords + 0.5 for one in profiles])
    inside, missing = bags @ templates.T, (bags == 0) @ templates.T
    return {
        "profiles": prior + bags @ np.log([one.pitch_probabilities for one in profiles]).T,
        "template-cosine": inside / np.sqrt(templates.sum(axis=1)),
        "template-count": 2 * inside - bags.sum(axis=1, keepdims=True) - missing,
        "commonest-type": np.zeros_like(inside),
    }

"""What the parser knows about a piece before it starts: meter, key and local harmony.

Tones are numbered through the whole piece. Times are in units of the piece's usual slice, and
pitch classes are places on the line of fifths around its centre, so neither tempo nor key matters.
"""

from math import log2
from statistics import median

import numpy as np
from numpy.typing import NDArray

from musicgram_protovoices.parser.chords import CHORDS, TRIADS, WIDTH
from musicgram_protovoices.piece import Piece

type Array = NDArray[np.float64]

_AROUND = 12  # slices on each side that have a say in the local chord
_SEVENTH = 0.12  # the share that a fourth chord tone must have


class Surface:
    """A piece as numbers.

    Attributes
    ----------
    tones, position, note, place
        For each tone: itself, its slice, its note, and its pitch class.
    numbers
        For each slice, the number of each of its tones.
    times, pulse, bar
        For each slice: its start, the log of the longest pulse that falls on it, and its bar.
    profile, tonic
        For each pitch class: how much it sounds in the piece, and whether it is in the tonic triad.
    chords
        For each slice, the chord that best fits the music around it.
    """

    def __init__(self, piece: Piece) -> None:
        self.piece, self.size = piece, len(piece.slices)
        self.tones = [tone for moment in piece.slices for tone in moment.tones]
        self.position = [i for i, moment in enumerate(piece.slices) for _ in moment.tones]
        self.note = [
            piece.notes[i][tone] for i, tone in zip(self.position, self.tones, strict=True)
        ]
        counter = iter(range(len(self.tones)))
        self.numbers = [{tone: next(counter) for tone in moment.tones} for moment in piece.slices]
        fifths = np.array([tone.fifths for tone in self.tones])
        places = fifths - np.sort(fifths)[len(fifths) // 2] + WIDTH // 2
        self.place: list[int] = places.clip(0, WIDTH - 1).tolist()

        unit = 2 ** median(log2(timing.beats) for timing in piece.timing)
        lengths = np.array([timing.beats / unit for timing in piece.timing])
        lengths[-1] = min(lengths[-1], 4)
        self.times: list[float] = [0, *np.cumsum(lengths).tolist()]
        self.pulse = [log2(timing.pulse / unit) for timing in piece.timing]
        self.bar = [timing.bar for timing in piece.timing]
        self.bar_length = [timing.meter[0] / unit for timing in piece.timing]

        sounding = np.zeros((self.size, WIDTH))
        np.add.at(sounding, (self.position, self.place), lengths[self.position])
        self.profile: Array = sounding.sum(0) / sounding.sum(0).max()
        self.tonic = self._tonic(sounding)
        self.chords = self._chords(sounding, np.array(self.times[1:]) - lengths / 2)

    def _tonic(self, sounding: Array) -> Array:
        votes = self.profile + (sounding[-1] > 0) + 0.3 * (sounding[0] > 0)
        bass = min(self.numbers[-1], key=lambda tone: tone.height.midi)
        last = self.place[self.numbers[-1][bass]]
        on_last = TRIADS[:, last] * TRIADS[:, min(last + 1, WIDTH - 1)]  # it is their root
        tonic: Array = TRIADS[np.argmax(TRIADS @ votes + TRIADS[:, last] + on_last)]
        return tonic

    def _chords(self, sounding: Array, middles: Array) -> Array:
        near, bars = np.zeros_like(sounding), np.array(self.bar)
        for shift in range(-_AROUND, _AROUND + 1):
            own = np.arange(max(0, -shift), self.size - max(0, shift))
            say = np.exp(-np.abs(middles[own] - middles[own + shift]) / 2)
            say *= np.where(bars[own] == bars[own + shift], 1, 0.3)
            near[own] += say[:, None] * sounding[own + shift]
        fits = near / near.sum(1, keepdims=True) @ CHORDS.T - _SEVENTH * (CHORDS.sum(1) - 3)
        chords: Array = CHORDS[fits.round(9).argmax(1)]
        return chords

"""A score as arrays, which say at once what sounds in any stretch of it.

Times are in quarter notes. A *moment* is the index of a time at which some note starts or stops.
"""

from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import NDArray

from musicgram import Score

type Floats = NDArray[np.float64]
type Ints = NDArray[np.int64]
type Flags = NDArray[np.bool_]

CLASSES = 31
"""Spelled pitch classes are taken around a circle of so many fifths, too many to confuse any."""
PERIODS = np.array([0.5, 1, 2, 3, 4, 8])
"""The bars after which a passage may be played again."""
TINY = 1e-6


class Surface:
    """The notes of a score, in its order. Each attribute named below has one entry for each.

    Attributes
    ----------
    place
        Its onset in bars.
    bar, beat
        The quarter notes in a full bar and in a beat of its meter. 6/8 has six beats.
    phase
        How far into a full bar it starts, from 0 to 1.
    weight
        2 on a strong beat, 1 on a weak one, and half as much for each division of the beat.
    start, stop
        Its moments.
    rank
        How many different onsets come before its own.
    line
        Its staff, counted through all parts.
    under, over
        How many notes sound lower and higher, on average, from its onset for a quarter of a bar.
    turn
        Its onset's place among those of its staff.
    come, go, waited, wait
        The steps and the bars to the notes before and after it on its staff.
    density
        The onsets in a bar around it.
    again
        Whether its pitch class starts each of the `PERIODS` later, and earlier.
    """

    def __init__(self, score: Score) -> None:
        self.score, notes = score, score.notes
        self.onset: Floats = np.array([float(note.onset) for note in notes])
        self.end: Floats = np.array([float(note.end) for note in notes])
        self.duration = self.end - self.onset
        self.fifths, self.midi, self.step = np.array(
            [(note.pitch.fifths, note.pitch.midi, note.pitch.step) for note in notes]
        ).T
        staves = [(note.part, note.staff) for note in notes]
        self.line: Ints = np.unique(staves, axis=0, return_inverse=True)[1]
        self.rank: Ints = np.unique(self.onset, return_inverse=True)[1]
        self.times: Floats = np.union1d(self.onset, [*self.end, self.end.max() + 1])
        self.start, self.stop = self.moment(self.onset), self.moment(self.end)
        self._measure(score)
        self._sum_up()
        self._follow()
        soon = self.moment(self.onset + self.bar / 4)
        self.under, self.over = self.around(np.arange(len(notes)), self.start, soon)

    def moment(self, time: Floats) -> Ints:
        """Return the first moment that is not before each time, or else the last."""
        return np.minimum(np.searchsorted(self.times, time - TINY), len(self.times) - 1)

    def around(self, notes: Ints, start: Ints, stop: Ints) -> tuple[Floats, Floats]:
        """Return how many notes sound below and above each, on average between two moments."""
        height, length = self._height[notes], self.times[stop] - self.times[start] + TINY
        lower, not_higher, total = (
            self._lower[stop, column] - self._lower[start, column]
            for column in (height, height + 1, -1)
        )
        return lower / length, (total - not_higher) / length

    def apart(self, notes: Ints, others: Ints) -> Flags:
        """Return whether each pair of notes never sounds together."""
        return (self.start[notes] >= self.stop[others]) | (self.start[others] >= self.stop[notes])

    def octaves(self, notes: Ints, others: Ints) -> Ints:
        """Return how many octaves each move spans. A sixth counts as one."""
        return np.asarray((abs(self.step[others] - self.step[notes]) + 2) // 7)

    def _follow(self) -> None:
        """Relate each note to those before and after it."""
        order = np.lexsort((self.midi, self.onset, self.line))
        opens = np.diff((self.line * len(order) + self.rank)[order], prepend=-1) > 0
        lowest, highest = order[opens], order[np.roll(opens, -1)]
        self.turn: Ints = (opens.cumsum() - 1)[order.argsort()]

        def neighbour(side: int) -> tuple[Ints, Floats]:
            turn = np.clip(self.turn + side, 0, len(lowest) - 1)
            up, down = (self.step[notes[turn]] - self.step for notes in (highest, lowest))
            return np.where(abs(up) <= abs(down), up, down), self.place[lowest[turn]] - self.place

        (self.come, self.waited), (self.go, self.wait) = neighbour(-1), neighbour(1)
        places = np.unique(self.place)
        near = places.searchsorted(self.place + 2) - places.searchsorted(self.place - 2)
        self.density: Floats = near / 4
        keys = self.fifths * (places[-1] + 2 * PERIODS[-1]) + self.place
        wanted, keys = keys + np.array([PERIODS, -PERIODS])[..., None], np.sort(keys)
        self.again: Flags = keys.searchsorted(wanted + TINY) > keys.searchsorted(wanted - TINY)

    def _measure(self, score: Score) -> None:
        rows = [
            (m.onset, m.duration, m.full, m.lead, *m.meter, m.signature) for m in score.measures
        ]
        onset, duration, full, lead, count, unit, signature = np.array(rows, dtype=float).T
        own = np.searchsorted(onset, self.onset + TINY) - 1
        self.bar: Floats = full[own]
        self.beat: Floats = 4 / unit[own]
        self.signature: Floats = signature[own]
        within = self.onset - onset[own]
        self.place: Floats = np.cumsum([0, *duration / full])[own] + within / self.bar
        self.phase: Floats = ((within + lead[own]) / self.bar + TINY) % 1
        beats = ((within + lead[own]) / self.beat).tolist()
        self.weight: Floats = np.array(list(map(_weight, beats, count[own].tolist(), strict=True)))

    def _sum_up(self) -> None:
        """Tabulate how long each pitch and pitch class has sounded before each moment."""
        pitches, self._height = np.unique(self.midi, return_inverse=True)
        lengths = np.diff(self.times, append=self.times[-1])[:, None]

        def sounding(columns: Ints, width: int, notes: Flags | slice = slice(None)) -> Floats:
            changes = np.zeros((len(self.times), width))
            np.add.at(changes, (self.start[notes], columns[notes]), 1)
            np.add.at(changes, (self.stop[notes], columns[notes]), -1)
            return changes.cumsum(0)

        def so_far(counts: Floats) -> Floats:
            return (counts * lengths).cumsum(0) - counts * lengths

        lower = sounding(self._height + 1, len(pitches) + 1).cumsum(1)
        self._lower = so_far(lower)
        classes = self.fifths % CLASSES
        lowest = lower[self.start, self._height] == 0
        highest = lower[self.start, self._height + 1] == lower[self.start, -1]
        # By moment and pitch class: of all notes, and of those that start at the bottom or top.
        self.heard = so_far(sounding(classes, CLASSES))
        self.bottom = so_far(sounding(classes, CLASSES, lowest))
        self.top = so_far(sounding(classes, CLASSES, highest))


@cache
def _weight(beats: float, count: float) -> float:
    position = Fraction(beats).limit_denominator(96)
    if position.denominator == 1:
        group = 3 if count % 3 == 0 else 2 if count % 2 == 0 else count
        return 1.0 if position % group else 2.0
    rest, weight = position.denominator, 1.0
    for factor in range(2, rest + 1):
        while rest % factor == 0:
            rest, weight = rest // factor, weight / 2
    return weight

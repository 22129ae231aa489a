"""Skipgrams over notes give stages, and skipgrams over stages give matches of a schema.

A match is an array of notes, by stage and voice. There are far too many to list, so each has a
cost, which grows as its notes lie apart or are covered by others, and only the cheapest go on.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from musicgram_schemata.schemas import Schema
from musicgram_schemata.surface import TINY, Floats, Ints, Surface

SPREAD = 1
"""The most bars between the onsets of one stage."""
GAP = 3
"""The most bars from the last onset of a stage to the first of the next."""
BLOCK = 48
"""So many bars are searched at a time, which bounds the memory."""

_WAIT = 2.25  # the cost of a bar between two stages


class Beam(NamedTuple):
    """How much of the search goes on.

    Attributes
    ----------
    cost
        What a match may cost for each note, with one stage's worth to spare.
    stages, matches
        How many are kept for each bar and key.
    margin
        How much dearer these may be than the cheapest.
    budget
        How many matches are kept for each note of a block, so that dense music is no slower.
    """

    cost: float = 2.0
    stages: int = 12
    matches: int = 200
    margin: float = 5.0
    budget: float = 1.5


class _Rows(NamedTuple):
    """Stages, or matches so far, with the first and last onset of their latest stage, in bars."""

    notes: Ints
    tonic: Ints
    cost: Floats
    first: Floats
    last: Floats

    def take(self, rows: Any) -> _Rows:
        return _Rows._make(column[rows] for column in self)


class Matcher:
    """Finds schemata in one score. Those that have a stage in common share the search for it."""

    def __init__(self, surface: Surface, beam: Beam | None = None) -> None:
        self.surface, self.beam = surface, beam or Beam()
        self._stride = int(surface.place.max()) + 2 * (GAP + SPREAD)  # keeps keys apart
        self._known: dict[tuple[tuple[int, ...], tuple[int, ...], int], _Rows] = {}

    def matches(self, schema: Schema) -> Iterator[tuple[Ints, Floats]]:
        """Yield the matches of a schema in any key, some at a time, with their costs."""
        opening = self._stages(schema.stages[0], tuple(range(len(schema.stages[0]))))
        everywhere = (self.surface.place + TINY) // BLOCK
        blocks = everywhere[opening.notes[:, 0]]
        for block in np.unique(blocks):
            budget = int(self.beam.budget * max(int((everywhere == block).sum()), 400))
            rows = opening._replace(notes=opening.notes[:, None]).take(blocks == block)
            for before, degrees in zip(schema.stages, schema.stages[1:], strict=False):
                options = [self._extended(rows, degrees, new) for new in _struck(before, degrees)]
                rows = _Rows._make(map(np.concatenate, zip(*options, strict=True)))
                began = self.surface.place[rows.notes[:, 0, 0]]
                rows = self._cheapest(rows, began, self.beam.matches, budget)
            if len(rows.cost):
                yield rows.notes, rows.cost

    def _stages(self, degrees: tuple[int, ...], voices: tuple[int, ...]) -> _Rows:
        """Return the ways to sound some voices of a stage, by key and then by time."""
        intervals = tuple(degrees[voice] - degrees[voices[0]] for voice in voices)
        if (key := (intervals, voices, len(degrees))) not in self._known:
            self._known[key] = self._skipgrams(*key)
        rows = self._known[key]
        return rows._replace(tonic=rows.tonic - degrees[voices[0]])

    def _skipgrams(self, intervals: tuple[int, ...], voices: tuple[int, ...], count: int) -> _Rows:
        s, rows = self.surface, self._notes(voices[0], count)
        for interval, voice in zip(intervals[1:], voices[1:], strict=True):
            notes, base = self._notes(voice, count), (rows.tonic + interval) * self._stride
            old, new = self._pairs(notes, base + rows.last - SPREAD, base + rows.first + SPREAD)
            above = s.midi[notes.notes[new, 0]] >= s.midi[rows.notes[old, -1]]
            rows, notes = rows.take(old[above]), notes.take(new[above])
            low, high = rows.notes[:, -1], notes.notes[:, 0]
            first, last = np.minimum(rows.first, notes.first), np.maximum(rows.last, notes.last)
            cost = rows.cost + notes.cost + 2 * (last - first - rows.last + rows.first)
            cost += s.apart(low, high) + 2 * (s.midi[low] == s.midi[high])
            rows = _Rows(np.hstack([rows.notes, notes.notes]), rows.tonic, cost, first, last)
            rows = _in_order(self._cheapest(rows, first, self.beam.stages))
        return rows

    def _notes(self, voice: int, count: int) -> _Rows:
        """Return the notes that may stand in one of `count` voices."""
        s = self.surface
        cost = np.log2(2 / s.weight) / 4 + (s.duration == 0)
        cost += (voice == 0) * np.minimum(s.under, 1.5)
        cost += (voice == count - 1) * 0.75 * np.minimum(s.over, 1.5)
        rows = _Rows(np.arange(len(cost))[:, None], s.fifths, cost, s.place, s.place)
        return _in_order(self._cheapest(rows, s.place, self.beam.stages))

    def _extended(self, rows: _Rows, degrees: tuple[int, ...], voices: tuple[int, ...]) -> _Rows:
        """Add a stage to each match so far, in which some `voices` move and the others hold."""
        s, stages, count = self.surface, self._stages(degrees, voices), rows.notes.shape[1]
        ceiling = self.beam.cost * len(degrees) * (count + 2)
        held = 2.5 * (len(degrees) - len(voices))
        reach = np.clip(2 ** ((ceiling - held - rows.cost) / _WAIT) - 1, 0, GAP)
        base = rows.tonic * self._stride + rows.last
        old, new = self._pairs(stages, base + 2 * TINY, base + reach)
        cost = rows.cost[old] + stages.cost[new] + held
        cost += _WAIT * np.log2(1 + stages.first[new] - rows.last[old])
        kept = np.flatnonzero(cost <= ceiling)
        old, new, cost, moves = old[kept], new[kept], cost[kept], []
        for voice, notes in zip(voices, stages.notes.T, strict=True):
            before, after = rows.notes[:, -1, voice][old], notes[new]
            cost += 1.25 * s.octaves(before, after) + 0.5 * (s.line[before] != s.line[after])
            moves.append(s.place[after] - s.place[before])
            if count > 2:  # the second half of a schema tends to echo the rhythm of the first
                earlier = s.place[rows.notes[:, -2, voice]] - s.place[rows.notes[:, -3, voice]]
                cost += 0.75 * (abs(earlier[old] - moves[-1]) > TINY)
        cost += 0.5 * abs(moves[0] - moves[-1])
        kept = np.flatnonzero(cost <= ceiling)
        old, new = old[kept], new[kept]
        notes = rows.notes[:, [*range(count), -1]][old]
        notes[:, -1, voices] = stages.notes[new]
        return _Rows(notes, rows.tonic[old], cost[kept], stages.first[new], stages.last[new])

    def _cheapest(self, rows: _Rows, place: Floats, count: int, budget: int | None = None) -> _Rows:
        """Return the `count` cheapest rows of each bar and key, and about `budget` in all."""
        cells, cell = np.unique(rows.tonic * self._stride + (place + TINY) // 1, False, True)
        least = np.full(len(cells), np.inf)
        np.minimum.at(least, cell, rows.cost)
        excess = (rows.cost - least[cell]).round(6)
        near = np.flatnonzero(excess <= self.beam.margin)
        if budget and len(near) > budget:
            costs = rows.cost[near].round(6)
            near = near[costs < np.partition(costs, budget)[budget] + TINY]
        near = near[np.lexsort((excess[near], cell[near]))]
        return rows.take(near[np.arange(len(near)) - cell[near].searchsorted(cell[near]) < count])

    def _pairs(self, rows: _Rows, low: Floats, high: Floats) -> tuple[Ints, Ints]:
        """Pair the index of each range of key and time with that of each row that starts in it."""
        keys = rows.tonic * self._stride + rows.first
        start = keys.searchsorted(low - TINY)
        counts = keys.searchsorted(high + TINY) - start
        ranges = np.repeat(np.arange(len(low)), counts)
        return ranges, np.arange(len(ranges)) + np.repeat(start - counts.cumsum() + counts, counts)


def _in_order(rows: _Rows) -> _Rows:
    return rows.take(np.lexsort((rows.first, rows.tonic)))


def _struck(before: tuple[int, ...], degrees: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Yield each set of voices that may have new notes. One that keeps its degree need not."""
    voices = range(len(degrees))
    moving = {voice for voice in voices if before[voice] != degrees[voice]}
    for count in voices:
        yield from (some for some in combinations(voices, count + 1) if moving <= set(some))

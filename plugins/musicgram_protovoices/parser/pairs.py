"""Pairs of notes that might be linked, described without regard to any derivation."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from musicgram_protovoices.parser.chords import outside_triad
from musicgram_protovoices.parser.nodes import Reducer

type Column = NDArray[Any]
type Table = dict[str, Column]

_REACH = 32  # slices between two notes
_BATCH = 200  # notes whose pairs are described at once
_NEAR = np.arange(-6, 7)  # slices around a note


class Pairs:
    """The notes of a piece as columns, from which those of their pairs are made."""

    def __init__(self, reducer: Reducer) -> None:
        self._surface = surface = reducer.surface
        note, position = np.array(surface.note), np.array(surface.position)
        heads = np.unique(note, return_index=True)[1]
        self.first, self.last = position[heads], np.zeros(len(heads), int)
        np.maximum.at(self.last, note, position)
        pitches = [surface.tones[head].height for head in heads]
        self._midi, steps = np.array([(pitch.midi, pitch.step) for pitch in pitches]).T
        self._step, self._place = steps - steps.min() + 7, np.array(surface.place)[heads]
        self._bar = np.array(surface.bar)
        self._pulse = np.array([*surface.pulse, 4]).clip(-2, 4)
        self._level = np.unique(self._pulse[self.first], return_inverse=True)[1]
        self._harmony = np.r_[0, np.cumsum(np.diff(surface.chords, axis=0).any(1))]
        levels = np.arange(self._level.max() + 2)
        heights = np.arange(self._step.max() + 3)
        self._at = self._tally(self._step[:, None] == heights)
        self._of_letter = self._tally(self._step[:, None] % 7 == np.arange(7))
        self._as_strong = self._tally(self._level[:, None] >= levels)
        self._notes = self._describe(reducer)

    def batches(self) -> Iterator[tuple[Column, Table]]:
        """Yield some pairs (child, parent), and their features."""
        ends = np.searchsorted(self.first, self.last + np.array([[1], [_REACH + 1]]))
        for start in range(0, len(self.first), _BATCH):
            low, high = ends[:, start : start + _BATCH]
            earlier = np.repeat(np.arange(start, start + len(low)), high - low)
            later = np.concatenate([np.arange(*own) for own in zip(low, high, strict=True)])
            apart = np.abs(self._step[earlier] - self._step[later])
            span = self.last[earlier], self.first[later]
            repeats = [_count(self._at, *span, self._step[own]) for own in (earlier, later)]
            kept = (((apart + 1) % 7 <= 2) | (apart <= 4)) & (np.maximum(*repeats) <= 3)
            if kept.any():
                child = np.r_[earlier[kept], later[kept]]
                parent = np.r_[later[kept], earlier[kept]]
                yield np.c_[child, parent], self._features(child, parent)

    def _tally(self, kinds: Column) -> Column:
        """Count the notes of each kind that start, and that end, before each slice."""
        counts = np.zeros((2, self._surface.size + 1, kinds.shape[1]), np.int32)
        np.add.at(counts[0], self.first + 1, kinds)
        np.add.at(counts[1], self.last + 1, kinds)
        return counts.cumsum(1, np.int32)

    def _describe(self, reducer: Reducer) -> Table:
        surface, first, last, step = self._surface, self.first, self.last, self._step
        times, leaves = np.array(surface.times), reducer.leaves
        starts, ends = np.diff(self._at, axis=1, append=self._at[:, -1:])
        before = (first > 0)[:, None] * ends[first[:, None] - 1, step[:, None] + (-1, 0, 1)] > 0
        after = starts[last[:, None] + 1, step[:, None] + (-1, 0, 1)] > 0
        around = (first[:, None] + _NEAR).clip(0, surface.size - 1)
        say = np.exp(-np.abs(times[around] - times[first, None]) / 2) * (
            around == first[:, None] + _NEAR
        )
        letters = np.zeros((surface.size, 7))
        steps = np.array([tone.height.step for tone in surface.tones])
        np.add.at(letters, (surface.position, (steps - steps.min()) % 7), 1)
        heard = np.einsum("ns,nsl->nl", say * np.diff(times).clip(0, 2)[around], letters[around])
        heard /= heard.sum(1, keepdims=True)
        own, bars = np.arange(len(step)), np.r_[0, np.cumsum(np.diff(self._bar) != 0)]
        bar_start, bar_end = (np.searchsorted(bars, bars[first] + more) for more in (0, 1))
        return {
            "pulse": self._pulse[first],
            "pulse after": self._pulse[last + 1],
            "duration": np.log2(times[last + 1] - times[first]),
            "highest": self._midi == np.array([leaf.voices[-1].midi for leaf in leaves])[first],
            "lowest": self._midi == np.array([leaf.bass for leaf in leaves])[first],
            "voices": np.array([len(leaf.voices) for leaf in leaves])[first],
            "struck with": np.bincount(first)[first],
            "first": first == 0,
            "last": last == surface.size - 1,
            "usual": surface.profile[self._place],
            "in tonic": surface.tonic[self._place],
            "in the chord": surface.chords[first, self._place],
            "in the last chord": surface.chords[last, self._place],
            "slice is tonic": np.array([leaf.tonic for leaf in leaves])[first],
            "chord is tonic": (surface.chords @ surface.tonic)[first],
            "slice is no triad": np.array([outside_triad(leaf.bits) for leaf in leaves])[first],
            "by step": before[:, 0] | before[:, 2],
            "on by step": after[:, 0] | after[:, 2],
            "steps both": (before[:, 0] | before[:, 2]) & (after[:, 0] | after[:, 2]),
            "repeats": before[:, 1],
            "is repeated": after[:, 1],
            "clashes": letters[first, (step + 1) % 7] + letters[first, (step - 1) % 7] > 0,
            "support": heard[own, step % 7],
            "friction": heard[own, (step + 1) % 7] + heard[own, (step - 1) % 7],
            "earlier in the bar": _count(self._at, bar_start - 1, first, step) > 0,
            "later in the bar": _count(self._at, last, np.maximum(bar_end, last + 1), step) > 0,
            "just before": _count(self._at, (first - 5).clip(-1), first, step) > 0,
            "just after": _count(self._at, last, (last + 5).clip(0, surface.size), step) > 0,
        }

    def _features(self, child: Column, parent: Column) -> Table:
        first, last, step, notes = self.first, self.last, self._step, self._notes
        later = first[parent] > first[child]
        span = np.minimum(last[child], last[parent]), np.maximum(first[child], first[parent])
        way = step[child] - step[parent]
        apart, bars = np.abs(way), np.abs(self._bar[first[child]] - self._bar[first[parent]])
        # The slice on the far side of the child, as the span that holds only that.
        far = np.where(later, first[child] - 2, last[child]).clip(-1)
        beyond = far, np.where(later, first[child], last[child] + 2).clip(0, self._surface.size)
        table = {
            "parent is later": later,
            "unison": apart == 0,
            "second": apart == 1,
            "third": apart == 2,
            "semitone": np.abs(self._midi[child] - self._midi[parent]) == 1,
            "same letter": apart % 7 == 0,
            "next letter": np.isin(apart % 7, (1, 6)),
            "other octave": apart >= 6,
            "two octaves": apart >= 13,
            "falls": np.sign(way) * np.where(later, 1, -1),
            "distance": np.log(span[1] - span[0]),
            "adjacent": span[1] - span[0] == 1,
            "bars apart": bars.clip(0, 3),
            "same bar": bars == 0,
            "chords apart": (self._harmony[span[1]] - self._harmony[span[0]]).clip(0, 3),
            "parent in child's chord": self._surface.chords[first[child], self._place[parent]],
            "child in parent's chord": self._surface.chords[first[parent], self._place[child]],
            "passes": _count(self._at, *beyond, step[child] + np.sign(way)) > 0,
            "returns": _count(self._at, *beyond, step[parent]) > 0,
            "equally high": notes["highest"][child] == notes["highest"][parent],
            "equally low": notes["lowest"][child] == notes["lowest"][parent],
        }
        for role, own, other in (("child", child, parent), ("parent", parent, child)):
            between = {
                "its pitch": _count(self._at, *span, step[own]),
                "its register": sum(_count(self._at, *span, step[own] + i) for i in (-1, 0, 1)),
                "its letter": _count(self._of_letter, *span, step[own] % 7),
                "its neighbours": sum(
                    _count(self._of_letter, *span, (step[own] + i) % 7) for i in (-1, 0, 1)
                ),
                "as strong": _count(self._as_strong, *span, self._level[own] + (role == "child")),
            }
            table |= {f"{role}: {name} between": np.log1p(n) for name, n in between.items()}
            table |= {f"{role}: {name}": column[own] for name, column in notes.items()}
            during = first[other] - 1, last[other] + 1
            table[f"{role}: sounds with the other"] = _count(self._at, *during, step[own]) > 0
        for name in ("pulse", "duration", "in tonic", "slice is tonic", "support", "friction"):
            table[f"more {name}"] = notes[name][parent] - notes[name][child]
        return table


def _count(tally: Column, after: Column, before: Column, kind: Column) -> Column:
    """Count the notes of a kind that sound anywhere between two slices."""
    counts: Column = tally[0, before, kind] - tally[1, after + 1, kind]
    return counts

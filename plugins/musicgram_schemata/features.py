"""What the classifier knows of a match. No feature names a schema, or needs training.

Saved models know features by name, so a feature that changes needs a new one.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from musicgram_schemata.schemas import Schema
from musicgram_schemata.surface import CLASSES, PERIODS, TINY, Floats, Ints, Surface
from musicgram_schemata.thesis import thesis_features

type Table = NDArray[np.float32]
"""Values by feature and match."""
type _Named = Iterator[tuple[str, Any]]

_DEGREES = range(-9, 13)
_MAJOR, _MINOR = {-1, 0, 1, 2, 3, 4, 5}, {-4, -3, -2, -1, 0, 1, 2, 5}
# Major, minor, dominant seventh, diminished, its seventh, and augmented sixth
_CHORDS = (0, 4, 1), (0, -3, 1), (0, 4, 1, -2), (0, -3, -6), (0, -3, -6, -9), (0, 4, 10)


def describe(surface: Surface, schema: Schema, matches: Ints) -> tuple[list[str], Table]:
    """Return the names of the features, and their values for some matches."""
    own = _Matches(surface, schema, matches)
    named = {name: np.log1p(row) for name, row in thesis_features(surface, own.notes).items()}
    for part in own.pace(), own.texture(), own.harmony(), own.context():
        named.update(part)
    for name, voice in ("bass", 0), ("top", -1):
        named.update((f"{name} {feature}", row) for feature, row in own.voice(voice))
    table = np.empty((len(named), len(matches)), np.float32)
    for row, values in zip(table, named.values(), strict=True):
        row[:] = values
    return list(named), table


class _Matches:
    """Matches by stage, voice and match. A stage lasts from its first new note to the next's."""

    def __init__(self, s: Surface, schema: Schema, matches: Ints) -> None:
        self.s, self.schema = s, schema
        self.notes = notes = np.ascontiguousarray(matches.transpose(1, 2, 0), int)
        self.new = np.diff(notes, axis=0, prepend=-1) != 0
        self.bar, self.tonic = s.bar[notes[0, 0]], s.fifths[notes[0, 0]] - schema.stages[0][0]
        # Notes are in order of time, so the least index is the earliest.
        latest = notes.max(1)
        self.opening = np.where(self.new, notes, latest[:, None]).min(1)
        self.first, self.last = s.onset[self.opening], s.onset[latest]
        self.onset = np.where(self.new, s.onset[notes], self.first[:, None])
        end = np.maximum(s.stop[notes[-1]].max(0), s.start[latest[-1]] + 1)
        self.edges = np.vstack([s.start[self.opening], end])
        self.length = np.diff(s.times[self.edges], axis=0) + TINY
        self.gaps = np.maximum(np.diff(self.first, axis=0) / self.bar, 1 / 64)

    def pace(self) -> _Named:
        """How fast and how evenly the stages pass, and where in the bar."""
        s, gaps = self.s, np.log2(self.gaps)
        yield "gap", gaps.mean(0)
        yield "longest gap", gaps.max(0)
        yield "shortest gap", gaps.min(0)
        yield "odd pace", (gaps.mean(0) + 1.2) ** 2
        yield "outer gaps differ", abs(gaps[0] - gaps[-1])
        yield "middle gap", gaps[len(gaps) // 2] - (gaps[0] + gaps[-1]) / 2
        onsets = np.log2(np.maximum(np.diff(s.rank[self.opening], axis=0), 1))
        yield "onsets in a gap", onsets.mean(0)
        yield "most onsets in a gap", onsets.max(0)
        yield "starts on a downbeat", s.phase[self.notes[0]].min(0) < 2 * TINY
        yield "ends on a downbeat", s.phase[self.notes[-1]].min(0) < 2 * TINY
        weight = np.log2(s.weight[self.notes].max(1))
        yield "weakest stage", weight.min(0)
        yield "weak to strong", weight[1::2].mean(0) - weight[::2].mean(0)

    def texture(self) -> _Named:
        """How the notes of a stage lie to each other."""
        s, bass, top = self.s, self.notes[:, 0], self.notes[:, -1]
        spread = (self.last - self.first) / self.bar
        yield "spread", spread.mean(0)
        yield "spread to gap", np.minimum(spread / self.gaps.mean(0), 2).mean(0)
        yield "ends together", spread[-1] < TINY
        yield "apart", s.apart(bass, top).mean(0)
        yield "top first", (self.onset[:, -1] < self.onset[:, 0]).mean(0)
        yield "held", 1 - self.new.mean((0, 1))
        yield "grace notes", (s.duration == 0)[self.notes].mean((0, 1))
        yield "unisons", (s.midi[bass] == s.midi[top]).mean(0)
        yield "one staff", (s.line[bass] == s.line[top]).mean(0)
        yield "density", np.log2(1 + s.density[bass[0]])

    def voice(self, voice: int) -> _Named:
        """How well the bass (0) or the top voice (-1) stands out, and how alike its halves are."""
        s, notes, start, stop = self.s, self.notes[:, voice], self.edges[:-1], self.edges[1:]
        covered = np.minimum(s.around(notes, start, stop)[voice], 1.5)
        yield "covered", covered.mean(0)
        yield "most covered", covered.max(0)
        yield "covered at once", np.minimum((s.under, s.over)[voice][notes], 1.5).mean(0)
        own = s.fifths[notes] % CLASSES
        for name, table in ("outermost", (s.bottom, s.top)[voice]), ("sounding", s.heard):
            time = table.take(stop * CLASSES + own) - table.take(start * CLASSES + own)
            share = np.minimum(time / self.length, 1)
            yield name, share.mean(0)
            yield f"least {name}", share.min(0)
        yield "weight", np.log2(s.weight[notes]).mean(0)
        yield "length", np.log2(np.clip(s.duration[notes] / self.bar, 1 / 32, 1)).mean(0)
        yield "leaps", s.octaves(notes[:-1], notes[1:]).mean(0)
        yield "changes staff", (np.diff(s.line[notes], axis=0) != 0).mean(0)
        between = np.log2(np.clip(np.diff(s.turn[notes], axis=0), 1, 32))
        yield "notes between", between.mean(0)
        yield "fewest notes between", between.min(0)
        come, go = s.come[notes], s.go[notes]
        yield "passing", (come * go == -1).mean(0)
        moves = np.diff(self.onset[:, voice], axis=0)
        yield "even", (abs(moves - moves[0]) < TINY).mean(0)
        yield "echo", abs(moves[0] - moves[-1]) < TINY
        half = len(notes) // 2
        marks = {"approach": come, "departure": go, "phase": s.phase[notes] % 0.5}
        marks |= {"length": s.duration[notes], "wait": s.wait[notes], "waited": s.waited[notes]}
        for name, mark in marks.items():
            yield f"like {name}", (abs(mark[half:] - mark[:-half]) < TINY).mean(0)

    def harmony(self) -> _Named:
        """What else sounds in each stage, and in two bars before and after the whole."""
        s, shares, voices = self.s, [], []
        for stage, (start, stop) in enumerate(zip(self.edges, self.edges[1:], strict=False)):
            own, total = self._shares(stage, start, stop)
            shares.append([*own[:4], own[4:].max(0)])
            voices.append(total / self.length[stage])
        foreign, own, altered, borrowed, chord = np.swapaxes(shares, 0, 1)
        for name, share in ("foreign", foreign), ("altered", altered), ("borrowed", borrowed):
            yield name, share.mean(0)
            yield f"most {name}", share.max(0)
        yield "own notes", own.mean(0)
        yield "chord", chord.mean(0)
        yield "poorest chord", chord.min(0)
        yield "last chord", chord[-1]
        yield "voices", np.log2(np.clip(voices, 0.5, 8)).mean(0)
        start, stop = self.edges[0], self.edges[-1]
        before, after = s.times[start] - 2 * self.bar, s.times[stop] + 2 * self.bar
        yield "foreign before", self._shares(0, s.moment(before), start)[0][0]
        yield "foreign after", self._shares(0, stop, s.moment(after))[0][0]

    def context(self) -> _Named:
        """How far its key is, whether it is played twice, and how unusual the schema is."""
        s, schema = self.s, self.schema
        key = self.tonic - 3 * schema.minor - s.signature[self.notes[0, 0]]
        yield "far key", np.minimum(abs(key - 0.5), 4)
        span, periods = (self.last[-1] - self.first[0]) / self.bar, PERIODS[:, None]
        notes = self.notes.reshape(-1, len(span))
        again = s.again.take(notes, axis=2).sum(2, np.uint8).max(0) / len(notes)
        again *= periods >= span - TINY
        soon = (again * (periods <= 2.7 * span)).max(0)
        yield "again", again.max(0)
        yield "again soon", soon
        yield "all again soon", soon > 0.8
        degrees = set().union(*schema.stages)
        yield "degrees", len(degrees)
        yield "chromatic degrees", len(degrees - (_MINOR if schema.minor else _MAJOR))
        yield "minor", schema.minor

    def _shares(self, stage: int, start: Ints, stop: Ints) -> tuple[Floats, Floats]:
        """Return the share of each of a stage's `_sets` in what sounds, and how much that is."""
        # Many matches have these stretches in common.
        size = len(self.s.times)
        keys, back = np.unique((start * size + stop) * CLASSES + self.tonic % CLASSES, False, True)
        stretch, tonic = np.divmod(keys[:, None], CLASSES)
        classes = np.add(tonic, _DEGREES) % CLASSES
        heard = self.s.heard[stretch % size, classes] - self.s.heard[stretch // size, classes]
        total = heard.sum(1) + TINY
        return (_sets(self.schema, stage) @ heard.T / total).take(back, axis=1), total[back]


@cache
def _sets(schema: Schema, stage: int) -> Floats:
    """Mark the degrees outside the key, the stage's own, those altered, and those of the stages
    beside it. Then mark each chord of the key that holds the stage."""
    own = set(schema.stages[stage])
    key = (_MINOR if schema.minor else _MAJOR).union(*schema.stages)
    chords = [{root + note for note in chord} for root, chord in product(range(-5, 9), _CHORDS)]
    sets = [
        set(_DEGREES) - key,
        own,
        {degree + step for degree in own for step in (-7, 7)},
        set().union(*schema.stages[max(stage - 1, 0) : stage + 2]) - own,
        *([chord for chord in chords if own <= chord <= key] or [own]),
    ]
    return np.array([[degree in one for degree in _DEGREES] for one in sets], float)

"""What an expert's analysis teaches: which moves, readings and links are right, and which not.

Experts spread a slice in any order, so a move is right if it leads to their links. Each slice of
the surface has an *owner*: the slice that a split made, and from which it was spread.
"""

from collections import Counter
from functools import cached_property
from math import log2
from random import Random

import numpy as np

from musicgram_protovoices.analysis import Analysis
from musicgram_protovoices.links import Copy, reaches
from musicgram_protovoices.operations import Freeze, Split
from musicgram_protovoices.parser.nodes import Move, Reducer, Unsplit
from musicgram_protovoices.parser.pairs import Column, Pairs, Table
from musicgram_protovoices.parser.readings import Reader, Reading
from musicgram_protovoices.parser.search import Made, best_first
from musicgram_protovoices.parser.surface import Surface
from musicgram_protovoices.replay import Slice, owners

_WALKS = 6


class Lesson:
    """One analysis, which may be unfinished. What it leaves open is neither right nor wrong.

    Attributes
    ----------
    weight
        How much each of its examples counts. Long pieces repeat themselves, so theirs count less.
    moves
        The moves that were met on the way to it, each with how often, and whether it is right.
    readings
        The readings of a tone, how often they were met, and which of them is right.
    """

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.reducer = Reducer(surface := Surface(analysis.piece))
        self.weight = min(2, (30 / surface.size) ** 0.5)
        self._reader = Reader(surface, {})
        self._between: dict[Slice, tuple[Slice | None, Slice | None]] = {}
        self._parents: dict[int, tuple[int | None, int | None]] = {}
        self._owners = self._study()
        self._sizes = Counter(self._owners)
        self._met, self._random = Counter[Move](), Random(0)
        for _ in range(_WALKS):
            best_first(self.reducer, self._rank, self._choose)
        self.moves = [
            (move, count / _WALKS, self._is_right(move))
            for move, count in self._met.items()
            if self._is_settled(move)
        ]
        self.readings = [
            (own, share, own.index(right))
            for move, share, good in self.moves
            if good and isinstance(move, Unsplit)
            for own in self._reader.readings(move)
            if len(own) > 1 and (right := self._right_reading(own))
        ]

    @cached_property
    def pairs(self) -> list[tuple[Table, Column]]:
        """The features of some pairs of notes, and whether each is a link."""
        pairs, links, found = Pairs(self.reducer), self.analysis.links, []
        explained = np.array([owner in self._between for owner in self._owners])
        for own, table in pairs.batches():
            settled = explained[pairs.first[own[:, 0]]] & explained[pairs.last[own[:, 0]]]
            settled |= np.abs(pairs.first[own[:, 0]] - pairs.first[own[:, 1]]) <= 1
            linked = np.array([(child, parent) in links for child, parent in own.tolist()])
            settled |= linked
            found.append(({n: column[settled] for n, column in table.items()}, linked[settled]))
        return found

    def _study(self) -> list[Slice]:
        """Note what each split explains, and return the owners."""
        steps, numbers = self.analysis.steps, self.reducer.surface.numbers
        reach, owner, frozen = reaches(steps), owners(steps), []

        def number(copy: Copy) -> int:
            return numbers[copy.position][copy.tone]

        for step, parents, children in steps:
            before, _, after = parents[0]
            if isinstance(step.value, Freeze):
                frozen.append(owner.get(after, after))
            elif isinstance(step.value, Split):
                middle = children[0].right
                first, second = (owner.get(s, s) if s.tones else None for s in (before, after))
                self._between[middle] = first, second
                for left, child, right, _ in step.value.ornaments():
                    self._parents[number(reach[middle][child].first)] = (
                        number(reach[before][left].last) if left else None,
                        number(reach[after][right].first) if right else None,
                    )
        return frozen[:-1]

    def _is_settled(self, move: Move) -> bool:
        nodes = [move.middle] if isinstance(move, Unsplit) else [move.left, move.right]
        owning = [self._owners[node.first] for node in nodes]
        unfinished = any(n.slices < self._sizes[o] for n, o in zip(nodes, owning, strict=True))
        return unfinished or any(owner in self._between for owner in owning)

    def _is_right(self, move: Move) -> bool:
        owner_at, position = self._owners, self.reducer.surface.position
        if not isinstance(move, Unsplit):
            return owner_at[move.left.first] is owner_at[move.right.first]
        owner, beside = owner_at[move.middle.first], (move.left, move.right)
        around = tuple(node and owner_at[node.first] for node in beside)
        if move.middle.slices < self._sizes[owner] or self._between.get(owner) != around:
            return False
        return all(
            tone is None or (node and node.first <= position[tone] <= node.last)
            for voice in move.middle.voices
            for tone, node in zip(self._parents.get(voice.first, (None, None)), beside, strict=True)
        )

    def _right_reading(self, own: list[Reading]) -> Reading | None:
        parents = self._parents.get(own[0].child.first)
        ends = ((one.left and one.left.last, one.right and one.right.first) for one in own)
        return next((one for one, its in zip(own, ends, strict=True) if its == parents), None)

    def _rank(self, move: Move) -> float | None:
        """Make only right moves, short ones mostly first."""
        if isinstance(move, Unsplit) and not self._reader.readings(move):
            return None
        self._met[move] += 1
        span = move.middle.span if isinstance(move, Unsplit) else move.left.span + move.right.span
        return self._random.gauss() - log2(span) if self._is_right(move) else None

    def _choose(self, move: Move) -> Made:
        choices = self._reader.readings(move) if isinstance(move, Unsplit) else []
        return Made(move, [self._right_reading(own) or own[0] for own in choices])

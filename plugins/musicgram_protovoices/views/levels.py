"""A derivation as a few levels of reduction, each of which undoes all that it can at once."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from musicgram import InputError
from musicgram_protovoices.links import Reach, reaches
from musicgram_protovoices.operations import Split, Spread
from musicgram_protovoices.replay import Slice, owners
from musicgram_protovoices.tones import Tone
lazy from musicgram_protovoices.analysis import Analysis


class Standing(NamedTuple):
    """A slice among the levels.

    Attributes
    ----------
    tones
        How far each of its tones reaches on the surface.
    positions
        The slices of the surface that it is spread into, in order.
    formed, gone
        The heights above the surface at which it is first seen, and no longer seen.
    """

    tones: dict[Tone, Reach]
    positions: list[int]
    formed: int
    gone: int


class Levels:
    """The reductions of a piece. Each is a list of slices; 0 is the top, and -1 the surface."""

    def __init__(self, analysis: Analysis) -> None:
        reach = reaches(analysis.steps)
        formed, used = defaultdict[Slice, int](int), defaultdict[Slice, int](int)
        gone: dict[Slice, int] = {}
        self.parents: dict[Slice, tuple[Slice, Slice]] = {}
        self.owner = owners(analysis.steps)
        positions = {own: [i] for i, own in enumerate(list(reach)[: len(analysis.piece.slices)])}
        for step, parents, children in reversed(analysis.steps):
            left, _, right = parents[0]
            if isinstance(step.value, Spread):
                parts = children[1].left, children[1].right
                formed[right] = max(max(formed[part], used[part] + 1) for part in parts)
                gone |= dict.fromkeys(parts, formed[right])
                positions[right] = positions[parts[0]] + positions[parts[1]]
            elif isinstance(step.value, Split) and (left.tones or right.tones):
                middle = children[0].right
                self.parents[middle] = left, right
                gone[middle] = 1 + max(used[middle], *(formed[s] for s in (left, middle, right)))
                for own in (left, right):
                    used[own] = max(used[own], gone[middle])
        self._count = 1 + max(gone.values(), default=0)
        self.slices = {
            own: Standing(reach[own], positions[own], formed[own], gone.get(own, self._count))
            for own in sorted(reach, key=lambda own: positions[own][0])
        }

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[list[Standing]]:
        return (self[level] for level in range(self._count))

    def __getitem__(self, level: int) -> list[Standing]:
        if not -self._count <= level < self._count:
            raise InputError(f"there is no level {level}. Choose from 0 to {self._count - 1}.")
        height = self._count - 1 - level % self._count
        return [one for one in self.slices.values() if one.formed <= height < one.gone]

    def __repr__(self) -> str:
        return f"<Levels: {self._count}, from {len(self[0])} to {len(self[-1])} slices>"

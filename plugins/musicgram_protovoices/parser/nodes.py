"""The slices and transitions of a piece that is being reduced.

An edge is a pair of tone numbers: the last copy on the surface of its left end, and the first of
its right end. Undoing a spread changes neither, so edges never have to be moved.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from musicgram_protovoices.parser.chords import TRIADS, WIDTH, bits_of
from musicgram_protovoices.parser.surface import Surface
from musicgram_protovoices.tones import Edge

type Pair = tuple[int, int]


class Voice(NamedTuple):
    """A tone of a slice at any level, with its first and last copies and how long it sounds."""

    midi: int
    step: int
    fifths: int
    place: int
    first: int
    last: int
    length: float


class Gap(NamedTuple):
    """A transition: the edges that the reduction under it needs, and how deep that is."""

    regular: frozenset[Pair] = frozenset()
    passing: tuple[Pair, ...] = ()
    depth: int = 0


class Node:
    """A slice at any level.

    Attributes
    ----------
    first, last, slices
        The positions on the surface between which it is spread, and how many of them are its own.
    length, span
        How long its own slices last, and how long they and those between them do.
    reach
        The places on the staff that are at most a step from one of its tones.
    bits, shares
        Its pitch classes, and the share of each in its sound.
    usual, tonic, local, triadic
        How well those shares fit the whole piece, its tonic, the local chord, and any triad.
    """

    def __init__(
        self, surface: Surface, voices: Iterable[Voice], first: int, last: int, *parts: Node
    ) -> None:
        self.voices = tuple(sorted(voices))
        self.first, self.last = first, last
        self.span = surface.times[last + 1] - surface.times[first]
        self.slices: int = sum(part.slices for part in parts) or 1
        self.length: float = sum(part.length for part in parts) or self.span
        self.pulse, self.bass = surface.pulse[first], self.voices[0].midi
        places = [voice.place for voice in self.voices]
        lengths = np.bincount(places, [voice.length for voice in self.voices], WIDTH)
        self.bits, self.shares = bits_of(places), lengths / lengths.sum()
        self.reach = {voice.step + way for voice in self.voices for way in (-1, 0, 1)}
        self.roots = np.sqrt(self.shares)
        self.usual = float(self.shares @ surface.profile)
        self.tonic = float(self.shares @ surface.tonic)
        self.local = float(self.shares @ surface.chords[(first + last) // 2])
        self.triadic = float((TRIADS @ self.shares).max())


class Reducer:
    """Makes the nodes of one piece, each only once, so that work on them can be remembered."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.leaves = [Node(surface, self._voices(i), i, i) for i in range(surface.size)]
        self.gaps = [Gap()]
        for i, moment in enumerate(surface.piece.slices):
            ends = map(Edge.tones, moment.ties)
            own = [(surface.numbers[i][a], surface.numbers[i + 1][b]) for a, b in ends if a and b]
            self.gaps.append(Gap(frozenset(own)))
        self._by_parts: dict[tuple[Node, Node], Node] = {}
        self._by_voices: dict[tuple[Voice, ...], Node] = {}

    def _voices(self, position: int) -> Iterable[Voice]:
        surface = self.surface
        length = surface.times[position + 1] - surface.times[position]
        for tone, number in surface.numbers[position].items():
            pitch = tone.height
            yield Voice(
                pitch.midi, pitch.step, pitch.fifths, surface.place[number], number, number, length
            )

    def merged(self, left: Node, right: Node) -> Node:
        """Return the parent of a spread. Equal pitches on its two sides are copies of one tone."""
        if (left, right) not in self._by_parts:
            note, free, voices = self.surface.note, list(right.voices), []
            for voice in left.voices:
                if same := [other for other in free if other[:2] == voice[:2]]:
                    other = min(same, key=lambda one: note[one.first] != note[voice.last])
                    free.remove(other)
                    voice = Voice(*voice[:5], other.last, voice.length + other.length)
                voices.append(voice)
            key = tuple(sorted(voices + free))
            if key not in self._by_voices:
                self._by_voices[key] = Node(self.surface, key, left.first, right.last, left, right)
            self._by_parts[left, right] = self._by_voices[key]
        return self._by_parts[left, right]


class Unsplit(NamedTuple):
    """Taking out `middle` as ornaments of its neighbours. None is the start or the stop."""

    left: Node | None
    before: Gap
    middle: Node
    after: Gap
    right: Node | None


class Unspread(NamedTuple):
    """Making one slice of `left` and `right`, which stand between two others."""

    previous: Node | None
    left: Node
    gap: Gap
    right: Node
    following: Node | None


type Move = Unsplit | Unspread

"""The ways to read each tone of a slice as an ornament of the slices beside it.

An edge between equal pitch classes may end in a tie, so it binds: it decides the tone's parent on
that side. Any other edge can be broken, at a cost that is learned. So no search has a dead end.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import product
from math import log2, sumprod
from typing import NamedTuple

from musicgram_protovoices.links import Link
from musicgram_protovoices.ornaments import Ornament, ornament_of
from musicgram_protovoices.parser.nodes import Gap, Node, Unsplit, Voice
from musicgram_protovoices.parser.surface import Surface

type Features = dict[str, float]

_PARENTS = 3  # on each side, the nearest in register, besides those with an edge


def scorer(weights: Mapping[str, float]) -> Callable[[Features], float]:
    """Return the function that gives some features their score."""
    in_order = cache(lambda names: [weights.get(name, 0.0) for name in names])
    return lambda features: sumprod(features.values(), in_order(tuple(features)))


class Reading(NamedTuple):
    """A tone as one kind of ornament. `broken` counts the edges to it that this leaves unmade."""

    left: Voice | None
    child: Voice
    right: Voice | None
    kind: Ornament
    broken: int
    score: float
    features: tuple[Features, ...]

    def links(self, note: Sequence[int]) -> list[Link]:
        """List its links, given the note of each tone."""
        left, child, right = self[:3]
        ends = [(child.first, left.last)] if left else []
        ends += [(child.last, right.first)] if right else []
        return [(note[a], note[b]) for a, b in ends if note[a] != note[b]]


class _Parent(NamedTuple):
    voice: Voice | None
    regular: bool
    passing: bool
    features: Features
    score: float


class _Side(NamedTuple):
    parents: list[_Parent]
    bound: bool
    edges: int


_ORPHAN = _Parent(None, False, False, {}, 0.0)


class Reader:
    """Lists and scores the readings of one piece."""

    def __init__(self, surface: Surface, weights: Mapping[str, float]) -> None:
        self._surface, self._weigh = surface, scorer(weights)
        self._tonic: list[float] = surface.tonic.tolist()
        self._sides, self._joint = lru_cache(2048)(self._find_sides), cache(self._find_joint)

    def readings(self, move: Unsplit) -> list[list[Reading]]:
        """List the readings of each tone. The list is empty if one of them has none."""
        lefts = self._sides(move.left, move.before, move.middle, False)
        rights = self._sides(move.right, move.after, move.middle, True)
        found = []
        for child, before, after in zip(move.middle.voices, lefts, rights, strict=True):
            if not (own := list(self._of(child, before, after, move.middle.slices > 1))):
                return []
            found.append(own)
        return found

    def _of(self, child: Voice, before: _Side, after: _Side, spread: bool) -> Iterator[Reading]:
        for first, second in product(before.parents, after.parents):
            left, right = first.voice, second.voice
            kind = _kind(left and left.fifths, child.fifths, right and right.fifths)
            # A passing note that is not next to a parent needs others to lead from that parent.
            far = first if kind == "PassingRight" else second if kind == "PassingLeft" else None
            if kind and (not far or (far.passing and not far.regular)):
                broken = before.edges + after.edges - first.regular - second.regular
                ways = left and right and (child.step - left.step, right.step - child.step)
                joint, score = self._joint(
                    kind, ways, broken > 0, before.bound, after.bound, spread
                )
                features = joint, first.features, second.features
                score += first.score + second.score
                yield Reading(left, child, right, kind, broken, score, features)

    def _find_joint(
        self, kind: str, ways: tuple[int, int] | None, broken: bool, *flags: bool
    ) -> tuple[Features, float]:
        bound_left, bound_right, spread = flags
        features: Features = {kind: 1, "breaks an edge": broken}
        if ways:
            features |= {
                "two parents": 1,
                "both in register": max(map(abs, ways)) <= 1,
                "parents at one height": not sum(ways),
                "parents of one letter": not sum(ways) % 7,
                "parents far apart": abs(sum(ways)) > 4,
                "chromatic passing": kind == "PassingMid" and not (ways[0] % 7) * (ways[1] % 7),
                "two parents, bound left": bound_left and not bound_right,
                "two parents, bound right": bound_right and not bound_left,
                "two parents, spread": spread,
            }
        else:
            features["one parent, bound"] = bound_left or bound_right
        return features, self._weigh(features)

    def _find_sides(self, node: Node | None, gap: Gap, middle: Node, later: bool) -> list[_Side]:
        """List, for each tone of `middle`, its possible parents in `node`."""
        if not node:
            return [_Side([_ORPHAN], False, 0)] * len(middle.voices)
        sides = []
        for child in middle.voices:
            found = []
            for voice in node.voices:
                edge = (child.last, voice.first) if later else (voice.last, child.first)
                regular, passing = edge in gap.regular, edge in gap.passing
                if passing or (voice.step - child.step + 1) % 7 < 3:
                    found.append((abs(voice.step - child.step), voice, regular, passing))
            found.sort()
            nearest = min((one[0] for one in found if not one[3]), default=0)
            binding = [one for one in found if one[2] and one[1].fifths == child.fifths]
            kept = [one for rank, one in enumerate(found) if rank < _PARENTS or any(one[2:])]
            parents = []
            for _, voice, regular, passing in binding or kept:
                features = self._pair(voice, node, child, middle, nearest, later)
                features["regular edge"], features["passing edge"] = regular, passing
                score = self._weigh(features)
                parents.append(_Parent(voice, regular, passing, features, score))
            # A tone has one parent on each side, so it cannot be bound twice.
            parents = [] if len(binding) > 1 else parents if binding else [*parents, _ORPHAN]
            sides.append(_Side(parents, bool(binding), sum(one[2] for one in found)))
        return sides

    def _pair(
        self, parent: Voice, node: Node, child: Voice, middle: Node, nearest: int, later: bool
    ) -> Features:
        apart, repeat = abs(parent.step - child.step), parent.fifths == child.fifths
        others = [abs(parent.step - voice.step) for voice in middle.voices if voice is not child]
        position = self._surface.position
        start, end = (child.last, parent.first) if later else (parent.last, child.first)
        return {
            "unison": apart == 0,
            "second": apart == 1,
            "semitone": abs(parent.midi - child.midi) % 12 in (1, 11),
            "leap": (apart + 1) % 7 > 2,
            "other octave": apart >= 6,
            "two octaves": apart >= 13,
            "other octave, nearest": apart >= 6 and apart == nearest,
            "other octave, repeat": apart >= 6 and repeat,
            "not nearest": apart > nearest,
            "second beside a unison": apart == 1 and nearest == 0,
            "parent goes on": not repeat and 0 in others,
            "its class goes on": not repeat and middle.bits >> parent.place & 1,
            "parent has a nearer child": apart > 1 and min(others, default=2) <= 1,
            "parent has two neighbours": apart == 1 and 1 in others,
            "both lowest": parent is node.voices[0] and child is middle.voices[0],
            "both highest": parent is node.voices[-1] and child is middle.voices[-1],
            "parent sounds": parent.length / node.length,
            "its class sounds": float(node.shares[parent.place]),
            "parent in tonic": self._tonic[parent.place],
            "distance": log2(position[end] - position[start]) / 3,
            "later repeat": later and repeat,
            "later step": later and not repeat,
        }


@cache
def _kind(left: int | None, child: int, right: int | None) -> Ornament | None:
    """Name an ornament, but not the rare ones that join altered pitches by a regular edge."""
    kind = ornament_of(left, child, right)
    if left is not None and right is not None and kind and "Passing" not in kind:
        return kind if left == right or child in (left, right) else None
    return kind


def gap_over(move: Unsplit, readings: Sequence[Reading]) -> Gap:
    """Return the transition that is left when a slice is taken out."""
    edges = [
        ((one.left.last, one.right.first), "Passing" in one.kind)
        for one in readings
        if one.left and one.right
    ]
    return Gap(
        frozenset(edge for edge, passing in edges if not passing),
        tuple(sorted(edge for edge, passing in edges if passing)),
        min(4, max(move.before.depth, move.after.depth) + 1),
    )

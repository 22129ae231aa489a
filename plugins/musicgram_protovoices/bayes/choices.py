"""The random choices behind a derivation, read off its steps.

The model sees pitches with their octaves, and no ids. Octaves cost nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from math import comb, lgamma, log
from typing import Any

from musicgram import NotePitch
from musicgram_protovoices.derivations import FreezeOnly, SplitOnly, SplitRight
from musicgram_protovoices.operations import Freeze, Split, Spread
from musicgram_protovoices.ornaments import Ornament, steps
from musicgram_protovoices.replay import Applied, Transition
from musicgram_protovoices.rules import can_freeze, made_edges
from musicgram_protovoices.tones import Edge, Tone

_NAMES = (
    "singleFreeze", "doubleGoLeft", "doubleLeftFreeze", "doubleRightSplit", "elaborateRegular",
    "elaborateL", "elaborateR", "rootFifths", "keepL", "keepR", "repeatOverNeighbor", "nbChromatic",
    "nbAlt", "repeatLeftOverRight", "repeatAlter", "repeatAlterUp", "repeatAlterSemis", "connect",
    "connectChromaticLeftOverRight", "passUp", "passLeftOverRight", "newPassingLeft",
    "newPassingRight", "newPassingMid", "noteHoriDirection", "notesOnOtherSide",
    "horiRepetitionEdge",
)  # fmt: skip
PARAMETERS = dict.fromkeys(_NAMES, 2) | {"noteHoriDirection": 3}
"""The number of outcomes of each. They are yes and no, stop and go on, or both, left and right."""

type _Pitches = tuple[NotePitch | None, NotePitch | None]


def can_pass(left: int, right: int) -> bool:
    """Tell whether two pitch classes are at least a major second apart, the shorter way round."""
    way = steps(left, right)
    return abs(way) > 1 or (way != 0 and way * (right - left) >= 2)


class Choices:
    """How often each parameter had each outcome, and the log of all factors without a parameter."""

    def __init__(self, derivation: Sequence[Applied] = ()) -> None:
        self.counts = {name: [0] * size for name, size in PARAMETERS.items()}
        self.fixed = 0.0
        after_right = False
        for step, parents, children in derivation:
            operation, on_right = step.value, isinstance(step, SplitRight)
            only = isinstance(step, FreezeOnly | SplitOnly)
            left = not on_right and not isinstance(operation, Spread)
            if not only and not after_right:
                self._flip("doubleGoLeft", left)
            if not left:
                self._flip("doubleRightSplit", on_right)
            elif can_freeze(parents[0].edges):
                name = "singleFreeze" if only else "doubleLeftFreeze"
                self._flip(name, isinstance(operation, Freeze))
            if isinstance(operation, Split):
                self._split(operation, parents[0], children[0].right.tones)
            elif isinstance(operation, Spread):
                self._spread(operation, children[1])
            after_right = on_right

    def _flip(self, name: str, yes: bool) -> None:
        self.counts[name][not yes] += 1

    def _count(self, name: str, more: int) -> None:
        """Note a geometric draw."""
        self.counts[name][0] += 1
        self.counts[name][1] += more

    def _coin(self) -> None:
        self.fixed -= log(2)

    def _split(self, split: Split, parent: Transition, middle: Sequence[Tone]) -> None:
        regular, passing, single = (defaultdict[Any, list[Any]](list) for _ in range(3))
        for left, child, right, kind in split.ornaments():
            both = bool(left) == bool(right)
            family = passing if "Passing" in str(kind) else regular if both else single
            family[left and left.height, right and right.height].append((child.height, kind))
        for (left, right), children in regular.items():
            self._count("elaborateRegular", len(children) - 1)
            for child, _ in self._in_any_order(children):
                self._on_edge(left, child, right)
        for (left, right), children in passing.items():
            for child, kind in self._in_any_order(children):
                self._passing(left.fifths, child.fifths, right.fifths, kind)
        parents: list[tuple[str, NotePitch, _Pitches]]
        parents = [("elaborateL", t.height, (t.height, None)) for t in parent.left.tones]
        parents += [("elaborateR", t.height, (None, t.height)) for t in parent.right.tones]
        for name, pitch, key in parents:
            self._count(name, len(single[key]))
            for child, _ in self._in_any_order(single[key]):
                self._repeat_or_neighbour(pitch.fifths, child.fifths)
        self._new_passing("newPassingLeft", _heights(parent.left.tones, middle), split.pass_left)
        self._new_passing("newPassingRight", _heights(middle, parent.right.tones), split.pass_right)
        keeps = ("keepL", split.keep_left), ("keepR", split.keep_right)
        for (name, kept), made in zip(keeps, made_edges(split), strict=True):
            for edge in set(map(_pitches, made)):
                self._flip(name, edge in map(_pitches, kept))

    def _in_any_order[T](self, children: list[T]) -> list[T]:
        orders = lgamma(len(children) + 1) - sum(lgamma(k + 1) for k in Counter(children).values())
        self.fixed += orders
        return children

    def _on_edge(self, left: NotePitch | None, child: NotePitch, right: NotePitch | None) -> None:
        if not left or not right:
            self._coin()
            self._count("rootFifths", child.fifths if child.fifths >= 0 else -child.fifths - 1)
        elif not steps(left.fifths, right.fifths):
            self._repeat_or_neighbour(left.fifths, child.fifths)
        else:
            self._flip("repeatLeftOverRight", on_left := not steps(left.fifths, child.fifths))
            semitones = (child.fifths - (left if on_left else right).fifths) // 7
            self._flip("repeatAlter", semitones != 0)
            if semitones:
                self._flip("repeatAlterUp", semitones > 0)
                self._count("repeatAlterSemis", abs(semitones) - 1)

    def _repeat_or_neighbour(self, parent: int, child: int) -> None:
        self._flip("repeatOverNeighbor", parent == child)
        if parent != child:
            self._coin()
            self._neighbour(parent, child)

    def _neighbour(self, parent: int, child: int) -> None:
        way = steps(parent, child)
        self._flip("nbChromatic", not way)
        if way:
            self._coin()
            wider = (way * (child - parent) - 2) // 7  # semitones more than a major second
            self._count("nbAlt", wider if wider >= 0 else -wider - 1)
        else:
            self._count("nbAlt", abs(child - parent) // 7)

    def _passing(self, left: int, child: int, right: int, kind: Ornament) -> None:
        size = abs(steps(left, right))
        if size == 1:
            self._flip("connectChromaticLeftOverRight", not steps(left, child))
            return
        if size == 2:
            self._flip("connect", kind == "PassingMid")
        if kind != "PassingMid":
            self._flip("passLeftOverRight", kind == "PassingLeft")
            start, end = (left, child) if kind == "PassingLeft" else (child, right)
            self._flip("passUp", (steps(start, end) or end - start) > 0)
        self._neighbour(right if kind == "PassingRight" else left, child)

    def _new_passing(
        self, name: str, pairs: Iterable[tuple[NotePitch, NotePitch]], edges: Iterable[Edge]
    ) -> None:
        counts = Counter(map(_pitches, edges))
        for left, right in pairs:
            if can_pass(left.fifths, right.fifths):
                self._count(name, counts[left, right])

    def _spread(self, spread: Spread, between: Transition) -> None:
        lefts, rights = (Counter(t.height for t in s.tones) for s in (between.left, between.right))
        for pitch, copies in Counter(share.parent.height for share in spread.children).items():
            more = lefts[pitch] - rights[pitch]
            self.counts["noteHoriDirection"][0 if not more else 1 if more > 0 else 2] += 1
            if more:
                others = copies - abs(more)
                self.counts["notesOnOtherSide"][0] += others
                self.counts["notesOnOtherSide"][1] += copies - 1 - others
                self.fixed += log(comb(copies - 1, others))
        repeated = set(map(_pitches, spread.mid_edges.regular))
        for left, right in product(lefts, rights):
            if left.fifths == right.fifths:
                self._flip("horiRepetitionEdge", (left, right) in repeated)
        self._new_passing("newPassingMid", product(lefts, rights), spread.mid_edges.passing)


def _pitches(edge: Edge) -> _Pitches:
    left, right = edge.tones()
    return left.height if left else None, right.height if right else None


def _heights(lefts: Sequence[Tone], rights: Sequence[Tone]) -> list[tuple[NotePitch, NotePitch]]:
    return [(left.height, right.height) for left, right in product(lefts, rights)]

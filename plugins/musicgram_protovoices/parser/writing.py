"""From the moves of a reduction to a leftmost derivation.

Every split comes before the spreads of the slices beside it, so a leftmost order always exists.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from musicgram_protovoices import operations as op
from musicgram_protovoices.derivations import (
    Derivation,
    FreezeLeft,
    FreezeOnly,
    SplitLeft,
    SplitOnly,
    SplitRight,
    SpreadFirst,
    Step,
    rooted,
)
from musicgram_protovoices.parser.nodes import Gap, Node, Pair, Reducer, Unsplit
from musicgram_protovoices.parser.readings import Reading
from musicgram_protovoices.parser.search import Made
from musicgram_protovoices.tones import ROOT, Edge, Edges, Tone


@dataclass(eq=False)
class _Slice:
    """A slice and, unless it is on the surface, what it is spread into."""

    id: int
    tones: list[Tone]
    node: Node | None = None
    spread: tuple[_Slice, _Between, _Slice] | None = None

    def by(self, end: str) -> dict[int, Tone]:
        """Return its tones by the number of their first copy, or of their last."""
        voices = self.node.voices if self.node else ()
        return {getattr(voice, end): tone for voice, tone in zip(voices, self.tones, strict=True)}


@dataclass(eq=False)
class _Between:
    """A transition: its ties, or the split under it."""

    id: int
    ties: Gap
    readings: Sequence[Reading] = ()
    split: tuple[_Between, _Slice, _Between] | None = None

    def settle(self, allowed: Callable[[Pair], bool]) -> tuple[list[Pair], list[Pair]]:
        """Take a parent from each tone whose edge is not `allowed`, and list the edges in use."""
        regular, passing, settled = set(self.ties.regular), [], []
        for one in self.readings:
            if one.left and one.right:
                edge = one.left.last, one.right.first
                if "Passing" in one.kind:
                    passing.append(edge)
                elif allowed(edge):
                    regular.add(edge)
                elif one.kind == "RightRepeatOfLeft":
                    one = one._replace(right=None, kind="RightRepeat")
                else:
                    one = one._replace(left=None, kind="LeftRepeat")
            settled.append(one)
        self.readings = settled
        return sorted(regular), passing


class _Open(NamedTuple):
    id: int
    left: _Slice
    between: _Between
    right: _Slice


def derivation_of(reducer: Reducer, done: Sequence[Made]) -> Derivation:
    """Return the derivation that undoes moves which leave one slice."""
    writer = _Writer(reducer)
    root = writer.tree(done)
    start, stop = _Slice(0, []), _Slice(reducer.surface.size + 1, [])
    steps = tuple(writer.steps(_Open(root.id, start, root, stop)))
    return rooted(steps, root.id, stop.id)


class _Writer:
    def __init__(self, reducer: Reducer) -> None:
        self._reducer, self._surface = reducer, reducer.surface
        self._ids = count(reducer.surface.size + 2)

    def tree(self, done: Sequence[Made]) -> _Between:
        """Return the transition from the start to the stop."""
        surface = self._surface
        slices = {
            leaf.first: _Slice(leaf.first + 1, [surface.tones[v.first] for v in leaf.voices], leaf)
            for leaf in self._reducer.leaves
        }
        gaps = [_Between(i, gap) for i, gap in enumerate(self._reducer.gaps)]
        for move, readings in done:
            if isinstance(move, Unsplit):
                here, after = move.middle.first, move.right.first if move.right else -1
                parts = gaps[here], slices.pop(here), gaps[after]
                gaps[after] = _Between(next(self._ids), Gap(), readings, parts)
            else:
                here, after, number = move.left.first, move.right.first, next(self._ids)
                node = self._reducer.merged(move.left, move.right)
                pitches = [surface.tones[voice.first].pitch for voice in node.voices]
                tones = [Tone(pitch, f"latent{number}.{i}") for i, pitch in enumerate(pitches)]
                slices[here] = _Slice(
                    number, tones, node, (slices[here], gaps[after], slices.pop(after))
                )
        ((here, top),) = slices.items()
        return _Between(next(self._ids), Gap(), (), (gaps[here], top, gaps[-1]))

    def steps(self, root: _Open) -> Iterator[Step]:
        """Yield the steps in leftmost order."""
        waiting = [root]
        while waiting:
            first = waiting.pop()
            if first.between.split:
                kind = SplitLeft if waiting else SplitOnly
                yield kind(self._split(first, waiting))
            elif not first.right.spread:
                left = first.left.node
                time = self._surface.piece.slices[left.first].time if left else ""
                ties = _edges(first.left, sorted(first.between.ties.regular), first.right)
                yield (FreezeLeft if waiting else FreezeOnly)(op.Freeze(ties, time))
            elif (second := waiting.pop()).between.split:
                yield SplitRight(self._split(second, waiting))
                waiting.append(first)
            else:
                yield SpreadFirst(self._spread(first, second, waiting))

    def _split(self, parent: _Open, waiting: list[_Open]) -> op.Split:
        assert parent.between.split
        (before, middle, after), readings = parent.between.split, parent.between.readings
        lefts, rights, tones = parent.left.by("last"), parent.right.by("first"), middle.by("first")
        # By parent: on regular edges, on passing edges, from the left, and from the right.
        groups: list[dict[Any, list[Any]]] = [defaultdict(list) for _ in range(4)]
        made, unfinished = set[Pair](), Counter[Pair]()
        for left, child, right, kind, *_ in readings:
            own = op.Child(tones[child.first], kind)
            if left and right:
                groups["Passing" in kind][Edge(lefts[left.last], rights[right.first])].append(own)
            elif left:
                groups[2][lefts[left.last]].append(own)
            elif right:
                groups[3][rights[right.first]].append(own)
            if left:
                (unfinished if kind == "PassingRight" else made).update([(left.last, child.first)])
            if right:
                (unfinished if kind == "PassingLeft" else made).update([(child.last, right.first)])
        if not readings:
            groups[0][ROOT] = [op.Child(tone, "RootNote") for tone in middle.tones]
        halves = [
            _Open(before.id, parent.left, before, middle),
            _Open(after.id, middle, after, parent.right),
        ]
        kept, passing = [], []
        for _, start, between, end in halves:
            regular, needed = between.settle(made.__contains__)
            kept.append(_edges(start, regular, end))
            passing.append(_edges(start, (Counter(needed) - unfinished).elements(), end))
        waiting += reversed(halves)
        families: Any = [tuple(op.Family(p, tuple(c)) for p, c in own.items()) for own in groups]
        return op.Split(op.SplitIds(before.id, middle.id, after.id), *families, *kept, *passing)

    def _spread(self, first: _Open, second: _Open, waiting: list[_Open]) -> op.Spread:
        whole, tones = first.right, self._surface.tones
        assert whole.spread and whole.node
        left, between, right = whole.spread
        lefts, rights = left.by("first"), right.by("last")
        shares = [
            op.share(tone, lefts.get(voice.first), rights.get(voice.last))
            for voice, tone in zip(whole.node.voices, whole.tones, strict=True)
        ]
        edges = between.settle(lambda edge: tones[edge[0]].fifths == tones[edge[1]].fifths)
        ids = op.SpreadIds(next(self._ids), left.id, between.id, right.id, next(self._ids))
        waiting += [
            _Open(ids.right, right, second.between, second.right),
            _Open(ids.mid, left, between, right),
            _Open(ids.left, first.left, first.between, left),
        ]
        return op.Spread(tuple(shares), Edges(*(_edges(left, own, right) for own in edges)), ids)


def _edges(left: _Slice, pairs: Iterable[Pair], right: _Slice) -> tuple[Edge, ...]:
    lefts, rights = left.by("last"), right.by("first")
    return tuple(Edge(lefts[a], rights[b]) for a, b in pairs)

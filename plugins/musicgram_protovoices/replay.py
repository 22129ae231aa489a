"""Applying the steps of a derivation, which gives the slices and transitions that files omit."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from musicgram_protovoices.derivations import (
    Derivation,
    FreezeOnly,
    SplitOnly,
    SplitRight,
    Step,
    TopSlice,
)
from musicgram_protovoices.operations import Freeze, Split, Spread
from musicgram_protovoices.tones import Edge, Edges, Tone


@dataclass(frozen=True, eq=False, slots=True)
class Slice:
    """Tones that sound together, at some level. The start and the stop have none."""

    tones: tuple[Tone, ...] = ()

    def __str__(self) -> str:
        return " ".join(map(str, sorted(self.tones, key=lambda tone: tone.height.midi)))


class Transition(NamedTuple):
    """What lies between two slices."""

    left: Slice
    edges: Edges
    right: Slice


class Applied(NamedTuple):
    """A step, the transitions that it took and those that it made."""

    step: Step
    parents: tuple[Transition, ...]
    children: tuple[Transition, ...]


def tops(derivation: Derivation) -> list[Transition]:
    """Return the transitions from which a derivation starts."""
    segments = derivation.top_segments
    slices = [_slice(derivation.start), *(_slice(segment.rslice) for segment in segments)]
    return [Transition(slices[i], s.trans.edges, slices[i + 1]) for i, s in enumerate(segments)]


def replay(waiting: list[Transition], steps: Iterable[Step]) -> Iterator[Applied]:
    """Apply steps to the open transitions, whose first is last in `waiting`, while they fit."""
    for step in steps:
        only = isinstance(step, FreezeOnly | SplitOnly)
        if not waiting or only != (len(waiting) == 1):
            return
        operation, first = step.value, waiting.pop()
        if isinstance(operation, Freeze):
            yield Applied(step, (first,), ())
            continue
        if isinstance(operation, Spread):
            second = waiting.pop()
            applied = Applied(step, (first, second), _spread(operation, first, second))
        else:
            parent = waiting.pop() if isinstance(step, SplitRight) else first
            applied = Applied(step, (parent,), _split(operation, parent))
        waiting += reversed(applied.children)
        if isinstance(step, SplitRight):
            waiting.append(first)
        yield applied


def owners(steps: Iterable[Applied]) -> dict[Slice, Slice]:
    """For each slice that a spread makes, return the first slice from which it is spread."""
    found: dict[Slice, Slice] = {}
    for step, parents, children in steps:
        if isinstance(step.value, Spread):
            whole = parents[0].right
            found[children[1].left] = found[children[1].right] = found.get(whole, whole)
    return found


def _slice(top: TopSlice) -> Slice:
    return Slice(() if isinstance(top.notes, str) else top.notes)


def _split(split: Split, parent: Transition) -> tuple[Transition, ...]:
    ornaments = list(split.ornaments())
    middle = Slice((*(child for _, child, _, _ in ornaments), *split.unexplained))
    before = [Edge(a, m) for a, m, _, kind in ornaments if a and kind == "PassingRight"]
    after = [Edge(m, b) for _, m, b, kind in ornaments if b and kind == "PassingLeft"]
    return (
        Transition(parent.left, Edges(split.keep_left, (*split.pass_left, *before)), middle),
        Transition(middle, Edges(split.keep_right, (*split.pass_right, *after)), parent.right),
    )


def _spread(spread: Spread, first: Transition, second: Transition) -> tuple[Transition, ...]:
    copies = {share.parent: share.copies() for share in spread.children}
    left = Slice((*(t for own in copies.values() for t in own.left), *spread.unexplained.left))
    right = Slice((*(t for own in copies.values() for t in own.right), *spread.unexplained.right))
    lefts = {tone: own.left[0] for tone, own in copies.items() if own.left}
    rights = {tone: own.right[0] for tone, own in copies.items() if own.right}
    return (
        Transition(first.left, _moved(first.edges, {}, lefts), left),
        Transition(left, spread.mid_edges, right),
        Transition(right, _moved(second.edges, rights, {}), second.right),
    )


def _moved(edges: Edges, lefts: Mapping[Tone, Tone], rights: Mapping[Tone, Tone]) -> Edges:
    def move(edge: Edge) -> Edge:
        left, right = edge.tones()
        return Edge(
            lefts.get(left, left) if left else edge.left,
            rights.get(right, right) if right else edge.right,
        )

    return Edges(tuple(map(move, edges.regular)), tuple(map(move, edges.passing)))

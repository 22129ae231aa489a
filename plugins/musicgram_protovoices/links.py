"""Links between the notes of a piece, and how well two sets of them agree.

A link is a pair (child, parent) of notes, by their numbers in `Piece.notes`. A split makes one for
each parent that is a note. Tied tones are one note, and a note has no link to itself. A tone that
is later spread stands for its copy on the surface that is nearest to the other note.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from musicgram_protovoices.operations import Freeze, Split, Spread
from musicgram_protovoices.ornaments import Ornament
from musicgram_protovoices.piece import Piece
from musicgram_protovoices.replay import Applied, Slice
from musicgram_protovoices.tones import Tone

type Link = tuple[int, int]


class Copy(NamedTuple):
    """A tone on the surface, and the position of its slice."""

    position: int
    tone: Tone


class Reach(NamedTuple):
    """The first and the last copy of a tone on the surface."""

    first: Copy
    last: Copy


def reaches(steps: Sequence[Applied]) -> dict[Slice, dict[Tone, Reach]]:
    """Return how far each tone of each slice reaches on the surface."""
    frozen = [step.parents[0].right for step in steps if isinstance(step.step.value, Freeze)]
    found = {
        own: {tone: Reach(Copy(position, tone), Copy(position, tone)) for tone in own.tones}
        for position, own in enumerate(frozen[:-1])
    }
    for step, parents, children in reversed(steps):
        if isinstance(step.value, Spread):
            left, right = found[children[1].left], found[children[1].right]
            found[parents[0].right] = whole = {}
            for share in step.value.children:
                copies = share.copies()
                if own := [left[t] for t in copies.left] + [right[t] for t in copies.right]:
                    whole[share.parent] = Reach(own[0].first, own[-1].last)
    return found


def links_of(steps: Sequence[Applied], piece: Piece) -> Iterator[tuple[Link, Ornament | None]]:
    """Yield the links of a derivation, each with the ornament that its child is."""
    reach = reaches(steps)
    for step, parents, children in steps:
        if isinstance(step.value, Split):
            (before, _, after), middle = parents[0], reach[children[0].right]
            for left, child, right, kind in step.value.ornaments():
                for tone, own, near in ((left, before, 0), (right, after, 1)):
                    if tone and tone in reach.get(own, ()) and child in middle:
                        ends = middle[child][near], reach[own][tone][1 - near]
                        first, second = (piece.notes[position][t] for position, t in ends)
                        if first != second:
                            yield (first, second), kind


def baseline_links(piece: Piece) -> set[Link]:
    """Hang each note on the nearest note that is at most a step away, on each side."""
    links = set()
    for order in (piece.notes, piece.notes[::-1]):
        latest: dict[int, list[tuple[int, int, int]]] = {}  # by place on the staff
        met = set()
        for position, own in enumerate(order):
            now = defaultdict(list)
            for tone, note in own.items():
                step, midi = tone.height.step, tone.height.midi
                near = [one for way in (-1, 0, 1) for one in latest.get(step + way, ())]
                if near and note not in met:
                    links.add((note, min((-at, abs(its - midi), n) for at, its, n in near)[2]))
                met.add(note)
                now[step].append((position, midi, note))
            latest |= now
    return links


def link_f1(reference: Set[Link], estimate: Set[Link]) -> float:
    """Return the harmonic mean of precision and recall. Two empty sets agree fully.

    Examples
    --------
    >>> link_f1({(1, 0), (1, 2)}, {(1, 0), (2, 1)})
    0.5
    """
    total = len(reference) + len(estimate)
    return 2 * len(reference & estimate) / total if total else 1.0

"""The operations that put notes into an edge (section 5.4.2), and what each costs.

An edge joins two *nodes*: pitches, or None for the start, the end or an ε.
"""

from collections.abc import Iterator
from typing import Literal

from musicgram_raga.modes import Mode

type Node = int | None
type Operation = Literal[
    "initialize", "duplicate left", "duplicate right", "left neighbour", "right neighbour",
    "passing", "fill", "split", "unexplained",
]  # fmt: skip

PARENT: dict[Operation, Literal["left", "right"]] = {
    "duplicate left": "left",
    "right neighbour": "left",
    "duplicate right": "right",
    "left neighbour": "right",
}
"""For each one-sided operation, the end of the edge that it elaborates."""

# All costs are model-labelled. They are multiples of 1/8, so that their sums are exact.
_COSTS: dict[Operation, float] = {
    "initialize": 0.0,
    "split": 0.25,
    "passing": 0.5,
    "fill": 0.5,
    "duplicate right": 0.5,
    "duplicate left": 0.625,
    "left neighbour": 1.0,
    "right neighbour": 1.125,
    "unexplained": 5.0,
}
_OVER_EQUAL, _OVER_HIGHER = 0.25, 2.0
_UNSTABLE, _INVERTED, _STEP, _IGNORED, _OUTSIDE = 0.5, 2.0, 0.125, 0.5, 1.5


def one_sided(mode: Mode, left: Node, note: int, right: Node) -> Iterator[Operation]:
    """Yield the operations that derive `note` from one end of an edge."""
    if note == right:
        yield "duplicate right"
    elif right is not None and mode.is_neighbour(note, right):
        yield "left neighbour"
    # A directed note moves on to its resolution, so it neither is a right neighbour nor has one.
    directed = any(mode.direction(pitch) for pitch in (left, note) if pitch is not None)
    if note == left:
        yield "duplicate left"
    elif left is not None and not directed and mode.is_neighbour(note, left):
        yield "right neighbour"


def insertions(mode: Mode, left: Node, note: int, right: Node) -> Iterator[Operation]:
    """Yield the operations that put the one `note` into an edge."""
    yield from one_sided(mode, left, note, right)
    if left is not None and right is not None and mode.passes(left, note, right):
        yield "passing"


def fill(mode: Mode, left: Node, right: Node) -> tuple[int, ...]:
    """Return the notes that fill an edge, if they are two or more. One is a passing note."""
    notes = () if left is None or right is None else mode.between(left, right)
    return notes if len(notes) > 1 else ()


def cost(
    mode: Mode, left: Node, right: Node, operation: Operation, notes: tuple[int, ...]
) -> float:
    """Return minus the log-weight of putting `notes` into an edge. Stable parents cost least."""
    ends = [end for end in (left, right) if end is not None]
    total = _COSTS[operation] * max(len(notes), 1)
    if not (ends and notes):
        return total
    side = PARENT.get(operation)
    parents = [ends[0 if side == "left" else -1]] if side else ends
    top = max(map(mode.level, range(len(mode.degrees))))
    for note in notes:
        total += _UNSTABLE * (top - max(map(mode.level, parents)))
        total += _INVERTED * max(0, mode.level(note) - min(map(mode.level, ends)))
        total += _STEP * min(abs(note - parent) for parent in parents)
    if side and len(ends) == 2:
        total += _IGNORED
    if operation == "passing" and not min(ends) < notes[0] < max(ends):
        total += _OUTSIDE
    return total


def reach_cost(mode: Mode, left: int, right: int, peak: int) -> float:
    """Return the cost of an edge that reaches, in time, over a note of the level `peak`.

    Without it, every note would hang from some tonic, however far away.
    """
    excess = peak - min(mode.level(left), mode.level(right))
    return _OVER_EQUAL + _OVER_HIGHER * excess if excess >= 0 else 0.0

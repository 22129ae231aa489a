"""A derivation as steps on the graph, and how those are read from the parser's tree.

Nodes are named by *position*: notes count from 0, the start is -1, the end is the number of
notes, and an ε is half way between the two notes that it parts.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from musicgram import Derivation
from musicgram_raga.grammar import Stretch
from musicgram_raga.modes import Mode
from musicgram_raga.operations import PARENT, Operation, insertions

type _Span = tuple[int, int]


class Elaboration(NamedTuple):
    """One step: `operation` puts the nodes `new` into the edge from `left` to `right`."""

    operation: Operation
    left: float
    new: tuple[float, ...]
    right: float

    @property
    def parents(self) -> tuple[int, ...]:
        """The notes from which its new notes are derived."""
        side = PARENT.get(self.operation)
        if side:
            return (int(self.left if side == "left" else self.right),)
        return (int(self.left), int(self.right)) if self.operation in ("passing", "fill") else ()


def steps_of(derivation: Derivation, mode: Mode, pitches: Sequence[int]) -> Iterator[Elaboration]:
    """Yield the steps of a derivation by `RagaGrammar`, each before those within it."""
    # Each constituent goes by the positions of its two ends, and has the note where it divides.
    kinds: dict[_Span, str] = {}
    middles: dict[_Span, tuple[int, str | None]] = {}
    listed = list(derivation.steps())
    for step, following in zip(listed, [*listed[1:], listed[0]], strict=True):
        assert isinstance(step.category, Stretch)
        span = step.start - 1, step.end - 1
        kinds[span] = step.category.kind
        if step.end - step.start > 1:
            middles[span] = following.end - 1, step.head

    def named(left: int, note: int, right: int, head: str | None) -> Operation:
        """Return the operation that has this head, which is all that the tree keeps of it."""
        start, end = (pitches[at] if 0 <= at < len(pitches) else None for at in (left, right))
        if start is None and end is None:
            return "initialize"
        found = insertions(mode, start, pitches[note], end)
        return next((one for one in found if PARENT.get(one) == head), "unexplained")

    def split(left: int, right: int) -> Iterator[Elaboration]:
        peeled, (first, last) = [], (left, right)
        while last - first > 1:
            note, head = middles[first, last]
            peeled.append((named(first, note, last, head), first, note, last, head))
            first, last = (note, last) if head == "left" else (first, note)
        gap = first + 0.5
        yield Elaboration("split", left, (gap,), right)
        for operation, start, note, end, head in peeled:
            ends = (start, gap) if head == "left" else (gap, end)
            yield Elaboration(operation, ends[0], (note,), ends[1])

    for (left, right), (note, head) in middles.items():
        if kinds[left, right] != "edge":
            continue
        if kinds[left, note] == "run":
            notes = [note]
            while kinds[left, notes[-1]] == "run":
                notes.append(middles[left, notes[-1]][0])
            yield Elaboration("fill", left, tuple(notes[::-1]), right)
        elif kinds[left, note] == kinds[note, right] == "edge":
            yield Elaboration(named(left, note, right, head), left, (note,), right)
        else:
            yield from split(left, right)

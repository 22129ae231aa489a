"""The best-first search: of all moves anywhere in the piece, always make the one that looks best.

Each move leaves one slice fewer and changes only the moves beside it, so the time is linear.
"""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from musicgram_protovoices.parser.nodes import Move, Node, Reducer, Unsplit, Unspread
from musicgram_protovoices.parser.readings import Reading, gap_over


class Made(NamedTuple):
    """A move and, if it takes a slice out, the reading of each tone."""

    move: Move
    readings: Sequence[Reading] = ()


class Reduction:
    """The slices that are left. Each goes by the position at which it starts."""

    def __init__(self, reducer: Reducer) -> None:
        self._reducer, size = reducer, reducer.surface.size
        self._nodes: dict[int, Node] = dict(enumerate(reducer.leaves))
        self._gaps = list(reducer.gaps)  # before each node
        self.next = {i: i + 1 for i in range(-1, size + 1)}
        self.previous = {i: i - 1 for i in range(-1, size + 1)}

    def moves(self, here: int) -> Iterator[Move]:
        """Yield the moves of one slice: taking it out, and joining it to the next."""
        nodes, gaps, after = self._nodes, self._gaps, self.next.get(here, here)
        if here in nodes and len(nodes) > 1:
            left = nodes.get(self.previous[here])
            yield Unsplit(left, gaps[here], nodes[here], gaps[after], nodes.get(after))
            if after in nodes:
                yield Unspread(
                    left, nodes[here], gaps[after], nodes[after], nodes.get(self.next[after])
                )

    def is_open(self, move: Move) -> bool:
        """Tell whether a move can still be made."""
        return move in self.moves((move.middle if isinstance(move, Unsplit) else move.left).first)

    def make(self, made: Made) -> list[int]:
        """Make a move, and list the slices whose moves it changes."""
        move = made.move
        if isinstance(move, Unsplit):
            gone = move.middle.first
            self._gaps[self.next[gone]] = gap_over(move, made.readings)
        else:
            gone = move.right.first
            self._nodes[move.left.first] = self._reducer.merged(move.left, move.right)
        del self._nodes[gone]
        before, after = self.previous[gone], self.next[gone]
        self.next[before], self.previous[after] = after, before
        further = self.previous[before]
        return [self.previous.get(further, -1), further, before, after]


def best_first(
    reducer: Reducer, rank: Callable[[Move], float | None], choose: Callable[[Move], Made]
) -> list[Made]:
    """Reduce a piece as far as it goes. `rank` gives None for a move that is not to be made."""
    reduction, order, done = Reduction(reducer), count(), []
    agenda: list[tuple[float, int, Move]] = []
    offered: set[Move] = set()
    changed = list(range(reducer.surface.size))
    while changed or agenda:
        for move in (move for here in changed for move in reduction.moves(here)):
            if move not in offered:
                offered.add(move)
                if (score := rank(move)) is not None:
                    heappush(agenda, (-score, next(order), move))
        changed = []
        if agenda and reduction.is_open(move := heappop(agenda)[2]):
            done.append(choose(move))
            changed = reduction.make(done[-1])
    return done

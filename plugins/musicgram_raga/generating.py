"""Running the grammar forwards: edges are elaborated at random until the melody is long enough."""

import math
import random
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from musicgram import InputError
from musicgram_raga.analysis import Analysis
from musicgram_raga.melodies import Melody
from musicgram_raga.mode_files import ModeSource, load_mode
from musicgram_raga.modes import Mode
from musicgram_raga.operations import PARENT, Node, Operation, cost, fill, insertions
from musicgram_raga.phrases import check_length
from musicgram_raga.steps import Elaboration

_SPINE = 5
_TEMPERATURE = 2.0  # costs are divided by it, for variety
# The grammar does not see the surface, where a note is seldom repeated and most moves are steps.
_REPEAT, _LEAP = 0.02, 0.4


def generate(
    mode: ModeSource, notes: int = 8, *, count: int = 1, seed: int = 0, sargam: bool = False
) -> list[Analysis]:
    """Return `count` random phrases of so many `notes`, each with the derivation that made it.

    They keep between the fourth below the tonic and the octave above it.

    Examples
    --------
    >>> [len(phrase.melody.pitches) for phrase in generate("blues", 6, count=2)]
    [6, 6]
    """
    mode, rng, phrases = load_mode(mode), random.Random(seed), []
    _check(notes, 1, "a phrase")
    for _ in range(count):
        graph = _Graph(mode, rng)
        graph.insert("initialize", 0, (0,))
        graph.grow(graph.order[0], graph.order[-1], notes - 1, -5, 12)
        phrases.append(graph.analysis(sargam))
    return phrases


def alap(
    mode: ModeSource, notes: int = 48, *, count: int = 1, seed: int = 0, sargam: bool = False
) -> list[Analysis]:
    """Return `count` random elaborations of the spine 1 5 1' 5 1 (figure 5.7 of the thesis).

    Each stage keeps to its own register, so the melody opens the octave and comes back. In a mode
    whose fifth is missing or weak, the most stable note that can pass takes its place.
    """
    mode, rng, found = load_mode(mode), random.Random(seed), []
    _check(notes, _SPINE, "an ālāp")
    top = len(mode.degrees)
    up, down = (_station(mode, start, end) for start, end in ((0, top), (top, 0)))
    rise, fall = mode.semitones(up), mode.semitones(down)
    # The share of the notes, and the lowest and highest semitone, before each note of the spine.
    stages = (2, -5, rise // 2), (3, -2, rise), (3, rise - 4, 12), (2, fall, 16), (2, -2, fall)
    for _ in range(count):
        graph = _Graph(mode, rng)
        graph.insert("initialize", 0, (0,))
        graph.insert("duplicate left", 1, (0,))
        graph.insert("left neighbour", 1, (top,))
        graph.insert("passing", 1, (up,))
        graph.insert("passing", 3, (down,))
        spine = graph.order[:-1]
        if notes > _SPINE:  # the first stage dwells on the tonic
            graph.insert("duplicate right", 0, (0,))
            spine = graph.order[1:-1]
        left, shares = notes - len(graph.order) + 2, sum(share for share, _, _ in stages)
        for ends, (share, low, high) in zip(pairwise(spine), stages, strict=True):
            own = round(left * share / shares)
            graph.grow(*ends, own, low, high)
            left, shares = left - own, shares - share
        found.append(graph.analysis(sargam, "Ālāp"))
    return found


def _check(notes: int, fewest: int, what: str) -> None:
    if notes < fewest:
        raise InputError(f"{what} cannot have {notes} notes. Ask for {fewest} or more.")
    check_length(notes)


def _station(mode: Mode, start: int, end: int) -> int:
    """Return the most stable note that passes between the tonic and its octave."""
    passing = [note for note in mode.between(start, end) if mode.passes(start, note, end)]
    if not passing or not mode.is_neighbour(len(mode.degrees), 0):
        raise InputError(
            f"{mode.name} has no spine. For an ālāp, 1 must be its most stable degree, and one "
            "other degree more stable than the rest."
        )
    return max(passing, key=mode.level)


class _Graph:
    """A melody as it grows. Nodes are numbered as they are made, and `order` has them in time."""

    def __init__(self, mode: Mode, rng: random.Random) -> None:
        self._mode, self._rng = mode, rng
        self._nodes: list[Node] = [None, None]
        self._steps: list[tuple[Operation, int, list[int], int]] = []
        self._options = cache(lambda *edge: list(self._each_option(*edge)))
        self.order = [0, 1]

    def insert(self, operation: Operation, edge: int, nodes: tuple[Node, ...]) -> None:
        """Put `nodes` into the edge that has this place in time."""
        new = list(range(len(self._nodes), len(self._nodes) + len(nodes)))
        self._nodes += nodes
        self._steps.append((operation, self.order[edge], new, self.order[edge + 1]))
        self.order[edge + 1 : edge + 1] = new

    def grow(self, first: int, last: int, notes: int, low: int, high: int) -> None:
        """Add so many `notes` between two nodes, from `low` to `high` in semitones."""
        while notes:
            options = [
                (weight * self._smoothness(edge, new), edge, operation, new)
                for edge in range(self.order.index(first), self.order.index(last))
                for weight, operation, new in self._options(*self._ends(edge), low, high)
                if len(new) <= notes
            ]
            _, edge, operation, new = self._rng.choices(options, [one[0] for one in options])[0]
            if operation in PARENT and None not in self._ends(edge):
                self.insert("split", edge, (None,))
                edge += PARENT[operation] == "right"
            self.insert(operation, edge, new)
            notes -= len(new)

    def _ends(self, edge: int) -> tuple[Node, Node]:
        return self._nodes[self.order[edge]], self._nodes[self.order[edge + 1]]

    def _smoothness(self, edge: int, new: tuple[int, ...]) -> float:
        """Weigh the moves that would be heard into and out of `new` notes, across any ε."""
        weight = 1.0
        for note, side in (new[0], (edge, max(edge - 1, 0))), (new[-1], (edge + 1, edge + 2)):
            nodes = (self._nodes[self.order[at]] for at in side if at < len(self.order))
            if (heard := next((node for node in nodes if node is not None), None)) is not None:
                weight *= _REPEAT if heard == note else _LEAP ** (abs(heard - note) - 1)
        return weight

    def _each_option(
        self, left: Node, right: Node, low: int, high: int
    ) -> Iterator[tuple[float, Operation, tuple[int, ...]]]:
        mode, size = self._mode, len(self._mode.degrees)
        pitches = [n for n in range(-size, 2 * size) if low <= mode.semitones(n) <= high]
        found = [(one, (n,)) for n in pitches for one in insertions(mode, left, n, right)]
        options: list[tuple[Operation, tuple[int, ...]]] = [*found]
        if run := fill(mode, left, right):
            options.append(("fill", run))
        if left is not None and mode.direction(left):  # nothing comes before its resolution
            options = [("duplicate left", (left,))] if right is None else []
            options += [("duplicate right", (right,))] if right is not None else []
        for operation, new in options:
            each = cost(mode, left, right, operation, new) / len(new)
            yield math.exp(-each / _TEMPERATURE), operation, new

    def analysis(self, sargam: bool, title: str = "") -> Analysis:
        """Return the melody and its derivation as they stand."""
        pitches: list[int] = []
        places: dict[int, float] = {}
        for node in self.order:
            pitch = self._nodes[node]
            places[node] = len(pitches) - 0.5 if pitch is None else len(pitches)
            pitches += [] if pitch is None else [pitch]
        places |= {0: -1, 1: len(pitches)}
        steps = (
            Elaboration(operation, places[left], tuple(places[node] for node in new), places[right])
            for operation, left, new, right in self._steps
        )
        return Analysis(Melody(self._mode, tuple(pitches), sargam, title), tuple(steps))

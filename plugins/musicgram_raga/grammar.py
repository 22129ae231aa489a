"""The graph grammar as a context-free grammar over the transitions of a melody.

A melody of n notes has n + 1 transitions, from its start to its end. These are the terminals, and
an edge of the graph is a category that covers some of them. Putting a note into an edge is then a
binary rule. A fill and a split have more parts, which are gathered in categories of their own.
An ε is no terminal: it lies within a transition.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from musicgram import START, Grammar, Rule
from musicgram_raga.modes import Mode
from musicgram_raga.operations import PARENT, Node, Operation, cost, fill, insertions, one_sided

type Transition = tuple[Node, Node]
type Outcome = tuple[Operation, tuple[int, ...]]


class Stretch(NamedTuple):
    """A category: the melody from `left` to `right`.

    Attributes
    ----------
    kind
        ``"edge"`` for one edge. ``"run"`` for the first edges of a fill. ``"open"`` for what has
        grown from `left` up to an ε, which comes just before `right`. ``"closing"`` for that and
        some of what has grown on the other side of the ε.
    """

    left: Node
    right: Node
    kind: Literal["edge", "run", "open", "closing"] = "edge"


class RagaGrammar(Grammar):
    """The grammar of a mode. Each choice is of an operation and its notes, given the edge.

    Parameters
    ----------
    roots
        The pitches from which a derivation may start.
    loose
        Whether a note that no operation derives may be put in as ``"unexplained"``.

    Examples
    --------
    >>> from musicgram import COUNT, parse
    >>> from musicgram_raga import load_mode
    >>> grammar = RagaGrammar(load_mode("multani"))
    >>> parse(grammar, grammar.transitions([2, 1, 0]), semiring=COUNT)  # ♭3 ♭2 1
    3
    """

    sparse = True

    def __init__(self, mode: Mode, roots: Collection[int] = (0,), loose: bool = False) -> None:
        self.mode, self.roots, self.loose = mode, roots, loose

    @staticmethod
    def transitions(pitches: Sequence[int]) -> list[Transition]:
        """Return the terminals of a melody."""
        return list(pairwise([None, *pitches, None]))

    def weights(self, edge: Transition, outcome: Outcome) -> float:
        """Return the log-weight of a choice. These prefer stable parents, and do not sum to 1."""
        return -cost(self.mode, *edge, *outcome)

    def leaf(self, terminal: Transition) -> Iterator[Rule]:
        yield Rule(Stretch(*terminal))
        if None not in terminal:
            yield Rule(Stretch(*terminal, "open"))

    def combine(self, left: Stretch, right: Stretch) -> Iterator[Rule]:
        start, note, end = left.left, left.right, right.right
        if note is None or note != right.left:
            return
        match left.kind, right.kind:
            case "edge", "edge":
                yield from self._insert(start, note, end)
                yield from self._run(start, note, end, first=True)
            case "run", "edge":
                yield from self._run(start, note, end, first=False)
            case "edge", "open" if start is not None:
                yield from self._beside_gap((start, None), note, Stretch(start, end, "open"))
            case "open" | "closing", "edge" if end is not None:
                yield from self._beside_gap((None, end), note, Stretch(start, end, "closing"))

    def start(self, category: Stretch) -> Iterator[Rule]:
        if category == Stretch(None, None):
            yield Rule(START)

    def _insert(self, start: Node, note: int, end: Node) -> Iterator[Rule]:
        found: list[Operation]
        if start is None and end is None:
            found = ["initialize"] if note in self.roots else []
        else:
            found = [*insertions(self.mode, start, note, end)] or ["unexplained"] * self.loose
        for operation in found:
            choice = (start, end), (operation, (note,))
            yield Rule(Stretch(start, end), choice, head=PARENT.get(operation))

    def _run(self, start: Node, note: int, end: Node, first: bool) -> Iterator[Rule]:
        """Take a fill one step further, from `note` to `end`."""
        if start is None or end is None:
            return
        notes = self.mode.between(start, end)
        if notes[-1:] == (note,) and first == (len(notes) == 1):
            yield Rule(Stretch(start, end, "run"))
            if fill(self.mode, start, end):
                yield Rule(Stretch(start, end), ((start, end), ("fill", notes)))

    def _beside_gap(self, half: Transition, note: int, whole: Stretch) -> Iterator[Rule]:
        """Put `note` into one half of a split edge. It may be the outermost of that edge."""
        edge = whole.left, whole.right
        for operation in one_sided(self.mode, half[0], note, half[1]):
            choice, head = (half, (operation, (note,))), PARENT[operation]
            yield Rule(whole, choice, head=head)
            yield Rule(Stretch(*edge), choice, (edge, ("split", ())), head=head)

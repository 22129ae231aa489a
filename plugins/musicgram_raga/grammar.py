"""The graph grammar as a context-free grammar over the transitions of a melody.

A melody of n notes has n + 1 transitions, from its start to its end. These are the terminals, and
an edge of the graph is a category that covers some of them. Putting a note into an edge is then a
binary rule. A fill and a split have more parts, which are gathered in categories of their own.
An ε is no terminal: it lies within a transition.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from musicgram import START, Grammar, Rule
from musicgram_raga.modes import Mode
from musicgram_raga.operations import (
    PARENT,
    Node,
    Operation,
    cost,
    fill,
    insertions,
    one_sided,
    reach_cost,
)

type Transition = tuple[Node, Node]
type Kind = Literal["edge", "run", "open", "closing"]


class Stretch(NamedTuple):
    """A category: the melody from `left` to `right`.

    Attributes
    ----------
    kind
        ``"edge"`` for one edge. ``"run"`` for the first edges of a fill. ``"open"`` for what has
        grown from `left` up to an ε, which comes just before `right`. ``"closing"`` for that and
        some of what has grown on the other side of the ε.
    peak
        The highest level among the notes between its ends. It bears only on the weights.
    """

    left: Node
    right: Node
    kind: Kind = "edge"
    peak: int = -1


class RagaGrammar(Grammar):
    """The grammar of a mode. Given an edge, a rule chooses an operation with its notes.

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
    4
    """

    sparse = True

    def __init__(self, mode: Mode, roots: Collection[int] = (0,), loose: bool = False) -> None:
        self.mode, self.roots, self.loose = mode, roots, loose

    @staticmethod
    def transitions(pitches: Sequence[int]) -> list[Transition]:
        """Return the terminals of a melody."""
        return list(pairwise([None, *pitches, None]))

    def weights(self, context: Any, outcome: Any) -> float:
        """Return the log-weight of a choice. These prefer stable parents, and do not sum to 1."""
        what, left, right = context
        if what == "peak":
            return -reach_cost(self.mode, left, right, outcome)
        return -cost(self.mode, left, right, *outcome)

    def leaf(self, terminal: Transition) -> Iterator[Rule]:
        yield Rule(Stretch(*terminal))
        if None not in terminal:
            yield Rule(Stretch(*terminal, "open"))

    def combine(self, left: Stretch, right: Stretch) -> Iterator[Rule]:
        note = left.right
        if note is None or note != right.left:
            return
        peak = max(left.peak, self.mode.level(note), right.peak)
        whole = Stretch(left.left, right.right, "edge", peak)
        match left.kind, right.kind:
            case "edge", "edge":
                yield from self._insert(whole, note)
                yield from self._run(whole, note, first=True)
            case "run", "edge":
                yield from self._run(whole, note, first=False)
            case "edge", "open" if whole.left is not None:
                yield from self._beside_gap(whole, note, (whole.left, None), "open")
            case "open" | "closing", "edge" if whole.right is not None:
                yield from self._beside_gap(whole, note, (None, whole.right), "closing")

    def start(self, category: Stretch) -> Iterator[Rule]:
        if category.left is None and category.right is None:
            yield Rule(START)

    def _insert(self, edge: Stretch, note: int) -> Iterator[Rule]:
        found: list[Operation]
        if edge.left is None and edge.right is None:
            found = ["initialize"] if note in self.roots else []
        else:
            found = list(insertions(self.mode, edge.left, note, edge.right))
            found = found or (["unexplained"] if self.loose else [])
        for operation in found:
            yield Rule(edge, *_choices(edge, operation, note), head=PARENT.get(operation))

    def _run(self, edge: Stretch, note: int, first: bool) -> Iterator[Rule]:
        """Take a fill one step further, from `note` to the right end of `edge`."""
        if edge.left is None or edge.right is None:
            return
        notes = self.mode.between(edge.left, edge.right)
        if notes[-1:] == (note,) and first == (len(notes) == 1):
            yield Rule(edge._replace(kind="run"))
            if fill(self.mode, edge.left, edge.right):
                yield Rule(edge, *_choices(edge, "fill", *notes))

    def _beside_gap(self, edge: Stretch, note: int, half: Transition, kind: Kind) -> Iterator[Rule]:
        """Put `note` into one `half` of a split edge. More may follow, or the edge is whole."""
        for operation in one_sided(self.mode, half[0], note, half[1]):
            choice, head = (("edge", *half), (operation, (note,))), PARENT[operation]
            yield Rule(edge._replace(kind=kind), choice, head=head)
            yield Rule(edge, choice, *_choices(edge, "split"), head=head)


def _choices(edge: Stretch, operation: Operation, *notes: int) -> Iterator[tuple[Any, Any]]:
    yield ("edge", edge.left, edge.right), (operation, notes)
    if edge.left is not None and edge.right is not None:
        yield ("peak", edge.left, edge.right), edge.peak

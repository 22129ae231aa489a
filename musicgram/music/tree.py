"""Binary trees with heads, and the dependencies that follow from them.

Positions count from 0 and spans are half-open. Nothing here recurses, since the tree of a long
tune can be deeper than Python's stack.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import reduce
from typing import Literal, NamedTuple

Side = Literal["left", "right"]
Heads = list[int | None]


class Difference(NamedTuple):
    """How one tree departs from another over the same chords.

    Attributes
    ----------
    gained, lost
        The spans that only the one has, and only the other.
    heads
        For each chord whose heads differ: its position, its head in the one, and in the other.
    """

    gained: list[tuple[int, int]]
    lost: list[tuple[int, int]]
    heads: list[tuple[int, int | None, int | None]]


class Tree:
    """A constituent: one chord, or two constituents of which one holds the head.

    Attributes
    ----------
    label
        The symbol of its head chord.
    span
        The position of its first chord, and the position after its last.
    head
        The position of its head chord.
    children
        Two trees, or none.
    category
        The category that the grammar gave it, if a grammar made it.
    open
        Whether it is an open constituent: both its children refer to a chord after it.
    probability
        How probable it is that these chords are a constituent, if the model says.
    arc_probability
        How probable it is that the one child's head depends on the other's, if the model says.

    Examples
    --------
    >>> two, five, one = (Tree.leaf(name, i) for i, name in enumerate(["Dm7", "G7", "C"]))
    >>> cadence = Tree.join(Tree.join(two, five), one)
    >>> cadence
    <Tree ((Dm7 G7) C)>
    >>> cadence.heads, cadence.spans
    ([1, 2, None], [(0, 3), (0, 2)])
    """

    __slots__ = (
        "arc_probability",
        "category",
        "children",
        "head",
        "label",
        "open",
        "probability",
        "span",
    )

    def __init__(
        self,
        label: str,
        span: tuple[int, int],
        head: int,
        children: tuple[Tree, ...] = (),
        category: Hashable = None,
    ) -> None:
        self.label = label
        self.span = span
        self.head = head
        self.children = children
        self.category = category
        self.open = False
        self.probability: float | None = None
        self.arc_probability: float | None = None

    @classmethod
    def leaf(cls, label: str, position: int, category: Hashable = None) -> Tree:
        """Return the tree of the one chord at `position`."""
        return cls(label, (position, position + 1), position, (), category)

    @classmethod
    def join(
        cls, left: Tree, right: Tree, head: Side | None = None, category: Hashable = None
    ) -> Tree:
        """Join two neighbours. The head is the right one's unless `head` is ``"left"``."""
        main = left if head == "left" else right
        return cls(main.label, (left.span[0], right.span[1]), main.head, (left, right), category)

    def walk(self) -> Iterator[Tree]:
        """Yield every constituent, each before its children and left before right."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.children[::-1]

    def bottom_up(self) -> Iterator[Tree]:
        """Yield every constituent, each after its children."""
        return reversed(list(self.walk()))

    @property
    def side(self) -> Side:
        """The side on which its head child stands."""
        return "left" if self.children and self.children[0].head == self.head else "right"

    @property
    def dependent(self) -> Tree:
        """The child that does not hold the head."""
        return self.children[self.side == "left"]

    @property
    def spans(self) -> list[tuple[int, int]]:
        """The spans of all constituents of two or more chords."""
        return [node.span for node in self.walk() if node.children]

    @property
    def height(self) -> int:
        """The most constituents above any one chord."""
        return max(height for _, height in with_heights(self))

    @property
    def heads(self) -> Heads:
        """For each chord, the position of the chord that it depends on; None for the root."""
        start, end = self.span
        heads: Heads = [None] * (end - start)
        nodes = [self]
        for node in nodes:
            for child in node.children:
                nodes.append(child)
                if child.head != node.head:
                    heads[child.head - start] = node.head
        return heads

    def difference(self, other: Tree) -> Difference:
        """Return how this tree departs from `other`."""
        mine, theirs = set(self.spans), set(other.spans)
        pairs = enumerate(zip(self.heads, other.heads, strict=True))
        heads = [(position, own, its) for position, (own, its) in pairs if own != its]
        return Difference(sorted(mine - theirs), sorted(theirs - mine), heads)

    def completed(self) -> Tree:
        """Return the tree with complete constituents only (Harasim 2020, section 4.2.1).

        The parts of an open constituent are attached one by one to its right sibling.

        Examples
        --------
        >>> one, five, last = (Tree.leaf(name, i) for i, name in enumerate(["C", "G7", "C"]))
        >>> half_cadence = Tree.join(one, five)
        >>> half_cadence.open = True
        >>> Tree.join(half_cadence, last).completed()
        <Tree (C (G7 C))>
        """
        # For each constituent: its conversion, and the parts that it gives if it is an open one.
        built: list[tuple[Tree, list[Tree]]] = []
        for node in self.bottom_up():
            whole, parts = node, []
            if node.children:
                (left, lefts), (right, rights) = built.pop(), built.pop()
                if node.side == "left":
                    whole = Tree.join(left, right, "left")
                else:
                    whole = reduce(lambda rest, part: Tree.join(part, rest), lefts[::-1], right)
                parts = lefts + rights if node.open else []
            built.append((whole, parts or [whole]))
        return built[0][0]

    def relabelled(self, labels: Sequence[str]) -> Tree:
        """Return the same structure over other chords, without probabilities."""

        def copy(node: Tree, children: Sequence[Tree]) -> Tree:
            new = Tree(labels[node.head], node.span, node.head, tuple(children))
            new.open = node.open
            return new

        return fold(self, copy)

    def _outline(self) -> tuple[tuple[str, tuple[int, int], int], ...]:
        return tuple((node.label, node.span, node.head) for node in self.walk())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self._outline() == other._outline()

    def __hash__(self) -> int:
        return hash(tuple(node.span for node in self.walk()))

    def __str__(self) -> str:
        """Bracket the chords. ``<`` follows a left head, and ``*`` an open constituent."""

        def write(node: Tree, children: Sequence[str]) -> str:
            gap = " < " if node.side == "left" else " "
            return (f"({gap.join(children)})" if children else node.label) + "*" * node.open

        return fold(self, write)

    def __repr__(self) -> str:
        return f"<Tree {self}>"


def fold[T](tree: Tree, combine: Callable[[Tree, Sequence[T]], T]) -> T:
    """Return a tree's value, given how to `combine` a constituent with its children's values."""
    values: list[T] = []
    for node in tree.bottom_up():
        values.append(combine(node, [values.pop() for _ in node.children]))
    return values[0]


def with_heights(tree: Tree) -> Iterator[tuple[Tree, int]]:
    """Yield every constituent with its height, each after its children."""
    heights: list[int] = []
    for node in tree.bottom_up():
        heights.append(max((heights.pop() + 1 for _ in node.children), default=0))
        yield node, heights[-1]

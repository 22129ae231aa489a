"""Splits, spreads and freezes, in the shape that ``.analysis.json`` gives them."""

from collections.abc import Iterator

from musicgram_protovoices.ornaments import OneSided, Ornament, Passing, Regular
from musicgram_protovoices.tones import Edge, Edges, Tone, Value


class Child[Kind](Value, frozen=True):
    """A new tone, and which ornament it is."""

    child: Tone
    orn: Kind | None = None


class Family[Parent, Kind](Value, frozen=True):
    """An edge or a tone, and its ornaments."""

    parent: Parent
    children: tuple[Child[Kind], ...]


class SplitIds(Value, frozen=True):
    """The numbers of what a split makes."""

    left: int
    slice: int
    right: int


class Split(Value, frozen=True):
    """Puts a slice of ornaments into a transition."""

    ids: SplitIds
    regular: tuple[Family[Edge, Regular], ...]
    passing: tuple[Family[Edge, Passing], ...]
    from_left: tuple[Family[Tone, OneSided], ...]
    from_right: tuple[Family[Tone, OneSided], ...]
    keep_left: tuple[Edge, ...] = ()
    keep_right: tuple[Edge, ...] = ()
    pass_left: tuple[Edge, ...] = ()
    pass_right: tuple[Edge, ...] = ()
    unexplained: tuple[Tone, ...] = ()

    def ornaments(self) -> Iterator[tuple[Tone | None, Tone, Tone | None, Ornament | None]]:
        """Yield each tone that it explains between its parents, and what it is of them."""
        for pair in (*self.regular, *self.passing):
            left, right = pair.parent.tones()
            yield from ((left, one.child, right, one.orn) for one in pair.children)
        for own in self.from_left:
            yield from ((own.parent, one.child, None, one.orn) for one in own.children)
        for own in self.from_right:
            yield from ((None, one.child, own.parent, one.orn) for one in own.children)


class Both(Value, frozen=True):
    """A tone's copy on each side."""

    left: Tone
    right: Tone


class Sides(Value, frozen=True):
    """Some tones on each side."""

    left: tuple[Tone, ...] = ()
    right: tuple[Tone, ...] = ()


class ToLeft(Value, frozen=True, tag="leftChild"):
    """A tone goes to the left slice."""

    value: Tone


class ToRight(Value, frozen=True, tag="rightChild"):
    """A tone goes to the right slice."""

    value: Tone


class ToBoth(Value, frozen=True, tag="bothChildren"):
    """A tone goes to both slices."""

    value: Both


class ToMany(Value, frozen=True, tag="tooManyChildren"):
    """A tone has several copies on one side, as it may in unfinished work."""

    value: Sides


class Share(Value, frozen=True):
    """Where a spread puts one tone."""

    parent: Tone
    child: ToLeft | ToRight | ToBoth | ToMany

    def copies(self) -> Sides:
        """Return the tone's copies."""
        match self.child:
            case ToLeft(tone):
                return Sides(left=(tone,))
            case ToRight(tone):
                return Sides(right=(tone,))
            case ToBoth(both):
                return Sides((both.left,), (both.right,))
            case ToMany(sides):
                return sides


class SpreadIds(Value, frozen=True):
    """The numbers of what a spread makes."""

    left: int
    lslice: int
    mid: int
    rslice: int
    right: int


class Spread(Value, frozen=True):
    """Shares the tones of a slice out between two."""

    children: tuple[Share, ...]
    mid_edges: Edges
    ids: SpreadIds
    unexplained: Sides = Sides()


class Freeze(Value, frozen=True):
    """Ends the work on a transition, whose edges become ties. The time is of the slice before."""

    ties: tuple[Edge, ...]
    prev_time: str


def share(parent: Tone, left: Tone | None, right: Tone | None) -> Share:
    """Return the share of a tone that has a copy on at least one side."""
    if left and right:
        return Share(parent, ToBoth(Both(left, right)))
    return Share(parent, ToLeft(left) if left else ToRight(right or parent))

"""The steps of a derivation, in the shape that ``.analysis.json`` gives them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct, structs

from musicgram import InputError, NotePitch
from musicgram_protovoices.ornaments import OneSided, Ornament, Passing, Regular

_parsed = lru_cache(maxsize=1024)(NotePitch.parse)


def spelled(pitch: NotePitch) -> str:
    """Return a pitch as the files have it: ``B♭4``."""
    return str(pitch).replace("b", "♭").replace("#", "♯")


class _Value(Struct, frozen=True, rename="camel"):
    pass


class Tone(_Value, frozen=True, cache_hash=True):
    """A note within one slice. A note that sounds through several slices is a tone in each."""

    pitch: str
    id: str

    def __post_init__(self) -> None:
        try:
            structs.force_setattr(self, "pitch", spelled(self.height))
        except InputError as error:
            raise ValueError(error.cause.rstrip(".")) from None

    @property
    def height(self) -> NotePitch:
        """Its pitch as a value."""
        return _parsed(self.pitch)

    @property
    def fifths(self) -> int:
        """Its pitch class, in fifths from C."""
        return _parsed(self.pitch).fifths

    def __str__(self) -> str:
        return self.pitch


class Edge(_Value, frozen=True):
    """A piece of a protovoice, between tones of adjacent slices."""

    left: Tone | Literal["start"]
    right: Tone | Literal["stop"]

    def tones(self) -> tuple[Tone | None, Tone | None]:
        """Return its ends, with None for the start and the stop."""
        left, right = (end if isinstance(end, Tone) else None for end in (self.left, self.right))
        return left, right

    def __str__(self) -> str:
        return f"{self.left}–{self.right}"


ROOT = Edge("start", "stop")


class Edges(_Value, frozen=True):
    """Regular edges are used at least once, and passing edges exactly once."""

    regular: tuple[Edge, ...] = ()
    passing: tuple[Edge, ...] = ()


class Child[Kind](_Value, frozen=True):
    """A new tone, and which ornament it is."""

    child: Tone
    orn: Kind | None = None


class Family[Parent, Kind](_Value, frozen=True):
    """An edge or a tone, and its ornaments."""

    parent: Parent
    children: tuple[Child[Kind], ...]


class SplitIds(_Value, frozen=True):
    """The numbers of what a split makes."""

    left: int
    slice: int
    right: int


class Split(_Value, frozen=True):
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


class Both(_Value, frozen=True):
    """A tone's copy on each side."""

    left: Tone
    right: Tone


class Sides(_Value, frozen=True):
    """Some tones on each side."""

    left: tuple[Tone, ...] = ()
    right: tuple[Tone, ...] = ()


class ToLeft(_Value, frozen=True, tag="leftChild"):
    """A tone goes to the left slice."""

    value: Tone


class ToRight(_Value, frozen=True, tag="rightChild"):
    """A tone goes to the right slice."""

    value: Tone


class ToBoth(_Value, frozen=True, tag="bothChildren"):
    """A tone goes to both slices."""

    value: Both


class ToMany(_Value, frozen=True, tag="tooManyChildren"):
    """A tone has several copies on one side, as it may in unfinished work."""

    value: Sides


class Share(_Value, frozen=True):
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


class SpreadIds(_Value, frozen=True):
    """The numbers of what a spread makes."""

    left: int
    lslice: int
    mid: int
    rslice: int
    right: int


class Spread(_Value, frozen=True):
    """Shares the tones of a slice out between two."""

    children: tuple[Share, ...]
    mid_edges: Edges
    ids: SpreadIds
    unexplained: Sides = Sides()


class Freeze(_Value, frozen=True):
    """Ends the work on a transition, whose edges become ties. The time is of the slice before."""

    ties: tuple[Edge, ...]
    prev_time: str


class FreezeLeft(_Value, frozen=True, tag="freezeLeft"):
    """Freezes the first of several open transitions."""

    value: Freeze


class FreezeOnly(_Value, frozen=True, tag="freezeOnly"):
    """Freezes the last open transition."""

    value: Freeze


class SplitLeft(_Value, frozen=True, tag="splitLeft"):
    """Splits the first of several open transitions."""

    value: Split


class SplitRight(_Value, frozen=True, tag="splitRight"):
    """Splits the second open transition, on the way to a spread."""

    value: Split


class SplitOnly(_Value, frozen=True, tag="splitOnly"):
    """Splits the last open transition."""

    value: Split


class SpreadFirst(_Value, frozen=True, tag="hori"):
    """Spreads the slice between the first two open transitions."""

    value: Spread


type Step = FreezeLeft | FreezeOnly | SplitLeft | SplitRight | SplitOnly | SpreadFirst


class TopSlice(_Value, frozen=True):
    """A slice from which a derivation starts."""

    id: int
    notes: tuple[Tone, ...] | Literal["start", "stop"]


class TopTransition(_Value, frozen=True):
    """A transition from which a derivation starts."""

    id: int
    edges: Edges
    is2nd: bool = False


class Segment(_Value, frozen=True):
    """A transition, and the slice after it."""

    trans: TopTransition
    rslice: TopSlice


class Derivation(_Value, frozen=True):
    """Where to start, and the steps in leftmost order."""

    start: TopSlice
    top_segments: tuple[Segment, ...]
    derivation: tuple[Step, ...]


def share(parent: Tone, left: Tone | None, right: Tone | None) -> Share:
    """Return the share of a tone that has a copy on at least one side."""
    if left and right:
        return Share(parent, ToBoth(Both(left, right)))
    return Share(parent, ToLeft(left) if left else ToRight(right or parent))


def rooted(steps: tuple[Step, ...], transition: int, stop: int) -> Derivation:
    """Return the derivation that starts from the empty piece, given the numbers of its parts."""
    top = Segment(TopTransition(transition, Edges((ROOT,))), TopSlice(stop, "stop"))
    return Derivation(TopSlice(0, "start"), (top,), steps)

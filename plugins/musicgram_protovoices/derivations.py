"""A derivation as ``.analysis.json`` has it: where it starts, and where each operation applies."""

from typing import Literal

from musicgram_protovoices.operations import Freeze, Split, Spread
from musicgram_protovoices.tones import ROOT, Edges, Tone, Value


class FreezeLeft(Value, frozen=True, tag="freezeLeft"):
    """Freezes the first of several open transitions."""

    value: Freeze


class FreezeOnly(Value, frozen=True, tag="freezeOnly"):
    """Freezes the last open transition."""

    value: Freeze


class SplitLeft(Value, frozen=True, tag="splitLeft"):
    """Splits the first of several open transitions."""

    value: Split


class SplitRight(Value, frozen=True, tag="splitRight"):
    """Splits the second open transition, on the way to a spread."""

    value: Split


class SplitOnly(Value, frozen=True, tag="splitOnly"):
    """Splits the last open transition."""

    value: Split


class SpreadFirst(Value, frozen=True, tag="hori"):
    """Spreads the slice between the first two open transitions."""

    value: Spread


type Step = FreezeLeft | FreezeOnly | SplitLeft | SplitRight | SplitOnly | SpreadFirst


class TopSlice(Value, frozen=True):
    """A slice from which a derivation starts."""

    id: int
    notes: tuple[Tone, ...] | Literal["start", "stop"]


class TopTransition(Value, frozen=True):
    """A transition from which a derivation starts."""

    id: int
    edges: Edges
    is2nd: bool = False


class Segment(Value, frozen=True):
    """A transition, and the slice after it."""

    trans: TopTransition
    rslice: TopSlice


class Derivation(Value, frozen=True):
    """Where to start, and the steps in leftmost order."""

    start: TopSlice
    top_segments: tuple[Segment, ...]
    derivation: tuple[Step, ...]


def rooted(steps: tuple[Step, ...], transition: int, stop: int) -> Derivation:
    """Return the derivation that starts from the empty piece, given the numbers of its parts."""
    top = Segment(TopTransition(transition, Edges((ROOT,))), TopSlice(stop, "stop"))
    return Derivation(TopSlice(0, "start"), (top,), steps)

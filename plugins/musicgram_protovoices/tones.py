"""Tones, and the edges between them, in the shape that the annotation tool's files give them."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct, structs

from musicgram import InputError, NotePitch

_parsed = lru_cache(maxsize=1024)(NotePitch.parse)


def spelled(pitch: NotePitch) -> str:
    """Return a pitch as the files have it: ``B♭4``."""
    return str(pitch).replace("b", "♭").replace("#", "♯")


class Value(Struct, frozen=True, rename="camel"):
    """A part of a file, whose fields are in camel case there."""


class Tone(Value, frozen=True, cache_hash=True):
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


class Edge(Value, frozen=True):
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


class Edges(Value, frozen=True):
    """Regular edges are used at least once, and passing edges exactly once."""

    regular: tuple[Edge, ...] = ()
    passing: tuple[Edge, ...] = ()

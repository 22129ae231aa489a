"""The format of saved analyses: versioned JSON, which holds data and never code.

A tree is a list of its constituents, since a nested one can be deeper than JSON readers go.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from musicgram.music.sheet import MAX_BARS
from musicgram.music.symbols import FORMS

VERSION = 1

_Time = Annotated[str, Meta(pattern=r"^\d{1,30}(/[1-9]\d{0,29})?$")]
_Note = Annotated[str, Meta(max_length=8)]
_Number = Annotated[int, Meta(ge=0, le=MAX_BARS + 1)]
_Count = Annotated[int, Meta(ge=1, le=MAX_BARS)]
_Share = Annotated[float, Meta(ge=0, le=1)]


class StoredChord(Struct, omit_defaults=True):
    """A `Chord`."""

    symbol: str
    root: _Note
    form: Literal[FORMS]  # type: ignore[valid-type]
    bar: _Number
    onset: _Time
    duration: _Time
    bass: _Note | None = None
    added: bool = False


class StoredBar(Struct, omit_defaults=True):
    """A `Bar`."""

    number: _Number
    onset: _Time
    duration: _Time
    meter: tuple[_Count, _Count]
    section: str = ""


class StoredNode(Struct, omit_defaults=True):
    """One constituent of a tree."""

    span: tuple[int, int]
    head: int
    open: bool = False
    probability: _Share | None = None
    arc_probability: _Share | None = None
    category: str | None = None


class StoredAlternative(Struct):
    """An `Alternative`."""

    probability: _Share
    constituents: list[StoredNode]


class Header(Struct):
    """What every version has."""

    format: Literal["musicgram-analysis"]
    version: Annotated[int, Meta(ge=1)]


class StoredAnalysis(Header, omit_defaults=True):
    """The whole file. `score` is gzipped MusicXML."""

    title: str
    key: str
    model: str
    chords: list[StoredChord]
    bars: list[StoredBar]
    constituents: list[StoredNode]
    warnings: list[str] = []
    fixed_key: bool = False
    turnaround: int | None = None
    dropped: list[StoredChord] = []
    groups: list[tuple[int, int]] = []
    depends: list[tuple[int, int]] = []
    alternatives: list[StoredAlternative] = []
    spans: list[tuple[int, int, _Share]] = []
    score: bytes = b""

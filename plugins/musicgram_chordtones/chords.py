"""Chord types, and chords as bags of notes. A pitch is its distance from the root in fifths."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from musicgram import ChordSymbol, Pitch
from musicgram.kit import quality_tones

type Role = Literal["chordtone", "ornament", "unknown"]

ROLES: tuple[Role, ...] = ("chordtone", "ornament", "unknown")
REACH = 14
LINE = range(-REACH, REACH + 1)
"""The part of the line of fifths that a profile covers."""

DCML_TYPES = {
    "M": (0, 4, 1), "m": (0, -3, 1), "o": (0, -3, -6), "+": (0, 4, 8),
    "Mm7": (0, 4, 1, -2), "mm7": (0, -3, 1, -2), "MM7": (0, 4, 1, 5), "mM7": (0, -3, 1, 5),
    "o7": (0, -3, -6, -9), "%7": (0, -3, -6, -2), "+7": (0, 4, 8, -2), "+M7": (0, 4, 8, 5),
    "It": (0, -10, -6), "Ger": (0, -10, -6, -9), "Fr": (0, 4, -6, -2),
}  # fmt: skip
_SYMBOL_TYPES = {name: DCML_TYPES[name] for name in DCML_TYPES if name not in ("It", "Ger", "Fr")}
_SYMBOL_TYPES |= {
    "M6": (0, 4, 1, 3), "m6": (0, -3, 1, 3), "sus4": (0, -1, 1), "sus2": (0, 2, 1),
    "7sus4": (0, -1, 1, -2), "Mm7b5": (0, 4, -6, -2), "5": (0, 1),
}  # fmt: skip
_SUFFIXES = {
    "M": "", "o": "dim", "Mm7": "7", "mm7": "m7", "MM7": "maj7", "mM7": "m(maj7)", "o7": "dim7",
    "%7": "m7b5", "+M7": "maj7#5", "M6": "6", "Mm7b5": "7b5", "It": " It", "Ger": " Ger",
    "Fr": " Fr",
}  # fmt: skip
_DEGREES = 0, 2, 4, -1, 1, 3, -2  # of a dominant chord, from the root up
_ALTERED = -5, 9, 6, -4


class ChordType(NamedTuple):
    """A kind of chord, with the tones that its name stands for."""

    name: str
    tones: tuple[int, ...]


class Span(NamedTuple):
    """A chord in a score, from `onset` to `end` in quarter notes."""

    onset: Fraction
    end: Fraction
    root: Pitch
    type: ChordType
    symbol: str
    bass: Pitch | None = None


class ChordNotes(NamedTuple):
    """One chord of a piece: how many notes it has of each pitch and role."""

    piece: str
    type: ChordType
    notes: Mapping[tuple[int, Role], int]

    @classmethod
    def of(cls, piece: str, kind: ChordType, pitches: Iterable[int]) -> ChordNotes:
        """Count `pitches`, and give each the role that the others suggest."""
        counts = Counter(map(on_line, pitches))
        notes = {(pitch, role_of(pitch, counts, kind.tones)): n for pitch, n in counts.items()}
        return cls(piece, kind, notes)


def on_line(pitch: int) -> int:
    """Return a pitch as it is or, if it is beyond `LINE`, as its nearest respelling there."""
    while abs(pitch) > REACH:
        pitch -= 12 if pitch > 0 else -12
    return pitch


def role_of(pitch: int, present: Collection[int], tones: Collection[int]) -> Role:
    """Tell a note's role from the pitches `present` in its chord, by the thesis's Table 4.2.

    Examples
    --------
    Over C major, F is an ornament if there is an E or a G for it to lean on.

    >>> role_of(-1, {-1, 4}, DCML_TYPES["M"]), role_of(-1, {-1, 0}, DCML_TYPES["M"])
    ('ornament', 'chordtone')
    """
    neighbours = [other for other in present if _is_step(other - pitch)]
    leans = any(other in tones for other in neighbours)
    if pitch in tones:
        return "unknown" if leans else "chordtone"
    return "ornament" if leans else "unknown" if neighbours else "chordtone"


def _is_step(interval: int) -> bool:
    return interval % 7 in (2, 5) or abs(interval) == 7


@lru_cache(maxsize=1024)
def type_of(symbol: ChordSymbol) -> ChordType:
    """Return the type that has just the tones of a symbol, apart from its bass.

    Examples
    --------
    >>> from musicgram import parse_symbol
    >>> [type_of(parse_symbol(text)).name for text in ("C-7", "Cdim", "C6", "C7b9", "C13")]
    ['mm7', 'o', 'M6', 'Mm7(b9)', 'Mm7(9,13)']
    """
    degrees = quality_tones(symbol.quality) or quality_tones(symbol.form) or {}
    tones = {0, *(_DEGREES[(degree - 1) % 7] + 7 * alter for degree, alter in degrees.items())}
    if "alt" in symbol.quality.lower():
        tones.update(_ALTERED)

    def likeness(name: str) -> tuple[int, int]:
        own = set(_SYMBOL_TYPES[name])
        return -len(own - tones - {1}), -len(own ^ tones)

    name = max(_SYMBOL_TYPES, key=likeness)
    base = _SYMBOL_TYPES[name]
    added = sorted(tones - set(base), key=lambda tone: (4 * tone % 7, tone))
    changes = [*map(_extension, added), *(f"no{_extension(t)}" for t in base if t not in tones)]
    name += f"({','.join(changes)})" * bool(changes)
    return ChordType(name, (*(tone for tone in base if tone in tones), *added))


def name_of(root: Pitch, kind: ChordType) -> str:
    """Return a chord's name as a lead sheet would have it."""
    base, bracket, changes = kind.name.partition("(")
    return f"{root}{_SUFFIXES.get(base, base)}{bracket}{changes}"


def _extension(pitch: int) -> str:
    step, alter = 4 * pitch % 7, (pitch + 1) // 7
    return f"{'#' * alter}{'b' * -alter}{step + 1 + 7 * (step % 2)}"


def interval_name(pitch: int) -> str:
    """Return the name of a pitch's interval above the root.

    Examples
    --------
    >>> [interval_name(pitch) for pitch in (0, 4, -2, 6, -9, 13)]
    ['P1', 'M3', 'm7', 'a4', 'd7', 'aa4']
    """
    if abs(pitch) <= 5:
        quality = "P" if abs(pitch) <= 1 else "M" if pitch > 0 else "m"
    else:
        quality = ("a" if pitch > 0 else "d") * ((abs(pitch) + 1) // 7)
    return f"{quality}{4 * pitch % 7 + 1}"

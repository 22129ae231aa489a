"""Spelled pitch classes and keys, as positions on the line of fifths."""

import re
from dataclasses import dataclass
from typing import Literal, Self

from musicgram.errors import InputError

_LETTERS = "FCGDAEB"
ACCIDENTALS = {"b": -1, "♭": -1, "𝄫": -2, "#": 1, "♯": 1, "𝄪": 2, "♮": 0}

_KEY = re.compile(
    r"([A-Ga-g])(?:[ -]?([b♭#♯]|(?i:flat|sharp)))?\s*(M|-|(?i:major|maj|minor|min|mi|m|))"
)


@dataclass(frozen=True, slots=True)
class Pitch:
    """A pitch class with its spelling, so that F# is not Gb.

    Attributes
    ----------
    fifths
        Its distance from C in perfect fifths: 1 for G, -2 for Bb.

    Examples
    --------
    >>> b_flat = Pitch.parse("Bb")
    >>> b_flat.pc, b_flat.transposed(1)
    (10, Pitch('F'))
    """

    fifths: int

    @classmethod
    def of(cls, letter: str, alter: int = 0) -> Self:
        """Return the pitch `alter` semitones above the natural note `letter`."""
        if len(letter) != 1 or letter.upper() not in _LETTERS or abs(alter) > 3:
            raise InputError(f"{letter!r} with {alter} sharps is not a note. Use A to G.")
        return cls(_LETTERS.index(letter.upper()) - 1 + 7 * alter)

    @classmethod
    def parse(cls, name: str) -> Self:
        """Read a letter with any flats or sharps, such as ``Eb`` or ``F♯``."""
        if any(sign not in ACCIDENTALS for sign in name[1:]):
            raise InputError(f"{name!r} is not a note. Write it like C, Eb or F#.")
        return cls.of(name[:1], sum(ACCIDENTALS[sign] for sign in name[1:]))

    @property
    def letter(self) -> str:
        """The name of its natural note."""
        return _LETTERS[(self.fifths + 1) % 7]

    @property
    def alter(self) -> int:
        """The number of sharps, or minus the number of flats."""
        return (self.fifths + 1) // 7

    @property
    def pc(self) -> int:
        """The pitch class, in semitones above C: 0 to 11."""
        return self.fifths * 7 % 12

    def transposed(self, fifths: int) -> Pitch:
        """Return this pitch moved up by a number of perfect fifths."""
        return Pitch(self.fifths + fifths)

    def __str__(self) -> str:
        return self.letter + "#" * self.alter + "b" * -self.alter

    def __repr__(self) -> str:
        return f"Pitch('{self}')"


def steps_in(semitones: int) -> int:
    """Return the steps on the staff with which an interval is usually spelled."""
    return round(semitones * 7 / 12)


def alter_in(signature: int, letter: str) -> int:
    """Return the sharps, or minus the flats, that a key signature gives a letter."""
    return (signature + 6 - _LETTERS.index(letter)) // 7


def fifths_in(semitones: int, steps: int) -> int:
    """Return an interval as fifths. One that is spelled absurdly is spelled anew.

    Examples
    --------
    >>> fifths_in(-2, -1)  # a major second down
    -2
    """
    fifths = 7 * semitones - 12 * steps
    return fifths if abs(fifths) <= 7 else (fifths + 6) % 12 - 6


@dataclass(frozen=True, slots=True)
class Key:
    """A tonic and a mode.

    Examples
    --------
    >>> Key.parse("Ebm"), Key.parse("F major").signature
    (Key('Eb minor'), -1)
    """

    tonic: Pitch
    mode: Literal["major", "minor"] = "major"

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read ``Eb``, ``C minor``, ``F#m`` or ``G-``. With no mode, lower case means minor."""
        match = _KEY.fullmatch(text.strip())
        if not match:
            raise InputError(f"{text!r} is not a key. Write it like 'Eb major' or 'F# minor'.")
        letter, sign, mode = match.groups()
        alter = 0 if not sign else -1 if sign.lower() in ("b", "♭", "flat") else 1
        minor = (mode != "M" and not mode.lower().startswith("ma")) if mode else letter.islower()
        return cls(Pitch.of(letter, alter), "minor" if minor else "major")

    @property
    def signature(self) -> int:
        """The number of sharps in the key signature, or minus the number of flats."""
        return self.tonic.fifths - 3 * (self.mode == "minor")

    def __str__(self) -> str:
        return f"{self.tonic} {self.mode}"

    def __repr__(self) -> str:
        return f"Key('{self}')"

"""Scale degrees, numbered from the major scale, and their sargam letters."""

import re
from typing import NamedTuple, Self

from musicgram import InputError

LETTERS = "SrRgGmMPdDnN"
"""Sargam by semitone. Small letters are komal (flat), but ``m`` is 4 and ``M`` is ♯4."""

SIGNS = {"b": -1, "B": -1, "♭": -1, "#": 1, "♯": 1, "♮": 0}

_MAJOR = 0, 2, 4, 5, 7, 9, 11
_OF_LETTER = dict(zip(LETTERS, "1 b2 2 b3 3 4 #4 5 b6 6 b7 7".split(), strict=True))  # noqa: SIM905
_NAME = re.compile(r"([bB♭#♯♮]?)([1-7])|([1-7])([b♭#♯♮])")


class Degree(NamedTuple):
    """A `number` from 1 to 7, raised by `alter` semitones from the major scale.

    Examples
    --------
    >>> str(Degree.parse("g")), Degree.parse("#4").semitones
    ('♭3', 6)
    """

    number: int
    alter: int = 0

    @classmethod
    def parse(cls, name: str) -> Self:
        """Read a degree such as ``b3``, or a sargam letter."""
        match = _NAME.fullmatch(_OF_LETTER.get(name.upper() if name in ("s", "p") else name, name))
        if not match:
            raise InputError(f"{name[:20]!r} is not a degree. Write it like 1, b3 or #4.")
        return cls(int(match[2] or match[3]), SIGNS.get(match[1] or match[4], 0))

    @classmethod
    def of_fifths(cls, fifths: int) -> Self:
        """Return the degree that is so many fifths above the tonic."""
        return cls(4 * fifths % 7 + 1, (fifths + 1) // 7)

    @property
    def semitones(self) -> int:
        """How far it is above the tonic."""
        return _MAJOR[self.number - 1] + self.alter

    def __str__(self) -> str:
        return "♭" * -self.alter + "♯" * self.alter + str(self.number)


def octave_marks(octave: int) -> str:
    """Return an apostrophe for each octave up, or a comma for each octave down."""
    return "'" * octave + "," * -octave

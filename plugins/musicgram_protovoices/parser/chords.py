"""Sets of pitch classes as bits on the line of fifths, and how near they are to chords."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

WIDTH = 41
"""So many places of the line are told apart, around the centre of a piece."""

# In fifths from the root: the major and the minor triad, then the other chords.
_CONSONANT = (0, 4, 1), (0, -3, 1)
_OTHERS = (0, -3, -6), (0, 4, 1, -2), (0, -3, 1, -2), (0, -3, -6, -9), (0, -3, -6, -2), (0, 4, 1, 5)
_SECONDS = 2, 5, 7, 8, 9  # in fifths, with the chromatic semitone and the augmented fifth


def bits_of(places: Iterable[int]) -> int:
    """Return some places on the line as one number."""
    return sum({1 << place for place in places})


def _all(shapes: Iterable[tuple[int, ...]]) -> list[int]:
    return [bits_of(root + one for one in shape) for shape in shapes for root in range(9, 33)]


_TRIADS, _CHORDS = _all(_CONSONANT), _all(_CONSONANT + _OTHERS)

CHORDS = np.array([[chord >> place & 1 for place in range(WIDTH)] for chord in _CHORDS], float)
"""A row for each triad and seventh chord."""
TRIADS = CHORDS[: len(_TRIADS)]
"""A row for each major and minor triad."""


@lru_cache(maxsize=1 << 16)
def outside_triad(bits: int) -> int:
    """Count the pitch classes that the nearest major or minor triad leaves out."""
    return min((bits & ~chord).bit_count() for chord in _TRIADS)


@lru_cache(maxsize=1 << 16)
def outside_chord(bits: int) -> int:
    """Count the pitch classes that the nearest triad or seventh chord leaves out."""
    return min((bits & ~chord).bit_count() for chord in _CHORDS)


@lru_cache(maxsize=1 << 16)
def clashes(bits: int) -> int:
    """Count the pairs of pitch classes that clash."""
    return sum((bits & bits << fifths).bit_count() for fifths in _SECONDS)

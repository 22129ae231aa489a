"""Which staves a piece needs, in a picture or in a score."""

from collections.abc import Sequence

MIDDLE_C = 28
"""Its `NotePitch.step`."""


def clefs_for(steps: Sequence[int]) -> list[str]:
    """Return the treble clef ``G2``, the bass clef ``F4`` or both, for some places on the staff."""
    if min(steps) >= MIDDLE_C - 3:
        return ["G2"]
    return ["F4"] if max(steps) <= MIDDLE_C + 4 else ["G2", "F4"]

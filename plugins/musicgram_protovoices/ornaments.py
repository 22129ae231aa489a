"""Which ornament a pitch can be of its parents. Octaves never matter, so pitches are fifths."""

from functools import cache
from typing import Literal

Regular = Literal[
    "RootNote", "FullRepeat", "FullNeighbor", "LeftRepeatOfRight", "RightRepeatOfLeft"
]
Passing = Literal["PassingMid", "PassingLeft", "PassingRight"]
OneSided = Literal["RightRepeat", "RightNeighbor", "LeftRepeat", "LeftNeighbor"]
Ornament = Literal[Regular, Passing, OneSided]


def steps(start: int, end: int) -> int:
    """Return the steps of the shortest way between two pitch classes: -3 to 3.

    Examples
    --------
    >>> steps(0, 2), steps(0, 1), steps(0, 7)  # from C to D, to G and to C sharp
    (1, -3, 0)
    """
    return (4 * (end - start) + 3) % 7 - 3


def is_step(start: int, end: int) -> bool:
    """Tell whether two pitch classes are a unison or a second apart, of any size."""
    return abs(steps(start, end)) <= 1


def is_between(left: int, middle: int, right: int) -> bool:
    """Tell whether the way from `left` through `middle` to `right` goes in one direction."""
    ways = steps(left, middle), steps(middle, right), steps(left, right)
    return min(ways) > 0 or max(ways) < 0


@cache
def ornament_of(left: int | None, child: int, right: int | None) -> Ornament | None:
    """Name what `child` is with these parents, as the annotation tool would, if it is anything.

    Examples
    --------
    >>> ornament_of(4, 2, 0), ornament_of(None, 5, 0), ornament_of(0, 1, None)  # E D C, B C, C G
    ('PassingMid', 'LeftNeighbor', None)
    """
    near_left, near_right = (one is not None and is_step(one, child) for one in (left, right))
    if right is None:
        return "RightRepeat" if child == left else "RightNeighbor" if near_left else None
    if left is None:
        return "LeftRepeat" if child == right else "LeftNeighbor" if near_right else None
    if left == child == right:
        return "FullRepeat"
    if near_left and near_right:
        into, out = steps(left, child), steps(child, right)
        # An altered repeat turns away from the other parent. Towards it, it is a passing note.
        if child == left or (child != right and not into and (child - left) * out <= 0):
            return "RightRepeatOfLeft"
        if child == right or (not out and (right - child) * into <= 0):
            return "LeftRepeatOfRight"
        return "PassingMid" if steps(left, right) else "FullNeighbor"
    return "PassingLeft" if near_left else "PassingRight" if near_right else None

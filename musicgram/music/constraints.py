"""What a listener fixes about a tune's tree."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations
from operator import index
from typing import Any, NamedTuple

from musicgram.errors import ConstraintError
from musicgram.music.sheet import Chord


class Group(NamedTuple):
    """The chords from `start` to before `end` are a constituent."""

    start: int
    end: int


class Arc(NamedTuple):
    """The chord at `dependent` depends on that at `head`."""

    dependent: int
    head: int


Constraint = Group | Arc


def as_constraints(groups: Iterable[Any], depends: Iterable[Any]) -> list[Constraint]:
    """Return the constraints that some pairs of positions stand for. A head of None is free."""
    arcs = depends.items() if isinstance(depends, Mapping) else depends
    try:
        fixed: list[Constraint] = [Group(index(start), index(end)) for start, end in groups]
        return fixed + [Arc(index(at), index(head)) for at, head in arcs if head is not None]
    except TypeError, ValueError:
        raise ConstraintError("give lists of pairs of positions, as in groups=[(0, 4)].") from None


def check_constraints(constraints: Sequence[Constraint], chords: Sequence[Chord]) -> None:
    """Refuse constraints that lie outside the tune, or that no tree of any model could meet."""
    size = len(chords)
    for constraint in constraints:
        first, second = constraint
        last = second - isinstance(constraint, Group)
        for position in (first, last):
            if not 0 <= position < size:
                raise ConstraintError(
                    f"there is no chord {position + 1} among the tune's {size} chords. "
                    "Take the numbers from its analysis."
                )
        if first == second or (isinstance(constraint, Group) and last < first):
            raise contradiction([constraint], chords, "it must lead to another chord")
    for kind in (Group, Arc):
        distinct = dict.fromkeys(one for one in constraints if isinstance(one, kind))
        for one, other in permutations(distinct, 2):
            if reason := _clash(one, other):
                raise contradiction([one, other], chords, reason)


def _clash(one: Constraint, other: Constraint) -> str:
    """Say why two constraints of one kind cannot both hold, if they cannot."""
    (a, b), (c, d) = sorted(one), sorted(other)
    if isinstance(one, Group):
        return "they overlap, and neither holds the other" * (a < c < b < d)
    if one[0] == other[0]:
        return "a chord has one head"
    if (a, b) == (c, d):
        return "they make a circle"
    return "they cross" * (a < c < b < d)


def contradiction(
    constraints: Sequence[Constraint], chords: Sequence[Chord], reason: str
) -> ConstraintError:
    """Return the error that says that no tree meets all of `constraints`."""

    def name(position: int) -> str:
        return f"{position + 1} {chords[position].symbol} (bar {chords[position].bar})"

    phrases = [
        f"the group from {name(one.start)} to {name(one.end - 1)}"
        if isinstance(one, Group)
        else f"{name(one.dependent)} depending on {name(one.head)}"
        for one in constraints
    ]
    if len(phrases) == 1:
        return ConstraintError(f"no tree has {phrases[0]}: {reason}. Drop it.")
    return ConstraintError(f"no tree has {' and also '.join(phrases)}: {reason}. Drop one.")

"""The rules of the thesis's parser, on spelled pitch classes, from children to possible parents."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import chain, combinations_with_replacement, product
from math import comb, prod
from typing import Any, NamedTuple, Protocol

from musicgram_protovoices.ornaments import Ornament, is_between, is_step

type Content = tuple[int, ...]
"""The pitch classes of a slice, as fifths from C, in order. The start and the stop have none."""
type Pair = tuple[int, int]


class Lines(NamedTuple):
    """The edges of a transition: a set of regular ones, and a multiset of passing ones."""

    regular: frozenset[Pair] = frozenset()
    passing: tuple[Pair, ...] = ()


class Explanation(NamedTuple):
    """A pitch class as an ornament of its parents."""

    left: int | None
    child: int
    right: int | None
    kind: Ornament


class Unspread(NamedTuple):
    """A spread, by the two slices that it makes and the edges between them."""

    left: Content
    lines: Lines
    right: Content


type Split = tuple[Explanation, ...]


class Rules(Protocol):
    """What the chart asks. Transitions are any hashable values, and None is no parent."""

    def unfreeze(self, ties: Iterable[Pair]) -> Hashable:
        """Return a transition of the surface."""

    def unsplit(
        self, left: Content, before: Any, middle: Content, after: Any, right: Content
    ) -> Iterable[tuple[Hashable, Split]]:
        """Yield each parent of two transitions, with the split."""

    def unspread(self, left: Content, between: Any, right: Content) -> Unspread | None:
        """Return the spread that has this middle transition."""

    def outer(self, child: Any, is_right: bool) -> Hashable | None:
        """Return the parent of the left or the right transition of a spread."""


class Protovoices:
    """The unrestricted rules. `spend` is told of the work before it is done."""

    def __init__(self, spend: Callable[[int], None]) -> None:
        self._spend = spend

    def unfreeze(self, ties: Iterable[Pair]) -> Lines:
        return Lines(frozenset(ties))

    def unsplit(
        self, left: Content, before: Lines, middle: Content, after: Lines, right: Content
    ) -> Iterator[tuple[Lines, Split]]:
        options = []
        for child, copies in Counter(middle).items():
            own = list(_explanations(set(left), before, child, after, set(right)))
            if copies == 1:  # nothing else can make the edges that it has
                lefts = {a for a, b in (*before.regular, *before.passing) if b == child}
                rights = {b for a, b in (*after.regular, *after.passing) if a == child}
                own = [one for one in own if lefts <= {one.left} and rights <= {one.right}]
            options.append((own, copies))
        self._spend(len(middle) * prod(comb(len(own) + n - 1, n) for own, n in options))
        for chosen in product(*(combinations_with_replacement(*own) for own in options)):
            split = tuple(chain(*chosen))
            if _makes(split, before, "PassingRight", 0) and _makes(split, after, "PassingLeft", 1):
                yield _used(split), split

    def unspread(self, left: Content, between: Lines, right: Content) -> Unspread | None:
        repeats = all(first == second for first, second in between.regular)
        return Unspread(left, between, right) if left and right and repeats else None

    def outer(self, child: Lines, is_right: bool) -> Lines:
        return child


def _explanations(
    lefts: set[int], before: Lines, child: int, after: Lines, rights: set[int]
) -> Iterator[Explanation]:
    if not lefts and not rights:
        yield Explanation(None, child, None, "RootNote")
    for left in sorted(lefts):
        if is_step(left, child):
            yield Explanation(
                left, child, None, "RightRepeat" if left == child else "RightNeighbor"
            )
    for right in sorted(rights):
        if is_step(child, right):
            yield Explanation(
                None, child, right, "LeftRepeat" if right == child else "LeftNeighbor"
            )
    for left, right in product(sorted(lefts), sorted(rights)):
        joined = (left, child) in before.regular and (child, right) in after.regular
        if kind := _with_both(left, child, right, joined):
            yield Explanation(left, child, right, kind)
        if is_between(left, child, right):
            if is_step(left, child) and (child, right) in after.passing:
                yield Explanation(left, child, right, "PassingLeft")
            if is_step(child, right) and (left, child) in before.passing:
                yield Explanation(left, child, right, "PassingRight")


def _with_both(left: int, child: int, right: int, joined: bool) -> Ornament | None:
    """A repeat takes both parents only if both edges are needed, or it would be found twice."""
    if joined and left == child == right:
        return "FullRepeat"
    if joined and child in (left, right) and is_step(left, right):
        return "RightRepeatOfLeft" if child == left else "LeftRepeatOfRight"
    if left == right and is_step(left, child):
        return "FullNeighbor"
    stepwise = is_step(left, child) and is_step(child, right)
    return "PassingMid" if stepwise and is_between(left, child, right) else None


def _makes(split: Split, lines: Lines, unfinished: Ornament, side: int) -> bool:
    """Tell whether a split makes each regular edge on one side, and each passing edge once."""
    passing = sorted(one[side : side + 2] for one in split if one.kind == unfinished)
    regular = {one[side : side + 2] for one in split if one.kind != unfinished}
    return passing == list(lines.passing) and lines.regular <= regular


def _used(split: Split) -> Lines:
    edges = [
        ((left, right), "Passing" in kind)
        for left, _, right, kind in split
        if left is not None and right is not None
    ]
    return Lines(
        frozenset(edge for edge, passing in edges if not passing),
        tuple(sorted(edge for edge, passing in edges if passing)),
    )

"""The chart of `ScoredGrammar` in NumPy, filled for all spans of one width at a time.

Its arrays go by width and then by start, so the children of all those spans are two slices. An arc
depends only on the right child and on the two lags, so it is multiplied into that child once.
"""

from collections.abc import Iterator
from typing import Any, cast

import numpy as np

from musicgram.parsing.ranking import Ways, ranked
from musicgram.parsing.scored.scores import Scores
from musicgram.parsing.semirings import INSIDE, PROBABILITY, Array, Derivation, Semiring, Step

_BLOCK = 128  # spans


class ScoredChart:
    """For each span and lag, the sum over its trees in a semiring of ufuncs.

    Attributes
    ----------
    lefts
        ``[lag, width, start]``: those sums.
    rights
        ``[lag, the left sibling's lag, width, start]``: the same, times the sibling's arc.
    left_heads
        ``[width, start]``: the value of the rule with a left head, with its arc and its last chord.
    """

    def __init__(self, values: Scores, semiring: Semiring[Any]) -> None:
        self.semiring, self.size = semiring, len(values.arcs)
        self.plus, self.times = cast(np.ufunc, semiring.plus), cast(np.ufunc, semiring.times)
        size, arcs = self.size, values.arcs
        self.spans = by_width(values.spans)
        self.arcs = arcs.ravel()[arc_places(size)]
        backwards = arcs[np.arange(size), np.arange(size) - 1]
        self.left_heads = self.times(by_width(values.left_heads), by_last_chord(backwards))
        roots = [size - 1, max(size - 2, 0)]
        self.root_arcs = arcs[roots, roots]
        self.lefts = np.full((2, size + 1, size + 2), semiring.zero, arcs.dtype)
        self.rights = np.full_like(self.arcs, semiring.zero)
        self.lefts[0, 1, :size] = semiring.one
        self._fill(range(1, size + 1))
        self.roots = self.times(self.lefts[:, size, 0], self.root_arcs)
        self.total = self.plus.reduce(self.roots)

    def _fill(self, widths: range) -> None:
        lefts, rights, times = self.lefts, by_end(self.rights), self.times
        for width, starts in blocks(self.size, widths):
            cells, row = lefts[:, width, starts], np.s_[..., width, starts]
            if width > 1:
                own, ends = self._possible(width, starts)
                right = rights[..., width - 1 : 0 : -1, ends]
                lefts[:, width, own] = self.sum_of_products(lefts[:, 1:width, own], right)
                left_headed = times(lefts[0, width - 1, starts], self.left_heads[row])
                self.plus(cells[1], left_headed, out=cells[1])
                times(cells, self.spans[row], out=cells)
            times(cells[:, None], self.arcs[row], out=self.rights[row])

    def _possible(self, width: int, starts: slice) -> tuple[Any, Any]:
        """Return the starts and ends of some spans. If few are possible, only of those."""
        if self.size > _BLOCK:
            (own,) = np.nonzero(self.spans[width, starts] != self.semiring.zero)
            if 4 * len(own) < starts.stop - starts.start:
                return own + starts.start, own + starts.start + width
        return starts, slice(starts.start + width, starts.stop + width)

    def sum_of_products(self, first: Array, second: Array) -> Array:
        """Multiply two arrays, and sum over the two axes before the last."""
        if self.semiring is PROBABILITY:
            return cast(Array, np.einsum("...abs,...abs->...s", first, second))
        terms, axes = self.times(first, second), (-3, -2)
        if self.semiring is not INSIDE:
            return cast(Array, self.plus.reduce(terms, axes, initial=self.semiring.zero))
        top = terms.max(axes, initial=np.finfo(float).min)
        terms -= top[..., None, None, :]
        with np.errstate(divide="ignore"):
            return cast(Array, top + np.log(np.exp(terms, out=terms).sum(axes)))

    def derivations(self) -> Iterator[Derivation]:
        """Yield the derivations of a chart of `VITERBI`, from the best down."""
        return (Derivation(score, *steps) for score, steps in ranked(self.ways_of))

    def ways_of(self, item: tuple[int, int, int] | None) -> Ways:
        """In a chart of logs, return the ways to build a start, end and lag, or the whole."""
        if item is None:
            return self.roots[::-1], lambda way: (None, [(0, self.size, 1 - way)])
        start, end, lag = item
        category, width = (start, end, end - 1 - lag), end - start
        if width == 1:
            return np.zeros(1), lambda _: (Step(start, end, category, None), [])

        def expand(way: int) -> tuple[Step, list[tuple[int, int, int]]]:
            left_lag, before = divmod(way, width - 1)
            split = start + before + 1
            left_headed = lag and split == end - 1
            parts = [(start, split, left_lag), (split, end, 0 if left_headed else lag)]
            return Step(start, end, category, "left" if left_headed else "right"), parts

        lefts = self.lefts[:, 1:width, start]
        ways = lefts + by_end(self.rights)[lag, :, width - 1 : 0 : -1, end]
        if lag:  # one chord cannot lag, so this place is free
            ways[0, -1] = lefts[0, -1] + self.left_heads[width, start]
        return ways.ravel(), expand


def blocks(size: int, widths: range) -> Iterator[tuple[int, slice]]:
    """Yield a width and some starts at a time, children before their parents.

    The same starts are taken through all the `widths`, so that their children stay in the cache.
    """
    for first in reversed(range(0, size, _BLOCK)):
        for width in range(widths.start, min(widths.stop, size + 1 - first)):
            yield width, slice(first, min(first + _BLOCK, size + 1 - width))


def by_width(table: Array) -> Array:
    """Turn ``[start, end]`` into ``[width, start]``. Ends past the last count as that."""
    starts = np.arange(len(table))
    turned: Array = table[starts, np.minimum(starts + starts[:, None], len(table) - 1)]
    return turned


def by_last_chord(values: Array) -> Array:
    """Give each ``[width, start]`` the value of its last chord."""
    starts = np.arange(len(values) + 1)
    return values.take(starts + starts[:, None] - 1, mode="clip")


def by_end(chart: Array) -> Array:
    """View ``[..., width, start]`` as ``[..., width, end]``, by reading shorter rows."""
    *first, widths, _ = chart.shape
    return chart.reshape(*first, -1)[..., : widths**2].reshape(*first, widths, widths)


def arc_places(size: int) -> Array:
    """Return, for each place in `rights`, that of its arc in a flat ``[dependent, head]``."""
    lag, left_lag, width, start = np.indices((2, 2, size + 1, size + 2), np.int32, sparse=True)
    dependents, heads = (start - 1 - left_lag).clip(0, size - 1), start + width - 1 - lag
    return cast(Array, dependents * size + heads.clip(0, size - 1))

"""The summed probability of a sequence's trees under some scores, and that of each of their parts.

Multiplying probabilities is several times quicker than adding their logs, but they grow or shrink
with the width of a span. So each chord is given a factor that keeps the spans over it near 1. Every
tree has every chord once, so that changes no tree's share.
"""

import math
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from musicgram.parsing.scored.chart import (
    ScoredChart,
    arc_places,
    blocks,
    by_end,
    by_last_chord,
    by_width,
)
from musicgram.parsing.scored.scores import Scores
from musicgram.parsing.semirings import INSIDE, PROBABILITY, Array

_RANGE = 1e100  # a term has three factors, so within this none can underflow
_FIRST_BALANCED = 32  # a width; the factors are set anew at each double of it


class _Balanced(ScoredChart):
    """A chart of probabilities. It raises `FloatingPointError` rather than lose a value.

    `log_factor` is the sum of the logs of its chords' factors.
    """

    log_factor = 0.0

    def __init__(self, scores: Scores) -> None:
        with np.errstate(over="raise", under="raise"):
            values = Scores(*map(np.exp, scores))
        _check_range(*values)
        with np.errstate(all="ignore"):
            super().__init__(values, PROBABILITY)

    def _fill(self, widths: range) -> None:
        done, width = 0, _FIRST_BALANCED
        while done < self.size:
            super()._fill(widths[done:width])
            filled = self.lefts[:, : width + 1, :-1], self.rights[..., : width + 1, :-1]
            _check_range(*filled, self.left_heads)
            if width < self.size:
                self._balance(width, filled)
            done, width = width, 2 * width

    def _balance(self, width: int, filled: Iterable[Array]) -> None:
        """Have each chord's factor cancel its share of the spans of this `width` over it."""
        sums, window = self.lefts[:, width, : self.size + 1 - width].sum(axis=0), np.ones(width)
        logs = np.convolve(np.log(np.where(sums > 0, sums, 1)), window)
        logs /= -width * np.convolve(sums > 0, window).clip(1)
        before = np.r_[0, logs.cumsum()]
        factors = np.exp(by_width(before - before[:, None])[: width + 1])
        _check_range(factors, factors**-1)
        for part in filled:
            part *= factors
        self.left_heads *= by_last_chord(np.exp(logs))
        self.log_factor += before[-1]


class Inside:
    """The trees of a sequence, each weighted by exp(its score). `total` is the log of their sum."""

    def __init__(self, scores: Scores) -> None:
        with suppress(FloatingPointError):
            chart = _Balanced(scores)
            self._chart: ScoredChart = chart
            self.total = math.log(chart.total) - chart.log_factor if chart.total else -math.inf
            return
        self._chart = ScoredChart(scores, INSIDE)
        self.total = float(self._chart.total)

    def marginals(self) -> Scores:
        """Return the probability of each part. There must be a tree."""
        chart, size, times = self._chart, self._chart.size, self._chart.times
        in_logs = chart.semiring is INSIDE
        plain = np.exp if in_logs else np.asarray
        to_roots = chart.root_arcs - chart.total if in_logs else chart.root_arcs / chart.total
        to_lefts, to_ways, to_rights = _outside(chart, to_roots)

        found = Scores.zeros(size)
        starts, ends = np.triu_indices(size + 1, 2)
        at = ends - starts, starts
        found.spans[starts, ends] = plain(times(to_lefts[:, *at], chart.lefts[:, *at])).sum(axis=0)
        left_headed = times(chart.lefts[0, ends - starts - 1, starts], chart.left_heads[at])
        found.left_heads[starts, ends] = plain(times(to_ways[1, *at], left_headed))
        uses = plain(times(to_rights, chart.rights, out=to_rights))
        found.arcs.flat = np.bincount(arc_places(size).ravel(), uses.ravel(), size**2)
        later = np.arange(1, size)
        found.arcs[later, later - 1] += found.left_heads.sum(axis=0)[2:]
        for lag, share in enumerate(plain(times(to_roots, chart.lefts[:, size, 0])), 1):
            found.arcs[size - lag, size - lag] += share
        return found


def _outside(chart: ScoredChart, to_roots: Array) -> tuple[Array, Array, Array]:
    """Return the derivatives by the lefts, by those before their own scores, and by the rights."""
    size, plus, times, summed = chart.size, chart.plus, chart.times, chart.sum_of_products
    to_lefts, to_ways, to_rights = (
        np.full_like(like, chart.semiring.zero) for like in (chart.lefts, chart.lefts, chart.rights)
    )
    # Their axes are the child's lags, the other lag, and then as ever.
    rights, lefts = chart.rights.swapaxes(0, 1), by_end(chart.lefts)[:, None]
    to_ways_by_end = by_end(to_ways)[:, None, None]
    to_lefts[:, size, 0] = to_roots
    for width, starts in reversed(list(blocks(size, range(1, size + 1)))):
        own, row = to_lefts[:, width, starts], np.s_[..., width : width + 1, starts]
        if width < size:
            ends = slice(starts.start + width, starts.stop + width)
            after, before = size + 1 - ends.start, starts.stop  # a sibling is narrower than this
            parents = to_ways_by_end[..., width + 1 : width + before, ends]
            to_rights[..., width, starts] = summed(parents, lefts[..., 1:before, starts])
            as_left = summed(
                to_ways[:, width + 1 : width + after, starts], rights[..., 1:after, ends]
            )
            plus(as_left, summed(to_rights[row], chart.arcs[row]), out=own)
            wider = width + 1, starts
            plus(own[0], times(to_ways[1, *wider], chart.left_heads[wider]), out=own[0])
        times(own, chart.spans[width, starts], out=to_ways[:, width, starts])
    return to_lefts, to_ways, to_rights


def _check_range(*arrays: Array) -> None:
    for own in arrays:
        if not (own.min(where=own > 0, initial=1) > 1 / _RANGE and own.max() < _RANGE):
            raise FloatingPointError

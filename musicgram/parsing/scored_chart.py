"""The chart of `ScoredGrammar` in NumPy, filled for all spans of one width at a time.

Its arrays go by width and then by start or end, so the children of all those spans are two slices.
An arc depends only on the right child and on the two lags, so it is added to that child once.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, cast

import numpy as np

from musicgram.errors import LimitError
from musicgram.grammar.base import Choice
from musicgram.parsing.distribution import Distribution, Question
from musicgram.parsing.general import general_parse
from musicgram.parsing.ranking import Ways, ranked, sampled
from musicgram.parsing.recurrence import Array
from musicgram.parsing.scores import ScoredGrammar, Scores
from musicgram.parsing.semirings import BEST, INSIDE, VITERBI, Derivation, Semiring, Step

MAX_GENERAL_CHORDS = 100
NEGLIGIBLE = 1e-12
"""In a long tune, a span that is less probable than this passes nothing on to its parts."""

_BLOCK = 64_000  # so many splits are worked on at once, which fits the processor's cache


class ScoredChart:
    """For each span and lag, the sum over its trees in a semiring of ufuncs."""

    def __init__(self, scores: Scores, semiring: Semiring[Any] = INSIDE) -> None:
        if semiring not in (INSIDE, VITERBI):
            scores = Scores(*map(np.vectorize(semiring.lift, [semiring.dtype]), scores))
        plus, times = cast(np.ufunc, semiring.plus), cast(np.ufunc, semiring.times)
        size, more = len(scores.arcs), scores.arcs.shape[2:]
        self._size, self._more, self._times = size, more, times
        spans, self._left_heads = _by_width(scores.spans), _by_width(scores.left_heads)
        # These go by [lag, width, start], and by [the parent's lag, the left child's, width, end].
        self._lefts = np.full((2, size + 1, size + 1, *more), semiring.zero, spans.dtype)
        self._rights = scores.arcs[_arc_places(size)]
        self._lefts[0, 1], self._rights[1, 1, 1] = semiring.one, semiring.zero
        for width in range(2, size + 1):
            lefts, rights = self._lefts[:, width], self._rights[:, :, width, width:]
            for starts, ends in self._blocks(width, spans[width] != semiring.zero):
                ways = self._ways(width, starts, ends)
                sums = _log_sums(ways) if semiring is INSIDE else plus.reduce(ways, axis=(1, 2))
                lefts[:, starts] = times(sums, spans[width, starts])
            times(rights, lefts[:, None, : size + 1 - width], out=rights)
        roots = [size - 1, max(size - 2, 0)]
        self._roots = times(self._lefts[:, size, 0], scores.arcs[roots, roots])
        self.total = plus.reduce(self._roots)

    def marginals(self) -> Scores:
        """Return the probability of each part, from a chart of `INSIDE` that has a tree."""
        size = self._size
        lefts, rights = np.zeros_like(self._lefts), np.zeros_like(self._rights)
        left_heads = np.zeros_like(self._left_heads)
        roots = lefts[:, size, 0] = np.exp(self._roots - self.total)
        for width in range(size, 1, -1):
            mass = lefts[:, width, : size + 1 - width]
            mass += rights[:, :, width, width:].sum(axis=1)
            for starts, ends in self._blocks(width, mass[0] + mass[1] > NEGLIGIBLE):
                ways = self._ways(width, starts, ends)
                _exponentiate(ways)
                ways *= (mass[:, starts] / np.maximum(ways.sum(axis=(1, 2)), 1))[:, None, None]
                lefts[:, 1:width, starts] += ways[0] + ways[1]
                rights[:, :, width - 1 : 0 : -1, ends] += ways
                left_heads[width, starts] = ways[1, 0, -1]

        found = Scores.zeros(size, *self._more)
        starts, ends = np.triu_indices(size + 1, 2)
        found.spans[starts, ends] = (lefts[0] + lefts[1])[ends - starts, starts]
        found.left_heads[starts, ends] = left_heads[ends - starts, starts]
        used = np.nonzero(rights)
        dependents, heads = (np.broadcast_to(p, rights.shape[:4]) for p in _arc_places(size))
        np.add.at(found.arcs, (dependents[used[:4]], heads[used[:4]], *used[4:]), rights[used])
        found.arcs[size - 1, size - 1] += roots[0]
        found.arcs[size - 2, size - 2] += roots[1]
        return found

    def derivations(self) -> Iterator[Derivation]:
        """Yield the derivations of a chart of `VITERBI`, from the best down."""
        return (Derivation(score, *steps) for score, steps in ranked(self.ways_of))

    def _ways(self, width: int, starts: Any, ends: Any) -> Array:
        """Score the ways to build some spans, as [lag, the left child's lag, its width, span]."""
        rights = self._rights[:, :, width - 1 : 0 : -1, ends]
        ways: Array = self._times(self._lefts[:, 1:width, starts], rights)
        # One chord cannot lag, so this place is free for the rule with a left head.
        ways[1, 0, -1] = self._times(ways[1, 0, -1], self._left_heads[width, starts])
        return ways

    def _blocks(self, width: int, wanted: Array) -> Iterator[tuple[Any, Any]]:
        """Yield the starts and ends of the spans. In a long tune, only of the `wanted`."""
        count = self._size + 1 - width
        step = max(_BLOCK // width, 1)
        if count > step:
            (starts,) = np.nonzero(wanted[:count].reshape(count, -1).any(axis=1))
            if 4 * len(starts) < count:
                for first in range(0, len(starts), step):
                    yield starts[first : first + step], starts[first : first + step] + width
                return
        for first in range(0, count, step):
            last = min(first + step, count)
            yield slice(first, last), slice(first + width, last + width)

    def ways_of(self, item: tuple[int, int, int] | None) -> Ways:
        """Return the ways to build a start, end and lag, or with None the whole."""
        if item is None:
            return self._roots[::-1], lambda way: (None, [(0, self._size, 1 - way)])
        start, end, lag = item
        category = start, end, end - 1 - lag
        if end - start == 1:
            return np.zeros(1), lambda _: (Step(start, end, category, None), [])

        def expand(way: int) -> tuple[Step, list[tuple[int, int, int]]]:
            left_lag, before = divmod(way, end - start - 1)
            split = start + before + 1
            left_headed = lag and split == end - 1
            parts = [(start, split, left_lag), (split, end, 0 if left_headed else lag)]
            return Step(start, end, category, "left" if left_headed else "right"), parts

        return self._ways(end - start, start, end)[lag].ravel(), expand


class ScoredDistribution(Distribution):
    """The distribution over the derivations of `ScoredGrammar`."""

    def __init__(self, scores: Scores) -> None:
        super().__init__(scores.weigh)
        self._scores, self._chart = scores, ScoredChart(scores)

    @property
    def log_probability(self) -> float:
        return float(self._chart.total)

    @cached_property
    def counts(self) -> dict[Choice, float]:
        return {
            (name, tuple(place)): float(table[tuple(place)])
            for name, table in self._chart.marginals()._asdict().items()
            for place in np.argwhere(table).tolist()
        }

    @property
    def marginals(self) -> dict[Any, float]:
        return {span: min(p, 1.0) for (name, span), p in self.counts.items() if name == "spans"}

    def ranked(self) -> Iterator[Derivation]:
        return ScoredChart(self._scores, VITERBI).derivations()

    def samples(self, seed: int = 0) -> Iterator[Derivation]:
        drawn = sampled(self._chart.ways_of, np.random.default_rng(seed))
        return (Derivation(score, *steps) for score, steps in drawn)


def parse_scores(scores: Scores, semiring: Semiring[Any] | Question[Any]) -> Any:
    """Return the sum over all trees in any semiring, on the quickest chart that it allows."""
    if isinstance(semiring, Question):
        return semiring.ask(ScoredDistribution(scores))
    size = len(scores.arcs)
    if semiring is BEST:
        return next(ScoredChart(scores, VITERBI).derivations())
    if semiring.vectorised:
        return np.asarray(ScoredChart(scores, semiring).total).item()
    if size > MAX_GENERAL_CHORDS:  # each rule is another one, and all are kept
        raise LimitError(
            f"over the limit of {MAX_GENERAL_CHORDS} chords for a semiring that is not of ufuncs. "
            "Parse a shorter part."
        )
    return general_parse(ScoredGrammar(), range(size), semiring, scores.weigh)


def _exponentiate(ways: Array) -> Array:
    """Turn logs into multiples of each span's largest, in place, and return that one's log."""
    top: Array = ways.max(axis=(1, 2), initial=np.finfo(ways.dtype).min)
    ways -= top[:, None, None]
    np.exp(ways, out=ways)
    return top


def _log_sums(ways: Array) -> Array:
    top = _exponentiate(ways)
    with np.errstate(divide="ignore"):
        top += np.log(ways.sum(axis=(1, 2)))
    return top


def _by_width(table: Array) -> Array:
    """Turn ``[start, end]`` into ``[width, start]``."""
    starts = np.arange(len(table))
    turned: Array = table[starts, np.minimum(starts + starts[:, None], len(table) - 1)]
    return turned


@lru_cache(maxsize=1)
def _arc_places(size: int) -> tuple[Array, Array]:
    """Return the dependent and the head of the arc that goes with each place in `_rights`."""
    lag, left_lag, width, end = np.indices((2, 2, size + 1, size + 1), np.int16, sparse=True)
    dependents = np.where((lag == 1) & (width == 1), end - 1, end - width - 1 - left_lag)
    return np.maximum(dependents, 0), np.maximum(end - 1 - lag, 0)

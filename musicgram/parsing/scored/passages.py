"""Letting repeats of a passage share what is known about each of them."""

from collections.abc import Hashable, Sequence

import numpy as np

from musicgram.parsing.scored.scores import Scores
from musicgram.parsing.semirings import Array


def pool_repeats(parts: Scores, symbols: Sequence[Hashable]) -> Scores:
    """Average each span and arc over the places where the chords in and beside it are the same.

    Parameters
    ----------
    symbols
        One for each chord. Chords are the same if these are equal.
    """
    size = len(symbols)
    starts, ends = np.triu_indices(size + 1, 1)
    passages = _first_places(symbols)[starts, ends - starts + 2] * (size + 1) + ends - starts
    counts = np.bincount(passages)

    def pooled(values: Array, rows: Array | slice) -> Array:
        means: Array = np.bincount(passages[rows], values)[passages[rows]] / counts[passages[rows]]
        return means

    spans, arcs = parts.spans.copy(), parts.arcs.copy()
    spans[starts, ends] = pooled(spans[starts, ends], slice(None))
    # An arc goes with the span after its dependent up to its head, or with a backward dependent.
    later, single = starts > 0, (starts > 0) & (ends - starts == 1)
    forwards = starts[later] - 1, ends[later] - 1
    backwards = starts[single], starts[single] - 1
    for places, rows in ((forwards, later), (backwards, single)):
        arcs[places] = pooled(arcs[places], rows)
    return parts._replace(spans=spans, arcs=arcs)


def _first_places(symbols: Sequence[Hashable]) -> Array:
    """For each place and length, find where that run first occurs, with a unique chord each end."""
    numbers: dict[Hashable, int] = {}
    padded = np.array([-1, *(numbers.setdefault(one, len(numbers)) for one in symbols), -2])
    size = len(padded)
    first = np.empty((size, size + 1), np.intp)
    agreeing = np.zeros(size + 1, np.intp)  # how far the run from here agrees with that from each
    for place in reversed(range(size)):
        agreeing[:-1] = (padded == padded[place]) * (agreeing[1:] + 1)
        first[place] = np.searchsorted(np.maximum.accumulate(agreeing), np.arange(size + 1))
    return first

"""Listing derivations from the best down, and sampling them, given the ways to build each item."""

import heapq
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from musicgram.parsing.semirings import Array

Ways = tuple[Array, Callable[[int], tuple[Any, Sequence[Hashable]]]]
"""The score of each way to build an item, and a function from a way to its step and its parts.

The whole is the item None, and a way without a step has None for it.
"""


def ranked(ways_of: Callable[[Any], Ways]) -> Iterator[tuple[float, list[Any]]]:
    """Yield each derivation's score and steps, best first, from the best score by each way.

    A derivation is named by the rank of the way taken at each item, from the top and from the
    left; past the end of its name it takes the best. Its successors each take the next way at one
    item, no earlier than its name's last, so every derivation is met exactly once. Of equal ways,
    the last comes first.
    """

    @cache
    def sorted_ways(item: Hashable) -> tuple[Array, Array, Any]:
        scores, expand = ways_of(item)
        order = np.argsort(scores, kind="stable")[::-1]
        return scores[order], order, expand

    best = float(sorted_ways(None)[0].max(initial=-math.inf))
    queue: list[tuple[float, tuple[int, ...]]] = [(-best, (0,))]
    while queue and queue[0][0] < math.inf:
        cost, name = heapq.heappop(queue)
        waiting, steps = [None], []
        taken: list[tuple[int, Array]] = []
        while waiting:
            scores, order, expand = sorted_ways(waiting.pop())
            rank = name[len(taken)] if len(taken) < len(name) else 0
            step, parts = expand(int(order[rank]))
            steps += [step] if step else []
            waiting += parts[::-1]
            taken.append((rank, scores))
        yield -cost, steps
        for at, (rank, scores) in list(enumerate(taken))[len(name) - 1 :]:
            if rank + 1 < len(scores) and (loss := scores[rank] - scores[rank + 1]) < math.inf:
                before = name[:at] + (0,) * (at - len(name))
                heapq.heappush(queue, (cost + float(loss), (*before, rank + 1)))


def sampled(
    ways_of: Callable[[Any], Ways], rng: np.random.Generator
) -> Iterator[tuple[float, list[Any]]]:
    """Draw derivations without end, from the log of the sum by each way, as `ranked` gives them."""

    @lru_cache(maxsize=10_000)
    def summed_ways(item: Hashable) -> tuple[Array, Array, Any]:
        scores, expand = ways_of(item)
        top = scores.max()
        sums = np.exp(scores - top).cumsum()
        return sums / sums[-1], scores - top - math.log(sums[-1]), expand

    total = float(np.logaddexp.reduce(ways_of(None)[0]))
    while total > -math.inf:
        waiting, steps, score = [None], [], total
        while waiting:
            sums, shares, expand = summed_ways(waiting.pop())
            way = int(sums.searchsorted(rng.random(), "right"))
            step, parts = expand(way)
            steps += [step] if step else []
            waiting += parts[::-1]
            score += shares[way]
        yield float(score), steps

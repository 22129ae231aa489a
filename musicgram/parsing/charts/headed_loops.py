"""The charts of `Headed`, under numba. Each gives NaN if a weight is not yet known."""

import math

import numpy as np

from musicgram.parsing.charts.compiled import compile_loops
from musicgram.parsing.semirings import Array

_RANGE = 1e100  # a term has three factors, so within this none can underflow
_LONGEST = 120  # terminals whose total may stay in that range


@compile_loops
def _local(leaves: Array, pairs: Array) -> tuple[Array, Array]:
    """Number the categories in the order in which they appear. There are none if any is new."""
    numbers, categories, count = np.empty_like(leaves), np.empty_like(leaves), 0
    for position in range(len(leaves)):
        number = 0
        while number < count and categories[number] != leaves[position]:
            number += 1
        numbers[position], categories[number], count = (
            number,
            leaves[position],
            max(count, number + 1),
        )
    for left in categories[:count]:
        for right in categories[:count]:
            if max(left, right) >= pairs.shape[1] or math.isnan(pairs[left, right, 0, 0]):
                return numbers, categories[:0]
    return numbers, categories[:count]


@compile_loops
def _halves(leaves: Array, pairs: Array) -> Array:
    """Return, by [head, other end], the best score of its dependents on one side (Eisner 1996)."""
    size = len(leaves)
    whole, turned, linked = np.zeros((size, size)), np.zeros((size, size)), np.zeros((size, size))
    for last in range(1, size):
        for first in range(last - 1, -1, -1):
            inner = to_right = to_left = -math.inf
            for split in range(first, last):
                inner = max(inner, whole[first, split] + whole[last, split + 1])
            left, right = leaves[first], leaves[last]
            linked[first, last] = inner + pairs[left, right, 1 if left == right else 0, 0]
            linked[last, first] = inner + pairs[left, right, 1, 0]
            for split in range(first, last):
                to_right = max(to_right, linked[first, split + 1] + turned[last, split + 1])
                to_left = max(to_left, linked[last, split] + turned[first, split])
            whole[first, last] = turned[last, first] = to_right
            whole[last, first] = turned[first, last] = to_left
    return turned


@compile_loops
def _cell(halves: Array, numbers: Array, start: int, end: int, cell: Array) -> None:
    """Fill in the best score of each category over a span."""
    for number in range(len(cell)):
        cell[number] = -math.inf
    for head in range(start, end):
        cell[numbers[head]] = max(cell[numbers[head]], halves[start, head] + halves[end - 1, head])


@compile_loops
def best(leaves: Array, pairs: Array, steps: Array) -> float:
    """Return the best score, and fill in the starts, ends, categories and heads of its steps.

    Sums of log-weights are exact, so the rule to take is the first that gives the known score,
    from the last split on. That is the one which the other charts take.
    """
    numbers, categories = _local(leaves, pairs)
    size, count = len(leaves), len(categories)
    if not count:
        return math.nan
    halves, lefts, rights = _halves(leaves, pairs), np.empty(count), np.empty(count)
    scores, total = np.empty(steps.shape[1]), -math.inf
    _cell(halves, numbers, 0, size, lefts)
    steps[0, 0], steps[1, 0] = 0, size
    for root in range(count):
        own = lefts[root] + pairs[-1, categories[root], 1, 0]
        if own > total:
            total, scores[0], steps[2, 0] = own, lefts[root], root
    for row in range(steps.shape[1] if total > -math.inf else 0):
        start, end, parent = steps[0, row], steps[1, row], steps[2, row]
        steps[2, row], steps[3, row], split, found = categories[parent], 0, end, False
        while not found and split > start + 1:
            split -= 1
            _cell(halves, numbers, start, split, lefts)
            _cell(halves, numbers, split, end, rights)
            for left in range(count):
                for right in range(count) if left == parent else range(parent, parent + 1):
                    one, other, side = categories[left], categories[right], int(right == parent)
                    score = lefts[left] + rights[right] + pairs[one, other, side, 0]
                    if score == scores[row] and not found:
                        found, steps[3, row] = True, int(pairs[one, other, side, 1])
                        first, second = row + 1, row + 2 * (split - start)
                        steps[0, first], steps[1, first], steps[2, first] = start, split, left
                        steps[0, second], steps[1, second], steps[2, second] = split, end, right
                        scores[first], scores[second] = lefts[left], rights[right]
        if not found and end - start > 1:
            return math.inf  # the scores are too large to be exact
    return total


@compile_loops
def inside(leaves: Array, pairs: Array) -> float:
    """Return the log of the total, or infinity if plain probabilities cannot hold it.

    A span offers each category twice: as its head, and as the head beside it that takes it in. The
    offers of a span's left parts, and of its right parts, each lie in one row, to be multiplied.
    """
    numbers, categories = _local(leaves, pairs)
    size, count = len(leaves), len(categories)
    if not count or size > _LONGEST:
        return math.inf if count else math.nan
    takes, smallest, largest = np.empty((count, 2 * count)), 1.0, 1.0
    for own in range(count):
        for head in range(count):
            takes[own, head] = pairs[categories[own], categories[head], 1, 2]
            takes[own, count + head] = pairs[categories[head], categories[own], 0, 2]
    for weight in takes.flat:
        smallest, largest = min(smallest, weight or 1.0), max(largest, weight)
    lefts, rights = np.empty((size, count, 2 * size)), np.empty((count, 2 * size))
    cell, taken = np.empty(count), np.empty(2 * count)
    for end in range(1, size + 1):
        for start in range(end - 1, -1, -1):
            for head in range(2 * count):
                taken[head] = 0.0
            for own in range(count):
                value = 1.0 if end - start == 1 and own == numbers[start] else 0.0
                first, second = lefts[start, own, 2 * start :], rights[own, 2 * start :]
                for place in range(2 * (end - start - 1)):
                    value += first[place] * second[place]
                cell[own] = value
                if value:
                    smallest, largest = min(smallest, value), max(largest, value)
                    for head in range(2 * count):
                        taken[head] += value * takes[own, head]
            for own in range(count):
                lefts[start, own, 2 * end - 2], lefts[start, own, 2 * end - 1] = (
                    taken[own],
                    cell[own],
                )
                if start:
                    rights[own, 2 * start - 2], rights[own, 2 * start - 1] = (
                        cell[own],
                        taken[count + own],
                    )
    total = 0.0
    for own in range(count):
        start_weight = pairs[-1, categories[own], 1, 2]
        smallest, largest = min(smallest, start_weight or 1.0), max(largest, start_weight)
        total += cell[own] * start_weight
    return math.log(total) if total and 1 / _RANGE < smallest <= largest < _RANGE else math.inf

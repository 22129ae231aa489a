"""The loops of `DenseChart`, under numba.

Cells go by ``[width, start, category]``, and those of one width share a scale. All spans of a width
are done together: each sums its splits into one number for each pair of children, and one product
of matrices then applies the rules.

Those matrices are too small for BLAS, which spends more on packing them than on their sums. The
two products here work on four rows by four at a time, so all sizes are padded with zeros to fit.
"""

import math

import numpy as np

from musicgram.parsing.charts.compiled import compile_loops, compile_part
from musicgram.parsing.charts.recurrence import TINY
from musicgram.parsing.semirings import Array

type Four = tuple[float, float, float, float]


@compile_loops
def zeros(first: int, second: int, third: int) -> Array:
    """Return an array that starts on a line of the processor's cache, where it is read quickest."""
    room = np.zeros(first * second * third + 8)
    skip = int(-room.ctypes.data % 64) // 8
    return room[skip : len(room) - 8 + skip].reshape(first, second, third)


@compile_part
def _four(matrix: Array, row: int, column: int) -> Four:
    return (
        matrix[row, column],
        matrix[row + 1, column],
        matrix[row + 2, column],
        matrix[row + 3, column],
    )


@compile_part
def _dot(a: Four, b: Four) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]


@compile_part
def _add_times(sums: Four, a: float, b: Four) -> Four:
    return sums[0] + a * b[0], sums[1] + a * b[1], sums[2] + a * b[2], sums[3] + a * b[3]


@compile_part
def _set_by_rows(out: Array, first: Array, second: Array) -> None:
    """``out = first @ second.T``."""
    for i in range(0, len(first), 4):
        for j in range(0, len(second), 4):
            s0 = s1 = s2 = s3 = 0.0, 0.0, 0.0, 0.0
            for k in range(first.shape[1]):
                a, b = _four(first, i, k), _four(second, j, k)
                s0, s1 = _add_times(s0, a[0], b), _add_times(s1, a[1], b)
                s2, s3 = _add_times(s2, a[2], b), _add_times(s3, a[3], b)
            for row, sums in enumerate((s0, s1, s2, s3)):
                for column in range(4):
                    out[i + row, j + column] = sums[column]


@compile_part
def _add_by_columns(out: Array, first: Array, second: Array) -> None:
    """``out += first.T @ second``."""
    for i in range(0, first.shape[1], 4):
        for k in range(0, len(first), 4):
            a0, a1 = _four(first, k, i), _four(first, k, i + 1)
            a2, a3 = _four(first, k, i + 2), _four(first, k, i + 3)
            for j in range(second.shape[1]):
                b = _four(second, k, j)
                out[i, j] += _dot(a0, b)
                out[i + 1, j] += _dot(a1, b)
                out[i + 2, j] += _dot(a2, b)
                out[i + 3, j] += _dot(a3, b)


@compile_part
def _clear(array: Array) -> None:
    flat = array.reshape(-1)
    for place in range(len(flat)):
        flat[place] = 0.0


@compile_part
def _padded(count: int) -> int:
    return (count + 3) // 4 * 4


@compile_part
def _sum_splits(
    cells: Array, shares: Array, width: int, start: int, lefts: Array, rights: Array, pairs: Array
) -> None:
    """Fill in a span's left children, times their shares, its right ones, and their `pairs`."""
    for split in range(len(lefts)):
        share, before = (shares[split], split + 1) if split < width - 1 else (0.0, 1)
        for category in range(cells.shape[2]):
            lefts[split, category] = share * cells[before, start, category]
            rights[split, category] = cells[width - before, start + before, category]
    _clear(pairs)
    _add_by_columns(pairs, lefts, rights)


@compile_part
def _share(scales: Array, width: int, shares: Array) -> None:
    """Fill in the factor that takes each split's children to the scale of their parent."""
    for before in range(1, width):
        shares[before - 1] = math.exp(scales[before] + scales[width - before] - scales[width])


@compile_loops
def fill(matrix: Array, cells: Array, scales: Array) -> bool:
    """Fill a chart that has its leaves. Return false rather than lose a value that is tiny."""
    size, count = len(cells) - 1, cells.shape[2]
    children, shares = zeros(2, _padded(size), count), np.empty(size)
    pairs = zeros(_padded(size), count, count)
    for width in range(2, size + 1):
        spans, largest, smallest = size + 1 - width, -math.inf, math.inf
        for before in range(1, width):
            largest = max(largest, scales[before] + scales[width - before])
            smallest = min(smallest, scales[before] + scales[width - before])
        scales[width] = largest
        _share(scales, width, shares)
        lefts, rights = children[0, : _padded(width - 1)], children[1, : _padded(width - 1)]
        for start in range(spans):
            _sum_splits(cells, shares, width, start, lefts, rights, pairs[start])
        _set_by_rows(cells[width], pairs.reshape(len(pairs), -1)[: _padded(spans)], matrix)
        own, top = cells[width, :spans].reshape(-1), 0.0
        for value in own:
            top = max(top, value)
        if not top or largest - smallest > -math.log(TINY):
            return False
        for place in range(len(own)):
            own[place] /= top
            if 0 < own[place] < TINY:
                return False
        scales[width] += math.log(top)
    return True


@compile_loops
def fill_outside(matrix: Array, cells: Array, scales: Array, outside: Array) -> Array:
    """Fill in the derivatives by the cells, from the root's. Return those by the `matrix`."""
    size, count = len(cells) - 1, cells.shape[2]
    uses: Array = zeros(1, count, count**2)[0]
    children, shares = zeros(2, _padded(size), count), np.empty(size)
    pairs, to_pairs = zeros(_padded(size), count, count), zeros(_padded(size), count, count)
    to_children = zeros(2, _padded(size), count)
    to_lefts, to_rights = to_children[0], to_children[1]
    for width in range(size, 1, -1):
        spans = size + 1 - width
        above = outside[width, : _padded(spans)]
        _share(scales, width, shares)
        _clear(to_pairs[: len(above)])
        _add_by_columns(to_pairs.reshape(len(pairs), -1), above.T, matrix)
        lefts, rights = children[0, : _padded(width - 1)], children[1, : _padded(width - 1)]
        for start in range(spans):
            _sum_splits(cells, shares, width, start, lefts, rights, pairs[start])
            _set_by_rows(to_lefts, rights, to_pairs[start])
            _clear(to_rights[: len(lefts)])
            _add_by_columns(to_rights, lefts.T, to_pairs[start])
            for split in range(width - 1):
                left = outside[split + 1, start]
                right = outside[width - split - 1, start + split + 1]
                for category in range(count):
                    left[category] += shares[split] * to_lefts[split, category]
                    right[category] += to_rights[split, category]
        _add_by_columns(uses, above, pairs.reshape(len(pairs), -1))
    return uses

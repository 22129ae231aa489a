"""The array chart's algorithm, written so that it runs as it is and also under numba.

Rules are grouped into *slots*. The rules of one slot share their parent and one child, and the
other child is summed out once for each span instead of once for each split. With K categories a
headed grammar has 2K slots and a dense one about K², so n terminals take O(n³ slots) steps.

Only `weigh_splits`, `join` and `project` do arithmetic in the semiring. Here they use its ufuncs;
`musicgram.parsing.compiled` has them as loops.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

TINY = 1e-70
"""The smallest factor in a scaled chart. A term has four factors, so none can underflow."""


class Problem(NamedTuple):
    """A sequence and a weighted grammar, as arrays of semiring values."""

    leaves: Array  # [position, category]
    as_left: Array  # [category, slot]: what a left child of this category gives the slot
    as_right: Array  # [category, slot]
    slot_parent: Array  # [slot] -> category
    of_span: Array  # [spanwise factor, start, end] -> that factor's category
    of_split: Array  # [spanwise factor, left category, right category]


class Workspace(NamedTuple):
    """The chart, and the arrays that are needed while it is filled."""

    rows: Array  # the span from start to end is in row rows[start] + end
    cells: Array  # [row, category]
    scales: Array  # [row]: in a scaled chart, the log of what the cell was divided by
    lefts: Array  # [row, slot]
    rights: Array  # [start, slot], for the current end
    splits: Array  # [split], for the current span
    slots: Array  # [slot], for the current span


def weigh_splits(ops: Any, problem: Problem, work: Workspace, start: int, end: int) -> None:
    """Give each split of a span the weight that the spanwise factors put on it."""
    weights = work.splits[start + 1 : end]
    weights.fill(ops.one)
    for spans, table in zip(problem.of_span, problem.of_split, strict=True):
        children = spans[start, start + 1 : end], spans[start + 1 : end, end]
        ops.times(weights, table[children], out=weights)


def join(ops: Any, problem: Problem, work: Workspace, start: int, end: int) -> None:
    """Fill the cell of a span from its splits."""
    row = work.rows[start]
    terms = ops.times(work.lefts[row + start + 1 : row + end], work.rights[start + 1 : end])
    ops.times(terms, work.splits[start + 1 : end, None], out=terms)
    cell = work.cells[row + end]
    cell.fill(ops.zero)
    ops.plus.at(cell, problem.slot_parent, ops.plus.reduce(terms))


def project(ops: Any, cell: Array, matrix: Array, out: Array) -> None:
    """Multiply a cell by a matrix."""
    ops.plus.reduce(ops.times(cell[:, None], matrix), out=out)


def fill(ops: Any, problem: Problem, work: Workspace, scaled: bool) -> bool:
    """Fill the chart, and tell whether that succeeded.

    A `scaled` chart holds probabilities, each cell divided by its largest. That is much quicker
    than adding logs, and fails rather than lose a value that is too small beside another.
    """
    for end in range(1, len(problem.leaves) + 1):
        for start in range(end - 1, -1, -1):
            row = work.rows[start] + end
            cell = work.cells[row]
            scale = 0.0
            if start == end - 1:
                for category in range(len(cell)):
                    cell[category] = problem.leaves[start, category]
            else:
                weigh_splits(ops, problem, work, start, end)
                if scaled:
                    scale = align_splits(work, start, end)
                join(ops, problem, work, start, end)
            if scaled:
                scale += normalise(cell)
                if math.isnan(scale):
                    return False
                work.scales[row] = scale
            project(ops, cell, problem.as_left, work.lefts[row])
            project(ops, cell, problem.as_right, work.rights[start])
    return True


def align_splits(work: Workspace, start: int, end: int) -> float:
    """Bring the splits of a span to one scale, and return its log, or NaN if they are too wide."""
    rows, scales, splits = work.rows, work.scales, work.splits
    top = -math.inf
    for split in range(start + 1, end):
        top = max(top, scales[rows[start] + split] + scales[rows[split] + end])
    for split in range(start + 1, end):
        scale = scales[rows[start] + split] + scales[rows[split] + end]
        if scale > -math.inf and splits[split] > 0:
            splits[split] *= math.exp(scale - top)
            if splits[split] < TINY:
                return math.nan
    return top


def normalise(cell: Array) -> float:
    """Divide a cell by its largest value, and return that one's log, or NaN if it is too wide."""
    top = 0.0
    for category in range(len(cell)):
        top = max(top, cell[category])
    for category in range(len(cell)):
        if cell[category] > 0:
            cell[category] /= top
            if cell[category] < TINY:
                return math.nan
    return math.log(top) if top else -math.inf


def trace(
    ops: Any, problem: Problem, work: Workspace, rules: Array, weights: Array, steps: Array
) -> None:
    """Follow the best derivation down a filled chart of best log-probabilities.

    `rules` has rows of parents, left and right children. Each row of `steps` becomes a start, an
    end, a category and a rule, parents first; the first row must hold the root.
    """
    rows, cells, splits = work.rows, work.cells, work.splits
    for row in range(len(steps)):
        start, end, category = steps[row, 0], steps[row, 1], steps[row, 2]
        if end - start == 1:
            continue
        weigh_splits(ops, problem, work, start, end)
        best, best_split, best_rule = -math.inf, start, 0
        for rule in np.nonzero(rules[0] == category)[0]:
            left, right, weight = rules[1, rule], rules[2, rule], weights[rule]
            for split in range(start + 1, end):
                score = cells[rows[start] + split, left] + cells[rows[split] + end, right]
                score += weight + splits[split]
                if score > best or (score == best and split > best_split):
                    best, best_split, best_rule = score, split, int(rule)
        steps[row, 3] = best_rule
        first, second = row + 1, row + 2 * (best_split - start)
        steps[first, 0], steps[first, 1], steps[first, 2] = start, best_split, rules[1, best_rule]
        steps[second, 0], steps[second, 1], steps[second, 2] = best_split, end, rules[2, best_rule]

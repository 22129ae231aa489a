"""The array chart's algorithms, written so that they run as they are and also under numba.

The chart has a cell for each *item*: a span or, if the skeleton lists them, a span with a category.
Leaves come first, and every item after its children. An *edge* is one way to make an item from two
others. Its weight is that of its *links*, which are places in `Problem.weights`.

Only `gather`, `join`, `project`, `pull` and `pass_down` do arithmetic in the semiring. Here they
use its ufuncs; `musicgram.parsing.charts.compiled` has them as loops.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from musicgram.parsing.planning.skeletons import Graph
from musicgram.parsing.semirings import Array

TINY = 1e-70
"""The smallest factor in a scaled chart. A term has four factors, so none can underflow."""

_POWERS = 2.0 ** np.arange(-1022, 1023)


class Problem(NamedTuple):
    """A sequence and a weighted grammar, as arrays of semiring values."""

    leaves: Array  # [item, category]
    sides: Array  # [left or right, category, slot]: what such a child gives to the slot
    slot_parent: Array  # [slot] -> category
    agreement: Array  # [side of the head, slot]
    weights: Array  # [link]


class Workspace(NamedTuple):
    """The chart, and the arrays that are needed for the current item."""

    cells: Array  # [item, category]
    scales: Array  # [item]: in a scaled chart, the power of 2 that the cell was divided by
    lefts: Array  # [place, slot]
    rights: Array  # [place, slot]
    places: Array  # [left or right, item]; items that are done with may share one
    children: Array  # [left or right, edge]
    links: Array  # [factor, edge]
    edges: Array  # [edge] -> its weight
    slots: Array  # [slot]


class Outside(NamedTuple):
    """The derivatives of the log of the total, scaled against the values that they go with."""

    cells: Array  # [item, category]
    sides: Array  # [left or right, item, slot]
    links: Array  # [link], times the link's weight: how often it is used


def gather(ops: Any, graph: Graph, problem: Problem, work: Workspace, item: int) -> int:
    """Fill in the children, links and weights of an item's edges, and return how many it has."""
    if len(graph.bounds):
        first, last = graph.bounds[item : item + 2].tolist()
        count = last - first
        work.children[:, :count] = graph.children[:, first:last]
        work.links[0, :count] = np.arange(first, last)
    else:
        start, end = graph.spans[item].tolist()
        count, splits = end - start - 1, slice(start + 1, end)
        work.children[:, :count] = graph.item_at[start, splits], graph.item_at[splits, end]
        for factor, spans in enumerate(graph.of_span):
            pairs = factor, spans[start, splits], spans[splits, end]
            work.links[factor, :count] = graph.of_split[pairs]
    ops.times.reduce(
        problem.weights[work.links[:, :count]], out=work.edges[:count], initial=ops.one
    )
    return int(count)


def join(ops: Any, problem: Problem, work: Workspace, item: int, count: int, side: int) -> None:
    """Fill the cell of an item from its edges."""
    left, right = work.children[:, :count]
    terms = ops.times(work.lefts[work.places[0, left]], work.rights[work.places[1, right]])
    ops.times(terms, work.edges[:count, None], out=terms)
    slots = ops.plus.reduce(terms)
    cell = work.cells[item]
    cell.fill(ops.zero)
    ops.plus.at(cell, problem.slot_parent, ops.times(slots, problem.agreement[side]))


def project(ops: Any, cell: Array, matrix: Array, out: Array) -> None:
    """Multiply a cell by a matrix."""
    ops.plus.reduce(ops.times(cell[:, None], matrix), out=out, initial=ops.zero)


def pull(ops: Any, problem: Problem, work: Workspace, outside: Outside, item: int) -> None:
    """Add to an item's outside what its parents passed down. A category that it lacks has none."""
    cell = outside.cells[item]
    terms = ops.times(problem.sides, outside.sides[:, item, None])
    ops.plus(cell, ops.plus.reduce(terms, axis=(0, 2), initial=ops.zero), out=cell)
    cell[work.cells[item] == ops.zero] = ops.zero


def pass_down(
    ops: Any, problem: Problem, work: Workspace, outside: Outside, item: int, count: int, side: int
) -> None:
    """Pass an item's outside on to its children, and to the links of its edges."""
    slots = ops.times(outside.cells[item, problem.slot_parent], problem.agreement[side])
    above = ops.times(work.edges[:count, None], slots)
    left, right = work.children[:, :count]
    to_left = ops.times(above, work.rights[right])
    ops.plus.at(outside.sides[0], left, to_left)
    ops.plus.at(outside.sides[1], right, ops.times(above, work.lefts[left]))
    uses = ops.plus.reduce(ops.times(to_left, work.lefts[left]), axis=1, initial=ops.zero)
    for links in work.links[:, :count]:
        ops.plus.at(outside.links, links, uses)


def fill(ops: Any, graph: Graph, problem: Problem, work: Workspace, scaled: bool) -> bool:
    """Fill the chart, and tell whether that succeeded.

    A `scaled` chart holds probabilities, each cell divided by about its largest. That is much
    quicker than adding logs, and fails rather than lose a value that is tiny beside another.
    """
    for item in range(len(work.cells)):
        cell, scale = work.cells[item], 0.0
        if item < len(problem.leaves):
            for category in range(len(cell)):
                cell[category] = problem.leaves[item, category]
        else:
            count = gather(ops, graph, problem, work, item)
            if scaled:
                scale = align_edges(work, count, -math.inf)
            join(ops, problem, work, item, count, graph.sides[item] if len(graph.sides) else 0)
        if scaled:
            scale += normalise(cell)
            if math.isnan(scale):
                return False
        work.scales[item] = scale
        project(ops, cell, problem.sides[0], work.lefts[work.places[0, item]])
        project(ops, cell, problem.sides[1], work.rights[work.places[1, item]])
    return True


def fill_outside(
    ops: Any, graph: Graph, problem: Problem, work: Workspace, outside: Outside, scaled: bool
) -> None:
    """Fill in the `outside` of a filled chart, from that of its roots. Items are their places."""
    for item in range(len(work.cells) - 1, -1, -1):
        pull(ops, problem, work, outside, item)
        if item >= len(problem.leaves) and work.scales[item] > -math.inf:
            count = gather(ops, graph, problem, work, item)
            if scaled:
                align_edges(work, count, work.scales[item])
            side = graph.sides[item] if len(graph.sides) else 0
            pass_down(ops, problem, work, outside, item, count, side)


def align_edges(work: Workspace, count: int, scale: float) -> float:
    """Bring the edges to one scale: the given one or, for -inf, their largest, which is returned.

    The answer is NaN if they are too far apart.
    """
    scales, children, edges = work.scales, work.children, work.edges
    if scale == -math.inf:
        for edge in range(count):
            scale = max(scale, scales[children[0, edge]] + scales[children[1, edge]])
    smallest = 1.0
    for edge in range(count):
        own = scales[children[0, edge]] + scales[children[1, edge]]
        if own > -math.inf and edges[edge] > 0:
            edges[edge] *= _POWERS[1022 + int(min(max(own - scale, -1022), 1022))]
            smallest = min(smallest, edges[edge])
    return scale if smallest >= TINY else math.nan


def normalise(cell: Array) -> float:
    """Bring a cell's largest value near 1, and return its scale, or NaN if it is too wide."""
    top = 0.0
    for category in range(len(cell)):
        top = max(top, cell[category])
    scale = math.frexp(top)[1]
    for category in range(len(cell)):
        if cell[category] > 0:
            cell[category] *= _POWERS[1022 - scale]
            if cell[category] < TINY:
                return math.nan
    return scale if top else -math.inf


def trace(
    ops: Any, graph: Graph, problem: Problem, work: Workspace, rules: Array, steps: Array
) -> None:
    """Follow the best derivation down a filled chart of best log-probabilities.

    `rules` has rows of parents, left and right children, and links. Each row of `steps` becomes an
    item, a category, and the links of a rule and its edge, parents first; the first row must hold
    the root. Of equals, the last edge and the first rule is taken.
    """
    cells, children = work.cells, work.children
    for row in range(len(steps)):
        item, category = steps[row, 0], steps[row, 1]
        if item < len(problem.leaves):
            continue
        count = gather(ops, graph, problem, work, item)
        best, best_edge, best_rule = -math.inf, 0, 0
        for rule in range(rules.shape[1]):
            if rules[0, rule] == category:
                left, right = rules[1, rule], rules[2, rule]
                for edge in range(count):
                    score = cells[children[0, edge], left] + cells[children[1, edge], right]
                    score += problem.weights[rules[3, rule]] + work.edges[edge]
                    if score > best or (score == best and edge > best_edge):
                        best, best_edge, best_rule = score, edge, rule
        steps[row, 2] = rules[3, best_rule]
        for factor in range(len(work.links)):
            steps[row, 3 + factor] = work.links[factor, best_edge]
        first = children[0, best_edge]
        second = row + 2 * (graph.spans[first, 1] - graph.spans[first, 0])
        steps[row + 1, 0], steps[row + 1, 1] = first, rules[1, best_rule]
        steps[second, 0], steps[second, 1] = children[1, best_edge], rules[2, best_rule]

"""Which spans a chart has, and how each may be split, when that is not simply all of them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from musicgram.errors import LimitError
from musicgram.music.tree import Tree, with_heights
from musicgram.parsing.planning.tables import HEADS, Numbers

MAX_EDGES = 25_000_000

ONLY_LEFT = len(HEADS)
"""The side of a node whose rule must name a left head."""


class Layout(NamedTuple):
    """Numbered nodes: first the leaves, and then level by level."""

    spans: Numbers  # [node, start or end]
    leaves: Numbers  # rows of node and terminal, in the order of the nodes
    levels: list[Numbers]  # rows of parent, left and right child, in the order of the parents
    roots: Numbers
    sides: Numbers | None = None  # [node]: the head that its rule should have, in `HEADS`
    rooted: bool = True  # whether a start rule is applied
    in_order: bool = True  # whether its terminals are one sequence


def check_edges(count: int) -> None:
    """Refuse a chart whose edges are too many to list."""
    if count > MAX_EDGES:
        raise LimitError(
            f"this grammar has over the limit of {MAX_EDGES:,} ways to join the spans of this "
            "tune. Take a shorter part of it."
        )


def of_sequence(size: int, groups: Iterable[tuple[int, int]] = (), cyclic: bool = False) -> Layout:
    """Lay out the spans that cross no group. If `cyclic`, they may run on past the end.

    Of the roots, the first starts at 0, and each next one a terminal earlier.
    """
    check_edges(size**3 // (2 if cyclic else 6))
    widths, starts = np.indices((size + 1, size))
    ends = starts + widths
    allowed = (widths > 0) & (cyclic | (ends <= size))
    for first, last in groups:
        for start, end in ((first, last), (first + size, last + size)):
            allowed &= ~((starts < start) & (start < ends) & (ends < end))
            allowed &= ~((start < starts) & (starts < end) & (end < ends))
    node = np.where(allowed, allowed.cumsum().reshape(allowed.shape) - 1, -1)
    levels = []
    for width in range(2, size + 1):
        at, before = allowed[width].nonzero()[0][:, None], np.arange(1, width)
        children = node[before, at], node[width - before, (at + before) % size]
        splits = np.array(np.broadcast_arrays(node[width, at], *children)).reshape(3, -1)
        levels.append(splits[:, splits.min(axis=0, initial=0) >= 0])
    roots = node[size, -np.arange(size)]
    spans = np.stack([starts[allowed], ends[allowed]], axis=1)
    return Layout(spans, np.array([range(size)] * 2), levels, roots[roots >= 0])


def of_tree(tree: Tree, rooted: bool = True, exactly: bool = False) -> Layout:
    """Lay out the constituents of one tree alone. Its first terminal counts as 0.

    A rule that names no head fits a left head too, unless the tree is wanted `exactly`.
    """
    heights = {node.span: height for node, height in with_heights(tree)}
    nodes = sorted(tree.walk(), key=lambda node: heights[node.span])
    number = {node.span: at for at, node in enumerate(nodes)}
    levels: list[list[list[int]]] = [[] for _ in range(heights[tree.span] + 1)]
    for node in nodes:
        levels[heights[node.span]].append([number[part.span] for part in (node, *node.children)])
    return Layout(
        np.array(list(number)) - tree.span[0],
        np.array([range(len(levels[0]))] * 2),
        [np.array(level).T for level in levels[1:]],
        np.array([len(nodes) - 1]),
        np.array(
            [ONLY_LEFT if exactly and n.side == "left" else HEADS.index(n.side) for n in nodes]
        ),
        rooted,
    )


def of_sizes(sizes: Sequence[int], totals: Sequence[int]) -> Layout:
    """Lay out all sequences whose terminals' `sizes` add up to one of the `totals`.

    A node stands for any terminal of one size, or for any longer stretch of one size.
    """
    check_edges(max(totals) ** 2)
    nodes = sorted(set(sizes))
    by_size = {size: [node] for node, size in enumerate(nodes)}
    leaves = sorted((by_size[size][0], terminal) for terminal, size in enumerate(sizes))
    levels = []
    for size in range(2, max(totals) + 1):
        splits = [
            (len(nodes), left, right)
            for before in range(1, size)
            for left in by_size.get(before, ())
            for right in by_size.get(size - before, ())
        ]
        if splits:
            levels.append(np.array(splits).T)
            by_size.setdefault(size, []).append(len(nodes))
            nodes.append(size)
    roots = np.array([node for size in totals for node in by_size.get(size, ())], np.intp)
    spans = np.array([(0, size) for size in nodes])
    return Layout(spans, np.array(leaves).T, levels, roots, in_order=False)
